"""Gene-level scoring of losses, in which deletions of different parts of one gene add up."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netpathid.model.arrays import Floats, Integers
from netpathid.model.regions import chromosome_numbers, locate
from netpathid.numerics.false_discovery import log_benjamini_hochberg
from netpathid.numerics.parallel import thread_map
from netpathid.peaks.changes import Changes
from netpathid.peaks.markers import Markers
from netpathid.peaks.profiles import Profiles
from netpathid.peaks.scores import SampleBins, Scored, Significance, background_score
from netpathid.peaks.steps import Steps, distinct, expand, group_starts, running_total
from netpathid.peaks.trees import max_tree


@dataclass(frozen=True, eq=False)
class Transcripts:
    """The annotation's rows in order of midpoint, each with its markers and the two that flank them.

    `bounds` holds each chromosome's first row, and then the number of rows.
    """

    symbol: np.ndarray
    start: Integers
    stop: Integers
    bounds: Integers

    @classmethod
    def on(cls, markers: Markers, genes: pd.DataFrame) -> Transcripts:
        genes = genes[markers.holds(genes)]
        numbers = chromosome_numbers(markers.chromosomes, genes["chrom"])
        order = np.argsort(locate(numbers, (genes["start"] + genes["end"]) / 2), kind="stable")
        start, stop = markers.around(genes)
        bounds = np.searchsorted(numbers[order], np.arange(len(markers.bounds)))
        return cls(genes["symbol"].to_numpy(object)[order], start[order], stop[order], bounds)

    def of_chromosome(self, number: int) -> slice:
        return slice(self.bounds[number], self.bounds[number + 1])


class RowSums:
    """For intervals of markers, the sum over samples of each sample's highest score in the interval.

    That is the cohort's score at the interval's first marker, plus what some samples rise to inside it. Which
    ones do is worked out once, so that other scores for the same changes are quick to try.
    """

    def __init__(self, changes: Changes, starts: Integers, stops: Integers, markers: int) -> None:
        self._rows = len(starts)
        along = distinct(changes.start, changes.stop, [0])
        self._cohort = np.searchsorted(along, [changes.start, changes.stop]), len(along)
        self._at_start = np.searchsorted(along, starts, side="right") - 1
        ends = changes.sample * markers + np.array([changes.start, changes.stop])
        each = distinct(ends[0], ends[1], [0])
        self._each = np.searchsorted(each, ends), len(each)
        by_start = np.argsort(changes.start)
        sorted_starts = changes.start[by_start]
        row, rise = expand(np.searchsorted(sorted_starts, starts + 1), np.searchsorted(sorted_starts, stops))
        pair = changes.sample[by_start[rise]] * len(starts) + row
        order = np.argsort(pair)
        self._rises = self._each[0][0][by_start[rise[order]]]
        self._pairs = group_starts(pair[order])
        sample, self._pair_row = np.divmod(pair[order][self._pairs], len(starts))
        self._pair_start = np.searchsorted(each, sample * markers + starts[self._pair_row], side="right") - 1

    def __call__(self, scores: Floats) -> Floats:
        cohort, each = (
            running_total(ends[0], ends[1], scores, size) for ends, size in (self._cohort, self._each)
        )
        excess = np.maximum.reduceat(each[self._rises], self._pairs) - each[self._pair_start]
        return cohort[self._at_start] + np.bincount(self._pair_row, np.maximum(excess, 0), self._rows)


@dataclass(frozen=True, eq=False)
class GeneNulls:
    """What each row's raw score is worth: the score of a single marker with the same p-value.

    A row's entry for a raw score in bin b is `equivalents[offsets[row] + b]`.
    """

    equivalents: Floats
    offsets: Integers


def assess_genes(
    scored: Scored, transcripts: Transcripts, profiles: Profiles, threads: int = 1
) -> tuple[Significance, GeneNulls]:
    """Compare each row with the sum of every sample's highest score in a random window of as many markers."""
    markers = profiles.markers
    raw = scored.bins(
        RowSums(scored.changes, transcripts.start, transcripts.stop, len(markers))(scored.scores)
    )
    widths = np.minimum(np.maximum(transcripts.stop - transcripts.start, 2), np.diff(markers.bounds).max())
    sizes, size_of_row = np.unique(widths, return_inverse=True)
    tops = np.zeros(len(sizes), dtype=np.int64)
    np.maximum.at(tops, size_of_row, raw)
    windows = WindowMaxima(scored, profiles)
    single, *tails = thread_map(
        lambda job: windows.log_tail(*job),
        [(1, int(raw.max())), *zip(sizes.tolist(), tops.tolist(), strict=True)],
        threads,
    )
    log_p = np.concatenate(tails)
    equivalents = scored.bin_width * (np.searchsorted(-single, -log_p, side="right") + 1).astype(np.float64)
    offsets = (np.cumsum(tops + 1) - tops - 1)[size_of_row]
    log_q = log_benjamini_hochberg(log_p[offsets + raw])
    background = background_score(single, scored.bin_width)
    return Significance(equivalents[offsets + raw], log_q, background), GeneNulls(equivalents, offsets)


class WindowMaxima:
    """Each sample's highest score in all windows of a given size that lie within a chromosome.

    A step is the highest in the windows that fit into its interval of the min-tree, less those that fit
    wholly to one side of it.
    """

    def __init__(self, scored: Scored, profiles: Profiles) -> None:
        bounds = profiles.markers.sample_bounds(len(profiles.samples))
        each = scored.changes.stack(scored.scores, profiles)
        each = Steps(each.edges, scored.bins(each.values).astype(np.float64)).merged(bounds)
        tree = max_tree(-each.values, np.zeros_like(each.values), np.searchsorted(each.edges, bounds))
        self._left = each.starts - each.edges[tree.first]
        self._right = each.edges[tree.stop] - each.stops
        self._whole = self._left + each.widths + self._right
        self._samples = SampleBins.of(each.starts // len(profiles.markers), each.values.astype(np.int64))

    def log_tail(self, size: int, top: int) -> Floats:
        short = size - 1
        fits = np.maximum(self._whole, short) - np.maximum(self._left, short) - np.maximum(self._right, short)
        return self._samples.log_tail(fits + short, top)


class Spread:
    """Values of overlapping intervals, spread onto the markers between `bounds`."""

    def __init__(self, starts: Integers, stops: Integers, bounds: Integers) -> None:
        self._edges = distinct(starts, stops, bounds)
        rows, pieces = expand(np.searchsorted(self._edges, starts), np.searchsorted(self._edges, stops))
        order = np.argsort(pieces, kind="stable")
        self._rows, self._firsts = rows[order], group_starts(pieces[order])
        self._covered = pieces[order][self._firsts]
        self._inner = ~np.isin(self._edges, bounds)

    def last(self, values: Floats) -> Steps:
        """Each marker takes the value of the last interval that covers it."""
        return self._filled(values[self._rows[np.roll(self._firsts, -1) - 1]])

    def largest(self, values: Floats) -> Steps:
        """Each marker takes the largest value of the intervals that cover it."""
        return self._filled(np.maximum.reduceat(values[self._rows], self._firsts))

    def _filled(self, covered: Floats) -> Steps:
        """An uncovered stretch takes the larger of its neighbours. No value is negative."""
        values = np.zeros(len(self._edges) - 1)
        values[self._covered] = covered
        values = np.maximum(np.roll(values, 1) * self._inner[:-1], np.roll(values, -1) * self._inner[1:])
        values[self._covered] = covered
        return Steps(self._edges, values)
