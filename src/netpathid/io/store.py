"""The results folder: plain tables and a manifest."""

from __future__ import annotations

import gzip
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from netpathid.io.migration import ADDED, with_shares
from netpathid.io.staging import settle
from netpathid.model.errors import InputError
from netpathid.model.results import Results
from netpathid.model.tables.catalogue import TABLES

FORMAT_VERSION = 3
MANIFEST = "manifest.json"
REPORT_FILES = ("report.html", "figures", "exports")

# A longer table in details/ is saved as `.tsv.gz`, a fifth of the size. No usual cohort has one.
_MOST_PLAIN_BYTES = 2_000_000

Writer = Callable[[Path], None]

_NAMES = dict.fromkeys(["cohort", "dataset", "patient", "sample", "gene"], (str, ""))
_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write tab-separated UTF-8. Text is quoted only in a table that holds a tab, a quote or a line break."""
    table = pa.Table.from_pandas(frame, preserve_index=False)
    # Arrow writes stray memory for an empty first batch, which joining an empty table to another leaves.
    table = pa.Table.from_batches([batch for batch in table.to_batches() if len(batch)], table.schema)
    try:
        _write_rows(table, path, "none")
    except pa.ArrowInvalid:
        _write_rows(table, path, "needed")


def _write_rows(table: pa.Table, path: Path, quoting: str) -> None:
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style=quoting)
    with path.open("wb") as file:
        file.write("\t".join(table.column_names).encode() + b"\n")
        pyarrow.csv.write_csv(table, file, options)


def save_table(frame: pd.DataFrame, folder: Path, name: str, version: int) -> None:
    """Write a table in its place in a results folder."""
    (path := folder / table_path(name, version)).parent.mkdir(exist_ok=True)
    write_table(frame, path)
    if path.parent != folder and path.stat().st_size > _MOST_PLAIN_BYTES:
        with path.open("rb") as plain, gzip.GzipFile(f"{path}.gz", "wb", compresslevel=5, mtime=0) as packed:
            shutil.copyfileobj(plain, packed)
        path.unlink()


def table_path(name: str, version: int) -> str:
    """Format 1 has every table on top, and format 2 has the arms below, where retired tables lie too."""
    below = name not in TABLES or (version == 2 and name == "arms")
    return f"{name}.tsv" if version == 1 else f"details/{name}.tsv" if below else TABLES[name].path


def is_results_folder(folder: Path) -> bool:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return False
    return isinstance(manifest, dict) and manifest.keys() >= {"format_version", "study", "tables", "files"}


def read_manifest(folder: Path) -> dict[str, Any]:
    if not is_results_folder(folder):
        raise InputError(
            f"there is no netpathid {MANIFEST} here", folder, remedy="Give the folder that --out named."
        )
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format_version"] not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"these results have format version {manifest['format_version']}, and this release reads"
            f" 1 to {FORMAT_VERSION}",
            source=folder,
            remedy="Upgrade netpathid.",
        )
    return manifest


def load_results(folder: str | Path) -> Results:
    """The tables and the manifest of a results folder of any format."""
    folder = Path(folder)
    settle(folder)
    manifest = read_manifest(folder)
    version = manifest["format_version"]
    tables = {name: _read_table(folder, name, version) for name in manifest["tables"]}
    return Results(with_shares(tables), manifest, folder.absolute())


def _read_table(folder: Path, name: str, version: int) -> pd.DataFrame:
    """A table that is no longer made keeps its columns as they are."""
    path, table = folder / table_path(name, version), TABLES.get(name)
    if (packed := path.with_suffix(".tsv.gz")).exists() and path.parent != folder:
        path = packed
    types = {column: _ARROW_TYPES[kind] for column, (kind, _) in (table.columns if table else _NAMES).items()}
    try:
        rows = pyarrow.csv.read_csv(
            path,
            parse_options=pyarrow.csv.ParseOptions(delimiter="\t", newlines_in_values=True),
            convert_options=pyarrow.csv.ConvertOptions(column_types=types),
        ).to_pandas()
        if table and version < FORMAT_VERSION:
            rows = table.complete(rows.assign(**ADDED.get(name, {})))
        return table.conform(rows) if table else rows
    except (OSError, ValueError, KeyError) as error:
        raise InputError(
            f"this table is missing or was changed ({error})",
            path,
            remedy="Restore it, or run the study again.",
        ) from None
