"""Numbers and lists as they are written in sentences."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

from netpathid.model.kinds import KINDS


def count(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    Examples
    --------
    >>> count(0, "peak"), count(1, "loss", "losses"), count(1200, "loss", "losses")
    ('no peaks', '1 loss', '1,200 losses')
    """
    return f"{f'{number:,}' if number else 'no'} {noun if number == 1 else plural or noun + 's'}"


def some(shown: int, total: int, noun: str) -> str:
    """A count of which only a part may be shown.

    Examples
    --------
    >>> some(3, 3, "gene"), some(2, 3, "gene")
    ('3 genes', '2 of 3 genes')
    """
    return f"{shown} of " * int(shown < total) + count(total, noun)


def listing(names: Iterable[str], most: int = 6) -> str:
    """Names joined as in a sentence.

    Examples
    --------
    >>> listing("ab"), listing("abcde", most=2)
    ('a and b', 'a, b and 3 more')
    """
    shown = list(names)
    if len(shown) > most + 1:
        shown = [*shown[:most], f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def probability(value: float) -> str:
    """A p- or q-value to two significant digits.

    Examples
    --------
    >>> probability(0.0432), probability(0.00001234)
    ('0.043', '1.2e-5')
    """
    return f"{value:.2g}" if value >= 0.001 else f"{value:.1e}".replace("e-0", "e-")


def percent(share: float) -> str:
    """A share in whole percent, with a decimal where rounding would give none or all.

    Examples
    --------
    >>> percent(0.5), percent(0.004), percent(0.996)
    ('50%', '0.4%', '99.6%')
    """
    return f"{share:.1%}" if 0.0005 <= min(share, 1 - share) < 0.01 else f"{share:.0%}"


def share_in_words(altered: int, patients: int) -> str:
    """A share of patients with its counts."""
    part = percent(altered / (patients or 1))
    return f"{altered:,} of {count(patients, 'patient')} ({part})" if patients else "not assayed"


def verb_of(kind: str) -> str:
    """As in `EGFR amplified`. The `up` and `down` of gene scores are no kinds, and stay as they are."""
    return KINDS[kind].verb if kind in KINDS else kind


def quantity(value: float) -> str:
    """A time or ratio to three significant digits, or in whole numbers above 100."""
    return f"{value:,.0f}" if 100 <= value < 1e6 else f"{value:.3g}"


def ratio_of(value: float) -> str:
    return f"{value:.2g}" if value < 0.1 else f"{value:.2f}" if value < 10 else quantity(value)


def interval(estimate: float, lower: float, upper: float) -> str:
    """An estimate with its limits."""
    if math.isnan(estimate):
        return "not estimable"
    return "{} ({} to {})".format(*map(ratio_of, (estimate, lower, upper)))


def printable(text: str) -> str:
    """Text without the control characters that XML forbids or that would break a line."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", text)
