"""Everything before the network: frames in, tracked boxes and their crops out."""

from typing import NamedTuple

import numpy as np

from motiondet.classify.crops import motion_crops, rgb_crops
from motiondet.frame import Frame
from motiondet.ignore import Ignored
from motiondet.motion.front_end import FrontEnd, Motion
from motiondet.motion.history import GrayHistory
from motiondet.motion.paper import PaperFrontEnd, PaperMotionSettings
from motiondet.presets import Preset
from motiondet.tracks.tracker import Links, Tracker


class Proposals(NamedTuple):
    motion: Motion
    links: Links

    @property
    def boxes(self) -> np.ndarray:
        """The tracks' boxes in the frame's own pixels."""
        return self.links.boxes + np.concatenate([self.motion.offset] * 2)


class Proposer:
    """Follows one video. Detection and crop mining both drive it, so they see the same boxes."""

    _frame: Frame
    _history: GrayHistory
    _front_end: FrontEnd | PaperFrontEnd

    def __init__(self, preset: Preset, ignored: Ignored | None = None) -> None:
        self._settings = preset.motion
        self._ignored = ignored or Ignored(None)
        self._shape: tuple[int, ...] | None = None
        self.tracker = Tracker(preset.tracks)

    def update(self, frame: Frame) -> Proposals:
        self._frame = frame
        if frame.luma.shape == self._shape:
            self._history.push(frame)
            motion = self._front_end.update(*self.tracker.outlook())
        else:
            motion = self._start(frame)
        if motion.blind:
            self.tracker.end_tracks()
        elif motion.rebased is not None:
            self.tracker.shift(motion.rebased)
        return Proposals(motion, self.tracker.update(motion))

    def _start(self, frame: Frame) -> Motion:
        self._shape = frame.luma.shape
        self._history = GrayHistory(self._shape)
        self._history.push(frame)
        if isinstance(self._settings, PaperMotionSettings):
            self._front_end = PaperFrontEnd(self._history, self._settings, self._ignored)
        else:
            self._front_end = FrontEnd(self._history, self._settings, self._ignored)
        return self._front_end.start()

    def crops(self, proposals: Proposals, chosen: np.ndarray) -> np.ndarray:
        """Crops of the `chosen` rows of the latest proposals."""
        planes, links = proposals.motion.planes, proposals.links
        if planes is None:
            return rgb_crops(self._frame.bgr(), links.boxes[chosen])
        return motion_crops(
            planes.gray, planes.background, planes.earlier, links.boxes[chosen], links.earlier_centers[chosen]
        )
