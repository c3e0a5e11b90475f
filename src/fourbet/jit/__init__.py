"""Compile kernels with Numba. An edit to this file recompiles every kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from fourbet.jit.cache import KernelCache, cache_folder

__all__ = ["cache_folder", "inlined", "kernel", "lean_kernel"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile `function` at its first call. It releases the GIL, so threads run it in parallel."""
    return _compile(function)


def lean_kernel(function: _Function) -> _Function:
    """A kernel that makes no arrays, and so passes them on without counting their references."""
    return _compile(function, _nrt=False)


def inlined(function: _Function) -> _Function:
    """Compile a small helper of kernels into each of its callers, sparing a call in a hot loop."""
    return _compile(function, forceinline=True)


def _compile(function: _Function, **options: bool) -> _Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    dispatcher._cache = KernelCache(function)  # where `cache=True` would put Numba's own
    return cast(_Function, dispatcher)
