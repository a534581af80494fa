"""Ghosts: regions that differ from the background because an object has left it."""

import numpy as np

from motiondet.jit import kernel
from motiondet.motion.levels import UNIT

REAL, GHOST, FIRST_GHOST = range(3)  # the last is of something that was in the first picture
MARGIN_PX = 2  # around a box, where an object's blur still tints the background
GHOST_EDGE_RATIO = 2.0
MAX_ROWS = 12  # of one box that are examined, so that a large region costs little more than a small one


@kernel
def heal_ghosts(
    boxes: np.ndarray, mask: np.ndarray, gray: np.ndarray, mean: np.ndarray, first: np.ndarray
) -> np.ndarray:
    """Tell each box's kind, and copy the picture into the background `mean` under the ghosts.

    A real object's outline is sharp in the picture; a ghost's is sharp only in the background.
    `first` is the model's first picture, or is empty.
    """
    height, width = gray.shape
    kinds = np.full(len(boxes), REAL)
    for index in range(len(boxes)):
        left, top = max(int(boxes[index, 0]) - MARGIN_PX, 0), max(int(boxes[index, 1]) - MARGIN_PX, 0)
        right = min(int(boxes[index, 2]) + MARGIN_PX, width)
        bottom = min(int(boxes[index, 3]) + MARGIN_PX, height)
        picture_edge = background_edge = np.int64(0)
        for y in range(top, bottom - 1, 1 + (bottom - top) // MAX_ROWS):
            for down, across in ((0, 1), (1, 0)):
                here, there = (y, left), (y + down, left + across)
                picture_edge += UNIT * _steps_on_outline(gray, mask, here, there, right - left - 1)
                background_edge += _steps_on_outline(mean, mask, here, there, right - left - 1)
        if background_edge > GHOST_EDGE_RATIO * picture_edge:
            from_first = from_now = 0.0
            for y in range(top, bottom):
                for x in range(left, right):
                    from_now += abs(mean[y, x] / UNIT - gray[y, x])
                    from_first += abs(mean[y, x] / UNIT - first[y, x]) if first.size else np.inf
                    mean[y, x] = gray[y, x] * UNIT
            kinds[index] = FIRST_GHOST if from_first < 0.6 * from_now else GHOST
    return kinds


@kernel
def _steps_on_outline(
    plane: np.ndarray, mask: np.ndarray, here: tuple[int, int], there: tuple[int, int], length: int
) -> int:
    """Between two stretches of rows, from (y, x), the differences in `plane` wherever `mask` differs."""
    total, index = 0, np.uint32  # unsigned, so that Numba leaves out its test for negative indices
    y, other_y = index(here[0]), index(there[0])
    for step in range(length):
        x, other_x = index(here[1] + step), index(there[1] + step)
        difference = abs(np.int32(plane[y, x]) - np.int32(plane[other_y, other_x]))
        total += difference * (mask[y, x] != mask[other_y, other_x])
    return total
