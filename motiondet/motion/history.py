"""The last few frames, as the kernels want them: contiguous, with black at 0 and white at 255."""

import numpy as np

from motiondet.frame import Frame
from motiondet.jit import kernel

# About half of a bird's wing beat at 25 to 30 FPS.
LAG_FRAMES = 3


class GrayHistory:
    """Holds the current frame and the one LAG_FRAMES before it, or the first until there is one."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self._ring = np.empty((LAG_FRAMES + 1, *shape), np.uint8)
        self._newest = -1

    def push(self, frame: Frame) -> None:
        if frame.luma.shape != self.shape:
            raise ValueError(f"expected a frame of shape {self.shape}, not {frame.luma.shape}")
        self._newest += 1
        np.copyto(self.now, frame.luma)
        if frame.limited_range:
            _stretch_range(self.now.reshape(-1))

    @property
    def now(self) -> np.ndarray:
        return self._ring[self._newest % len(self._ring)]

    @property
    def earlier(self) -> np.ndarray:
        return self._ring[max(self._newest - LAG_FRAMES, 0) % len(self._ring)]


@kernel
def _stretch_range(levels: np.ndarray) -> None:
    for i in range(levels.size):
        above_black = np.uint16(min(max(levels[i], np.uint8(16)), np.uint8(235)) - 16)
        levels[i] = np.uint16(above_black * 149 + 64) >> 7  # 149 / 128 = 255 / 219
