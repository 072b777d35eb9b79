"""Maps of findings, drivers and pathways across cohorts."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from netpathid.model.results import Results
from netpathid.report.figures.scene import Image, Scale, Scene, Spots
from netpathid.report.figures.style import ACCENT, AMBER, COLUMN, INK, MARGIN, MUTED, PAGE, RULE, SMALL, WHITE
from netpathid.report.figures.words import widest
from netpathid.report.lookup import (
    are_candidates,
    cancer_names,
    options,
    pick,
    present,
    records,
    rows,
    split,
    unsequenced,
)
from netpathid.report.wording import count, share_in_words, some

PURPLES = "#f7f7fa", "#ddd6f0", "#a391d3", ACCENT, "#24124f"
DIVERGING = "#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b"
_CALLS = {"common": (ACCENT, "square"), "specific": (AMBER, "diamond")}
_TREE = 26


def finding_map(results: Results, top: int = 45) -> Scene:
    """Each finding's share of patients in each cohort. A candidate has one only where it was found."""
    found = present(results, "findings").rename(columns={"name": "feature"})
    known = found[~are_candidates(results, found)]
    return _share_map(results, known if len(known) else found, "finding", top)


def driver_map(results: Results, top: int = 45) -> Scene:
    """Each driver gene's share of patients in each cohort."""
    found = present(results, "drivers", driver=True).rename(columns={"gene": "feature"})
    return _share_map(results, found, "gene", top)


def _one_shares(results: Results, kind: str, names: Collection[str]) -> pd.DataFrame:
    """`kind n_altered n_patients` by feature and cohort. A finding that is a lone gene is that gene."""
    shares, counted = rows(results, "shares"), rows(results, "contrasts", column="cohort", n_altered=0)
    # A gene that nobody has is not among the shares, but the comparison of cohorts says who was assayed.
    cells = pd.concat([shares[shares["kind"] == kind], shares[shares["kind"] == "gene"], counted])
    cells = cells[cells["feature"].isin(names) & (cells["n_patients"] > 0)]
    return cells.drop_duplicates(["feature", "cohort"]).set_index(["feature", "cohort"])


def _share_map(results: Results, found: pd.DataFrame, kind: str, top: int) -> Scene:
    """Rows that many cohorts share come first; the others follow the cohort where they are commonest."""
    cohorts, lacking = results.cohorts, unsequenced(results)
    called = pd.crosstab(found["feature"], found["cohort"]).reindex(columns=cohorts) > 0
    cells = _one_shares(results, kind, called.index)
    shares = (cells["n_altered"] / cells["n_patients"]).unstack().reindex_like(called).astype(float)
    # Without its mutations a cohort would seem to be spared, so it shows only what stands out in it.
    shares[lacking] = shares[lacking].where(called[lacking])
    own = shares.where(called).fillna(0)
    # Squares favour what is very common in one cohort over what is rare in many.
    kept = (own**2).sum(axis=1).sort_values(ascending=False, kind="stable").index[: max(1, top)]
    home = pd.Series(own.to_numpy().argmax(axis=1), own.index)
    home[called.sum(axis=1) >= max(2, len(cohorts) / 4)] = -1
    names, noun = list(home[kept].sort_values(kind="stable").index), "driver" if kind == "gene" else kind
    subtitle = f"Percent of patients with a driver event; {some(len(names), len(called), noun)}"
    heading, room = (f"{noun.capitalize()}s across cohorts", subtitle), min(130, widest(names, 6.5))
    scene, across, down = _frame(results, heading, (room + 3, 0), cohorts, len(names), 10.5)
    values, marked, step = shares.loc[names].to_numpy(), called.loc[names].to_numpy(), across(1) - across(0)
    heat(scene, across, down, values, PURPLES, 0, 1)
    counts = dict(zip(cells.index, records(cells), strict=True))
    for row, name in enumerate(names):
        y, style = down(row + 0.5), dict[str, Any](align=1, italic=kind == "gene", link=(kind, name, ""))
        scene.text(across.start - 3, y, name, 6.5, room=room, **style)
        for column in np.flatnonzero(marked[row] | (values[row] >= 0.005)):
            value, bold = values[row, column], bool(marked[row, column])
            label = f"{100 * value:.0f}" if value >= 0.005 else "•"
            colour = WHITE if value > 0.5 else INK if bold else MUTED
            scene.text(across(column + 0.5), y, label, SMALL, colour, align=0.5, bold=bold)
        shown = {cohorts[column]: column for column in np.flatnonzero(np.isfinite(values[row]))}
        each = {cohort: counts[name, cohort] for cohort in shown}
        tips = [
            f"{name} in {cohort}: {share_in_words(own.n_altered, own.n_patients)}"
            for cohort, own in each.items()
        ]
        links = [(own.kind, name, cohort) for cohort, own in each.items()]
        scene.marks.append(Spots(across(np.array([*shown.values()])), down(row), step, 10.5, tips, links))
    specific = [
        (across(cohorts.index(cohort)), down(names.index(row.name)))
        for row in records(rows(results, "shared_findings"))
        for cohort in split(row.specific_cohorts)
        if kind == "finding" and row.name in names and cohort in cohorts
    ]
    frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (1, 0)]) * (step - 0.8, 9.7) + 0.4
    scene.lines([frame + corner for corner in specific], AMBER, 0.8)
    scene.height = down.end + 2
    colour_bar(scene, PURPLES, "0", "100%", f"Bold numbers: a {noun} of that cohort")
    entries = [("specific to that cohort", AMBER, "line")] * bool(specific)
    entries += [("not counted", RULE, "square")] * bool(np.isnan(values).any())
    scene.key(entries + [("* no mutation data", "", "")] * bool(lacking))
    return scene


