"""Which genes are mutated more than chance allows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from netpathid.drivers.background import Background, Counts, fit_background, upper_tail
from netpathid.drivers.hot_spots import hot_spots, name_spots
from netpathid.drivers.variants import FRAMESHIFT, NONSENSE, SILENT, SPLICE
from netpathid.model.arrays import Booleans, Floats
from netpathid.model.cohort import Mutations
from netpathid.model.drivers import FEWEST_PATIENTS
from netpathid.model.labels import among
from netpathid.numerics.false_discovery import SMALLEST_P, benjamini_hochberg

_LISTED_Q, _WORDED_P, _MOST_CANCERS = 0.25, 0.01, 5
# Lymphocytes mutate and rearrange these on purpose.
_RECEPTOR_SEGMENTS = r"IG[HKL][VDJC]|IGH[GAME]\d?$|IGLL5|TR[ABDG][VJ]\d"


def mutated_drivers(
    mutations: Mutations, rates: pd.DataFrame, roles: pd.Series, q: float, patients: pd.Index | None = None
) -> pd.DataFrame:
    """`gene kind q confidence driver peak support` for the cohort, or for some of its patients."""
    if patients is not None:
        kept = mutations.patients.intersection(patients).sort_values()
        variants = mutations.variants[mutations.variants["patient"].isin(kept)]
        mutations = replace(mutations, variants=variants, patients=kept)
    return call_drivers(mutations, fit_background(mutations, rates), roles, q)


def call_drivers(
    mutations: Mutations, background: Background, roles: pd.Series, most_q: float
) -> pd.DataFrame:
    """The genes with any support. q is computed within the known genes and within the rest.

    Known genes that drive several of TCGA's cancers get more of the budget (weighted Benjamini-Hochberg).
    """
    genes = score_genes(background, roles)
    known, q = genes.index.isin(roles.index), np.ones(len(genes))
    weights = 0.5 + np.minimum(background.genes["cancers"], _MOST_CANCERS) * known
    for own in (known, ~known) if len(mutations.patients) >= FEWEST_PATIENTS else ():
        q[own] = benjamini_hochberg(genes["p"][own] * weights[own].mean() / weights[own])
    # A gene that is on nobody's panel has no denominator.
    listed = (q <= max(_LISTED_Q, most_q)) & (background.genes["n_assayed"].to_numpy() > 0)
    listed[listed] = ~genes.index[listed].str.match(_RECEPTOR_SEGMENTS)
    genes, q = genes[listed], q[listed]
    spots = name_spots(mutations, background, np.flatnonzero(listed))
    words = [_words(row, *own) for (_, row), own in zip(genes.iterrows(), spots, strict=True)]
    table = {"gene": genes.index, "kind": "mutation", "q": q, "confidence": 1 - q, "driver": q <= most_q}
    return pd.DataFrame(table).assign(peak="", support=pd.Series(words, dtype=str))


def score_genes(background: Background, roles: pd.Series) -> pd.DataFrame:
    """Each gene's `p`, and those of its signals: `missense truncating splice spot truncating_spot`.

    Fisher's method joins the excess of missense variants, the excess of truncating ones, and the best hot
    spot. Truncation does not activate a gene, so an oncogene has two signals; its splice variants, which can
    skip an exon, may stand in for its missense ones.
    """
    known, oncogene, suppressor = (
        among(background.genes.index, own.index)
        for own in (roles, roles[roles == "oncogene"], roles[roles == "suppressor"])
    )
    factor, dispersion = _silent_excess(background, known)
    splices, truncations = background.total(SPLICE), background.total(SPLICE, NONSENSE, FRAMESHIFT)
    share = (splices.sum() + 1) / (truncations.sum() + 4)
    splice = replace(background.truncating, observed=splices, expected=background.truncating.expected * share)

    def excess(counts: Counts) -> Floats:
        return upper_tail(counts.observed, counts.expected * factor, counts.dispersion + dispersion)

    spot, truncating_spot = np.minimum(hot_spots(background, known, suppressor) * factor, 1)
    signals = pd.DataFrame(
        {
            "missense": excess(background.missense),
            "truncating": np.where(oncogene, 1, excess(background.truncating)),
            "splice": np.where(oncogene, np.minimum(100 * excess(splice), 1), 1),
            "spot": spot,
            "truncating_spot": np.where(oncogene, 1, np.minimum(3 * truncating_spot, 1)),
        },
        background.genes.index,
    )
    logs = np.log(signals)
    joined = np.minimum(logs["missense"], logs["splice"]) + logs["spot"]
    joined += np.minimum(logs["truncating"], logs["truncating_spot"])
    return signals.assign(p=np.maximum(chdtrc(np.where(oncogene, 4, 6), -2 * joined), SMALLEST_P))


def _silent_excess(background: Background, known: Booleans) -> tuple[Floats, Floats]:
    """The factor by which each gene's silent variants raise its rate, and the dispersion that this adds.

    Some pipelines relax their filters in cancer genes, which then have too many variants of every class. So
    silent variants are modelled within the known genes and within the rest. A sound call set has factor 1.
    """
    silent, factor, dispersion = background.total(SILENT), np.ones(len(known)), np.zeros(len(known))
    chance = background.missense.expected * silent.sum() / (background.missense.expected.sum() or 1)
    for own in (known, ~known):
        mean = max((silent[own].sum() + 10) / (chance[own].sum() + 10), 1)
        observed, expected = silent[own], chance[own] * mean
        shape = 1 / max(((observed - expected) ** 2 - observed).sum() / (expected @ expected + 20), 1e-3)
        factor[own] = np.maximum(mean * (shape + observed) / (shape + expected), 1)
        # Such variants fall on listed sites, not evenly on the classes, so a large factor is a rough one.
        dispersion[own] = 1 / (shape + observed) + (np.log(factor[own]) / 2) ** 2
    return factor, dispersion


def _words(signals: pd.Series, spot: str, truncating_spot: str) -> str:
    p = signals.drop("p")
    said = p.index[p <= max(_WORDED_P, p.min())]
    classes = " and ".join(name for name in ("truncating", "missense", "splice") if name in said)
    parts = (
        classes and f"excess of {classes} variants",
        "spot" in said and f"hot spot at {spot}",
        "truncating_spot" in said and f"recurring truncation at {truncating_spot}",
    )
    return "; ".join(part for part in parts if part)
