"""Everything that is written for people: the page, the figures and the exports."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from netpathid.model.results import Results
from netpathid.model.tables import study
from netpathid.numerics.workers import ignore_progress, start_workers
from netpathid.report import pictures
from netpathid.report.anonymity import anonymise
from netpathid.report.exports import network_files, track_files
from netpathid.report.lookup import by_cohort, rows
from netpathid.report.networks import edges_among
from netpathid.report.page import Part, describe_part, render_page
from netpathid.report.privacy import without_folders
from netpathid.report.questions.links import with_questions
from netpathid.report.questions.patients import Patients
from netpathid.report.workbook import workbook_bytes

Files = dict[str, bytes]


def write_report(results: Results, folder: Path, cores: int = 1) -> None:
    """Write report.html, figures/ and exports/ into a folder. The same results give the same bytes."""
    run = results.manifest["study"]["run"]
    # A comparison on its own has no samples, audit or notes.
    blank = {table.name: table.from_rows() for table in study.TABLES if table.name not in results}
    results = without_folders(Results({**results, **blank}, results.manifest))
    if run.get("anonymous"):
        results = anonymise(results)
    asked = {name: with_questions(results, rows(results, name)) for name in ("contrasts", "tcga_shares")}
    # Each finding looks for its few edges among these, and not in the whole network.
    edges = edges_among(results, rows(results, "finding_genes")["gene"])
    whole, pruned = (
        Results({**results, **asked, **own}, results.manifest) for own in ({}, {"network_edges": edges})
    )
    draw = partial(_draw, formats=(formats := run.get("figure_formats", ())))
    # SVG alone takes less time than workers take to start.
    with start_workers(cores if set(formats) - {"svg"} else 1, None, ignore_progress) as workers:
        drawn = [draw(("", whole)), *workers.map("Drawing figures", draw, list(by_cohort(pruned)))]
    exports = [*network_files(results, pruned), *track_files(results)]
    _write(folder / "exports", [("tables.xlsx", workbook_bytes(results)), *exports])
    _write(folder / "figures", (file for files, _ in drawn for file in files.items()))
    (folder / "report.html").write_text(render_page(results, [part for _, part in drawn]), encoding="utf-8")


def _draw(own: tuple[str, Results], formats: Sequence[str]) -> tuple[Files, Part]:
    """The files and the part of the page of one cohort or, with no name, of the whole study."""
    cohort, results = own
    patients = Patients(results, cohort) if cohort else None
    drawn = list(pictures.of_cohort(patients) if patients else pictures.of_study(results))
    return dict(pictures.picture_files(drawn, formats)), describe_part(results, drawn, patients)


def _write(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    folder.mkdir(exist_ok=True)
    for name, content in files:
        (folder / name).write_bytes(content)
