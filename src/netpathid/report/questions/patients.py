"""One cohort's saved tables, as a status for each patient: 1, 0, or NaN for those who were not assayed."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from netpathid.model.alterations import Alterations
from netpathid.model.arrays import Booleans, Floats
from netpathid.model.labels import among, places
from netpathid.model.results import Results
from netpathid.report.lookup import records, rows, split
from netpathid.report.questions.grammar import Term, Tree

_EVENT = ["gene", "kind", "place", "detail", "variant", "evidence"]
_NO_YES = ["no", "yes"]
# The tables with a row for each patient and trait, and the columns of the traits' names and values.
_TRAITS = {"group": ("patient_groups", "column", "group"), "arm": ("arm_calls", "arm", "call")}
_TRAITS |= {"module": ("module_patients", "module", "status")}


class Patients:
    """A patient is known by their `place` among the sorted `names`."""

    def __init__(self, results: Results, cohort: str) -> None:
        self.results, self.cohort = results, cohort
        self.alterations = Alterations.from_tables(*map(self.rows, ("alterations", "assays", "panels")))
        self.names = self.alterations.patients

    def rows(self, table: str) -> pd.DataFrame:
        return rows(self.results, table, cohort=self.cohort)

    @cached_property
    def events(self) -> pd.DataFrame:
        """Driver events, and then those of unknown significance, which have no `evidence`."""
        both = pd.concat([self.rows("alterations"), self.rows("unknown_significance").assign(evidence="")])
        return both.assign(place=places(both["patient"], self.names))[_EVENT].reset_index(drop=True)

    @cached_property
    def members(self) -> dict[str, list[str]]:
        shares = self.rows("shares").query("kind == 'finding'")
        return dict(zip(shares["feature"], map(split, shares["genes"]), strict=True))

    @cached_property
    def traits(self) -> pd.DataFrame:
        """All else that can be asked of a patient, as a column of words each; missing where not known."""
        size = len(self.names)
        columns = {
            name: pd.Categorical.from_codes(np.zeros(size, int), [word])
            for name, word in (("all", "yes"), ("cohort", self.cohort))
        }
        for assay in self.alterations.assays:
            columns[f"assay {assay.data}"] = pd.Categorical.from_codes(
                1 * among(self.names, assay.patients.index), _NO_YES
            )
        marked = self.alterations.about("hypermutated").fillna(-1)
        columns["hypermutated"] = pd.Categorical.from_codes(marked.astype(int), _NO_YES)
        for noun, (table, name, value) in _TRAITS.items():
            own = self.rows(table)
            (row, keys), (codes, words) = pd.factorize(own[name]), pd.factorize(own[value], sort=True)
            # A patient without any assay has the place -1, and so lands in the spare cell.
            cells, known = (
                np.full((len(keys), size + 1), -1),
                (own[value] != "not assayed").to_numpy() | (noun != "module"),
            )
            cells[row, places(own["patient"], self.names)] = np.where(known, codes, -1)
            columns |= {
                f"{noun} {key}": pd.Categorical.from_codes(each[:-1], words)
                for key, each in zip(keys, cells, strict=True)
            }
        return pd.DataFrame(columns)

    def genes_of(self, term: Term) -> list[str]:
        if term.role in ("gene", "fusion"):
            return [term.name, term.value][: 1 + (term.role == "fusion")]
        return self.members.get(term.name, []) if term.role == "finding" else []

    def events_in(self, genes: Collection[str]) -> pd.DataFrame:
        """Drivers or not. Outside the known genes only the kinds of change were saved."""
        found, listed = self.events[among(self.events["gene"], genes)], []
        for gene in sorted(set(genes) - set(found["gene"].unique())):
            others = self.rows("altered_genes")
            for row in records(others[("," + others["genes"] + ",").str.contains(f",{gene},", regex=False)]):
                listed += [(gene, row.kind, int(place), "", "", "") for place in split(row.patients)]
        return (
            pd.concat([found, pd.DataFrame(listed, columns=_EVENT)], ignore_index=True) if listed else found
        )

    def as_partner(self, term: Term) -> pd.DataFrame:
        """Driver fusions that count for the other gene, if a gene is asked to be rearranged or wild-type."""
        if term.role != "gene" or not (term.wild or term.kind == "fusion"):
            return self.events[:0]
        fused = self.events[(self.events["kind"] == "fusion") & (self.events["evidence"] != "")]
        return fused[("," + fused["variant"] + ",").str.contains(f",{term.name},", regex=False)]

    def changes(self, term: Term) -> pd.DataFrame:
        genes = self.genes_of(term)
        found = (
            self.events_in(genes) if term.role == "gene" else self.events[among(self.events["gene"], genes)]
        )
        found = pd.concat([found, self.as_partner(term)], ignore_index=True)
        if term.kind:
            found = found[found["kind"] == term.kind]
        if term.pattern:
            words = found["detail"] + "," + found["variant"] + ","
            found = found[words.astype(object).str.contains(term.pattern, case=False).astype(bool)]
        return found

    def assayed(self, term: Term) -> Booleans:
        """Those in its one share; for one kind of a gene's alteration, all in whom that could be seen."""
        if not (genes := self.genes_of(term)):
            return np.zeros(len(self.names), bool)
        known = np.isfinite(self.alterations.status(genes))
        if term.wild and term.role == "gene" and "altered" not in self.alterations.kinds:
            # Nobody is wild-type who was not sequenced.
            return known & self.alterations.stack([(term.name, "mutation")])[1][0]
        if not term.kind:
            return known
        # A panel shows the partners of its genes.
        genes = [*genes, *self.as_partner(term)["gene"].unique()]
        seen = np.logical_or.reduce(self.alterations.stack([(gene, term.kind) for gene in genes])[1])
        return seen & known if term.role == "finding" else seen

    def status(self, tree: Tree, with_vus: bool = False) -> Floats:
        """A patient counts only if assayed for every part, or shares would favour those with more data."""
        if isinstance(tree, Term):
            return self._of_term(tree, with_vus)
        operator, first, *others = tree
        if operator == "among":
            inside = np.all([self.status(part) == 1 for part in others], axis=0)
            return np.where(inside, self.status(first, with_vus), np.nan)
        parts = np.array([self.status(part, with_vus) for part in (first, *others)])
        return {"not": 1 - parts[0], "and": parts.min(axis=0), "or": parts.max(axis=0)}[operator]

    def _of_term(self, term: Term, with_vus: bool) -> Floats:
        if term.role == "trait":
            values = self.traits.get(term.name, pd.Series(np.nan, self.traits.index))
            return np.where(values.notna(), values == term.value, np.nan)
        found, status = self.changes(term), np.zeros(len(self.names))
        # Whoever names a variant wants its carriers, whatever we make of it.
        if term.scope == "VUS" or not (term.scope or term.variant or with_vus):
            found = found[(found["evidence"] == "") == (term.scope == "VUS")]
        status[found["place"]] = 1
        return np.where(self.assayed(term), status, np.nan)
