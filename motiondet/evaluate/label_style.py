"""How loosely a data set draws its boxes, so that tight boxes can be scored by IoU against it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from motiondet.detections import Detections, centers
from motiondet.errors import InputError, MotiondetError
from motiondet.evaluate.matching import match_centers
from motiondet.evaluate.tally import MAIN_LIMIT_PX
from motiondet.labels.coco import load_json
from motiondet.text_tables import number

FORMAT = 1
MIN_PAIRS = 30
NUMBERS = ("width_scale", "width_margin_px", "height_scale", "height_margin_px")


@dataclass(frozen=True)
class LabelStyle:
    """A true side is about `scale` times the detected side, plus `margin`."""

    width_scale: float
    width_margin_px: float
    height_scale: float
    height_margin_px: float
    videos: tuple[str, ...]  # that it was fitted on

    def apply(self, found: Detections) -> Detections:
        sides = (found.boxes[:, 2:] - found.boxes[:, :2]) * (self.width_scale, self.height_scale)
        halves = np.maximum(sides + np.array([self.width_margin_px, self.height_margin_px]), 1) / 2
        return replace(found, boxes=np.hstack([centers(found.boxes) - halves, centers(found.boxes) + halves]))

    def __str__(self) -> str:
        return (
            f"w = {self.width_scale:.2f} w' {self.width_margin_px:+.1f}, "
            f"h = {self.height_scale:.2f} h' {self.height_margin_px:+.1f}"
        )


def fit_style(videos: Mapping[str, tuple[Detections, Detections]]) -> LabelStyle:
    """Least squares over the (true, detected) drones of each video whose centers match."""
    pairs = []
    for both in videos.values():
        truth, found = (boxes[np.argsort(boxes.frames, kind="stable")] for boxes in both)
        rows = match_centers(truth, found, Detections.none(), float(MAIN_LIMIT_PX)).true_rows
        pairs.append(np.stack([found.boxes[rows >= 0], truth.boxes[rows[rows >= 0]]], axis=1))
    boxes = np.concatenate(pairs)
    if len(boxes) < MIN_PAIRS:
        raise MotiondetError(f"a label style needs {MIN_PAIRS} matched drones, and there are {len(boxes)}")
    fitted = []
    for detected, true in (boxes[..., 2:] - boxes[..., :2]).transpose(2, 1, 0):
        scale = (
            max(np.cov(detected, true, bias=True)[0, 1] / detected.var(), 0) if detected.var() > 0.1 else 1
        )
        fitted += [float(scale), float(true.mean() - scale * detected.mean())]
    return LabelStyle(**dict(zip(NUMBERS, fitted, strict=True)), videos=tuple(videos))


def load_style(path: Path) -> LabelStyle:
    content = load_json(path)
    try:
        if content["format"] > FORMAT:
            raise InputError(path, f"has format {content['format']}, which needs a newer motiondet")
        return LabelStyle(
            **{name: number(content[name], name) for name in NUMBERS}, videos=tuple(content["videos"])
        )
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(path, "not a label style from `motiondet fit-style`") from error
