"""Drone detection for fixed cameras."""

from importlib import import_module
from typing import TYPE_CHECKING

from motiondet.errors import InputError, MotiondetError, UsageError

if TYPE_CHECKING:
    from motiondet.detections import Detection, Detections, FrameResult
    from motiondet.detector import Detector
    from motiondet.loading import detect
    from motiondet.yolo.detector import YoloDetector

__all__ = [
    "Detection",
    "Detections",
    "Detector",
    "FrameResult",
    "InputError",
    "MotiondetError",
    "UsageError",
    "YoloDetector",
    "detect",
]
_MODULES = {"Detector": "detector", "YoloDetector": "yolo.detector", "detect": "loading"}


def __getattr__(name: str) -> object:
    """Load NumPy, Numba and PyAV on first use, so that `motiondet --help` does not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module 'motiondet' has no attribute {name!r}")
    return getattr(import_module(f"motiondet.{_MODULES.get(name, 'detections')}"), name)
