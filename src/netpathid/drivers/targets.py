"""Which gene a peak aims at.

A share of a cohort's peaks aim at a known gene, and the rest fall anywhere. An aimed peak picks a gene by
its weight and lands on or near it, which gives each peak and gene a likelihood ratio against chance. The
share is learnt from the cohort, with half of its prior at 0, so that peaks at random places name no gene.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netpathid.model.alterations import Assay
from netpathid.model.arrays import Booleans, Floats, Integers
from netpathid.model.gene_order import GeneOrder
from netpathid.model.peak_labels import ARM_END
from netpathid.model.tables.drivers import DRIVERS

_FITTING_ROLE = {"gain": "oncogene", "loss": "suppressor"}

# The numbers below are judgements, and were settled after seeing the targets of 16 TCGA cohorts.
# A gene's weight, against 1 for a fitting role. A role of `either` fits half of the time, and a role is
# seldom wrong. A mutated driver without a role could be of either kind, or a false call.
_EITHER, _AGAINST, _UNKNOWN = 0.5, 0.02, 0.2
# Most known genes are only ever mutated, so one that is known or seen to be hit is far likelier.
_FAVOURED = 10.0
# The chances that an aimed peak has its gene in the summit, in the wide peak, or anywhere within reach.
_IN_SUMMIT, _IN_WIDE, _NEARBY = 0.3, 0.4, 0.3
# An amplified enhancer, or a fragile site beside a gene, can draw the peak a megabase away.
_REACH = 1_500_000
# The share of aimed peaks is integrated over this grid.
_SHARES = np.linspace(0.025, 0.975, 20)
# -log10 q: that of a usual peak, and the range outside which it mostly tells the cohort's size.
_USUAL_SURPRISE, _SURPRISES = 5, (1, 50)
# About one gene in 50 is known, so a peak with more genes than this often holds one by chance.
_FEW_GENES = 25
# Genes this close, and altered in nearly the same number, are hit together and cannot be told apart.
_ONE_LOCUS, _AS_OFTEN = 500_000, 0.85
# Just under 1, so that such a neighbour is listed after the likeliest gene.
_NEARLY = 0.999
# A driver recurs: in so many patients, or in this share of a small cohort.
_FEWEST_PATIENTS, _LEAST_SHARE = 3, 0.1
# The genes of a smaller panel were chosen for being targets, and say nothing about chance.
_SMALLEST_PANEL = 100
# Odds of four to one make a driver, and one to four a row in the table.
_CONFIDENT, _LISTED = 0.8, 0.2
# A peak that no known gene explains is worth a look if it points to few genes and is far from chance.
_CANDIDATE_GENES, _CANDIDATE_Q = 3, 1e-3
_LIMITS = ("wide_start", "wide_end", "peak_start", "peak_end")
_COLUMNS = ["gene", "kind", "q", "confidence", "driver", "peak", "support"]


@dataclass(frozen=True, eq=False)
class Prior:
    """Known genes' `roles`, the direction of those `established` as amplified or deleted, and the cohort's
    `mutated` drivers."""

    roles: pd.Series
    established: pd.Series
    mutated: Collection[str] = ()

    def weights(self, genes: pd.Index, direction: str) -> Floats:
        by_role = {
            "either": _EITHER,
            "oncogene": _AGAINST,
            "suppressor": _AGAINST,
            _FITTING_ROLE[direction]: 1,
        }
        # Genes that are not in the order go to a spare last place.
        weights = np.zeros(len(genes) + 1)
        weights[genes.get_indexer(self.roles.index)] = self.roles.map(by_role).to_numpy(float)
        mutated = genes.get_indexer(list(self.mutated))
        weights[mutated] = _FAVOURED * np.where(weights[mutated] > 0, weights[mutated], _UNKNOWN)
        weights[genes.get_indexer(self.established.index[self.established == direction])] = _FAVOURED
        return weights[:-1]


def name_targets(peaks: pd.DataFrame, order: GeneOrder, prior: Prior, assay: Assay | None) -> pd.DataFrame:
    """Rows of `Evidence.support` for the genes that the peaks may aim at, likeliest first.

    Flagged peaks aim at none, except that the end of an arm may hold a driver.
    """
    peaks = peaks[peaks["flag"].isin(["", ARM_END]) & ~peaks["arm_wide"]]
    weights = {direction: prior.weights(order.genes, direction) for direction in _FITTING_ROLE}
    limits = [order.position(peaks["chrom"], peaks[name]) for name in _LIMITS]
    nearby = [_ratios(order, *own) for own in zip(*limits, strict=True)]
    ratios = [
        ratio * weights[direction][genes] / (weights[direction].sum() or 1)
        for (genes, ratio, _), direction in zip(nearby, peaks["direction"], strict=True)
    ]
    chances, rows = aimed_chances(np.array([own.sum() for own in ratios]), _strength(peaks)), []
    established = prior.established.to_dict()
    for peak, (genes, _, gaps), own, chance in zip(peaks.itertuples(), nearby, ratios, chances, strict=True):
        possible = (own > 0) & (chance >= _LISTED)
        genes, gaps, own = genes[possible], gaps[possible], own[possible]
        names, fitting = order.genes[genes].to_numpy(object), weights[peak.direction][genes] >= 1
        altered = _altered(names, peak.direction, assay)
        rank = fitting * np.array([1 + (established.get(gene) == peak.direction) for gene in names])
        # On a panel, a peak of few genes may span several amplicons.
        held = (rank == 2) & (gaps == 0) & (peak.n_genes <= _FEW_GENES)
        confidence = chance * _standing(order.starts[genes], order.ends[genes], own, rank, altered, held)
        # Among many genes or at an arm's end, a fitting role alone makes a guess: even odds at most.
        vague = peak.n_genes > _FEW_GENES or peak.flag == ARM_END
        confidence /= 1 + vague * (weights[peak.direction][genes] <= 1)
        for gene, sure, gap in zip(names, confidence, gaps, strict=True):
            if sure >= (_CONFIDENT if peak.flag else _LISTED):
                words = _words(peak, gap) + ("; also a mutated driver" if gene in prior.mutated else "")
                rows.append((gene, peak.direction, peak.q, sure, sure >= _CONFIDENT, peak.peak, words))
        pointed = peak.n_genes <= _CANDIDATE_GENES and not peak.nearest and not peak.flag
        if pointed and peak.q <= _CANDIDATE_Q and chance < 1 - chance:
            # The peak's genes share its chance with "none of them".
            words, share = f"{_words(peak, 0)} that no known gene explains", (1 - chance) / (1 + peak.n_genes)
            held = filter(None, peak.genes.split(","))
            rows += [(gene, peak.direction, peak.q, share, False, peak.peak, words) for gene in held]
    types = {name: DRIVERS.columns[name][0] for name in _COLUMNS}
    support = pd.DataFrame(rows, columns=_COLUMNS).astype(types)
    support = support.sort_values(["confidence", "gene"], ascending=[False, True])
    return support.drop_duplicates(["gene", "kind"]).reset_index(drop=True)


def _strength(peaks: pd.DataFrame) -> Floats:
    """A factor on each peak's odds of being aimed: more if it is significant, less if it holds many genes."""
    significance = peaks["minus_log10_q"].fillna(_USUAL_SURPRISE).clip(*_SURPRISES) / _USUAL_SURPRISE
    return (significance * (_FEW_GENES / peaks["n_genes"].clip(lower=_FEW_GENES))).to_numpy()


