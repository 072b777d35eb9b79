"""Sentences on groups of patients, on TCGA and on outcomes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from netpathid.model.results import Results
from netpathid.report.lookup import random_control, records, rows, split, withheld
from netpathid.report.questions.links import counted_alike, with_questions
from netpathid.report.sentences import LISTED, MOST_Q, Line, is_handful, share
from netpathid.report.wording import count, interval, listing, probability, quantity

_NOUNS = {"gene": "gene", "finding": "process", "variant": "allele", "arm": "arm", "module": "module"}
_NOUNS |= {"pathway": "pathway score"}


def by_kind(tests: pd.DataFrame) -> str:
    """As in `3 genes and 1 arm`."""
    sizes, plurals = tests["kind"].value_counts(), {"finding": "processes"}
    return listing(
        count(sizes[kind], noun, plurals.get(kind, "")) for kind, noun in _NOUNS.items() if kind in sizes
    )


def _links(tests: pd.DataFrame) -> Iterator[tuple[str, ...]]:
    """To each row's feature, and to the patients of its shares."""
    for row in records(tests):
        yield row.kind, row.feature
        if row.question:
            yield "ask", row.question, share(row.n_altered, row.n_patients)
        if row.rest_question:
            yield "ask", row.rest_question, share(row.rest_altered, row.rest_patients)


def withheld_note(hidden: pd.DataFrame) -> str:
    """A sentence on rows that are `withheld`, if there are any."""
    found = int((hidden["q"] <= MOST_Q).sum())
    verdict = f"of which {found or 'none'} differ{'s' * (found <= 1)}"
    return f" Withheld from this anonymous report: {by_kind(hidden)}, {verdict}." * bool(len(hidden))


def groups(results: Results, cohort: str) -> Iterator[Line]:
    shown = with_questions(results, rows(results, "contrasts", cohort=cohort))
    for column in sorted({*shown["column"].unique(), *withheld(results, cohort=cohort)["column"]}):
        tests, hidden = shown[shown["column"] == column], withheld(results, cohort=cohort, column=column)
        differing = tests[tests["q"] <= MOST_Q].sort_values("p", kind="stable")
        # Of two groups, each row has its mirror; "more often" is the easier one to read.
        if column != "cohort" and tests["group"].nunique() == 2:
            differing = differing[differing["odds_ratio"] > 1]
        named = differing.drop_duplicates("feature")
        by = "From the other cohorts" if column == "cohort" else f"By {column}"
        # A finding with one gene is that gene over again.
        first = named.drop_duplicates(["group", "n_altered", "n_patients", "rest_altered"], keep="last").head(
            3
        )
        top = [
            f"{row.feature} ({share(row.n_altered, row.n_patients)} in {row.group},"
            f" {share(row.rest_altered, row.rest_patients)} in the rest)"
            for row in first.itertuples()
        ]
        found = pd.concat([named[["kind"]], hidden[hidden["q"] <= MOST_Q][["kind"]]])
        what = f"{by_kind(found) or 'nothing'} differ{'s' * (len(found) <= 1)}"
        what += (", led by " if len(found) == len(named) else ", among them ") * bool(top) + listing(top)
        note = counted_alike(tests) if column == "cohort" else withheld_note(hidden)
        yield Line(f"{by}, {what}.{note}", links=list(_links(first)))


def tcga(results: Results, cohort: str) -> Iterator[Line]:
    nearest, shares = (rows(results, name, cohort=cohort) for name in ("similar_cancers", "tcga_shares"))
    if nearest.empty or is_handful(results, cohort):
        return
    near = nearest[nearest["near"]].head(3)
    text, links = "No TCGA type is near.", []
    if len(near):
        then = f", then {listing(near['type'][1:])}" * (len(near) > 1)
        text = f"The nearest TCGA type is {near['name'].iloc[0]} ({near['type'].iloc[0]}){then}."
    if len(shares) and shares["type"].iloc[0] != "PANCAN":
        shares = with_questions(results, shares)
        differing = shares[(shares["q"] <= MOST_Q) & (shares["kind"] == "gene")].nsmallest(3, "p")
        top = [
            f"{row.feature} ({share(row.n_altered, row.n_patients)} against"
            f" {share(row.tcga_altered, row.tcga_patients)})"
            for row in differing.itertuples()
        ]
        links = list(_links(differing))
        verdict = f"differs most in {listing(top)}" if top else "differs in no known gene"
        text += f" From {shares['type'].iloc[0]}, this cohort {verdict}.{counted_alike(shares)}"
        text += " Platforms and patients differ, so this need not be biology." * bool(top)
    yield Line(text, links=links)


