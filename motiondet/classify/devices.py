"""Choosing between the CPU and CUDA, without importing torch where there is no GPU."""

import ctypes
import sys
from collections.abc import Callable
from importlib.util import find_spec

from motiondet.errors import UsageError

DEVICES = ("auto", "cpu", "cuda")


def _torch_obstacle() -> str | None:
    if find_spec("torch") is None:
        return 'torch is not installed (it comes with the "cuda" extra)'
    import torch

    return None if torch.cuda.is_available() else "torch finds no GPU that it can use"


def resolve_device(device: str, runtime_obstacle: Callable[[], str | None] = _torch_obstacle) -> str:
    """Turn one of DEVICES into "cpu" or "cuda". `runtime_obstacle` tells why a GPU cannot be used."""
    if device not in DEVICES:
        raise UsageError(f"the device is one of {', '.join(DEVICES)}, not {device!r}")
    if device == "cpu":
        return device
    obstacle = _driver_obstacle() or runtime_obstacle()
    if obstacle and device == "cuda":
        raise UsageError(f"cannot use CUDA: {obstacle}; use the device cpu or auto")
    return "cpu" if obstacle else "cuda"


def _driver_obstacle() -> str | None:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "no NVIDIA GPU driver was found"
    return None
