"""Everything that is written for people: the page, the figures and the exports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import wait
from functools import partial
from operator import call
from pathlib import Path
from typing import Any

from netpathid.model.results import Results
from netpathid.model.tables import study
from netpathid.numerics.local import started
from netpathid.report.page import Shown, describe_page, pack_tables, render_page, show_pictures
from netpathid.report.pictures import Picture, drawings, save_pictures
from netpathid.report.privacy import anonymise, without_folders


def write_report(results: Results, folder: Path, cores: int = 1) -> None:
    """Write report.html, figures/ and exports/ into a folder. The same results give the same bytes."""
    run = results.manifest["study"]["run"]
    # A comparison on its own has no samples, audit or notes.
    blank = {table.name: table.from_rows() for table in study.TABLES if table.name not in results}
    results = without_folders(Results({**results, **blank}, results.manifest))
    if run.get("anonymous"):
        results = anonymise(results)
    (exports := folder / "exports").mkdir(exist_ok=True)
    parts: list[Callable[[], Any]] = [
        partial(pack_tables, results),
        partial(_export_workbook, results, exports),
        partial(_export_others, results, exports),
        partial(describe_page, results),
        *(
            partial(_draw, own, folder / "figures", run.get("figure_formats", ()))
            for own in drawings(results)
        ),
    ]
    # Matplotlib is not safe on several threads.
    with started(call, parts, processes=cores, threads=1) as futures:
        try:
            tables, _, _, about, *shown = (future.result() for future in futures)
        finally:
            # After a failure the folder is cleared, and nothing may still be writing to it.
            wait([future for future in futures if not future.cancel()])
    page = render_page(about, tables, [picture for own in shown for picture in own])
    (folder / "report.html").write_text(page, encoding="utf-8")


def _draw(draw: Callable[[], Iterable[Picture]], folder: Path, formats: Sequence[str]) -> list[Shown]:
    pictures = list(draw())
    save_pictures(pictures, folder, formats)
    return show_pictures(pictures)


def _export_workbook(results: Results, folder: Path) -> None:
    from netpathid.report.workbook import write_workbook

    write_workbook(results, folder / "tables.xlsx")


def _export_others(results: Results, folder: Path) -> None:
    from netpathid.report.exports import write_networks, write_tracks

    write_networks(results, folder)
    write_tracks(results, folder)
