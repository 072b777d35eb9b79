"""Lesions as bit sets of patients, laid out by stratum."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from netpathid.numerics.compiled import kernel


def count_bits(word: Any) -> int:
    """In a kernel, the processor's population count; Numba lacks `np.bitwise_count`."""
    return int(word).bit_count()


def _type_count_bits(_context: Any, word: Any) -> Any:
    return types.int64(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


_population: Any = intrinsic(_type_count_bits)
overload(count_bits)(lambda word: lambda word: _population(word))


def pack(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Each row as 64-bit words, with its first flag in the lowest bit."""
    packed = np.zeros((len(flags), -(-flags.shape[1] // 64) * 8), dtype=np.uint8)
    packed[:, : -(-flags.shape[1] // 8)] = np.packbits(flags, axis=1, bitorder="little")
    return packed.view(np.uint64)


@dataclass(frozen=True, eq=False)
class Stratified:
    """Lesions by patients, with each stratum in words of its own.

    A patient who is alone in a stratum is the same in every permutation, and is left out.

    Attributes
    ----------
    bits
        A row of words per lesion.
    counts
        The altered patients of each lesion in each stratum.
    sizes
        The patients in each stratum.
    """

    bits: NDArray[np.uint64]
    counts: NDArray[np.int64]
    sizes: NDArray[np.int64]

    @classmethod
    def build(cls, altered: NDArray[np.bool_], strata: NDArray[np.int64]) -> Stratified:
        """From a table of lesions by patients, and each patient's stratum as a whole number from 0."""
        sizes = np.bincount(strata)
        # A mask as an index would lay the result out by columns, which are slow to pack.
        blocks = [pack(altered.compress(strata == own, axis=1)) for own in np.flatnonzero(sizes > 1)]
        bits = np.hstack([np.empty((len(altered), 0), dtype=np.uint64), *blocks])
        return cls(bits, np.empty((0, 0), dtype=np.int64), sizes[sizes > 1]).with_rows(bits)

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """Each stratum's first word."""
        words = -(-self.sizes // 64)
        return np.cumsum(words) - words

    def with_rows(self, bits: NDArray[np.uint64]) -> Stratified:
        """Other lesions, such as unions of these, in the same strata."""
        counts = np.add.reduceat(np.bitwise_count(bits), self.starts, axis=1, dtype=np.int64)
        return Stratified(np.ascontiguousarray(bits), np.ascontiguousarray(counts), self.sizes)

    def permuted(self, random: np.random.Generator) -> Stratified:
        """Each lesion moved to random patients, keeping its count in each stratum."""
        bits = np.zeros_like(self.bits)
        _scatter(bits, self.counts, self.sizes, self.starts, random.random(self.counts.sum()))
        return replace(self, bits=bits)


@kernel
def _scatter(bits: NDArray, counts: NDArray, sizes: NDArray, starts: NDArray, uniform: NDArray) -> None:
    """Floyd's sampling without replacement, which needs one random number per alteration."""
    used = 0
    for lesion in range(len(counts)):
        for stratum in range(len(sizes)):
            first = 64 * starts[stratum]
            for last in range(sizes[stratum] - counts[lesion, stratum], sizes[stratum]):
                place = first + int(uniform[used] * (last + 1))
                used += 1
                if (bits[lesion, place >> 6] >> np.uint64(place & 63)) & np.uint64(1):
                    place = first + last
                bits[lesion, place >> 6] |= np.uint64(1) << np.uint64(place & 63)
