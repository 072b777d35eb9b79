"""Fusions as evidence: the loci for the pathway test, the drivers, and who is altered."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtri

from netpathid.drivers.fusions import fusion_ends, judge_fusions
from netpathid.model.alterations import Assay
from netpathid.model.cohort import Fusions
from netpathid.model.drivers import FEWEST_PATIENTS
from netpathid.model.evidence import Evidence
from netpathid.model.known import Known
from netpathid.model.loci import FUSIONS, gene_loci
from netpathid.model.novelty import BUDGET, fewest_patients
from netpathid.numerics.false_discovery import benjamini_hochberg
from netpathid.numerics.strata import stratify
from netpathid.numerics.tails import upper_tail

# Genes of one length differ in how easily they break, by about as much as their mean.
_DISPERSION = 1.0
# As for mutations: the standard deviations above chance from which a gene counts in the network test.
_EVIDENCE_Z = 3
_KIND = "fusion"


def fusion_evidence(
    fusions: Fusions,
    places: pd.DataFrame,
    known: Known,
    most_q: float,
    copy_number: Assay | None = None,
    sequenced: Assay | None = None,
) -> Evidence:
    """Judge each fusion, and test each gene's count. `places` has `chrom start end` by gene."""
    calls = fusions.rows[:0].assign(gene="", kind="") if copy_number is None else copy_number.altered
    near = calls[
        (calls["kind"] == "gain") & calls["gene"].isin({*fusions.rows["five"], *fusions.rows["three"]})
    ]
    ends = fusion_ends(fusions.rows, places, near[["patient", "gene"]].astype(str))
    ends["evidence"] = judge_fusions(ends, known)
    panel, panels = _panels(fusions, ends, sequenced)
    assayed = places.index.isin(frozenset().union(*panels.values())) | (panel == "").any()
    # A gene breaks by its length, but a short one is no safer than the average.
    spans = (places["end"] - places["start"] + 1)[assayed]
    expected = (spans / spans.sum()).clip(lower=1 / len(spans)) * len(ends)
    tested = len(fusions.patients) >= FEWEST_PATIENTS
    new = _recurring_pairs(ends, expected, len(fusions.patients), most_q * BUDGET["fusions"] * tested)
    ends.loc[new.index, "evidence"] = "recurrent fusion in this cohort"
    assay = Assay(FUSIONS, (_KIND,), panel.to_frame("panel"), _joined(ends), panels)

    counted = ends[ends["evidence"] != ""]
    observed = counted.groupby("gene")["patient"].nunique()
    chance = pd.DataFrame({"observed": observed, "expected": expected}, known.genes.union(observed.index))
    chance = chance.fillna({"observed": 0.0, "expected": expected.min()}).assign(
        variance=lambda own: _DISPERSION * own["expected"] ** 2
    )
    # Only some of the known genes can have an event.
    able = (
        known.fusions["gene"].tolist()
        + known.roles.index[(known.roles == "suppressor") & ends["dna"].any()].tolist()
    )
    chance = chance[chance.index.isin(able) | (chance["observed"] > 0)]
    support = _support(chance, counted, most_q if tested else -1)
    support["q"] = support["gene"].map(new.groupby(ends["gene"]).min()).fillna(support["q"])

    sound = ends[ends["sound"]].drop_duplicates(["gene", "patient"])
    genes = _weigh(sound["gene"].value_counts().reindex(expected.index, fill_value=0), expected, len(panel))
    carriers = sound.assign(locus=_KIND + "_" + sound["gene"], amount=1.0)[["locus", "patient", "amount"]]
    return Evidence(
        FUSIONS,
        gene_loci(FUSIONS, genes),
        genes[genes["seed"] > 0]
        .sort_values("evidence", ascending=False)
        .reindex(columns=["direction", "frequency", "q"]),
        carriers if genes["seed"].any() else None,
        fusions.patients,
        support.assign(confidence=1 - support["q"]),
        assay,
        chance[chance.index.isin(known.genes)],
        {_KIND: set(ends["gene"]) - set(counted["gene"])},
    )


def _panels(
    fusions: Fusions, ends: pd.DataFrame, sequenced: Assay | None
) -> tuple[pd.Series, Mapping[str, frozenset[str]]]:
    """Breaks in DNA come from the same panel as the mutations, which also shows its genes' partners."""
    if sequenced is None or not ends["dna"].any():
        return pd.Series("", fusions.patients), {}
    seen = frozenset(ends["gene"][ends["evidence"] != ""])
    panel = sequenced.patients["panel"].reindex(fusions.patients, fill_value="")
    return panel, {name: genes | seen for name, genes in sequenced.panels.items()}