def pathway_map(results: Results, collection: str | None = None, top: int | None = 50) -> Scene:
    """Pathways by cohorts, clustered both ways, with a dot where a pathway is disrupted."""
    collection, table = pick(
        results, "pathway_map", "collection", collection, "They need two cohorts or more."
    )
    z = table.pivot(index="pathway", columns="cohort", values="z")
    by_cohort, by_pathway = Tree(z.T), Tree(z)
    cohorts, order = by_cohort.order, by_pathway.order
    calls = rows(results, "comparison", collection=collection).set_index("pathway").loc[order]
    shown = order if top is None else _strongest(calls.assign(z=z.max(axis=1)), top)
    named = top is not None or len(shown) <= 80
    room, pitch = (min(170, widest(shown, SMALL)), 7.8) if named else (0, 360 / len(shown))
    subtitle = f"{collection}: {some(len(shown), len(order), 'clustered pathway')}"
    heading = "Pathways across cohorts", subtitle
    scene, across, down = _frame(results, heading, (room + 12, _TREE + 2), cohorts, len(shown), pitch)
    values, step = z.loc[shown, cohorts].to_numpy(), across(1) - across(0)
    high = np.clip(np.ceil(np.nanquantile(values, 0.98)), 3, 8)
    heat(scene, across, down, values, PURPLES, 0, high)
    calls, entries = calls.loc[shown], [("disrupted", INK, "dot")] * named
    if named:
        disrupted = np.array([np.isin(cohorts, split(cell)) for cell in calls["disrupted_cohorts"]])
        for dark, colour in ((True, WHITE), (False, INK)):
            y, x = np.nonzero(disrupted & ((values > 0.6 * high) == dark))
            scene.symbols(across(x + 0.5), down(y + 0.5), 1.2, colour)
        for row, name in enumerate(shown):
            link = "pathway", name, ""
            scene.text(across.start - 11, down(row + 0.5), name, SMALL, room=room, align=1, link=link)
            tips = [
                f"{name} in {cohort}: z = {z:.1f}" for cohort, z in zip(cohorts, values[row], strict=True)
            ]
            links = [("pathway", name, cohort) for cohort in cohorts]
            scene.marks.append(Spots(across(np.arange(len(cohorts))), down(row), step, pitch, tips, links))
    for call, (colour, shape) in _CALLS.items():
        called = np.flatnonzero(calls["call"] == call)
        scene.symbols(across.start - 5, down(called + 0.5), 1.9 if named else 0.9, colour, shape)
        entries += [(call, colour, shape)] * bool(len(called))
    by_pathway.draw(scene, shown, down, across.end + 2)
    by_cohort.draw(scene, cohorts, across, down.end + 2, below=True)
    scene.height = down.end + _TREE + 4
    by_ranks = options(results, "comparison").comparison_rule == "ranks"
    label = "Z-score within the cohort" if by_ranks else "Evidence of disruption (z)"
    colour_bar(scene, PURPLES, "0", f"{high:g}", label)
    scene.key(entries)
    return scene


