"""Where regions lie in a genome, and which genes they hold."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from netpathid.model.arrays import Booleans, Floats, Integers
from netpathid.model.genome import Genome
from netpathid.model.labels import places

# Longer than any chromosome, yet short enough that half positions stay exact in a double.
CHROMOSOME_SPAN = 2.0**36


def chromosome_numbers(chromosomes: pd.DataFrame, names: pd.Series) -> Integers:
    """The row of each name in a table of chromosomes, or -1."""
    return places(names, chromosomes.index)


def locate(numbers: ArrayLike, positions: ArrayLike) -> Floats:
    """One number for a chromosome and a position on it, which sorts in genome order."""
    return np.asarray(numbers) * CHROMOSOME_SPAN + np.asarray(positions, dtype=np.float64)


def genes_in(
    genome: Genome, chroms: pd.Series, starts: pd.Series, ends: pd.Series, wholly: bool = False
) -> tuple[list[Integers], Booleans]:
    """The rows of `genome.genes` that overlap each region, or lie `wholly` in it, in order of start.

    A region without any gets the nearest row, and is flagged.
    """
    numbers = chromosome_numbers(genome.chromosomes, genome.genes["chrom"])
    first, last = genome.genes["start"].to_numpy(), genome.genes["end"].to_numpy()
    order = np.argsort(locate(numbers, first), kind="stable")
    bounds = np.searchsorted(numbers[order], np.arange(len(genome.chromosomes) + 1))
    found, nearest = [], []
    for number, start, end in zip(chromosome_numbers(genome.chromosomes, chroms), starts, ends, strict=True):
        rows = order[bounds[number] : bounds[number + 1]]
        distance = np.maximum(first[rows], start) - np.minimum(last[rows], end)
        inside = (first[rows] >= start) & (last[rows] <= end) if wholly else distance <= 0
        nearest.append(len(rows) > 0 and not inside.any())
        found.append(rows[[np.argmin(distance)]] if nearest[-1] else rows[inside])
    return found, np.array(nearest, dtype=np.bool_)
