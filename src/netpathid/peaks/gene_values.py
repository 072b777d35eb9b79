"""Each sample's copy number in genes or other regions, and GISTIC2's calls from -2 to 2."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netpathid.model.arrays import Floats, Integers
from netpathid.model.options.peaks import Collapse, PeakOptions
from netpathid.peaks.profiles import Profiles
from netpathid.peaks.steps import Steps, distinct, expand, group_starts, weighted_medians

_BLOCK_BYTES, _BLOCK_SAMPLES = 32_000_000, 500
# In copies: what no copy left, and six copies, come to in a sample that is a quarter tumour.
_DEEP = -0.5, 1
# The twofold changes from which clinical laboratories report a gene: a panel's few probes stray further.
_DEEP_ON_PANEL = -1, 2
# Where purity is allowed for, the loss of one copy of two is plainly no more than that.
_DEEP_IN_COPIES = -1.2, 2

Grade = Callable[[Floats, Integers], NDArray]


def gene_blocks(
    steps: Steps,
    profiles: Profiles,
    gene: Integers,
    starts: Integers,
    stops: Integers,
    how: Collapse,
    grade: Grade = lambda values, samples: values,
) -> Iterator[NDArray]:
    """Genes by samples, some genes at a time: the value of `steps` over the union of each gene's intervals.

    `gene` gives each interval's gene, numbered from 0. Most cells are one step's value. Only those where a
    sample has a breakpoint inside the gene are worked out. `grade` turns samples' values into cells.
    """
    markers, samples = len(profiles.markers), len(profiles.samples)
    gene, starts, stops = _united(gene, starts, stops, markers)
    bounds = np.append(group_starts(gene), len(gene))
    step_sample, step_start = np.divmod(steps.starts, markers)
    by_start = np.argsort(step_start)
    graded = grade(steps.values, step_sample)
    breakpoints, size = step_start[by_start], max(1, _BLOCK_BYTES // graded.itemsize // samples)
    for begin in range(0, len(bounds) - 1, size):
        intervals = bounds[begin : begin + size + 1]
        first, end = starts[intervals[:-1]], stops[intervals[1:] - 1]
        order = np.argsort(first)
        before = np.append(0, np.bincount(first, None, markers).cumsum())
        block = np.empty((len(first), samples), graded.dtype)
        repeats = before[step_start + steps.widths] - before[step_start]
        block[order] = np.repeat(graded, repeats).reshape(samples, -1).T
        row, inside = expand(np.searchsorted(breakpoints, first + 1), np.searchsorted(breakpoints, end))
        row, column = np.divmod(distinct(row * samples + step_sample[by_start[inside]]), samples)
        cell, interval = expand(intervals[row], intervals[row + 1])
        offset = column[cell] * markers
        owner, values, widths = steps.pieces(offset + starts[interval], offset + stops[interval])
        block[row, column] = grade(_collapse(cell[owner], values, widths, how), column)
        yield block


def deep_calls(
    profiles: Profiles, intervals: Sequence[Integers], cutoffs: pd.DataFrame, options: PeakOptions
) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int8]]]:
    """Some samples at a time: the gene, the sample and the sign of every call of 2 or -2.

    `intervals` are as for `gene_blocks`. Only the few genes under a step past its cutoffs are worked out.
    """
    markers, steps = len(profiles.markers), profiles.copies
    gene, starts, stops = _united(intervals[0], intervals[1], intervals[2], markers)
    bounds, order = np.append(group_starts(gene), len(gene)), np.argsort(starts)
    sample, start = np.divmod(steps.starts, markers)
    deep = np.flatnonzero(np.abs(threshold_calls(steps.values, cutoffs.iloc[sample], options)) == 2)
    for block in np.split(deep, group_starts(sample[deep] // _BLOCK_SAMPLES)[1:]):
        step, under = expand(
            np.searchsorted(np.maximum.accumulate(stops[order]), start[block], side="right"),
            np.searchsorted(starts[order], start[block] + steps.widths[block]),
        )
        cells = distinct(sample[block][step] * len(bounds) + gene[order[under]])
        column, row = np.divmod(cells, len(bounds))
        cell, interval = expand(bounds[row], bounds[row + 1])
        offset = column[cell] * markers
        owner, values, widths = steps.pieces(offset + starts[interval], offset + stops[interval])
        values = _collapse(cell[owner], values, widths, options.gene_collapse)
        calls = threshold_calls(values, cutoffs.iloc[column], options)
        kept = np.abs(calls) == 2
        yield row[kept].astype(np.int32), column[kept].astype(np.int32), np.sign(calls[kept])


def _united(gene: Integers, starts: Integers, stops: Integers, markers: int) -> tuple[Integers, ...]:
    """Each gene's intervals in order, with those that overlap made one."""
    span = markers + 1
    covered = Steps.stack(gene * span + starts, gene * span + stops, np.ones(len(gene)), [0])
    rows = covered.values > 0
    gene, starts = np.divmod(covered.starts[rows], span)
    return gene, starts, starts + covered.widths[rows]


def _collapse(groups: Integers, values: Floats, widths: Integers, how: Collapse) -> Floats:
    if how == "median":
        return weighted_medians(groups, values, widths)
    if how == "mean":
        return np.bincount(groups, values * widths) / np.bincount(groups, widths)
    least, most = (extreme.reduceat(values, group_starts(groups)) for extreme in (np.minimum, np.maximum))
    return {"min": least, "max": most, "extreme": np.where(most > -least, most, least)}[how]


def call_cutoffs(broad: Floats, options: PeakOptions) -> pd.DataFrame:
    """Each sample's `low` and `high`: one threshold beyond the extremes of its column of broad changes."""
    broad = broad.round(3) if len(broad) else np.zeros((1, broad.shape[1]))
    low, high = broad.min(axis=0) - options.loss_threshold, broad.max(axis=0) + options.gain_threshold
    return pd.DataFrame({"low": low, "high": high})


def deep_cutoffs(
    broad: Floats, options: PeakOptions, from_panel: bool, in_copies: bool = False
) -> pd.DataFrame:
    """GISTIC2's cutoffs, but never shallow: in a quiet or noisy genome, any ripple passes its arms."""
    cutoffs = call_cutoffs(broad, options)
    if not options.allow_for_noise:
        return cutoffs
    low, high = _DEEP_IN_COPIES if in_copies else _DEEP_ON_PANEL if from_panel else _DEEP
    return cutoffs.assign(low=cutoffs["low"].clip(upper=low), high=cutoffs["high"].clip(lower=high))


def threshold_calls(change: Floats, cutoffs: pd.DataFrame, options: PeakOptions) -> NDArray[np.int8]:
    """1 or -1 past the thresholds, and 2 or -2 past what the sample's whole arms explain.

    Examples
    --------
    >>> cutoffs = call_cutoffs(np.array([[-0.5], [0.4]]), PeakOptions())
    >>> change = np.array([[-0.7], [-0.5], [0.1], [0.3], [0.6]])
    >>> threshold_calls(change, cutoffs, PeakOptions()).ravel().tolist()
    [-2, -1, 0, 1, 2]
    """
    change = change.round(3)
    calls = (change > options.gain_threshold).astype(np.int8) - (change < -options.loss_threshold)
    calls[change > cutoffs["high"].to_numpy()] = 2
    calls[change < cutoffs["low"].to_numpy()] = -2
    return calls
