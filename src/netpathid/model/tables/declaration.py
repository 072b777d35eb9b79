"""How a result table is declared."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from pandas.api.types import pandas_dtype

Column = tuple[type, str]
"""A column's type (`str`, `int`, `float` or `bool`) and meaning. Only floats may be missing."""

_BLANKS = {str: "", int: 0, float: float("nan"), bool: False}

COHORT: Column = (str, "The cohort's name.")


@dataclass(frozen=True)
class Table:
    """A result table, saved as `<name>.tsv`: `on_top` of the results folder, or else in `details/`."""

    name: str
    meaning: str
    columns: Mapping[str, Column]
    on_top: bool = False

    @property
    def path(self) -> str:
        return f"{self.name}.tsv" if self.on_top else f"details/{self.name}.tsv"

    @property
    def owner(self) -> str | None:
        """The column that says whose rows they are; None in a table that belongs to the whole study."""
        return next((name for name in ("cohort", "dataset") if name in self.columns), None)

    def conform(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The declared columns, in order and with their types."""
        frame = frame if frame.columns.tolist() == [*self.columns] else frame[[*self.columns]]
        # Most columns have their type already, and even a cast that changes nothing is slow.
        pairs = zip(self.columns.items(), frame.dtypes.tolist(), self._types, strict=True)
        cast = {name: frame[name].astype(kind) for (name, (kind, _)), found, own in pairs if found != own}
        return (frame.assign(**cast) if cast else frame).reset_index(drop=True)

    def complete(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The frame, with blanks in the declared columns that it lacks."""
        return frame.assign(
            **{name: _BLANKS[kind] for name, (kind, _) in self.columns.items() if name not in frame}
        )

    @cached_property
    def _types(self) -> list[object]:
        return [pandas_dtype(kind) for kind, _ in self.columns.values()]

    def from_rows(self, rows: Iterable[Sequence[Any] | Mapping[str, Any]] = ()) -> pd.DataFrame:
        listed = list(rows)
        return (
            self.conform(pd.DataFrame(listed, columns=list(self.columns))) if listed else self._empty.copy()
        )

    @cached_property
    def _empty(self) -> pd.DataFrame:
        return pd.DataFrame({name: pd.Series(dtype=kind) for name, (kind, _) in self.columns.items()})

    def concatenate(self, frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
        """The frames' rows in turn; an empty table if there are none."""
        return self.stack(self.conform(frame) for frame in frames if len(frame))

    def stack(self, conformed: Iterable[pd.DataFrame]) -> pd.DataFrame:
        """The same for frames that conform already."""
        filled = [frame for frame in conformed if len(frame)]
        return pd.concat(filled, ignore_index=True) if filled else self.from_rows()
