"""Jobs side by side on this machine: in copies of this process where that is safe, and else on threads.

Most of a cohort's work holds the GIL, so threads gain little. Forked copies share the inputs and references
without sending them, and only their results travel.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_inherited: list[Callable[[], Any]] = []
"""In a copy, the jobs."""


@contextmanager
def started(
    job: Callable[[Item], Result], items: Sequence[Item], *, processes: int, threads: int
) -> Iterator[list[Future[Result]]]:
    """Each item's job, begun in order on so many processes, or else on so many threads.

    A job must return all that it makes, since its changes to other objects may be lost.
    """
    jobs = [partial(job, item) for item in items]
    if pool := _copies(jobs, min(processes, len(jobs))):
        jobs = [partial(_run_inherited, place) for place in range(len(jobs))]
    pool = pool or ThreadPoolExecutor(threads)
    try:
        yield _submit(pool, jobs)
        pool.shutdown()
    except BrokenProcessPool:
        raise MemoryError("a worker was killed, most likely for want of memory") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _copies(jobs: Sequence[Callable[[], Any]], count: int) -> Executor | None:
    """None beside other threads, as in a notebook: a lock that one of them held would never be released."""
    alone = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    if count > 1 and alone and sys.platform == "linux":
        # Some containers have no semaphores.
        with suppress(OSError, NotImplementedError):
            return ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _inherit, (jobs,))
    return None


def _submit(pool: Executor, jobs: Sequence[Callable[[], Result]]) -> list[Future[Result]]:
    with warnings.catch_warnings():
        # Python also counts the idle threads of Arrow and OpenBLAS, which both prepare for a fork.
        warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
        try:
            return [pool.submit(job) for job in jobs]
        except OSError as error:
            raise MemoryError(f"no worker could be started ({error})") from None


def _inherit(jobs: Sequence[Callable[[], Any]]) -> None:
    _inherited[:] = jobs
    # A collection would write to every shared object, and so copy it.
    gc.freeze()
    # The parent answers an interrupt, and its copies end with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_inherited(place: int) -> Any:
    return _inherited[place]()
