"""Finding a track again by the gray levels of its own pixels."""

import numpy as np

from motiondet.jit import kernel
from motiondet.motion.front_end import Planes
from motiondet.motion.levels import UNIT
from motiondet.tracks.linking import SAMPLES, center_of, longer_side, predicted, speed_of

MAX_SEARCH_PX = 10
MIN_LIKENESS = 0.3  # the share of its contrast with the background that must be found
MIN_GAIN_LEVELS = 2.5  # and the least of it, for each sample
CHANCE_MARGIN = 3.0  # times the likeness that the unrest around it would give


@kernel
def search(track: np.void, planes: Planes) -> tuple[float, float]:
    """The center near the prediction at which the picture is more like the track than like the background.

    NaN if there is none.
    """
    gray, background = planes.gray, planes.background
    height, width = gray.shape
    count, (x, y) = track["sample_count"], predicted(track)
    reach = int(min(2 + track["missed"] + 0.3 * speed_of(track) + 2 * track["surprise"], MAX_SEARCH_PX))
    best, best_x, best_y, unrest = 0.0, np.nan, np.nan, 0.0
    for down in range(-reach, reach + 1):
        for across in range(-reach, reach + 1):
            gain = contrast = 0.0
            for sample in range(count):
                column = int(np.floor(x)) + across + track["samples"][sample, 0]
                row = int(np.floor(y)) + down + track["samples"][sample, 1]
                if 0 <= column < width and 0 <= row < height:
                    level, behind = np.float64(gray[row, column]), background[row, column] / UNIT
                    gain += abs(level - behind) - abs(level - track["samples"][sample, 2])
                    contrast += abs(behind - track["samples"][sample, 2])
                    unrest += abs(level - behind)
            nearer_first = gain * (1 - 0.01 * (abs(across) + abs(down)))
            if nearer_first > best and gain > max(MIN_LIKENESS * contrast, MIN_GAIN_LEVELS * count):
                best, best_x, best_y = nearer_first, x + across, y + down
    by_chance = unrest / (2 * reach + 1) ** 2 / np.sqrt(max(count, 1))  # leaves look like anything somewhere
    return (best_x, best_y) if best > CHANCE_MARGIN * by_chance else (np.nan, np.nan)


@kernel
def remember(tracks: np.ndarray, boxes: np.ndarray, planes: Planes) -> None:
    """Sample the moving pixels of each held track whose box, in the same row, is its own region."""
    for row in range(len(boxes)):
        track = tracks[row]
        if not track["held"] or track["doubted"]:
            continue
        left, top, right, bottom = (
            int(boxes[row, 0]),
            int(boxes[row, 1]),
            int(boxes[row, 2]),
            int(boxes[row, 3]),
        )
        x, y = center_of(boxes[row])
        step = 1 + int(longer_side(boxes[row])) // 40
        rows, columns = np.nonzero(planes.mask[top:bottom:step, left:right:step])
        track["sample_count"] = count = min(len(rows), SAMPLES)
        for sample in range(count):
            pixel = (2 * sample + 1) * len(rows) // (2 * count)
            down, across = top + rows[pixel] * step, left + columns[pixel] * step
            track["samples"][sample, 0], track["samples"][sample, 1] = across - int(x), down - int(y)
            track["samples"][sample, 2] = planes.gray[down, across]
