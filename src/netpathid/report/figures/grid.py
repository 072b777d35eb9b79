"""The grid of an oncoplot: a column for each patient. assets/oncoplot.js draws the same in the page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from netpathid.model.kinds import KINDS
from netpathid.report.figures.scene import Scale, Scene
from netpathid.report.figures.style import GROUPS, INK, MARGIN, MUTED, PALE, RULE, SMALL, WHITE, paler
from netpathid.report.figures.words import widest
from netpathid.report.wording import count, percent

MOST_COLUMNS = 1200


class Look(NamedTuple):
    """How one state of a cell is drawn. `name` is a kind or `truncating`."""

    name: str
    driver: bool
    label: str
    colour: str
    height: float


def list_looks() -> list[Look]:
    """Later ones are drawn on top. A kind that fits any gene is shorter, to show on a gain or a loss."""
    heights = {name: 1 if own.role or name == "altered" else 0.8 for name, own in KINDS.items()} | {
        "mutation": 0.5
    }
    looks = [Look(name, True, own.verb, own.colour, heights[name]) for name, own in KINDS.items()]
    looks = [*sorted(looks, key=lambda own: -own.height), Look("truncating", True, "truncating", INK, 0.5)]
    return [own._replace(driver=False, colour=paler(own.colour)) for own in looks] + looks


@dataclass(frozen=True, eq=False)
class Row:
    """Each patient's status, in the row's own `colour` or in the `looks` that say how they are altered."""

    label: str
    status: np.ndarray
    looks: Mapping[Look, np.ndarray] = field(default_factory=dict)
    colour: str = ""
    heading: bool = False


@dataclass(frozen=True, eq=False)
class Columns:
    """The patients' burden in each kind of data, and their group in each clinical column."""

    burdens: Mapping[str, np.ndarray] = field(default_factory=dict)
    groups: Mapping[str, pd.Categorical] = field(default_factory=dict)


def describe_columns(patients: int) -> str:
    return f"An even sample of {MOST_COLUMNS:,} of " * (patients > MOST_COLUMNS) + count(patients, "patient")


def draw_grid(scene: Scene, rows: list[Row], columns: Columns, first: Sequence[np.ndarray] = ()) -> Scene:
    """The patients are sorted by the `first` keys, and then into a staircase."""
    keys = [*first, *(row.status != 1 for row in rows if row.looks)]
    keys += [~row.looks[look] for row in rows for look in reversed(list(row.looks))]
    order = np.lexsort([np.arange(max(len(row.status) for row in rows)), *keys[::-1]])
    # Of very many patients, every nth stands for its neighbours, which keeps the shares.
    order = order[np.linspace(0, len(order) - 1, min(len(order), MOST_COLUMNS)).round().astype(int)]
    labels = [*(row.label for row in rows), *columns.groups, "Genome altered" * bool(columns.burdens)]
    room = min(1.1 * widest(labels, 6.5) + 1, 0.26 * scene.width)
    left = MARGIN + room + 4
    across = Scale(0, len(order), left, min(scene.width - 28, left + 12 * len(order)))
    step, y = across(1) - left, scene.top + 2
    for data, burden in columns.burdens.items():
        y = _burden(scene, across, y, data, burden[order])
    top, pitch = y, 8.5 if len(rows) > 14 else 12
    for column, values in columns.groups.items():
        for code in range(len(values.categories)):
            _runs(scene, across, values.codes[order] == code, y + 3, 6, GROUPS[code % len(GROUPS)])
        scene.text(left - 4, y + 3, column, 6.5, room=room, align=1)
        y += 8
    for row in rows:
        y += pitch + 4 * row.heading
        _row(scene, across, y - pitch / 2, pitch - 1.3, row, order, room)
    if step > 2:
        scene.lines([[(x, top), (x, y)] for x in across(np.arange(1, len(order)))], WHITE, min(1, step / 6))
    scene.height, indent = y + 3, left if scene.width > 450 else MARGIN
    used = {look for row in rows for look in row.looks}
    named = {(look.name, True) for look in used}
    entries = [(look.label, look.colour, "square") for look in list_looks() if look[:2] in named]
    entries += [("paler: unknown significance", "", "")] * any(not look.driver for look in used)
    entries += [("not assayed", RULE, "line")] * any(np.isnan(row.status).any() for row in rows)
    scene.key(entries, indent)
    for column, values in columns.groups.items():
        colours = (GROUPS[code % len(GROUPS)] for code in range(len(values.categories)))
        entries = [(name, colour, "square") for name, colour in zip(values.categories, colours, strict=True)]
        scene.key([(column, "", ""), *entries], indent)
    return scene


def _row(
    scene: Scene, across: Scale, y: float, depth: float, row: Row, order: np.ndarray, room: float
) -> None:
    scene.text(
        across.start - 4, y, row.label, 6.5, room=room, align=1, bold=row.heading, italic=not row.colour
    )
    if not len(row.status):
        return
    assayed, depth = np.isfinite(row.status), depth * (0.55 if row.colour else 1)
    if assayed.any() and len(order) > 1:
        scene.text(across.end + 23, y, percent(row.status[assayed].mean()), 6.5, bold=row.heading, align=1)
    _runs(scene, across, assayed[order], y, depth, PALE)
    _runs(scene, across, ~assayed[order], y, 0.6, RULE)
    if row.colour:
        _runs(scene, across, row.status[order] == 1, y, depth, row.colour)
    for look, marked in row.looks.items():
        _runs(scene, across, marked[order], y, depth * look.height, look.colour)


def _burden(scene: Scene, across: Scale, y: float, data: str, values: np.ndarray) -> float:
    """A bar for each patient. But for the log scale, a few hypermutated tumours would flatten the rest."""
    counted, values = data == "mutations", np.nan_to_num(values)
    heights = np.log1p(values) if counted else values
    up = Scale(0, heights.max(), y + 15, y)
    edges = across(np.repeat(np.arange(len(values) + 1), 2))
    scene.areas([np.column_stack([edges, up(np.r_[0, np.repeat(heights, 2), 0])]).round(1)], RULE)
    label, most = ("Mutations (log)", "{:,.0f}".format) if counted else ("Genome altered", percent)
    scene.text(across.start - 4, y + 9, label, 6.5, MUTED, align=1)
    scene.text(across.end + 2, y + 2, most(values.max()), SMALL, MUTED)
    return y + 18


def _runs(scene: Scene, across: Scale, marked: np.ndarray, y: float, depth: float, colour: str) -> None:
    """A rectangle for each run of marked patients, so that a thousand cost little more than ten."""
    padded = np.concatenate([[False], marked, [False]])
    edges = across((padded[1:] != padded[:-1]).nonzero()[0])
    scene.boxes(edges[::2], y - depth / 2, edges[1::2] - edges[::2], depth, colour)
