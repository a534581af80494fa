import json
import os
import signal
import socket
import subprocess
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import cv2
import pytest

from motiondet.detector import Detector
from motiondet.video.reader import VideoReader
from motiondet.watch.addresses import Source
from motiondet.watch.announcer import Announcer
from motiondet.watch.camera import DECODE_WITHIN_SECONDS, Camera
from motiondet.watch.media import MediaStore
from tests.scenes import sky, write_video
from tests.servers import HOST, PASSWORD, RtspCamera, Watch, free_port, start_server

FAULTS = int(os.environ.get("MOTIONDET_SERVER_FAULTS", 2))


@pytest.fixture
def web():
    """Takes posts, the first with an error. Serves pictures at /live, and redirects all else to there."""
    posts, paths = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            paths.append(self.path)
            posts.extend([body] * (len(paths) > 1))
            self.send_response(200 if posts else 503)
            self.end_headers()

        def do_GET(self):
            paths.append(self.path)
            self.send_response(200 if self.path == "/live" else 302)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=next")
            self.end_headers()
            for image in sky(40) if self.path == "/live" else []:
                picture = cv2.imencode(".jpg", image.astype("uint8"))[1].tobytes()
                head = f"--next\r\nContent-Type: image/jpeg\r\nContent-Length: {len(picture)}\r\n\r\n"
                self.wfile.write(head.encode() + picture + b"\r\n")
                time.sleep(0.02)

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{HOST}:{server.server_port}", posts, paths
        server.shutdown()


def test_a_drone_gives_one_alert_with_its_media_to_every_receiver(scene, tmp_path, web):
    url, posts, _ = web
    (tmp_path / "broker.conf").write_text(f"listener {(port := free_port())} {HOST}\nallow_anonymous true\n")
    broker = start_server("mosquitto", "-c", tmp_path / "broker.conf", port=port)
    listen = ["mosquitto_sub", "-h", HOST, "-p", str(port), "-t", "site/drones", "-C", "3"]
    subscriber = subprocess.Popen(listen, stdout=subprocess.PIPE)
    try:
        with Watch(
            scene, "-o", tmp_path, "--webhook", url, "--mqtt", f"mqtt://{HOST}:{port}/site/drones"
        ) as run:
            assert run.end()[0] == 0
        published = list(map(json.loads, subscriber.communicate(timeout=5)[0].splitlines()))
    finally:
        subscriber.kill()
        broker.kill()
    assert run.kinds("scene") == ["camera_up", "drone_start", "drone_end"]
    assert posts == published == run.events
    with VideoReader(run.events[1]["clip"]) as reader:
        frames = list(reader)
    assert (len(frames), reader.damage) == (60, None)  # from before the alert
    assert cv2.imread(run.events[1]["snapshot"]).shape[:2] == frames[0].luma.shape


def test_kills_and_stalls_are_reported_and_leave_other_cameras_alone(scene, tmp_path):
    with (
        RtspCamera(tmp_path, scene) as shaky,
        RtspCamera(tmp_path, scene) as steady,
        socket.create_server((HOST, 0)) as mute,
        Watch(
            *(f"shaky={shaky.url}", f"steady={steady.url}", "-o", tmp_path / "out"),
            f"mute=rtsp://guard:${{CAMERA_PASSWORD}}@{HOST}:{mute.getsockname()[1]}/",
            f"absent=http://{HOST}:{free_port()}/video?password=${{CAMERA_PASSWORD}}",
            *("--webhook", f"http://{HOST}:{mute.getsockname()[1]}/${{CAMERA_PASSWORD}}"),
            *("--mqtt", f"mqtt://guard:${{CAMERA_PASSWORD}}@{HOST}:{mute.getsockname()[1]}"),
        ) as run,
    ):
        run.expect("drone_start", "shaky")
        for fault in range(FAULTS):
            shaky.server.send_signal(signal.SIGSTOP) if fault % 2 else shaky.kill()
            run.expect("camera_down", "shaky", seconds=15)
            shaky.server.send_signal(signal.SIGCONT) if fault % 2 else shaky.start()
            run.expect("camera_up", "shaky")
        run.expect("drone_start", "shaky")
        status, log = run.end(signal.SIGTERM)
    assert status == 0
    assert ".py" not in log
    assert run.kinds("mute") == run.kinds("absent") == ["camera_down"]
    assert run.kinds("shaky").count("camera_down") == FAULTS
    assert run.kinds("steady").count("camera_up") == 1
    for camera in ("shaky", "steady"):
        assert run.kinds(camera).count("drone_start") == run.kinds(camera).count("drone_end") > 0
    assert PASSWORD[:4] not in f"{log} {run.events} {list((tmp_path / 'out').rglob('*'))}"
    for clip in {event["clip"] for event in run.events if "clip" in event}:
        with VideoReader(clip) as reader:
            assert len(list(reader)) > 5


def test_http_pictures_are_read_and_a_redirect_is_not_followed(tmp_path, web):
    url, _, paths = web
    with Watch(f"live={url}/live", f"moved={url}/moved", "-o", tmp_path) as run:
        for kind in ("camera_up", "camera_down", "camera_up"):
            run.expect(kind, "live")
        assert run.end(signal.SIGINT)[0] == 0
    assert run.kinds("moved") == ["camera_down"]
    assert set(paths) == {"/live", "/moved"}


def test_under_overload_frames_are_dropped_and_counted_and_none_is_stale(tmp_path):
    ages = []

    class Slow(Detector):
        def step(self, frame):
            ages.append(time.monotonic() - frame.time)
            time.sleep(0.2)
            return super().step(frame)

    store = MediaStore(tmp_path, 10**6)
    announcer = Announcer("slow", [], store)
    camera = Camera(
        Source("slow", Path(write_video(tmp_path / "a.mp4", sky(100)))), Slow(), announcer, store, 1
    )
    camera.start()
    camera.join()
    assert announcer.frames + announcer.dropped_frames == 100
    assert announcer.dropped_frames > 50
    assert max(ages) < DECODE_WITHIN_SECONDS
