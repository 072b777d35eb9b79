"""Panels that no file defines, as the variants show them."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import bdtr, bdtrc, pdtrc

from netpathid.model.arrays import Booleans, Integers
from netpathid.model.audit import Audit
from netpathid.model.genome import Genome
from netpathid.model.labels import among, places
from netpathid.model.panels import Panels
from netpathid.reference.builtin import load_roles

_LARGEST_PANEL = 0.15
"""As a share of the genome's genes."""
# Known cancer genes are under a tenth of the genes that even quiet exomes hit, and half of most panels.
_KNOWN_IN_EXOMES, _KNOWN_ON_PANELS = 0.12, 0.25
# With its drivers, an exome has up to this share of its mutated genes on a panel.
_EXOME_ON_PANEL = 0.3
_PANEL_BURDENS = (4, 8, 16, 32)
_FEWEST_IN_A_GROUP, _MOST_GROUPS = 10, 50
_UNNAMED = "not named"


def evident_panels(
    stated: Panels, variants: pd.DataFrame, samples: pd.Index, genome: Genome, about: str, audit: Audit
) -> Panels:
    """The panel of each sample that is on one. Mutated genes stand in for those that no file defines."""
    genes, most = variants["gene"].cat.categories, _LARGEST_PANEL * genome.genes["gene"].nunique()
    known = among(genes, load_roles().index)
    # Reads that stray off a panel give variants too, but seldom coding ones.
    coding = (variants["nonsilent"] | variants["synonymous"]).to_numpy()
    hits = _hits(variants.loc[coding, ["sample", "gene"]], samples)
    of = stated.of.reindex(samples)
    undefined = {}
    for name, own in of.groupby(of).indices.items():
        if name and name not in stated.genes and (hits[own].sum(axis=0) > 0).sum() <= most:
            undefined[str(name)] = own
    on_panel = of.isin([*stated.genes, *undefined]).to_numpy(copy=True)
    defined = frozenset().union(*(stated.genes.get(name, ()) for name in of[on_panel].unique()))
    # A study may hold a panel's file, and not say who is on it.
    defined = defined or frozenset().union(*stated.genes.values())
    unstated = np.flatnonzero(of.isna())
    given = among(genes, defined) | (hits[on_panel].sum(axis=0) > 0)
    unnamed = unstated[_on_a_panel(hits[unstated], samples[unstated], given, known, most)]
    on_panel[unnamed], of.iloc[unnamed] = True, _UNNAMED
    if not (undefined or len(unnamed)):
        return Panels(of[on_panel], stated.genes)
    # In a known gene they are no strays: panels cover TERT's promoter.
    hits = _hits(variants.loc[coding | known[variants["gene"].cat.codes], ["sample", "gene"]], samples)
    total = hits[on_panel].sum(axis=0)
    versions = _versions(hits[unnamed], samples[unnamed], total)
    found = dict(stated.genes)
    groups = undefined | {_UNNAMED: unnamed} | {name: unnamed[own] for name, own in versions.items()}
    for name, own in groups.items():
        counts = hits[own].sum(axis=0)
        lacking, clear = _lacking(counts, total)
        shared = defined.union(genes[total > 0]).difference(genes[lacking & (name in undefined)])
        of.iloc[own], found[name] = name, frozenset(genes[counts > 0]) if clear else shared
    for name in undefined:
        audit.warn(about, f"No file defines panel {name}; {len(found[name]):,} genes stand in for it.")
    if len(unnamed):
        who = (
            "The variants" if len(unnamed) == len(samples) else f"The variants of {len(unnamed):,} sample(s)"
        )
        parts = "".join(f", and only {len(found[name]):,} in those {name}" for name in list(versions)[:5])
        audit.warn(
            about,
            f"{who} come from a gene panel: they lie in only {len(found[_UNNAMED]):,} genes{parts}. "
            "Tests stay within those genes. To say exactly what was sequenced, give --panels.",
        )
    return Panels(of[on_panel], found)


def _hits(variants: pd.DataFrame, samples: pd.Index) -> sparse.csr_array:
    """Whether each sample has a variant in each gene."""
    rows, genes = places(variants["sample"], samples), variants["gene"].cat
    cells = rows[rows >= 0], genes.codes[rows >= 0]
    return sparse.csr_array((np.ones(len(cells[0]), bool), cells), (len(samples), len(genes.categories)))


