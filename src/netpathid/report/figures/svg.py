"""A scene as SVG. Text stays text, so the viewer finds a font for any script."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable
from functools import cache
from html import escape
from itertools import zip_longest
from typing import Any

import numpy as np

from netpathid.report.figures.scene import Dots, Image, Link, Scene, Shapes, Spots, Text
from netpathid.report.figures.style import FONTS, HEADING
from netpathid.report.wording import printable

_BOX = 'x="{:.1f}" y="{:.1f}" width="{:.2f}" height="{:.1f}"'


def write_svg(scene: Scene, href: Callable[[str, str, str], str] | None = None) -> str:
    """With `href` it has links and tooltips, of which only text takes the keyboard's focus."""
    width, height = f"{scene.width:.0f}", f"{scene.height + HEADING:.0f}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt"'
        f' viewBox="0 {-HEADING:g} {width} {height}" font-family="{",".join(FONTS)},sans-serif"'
        f' aria-label="{escape(scene.title)}">'
        f'<rect y="{-HEADING:g}" width="{width}" height="{height}" fill="#fff"/>{_text(scene.heading)}'
    ]
    if href:
        address = cache(lambda link: escape(href(*link)) if link else "")
        parts += (_interactive(mark, address) for mark in scene.marks)
    else:
        parts += (_WRITERS[type(mark)](mark) for mark in scene.marks if type(mark) in _WRITERS)
    return "".join([*parts, "</svg>"])


def _interactive(mark: Any, address: Callable[[Link | None], str]) -> str:
    if isinstance(mark, Spots):
        places = np.empty((len(mark.tips), 2))
        places[:, 0], places[:, 1] = mark.x, mark.y
        box = f'h{mark.width:.2f}v{mark.height:.1f}h-{mark.width:.2f}z"/>'
        spots = (
            _wrap(f'<path d="M{x:.1f} {y:.0f}{box}', tip, address(link), ' tabindex="-1"')
            for (x, y), tip, link in zip_longest(places.tolist(), mark.tips, mark.links)
        )
        return f'<g fill-opacity="0">{"".join(spots)}</g>' * bool(mark.tips)
    drawn = _WRITERS[type(mark)](mark)
    return _wrap(drawn, mark.tip, address(mark.link)) if isinstance(mark, Text) else drawn


def _wrap(drawn: str, tip: str, address: str, focus: str = "") -> str:
    if tip:
        drawn = f"<title>{escape(printable(tip), quote=False)}</title>{drawn}"
    return f'<a href="{address}"{focus}>{drawn}</a>' if address else f"<g>{drawn}</g>" if tip else drawn


def _text(mark: Text) -> str:
    style = [
        {0: "", 0.5: ' text-anchor="middle"', 1: ' text-anchor="end"'}[mark.align],
        ' font-weight="bold"' * mark.bold,
        ' font-style="italic"' * mark.italic,
        f' transform="rotate({-mark.angle:.1f} {mark.x:.1f} {mark.y:.1f})"' if mark.angle else "",
    ]
    # Drawing programs ignore `dominant-baseline`, so the baseline is given.
    return (
        f'<text x="{mark.x:.1f}" y="{mark.y + 0.35 * mark.size:.1f}" font-size="{mark.size:g}"'
        f' fill="{mark.colour}"{"".join(style)}>{escape(mark.text)}</text>'
    )


def _shapes(mark: Shapes) -> str:
    # Each point but an outline's first is a step from the last, which halves a file.
    sizes = [len(outline) for outline in mark.outlines]
    points, firsts = np.concatenate(mark.outlines).round(2), np.cumsum(sizes) - sizes
    steps = np.diff(points, axis=0, prepend=0).round(2)
    steps[firsts] = points[firsts]
    pattern = "".join("M%g %g" + "l" * (size > 1) + " ".join(["%g %g"] * (size - 1)) for size in sizes)
    style = [
        f'fill="none" stroke="{mark.colour}" stroke-width="{mark.width:g}"'
        if mark.width
        else f'fill="{mark.colour}"',
        ' stroke-dasharray="3 2"' * mark.dashed,
        f' opacity="{mark.opacity:g}"' * (mark.opacity < 1),
    ]
    return f'<path d="{pattern % tuple(steps.ravel().tolist())}" {"".join(style)}/>'


def _dots(mark: Dots) -> str:
    circles = (
        '<circle cx="%.1f" cy="%.1f" r="%.1f"/>' * len(mark.circles) % tuple(mark.circles.ravel().tolist())
    )
    return f'<g fill="{mark.colour}">{circles}</g>'


def _image(mark: Image) -> str:
    from PIL.Image import fromarray

    fromarray(mark.pixels).save(png := io.BytesIO(), "png")
    return (
        f'<image {_BOX.format(*mark.box)} preserveAspectRatio="none" image-rendering="optimizeSpeed"'
        f' style="image-rendering:pixelated" xmlns:xlink="http://www.w3.org/1999/xlink"'
        f' xlink:href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
    )


_WRITERS: dict[type, Callable[..., str]] = {Text: _text, Shapes: _shapes, Dots: _dots, Image: _image}
