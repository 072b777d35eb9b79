"""The members of a set vary together, so their scores are not independent evidence."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import ndtr, ndtri

from netpathid.model.arrays import Floats, Integers
from netpathid.pathways.convolution import Tails

USUAL_CORRELATION = 0.01
"""The mean correlation within a set that limma assumes. It will do beside a permutation of the samples."""
LEAST_CORRELATION = 0.05
"""Without samples, however little a network shows: 1 set in 100 exceeds this in leukaemia arrays."""
MOST_CORRELATION = 0.4
"""No shuffle of seven cohorts' labels showed more. Beyond it, the neighbours share a real change."""
# In standard deviations: the least, in quarters, at which shuffled labels gave calls in at most a tenth of
# runs in each of seven cohorts.
_SHARED_SHIFT = 1.75


def assume_correlation(tails: Tails, reach: sparse.csr_array, correlation: float) -> Tails:
    """Widen the null by the factor 1 + (m - 1)ρ in variance, after Wu and Smyth (2012).

    Parameters
    ----------
    reach
        Sets by the measured genes: w.
    """
    return _weaken(tails, 0.0, np.sqrt(1 + _other_genes(reach) * correlation))


def allow_shared_shift(tails: Tails, reach: sparse.csr_array, correlation: float) -> Tails:
    """Test what is left of each set's z beyond a shift that its genes may share by chance.

    That shift has the variance (m - 1)ρ. A few sets have many times the mean ρ, and a null wide enough for
    them would find little. Their shift is bounded, though, so a margin keeps more power.
    """
    return _weaken(tails, _SHARED_SHIFT * np.sqrt(_other_genes(reach) * correlation), 1.0)


def neighbour_correlation(operator: sparse.csr_array, columns: Integers, levels: Integers) -> float:
    """Moran's I of the genes' levels over the edges, which shows how much co-expression is in these scores.

    Parameters
    ----------
    columns
        Each measured gene's place in the network, or -1.
    """
    edges, levels = operator[columns[columns >= 0]][:, columns[columns >= 0]], levels[columns >= 0]
    centred, scale = levels - levels.mean(), levels.var() * edges.sum()
    return float(centred @ edges @ centred / scale) if scale else 0.0


def _other_genes(reach: sparse.csr_array) -> Floats:
    """m - 1. Genes count unequally, so m is their effective number, (Σw)² / Σw²."""
    genes = reach.sum(axis=1) ** 2 / np.maximum(reach.power(2).sum(axis=1), np.finfo(float).tiny)
    return np.maximum(genes - 1, 0)


def _weaken(tails: Tails, margin: Floats | float, width: Floats | float) -> Tails:
    # Rounding can take a convolved p past 1, which has no normal score.
    p = np.minimum(tails[1:], 1)
    return Tails(tails.z / width, *np.maximum(p, ndtr((ndtri(p) + margin) / width)))


def permute_samples(tails: Tails, reach: sparse.csr_array, scores: NDArray[np.float32]) -> Tails:
    """Also require a set to stand out against relabellings of the samples, which keep all correlation.

    Each set's T = Σ w × score is standardised over the labellings. All sets' values then form one null, as in
    GSEA, so that p can be far smaller than one over the number of labellings.

    Parameters
    ----------
    scores
        Genes by labellings, the real one first.
    """
    sums: Floats = reach.astype(np.float32) @ scores
    sums -= sums.mean(axis=1, keepdims=True)
    sums /= np.maximum(sums.std(axis=1, keepdims=True), np.finfo(np.float32).tiny)
    z, null = sums[:, 0], np.sort(sums, axis=None)
    p = 1 - np.searchsorted(null, z) / len(null)
    return Tails.weakest([tails, Tails(z, p, p)])
