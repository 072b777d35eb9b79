"""What any file or folder holds. Each reader says how well it fits; the best wins, and a tie is refused."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from netpathid.io import (
    annotation,
    change_sheets,
    clinical,
    expression,
    fusion_tables,
    gene_sets,
    markers,
    matrices,
    networks,
    panels,
    peaks,
    scores,
    variant_tables,
)
from netpathid.io.cbioportal import study_folder
from netpathid.io.chromosomes import CHROM, END, START
from netpathid.io.file_names import split_extension
from netpathid.io.fusions import is_one_samples
from netpathid.io.gene_columns import GENE
from netpathid.io.glance import Fit, Fits, Glance
from netpathid.io.protein_changes import CHANGE
from netpathid.io.sample_folders import files_below
from netpathid.io.sample_lists import COHORT, PATIENT, ROW_NAME, SAMPLE, is_case_list
from netpathid.io.segments.callers import form_of
from netpathid.io.segments.columns import holds_segments
from netpathid.io.table.layout import TELLING_COLUMNS
from netpathid.io.table.numbers import is_number
from netpathid.io.table.reader import TableSource, source_name
from netpathid.io.table.text import is_folder
from netpathid.io.typed_changes import LOOSE_CHANGE
from netpathid.io.vcf import is_vcf
from netpathid.model.errors import InputError
from netpathid.model.gene_names import GeneNames, mostly

_GISTIC = re.compile(r"all_lesions|(amp|del)_genes|(gistic_genes|table)_(amp|del)|scores\.gistic", re.I)
_CHANGE = re.compile(r"p\..+|[A-Z]([a-z]{2})?\d+([A-Z*]|[A-Z][a-z]{2}|.*(fs|del|ins|dup).*)")
_KIND_OF_EXTENSION = {
    ".gmt": "gene_sets",
    ".gmx": "gene_sets",
    ".grp": "gene_list",
    ".sif": "network",
    ".rnk": "scores",
    ".maf": "mutations",
    ".vcf": "mutations",
    ".m2": "alterations",
    ".gct": "expression",
    ".toml": "study",
}
# A line that names two of these is the header, even below a title or behind a `#`.
_TITLED = [
    *(SAMPLE, PATIENT, COHORT, CHROM, START, END, GENE, markers.MARKER, markers.POSITION, gene_sets.SET),
    *(*networks.ENDS, *fusion_tables.TELLING, *variant_tables.TELLING),
]
# Files that resemble an input, each with the problem and the remedy.
_NO_INPUTS = {
    "meta": ("this describes a file of a cBioPortal study", "Give the study's folder."),
    "levels": (
        "this seems to hold continuous copy number, methylation or protein levels",
        "Give segments or calls from -2 to 2, or name it as --expression.",
    ),
}


def recognise(source: TableSource, names: GeneNames) -> str | None:
    """The option that takes a source, such as `segments`; or `study`, `cbioportal` or `gene_list`."""
    if is_folder(source):
        return _folder_kind(Path(str(source)), names)
    if isinstance(source, str | Path) and Path(source).is_fifo():
        raise InputError("a pipe can be read only once, and not checked", source, remedy="Save it to a file.")
    # These need not be tables, or have rows.
    if kind := _by_name(source_name(source)) or ("mutations" if is_vcf(source) else None):
        return kind
    if is_one_samples(source):
        return "fusions"
    top = Glance(source, names, _TITLED)
    fits = [(kind, fit) for reader in _READERS for kind, fit in reader(top).items() if fit]
    best = max((fit for _, fit in fits), default=None)
    kinds = sorted({kind for kind, fit in fits if fit == best})
    if len(kinds) > 1:
        remedy = f'Say which in a study file, as in {kinds[0]} = "{top.table.name}", or remove some columns.'
        raise top.table.error(f"this could be {' or '.join(kinds).replace('_', ' ')}", remedy=remedy)
    if kinds and kinds[0] in _NO_INPUTS:
        problem, remedy = _NO_INPUTS[kinds[0]]
        raise top.table.error(problem, remedy=remedy)
    return min(kinds, default=None)


def _fit_of_segments(top: Glance) -> Fits:
    fit = Fit.HEADER if top.table.has(CHROM, START, END) else Fit.CELLS
    return {"segments": fit.given(holds_segments(top.source))}


def _fit_of_changes(top: Glance) -> Fits:
    """Genes with protein changes, under any title, are variants even without their effects."""
    table, gene = top.table, top.table.find(*GENE.aliases)
    if gene is None or not table.has(ROW_NAME):
        return {}
    beyond = zip(*(row[gene + 1 : gene + TELLING_COLUMNS] for row in table.preview), strict=True)
    changed = any(mostly(map(_CHANGE.fullmatch, cells)) for cells in beyond)
    return {
        "mutations": Fit.HEADER if changed or table.has(CHANGE) else Fit.CELLS.given(table.has(LOOSE_CHANGE))
    }


def _fit_of_lists(top: Glance) -> Fits:
    """cBioPortal's files of `key: value`, lists of samples, and tables that link one name to another."""
    table = top.table
    if is_case_list(table):
        return {"samples": Fit.FORMAT}
    starts = [*table.preamble[-10:], *(row[0] for row in table.preview)]
    words = not (any(top.genes) or is_number(table.preview[-1][-1]) or top.describes_samples)
    return {
        "meta": Fit.FORMAT.given(mostly(re.match(r"[a-z_]+:( |$)", start) for start in starts)),
        "samples": Fit.SHAPE.given(table.width == 1 and not top.genes[0] and " " not in table.preview[0][0]),
        "patients": Fit.HEADER.given(table.width == 2 and table.has(SAMPLE, PATIENT)),
        "cohort_labels": Fit.SHAPE.given(table.width == 2 and words),
    }


_READERS = (
    *(annotation.fit, clinical.fit, expression.fit, fusion_tables.fit, gene_sets.fit, markers.fit),
    *(matrices.fit, networks.fit, panels.fit, peaks.fit, scores.fit, variant_tables.fit),
    *(change_sheets.fit, _fit_of_segments, _fit_of_changes, _fit_of_lists),
)


def _by_name(name: str) -> str | None:
    kind = _KIND_OF_EXTENSION.get(split_extension(name)[1])
    return kind or ("gistic" if _GISTIC.search(name) else "segments" if form_of(name) else None)


def _folder_kind(folder: Path, names: GeneNames) -> str:
    if study_folder(folder):
        return "cbioportal"
    paths = files_below(folder)
    if any(_GISTIC.search(path.name) for path in paths if path.parent == folder):
        return "gistic"
    kinds = {_by_name(path.name) for path in paths}
    kinds |= {"expression" for path in paths if expression.named_like_counts(path)}
    kinds |= {"fusions" for path in paths if re.search(r"arriba|star.?fusion", path.name, re.IGNORECASE)}
    # Callers of copy number and of fusions leave counts and variants beside their calls.
    for kind in ("segments", "fusions", "expression", "mutations"):
        if kind in kinds:
            return kind
    for path in paths:
        with suppress(InputError):
            if (own := recognise(path, names)) in ("segments", "fusions", "mutations"):
                return own
    return "segments"
