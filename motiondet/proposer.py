"""Everything before the network: frames in, tracked boxes and their crops out."""

from typing import NamedTuple

import numpy as np

from motiondet.classify.crops import motion_crops, rgb_crops
from motiondet.frame import Frame
from motiondet.motion.front_end import BLIND, FrontEnd, Motion
from motiondet.motion.history import GrayHistory
from motiondet.motion.paper import PaperFrontEnd, PaperMotionSettings
from motiondet.presets import Preset
from motiondet.tracking import Links, Tracker


class Proposals(NamedTuple):
    motion: Motion
    links: Links


class Proposer:
    """Follows one video. Detection and crop mining both drive it, so they see the same boxes."""

    _frame: Frame
    _history: GrayHistory
    _front_end: FrontEnd | PaperFrontEnd

    def __init__(self, preset: Preset) -> None:
        self._settings = preset.motion
        self._shape: tuple[int, ...] | None = None
        self.tracker = Tracker(preset.tracks)

    def update(self, frame: Frame) -> Proposals:
        self._frame = frame
        if frame.luma.shape == self._shape:
            self._history.push(frame)
            motion = self._front_end.update()
        else:
            self._start(frame)
            motion = BLIND
        if motion.blind:
            self.tracker.end_tracks()
        return Proposals(motion, self.tracker.update(motion.boxes))

    def _start(self, frame: Frame) -> None:
        self._shape = frame.luma.shape
        self._history = GrayHistory(self._shape)
        self._history.push(frame)
        if isinstance(self._settings, PaperMotionSettings):
            self._front_end = PaperFrontEnd(self._history, self._settings)
        else:
            self._front_end = FrontEnd(self._history, self._settings)

    def steady_planes(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The latest frame and its background, in `background.UNIT`s, if they lie as the frame does."""
        background = self._front_end.background
        return None if background is None else (self._history.now, background)

    def crops(self, proposals: Proposals, chosen: np.ndarray) -> np.ndarray:
        """Crops of the `chosen` rows of the latest proposals."""
        boxes, background = proposals.motion.boxes[chosen], self._front_end.background
        if background is None:
            return rgb_crops(self._frame.bgr(), boxes)
        history = self._history
        return motion_crops(
            history.now, background, history.earlier, boxes, proposals.links.earlier_centers[chosen]
        )
