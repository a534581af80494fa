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
        self._pictures = [np.empty(shape, np.uint8) for _ in range(LAG_FRAMES + 1)]  # newest first
        self._count = 0
        self.spare = np.empty(shape, np.uint8)

    def push(self, frame: Frame) -> None:
        if frame.luma.shape != self.shape:
            raise ValueError(f"expected a frame of shape {self.shape}, not {frame.luma.shape}")
        self._pictures.insert(0, self._pictures.pop())
        self._count = min(self._count + 1, len(self._pictures))
        self._frame = frame
        self.restore_newest()

    def restore_newest(self) -> None:
        """Make `now` the frame as it came."""
        luma = self._frame.luma
        if not (self._frame.limited_range and luma.flags.c_contiguous):
            luma = self.spare if self._frame.limited_range else self.now
            np.copyto(luma, self._frame.luma)
        if self._frame.limited_range:
            _stretch_range(luma.reshape(-1), self.now.reshape(-1))

    def take_spare(self) -> None:
        """Make `now` what has been written to `spare`."""
        self._pictures[0], self.spare = self.spare, self._pictures[0]

    def forget_older(self) -> None:
        self._count = 1

    @property
    def now(self) -> np.ndarray:
        return self._pictures[0]

    @property
    def earlier(self) -> np.ndarray:
        return self._pictures[self._count - 1]

    @property
    def older(self) -> list[np.ndarray]:
        return self._pictures[1 : self._count]


@kernel
def _stretch_range(levels: np.ndarray, stretched: np.ndarray) -> None:
    for i in range(levels.size):
        above_black = np.uint16(min(max(levels[i], np.uint8(16)), np.uint8(235)) - 16)
        stretched[i] = np.uint16(above_black * 149 + 64) >> 7  # 149 / 128 = 255 / 219
