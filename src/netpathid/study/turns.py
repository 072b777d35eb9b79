"""Each cohort's turn through some stages. One job does them all, so only what comes out of it travels."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from netpathid.inputs.checked import Inputs
from netpathid.io.store import Writer
from netpathid.model.audit import Audit
from netpathid.model.cohort import Cohort
from netpathid.model.errors import InputError
from netpathid.model.results import Rows
from netpathid.numerics.workers import Workers
from netpathid.study.stage import Job, Task

Values = dict[int, object]
"""One cohort's value of each step, by the step's place in the plan."""


@dataclass(frozen=True)
class Prepared:
    """A stage that has a job. If it is `essential`, the study stops when it fails for every cohort."""

    step: str
    place: int
    job: Job[object]
    needs: tuple[int, ...]
    local: bool
    essential: bool


@dataclass
class Turn:
    """What one cohort's stages made, and why any of them failed."""

    values: Values
    rows: Rows = field(default_factory=Rows)
    audit: Audit = field(default_factory=Audit)
    writers: list[Writer] = field(default_factory=list)
    done: set[int] = field(default_factory=set)
    errors: dict[int, InputError] = field(default_factory=dict)


def take_turns(
    stages: list[Prepared],
    values: Mapping[str, Values],
    kept: Collection[int],
    inputs: Inputs,
    workers: Workers,
) -> dict[str, Turn]:
    """Each cohort's turn, with the `kept` values. One that fails a stage goes on, with a warning."""
    needed = {need for stage in stages for need in stage.needs}
    # The largest go first, so that no core is left with one at the end.
    names = sorted(inputs.cohorts, key=lambda name: -len(inputs.cohorts[name].samples))
    given = [(inputs.cohorts[name], {at: values[name].get(at) for at in needed}) for name in names]
    job = partial(_take_turn, stages, kept, workers.threads_each(len(names)))
    step = stages[0].step if len(stages) == 1 else "Analysing cohorts"
    turns = dict(sorted(zip(names, workers.map(step, job, given, stages[0].local), strict=True)))
    for stage in stages:
        done = any(stage.place in turn.done for turn in turns.values())
        for name, turn in turns.items():
            if error := turn.errors.get(stage.place):
                if stage.essential and not done:
                    source = error.source or f"cohort {name}"
                    raise InputError(error.problem, source, error.line, error.remedy)
                turn.audit.warn(name, f"{stage.step} was not possible: {error.problem}. {error.remedy}")
    return turns


def _take_turn(
    stages: list[Prepared], kept: Collection[int], threads: int, given: tuple[Cohort, Values]
) -> Turn:
    cohort, values = given[0], dict(given[1])
    turn, tables = Turn({}), dict[str, pd.DataFrame]()
    for stage in stages:
        try:
            done = stage.job(Task(cohort, turn.audit, threads), *map(values.get, stage.needs))
        except InputError as error:
            turn.errors[stage.place], done = error, None
        if done:
            values[stage.place] = done.value
            tables.update(done.tables)
            turn.writers += done.writers
            turn.done.add(stage.place)
    turn.rows.add(cohort.name, tables)
    turn.values = {at: values[at] for at in turn.done if at in kept}
    return turn
