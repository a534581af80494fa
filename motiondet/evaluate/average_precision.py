"""Interpolated average precision, at 11 levels of recall (PASCAL VOC) and at 101 (COCO)."""

from typing import NamedTuple

import numpy as np

from motiondet.evaluate.matching import UNMATCHED
from motiondet.jit import kernel

COCO_RECALLS = np.linspace(0, 1, 101)
VOC_RECALLS = np.arange(11) / 10
HIT = 0


class Ranking(NamedTuple):
    scores: np.ndarray
    outcomes: np.ndarray  # (detections, IoUs) int8: HIT, UNMATCHED or EXCUSED


def precision_curves(ranking: Ranking, true_boxes: int) -> tuple[np.ndarray, np.ndarray]:
    """For each IoU, the best precision at or past each of VOC_RECALLS, and each of COCO_RECALLS.

    Equal scores keep their order.
    """
    recalls = np.union1d(VOC_RECALLS, COCO_RECALLS)
    outcomes = ranking.outcomes.take(np.argsort(-ranking.scores, kind="stable"), axis=0)
    best = _best_precisions(outcomes, true_boxes, recalls)
    curves = np.maximum.accumulate(best[:, ::-1], axis=1)[:, ::-1]
    return curves[:, recalls.searchsorted(VOC_RECALLS)], curves[:, recalls.searchsorted(COCO_RECALLS)]


@kernel
def _best_precisions(outcomes: np.ndarray, true_boxes: int, recalls: np.ndarray) -> np.ndarray:
    """For each column, the best precision while recall lies between each level and the next."""
    columns = outcomes.shape[1]
    best = np.zeros((columns, len(recalls)))
    hits, false_alarms, levels = np.zeros(columns), np.zeros(columns), np.zeros(columns, np.int64)
    for row in range(len(outcomes)):
        for column in range(columns):
            false_alarms[column] += outcomes[row, column] == UNMATCHED
            if outcomes[row, column] == HIT:
                hits[column] += 1
                while (
                    levels[column] + 1 < len(recalls)
                    and recalls[levels[column] + 1] <= hits[column] / true_boxes
                ):
                    levels[column] += 1
                precision = hits[column] / (hits[column] + false_alarms[column])
                best[column, levels[column]] = max(best[column, levels[column]], precision)
    return best
