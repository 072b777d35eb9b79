"""The one runner behind every analysis command."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from netpathid.inputs.checked import Inputs
from netpathid.inputs.reading import read_inputs
from netpathid.io.destination import destination
from netpathid.io.manifest import describe_run
from netpathid.io.store import Writer
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from netpathid.model.options.study import Study
from netpathid.model.results import Rows
from netpathid.numerics.workers import Progress, Workers, ignore_progress, start_workers
from netpathid.study.plan import ANALYSES, Step, asked_for, with_needs
from netpathid.study.results import Results, writers_of
from netpathid.study.stage import Stage, Summary, WithGroundwork
from netpathid.study.turns import Prepared, Values, take_turns


def execute(study: Study, out: str | Path | None = None, progress: Progress = ignore_progress) -> Results:
    """Check all inputs, run the stages that they allow, and save the results if `out` is given."""
    if out is None:
        return analyse(study, None, progress)
    with destination(Path(out), inputs=study.paths()) as folder:
        results = analyse(study, Path(out), progress)
        folder.save(results, writers_of(results, study.run, progress))
    return results


def analyse(
    study: Study,
    folder: Path | None,
    progress: Progress,
    wanted: Sequence[Step] = (),
    read: Callable[[Study, Workers], Inputs] = read_inputs,
) -> Results:
    """A study's results. Inputs in `folder` are named relative to it."""
    asked = wanted or asked_for(study.analyses)
    steps = with_needs(asked or asked_for(ANALYSES))
    with start_workers(study.run.threads, study.run.scheduler, progress) as workers:
        inputs = read(study, workers)
        stages = _prepare(steps, asked, inputs)
        manifest, rows, writers = describe_run(inputs.study, folder), Rows(), list[Writer]()
        for cohort in inputs.cohorts.values():
            rows.add(cohort.name, {"samples": cohort.samples})
        for stage in stages:
            rows.add(None, {table.name: table.from_rows() for table in stage.tables})
        several = len(inputs.cohorts) > 1
        groundwork = [own.job.groundwork for own in stages.values() if isinstance(own.job, WithGroundwork)]
        values: dict[str, Values] = {name: {} for name in inputs.cohorts}
        with workers.meanwhile(groundwork, wait=several):
            for leg, still_needed in _legs(steps, stages, together=several and not workers.cluster):
                if isinstance(leg, Summary):
                    value = summarise(leg, inputs.study, inputs.audit, rows)
                    made = {name: {steps.index(leg): value} for name in values}
                else:
                    turns = take_turns(leg, values, still_needed, inputs, workers)
                    made = {name: turn.values for name, turn in turns.items()}
                    for turn in turns.values():
                        rows.extend(turn.rows)
                        inputs.audit.extend(turn.audit)
                        writers += turn.writers
                # What no later stage needs would only take memory.
                values = {
                    name: {at: value for at, value in (own | made[name]).items() if at in still_needed}
                    for name, own in values.items()
                }
    return Results(rows.tables(inputs.audit), manifest, writers)


def _prepare(steps: Sequence[Step], asked: Sequence[Step], inputs: Inputs) -> dict[Stage[object], Prepared]:
    """The stages that the inputs allow."""
    stages = {}
    for place, step in enumerate(steps):
        if isinstance(step, Summary):
            step.check(inputs)
        elif job := step.prepare(inputs):
            needs, essential = tuple(map(steps.index, step.needs)), step in asked or not step.optional
            stages[step] = Prepared(step.step, place, job, needs, step.local, essential)
    if not stages:
        remedy = "Give segments, peaks, mutations, gene calls, gene scores, or expression with outcomes."
        raise InputError("these inputs allow no analysis", remedy=remedy)
    return stages


def _legs(
    steps: Sequence[Step], stages: Mapping[Stage[object], Prepared], together: bool
) -> Iterator[tuple[Summary[object] | list[Prepared], set[int]]]:
    """Each summary and each stage, or run of stages `together`, with the values that are needed after it."""
    waiting: list[Prepared] = []
    for place, step in enumerate(steps):
        still_needed = {need for own in stages.values() if own.place > place for need in own.needs}
        if isinstance(step, Summary):
            yield step, still_needed
            continue
        waiting += [stages[step]] if step in stages else []
        goes_on = together and place + 1 < len(steps) and isinstance(steps[place + 1], Stage)
        if waiting and not goes_on:
            yield waiting, still_needed
            waiting = []


def summarise(summary: Summary[object], study: Study, audit: Audit, rows: Rows) -> object:
    """Add a summary's tables to the rows, and return its value."""
    tables: list[pd.DataFrame] = [rows.table(table) for table in summary.reads]
    done = summary.run(study, audit, *tables)
    if done is None:
        return None
    rows.add(None, done.tables)
    return done.value
