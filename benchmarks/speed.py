"""Times workloads in turns, each in a process of its own, so that memory and thread pools stay apart."""

import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.workloads import Timing
from motiondet.terminal import with_progress

Workload = Callable[[Path], Timing]


class Speed(NamedTuple):
    frames: int
    fps: float  # the median of the rounds
    fps_range: tuple[float, float]
    peak_megabytes: int | None  # of the whole process


def measure(workloads: Mapping[str, Workload], video: Path, rounds: int) -> dict[str, Speed]:
    """Each round runs every workload once, so that a busy spell on the machine slows them all alike."""
    runs: dict[str, list[tuple[Timing, int | None]]] = {name: [] for name in workloads}
    turns = list(workloads) * rounds
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in with_progress(turns, video.name, len(turns)):
            runs[name].append(pool.submit(_run, workloads[name], video).result())
    return {name: _speed(results) for name, results in runs.items()}


def _speed(runs: list[tuple[Timing, int | None]]) -> Speed:
    rates = [round(timing.frames / timing.seconds, 1) for timing, _ in runs]
    peak = max((peak for _, peak in runs if peak), default=None)
    return Speed(runs[0][0].frames, median(rates), (min(rates), max(rates)), peak)


def _run(workload: Workload, video: Path) -> tuple[Timing, int | None]:
    timing = workload(video)
    if sys.platform == "win32":
        return timing, None
    import resource

    unit_bytes = 1 if sys.platform == "darwin" else 1024
    return timing, round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit_bytes / 1e6)