def outcomes(results: Results, cohort: str) -> Iterator[Line]:
    tests = rows(results, "survival_associations", dataset=cohort).dropna(subset="p")
    # Pathway scores repeat the drivers behind them, so they speak only where there is nothing else.
    scores = tests["kind"] == "pathway"
    tests = tests if scores.all() else tests[~scores]
    if len(tests):
        found = tests[tests["q"] <= MOST_Q].sort_values("p", kind="stable")
        top = found.dropna(subset="hazard_ratio").drop_duplicates(["n_altered", "hazard_ratio"], keep="last")
        top = top[~top["explained_by"].isin(top["name"]) | (top["explained_by"] == top["name"])].head(3)
        others = found["name"].drop(top.index)
        named = [
            f"{row.name} {'worse' if row.hazard_ratio > 1 else 'better'}, hazard ratio"
            f" {interval(row.hazard_ratio, row.lower, row.upper)}"
            + " per standard deviation" * (row.kind == "pathway")
            + f", through {row.explained_by}" * (row.explained_by not in ("", row.name))
            for row in top.itertuples()
        ]
        named += [f"{'also ' * bool(named)}{listing(others, LISTED)}"] * bool(len(others))
        adjusted = listing(split(min(tests["adjusted_for"], key=len)))
        rule = f"q ≤ {MOST_Q}" + f", adjusted for {adjusted}" * bool(adjusted)
        yield Line(
            f"Outcome was tested against {by_kind(tests)}, and is associated with {len(found) or 'none'}"
            f" ({rule}){': ' * bool(named)}{'; '.join(named)}.",
            links=[(row.kind, row.name) for row in top.itertuples()],
        )
    for dataset in rows(results, "survival_datasets", dataset=cohort).itertuples():
        yield from _subgroups(results, dataset)


def _subgroups(results: Results, dataset: Any) -> Iterator[Line]:
    p = rows(results, "survival", dataset=dataset.dataset).set_index("test")["p"]
    genes, samples = count(dataset.genes_used, "signature gene"), count(dataset.samples, "sample")
    test = "cox" if dataset.groups == 1 else "logrank"
    evidence = f"{count(dataset.events, 'event')} in {count(dataset.patients, 'patient')}"
    evidence = f"p = {probability(p[test])}; {evidence}" if pd.notna(p.get(test)) else evidence
    clear = p.get(test, 1) < 0.05
    if dataset.groups == 1:
        verdict = "Their score is" if clear else "There is no evidence that their score is"
        yield Line(
            f"{genes} show no distinct groups in {samples}. {verdict} related to survival ({evidence})."
        )
    else:
        verdict = "Survival differs" if clear else "There is no evidence that survival differs"
        yield Line(f"{genes} divide {samples} into {dataset.groups} groups. {verdict} (log-rank {evidence}).")
        medians = [
            f"not reached in group {row.group}"
            if math.isnan(row.median)
            else f"{quantity(row.median)} {dataset.time_unit}".rstrip() + f" in group {row.group}"
            for row in records(rows(results, "survival_groups", dataset=dataset.dataset))
            if row.patients
        ]
        if medians:
            yield Line(f"Median survival is {listing(medians)}.", detail=True)
        if dataset.structure == "none":
            yield Line("The groups are not clearly distinct, and may only divide a continuum.", detail=True)
    if control := random_control(results, dataset.dataset):
        yield Line(f"As a control, {control}.", detail=True)
