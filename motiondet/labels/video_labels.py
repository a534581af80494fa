"""The boxes of one video, true or detected, whatever file they came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from motiondet.detections import Detection, Detections

Size = tuple[int, int]  # width, height


@dataclass(frozen=True, eq=False)
class Labels:
    boxes: Detections
    labelled_frames: np.ndarray  # sorted; nothing is known of any other frame
    open_ended: bool = False  # the file states no length, and frames after its last box are empty
    scored: bool = False  # a detector's output
    ignored: Detections = field(default_factory=Detections.none)  # where a detection is not counted at all
    outlined: Detections = field(default_factory=Detections.none)  # the boxes that have masks, so are tight
    size: Size | None = None
    frame_rate: float | None = None
    notes: tuple[str, ...] = ()  # whatever users should be told of the file

    @classmethod
    def of_frames(cls, rows: Iterable[Detection], frames: Iterable[int], **facts: Any) -> Self:
        """For formats in which an absent frame is unlabelled."""
        return cls(Detections.from_rows(rows), np.unique(np.fromiter(frames, np.int64)), **facts)

    @classmethod
    def of_whole_video(cls, rows: Iterable[Detection], length: int | None = None, **facts: Any) -> Self:
        """For formats in which an absent frame is empty."""
        boxes = Detections.from_rows(rows)
        frames = np.arange(max(boxes.frames.max(initial=-1) + 1, length or 0))
        return cls(boxes, frames, open_ended=length is None, **facts)

    @property
    def length(self) -> int:
        """Frames up to and including the last labelled one."""
        return int(self.labelled_frames.max(initial=-1)) + 1

    def closed_at(self, length: int) -> "Labels":
        """Give open-ended labels the length of their video."""
        if not self.open_ended:
            return self
        frames = np.concatenate([self.labelled_frames, np.arange(self.length, length)])
        return replace(self, labelled_frames=frames, open_ended=False)

    def between(self, first: int, end: int | None = None) -> "Labels":
        """With every frame before `first`, or from `end` on, unlabelled."""
        if not first and end is None:
            return self
        closed, last = self.closed_at(end or first + 1), np.inf if end is None else end - 1
        boxes, frames = closed.boxes, closed.labelled_frames
        return replace(
            closed,
            boxes=boxes[(boxes.frames >= first) & (boxes.frames <= last)],
            labelled_frames=frames[(frames >= first) & (frames <= last)],
            open_ended=self.open_ended and end is None,
        )

    def shifted(self, offset: int) -> "Labels":
        """Add `offset` to every frame number, and drop what then lies before the video."""
        boxes, ignored, outlined = (
            replace(part, frames=part.frames + offset) for part in (self.boxes, self.ignored, self.outlined)
        )
        frames = self.labelled_frames + offset
        early = int((boxes.frames < 0).sum())
        return replace(
            self,
            boxes=boxes[boxes.frames >= 0],
            ignored=ignored[ignored.frames >= 0],
            outlined=outlined[outlined.frames >= 0],
            labelled_frames=frames[frames >= 0],
            notes=self.notes
            + (f"the offset puts {early:,} boxes before frame 0; they are left out",) * (early > 0),
        )
