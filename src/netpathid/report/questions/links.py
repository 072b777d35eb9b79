"""The questions whose answers are the counts in the tables."""

from __future__ import annotations

import re

import pandas as pd

from netpathid.model.results import Results
from netpathid.report.lookup import rows, split
from netpathid.report.wording import verb_of


def about(kind: str, name: str) -> str:
    """The question for a gene, finding, allele or arm. A process may be named after a gene."""
    return f"{name} process" if kind == "finding" and re.fullmatch(r"[A-Z\d]+", name) else name


def with_questions(results: Results, tests: pd.DataFrame) -> pd.DataFrame:
    """Rows of `contrasts` or `tcga_shares`, with the `question` and the `rest_question` of their counts.

    Cohorts with unlike data are compared on what they share, which no question asks: then they are empty.
    """
    if "question" in tests:
        return tests
    subject = pd.Series(map(about, tests["kind"], tests["feature"]), tests.index, str)
    key, counts = ["cohort", "kind", "feature"], ["n_altered", "n_patients"]
    one = tests[key].merge(rows(results, "shares"), how="left")[counts].set_axis(tests.index)
    # A gene that nobody has is not among the shares.
    same = (one == tests[counts]).all(axis=1) | (one["n_altered"].isna() & (tests["n_altered"] == 0))
    if "column" not in tests:
        return tests.assign(question=subject.where(same, ""), rest_question="")
    between, group = tests["column"] == "cohort", tests["column"] + " = " + tests["group"]
    # An anonymous report has no groups to ask for.
    grouped = ~between & (len(rows(results, "patient_groups")) > 0)
    data = rows(results, "assays")[["cohort", "kinds"]].drop_duplicates()["kinds"].value_counts()
    alike = len(results.cohorts) > 1 and (data == len(results.cohorts)).all() and same[between].all()
    return tests.assign(
        question=subject.where(between & same, "").mask(grouped, subject + " among " + group),
        rest_question=(subject + " among not " + group).where(grouped | (between & alike), ""),
    )


def counted_alike(tests: pd.DataFrame) -> str:
    """A sentence for rows `with_questions`, if either side's usual shares hold more than was compared."""
    kinds = sorted(set(split(",".join(tests["counted"].unique()))) - {""})
    unlike = "mutation" not in kinds or (tests["question"] == "").any()
    return (
        f" Both sides count only genes that are {' or '.join(map(verb_of, kinds))}."
        if kinds and unlike
        else ""
    )
