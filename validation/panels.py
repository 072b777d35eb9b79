"""Whether panels are told from exomes by their variants alone, in whole cohorts and in small parts."""

from __future__ import annotations

import numpy as np

from netpathid.inputs.arguments import study_of_arguments
from netpathid.inputs.panels import evident_panels
from netpathid.inputs.reading import read_inputs
from netpathid.model.audit import Audit
from netpathid.model.cohort import Cohort
from netpathid.numerics.workers import ignore_progress, start_workers
from validation.real_data import DATA

SIZES, DRAWS, RUNS = (3, 10, 30, 100), 5, 40
PANEL = DATA / "panels/lung_msk_2017"


def read(source: object) -> Cohort:
    with start_workers(1, None, ignore_progress) as workers:
        (cohort,) = read_inputs(study_of_arguments(source), workers).cohorts.values()
    return cohort


def taken_for_panels(cohort: Cohort, draws: int) -> dict[object, list[bool]]:
    random, mutations = np.random.default_rng(0), cohort.mutations
    names = cohort.sample_patients("mutations").sort_values().index
    found = {"all": [mutations.panels is not None]}
    for size in (size for size in SIZES if size < len(names)):
        for _ in range(draws):
            chosen = np.sort(random.choice(len(names), size, replace=False))
            variants = mutations.variants[mutations.variants["patient"].cat.codes.isin(chosen)]
            variants = variants.assign(
                patient=variants["patient"].cat.set_categories(mutations.patients[chosen])
            )
            panels = evident_panels(cohort, variants, names[chosen].tolist(), Audit())
            found.setdefault(size, []).append(panels is not None)
    return found


def recognised() -> None:
    exomes = [taken_for_panels(read(path), DRAWS) for path in sorted((DATA / "mutations").glob("*.maf.gz"))]
    cohort = read(PANEL / "data_mutations_extended.txt")
    panel = taken_for_panels(cohort, 8 * DRAWS)
    for size in (*SIZES, "all"):
        wrong = [taken for own in exomes for taken in own.get(size, ())]
        right = f"{sum(panel[size])} of {len(panel[size])} panel sets"
        print(f"Taken for panels, with {size} patients: {sum(wrong)} of {len(wrong)} exome sets, {right}")
    inferred, true = cohort.mutations.panels, read(PANEL).mutations.panels
    old = cohort.sample_patients("mutations").filter(like="IM3").iloc[0]
    off = inferred.index[~inferred[old]]
    added = inferred.index.intersection(true.index[~true.all(axis=1)])
    rightly = off.isin(added).sum()
    print(f"The older panel lacks {len(added)} mutated genes; {len(off)} were taken off, {rightly} rightly")


if __name__ == "__main__":
    recognised()
