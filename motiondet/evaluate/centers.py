"""Scores by the distance between centers (Lindenheim-Locher et al., Sensors 2023)."""

from dataclasses import astuple, dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from motiondet.detections import Detections, center_distances


@dataclass(frozen=True)
class CenterCounts:
    """Add them to pool videos."""

    true_boxes: int = 0
    detections: int = 0
    matches: int = 0
    distance_sum_px: float = 0.0

    def __add__(self, other: "CenterCounts") -> "CenterCounts":
        return CenterCounts(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def figures(self) -> dict[str, float | None]:
        """A ratio with nothing to divide by is None. FNR and FPR both divide by the true boxes."""
        misses, false_alarms = self.true_boxes - self.matches, self.detections - self.matches
        return {
            "precision": _ratio(self.matches, self.detections),
            "recall": _ratio(self.matches, self.true_boxes),
            "f1": _ratio(2 * self.matches, self.true_boxes + self.detections),
            "mcd": _ratio(self.distance_sum_px, self.matches),
            "fnr": _ratio(misses, self.true_boxes),
            "fpr": _ratio(false_alarms, self.true_boxes),
            "matches": self.matches,
            "misses": misses,
            "false_alarms": false_alarms,
        }


def _ratio(part: float, whole: int) -> float | None:
    return part / whole if whole else None


def count_center_matches(truth: Detections, found: Detections, limit_px: float) -> CenterCounts:
    """Match one to one in each frame: as many pairs within the limit as can be, then the nearest."""
    found_rows = found.rows_by_frame()
    matches, distance_sum = 0, 0.0
    for frame, true_rows in truth.rows_by_frame().items():
        if frame not in found_rows:
            continue
        distances = center_distances(truth.boxes[true_rows], found.boxes[found_rows[frame]])
        unmatched_cost = limit_px * len(true_rows) + 1  # more than any set of matches costs
        paired = distances[linear_sum_assignment(np.where(distances <= limit_px, distances, unmatched_cost))]
        matched = paired[paired <= limit_px]
        matches += len(matched)
        distance_sum += float(matched.sum())
    return CenterCounts(len(truth), len(found), matches, distance_sum)
