"""A study's cohorts as groups: every driver and finding of any cohort, counted in all of them."""

from __future__ import annotations

import numpy as np
import pandas as pd

from netpathid.contrasts.altered_genes import unpack
from netpathid.contrasts.groups import contrast
from netpathid.contrasts.labels import BETWEEN_COHORTS
from netpathid.model.alterations import KINDS, hits_in
from netpathid.model.drivers import Features
from netpathid.model.tables.contrasts import SHARED_FINDINGS

_LEVEL = 0.05
_TIMES_THE_USUAL = 3
_COMMON_SHARE, _SPECIFIC_SHARE = 0.1, 0.2


def compare_findings(
    drivers: pd.DataFrame,
    findings: pd.DataFrame,
    finding_genes: pd.DataFrame,
    altered_genes: pd.DataFrame,
    assays: pd.DataFrame,
    panels: pd.DataFrame,
    *,
    threads: int = 1,
) -> dict[str, pd.DataFrame]:
    """The rows of `contrasts` between cohorts, and `shared_findings`, from the tables of these names."""
    names = sorted({*assays["cohort"].unique(), *findings["cohort"].unique()})
    if len(names) < 2:
        return {}
    features = _pooled_features(drivers, findings, finding_genes)
    genes = {gene for hits in features.values() for gene, _ in hits}
    tables = [(table, table.groupby("cohort").indices) for table in (altered_genes, assays, panels)]
    cohorts = [
        unpack(*(table.take(rows.get(name, [])) for table, rows in tables), genes=genes) for name in names
    ]
    labels = pd.Series(np.repeat(names, [len(own.patients) for own in cohorts]), name=BETWEEN_COHORTS)
    rows = contrast(cohorts, labels, features, threads=threads)
    rows["cohort"] = rows["group"]
    return {"contrasts": rows, "shared_findings": _share(findings, rows, len(names))}


def _pooled_features(drivers: pd.DataFrame, findings: pd.DataFrame, finding_genes: pd.DataFrame) -> Features:
    """Each gene and finding, with every alteration through which any cohort has it."""
    members = finding_genes.merge(findings[["cohort", "finding", "name"]])
    named = {"gene": drivers[drivers["driver"]].assign(name=drivers["gene"]), "finding": members}
    return {
        (kind, str(name)): sorted(set(hits_in(own)))
        for kind, rows in named.items()
        for name, own in rows[rows["kind"].isin(KINDS)].groupby("name")
    }


def _share(findings: pd.DataFrame, contrasts: pd.DataFrame, cohorts: int) -> pd.DataFrame:
    """Call each finding `specific`, or else `common`, or else `none`.

    It is specific to a cohort that has it in a fifth of its patients, significantly more often than the rest,
    and three times as often as the upper quartile of the other cohorts: with thousands of patients,
    significance alone would make everything specific. It is common if half have it in a tenth of theirs.
    """
    tests = contrasts[contrasts["kind"] == "finding"]
    tests = tests.assign(share=tests["n_altered"] / tests["n_patients"])
    rows = []
    for name, found in findings.groupby("name"):
        own = tests[tests["feature"] == name].set_index("cohort")
        frequent = found.loc[found["n_altered"] >= _COMMON_SHARE * found["n_patients"], "cohort"]
        more = own[(own["q"] <= _LEVEL) & (own["odds_ratio"] > 1) & own.index.isin(frequent)]["share"]
        specific = [
            cohort
            for cohort, share in more.sort_values(ascending=False, kind="stable").items()
            if share >= max(_SPECIFIC_SHARE, _TIMES_THE_USUAL * own["share"].drop(cohort).quantile(0.75))
        ]
        call = "specific" if specific else "common" if len(frequent) >= max(2, cohorts / 2) else "none"
        listed = (name, found["source"].iloc[0], call, ",".join(found["cohort"]), ",".join(specific))
        rows.append(((call == "none", call, -len(found)), listed))
    return SHARED_FINDINGS.from_rows(listed for _, listed in sorted(rows))
