"""The jobs that `motiondet bench` times. Each takes a video, and leaves start-up out of its time."""

import time
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from motiondet.frame import Frame
from motiondet.video.reader import VideoReader

WARM_UP_FRAMES = 30  # enough for tracks to reach the network, so that every kernel is loaded
CHUNK_PIXELS = 32 * 1920 * 1080  # decoded ahead, so that a front end is timed with the decoder at rest


class Timing(NamedTuple):
    frames: int
    seconds: float


def decoding(video: Path) -> Timing:
    """PyAV alone, with no conversion."""
    return _time_whole(video, VideoReader.pictures)


def whole_detector(video: Path, **options: Any) -> Timing:
    """From opening the file to the last frame's result. `options` are those of `Detector`."""
    from motiondet.loading import load_detector

    detector = load_detector(**options)
    with VideoReader(video) as reader:
        list(detector.run(islice(reader, WARM_UP_FRAMES)))
    return _time_whole(video, detector.run)


def front_end(video: Path, preset: str) -> Timing:
    """From the Y plane to tracked boxes."""
    from motiondet.presets import preset_named
    from motiondet.proposer import Proposer

    return _time_stage(video, lambda: Proposer(preset_named(preset)).update)


def opencv_front_end(video: Path) -> Timing:
    """MOG2, a 3x3 median, a dilation like ours and connected components, on the Y plane and on every core."""
    import cv2

    from motiondet.cores import usable_cores
    from motiondet.motion.front_end import MotionSettings
    from motiondet.motion.subtractors import make_subtractor

    cv2.setNumThreads(usable_cores())
    square = cv2.getStructuringElement(cv2.MORPH_RECT, (2 * MotionSettings.join_px + 1,) * 2)

    def start() -> Callable[[Frame], object]:
        subtractor = make_subtractor("mog2")
        return lambda frame: cv2.connectedComponentsWithStats(
            cv2.dilate(cv2.medianBlur(subtractor.apply(frame.luma), 3), square)
        )

    return _time_stage(video, start)


def _time_whole(video: Path, run: Callable[[VideoReader], Iterable[object]]) -> Timing:
    started = time.perf_counter()
    with VideoReader(video) as reader:
        frames = sum(1 for _ in run(reader))
    return Timing(frames, time.perf_counter() - started)


def _time_stage(video: Path, start: Callable[[], Callable[[Frame], object]]) -> Timing:
    with VideoReader(video) as reader:
        step = start()
        for frame in islice(reader, WARM_UP_FRAMES):
            step(frame)
        chunk_frames = max(CHUNK_PIXELS // frame.luma.size, 1)
    frames, seconds, step = 0, 0.0, start()
    with VideoReader(video) as reader:
        decoded = reader.frames_on_demand()
        while chunk := list(islice(decoded, chunk_frames)):
            started = time.perf_counter()
            for frame in chunk:
                step(frame)
            seconds += time.perf_counter() - started
            frames += len(chunk)
            chunk.clear()
    return Timing(frames, seconds)
