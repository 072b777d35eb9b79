"""Fusions, from tables of many samples or from the files that callers write for each."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

import pandas as pd

from netpathid.io.file_names import PACKED
from netpathid.io.fusion_names import Pairs, is_no_gene, locus_of, split_name
from netpathid.io.fusion_tables import (
    NO_FUSION,
    NO_PROTEIN,
    NOT_KNOWN,
    SAMPLE,
    Call,
    is_from_caller,
    names_fusions,
    open_fusions,
    read_calls,
)
from netpathid.io.sample_folders import files_in, sample_names
from netpathid.io.table.numbers import MISSING
from netpathid.io.table.text import Text, is_folder, source_name, source_place
from netpathid.model import limits
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from netpathid.model.gene_names import GeneNames, mostly
from netpathid.model.options.base import Sources, each

_DRAFT = re.compile(r"discarded|preliminary|intermediates|fi_workdir", re.IGNORECASE)
_CALLERS_HEADER = re.compile(r"\W*(gene1\W+gene2\W+strand1|FusionName\W)(?!.*(?i:sample))")
_CALLERS_NAME = re.compile(r"(arriba|star.?fusion|fusions).*\.tsv$", re.IGNORECASE)
# What callers and pipelines put in the names of files and folders, around the sample's.
_WORD = re.compile(
    r"(?:^|[._-])(?:arriba|star.?fusion|finspector|FusionInspector|(?:rna_)?fusions?|predictions|candidates"
    rf"|final|abridged|coding_effect|annotated|validate|inspect|results?|out(?:put|dir)?|tsv|txt|csv|{PACKED})"
    r"(?![^._-])",
    re.IGNORECASE,
)
# If most samples have this many of a caller's calls, nobody has picked among them, and few samples have none.
_SEVERAL = 3
# Pathologists still use these names in fusions. HGNC gives them to other genes, or to several.
_OLD_NAMES = {
    "CALM": "PICALM",
    "CBP": "CREBBP",
    "CHN": "NR4A3",
    "FIG": "GOPC",
    "FOP": "CEP43",
    "PSF": "SFPQ",
    "SCL": "TAL1",
    "SIL": "STIL",
    "SYT": "SS18",
}


@dataclass(frozen=True, eq=False)
class FusionCalls:
    """What a cohort's files of fusions hold.

    Attributes
    ----------
    rows
        `sample` and the other columns of `Fusions.rows`, sorted.
    samples
        All that are named, with or without a fusion.
    complete
        Whether those are everyone who was assayed. Most tables name only the samples with a fusion.
    patients
        Each sample's patient, where a file names both.
    """

    rows: pd.DataFrame
    samples: list[str]
    complete: bool
    patients: dict[str, str]


def read_fusions(sources: Sources, names: GeneNames, audit: Audit, known: Pairs = ()) -> FusionCalls:
    """Read tables, callers' files and folders of them. What several files say of a sample adds up."""
    given = each(sources)
    own_files = [source for source in given if is_one_samples(source)]
    tables = [open_fusions(source) for source in given if not (is_folder(source) or is_one_samples(source))]
    folders = [(Path(source), list[Path]()) for source in given if is_folder(source)]
    folders += [(Path(own_files[0]).absolute().parent, list(map(Path, own_files)))] if own_files else []
    calls = [call for table in tables for call in read_calls(table, names, known, audit)]
    sizes = Counter(call.sample for call in calls).values()
    unpicked = all(map(is_from_caller, tables)) and mostly(size >= _SEVERAL for size in sizes)
    for folder, paths in folders:
        calls += _read_folder(folder, paths, names, known, audit)
    input = source_name(given[0] if len(own_files) < 2 else folders[-1][0])
    found = _collect(calls, names, audit, input)
    limits.SAMPLES.check(len(found.samples), source_place(given[0]))
    return replace(found, complete=found.complete or unpicked)


def with_maf_fusions(
    found: FusionCalls | None, rows: Iterable[Sequence[str]], names: GeneNames, audit: Audit, input: str
) -> FusionCalls:
    """Those `found` in other files, and the `sample gene name verdict` of a MAF's rows of class Fusion."""
    calls = [
        Call(sample, *(split_name(name, names, gene) or ()))._replace(
            frame="none" * bool(NO_PROTEIN.search(name)), dna=True, verdict=verdict
        )
        for sample, gene, name, verdict in rows
    ]
    own = _collect(calls, names, audit, input)
    if found is None:
        return replace(own, complete=False)
    both = _each_once(pd.concat([found.rows, own.rows]))
    return replace(found, rows=both, samples=sorted({*found.samples, *own.samples}))


def is_one_samples(source: object) -> bool:
    """Whether this is a caller's file as it was written, without a column of samples."""
    if not isinstance(source, str | Path) or not Path(source).is_file():
        return False
    if len(top := _top(Path(source))) < 2:
        return bool(_CALLERS_HEADER.match(top[0]) if top else _CALLERS_NAME.search(Path(source).name))
    table = open_fusions(source)
    return is_from_caller(table) and not table.has(SAMPLE)


def _top(path: Path) -> list[str]:
    return list(islice(filter(str.strip, Text(path).lines()), 2))


def _standing(path: Path) -> int:
    """2 for a caller's file, 1 for another table of fusions, and 0 for any other file."""
    with suppress(InputError):
        if len(_top(path)) < 2:
            return 2 * is_one_samples(path)
        return is_from_caller(table := open_fusions(path)) + names_fusions(table)
    return 0


