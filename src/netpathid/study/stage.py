"""What a stage is.

A `Stage` works on one cohort at a time, so its jobs can run anywhere and separate runs can be merged. A
`Summary` works across cohorts, from their tables alone, so that `merge` can repeat it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import pandas as pd

from netpathid.inputs.checked import Inputs
from netpathid.io.store import Writer
from netpathid.model.audit import Audit
from netpathid.model.cohort import Cohort
from netpathid.model.tables.declaration import Table

Value = TypeVar("Value", covariant=True)


@dataclass(frozen=True)
class Task:
    """One cohort's turn in a stage: where to record what it does, and the threads that it may use."""

    cohort: Cohort
    audit: Audit
    threads: int


@dataclass(frozen=True)
class Done(Generic[Value]):
    """What a stage made.

    Attributes
    ----------
    value
        All that the stages which need this one are given.
    tables
        Rows for the results, by the table's name; the runner adds the cohort's. They replace those of an
        earlier stage.
    writers
        Functions that add other files to the results folder that they are given.
    """

    value: Value
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    writers: tuple[Writer, ...] = ()


Job = Callable[..., Done[Value] | None]
"""Takes a `Task`, then the value of each needed stage for its cohort. None stands for nothing to do."""


@dataclass(frozen=True)
class WithGroundwork(Generic[Value]):
    """A job, and slow work that it needs for every cohort alike.

    The runner starts that work once and early, and tells it how many threads it may use.
    """

    job: Job[Value]
    groundwork: Callable[[int], object]

    def __call__(self, task: Task, *needed: object) -> Done[Value] | None:
        return self.job(task, *needed)


@dataclass(frozen=True, eq=False)
class Stage(Generic[Value]):
    """A step for each cohort.

    Attributes
    ----------
    step
        What it does, for the progress display and for messages.
    prepare
        Checks all that can be checked, and returns the job, or None if the inputs do not allow the stage.
        Every stage is prepared before any job runs.
    tables
        Those that the results hold whenever the stage runs, even if no cohort has rows for them.
    local
        Whether the job stays on this machine, since what it holds takes longer to send than to use.
    optional
        Whether a study that did not ask for it by name goes on if it fails for every cohort.
    """

    step: str
    prepare: Callable[[Inputs], Job[Value] | None]
    needs: tuple[Stage[object] | Summary[object], ...] = ()
    tables: tuple[Table, ...] = ()
    local: bool = False
    optional: bool = False


@dataclass(frozen=True, eq=False)
class Summary(Generic[Value]):
    """A step across cohorts.

    Attributes
    ----------
    run
        Takes the study, the audit and then the tables that it `reads`, which are empty if there are none.
    check
        Refuses options that do not fit the inputs, before any job runs.
    """

    run: Job[Value]
    reads: tuple[Table, ...]
    needs: tuple[Stage[object] | Summary[object], ...]
    check: Callable[[Inputs], None] = lambda inputs: None
