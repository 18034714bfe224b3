"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL, so threads scale.

    The cache only watches a kernel's own file: after changing one that other files call,
    delete the `__pycache__` folders.
    """
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))
