"""How every Numba kernel is compiled."""

from collections.abc import Callable
from typing import TypeVar

import numba

Function = TypeVar("Function", bound=Callable)


def kernel(function: Function) -> Function:
    """Compile `function` serial and without the GIL, so that the decoder runs beside it.

    Kernels have no bounds checks: the Python function that calls one owns the shapes.
    """
    try:
        return numba.njit(function, nogil=True, cache=True, error_model="numpy")
    except RuntimeError:  # neither the install nor the home folder can hold the cache
        return numba.njit(function, nogil=True, error_model="numpy")
