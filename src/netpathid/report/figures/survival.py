"""Kaplan-Meier curves, and the expression of the subgroups."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from netpathid.model.results import Results
from netpathid.report.figures.maps import DIVERGING, colour_bar, heat
from netpathid.report.figures.scene import Scale, Scene
from netpathid.report.figures.style import ACCENT, COLUMN, MARGIN, MUTED, PAGE, SERIES, SMALL, series
from netpathid.report.figures.words import widest
from netpathid.report.lookup import choose, pick, random_control, records, rows, split
from netpathid.report.wording import interval, percent, probability, quantity, some


def outcome_curves(results: Results, name: str, dataset: str | None = None, width: float = COLUMN) -> Scene:
    """The outcome of patients with and without a gene, finding, allele, arm or module."""
    dataset, table = pick(results, "association_curves", "dataset", dataset, "They need outcomes.")
    own = table[table["name"] == choose(table, "name", name)]
    steps = records(own[own["kind"] == own["kind"].iloc[0]])
    (test,) = records(rows(results, "survival_associations", dataset=dataset, kind=steps[0].kind, name=name))
    (endpoint,) = records(rows(results, "survival_endpoints", dataset=dataset))
    subtitle = [
        f"Hazard ratio {interval(test.hazard_ratio, test.lower, test.upper)}",
        f"q = {probability(test.q)}" * bool(test.q <= 1),
        f"adjusted for {test.adjusted_for.replace(',', ', ')}" * bool(test.adjusted_for),
        f"through {test.explained_by}" * bool(test.explained_by),
    ]
    scene = Scene(f"{test.dataset}: {test.name}", "; ".join(filter(None, subtitle)), width)
    colours = {"altered": ACCENT, "unaltered": "#99a0ac"}
    _curves(scene, steps, colours, endpoint.time_unit, endpoint.endpoint)
    return scene


def kaplan_meier(results: Results, dataset: str | None = None, width: float = COLUMN) -> Scene:
    """Each expression subgroup's survival, with censoring marks and the numbers at risk."""
    dataset, table = pick(results, "survival_curves", "dataset", dataset)
    (summary,), (test,) = (
        records(rows(results, "survival_datasets", dataset=dataset)),
        records(rows(results, "survival", dataset=dataset, test="logrank")),
    )
    tests = (
        [f"Log-rank p = {probability(test.p)}", random_control(results, dataset)]
        if test.df
        else ["No distinct subgroups"]
    )
    scene = Scene(f"{dataset}: survival by group", "; ".join(filter(None, tests)), width)
    groups = records(
        rows(results, "survival_groups", dataset=dataset).query("samples > 0").sort_values("group")
    )
    colours = {row.group: series(number) for number, row in enumerate(groups) if row.patients}
    _curves(scene, records(table), colours, summary.time_unit, "")
    medians = (
        f"{row.group} {'not reached' if np.isnan(row.median) else quantity(row.median)}"
        for row in groups
        if row.patients
    )
    scene.key((text, "", "") for text in ("Median:", *medians))
    return scene


def _curves(scene: Scene, steps: list[Any], colours: Mapping[str, str], unit: str, endpoint: str) -> None:
    """Steps with 95% bands, for up to four groups, over a table of the numbers at risk."""
    room = min(50, widest(colours, 6.5))
    end = max(step.time for step in steps) or 1
    across, up = (
        Scale(0, end, max(40, room + 26), scene.width - 16),
        Scale(0, 1, scene.top + 125, scene.top + 4),
    )
    ticks = across.ticks(int(scene.width / 36))
    label = f"{endpoint}, share without event" if 0 < len(endpoint) < 12 else "Share without event"
    scene.y_axis(up, across.start, up.ticks(5, percent), label)
    scene.x_axis(across, up.start, ticks, f"Time ({unit})" if unit else "Time")
    scene.text(MARGIN, up.start + 20, "At risk", 6.5, MUTED)
    for number, (name, colour) in enumerate(colours.items()):
        own = [
            (step.time, step.at_risk, step.survival, step.lower, step.upper, getattr(step, "censored", 0))
            for step in steps
            if step.group == name
        ]
        if not own:
            continue
        times, at_risk, survival, lower, upper, censored = np.transpose(own)
        x, y = across(times), up(survival)
        if len(colours) <= 4:
            low, high = (
                _steps(x, up(np.where(np.isnan(limit), survival, limit))) for limit in (lower, upper)
            )
            scene.areas([np.vstack([low, high[::-1]])], colour, 0.13)
        scene.lines([_steps(x, y)], colour, 1.1, dashed=number >= len(SERIES))
        marks = np.unique(np.column_stack([x, y])[censored > 0].round(1), axis=0)
        scene.lines(marks[:, None] + [(0, -1.7), (0, 1.7)], colour)
        level = up.start + 29 + 9 * number
        scene.lines([[(MARGIN, level), (MARGIN + 6, level)]], colour, 1.5)
        scene.text(MARGIN + 8, level, name, 6.5, room=room)
        for time in ticks:
            followed = at_risk[times >= time * (1 - 1e-9)].max(initial=0)
            scene.text(across(time), level, f"{followed:.0f}", 6.5, align=0.5)


def _steps(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The corners of a step curve, less those too close to see."""
    x, y = x.round(1), y.round(1)
    kept = np.r_[True, np.diff(y) != 0]
    kept[-1] = True
    return np.column_stack([np.repeat(x[kept], 2)[1:], np.repeat(y[kept], 2)[:-1]])


def expression(results: Results, dataset: str | None = None, width: float = PAGE) -> Scene:
    """The signature's expression, with the samples in their groups."""
    dataset, table = pick(results, "subgroup_expression", "dataset", dataset)
    (summary,), samples = (
        records(rows(results, "survival_datasets", dataset=dataset)),
        rows(results, "subgroups", dataset=dataset),
    )
    cells = np.array([[float(value or "nan") for value in split(cell)] for cell in table["values"]])
    groups = samples[samples["position"] > 0].sort_values("position")["group"].to_numpy()
    drawn = some(len(groups), summary.samples, "sample")
    subtitle = f"{some(len(cells), summary.genes_used, 'gene')} (rows) by {drawn}"
    scene, genes = (
        Scene(f"{dataset}: expression of the signature", subtitle, width),
        table["gene"].tolist() * (len(table) <= 60),
    )
    room, top = min(65, widest(genes, SMALL)), scene.top + 10
    across = Scale(0, len(groups), MARGIN, width - MARGIN - room - 3)
    down = Scale(0, len(cells), top, top + (len(genes) * (7 if len(genes) > 15 else 10) or 230))
    heat(scene, across, down, cells, DIVERGING, -2, 2)
    for row, gene in enumerate(genes):
        scene.text(
            across.end + 3, down(row + 0.5), gene, SMALL, room=room, italic=True, link=("gene", gene, dataset)
        )
    entries = []
    for number, (group, size) in enumerate(samples.groupby("group").size().items()):
        columns = np.flatnonzero(groups == group)
        scene.boxes(across(columns[:1]), top - 9, across(len(columns)) - across.start, 7, series(number))
        entries.append((f"{group} (n = {size:,})", series(number), "square"))
    scene.height = down.end + 3
    colour_bar(scene, DIVERGING, "−2", "2", "Standard deviations from the gene's median")
    scene.key(entries)
    return scene
