"""One recording located, and scored."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motiondet.errors import MotiondetError
from motiondet.space.accuracy import Score, Truth, aligned, score
from motiondet.space.flights import Flights, link_points
from motiondet.space.locating import Fit, View, locate_points
from motiondet.space.refinement import refined
from motiondet.terminal import log, warn


class Survey(NamedTuple):
    views: Sequence[View]
    gate_px: float
    fits: list[Fit]
    flights: Flights


def survey(views: Sequence[View], gate_px: float, frame_rate: float) -> Survey:
    points, fits = locate_points(views, gate_px)
    return Survey(views, gate_px, fits, link_points(points, frame_rate))


def scored(done: Survey, truth: Truth, *, refine: bool) -> tuple[Survey, dict[str, Score]]:
    """With `refine`, the survey is made again through corrected cameras."""
    seconds = max(body.seconds for body in truth.bodies)
    frames = np.arange(max(np.ceil((seconds - truth.delay_seconds) * truth.frame_rate), 0), dtype=int)
    length = max(view.frames for view in done.views)
    if not length / 1.5 < len(frames) < length * 1.5:
        warn([f"the truth covers {len(frames):,} frames, and the detections {length:,}; see --marker-rate"])
    frames = frames[:length]
    first, rest = np.split(frames, [len(frames) // 3])
    if (fitted := aligned(done.flights, truth, first)) is None:
        raise MotiondetError(
            f"the true positions, {seconds:.1f} s of them, do not lie near the flights. "
            "Check --marker-rate, --time-offset, and that they are this recording's."
        )
    x, y, z = 1000 * fitted.offset
    log(f"the first third fits --time-offset {fitted.delay_seconds:.3f} and {x:.0f}, {y:.0f}, {z:.0f} mm")
    scores = {
        "All frames, nothing fitted": score(done.flights, truth, frames),
        "Last two thirds, offsets fitted": score(done.flights, fitted, rest),
    }
    if refine:
        views = [refined(view, fitted, len(first), done.gate_px) for view in done.views]
        done = survey(views, done.gate_px, truth.frame_rate)
        scores["Last two thirds, cameras refined too"] = score(done.flights, fitted, rest)
    return done, scores
