"""Read and check the files that a study's stages share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from netpathid.inputs.arguments import Request, cohort_name
from netpathid.inputs.checked import Inputs
from netpathid.inputs.clinical import record_strangers
from netpathid.inputs.cohorts import assemble_cohorts
from netpathid.inputs.files import Contents, Shelf, source_key
from netpathid.inputs.given_peaks import add_given_peaks
from netpathid.inputs.joining import join_files
from netpathid.inputs.samples import SampleTables, describes_samples
from netpathid.io.cbioportal import record_unused
from netpathid.io.scores import read_scores
from netpathid.io.table.reader import TableSource, source_name
from netpathid.io.table.text import source_place
from netpathid.model.audit import Audit
from netpathid.model.cohort import Cohort
from netpathid.model.errors import InputError
from netpathid.model.gene_names import GeneNames
from netpathid.model.options.base import each
from netpathid.model.options.inputs import CohortFiles
from netpathid.model.options.study import Study
from netpathid.numerics.workers import Workers


def read_inputs(study: Study, workers: Workers) -> Inputs:
    """Read every cohort's files, and match their genes and samples. `Inputs.study` says how they joined."""
    inputs = Inputs(study, {}, Audit())
    shelf, tables = Shelf(study.inputs, inputs.genomes), SampleTables.read(study.inputs)
    if isinstance(study, Request):
        study = inputs.study = join_files(study, shelf, tables, workers, inputs.audit)
    # Cohorts may share these, and are read side by side.
    shared = {source_key(own): own for files in study.cohorts.values() for own in each(files.clinical)}
    clinical = [shelf.read("clinical", source, Audit()) for source in shared.values()]
    for files in study.cohorts.values():
        if files.fusions is not None:
            shelf.read("fusions", files.fusions, Audit())
    results = workers.read(
        "Reading inputs", partial(_read_cohorts, study, shelf, tables), sorted(study.cohorts)
    )
    for _, _, audit in results:
        inputs.audit.extend(audit)
    inputs.cohorts = _by_name(cohort for cohorts, _, _ in results for cohort in cohorts)
    record_strangers(inputs.cohorts.values(), clinical, inputs.audit)
    add_given_peaks(inputs)
    # A file that serves one cohort is in use, though it may mean nothing to the others.
    users: dict[object, tuple[str, object, list[Cohort]]] = {}
    for cohorts, files, _ in results:
        for kind, source in ((kind, source) for kind, given in files for source in each(given)):
            own = [inputs.cohorts[cohort.name] for cohort in cohorts]
            users.setdefault((kind, source_key(source)), (kind, source, []))[2].extend(own)
    inputs.files = list(users.values())
    return inputs


def _read_cohorts(
    study: Study, shelf: Shelf, tables: SampleTables, name: str
) -> tuple[list[Cohort], CohortFiles, Audit]:
    """One set of files' cohorts, and the files that are left for stages to use."""
    files, genomes, audit = study.cohorts[name], shelf.genomes, Audit()
    record_unused(files, audit)
    contents = shelf.contents(files, audit)
    theirs = {
        source_key(own) for key, other in study.cohorts.items() if key != name for own in each(other.fusions)
    }
    contents.shares_fusions = any(source_key(own) in theirs for own in each(files.fusions))
    if contents.segments is None:
        genome = genomes.for_genes()
    else:
        place = contents.places["segments"]
        genome = genomes.for_coordinates(contents.segments.table, place, audit, contents.segments.label)
    _check_outcomes(study, name, contents, audit)
    cohorts = assemble_cohorts(name, contents, genome, tables, study.contrasts.compare, audit)
    if files.scores is not None:
        cohorts = _with_scores(cohorts, files.scores, genomes.names, audit)
    if tables.labels_column or any(map(describes_samples, contents.clinical.values())):
        files = files.model_copy(update={"clinical": None})
    return cohorts, files, audit


def _check_outcomes(study: Study, name: str, contents: Contents, audit: Audit) -> None:
    """Clinical tables without outcomes are an error only if survival or an outcome was asked for."""
    problems, options = [table.problem for table in contents.clinical.values() if table.problem], study.inputs
    if not problems or len(problems) < len(contents.clinical):
        return
    asked = "survival" in study.analyses and "expression" in contents.matrices
    if asked or options.endpoint or options.time_column or options.event_column:
        raise next((problem for problem in problems if "--time" not in problem.remedy), problems[0])
    if not study.analyses or "survival" in study.analyses:
        file, problem = next(iter(contents.clinical.values())).name, problems[0]
        audit.note(name, f"No survival analysis. In {file}, {problem.problem}. {problem.remedy}")


def _with_scores(cohorts: list[Cohort], source: TableSource, names: GeneNames, audit: Audit) -> list[Cohort]:
    """Give each cohort its column of scores. Where nothing else names the cohorts, each column is one."""
    scores = read_scores(source, names, audit)
    first = cohorts[0]
    named_by_file = len(cohorts) == 1 and first.samples.empty and first.name == cohort_name(source)
    if len(cohorts) == 1 and scores.shape[1] == 1 and (not named_by_file or scores.columns[0] == "score"):
        scores.columns = [first.name]
    elif named_by_file or (first.samples.empty and first.name not in scores):
        cohorts = [replace(first, name=str(column)) for column in scores]
    for cohort in cohorts:
        if cohort.name not in scores:
            raise InputError(
                f"no column is named {cohort.name!r}; there are {', '.join(scores.columns[:5])}",
                source_place(source),
                remedy="Name the column like the cohort, or keep only one.",
            )
        if scores[cohort.name].nunique() == 1:
            audit.warn(
                cohort.name, "All genes have the same score, so every p is 1. List unchanged genes too."
            )
    if spare := scores.columns.difference([cohort.name for cohort in cohorts]).tolist():
        # Another cohort of the study may take them, so this is recorded for this one.
        about = (f"{column} of {source_name(source)}" for column in spare)
        audit.record(first.name, "column", about, "dropped", "it is named for another cohort")
    return [replace(own, scores=scores[own.name].dropna()) for own in cohorts]


def _by_name(cohorts: Iterable[Cohort]) -> dict[str, Cohort]:
    named: dict[str, Cohort] = {}
    for cohort in sorted(cohorts, key=lambda cohort: cohort.name):
        if named.setdefault(cohort.name, cohort) is not cohort:
            raise InputError(
                f"two sets of files both give a cohort called {cohort.name!r}",
                remedy="Keep each label's samples, or each cohort's scores, in one file.",
            )
    return named
