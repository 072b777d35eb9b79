"""Where a gene is mutated. assets/drawing.js draws the same in the page, for any gene."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from netpathid.model.errors import InputError
from netpathid.model.results import Results
from netpathid.reference.builtin import load_silent_counts
from netpathid.report.figures.scene import Scale, Scene
from netpathid.report.figures.style import AMBER, INK, MARGIN, MUTATION, PAGE, PALE, RULE, paler
from netpathid.report.figures.words import arrange, width_of
from netpathid.report.lookup import pick, rows, split
from netpathid.report.questions.words import EFFECTS
from netpathid.report.wording import count

LOOKS = {"missense": (MUTATION, "dot"), "truncating": (INK, "diamond"), "in-frame": (AMBER, "square")}
CODON = r"p\.(?:X|([A-Z]))?(\d+)"
"""A protein change's usual amino acid, for which a splice site has an X, and its codon."""


@cache
def protein_lengths() -> pd.Series:
    """Rough lengths, without which a lone hot spot would seem to lie at a protein's end."""
    return load_silent_counts()["codons"].round().rename_axis("gene")


def count_codons(
    results: Results, cohort: str, gene: str
) -> tuple[Counter[tuple[bool, str, int]], dict[int, str]]:
    """The patients with each `driver effect codon`, and each codon's name."""
    seen, names = set(), dict[int, str]()
    for table in ("alterations", "unknown_significance"):
        events = rows(results, table, cohort=cohort, gene=gene)
        for patient, detail in zip(events["patient"].tolist(), events["detail"].tolist(), strict=True):
            for variant in split(detail):
                effect = next((name for name, own in EFFECTS.items() if re.match(own, variant)), None)
                if effect and (change := re.search(CODON, variant)):
                    seen.add((patient, (table == "alterations", effect, codon := int(change[2]))))
                    names[codon] = max(names.get(codon, ""), f"{change[1] or ''}{codon}")
    return Counter(sorted(key for _, key in seen)), names


def lollipop(results: Results, gene: str, cohort: str | None = None, width: float = PAGE) -> Scene:
    """The patients with a variant at each codon of a gene."""
    cohort, _ = pick(results, "alterations", "cohort", cohort)
    heads, names = count_codons(results, cohort, gene)
    if not heads:
        raise InputError(f"these results have no variant of {gene!r} with a protein change")
    subtitle = f"{count(heads.total(), 'variant')} at {count(len(names), 'codon')}"
    scene = Scene(f"{cohort}: mutations in {gene}", subtitle, width)
    (driver, effects, codons), y = map(np.array, zip(*heads, strict=True)), np.array(list(heads.values()))
    end, top = max(*names, protein_lengths().get(gene, 0)), scene.top + 20
    across, up = Scale(0, 1.02 * end, 42, width - 14), Scale(0, max(5, y.max()), top + 70, top)
    x = across(codons)
    scene.lines(np.column_stack([x, up(0 * y), x, up(y)]).reshape(-1, 2, 2), RULE)
    for counts, (effect, (colour, shape)) in product((False, True), LOOKS.items()):
        own = (driver == counts) & (effects == effect)
        scene.symbols(
            x[own], up(y[own]), 1.5 + 1.4 * y[own] / up.high, colour if counts else paler(colour), shape
        )
    totals = Counter(codon for *_, codon in heads.elements())
    hot = [codon for codon, total in totals.most_common(8) if total >= max(3, y.max() / 8)]
    widths = np.array([width_of(names[codon], 6.5) + 5 for codon in hot])
    for label, place in arrange(across(np.array(hot)), widths, 42, width - MARGIN).items():
        stem, tip = across(hot[label]), up(y[codons == hot[label]].max()) - 4
        scene.lines([[(stem, tip), (stem, top - 5), (place, top - 11)]], PALE)
        scene.text(place, top - 15, names[hot[label]], 6.5, align=0.5)
    scene.y_axis(up, 37, up.ticks(), "Patients")
    scene.x_axis(across, up.start, across.ticks(int(width / 55)), "Codon")
    entries = [(effect, *look) for effect, look in LOOKS.items() if effect in effects]
    scene.key(entries + [("paler: unknown significance", "", "")] * (not driver.all()), 42)
    return scene
