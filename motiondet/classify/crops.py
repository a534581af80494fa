"""What the network is shown. Training and detection both cut it here."""

import numpy as np

from motiondet.detections import centers
from motiondet.jit import kernel
from motiondet.motion.levels import UNIT

CROP_PX = 32
MOTION_RECIPE, RGB_RECIPE = "motion", "rgb"

WINDOW_SCALE = 1.4  # of a box's longer side, since a motion box often lacks thin arms and rotors
WINDOW_MARGIN_PX = 8
MIN_WINDOW_PX = 20  # enlarging a speck any further shows only the codec's blocks


def window_sides(boxes: np.ndarray) -> np.ndarray:
    """(n, 1) pixels across the square that a motion crop shows of each box."""
    longer_sides = (boxes[:, 2:] - boxes[:, :2]).max(axis=1, keepdims=True)
    return np.maximum(longer_sides * WINDOW_SCALE + WINDOW_MARGIN_PX, MIN_WINDOW_PX)


def fits_of(true_boxes: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """What the box head tells: a true box's center from the crop's, and its size, as shares of the crop."""
    shifts = centers(true_boxes) - centers(boxes)
    return np.hstack([shifts, true_boxes[:, 2:] - true_boxes[:, :2]]) / window_sides(boxes)


def motion_crops(
    now: np.ndarray,
    background: np.ndarray,
    earlier: np.ndarray,
    boxes: np.ndarray,
    earlier_centers: np.ndarray,
) -> np.ndarray:
    """Three gray squares for each box: the object, the background there, and the object a moment ago.

    They show shape, what is not scenery, and whether wings beat, but no color that could name a scene.
    """
    halves, middles = window_sides(boxes) / 2, centers(boxes)
    windows = np.hstack([middles - halves, middles + halves])
    earlier_windows = np.hstack([earlier_centers - halves, earlier_centers + halves])
    crops = np.empty((len(boxes), 3, CROP_PX, CROP_PX), np.uint8)
    _resample(now, 1.0, windows, 1.0, crops, 0)
    _resample(background, 1 / UNIT, windows, 1.0, crops, 1)
    _resample(earlier, 1.0, earlier_windows, 1.0, crops, 2)
    return crops


def rgb_crops(bgr: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The paper's crops: each box itself, in RGB, resized by area."""
    crops = np.empty((len(boxes), 3, CROP_PX, CROP_PX), np.uint8)
    for plane in range(3):
        _resample(bgr[:, :, 2 - plane], 1.0, boxes, 0.0, crops, plane)
    return crops


@kernel
def _resample(
    image: np.ndarray,
    gain: float,
    windows: np.ndarray,
    min_footprint_px: float,
    crops: np.ndarray,
    plane: int,
) -> None:
    """Fill one plane of each crop with the means of `image` under each crop pixel's footprint.

    A footprint held to at least 1 px enlarges bilinearly. Past the border, the edge pixel repeats.
    """
    height, width = image.shape
    for index in range(len(windows)):
        columns, column_weights = _taps(windows[index, 0], windows[index, 2], min_footprint_px, width)
        rows, row_weights = _taps(windows[index, 1], windows[index, 3], min_footprint_px, height)
        left, right = columns.min(), columns.max() + 1
        blend = np.zeros((CROP_PX, right - left), np.float32)
        for y in range(CROP_PX):  # rows first, which vectorizes
            for tap in range(rows.shape[1]):
                row, weight = rows[y, tap], np.float32(row_weights[y, tap] * gain)
                for x in range(right - left):
                    blend[y, x] += weight * np.float32(image[row, np.uint32(left + x)])
        totals = np.full((CROP_PX, CROP_PX), 0.5, np.float32)
        for x in range(CROP_PX):
            for tap in range(columns.shape[1]):
                column, weight = np.uint32(columns[x, tap] - left), np.float32(column_weights[x, tap])
                for y in range(CROP_PX):
                    totals[x, y] += weight * blend[y, column]
        for y in range(CROP_PX):
            for x in range(CROP_PX):
                crops[index, plane, y, x] = np.uint8(totals[x, y])


@kernel
def _taps(start: float, end: float, min_footprint_px: float, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Along one axis, the source pixels under each crop pixel, and the share that each covers."""
    step = (end - start) / CROP_PX
    footprint = max(step, min_footprint_px)
    count = int(np.ceil(footprint)) + 1
    pixels, weights = np.empty((CROP_PX, count), np.uint32), np.empty((CROP_PX, count))
    for target in range(CROP_PX):
        low = start + (target + 0.5) * step - footprint / 2
        for tap in range(count):
            pixel = int(np.floor(low)) + tap
            pixels[target, tap] = min(max(pixel, 0), length - 1)
            weights[target, tap] = max(min(pixel + 1, low + footprint) - max(pixel, low), 0) / footprint
    return pixels, weights
