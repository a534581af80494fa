"""A video file as upright frames with their true times."""

import heapq
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Self

import av

from motiondet.cores import usable_cores
from motiondet.errors import InputError
from motiondet.files import require_file
from motiondet.frame import USUAL_FRAME_RATE, Frame
from motiondet.video.pictures import Orientation, frame_of
from motiondet.video.prefetch import FRAMES_AHEAD, prefetched
from motiondet.video.streams import FILE_ONLY, video_stream

# Headers are often a frame or two out, so only a larger shortfall means a cut file.
MISSING_FRAMES_ALLOWED = 2.5
MOST_THREADS = 16  # each holds frames, and FFmpeg gains nothing from more
# AVI stores no display times, so those of B-frames arrive in decoding order, at most this far out.
AVI_REORDER_FRAMES = 4


class VideoReader:
    """Iterate once, inside `with`. Afterwards `damage` says what was wrong with the file, if anything."""

    def __init__(self, path: str | PathLike[str], *, one_thread: bool = False) -> None:
        self.path = Path(path)
        self.damage: str | None = None
        self.concealed = False  # the decoder met damage, and its threads patch that up by chance
        require_file(self.path)
        try:
            self._container = av.open(f"file:{self.path}", options=FILE_ONLY)
        except av.FFmpegError as error:
            cause = error.strerror if isinstance(error, OSError) else "not a video, or its index is missing"
            raise InputError(self.path, str(cause)) from error
        try:
            # Frame threads wait for each other, so one more than the cores keeps them all busy.
            threads = 1 if one_thread or usable_cores() == 1 else min(usable_cores() + 1, MOST_THREADS)
            self._stream = video_stream(self._container, self.path, threads)
        except InputError:
            self._container.close()
            raise
        self.frame_rate = float(self._stream.average_rate or self._stream.guessed_rate or USUAL_FRAME_RATE)
        aspect = self._stream.sample_aspect_ratio or Fraction(1)
        self.pixel_aspect = Fraction(aspect.numerator, aspect.denominator)  # width over height, as stored
        self._frames = prefetched(self.frames_on_demand(), FRAMES_AHEAD)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._frames.close()
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        return self._frames

    @property
    def stated_frames(self) -> int | None:
        """The header's count, which is good enough for a progress bar and nothing else."""
        return self._stream.frames or round((self._stated_seconds() or 0) * self.frame_rate) or None

    def _stated_seconds(self) -> float | None:
        stream = self._stream
        if self._container.format.name == "avi" and stream.frames and stream.time_base:
            return float(stream.frames * stream.time_base)  # FFmpeg scales `duration` down in a cut AVI
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        try:  # Matroska states a stream's end only in a tag
            hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
            return hours * 3600 + minutes * 60 + seconds - self._start_seconds(stream)
        except (KeyError, ValueError):
            alone = len(self._container.streams) == 1  # else the length may be the sound's
            return self._container.duration / av.time_base if alone and self._container.duration else None

    @staticmethod
    def _start_seconds(stream: av.VideoStream) -> float:
        return float((stream.start_time or 0) * (stream.time_base or 0))

    def pictures(self) -> Iterator[av.VideoFrame]:
        """Everything that decodes, past any packets that do not, as the decoder gives it."""
        try:
            for packet in self._container.demux(self._stream):
                if packet.size:
                    yield from self._decoded(packet)
        except av.FFmpegError as error:
            self.damage = f"reading stopped early ({error.strerror})"
        yield from self._decoded(None)

    def _decoded(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        try:
            pictures = self._stream.decode(packet)
        except av.FFmpegError:
            self._conceal("some frames could not be decoded")
            return []
        if any(picture.is_corrupt for picture in pictures):
            self._conceal("some frames are damaged")
        return pictures

    def _conceal(self, damage: str) -> None:
        self.damage, self.concealed = damage, self._stream.codec_context.thread_count > 1

    def _timed_pictures(self) -> Iterator[tuple[av.VideoFrame, float]]:
        """Pictures in display order, with seconds on the stream's clock."""
        lag = AVI_REORDER_FRAMES if self._container.format.name == "avi" else 0
        waiting: deque[av.VideoFrame] = deque()
        times: list[float] = []
        time = -1 / self.frame_rate
        for picture in self.pictures():
            if picture.pts is None or self._stream.time_base is None:  # a bare stream has only a rate
                time += 1 / self.frame_rate
            else:
                time = float(picture.pts * self._stream.time_base)
            heapq.heappush(times, time)
            waiting.append(picture)
            if len(waiting) > lag:
                yield waiting.popleft(), heapq.heappop(times)
        yield from zip(waiting, sorted(times), strict=True)

    def frames_on_demand(self) -> Iterator[Frame]:
        """The same frames as iterating gives, decoded in the caller's thread."""
        index = -1
        for index, (picture, time) in enumerate(self._timed_pictures()):
            if index == 0:
                orientation, start = Orientation.of(picture), time
            yield frame_of(picture, orientation, index, time - start)
        if index < 0:
            raise InputError(self.path, "no frame could be decoded")
        shown = float(picture.duration * (self._stream.time_base or 0)) or 1 / self.frame_rate
        decoded = time + shown - self._start_seconds(self._stream)
        stated = self._stated_seconds()
        if stated and stated - decoded > MISSING_FRAMES_ALLOWED / self.frame_rate:
            self.damage = f"the file ends at {decoded:.2f} s of a stated {stated:.2f} s"


def require_video(path: Path) -> None:
    """Raise InputError unless a frame of it decodes."""
    with VideoReader(path) as reader:
        next(iter(reader))