def _on_a_panel(
    hits: sparse.csr_array, names: pd.Index, given: Booleans, known: Booleans, most: float
) -> Booleans:
    """Which samples cannot be exomes: all, a group with like names, or those that keep to a panel's genes."""
    burden, total = hits.sum(axis=1), hits.sum(axis=0)
    pooled, by_name = _is_panel(total, known, most), np.zeros(len(burden), bool)
    for rows in (rows for groups in _groupings(names) for rows in groups.values() if not pooled):
        counts = hits[rows].sum(axis=0)
        by_name[rows] |= _is_panel(counts, known, most) and _lacking(counts, total)[1]
    # Among exomes, a panel's samples have the fewest variants. The quietest exomes are rich in drivers too.
    groups = (hits[(burden > 0) & (burden <= limit)] for limit in _PANEL_BURDENS)
    quiet = (own.sum(axis=0) for own in groups if own.shape[0] >= _FEWEST_IN_A_GROUP)
    seeds = [total] if pooled else [own for own in quiet if _is_panel(own, known, most, _KNOWN_ON_PANELS)]
    inside = hits[:, given | known | (seeds[-1] > 1) if seeds else given].sum(axis=1)
    if pooled and not (bdtr(inside, burden, _EXOME_ON_PANEL) * len(burden) < 0.01).any():
        return np.ones(len(burden), bool)
    fits, telling = (2 * inside > burden) | (burden == 0), burden[burden > 0]
    by_chance = bdtrc(telling // 2, telling, _EXOME_ON_PANEL).sum()
    plain = fits.all() or pdtrc(fits[burden > 0].sum() - 1, by_chance) < 0.01
    return by_name | (fits & bool(seeds or (given.any() and plain)))


def _is_panel(counts: Integers, known: Booleans, most: float, in_exomes: float = _KNOWN_IN_EXOMES) -> bool:
    """From each gene's number of mutated patients.

    Exomes that hit few genes hit most of them once, and few of those are cancer genes. So a panel shows
    either by its genes recurring or, in a small cohort, by its genes being known.
    """
    genes, recurring, cancer = (counts > 0).sum(), (counts > 1).sum(), (known & (counts > 0)).sum()
    if not 0 < genes <= most:
        return False
    saturated = recurring > genes / 2 and bdtrc(recurring - 1, genes, 0.3) < 0.01
    chosen = cancer >= _KNOWN_ON_PANELS * genes and bdtrc(cancer - 1, genes, in_exomes) < 1e-4
    only_known = cancer == genes and _EXOME_ON_PANEL ** counts.sum() < 1e-4
    return bool(saturated or chosen or only_known)


def _versions(hits: sparse.csr_array, names: pd.Index, total: Integers) -> dict[str, Integers]:
    """The groups of like names that clearly lack genes, by the part of the names that shows most."""
    best: tuple[int, dict[str, Integers]] = 0, {}
    for groups in _groupings(names):
        cells, narrower = 0, {}
        for label, rows in groups.items():
            lacking, clear = _lacking(hits[rows].sum(axis=0), total)
            if clear:
                cells, narrower[f"with {label!r} in their names"] = cells + len(rows) * lacking.sum(), rows
        best = max(best, (cells, narrower), key=lambda found: found[0])
    return best[1]


def _groupings(names: pd.Index) -> Iterator[dict[str, Integers]]:
    """Names often tell the centre or the panel's version, as GENIE-MSK-7 and P-7-T01-IM5 do."""
    parts = list(map(re.compile(r"[-_. ]").split, names.tolist()))
    for at in (0, 1, -1):
        labels = pd.Series([own[at] if len(own) > 1 else own[0].rstrip("0123456789") for own in parts])
        if 1 < labels.nunique() <= _MOST_GROUPS:
            groups = labels.groupby(labels).indices
            yield {str(label): rows for label, rows in groups.items() if len(rows) >= _FEWEST_IN_A_GROUP}


def _lacking(counts: Integers, total: Integers) -> tuple[Booleans, bool]:
    """The genes that are often mutated, but only outside a group; and if they are too many for chance."""
    others, seen = total - counts, counts > 0
    # The chance that all of a gene's variants fall outside the group, given its share of variants.
    chance = (1 - counts.sum() / max(total[seen].sum(), 1)) ** total
    telling = (chance < 0.1) & (others > 0)
    absent = (telling & ~seen).sum()
    # Groups of patients differ for other reasons too, so chance is given half as much again.
    clear = absent > 0.05 * telling.sum() and pdtrc(absent - 1, 1.5 * chance[telling].sum()) < 1e-4
    return telling & ~seen, bool(clear)
