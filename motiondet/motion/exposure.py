"""How the whole picture differs from the background: its change of exposure, and its noise."""

import numpy as np

from motiondet.jit import kernel

GRID = 48  # sample points along each side
BAND_LEVELS = 16  # background levels that share one measured shift
MIN_BAND_SAMPLES = 12


def sample_points(shape: tuple[int, ...]) -> np.ndarray:
    """Flat indices of an even grid."""
    rows, columns = (((np.arange(GRID) + 0.5) * side / GRID).astype(np.int64) for side in shape)
    return (rows[:, None] * shape[1] + columns).ravel()


def measure_exposure(now: np.ndarray, background: np.ndarray) -> tuple[np.ndarray, float, float]:
    """Compare the gray levels of the same points in the picture and in the background.

    Returns the shift that takes each of the 256 background levels to the picture's, the median size
    of that shift, and the median difference that remains. A shift for each band of levels follows
    gain, gamma and clipping alike, and medians ignore whatever moves through a minority of the points.
    """
    levels = np.rint(background).astype(np.int64)
    change = now - background
    band_levels, band_shifts = _band_medians(levels, change)
    shifts = np.interp(np.arange(256), band_levels, band_shifts)
    point_shifts = shifts[levels]
    return shifts, _median_size(point_shifts), _median_size(change - point_shifts)


@kernel
def _histogram_median(counts: np.ndarray) -> float:
    """The median's place in `counts`, where bin i spans i - 0.5 to i + 0.5."""
    remaining = counts.sum() / 2
    for index in range(len(counts)):
        if counts[index] >= remaining:
            return index - 0.5 + remaining / counts[index]
        remaining -= counts[index]
    return 0.0


@kernel
def _band_medians(levels: np.ndarray, change: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean level and the median change in each band that has enough points."""
    bands = 256 // BAND_LEVELS
    counts = np.zeros((bands, 511), np.int32)
    level_sums = np.zeros(bands)
    for point in range(len(levels)):
        counts[levels[point] // BAND_LEVELS, int(change[point] + 255.5)] += 1
        level_sums[levels[point] // BAND_LEVELS] += levels[point]
    band_levels, medians = np.zeros(bands), np.zeros(bands)
    found = 0
    for band in range(bands):
        points = counts[band].sum()
        if points >= MIN_BAND_SAMPLES:
            band_levels[found] = level_sums[band] / points
            medians[found] = _histogram_median(counts[band]) - 255
            found += 1
    return band_levels[:found], medians[:found]


@kernel
def _median_size(values: np.ndarray) -> float:
    counts = np.zeros(1024, np.int32)
    for value in values:
        counts[min(int(abs(value) * 4 + 0.5), 1023)] += 1  # quarters of a gray level
    return _histogram_median(counts) / 4
