"""Gains and losses along the genome."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from netpathid.model.results import Results
from netpathid.report.figures.scene import Scale, Scene
from netpathid.report.figures.style import INK, MARGIN, MUTED, PAGE, PALE, RULE, SMALL, SYMBOLS, colour_of
from netpathid.report.figures.words import arrange, fit, widest, width_of
from netpathid.report.lookup import options, pick, present, records, rows, split, strongest_peaks
from netpathid.report.wording import count, percent, probability

_SIGNS = {"gain": -1, "loss": 1}
_HALF = 62


def genome(results: Results, cohort: str | None = None, labels: int = 14, width: float = PAGE) -> Scene:
    """Gains upwards and losses downwards, with the peaks named by their targets."""
    cohort, chromosomes = pick(results, "chromosomes", "cohort", cohort, "They need copy number.")
    peaks = strongest_peaks(rows(results, "peaks", cohort=cohort))
    gains, flagged = (peaks["direction"] == "gain").sum(), (peaks["flag"] != "").sum()
    subtitle = f"{count(gains, 'peak').capitalize()} of gain and {len(peaks) - gains or 'none'} of loss"
    subtitle += f" on {chromosomes['genome'].iloc[0]}" + f", {flagged} of them set aside" * bool(flagged)
    scene = Scene(f"{cohort}: gains and losses", subtitle, width)
    middle = scene.top + 33 + _HALF
    across, offsets = _chromosomes(scene, chromosomes, 38, middle - 5 - _HALF, 2 * _HALF + 10, middle)
    bins = rows(results, "genome_scores", cohort=cohort)
    measure, heights, ceiling = _heights(bins, peaks)
    starts, ends = (across(_places(offsets, bins["chrom"], bins[side])) for side in ("start", "end"))
    significant = (bins["minus_log10_q"] >= -np.log10(options(results, "peaks").peak_q)).to_numpy()
    for direction, sign in _SIGNS.items():
        up, colour = (
            Scale(0, 1.03 * ceiling, middle + 5 * sign, middle + (5 + _HALF) * sign),
            colour_of(direction),
        )
        own, label = (bins["direction"] == direction).to_numpy(), f"{direction.capitalize()}, {measure}"
        for shown, opacity in ((1, 0.35), (significant[own], 1)):
            scene.areas(_profile(starts[own], ends[own], up(heights[own] * shown), up.start), colour, opacity)
        scene.y_axis(up, across.start, _ticks(up, measure), label.rstrip(", "), colour)
        here = peaks[(peaks["direction"] == direction) & peaks["chrom"].isin(offsets.index)]
        x = across(_places(offsets, here["chrom"], (here["peak_start"] + here["peak_end"]) / 2))
        if own.any():
            tips = heights[own][(np.searchsorted(starts[own], x, "right") - 1).clip(0)]
        else:
            tips = here["minus_log10_q"].clip(lower=0).to_numpy() ** 0.5 if measure else np.ones(len(here))
        _peaks(scene, records(here), x, up(tips), up, direction, labels)
    entries = [(f"{direction} peak", colour_of(direction), "dot") for direction in _SIGNS if len(peaks)]
    entries += [("set aside: germline, fragile site or arm end", MUTED, "ring")] * bool(flagged)
    scene.height = max(scene.height, middle + _HALF + 10)
    scene.key(entries, across.start)
    return scene


def _heights(bins: pd.DataFrame, peaks: pd.DataFrame) -> tuple[str, np.ndarray, float]:
    """The best measure that the tables hold, the bins' heights in it, and the greatest height."""
    if bins.empty:
        strongest = peaks["minus_log10_q"].max(skipna=False)
        return ("−log10 q", np.empty(0), strongest**0.5) if strongest > 0 else ("", np.empty(0), 1)
    called = bins["score"].notna().any()
    heights = np.nan_to_num(bins["score"].clip(lower=0) ** 0.5 if called else bins["frequency"])
    return "G-score" if called else "patients", heights, heights.max() or 1


