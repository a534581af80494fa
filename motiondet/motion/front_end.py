"""The default front end: steady, subtract, despeckle, join, box."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from motiondet.ignore import Ignored
from motiondet.motion.background import NO_BOXES, AdaptiveBackground, BackgroundSettings
from motiondet.motion.bitmask import BitMask
from motiondet.motion.first_picture import without_lone_objects
from motiondet.motion.ghosts import FIRST_GHOST, REAL, heal_ghosts
from motiondet.motion.history import GrayHistory
from motiondet.motion.regions import find_objects
from motiondet.motion.steadying import Steadier
from motiondet.motion.subtractors import SubtractorFactory, make_subtractor

USUAL_OVER_FRAMES = 150
NO_OFFSET = np.zeros(2)


class Planes(NamedTuple):
    """They last until the next frame."""

    gray: np.ndarray
    background: np.ndarray  # in `levels.UNIT`s of a gray level
    mask: np.ndarray
    earlier: np.ndarray


class Motion(NamedTuple):
    """Boxes are (left, top, right, bottom) in the steadied picture."""

    boxes: np.ndarray
    blind: bool = False  # the model has just started, and the boxes are things that may or may not move
    capped: bool = False
    planes: Planes | None = None
    vacated: np.ndarray = NO_BOXES  # where something had stood since the model started
    offset: np.ndarray = NO_OFFSET  # (x, y) from the steadied picture to the frame
    rebased: np.ndarray | None = None  # how far the steadied picture moved in this frame, if it did
    camera_moved: bool = False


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
    """Follows one size of frame. Each call works on the newest frame of the history."""

    def __init__(self, history: GrayHistory, settings: MotionSettings, ignored: Ignored) -> None:
        self._history, self._settings, self._ignored = history, settings, ignored

    def start(self) -> Motion:
        self._history.forget_older()
        gray = self._history.now
        self._first = gray.copy()
        self._model = AdaptiveBackground(without_lone_objects(gray), self._settings.background)
        self._steadier = Steadier(self._history, self._model)
        self._jolted, self._usual_regions, self._age = False, 0.0, 0
        self._start_subtractor()
        mask = self._model.apply(gray, gray)
        motion = largest_regions(*self._regions(mask), self._settings.max_regions)
        return motion._replace(blind=True, planes=Planes(gray, self._model.mean, mask, gray))

    def _start_subtractor(self) -> None:
        source = self._settings.subtractor
        self._subtractor = None if source is None else make_subtractor(source)
        if self._subtractor is not None:
            self._subtractor.apply(self._history.now)

    def update(self, held: np.ndarray, scenery: np.ndarray) -> Motion:
        """The background learns no object in the boxes `held`, and takes in the boxes `scenery` at once."""
        settings, steadier, model = self._settings, self._steadier, self._model
        steadier.steady()
        if steadier.new_scene:
            return self._start_again()
        if steadier.rebased is not None:
            held, scenery = (boxes + np.tile(steadier.rebased, 2) for boxes in (held, scenery))
            self._first = self._first[:0]
            self._start_subtractor()
        gray = self._history.now
        # The model runs beside any other subtractor too, since the network is shown its background.
        mask = model.apply(
            gray,
            self._history.earlier,
            held=held,
            scenery=scenery,
            hurry=self._jolted or steadier.lost_frames > 1,
        )
        if self._subtractor is not None:
            mask = np.array(self._subtractor.apply(gray), np.uint8)
            if mask.shape != gray.shape:
                raise ValueError(f"the subtractor gave a mask of shape {mask.shape}, not {gray.shape}")
        boxes, areas = self._regions(mask)
        flooded = areas.sum() > settings.restart_share * gray.size and self._subtractor is None
        if flooded or model.contrast_levels > settings.restart_contrast_levels:
            return self._start_again()
        self._jolted = len(boxes) > 2 * self._usual_regions + settings.jolt_regions
        self._age += 1
        self._usual_regions += (len(boxes) - self._usual_regions) / min(self._age + 2, USUAL_OVER_FRAMES)
        motion = largest_regions(boxes, areas, settings.max_regions)
        kinds = heal_ghosts(motion.boxes, mask, gray, model.mean, self._first)
        return motion._replace(
            boxes=motion.boxes[kinds == REAL],
            planes=Planes(gray, model.mean, mask, self._history.earlier),
            vacated=motion.boxes[kinds == FIRST_GHOST],
            offset=steadier.offset,
            rebased=steadier.rebased,
            camera_moved=steadier.moved,
        )

    def _start_again(self) -> Motion:
        self._history.restore_newest()
        return self.start()

    def _regions(self, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self._ignored.blank(mask, self._steadier.offset)
        boxes, areas = find_objects(BitMask.pack(mask).despeckled(), join_px=self._settings.join_px)
        keep = areas >= self._settings.min_area_px
        return boxes[keep], areas[keep]
