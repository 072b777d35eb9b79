"""Networks drawn as a ring with its labels outside, where no label can cover another or be crossed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from netpathid.model.results import Results
from netpathid.report.figures.oncoplot import Module
from netpathid.report.figures.scene import Link, Scene
from netpathid.report.figures.style import COLUMN, INK, MARGIN, MUTED, PAGE, RULE, SMALL, colour_of
from netpathid.report.lookup import choose, pick, records, rows, split
from netpathid.report.networks import Neighbourhood, edges_among, find_neighbourhood
from netpathid.report.wording import probability, share_in_words, some, verb_of

# As many labels as half a ring holds.
PER_SIDE = 30
_EXPRESSION = "#882255"

Edges = Mapping[str, Iterable[Sequence[str]]]
Key = list[tuple[str, str, str]]


class Node(NamedTuple):
    """A gene or lesion. Its disc has a slice for each kind of alteration, and grows with its share."""

    kinds: Sequence[str]
    frequency: float
    link: Link | None
    tip: str = ""
    strong: bool = True


def pathway_network(
    results: Results, pathway: str, cohorts: str | Sequence[str] | None = None, collection: str | None = None
) -> Scene:
    """A pathway's members on the left and its altered neighbours on the right, alike in each cohort."""
    view = find_neighbourhood(results, pathway, cohorts, collection)
    members, neighbours = _sides(view)
    outside = some(len(neighbours), len(view.neighbours), "altered neighbour")
    subtitle = f"Left, {some(len(members), len(view.members), 'member')}; right, {outside}"
    scene = Scene(pathway, subtitle, PAGE if len(view.tests) > 1 else COLUMN)
    angles = {
        name: middle + turn * (place - (len(names) - 1) / 2) * min(16, 170 / len(names))
        for names, middle, turn in ((members, 180, 1), (neighbours, 0, -1))
        for place, name in enumerate(names)
    }
    shown, edges = view.genes[view.genes["gene"].isin(angles)], view.edges.to_numpy().tolist()
    for number, test in enumerate(records(view.tests)):
        left, top = number % 2 * (PAGE - COLUMN), scene.top + number // 2 * 262
        verdict = f"{'not ' * (not test.disrupted)}disrupted, q = {probability(test.q)}"
        scene.text(left + MARGIN, top + 4, test.cohort, room=80, bold=True, link=("cohort", test.cohort, ""))
        scene.text(left + MARGIN, top + 13, verdict, 6.5, MUTED)
        scene.lines([[(left + COLUMN / 2, top + 30), (left + COLUMN / 2, top + 240)]], RULE, dashed=True)
        nodes = {name: Node([], 0, ("gene", name, test.cohort), strong=False) for name in angles}
        for row in records(shown[shown["cohort"] == test.cohort]):
            tip = f"{row.gene}: {row.direction.replace(',', ' and ') or 'not recurrently altered'}"
            strong = row.seed > 0 or row.top_altered
            nodes[row.gene] = Node(split(row.direction), row.frequency, nodes[row.gene].link, tip, strong)
        _ring(scene, (left + COLUMN / 2, top + 135), 80, nodes, angles, {RULE: edges})
    kinds = {kind for cell in shown["direction"] for kind in split(cell)}
    return _explain(scene, kinds, [("not recurrently altered", RULE, "dot")], str)


def finding_network(results: Results, finding: str, cohort: str | None = None) -> Scene:
    """A finding's genes, joined where they interact. A node's size is that of its commonest alteration."""
    cohort, found = pick(results, "findings", "cohort", cohort)
    number = found["finding"][found["name"] == choose(found, "name", finding)].iloc[0]
    genes = defaultdict(list)
    for hit in records(rows(results, "finding_genes", cohort=cohort, finding=number)):
        genes[hit.gene].append(hit)
    nodes = {}
    for gene, hits in list(genes.items())[: 2 * PER_SIDE]:
        ways = (f"{verb_of(hit.kind)}: {share_in_words(hit.n_altered, hit.n_assayed)}" for hit in hits)
        commonest, tip = max(hit.n_altered / (hit.n_assayed or 1) for hit in hits), "\n".join(ways)
        nodes[gene] = Node(
            [hit.kind for hit in hits], commonest, ("gene", gene, cohort), tip * (commonest > 0)
        )
    scene = Scene(
        f"{cohort}: {finding}", f"{some(len(nodes), len(genes), 'gene')}, joined where they interact", COLUMN
    )
    return _whole_ring(scene, nodes, {RULE: edges_among(results, set(nodes)).to_numpy().tolist()}, [])


def module_network(results: Results, module: str = "M1", cohort: str | None = None) -> Scene:
    """A module's lesions, joined where they are mutually exclusive or one shifts the other's expression."""
    found = Module(results, module, cohort)
    nodes = {
        row.event: Node(
            split(row.kind),
            row.altered / row.assayed,
            ("gene", row.gene, found.cohort) if row.gene else None,
            share_in_words(row.altered, row.assayed),
        )
        for row in found.lesions
    }
    scene, table = Scene(*found.heading, COLUMN), records(found.rows("module_edges"))
    kinds = {
        "exclusive": ("mutually exclusive", RULE, "line"),
        "expression": ("shifts its expression", _EXPRESSION, "dashes"),
    }
    edges = {
        colour: [(row.event_a, row.event_b) for row in table if row.kind == kind]
        for kind, (_, colour, _) in kinds.items()
    }
    return _whole_ring(scene, nodes, edges, [entry for entry in kinds.values() if edges[entry[1]]])


