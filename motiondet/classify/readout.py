"""From a model's classes to the labels that are reported."""

import numpy as np

from motiondet.detections import BACKGROUND, DRONE


class Readout:
    """All drone classes add up to one label, so that doubt between two of them loses no drone."""

    def __init__(self, classes: tuple[str, ...], drone_classes: tuple[str, ...] = (DRONE,)) -> None:
        self.labels = (DRONE, *(name for name in classes if name not in (*drone_classes, BACKGROUND)))
        self.kinds = drone_classes if drone_classes != (DRONE,) else ()
        members = [drone_classes, *((name,) for name in (*self.labels[1:], *self.kinds))]
        self._sums = np.array([[name in group for group in members] for name in classes], np.float32)
        self.columns = len(members)

    def split(self, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities of the labels and then of the kinds; and the box head's columns, if any."""
        classes = len(self._sums)
        return answers[:, :classes] @ self._sums, answers[:, classes:]
