"""Copy-number segments, from a SEG file, a caller's own output or a folder of either."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from netpathid.io.chromosomes import HUMAN_CHROMOSOMES, LAST_POSITION, chromosome_column, chromosome_name
from netpathid.io.sample_folders import files_in, name_samples, read_apart, read_together
from netpathid.io.segments.callers import form_of, spare_files, tumour_name
from netpathid.io.segments.columns import (
    Scale,
    holds_segments,
    open_segments,
    read_segment_rows,
    stated_scale,
)
from netpathid.io.segments.values import as_log2, settle_scale
from netpathid.io.table.reader import Table, TableSource, source_name
from netpathid.io.table.text import is_folder, source_place
from netpathid.io.totals import totals
from netpathid.model import limits
from netpathid.model.audit import Audit
from netpathid.model.builds import labelled_build
from netpathid.model.errors import InputError, faulty_too, for_each, raise_together
from netpathid.model.segments import Segments

# Callers that work on bins can overlap by a few bases. More than this is two profiles under one name.
_TRIMMED_BASES, _TRIMMED_SHARE = 1000, 0.01
# Arrays number the mitochondrion and the pseudo-autosomal region up to here.
_LAST_HUMAN_NUMBER = 26


def read_segments(
    source: TableSource,
    audit: Audit,
    *,
    chromosomes: Collection[str] = HUMAN_CHROMOSOMES,
    scale: Scale = "auto",
) -> Segments:
    """Read every sample's segments, normals included, with samples in order of first appearance.

    Parameters
    ----------
    chromosomes
        The genome's chromosomes. Segments on other contigs are skipped and counted.
    scale
        What the values are. Default: what the column's name and the values show.
    """
    name, place = source_name(source), source_place(source)
    folder = is_folder(source)
    paths, sheet = [Path(place)], dict[str, str]()
    if folder:
        paths, sheet = files_in(Path(place), is_segment_file, "segments", audit, spare_files)
    first = open_segments(paths[0] if folder else source)
    rows = read_together(paths, first, read_segment_rows, limits.SEGMENTS)
    if rows is None or rows["file"].nunique() < len(paths):
        rows = read_apart(_each_file(first, paths), limits.SEGMENTS, place)
    stems = [form.sample if (form := form_of(path.name)) else path.name for path in paths]
    rows["sample"] = name_samples(rows, paths, sheet, audit, stems)
    if folder:
        rows["sample"] = _tumour_names(rows["sample"], audit, name)
    rows = _placed(rows, audit, name, place)
    errors: list[InputError] = []
    rows = _sound_rows(rows, paths, errors)
    limits.SAMPLES.check(len(rows["sample"].cat.categories), place)
    rows = _on_chromosomes(rows, chromosomes, audit, name, place)
    rows = _separate(rows.take(_order(rows)), paths, audit, name, errors)
    if scale == "auto" and "log10" in name.lower() and stated_scale(first) == "auto":
        problem = "its name says log10, and its header does not"
        raise InputError(problem, place, remedy="Give --segment-scale log10, or log2.")
    if rows["value"].isna().all():
        raise InputError("no segment has a value", place, remedy="Check the column of values.")
    try:
        scale = settle_scale(rows, stated_scale(first), paths) if scale == "auto" else scale
    except InputError as error:
        errors.append(error)
    raise_together(errors)
    # Plain ratios lie near 1.
    in_copies = scale == "linear" and rows["value"].median() >= 1.5
    rows["value"] = as_log2(rows, scale, audit, name)
    table = rows[["sample", "chrom", "start", "end", "value"]].reset_index(drop=True)
    return Segments(table, labelled_build([name, *first.preamble]), bool(in_copies))


def _each_file(first: Table, paths: Sequence[Path]) -> Iterator[pd.DataFrame]:
    seen: dict[tuple[Path, str], Table] = {}

    def read(path: Path) -> pd.DataFrame:
        table = open_segments(path) if len(paths) > 1 else first
        if len(scales := {stated_scale(table), stated_scale(first)}) > 1 and scales != {"auto", "log2"}:
            problem = f"its values are of another kind than those of {first.place}"
            raise table.error(problem, remedy="Keep one caller's files in a folder.")
        other = seen.setdefault((Path(table.place).parent, table.name.partition(".")[0]), table)
        if (other.header, other.width) != (table.header, table.width):
            problem = f"this and {other.place} are named after one sample, and have different columns"
            raise table.error(problem, remedy="Keep one file per sample.")
        return read_segment_rows(table)

    return for_each(read, paths)


def is_segment_file(path: Path) -> bool:
    """A file named like segments counts even if it is damaged, so that the damage is reported."""
    return bool(form_of(path.name)) or holds_segments(path)


def _tumour_names(samples: pd.Series, audit: Audit, name: str) -> pd.Series:
    old = samples.cat.categories
    new = old.map(tumour_name)
    if not new.is_unique:
        return samples
    audit.record(name, "sample", old[old != new], "renamed", (f"to {own}" for own in new[old != new]))
    return samples.cat.rename_categories(new)


def _placed(rows: pd.DataFrame, audit: Audit, name: str, place: str) -> pd.DataFrame:
    """Without totals, and the rows of NA that DNAcopy and PSCBS write for a stretch without data."""
    samples = rows["sample"].cat.categories
    if (summed := totals(samples, audit, name)).any():
        rows = rows.assign(sample=rows["sample"].cat.remove_categories(samples[summed]))
        rows = rows.dropna(subset="sample")
    empty = rows["start"].isna()
    if not empty.any():
        return rows
    if empty.all():
        raise InputError("no segment has a position", place, remedy="Check the columns of start and end.")
    _record_by_sample(rows[empty], audit, name, "dropped", "with no position or value")
    return rows[~empty].assign(sample=lambda kept: kept["sample"].cat.remove_unused_categories())


def _sound_rows(rows: pd.DataFrame, paths: Sequence[Path], errors: list[InputError]) -> pd.DataFrame:
    """The rows that can be checked further. The faults of the others join `errors`."""
    start, end, value = (rows[name].to_numpy() for name in ("start", "end", "value"))
    faults = {
        "has no sample name": (rows["sample"] == "").to_numpy(),
        "ends before it starts": start > end,
        "lies outside any chromosome": (start < 0) | (end >= LAST_POSITION),
        "has an infinite value": value == np.inf,
    }
    for problem, wrong in faults.items():
        if wrong.any():
            at = int(np.argmax(wrong))
            problem = f"the segment from {start[at]:,.0f} to {end[at]:,.0f} {problem}"
            names = rows["sample"][wrong]
            problem += f", in {names.iloc[0]!r}{faulty_too(names)}" if names.iloc[0] else ""
            place = paths[rows["file"].iloc[at]], int(rows.index[at])
            errors.append(InputError(problem, *place, "Correct or remove the line."))
    if not errors:
        return rows
    sound = rows[~np.any([*faults.values()], axis=0)]
    raise_together(errors if sound.empty else ())
    return sound.assign(sample=sound["sample"].cat.remove_unused_categories())


def _on_chromosomes(
    rows: pd.DataFrame, chromosomes: Collection[str], audit: Audit, name: str, place: object
) -> pd.DataFrame:
    chrom = chromosome_column(rows["chrom"], chromosomes)
    skipped = rows.loc[chrom.isna(), "chrom"].value_counts().loc[lambda counts: counts > 0].sort_index()
    if skipped.empty:
        return rows.assign(chrom=chrom)
    examples = ", ".join(map(repr, sorted(skipped.index)[:3]))
    numbers = [
        int(tidy) for tidy in map(chromosome_name, skipped.index) if tidy.isdecimal() and len(tidy) < 3
    ]
    if skipped.sum() == len(rows) or ("22" in chromosomes and max(numbers, default=0) > _LAST_HUMAN_NUMBER):
        raise InputError(
            f"its chromosomes, such as {examples}, are not those of the genome",
            place,
            remedy="Check the chromosome column. For another species, give its genes with --annotation.",
        )
    reasons = [f"{count:,} segment(s) on a contig that is not analysed" for count in skipped]
    audit.record(name, "chromosome", skipped.index, "dropped", reasons)
    audit.note(name, f"Skipped {skipped.sum():,} segment(s) on other contigs, such as {examples}.")
    kept = rows.assign(chrom=chrom)[chrom.notna()]
    samples = kept["sample"].cat.remove_unused_categories()
    lost = rows["sample"].cat.categories.difference(samples.cat.categories)
    audit.record(name, "sample", lost, "dropped", "no segment on an analysed chromosome")
    return kept.assign(sample=samples)


def _order(rows: pd.DataFrame) -> np.ndarray:
    """By sample, chromosome and start. The slower sort by end and value is needed only for ties."""
    places = _profiles(rows) * LAST_POSITION + rows["start"].to_numpy(np.int64)
    order = np.argsort(places, kind="stable")
    return order if np.diff(places[order]).all() else np.lexsort((rows["value"], rows["end"], places))


def _profiles(rows: pd.DataFrame) -> np.ndarray:
    """A number for each pair of sample and chromosome, in their order."""
    samples, chroms = (rows[name].cat.codes.to_numpy(np.int64) for name in ("sample", "chrom"))
    return samples * len(rows["chrom"].cat.categories) + chroms


def _separate(
    rows: pd.DataFrame, paths: Sequence[Path], audit: Audit, name: str, errors: list[InputError]
) -> pd.DataFrame:
    """Drop repeated rows, trim small overlaps and refuse large ones. Neighbours may share one position."""
    start, end, value = (rows[column].to_numpy() for column in ("start", "end", "value"))
    neighbours = np.diff(_profiles(rows)) == 0
    same_value = (value[1:] == value[:-1]) | (np.isnan(value[1:]) & np.isnan(value[:-1]))
    repeats = np.append(False, neighbours & (start[1:] == start[:-1]) & (end[1:] == end[:-1]) & same_value)
    if repeats.any():
        _record_by_sample(rows[repeats], audit, name, "dropped", "listed twice")
        return _separate(rows[~repeats], paths, audit, name, errors)
    before = np.flatnonzero(neighbours & (end[:-1] > start[1:]))
    if not len(before):
        return rows
    overlap = end[before] - start[before + 1]
    shorter = np.minimum(end[before] - start[before], end[before + 1] - start[before + 1])
    large = (overlap > np.clip(_TRIMMED_SHARE * shorter, 1, _TRIMMED_BASES)) | (overlap > shorter)
    if large.any():
        errors.append(_overlap_error(rows, before[large], paths))
    _record_by_sample(rows.iloc[before], audit, name, "trimmed", "overlapping the next by a few bases")
    end = end.copy()
    end[before] = np.maximum(start[before + 1] - 1, start[before])
    return rows.assign(end=end)


def _record_by_sample(rows: pd.DataFrame, audit: Audit, name: str, action: str, reason: str) -> None:
    counts = rows["sample"].value_counts().loc[lambda counts: counts > 0]
    audit.record(
        name, "segment", counts.index, action, [f"{count:,} segment(s) {reason}" for count in counts]
    )
    audit.note(name, f"{action.capitalize()} {len(rows):,} segment(s) {reason}.")


def _overlap_error(rows: pd.DataFrame, before: np.ndarray, paths: Sequence[Path]) -> InputError:
    first, second = rows.iloc[before[0] :].head(2).itertuples()
    elsewhere = "" if first.file == second.file else f" of {paths[first.file]}"
    return InputError(
        f"sample {first.sample!r} has segments that overlap on chromosome {first.chrom}: "
        f"{second.start:,.0f} to {second.end:,.0f} here, and {first.start:,.0f} to {first.end:,.0f} on line "
        f"{first.Index}{elsewhere}{faulty_too(rows['sample'].iloc[before])}",
        paths[second.file],
        int(second.Index),
        "If these are two profiles, tell them apart in a column called Sample; otherwise remove one.",
    )
