"""Who was assayed and who is altered. Every share of patients is counted here."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netpathid.model import labels
from netpathid.model.arrays import Booleans, Floats, Integers
from netpathid.model.tables.drivers import ALTERATIONS, ASSAYS, PANELS, UNKNOWN_SIGNIFICANCE

Hit = tuple[str, str]
"""A gene and one kind of its alteration."""

# A panel speaks for a process if the genes that it lacks hold no more than this share of the events.
_NEGLIGIBLE = 0.05
# An assay that most patients lack is not asked of them if its rate of events is at most this share.
_MINOR = 0.1


@dataclass(frozen=True, eq=False)
class Assay:
    """One kind of data: who was examined, in which genes, and what was seen.

    Attributes
    ----------
    kinds
        The kinds of alteration that it can see.
    patients
        `panel` and any other columns of `assays.tsv`, indexed by patient.
    altered
        `patient gene kind detail variant evidence` for every gene. A row with `evidence` is a driver event;
        the others are of unknown significance.
    panels
        The genes of each panel. A patient whose panel is "" was assayed in every gene.
    """

    data: str
    kinds: tuple[str, ...]
    patients: pd.DataFrame
    altered: pd.DataFrame
    panels: Mapping[str, frozenset[str]] = field(default_factory=dict)

    @cached_property
    def events(self) -> pd.DataFrame:
        return self.altered[self.altered["evidence"] != ""]

    def count(self, genes: Collection[str], kind: str) -> Integers:
        """The patients with any change of this kind in each gene."""
        counts = self._counts.get(kind, pd.Series(dtype=int))
        return np.append(counts, 0)[counts.index.get_indexer(genes)]

    @cached_property
    def _counts(self) -> dict[str, pd.Series]:
        genes, kinds = self.changed["gene"], self.changed["kind"]
        counts = {kind: genes[kinds == kind].value_counts(sort=False) for kind in self.kinds}
        return {kind: own.set_axis(own.index.astype(object)) for kind, own in counts.items()}

    @cached_property
    def changed(self) -> pd.DataFrame:
        """`altered`, with one row where a patient has both a driver and another change of a gene and kind."""
        rows = self.altered
        # Calls of copy number, which are the millions, have one row each as they come.
        return rows if "span" in rows else rows.drop_duplicates(["patient", "gene", "kind"])

    def covers(self, gene: str) -> Booleans:
        """For each of its patients, whether the gene was assayed."""
        codes, names = self.panel_codes
        return np.array([not name or gene in self.panels[name] for name in names], bool).take(codes)

    def counting(self, hits: Collection[Hit], evidence: str) -> Assay:
        """The same, with every change of these genes and kinds as a driver event, unless it is an arm's."""
        rows, chosen = self.altered, np.zeros(len(self.altered), bool)
        for kind in self.kinds:
            genes = [gene for gene, own in hits if own == kind]
            chosen |= labels.among(rows["gene"], genes) & (rows["kind"] == kind).to_numpy()
        chosen &= ((rows["evidence"] == "") & rows.get("focal", True)).to_numpy()
        words = rows["evidence"].astype("category")
        words = words.cat.set_categories(words.cat.categories.union([evidence])).mask(chosen, evidence)
        return replace(self, altered=rows.assign(evidence=words))

    @cached_property
    def panel_codes(self) -> tuple[Integers, list[str]]:
        codes, names = pd.factorize(self.patients["panel"])
        return codes, names.tolist()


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
    def events(self) -> pd.DataFrame:
        """The cohort's rows of `alterations.tsv`."""
        rows = ALTERATIONS.concatenate(assay.events.assign(cohort="") for assay in self.assays)
        return rows.sort_values(["gene", "kind", "patient"], ignore_index=True)

    @cached_property
    def kinds(self) -> dict[str, Assay]:
        """The assay that sees each kind."""
        return {kind: assay for assay in self.assays for kind in assay.kinds}

    def about(self, column: str, kind: str = "mutation") -> pd.Series:
        """A column of the patients of the assay that sees this kind; NaN for those who lack it."""
        if kind not in self.kinds:
            return pd.Series(np.nan, self.patients)
        return self.kinds[kind].patients[column].astype(float).reindex(self.patients)

    def counting(self, hits: Collection[Hit], evidence: str) -> Alterations:
        """The same, with every change of these genes and kinds as a driver event."""
        return Alterations([assay.counting(hits, evidence) for assay in self.assays]) if hits else self

    def hits(self, genes: Iterable[str]) -> list[Hit]:
        """The kinds in which these genes have any event."""
        return [(gene, kind) for gene in genes for kind in self.kinds if (gene, kind) in self._carriers]

    def stack(self, hits: Sequence[Hit]) -> tuple[Booleans, Booleans]:
        """Hits by `patients`: who has a driver event, and who was assayed."""
        altered, assayed = np.zeros((2, len(hits), len(self.patients)), bool)
        for row, (gene, kind) in enumerate(hits):
            if assay := self.kinds.get(kind):
                assayed[row, self._places[assay.data]] = assay.covers(gene)
                altered[row, self._carriers.get((gene, kind), [])] = True
        return altered & assayed, assayed

    def status(
        self, genes: Collection[str], kinds: Collection[str] | None = None, evenly: bool = False
    ) -> Floats:
        """By patient: 1 with a driver event in any of the genes, 0 with none, and NaN if that is not known.

        It is known in those who had each assay that shows such an event in anyone, unless most lack that
        assay and it adds little. Several genes always need their mutations, if the cohort has any. `kinds`
        limits both the events and the assays, and `evenly` leaves out the events that any counted patient
        could not show.
        """
        usable = [kind for kind in self.kinds if kinds is None or kind in kinds]
        hits = [hit for hit in self.hits(genes) if hit[1] in usable]
        seen = {kind for _, kind in hits}
        needed = {"mutation"}.intersection(usable) if len(genes) > 1 or not hits else set()
        known = np.full(len(self.patients), bool(usable))
        for kind in (needed or set(usable[: not hits])) - seen:
            known &= self.stack([(gene, kind) for gene in genes])[1].any(axis=0)
        if not hits:
            return np.where(known, 0, np.nan)
        altered, assayed = self.stack(hits)
        counts = altered.sum(axis=1)
        rates = counts / assayed.sum(axis=1).clip(1)
        for kind in filter(seen.__contains__, usable):
            own = np.array([hit[1] == kind for hit in hits])
            had = known & assayed[own].any(axis=0)
            adds = rates[own].sum() > _MINOR * rates.sum() and altered[own][:, had].any()
            if kind in needed or 2 * had.sum() >= known.sum() or adds:
                known = had
            else:
                counts[own] = 0
        lacking = counts @ ~assayed
        known &= lacking <= max(_NEGLIGIBLE * counts.sum(), lacking[known].min(initial=counts.sum()))
        counted = assayed[:, known].all(axis=1) if evenly else slice(None)
        return np.where(known, altered[counted].any(axis=0), np.nan)

    def by_gene(self, genes: pd.Index) -> tuple[NDArray[np.unsignedinteger], Booleans]:
        """The `status` of many single genes at once, as genes by patients.

        Returns each patient's events, with a bit for each of `kinds`, and whether their status is known.
        """
        codes = np.zeros((len(genes), len(self.patients)), np.min_scalar_type((1 << len(self.kinds)) - 1))
        known = np.ones(codes.shape, bool)
        for bit, (kind, assay) in enumerate(self.kinds.items()):
            gene = labels.places(assay.events["gene"], genes)
            rows = (gene >= 0) & (assay.events["kind"] == kind).to_numpy()
            codes[gene[rows], labels.places(assay.events["patient"], self.patients)[rows]] |= 1 << bit
            seen, (panel, names) = np.unique(gene[rows]), assay.panel_codes
            # The last column is for those who lack the assay.
            covered, column = np.zeros((len(seen), len(names) + 1), bool), np.full(len(self.patients), -1)
            column[self._places[assay.data]], wanted = panel, genes[seen]
            for place, name in enumerate(names):
                covered[:, place] = labels.among(wanted, assay.panels[name]) if name else True
            known[seen] &= covered.take(column, axis=1)
        # Only where an assay costs most of the patients is there a choice to make.
        for row in np.flatnonzero(2 * known.sum(axis=1) < len(self.patients)):
            if np.bitwise_count(np.bitwise_or.reduce(codes[row])) > 1:
                known[row] = np.isfinite(self.status([genes[row]]))
        return codes, known

    def count(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table with `gene` and `kind`, with their `n_altered` and `n_assayed`."""
        altered, assayed = self.stack(hits_in(table))
        return table.assign(n_altered=altered.sum(axis=1), n_assayed=assayed.sum(axis=1))

    def changes(self, table: pd.DataFrame) -> pd.DataFrame:
        """For rows of `gene kind`: `n_changed`, the patients with any such change, of `n_assayed`."""
        parts = [pd.DataFrame({"n_changed": [], "n_assayed": []})]
        for kind, genes in table["gene"].groupby(table["kind"]):
            if assay := self.kinds.get(str(kind)):
                changed = assay.count(genes, str(kind))
                sizes = assay.patients["panel"].value_counts().items()
                assayed = sum(
                    size * (labels.among(genes, assay.panels[name]) if name else 1) for name, size in sizes
                )
                parts.append(pd.DataFrame({"n_changed": changed, "n_assayed": assayed}, genes.index))
        return pd.concat(parts).astype(float)

    def tables(self, genes: Collection[str]) -> dict[str, pd.DataFrame]:
        """The cohort's `alterations`, `assays` and `panels`, and `unknown_significance` in these genes."""
        inside = (own.altered[labels.among(own.altered["gene"], genes)] for own in self.assays)
        others = (rows[rows["evidence"] == ""].assign(cohort="") for rows in inside)
        return {
            "alterations": self.events,
            "unknown_significance": UNKNOWN_SIGNIFICANCE.concatenate(others).sort_values(
                ["gene", "kind", "patient"]
            ),
            "assays": ASSAYS.concatenate(
                ASSAYS.complete(own.patients.rename_axis("patient").reset_index()).assign(
                    data=own.data, kinds=",".join(own.kinds)
                )
                for own in self.assays
            ),
            "panels": PANELS.from_rows(
                ("", own.data, name, ",".join(sorted(genes)))
                for own in self.assays
                for name, genes in sorted(own.panels.items())
            ),
        }

    @classmethod
    def from_tables(cls, altered: pd.DataFrame, assays: pd.DataFrame, panels: pd.DataFrame) -> Alterations:
        """From one cohort's rows of `alterations`, `assays` and `panels`."""
        restored = []
        for (data, listed), patients in assays.groupby(["data", "kinds"], sort=False):
            kinds, own = tuple(listed.split(",")), panels[panels["data"] == data]
            genes = {row.panel: frozenset(row.genes.split(",")) for row in own.itertuples()}
            rows = altered[altered["kind"].isin(kinds)]
            restored.append(Assay(data, kinds, patients.set_index("patient"), rows, genes))
        return cls(restored)

    @cached_property
    def _places(self) -> dict[str, Integers]:
        """Where each assay's patients stand in `patients`."""
        return {own.data: labels.places(own.patients.index, self.patients) for own in self.assays}

    @cached_property
    def _carriers(self) -> dict[Hit, Integers]:
        places = labels.places(self.events["patient"], self.patients)
        return {hit: places[rows] for hit, rows in self.events.groupby(["gene", "kind"]).indices.items()}


def panels_of(
    assayed: pd.DataFrame, noun: str, whole: int = 0
) -> tuple[pd.Series, dict[str, frozenset[str]]]:
    """From genes by patients: each patient's panel, and its genes. One of `whole` genes or more is none."""
    rows = np.packbits(assayed.to_numpy(bool), axis=0).T
    codes, _ = pd.factorize(np.array([row.tobytes() for row in rows], object))
    examples = (assayed.index[assayed.iloc[:, first]] for first in np.unique(codes, return_index=True)[1])
    names, panels = [], dict[str, frozenset[str]]()
    for genes in examples:
        names.append("" if 0 < whole <= len(genes) else f"{noun} {len(panels) + 1}")
        panels |= {names[-1]: frozenset(genes)} if names[-1] else {}
    return pd.Series(np.array(names, object)[codes], assayed.columns.rename("patient"), str), panels


def hits_in(table: pd.DataFrame) -> list[Hit]:
    """The gene and kind of each row."""
    return list(zip(table["gene"].tolist(), table["kind"].tolist(), strict=True))
