"""Forest plots: groups of patients, a cohort against TCGA, and hazard ratios."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from netpathid.model.results import Results
from netpathid.report.figures.scene import Link, Scale, Scene, Spots
from netpathid.report.figures.style import ACCENT, INK, MARGIN, MUTED, PAGE, PALE, RULE, SMALL
from netpathid.report.figures.words import fit, widest, width_of
from netpathid.report.lookup import choose, pick, records, rows, withheld
from netpathid.report.questions.links import counted_alike, with_questions
from netpathid.report.sentences.comparisons import withheld_note
from netpathid.report.wording import (
    count,
    interval,
    listing,
    percent,
    probability,
    ratio_of,
    share_in_words,
    some,
)

CALLED = 0.05
# The axis stops here, or one wild interval would squeeze all others into a dot.
_FURTHEST = 200
_LABELS = 0.42
_HEADINGS = {"gene": "Genes", "finding": "Processes", "variant": "Alleles", "arm": "Whole arms"}
_HEADINGS |= {"module": "Modules", "pathway": "Pathway scores, per standard deviation"}


class Term(NamedTuple):
    """A row: a ratio with its limits, its p or q, and paired bars: the altered, the assayed and a link."""

    label: str
    ratio: tuple[float, float, float]
    evidence: float
    link: Link | None = None
    counts: Sequence[tuple[int, int, Link | None]] = ()
    plain: float = np.nan


def contrasts(
    results: Results, column: str | None = None, cohort: str | None = None, top: int = 24, width: float = PAGE
) -> Scene:
    """Each group against the rest, in the features that differ most."""
    if column is not None:
        tests = pick(results, "contrasts", "column", column)[1]
        results = Results({**results, "contrasts": tests}, results.manifest)
    cohort, tests = pick(results, "contrasts", "cohort", cohort, "Name a clinical column with --compare.")
    clinical = tests[tests["column"] != "cohort"]
    column = choose(clinical if len(clinical) else tests, "column", column)
    tests = _once(
        with_questions(results, tests[tests["column"] == column]), "group", "n_altered", "rest_altered"
    )
    sizes = tests.groupby("group")["n_patients"].max().sort_values(kind="stable")
    # Two groups mirror each other, so the smaller stands for both.
    names = list(sizes.index[:1] if len(sizes) == 2 else sizes.index[::-1][:8])
    rest = sizes.index[1] if len(sizes) == 2 else "the other cohorts" if column == "cohort" else "the rest"
    parts = {}
    for name in names:
        own, most = tests[tests["group"] == name], max(3, top // len(names))
        own = own.head(int(np.clip((own["q"] <= CALLED).sum(), min(most, 8 // len(names) + 1), most)))
        heading = f"{name} ({count(sizes[name], 'patient')}) against {rest}"
        parts[heading] = [_paired(row, row.rest_altered, row.rest_patients) for row in _by_ratio(own)]
    called = tests["feature"][(tests["q"] <= CALLED) & tests["group"].isin(names)].nunique()
    hidden = withheld(results, cohort=cohort, column=column)
    called, tested = called + (hidden["q"] <= CALLED).sum(), tests["feature"].nunique() + len(hidden)
    subtitle = f"{called or 'None'} of {tested} genes, processes, alleles and arms differ"
    subtitle += f"; the {len(names)} largest of {len(sizes)} groups" * (len(sizes) > 8)
    subtitle += "." + (counted_alike(tests) if column == "cohort" else withheld_note(hidden))
    title = f"{cohort} among the cohorts" if column == "cohort" else f"{cohort}: groups by {column}"
    scene = Scene(title, subtitle, width)
    return _forest(scene, parts, "Odds ratio", "q", (names[0] if len(names) == 1 else "the group", rest))


def tcga(results: Results, cohort: str | None = None, top: int = 24, width: float = PAGE) -> Scene:
    """Where a cohort departs from its TCGA type, and the genes that are commonest in either."""
    cohort, tests = pick(results, "tcga_shares", "cohort", cohort)
    kind, types = tests["type"].iloc[0], rows(results, "similar_cancers", cohort=cohort)
    tests = with_questions(results, tests)
    called = _once(tests[tests["q"] <= CALLED], "n_altered", "tcga_altered")
    differ = called.head(max(1, top * 2 // 3))
    rest = tests[~(tests["q"] <= CALLED) & (tests["kind"] == "gene")]
    common = rest["n_altered"] / rest["n_patients"]
    if tested := tests["p"].notna().any():
        common = np.fmax(common, rest["tcga_altered"] / rest["tcga_patients"])
    rest = rest.loc[
        common[common > 0].sort_values(ascending=False, kind="stable").index[: max(1, top - len(differ))]
    ]
    parts = {
        "Departs from TCGA"
        + f": the clearest {len(differ)} of {len(called)}" * (len(differ) < len(called)): _by_ratio(differ),
        "Common, and no clear difference" if tested else "": records(rest),
    }
    name = "".join(f" ({name})" for name in types["name"][types["type"] == kind])
    reference, near = "all of TCGA" if kind == "PANCAN" else f"TCGA {kind}", types["type"][types["near"]]
    nearest = f"Nearest types: {listing(near.head(3))}. " if len(near) else "No type is near. "
    subtitle = (
        nearest * bool(tested) + "Platforms differ, which can itself shift a share." + counted_alike(tests)
    )
    scene = Scene(f"{cohort} against {reference}{name}", subtitle, width)
    terms = {
        part: [_paired(row, row.tcga_altered, row.tcga_patients) for row in own]
        for part, own in parts.items()
    }
    sides = [cohort, reference]
    if tests["n_patients"].max() == 1:
        # One tumour has each of these in full, so only TCGA's share is news.
        terms, sides = {"": [term._replace(counts=term.counts[1:]) for term in terms[""]]}, sides[1:]
    return _forest(scene, terms, "Odds ratio" * bool(tested), "q", sides)


def outcomes(results: Results, dataset: str | None = None, top: int = 10, width: float = PAGE) -> Scene:
    """The hazard ratios of each kind of feature, for those with the smallest p."""
    dataset, tests = pick(results, "survival_associations", "dataset", dataset, "They need outcomes.")
    parts: dict[str, list[Term]] = {}
    models, tests = len(tests), _once(tests.assign(feature=tests["name"]), "n_altered")
    lesions = rows(results, "modules", cohort=dataset).set_index("module")["events"].str.replace(",", ", ")
    for kind, heading in _HEADINGS.items():
        own = records(
            tests[tests["kind"] == kind].head(max(1, top if kind in ("gene", "finding") else top // 2))
        )
        parts[heading] = []
        for row in own:
            name = f"{row.name}: {lesions.get(row.name, '')}" if kind == "module" else row.name
            through = f" (through {row.explained_by})" * bool(row.explained_by)
            label = fit(name, _LABELS * width - width_of(through) - 1) + through
            parts[heading].append(
                Term(label, (row.hazard_ratio, row.lower, row.upper), row.q, (kind, row.name, dataset))
            )
    adjusted = min(tests["adjusted_for"], key=len).replace(",", ", ")
    subtitle = f"{some(sum(map(len, parts.values())), models, 'Cox model')}, " + (
        f"adjusted for {adjusted}" if adjusted else "one for each row"
    )
    endpoint = "".join(
        f" ({name})" for name in rows(results, "survival_endpoints", dataset=dataset)["endpoint"] if name
    )
    return _forest(
        Scene(f"{dataset}: alterations and outcome{endpoint}", subtitle, width), parts, "Hazard ratio", "q"
    )


def hazard_ratios(results: Results, dataset: str | None = None, width: float = PAGE) -> Scene:
    """The expression subgroups' hazard ratios, without and with the covariates."""
    dataset, table = pick(results, "hazard_ratios", "dataset", dataset)
    parts: dict[str, list[Term]] = {}
    for row in records(table):
        unit = "standard deviation" if row.variable == "score" else "unit"
        label = (
            f"{row.variable} {row.level} against {row.reference}"
            if row.level
            else f"{row.variable}, per {unit}"
        )
        parts.setdefault(row.model.capitalize(), []).append(
            Term(label, (row.hazard_ratio, row.lower, row.upper), row.p)
        )
    return _forest(
        Scene(f"{dataset}: hazard ratios", "Cox models of expression", width), parts, "Hazard ratio", "p"
    )