def peak_map(results: Results, width: float = PAGE) -> Scene:
    """Every cohort's peaks, a row each, under the commonest targets. A larger mark is a smaller q."""
    everything, peaks = present(results, "chromosomes"), rows(results, "peaks")
    cohorts = pd.Index(everything["cohort"].unique())
    scene = Scene("Peaks in every cohort", count(len(peaks), "peak").capitalize(), width)
    room, top, pitch = min(85, widest(cohorts)), scene.top + 36, 12
    chromosomes = everything.groupby("chrom", sort=False)["length"].max().reset_index()
    across, offsets = _chromosomes(
        scene, chromosomes, MARGIN + room + 4, top, pitch * len(cohorts), top + pitch * len(cohorts) + 6
    )
    scene.names, levels = across.start, top + pitch * np.arange(len(cohorts) + 1)
    scene.lines([[(across.start, y), (across.end, y)] for y in levels], PALE)
    for cohort, y in zip(cohorts, levels + pitch / 2, strict=False):
        scene.text(across.start - 4, y, cohort, room=room, align=1, link=("cohort", cohort, cohort))
    x = across(_places(offsets, peaks["chrom"], (peaks["peak_start"] + peaks["peak_end"]) / 2))
    y = top + pitch * (
        cohorts.get_indexer(peaks["cohort"]) + 0.5 + 0.2 * peaks["direction"].map(_SIGNS).to_numpy(float)
    )
    sizes = np.array([1.1, 1.8, 2.7])[np.searchsorted([3, 20], peaks["minus_log10_q"].fillna(0), "right")]
    flagged = (peaks["flag"] != "").to_numpy()
    for direction in _SIGNS:
        for aside, colour in ((True, RULE), (False, colour_of(direction))):
            own = (peaks["direction"] == direction).to_numpy() & (flagged == aside)
            scene.symbols(x[own], y[own], sizes[own], colour, SYMBOLS[direction])
    listed = records(peaks)
    scene.spots(x, y, [f"{peak.cohort} {_describe(peak)}" for peak in listed], list(map(_link, listed)))
    named = peaks.assign(x=x, gene=peaks["target"].str.replace(",.*", "", regex=True))[peaks["target"] != ""]
    common = (
        named.groupby(["gene", "direction"])["x"]
        .agg(["size", "median"])
        .sort_values("size", ascending=False, kind="stable")[:30]
    )
    for label, place in arrange(
        common["median"].to_numpy(), np.full(len(common), 8), across.start, across.end
    ).items():
        (gene, direction), wanted = common.index[label], common["median"].iloc[label]
        scene.lines([[(wanted, top), (place, top - 5)]], RULE)
        style: dict[str, Any] = {"angle": 90, "italic": True, "link": ("gene", gene, "")}
        scene.text(place, top - 6, gene, SMALL, colour_of(direction), 30, **style)
    entries = [(direction, colour_of(direction), SYMBOLS[direction]) for direction in _SIGNS]
    entries += [("set aside", RULE, "up")] * bool(flagged.any())
    entries += [("Larger marks: q below 1e-3, and below 1e-20", "", "")] * bool(peaks["q"].notna().any())
    scene.key(entries, across.start)
    return scene


def _chromosomes(
    scene: Scene, chromosomes: pd.DataFrame, left: float, top: float, height: float, y: float
) -> tuple[Scale, pd.Series]:
    """Stripes with their names at y. Returns the genome's scale, and where each chromosome starts."""
    lengths = chromosomes["length"].to_numpy()
    across, starts, taken = (
        Scale(0, lengths.sum(), left, scene.width - MARGIN),
        lengths.cumsum() - lengths,
        0.0,
    )
    scene.boxes(across(starts[::2]), top, across(lengths[::2]) - left, height, "#f3f4f7")
    for name, centre in zip(chromosomes["chrom"], across(starts + lengths / 2), strict=True):
        half = min(36, width_of(name, SMALL)) / 2
        if taken < centre - half and centre + half < scene.width:
            scene.text(centre, y, name, SMALL, MUTED, 36, align=0.5)
            taken = centre + half + 2
    return across, pd.Series(starts, chromosomes["chrom"])


