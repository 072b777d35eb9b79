"""The pathways stage: the test of every gene set, free of prior knowledge."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from netpathid.inputs.checked import Inputs
from netpathid.inputs.pathway_checks import check_pathway_inputs
from netpathid.model.drivers import Drivers
from netpathid.numerics.parallel import once
from netpathid.peaks.cohort import likely_order
from netpathid.reference.builtin import COLLECTIONS
from netpathid.study.drivers import DRIVERS
from netpathid.study.stage import Done, Job, Stage, Task, WithGroundwork

if TYPE_CHECKING:
    from netpathid.pathways.scoring import Scorer

Propagated = tuple["Scorer", dict[str, pd.DataFrame]]
_MANY_SETS, _MANY_EDGES = 5_000, 1_000_000


@dataclass(frozen=True)
class Pathways:
    """A cohort's rows of the tables `pathways` and `patient_scores`, and the study's `pathway_members`."""

    tests: pd.DataFrame
    patient_scores: pd.DataFrame
    members: pd.DataFrame
    scorer: Scorer

    def __getstate__(self) -> dict[str, object]:
        # The scorer is large, and only stages that stay on this machine use it.
        return {name: value for name, value in vars(self).items() if name != "scorer"}


def _prepare(inputs: Inputs) -> Job[Pathways] | None:
    study, cohorts = inputs.study, inputs.with_evidence
    if not cohorts:
        return None
    # These load Numba, which a study without this stage should not wait for.
    from netpathid.pathways.drawing import list_edges, list_members
    from netpathid.pathways.scoring import Scorer
    from netpathid.pathways.set_checks import check_sets

    check_sets(inputs.network, inputs.collections, study.pathways, inputs.audit, quiet=COLLECTIONS)
    check_pathway_inputs(inputs, cohorts)

    # The groundwork asks first, for all genes. Without it, a lone cohort asks for its own.
    @once
    def propagate(threads: int, weighted: pd.Index | None = None) -> Propagated:
        scorer = Scorer(inputs.network, inputs.collections, study.pathways, threads, weighted)
        return scorer, {"pathway_members": list_members(scorer), "network_edges": list_edges(scorer)}

    def lay_groundwork(threads: int) -> None:
        scorer, _ = propagate(threads)
        first = next((own for own in cohorts if own.has_peaks), None)
        if first and len((order := likely_order(first, study.peaks)).genes):
            scorer.relocation(order)

    job, sets = partial(_test, propagate, study.run.seed), sum(len(own.members) for own in inputs.collections)
    # A lone cohort's large scorer is better made later: on all cores, and for its weighted genes alone.
    large = sets > _MANY_SETS or inputs.network.adjacency.nnz > _MANY_EDGES
    return job if large and len(cohorts) == 1 else WithGroundwork(job, lay_groundwork)


def _test(
    propagate: Callable[[int, pd.Index], Propagated], seed: int, task: Task, drivers: Drivers | None
) -> Done[Pathways] | None:
    if drivers is None:
        return None
    from netpathid.pathways.cohort import tabulate_pathways

    weighted = pd.concat(kind.loci.weighted["gene"] for kind in drivers.evidence)
    scorer, shared = propagate(task.threads, pd.Index(weighted.unique()))
    tables = tabulate_pathways(task.cohort.name, drivers, scorer, seed, task.audit) | shared
    return Done(
        Pathways(tables["pathways"], tables["patient_scores"], shared["pathway_members"], scorer), tables
    )


PATHWAYS = Stage("Testing pathways", _prepare, needs=(DRIVERS,), local=True)
