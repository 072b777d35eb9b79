"""Searching thousands of names for thousands of others. pandas would make a Python string of each."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netpathid.model.arrays import Booleans, Integers


def places(labels: Collection[str], names: Collection[str]) -> Integers:
    """Where each label first stands among the names, or -1.

    Examples
    --------
    >>> places(pd.Series(["B", "X", "A"]), ["A", "B"]).tolist()
    [1, -1, 0]
    >>> places(pd.Series(["B", None, "X", "A"], dtype="category"), ["A", "B"]).tolist()
    [1, -1, -1, 0]
    """
    if isinstance(labels, pd.Series) and labels.dtype == "category":
        # Each is looked for once. A missing label has the code -1.
        return np.append(places(labels.cat.categories, names), -1)[labels.cat.codes]
    return pc.index_in(_text(labels), _text(names)).fill_null(-1).to_numpy().astype("int64")


def among(labels: Collection[str], names: Collection[str]) -> Booleans:
    """Whether each label is one of the names."""
    return places(labels, names) >= 0


def _text(names: Collection[str]) -> pa.Array:
    values = names if isinstance(names, pd.Series | pd.Index) else list(names)
    return pa.array(values).cast(pa.large_string())
