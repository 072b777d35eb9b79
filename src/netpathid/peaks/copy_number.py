"""What the peaks stage hands to later stages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from netpathid.model.arrays import Floats, Integers
from netpathid.model.gene_order import GeneOrder, gene_order
from netpathid.model.genome import Genome
from netpathid.model.options.peaks import PeakOptions
from netpathid.peaks.gene_values import Grade, call_cutoffs, gene_blocks, threshold_calls
from netpathid.peaks.profiles import SIGNS, Profiles
from netpathid.peaks.steps import Steps


@dataclass(frozen=True, eq=False)
class Measurements:
    """What segments add to peaks. The profiles' samples are in the order of `patients`."""

    patients: pd.Index
    profiles: Profiles
    options: PeakOptions
    arm_values: Floats
    minus_log10_q: Mapping[str, Steps]


@dataclass(frozen=True, eq=False)
class CopyNumber:
    """One cohort's peaks and, if it has segments, its patients' copy number. The methods need segments.

    Attributes
    ----------
    chromosomes
        Those that were analysed, in genome order.
    peaks, arms
        The cohort's rows of the tables of those names.
    """

    cohort: str
    genome: Genome
    chromosomes: tuple[str, ...]
    peaks: pd.DataFrame
    arms: pd.DataFrame
    measurements: Measurements | None = None

    @property
    def patients(self) -> pd.Index:
        """The patients that were analysed, sorted; none without segments."""
        return pd.Index([], dtype=str) if self.measurements is None else self.measurements.patients

    @property
    def order(self) -> GeneOrder:
        """Where its peaks could have been."""
        return gene_order(self.genome, self.chromosomes)

    def values(self, regions: pd.DataFrame) -> pd.DataFrame:
        """Centred and capped log2 ratios: regions (`chrom start end`) of analysed chromosomes by patients."""
        profiles = self._measured.profiles
        blocks = self._blocks(profiles.log2, np.arange(len(regions)), *profiles.markers.covering(regions))
        return self._table(blocks, regions.index)

    def gene_calls(self) -> pd.DataFrame:
        """Genes by patients: GISTIC2's calls, from -2 for a deep deletion to 2 for an amplification."""
        measured, (names, *intervals) = self._measured, self.gene_intervals
        cutoffs = call_cutoffs(measured.arm_values, measured.options)

        def call(values: Floats, samples: Integers) -> np.ndarray:
            return threshold_calls(values, cutoffs.iloc[samples], measured.options)

        return self._table(self._blocks(measured.profiles.copies, *intervals, grade=call), names)

    def gene_summary(self) -> pd.DataFrame:
        """Each gene's highest `frequency`, `amplitude` and `minus_log10_q`, after `gain_` and `loss_`."""
        measured, (names, gene, starts, stops) = self._measured, self.gene_intervals
        columns = {}
        for direction in SIGNS:
            tracks = {
                "frequency": measured.profiles.frequency(measured.options, direction),
                "amplitude": measured.profiles.amplitude(measured.options, direction),
                "minus_log10_q": measured.minus_log10_q.get(direction),
            }
            for name, track in tracks.items():
                columns[f"{direction}_{name}"] = np.nan if track is None else track.maxima(starts, stops)
        return pd.DataFrame(columns).groupby(gene).max().set_axis(names)

    @property
    def _measured(self) -> Measurements:
        if self.measurements is None:
            raise ValueError(f"The cohort {self.cohort!r} has peaks but no segments.")
        return self.measurements

    @cached_property
    def gene_intervals(self) -> tuple[pd.Index, Integers, Integers, Integers]:
        """The genes' names, and the gene and the markers of each of their rows."""
        markers, rows = self._measured.profiles.markers, self.genome.genes
        rows = rows[markers.holds(rows)]
        numbers, names = pd.factorize(rows["gene"].astype(str), sort=True)
        return names.rename("gene"), numbers, *markers.around(rows)

    def _blocks(self, steps: Steps, *intervals: Integers, **grading: Grade) -> Iterator[np.ndarray]:
        owner, starts, stops = intervals
        measured = self._measured
        return gene_blocks(
            steps, measured.profiles, owner, starts, stops, measured.options.gene_collapse, **grading
        )

    def _table(self, blocks: Iterable[np.ndarray], index: pd.Index) -> pd.DataFrame:
        values = np.concatenate(list(blocks) or [np.empty((0, len(self.patients)))])
        return pd.DataFrame(values, index, self.patients, copy=False)
