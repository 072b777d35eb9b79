"""Copy number as evidence: the peaks' targets, their loci, and who is altered."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import pandas as pd

from netpathid.drivers.copy_number_events import judge_calls, judge_targets, with_companions
from netpathid.drivers.targets import Prior, name_targets, with_targets
from netpathid.inputs.checked import Inputs
from netpathid.model.alterations import Assay
from netpathid.model.cohort import Cohort
from netpathid.model.evidence import Evidence
from netpathid.model.known import Known
from netpathid.model.options.pathways import PathwayOptions
from netpathid.peaks.assay import copy_number_assay
from netpathid.peaks.breaks import fusion_targets
from netpathid.peaks.copy_number import CopyNumber
from netpathid.peaks.evidence import peak_evidence
from netpathid.reference.builtin import load_established
from netpathid.study.mutations import MUTATIONS
from netpathid.study.peaks import PEAKS, WITH_COPY_NUMBER
from netpathid.study.stage import Done, Job, Stage, Task

Targets = tuple[CopyNumber, pd.DataFrame, Assay | None]
"""The copy number, whose peaks now have their targets and final flags; the targets' support; the assay."""


def _prepare_targets(inputs: Inputs, cohorts: list[Cohort]) -> Job[Targets]:
    known = inputs.known
    prior = Prior(known.roles, load_established().filter(known.roles.index))
    # A break inside a suppressor is a loss of it, and shows no fusion.
    lost = known.roles.index[known.roles == "suppressor"].union(
        known.established.index[known.established == "loss"]
    )
    return partial(_aim, prior, known.fusions[~known.fusions["gene"].isin(lost)])


def _aim(
    prior: Prior, fusions: pd.DataFrame, task: Task, copy_number: CopyNumber, mutations: Evidence | None
) -> Done[Targets]:
    if mutations is not None and (tested := mutations.support) is not None:
        prior = replace(prior, mutated=tested.loc[tested["driver"], "gene"].tolist())
    peaks, assay = copy_number.peaks, copy_number_assay(copy_number, task.cohort.copy_number)
    fused = fusion_targets(copy_number, fusions)
    aimed = name_targets(peaks[~peaks["peak"].isin(fused["peak"])], copy_number.order, prior, assay)
    support = pd.concat([fused.astype(aimed.dtypes), aimed], ignore_index=True)
    peaks = with_targets(peaks, support)
    support = support.drop_duplicates(["gene", "kind"])
    return Done((replace(copy_number, peaks=peaks), support, assay), {"peaks": peaks})


def _prepare(inputs: Inputs, cohorts: list[Cohort]) -> Job[Evidence]:
    return partial(_weigh, inputs.known, inputs.study.pathways, inputs.study.peaks.peak_q)


def _weigh(
    known: Known, options: PathwayOptions, peak_q: float, task: Task, targets: Targets | None
) -> Done[Evidence] | None:
    if targets is None:
        return None
    copy_number, support, assay = targets
    if options.seeding == "paper" and not task.cohort.has_peaks:
        task.audit.note(
            task.cohort.name, "Gene-level calls have no amplitudes, so they give no published weights."
        )
        copy_number = replace(copy_number, peaks=copy_number.peaks.iloc[:0])
    support, places = judge_targets(support, known), task.cohort.genome.places
    if assay is not None:
        support = with_companions(support, assay, known, places)
        assay = judge_calls(assay, known, support[support["driver"]], places)
    flagged = dict.fromkeys(("gain", "loss"), copy_number.doubtful_genes())
    evidence = peak_evidence(copy_number, options, peak_q, support, assay)
    return Done(evidence if options.keep_flagged else replace(evidence, doubted=flagged))


TARGETS = Stage(
    "Naming the peaks' targets",
    _prepare_targets,
    needs=(PEAKS, MUTATIONS),
    serves=WITH_COPY_NUMBER,
    reads=("known_genes",),
)
COPY_NUMBER = Stage("Calling gains and losses", _prepare, needs=(TARGETS,))
