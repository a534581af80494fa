"""Clips that start before an alert. They copy the camera's own packets, so nothing is encoded."""

from collections import deque
from io import BytesIO
from itertools import chain

import av

from motiondet.frame import USUAL_FRAME_RATE
from motiondet.terminal import log
from motiondet.watch.connection import reason_of
from motiondet.watch.media import MediaStore

LEAD_SECONDS, AFTER_SECONDS, MAX_SECONDS = 3.0, 7.0, 30.0
MAX_LEAD_BYTES = 64_000_000  # for a camera that sends hardly any keyframes
MP4_CODECS = ("h264", "hevc")


class _Clip:
    def __init__(self, stream: av.VideoStream, stem: str, time: float) -> None:
        in_mp4 = stream.codec_context.name in MP4_CODECS
        self.name, self.first_time, self.last_time = stem + (".mp4" if in_mp4 else ".mkv"), time, time
        self.content = BytesIO()
        self._container = av.open(self.content, "w", format="mp4" if in_mp4 else "matroska")
        self._stream = self._container.add_stream_from_template(stream, opaque=True)
        self._usual_ticks = (
            round(1 / ((stream.guessed_rate or USUAL_FRAME_RATE) * (stream.time_base or 1))) or 1
        )
        self._source_dts: int | None = None
        self._dts = -self._usual_ticks

    def add(self, packet: av.Packet) -> None:
        """With times from 0 that always rise, whatever the camera's clock does."""
        dts, before = packet.dts, self._source_dts
        step = None if dts is None or before is None else dts - before
        steady = step is not None and 0 < step * packet.time_base < MAX_SECONDS
        self._dts, self._source_dts = self._dts + (step if step and steady else self._usual_ticks), dts
        copy = av.Packet(bytes(packet))
        copy.stream, copy.time_base, copy.is_keyframe = self._stream, packet.time_base, packet.is_keyframe
        copy.dts = self._dts
        copy.pts = self._dts + (0 if dts is None or packet.pts is None else max(packet.pts - dts, 0))
        copy.duration = packet.duration or self._usual_ticks
        self._container.mux(copy)

    def close(self) -> None:
        self._container.close()


class Recorder:
    """Follows one connection. Alerts that come close together share a clip."""

    def __init__(self, stream: av.VideoStream, store: MediaStore) -> None:
        self._stream, self._store = stream, store
        self._groups: deque[tuple[float, list[av.Packet]]] = deque()  # each from a keyframe
        self._lead_bytes = 0
        self._clip: _Clip | None = None

    def add(self, packet: av.Packet, time: float) -> None:
        groups = self._groups
        if packet.is_keyframe:
            groups.append((time, []))
        if groups:
            groups[-1][1].append(packet)
            self._lead_bytes += packet.size
        while (len(groups) > 1 and groups[1][0] <= time - LEAD_SECONDS) or self._lead_bytes > MAX_LEAD_BYTES:
            self._lead_bytes -= sum(old.size for old in groups.popleft()[1])
        if self._clip:
            try:
                self._clip.add(packet)
            except av.FFmpegError:
                self._clip.last_time = 0  # keep what it has
            if time > self._clip.last_time:
                self.finish()

    def record(self, stem: str, time: float) -> str | None:
        """The name of the clip that will show this moment."""
        if self._clip and time + AFTER_SECONDS > self._clip.first_time + MAX_SECONDS:
            self.finish()
        if not self._clip:
            try:
                clip = _Clip(self._stream, stem, time)
                for packet in chain.from_iterable(packets for _, packets in self._groups):
                    clip.add(packet)
            except (av.FFmpegError, ValueError) as error:
                log(f"warning: {stem} gets no clip: {reason_of(error)}")
                return None
            self._clip = clip
        self._clip.last_time = time + AFTER_SECONDS
        return self._clip.name

    def finish(self) -> None:
        clip, self._clip = self._clip, None
        if clip:
            try:
                clip.close()
                self._store.save(clip.name, clip.content.getvalue)
            except av.FFmpegError as error:
                log(f"warning: {clip.name} is not saved: {reason_of(error)}")
