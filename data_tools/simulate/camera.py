"""What a camera and the weather do to a scene."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from data_tools.simulate.flights import log_uniform, wobble

GRAIN_MARGIN_PX = 64


@dataclass(frozen=True)
class Camera:
    frame_rate: float = 30.0
    thermal: bool = False
    black_hot: bool = False
    lens_px: float = 0.6  # the blur's standard deviation
    shutter_share: float = 0.1  # of a frame's time
    sharpening: float = 0.0  # the halo that many cameras draw around edges
    noise_levels: float = 1.0
    exposure_swing: float = 0.0  # of the brightness, in slow drifts and one step
    shake_px: float = 0.0  # the furthest that the picture moves, either way
    raindrops_per_megapixel: int = 0
    crf: int = 21  # H.264's rate factor; higher is coarser


def random_camera(random: Generator, *, thermal: bool) -> Camera:
    def sometimes(share: float, low: float, high: float) -> float:
        return random.uniform(low, high) * (random.random() < share)

    return Camera(
        frame_rate=float(random.choice([25, 30])),
        thermal=thermal,
        black_hot=thermal and random.random() < 0.2,
        lens_px=log_uniform(random, 0.6, 1.5) if thermal else log_uniform(random, 0.3, 1.0),
        shutter_share=log_uniform(random, 0.02, 0.6),
        sharpening=sometimes(0.5, 0.2, 1.2),
        noise_levels=log_uniform(random, 0.4, 3.5),
        exposure_swing=sometimes(0.2, 0.03, 0.2),
        shake_px=sometimes(0.15, 0.5, 5),
        raindrops_per_megapixel=int(sometimes(0.08, 30, 400)),
        crf=int(random.integers(17, 31)),
    )


class Sensor:
    """One clip's shake, exposure, rain and noise."""

    def __init__(self, camera: Camera, frames: int, random: Generator) -> None:
        self._camera, self._random = camera, random
        self.offsets = (0.5 * wobble(random, frames, 9, 2)).clip(-1, 1) * camera.shake_px
        step = random.choice([-1, 1]) * (np.arange(frames) > random.integers(frames))
        self._gains = 1 + camera.exposure_swing * (0.5 * wobble(random, frames, 120)[:, 0] + step)
        self._slant = random.uniform(-0.4, 0.4)
        self._grain: np.ndarray | None = None

    def shaken(self, image: np.ndarray, frame: int) -> np.ndarray:
        if not self._camera.shake_px:
            return image
        shift = np.column_stack([np.eye(2), self.offsets[frame]])
        return cv2.warpAffine(
            image, shift, image.shape[1::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
        )

    def exposed(self, image: np.ndarray, frame: int) -> np.ndarray:
        camera, (height, width) = self._camera, image.shape[:2]
        if camera.raindrops_per_megapixel:
            image = cv2.addWeighted(image, 0.7, self._with_rain(image.copy()), 0.3, 0)
        if camera.sharpening:
            image = cv2.addWeighted(
                image, 1 + camera.sharpening, cv2.blur(image, (5, 5)), -camera.sharpening, 0
            )
        if camera.thermal:
            gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
            image = cv2.cvtColor(255 - gray if camera.black_hot else gray, cv2.COLOR_GRAY2BGR)
        if self._grain is None:  # each frame takes another part of one field, far quicker than drawing anew
            field = self._random.standard_normal(
                (height + GRAIN_MARGIN_PX, width + GRAIN_MARGIN_PX, 1), np.float32
            )
            self._grain = (
                (field * camera.noise_levels + 128.5).clip(0, 255).astype(np.uint8).repeat(3, axis=2)
            )
        top, left = self._random.integers(GRAIN_MARGIN_PX, size=2)
        return cv2.addWeighted(
            image, self._gains[frame], self._grain[top : top + height, left : left + width], 1, -128
        )

    def _with_rain(self, image: np.ndarray) -> np.ndarray:
        drops = round(self._camera.raindrops_per_megapixel * image.size / 3e6)
        starts = self._random.random((drops, 2)) * image.shape[1::-1]
        ends = starts + self._random.uniform(5, 40, (drops, 1)) * (self._slant, 1)
        return cv2.polylines(
            image, list(np.stack([starts, ends], axis=1).astype(np.int32)), False, (235,) * 3, 1, cv2.LINE_AA
        )
