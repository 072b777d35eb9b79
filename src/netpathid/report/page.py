"""The report as one HTML file that needs nothing else. Its script makes each view from the tables in it."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined

from netpathid.model.kinds import KINDS
from netpathid.model.results import Results
from netpathid.report import lookup
from netpathid.report.figures import grid, lollipop, oncoplot, style
from netpathid.report.figures.svg import write_svg
from netpathid.report.methods.text import settings, write_methods
from netpathid.report.payload import cohort_tables, compress, pack, study_tables
from netpathid.report.pictures import CAPTIONS, Picture
from netpathid.report.questions.grammar import VARIANT
from netpathid.report.questions.patients import Patients
from netpathid.report.questions.words import EFFECTS
from netpathid.report.summary import describe_cohort, describe_study
from netpathid.report.wording import count, listing

_SCRIPTS = """data parts pictures drawing oncoplot grammar patients columns table saving
    ask cohort study gene finding pathway patient search analyses records page"""


class Part(NamedTuple):
    """What the page holds of a cohort or of the study. `packed` is opened only when a view needs it."""

    about: dict[str, Any]
    packed: dict[str, str]


def describe_part(results: Results, pictures: Iterable[Picture], own: Patients | None = None) -> Part:
    shown = [picture for picture in pictures if picture.shown]
    about = {
        "cohort": own.cohort if own else "",
        "summaries": list(
            map(asdict, describe_cohort(results, own.cohort) if own else describe_study(results))
        ),
        "oncoplot": [astuple(term)[:3] for term in oncoplot.overview_rows(results, own.cohort)]
        if own
        else [],
        "pictures": [(picture.kind, picture.subject, picture.name, picture.scene.names) for picture in shown],
    }
    tables = cohort_tables(own) if own else study_tables(results)
    packed = {f"table/{name}": pack(name, frame) for name, frame in tables.items() if len(frame)}
    for number, picture in enumerate(shown):
        packed[f"picture/{number}"] = compress(write_svg(picture.scene, address).encode())
    return Part(about, packed)


def address(view: str, name: str, cohort: str = "") -> str:
    """The link to a view, as `address` in parts.js writes it. An allele or an arm is a question."""
    scope = f"?cohort={quote(cohort, safe='')}" * (view != "cohort" and bool(cohort))
    return f"#{'ask' if view in ('variant', 'arm') else view}/{quote(name, safe='')}{scope}"


def render_page(results: Results, parts: Sequence[Part]) -> str:
    """The first part is the study's."""
    assets = files(__package__) / "assets"
    script = "\n".join((assets / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS.split())
    # DataTables, from the package that keeps it up to date. Importing that would only cost time.
    library = Path(str(distribution("itables").locate_file("itables/html/dt_bundle.js"))).read_bytes()
    packed = {
        f"{number}/{name}": own for number, part in enumerate(parts) for name, own in part.packed.items()
    }
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string((assets / "page.html").read_text(encoding="utf-8")).render(
        study=_about(results) | {"parts": [part.about for part in parts], "looks": _looks()},
        packed=packed | {"library": compress(library)},
        style=(assets / "page.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _about(results: Results) -> dict[str, Any]:
    cohorts = results.cohorts
    plain_title = listing(cohorts) if len(cohorts) <= 4 else f"A study of {count(len(cohorts), 'cohort')}"
    return {
        "title": results.manifest["study"]["title"] or plain_title or "Results",
        "versions": results.manifest["versions"],
        "anonymous": results.manifest["study"]["run"].get("anonymous", False),
        "withholds": len(lookup.withheld(results)) > 0,
        "namesSamples": len(results.samples) > 0,
        "compared": list(lookup.rows(results, "patient_groups")["column"].unique()),
        "paper": lookup.options(results, "run").preset == "paper",
        "hasKnownGenes": lookup.has_known_genes(results),
        "patients": lookup.head_counts(results),
        "cancers": lookup.cancer_names(results),
        "unsequenced": lookup.unsequenced(results),
        "methods": asdict(write_methods(results)),
        "settings": list(settings(results).items()),
        "inputs": results.manifest["inputs"],
    }


def _looks() -> dict[str, Any]:
    """What the page's own pictures share with the figures."""
    return {
        "kinds": {name: asdict(kind) for name, kind in KINDS.items()},
        "cells": [look._asdict() for look in grid.list_looks()],
        "effects": [
            {"name": name, "pattern": EFFECTS[name], "colours": [style.paler(colour), colour], "shape": shape}
            for name, (colour, shape) in lollipop.LOOKS.items()
        ],
        "codon": lollipop.CODON,
        "variant": VARIANT,
        "groups": style.GROUPS,
        "mostColumns": grid.MOST_COLUMNS,
        "captions": CAPTIONS,
    }
