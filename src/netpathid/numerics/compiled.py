"""The one way that loops are compiled."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# No kernel allocates, so none needs the runtime that would count references to each row that it takes.
_SETTINGS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile with Numba on first use, with the GIL released and the machine code kept on disk."""
    try:
        compiled: Any = njit(function, **_SETTINGS, cache=True)
        # A full disk or quota, or another user's cache, costs only the time to compile. Numba has no setting
        # for this.
        compiled._cache._guard_against_spurious_io_errors = partial(suppress, OSError)
    except RuntimeError:
        # Neither the install nor the home folder is writable, as on some clusters.
        compiled = njit(function, **_SETTINGS)
    return cast(Function, compiled)
