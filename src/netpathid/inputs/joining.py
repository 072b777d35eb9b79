"""Which of the files that a user lists belong together, told by their patients."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from netpathid.inputs.arguments import Request, cohort_name, name_cohorts
from netpathid.inputs.files import MEASURED, Shelf, source_key
from netpathid.inputs.samples import SampleTables, match_samples, patients_named
from netpathid.io.file_kinds import recognise
from netpathid.io.fusions import is_one_samples
from netpathid.io.mutations import holds_one_tumour
from netpathid.io.sample_lists import read_sample_list
from netpathid.io.table.reader import open_table, source_name
from netpathid.io.table.text import is_folder, source_place
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from netpathid.model.options.base import Source, Sources, each
from netpathid.model.options.inputs import CohortFiles
from netpathid.model.options.study import Study
from netpathid.numerics.workers import Workers

_WITHOUT_SAMPLES = ("gistic", "scores")
_AIDS = ("panels", "probes", "fusion_samples")
# A cohort may have several files of these kinds, and one of them may span many cohorts.
_POOLED = ("clinical", "fusions")
# A file looks for its cohort among those that the kinds before it have founded.
_KINDS = (*MEASURED, *_WITHOUT_SAMPLES, "clinical", *_AIDS)


@dataclass(eq=False)
class _File:
    kind: str
    source: Sources
    cohorts: list[str] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)
    patients: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        """The name of the cohort that it would found: its own or, for a file per tumour, their folder's."""
        first, *others = each(self.source)
        return (
            cohort_name(first.absolute().parent if others and isinstance(first, Path) else first) or "cohort"
        )

    @property
    def title(self) -> str:
        first, *others = each(self.source)
        return source_name(first) + (f" and {len(others):,} more" if others else "")

    def error(self, problem: str, remedy: str) -> InputError:
        return InputError(problem, source_place(each(self.source)[0]), remedy=remedy)


def join_files(request: Request, shelf: Shelf, tables: SampleTables, workers: Workers, audit: Audit) -> Study:
    """The study in which each of the request's files has its cohort and its kind."""
    files = [
        _File(kind, source, [name])
        for name, own in request.cohorts.items()
        for kind, given in own
        if given is not None
        for source in (each(given) if kind == "clinical" else [given])
    ]
    for name, sources in request.named.items():
        files += [_File(own.kind, own.source, [name]) for own in _recognised(sources, shelf, request)]
    loose = _recognised(request.loose, shelf, request)
    name_cohorts([file.source for file in loose if file.kind == "segments"])
    measured = [file for file in files + loose if file.kind in MEASURED]
    if len(measured) == 1:
        # There is nothing to choose from, and the cohort's own reading checks that its files overlap.
        for file in files + loose:
            file.patients = frozenset([""])
    elif any(file.kind != "segments" for file in loose):
        _find_patients(files + loose, request.common, shelf, tables, workers)
    for file in loose:
        file.cohorts = _homes(file, files)
        files.append(file)
    names = sorted({name for file in files for name in file.cohorts})
    common = [_File(kind, source, names) for kind, source in request.common if source is not None]
    cohorts = {name: _files_of(name, files + common) for name in names}
    for name in names:
        own = [file for file in files if name in file.cohorts]
        if len(own) > 1 and (name in request.named or any(file in loose for file in own)):
            listed = ", ".join(f"{file.title} ({file.kind.replace('_', ' ')})" for file in own)
            audit.note(name, f"Joined: {listed}.")
    fields = {name: getattr(request, name) for name in Study.model_fields if name != "cohorts"}
    return Study.model_construct(cohorts=cohorts, **fields)


def _recognised(sources: tuple[Source, ...], shelf: Shelf, request: Request) -> list[_File]:
    """The files with their kinds, in the order in which they are joined."""
    files = []
    for source in sources:
        # A pipe can be read only once.
        piped = isinstance(source, Path) and source.is_fifo()
        kind = "segments" if piped else recognise(source, shelf.genomes.names)
        if kind == "fusions" and not is_one_samples(source) and _is_asked(source, request):
            # A column of fusions may be the label that divides the patients.
            kind = "clinical" if open_table(source, header=True).width == 2 else kind
        files.append(_File(kind or "", source))
    for kind, is_single in (("mutations", holds_one_tumour), ("fusions", is_one_samples)):
        # Files of one tumour each are one cohort's, as a folder of them would be.
        single = [file for file in files if file.kind == kind]
        single = [file for file in single if len(single) > 1 and is_single(file.source)]
        if len(single) > 1:
            paths = tuple(sorted(Path(str(file.source)) for file in single))
            files = [*(file for file in files if file not in single), _File(kind, paths)]
    fusions = [file.source for file in files if file.kind == "fusions"] + [*each(request.common.fusions)]
    for file in files:
        if fusions and _lists_assayed(file, fusions, shelf, request):
            file.kind = "fusion_samples"
        if not (kind := file.kind):
            raise file.error(
                "its columns are not those of segments, mutations, fusions or any other data of a cohort",
                "Check its header, or name its kind in a study file.",
            )
        if file.kind not in _KINDS:
            remedy = "Give it with --signature." if kind == "gene_list" else f"Give it with --{kind}."
            raise file.error(
                f"this is no cohort's data, but {kind}".replace("_", " "), remedy.replace("_", "-")
            )
    return sorted(files, key=lambda file: (_KINDS.index(file.kind), file.title))


