"""What the runner promises to stages."""

import cloudpickle
import pandas as pd
import pytest

import netpathid
from netpathid import InputError
from netpathid.inputs.arguments import study_of_arguments
from netpathid.model.options.inputs import CohortFiles
from netpathid.model.options.study import SECTION_OF
from netpathid.numerics.workers import Workers, ignore_progress
from netpathid.study.plan import ANALYSES, asked_for, with_needs
from netpathid.study.runner import analyse
from netpathid.study.stage import Done, Having, Stage
from tests.inputs.loading import TOY, maf, named, outcomes

EVERY_COHORT = Having("anything", lambda cohort, study: True)
STEPS = with_needs(asked_for(ANALYSES))


def run(*stages):
    files = {name: {"mutations": maf(named(name))} for name in "ab"}
    study = study_of_arguments(files, threads=1).model_copy(update={"limited": True})
    return analyse(study, None, ignore_progress, stages)


def stage(name, job, **more):
    return Stage(name, lambda inputs, cohorts: job, **{"serves": EVERY_COHORT} | more)


def test_a_second_writer_of_a_table_is_refused():
    def write(task):
        return Done(None, {"peaks": pd.DataFrame()})

    with pytest.raises(RuntimeError, match="two stages write the table 'peaks'"):
        run(stage("First", write), stage("Second", write))


def test_a_stage_is_given_what_it_needs_and_what_it_follows_if_that_runs():
    given = []
    only_a = stage("Only a", lambda task: Done(1), serves=Having("a", lambda cohort, _: cohort.name == "a"))
    other = stage("Other", lambda task: Done(2))

    def keep(task, *values):
        given.append((task.cohort.name, *values))

    last = stage("Last", keep, needs=(only_a,), after=(other,), serves=None)
    run(last)
    run(last, other)
    assert given == [("a", 1, None), ("a", 1, 2)]


def test_a_stage_that_fails_stops_the_study_only_if_it_fails_for_all():
    def fail_for(names):
        def job(task):
            if task.cohort.name in names:
                raise InputError("it is too small", remedy="Add some.")
            return Done(None)

        return stage("Trying", job)

    notes = run(fail_for("b")).notes.query("about == 'b'")["text"].tolist()
    assert "Trying was not possible: it is too small. Add some." in notes
    with pytest.raises(InputError, match="cohort a: it is too small"):
        run(fail_for("ab"))


def test_a_job_is_sent_no_other_cohorts_patients(monkeypatch):
    files = {}
    for name in ("first", "second", "third"):
        patients = named(f"{name}_patient", 20)
        files[name] = [maf(patients), outcomes(patients, arm=["x", "y"] * 10, age=range(20))]

    def look(workers, step, job, turns):
        sent.update({turn.cohort.name: cloudpickle.dumps((job, turn)) for turn in turns})
        return []

    sent = {}
    monkeypatch.setattr(Workers, "map", look)
    netpathid.run_study(files, compare="arm", covariates="age", **TOY)
    holders = {name: [to for to in sent if f"{name}_patient".encode() in sent[to]] for name in files}
    assert holders == {name: [name] for name in files}


def test_steps_declare_only_inputs_and_options_that_exist():
    declared = {name for step in STEPS for name in (*step.reads, *step.reads_if)}
    assert declared <= {*SECTION_OF, *CohortFiles.model_fields}
    # Any other kind of file would be taken for one that every analysis reads.
    assert CohortFiles.model_fields.keys() - declared == {"samples", "sample_attributes", "probes"}
