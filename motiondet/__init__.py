"""Drone detection for fixed cameras."""

from importlib import import_module
from typing import TYPE_CHECKING

from motiondet.errors import InputError, MotiondetError, UsageError

if TYPE_CHECKING:
    from motiondet.detections import Detection, Detections, FrameResult
    from motiondet.detector import Detector, detect

__all__ = [
    "Detection",
    "Detections",
    "Detector",
    "FrameResult",
    "InputError",
    "MotiondetError",
    "UsageError",
    "detect",
]


def __getattr__(name: str) -> object:
    """Load NumPy, Numba and PyAV on first use, so that `motiondet --help` does not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module 'motiondet' has no attribute {name!r}")
    return getattr(
        import_module(f"motiondet.{'detector' if name in ('Detector', 'detect') else 'detections'}"), name
    )
