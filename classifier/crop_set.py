"""Labelled crops, in memory and as a file that can be carried to a machine with a GPU."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from motiondet.archive import ArchiveKind, open_archive, write_archive
from motiondet.classify.crops import CROP_PX
from motiondet.detections import DRONE
from motiondet.errors import InputError
from motiondet.labels.names import class_name

CROP_SET = ArchiveKind("crop set", version=1, max_megabytes=16_000)
CROP_SET_SUFFIX = ".npz"
NOT_A_DRONE = "not_a_drone"  # it moved where only drones are labelled, so it may be a bird
COLUMNS = ("crops", "labels", "fits", "recordings", "videos", "frames")


@dataclass(frozen=True, eq=False)
class CropSet:
    recipe: str
    crops: np.ndarray  # (n, 3, 32, 32) uint8
    labels: np.ndarray  # what the label file calls each; for unlabelled motion, BACKGROUND or NOT_A_DRONE
    fits: np.ndarray  # (n, 4) for the box head, as from `fits_of`; NaN where no tight box is known
    recordings: np.ndarray
    videos: np.ndarray  # names
    frames: np.ndarray
    drone_classes: tuple[str, ...] = ()  # further labels that mean a drone

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, keep: np.ndarray | slice) -> "CropSet":
        return replace(self, **{name: getattr(self, name)[keep] for name in COLUMNS})

    @property
    def is_drone(self) -> np.ndarray:
        return np.isin(self.labels, [DRONE, *self.drone_classes])

    def counts(self) -> dict[str, int]:
        return dict(Counter(self.labels.tolist()).most_common())

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in self.counts().items()) or "no"


def joined(parts: Sequence[CropSet]) -> CropSet:
    columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in COLUMNS}
    drone_classes = tuple(sorted({name for part in parts for name in part.drone_classes}))
    return CropSet(parts[0].recipe, **columns, drone_classes=drone_classes)


def require_recipe(path: Path, found: str, recipe: str) -> None:
    if found != recipe:
        raise InputError(path, f"holds {found} crops, and this preset reads {recipe} crops")


def save_crop_set(crop_set: CropSet, path: Path) -> None:
    # Each row less the one above it, modulo 256: smooth sky then packs far smaller.
    arrays = {"row_steps": np.diff(crop_set.crops, axis=2, prepend=np.uint8(0))}
    arrays |= {name: getattr(crop_set, name) for name in COLUMNS[1:]}
    header = {"recipe": crop_set.recipe, "drone_classes": crop_set.drone_classes}
    write_archive(path, CROP_SET, header, arrays)


def load_crop_set(path: Path, recipe: str) -> CropSet:
    with open_archive(path, CROP_SET) as (header, arrays):
        require_recipe(path, header["recipe"], recipe)
        labels = np.array([class_name(label) for label in arrays["labels"].tolist()], np.str_)
        row_steps = arrays["row_steps"].reshape(len(labels), 3, CROP_PX, CROP_PX)
        return CropSet(
            recipe,
            np.cumsum(row_steps, axis=2, dtype=np.uint8),
            labels,
            arrays["fits"].reshape(len(labels), 4).astype(np.float32),
            arrays["recordings"].reshape(len(labels)).astype(np.str_),
            arrays["videos"].reshape(len(labels)).astype(np.str_),
            arrays["frames"].reshape(len(labels)).astype(np.int64),
            tuple(map(class_name, header["drone_classes"])),
        )
