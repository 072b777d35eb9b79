"""Which fusions are drivers, and of which gene.

Most fusions are by-products: their genes lie in a shattered amplicon, or read through into a neighbour.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from netpathid.model.known import Known

# Genes this close read through into each other, or are joined by a small duplication.
_NEIGHBOURS = 1_000_000
# So many of one tumour's fusions on one chromosome show that it was shattered.
_SHATTERED = 4


def fusion_ends(fusions: pd.DataFrame, places: pd.DataFrame, amplified: pd.DataFrame) -> pd.DataFrame:
    """A row for each gene of each fusion: its `side` and `partner`, and whether the fusion is `sound`.

    A sound fusion joins two distant protein-coding genes, outside amplicons, and is not out of frame.

    Parameters
    ----------
    places
        `chrom start end` by gene.
    amplified
        `patient gene` of the amplifications.
    """
    rows = fusions.assign(number=np.arange(len(fusions)), pair=fusions["five"] + "::" + fusions["three"])
    ends = pd.concat(
        [
            rows.assign(gene=rows[own], partner=rows[other], side=side)
            for own, other, side in (("five", "three", "5"), ("three", "five", "3"))
        ],
        ignore_index=True,
    ).query("gene != ''")
    own, other = (places.reindex(ends[name]).set_axis(ends.index) for name in ("gene", "partner"))
    gap = np.maximum(own["start"] - other["end"], other["start"] - own["end"])
    ends["beside"] = (own["chrom"].astype(object) == other["chrom"].astype(object)) & (gap < _NEIGHBOURS)
    crowd = ends.groupby([ends["patient"], own["chrom"]], observed=True)["number"].transform("nunique")
    carried = pd.MultiIndex.from_frame(ends[["patient", "gene"]]).isin(pd.MultiIndex.from_frame(amplified))
    doubtful = (crowd >= _SHATTERED) | carried | gap.isna() | ends["beside"]
    # The frame of a break in DNA is a guess, since splicing often restores it.
    doubtful |= ((ends["frame"] == "out") & ~ends["dna"]) | (ends["frame"] == "none")
    return ends.assign(sound=~doubtful.groupby(ends["number"]).transform("any"))


def judge_fusions(ends: pd.DataFrame, known: Known) -> pd.Series:
    """Why each of `fusion_ends` is a driver, or "". A fusion counts for one gene, and a break for any."""
    listed = known.fusions.assign(partner=known.fusions["partners"].str.split(",")).explode("partner")

    def fitting(partner: pd.Series, either_way: pd.Series) -> pd.Series:
        pairs = ends[["gene", "side", "frame"]].assign(partner=partner, free=either_way).reset_index()
        pairs = pairs.merge(listed, on=["gene", "partner"], suffixes=("", "_kept"))
        fits = pairs["free"] | (pairs["side_kept"] == "either") | (pairs["side_kept"] == pairs["side"])
        # A gene that gives the 3' end needs a partner to start it. The other may drive by losing its tail.
        fits &= ~((pairs["frame"] == "none") & (pairs["partner"] == "") & (pairs["side_kept"] == "3"))
        return pd.Series(ends.index.isin(pairs["index"][fits]), ends.index)

    # A file may show only the reciprocal product, but neighbours in the other order are a read-through.
    # An unnamed partner, as break-apart FISH gives, fits a gene that drives with any.
    usual = fitting(ends["partner"], ~ends["ordered"] | ends["dna"] | ~ends["beside"])
    # Within one gene, only a duplication or deletion that keeps the frame activates it.
    keeps_frame = (ends["frame"] == "in") | ((ends["frame"] == "") & ~ends["dna"])
    usual &= (ends["gene"] != ends["partner"]) | keeps_frame
    other = fitting(pd.Series("", ends.index), ~ends["ordered"]) & ends["sound"]
    # Where the file calls a fusion a driver, its known gene is meant, and else its 3' one.
    said = ends["verdict"] == "driver"
    is_known = ends["gene"].isin(known.genes)
    ranked = ends.iloc[np.lexsort((ends["side"] == "3", said & is_known, other, usual))]
    chosen = ends.index.isin(ranked.drop_duplicates("number", keep="last").index)
    reasons = [
        (ends["verdict"] == "passenger", ""),
        (chosen & said, "called a driver in the file"),
        (chosen & usual, "known fusion"),
        (chosen & other, "fusion of a gene that drives with any partner"),
        (
            ends["dna"]
            & (ends["gene"].map(known.roles) == "suppressor")
            & ~usual.groupby(ends["number"]).transform("any"),
            "breaks a suppressor",
        ),
    ]
    holding, words = zip(*reasons, strict=True)
    return pd.Series(np.select(holding, words, ""), ends.index, str)
