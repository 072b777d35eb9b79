"""Oncoplots of a cohort's findings, of any genes or question, and of a module."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from netpathid.model.errors import InputError
from netpathid.model.labels import places
from netpathid.model.results import Results
from netpathid.report.figures.grid import MOST_COLUMNS, Columns, Row, describe_columns, draw_grid, list_looks
from netpathid.report.figures.scene import Scene
from netpathid.report.figures.style import ACCENT, INK, PAGE, colour_of
from netpathid.report.lookup import are_candidates, choose, pick, records, rows, split
from netpathid.report.questions.answers import understand
from netpathid.report.questions.grammar import Term, terms_in
from netpathid.report.questions.patients import Patients
from netpathid.report.questions.words import EFFECTS
from netpathid.report.wording import probability, share_in_words

MOST_GENES, MOST_FINDINGS, MOST_ARMS, MOST_LESIONS = 32, 8, 6, 50


def overview_rows(results: Results, cohort: str) -> list[Term]:
    """The first processes with their commonest genes, other drivers, every candidate, and the arms."""
    shares, found = (
        rows(results, "shares", cohort=cohort, kind="gene"),
        rows(results, "findings", cohort=cohort),
    )
    genes = shares.sort_values("n_altered", ascending=False, kind="stable")["feature"].tolist()
    findings = [own for own in records(found.assign(new=are_candidates(results, found))) if own.n_patients]
    processes = [own for own in findings if not own.new and own.source != "driver"][:MOST_FINDINGS]
    blocks = {Term("finding", own.name): set(split(own.genes)) for own in processes}
    candidates = {gene for own in findings if own.new for gene in split(own.genes)}
    # A handful of tumours has no drivers, and is described by its known genes.
    called = set(rows(results, "drivers", cohort=cohort, driver=True)["gene"]) or set(() if blocks else genes)
    blocks[Term("heading", "Other drivers" * bool(blocks))] = called.difference(candidates, *blocks.values())
    # Every block keeps its first gene, and the commonest of the others fill the rows that are left.
    shown = set().union(*blocks.values())
    common = candidates.union([gene for gene in genes if gene in shown][:MOST_GENES])
    blocks[Term("heading", "Candidates")], terms = candidates, []
    for heading, members in blocks.items():
        own = [gene for gene in genes if gene in members]
        terms += [heading] * bool(own and heading.name)
        terms += [Term("gene", gene) for gene in own if gene in common or gene == own[0]]
    if len(rows(results, "arm_calls", cohort=cohort)):
        arms = records(
            rows(results, "arms", cohort=cohort, significant=True).nlargest(MOST_ARMS, "frequency")
        )
        terms += [
            Term("heading", "Whole arms"),
            *(Term("trait", f"arm {own.arm}", own.direction) for own in arms),
        ]
    return terms


def chosen_oncoplot(
    results: Results,
    cohort: str | None = None,
    width: float = PAGE,
    *,
    finding: str | None = None,
    genes: Sequence[str] | None = None,
    question: str | None = None,
    sort_by: str | None = None,
) -> Scene:
    """The arguments are those of `plot.oncoplot`."""
    cohort, _ = pick(results, "assays", "cohort", cohort, "They need data by patient.")
    patients, terms = Patients(results, cohort), overview_rows(results, cohort)
    fit = np.ones(len(patients.names), bool)
    if sum(own is not None for own in (finding, genes, question)) > 1:
        raise InputError("an oncoplot is of a finding, of genes or of a question", remedy="Give one of them.")
    if finding is not None:
        choose(rows(results, "shares", cohort=cohort, kind="finding"), "feature", finding)
        members = [gene for gene in _commonest(patients, fit) if gene in patients.members[finding]]
        terms = [Term("finding", finding), *(Term("gene", gene) for gene in members[:MOST_GENES])]
    elif (asked := question or genes) is not None:
        tree = understand(results, *np.atleast_1d(asked).tolist())[0]
        fit = patients.status(tree) == 1 if question else fit
        named = [
            gene for term in terms_in(tree) for gene in patients.genes_of(term) if term.role != "finding"
        ]
        others = _commonest(patients, fit)[: MOST_FINDINGS + len(named)] * bool(question)
        terms = [Term("gene", gene) for gene in dict.fromkeys(named + others)]
    if not terms or not fit.any():
        raise InputError(f"there is no {'patient' if terms else 'gene'} to draw")
    return oncoplot(patients, terms, fit, question or finding or "who is altered", sort_by, width)


def _commonest(patients: Patients, fit: np.ndarray) -> list[str]:
    """The genes in which these patients most often have a driver event."""
    events = patients.events[(patients.events["evidence"] != "") & fit[patients.events["place"]]]
    return events.drop_duplicates(["gene", "place"])["gene"].value_counts().index.tolist()


def oncoplot(
    patients: Patients, terms: list[Term], fit: np.ndarray, title: str, sort_by: str | None, width: float
) -> Scene:
    """A row for each term, and a column for each patient who fits."""
    traits = patients.traits[fit]
    terms = [Term("trait", "hypermutated", "yes")] * bool((traits["hypermutated"] == "yes").any()) + terms
    groups = {name.removeprefix("group "): traits[name].array for name in traits if name.startswith("group ")}
    columns = [choose(pd.DataFrame({"column": list(groups)}), "column", sort_by)] if sort_by else list(groups)
    # A patient with no group has the code -1, which becomes the largest.
    first, burdens = [groups[name].codes.astype(np.uint16) for name in columns[: sort_by != ""]], {}
    for assay in patients.alterations.assays:
        first.append(traits[f"assay {assay.data}"] == "no")
        if (burden := patients.alterations.about("burden", assay.kinds[0])[fit]).notna().any():
            burdens[assay.data] = burden.to_numpy()
    subtitle = f"{describe_columns(len(traits))}; shares count driver events only"
    scene = Scene(f"{patients.cohort}: {title}", subtitle, width)
    return draw_grid(scene, list(_rows(patients, terms, fit)), Columns(burdens, groups), first)


def _rows(patients: Patients, terms: list[Term], fit: np.ndarray) -> Iterator[Row]:
    found, looks = patients.events_in([term.name for term in terms if term.role == "gene"]), list_looks()
    names = found["kind"].mask(found["detail"].str.match(EFFECTS["truncating"]), "truncating")
    cells, place = (
        found.groupby([found["gene"], names, found["evidence"] != ""]).indices,
        found["place"].to_numpy(),
    )
    for term in terms:
        if term.role == "heading":
            yield Row(term.name, np.empty(0), colour=INK, heading=True)
        elif term.role == "trait":
            label = f"{term.name} {term.value}".removeprefix("arm ").removesuffix(" yes")
            yield Row(
                label,
                patients.status(term)[fit],
                colour=INK if term.value == "yes" else colour_of(term.value),
            )
        else:
            status = patients.alterations.status(patients.genes_of(term))[fit]
            marked = {
                look: np.bincount(place[cells[key]], minlength=len(fit))[fit] > 0
                for look in looks
                if term.role == "gene" and (key := (term.name, look.name, look.driver)) in cells
            }
            yield Row(term.name, status, marked, ACCENT * (term.role == "finding"), term.role == "finding")


class Module:
    """A module's cohort, its first lesions, and the title and subtitle of its figures."""

    def __init__(self, results: Results, name: str, cohort: str | None) -> None:
        self.results, self.name = results, name
        self.cohort, modules = pick(results, "modules", "cohort", cohort)
        found = {row.module: row for row in records(modules)}[choose(modules, "module", name)]
        lesions = {row.event: row for row in records(rows(results, "events", cohort=self.cohort))}
        self.lesions = [lesions[lesion] for lesion in self.rows("module_events")["event"][:MOST_LESIONS]]
        evidence = "" if np.isnan(found.q) else f"; q = {probability(found.q)}"
        part = f"; {len(self.lesions)} of {found.size} lesions" * (len(self.lesions) < found.size)
        covered = share_in_words(found.coverage, found.patients)
        self.heading = f"{self.cohort}: module {name}", f"Altered in {covered}{evidence}{part}"

    def rows(self, table: str) -> pd.DataFrame:
        return rows(self.results, table, module=self.name, cohort=self.cohort)


def oncoprint(results: Results, module: str = "M1", cohort: str | None = None, width: float = PAGE) -> Scene:
    """A module's lesions by patients, sorted to show their exclusivity."""
    found, shown = Module(results, module, cohort), []
    patients = found.rows("module_patients")["patient"]
    for lesion in found.lesions:
        own = rows(results, "module_alterations", cohort=found.cohort, event=lesion.event)
        # A patient without a row has the place -1, which is the empty cell.
        cells = pd.Series([*own["alteration"], ""]).iloc[places(patients, own["patient"])]
        looks = {look: cells.str.contains(look.name).to_numpy() for look in list_looks() if look.driver}
        status = np.where(cells == "not assayed", np.nan, cells != "")
        shown.append(Row(lesion.event, status, {look: own for look, own in looks.items() if own.any()}))
    title, subtitle = found.heading
    subtitle += f". {describe_columns(len(patients))}" * (len(patients) > MOST_COLUMNS)
    return draw_grid(Scene(title, subtitle, width), shown, Columns())
