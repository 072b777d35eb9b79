"""The negative control of drivers and findings: each cohort again, with nothing selected in it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd
from numpy.random import Generator

from netpathid.drivers.background import gene_rates
from netpathid.drivers.copy_number_events import judge_targets
from netpathid.drivers.mutation_evidence import mutation_evidence
from netpathid.drivers.table import list_drivers
from netpathid.drivers.targets import Prior, name_targets
from netpathid.findings.analysis import list_findings
from netpathid.model.cohort import Mutations
from netpathid.model.evidence import Evidence
from netpathid.model.gene_sets import CORE, GeneSets
from netpathid.model.known import Known
from netpathid.model.options.study import Study
from netpathid.model.tables.validation import FALSE_CALLS
from netpathid.numerics.randomness import random_stream
from netpathid.pathways.scoring import Scorer
from netpathid.peaks.copy_number import CopyNumber
from netpathid.peaks.evidence import peak_evidence
from netpathid.reference.builtin import load_established, load_silent_counts, load_transcript_lengths
from netpathid.report.lookup import rows
from netpathid.report.wording import count, percent
from netpathid.validate import nulls
from netpathid.validate.finished import FinishedStudy, NotPossible, Outcome

CALLS = ("driver", "finding")
# With fewer silent variants, relabelling them would leave nothing to call.
_FEWEST_SILENT = 50

Saved = tuple[str, Mutations | None, CopyNumber | None]


@dataclass(frozen=True)
class _Control:
    """The job: each run's numbers of drivers and of findings in one cohort."""

    study: Study
    known: Known
    core: GeneSets | None
    scorer: Scorer
    runs: int

    def __call__(self, cohort: Saved) -> list[tuple[int, int]]:
        random, calls = random_stream(self.study.run.seed, "driver controls", cohort[0]), []
        for _ in range(self.runs):
            drivers = list_drivers(list(self._evidence(*cohort[1:], random)), self.known)
            tests = self.scorer.test(drivers.loci, self.study.run.seed)
            found, _ = list_findings(drivers, self.core, self.scorer, tests, self.study.pathways, random)
            calls.append((drivers.called["gene"].nunique(), len(found)))
        return calls

    def _evidence(
        self, real: Mutations | None, peaks: CopyNumber | None, random: Generator
    ) -> Iterator[Evidence]:
        study, known, lengths = self.study, self.known, load_transcript_lengths()
        if real is not None:
            if real.variants["synonymous"].sum() >= _FEWEST_SILENT:
                mutations = nulls.relabel_silent(real, random)
            else:
                genes = frozenset.intersection(*real.panels.genes.values()) if real.panels else lengths.index
                mutations = nulls.move_by_length(real, lengths[lengths.index.isin(genes)], random)
            rates = gene_rates(load_silent_counts(), lengths)
            yield mutation_evidence(mutations, rates, known, pd.DataFrame(), study.drivers.driver_q)
        if peaks is not None:
            moved = replace(peaks, peaks=nulls.move_peaks(peaks.peaks, peaks.order, random, among_genes=True))
            prior = Prior(known.roles, load_established().filter(known.roles.index))
            targets = judge_targets(name_targets(moved.peaks, moved.order, prior, None), known)
            yield peak_evidence(moved, study.pathways, study.peaks.peak_q, targets, None)


def run_driver_controls(finished: FinishedStudy, replicates: int) -> Outcome:
    """The cohorts share the `replicates`, since a run costs about as much as a cohort's own analysis."""
    results, study, peaks = finished.results, finished.study, finished.saved_copy_numbers
    if rows(results, "drivers").empty or study.pathways.seeding != "shared" or not finished.references.human:
        raise NotPossible("It needs human drivers, found by the default method.")
    cohorts = [(name, finished.mutations.get(name), peaks.get(name)) for name in finished.cohorts]
    cohorts = [own for own in cohorts if own[1] or own[2]]
    if not cohorts:
        raise NotPossible("It needs mutations or copy number.")
    core = next((sets for sets in finished.whole_sets if sets.name == CORE), None)
    job = _Control(study, finished.known, core, finished.scorer, math.ceil(replicates / len(cohorts)))
    runs = [run for own in finished.workers.map("Controls of drivers", job, cohorts) for run in own]
    calls = pd.DataFrame(runs, columns=CALLS)
    real = (
        len(rows(results, "drivers", driver=True).drop_duplicates(["cohort", "gene"])),
        len(results.findings),
    )
    table = pd.DataFrame({"false_call_rate": (calls > 0).mean(), "mean_false_calls": calls.sum() / job.runs})
    table = table.assign(
        control="no selection", method="netpathid", call=CALLS, trials=len(runs), real_calls=real
    )
    driver, finding = map(percent, table["false_call_rate"])
    text = f"In {count(len(runs), 'run')} with no selection, {driver} had a driver and {finding} a finding."
    return Outcome(text, {"false_calls": FALSE_CALLS.complete(table)})
