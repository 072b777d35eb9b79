"""Which stages a study runs, and in what order."""

from __future__ import annotations

from collections.abc import Iterable
from graphlib import TopologicalSorter

from netpathid.model.errors import InputError
from netpathid.study.comparison import COMPARISON
from netpathid.study.contrasts import ALTERED_GENES, BETWEEN_COHORTS, CONTRASTS
from netpathid.study.copy_number import TARGETS
from netpathid.study.drivers import DRIVERS
from netpathid.study.findings import FINDINGS
from netpathid.study.modules import MODULES
from netpathid.study.stage import Stage, Summary
from netpathid.study.survival import OUTCOMES, SUBGROUPS
from netpathid.study.tcga import TCGA

Step = Stage[object] | Summary[object]

ANALYSES: dict[str, tuple[Step, ...]] = {
    "peaks": (TARGETS,),
    "drivers": (DRIVERS, ALTERED_GENES, TCGA),
    "pathways": (FINDINGS,),
    "groups": (CONTRASTS, BETWEEN_COHORTS, TCGA),
    "comparison": (COMPARISON, BETWEEN_COHORTS),
    "modules": (MODULES,),
    "survival": (OUTCOMES, SUBGROUPS),
}
"""What users can ask for in `analyses`."""


def asked_for(analyses: Iterable[str]) -> list[Step]:
    for name in set(analyses) - ANALYSES.keys():
        raise InputError(
            f"option 'analyses' cannot be {name!r}", remedy=f"Choose from {', '.join(ANALYSES)}."
        )
    return [step for name, steps in ANALYSES.items() if name in analyses for step in steps]


def with_needs(wanted: Iterable[Step]) -> list[Step]:
    """The steps and all that they need, each after its needs, and summaries as late as they can be."""
    graph: dict[Step, tuple[Step, ...]] = {}
    waiting = list(wanted)
    while waiting:
        step = waiting.pop(0)
        graph[step] = step.needs
        waiting += step.needs
    late: dict[Step, bool] = {}
    for step in TopologicalSorter(graph).static_order():
        late[step] = isinstance(step, Summary) or any(late[need] for need in step.needs)
    return sorted(late, key=late.__getitem__)