def _read_folder(
    folder: Path, given: Sequence[Path], names: GeneNames, known: Pairs, audit: Audit
) -> Iterator[Call]:
    standing = cache(_standing)

    def find_spare(paths: Sequence[Path]) -> dict[Path, str]:
        below = {path: path.name if given else str(path.relative_to(folder)) for path in paths}
        spare = {path: "calls that the caller did not accept" for path in paths if _DRAFT.search(below[path])}
        if paths and len(spare) == len(paths):
            remedy = "Give Arriba's fusions.tsv, or STAR-Fusion's fusion_predictions.tsv."
            raise InputError(f"this holds {spare[paths[0]]}", paths[0], remedy=remedy)
        # Pipelines leave reports of their own, which repeat the callers' calls under other names.
        others = {path: standing(path) for path in paths if path not in spare}
        best = max(others.values(), default=0)
        return spare | {path: "not a caller's own file" for path, own in others.items() if 0 < own < best}

    paths, sheet = files_in(
        folder, lambda path: standing(path) > 0, "fusions", audit, find_spare, given, add_up=True
    )
    for path, stem in zip(paths, _sample_names(paths), strict=True):
        sample = sheet.get(path.name, stem)
        table = open_fusions(path) if len(_top(path)) > 1 else None
        if table is None or not table.has(SAMPLE):
            yield Call(sample, rejected=NO_FUSION)
        yield from read_calls(table, names, known, audit, sample) if table else ()


def _sample_names(paths: Sequence[Path]) -> list[str]:
    """What is left of each file's name without the callers' words; failing that, of its folder's."""

    def bare(*parts: str) -> str:
        return next(filter(None, (_WORD.sub("", part).strip("._-") for part in reversed(parts))), "sample")

    stems = [bare(*path.absolute().parts) for path in paths]
    folders = [bare(*path.absolute().parent.parts) for path in paths]
    stems = folders if len({*stems}) == 1 < len({*folders}) else stems
    distinct = sorted({*stems})
    name_of = dict(zip(distinct, sample_names([Path(stem) for stem in distinct]), strict=True))
    return [name_of[stem] for stem in stems]


def _collect(calls: Sequence[Call], names: GeneNames, audit: Audit, input: str) -> FusionCalls:
    rows = pd.DataFrame(calls, columns=Call._fields)
    # As in a matrix of words, NA says "not assayed" only where the table has another word for "none".
    says_none = bool((rows["rejected"] == NO_FUSION).any())
    samples = {*rows.loc[(rows["rejected"] != NOT_KNOWN) | (not says_none), "sample"]}
    audit.record(input, "sample", {*rows["sample"]} - samples, "dropped", "not assayed for fusions")
    links = sorted(
        (call.sample, call.patient) for call in calls if call.patient not in (*MISSING, call.sample)
    )
    named = ~rows["rejected"].isin([NO_FUSION, NOT_KNOWN])
    rows = rows[named]
    if listed := audit.count(input, "fusion", "dropped", Counter(filter(None, rows["rejected"]))):
        audit.note(input, f"Of {len(rows):,} calls, these were left out: {listed}.")
    rows = rows[rows["rejected"] == ""].drop(columns=["rejected", "patient"])
    genes = _match_genes({*rows["five"], *rows["three"]}, names, audit, input)
    rows = rows.assign(five=rows["five"].map(genes), three=rows["three"].map(genes))
    once = _each_once(rows[(rows["five"] != "") | (rows["three"] != "")])
    audit.count(input, "fusion", "merged", {"the same genes as another row, or none": len(rows) - len(once)})
    return FusionCalls(once, sorted(samples), not named.all(), dict(links))


def _each_once(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each sample's pair of genes, with the best that any transcript, caller or row says of it."""
    rows = rows.astype(dict.fromkeys(["sample", "five", "three", "frame", "verdict"], str))
    rows = rows.sort_values(["ordered", "five", "three"], ascending=[False, True, True], ignore_index=True)
    swapped = rows["five"] > rows["three"]
    pair = [
        rows["sample"],
        rows["five"].mask(swapped, rows["three"]),
        rows["three"].mask(swapped, rows["five"]),
    ]
    # A pair without an order takes that of the sample's first row with these genes.
    ends = ["five", "three"]
    rows.loc[~rows["ordered"], ends] = rows.groupby(pair)[ends].transform("first")
    best = {"frame": ["none", "out", "", "in"], "verdict": ["", "passenger", "driver"]}
    graded = rows.astype({name: pd.CategoricalDtype(words, ordered=True) for name, words in best.items()})
    merged = graded.groupby(["sample", *ends], as_index=False).max()
    return merged.astype({"frame": str, "verdict": str, "ordered": bool, "dna": bool})


def _match_genes(written: set[str], names: GeneNames, audit: Audit, input: str) -> dict[str, str]:
    loci = {name: locus for name in written if (locus := locus_of(name))}
    parts = {name: locus for name, locus in loci.items() if name != locus}
    audit.record(input, "gene", parts, "renamed", (f"to {locus}: its locus" for locus in parts.values()))
    old = {name: gene for name in written if (gene := _OLD_NAMES.get(name.upper()))}
    audit.record(input, "gene", old, "renamed", (f"to {gene}: its name in fusions" for gene in old.values()))
    others = sorted(name for name in written - loci.keys() - old.keys() if not is_no_gene(name))
    genes = pd.Series(names.match(others, audit, input), others, object).dropna()
    loci |= {name: locus_of(gene) or gene for name, gene in genes.items()}
    return dict.fromkeys(written, "") | loci | old
