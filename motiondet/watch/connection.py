"""One opening of a stream, or of a file that is paced like one."""

import ssl
import time
from collections.abc import Iterator
from pathlib import Path
from threading import Event

import av

from motiondet.errors import InputError
from motiondet.frame import USUAL_FRAME_RATE
from motiondet.video.streams import FILE_ONLY, video_stream
from motiondet.watch.addresses import Source

OPEN_SECONDS, SILENT_SECONDS = 8.0, 5.0
STREAM_OPTIONS = {
    # No playlists and no redirects, since they can name any host.
    "format_whitelist": "rtsp,mpjpeg,mjpeg,mpegts,flv,mov,matroska,avi,asf,h264,hevc",
    "max_redirects": "0",
    "rtsp_transport": "tcp",  # UDP loses packets, and a torn picture is all motion
    "allowed_media_types": "video",
    "tls_verify": "1",
    "analyzeduration": "500000",  # microseconds; what is read meanwhile arrives late
    "fpsprobesize": "0",
}


class Connection:
    def __init__(self, source: Source, threads: int) -> None:
        self._name = source.name
        if isinstance(source.address, Path):
            self._container = av.open(source.address, options=FILE_ONLY)
        else:
            authorities = ssl.get_default_verify_paths().cafile
            options = STREAM_OPTIONS | ({"ca_file": authorities} if authorities else {})
            timeout = OPEN_SECONDS, SILENT_SECONDS
            self._container = av.open(source.address, container_options=options, timeout=timeout)
        try:
            self.stream = video_stream(self._container, source.name, threads)
        except InputError:
            self.close()
            raise
        self._recorded = isinstance(source.address, Path) or bool(self._container.duration)

    def close(self) -> None:
        self._container.close()

    def packets(self, stop: Event) -> Iterator[av.Packet]:
        """Video packets as they come, or if they were recorded, at their own pace."""
        heard = started = time.monotonic()
        due = before = None
        for packet in self._container.demux():  # every stream, so that sound alone counts as silence
            if packet.size and packet.stream_index == self.stream.index:
                if self._recorded:
                    stamp = None if packet.dts is None else float(packet.dts * packet.time_base)
                    step = None if stamp is None or before is None else stamp - before
                    if step is None or not 0 <= step < SILENT_SECONDS:
                        step = 1 / float(self.stream.guessed_rate or USUAL_FRAME_RATE)
                    due, before = started if due is None else due + step, stamp
                    stop.wait(due - time.monotonic())
                heard = time.monotonic()
                yield packet
            if stop.is_set():
                return
            if time.monotonic() - heard > SILENT_SECONDS:
                raise InputError(self._name, "it sends no video")


def reason_of(error: Exception) -> str:
    """Never the error's own text, which repeats the URL with its password."""
    if isinstance(error, av.error.ExitError):
        return "it does not answer"
    if isinstance(error, InputError):
        return error.cause
    return getattr(error, "strerror", None) or type(error).__name__
