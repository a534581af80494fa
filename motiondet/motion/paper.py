"""The front end of Seidaliyeva et al. (Sensors 2020, 20, 3856), with their program's values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motiondet.ignore import Ignored
from motiondet.motion.background import NO_BOXES
from motiondet.motion.bitmask import BitMask
from motiondet.motion.front_end import NO_OFFSET, Motion, largest_regions
from motiondet.motion.history import GrayHistory
from motiondet.motion.subtractors import Subtractor, SubtractorFactory, make_subtractor
from motiondet.motion.two_points import TwoPoints


@dataclass(frozen=True)
class PaperMotionSettings:
    """Areas are those of OpenCV's contours, which run through the centers of the outer pixels."""

    subtractor: str | SubtractorFactory | None = None  # replaces the two-points model
    min_area_px: int = 36
    max_area_px: int = 20_000
    clutter_area_px: int = 23_000  # a crowd of motion this large is filled in, and so dropped
    max_regions: int = 1024  # the paper has no cap; this one only bounds the work


class PaperFrontEnd:
    """Follows one size of frame. It neither steadies the picture nor holds on to anything."""

    def __init__(self, history: GrayHistory, settings: PaperMotionSettings, ignored: Ignored) -> None:
        self._history, self._settings, self._ignored = history, settings, ignored

    def start(self) -> Motion:
        source, gray = self._settings.subtractor, self._history.now
        self._subtractor: Subtractor = TwoPoints(gray) if source is None else make_subtractor(source)
        self._subtractor.apply(gray)
        return Motion(NO_BOXES, blind=True)

    def update(self, held: np.ndarray, scenery: np.ndarray) -> Motion:
        mask = self._subtractor.apply(self._history.now)
        self._ignored.blank(mask, NO_OFFSET)
        return paper_regions(mask, self._settings)


def paper_regions(mask: np.ndarray, settings: PaperMotionSettings) -> Motion:
    import cv2

    closed = ~_corner_maximum(~_corner_maximum(BitMask.pack(mask)))  # a minimum is an inverted maximum
    moving = closed.dilated(left=1, right=1)

    crowds = moving.dilated(left=34, right=34, up=34, down=34)  # 35x35, twice
    filled = moving.unpack()
    for outline, area in zip(*_outlines(crowds), strict=True):
        if area >= settings.clutter_area_px:
            cv2.drawContours(filled, [outline], 0, 1, cv2.FILLED)

    outlines, areas = _outlines(BitMask.pack(filled).dilated(left=2, right=3, up=2, down=3))  # 6x6
    boxes = np.array([cv2.boundingRect(outline) for outline in outlines], np.float64).reshape(-1, 4)
    boxes[:, 2:] += boxes[:, :2]
    keep = (areas >= settings.min_area_px) & (areas <= settings.max_area_px)
    return largest_regions(boxes[keep], areas[keep], settings.max_regions)


def _corner_maximum(mask: BitMask) -> BitMask:
    """The maximum over each pixel and its left and upper neighbors."""
    return mask.dilated(right=1) | mask.dilated(down=1)


def _outlines(mask: BitMask) -> tuple[Sequence[np.ndarray], np.ndarray]:
    import cv2

    outlines, _ = cv2.findContours(mask.unpack(), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return outlines, np.array([cv2.contourArea(outline) for outline in outlines])
