"""A cohort's files, read but still under their own sample names."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from netpathid.inputs.genomes import Genomes
from netpathid.io.cbioportal import study_folder
from netpathid.io.clinical import Clinical, read_clinical
from netpathid.io.expression import read_expression
from netpathid.io.fusions import FusionCalls, read_fusions, with_maf_fusions
from netpathid.io.matrices import read_alterations, read_gene_calls
from netpathid.io.mutations import read_mutations
from netpathid.io.panels import as_measured, panels_in_column, read_panels
from netpathid.io.sample_lists import read_fusion_samples, read_sample_list
from netpathid.io.segments.columns import holds_segments
from netpathid.io.segments.reader import read_segments
from netpathid.io.table.reader import source_name
from netpathid.io.table.text import is_folder, source_place
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from netpathid.model.options.base import Source, Sources, each
from netpathid.model.options.inputs import CohortFiles, InputOptions
from netpathid.model.panels import Panels
from netpathid.model.segments import Segments
from netpathid.reference.builtin import load_known

MATRICES: dict[str, Callable[..., pd.DataFrame]] = {
    "copy_number": read_gene_calls,
    "alterations": read_alterations,
    "expression": read_expression,
}
"""The reader of each field of `CohortFiles` that comes as genes by samples. It takes the source, the gene
names and the audit, and its table reaches `Cohort.matrices` with a column per patient."""
MEASURED = ("segments", "mutations", *MATRICES, "fusions")
"""The kinds of input that measure tumours."""
ROSTERS = {"mutations": "sequenced", "copy_number": "copy_number_samples", "fusions": "fusion_samples"}
"""The field that lists who was assayed, for the kinds whose files may name only those with an alteration."""


@dataclass
class Contents:
    """What a cohort's files hold. Dictionaries are keyed by the kind of input, such as `expression`.

    Attributes
    ----------
    samples
        The samples in each file of measurements, and in each clinical table.
    failed
        The samples that a file names and its reader could not use, with the reasons.
    patients
        Each sample's patient, where a file of measurements names both.
    lists
        The samples on `samples`, and on the lists in `ROSTERS`.
    sparse
        The kinds whose files leave out a sample that has no alteration.
    clinical
        The clinical tables, as `clinical`, `clinical 2` and so on, and `sample_attributes`.
    panels
        For `mutations` and `copy_number`: what each file says of the panels, the most trusted first.
    in_study, shares_fusions
        Whether the fusions are a cBioPortal study's, and whether they are other cohorts' too.
    """

    samples: dict[str, list[str]] = field(default_factory=dict)
    failed: dict[str, dict[str, str]] = field(default_factory=dict)
    patients: dict[str, str] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)
    sparse: set[str] = field(default_factory=set)
    places: dict[str, str] = field(default_factory=dict)
    segments: Segments | None = None
    variants: pd.DataFrame | None = None
    matrices: dict[str, pd.DataFrame] = field(default_factory=dict)
    panels: dict[str, list[Panels]] = field(default_factory=dict)
    clinical: dict[str, Clinical] = field(default_factory=dict)
    fusions: FusionCalls | None = None
    in_study: bool = False
    shares_fusions: bool = False


def source_key(source: Source) -> Hashable:
    return source if isinstance(source, Path) else id(source)


@dataclass
class Shelf:
    """Reads each file once, however many cohorts or questions it serves."""

    options: InputOptions
    genomes: Genomes
    _stock: dict[Hashable, tuple[Any, Audit]] = field(default_factory=dict)

    def read(self, kind: str, source: Sources, audit: Audit, probes: Source | None = None) -> Any:
        """What the reader of this kind of input returns."""
        parts = (*each(source), *(each(probes) if kind == "expression" else ()))
        key = kind, *map(source_key, parts)
        if key not in self._stock:
            own = Audit()
            self._stock[key] = self._parse(kind, source, own, probes), own
        value, own = self._stock[key]
        audit.extend(own)
        return value

    def _parse(self, kind: str, source: Any, audit: Audit, probes: Source | None) -> object:
        options, genomes = self.options, self.genomes
        if kind == "segments":
            return read_segments(source, audit, chromosomes=genomes.chromosomes, scale=options.segment_scale)
        if kind == "clinical":
            return read_clinical(source, audit, options.time_column, options.event_column, options.endpoint)
        if kind == "expression":
            return read_expression(source, genomes.names, audit, probes)
        if kind == "mutations":
            known = load_known()
            return read_mutations(source, genomes.names, audit, known.roles.index, known.hot_spots)
        if kind == "fusions":
            return read_fusions(source, genomes.names, audit, load_known().fusion_pairs)
        if kind == "fusion_samples":
            return read_fusion_samples(source)
        return MATRICES[kind](source, genomes.names, audit)

    def contents(self, files: CohortFiles, audit: Audit) -> Contents:
        """Read every file of a cohort that has samples."""
        files, found = _with_segments_in_place(files), Contents()
        sources = {kind: source for kind, source in files if source is not None}
        in_maf, tested = [], Panels()
        for kind in (kind for kind in MEASURED if kind in sources):
            data = self.read(kind, sources[kind], own := Audit(), files.probes)
            if kind == "segments":
                found.segments, found.samples[kind] = data, data.samples
            elif kind == "mutations":
                # pandas copies `attrs` at every step, and the patients may be many.
                found.variants, found.patients = pd.DataFrame(data), data.attrs["patients"]
                found.variants.attrs = {name: data.attrs[name] for name in ("listed", "build")}
                in_maf, tested = data.attrs["fusions"], data.attrs["panels"]
                found.samples[kind] = found.variants["sample"].cat.categories.tolist()
            elif kind == "fusions":
                found.fusions, found.samples[kind] = data, data.samples
                found.patients = data.patients | found.patients
            else:
                found.matrices[kind], found.samples[kind] = data, data.columns.tolist()
            if kind == "mutations" or (kind in MATRICES and data.attrs.get("only_changes")):
                found.sparse.add(kind)
            dropped = {
                row[2]: row[4] for row in sorted(own.rows) if (row[1], row[3]) == ("sample", "dropped")
            }
            found.failed[kind] = {name: dropped[name] for name in dropped.keys() - found.samples[kind]}
            audit.extend(own)
        for at, source in enumerate(sorted(each(files.clinical), key=source_name)):
            sources[f"clinical {at + 1}" if at else "clinical"] = source
        for kind in (kind for kind in sources if kind.startswith(("clinical", "sample_attributes"))):
            # Its audit waits until it is known which of its rows are about which cohort.
            found.clinical[kind] = self.read("clinical", sources[kind], Audit())
            found.samples[kind] = found.clinical[kind].table.index.tolist()
        found.lists = {
            kind: read_sample_list(sources[kind])
            for kind in ("sequenced", "copy_number_samples", "samples")
            if kind in sources
        }
        if in_maf:
            name = source_name(each(sources.setdefault("fusions", sources["mutations"]))[0])
            found.fusions = with_maf_fusions(found.fusions, in_maf, self.genomes.names, audit, name)
        if found.fusions:
            self._add_fusion_samples(found, found.fusions.samples, sources)
        if found.samples.keys() & {"mutations", "copy_number"}:
            self._add_panels(found, sources, tested, audit)
        for kind, (source, *_) in ((kind, each(given)) for kind, given in sources.items()):
            found.places[kind] = source_place(source) if isinstance(source, Path) else f"the {kind} DataFrame"
        return found

    def _add_fusion_samples(self, found: Contents, named: list[str], sources: dict[str, Any]) -> None:
        first, found.samples["fusions"] = each(sources["fusions"])[0], named
        found.in_study = isinstance(first, Path) and study_folder(first.parent) == first.parent
        if (source := sources.get("fusion_samples")) is not None:
            listed = self.read("fusion_samples", source, Audit())
            # Many studies make this case list from the file of fusions, and then it shows nobody else.
            made_from_file = isinstance(source, Path) and source.parent.name == "case_lists"
            if not (made_from_file and {*listed} <= {*named}):
                found.lists["fusion_samples"] = listed

    def _add_panels(self, found: Contents, sources: dict[str, Any], tested: Panels, audit: Audit) -> None:
        names, source = self.genomes.names, sources.get("panels")
        stated = {} if source is None else read_panels(source, names, audit)
        given = [*stated.items(), ("mutations", tested)]
        for kind, clinical in found.clinical.items():
            given.append(("mutations", panels_in_column(clinical.table, sources[kind], names, audit)))
        genes = [*found.matrices["copy_number"].index] if "copy_number" in found.matrices else []
        genes += [] if found.variants is None else found.variants["gene"].cat.categories.tolist()
        for kind, panels in given:
            if len(panels.of) or panels.genes:
                found.panels.setdefault(kind, []).append(as_measured(panels, genes, names))
        # In cBioPortal, a sample that has a panel for its mutations was sequenced.
        maf = sources.get("mutations")
        in_study = (
            isinstance(source, Path) and isinstance(maf, Path) and study_folder(source.parent) == maf.parent
        )
        if in_study and "mutations" in stated and "sequenced" not in found.lists:
            named = set(stated["mutations"].of.index.tolist()) - {""}
            found.lists |= {"sequenced": sorted(named.union(found.samples["mutations"]))} if named else {}


def _with_segments_in_place(files: CohortFiles) -> CohortFiles:
    """Copy number that is given as segments is the cohort's segments."""
    source = files.copy_number
    if source is None or not (is_folder(source) or holds_segments(source)):
        return files
    if files.segments is not None:
        problem = "this holds segments, and the cohort has segments already"
        raise InputError(problem, source_place(source), remedy="Give one of the two.")
    return files.model_copy(update={"segments": source, "copy_number": None})
