"""Real servers on loopback, and a `motiondet watch` to listen to."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from threading import Event, Thread

import av
import pytest

HOST = "127.0.0.1"
PASSWORD = "s3cr#t@w0rd"


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def start_server(program, *arguments, port):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    server = subprocess.Popen([program, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while server.poll() is None:
        with suppress(OSError), socket.create_connection((HOST, port)):
            return server
        time.sleep(0.02)
    raise RuntimeError(f"{program} did not start")


class RtspCamera:
    """MediaMTX, fed with a video in a loop. Reading needs the password."""

    def __init__(self, folder, video):
        self.port, self._video, self._closed = free_port(), video, Event()
        self._config = folder / f"mediamtx{self.port}.yml"
        users = [
            {"user": "any", "permissions": [{"action": "publish"}]},
            {"user": "guard", "pass": PASSWORD, "permissions": [{"action": "read"}]},
        ]
        config = dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False) | {"authInternalUsers": users}
        config |= {"rtspAddress": f"{HOST}:{self.port}", "rtspTransports": ["tcp"], "paths": {"cam": {}}}
        self._config.write_text(json.dumps(config))
        self.url = f"rtsp://guard:${{CAMERA_PASSWORD}}@{HOST}:{self.port}/cam"
        self.start()
        self._feeder = Thread(target=self._feed)
        self._feeder.start()

    def start(self):
        self.server = start_server("mediamtx", self._config, port=self.port)

    def kill(self):
        self.server.kill()
        self.server.wait()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._closed.set()
        self.kill()
        self._feeder.join()

    def _feed(self):
        url, options = f"rtsp://{HOST}:{self.port}/cam", {"rtsp_transport": "tcp"}
        while not self._closed.wait(0.05):
            with suppress(av.FFmpegError), av.open(self._video) as source:
                video = source.streams.video[0]
                packets = [packet for packet in source.demux(video) if packet.size]
                ticks = round(1 / (video.average_rate * video.time_base))
                with av.open(url, "w", format="rtsp", container_options=options) as sink:
                    stream, started = sink.add_stream_from_template(video), time.monotonic()
                    for number in count():
                        packet = packets[number % len(packets)]
                        copy = av.Packet(bytes(packet))
                        copy.stream, copy.time_base, copy.dts = stream, video.time_base, number * ticks
                        copy.pts, copy.is_keyframe = copy.dts + packet.pts - packet.dts, packet.is_keyframe
                        if self._closed.wait(started + number / video.average_rate - time.monotonic()):
                            break
                        sink.mux(copy)


class Watch:
    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "motiondet", "watch", *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"CAMERA_PASSWORD": PASSWORD},
            text=True,
        )
        self.events, self._fresh = [], SimpleQueue()
        self._listener = Thread(target=self._listen)
        self._listener.start()

    def _listen(self):
        for line in self.process.stdout:
            self.events.append(json.loads(line))
            self._fresh.put(self.events[-1])

    def expect(self, kind, camera, seconds=120):
        """The next such event. The default wait allows for compiling the kernels."""
        deadline = time.monotonic() + seconds
        while True:
            event = self._fresh.get(timeout=max(deadline - time.monotonic(), 0))
            if (event["event"], event["camera"]) == (kind, camera):
                return event

    def kinds(self, camera):
        return [event["event"] for event in self.events if event["camera"] == camera]

    def end(self, signal=None):
        """The exit status and the log."""
        if signal:
            self.process.send_signal(signal)
        status = self.process.wait(120)
        self._listener.join()
        return status, self.process.stderr.read()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
