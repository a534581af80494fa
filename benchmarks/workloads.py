"""The jobs that `motiondet bench` times, each in a new process."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from motiondet.detections import Detections, FrameResult
from motiondet.frame import Frame
from motiondet.interface import FrameDetector
from motiondet.video.reader import VideoReader

if TYPE_CHECKING:
    from benchmarks.stages import Profile

WARM_UP_FRAMES = 30  # enough for tracks to reach the network, so that every kernel is loaded
CHUNK_PIXELS = 32 * 1920 * 1080  # decoded ahead, so that a stage is timed with the decoder at rest
PACK_FRAMES = 1000
PROFILE_SHARE = 0.1  # of a job's time limit

Item = TypeVar("Item")


class Task(NamedTuple):
    videos: Sequence[Path]
    max_seconds: float
    profile: bool


@dataclass(frozen=True)
class Timing:
    frames: int
    seconds: float
    runtime: str
    device: str = "cpu"
    ended: float | None = None  # seconds since the epoch, if the job is a whole one
    peak_megabytes: int | None = None
    found: dict[Path, tuple[Detections, int]] = field(default_factory=dict)  # and frames, of whole videos
    profile: "Profile | None" = None


def decoding(task: Task) -> Timing:
    """PyAV alone, with no conversion."""
    started, frames = time.perf_counter(), 0
    for video in _until(started + task.max_seconds, task.videos):
        with VideoReader(video) as reader:
            frames += sum(1 for _ in _until(started + task.max_seconds, reader.pictures()))
    return Timing(frames, time.perf_counter() - started, "FFmpeg", "cpu", time.time(), _peak_megabytes())


def motiondet(task: Task, **options: Any) -> Timing:
    """`options` are those of `load_detector`."""
    from motiondet.loading import load_detector

    return _whole_detector(task, load_detector(**options))


def stock_pipeline(task: Task, device: str) -> Timing:
    from benchmarks.stock import StockDetector

    return _whole_detector(task, StockDetector(device))


def front_end(task: Task) -> Timing:
    """From the Y plane to tracked boxes."""
    from motiondet.presets import DEFAULT
    from motiondet.proposer import Proposer

    return _stage_alone(task, lambda: Proposer(DEFAULT).update, "Numba")


def opencv_front_end(task: Task) -> Timing:
    from benchmarks.stock import StockFrontEnd

    return _stage_alone(task, lambda: StockFrontEnd().update, "OpenCV")


def _until(deadline: float, items: Iterable[Item]) -> Iterator[Item]:
    """The first item, and more until the deadline."""
    rest = iter(items)
    yield from islice(rest, 1)
    yield from takewhile(lambda _: time.perf_counter() < deadline, rest)


def _whole_detector(task: Task, detector: FrameDetector) -> Timing:
    """From opening the first file to the last frame's result."""
    with VideoReader(task.videos[0]) as reader:
        list(detector.run(_until(time.perf_counter() + 1, islice(reader, WARM_UP_FRAMES))))
    started, frames, found = time.perf_counter(), 0, {}
    deadline = started + task.max_seconds
    for video in _until(deadline, task.videos):
        with VideoReader(video) as reader:
            packs, count = _packed(detector.run(_until(deadline, reader)))
        frames += count
        if time.perf_counter() < deadline:
            found[video] = packs, count
    seconds, facts = time.perf_counter() - started, detector.describe()
    runtime = (
        facts["settings"].get("runtime")
        or f"Numba, {'torch' if facts['device'] == 'cuda' else 'ONNX Runtime'}"
    )
    timing = Timing(frames, seconds, runtime, facts["device"], time.time(), _peak_megabytes())
    if not task.profile:
        return timing
    from benchmarks.stages import profile

    joined = {video: (_joined(packs), count) for video, (packs, count) in found.items()}
    measured = profile(detector.step, _decoded_ahead(task.videos[0]), PROFILE_SHARE * task.max_seconds)
    return replace(timing, found=joined, profile=measured)


def _packed(results: Iterable[FrameResult]) -> tuple[list[Detections], int]:
    """The boxes, and the count of frames. Arrays for each frame would add 1 kB apiece to the job's peak."""
    boxes, packs, frames = (result.detections for result in results), [], 0
    while pack := list(islice(boxes, PACK_FRAMES)):
        packs.append(_joined(pack))
        frames += len(pack)
    return packs, frames


def _joined(parts: Iterable[Detections]) -> Detections:
    return Detections.from_rows(chain.from_iterable(parts))


def _decoded_ahead(video: Path) -> Iterator[Frame]:
    with VideoReader(video) as reader:
        decoded = reader.frames_on_demand()
        for first in decoded:
            yield from [first, *islice(decoded, CHUNK_PIXELS // first.luma.size)]


def _stage_alone(task: Task, start: Callable[[], Callable[[Frame], object]], runtime: str) -> Timing:
    step = start()
    for frame in islice(_decoded_ahead(task.videos[0]), WARM_UP_FRAMES):
        step(frame)
    deadline, seconds = time.perf_counter() + task.max_seconds, []
    for video in _until(deadline, task.videos):
        step = start()
        for frame in _until(deadline, _decoded_ahead(video)):
            started = time.perf_counter()
            step(frame)
            seconds.append(time.perf_counter() - started)
    return Timing(len(seconds), sum(seconds), runtime)


def _peak_megabytes() -> int | None:
    """From /proc, since `getrusage` would count the parent's memory too."""
    if sys.platform != "linux":
        return None
    kibibytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[:1]
    return round(int(kibibytes[0]) * 1024 / 1e6) if kibibytes else None
