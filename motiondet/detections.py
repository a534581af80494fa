"""Boxes, whether a detector found them or a label file gave them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from motiondet.motion.snapshot import MotionSnapshot

DRONE, BIRD, AIRCRAFT, BACKGROUND = "drone", "bird", "aircraft", "background"
NO_TRACK = -1


class Detection(NamedTuple):
    """One box, as in a row of the CSV: `x, y` is its top left corner."""

    frame: int
    track: int | None
    label: str
    score: float
    x: float
    y: float
    w: float
    h: float


@dataclass(frozen=True, eq=False)
class Detections:
    """Columns of equal length. Iterate for rows; index with a mask, a slice or indices for a subset."""

    frames: np.ndarray  # from 0
    tracks: np.ndarray  # NO_TRACK where there is none
    labels: np.ndarray  # lower-case class names
    scores: np.ndarray  # 0 to 1
    boxes: np.ndarray  # (n, 4) pixel edges: left, top, right, bottom; origin top left

    @classmethod
    def from_rows(cls, rows: Iterable[Detection]) -> Self:
        frames, tracks, labels, scores, *corner_and_size = list(zip(*rows, strict=True)) or [()] * 8
        boxes = np.array(corner_and_size, np.float64).T.copy()
        boxes[:, 2:] += boxes[:, :2]
        return cls(
            frames=np.array(frames, np.int64),
            tracks=np.array([NO_TRACK if track is None else track for track in tracks], np.int64),
            labels=np.array(labels, np.str_),
            scores=np.array(scores, np.float64),
            boxes=boxes,
        )

    @classmethod
    def none(cls) -> Self:
        return cls.from_rows([])

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, keep: np.ndarray | slice) -> "Detections":
        return Detections(
            self.frames[keep], self.tracks[keep], self.labels[keep], self.scores[keep], self.boxes[keep]
        )

    def __iter__(self) -> Iterator[Detection]:
        columns = (self.frames, self.tracks, self.labels, self.scores, self.boxes)
        for frame, track, label, score, box in zip(*(column.tolist() for column in columns), strict=True):
            left, top, right, bottom = box
            track = None if track == NO_TRACK else track
            yield Detection(frame, track, label, score, left, top, right - left, bottom - top)

    @property
    def drones(self) -> "Detections":
        return self[self.labels == DRONE]

    def rows_by_frame(self) -> dict[int, np.ndarray]:
        """Row numbers for each frame that has a box."""
        order = np.argsort(self.frames, kind="stable")
        frames, starts = np.unique(self.frames[order], return_index=True)
        return dict(zip(frames.tolist(), np.split(order, starts)[1:], strict=True))


@dataclass(frozen=True)
class FrameResult:
    """What a detector says of one frame."""

    index: int
    time: float  # seconds
    width: int
    height: int
    detections: Detections  # those that pass the threshold
    candidates: Detections = field(repr=False)  # the same, down to a very low score
    blind: bool = False  # the background model was starting, so nothing could be seen
    capped: bool = False  # there was more motion than one frame's budget, and some went unexamined
    camera_moved: bool = False  # it shook or panned
    kinds: dict[int, str] = field(default_factory=dict)  # by track, if the model has several drone classes
    motion: MotionSnapshot | None = field(default=None, repr=False)  # from a detector with `keep_motion`


def centers(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def center_distances(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Pixels between centers: a row for each of `boxes`, a column for each of `others`."""
    return np.linalg.norm(centers(boxes)[:, None] - centers(others)[None], axis=2)
