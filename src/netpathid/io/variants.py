"""What the rows of a MAF or a VCF say: each variant's gene, effect, place and protein change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

from netpathid.io import chromosomes
from netpathid.io.effects import EFFECTS, NONSILENT, OTHER, SYNONYMOUS, UNSPECIFIED, effect_rank
from netpathid.io.inherited import frequencies
from netpathid.io.protein_changes import effect_of, join_halves, short_changes
from netpathid.io.table.numbers import MISSING
from netpathid.io.table.reader import Column, column_key
from netpathid.io.transcripts import BETWEEN_GENES, Preference, one_gene, one_isoform
from netpathid.io.variant_filters import rejections
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError

# The user's own call in cBioPortal's column outranks OncoKB's.
VERDICTS = (
    Column("cbp_driver", required=False),
    Column("oncogenic", ["oncogenic", "OncoKB"], required=False),
)
# OncoKB's `Unknown` is not curated and its `Inconclusive` has conflicting data, so neither is a claim.
# As in cBioPortal, a variant that resists a drug is a driver.
_CLAIMS = {
    "driver": r"(putative)?driver|(likely|predicted)?oncogenic|resistance",
    "passenger": r"(putative)?passenger|(likely)?neutral",
}
_NUMBERED_BUILDS = {"36": "hg18", "36.1": "hg18", "37": "hg19", "19": "hg19", "38": "hg38"}
# The one promoter with accepted hot spots, in hg19 and hg38 alike. Annotators may give it no gene.
PROMOTER_GENE, _PROMOTER_CHROM, _PROMOTER = "TERT", "5", (1_295_000, 1_295_400)


def interpret(rows: pd.DataFrame, prefer: Preference, input: str, place: str, audit: Audit) -> pd.DataFrame:
    """`sample patient gene gene_id build rank rejected`, the variants' details and their `frequencies`."""
    blank = pd.Series(pd.Categorical.from_codes(np.zeros(len(rows), np.int8), pd.Index([""])), rows.index)
    written = rows["gene"].cat.categories
    genes = {cell: one_gene(cell, prefer) for cell in written[written.str.contains(rf"{BETWEEN_GENES}|\S\(")]}
    audit.record(
        input, "gene", genes, "renamed", (f"to {gene}: one of those listed" for gene in genes.values())
    )
    change, codon = short_changes(_changes(rows, blank, prefer))
    if "effect" not in rows and "region" not in rows and "change" in rows:
        stated = np.asarray(rows.get("stated", blank), object)
        spelled = change.map(effect_of, na_action="ignore")
        rows = rows.assign(effect=pd.Categorical(np.where(stated == "", spelled, stated)))
    start = rows.get("start", pd.Series(np.nan, rows.index))
    found = rows.filter(["sample", "patient", "gene_id", "file"]).assign(
        gene=_tidied(rows["gene"], lambda cell: genes.get(cell, cell)) if genes else rows["gene"],
        build=_tidied(rows["build"], lambda cell: _NUMBERED_BUILDS.get(cell.removesuffix(".0"), cell)),
        rank=_rank_effects(rows, input, place, audit),
        rejected=rejections(rows),
        chrom=_tidied(rows.get("chrom", blank), chromosomes.chromosome_name),
        position=start.where(start.between(1, chromosomes.LAST_POSITION)),
        ref=_tidied(rows.get("ref", blank), str.upper),
        alt=_tidied(rows.get("alt", blank), str.upper),
        change=change,
        codon=codon,
        verdict=verdicts(rows),
        written=rows.get("fusion", rows.get("change", blank)),
        **frequencies(rows),
    )
    return _with_promoter(found, input, audit)


def _changes(rows: pd.DataFrame, blank: pd.Series, prefer: Preference) -> pd.Series:
    changes = rows.get("change", blank)
    if changes.cat.categories.str.contains(r":p\..*[,;\\].*:p\.").any():
        changes = pd.Series(_tidied(changes, lambda cell: one_isoform(cell, prefer)), rows.index)
    if not {"residue", "residues"} <= {*rows}:
        return changes
    halves = join_halves(rows["residue"], rows["residues"])
    return changes.astype(str).mask(changes.isin(MISSING), halves).astype("category")


