"""The tables as one Excel workbook, in which text stays text."""

from __future__ import annotations

import io
import math
from datetime import datetime

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from netpathid.model.results import Results
from netpathid.model.tables.catalogue import TABLES
from netpathid.report.payload import WHOLE_TABLES

# Excel holds a million rows, but writing costs 4 s per million cells: more than most analyses take.
CELLS, CELLS_PER_COHORT = 45_000, 6_000
FIRST = [
    "findings",
    "finding_genes",
    "drivers",
    "alterations",
    "peaks",
    "modules",
    "survival_associations",
    "contrasts",
]
# Of these tables, the calls are worth having when the whole is too long.
_CALLS = {
    "drivers": lambda table: table["driver"],
    "contrasts": lambda table: table["q"] <= 0.05,
    "pathways": lambda table: table["disrupted"],
}
_ALSO_ANONYMOUS = """findings finding_genes alterations unknown_significance assays panels arm_calls
    module_patients peaks pathways pairs notes samples"""
MOST_CHARACTERS = 32_767
_CUT = "… (cut here; the TSV has all of it)"


def workbook_bytes(results: Results) -> bytes:
    """A sheet per table, after one that lists them. The sheet of a very long table points to its TSV."""
    if results.manifest["study"]["run"].get("anonymous"):
        # As in the page, a table gets in only by being named.
        named = f"{WHOLE_TABLES} {_ALSO_ANONYMOUS}".split()
        results = Results({name: table for name, table in results.items() if name in named}, results.manifest)
    with Workbook(packed := io.BytesIO(), {"in_memory": True}) as workbook:
        # A fixed date makes the same tables give the same bytes.
        workbook.set_properties({"created": datetime(2000, 1, 1)})
        # The text format keeps Excel from turning a gene such as SEPT2 into a date when its cell is edited.
        bold, text = map(workbook.add_format, ({"bold": True, "bottom": 1}, {"num_format": "@"}))
        contents, entries, kept = workbook.add_worksheet("contents"), [], _affordable(results)
        for name in sorted(results, key=_rank):
            sheet, table, note = workbook.add_worksheet(name), results[name], ""
            if name not in kept or len(kept[name]) < len(table):
                part = "Only the calls are here" if name in kept else "Too long for this workbook"
                note = f"{part}: its {len(table):,} rows are in {TABLES[name].path}."
            if name in kept:
                _fill(sheet, kept[name], bold, text)
            else:
                sheet.write_string(0, 0, note)
            entries.append((name, len(table), TABLES[name].meaning, note))
        _fill(contents, pd.DataFrame(entries, columns=["table", "rows", "meaning", "note"]), bold, text)
    return packed.getvalue()


def _rank(name: str) -> int:
    return FIRST.index(name) if name in FIRST else len(FIRST) + (not TABLES[name].on_top)


def _affordable(results: Results) -> dict[str, pd.DataFrame]:
    """What fits within the limit on cells: the main tables first, and then the shortest."""
    room, kept = CELLS + CELLS_PER_COHORT * len(results.cohorts), {}
    for name in sorted(results, key=lambda name: (_rank(name), results[name].size)):
        table = results[name]
        if name in _CALLS and table.size > room * 0.6:
            table = table[_CALLS[name]]
        if table.size <= max(room, 1000):
            kept[name], room = table, room - table.size
    return kept


def _fill(sheet: Worksheet, table: pd.DataFrame, bold: Format, text: Format) -> None:
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    for column, (name, series) in enumerate(table.items()):
        values, kind, width = series.tolist(), series.dtype.kind, 10
        sheet.write_string(0, column, name, bold)
        if kind == "b":
            for row, value in enumerate(values, start=1):
                sheet.write_boolean(row, column, value)
        elif kind in "if":
            for row, value in enumerate(values, start=1):
                if math.isfinite(value):
                    sheet.write_number(row, column, value)
                elif not math.isnan(value):
                    sheet.write_string(row, column, str(value))
        else:
            width = min(60, max(map(len, values), default=0))
            for row, value in enumerate(values, start=1):
                if value:
                    _write_text(sheet, row, column, value, text)
        sheet.set_column(column, column, max(width, len(str(name)) + 2) + 2)


def _write_text(sheet: Worksheet, row: int, column: int, value: str, text: Format) -> None:
    if len(value) > MOST_CHARACTERS:
        value = value[: MOST_CHARACTERS - len(_CUT)] + _CUT
    if value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text markup, and copy it into the file unescaped.
        sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:], text)
    else:
        sheet.write_string(row, column, value, text)
