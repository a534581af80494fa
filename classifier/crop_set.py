"""Labelled crops, in memory and as a file that can be carried to a machine with a GPU."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from motiondet.archive import ArchiveKind, open_archive, write_archive
from motiondet.classify.crops import CROP_PX
from motiondet.detections import BACKGROUND, BIRD, DRONE
from motiondet.errors import InputError

CLASSES = (DRONE, BIRD, BACKGROUND)
CROP_SET = ArchiveKind("crop set", version=1, max_megabytes=16_000)
CROP_SET_SUFFIX = ".npz"


@dataclass(frozen=True, eq=False)
class CropSet:
    recipe: str
    crops: np.ndarray  # (n, 3, 32, 32) uint8
    labels: np.ndarray  # what the label file calls each, or BACKGROUND for unlabelled motion
    videos: np.ndarray  # the name of each crop's video
    frames: np.ndarray

    @property
    def targets(self) -> np.ndarray:
        """Indices into CLASSES. Aircraft, and whatever else is labelled, are background."""
        return np.select([self.labels == name for name in CLASSES], range(len(CLASSES)), len(CLASSES) - 1)

    def counts(self) -> dict[str, int]:
        return dict(zip(CLASSES, np.bincount(self.targets, minlength=len(CLASSES)).tolist(), strict=True))


def joined(parts: Sequence[CropSet]) -> CropSet:
    columns = zip(*((part.crops, part.labels, part.videos, part.frames) for part in parts), strict=True)
    return CropSet(parts[0].recipe, *(np.concatenate(column) for column in columns))


def save_crop_set(crop_set: CropSet, path: Path) -> None:
    # Each row less the one above it, modulo 256: smooth sky then packs far smaller.
    row_steps = np.diff(crop_set.crops, axis=2, prepend=np.uint8(0))
    arrays = {"labels": crop_set.labels, "videos": crop_set.videos, "frames": crop_set.frames}
    write_archive(path, CROP_SET, {"recipe": crop_set.recipe}, {"row_steps": row_steps, **arrays})


def load_crop_set(path: Path, recipe: str) -> CropSet:
    with open_archive(path, CROP_SET) as (header, arrays):
        if header["recipe"] != recipe:
            raise InputError(path, f"holds {header['recipe']} crops, and this preset reads {recipe} crops")
        labels = arrays["labels"]
        row_steps = arrays["row_steps"].reshape(len(labels), 3, CROP_PX, CROP_PX)
        crops = np.cumsum(row_steps, axis=2, dtype=np.uint8)
        return CropSet(recipe, crops, labels, arrays["videos"], arrays["frames"])
