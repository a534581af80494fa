"""What all detectors have in common."""

import hashlib
from collections.abc import Generator, Iterable
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

from motiondet.detections import FrameResult
from motiondet.errors import UsageError
from motiondet.frame import Frame

SCORE_DIGITS = 3  # as in the CSV, so that filtering the file gives the same rows as the threshold

AnyPath = str | PathLike[str]


class FrameDetector(Protocol):
    """What the commands ask of any detector."""

    def run(self, frames: Iterable[Frame]) -> Generator[FrameResult, None, None]:
        """One result for each frame of one video, in order. Nothing carries over between calls."""

    def step(self, frame: Frame) -> FrameResult:
        """The result for one camera's next frame, at once."""

    def describe(self) -> dict[str, Any]:
        """The model, threshold and settings, for the record."""


def is_yolo(model: AnyPath | None) -> bool:
    return model is not None and Path(model).suffix.lower() == ".onnx"


def threshold_of(min_score: float | None, default: float) -> float:
    if min_score is not None and not 0 <= min_score <= 1:
        raise UsageError(f"the minimum score is from 0 to 1, not {min_score}")
    return default if min_score is None else min_score


def model_record(path: Path) -> dict[str, str]:
    return {"name": path.name, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
