"""A picture as a list of plain marks. Places and sizes are in points, from the top left corner.

Every figure is laid out once, as a scene. `svg.py` writes it in milliseconds, and `paint.py` puts it on
Matplotlib's axes. Drawing a cohort's report with Matplotlib alone took longer than its whole analysis.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from netpathid.report.figures.style import INK, LARGE, MARGIN, MUTED, NORMAL, PAGE, WHITE
from netpathid.report.figures.words import fit, width_of, wrap
from netpathid.report.wording import printable

_CORNERS: dict[str, list[tuple[float, float]]] = {
    "square": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
    "diamond": [(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)],
    "up": [(0, -1.1), (1.15, 0.95), (-1.15, 0.95)],
    "down": [(0, 1.1), (1.15, -0.95), (-1.15, -0.95)],
}

Link = tuple[str, str, str]
"""A view of the page, such as `gene`, `pathway` or `ask`; a name or a question; and a cohort."""


class Text(NamedTuple):
    """A line of text centred on y. `align` is 0 if it starts at x, 0.5 if x is its middle, 1 if its end."""

    x: float
    y: float
    text: str
    size: float = NORMAL
    colour: str = INK
    align: float = 0
    bold: bool = False
    italic: bool = False
    angle: float = 0
    link: Link | None = None
    tip: str = ""


class Shapes(NamedTuple):
    """Outlines of one colour: filled, or else drawn as lines of some width."""

    outlines: Sequence[Any] | np.ndarray
    colour: str
    width: float = 0
    dashed: bool = False
    opacity: float = 1


class Dots(NamedTuple):
    """Circles of one colour, as rows of x, y and radius."""

    circles: np.ndarray
    colour: str


class Image(NamedTuple):
    """Rows by columns by red, green and blue bytes, stretched over a box."""

    box: tuple[float, float, float, float]
    pixels: np.ndarray


class Spots(NamedTuple):
    """Unseen boxes of one size, for the page. Each has a tooltip and perhaps a link."""

    x: Any
    y: Any
    width: float
    height: float
    tips: Sequence[str]
    links: Sequence[Link | None] = ()


@dataclass(frozen=True)
class Scale:
    """Places the values from `low` to `high` between the points `start` and `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: Any) -> Any:
        return self.start + (values - self.low) * ((self.end - self.start) / (self.high - self.low or 1))

    def ticks(self, most: int = 5, label: Callable[[float], str] = "{:,g}".format) -> dict[float, str]:
        """Round values from 0, with their labels."""
        rough = (self.high or 1) / most
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough * 0.999)
        return {value: label(value) for value in np.arange(0, self.high + step / 1000, step).tolist()}


@dataclass
class Scene:
    """A figure's marks, first drawn first. Its height follows its lowest text.

    What lies left of `names` names its rows, and stays in sight when the page scrolls it sideways.
    """

    title: str
    subtitle: str = ""
    width: float = PAGE
    height: float = 0.0
    names: float = 0.0
    marks: list[Text | Shapes | Dots | Image | Spots] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        room = self.width - 2 * MARGIN
        self.title = printable(self.title)
        self.heading = Text(MARGIN, -5, fit(self.title, room / 1.1, LARGE), LARGE, bold=True)
        for number, line in enumerate(wrap(self.subtitle, room, 6.5)):
            self.text(MARGIN, 6 + 8 * number, line, 6.5, MUTED)
        self.top = self.height + 2

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = NORMAL,
        colour: str = INK,
        room: float = 0,
        **style: Any,
    ) -> float:
        """Add text, cut to any `room` that is given, and return its width."""
        slack = 1.1 if style.get("bold") else 1
        shown = printable(fit(text, room / slack, size) if room else text)
        if room and shown != text:
            style.setdefault("tip", text)
        mark, width = Text(x, y, shown, size, colour, **style), slack * width_of(shown, size)
        if shown:
            self.marks.append(mark)
            drop = width * math.sin(math.radians(mark.angle))
            self.height = max(
                self.height, y + size / 2 + MARGIN + max(drop * mark.align, drop * (mark.align - 1))
            )
        return width

    def lines(self, lines: Any, colour: str = MUTED, width: float = 0.5, **style: Any) -> None:
        if len(lines):
            self.marks.append(Shapes(lines, colour, width, **style))

    def areas(self, outlines: Any, colour: str, opacity: float = 1) -> None:
        self.lines(outlines, colour, 0, opacity=opacity)

    def boxes(self, x: Any, y: Any, width: Any, height: Any, colour: str) -> None:
        """One rectangle, or arrays of them."""
        corners = np.empty((np.broadcast(x, y, width).size, 4, 2))
        corners[:, ::3, 0].T[:], corners[:, 1:3, 0].T[:] = x, x + width
        corners[:, :2, 1].T[:], corners[:, 2:, 1].T[:] = y, y + height
        self.areas(corners, colour)

    def symbols(self, x: Any, y: Any, radius: Any, colour: str, shape: str = "dot") -> None:
        """One symbol, or arrays of them. A `ring` is a hollow dot."""
        own = np.empty((np.broadcast(x, y).size, 3))
        own[:, 0], own[:, 1], own[:, 2] = x, y, radius
        own = own[np.isfinite(own).all(axis=1)]
        if shape in _CORNERS:
            self.areas(own[:, None, :2] + own[:, None, 2:] * np.array(_CORNERS[shape]), colour)
        elif len(own):
            self.marks += [Dots(own, colour), *[Dots(own - (0, 0, 0.7), WHITE)] * (shape == "ring")]

    def spots(self, x: Any, y: Any, tips: Sequence[str], links: Sequence[Link | None] = ()) -> None:
        """Tooltips around points."""
        self.marks.append(Spots(x - 2.5, y - 2.5, 5, 5, tips, links))

    def key(self, entries: Iterable[tuple[str, str, str]], left: float = MARGIN) -> None:
        """A legend below all else, from labels, colours and symbols; also `line`, `dashes` or no symbol."""
        x, y = left, self.height + 3
        for label, colour, shape in entries:
            indent = {"line": 13, "dashes": 13, "": 0}.get(shape, 8)
            if x > left and x + indent + min(150, width_of(label, 6.5)) > self.width - MARGIN:
                x, y = left, y + 9
            if indent == 13:
                self.lines([[(x, y), (x + 10, y)]], colour, 1, dashed=shape == "dashes")
            elif shape:
                self.symbols(x + 2.7, y, 2.5, colour, shape)
            x += (
                indent
                + self.text(x + indent, y, label, 6.5, INK if shape else MUTED, 150)
                + (9 if shape else 5)
            )

    def x_axis(self, scale: Scale, y: float, ticks: dict[float, str], label: str) -> None:
        self.lines(
            [[(scale.start, y), (scale.end, y)], *([(scale(at), y), (scale(at), y + 2.5)] for at in ticks)]
        )
        for at, name in ticks.items():
            self.text(scale(at), y + 7.5, name, 6.5, align=0.5)
        self.text((scale.start + scale.end) / 2, y + 17, label, align=0.5)

    def y_axis(self, scale: Scale, x: float, ticks: dict[float, str], label: str, colour: str = INK) -> None:
        self.lines(
            [[(x, scale.start), (x, scale.end)], *([(x - 2.5, scale(at)), (x, scale(at))] for at in ticks)]
        )
        for at, name in ticks.items():
            self.text(x - 4, scale(at), name, 6.5, align=1)
        self.text(x - 28, (scale.start + scale.end) / 2, label, NORMAL, colour, align=0.5, angle=90)
