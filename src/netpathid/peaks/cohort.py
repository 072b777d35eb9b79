"""One cohort's peaks: called from its segments or gene-level calls, or given and completed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd

from netpathid.model.audit import Audit
from netpathid.model.cohort import Cohort
from netpathid.model.errors import InputError
from netpathid.model.genome import Genome
from netpathid.model.options.peaks import PeakOptions
from netpathid.model.peak_labels import peak_labels
from netpathid.model.platform import Platform
from netpathid.model.segments import Segments
from netpathid.model.tables.peaks import ARMS, GENOME_SCORES, PEAKS
from netpathid.numerics.randomness import random_stream
from netpathid.peaks.arms import arm_calls, arm_medians, arm_noise, assess_arms, real_changes
from netpathid.peaks.copy_number import CopyNumber, Measurements
from netpathid.peaks.flags import flag_peaks
from netpathid.peaks.gene_calls import assayed_genome, peaks_of_calls
from netpathid.peaks.gene_values import deep_cutoffs
from netpathid.peaks.notes import describe_segments, describe_sources
from netpathid.peaks.panels import panel_calls
from netpathid.peaks.tabulation import (
    called_peaks,
    finished_peaks,
    genome_scores,
    given_peaks,
    measured_peaks,
)

if TYPE_CHECKING:
    from netpathid.peaks.analysis import Analysis


@dataclass(frozen=True)
class Peaks:
    """A cohort's copy number, the scores to draw, and the caller's whole analysis if it was made."""

    copy_number: CopyNumber
    scores: pd.DataFrame = field(default_factory=GENOME_SCORES.from_rows)
    analysis: Analysis | None = None

    def tables(self) -> dict[str, pd.DataFrame]:
        own = self.copy_number
        chromosomes = own.genome.chromosomes.loc[list(own.chromosomes)].reset_index()
        return {
            "peaks": own.peaks,
            "arms": own.arms,
            "genome_scores": self.scores,
            "chromosomes": chromosomes.assign(genome=own.genome.name),
        }


def find_cohort_peaks(
    cohort: Cohort, options: PeakOptions, platform: Platform, seed: int, threads: int, audit: Audit
) -> Peaks:
    """Call a cohort's peaks from its segments or else its gene-level calls, or complete given ones."""
    if cohort.peaks is not None and cohort.peaks["chrom"].isin(options.left_out).any():
        options = options.model_copy(update={"sex_chromosomes": True})
    describe_sources(cohort, options, audit)
    if cohort.segments is None:
        return _without_segments(cohort, options, platform, audit)
    patients = cohort.sample_patients("segments").sort_values()
    generator = random_stream(seed, "peaks", cohort.name) if cohort.peaks is None else None
    try:
        return peaks_of_segments(cohort, patients, options, platform, generator, threads, audit)
    except InputError as error:
        audit.drop_samples(cohort.name, "segments", patients.index, error.problem)
        raise


def _without_segments(cohort: Cohort, options: PeakOptions, platform: Platform, audit: Audit) -> Peaks:
    genome, name = cohort.genome, cohort.name
    chromosomes = tuple(genome.chromosomes.index.drop(options.left_out, errors="ignore"))
    if cohort.peaks is None:
        genome, peaks = _of_calls(cohort.copy_number, genome, chromosomes, options)
    else:
        peaks = _given(cohort, chromosomes, audit)
    if peaks["amplitude"].isna().any():
        audit.note(
            name, "Not all its peaks have an amplitude, and it has no segments, so they weigh the same."
        )
        peaks["amplitude"] = float("nan")
    peaks = finished_peaks(flag_peaks(peaks, cohort.genome, platform.spared), cohort, genome)
    return Peaks(CopyNumber(name, genome, chromosomes, peaks, ARMS.from_rows()))


def peaks_of_segments(
    cohort: Cohort,
    patients: pd.Series,
    options: PeakOptions,
    platform: Platform,
    generator: np.random.Generator | None,
    threads: int,
    audit: Audit,
) -> Peaks:
    """Analyse the samples that index `patients`, in that order. Without a generator, the peaks are given."""
    # Numba is slow to load, and peaks without segments do not need it.
    from netpathid.peaks.analysis import analyse
    from netpathid.peaks.cleaning import clean

    name, genome, segments = cohort.name, cohort.genome, cast(Segments, cohort.segments)
    cleaned = clean(segments, list(patients.index), genome, options, platform)
    profiles, from_panel = cleaned.profiles, cleaned.from_panel
    chromosomes = tuple(profiles.markers.chromosomes.index)
    analysis = None if from_panel else analyse(cleaned, genome, options, generator, threads)
    calls = analysis.calls if analysis else {}
    levels = arm_medians(profiles.copies, profiles, genome)
    measured = Measurements(
        pd.Index(patients[list(profiles.samples)], name="patient"),
        profiles,
        genome,
        options,
        deep_cutoffs(
            (analysis.arm_values if analysis else levels).to_numpy(), options, from_panel, segments.in_copies
        ),
        levels,
        arm_noise(levels, options),
        {direction: found.minus_log10_q for direction, found in calls.items()},
        from_panel,
    )
    if from_panel and cohort.peaks is None:
        own = panel_calls(measured, segments.table) if cohort.copy_number is None else cohort.copy_number
        genome, peaks = _of_calls(own, genome, chromosomes, options)
    elif calls:
        peaks = measured_peaks(called_peaks(calls, profiles.markers, genome, options), profiles, options)
    else:
        peaks = measured_peaks(_given(cohort, chromosomes, audit), profiles, options)
    peaks = finished_peaks(flag_peaks(peaks, cohort.genome, platform.spared, analysis), cohort, genome)
    if analysis and not options.allow_for_noise:
        changes = analysis.arm_values
    else:
        lacking = arm_medians(cleaned.gaps, profiles, cohort.genome)
        changes = real_changes(levels, measured.noise, lacking, cohort.genome)
    arms, by_patient = ARMS.from_rows(), arm_calls(changes, options).set_axis(measured.patients, axis=1)
    if len(profiles.samples) >= options.fewest_tumours:
        arms = ARMS.conform(assess_arms(changes, cohort.genome, options).assign(cohort=name))
    if from_panel and options.gistic_files:
        analysis = analyse(cleaned, cohort.genome, options, generator, threads)
    describe_segments(cleaned, analysis.calls if analysis else {}, cohort, options, audit)
    copy_number = CopyNumber(name, genome, chromosomes, peaks, arms, by_patient, measured)
    return Peaks(copy_number, genome_scores(profiles, calls, options), analysis)


def _of_calls(
    calls: pd.DataFrame, genome: Genome, chromosomes: tuple[str, ...], options: PeakOptions
) -> tuple[Genome, pd.DataFrame]:
    genome = assayed_genome(calls, genome)
    peaks = peaks_of_calls(calls, genome, options)
    return genome, peaks[peaks["chrom"].isin(chromosomes)]


def _given(cohort: Cohort, chromosomes: tuple[str, ...], audit: Audit) -> pd.DataFrame:
    name, peaks = cohort.name, PEAKS.from_rows().assign(listed=[]) if cohort.peaks is None else cohort.peaks
    outside = peaks[~peaks["chrom"].isin(chromosomes)]
    if len(outside):
        audit.record(name, "peak", peak_labels(outside), "dropped", "on a chromosome that has no data")
        audit.warn(name, f"Left out {len(outside)} of the given peaks, on chromosomes that have no data.")
    return given_peaks(peaks[peaks["chrom"].isin(chromosomes)], cohort.genome)
