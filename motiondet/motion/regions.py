"""Connected regions, found on runs of pixels so that empty space costs nothing."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from motiondet.jit import kernel
from motiondet.motion.bitmask import ONE, ZERO, BitMask, dilate, is_any_set, opened

MIN_FIELD_PX, MAX_SPECK_PX = (
    40,
    3.5,
)  # a field of specks is this large both ways, in runs this short on average
MOST_COMPARED = 1000


def find_regions(mask: BitMask, *, join_px: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Boxes (left, top, right, bottom) and pixel counts of the 8-connected regions, from the top down.

    Pieces that touch once dilated by `join_px` are one region. Its box is that of the undilated pixels.
    """
    table = _regions_table(mask, join_px)
    return table[:, :4].astype(np.float64), table[:, 4]


def find_objects(mask: BitMask, *, join_px: int) -> tuple[np.ndarray, np.ndarray]:
    """As `find_regions`, but a field of specks, such as leaves, gives only the solid things in it."""
    table = _regions_table(mask, join_px)
    table = _with_fields_opened(table, mask.words, join_px)
    return table[:, :4].astype(np.float64), table[:, 4]


@kernel
def _with_fields_opened(table: np.ndarray, words: np.ndarray, join_px: int) -> np.ndarray:
    shorter_sides = np.minimum(table[:, 2] - table[:, 0], table[:, 3] - table[:, 1])
    fields = (table[:, 4] < MAX_SPECK_PX * table[:, 5]) & (shorter_sides >= MIN_FIELD_PX)
    if not fields.any():
        return table
    rows = list(table[~fields])
    plain = len(rows)
    for field in table[fields]:
        left, top, right, bottom = field[0], field[1], field[2], field[3]
        first, end = left // 64, -(-right // 64)
        solid = opened(words[top:bottom, first:end].copy())
        for row in _measured(solid, dilate(solid, join_px, join_px, join_px, join_px)):
            row[0:4:2] += first * 64
            row[1:4:2] += top
            if row[0] >= left and row[2] <= right:
                rows.append(row)
    table = np.empty((len(rows), table.shape[1]), np.int64)
    for place, row in enumerate(rows):
        table[place] = row
    return table[_is_first_of_its_place(table, plain)]


@kernel
def _is_first_of_its_place(table: np.ndarray, start: int) -> np.ndarray:
    """False for each row from `start` within an earlier one, as a field's box may hold other regions."""
    first = np.ones(len(table), np.bool_)
    for row in range(start, len(table)):
        left, top, right, bottom = table[row, 0], table[row, 1], table[row, 2], table[row, 3]
        for other in range(min(row, MOST_COMPARED)):
            if (
                table[other, 0] <= left
                and table[other, 1] <= top
                and table[other, 2] >= right
                and table[other, 3] >= bottom
            ):
                first[row] = False
    return first


def _regions_table(mask: BitMask, join_px: int) -> np.ndarray:
    return _measured(mask.words, mask.dilated(left=join_px, right=join_px, up=join_px, down=join_px).words)


@kernel
def _measured(words: np.ndarray, joined_words: np.ndarray) -> np.ndarray:
    joined_runs = _runs(joined_words)
    return _measure(_runs(words), joined_runs, _label(joined_runs))


@kernel
def _runs(words: np.ndarray) -> np.ndarray:
    """Rows of (y, first x, last x + 1), in reading order."""
    height, columns = words.shape
    ends = np.empty(64 * columns + 1, np.int32)  # of one row's runs, start and end by turns
    runs = np.empty((_count_runs(words), 3), np.int32)
    count = 0
    for y in range(height):
        if not is_any_set(words, y):
            continue
        found, carry = np.uint64(0), ZERO
        for column in range(columns):
            word = words[y, column]
            edges, carry = word ^ (word << ONE | carry), word >> np.uint64(63)
            while edges:
                ends[found] = column * 64 + np.int64(trailing_zeros(edges))
                found, edges = found + ONE, edges & (edges - ONE)
        ends[found] = columns * 64  # for a run that reaches the last bit
        for start in range(0, np.int64(found), 2):
            runs[count, 0], runs[count, 1], runs[count, 2] = y, ends[start], ends[start + 1]
            count += 1
    return runs[:count]


@kernel
def _count_runs(words: np.ndarray) -> int:
    """At least as many as there are: one that spans words is counted in each."""
    count = 0
    for word in words.ravel():
        starts = word & ~(word << ONE)
        while starts:
            count, starts = count + 1, starts & (starts - ONE)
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
    """Rows of (left, top, right, bottom, area, runs), given that each run lies within a joined run."""
    table = np.zeros((labels.max() + 1 if len(labels) else 0, 6), np.int64)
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
        region[5] += 1
    return table
