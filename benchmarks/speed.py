"""Times jobs in turns, each in a process of its own, so that memory and thread pools stay apart."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.workloads import Task, Timing
from motiondet.labels.video_labels import Labels
from motiondet.terminal import with_progress


class Job(NamedTuple):
    title: str
    work: Callable[[Task], Timing]
    trained: bool = True


def measure(
    jobs: Mapping[str, Job], task: Task, rounds: int, truths: Mapping[Path, Labels]
) -> dict[str, dict[str, Any]]:
    """Each round runs every job once, so that a busy spell on the machine slows them all alike."""
    runs: dict[str, list[tuple[float, Timing]]] = {name: [] for name in jobs}
    turns = list(jobs) * rounds
    for name in with_progress(turns, "Timing", len(turns)):
        launched = time.time()
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            timing = pool.submit(jobs[name].work, task._replace(profile=not runs[name])).result()
        runs[name].append((launched, timing))
    return {name: _row(jobs[name], runs[name], truths) for name in jobs}


def _row(job: Job, runs: list[tuple[float, Timing]], truths: Mapping[Path, Labels]) -> dict[str, Any]:
    from benchmarks.accuracy import f1_of, scored

    first, f1 = runs[0][1], None
    rates = [round(timing.frames / timing.seconds, 1) for _, timing in runs]
    with_start = [round(run.frames / (run.ended - launched), 1) for launched, run in runs if run.ended]
    if job.trained and truths and truths.keys() <= first.found.keys():
        f1 = f1_of([scored(*first.found[video], labels) for video, labels in truths.items()]).by_distance
    return {
        "title": job.title + " (untrained: timing only)" * (not job.trained),
        "device": first.device,
        "runtime": first.runtime,
        "frames": first.frames,
        "fps": median(rates),
        "fps_range": [min(rates), max(rates)],
        "fps_with_start": median(with_start) if with_start else None,
        "peak_megabytes": max((run.peak_megabytes for _, run in runs if run.peak_megabytes), default=None),
        "f1": f1,
        **(first.profile._asdict() if first.profile else {}),
    }
