"""Segments from a gene panel, whose probes lie close together in a few genes and megabases apart elsewhere.

The GISTIC2 method misreads them: each gene's own bias recurs as a peak with shared breakpoints, and every
peak lies at a cancer gene. So a panel's peaks come from its genes' calls, and are judged among those genes.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from netpathid.model.arrays import Integers
from netpathid.model.genome import Genome
from netpathid.model.regions import chromosome_numbers, locate
from netpathid.peaks.copy_number import Measurements
from netpathid.peaks.markers import Markers
from netpathid.peaks.steps import distinct, running_total

# A panel leaves such a gap at half of its breakpoints; arrays and exomes do at one in fifty, or fewer.
_WIDE_GAP, _WIDE_SHARE = 500_000, 0.25
# Genes hold 65 to 90% of a panel's breakpoints. They hold under half of an array's, however coarse it is.
_IN_GENES = 0.6


def is_from_panel(table: pd.DataFrame, genome: Genome) -> bool:
    """Whether many neighbouring segments lie far apart, centromeres aside, and most ends lie in genes."""
    numbers = chromosome_numbers(genome.chromosomes, table["chrom"])
    start, end, sample = table["start"].to_numpy(), table["end"].to_numpy(), table["sample"].cat.codes
    centromere = genome.chromosomes["centromere"].to_numpy()[numbers[1:]]
    on_one_arm = (end[:-1] > centromere) == (start[1:] > centromere)
    gaps = (start[1:] - end[:-1])[on_one_arm & (np.diff(numbers) == 0) & (np.diff(sample) == 0)]
    if (gaps >= _WIDE_GAP).sum() <= _WIDE_SHARE * len(gaps):
        return False
    first, stop, probes = _probes_in_genes(table, genome)
    return bool((running_total(first, stop, None, probes) > 0).mean() >= _IN_GENES)


def panel_calls(measured: Measurements, table: pd.DataFrame) -> pd.DataFrame:
    """The calls of 2 and -2, and else 0, in the genes with a probe: some segment starts or ends there."""
    first, stop, _ = _probes_in_genes(table, measured.genome)
    names, (gene, sample, sign) = measured.gene_intervals[0], measured.deep_calls
    probed = names.isin(measured.genome.genes["gene"][stop > first])
    calls, rows = np.zeros((probed.sum(), len(measured.patients)), np.int8), probed[gene]
    calls[probed.cumsum()[gene[rows]] - 1, sample[rows]] = 2 * sign[rows]
    return pd.DataFrame(calls, names[probed], measured.patients)


def _probes_in_genes(table: pd.DataFrame, genome: Genome) -> tuple[Integers, Integers, int]:
    numbers = chromosome_numbers(genome.chromosomes, table["chrom"])
    ends = distinct(*(locate(numbers, table[side])[numbers >= 0] for side in ("start", "end")))
    return *Markers.on(genome.chromosomes, ends).inside(genome.genes), len(ends)
