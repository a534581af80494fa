"""A first background without the things that may be hovering in it."""

import numpy as np

from motiondet.jit import kernel
from motiondet.motion.bitmask import BitMask
from motiondet.motion.regions import find_regions

CELL_PX = 4
MIN_RANGE_LEVELS, NOISE_RANGES = 12, 2.5  # a cell is busy above both: levels, and times the usual range
MAX_SIDE_PX = 128
MOST_OBJECTS = 12
SHARPNESS_PER_CELL, SURELY_SHARP_LEVELS = 2.5, 36  # what is both large and soft is a cloud


def without_lone_objects(gray: np.ndarray) -> np.ndarray:
    """Paint over the sharpest small things that have only plain background around them.

    They then show as motion from the first frame, and those that are scenery are learnt again.
    """
    ranges = _cell_ranges(np.ascontiguousarray(gray))
    painted = gray.copy()
    if not ranges.size:
        return painted
    busy = ranges > max(MIN_RANGE_LEVELS, NOISE_RANGES * np.percentile(ranges[::3, ::3], 25))
    cells = find_regions(BitMask.pack(busy), join_px=1)[0].astype(np.int64) + np.array([-1, -1, 1, 1])
    inside = (cells[:, :2] >= 0).all(axis=1) & (cells[:, 2:] <= busy.shape[::-1]).all(axis=1)
    small = (cells[:, 2:] - cells[:, :2]).max(axis=1) <= MAX_SIDE_PX / CELL_PX
    cells = cells[inside & small]
    sharpness = _sharpness_if_alone(ranges, busy, cells)
    for left, top, right, bottom in (
        cells[np.argsort(-sharpness, kind="stable")[: min(MOST_OBJECTS, np.count_nonzero(sharpness))]]
        * CELL_PX
    ):
        _paint_from_edges(painted[top:bottom, left:right])
    return painted


@kernel
def _cell_ranges(gray: np.ndarray) -> np.ndarray:
    """The spread of levels in each cell, which overlaps the next by a pixel so that no edge falls between."""
    rows, columns = (gray.shape[0] - 1) // CELL_PX, (gray.shape[1] - 1) // CELL_PX
    ranges = np.empty((rows, columns), np.uint8)
    for row in range(rows):
        low, high = gray[row * CELL_PX].copy(), gray[row * CELL_PX].copy()
        for line in gray[row * CELL_PX + 1 : (row + 1) * CELL_PX + 1]:
            for x in range(len(low)):
                low[x], high[x] = min(low[x], line[x]), max(high[x], line[x])
        for column in range(columns):
            least, most = low[column * CELL_PX], high[column * CELL_PX]
            for x in range(column * CELL_PX + 1, (column + 1) * CELL_PX + 1):
                least, most = min(least, low[x]), max(most, high[x])
            ranges[row, column] = most - least
    return ranges


@kernel
def _sharpness_if_alone(ranges: np.ndarray, busy: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """0 for a box whose outer cells are busy, or nearly as rough as its sharpest one."""
    sharpness = np.zeros(len(cells), np.int64)
    for index, (left, top, right, bottom) in enumerate(cells):
        inner, whole = (
            (slice(top + 1, bottom - 1), slice(left + 1, right - 1)),
            (slice(top, bottom), slice(left, right)),
        )
        least = min(SHARPNESS_PER_CELL * max(right - left, bottom - top), SURELY_SHARP_LEVELS)
        rim_cells = 2 * (right - left + bottom - top - 2)
        roughness = (ranges[whole].sum() - ranges[inner].sum()) / rim_cells
        if busy[whole].sum() == busy[inner].sum() and ranges[inner].max() > max(3 * roughness, least):
            sharpness[index] = ranges[inner].max()
    return sharpness


def _paint_from_edges(patch: np.ndarray) -> None:
    height, width = patch.shape
    edges = patch.astype(np.float32)
    across = np.linspace(edges[:, :2].mean(axis=1), edges[:, -2:].mean(axis=1), width, axis=1)
    down = np.linspace(edges[:2].mean(axis=0), edges[-2:].mean(axis=0), height)
    patch[:] = np.rint((height * across + width * down) / (height + width))  # the nearer edges count for more
