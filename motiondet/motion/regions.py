"""Connected regions, found on runs of pixels so that empty space costs nothing."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from motiondet.jit import kernel
from motiondet.motion.bitmask import ONE, ZERO, BitMask


def find_regions(mask: BitMask, *, join_px: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Boxes (left, top, right, bottom) and pixel counts of the 8-connected regions, from the top down.

    Pieces that touch once dilated by `join_px` are one region. Its box is that of the undilated pixels.
    """
    joined = mask.dilated(left=join_px, right=join_px, up=join_px, down=join_px)
    joined_runs = _runs(joined.words)
    table = _measure(_runs(mask.words), joined_runs, _label(joined_runs))
    return table[:, :4].astype(np.float64), table[:, 4]


@kernel
def _runs(words: np.ndarray) -> np.ndarray:
    """Rows of (y, first x, last x + 1), in reading order."""
    height, columns = words.shape
    runs = np.empty((1024 + 32 * columns, 3), np.int32)
    count = 0
    for y in range(height):
        if count + 32 * columns > len(runs):  # room for a row of alternating pixels
            runs = np.concatenate((runs, runs))
        count = _append_row_runs(words[y], y, runs, count)
    return runs[:count]


@kernel
def _append_row_runs(row: np.ndarray, y: int, runs: np.ndarray, count: int) -> int:
    carry = ZERO
    inside = False
    for column in range(len(row) + 1):
        word = row[column] if column < len(row) else ZERO
        edges = word ^ (word << ONE | carry)
        carry = word >> np.uint64(63)
        while edges:
            x = column * 64 + np.int64(trailing_zeros(edges))
            edges &= edges - ONE
            if inside:
                runs[count, 2] = x
                count += 1
            else:
                runs[count, 0] = y
                runs[count, 1] = x
            inside = not inside
    return count


@kernel
def _root(parents: np.ndarray, run: int) -> int:
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = parents[run]
    return run


@kernel
def _label(runs: np.ndarray) -> np.ndarray:
    """Each run's region, numbered from 0 in order of first appearance."""
    parents = np.arange(len(runs))
    first_above = 0
    for run in range(len(runs)):
        y, start, end = runs[run, 0], runs[run, 1], runs[run, 2]
        while runs[first_above, 0] < y - 1 or (runs[first_above, 0] < y and runs[first_above, 2] < start):
            first_above += 1
        above = first_above
        while runs[above, 0] < y and runs[above, 1] <= end:
            mine, theirs = _root(parents, run), _root(parents, above)
            parents[max(mine, theirs)] = min(mine, theirs)
            above += 1
    labels = np.empty(len(runs), np.int64)
    count = 0
    for run in range(len(runs)):
        if parents[run] == run:
            labels[run] = count
            count += 1
        else:
            labels[run] = labels[parents[run]]  # a parent always comes before its child
    return labels


@kernel
def _measure(runs: np.ndarray, joined_runs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Rows of (left, top, right, bottom, area), given that each run lies within a joined run."""
    table = np.zeros((labels.max() + 1 if len(labels) else 0, 5), np.int64)
    joined = 0
    for run in range(len(runs)):
        y, start, end = runs[run, 0], runs[run, 1], runs[run, 2]
        while joined_runs[joined, 0] < y or joined_runs[joined, 2] < end:
            joined += 1
        region = table[labels[joined]]
        if region[4] == 0:
            region[0], region[1] = start, y
        region[0] = min(region[0], start)
        region[2] = max(region[2], end)
        region[3] = y + 1
        region[4] += end - start
    return table
