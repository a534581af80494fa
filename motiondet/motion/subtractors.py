"""OpenCV's background subtractors, by name, or any object that works like them."""

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Protocol

from motiondet.errors import UsageError

if TYPE_CHECKING:
    import numpy as np


class Subtractor(Protocol):
    def apply(self, gray: "np.ndarray", /) -> "np.ndarray":
        """Learn from a uint8 picture, and return a uint8 mask that is 0 where nothing moves."""


SubtractorFactory = Callable[[], Subtractor]

# Shadow detection is off, because in gray a dark drone looks like a shadow on the sky.
OPENCV_SUBTRACTORS: dict[str, tuple[str, dict[str, bool]]] = {
    "mog2": ("createBackgroundSubtractorMOG2", {"detectShadows": False}),
    "knn": ("createBackgroundSubtractorKNN", {"detectShadows": False}),
    "cnt": ("bgsegm.createBackgroundSubtractorCNT", {}),
    "gmg": ("bgsegm.createBackgroundSubtractorGMG", {}),
    "gsoc": ("bgsegm.createBackgroundSubtractorGSOC", {}),
    "lsbp": ("bgsegm.createBackgroundSubtractorLSBP", {}),
    "mog": ("bgsegm.createBackgroundSubtractorMOG", {}),
}


def make_subtractor(source: str | SubtractorFactory) -> Subtractor:
    if callable(source):
        return source()
    import cv2

    if not isinstance(source, str) or source not in OPENCV_SUBTRACTORS:
        names = ", ".join(OPENCV_SUBTRACTORS)
        raise UsageError(f"a subtractor is one of {names}, or a function that makes one, not {source!r}")
    if source == "knn":
        cv2.setRNGSeed(0)  # it draws on OpenCV's shared generator, which would link one video to the next
    creator, options = OPENCV_SUBTRACTORS[source]
    return attrgetter(creator)(cv2)(**options)
