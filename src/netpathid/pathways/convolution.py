"""Exact upper tails of sums of independent whole-numbered terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netpathid.model.arrays import Floats, Integers
from netpathid.numerics.compiled import kernel

# `_convolve` spells out so many of a term's values in each pass, which saves most of the writes.
_AT_ONCE = 4


class Tails(NamedTuple):
    """Each set's test: its standardised statistic, its p, and its p with one locus left out."""

    z: Floats
    p: Floats
    p_without: Floats

    @classmethod
    def without_evidence(cls, sets: int) -> Tails:
        return cls(np.zeros(sets), np.ones(sets), np.ones(sets))

    @classmethod
    def weakest(cls, tests: Sequence[Tails]) -> Tails:
        """The test that is valid if any one of these is."""
        z, p, p_without = np.array(tests).transpose(1, 0, 2)
        return cls(z.min(axis=0), p.max(axis=0), p_without.max(axis=0))


class Terms(NamedTuple):
    """The terms of each set's sum. A term falls on one of a few levels, and is worth more on a higher one.

    Attributes
    ----------
    starts
        Set i has the terms from `starts[i]` up to `starts[i + 1]`.
    chance_rows, value_rows
        For each term, its row in the table of the levels' chances, and in that of their values.
    observed
        The level on which each term did fall.
    left_out
        For each set, the term to leave out of the second p, or -1.
    """

    starts: Integers
    chance_rows: Integers
    value_rows: Integers
    observed: Integers
    left_out: Integers


def sum_tails(
    terms: Terms, chances: NDArray[np.floating], values: Integers, blends: Floats | None = None
) -> Tails:
    """P(T ≥ observed T) for each set, by direct convolution.

    Only positive numbers are multiplied and added, so the smallest p is as precise as the largest, and lumps
    in the terms need no care. The work stops at the observed total, which for most sets is small.

    `blends` has, for each row of `values`, the share of its terms' chances that comes from the next row.

    Examples
    --------
    Two dice that show 6 and 5, and then the second alone:

    >>> zeros = np.zeros(2, int)
    >>> dice = Terms(np.array([0, 2]), zeros, zeros, observed=np.array([5, 4]), left_out=np.array([0]))
    >>> tails = sum_tails(dice, np.full((1, 6), 1 / 6), np.arange(1, 7)[None])
    >>> (tails.p * 36).round().item(), (tails.p_without * 6).round().item()
    (3.0, 2.0)
    """
    starts, chance_rows, value_rows, observed, left_out = (
        np.require(part, np.int64, ["C", "W"]) for part in terms
    )
    values, totals = np.array(values, np.int64), np.zeros(len(left_out), np.int64)
    _add_up(starts, value_rows, observed, values, totals)
    tails = Tails(*(np.empty(len(totals)) for _ in Tails._fields))
    scratch = np.empty((2, values.max(initial=0) + totals.max(initial=0) + 1))
    chances, blends = np.ascontiguousarray(chances), np.zeros(len(values)) if blends is None else blends
    # Where many terms are alike, each kind is listed once. Otherwise every term overwrites the last.
    kinds = len(chances) * len(values)
    shape = (kinds if kinds < len(observed) else 1), values.shape[1] + _AT_ONCE
    lists = np.zeros(shape, np.uint64), np.zeros(shape), np.zeros(shape[0], np.int64), np.zeros((shape[0], 2))
    rows = starts, chance_rows, value_rows, observed, left_out
    _convolve(*rows, chances, values, blends, totals, scratch, *lists, *tails)
    return tails


@kernel
def _add_up(
    starts: Integers, value_rows: Integers, observed: Integers, values: Integers, totals: Integers
) -> None:
    for index in range(len(totals)):
        for term in range(starts[index], starts[index + 1]):
            totals[index] += values[value_rows[term], observed[term]]


@kernel
def _convolve(
    starts: Integers,
    chance_rows: Integers,
    value_rows: Integers,
    observed: Integers,
    left_out: Integers,
    chances: NDArray[np.floating],
    values: Integers,
    blends: Floats,
    totals: Integers,
    scratch: Floats,
    shifts: NDArray[np.uint64],
    masses: Floats,
    lengths: Integers,
    moments: Floats,
    z: Floats,
    p: Floats,
    p_without: Floats,
) -> None:
    """`shifts`, `masses`, `lengths` and `moments` have a row for each kind of term, from `_list_term`."""
    tails, size = scratch.reshape(-1), scratch.shape[1]
    for index in range(len(totals)):
        total, last = totals[index], left_out[index]
        # tails[now + t] is the chance that the terms so far reach t, which is certain up to t = 0.
        now, spare = size - total - 1, 2 * size - total - 1
        for place in range(size):
            tails[place] = tails[size + place] = place <= now
        mean = variance = 0.0
        # The term to leave out goes last, so that both tails come from one pass.
        for step in range(starts[index], starts[index + 1] + 1):
            term = step
            if step == starts[index + 1]:
                term = last
                own = values[value_rows[last], observed[last]] if last >= 0 else 0
                p_without[index] = tails[now + total - own]
            if term < 0 or step == last:
                continue
            row, value_row = chance_rows[term], value_rows[term]
            kind = row * len(values) + value_row if len(lengths) > 1 else 0
            if len(lengths) == 1 or not lengths[kind]:
                blend = blends[value_row]
                lengths[kind], moments[kind, 0], moments[kind, 1] = _list_term(
                    chances[row],
                    chances[row + (blend > 0)],
                    blend,
                    values[value_row],
                    shifts[kind],
                    masses[kind],
                )
            source, target = np.uint64(now + 1), np.uint64(spare + 1)
            for place in range(np.uint64(total)):
                tails[target + place] = 0
            for at in range(0, lengths[kind], _AT_ONCE):
                a, b = source - shifts[kind, at], source - shifts[kind, at + 1]
                c, d = source - shifts[kind, at + 2], source - shifts[kind, at + 3]
                u, v, w, x = (
                    masses[kind, at],
                    masses[kind, at + 1],
                    masses[kind, at + 2],
                    masses[kind, at + 3],
                )
                for place in range(np.uint64(total)):
                    tails[target + place] += (u * tails[a + place] + v * tails[b + place]) + (
                        w * tails[c + place] + x * tails[d + place]
                    )
            now, spare = spare, now
            mean += moments[kind, 0]
            variance += moments[kind, 1]
        p[index] = tails[now + total]
        z[index] = (total - mean) / variance**0.5 if variance > 1e-9 else 0.0


@kernel
def _list_term(
    chances: NDArray[np.floating],
    next_chances: NDArray[np.floating],
    blend: float,
    values: Integers,
    shifts: NDArray[np.uint64],
    masses: Floats,
) -> tuple[int, float, float]:
    """List a term's possible values and their chances, then zeros. Return their number, mean and variance."""
    length, first, second, pending = 0, 0.0, 0.0, 0.0
    for level in range(len(values)):
        pending += (1 - blend) * chances[level] + blend * next_chances[level]
        if pending > 0 and (level + 1 == len(values) or values[level + 1] != values[level]):
            shifts[length], masses[length] = values[level], pending
            first += pending * values[level]
            second += pending * values[level] * values[level]
            length, pending = length + 1, 0.0
    for rest in range(length, length + _AT_ONCE):
        masses[rest] = 0
    return length, first, second - first * first
