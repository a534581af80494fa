"""Where one frame's time goes, from its decoded picture to its result."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from pkgutil import resolve_name
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from motiondet.frame import Frame

STAGES = {
    "motiondet.motion.history.GrayHistory.push": "motion",
    "motiondet.motion.front_end.FrontEnd.update": "motion",
    "motiondet.motion.paper.PaperFrontEnd.update": "motion",
    "benchmarks.stock.StockFrontEnd.update": "motion",
    "motiondet.tracks.tracker.Tracker.update": "tracks",
    "motiondet.proposer.Proposer.crops": "input",
    "benchmarks.stock.motion_crops": "input",
    "motiondet.yolo.detector.YoloDetector._prepared": "input",
    "motiondet.classify.runtimes.in_batches": "network",
    "benchmarks.stock.StockDetector.classify": "network",
    "motiondet.yolo.network.YoloNetwork.__call__": "network",
}
STAGE_NAMES = (*dict.fromkeys(STAGES.values()), "rest")
MOST_FRAMES = 600
REGION_BANDS = {"0-4": 0, "5-19": 5, "20-79": 20, "80+": 80}


class Profile(NamedTuple):
    latency_ms: dict[str, float]  # percentiles
    stage_ms: dict[str, float]  # means
    fps_by_regions: dict[str, float]  # of frames with so many regions, decoding left out


def profile(step: Callable[[Frame], object], frames: Iterable[Frame], max_seconds: float) -> Profile:
    seconds, regions = [], []
    with _stopwatches() as (spent, latest):
        for frame in frames:
            started = time.perf_counter()
            step(frame)
            seconds.append(time.perf_counter() - started)
            motion = latest.get("motion")
            regions.append(-1 if motion is None else len(getattr(motion, "boxes", motion)))
            if sum(seconds) > max_seconds or len(seconds) == MOST_FRAMES:
                break
    spent["rest"] = sum(seconds) - sum(spent.values())
    bands = np.searchsorted(list(REGION_BANDS.values()), regions, side="right") - 1
    return Profile(
        {f"p{rank}": round(1000 * float(np.percentile(seconds, rank)), 2) for rank in (50, 99)},
        {stage: round(1000 * total / len(seconds), 2) for stage, total in spent.items()},
        {
            name: round(1 / float(np.mean(np.compress(bands == band, seconds))), 1)
            for band, name in enumerate(REGION_BANDS)
            if band in bands
        },
    )


@contextmanager
def _stopwatches() -> Iterator[tuple[dict[str, float], dict[str, Any]]]:
    """Each stage's seconds so far, and its latest result. Patching keeps clocks out of the detectors."""
    spent: dict[str, float] = defaultdict(float)
    latest: dict[str, Any] = {}

    def timed(function: Callable, stage: str) -> Callable:
        @wraps(function)
        def call(*arguments: Any) -> Any:
            started = time.perf_counter()
            latest[stage] = function(*arguments)
            spent[stage] += time.perf_counter() - started
            return latest[stage]

        return call

    with ExitStack() as stack:
        for target, stage in STAGES.items():
            stack.enter_context(patch(target, timed(resolve_name(target), stage)))
        yield spent, latest
