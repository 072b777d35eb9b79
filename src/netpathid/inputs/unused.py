"""An input that is given is used, or the run stops and says why."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from netpathid.inputs.arguments import Request
from netpathid.inputs.files import source_key
from netpathid.io.table.text import source_name, source_place
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from netpathid.model.options.base import each
from netpathid.model.options.study import SECTIONS, Study

_PATHWAYS = "pathways|groups|comparison|modules|survival"
_COPY_NUMBER, _ALTERED = (
    "segments|copy_number|gistic|given_peaks",
    "segments|copy_number|mutations|alterations",
)
_SAMPLES = f"{_ALTERED}|expression"
_OUTCOMES = ("survival clinical", "outcomes are read only from a clinical table, for the survival analysis")
_SEGMENTS = ("segments|copy_number", "it applies to segments, and there are none")
_WITH_SAMPLES = (_SAMPLES, "no file has samples")
_USES = {
    "scores": ("pathways|groups|comparison|survival", "only the test of pathways reads gene scores"),
    "alterations": ("modules|survival", "only the search for modules reads a matrix of alterations"),
    "expression": (
        "survival outcomes, pathways|groups|comparison compare, modules analyses segments, "
        "modules|survival copy_number|mutations|alterations",
        "expression is read with a clinical table's outcomes, with --compare, or in a search for modules",
    ),
    "clinical": (
        "survival outcomes, compare|strata|module_labels|sample_types, "
        "modules labels copy_number|mutations|alterations, modules labels analyses segments",
        "a clinical table is read for its outcomes in a survival analysis, for labels in a search for "
        "modules, or for a column that an option such as --compare names",
    ),
    "probes": ("expression", "probes name the rows of an expression table, and there is none"),
    "panels": ("mutations|copy_number", "panels apply to mutations and gene-level calls, and there are none"),
    "sequenced": ("mutations", "it applies to mutations, and there are none"),
    "gene_covariates": (
        f"{_PATHWAYS} mutations|scores|expression",
        "it applies to tests of mutations or scores",
    ),
    "compare": ("pathways|groups|comparison", "groups are not compared"),
    **dict.fromkeys(["network", "gene_sets"], (_PATHWAYS, "no pathways or modules are looked for")),
    **dict.fromkeys(["samples", "sample_attributes", "patients", "cohort_labels"], _WITH_SAMPLES),
    **dict.fromkeys(["markers", "germline", "segment_scale"], _SEGMENTS),
    **dict.fromkeys(["endpoint", "time_column", "event_column", "covariates"], _OUTCOMES),
}
"""When each input is used, and why not otherwise. Commas part the alternatives, spaces all that one needs,
and bars the words of which any will do: analyses, inputs, options and what clinical tables hold.
An input without an entry is read by every analysis."""
_SECTION_USES = {
    "peaks": (_COPY_NUMBER, "there is no copy number"),
    "pathways": (_PATHWAYS, "no pathways are looked for"),
    "comparison": ("comparison|survival", "cohorts are not compared"),
    "modules": (f"modules|survival {_ALTERED}", "no modules are looked for"),
    "survival": ("survival outcomes expression", "no patients are grouped by expression"),
}
_ANALYSES = ("peaks", "drivers", "pathways", "groups", "comparison", "modules", "survival")


def require_use(request: Request, study: Study, found: Mapping[str, set[str]], audit: Audit) -> None:
    """Refuse an input that nothing will read. Where leaving it out was the user's wish, say so instead.

    Parameters
    ----------
    found
        For each cohort, `outcomes`, `labels` and `sample_types` if its clinical tables have them.
    """
    options = dict(_changed_options(study))
    shared = {*(study.analyses or _ANALYSES), *(options.keys() - _ANALYSES)}
    shared |= {
        fact for fact, true in (("given_peaks", "peaks" in options), ("analyses", study.analyses)) if true
    }
    facts = {
        name: shared | found[name] | {kind for kind, source in files if source is not None}
        for name, files in study.cohorts.items()
    }
    # A file that serves one cohort is in use, though it may mean nothing to the others.
    users: dict[tuple[str, object], tuple[object, list[str]]] = {}
    for name, files in study.cohorts.items():
        for kind, given in files:
            for source in each(given):
                users.setdefault((kind, source_key(source)), (source, []))[1].append(name)
    for (kind, _), (source, names) in users.items():
        if why := _why_not(_USES.get(kind), [facts[name] for name in names]):
            _report(kind, source, why, request.limited or names[0] in request.portals, audit)
    for name, (section, value) in options.items():
        is_input = name in _USES or isinstance(each(value)[0], Path | pd.DataFrame)
        if why := _why_not(_USES.get(name, _SECTION_USES.get(section)), [*facts.values()] or [shared]):
            # Jobs that are to be merged must share their settings, whatever each one's data.
            _report(name, each(value)[0], why, request.limited or not is_input, audit)


def _changed_options(study: Study) -> Iterator[tuple[str, tuple[str, object]]]:
    defaults = Study.build({}, preset=study.run.preset)
    for section in SECTIONS:
        for name, value in getattr(study, section):
            tables = any(isinstance(item, pd.DataFrame) for item in each(value))
            if each(value) and (tables or value != getattr(getattr(defaults, section), name)):
                yield name, (section, value)


def _why_not(use: tuple[str, str] | None, facts: list[set[str]]) -> str:
    if use is None:
        return ""
    ways = [[set(need.split("|")) for need in way.split()] for way in use[0].split(",")]
    return "" if any(all(need & own for need in way) for way in ways for own in facts) else use[1]


def _report(name: str, value: object, why: str, allowed: bool, audit: Audit) -> None:
    is_file, option = isinstance(value, Path | pd.DataFrame), f"--{name.replace('_', '-')}"
    if not allowed:
        what = f"this {name.replace('_', ' ')} input" if is_file else option
        remedy = "Add what it needs, or leave it out."
        raise InputError(
            f"{what} would not be used: {why}", source_place(value) if is_file else None, None, remedy
        )
    about = source_name(value) if is_file else option
    audit.record(about, "file" if is_file else "option", [name], "dropped", f"not used: {why}")
    audit.warn(about, f"It was not used: {why}.")
