"""The default test of mutations and gene scores: genes trade scores with genes that are like them."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse

from netpathid.model.arrays import Floats, Integers
from netpathid.model.labels import places
from netpathid.numerics.strata import stratify
from netpathid.pathways.convolution import Tails, Terms, sum_tails

_LEVELS = 32
_WEIGHT_STEPS = 250
# The worth of one level, for a gene that has all of a set's weight.
_GAIN = 8


def exchange_test(
    reach: sparse.csr_array, degrees: pd.Series, genes: pd.DataFrame, left_out: pd.Series
) -> Tails:
    """Test T = Σ reach × evidence, when each gene draws its evidence from measured genes that are like it.

    p is the larger of two: with genes of the same stratum, and with genes of similar degree, because
    well-studied genes tend to score higher. Draws are with replacement, which makes the terms independent.

    Parameters
    ----------
    degrees
        The number of edges of each gene of the network.
    genes
        `locus gene evidence stratum`, for every measured gene.
    left_out
        For each set, the locus to leave out of `p_without`.
    """
    levels, columns = grade(genes["evidence"].to_numpy()), places(genes["gene"], degrees.index)
    row_of = np.full(len(degrees) + 1, -1)
    row_of[columns] = np.arange(len(columns))
    starts, rows, weights = _weigh(reach, row_of)
    # A set has a gene once at most.
    dropped = np.flatnonzero(rows == np.repeat(places(left_out, genes["locus"]), np.diff(starts)))
    last = np.full(reach.shape[0], -1)
    last[np.searchsorted(starts, dropped, side="right") - 1] = dropped
    observed = levels[rows]
    values = np.outer(np.linspace(0, _GAIN, _WEIGHT_STEPS + 1), np.arange(_LEVELS + 1)).round()
    by_degree = stratify(pd.DataFrame({"degree": np.append(degrees, 0)[columns]}))
    tests = []
    for strata in (genes["stratum"].to_numpy(), by_degree):
        counts = np.zeros((strata.max() + 1, _LEVELS + 1))
        np.add.at(counts, (strata, levels), 1)
        chances = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        terms = Terms(starts, strata[rows], weights, observed, last)
        tests.append(sum_tails(terms, chances, values.astype(np.int64)))
    return Tails.weakest(tests)


def _weigh(reach: sparse.csr_array, row_of: Integers) -> tuple[Integers, Integers, Integers]:
    """Where each set's terms start, and each term's gene and whole weight, among the measured genes."""
    weights = reach.astype(np.float32)
    weights.data *= (row_of >= 0)[weights.indices]
    norms = np.sqrt(weights.power(2).sum(axis=1))
    weights.data = np.round(
        weights.data / np.repeat(norms + (norms == 0), np.diff(weights.indptr)) * _WEIGHT_STEPS
    )
    weights.eliminate_zeros()
    return weights.indptr, row_of[weights.indices], weights.data.astype(np.int64)


def grade(evidence: Floats) -> Integers:
    """Levels that follow ordinary values in proportion and outliers by their logarithm, in any unit."""
    excess = np.maximum(evidence - np.quantile(evidence, 0.1), 0)
    if not excess.any():
        return np.zeros(len(evidence), np.int64)
    typical = np.quantile(excess[excess > 0], 0.9)
    tempered = np.arcsinh(np.minimum(excess / typical, 50))
    return np.round(tempered / tempered.max() * _LEVELS).astype(np.int64)
