"""The one runner behind every analysis command."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from netpathid.inputs.arguments import Request
from netpathid.inputs.checked import Inputs
from netpathid.inputs.reading import read_inputs
from netpathid.io.destination import destination
from netpathid.io.manifest import describe_run
from netpathid.model.errors import InputError
from netpathid.model.options.study import Study
from netpathid.model.results import Rows
from netpathid.numerics.workers import Progress, Workers, ignore_progress, release_memory, start_workers
from netpathid.study.plan import ANALYSES, asked_for, with_needs
from netpathid.study.results import Results, writers_of
from netpathid.study.stage import Job, Stage, Step, Summary
from netpathid.study.turns import Made, Turn, analyse_cohort
from netpathid.study.usage import require_use, wants

# A worker takes as long to load its libraries and references as a second cohort takes to analyse.
_FEWEST_FOR_POOL = 3


@dataclass
class _Pass:
    """The jobs that cohorts share, and each cohort's turn."""

    shared: dict[Step, Job[object]] = field(default_factory=dict)
    turns: dict[str, Turn] = field(default_factory=dict)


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
    optional = {step for step in steps if isinstance(step, Stage) and step.optional and step not in asked}
    with start_workers(study.run.threads, study.run.scheduler, progress) as workers:
        inputs = read(study, workers)
        if isinstance(study, Request) and inputs.cohorts:
            require_use(study, steps, inputs)
        study, made = inputs.study, Made(audit=inputs.audit)
        first, second = _prepare(steps, inputs, made.rows)
        manifest = describe_run(study, folder)
        # From here on only its turn holds a cohort, until it is analysed.
        del inputs
        release_memory()
        _take_turns(first, {}, optional, workers, made)
        _take_turns(second, summarise(steps, study, made), optional, workers, made)
    return Results(made.rows.tables(made.audit), manifest, made.writers)


def _prepare(steps: Sequence[Step], inputs: Inputs, rows: Rows) -> tuple[_Pass, _Pass]:
    """The stages that the inputs allow: those before the summaries, and those that need one."""
    first, second = _Pass(), _Pass()
    for cohort in inputs.cohorts.values():
        rows.add(cohort.name, {"samples": cohort.samples})
    for step in steps:
        cohorts = [cohort for cohort in inputs.cohorts.values() if step.is_for(cohort, inputs.study)]
        if isinstance(step, Summary):
            step.check(inputs)
        elif isinstance(step, Stage) and cohorts and (jobs := step.prepare(inputs, cohorts)):
            own = second if any(isinstance(need, Summary) for need in step.needs) else first
            if callable(jobs):
                own.shared[step] = jobs
            for name, job in ({each.name: None for each in cohorts} if callable(jobs) else jobs).items():
                own.turns.setdefault(name, Turn(inputs.cohorts[name], {})).stages[step] = job
            rows.add(None, {table.name: table.from_rows() for table in step.tables})
    if not first.turns and not second.turns:
        raise InputError("these inputs allow no analysis", remedy=f"Give {wants(steps)}.")
    return first, second


def _take_turns(
    jobs: _Pass, summaries: Mapping[Step, object], optional: Collection[Step], workers: Workers, made: Made
) -> None:
    """A cohort that fails a stage gets a warning. The study stops if all do, unless the stage is optional."""
    # The largest go first, so that no core is left with one at the end.
    names = sorted(jobs.turns, key=lambda name: -len(jobs.turns[name].cohort.samples))
    job, turns = partial(analyse_cohort, jobs.shared, summaries), map(jobs.turns.pop, names)
    if len(names) < _FEWEST_FOR_POOL and not workers.cluster:
        for turn in turns:
            made.extend(job(workers.threads, turn, workers.progress))
    elif names:
        for own in workers.map("Analysing cohorts", partial(job, workers.threads_each(len(names))), turns):
            made.extend(own)
    for (name, stage), error in sorted(made.errors.items(), key=lambda pair: pair[0][0]):
        if stage not in made.done and stage not in optional:
            raise InputError(error.problem, error.source or f"cohort {name}", error.line, error.remedy)
        made.audit.warn(name, f"{stage.name} was not possible: {error.problem}. {error.remedy}")


def summarise(steps: Sequence[Step], study: Study, made: Made) -> dict[Step, object]:
    """Add the summaries' tables to the rows, and return their values."""
    values: dict[Step, object] = {}
    for summary in (step for step in steps if isinstance(step, Summary)):
        if done := summary.run(study, made.audit, *map(made.rows.table, summary.takes)):
            made.rows.add(None, done.tables)
            values[summary] = done.value
    return values
