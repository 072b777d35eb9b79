"""The Python twin of the report's box for questions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netpathid.model.arrays import Floats
from netpathid.model.errors import InputError
from netpathid.model.results import Results
from netpathid.report.lookup import choose, present, split
from netpathid.report.questions.grammar import Parser, Tree, terms_in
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
    """

    question: str
    patients: pd.DataFrame
    events: pd.DataFrame

    def __repr__(self) -> str:
        fit, widely = self.patients[["fits", "fits_with_vus"]].sum()
        also = f"; {widely:,} if changes of unknown significance count" * bool(widely != fit)
        return f"{self.question}: {share_in_words(fit, len(self.patients))}{also}"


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


def answer(question: str, tree: Tree, asked: Iterable[Patients]) -> Answer:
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
    )


def understand(results: Results, *questions: str) -> tuple[Tree, dict[str, Patients]]:
    """The tree of any of these questions, and the cohorts that can answer it."""
    names = present(results, "assays", "A question needs data by patient.")["cohort"].unique()
    parser, cohorts = Parser(list_words(results)), {name: Patients(results, name) for name in names}
    tree = ("or", *map(parser.parse, questions))
    for term in terms_in(tree):
        if term.variant and all(own.changes(term).empty for own in cohorts.values()):
            events = pd.concat(own.events[own.events["gene"] == term.name] for own in cohorts.values())
            seen = events["variant"].map(split).explode().value_counts().index
            has = (
                f"Its named variants are {listing(seen)}." if len(seen) else "None of its variants is named."
            )
            raise InputError(
                f"no patient has a variant or partner of {term.name} called {term.variant!r}",
                remedy=f"{has} Join two genes with and, or or.",
            )
    return tree, cohorts


def _comparable(tree: Tree, cohorts: Iterable[Patients]) -> list[tuple[Patients, Floats]]:
    """Beside others, a cohort that was not sequenced would seem to have no mutations."""
    answers = [(own, own.status(tree)) for own in cohorts]
    sequenced = [(own, status) for own, status in answers if "mutation" in own.alterations.kinds]
    any_kind = any(term.role != "trait" and not term.kind for term in terms_in(tree))
    return sequenced if any_kind and any(np.isfinite(status).any() for _, status in sequenced) else answers
