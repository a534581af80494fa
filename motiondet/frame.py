"""One upright picture, from a video or from the caller."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from motiondet.errors import UsageError

MAX_PIXELS = 8192 * 8192  # twice 8K video
USUAL_FRAME_RATE = 25.0  # where nothing states one


@dataclass(frozen=True, eq=False)
class Frame:
    index: int
    time: float  # seconds
    luma: np.ndarray  # (height, width) uint8; often a view of the decoder's Y plane
    limited_range: bool  # black is 16 and white 235, as in most video
    bgr: Callable[[], np.ndarray]  # converts when called, since the default detector needs no color

    @classmethod
    def from_image(cls, image: np.ndarray, index: int, time: float) -> Self:
        """Wrap a gray, BGR or BGRA uint8 array, as OpenCV gives them."""
        import cv2

        if not isinstance(image, np.ndarray):
            raise UsageError(f"an image must be a NumPy array, not {type(image).__name__}")
        if image.dtype != np.uint8:
            raise UsageError(f"an image must be uint8, not {image.dtype}")
        if image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,), (4,)) or image.size == 0:
            raise UsageError(f"an image must be (height, width) or (height, width, 3), not {image.shape}")
        height, width = image.shape[:2]
        if height * width > MAX_PIXELS:
            raise UsageError(f"an image of {width}x{height} is over the limit of {MAX_PIXELS:,} pixels")
        if image.size == height * width:
            gray = image.reshape(height, width)
            return cls(index, time, gray, False, lambda: cv2.cvtColor(gray, cv2.COLOR_GRAY2BGR))
        return cls(index, time, cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), False, lambda: image[..., :3])
