"""The default front end: subtract, despeckle, join, box."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from motiondet.motion.background import AdaptiveBackground, BackgroundSettings
from motiondet.motion.bitmask import BitMask
from motiondet.motion.ghosts import heal_ghosts
from motiondet.motion.history import GrayHistory
from motiondet.motion.regions import find_regions
from motiondet.motion.subtractors import SubtractorFactory, make_subtractor

USUAL_OVER_FRAMES = 150


class Motion(NamedTuple):
    boxes: np.ndarray  # (n, 4): left, top, right, bottom
    blind: bool = False
    capped: bool = False


BLIND = Motion(np.empty((0, 4)), blind=True)


def largest_regions(boxes: np.ndarray, areas: np.ndarray, most: int) -> Motion:
    return Motion(boxes[np.argsort(-areas, kind="stable")[:most]], capped=len(boxes) > most)


@dataclass(frozen=True)
class MotionSettings:
    background: BackgroundSettings = field(default_factory=BackgroundSettings)
    subtractor: str | SubtractorFactory | None = None  # takes the mask from OpenCV instead
    join_px: int = 3  # raise it to keep a drone's parts together, and to merge it with its neighbors
    min_area_px: int = 3  # raise it to drop specks, and the most distant drones
    max_regions: int = 256  # in a frame; the largest are kept
    jolt_regions: int = 20  # this many over twice the usual number means a jolt, and the model hurries
    restart_share: float = 0.4  # of the picture; when more moves it is a cut, and the model restarts
    restart_contrast_levels: float = 100  # so it is when the difference looks like noise this strong


class FrontEnd:
    """Follows one size of frame, starting from the one now in `history`."""

    def __init__(self, history: GrayHistory, settings: MotionSettings) -> None:
        self._history = history
        self._settings = settings
        self._restart()

    def _restart(self) -> None:
        settings = self._settings
        self._model = AdaptiveBackground(self._history.now, settings.background)
        self._jolted = False
        self._usual_regions = 0.0
        self._subtractor = None if settings.subtractor is None else make_subtractor(settings.subtractor)
        if self._subtractor is not None:
            self._subtractor.apply(self._history.now)

    @property
    def background(self) -> np.ndarray:
        """The scene without what moves, in `background.UNIT`s of a gray level."""
        return self._model.mean

    def update(self) -> Motion:
        """Find what moves in the newest frame of the history."""
        settings, gray = self._settings, self._history.now
        # The model runs beside any other subtractor too, since the network is shown its background.
        mask = self._model.apply(gray, self._history.earlier, hurry=self._jolted)
        if self._subtractor is not None:
            mask = self._subtractor.apply(gray)
            if mask.shape != gray.shape:
                raise ValueError(f"the subtractor gave a mask of shape {mask.shape}, not {gray.shape}")
        boxes, areas = find_regions(BitMask.pack(mask).despeckled(), join_px=settings.join_px)
        flooded = areas.sum() > settings.restart_share * gray.size and self._subtractor is None
        if flooded or self._model.contrast_levels > settings.restart_contrast_levels:
            self._restart()
            return BLIND
        keep = areas >= settings.min_area_px
        count = int(np.count_nonzero(keep))
        self._jolted = count > 2 * self._usual_regions + settings.jolt_regions
        self._usual_regions += (count - self._usual_regions) / USUAL_OVER_FRAMES
        motion = largest_regions(boxes[keep], areas[keep], settings.max_regions)
        ghosts = heal_ghosts(motion.boxes, mask, gray, self._model.mean)
        return motion._replace(boxes=motion.boxes[~ghosts])
