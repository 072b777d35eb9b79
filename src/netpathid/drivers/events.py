"""Which variants are drivers in their patient.

That depends on the variant and on what is known, not on whether its gene is significant in the cohort. The
cohort only adds to it, where it proves a spot or a class of variant by itself.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from netpathid.drivers.background import Background
from netpathid.drivers.hot_spots import in_piles
from netpathid.drivers.screen import Screen
from netpathid.drivers.variants import MISSENSE, SPLICE, are_bare, classify
from netpathid.model.arrays import Floats, Integers
from netpathid.model.labels import among, places

BEYOND_DOUBT = 1e-3
"""The p at which a known gene's class of variants is in excess."""
# Such a class counts if at most a third of it is chance.
_LEAST_FOLD = 3
# Beside known drivers that explain its gene, it must be a tenth at most, at a p that allows for all genes.
_GREAT_FOLD, _CERTAIN = 10, 1e-6
# A panel of so few megabases holds less than one passenger in an ordinary tumour.
_SMALL_PANEL = 0.3
# A new gene has only its classes to go by, so any that added to its significance counts.
_CONTRIBUTING_P = 0.05
# Filters are lax in a gene that has this many times its share of silent variants.
_LAX = 3
# Chance truncates about once for each fifteen missense variants, even where a file shows fewer.
_TRUNCATING = 1 / 15


def judge_variants(screen: Screen, called: pd.Series) -> pd.Series:
    """Why each variant in a known or `called` gene is a driver, or "", under its index."""
    variants, genes = screen.mutations.variants, screen.background.genes.index
    judged = variants["nonsilent"] & variants["gene"].isin(screen.known.roles.index.union(called))
    rows = variants[judged | variants.index.isin(screen.spotted.index) | (variants["verdict"] == "driver")]
    patient, truncates = places(rows["patient"], screen.mutations.patients), classify(rows) >= SPLICE
    cell, is_called = (1 * truncates, places(rows["gene"], genes)), among(genes, called)

    # Where passengers abound, a class counts only if a driver is likelier: in a hypermutated tumour, and in a
    # gene that lax filters fill with artefacts.
    factor = screen.lax[0][cell[1]]
    crowded = screen.burdens["hypermutated"].to_numpy()[patient] | (factor > _LAX)
    rates = np.maximum(screen.driver_rates, is_called * _proved_rates(screen))
    likely = rows["nonsilent"] & (rates[cell] > crowded * factor * _chance(screen.background, patient, cell))
    by_known, spots = likely & (screen.driver_rates[cell] > 0), screen.spotted["evidence"].reindex(rows.index)
    # Those who name only a gene, or its exon, have mostly chosen what they report.
    reported = ((screen.background.megabases[patient] <= _SMALL_PANEL) | (rows["change"] != "")) & ~crowded
    reasons = [
        (rows["verdict"] == "passenger", ""),
        (rows["verdict"] == "driver", "called a driver in the file"),
        (spots.notna(), spots),
        (are_bare(rows) & (reported | likely), "listed as mutated, without its change"),
        (by_known & truncates, "truncates a suppressor"),
        (by_known, "most of the gene's missense variants in TCGA are beyond chance"),
        (
            rows.index.isin(in_piles(screen.background, is_called, ~screen.has_role())),
            "hot spot in this cohort",
        ),
        (likely & truncates, "excess of truncating variants in this cohort"),
        (likely, "excess of missense variants in this cohort"),
    ]
    holding, words = zip(*reasons, strict=True)
    return pd.Series(np.select(holding, words, ""), rows.index, str)


def _proved_rates(screen: Screen) -> Floats:
    """Each class's drivers per patient as the cohort shows them, where the class counts.

    A known gene gains a class if chance explains hardly any of it, or if it outweighs the known drivers.
    """
    classes, counts = screen.classes, screen.driver_rates > 0
    p, excess = classes.p(*screen.lax), classes.observed - classes.expected * screen.lax[0]
    explained = (classes.observed * counts).sum(axis=0) + screen.spots.observed
    most, fold = (
        np.where(excess > explained, *limits)
        for limits in ((BEYOND_DOUBT, _CERTAIN), (_LEAST_FOLD, _GREAT_FOLD))
    )
    counts |= (p <= most) & (classes.observed >= fold * classes.expected)
    counts[1] &= ~screen.has_role("oncogene")
    counts |= (p <= _CONTRIBUTING_P) & ~screen.has_role()
    return counts * excess / screen.background.genes["weight"].clip(1).to_numpy()


def _chance(background: Background, patient: Integers, cell: tuple[Integers, Integers]) -> Floats:
    """How many variants of that class each patient's own burden would put in each gene."""
    rows, assayed = background.variants[background.variants["class"] >= MISSENSE], background.assayed
    burdens = np.zeros((2, len(assayed)))
    np.add.at(burdens, (1 * (rows["class"] >= SPLICE), rows["patient"]), 1)
    burdens[1] = np.maximum(burdens[1], _TRUNCATING * burdens[0])
    return (burdens / assayed)[cell[0], patient] * background.genes["share"].to_numpy()[cell[1]]
