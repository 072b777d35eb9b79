"""The tables of a validation, which each part updates with its own rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pandas as pd

from netpathid.model.errors import InputError
from netpathid.model.results import Results
from netpathid.model.tables import catalogue, validation
from netpathid.validate.drivers import CALLS
from netpathid.validate.finished import NotPossible, Outcome

_PARTS = (
    "controls",
    "drivers",
    *(f"baselines: {name}" for name in ("hypergeometric", "pooled", "aggregated", "cancer genes")),
    "decoys",
    *(f"stability: {name}" for name in ("alpha", "amplitude cut-off", "arm-level events", "network")),
)
# These tables are shared by several parts. Each function gives the part that owns each row.
_OWNERS: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "validation": lambda rows: rows["part"],
    "false_calls": lambda rows: rows["call"].isin(CALLS).map({True: "drivers", False: "controls"}),
    "baselines": lambda rows: "baselines: " + rows["method"].str.removeprefix("Lee, "),
    "stability": lambda rows: "stability: " + rows["choice"],
}
_KEPT = " This is from an earlier validation, and was not done again. "


class Log:
    """Starts from any earlier validation, because a part whose inputs are gone could never be done again.

    Attributes
    ----------
    done
        The parts that were done this time.
    """

    def __init__(self, earlier: Results) -> None:
        self.tables = {table.name: earlier.get(table.name, table.from_rows()) for table in validation.TABLES}
        self.done: list[str] = []
        self.control_curves: list[pd.DataFrame] = []

    def attempt(self, part: str, run: Callable[..., Outcome], *arguments: Any) -> None:
        try:
            outcome = run(*arguments)
        except (NotPossible, InputError) as reason:  # A changed setting may leave nothing to analyse.
            parts = self.tables["validation"]
            earlier = parts.loc[(parts["part"] == part) & parts["done"], "text"]
            kept = "".join(text.partition(_KEPT)[0] + _KEPT for text in earlier)
            self._say(part, bool(kept), f"{kept}{reason}")
            return
        self.done.append(part)
        self.control_curves += outcome.control_curves
        self._say(part, True, outcome.text)
        for name, rows in outcome.tables.items():
            self._replace(name, part, rows)

    def _say(self, part: str, done: bool, text: str) -> None:
        self._replace("validation", part, validation.VALIDATION.from_rows([(part, done, text)]))

    def _replace(self, name: str, part: str, rows: pd.DataFrame) -> None:
        declared, before = catalogue.TABLES[name], self.tables[name]
        if name in _OWNERS:
            rows = declared.concatenate([before[_OWNERS[name](before) != part], rows])
            rows = rows.iloc[_OWNERS[name](rows).map(_PARTS.index).argsort(kind="stable")]
        self.tables[name] = declared.conform(rows)
