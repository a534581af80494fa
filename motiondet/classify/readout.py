"""From a model's classes to the labels that are reported."""

import numpy as np

from motiondet.detections import AIRCRAFT, BACKGROUND, DRONE


class Readout:
    """All drone classes add up to one label, so that doubt between two of them loses no drone.

    Manned aircraft are told from other background, but are not reported.
    """

    def __init__(self, classes: tuple[str, ...], drone_classes: tuple[str, ...] = (DRONE,)) -> None:
        unlisted = (*drone_classes, AIRCRAFT, BACKGROUND)
        self.labels = (DRONE, *(name for name in classes if name not in unlisted))
        self.kinds = drone_classes if drone_classes != (DRONE,) else ()
        members = [drone_classes, *((name,) for name in (*self.labels[1:], *self.kinds))]
        members.append(() if AIRCRAFT in drone_classes else (AIRCRAFT,))
        self._sums = np.array([[name in group for group in members] for name in classes], np.float32)
        self.columns = len(members)

    def split(self, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities of the labels, the kinds and manned aircraft; and any columns of a box head."""
        classes = len(self._sums)
        return answers[:, :classes] @ self._sums, answers[:, classes:]
