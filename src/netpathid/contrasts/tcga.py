"""A cohort against TCGA's types, in the known genes and on the assays that both have."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from netpathid.contrasts.logistic import odds_ratios
from netpathid.model.alterations import Alterations, known_hits
from netpathid.model.audit import Audit
from netpathid.model.cohort import Cohort
from netpathid.model.drivers import FEWEST_PATIENTS, Features
from netpathid.model.errors import InputError
from netpathid.model.gene_sets import GeneSets
from netpathid.numerics.false_discovery import benjamini_hochberg

MUTATIONS, COPY_NUMBER, BOTH = "mutation", "gain,loss", "gain,loss,mutation"
"""What can be `counted`."""
_KEY = ["kind", "feature", "counted"]
_ALL_TYPES = "PANCAN"
_FEWEST_GENES = 3
_NEGLIGIBLE = 0.01
_WORTH_LISTING = 0.02


@dataclass(frozen=True, eq=False)
class Known:
    """The core pathways, their genes' roles, and the `gain` or `loss` that is `established` for some."""

    core: GeneSets
    roles: pd.Series
    established: pd.Series

    @cached_property
    def pathways(self) -> dict[str, str]:
        """Each gene's core pathways, as a list in a cell."""
        held = defaultdict(list)
        for name, genes in self.core.members.items():
            for gene in genes:
                held[gene].append(name)
        return {gene: ",".join(names) for gene, names in held.items()}

    @cached_property
    def features(self) -> Features:
        """Each gene and pathway. A pathway counts only established copy number: the rest is carried along."""
        genes, established = defaultdict(list), set(self.established.items())
        for hit in known_hits(self.roles):
            genes["gene", hit[0]].append(hit)
        return genes | {
            ("finding", name): [
                hit
                for gene in own
                for hit in genes["gene", gene]
                if hit[1] == MUTATIONS or hit in established
            ]
            for name, own in self.core.members.items()
        }


def choose_type(asked: str, reference: pd.DataFrame, cohorts: Iterable[Cohort]) -> str:
    """The code of the type that the user named, if every cohort can be set against it."""
    code = asked.strip().upper().removeprefix("TCGA-")
    counted = set(reference.loc[reference["type"] == code, "counted"])
    if not counted:
        raise InputError(
            f"{asked!r:.60} is not a TCGA type",
            remedy=f"Choose from {', '.join(reference['type'].unique())}.",
        )
    for cohort in cohorts:
        if MUTATIONS not in counted and not cohort.has_peaks and cohort.copy_number is None:
            problem = f"the reference has no mutations for {code}, and this cohort has nothing else"
            raise InputError(
                problem, f"cohort {cohort.name}", remedy="Leave out --reference, or add copy number."
            )
    return code


def compare_with_tcga(
    cohort: str,
    alterations: Alterations,
    reference: pd.DataFrame,
    code: str | None,
    known: Known,
    audit: Audit,
) -> dict[str, pd.DataFrame]:
    """The cohort's `similar_cancers`, and its `tcga_shares` against this type, or else the nearest."""
    tally = Tally(alterations, known.features)
    counts = tally.count()
    genes, test = counts[counts["kind"] == "gene"], len(alterations.patients) >= FEWEST_PATIENTS
    few = genes["feature"][genes["n_altered"] > 0].nunique() < _FEWEST_GENES
    if counts.empty or (test and few and code is None):
        audit.note(cohort, "Too few known cancer genes are altered to name its nearest TCGA type.")
        return {}
    similar = rank_types(counts, reference)
    if unranked := sorted(set(reference["type"].unique()) - set(similar["type"])):
        audit.note(cohort, f"It is not compared with TCGA's {', '.join(unranked)}, for want of its assay.")
    if not test and code is None:
        audit.note(cohort, "So few tumours do not show their TCGA type: name it with --reference.")
    shares = _set_against(
        tally, reference, code or (similar["type"].iloc[0] if test else _ALL_TYPES), known, test
    )
    return {"similar_cancers": similar, "tcga_shares": shares}


