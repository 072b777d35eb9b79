"""A cohort's drivers and findings, as later steps see them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from netpathid.model.alterations import KINDS, Alterations, Hit, hits_in
from netpathid.model.evidence import Evidence

FEWEST_PATIENTS = 10
"""Fewer tumours than this are a handful: they are described, and nothing is tested for recurrence."""


@dataclass(frozen=True, eq=False)
class Drivers:
    """What a cohort's data say about each gene.

    Attributes
    ----------
    table
        The cohort's rows of `drivers.tsv`.
    roles
        The role of each known gene.
    """

    table: pd.DataFrame
    alterations: Alterations
    roles: pd.Series
    evidence: tuple[Evidence, ...]

    @cached_property
    def called(self) -> pd.DataFrame:
        return self.table[self.table["driver"]]

    def by_gene(self) -> dict[str, list[Hit]]:
        """Each driver gene's kinds of alteration."""
        return {str(gene): hits_in(rows) for gene, rows in self.called.groupby("gene", sort=False)}


@dataclass(frozen=True, eq=False)
class Findings:
    """A cohort's rows of `findings.tsv` and `finding_genes.tsv`, and of `drivers.tsv` with their genes."""

    table: pd.DataFrame
    genes: pd.DataFrame
    drivers: pd.DataFrame

    def by_name(self) -> dict[str, list[Hit]]:
        """Each finding's genes and their kinds of alteration."""
        return {
            row.name: hits_in(self.genes[self.genes["finding"] == row.finding])
            for row in self.table.itertuples()
        }


Features = dict[tuple[str, str], list[Hit]]
"""The alterations that make up each feature, by its kind (`gene` or `finding`) and its name."""


def features_of(drivers: Drivers, findings: Findings | None) -> Features:
    """The drivers and findings in which a patient can be altered."""
    named = {"gene": drivers.by_gene(), "finding": findings.by_name() if findings else {}}
    return {
        (kind, name): own
        for kind, each in named.items()
        for name, hits in each.items()
        if (own := [hit for hit in hits if hit[1] in KINDS])
    }
