"""The Python twin of the report's box for questions."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netpathid.model.arrays import Floats
from netpathid.model.errors import InputError
from netpathid.model.results import Results
from netpathid.report.lookup import choose, present, split
from netpathid.report.questions.grammar import Parser, Term, Tree, terms_in
from netpathid.report.questions.patients import Patients
from netpathid.report.questions.words import list_words
from netpathid.report.wording import listing, share_in_words


@dataclass(frozen=True, eq=False)
class Answer:
    """Who fits a question.

    Attributes
    ----------
    patients
        Everyone who was assayed for all that the question names: `cohort patient fits`, and `fits_with_vus`
        if changes of unknown significance counted too.
    events
        The changes that those who fit have in its genes. Only driver events have `evidence`.
    notes
        Where the name of a variant finds fewer patients than it seems to ask for.
    """

    question: str
    patients: pd.DataFrame
    events: pd.DataFrame
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        fit, widely = self.patients[["fits", "fits_with_vus"]].sum()
        also = f"; {widely:,} if changes of unknown significance count" * bool(widely != fit)
        return "\n".join([f"{self.question}: {share_in_words(fit, len(self.patients))}{also}", *self.notes])


def ask(results: Results, question: str, cohort: str | None = None) -> Answer:
    """The patients who fit a question, such as `KRAS G12C and not TP53 among SEX = Female`.

    Only driver events count, unless a variant is named or a gene is followed by `VUS` or `any`. A word that
    is not understood, or a variant that nobody has, raises `InputError`.

    Parameters
    ----------
    cohort
        Default: all. One without mutation data is then left out of a gene's or a finding's count.
    """
    tree, cohorts = understand(results, question)
    asked = [cohorts[choose(results.assays, "cohort", cohort)]] if cohort else cohorts.values()
    return answer(question, tree, asked)


def answer(question: str, tree: Tree, asked: Collection[Patients]) -> Answer:
    patients, events = [], []
    for own, status in _comparable(tree, asked):
        everyone = pd.DataFrame({"cohort": own.cohort, "patient": own.names, "fits": status == 1})
        found = pd.concat(map(own.changes, terms_in(tree))).drop_duplicates()
        patients.append(everyone.assign(fits_with_vus=own.status(tree, True) == 1)[np.isfinite(status)])
        events.append(everyone[status == 1].merge(found, left_index=True, right_on="place"))
    return Answer(
        question,
        pd.concat(patients, ignore_index=True),
        pd.concat(events, ignore_index=True).drop(columns=["place", "fits"]),
        tuple(dict.fromkeys(filter(None, (_limit_of_name(term, asked) for term in terms_in(tree))))),
    )


def _limit_of_name(term: Term, cohorts: Iterable[Patients]) -> str:
    """Why a variant may have carriers whom its name does not find; empty if it has none."""
    if re.match(r"(?i)ex(on|\d)", term.variant) and term.kind == "mutation":
        return (
            f"The tables know no exons: {term.name} {term.variant} can only be the name of a hot spot,"
            " such as in-frame changes there or skipping, and counts no other change in the exon."
        )
    codon = re.match(r"(?:P\.)?([A-Z]\d+)\D", term.variant.upper())
    if codon and term.kind == "mutation" and codon[1] in _variants(term, cohorts):
        return (
            f"Where the files give no protein change, a variant is named only by its codon: ask for"
            f" {term.name} {codon[1]}."
        )
    return ""


def _variants(term: Term, cohorts: Iterable[Patients]) -> pd.Index:
    """The names of a gene's variants and partners, the commonest first."""
    events = pd.concat(own.events[own.events["gene"] == term.name] for own in cohorts)
    return events["variant"].map(split).explode().value_counts().index


def _refusal(term: Term, cohorts: Collection[Patients]) -> InputError:
    seen = _variants(term, cohorts)
    has = f"Its named variants are {listing(seen)}." if len(seen) else "None of its variants is named."
    mutated = pd.concat(own.changes(Term("gene", term.name, kind="mutation")) for own in cohorts)
    unnamed = term.kind == "mutation" and not mutated["detail"].str.contains("p.", regex=False).all()
    if limit := _limit_of_name(term, cohorts) or "Some have no protein change in the tables." * unnamed:
        return InputError(
            f"no variant of {term.name} is named {term.variant!r} here", remedy=f"{limit} {has}"
        )
    return InputError(
        f"no patient has a variant or partner of {term.name} called {term.variant!r}",
        remedy=f"{has} Join two genes with and, or or.",
    )


def understand(results: Results, *questions: str) -> tuple[Tree, dict[str, Patients]]:
    """The tree of any of these questions, and the cohorts that can answer it."""
    names = present(results, "assays", "A question needs data by patient.")["cohort"].unique()
    parser, cohorts = Parser(list_words(results)), {name: Patients(results, name) for name in names}
    tree = ("or", *map(parser.parse, questions))
    for term in terms_in(tree):
        if term.variant and all(own.changes(term).empty for own in cohorts.values()):
            raise _refusal(term, cohorts.values())
    return tree, cohorts


def _comparable(tree: Tree, cohorts: Iterable[Patients]) -> list[tuple[Patients, Floats]]:
    """Beside others, a cohort that was not sequenced would seem to have no mutations."""
    answers = [(own, own.status(tree)) for own in cohorts]
    sequenced = [(own, status) for own, status in answers if "mutation" in own.alterations.kinds]
    any_kind = any(term.role != "trait" and not term.kind for term in terms_in(tree))
    return sequenced if any_kind and any(np.isfinite(status).any() for _, status in sequenced) else answers
