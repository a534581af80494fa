"""A new model's classes, and which of them each crop may be."""

from typing import NamedTuple

import numpy as np

from classifier.crop_set import NOT_A_DRONE, CropSet
from motiondet.classify.model_file import Model
from motiondet.detections import BACKGROUND, DRONE
from motiondet.labels.names import BACKGROUND_WORDS


class Classes(NamedTuple):
    names: tuple[str, ...]
    drones: tuple[str, ...]

    def named(self, labels: np.ndarray) -> np.ndarray:
        """Each label's class, or NOT_A_DRONE. What has no class of its own is background."""
        return np.where(np.isin(labels, [*self.names, NOT_A_DRONE]), labels, BACKGROUND)

    def allowed(self, labels: np.ndarray) -> np.ndarray:
        """(crops, classes): true for each right answer."""
        named, names = self.named(labels)[:, None], np.array(self.names)
        return (named == names) | ((named == NOT_A_DRONE) & ~np.isin(names, self.drones))


def classes_for(crop_set: CropSet, start: Model | None) -> Classes:
    """Those of `start`, in their places, and then one for each new label."""
    labels = set(crop_set.counts()) - {NOT_A_DRONE} - (BACKGROUND_WORDS - set(crop_set.drone_classes))
    if start:
        names = (*start.classes, *sorted(labels - set(start.classes)))
    else:
        names = (*sorted(labels, key=lambda name: (name != DRONE, name)), BACKGROUND)
    drones = {DRONE, *crop_set.drone_classes, *(start.drone_classes if start else ())}
    return Classes(names, tuple(name for name in names if name in drones))