def _with_promoter(rows: pd.DataFrame, input: str, audit: Audit) -> pd.DataFrame:
    inside = (rows["chrom"] == _PROMOTER_CHROM) & rows["position"].between(*_PROMOTER)
    inside &= rows["rank"] >= len(NONSILENT) + len(SYNONYMOUS)
    if not inside.any():
        return rows
    others = {*rows.loc[inside, "gene"]} - {PROMOTER_GENE}
    audit.record(input, "gene", others, "renamed", f"to {PROMOTER_GENE}, for variants in its promoter")
    for name in rows.columns.intersection(["gene", "gene_id"]):
        rows[name] = rows[name].astype(str).mask(inside, PROMOTER_GENE).astype("category")
    return rows.assign(rank=rows["rank"].mask(inside, EFFECTS.index("5'Flank")))


def verdicts(rows: pd.DataFrame) -> pd.Categorical:
    """`driver`, `passenger` or "", by the columns of `VERDICTS`."""
    codes = np.zeros(len(rows), np.int8)
    for cells in (rows[column.name].cat for column in reversed(VERDICTS) if column.name in rows):
        for code, words in enumerate(_CLAIMS.values(), 1):
            codes[cells.categories.map(column_key).str.fullmatch(words)[cells.codes]] = code
    return pd.Categorical.from_codes(codes, pd.Index(["", *_CLAIMS]))


def _tidied(cells: pd.Series, tidy: Callable[[str], str]) -> pd.Categorical:
    # A dash is an allele: that of an insertion or a deletion.
    words = ["" if cell in MISSING and cell != "-" else tidy(cell) for cell in cells.cat.categories.tolist()]
    codes, names = pd.Index(words).factorize(sort=True)
    return pd.Categorical.from_codes(codes[cells.cat.codes], names, validate=False)


def _rank_effects(rows: pd.DataFrame, input: str, place: str, audit: Audit) -> np.ndarray:
    """Each row's place in `EFFECTS`."""
    given = [rows[name] for name in ("effect", "region") if name in rows]
    if not given:
        audit.note(input, "It gives no effects, so every variant counts as nonsilent.")
        return np.full(len(rows), EFFECTS.index(UNSPECIFIED), np.int8)
    unknown = len(EFFECTS)
    ranks = np.full(len(rows), unknown, np.int8)
    for terms in given:
        words = terms.cat.categories.str.lower()
        # Among MutSigCV's effects `null` is a loss of function. Anywhere else it is a missing value.
        if "nonsilent" in words or {"null", "silent"} <= {*words} <= {"null", "silent", "noncoding"}:
            words = words.str.replace("null", "truncating")
        known = [unknown if (rank := effect_rank(term)) is None else rank for term in words]
        ranks = np.minimum(ranks, np.array(known, np.int8)[terms.cat.codes])
    if (ranks == unknown).any():
        _report_unknown(given[0][ranks == unknown], len(rows), input, place, audit)
        ranks[ranks == unknown] = EFFECTS.index(OTHER)
    if "region" in rows and (ranks == EFFECTS.index(OTHER)).mean() > 0.5:
        problem = "most variants are only said to be exonic, and not what they do to the protein"
        raise InputError(problem, place, remedy="Keep ANNOVAR's ExonicFunc column.")
    if "ref" in rows and "alt" in rows:
        _split_indels(ranks, rows["ref"], rows["alt"])
    return ranks


def _report_unknown(terms: pd.Series, rows: int, input: str, place: str, audit: Audit) -> None:
    counts = Counter(sorted(term or "(empty)" for term in terms)).most_common()
    listed = ", ".join(f"{term!r:.40} ({count:,})" for term, count in counts[:5])
    if 2 * len(terms) > rows:
        raise InputError(
            f"{len(terms):,} of {rows:,} variants have an effect that is not known: {listed}",
            place,
            int(terms.index[0]),
            "Give MAF classes such as Missense_Mutation, or VEP or ANNOVAR terms, as Variant_Classification.",
        )
    reasons = (f"not a known effect; {count:,} variants" for _, count in counts)
    audit.record(input, "effect", (term for term, _ in counts), "dropped", reasons)
    audit.warn(input, f"{len(terms):,} variants have an unknown effect and alter no gene: {listed}.")


def _split_indels(ranks: np.ndarray, ref: pd.Series, alt: pd.Series) -> None:
    """Where a term leaves it open, the alleles tell an insertion from a deletion."""
    ref_length, alt_length = (
        np.array([len(allele.strip("-.")) for allele in alleles.cat.categories])[alleles.cat.codes]
        for alleles in (ref, alt)
    )
    for effect in ("Frame_Shift", "In_Frame"):
        open_ended = ranks == EFFECTS.index(effect)
        ranks[open_ended & (alt_length > ref_length)] = EFFECTS.index(f"{effect}_Ins")
        ranks[open_ended & (alt_length < ref_length)] = EFFECTS.index(f"{effect}_Del")
