"""What each analysis found in one cohort: a line that can stand alone, and then its details."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from netpathid.model.drivers import FEWEST_PATIENTS
from netpathid.model.results import Results
from netpathid.report.lookup import rows
from netpathid.report.wording import percent

LISTED, MOST_Q = 5, 0.05


@dataclass(frozen=True)
class Line:
    """A sentence or two, which may be a `detail` of the line before.

    `links` has a view of the page, a name and, if it is not that name, the words that lead there, in their
    order in the text. The page finds the genes.
    """

    text: str
    detail: bool = False
    links: Sequence[Sequence[str]] = ()


def share(part: int, whole: int) -> str:
    return percent(part / whole) if whole else ""


def is_handful(results: Results, cohort: str) -> bool:
    return 0 < rows(results, "assays", cohort=cohort)["patient"].nunique() < FEWEST_PATIENTS
