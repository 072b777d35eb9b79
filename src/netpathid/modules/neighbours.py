"""Find the rows that are altered together because their genes lie together."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from netpathid.modules.bitsets import count_bits, pack
from netpathid.numerics.compiled import kernel
from netpathid.numerics.overlap import overlap_p

_NESTED = 0.8
_CORE = 0.9
_CHANCE = 0.01


@dataclass(frozen=True)
class Peak:
    """The rows that are altered together, and the `core` of them that hold 90% of the summit's patients."""

    rows: NDArray[np.int64]
    core: NDArray[np.int64]


def group_neighbours(altered: NDArray[np.bool_], chromosomes: NDArray[np.object_]) -> list[Peak]:
    """Group rows into peaks. Every row is in one peak, perhaps alone.

    A row leans on the more frequent row of its chromosome that holds most of its patients, if that is 80% or
    more and is not by chance. The shoulders of an amplicon thus lead up to its summit gene by gene, and two
    summits with a valley between them stay apart. No gene order is needed.

    Parameters
    ----------
    chromosomes
        Each row's chromosome, or "" if it is unknown, as for most non-coding genes. Such a row may lean on a
        row of any chromosome, or else on another such row.
    """
    bits, counts = pack(altered), altered.sum(axis=1)
    order = np.argsort(-counts, kind="stable")
    summits = np.arange(len(counts))

    def lean(rows: NDArray[np.int64], holders: NDArray[np.int64], only_earlier: bool) -> None:
        best, shared = _best_holders(bits[rows], bits[holders], only_earlier)
        own, theirs = counts[rows], counts[holders[best]]
        leans = shared >= np.maximum(_NESTED * own, 1)
        small = np.flatnonzero(leans & (own < _NESTED * theirs))
        # Any row of a chromosome may hold another by chance, and any row at all may hold an unplaced one.
        chance = overlap_p(shared[small], own[small], theirs[small], altered.shape[1])
        leans[small] = chance * (1 if only_earlier else len(holders)) <= _CHANCE
        for row, holder in zip(rows[leans], holders[best[leans]], strict=True):
            summits[row] = summits[holder]

    placed, unplaced = order[chromosomes[order] != ""], order[chromosomes[order] == ""]
    for chromosome in set(chromosomes[placed]):
        rows = placed[chromosomes[placed] == chromosome]
        lean(rows, rows, only_earlier=True)
    if len(placed):
        lean(unplaced, placed, only_earlier=False)
    alone = unplaced[summits[unplaced] == unplaced]
    lean(alone, alone, only_earlier=True)
    in_core = np.bitwise_count(bits & bits[summits]).sum(axis=1) >= _CORE * counts[summits]
    by_summit = np.argsort(summits, kind="stable")
    groups = np.split(by_summit, np.flatnonzero(np.diff(summits[by_summit])) + 1)
    return [Peak(rows, rows[in_core[rows]]) for rows in groups if len(rows)]


def _best_holders(
    rows: NDArray[np.uint64], holders: NDArray[np.uint64], only_earlier: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each row, the holder with most of its patients, and how many. Holders are most frequent first."""
    best, shared = np.zeros((2, len(rows)), dtype=np.int64)
    _find_holders(rows, holders, only_earlier, best, shared)
    return best, shared


@kernel
def _find_holders(
    rows: NDArray, holders: NDArray, only_earlier: bool, best: NDArray, shared: NDArray
) -> None:
    for row in range(len(rows)):
        for holder in range(row if only_earlier else len(holders)):
            overlap = 0
            for word in range(rows.shape[1]):
                overlap += count_bits(rows[row, word] & holders[holder, word])
            # Of equal holders, the last is the smallest, and so the least likely to hold the row by chance.
            if overlap >= shared[row]:
                best[row], shared[row] = holder, overlap
