"""Somatic variants, from MAFs, VCFs or any table with a row per sample and variant."""

from __future__ import annotations

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from netpathid.io.effects import EFFECTS, FUSION, NONSILENT, SYNONYMOUS
from netpathid.io.file_names import split_extension
from netpathid.io.inherited import are_inherited
from netpathid.io.sample_folders import files_in, name_samples, read_apart, read_together
from netpathid.io.table.numbers import MISSING
from netpathid.io.table.reader import Table, TableSource, read_rows
from netpathid.io.table.text import is_folder, source_name, source_place
from netpathid.io.transcripts import Preference, gene_preference
from netpathid.io.variant_files import MAF, RAW_VCF, TABLE, VCF, spare_files, whole_name
from netpathid.io.variant_filters import COMMON, NOT_MUTATED, NOT_TESTED, failed_samples
from netpathid.io.variant_tables import (
    SAMPLE,
    has_variant_columns,
    is_variant_header,
    open_mutations,
    read_variants,
)
from netpathid.io.variants import interpret
from netpathid.io.vcf import is_annotated, is_vcf, read_vcf, tumours_in
from netpathid.model import limits
from netpathid.model.audit import Audit
from netpathid.model.builds import labelled_build
from netpathid.model.errors import InputError, for_each
from netpathid.model.gene_names import GeneNames
from netpathid.model.panels import Panels
from netpathid.model.samples import GDC_ID

_DETAILS = ("chrom", "position", "ref", "alt", "change", "codon", "verdict")


