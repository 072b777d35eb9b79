"""Groups of patients that are alike in what makes lesions meet or miss for reasons other than selection."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netpathid.model.cohort import Mutations
from netpathid.modules.alterations import MUTATION, NOT_ASSAYED, Alterations

_BAND_RATIO = 1.5
_NEIGHBOUR_BASES = 1_000_000
# Small counts can tie at both quartiles, which would make outliers of ordinary patients.
_SMALLEST_LOG_SPREAD = np.log(1.5)


@dataclass(frozen=True, eq=False)
class Stratifier:
    """Makes the strata for any set of lesions.

    Attributes
    ----------
    marks
        Rows by patients: the alterations that count towards burden.
    burden
        Each patient's marks and silent variants.
    labels
        A number for each patient's combination of the user's labels.
    by_burden
        Whether to match on burden at all.
    """

    marks: NDArray[np.bool_]
    burden: NDArray[np.int64]
    labels: NDArray[np.int64]
    hypermutated: NDArray[np.bool_]
    by_burden: bool

    @classmethod
    def build(
        cls, rows: Alterations, mutations: Mutations | None, labels: pd.DataFrame, by_burden: bool
    ) -> Stratifier:
        """Burden is the mutated genes and silent variants or, without a MAF, the runs of altered genes."""
        if mutations is None:
            marks, silent = _run_starts(rows), 0
        else:
            marks = rows.codes == MUTATION
            variants = mutations.variants
            counts = variants.loc[~variants["nonsilent"], "patient"].value_counts()
            silent = counts.reindex(rows.patients, fill_value=0).to_numpy()
        burden = marks[marks.any(axis=1)].sum(axis=0) + silent
        codes = [pd.factorize(column, sort=True)[0] for _, column in labels.items()]
        groups = _number_combinations(np.zeros_like(burden), *codes)
        peers = _number_combinations(groups, -(rows.codes[rows.with_gaps] == NOT_ASSAYED).sum(axis=0))
        return cls(marks, burden, groups, _outliers(burden, peers) & by_burden, by_burden)

    def background(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """Burden without the rows that are to be tested.

        Among patients with the same total, any two parts of that total exclude each other a little.
        """
        return self.burden - self.marks[rows].sum(axis=0)

    def groups(self, assayed: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Number the patients' combinations of labels and assayed lesions.

        A lesion is then assayed in all of a group or in none of it. In the second case its count there is 0,
        so the group adds nothing to its tests.
        """
        return _number_combinations(self.labels, *np.packbits(assayed[~assayed.all(axis=1)], axis=0))

    def strata(self, assayed: NDArray[np.bool_], burden: NDArray[np.int64]) -> NDArray[np.int64]:
        """Split the groups into bands of burden, each 1.5 times the last, and set the hypermutated apart.

        Quantiles would leave most of a skewed cohort's variation inside the top one.
        """
        # Counts that vary no more than Poisson counts say nothing about a patient.
        if not self.by_burden or burden.var() <= burden.mean():
            return _number_combinations(self.groups(assayed), self.hypermutated)
        bands = np.round(np.log((1 + burden) / (1 + np.median(burden))) / np.log(_BAND_RATIO))
        return _number_combinations(self.groups(assayed), self.hypermutated, bands)


def _number_combinations(*columns: NDArray) -> NDArray[np.int64]:
    numbers = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        values = column.astype(np.int64) - int(column.min())
        numbers = np.unique(numbers * (values.max() + 1) + values, return_inverse=True)[1]
    return numbers


def _outliers(burden: NDArray[np.int64], peers: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Patients whose log burden is above Q3 + 3·IQR of their peers'.

    Small counts have a wide IQR in logs by chance alone, which would hide every outlier. So where the
    quartiles are about as close as those of Poisson counts, a burden above 2·Q3 + 4 is enough.
    """
    logs = pd.Series(np.log1p(burden))
    lower, upper = (logs.groupby(peers).transform("quantile", share) for share in (0.25, 0.75))
    far_out = logs > upper + 3 * np.maximum(upper - lower, _SMALLEST_LOG_SPREAD)
    low, high = np.expm1(lower), np.expm1(upper)
    like_poisson = high - low <= 2 * np.sqrt(1 + (low + high) / 2)
    return (far_out | (like_poisson & (burden > np.round(2 * high + 4)))).to_numpy()


def _run_starts(rows: Alterations) -> NDArray[np.bool_]:
    """The alterations that do not continue from the previous gene, so that an amplicon counts once."""
    placed = rows.table.dropna(subset="start").sort_values(["kind", "chrom", "start", "event"])
    order = placed.index.to_numpy()
    follows = (placed.groupby(["kind", "chrom"])["start"].diff() < _NEIGHBOUR_BASES).to_numpy()
    # In a table of genes, the rows without a place are non-coding genes inside the same runs.
    marks = rows.altered & (2 * len(placed) <= len(rows))
    marks[order] = rows.altered[order]
    marks[order[follows]] &= ~rows.altered[order[np.flatnonzero(follows) - 1]]
    return marks
