"""The true boxes of one video."""

from dataclasses import dataclass, replace

import numpy as np

from motiondet.detections import Detections


@dataclass(frozen=True, eq=False)
class Truth:
    boxes: Detections
    labelled_frames: np.ndarray  # sorted; nothing is known of any other frame

    @property
    def length(self) -> int:
        """Frames up to and including the last labelled one."""
        return int(self.labelled_frames.max(initial=-1)) + 1

    def shifted(self, offset: int) -> "Truth":
        """Add `offset` to every frame number, and drop what then lies before the video."""
        boxes = replace(self.boxes, frames=self.boxes.frames + offset)
        frames = self.labelled_frames + offset
        return Truth(boxes[boxes.frames >= 0], frames[frames >= 0])
