"""A cohort's copy-number segments."""

from __future__ import annotations

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Segments:
    """Segments that do not overlap within a sample, sorted by sample, chromosome and start.

    Attributes
    ----------
    table
        `sample` and `chrom` (categoricals; samples in order of first appearance, chromosomes in genome
        order), `start` and `end` (floats, because some callers give half positions; 1-based, inclusive) and
        `value` (log2 ratio; NaN where the file says that it is missing). Neighbours may share an end point.
    label
        The build that the file's name or header claims, which may be wrong.
    in_copies
        Whether the file gave numbers of copies, which callers have corrected for the tumour's purity.
    """

    table: pd.DataFrame
    label: str | None = None
    in_copies: bool = False

    @property
    def samples(self) -> list[str]:
        return list(self.table["sample"].cat.categories)
