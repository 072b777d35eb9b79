"""Which genes are mutated more than chance allows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from netpathid.drivers.hot_spots import PROVING_PILE, hot_spots, name_spots
from netpathid.drivers.screen import Screen
from netpathid.drivers.variants import FRAMESHIFT, NONSENSE, SPLICE
from netpathid.model.drivers import FEWEST_PATIENTS
from netpathid.model.novelty import BUDGET
from netpathid.numerics.false_discovery import SMALLEST_P, benjamini_hochberg

# Genes are listed up to this q, and their signals are put into words up to this p.
_LISTED_Q, _WORDED_P = 0.25, 0.01
# A known gene weighs a half, and one more for each TCGA type that it drives, up to this many.
_MOST_CANCERS = 5
# Splice variants activate about one oncogene in a hundred, and their p is raised by as much.
_RARELY_SPLICED = 100
# A pile of truncations, or of variants at known spots, is a second test of them, and costs this much.
_SECOND_TEST = 3
# Lymphocytes mutate and rearrange these on purpose.
_RECEPTOR_SEGMENTS = r"IG[HKL][VDJC]|IGH[GAME]\d?$|IGLL5|TR[ABDG][VJ]\d"


def call_drivers(screen: Screen, objections: pd.Series, most_q: float) -> pd.DataFrame:
    """`gene kind q confidence driver peak support` of the genes with any support.

    The known genes and the rest each have a part of the rate of false discoveries. Known genes that drive
    several of TCGA's cancers get more of theirs (weighted Benjamini-Hochberg). Any other gene must be free of
    `objections`.
    """
    genes, background, known = score_genes(screen), screen.background, screen.has_role()
    q, weights = np.ones(len(genes)), 0.5 + np.minimum(background.genes["cancers"], _MOST_CANCERS) * known
    parts = (known, 1 - BUDGET["genes"]), (~known, BUDGET["genes"] if known.any() else 1)
    for own, part in parts if len(screen.mutations.patients) >= FEWEST_PATIENTS else ():
        q[own] = np.minimum(
            benjamini_hochberg(genes["p"][own] * weights[own].mean() / weights[own]) / part, 1
        )
    # A gene that is on nobody's panel has no denominator.
    listed = (q <= max(_LISTED_Q, most_q)) & (background.genes["n_assayed"].to_numpy() > 0)
    listed[listed] = ~genes.index[listed].str.match(_RECEPTOR_SEGMENTS)
    genes, q = genes[listed], q[listed]
    spots = name_spots(screen.mutations, background, np.flatnonzero(listed))
    words = [_words(row, *own) for (_, row), own in zip(genes.iterrows(), spots, strict=True)]
    doubted = np.where(known, "", objections)[listed]
    words = [f"{own}; but {doubt}" if doubt else own for own, doubt in zip(words, doubted, strict=True)]
    table = {"gene": genes.index, "kind": "mutation", "q": q, "confidence": 1 - q, "peak": ""}
    return pd.DataFrame(table).assign(
        driver=(q <= most_q) & (doubted == ""), support=pd.Series(words, dtype=str)
    )


def score_genes(screen: Screen) -> pd.DataFrame:
    """Each gene's `p`, and its signals': `missense truncating splice spot known_spots truncating_spot`.

    Fisher's method joins the excess of missense variants, the excess of truncating ones, and the best hot
    spot. Truncation does not activate a gene, so an oncogene has two signals; its splice variants, which can
    skip an exon, may stand in for its missense ones.
    """
    background, spots, oncogene = screen.background, screen.spots, screen.has_role("oncogene")
    splices, truncations = background.total(SPLICE), background.total(SPLICE, NONSENSE, FRAMESHIFT)
    # About a quarter of truncations are at splice sites.
    share = (splices.sum() + 1) / (truncations.sum() + 4)
    splice = replace(background.truncating, observed=splices, expected=background.truncating.expected * share)
    piles = hot_spots(background, screen.has_role(), screen.has_role("suppressor")) * screen.lax[0]
    signals = pd.DataFrame(
        {
            "missense": background.missense.p(*screen.lax),
            "truncating": np.where(oncogene, 1, background.truncating.p(*screen.lax)),
            "splice": np.where(oncogene, _RARELY_SPLICED * splice.p(*screen.lax), 1),
            "spot": piles[0],
            "known_spots": np.where(spots.observed < PROVING_PILE, 1, _SECOND_TEST * spots.p(*screen.lax)),
            "truncating_spot": np.where(oncogene, 1, _SECOND_TEST * piles[1]),
        },
        background.genes.index,
    ).clip(upper=1)
    logs = np.log(signals)
    pairs = ("missense", "splice"), ("spot", "known_spots"), ("truncating", "truncating_spot")
    joined = sum(np.minimum(logs[first], logs[second]) for first, second in pairs)
    return signals.assign(p=np.maximum(chdtrc(np.where(oncogene, 4, 6), -2 * joined), SMALLEST_P))


def _words(signals: pd.Series, spot: str, truncating_spot: str) -> str:
    p = signals.drop("p")
    said = p.index[p <= max(_WORDED_P, p.min())]
    classes = " and ".join(name for name in ("truncating", "missense", "splice") if name in said)
    parts = (
        classes and f"excess of {classes} variants",
        f"hot spot at {spot}" if "spot" in said else "known_spots" in said and "variants at known hot spots",
        "truncating_spot" in said and f"recurring truncation at {truncating_spot}",
    )
    return "; ".join(part for part in parts if part)