def _once(tests: pd.DataFrame, *counts: str) -> pd.DataFrame:
    """Rows by p, without the findings that only repeat their one gene."""
    tests = tests.sort_values(["p", "kind", "feature"], ascending=[True, False, True])
    return tests[(tests["kind"] == "gene") | ~tests.duplicated([*counts, "p"])]


def _by_ratio(tests: pd.DataFrame) -> list[Any]:
    return records(tests.sort_values("odds_ratio", ascending=False, kind="stable"))


def _paired(row: Any, altered: int, patients: int) -> Term:
    own, rest = (("ask", text, row.cohort) if text else None for text in (row.question, row.rest_question))
    counts = [(row.n_altered, row.n_patients, own), (altered, patients, rest)]
    ratio, link = (row.odds_ratio, row.lower, row.upper), (row.kind, row.feature, row.cohort)
    return Term(row.feature, ratio, row.q, link, counts, getattr(row, "plain_odds_ratio", np.nan))


def _forest(
    scene: Scene, parts: Mapping[str, list[Term]], ratio: str, evidence: str, sides: Sequence[str] = ()
) -> Scene:
    """Columns of labels, paired bars if there are `sides`, and ratios if they have a name."""
    terms, wide = [term for own in parts.values() for term in own], scene.width > 400
    room = min(widest(term.label for term in terms) + 1, (0.26 if sides else _LABELS) * scene.width)
    plain = wide and any(term.plain > 0 for term in terms)
    left, right = MARGIN + room + 12, scene.width - (122 + 24 * plain if wide else 34) * bool(ratio) - MARGIN
    scene.names = left - 2
    middle = left + (right - left) * (0.48 if ratio else 1) * bool(sides)
    shares = [altered / (patients or 1) for term in terms for altered, patients, _ in term.counts]
    bars = Scale(0, max(shares, default=0) or 1, left, middle - 30)
    limits = np.log(np.clip([(0.8, 1, 1.25), *(term.ratio for term in terms)], 1 / _FURTHEST, _FURTHEST))
    across = Scale(np.nanmin(limits) - 0.1, np.nanmax(limits) + 0.1, middle, right)
    y = scene.top + 4
    scene.text(left, y, "Patients altered" * bool(sides), 6.5, MUTED)
    named = "Adjusted" if plain else ratio
    scene.text(right + 8, y, f"{named} (95% interval)" * bool(wide and ratio), 6.5, MUTED)
    scene.text(right + 112, y, "Plain" * plain, 6.5, MUTED, align=1)
    scene.text(scene.width - MARGIN, y, evidence * bool(ratio), 6.5, MUTED, align=1)
    levels, pitch = [], 14 if sides else 11
    for heading, own in parts.items():
        y += 12 * bool(heading and own)
        scene.text(MARGIN, y, heading * bool(own), room=scene.width - 2 * MARGIN, bold=True)
        for term in own:
            levels.append(y := y + pitch)
            gene = bool(term.link and term.link[0] == "gene")
            scene.text(MARGIN + 6, y, term.label, room=room, italic=gene, link=term.link)
            for (altered, patients, link), side, colour, level in zip(
                term.counts, sides, (ACCENT, RULE), (y - 3, y + 3), strict=False
            ):
                end = bars(altered / (patients or 1))
                scene.boxes(left, level - 2.6, end - left, 5.2, colour)
                scene.text(end + 2, level, percent(altered / patients) if patients else "", SMALL, MUTED)
                tip = f"{side}: {share_in_words(altered, patients)}"
                scene.marks.append(Spots(left, level - 3, middle - left, 6, [tip], [link]))
    if ratio:
        scene.lines([[(middle, level), (right, level)] for level in levels], PALE)
        scene.lines([[(across(0), level - pitch / 2), (across(0), level + pitch / 2)] for level in levels])
        for term, (centre, low, high), level in zip(terms, across(limits[1:]), levels, strict=True):
            called = term.evidence <= CALLED
            scene.lines(
                [[(low, level), (high, level)]] * bool(np.isfinite(low + high)), INK if called else MUTED, 0.8
            )
            scene.symbols(centre, level, 2.3, INK if called else MUTED, "dot" if called else "ring")
            scene.text(right + 8, level, interval(*term.ratio) * wide)
            scene.text(right + 112, level, ratio_of(term.plain) * plain, colour=MUTED, align=1)
            scene.text(
                scene.width - MARGIN, level, probability(term.evidence) * bool(term.evidence <= 1), align=1
            )
        scene.x_axis(across, y + pitch / 2, _ratio_ticks(across), ratio)
    calls = [(f"{evidence} ≤ {CALLED}", INK, "dot"), (f"{evidence} > {CALLED}", MUTED, "ring")] * bool(ratio)
    shades = [(side, colour, "square") for side, colour in zip(sides, (ACCENT, RULE), strict=False)]
    scene.key(shades + calls, left * wide or MARGIN)
    return scene


def _ratio_ticks(across: Scale) -> dict[float, str]:
    """The finest series of round ratios whose labels stay apart."""
    for ratios in (
        [0.1, 0.2, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3, 5, 10],
        [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50],
        [0.01, 0.1, 1, 10, 100],
        [0.01, 1, 100],
        [1],
    ):
        ticks = {
            np.log(ratio): f"{ratio:g}" for ratio in ratios if across.low <= np.log(ratio) <= across.high
        }
        if all(across(second) - across(first) > 17 for first, second in pairwise(ticks)):
            break
    return ticks
