"""Findings as ranked tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netpathid.model.alterations import hits_in
from netpathid.model.drivers import Drivers, Findings
from netpathid.model.gene_sets import CORE
from netpathid.model.loci import Loci
from netpathid.model.tables.findings import FINDING_GENES, FINDINGS

NETWORK, DRIVER = "network", "driver"


@dataclass(frozen=True, eq=False)
class Finding:
    """A process, with the `gene kind member` of each alteration that it explains, and its `loci`.

    `listed` are a known process's genes, altered or not. Its `genes` say which are `shown` to recur.
    """

    name: str
    source: str
    genes: pd.DataFrame
    q: float
    support: str
    loci: frozenset[str]
    listed: Sequence[str] = ()

    @property
    def members(self) -> list[str]:
        """The genes whose driver events count for it."""
        return list(self.listed) or self.genes["gene"].unique().tolist()


def unexplained(loci: Loci, found: Sequence[Finding]) -> Loci:
    """Without the findings' loci, and any other that holds one of their genes."""
    genes = {gene for each in found for gene in each.genes["gene"]}
    holding = loci.weights.loc[loci.weights["gene"].isin(genes), "locus"]
    return loci.without(set(holding).union(*(each.loci for each in found)))


def tabulate_findings(found: Sequence[Finding], drivers: Drivers) -> Findings:
    """Known findings by their share of patients, and then the candidates in the order given."""
    known, significant = drivers.known.genes, set(hits_in(drivers.called))
    named = {hit for each in found if not each.listed for hit in hits_in(each.genes) if hit[0] not in known}
    alterations = drivers.alterations.counting(named - significant, "stands out with related genes")
    rows, hits = [], []
    for each in found:
        member = dict(zip(each.genes["gene"].tolist(), each.genes["member"].tolist(), strict=True))
        listed = dict.fromkeys([*hits_in(each.genes), *alterations.hits(each.members)])
        own = pd.DataFrame(
            [(gene, kind, member[gene], gene in known, each.name) for gene, kind in listed if gene in member],
            columns=["gene", "kind", "member", "known", "name"],
        )
        own = alterations.count(own)
        own["total"] = own.groupby("gene")["n_altered"].transform("sum")
        hits.append(own := own.sort_values(["total", "n_altered"], ascending=False, kind="stable"))
        status = alterations.status(each.members)
        # Gene scores, and fusions that only segments show, have no patients to count.
        counts = (
            (np.nansum(status), np.isfinite(status).sum())
            if set(own["kind"]) <= alterations.kinds.keys()
            else (0, 0)
        )
        is_known = each.source == CORE or own["known"].mean() > 0.5
        rows.append(
            (
                "",
                0,
                each.name,
                each.source,
                ",".join(own["gene"].unique()),
                *counts,
                is_known,
                each.q,
                each.support,
            )
        )
    table = FINDINGS.from_rows(rows)
    shares = (table["n_altered"] / table["n_patients"].clip(lower=1)).where(table["known"], -1)
    order = np.lexsort((table["q"].where(table["known"], 0), -shares))
    table = table.iloc[order].assign(finding=np.arange(len(table)) + 1)
    genes = FINDING_GENES.concatenate(
        hits[place].assign(cohort="", finding=rank) for rank, place in enumerate(order, 1)
    )
    return Findings(table, genes, {each.name: each.members for each in found}, alterations)
