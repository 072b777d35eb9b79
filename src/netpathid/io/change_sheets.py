"""A spreadsheet with a row for each patient, a column for each gene, and typed changes in its cells."""

from __future__ import annotations

import numpy as np
import pandas as pd

from netpathid.io.gene_columns import GENE
from netpathid.io.glance import Fit, Fits, Glance
from netpathid.io.sample_lists import SAMPLE_NAMES
from netpathid.io.table.numbers import MISSING
from netpathid.io.table.reader import Table, column_key
from netpathid.io.typed_changes import NEGATIVE, are_changes


def fit(top: Glance) -> Fits:
    table = top.headed
    genes = (table.header or [])[1:]
    likely = _has_layout(table) and all(top.names.resemblance([gene]) for gene in genes)
    return {"mutations": Fit.HEADER.given(likely and read_sheet(table) is not None)}


def _has_layout(table: Table) -> bool:
    return table.width > 2 and table.find(*SAMPLE_NAMES) == 0 and not table.has(GENE)


def read_sheet(table: Table) -> pd.DataFrame | None:
    """`sample gene change` of each cell, or None if the table is no such sheet."""
    if not _has_layout(table):
        return None
    # The top is judged first, since a matrix of numbers is laid out alike and may be large.
    top = pd.DataFrame([row[1:] for row in table.preview], columns=(table.header or [])[1:])
    if not are_changes(top):
        return None
    text = table.read_text()
    return _rows(text) if are_changes(text.iloc[:, 1:]) else None


def _rows(text: pd.DataFrame) -> pd.DataFrame:
    """As in a matrix of words, an empty cell is unaltered."""
    titles = text.columns[1:]
    cells = pd.Series(text.iloc[:, 1:].to_numpy(object).ravel(), text.index.repeat(len(titles)))
    cells = cells.mask(cells.isin(["", "-", "."]), "WT")
    if not any(NEGATIVE.fullmatch(column_key(cell)) for cell in cells.unique() if cell not in MISSING):
        cells = cells.mask(cells.isin(MISSING), "WT")
    samples, genes = text.iloc[:, 0].repeat(len(titles)), np.tile(titles, len(text))
    return pd.DataFrame({"sample": samples.array, "gene": genes, "change": cells}).astype("category")
