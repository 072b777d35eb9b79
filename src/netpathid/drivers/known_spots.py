"""Which variants lie at a known hot spot, by their protein change or by their place in either build."""

from __future__ import annotations

import numpy as np
import pandas as pd

from netpathid.drivers.variants import FRAMESHIFT, IN_FRAME, MISSENSE, NONSENSE, SPLICE, classify
from netpathid.model.labels import among

# The first and last class of variant that each kind of spot takes. `any` takes those outside exons too.
_CLASSES = pd.DataFrame(
    [(MISSENSE, IN_FRAME), (IN_FRAME, IN_FRAME), (SPLICE, SPLICE), (NONSENSE, FRAMESHIFT), (-1, FRAMESHIFT)],
    ["missense", "in-frame", "splice", "truncating", "any"],
    ["least", "most"],
)
# These spots are known by their class alone, where a variant has no place.
_BY_EFFECT = {"promoter": "5'Flank", "ITD": "In_Frame_Ins"}
_KEY = ["gene", "effect", "position", "ref", "alt", "change"]


def at_hot_spots(variants: pd.DataFrame, spots: pd.DataFrame) -> pd.DataFrame:
    """`allele change evidence` of the variants that lie at one, under their index.

    A substitution that comes without its protein change gets it from its place and its new base.
    """
    own = variants[among(variants["gene"], spots["gene"])]
    # Grouping by a categorical would look up each of its many unused categories.
    codes = pd.DataFrame({name: pd.factorize(own[name])[0] for name in _KEY}, own.index)
    number = codes.groupby(_KEY, sort=False).ngroup()
    distinct = own[~number.duplicated()]
    texts = distinct[_KEY].astype(dict.fromkeys(["gene", "effect", "ref", "alt", "change"], str))
    texts = texts.assign(number=number, codon=distinct["codon"], own_class=classify(distinct))
    texts["own_residue"] = texts["change"].str[2]
    texts["exon"] = texts["change"].str.extract(r"^(exon \d+)", expand=False)
    pairs = texts.merge(spots.join(_CLASSES, on="effect").drop(columns="effect"), on="gene")
    pairs = pairs[
        pairs["own_class"].between(pairs["least"], pairs["most"]) | (pairs["exon"] == pairs["name"])
    ]

    # A gene's exons in one build do not fall on its hot spots in the other, so the build need not be known.
    offsets = pairs["position"].to_numpy()[:, None] - pairs[["hg19", "hg38"]].to_numpy()
    length, anywhere = pairs["ref"].str.len().clip(lower=1).to_numpy(), pairs["first"].isna().to_numpy()
    inside = (offsets > -np.where(anywhere, length, 1)[:, None]) & (offsets < pairs[["bases"]].to_numpy())
    by_codon = pairs["codon"].between(pairs["first"], pairs["last"])
    unplaced = (pairs["name"].map(_BY_EFFECT) == pairs["effect"]) & pairs["position"].isna()
    unplaced = (unplaced & pairs["codon"].isna()) | (pairs["exon"] == pairs["name"])
    # Transcripts number their codons differently, and the amino acid shows that this is the one meant.
    agrees = (pairs["residue"] == "") | ~pairs["own_residue"].str.isalpha().fillna(False)
    agrees |= pairs["residue"] == pairs["own_residue"]
    # A change that keeps the amino acid is silent, whatever its row's class says.
    agrees &= (pairs["least"] != MISSENSE) | ~pairs["change"].str.endswith("=")
    pairs = pairs.assign(offset=np.where(inside, offsets, -1).max(axis=1))
    pairs = pairs[(inside.any(axis=1) | by_codon | unplaced) & agrees]
    # A stretch of missense variants is too wide to make drivers. It adds its name to its codons' alleles.
    naming = (pairs["residue"] == "") & (pairs["least"] == MISSENSE)
    found = pairs[~naming].drop_duplicates("number")

    named = [_names(row) for row in found.itertuples()]
    table = pd.DataFrame(named, found["number"], ["allele", "change", "evidence"], str)
    stretch = pairs[naming & (pairs["own_class"] == MISSENSE) & pairs["exon"].isna()]
    stretch = stretch.groupby("number")["name"].first()
    table["allele"] += ("," + stretch).reindex(table.index, fill_value="")
    return number.to_frame("number").join(table, on="number", how="inner").drop(columns="number")


def _names(row: pd.Series) -> tuple[str, str, str]:
    """The allele, such as `G12C` or `exon 19`; the protein change; and the spot with its source."""
    if not row.residue:
        spot = row.name or f"codons {row.first:.0f}-{row.last:.0f}"
        return row.name or row.change.removeprefix("p."), row.change, f"hot spot: {spot} ({row.evidence})"
    numbered, change = f"{row.residue}{row.first:.0f}", row.change
    spot = row.name or numbered
    substituted = row.own_class == MISSENSE and row.alt in [*"ACGT"] and len(row.ref) <= 1
    if not change and substituted and row.offset >= 0:
        becomes = row.outcomes[4 * int(row.offset) + "ACGT".index(row.alt)]
        change = f"p.{spot}{becomes}" * (becomes not in ("?", "*", row.residue))
    return (
        change.removeprefix("p.").replace(numbered, spot) or spot,
        change,
        f"hot spot: {spot} ({row.evidence})",
    )
