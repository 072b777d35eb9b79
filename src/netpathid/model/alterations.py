"""Who was assayed and who is altered. Every share of patients is counted here."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from netpathid.model import labels
from netpathid.model.arrays import Booleans, Integers
from netpathid.model.tables.drivers import ALTERATIONS, ASSAYS, PANELS

Hit = tuple[str, str]
"""A gene and one kind of its alteration: `mutation`, `gain` or `loss`."""
KINDS = ("mutation", "gain", "loss")


class _Coded(NamedTuple):
    """A column as numbers, and the number of each of its values."""

    codes: Integers
    places: dict[str, int]

    @classmethod
    def of(cls, column: pd.Series) -> _Coded:
        coded = pd.Categorical(column)
        return cls(coded.codes, {name: place for place, name in enumerate(coded.categories.tolist())})

    def find(self, names: Iterable[str]) -> Integers:
        return np.array([self.places.get(name, -1) for name in names], np.int64)


@dataclass(frozen=True, eq=False)
class Assay:
    """One kind of data: who was examined, in which genes, and what was seen.

    Attributes
    ----------
    kinds
        The kinds of alteration that it can see.
    patients
        `panel` and `burden`, as in `assays.tsv`, indexed by patient.
    altered
        `patient gene kind detail`, once each, for every gene and not only the drivers.
    panels
        The genes of each panel. A patient whose panel is "" was assayed in every gene.
    """

    data: str
    kinds: tuple[str, ...]
    patients: pd.DataFrame
    altered: pd.DataFrame
    panels: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def covers(self, gene: str) -> Booleans:
        """For each of its patients, whether the gene was assayed."""
        codes, names = self._panel_codes
        return np.array([not name or gene in self.panels[name] for name in names], bool)[codes]

    def rows(self, hit: Hit) -> Integers:
        """The rows of `altered` that have this gene and kind."""
        (genes, kinds), (order, starts) = self._coded, self._by_gene
        if hit[0] not in genes.places or hit[1] not in kinds.places:
            return order[:0]
        gene = genes.places[hit[0]]
        rows = order[starts[gene] : starts[gene + 1]]
        return rows[kinds.codes[rows] == kinds.places[hit[1]]]

    @cached_property
    def _panel_codes(self) -> tuple[Integers, list[str]]:
        codes, names = pd.factorize(self.patients["panel"])
        return codes, names.tolist()

    @cached_property
    def _coded(self) -> tuple[_Coded, _Coded]:
        return _Coded.of(self.altered["gene"]), _Coded.of(self.altered["kind"])

    @cached_property
    def _by_gene(self) -> tuple[Integers, Integers]:
        """The rows in order of gene, and where each gene's start."""
        codes, places = self._coded[0]
        return np.argsort(codes, kind="stable"), np.append(0, np.bincount(codes, None, len(places)).cumsum())


