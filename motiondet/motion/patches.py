"""Boxes in which the background model learns at once, or not at all."""

import numpy as np

from motiondet.jit import kernel
from motiondet.motion.levels import UNIT


@kernel
def _edges(box: np.ndarray, shape: tuple[int, ...]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, within the picture."""
    left, top = min(max(int(box[0]), 0), shape[1]), min(max(int(box[1]), 0), shape[0])
    return left, top, max(min(int(box[2]), shape[1]), left), max(min(int(box[3]), shape[0]), top)


@kernel
def take_in(boxes: np.ndarray, gray: np.ndarray, mean: np.ndarray) -> None:
    for box in boxes:
        left, top, right, bottom = _edges(box, gray.shape)
        for y in range(top, bottom):
            for x in range(left, right):
                mean[y, x] = gray[y, x] * UNIT


@kernel
def set_aside(boxes: np.ndarray, mean: np.ndarray, tolerance: np.ndarray) -> np.ndarray:
    """A row of the means in the boxes, one after another, and a row of their tolerances."""
    count = 0
    for box in boxes:
        left, top, right, bottom = _edges(box, mean.shape)
        count += (right - left) * (bottom - top)
    before, count = np.empty((2, count), np.int16), 0
    for box in boxes:
        left, top, right, bottom = _edges(box, mean.shape)
        for y in range(top, bottom):
            means, tolerances = mean[y, left:right], tolerance[y, left:right]
            old_means, old_tolerances = before[0, count:], before[1, count:]
            for x in range(len(means)):
                old_means[x], old_tolerances[x] = means[x], tolerances[x]
            count += right - left
    return before


@kernel
def unlearn(
    boxes: np.ndarray,
    before: np.ndarray,
    gray: np.ndarray,
    mean: np.ndarray,
    tolerance: np.ndarray,
    faint: np.int16,
) -> None:
    """Only pixels that look like the background go on learning, so that clouds can pass behind."""
    count = 0
    for box in boxes:
        left, top, right, bottom = _edges(box, gray.shape)
        for y in range(top, bottom):
            levels, means, tolerances = gray[y, left:right], mean[y, left:right], tolerance[y, left:right]
            old_means, old_tolerances = before[0, count:], before[1, count:]
            for x in range(len(levels)):
                difference = np.int16(np.int16(levels[x] * UNIT) - old_means[x])
                means[x] = old_means[x] if max(difference, np.int16(-difference)) > faint else means[x]
                tolerances[x] = min(tolerances[x], old_tolerances[x])
            count += right - left
