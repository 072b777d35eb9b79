"""Threads for work inside one job. Results never depend on their number."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_map(function: Callable[[Item], Result], items: Iterable[Item], threads: int) -> list[Result]:
    """Apply a function that releases the GIL to each item, and return the results in order."""
    if threads == 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads) as executor:
        return list(executor.map(function, items))


def once(make: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A function that keeps the value of its first call, while any other threads wait for it."""
    made: list[Result] = []
    lock = Lock()

    def get(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with lock:
            if not made:
                made.append(make(*arguments, **keywords))
            return made[0]

    return get
