"""Read files without analysing them, and say what they hold and whether they fit together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd

from netpathid.inputs.arguments import study_of_arguments
from netpathid.inputs.check.files import Summary, summarise
from netpathid.inputs.genomes import Genomes
from netpathid.inputs.samples import SampleTables
from netpathid.io.cbioportal import record_unused
from netpathid.io.file_kinds import recognise
from netpathid.io.table.reader import TableSource
from netpathid.io.table.text import source_place
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from netpathid.model.gene_names import require_shared_genes
from netpathid.model.options import commands
from netpathid.model.options.base import each
from netpathid.model.options.inputs import CohortFiles, InputOptions
from netpathid.model.options.signatures import with_options
from netpathid.model.options.study import Study
from netpathid.model.samples import Samples, require_overlap

# These change how other files are read.
_REFERENCES = ("annotation", "cytobands", "patients")


@dataclass(frozen=True)
class Checked:
    """What `check_files` found.

    Attributes
    ----------
    files
        A row per file: `file`, `kind` (the option that takes it), `usable`, the numbers of `samples`, `used`
        samples and `genes`, the `build`, its `contents` in words, and the `problem` if it is not usable.
    overlaps
        `file_a`, `file_b`, `what` (patients or genes), `in_a`, `in_b` and `shared`, for unlike files.
    problems
        Why files cannot be used, alone or together.
    audit, notes
        What a run would drop, rename and say, as in `audit.tsv` and `notes.tsv`.
    """

    files: pd.DataFrame
    overlaps: pd.DataFrame
    problems: list[str]
    audit: pd.DataFrame
    notes: pd.DataFrame

    @property
    def usable(self) -> bool:
        return not self.problems


@dataclass
class _File:
    source: TableSource
    kind: str = ""
    summary: Summary | None = None
    problem: str = ""


@with_options(commands.CHECK)
def check_files(files: TableSource | Iterable[TableSource], **options: Any) -> Checked:
    """Say what each file is, what was read and what is wrong, as `netpathid check` does.

    Parameters
    ----------
    files
        Files of any kind that netpathid reads, folders or DataFrames. A study file or a cBioPortal folder
        stands for all of its files.
    """
    audit = Audit()
    given = [files] if isinstance(files, TableSource) else list(files)
    base = Genomes(InputOptions(), audit)
    entries, groups = [], []
    for entry in (_recognised(source, base) for source in given):
        if entry.kind in ("study", "cbioportal"):
            study = study_of_arguments(entry.source, **options)
            for cohort in study.cohorts.values():
                record_unused(cohort, audit)
            groups += [(study.inputs, files) for files in _files_of(study)]
        else:
            entries.append(entry)
    if entries:
        named = {entry.kind: entry.source for entry in entries if entry.kind in _REFERENCES}
        groups.append((Study.build({}, **(named | options)).inputs, entries))
    overlaps: list[tuple[object, ...]] = []
    problems = [
        problem for inputs, group in groups for problem in _check_group(group, inputs, overlaps, audit)
    ]
    everything = {id(entry): entry for _, group in groups for entry in group}
    return Checked(
        pd.DataFrame([_row(entry) for entry in everything.values()]),
        pd.DataFrame(
            overlaps, columns=["file_a", "file_b", "what", "in_a", "in_b", "shared"]
        ).drop_duplicates(),
        list(dict.fromkeys(problems)),
        **audit.tables(),
    )


def _recognised(source: TableSource, genomes: Genomes) -> _File:
    try:
        if kind := recognise(source, genomes.names):
            return _File(source, kind)
        remedy = "docs/tasks/formats.md lists the kinds of file, and the names of their columns."
        raise InputError("this is no kind of file that netpathid reads", source_place(source), remedy=remedy)
    except InputError as error:
        return _File(source, problem=str(error))


def _files_of(study: Study) -> Iterator[list[_File]]:
    """Each cohort's files, with those that all cohorts share."""
    shared = [
        _File(source, kind)
        for kind, value in study.inputs
        for source in each(value)
        if isinstance(source, Path | pd.DataFrame)
    ]
    if study.peaks.peaks is not None:
        shared.append(_File(study.peaks.peaks, "peaks"))
    for files in study.cohorts.values() or [CohortFiles()]:
        yield [*(_File(source, kind) for kind, given in files for source in each(given)), *shared]


def _check_group(
    files: list[_File], options: InputOptions, overlaps: list[tuple[object, ...]], audit: Audit
) -> Iterator[str]:
    """Read files that belong together, and yield their problems."""
    try:
        genomes, tables = Genomes(options, audit), SampleTables.read(options)
    except InputError as error:
        for file in files:
            file.problem = file.problem or str(error)
        yield str(error)
        return
    # These say how another file's rows are read.
    aids = {file.kind: file.source for file in files if file.kind in ("probes", "sample_attributes")}
    for file in files:
        if file.summary is None and not file.problem:
            try:
                file.summary = summarise(file.kind, file.source, aids, options, genomes, tables, audit)
            except InputError as error:
                file.problem = str(error)
        if file.problem:
            yield file.problem
    yield from _compare(files, tables, overlaps)


def _compare(files: list[_File], tables: SampleTables, overlaps: list[tuple[object, ...]]) -> Iterator[str]:
    """Add the patients and genes that unlike files share to `overlaps`, and yield the problems."""
    read = [(file, file.summary) for file in files if file.summary]
    links = {name: owner for _, summary in read for name, owner in summary.patients.items() if name != owner}
    samples = Samples([summary.used for _, summary in read], links | tables.patients)
    patients = {id(file): {samples.patient(name): name for name in summary.used} for file, summary in read}
    for (first, ours), (second, theirs) in combinations(read, 2):
        if first.kind == second.kind:
            continue
        pairs = ("patients", patients[id(first)], patients[id(second)]), ("genes", ours.genes, theirs.genes)
        places = source_place(first.source), source_place(second.source)
        overlaps += [
            (*places, what, len(a), len(b), len({*a} & {*b})) for what, a, b in pairs if len(a) and len(b)
        ]
        if "network" in (first.kind, second.kind) and len(ours.genes) and len(theirs.genes):
            try:
                require_shared_genes(ours.genes, places[0], theirs.genes, places[1])
            except InputError as error:
                yield str(error)
    yield from _unjoined([file for file, summary in read if summary.used], patients)


def _unjoined(files: list[_File], patients: Mapping[int, Mapping[str, str]]) -> Iterator[str]:
    """Files of one kind may be separate cohorts, but different kinds must have patients in common."""
    places, pooled = dict[str, str](), dict[str, dict[str, str]]()
    for file in files:
        pooled.setdefault(places.setdefault(file.kind, source_place(file.source)), {}).update(
            patients[id(file)]
        )
    try:
        require_overlap(pooled)
    except InputError as error:
        yield str(error)


def _row(file: _File) -> dict[str, object]:
    summary = file.summary or Summary("")
    return {
        "file": source_place(file.source),
        "kind": file.kind,
        "usable": not file.problem,
        "samples": len(summary.samples),
        "used": len(summary.used),
        "genes": len(summary.genes),
        "build": summary.build,
        "contents": summary.contents,
        "problem": file.problem,
    }