def _recurring_pairs(ends: pd.DataFrame, expected: pd.Series, patients: int, most_q: float) -> pd.Series:
    """The q of the 3' ends of the unlisted pairs that recur. Chance must join the same genes each time."""
    unlisted = ~(ends["evidence"] != "").groupby(ends["number"]).transform("any") & (ends["verdict"] == "")
    own = ends[unlisted & ends["sound"] & (ends["side"] == "3")]
    pair = np.minimum(own["gene"], own["partner"]) + "::" + np.maximum(own["gene"], own["partner"])
    counts = own.groupby(pair)["patient"].transform("nunique")
    recurs = counts >= fewest_patients(patients)
    own, pair, counts = own[recurs], pair[recurs], counts[recurs]
    first, second = (
        expected.reindex(own[name]).fillna(expected.min()).to_numpy() for name in ("gene", "partner")
    )
    p = upper_tail(counts.to_numpy(float), first * second / max(len(ends), 1), _DISPERSION)
    q = pd.Series(p * len(expected) ** 2 / 2, own.index).clip(upper=1)
    # A pair that is written both ways counts for the gene that is more often its 3' end.
    usual = own["gene"] == own.groupby(pair)["gene"].transform(lambda genes: genes.mode().iloc[0])
    return q[(q < most_q) & usual]


def _support(chance: pd.DataFrame, counted: pd.DataFrame, most_q: float) -> pd.DataFrame:
    """One patient's fusion is a driver event, but does not show that the gene recurs."""
    observed = chance["observed"].where(chance["observed"] > 1, 0).to_numpy()
    q = pd.Series(
        benjamini_hochberg(upper_tail(observed, chance["expected"].to_numpy(), _DISPERSION)), chance.index
    )
    rows = []
    for gene, own in counted[counted["gene"].isin(chance.index[observed > 0])].groupby("gene"):
        partners = own["partner"][~own["partner"].isin(["", gene])].value_counts().sort_index()
        named = ", ".join(partners.nlargest(3).index)
        words = (
            f"fused with {named}" if named and (own["evidence"] != "breaks a suppressor").any() else "broken"
        )
        is_new = (own["evidence"] == "recurrent fusion in this cohort").any()
        rows.append((gene, _KIND, q[gene], is_new or q[gene] <= most_q, "", words))
    return pd.DataFrame(rows, columns=["gene", "kind", "q", "driver", "peak", "support"]).astype(
        {"driver": bool, "q": float}
    )


def _weigh(counts: pd.Series, expected: pd.Series, patients: int) -> pd.DataFrame:
    """Each gene's sound fusions beyond chance, whatever is known of it."""
    z = -ndtri(upper_tail(counts.to_numpy(float), expected.to_numpy(), _DISPERSION))
    evidence = (z - _EVIDENCE_Z).clip(0) * (counts >= fewest_patients(patients))
    genes = pd.DataFrame({"direction": _KIND, "evidence": evidence, "frequency": counts / patients})
    return genes.assign(
        seed=genes["frequency"] * (evidence > 0), stratum=stratify(expected.to_frame("expected"))
    )


def _joined(ends: pd.DataFrame) -> pd.DataFrame:
    """A row for each patient's driver fusions of a gene, and one for their others."""
    # A driver's partner is neither a driver nor of unknown significance.
    ends = ends[(ends["evidence"] != "") | ~ends["number"].isin(ends["number"][ends["evidence"] != ""])]
    alone = ends["partner"].isin([""]) | (ends["partner"] == ends["gene"])
    rows = ends.assign(
        detail=ends["pair"].mask(alone, "break within the gene"),
        variant=ends["partner"].mask(alone, ""),
        unknown=ends["evidence"] == "",
    ).sort_values(["evidence", "detail"])
    key = ["patient", "gene", "unknown"]
    rows = rows.drop_duplicates([*key, "variant"])
    lists = (rows[["detail", "variant"]] + ",").groupby([rows[name] for name in key]).sum()
    joined = lists.apply(lambda cells: cells.str.strip(",")).assign(
        evidence=rows.groupby(key)["evidence"].first()
    )
    return joined.reset_index().drop(columns="unknown").assign(kind=_KIND)