def _is_asked(source: Source, request: Request) -> bool:
    """Whether a table has a column by which patients are to be compared or split."""
    asked = [*request.contrasts.compare, *each(request.inputs.cohort_labels)]
    titles = [name for name in asked if isinstance(name, str)]
    return (
        bool(titles) and not is_folder(source) and open_table(source, header=True).find(*titles) is not None
    )


def _lists_assayed(file: _File, fusions: list[Sources], shelf: Shelf, request: Request) -> bool:
    """Whether a file is little more than a list of samples, and has every one with a fusion."""
    if file.kind not in ("samples", "clinical", "cohort_labels") or request.common.fusion_samples is not None:
        return False
    (source,) = each(file.source)
    named_so = re.search("sample|assayed", file.name, re.IGNORECASE)
    if file.kind != "samples" and (
        not named_so or open_table(source).width > 2 or _is_asked(source, request)
    ):
        return False
    listed = {*read_sample_list(source)}
    return all(listed.issuperset(shelf.read("fusions", own, Audit()).samples) for own in fusions)


def _find_patients(
    files: list[_File], common: CohortFiles, shelf: Shelf, tables: SampleTables, workers: Workers
) -> None:
    probes = next((each(file.source)[0] for file in files if file.kind == "probes"), common.probes)
    files = [file for file in files if file.kind in (*MEASURED, "clinical", "sample_attributes")]

    def read(file: _File) -> tuple[list[str], dict[str, str]]:
        given = CohortFiles.model_construct(**{file.kind: file.source, "probes": probes})  # type: ignore[arg-type]
        contents = shelf.contents(given, Audit())
        samples, *_ = contents.samples.values()
        return samples, patients_named(contents.clinical.values(), contents.patients)

    # Cohorts may share a file, and no two threads are to read the same one.
    distinct = {(file.kind, *map(source_key, each(file.source))): file for file in files}
    found = dict(zip(distinct, workers.read("Reading files", read, list(distinct.values())), strict=True))
    links = patients_named((shelf.read("clinical", source, Audit()) for source in each(common.clinical)), {})
    for file in files:
        file.samples, named = found[file.kind, *map(source_key, each(file.source))]
        links |= named
    samples = match_samples((file.samples for file in files), links, tables)
    for file in files:
        file.patients = frozenset(map(samples.patient, file.samples))


def _homes(file: _File, placed: list[_File]) -> list[str]:
    """The cohorts that a file joins, or the one that it founds."""
    if file.kind in _AIDS:
        return sorted({name for other in placed for name in other.cohorts})
    if file.kind in ("segments", *_WITHOUT_SAMPLES):
        return [file.name]
    founders: dict[str, list[_File]] = {}
    for other in placed:
        if other.kind in MEASURED and len(other.cohorts) == 1:
            founders.setdefault(other.cohorts[0], []).append(other)
    shared = {
        name: patients
        for name, own in founders.items()
        if (own[0].kind != file.kind or file.kind in _POOLED)
        and (patients := frozenset().union(*(file.patients & other.patients for other in own)))
    }
    if not shared and file.kind == "clinical":
        theirs = next((f", such as {min(own[0].samples)!r}" for own in founders.values()), "")
        problem = f"none of its samples, such as {min(file.samples)!r}, matches one in another file{theirs}"
        raise file.error(problem, "Give measurements with the same names, or link the names with --patients.")
    return _choose(file, shared) if len(shared) > 1 else list(shared) or [file.name]


def _choose(file: _File, shared: Mapping[str, frozenset[str]]) -> list[str]:
    """Cohorts may number their patients alike, and then the file's name decides."""
    alike = sum(map(len, shared.values())) > len(frozenset().union(*shared.values()))
    namesakes = [
        name for name in shared if f"{file.name}_".replace("-", "_").startswith(f"{name}_".replace("-", "_"))
    ]
    if namesakes and (alike or (file.kind != "clinical" and file.name in shared)):
        return [max(namesakes, key=len)]
    if file.kind in _POOLED:
        return list(shared)
    listed = " and ".join(f"{name} ({len(patients):,})" for name, patients in list(shared.items())[:4])
    raise file.error(
        f"it shares patients with several cohorts: {listed}",
        "Give each cohort its own file, named like it; or give pooled files with --cohort-labels.",
    )


def _files_of(name: str, files: list[_File]) -> CohortFiles:
    own: dict[str, Sources] = {}
    for file in (file for file in files if name in file.cohorts):
        if file.kind not in own:
            own[file.kind] = file.source
        elif file.kind in _POOLED:
            own[file.kind] = (*each(own[file.kind]), *each(file.source))
        else:
            other = source_name(each(own[file.kind])[0])
            raise file.error(
                f"this and {other} would both be the {file.kind.replace('_', ' ')} of the cohort {name!r}",
                "Keep one, join them, or name the cohorts in a study file.",
            )
    return CohortFiles.model_construct(**own)  # type: ignore[arg-type]