def co_disruption(results: Results, collection: str | None = None) -> Scene:
    """The correlation of the strongest pathways over cohorts, clustered."""
    collection, table = pick(
        results, "co_disruption", "collection", collection, "They need three cohorts or more."
    )
    tree = Tree(cells := table.pivot(index="pathway_a", columns="pathway_b", values="correlation"))
    order, cohorts = tree.order, rows(results, "pathway_map", collection=collection)["cohort"].unique()
    side, room = min(300, 14 * len(order)), min(165, widest(order, SMALL))
    subtitle = f"{collection}: the {len(order)} strongest pathways, over {count(len(cohorts), 'cohort')}"
    left = MARGIN + room + 15
    scene = Scene("Co-disruption", subtitle, max(COLUMN, left + side + _TREE + 2 + MARGIN), names=left)
    across, down = (Scale(0, len(order), start, start + side) for start in (left, scene.top))
    heat(scene, across, down, cells.loc[order, order].to_numpy(), DIVERGING, -1, 1)
    # Numbers stand for the names along the bottom, which would take as much room again.
    for place in range(0, len(order), math.ceil(6 * len(order) / side)):
        name, y = order[place], down(place + 0.5)
        scene.text(left - 13, y, name, SMALL, room=room, align=1, link=("pathway", name, ""))
        scene.text(left - 2, y, str(place + 1), SMALL, MUTED, align=1)
        scene.text(across(place + 0.5), down.end + 2, str(place + 1), SMALL, MUTED, align=1, angle=90)
    tree.draw(scene, order, down, across.end + 2)
    colour_bar(scene, DIVERGING, "−1", "1", "Correlation over cohorts")
    return scene


def _frame(
    results: Results,
    heading: Sequence[str],
    room: Sequence[float],
    cohorts: list[str],
    lines: int,
    pitch: float,
) -> tuple[Scene, Scale, Scale]:
    """A map with room before and after its cells. It outgrows the page rather than lose a name or number."""
    step = float(np.clip((PAGE - 2 * MARGIN - sum(room)) / len(cohorts), max(7, pitch), 26))
    across = Scale(0, len(cohorts), MARGIN + room[0], MARGIN + room[0] + step * len(cohorts))
    scene = Scene(heading[0], heading[1], max(COLUMN, across.end + room[1] + MARGIN), names=across.start)
    cancers, lacking = cancer_names(results), unsequenced(results)
    labels = [f"{name}{'*' * (name in lacking)} {cancers.get(name, '')}".rstrip() for name in cohorts]
    tallest = min(140, widest(labels, 6.5))
    level = tallest < step - 1
    top = scene.top + (9 if level else tallest + 3)
    for column, (name, label) in enumerate(zip(cohorts, labels, strict=True)):
        style: dict[str, Any] = {
            "align": 0.5 * level,
            "angle": 90 * (not level),
            "link": ("cohort", name, ""),
        }
        scene.text(across(column + 0.5), top - (5 if level else 3), label, 6.5, room=tallest, **style)
    return scene, across, Scale(0, lines, top, top + lines * pitch)


