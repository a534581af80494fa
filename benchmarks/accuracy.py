"""F1 of detections that are still in memory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motiondet.detections import Detections
from motiondet.evaluate.figures import figures_of
from motiondet.evaluate.scoring import ScoredVideo
from motiondet.evaluate.tally import MAIN_LIMIT_PX, tally
from motiondet.labels.video_labels import Labels


class F1(NamedTuple):
    by_distance: float | None  # at MAIN_LIMIT_PX
    by_overlap: float | None  # at IoU 0.5


def scored(found: Detections, frames: int, labels: Labels) -> ScoredVideo:
    known = labels.closed_at(frames).labelled_frames
    drones = found.drones[np.isin(found.drones.frames, known)]
    counted = tally(labels.boxes.drones, drones, drones, labels.ignored.drones, 0.5)
    return ScoredVideo(counted, frames, len(known), None, [], [])


def f1_of(videos: Sequence[ScoredVideo]) -> F1:
    figures = figures_of(list(videos))
    return F1(figures["center"][str(MAIN_LIMIT_PX)]["f1"], figures["f1"])
