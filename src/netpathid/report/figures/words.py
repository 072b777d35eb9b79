"""The figures' labels: what they say, how wide they are, and where they fit."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from unicodedata import east_asian_width

import numpy as np

from netpathid.report.figures.style import NORMAL

# Arial's widths, in hundredths of the type size.
_WIDTHS = {
    character: width
    for width, characters in {
        23: "'ijl",
        28: " !,./:;I[\\]ft|",
        35: '"()-`r{}*',
        50: "Jckszvxy",
        56: "#$0123456789?L_abdeghnopqu",
        67: "&ABEKPSVXY",
        72: "CDHNRUw",
        78: "GOQ",
        86: "%Mm",
        100: "@W…",
    }.items()
    for character in characters
}


@lru_cache(maxsize=4096)
def width_of(text: str, size: float = NORMAL) -> float:
    """The width of a line of text. Bold type is up to a tenth wider."""
    return (
        sum(_WIDTHS.get(own) or (100 if east_asian_width(own) in "WF" else 62) for own in text) * size / 100
    )


def widest(texts: Iterable[str], size: float = NORMAL) -> float:
    return max((width_of(text, size) for text in texts), default=0.0)


def fit(text: str, width: float, size: float = NORMAL) -> str:
    """A name cut to a width. It loses its middle, because related names tend to differ at their ends."""
    shown, keep = text, min(len(text), int(4 * width / size))
    while keep > 1 and width_of(shown, size) > width:
        keep -= 1
        shown = f"{text[: keep - keep // 3].rstrip()}…{text[len(text) - keep // 3 :].lstrip()}"
    return shown


def wrap(text: str, width: float, size: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(fit(word, width, size))
    return lines


def spread(wanted: np.ndarray, widths: np.ndarray, room: float) -> np.ndarray:
    """Centres for labels, in their order, as near to the wanted ones as they can be without overlapping.

    Examples
    --------
    >>> spread(np.array([0.0, 5, 5]), np.array([2.0, 2, 2]), 10)
    array([1., 4., 6.])
    """
    packed = np.cumsum(widths) - widths / 2
    shift = wanted - packed
    # Labels stay apart while their shifts from the packed row never decrease.
    rising = (np.maximum.accumulate(shift) + np.minimum.accumulate(shift[::-1])[::-1]) / 2
    return packed + rising.clip(0, room - widths.sum())


def arrange(wanted: np.ndarray, widths: np.ndarray, left: float, right: float) -> dict[int, float]:
    """The labels that fit in a row, with their centres. Earlier labels have the first claim."""
    places: dict[int, float] = {}
    for label in range(len(wanted)):
        trial = sorted([*places, label], key=wanted.__getitem__)
        centres = left + spread(wanted[trial] - left, widths[trial], right - left)
        # A longer line to the label is too flat for the eye to follow.
        if widths[trial].sum() <= right - left and np.abs(centres - wanted[trial]).max() <= 60:
            places = dict(zip(trial, centres.tolist(), strict=True))
    return places
