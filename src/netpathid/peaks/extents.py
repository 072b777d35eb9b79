"""Whether an amplification or deep deletion is more than a whole arm's change, and how long it is."""

from __future__ import annotations

import numpy as np
import pandas as pd

from netpathid.model.arrays import Booleans, Floats, Integers
from netpathid.model.genome import Genome
from netpathid.peaks.copy_number import Measurements
from netpathid.peaks.description import arms_at, genome_arms
from netpathid.peaks.steps import Steps, expand, group_starts


def extents_in_segments(
    measured: Measurements, genes: pd.DataFrame, gene: Integers, sample: Integers, sign: Integers
) -> tuple[Booleans, Floats]:
    """For calls in rows of `genes` (`chrom start end`): whether each is focal, and its span in bases.

    A focal call stands out from its arm's level by more than the tumour's noise. Its span is its width at
    half of that height; another's, at half of its whole height. A call that the segments do not show is too
    small for them: it is focal, and has no span.
    """
    profiles, markers = measured.profiles, measured.profiles.markers
    starts, stops = (profiles.offsets[sample] + ends[gene] for ends in markers.around(genes))
    steps = profiles.copies
    call, step = expand(steps.index(starts), steps.index(stops - 1) + 1)
    heights = sign[call] * steps.values[step]
    height = np.maximum.reduceat(heights, group_starts(call))
    highest = np.flatnonzero(heights == height[call])
    step = step[highest[group_starts(call[highest])]]
    levels = measured.arm_levels.reindex(genome_arms(measured.genome).index, fill_value=0).to_numpy()
    arm = np.maximum(sign * levels[arms_at(measured.genome, genes)[gene], sample], 0)
    focal, shown = height - arm >= measured.noise[sample], height >= measured.noise[sample]
    # The genes under one step share their answer.
    answers = np.where(shown, 2 * step + focal, -1)
    _, example, same = np.unique(answers, return_index=True, return_inverse=True)
    half = sign * (height + arm * focal) / 2
    bounds = markers.sample_bounds(len(profiles.samples))
    first, last = (_reach(steps, step[example], half[example], way, bounds) for way in (-1, 1))
    span = markers.places[(steps.stops[last] - 1) % len(markers)] + 1
    span -= markers.places[steps.starts[first] % len(markers)]
    return focal | ~shown, np.where(shown, span[same], np.nan)


def _reach(steps: Steps, step: Integers, level: Floats, way: int, bounds: Integers) -> Integers:
    """From each step, the last to the left (-1) or right (1) before its chromosome falls short of a level."""
    is_last = np.isin(steps.stops if way > 0 else steps.starts, bounds)
    step, going = step.copy(), np.arange(len(step))
    while len(going := going[~is_last[step[going]]]):
        going = going[(steps.values[step[going] + way] - level[going]) * level[going] > 0]
        step[going] += way
    return step


def extents_in_calls(
    values: Floats, genome: Genome, genes: pd.DataFrame, gene: Integers, patient: Integers
) -> tuple[Booleans, Floats]:
    """The same from calls alone, whose rows are those of `genes`.

    A call is the arm's if most of the arm's assayed genes share it, and they stretch over half of the arm.
    Any other spans at least the unbroken run of genes that share it.
    """
    arms, arm = genome_arms(genome), arms_at(genome, genes)
    assayed = np.array([(~np.isnan(values[arm == number])).sum(axis=0) for number in range(len(arms))])
    rank = np.argsort(np.lexsort((genes["start"], arm)))
    calls = pd.DataFrame({side: genes[side].to_numpy()[gene] for side in ("start", "end")})
    keys = [arm[gene], patient, values[gene, patient]]
    alike = calls.assign(rank=rank[gene]).groupby(keys)
    # Along a run, a gene's rank in the genome and its rank among the calls rise together.
    runs = calls.groupby([*keys, rank[gene] - alike["rank"].rank()])
    span, run = (own["end"].transform("max") - own["start"].transform("min") + 1 for own in (alike, runs))
    shared = 2 * alike["start"].transform("size").to_numpy() > assayed[arm[gene], patient]
    whole = shared & (2 * span.to_numpy() > (arms["end"] - arms["start"]).to_numpy()[arm[gene]])
    whole &= arm[gene] >= 0
    return ~whole, np.where(whole, span, np.where(arm[gene] >= 0, run, np.nan))
