"""The two-points background model of Seidaliyeva et al. (Sensors 2020, 20, 3856)."""

import numpy as np

from motiondet.jit import kernel

START_SPREAD_LEVELS = 10
MIN_RADIUS_LEVELS = 20
UPDATE_ONE_IN = 16


class TwoPoints:
    """Two samples for each pixel, replaced at random from a fixed seed."""

    def __init__(self, first: np.ndarray) -> None:
        spread = np.array([-START_SPREAD_LEVELS, START_SPREAD_LEVELS], np.int16)[:, None, None]
        self.samples = np.clip(first + spread, 0, 255).astype(np.uint8)
        self._mask = np.zeros(first.shape, np.uint8)
        self._random = np.random.default_rng(0)

    def apply(self, gray: np.ndarray) -> np.ndarray:
        """Learn from `gray`, and return a mask of its moving pixels that lasts until the next call."""
        if gray.shape != self._mask.shape:
            raise ValueError(f"expected a picture of shape {self._mask.shape}, not {gray.shape}")
        first, second = self.samples.reshape(2, -1)
        _compare(gray.reshape(-1), first, second, self._mask.reshape(-1))
        draws = self._random.integers(2**32, size=max(gray.size // UPDATE_ONE_IN, 1), dtype=np.uint32)
        _replace_samples(gray, self._mask, self.samples, draws)
        return self._mask


@kernel
def _distance(a: np.uint8, b: np.uint8) -> np.uint8:
    return np.uint8(max(a, b) - min(a, b))


@kernel
def _compare(gray: np.ndarray, first: np.ndarray, second: np.ndarray, mask: np.ndarray) -> None:
    for i in range(gray.size):
        radius = max(np.uint8(MIN_RADIUS_LEVELS), _distance(first[i], second[i]))
        mask[i] = min(_distance(gray[i], first[i]), _distance(gray[i], second[i])) > radius


@kernel
def _replace_samples(gray: np.ndarray, mask: np.ndarray, samples: np.ndarray, draws: np.ndarray) -> None:
    """Each draw picks a pixel from its stretch of UPDATE_ONE_IN, one of its samples, and a neighbor."""
    height, width = gray.shape
    for stretch in range(len(draws)):
        rest, offset = divmod(np.int64(draws[stretch]), UPDATE_ONE_IN)
        y, x = divmod(stretch * UPDATE_ONE_IN + offset, width)
        if y >= height or mask[y, x]:
            continue
        level = gray[y, x]
        samples[rest % 2, y, x] = level
        y = min(max(y + rest // 2 % 3 - 1, 0), height - 1)
        x = min(max(x + rest // 6 % 3 - 1, 0), width - 1)
        first, second = np.int64(samples[0, y, x]), np.int64(samples[1, y, x])
        upper = int(second >= first)
        samples[upper if 2 * np.int64(level) > first + second else 1 - upper, y, x] = level