def _ratios(
    order: GeneOrder, start: int, end: int, first: int, last: int
) -> tuple[Integers, Floats, Integers]:
    """The genes near a wide peak, how much likelier it is if aimed at each than by chance, and their gaps.

    Chance places a peak evenly along the bases or evenly among the genes, whichever explains it better.
    """
    gaps = np.maximum(np.maximum(order.starts - end, start - order.ends), 0)
    genes = np.flatnonzero(gaps < _REACH)
    genes = genes[order.chromosome_at(order.starts[genes]) == order.chromosome_at(start)]
    gaps, lengths = gaps[genes], order.ends[genes] - order.starts[genes] + 1
    in_summit = (order.starts[genes] <= last) & (order.ends[genes] >= first)
    density = _IN_SUMMIT * in_summit / (last - first + lengths) + _IN_WIDE * (gaps == 0) / (
        end - start + lengths
    )
    density += _NEARBY * (1 - gaps / _REACH) / (end - start + lengths + _REACH)
    by_chance = max(1 / order.length, density.sum() / max(len(order.genes), _SMALLEST_PANEL))
    return genes, density / by_chance, gaps


def aimed_chances(ratios: Floats, strength: Floats) -> Floats:
    """The chance that each peak is aimed, from its likelihood ratio and a factor on its prior odds."""
    odds = (_SHARES / (1 - _SHARES))[:, None] * strength
    likelihood = np.log((1 + odds * ratios) / (1 + odds)).sum(axis=1) - np.log(len(_SHARES))
    posterior = np.exp(likelihood - np.logaddexp.reduce(likelihood, initial=0))
    return posterior @ (odds * ratios / (1 + odds * ratios))


def _altered(genes: np.ndarray, direction: str, assay: Assay | None) -> Floats:
    """The patients in whom each gene is altered, or 0 if they are too few to speak of; all 1 if unknown."""
    if assay is None:
        return np.ones(len(genes))
    counts = assay.count(genes, direction).astype(float)
    return counts * (counts >= min(_FEWEST_PATIENTS, _LEAST_SHARE * len(assay.patients)))


def _standing(
    starts: Integers, ends: Integers, ratios: Floats, rank: Integers, altered: Floats, held: Booleans
) -> Floats:
    """Each gene against the peak's likeliest, from 0 to 1, so that equals do not cancel each other.

    A close or `held` gene of the same `rank` or higher is nearly an equal, unless clearly fewer have it.
    """
    ratios = ratios * altered
    if not ratios.any():
        return ratios
    best = ratios.argmax()
    close = np.maximum(starts - ends[best], starts[best] - ends) <= _ONE_LOCUS
    equal = (close | held) & (rank >= max(1, rank[best])) & (altered >= _AS_OFTEN * altered[best])
    return np.maximum(ratios / ratios[best], _NEARLY * equal)


def _words(peak: Any, gap: int) -> str:
    place = f"{-(-gap // 1000):,} kb from" if gap else "in"
    genes = "" if peak.nearest else f" ({peak.n_genes} gene{'s' * (peak.n_genes != 1)})"
    return f"{place} a recurrent {peak.direction} at {peak.cytoband}{genes}"


def with_targets(peaks: pd.DataFrame, support: pd.DataFrame) -> pd.DataFrame:
    """The peaks with their `target`. One that has a target loses any flag."""
    named = support[support["driver"]].groupby("peak")["gene"].agg(",".join)
    targets = named.reindex(peaks["peak"]).fillna("").to_numpy()
    return peaks.assign(target=targets, flag=peaks["flag"].where(targets == "", ""))