@dataclass(frozen=True, eq=False)
class Alterations:
    """A cohort's assays. No two see the same kind of alteration."""

    assays: Sequence[Assay]

    @cached_property
    def patients(self) -> pd.Index:
        """Everyone with any assay, sorted."""
        own = (assay.patients.index for assay in self.assays)
        return reduce(pd.Index.union, own, pd.Index([], dtype=str)).sort_values().rename("patient")

    @cached_property
    def complete(self) -> Booleans:
        """For each of `patients`, whether they have all of the cohort's assays."""
        counts = np.zeros(len(self.patients), np.int64)
        for places, _ in self._places:
            counts[places] += 1
        return counts == len(self.assays)

    def of_hit(self, hit: Hit) -> tuple[Booleans, Booleans]:
        """For each of `patients`, whether they are altered, and whether they were assayed."""
        altered, assayed = np.zeros((2, len(self.patients)), bool)
        for assay, (places, carriers) in zip(self.assays, self._places, strict=True):
            if hit[1] in assay.kinds:
                assayed[places] = assay.covers(hit[0])
                altered[carriers[assay.rows(hit)]] = True
        return altered, assayed | altered

    def of_gene(self, hits: Iterable[Hit]) -> pd.Series:
        """By patient: 1 if altered in any of the ways, 0 if in none, and NaN unless assayed for them all."""
        altered, assayed = self.stack(hits)
        return pd.Series(np.where(assayed.all(axis=0), altered.any(axis=0), np.nan), self.patients)

    def of_finding(self, hits: Iterable[Hit]) -> pd.Series:
        """The same for several genes, among those with all the cohort's assays and one of the genes."""
        altered, assayed = self.stack(hits)
        counted = assayed.any(axis=0) & self.complete
        return pd.Series(np.where(counted, altered.any(axis=0), np.nan), self.patients)

    def count(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table with `gene` and `kind`, with their `n_altered` and `n_assayed`."""
        altered, assayed = self.stack(hits_in(table))
        return table.assign(n_altered=altered.sum(axis=1), n_assayed=assayed.sum(axis=1))

    def shares(self, hits: pd.DataFrame) -> pd.Series:
        """The mean of `of_gene` for thousands of genes at once, over their kinds that were assayed."""
        codes, genes = pd.factorize(hits["gene"])
        everyone, needs, altered, panels = len(self.patients), [], [], []
        for assay, (places, carriers) in zip(self.assays, self._places, strict=True):
            names, kinds = assay._coded
            # The hits that the assay never saw go to a spare row or column.
            wanted = np.full((len(names.places) + 1, len(kinds.places) + 1), -1)
            wanted[names.find(genes.tolist())[codes], kinds.find(hits["kind"].tolist())] = codes
            own = wanted[names.codes, kinds.codes]
            altered.append(own[own >= 0] * everyone + carriers[own >= 0])
            needs.append(np.isin(np.arange(len(genes)), codes[hits["kind"].isin(assay.kinds)]))
            panels.append(np.full(everyone, -1))
            panels[-1][places] = assay._panel_codes[0]
        if not everyone:
            return pd.Series(np.nan, genes)
        # Patients with the same panels are alike, and a variant off a patient's panel shows that it was seen.
        mixes, mix_of, counts = np.unique(panels, axis=1, return_inverse=True, return_counts=True)
        pairs = pd.Index(np.concatenate(altered)).unique()
        gene, mix = pairs.to_numpy() // everyone, mix_of.ravel()[pairs % everyone]
        covered, seen = np.ones((len(genes), len(counts)), bool), np.ones(len(pairs), bool)
        for assay, needed, own, panel in zip(self.assays, needs, altered, mixes, strict=True):
            has = [genes.isin(assay.panels.get(name, ())) | (not name) for name in assay._panel_codes[1]]
            enough = np.column_stack([*has, np.zeros(len(genes), bool)])[:, panel] | ~needed[:, None]
            covered &= enough
            seen &= enough[gene, mix] | pairs.isin(own)
        assayed = covered @ counts + np.bincount(gene, seen & ~covered[gene, mix], len(genes))
        return (pd.Series(np.bincount(gene, seen, len(genes)), genes) / assayed).where(np.any(needs, axis=0))

    def tables(self, hits: Iterable[Hit]) -> dict[str, pd.DataFrame]:
        """The cohort's `alterations` in these genes, and its `assays` and `panels`."""
        hits = set(hits)
        altered = ALTERATIONS.concatenate(
            assay.altered.iloc[[row for hit in hits for row in assay.rows(hit)]].assign(cohort="")
            for assay in self.assays
        )
        return {
            "alterations": altered.sort_values(["gene", "kind", "patient"]),
            "assays": ASSAYS.concatenate(
                own.patients.rename_axis("patient")
                .reset_index()
                .assign(cohort="", data=own.data, kinds=",".join(own.kinds))
                for own in self.assays
            ),
            "panels": PANELS.from_rows(
                ("", own.data, name, ",".join(sorted(genes)))
                for own in self.assays
                for name, genes in sorted(own.panels.items())
            ),
        }

    @classmethod
    def from_tables(
        cls, alterations: pd.DataFrame, assays: pd.DataFrame, panels: pd.DataFrame
    ) -> Alterations:
        """From one cohort's rows of the tables of those names."""
        restored = []
        for (data, listed), patients in assays.groupby(["data", "kinds"]):
            kinds, own = tuple(listed.split(",")), panels[panels["data"] == data]
            genes = {row.panel: frozenset(row.genes.split(",")) for row in own.itertuples()}
            altered = alterations[alterations["kind"].isin(kinds)]
            restored.append(Assay(data, kinds, patients.set_index("patient"), altered, genes))
        return cls(restored)

    def stack(self, hits: Iterable[Hit]) -> tuple[Booleans, Booleans]:
        """`of_hit` for several: hits by patients."""
        rows = [self.of_hit(hit) for hit in hits]
        both = np.array(rows, bool).reshape(len(rows), 2, len(self.patients))
        return both[:, 0], both[:, 1]

    @cached_property
    def _places(self) -> list[tuple[Integers, Integers]]:
        """For each assay, where its patients, and those of its altered rows, stand in `patients`."""
        return [
            (
                labels.places(own.patients.index, self.patients),
                labels.places(own.altered["patient"], self.patients),
            )
            for own in self.assays
        ]


def known_hits(roles: pd.Series) -> list[Hit]:
    """The alterations that fit each gene's role: no loss of an oncogene, and no gain of a suppressor."""
    unfit = {("oncogene", "loss"), ("suppressor", "gain")}
    return [
        (gene, kind)
        for gene, role in zip(roles.index.tolist(), roles.tolist(), strict=True)
        for kind in KINDS
        if (role, kind) not in unfit
    ]


def hits_in(table: pd.DataFrame) -> list[Hit]:
    """The gene and kind of each row."""
    return list(zip(table["gene"].tolist(), table["kind"].tolist(), strict=True))
