"""The default background model: a mean and a tolerance for each pixel, with nothing random in it."""

from dataclasses import dataclass

import numpy as np

from motiondet.jit import kernel
from motiondet.motion.exposure import measure_exposure, sample_points
from motiondet.motion.levels import UNIT
from motiondet.motion.patches import set_aside, take_in, unlearn

MAX_TOLERANCE = 100 * UNIT
MIN_EXPOSURE_SHIFT = 1.0  # gray levels; the mean follows less than this by itself
NO_BOXES = np.empty((0, 4))
MEDIAN_TO_SIGMA = 1.48  # for the size of Gaussian noise


@dataclass(frozen=True)
class BackgroundSettings:
    """Levels are gray levels, 0 to 255."""

    min_contrast_levels: float = 9.0  # raise it to lose faint objects, and compression noise
    noise_sigmas: float = 4.0  # raise it to ask more contrast of objects in a noisy picture
    absorb_levels_per_frame: float = 0.1  # raise it to forget a hovering object sooner
    tolerance_rise_levels_per_frame: float = 0.25  # raise it to learn foliage, and slow drones, sooner
    tolerance_fall_levels_per_frame: float = 0.03  # raise it to regain sensitivity sooner
    warm_up_frames: int = 16  # tolerances rise four times as fast for this long


class AdaptiveBackground:
    def __init__(self, first: np.ndarray, settings: BackgroundSettings) -> None:
        self._settings = settings
        self.mean = first.astype(np.int16) * np.int16(UNIT)
        self.tolerance = np.zeros_like(self.mean)
        self._mask = np.zeros(first.shape, np.uint8)
        self._points = sample_points(first.shape)
        self._age = 0
        self.contrast_levels = settings.min_contrast_levels  # the least that counted in the last frame

    def apply(
        self,
        gray: np.ndarray,
        earlier: np.ndarray,
        *,
        held: np.ndarray = NO_BOXES,
        scenery: np.ndarray = NO_BOXES,
        hurry: bool = False,
    ) -> np.ndarray:
        """Learn from `gray`, and return a mask of its moving pixels that lasts until the next call.

        `earlier` is a recent frame. With `hurry`, the model takes in what moves at its fastest rate.
        It takes in the boxes `scenery` at once, and no object in the boxes `held` at all.
        """
        if not gray.shape == earlier.shape == self.mean.shape:
            raise ValueError(f"expected pictures of shape {self.mean.shape}, not {gray.shape}")
        settings = self._settings
        mean = self.mean.reshape(-1)
        shifts, shift_size, residual = measure_exposure(gray.take(self._points), mean[self._points] / UNIT)
        if shift_size >= MIN_EXPOSURE_SHIFT:
            _shift_levels(mean, np.rint(shifts * UNIT).astype(np.int32))
        noise_levels = settings.noise_sigmas * MEDIAN_TO_SIGMA * residual
        self.contrast_levels = min(max(settings.min_contrast_levels, noise_levels), 255)
        hurry_tolerance = hurry or self._age < settings.warm_up_frames
        self._age += 1
        take_in(scenery, gray, self.mean)
        before = set_aside(held, self.mean, self.tolerance)
        _subtract(
            gray.reshape(-1),
            earlier.reshape(-1),
            mean,
            self.tolerance.reshape(-1),
            self._mask.reshape(-1),
            _fixed(self.contrast_levels),
            _fixed(255 if hurry else settings.absorb_levels_per_frame),
            _fixed(settings.tolerance_rise_levels_per_frame * (4 if hurry_tolerance else 1)),
            _fixed(settings.tolerance_fall_levels_per_frame),
        )
        unlearn(held, before, gray, self.mean, self.tolerance, _fixed(self.contrast_levels / 2))
        return self._mask


def _fixed(levels: float) -> np.int16:
    return np.int16(round(levels * UNIT))


@kernel
def _shift_levels(mean: np.ndarray, shifts: np.ndarray) -> None:
    for i in range(mean.size):
        mean[i] = min(max(mean[i] + shifts[np.uint16(mean[i] + UNIT // 2) >> 7], 0), 255 * UNIT)


@kernel
def _subtract(
    gray: np.ndarray,
    earlier: np.ndarray,
    mean: np.ndarray,
    tolerance: np.ndarray,
    mask: np.ndarray,
    contrast: np.int16,
    absorb: np.int16,
    rise: np.int16,
    fall: np.int16,
) -> None:
    # Numba widens integers to 64 bits; each cast back lets the loop run on 16-bit lanes.
    short = np.int16
    for i in range(gray.size):
        level = short(gray[i] * UNIT)
        difference = short(level - mean[i])
        distance = max(difference, short(-difference))
        allowed = max(tolerance[i], contrast)
        moving = distance > allowed
        mask[i] = moving

        step = short(short(difference + 8) >> 4)
        mean[i] = short(mean[i] + (min(max(step, short(-absorb)), absorb) if moving else step))

        # A pixel that keeps changing earns tolerance; one under a still object does not.
        change = short(level - short(earlier[i] * UNIT))
        activity = min(distance, max(change, short(-change)))
        restless = activity > short(tolerance[i] >> 1)
        learnt = short(tolerance[i] + (rise if restless else short(-fall)))
        tolerance[i] = min(max(learnt, short(0)), short(MAX_TOLERANCE))
