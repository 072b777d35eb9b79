"""The methods in their order, with the data, the software and every setting."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from netpathid.model.options.study import MACHINE_OPTIONS, SECTIONS
from netpathid.model.results import Results
from netpathid.report.lookup import head_counts, options, rows, split
from netpathid.report.methods import Methods, networks, patients
from netpathid.report.omissions import left_out
from netpathid.report.wording import count, listing


def write_methods(results: Results) -> Methods:
    methods = Methods()
    first = _data, patients.peaks, patients.drivers, networks.pathways, patients.findings, patients.groups
    for stage in (*first, networks.modules, patients.survival, _software):
        if paragraph := " ".join(stage(results, methods)):
            methods.paragraphs.append(paragraph)
    return methods


def settings(results: Results) -> dict[str, dict[str, str]]:
    """The options of each stage that ran. Those that cannot change a result are left out."""
    study = results.manifest["study"]
    ran = {"run", "inputs", *results} | ({"survival"} if "survival_associations" in results else set())
    return {
        section: {
            name: _setting(value) for name, value in study[section].items() if name not in MACHINE_OPTIONS
        }
        for section in SECTIONS
        if section in ran and section in study
    }


def _setting(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_setting, value)) or "not set"
    if value is None or isinstance(value, bool):
        return {None: "not set", True: "yes", False: "no"}[value]
    return str(value)


def _data(results: Results, methods: Methods) -> Iterator[str]:
    sizes, assays = head_counts(results), rows(results, "assays")
    if not (total := sum(sizes.values())):
        return
    each = listing((f"{cohort} {size:,}" for cohort, size in sizes.items()), len(sizes))
    where = f" in {len(sizes)} cohorts ({each})" if len(sizes) > 1 else ""
    data = listing(
        f"{len(own):,} with {kind} data" for kind, own in assays.groupby(assays["data"].str.removesuffix("s"))
    )
    yield f"We analysed {count(total, 'patient')}{where}{', ' * bool(data)}{data}."
    for kind, own in left_out(results).query("input != ''").groupby("input"):
        causes = "; ".join(
            f"{cause}: {number:,}" for cause, number in own.groupby("cause")["count"].sum().items()
        )
        samples = count(own["count"].sum(), "sample")
        yield f"From the {str(kind).replace('_', ' ')}, we left out {samples} ({causes})."
    if len(panels := rows(results, "panels")):
        genes = listing(f"{size:,}" for size in sorted({len(split(cell)) for cell in panels["genes"]}))
        yield f"Targeted panels covered {genes} genes; each gene was tested in the patients assayed for it."


def _software(results: Results, methods: Methods) -> Iterator[str]:
    run, version = options(results, "run"), results.manifest["versions"]["netpathid"]
    preset = " and the preset “paper”" if run.preset == "paper" else ""
    yield f"All analyses used netpathid {version} with the random seed {run.seed}{preset}."
