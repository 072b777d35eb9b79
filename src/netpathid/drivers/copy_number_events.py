"""Which amplifications and deep deletions are drivers in their patient."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from netpathid.model.alterations import Assay, hits_in
from netpathid.model.kinds import KINDS
from netpathid.model.known import Known

# Both copies of a longer stretch are hardly ever lost, so such a call is of one copy, or of another gene.
_NARROW = 3_000_000
# About the width of an amplicon.
_BESIDE = 1_000_000
# An amplicon is clear of a gene that lies so many of its widths away.
_CLEAR = 2
_FEWEST_PATIENTS = 3


def judge_targets(support: pd.DataFrame, known: Known) -> pd.DataFrame:
    """A known gene is no driver by more copies unless cancers are known to amplify it, or against its role.

    Most oncogenes are activated by mutation, and an amplicon merely carries them along.
    """
    roles, usual = support["gene"].map(known.roles), support["gene"].map(known.established)
    unfit = [not KINDS[kind].fits(role) for kind, role in zip(support["kind"], roles, strict=True)]
    doubted = roles.notna() & (np.array(unfit, bool) | ((support["kind"] == "gain") & usual.isna()))
    words = support["support"].mask(doubted, support["support"] + "; but it is not known to drive that way")
    return support.assign(driver=support["driver"] & ~doubted, support=words)


def with_companions(support: pd.DataFrame, assay: Assay, known: Known, places: pd.DataFrame) -> pd.DataFrame:
    """Add a gene that cancers amplify, if most of a target's patients have it in an amplicon of its own.

    Two amplicons of one arm in the same tumours make one peak, since it takes all of their arm's changes.
    """
    rows, targets = assay.altered, support[support["driver"] & (support["kind"] == "gain")]
    genes = known.established.index[known.established == "gain"].union(targets["gene"])
    rows = rows[rows["gene"].isin(genes) & (rows["kind"] == "gain") & rows["focal"]].astype({"gene": str})
    rows = rows[["patient", "gene", "span"]].join(places[["chrom", "start"]], on="gene")
    aimed = rows["gene"].isin(targets["gene"])
    pairs = rows[~aimed].merge(rows[aimed], on=["patient", "chrom"], suffixes=("", "_target"))
    apart = pairs["span"] < (pairs["start"] - pairs["start_target"]).abs() / _CLEAR
    counts = pairs[apart].groupby(["gene", "gene_target"], as_index=False).size()
    # The commonest is meant, and its neighbours are carried along.
    counts = counts.sort_values("size", ascending=False, kind="stable").drop_duplicates("gene_target")
    carriers = rows["gene"].value_counts().reindex(counts["gene_target"]).to_numpy()
    found = counts[(2 * counts["size"] > carriers) & (counts["size"] >= _FEWEST_PATIENTS)]
    found = found.merge(targets.rename(columns={"gene": "gene_target"}))
    found["support"] = "amplified apart from " + found["gene_target"] + ", in most of its patients"
    joined = pd.concat([found[support.columns].astype(support.dtypes), support])
    return joined.drop_duplicates(["gene", "kind"], ignore_index=True)


def judge_calls(assay: Assay, known: Known, targets: pd.DataFrame, places: pd.DataFrame) -> Assay:
    """A call counts if it is more than its arm's change, in a gene that is known to be hit that way.

    So does a call in the target of one of the cohort's peaks, and the narrow deletion of any suppressor.
    A gene that is only carried along with a target beside it does not. `places` has `chrom start` by gene.
    """
    rows, aimed = assay.altered, set(hits_in(targets))
    near = np.flatnonzero(rows["gene"].isin(known.roles.index.union(targets["gene"])) & rows["focal"])
    own = rows.iloc[near].astype({"gene": str, "kind": str})
    lost = (own["gene"].map(known.roles) == KINDS["loss"].role) & (own["kind"] == "loss")
    is_target = np.array([hit in aimed for hit in hits_in(own)], bool)
    placed = own[["patient", "kind"]].assign(
        row=np.arange(len(own)), **places.reindex(own["gene"]).set_axis(own.index)[["chrom", "start"]]
    )
    pairs = placed.merge(
        placed[is_target].dropna(), on=["patient", "kind", "chrom"], suffixes=("", "_target")
    )
    carried = (
        placed["row"].isin(pairs["row"][(pairs["start"] - pairs["start_target"]).abs() <= _BESIDE])
        & ~is_target
    )
    reasons = {
        "focal, in a gene that cancers amplify or delete": own["gene"].map(known.established) == own["kind"],
        "focal, in the target of a peak": is_target,
        "narrow deletion of a suppressor": lost & ~(own["span"] > _NARROW),
    }
    codes = np.zeros(len(rows), np.int8)
    blank = pd.Categorical.from_codes(codes.copy(), [""])
    codes[near] = np.select(list(reasons.values()), range(1, len(reasons) + 1)) * ~carried
    evidence = pd.Categorical.from_codes(codes, ["", *reasons])
    return replace(assay, altered=rows.assign(variant=blank, evidence=evidence))
