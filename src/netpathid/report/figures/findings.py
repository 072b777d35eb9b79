"""A cohort's findings at a glance, and the strongest pathways."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from netpathid.model.results import Results
from netpathid.report.figures.scene import Scale, Scene
from netpathid.report.figures.style import (
    ACCENT,
    AMBER,
    MARGIN,
    MUTED,
    PAGE,
    PALE,
    RULE,
    SMALL,
    SYMBOLS,
    colour_of,
)
from netpathid.report.figures.words import widest, width_of
from netpathid.report.lookup import are_candidates, pick, records, representatives, rows, strongest_first
from netpathid.report.wording import count, percent, probability, some, verb_of

_PITCH = 13


def findings(results: Results, cohort: str | None = None, top: int = 20, width: float = PAGE) -> Scene:
    """A row per finding and candidate: its share of patients, and its genes with each kind of alteration."""
    cohort, found = pick(results, "findings", "cohort", cohort)
    found = found.assign(new=are_candidates(results, found))
    shown = records(found[found["new"] | (np.arange(len(found)) < max(1, top))])
    hits: dict[int, dict[str, list[Any]]] = defaultdict(dict)
    for hit in records(rows(results, "finding_genes", cohort=cohort)):
        hits[hit.finding].setdefault(hit.gene, []).append(hit)
    patients, narrow = max(row.n_patients for row in shown), width < 400
    among = "; driver events only, in the patients assayed" * bool(patients)
    scene = Scene(f"{cohort}: findings", some(len(shown), len(found), "finding") + among, width)
    room = min(widest(row.name for row in shown) * 1.1, width * (0.5 if narrow else 0.3))
    left = MARGIN + room + 5
    bar = Scale(0, 1, left, width - 28 if narrow else left + 90 * bool(patients))
    start = MARGIN if narrow else bar.end + 30 * bool(patients)
    scene.text(left, scene.top + 4, "Patients altered" * bool(patients), 6.5, MUTED)
    scene.text(start, scene.top + 4, "Through these genes" * (not narrow), 6.5, MUTED)
    y, kinds = scene.top + 16, set()
    for row in shown:
        scene.text(MARGIN, y, row.name, room=room + 1, bold=True)
        if row.n_patients:
            part = row.n_altered / row.n_patients
            scene.boxes(left, y - 4, bar.end - left, 8, PALE)
            scene.boxes(left, y - 4, bar(part) - left, 8, AMBER if row.new else ACCENT)
            scene.text(bar.end + 22, y, percent(part), align=1)
        y += 10 * narrow
        kinds |= _genes(scene, start, y, list(hits[row.finding].values()))
        y += _PITCH
    scene.height += 3
    entries = [(verb_of(kind), colour_of(kind), SYMBOLS.get(kind, "square")) for kind in sorted(kinds)]
    scene.key([("candidate", AMBER, "square")] * any(row.new for row in shown) + entries)
    return scene


def _genes(scene: Scene, x: float, y: float, genes: list[list[Any]]) -> set[str]:
    """As many genes as fit on a line, each with a symbol and a share for each kind. Returns the kinds."""
    kinds = set()
    for number, hits in enumerate(genes):
        gene = hits[0].gene
        labels = [percent(hit.n_altered / hit.n_assayed) if hit.n_assayed else "" for hit in hits]
        needed = min(60, width_of(gene)) + sum(8.5 + width_of(label, SMALL) for label in labels)
        if x + needed + 16 * (number < len(genes) - 1) > scene.width - MARGIN:
            scene.text(x, y, f"+{len(genes) - number}", SMALL, MUTED)
            break
        x += scene.text(x, y, gene, room=60, italic=True)
        for hit, label in zip(hits, labels, strict=True):
            scene.symbols(x + 4.8, y, 2.1, colour_of(hit.kind), SYMBOLS.get(hit.kind, "square"))
            x += 8.5 + scene.text(x + 8.5, y, label, SMALL, MUTED)
            kinds.add(hit.kind)
        x += 7
    return kinds


def pathways(results: Results, cohort: str | None = None, top: int = 15) -> Scene:
    """Each group's representative, with its p-value with and without its top locus."""
    cohort, tests = pick(results, "pathways", "cohort", cohort)
    groups = representatives(tests)
    shown = (groups if len(groups) else strongest_first(tests).assign(followers=0)).head(max(1, top))
    subtitle = "No pathway is disrupted; these came closest"
    if len(groups):
        called = f"{count(tests['disrupted'].sum(), 'pathway')} of {len(tests):,}"
        subtitle = f"{called}; the representatives of {some(len(shown), len(groups), 'group')}"
    scene, colour = Scene(f"{cohort}: disrupted pathways", subtitle), ACCENT if len(groups) else MUTED
    whole, rest = (-np.log10(shown[name].clip(lower=1e-300).to_numpy()) for name in ("p", "p_without_top"))
    room, y = min(215, widest(shown["pathway"])), scene.top + 15 + 11.5 * np.arange(len(shown))
    across = Scale(0, 1.05 * max(1, np.nanmax([whole, rest])), MARGIN + room + 8, PAGE - 150)
    scene.lines([[(across.start, row), (across.end, row)] for row in y], PALE)
    spans = zip(across(whole), across(np.where(np.isnan(rest), whole, rest)), y, strict=True)
    scene.lines([[(first, row), (second, row)] for first, second, row in spans], RULE, 1.6)
    scene.symbols(across(whole), y, 2.8, colour)
    scene.symbols(across(rest), y, 2.2, colour, "ring")
    for offset, heading in ((10, "q"), (45, "Related"), (75, "Top locus, and its share")):
        scene.text(across.end + offset, scene.top + 4, heading, 6.5, MUTED)
    for row, level in zip(records(shown), y, strict=True):
        scene.text(
            across.start - 6, level, row.pathway, room=room, align=1, link=("pathway", row.pathway, cohort)
        )
        scene.text(across.end + 10, level, probability(row.q))
        scene.text(across.end + 45, level, f"+{row.followers}" * bool(row.followers))
        scene.text(
            across.end + 75, level, row.top_gene, room=48, italic=True, link=("gene", row.top_gene, cohort)
        )
        scene.text(PAGE - MARGIN, level, percent(row.top_share) if row.top_gene else "", align=1)
    scene.x_axis(across, y[-1] + 7, across.ticks(), "−log10 p")
    scene.key([("all loci", colour, "dot"), ("without the top locus", colour, "ring")], across.start)
    return scene