def read_mutations(
    source: TableSource | tuple[Path, ...],
    names: GeneNames,
    audit: Audit,
    prominent: Container[str] = (),
    hot_spots: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Read a table of variants or a VCF, or a folder or several files with one for each sample.

    Parameters
    ----------
    prominent
        A variant in several genes counts for one, and for one of these if it can.
    hot_spots
        `gene first last`: the codons at which a variant is somatic even if the population has it.

    Returns
    -------
    DataFrame
        `sample` and the columns of `Mutations.variants`, sorted, with each variant once. The categories of
        `sample` are all that were sequenced, even those left without a variant. Its `attrs` are `listed`,
        whether the file lists everyone who was sequenced; the `build` that it states, or None; the samples'
        `patients`, where it names both; the `sample gene name verdict` of its `fusions`; and any `panels`.
    """
    whole = source[0].absolute().parent if isinstance(source, tuple) else source
    input, place, prefer = source_name(whole), source_place(whole), gene_preference(names, prominent)
    sequenced: set[str] = set()
    if isinstance(source, tuple):
        rows = _read_files(Path(place), source, prefer, audit)
    elif is_folder(source) or is_vcf(source):
        rows = _read_files(Path(place), () if is_folder(source) else [Path(place)], prefer, audit)
    else:
        table = open_mutations(source)
        rows, sequenced = read_variants(table, SAMPLE, prefer, audit), _sequenced_samples(table)
    patients = _patients(rows, audit, input)
    samples = _measured(rows, sequenced, audit, input)
    limits.SAMPLES.check(len(samples.categories), place)
    genes = names.match(rows["gene"], audit, input, rows.get("gene_id"))
    rejected = rows["rejected"].cat.set_categories(rows["rejected"].cat.categories.union(["", COMMON]))
    inherited = are_inherited(rows, genes, (rejected == COMMON).to_numpy(), hot_spots)
    rejected = rejected.mask(rejected == COMMON, "")
    rejected = rejected.mask(inherited & (rejected == ""), COMMON)
    kept = np.flatnonzero(_accepted(rejected, audit, input, place) & (genes.codes >= 0))
    fused = rows["rank"].to_numpy()[kept] == EFFECTS.index(FUSION)
    fusions, kept = rows.iloc[kept[fused]][["sample", "gene", "written", "verdict"]], kept[~fused]
    if not len(kept):
        remedy = "Give a table of fusions with --fusions." if len(fusions) else "Check the gene column."
        raise InputError("no row has a somatic variant in a named gene", place, remedy=remedy)
    pairs = samples.codes.astype(np.int64) * len(genes.categories) + genes.codes
    kept = _in_order(kept, pairs, rows)
    if (repeated := _repeats(pairs, rows, kept)).any():
        audit.count(input, "variant", "merged", {"the same variant as another row": repeated.sum()})
        audit.note(input, f"{repeated.sum():,} row(s) merged: the same variant as another row.")
        kept = kept[~repeated]
    effects = pd.Categorical.from_codes(rows["rank"].to_numpy()[kept], pd.Index(EFFECTS))
    variants = pd.DataFrame(
        {
            "sample": samples[kept],
            "gene": genes[kept],
            "effect": effects,
            "nonsilent": effects.isin(NONSILENT),
            "synonymous": effects.isin(SYNONYMOUS),
        }
        | {name: rows[name].array[kept] for name in _DETAILS}
    )
    build = labelled_build(rows["build"].unique())
    panels = _tested_genes(samples, genes, rejected)
    variants.attrs = {"listed": bool(sequenced or panels.genes), "build": build, "patients": patients}
    variants.attrs |= {"fusions": fusions.to_numpy().tolist(), "panels": panels}
    return variants


def _tested_genes(samples: pd.Categorical, genes: pd.Categorical, rejected: pd.Series) -> Panels:
    """A table that lists genes without a variant shows what was looked at: its genes, unless not tested."""
    unchanged, untested = (
        (rejected == f"its status is {own}").to_numpy() for own in (NOT_MUTATED, NOT_TESTED)
    )
    if not (unchanged | untested).any():
        return Panels()
    lacking = (
        pd.Series(genes[untested], dtype=object).groupby(samples[untested], observed=True).agg(frozenset)
    )
    codes, lists = pd.factorize(pd.Series([lacking.get(name, frozenset()) for name in samples.categories]))
    panels = {f"tested {at + 1}": frozenset(genes.categories) - own for at, own in enumerate(lists)}
    return Panels(pd.Series(np.array([*panels])[codes], samples.categories, str), panels)


def _patients(rows: pd.DataFrame, audit: Audit, input: str) -> dict[str, str]:
    """Each sample's patient. Where patients share names such as R1, the rows' samples become P1_R1."""
    if "patient" not in rows:
        return {}
    known = ~rows["patient"].isin([*MISSING, "Unknown", "unknown", "__UNKNOWN__"]).to_numpy()
    if rows.loc[known, ["sample", "patient"]].drop_duplicates()["sample"].duplicated().any():
        shared = rows["sample"].astype(str)
        rows["sample"] = shared.mask(known, rows["patient"].astype(str) + "_" + shared).astype("category")
        audit.record(input, "sample", shared[known].unique(), "renamed", "its patient is put before it")
    pairs = rows.loc[known, ["sample", "patient"]].drop_duplicates().astype(str)
    # The GDC's ids mean nothing to a reader, and are needed only where they join samples.
    idle = pairs["patient"].is_unique and all(map(GDC_ID.fullmatch, pairs["patient"]))
    return {sample: patient for sample, patient in pairs.to_numpy() if sample != patient and not idle}


def _measured(rows: pd.DataFrame, sequenced: set[str], audit: Audit, input: str) -> pd.Categorical:
    """Each row's sample. The categories are sorted, with the `sequenced` and without those that failed."""
    named = set(rows["sample"].cat.categories.tolist())
    if without := sequenced - named:
        audit.note(input, f"{len(without):,} listed sample(s) have no variant, and count as sequenced.")
    if failed := failed_samples(rows["sample"].array, rows["rejected"]):
        audit.record(input, "sample", failed, "dropped", failed.values())
        about = f"{len(failed):,} sample(s) such as {min(failed)} do not count as sequenced"
        audit.warn(input, f"{about}: {failed[min(failed)]}.")
    return rows["sample"].array.set_categories(sorted((named | sequenced) - failed.keys()))


def _sequenced_samples(table: Table) -> set[str]:
    """cBioPortal lists every sequenced sample in a comment above a MAF's header."""
    lines = (line.partition(":")[2] for line in table.preamble if line.startswith("#sequenced_samples:"))
    return set(" ".join(lines).split())


def _accepted(rejected: pd.Series, audit: Audit, input: str, place: str) -> np.ndarray:
    accepted = (rejected == "").to_numpy()
    if accepted.all():
        return accepted
    listed = audit.count(input, "variant", "dropped", rejected[~accepted].value_counts().to_dict())
    if not accepted.any():
        remedy = "Give somatic variants that passed, or remove the column that says otherwise."
        raise InputError(f"no row is a somatic variant: {listed}", place, remedy=remedy)
    variants = ~rejected.isin([f"its status is {own}" for own in (NOT_MUTATED, NOT_TESTED)])
    say = audit.warn if 2 * accepted.sum() < variants.sum() else audit.note
    say(input, f"{(~accepted).sum():,} of {len(accepted):,} rows were left out: {listed}.")
    return accepted


def _in_order(kept: np.ndarray, pairs: np.ndarray, rows: pd.DataFrame) -> np.ndarray:
    """By pair of sample and gene, the most severe first, and then by what else the rows say."""
    order = pairs * len(EFFECTS) + rows["rank"].to_numpy()
    kept = kept[np.argsort(order[kept])]
    tied = _like_a_neighbour(order[kept])
    details = rows.iloc[kept[tied]][["position", "alt", "ref", "change", "chrom", "verdict"]]
    details = details.astype(dict.fromkeys(details.columns[1:], str)).assign(order=order[kept[tied]])
    kept[tied] = details.set_axis(kept[tied]).sort_values(["order", *details.columns[:-1]]).index
    return kept


def _like_a_neighbour(keys: np.ndarray) -> np.ndarray:
    same = keys[1:] == keys[:-1]
    return np.append(same, False) | np.append(False, same)


def _repeats(pairs: np.ndarray, rows: pd.DataFrame, kept: np.ndarray) -> np.ndarray:
    """The kept rows whose pair an earlier one has, with the same place and allele or else protein change."""
    shared = _like_a_neighbour(pairs[kept])
    own = rows.iloc[kept[shared]].assign(pair=pairs[kept[shared]])
    at_place = own.duplicated(["pair", "position", "alt"]) & own["position"].notna()
    by_change = own.duplicated(["pair", "position", "change"]) & own["position"].isna()
    shared[shared] = at_place | (by_change & (own["change"] != ""))
    return shared


def holds_one_tumour(source: object) -> bool:
    """Whether a file of variants names no more than one tumour, besides a normal."""
    if not isinstance(source, Path) or not source.is_file():
        return False
    if is_vcf(source):
        return len(tumours_in(source)) <= 2
    if not _has_rows(source):
        return True
    table = open_mutations(source)
    if (at := table.find(*SAMPLE.aliases)) is None:
        return True
    # The top of a cohort's file may be one tumour's too, so only then is the rest looked at.
    return len({row[at] for row in table.preview}) == 1 and table.read([SAMPLE])["sample"].nunique() == 1


def _holds_variants(path: Path) -> bool:
    with suppress(InputError):
        if split_extension(path.name)[1] == ".maf" or is_vcf(path):
            return True
        return has_variant_columns(open_mutations(path)) if _has_rows(path) else is_variant_header(path)
    return False


def _form(path: Path) -> int:
    if is_vcf(path):
        return VCF if is_annotated(path) else RAW_VCF
    return MAF if split_extension(path.name)[1] == ".maf" else TABLE


def _read_files(folder: Path, given: Sequence[Path], prefer: Preference, audit: Audit) -> pd.DataFrame:
    """The rows of the `given` files, or else of those in a folder, under their samples' names."""
    holds_variants = cache(_holds_variants)

    def find_spare(paths: Sequence[Path]) -> dict[Path, str]:
        indexes = {path: "an index" for path in paths if path.suffix in (".tbi", ".csi", ".idx")}
        forms = {path: _form(path) for path in paths if path not in indexes and holds_variants(path)}
        return indexes | spare_files(forms, holds_one_tumour)

    paths, sheet = files_in(folder, holds_variants, "mutations", audit, find_spare, given)
    if vcfs := list(filter(is_vcf, paths)):
        if len(vcfs) < len(paths):
            problem = f"it holds both VCFs and tables of variants, such as {min({*paths} - {*vcfs}).name}"
            raise InputError(problem, folder, remedy="Keep one kind.")
        rows = read_apart(
            for_each(lambda path: read_vcf(path, prefer, audit), paths), limits.VARIANTS, folder
        )
        whole = paths[0] if len(paths) == 1 else folder
        rows = interpret(rows.astype({"start": float}), prefer, whole.name, str(whole), audit)
    else:
        rows = _read_tables(paths, folder, prefer, audit)
    files, wholes = pd.Index([(path.parent, whole_name(path)) for path in paths]).factorize()
    firsts = [paths[at] for at in np.unique(files, return_index=True)[1]]
    rows["file"] = files[rows["file"]]
    rows["sample"] = name_samples(rows, firsts, sheet, audit, [name for _, name in wholes])
    return rows[rows["ref"] != ""] if vcfs else rows


def _read_tables(paths: list[Path], folder: Path, prefer: Preference, audit: Audit) -> pd.DataFrame:
    read = partial(read_variants, sample=replace(SAMPLE, required=False), prefer=prefer, audit=audit)
    if (filled := next(filter(_has_rows, paths), None)) is None:
        raise InputError("none of these files has a variant", folder, remedy="Check the folder.")
    first = open_mutations(filled)
    first.name = folder.name
    if (rows := read_together(paths, first, read, limits.VARIANTS)) is not None:
        return rows
    parts = for_each(lambda path: read(open_mutations(path)) if _has_rows(path) else pd.DataFrame(), paths)
    return read_apart(parts, limits.VARIANTS, folder)


def _has_rows(path: Path) -> bool:
    """A tumour without variants has only a header, and still counts."""
    return len(list(islice(read_rows(path), 2))) == 2