def _sides(view: Neighbourhood) -> tuple[list[str], list[str]]:
    """Members by name, and neighbours level with their partners. Each side takes its most altered genes."""
    ends = view.edges.to_numpy(object)
    links = pd.DataFrame(np.concatenate([ends, ends[:, ::-1]]), columns=["gene", "partner"])
    genes = (
        view.genes.assign(seed=view.genes["seed"] > 0)
        .groupby("gene")[["seed", "top_altered", "frequency"]]
        .max()
    )
    genes = genes.sort_values(list(genes), ascending=False, kind="stable")
    first = genes.index[genes.index.isin(view.neighbours)][:PER_SIDE]
    own = genes[genes.index.isin(view.members)].assign(
        links=links["partner"][links["gene"].isin(first)].value_counts()
    )
    members = sorted(own.sort_values(["seed", "links"], ascending=False, kind="stable").index[:PER_SIDE])
    levels = pd.Series(pd.Index(members).get_indexer(links["partner"]), index=links["gene"])
    level = levels[levels >= 0].groupby("gene").mean()
    return members, list(level[first.intersection(level.index)].sort_values(kind="stable").index)


def _whole_ring(scene: Scene, nodes: Mapping[str, Node], edges: Edges, key: Key) -> Scene:
    radius = float(np.clip(4 * len(nodes), 38, 80))
    angles = {name: 180 - 360 * place / len(nodes) for place, name in enumerate(nodes)}
    centre = COLUMN / 2, scene.top + radius + (26 if len(nodes) <= 12 else 44)
    _ring(scene, centre, radius, nodes, angles, edges)
    return _explain(scene, {kind for node in nodes.values() for kind in node.kinds}, key)


def _ring(
    scene: Scene,
    centre: tuple[float, float],
    radius: float,
    nodes: Mapping[str, Node],
    angles: Mapping[str, float],
    edges: Edges,
) -> None:
    """Nodes at their angles, in degrees anticlockwise from the right, and edges of each colour."""
    few = radius < 50
    units = dict(zip(angles, _around(np.array(list(angles.values()))), strict=True))
    sizes = {
        name: np.sqrt(2.5 + (90 if few else 14) * np.nan_to_num(node.frequency))
        for name, node in nodes.items()
    }
    along = np.linspace(0, 1, 9)[:, None]
    for colour, pairs in edges.items():
        pairs = [pair for pair in pairs if pair[0] in nodes and pair[1] in nodes]
        first, second = (np.reshape([units[pair[end]] for pair in pairs], (-1, 1, 2)) for end in (0, 1))
        # Edges bow inwards, to clear the nodes between their ends; directed ones also to a side.
        directed = colour == _EXPRESSION
        bend = (first + second) * 0.22 + directed * 0.12 * (second - first)[..., ::-1] * (1, -1)
        curves = centre + radius * (
            (1 - along) ** 2 * first + 2 * along * (1 - along) * bend + along**2 * second
        )
        scene.lines(curves.round(1), colour, 0.8 if few else 0.4, dashed=directed)
        tips, steps = curves[:, 6:7], curves[:, 6:7] - curves[:, 5:6]
        steps /= np.hypot(steps[..., :1], steps[..., 1:])
        side = 2 * steps[..., ::-1] * (1, -1)
        scene.areas(np.hstack([tips + 4 * steps, tips + side, tips - side])[: len(curves) * directed], colour)
    for name, node in nodes.items():
        (x, y), size, unit = centre + radius * units[name], sizes[name], units[name]
        scene.symbols(x, y, size, colour_of(node.kinds[0]) if node.kinds else RULE)
        for number, kind in enumerate(node.kinds[1:]):
            arc = _around(90 - 360 * (number + np.linspace(0, 1, 13)) / len(node.kinds))
            scene.areas([np.vstack([(x, y), (x, y) + size * arc])], colour_of(kind))
        left = unit[0] < -0.01
        style: dict[str, Any] = {"align": int(left), "angle": angles[name] + 180 * left}
        if few:
            style = {"align": 0.5 if abs(unit[0]) < 0.2 else int(left)}
        x, y = (x, y) + unit * ((size + 3, size + 5.5) if few else 6)
        colour, room = INK if node.strong else MUTED, 66 if few else 38
        style |= {"italic": bool(node.link), "link": node.link, "tip": node.tip or name}
        scene.text(x, y, name, 7 if few else SMALL, colour, room, **style)
    scene.height = max(scene.height, centre[1] + radius + 16)


def _around(angles: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cos(np.radians(angles)), -np.sin(np.radians(angles))])


def _explain(scene: Scene, kinds: set[str], others: Key, label: Callable[[str], str] = verb_of) -> Scene:
    sized = [("Larger: more patients", "", "")] * kinds.isdisjoint({"up", "down"})
    scene.key([*((label(kind), colour_of(kind), "dot") for kind in sorted(kinds)), *others, *sized])
    return scene
