"""A cohort against TCGA's types, in the known genes and on the assays that both have."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from netpathid.contrasts.logistic import odds_ratios
from netpathid.model.audit import Audit
from netpathid.model.drivers import FEWEST_PATIENTS
from netpathid.model.errors import InputError
from netpathid.model.features import Feature, Features
from netpathid.numerics.false_discovery import benjamini_hochberg

ASSAYS = (("mutation",), ("gain", "loss"), ("fusion",))
"""The kinds that each of TCGA's assays sees. The reference has rows for each mix that can be `counted`."""
_KEY = ["kind", "feature", "counted"]
_ALL_TYPES = "PANCAN"
# Other studies of a TCGA type lie within this distance of it.
_NEAR = 0.25
# A panel may lack genes of a process that together are altered in under this share of the type's patients.
_NEGLIGIBLE = 0.02
# A gene that no patient has is listed if the type has it in this share.
_WORTH_LISTING = 0.02

Genes = Mapping[Feature, Sequence[str]]


def choose_type(asked: str, reference: pd.DataFrame) -> str:
    """The code of the type that the user named."""
    code, codes = asked.strip().upper().removeprefix("TCGA-"), reference["type"].unique()
    if code not in codes:
        raise InputError(f"{asked!r:.60} is not a TCGA type", remedy=f"Choose from {', '.join(codes)}.")
    return code


def known_features(genes: Collection[str], processes: Mapping[str, Sequence[str]]) -> Genes:
    return {("gene", gene): [gene] for gene in genes} | {
        ("finding", name): own for name, own in processes.items()
    }


def tally(features: Features, known: Genes, mixes: Collection[Sequence[str]]) -> pd.DataFrame:
    """`kind feature counted n_altered n_patients` of each mix of kinds that was assayed, and of the arms."""
    alterations = features.alterations
    statuses = [
        (*key, ",".join(sorted(kinds)), alterations.status(genes, kinds))
        for kinds in mixes
        if alterations.kinds.keys() >= set(kinds)
        for key, genes in known.items()
    ]
    statuses += [
        ("arm", f"{arm} {direction}", "arms", np.where(np.isnan(calls), np.nan, calls == sign))
        for arm, calls in zip(features.arm_calls.index, features.arm_calls.to_numpy(float), strict=True)
        for direction, sign in (("gain", 1), ("loss", -1))
    ]
    counts = [(*key, np.count_nonzero(own > 0), np.count_nonzero(own >= 0)) for *key, own in statuses]
    return pd.DataFrame(counts, columns=[*_KEY, "n_altered", "n_patients"]).query("n_patients > 0")


def compare_with_tcga(
    cohort: str, features: Features, reference: pd.DataFrame, code: str | None, known: Genes, audit: Audit
) -> dict[str, pd.DataFrame]:
    """The cohort's `similar_cancers`, and its `tcga_shares` against this type, the nearest, or else all."""
    events = features.alterations.events
    # TCGA's exomes do not show promoters.
    unseen = set(events["gene"][events["variant"].str.contains("promoter")])
    known = {key: genes for key, genes in known.items() if unseen.isdisjoint(genes)}
    kinds = tuple(kind for assay in ASSAYS for kind in assay if kind in features.alterations.kinds)
    counts, tested = (
        tally(features, known, sorted({*ASSAYS, kinds})),
        len(features.alterations.patients) >= FEWEST_PATIENTS,
    )
    if counts.empty:
        return {}
    similar = rank_types(counts, reference)
    similar["near"] = tested & (similar["distance"] <= _NEAR)
    if not tested and code is None:
        audit.note(cohort, "So few tumours do not show their TCGA type: name it with --reference.")
    code = code or next(iter(similar["type"][similar["near"]]), _ALL_TYPES)
    own = counts[counts["counted"] == ",".join(sorted(kinds))]
    return {"similar_cancers": similar, "tcga_shares": _set_against(own, reference, code, known, tested)}


def _share(counts: pd.DataFrame, side: str = "n") -> pd.Series:
    return counts[f"{side}_altered"] / counts[f"{side}_patients"]


def _beside(counts: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    return counts.merge(reference.rename(columns=lambda name: name.replace("n_", "tcga_")), on=_KEY)


def rank_types(counts: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """`type name distance rank` of each type.

    The distance is Morisita and Horn's, Σ(a − b)² / Σ(a² + b²), over the shares of each gene on each
    assay, and of each arm. What is frequent counts most. The cohort's sampling error is taken out of it.
    """
    single = counts["counted"].isin(["arms", *map(",".join, ASSAYS)]) & (counts["kind"] != "finding")
    pairs = _beside(counts[single], reference)
    here, there = _share(pairs), _share(pairs, "tcga")
    noise = here * (1 - here) / (pairs["n_patients"] - 1).clip(lower=1)
    # Platforms call arms more or less freely, and many arms change together, so they weigh less.
    weight = np.where(pairs["kind"] == "arm", 0.2, 1)
    terms = pairs.assign(
        apart=weight * ((here - there) ** 2 - noise), total=weight * (here**2 + there**2 - noise)
    )
    sums = terms.groupby(["type", "name"])[["apart", "total"]].sum()
    ranked = (
        (sums["apart"] / sums["total"])
        .fillna(1)
        .clip(0, 1)
        .sort_values(kind="stable")
        .reset_index(name="distance")
    )
    return ranked.assign(rank=ranked.index + 1)


def _set_against(
    counts: pd.DataFrame, reference: pd.DataFrame, code: str, known: Genes, tested: bool
) -> pd.DataFrame:
    """The rows of `tcga_shares`: the strongest departures first or, untested, the most often altered."""
    reference = reference[reference["counted"].isin(counts["counted"][:1])]
    pooled = reference.groupby(_KEY, as_index=False)[["n_altered", "n_patients"]].sum()
    usual = pooled.assign(type=code) if code == _ALL_TYPES else reference[reference["type"] == code]
    genes = usual[(usual["kind"] == "gene") & ~usual["feature"].isin(counts["feature"])].set_index("feature")
    members = pd.Series(
        {name: own for (kind, name), own in known.items() if kind == "finding"}, dtype=object
    ).explode()
    unseen = members.map(_share(genes)).groupby(level=0).sum()
    rows = _beside(counts[~counts["feature"].isin(unseen.index[unseen >= _NEGLIGIBLE])], usual)
    rows = rows[(rows["n_altered"] > 0) | (_share(rows, "tcga") >= _WORTH_LISTING)].reset_index(drop=True)
    tests = pd.DataFrame(np.nan, rows.index, ["odds_ratio", "lower", "upper", "p", "q"])
    if tested:
        altered, assayed = (
            rows[[f"n_{name}", f"tcga_{name}"]].to_numpy() for name in ("altered", "patients")
        )
        tests = odds_ratios(np.array([1.0, 0.0]), np.empty((2, 0)), altered, assayed)
        tests["q"] = benjamini_hochberg(tests["p"])
    rows = rows.join(tests).join(_share(pooled.set_index(_KEY)).rename("all_types_share"), on=_KEY)
    rows["pathways"] = (
        rows["feature"].map(members.index.to_series(members).groupby(level=0).agg(",".join)).fillna("")
    )
    order = ["p", "n_altered", "tcga_altered", "kind", "feature"]
    return rows.sort_values(order, ascending=[True, False, False, True, True])
