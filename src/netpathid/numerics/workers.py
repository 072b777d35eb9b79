"""Where a study's jobs run: on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, as_completed
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import pyarrow
import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, which can be limited only once loaded)
from threadpoolctl import threadpool_limits

from netpathid.numerics.cluster import cluster_executor
from netpathid.numerics.local import started

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]
"""Told the name of a step, the jobs done and the jobs in all."""

# Slurm, Grid Engine, PBS Pro, Torque and LSF.
_BATCH_LIMITS = ("SLURM_CPUS_PER_TASK", "NSLOTS", "NCPUS", "PBS_NUM_PPN", "LSB_DJOB_NUMPROC")
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/cpu.max")
_FEW_READERS = 4


def ignore_progress(step: str, done: int, total: int) -> None:
    """The progress display of callers who want none."""


@dataclass
class Workers:
    """Runs independent jobs, such as cohorts or replicates."""

    cluster: Executor | None
    threads: int
    progress: Progress
    _background: Sequence[Future[object]] = ()

    def map(
        self, step: str, job: Callable[[Item], Result], items: Sequence[Item], local: bool = False
    ) -> list[Result]:
        """Each item's result, in order. Unless it is `local`, a job may run on another machine."""
        self.progress(step, 0, len(items))
        if self.cluster and not local:
            return self._gather(step, [self.cluster.submit(job, item) for item in items])
        # Beside a cluster, a local job's values stay in this process for the next one.
        return self._here(step, job, items, processes=1 if self.cluster else self.threads)

    def read(self, step: str, job: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """The same for jobs that read this machine's files. They bring much back, so a few are not forked."""
        self.progress(step, 0, len(items))
        return self._here(step, job, items, processes=self.threads if len(items) > _FEW_READERS else 1)

    def _here(
        self, step: str, job: Callable[[Item], Result], items: Sequence[Item], processes: int
    ) -> list[Result]:
        with started(job, items, processes=processes, threads=self.threads) as futures:
            return self._gather(step, futures)

    def _gather(self, step: str, futures: Sequence[Future[Result]]) -> list[Result]:
        for done, future in enumerate(as_completed(futures), start=1):
            future.result()
            self.progress(step, done, len(futures))
        return [future.result() for future in futures]

    def threads_each(self, jobs: int) -> int:
        """The threads that each of so many jobs may use without oversubscribing the machine."""
        shared = self.cluster or not all(future.done() for future in self._background)
        return 1 if shared else max(1, self.threads // max(1, jobs))

    @contextmanager
    def meanwhile(self, jobs: Sequence[Callable[[int], object]], wait: bool) -> Iterator[None]:
        """Run GIL-free jobs on all cores but one, or `wait` for them. Each is told its threads."""
        if wait or self.threads == 1:
            for job in jobs:
                job(self.threads)
            jobs = []
        with started(lambda job: job(self.threads - 1), jobs, processes=1, threads=1) as futures:
            self._background = futures
            yield


def allotted_cpus() -> int:
    """The CPUs that this process may use: the least that its affinity, container and batch job allow."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    limits += [int(value) for name in _BATCH_LIMITS if (value := os.environ.get(name, "")).isdecimal()]
    with suppress(OSError, ValueError):  # No container, or its quota is "max".
        quota, period = _CONTAINER_LIMIT.read_text().split()
        limits.append(math.ceil(int(quota) / int(period)))
    return max(1, min(limits))


@contextmanager
def start_workers(threads: int | None, scheduler: str | None, progress: Progress) -> Iterator[Workers]:
    """This machine's cores, or a Dask cluster. Meanwhile no library starts more threads than it should."""
    threads = threads or allotted_cpus()
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(1))
        stack.callback(pyarrow.set_cpu_count, pyarrow.cpu_count())
        pyarrow.set_cpu_count(threads)
        cluster = None if scheduler is None else stack.enter_context(cluster_executor(scheduler))
        yield Workers(cluster, threads, progress)