def _shade(fractions: np.ndarray, palette: Sequence[str]) -> np.ndarray:
    """Red, green and blue for values from 0 to 1; grey for missing ones."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in palette])
    mixed = np.stack([np.interp(fractions, np.linspace(0, 1, len(stops)), own) for own in stops.T], axis=-1)
    return np.where(np.isnan(mixed), list(bytes.fromhex(RULE[1:])), mixed).astype(np.uint8)


def heat(
    scene: Scene,
    across: Scale,
    down: Scale,
    cells: np.ndarray,
    palette: Sequence[str],
    low: float,
    high: float,
) -> None:
    """Cells as rectangles or, where they are too small to tell apart, as an image."""
    pixels = _shade(((cells - low) / (high - low) * 40).round() / 40, palette)
    width, height = across(1) - across(0), down(1) - down(0)
    if min(width, height) < 4:
        scene.marks.append(
            Image((across.start, down.start, across.end - across.start, down.end - down.start), pixels)
        )
        return
    codes = pixels @ np.array([1 << 16, 1 << 8, 1])
    for code in np.unique(codes):
        y, x = np.nonzero(codes == code)
        scene.boxes(across(x) + 0.2, down(y) + 0.2, width - 0.4, height - 0.4, f"#{code:06x}")


def colour_bar(scene: Scene, palette: Sequence[str], low: str, high: str, label: str) -> None:
    y = scene.height + 4
    x = MARGIN + scene.text(MARGIN, y, low, SMALL) + 2
    scene.marks.append(Image((x, y - 2.5, 50, 5), _shade(np.linspace(0, 1, 50)[None], palette)))
    scene.text(x + 58 + scene.text(x + 52, y, high, SMALL), y, label, 6.5)


def _strongest(calls: pd.DataFrame, top: int) -> list[str]:
    """Common, specific and other disrupted pathways take turns, so that no kind crowds out another."""
    ranked = calls.sort_values(["n_disrupted", "z"], ascending=False, kind="stable")
    turn = ranked.groupby("call").cumcount() * ranked["call"].map({"common": 1, "specific": 2, "none": 3})
    ranked = ranked.assign(quiet=(ranked["call"] == "none") & (ranked["n_disrupted"] == 0), turn=turn)
    ranked = ranked.sort_values(["quiet", "turn"], kind="stable")
    return list(calls.index[calls.index.isin(ranked.index[: max(1, top)])])


class Tree:
    """Rows clustered by complete linkage, as in the paper, and by Euclidean distance: it names none."""

    def __init__(self, cells: pd.DataFrame) -> None:
        # These are slow to import, and most studies have one cohort.
        from scipy.cluster import hierarchy
        from scipy.spatial.distance import pdist

        # A missing cell counts as 0, the value of no evidence.
        self.names, several = cells.index, len(cells) > 1
        self.joins = hierarchy.complete(pdist(cells.fillna(0))) if several else np.empty((0, 4))
        self.order: list[str] = self.names[hierarchy.leaves_list(self.joins) if several else [0]].tolist()

    def draw(self, scene: Scene, shown: list[str], along: Scale, base: float, below: bool = False) -> None:
        """The part that joins the leaves which are shown: right of a map, or below it."""
        places = {name: along(place + 0.5) for place, name in enumerate(shown)}
        tips, joins = [(places[name], 0.0) if name in places else None for name in self.names], []
        for left, right, height, _ in self.joins:
            first, second = tips[int(left)], tips[int(right)]
            if first and second:
                joins.append([first, (first[0], height), (second[0], height), second])
            tips.append(((first[0] + second[0]) / 2, height) if first and second else first or second)
        lines = np.reshape(joins, (-1, 4, 2))
        lines[..., 1] = base + lines[..., 1] * _TREE / (lines[..., 1].max(initial=0) or 1)
        scene.lines(lines if below else lines[..., ::-1], MUTED, 0.5 if len(shown) <= 80 else 0.25)