def _places(offsets: pd.Series, chrom: pd.Series, position: pd.Series) -> np.ndarray:
    return offsets.to_numpy()[offsets.index.get_indexer(chrom)] + position.to_numpy()


def _profile(starts: np.ndarray, ends: np.ndarray, levels: np.ndarray, base: float) -> list[np.ndarray]:
    """The outline of the bins. A stretch without markers, such as a centromere, lies on the base."""
    edges = np.unique(np.r_[starts, ends].round(2))
    steps = np.full(len(edges) + 1, base)
    # Steps too small to see would double the size of the file.
    steps[np.searchsorted(edges, starts.round(2)) + 1] = base + ((levels - base) * 2).round() / 2
    (turns,) = np.nonzero(np.diff(steps))
    return [
        np.column_stack([edges[turns], steps[turns], edges[turns], steps[turns + 1]]).reshape(-1, 2)
    ] * bool(len(turns))


def _ticks(up: Scale, measure: str) -> dict[float, str]:
    if measure == "patients":
        return up.ticks(3, percent)
    steps = np.outer(10.0 ** np.arange(-4, 4), [1, 2, 5]).ravel()
    return {tick**0.5: f"{tick:g}" for tick in [0, *steps[steps <= up.high**2][::-2][:3]] if measure}


def _peaks(
    scene: Scene, peaks: list[Any], x: np.ndarray, y: np.ndarray, up: Scale, direction: str, most: int
) -> None:
    """Mark every peak, and join targets and then the strongest of the rest to labels outside the panel."""
    flagged, colour, sign = (
        np.array([bool(peak.flag) for peak in peaks], bool),
        colour_of(direction),
        _SIGNS[direction],
    )
    # Of the peaks that name no gene, only those that stand out are worth a label.
    tall = np.abs(y - up.start) > _HALF / 3
    ranked = sorted(
        (own for own, peak in enumerate(peaks) if peak.target or tall[own] or own < 4),
        key=lambda own: not peaks[own].target,
    )[: max(0, most)]
    names = [fit(_name(peaks[own]), 70, 6.5) for own in ranked]
    room = [
        max(width_of(name, 6.5), min(45, width_of(peaks[own].cytoband, SMALL))) + 6
        for name, own in zip(names, ranked, strict=True)
    ]
    for label, place in arrange(x[ranked], np.array(room), 12, scene.width - MARGIN).items():
        own = ranked[label]
        peak = peaks[own]
        scene.lines([[(x[own], y[own]), (x[own], up.end), (place, up.end + 9 * sign)]], RULE, 0.4)
        scene.text(place, up.end + 14 * sign, peak.cytoband, SMALL, MUTED, 45, align=0.5)
        style: dict[str, Any] = {"italic": bool(peak.target), "link": _link(peak), "tip": _describe(peak)}
        scene.text(
            place, up.end + 22 * sign, names[label], 6.5, INK if peak.target else MUTED, align=0.5, **style
        )
    scene.lines(
        [[(at, up.start), (at, tip)] for at, tip in zip(x[~flagged], y[~flagged], strict=True)], colour
    )
    scene.symbols(x[flagged], y[flagged], 1.9, MUTED, "ring")
    scene.symbols(x[~flagged], y[~flagged], 1.4, colour)
    scene.spots(x, y, list(map(_describe, peaks)), list(map(_link, peaks)))


def _name(peak: Any) -> str:
    """A peak's targets; without any, its flag or what it holds."""
    held = [] if peak.nearest else split(peak.genes)
    genes = f"({'/'.join(held)})" if 0 < len(held) <= 2 else count(len(held), "gene")
    return "/".join(split(peak.target)[:2]) or peak.flag or genes


def _describe(peak: Any) -> str:
    return f"{peak.direction} {peak.cytoband}: {_name(peak)}" + (
        "" if np.isnan(peak.q) else f", q = {probability(peak.q)}"
    )


def _link(peak: Any) -> tuple[str, str, str] | None:
    return ("gene", split(peak.target)[0], peak.cohort) if peak.target else None