class Tally:
    """Counts a cohort's patients in each feature, by each assay and by both."""

    def __init__(self, alterations: Alterations, features: Features) -> None:
        hits = self.hits = sorted({hit for own in features.values() for hit in own})
        self.altered, self.assayed = alterations.stack(hits)
        place = {hit: row for row, hit in enumerate(hits)}
        seen = {kind for assay in alterations.assays for kind in assay.kinds}
        self.rows = {
            (kind, name, counted): [place[hit] for hit in own if hit[1] in counted]
            for counted in (BOTH, MUTATIONS, COPY_NUMBER)
            if seen.issuperset(counted.split(","))
            for (kind, name), own in features.items()
            if any(hit[1] in counted for hit in own)
        }

    def count(self, usual: pd.DataFrame | None = None) -> pd.DataFrame:
        """`kind feature counted n_altered n_patients`, among those assayed in all of a feature's genes.

        With a type's `usual` counts, a panel may lack a pathway's genes that are hardly altered there.
        """
        needed = np.ones(len(self.hits))
        if usual is not None:
            shares = dict(zip(map(tuple, usual[_KEY].to_numpy().tolist()), _share(usual), strict=True))
            keys = (
                ("gene", gene, MUTATIONS if kind == MUTATIONS else COPY_NUMBER) for gene, kind in self.hits
            )
            needed = np.array([shares.get(key, 1) for key in keys])
        counts = []
        for key, rows in self.rows.items():
            assayed = self.assayed[rows]
            known = assayed.all(axis=0)
            if key[0] != "gene" and not known.all():
                known = assayed.any(axis=0) & (needed[rows] @ ~assayed < _NEGLIGIBLE)
            if patients := np.count_nonzero(known):
                counts.append((*key, np.count_nonzero(known & self.altered[rows].any(axis=0)), patients))
        return pd.DataFrame(counts, columns=[*_KEY, "n_altered", "n_patients"])


def _share(counts: pd.DataFrame) -> pd.Series:
    return counts["n_altered"] / counts["n_patients"]


def rank_types(counts: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """`type name distance rank` of each type that shares an assay with the cohort.

    The distance is Morisita and Horn's between the genes' shares, Σ(a − b)² / Σ(a² + b²), in which frequent
    drivers outweigh passengers. For each assay it is divided by the median over types, so that a type that
    lacks an assay can be ranked with the others.
    """
    genes = counts[(counts["kind"] == "gene") & (counts["counted"] != BOTH)]
    pairs = reference.merge(genes, on=_KEY, suffixes=("_tcga", ""))
    here, there = (pairs[f"n_altered{side}"] / pairs[f"n_patients{side}"] for side in ("", "_tcga"))
    sums = pairs.assign(apart=(here - there) ** 2, total=here**2 + there**2).groupby(
        ["type", "name", "counted"]
    )
    each = (sums["apart"].sum() / sums["total"].sum()).fillna(0).unstack()
    ranked = (each / each.median()).mean(axis=1).sort_values(kind="stable").reset_index(name="distance")
    return ranked.assign(rank=ranked.index + 1)


def _set_against(tally: Tally, reference: pd.DataFrame, code: str, known: Known, test: bool) -> pd.DataFrame:
    """The rows of `tcga_shares`: the strongest departures first or, untested, the most often altered."""
    pooled = reference.groupby(_KEY, as_index=False)[["n_altered", "n_patients"]].sum()
    usual = pooled.assign(type=code) if code == _ALL_TYPES else reference[reference["type"] == code]
    rows = tally.count(usual).merge(usual.rename(columns=lambda name: name.replace("n_", "tcga_")), on=_KEY)
    # Both assays count together, unless few patients have both.
    most, gene = rows.groupby(["kind", "feature"])["n_patients"].transform("max"), rows["kind"] == "gene"
    enough = rows["n_patients"] >= most / 5
    fullest = rows.loc[enough & gene, "counted"].head(1)
    # In a cohort, one amplified arm would otherwise be a departure in each of its known genes.
    telling = rows["feature"].isin(known.established.index) | (rows["counted"] == MUTATIONS) | (not test)
    rows = rows[enough & telling.where(gene, rows["counted"].isin(fullest))]
    rows = rows.drop_duplicates(["kind", "feature"]).reset_index(drop=True)
    tests = pd.DataFrame(np.nan, rows.index, ["odds_ratio", "lower", "upper", "p", "q"])
    if test:
        altered, assayed = (
            rows[[f"n_{name}", f"tcga_{name}"]].to_numpy() for name in ("altered", "patients")
        )
        tests = odds_ratios(np.array([1.0, 0.0]), np.empty((2, 0)), altered, assayed)
        tests["q"] = benjamini_hochberg(tests["p"])
    rows = rows.join(tests).join(_share(pooled.set_index(_KEY)).rename("all_types_share"), on=_KEY)
    rows["pathways"] = rows["feature"].map(known.pathways).where(rows["kind"] == "gene").fillna("")
    rows = rows[(rows["n_altered"] > 0) | (rows["tcga_altered"] >= _WORTH_LISTING * rows["tcga_patients"])]
    order = ["p", "n_altered", "tcga_altered", "kind", "feature"]
    return rows.sort_values(order, ascending=[True, False, False, True, True])
