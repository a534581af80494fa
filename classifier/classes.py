"""A new model's classes, and which of them each crop may be."""

from typing import NamedTuple

import numpy as np

from classifier.crop_set import NOT_A_DRONE
from motiondet.classify.model_file import Model
from motiondet.detections import AIRCRAFT, BACKGROUND, DRONE
from motiondet.labels.names import AIRCRAFT_WORDS, BACKGROUND_WORDS


class Classes(NamedTuple):
    names: tuple[str, ...]
    drones: tuple[str, ...]

    def named(self, labels: np.ndarray) -> np.ndarray:
        """Each label's class, or NOT_A_DRONE. What has no class of its own is background."""
        manned = np.isin(labels, list(AIRCRAFT_WORDS)) & (AIRCRAFT in self.names)
        others = np.where(manned, AIRCRAFT, BACKGROUND)
        return np.where(np.isin(labels, [*self.names, NOT_A_DRONE]), labels, others)

    def allowed(self, labels: np.ndarray) -> np.ndarray:
        """(crops, classes): true for each right answer."""
        named, names = self.named(labels)[:, None], np.array(self.names)
        return (named == names) | ((named == NOT_A_DRONE) & ~np.isin(names, self.drones))


def classes_for(given: set[str], drone_classes: tuple[str, ...], start: Model | None) -> Classes:
    """Those of `start`, in their places, and then one for each new label."""
    labels = given - {NOT_A_DRONE} - (BACKGROUND_WORDS - set(drone_classes))
    if start:
        names = (*start.classes, *sorted(labels - set(start.classes)))
    else:
        manned = [AIRCRAFT] * bool(AIRCRAFT_WORDS & given - labels)
        names = (*sorted(labels, key=lambda name: (name != DRONE, name)), *manned, BACKGROUND)
    drones = {DRONE, *drone_classes, *(start.drone_classes if start else ())}
    return Classes(names, tuple(name for name in names if name in drones))
