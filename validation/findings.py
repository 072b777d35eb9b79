"""The findings of the reference cohorts: on real data, on null data, and with processes planted.

Name any of `real`, `null`, `panels`, `sets` and `groups` to run those parts only. Power on a set's
neighbours is in `validation.power`.
"""

import itertools
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from netpathid.drivers.table import list_drivers
from netpathid.findings.analysis import list_findings
from netpathid.findings.listing import NETWORK, tabulate_findings
from netpathid.inputs.reading import read_inputs
from netpathid.model.audit import Audit
from netpathid.model.cohort import Cohort
from netpathid.model.evidence import Evidence
from netpathid.model.gene_sets import CORE
from netpathid.model.loci import COPY_NUMBER
from netpathid.model.options.study import Study
from netpathid.numerics.randomness import random_stream
from netpathid.numerics.workers import ignore_progress, start_workers
from netpathid.pathways.moves import move_along_bases, move_along_genes
from netpathid.pathways.scoring import Scorer
from netpathid.peaks.evidence import copy_number_loci
from netpathid.study.drivers import DRIVERS
from netpathid.study.peaks import PEAKS
from netpathid.study.plan import with_needs
from netpathid.study.stage import Task
from netpathid.validate.nulls import move_peaks
from validation.drivers import LENGTHS
from validation.null_mutations import move_by_length, relabel_silent
from validation.power import plant
from validation.real_data import DATA, REFERENCE_COHORTS
from validation.studies import cohort_of
from validation.targets import Targets

FIRST_FIVE = {
    "GBM": ("RTK-RAS", "Cell cycle", "p53", "PI3K-mTOR"),
    "KIRC": ("Hypoxia response", "SWI/SNF"),
    "COAD": ("WNT", "p53", "RTK-RAS"),
    "LUAD": ("RTK-RAS", "p53"),
}
NULL_ROUNDS, PLANTED_ROUNDS = 4, 6


class Reference:
    """The reference cohorts with their peaks, and the built-in sets, propagated once."""

    def __init__(self):
        folders = {"segments": "tcga/{}.seg.gz", "mutations": "mutations/{}.maf.gz"}
        cohorts = {
            name: {
                kind: path for kind, place in folders.items() if (path := DATA / place.format(name)).exists()
            }
            for name in REFERENCE_COHORTS
        }
        with start_workers(1, None, ignore_progress) as workers:
            self.inputs = inputs = read_inputs(Study.build({"cohorts": cohorts}), workers)
        find = PEAKS.prepare(inputs, [*inputs.cohorts.values()])
        self.peaks = {name: find(Task(own, Audit(), 1)).value for name, own in inputs.cohorts.items()}
        self.scorer = Scorer(inputs.network, inputs.collections, inputs.study.pathways)
        self.core = next(sets for sets in inputs.collections if sets.name == CORE)
        self.known = inputs.known

    def drivers(self, cohort, peaks):
        """What the study's own stages make of these mutations and peaks."""
        values = {PEAKS: peaks}
        for stage in with_needs([DRIVERS]):
            if stage not in values:
                job = stage.is_for(cohort, self.inputs.study) and stage.prepare(self.inputs, [cohort])
                done = job and job(Task(cohort, Audit(), 1), *(values[need] for need in stage.needs))
                values[stage] = done.value if done else None
        return values[DRIVERS]

    def findings(self, drivers, random):
        tests = self.scorer.test(drivers.loci)
        return list_findings(drivers, self.core, self.scorer, tests, self.scorer.options, random)

    def moved(self, rounds, random):
        """Each cohort's name and moved peaks, in turn along the gene order and by bases."""
        for turn in range(rounds):
            for name, own in self.peaks.items():
                loci = copy_number_loci(own, self.scorer.options)
                yield name, (move_along_genes, move_along_bases)[turn % 2](loci, random.uniform(0.05, 0.95))

    def planted(self, loci, genes, random):
        """The findings of peaks alone, with one more on each gene. These loci are named by their genes."""
        evidence = Evidence(COPY_NUMBER, plant(loci, pd.unique(genes), random), pd.DataFrame())
        return self.findings(list_drivers([evidence], self.known), random)

    @property
    def plantable(self):
        genes = self.scorer.network.genes
        return genes.isin(self.peaks["GBM"].order.genes) & ~genes.isin(self.known.genes)


def real(reference, targets, random):
    names = {}
    for name, cohort in reference.inputs.cohorts.items():
        drivers = reference.drivers(cohort, reference.peaks[name])
        table = tabulate_findings(reference.findings(drivers, random)[0], drivers).table
        names[name], new = table["name"].tolist(), "; ".join(table["name"][~table["known"]])
        print(f"{name}, {len(table)} findings: {', '.join(names[name][:5])}. Candidates: {new or 'none'}")
    counts = [len(own) for own in names.values()]
    targets.check("Findings per cohort, median", np.median(counts), at_most=20)
    targets.check("Findings per cohort, least", min(counts), at_least=1)
    for name, wanted in FIRST_FIVE.items():
        held = len(set(wanted) & set(names[name][:5]))
        targets.check(f"{name}, in the first five, of {', '.join(wanted)}", held, at_least=len(wanted))
    targets.check("LUSC has NRF2", "NRF2" in names["LUSC"], at_least=1)


def null(reference, targets, random):
    sources = []
    for turn, (name, own) in itertools.product(range(NULL_ROUNDS), reference.peaks.items()):
        cohort, peaks = reference.inputs.cohorts[name], move_peaks(own.peaks, own.order, random, turn % 2)
        cohort = replace(cohort, mutations=cohort.mutations and relabel_silent(cohort.mutations, random))
        found, _ = reference.findings(reference.drivers(cohort, replace(own, peaks=peaks)), random)
        sources.append({each.source for each in found})
    print(
        f"Of {len(sources)} null cohorts, with a finding from:",
        dict(Counter(one for own in sources for one in own)),
    )
    targets.check("Null cohorts with any finding", np.mean([bool(own) for own in sources]), at_most=0.15)


def panels(reference, targets, random):
    """Mutations alone: moved within the genes that were sequenced, or the silent ones relabelled."""
    cohorts = {name: cohort_of(name) for name in ("lung", "prostate", "oligodendroglioma")}
    exomes = [*map(cohort_of, ("ampullary", "lymphoma", "melanoma", "neuroendocrine", "pancreas"))]

    def moved(mutations):
        genes = (
            frozenset.intersection(*mutations.panels.genes.values()) if mutations.panels else LENGTHS.index
        )
        return move_by_length(mutations, LENGTHS[LENGTHS.index.isin(genes)], random)

    tcga = list(reference.inputs.cohorts.values())
    for title, runs, spoil in (
        ("panels, moved", [*cohorts.values()] * 14, moved),
        ("exomes, moved", (exomes + tcga) * 2, moved),
        ("exomes, relabelled", [exomes[0], exomes[3], *tcga] * 2, lambda own: relabel_silent(own, random)),
    ):
        null = (Cohort(own.name, own.samples, own.genome, mutations=spoil(own.mutations)) for own in runs)
        found = [bool(reference.findings(reference.drivers(own, None), random)[0]) for own in null]
        targets.check(f"Of {len(runs)} {title}, share with any finding", np.mean(found), at_most=0.15)


def sets(reference, targets, random):
    scorer, recovered, false = reference.scorer, [], []
    genes, plantable = scorer.network.genes, reference.plantable
    outside = scorer.members @ genes.isin(reference.known.genes) == 0
    choices = scorer.sets.index[scorer.sets.eval("collection == 'reactome' and 15 <= size <= 100") & outside]
    choices = choices[(scorer.members @ plantable)[choices] >= 5]
    for _, loci in reference.moved(PLANTED_ROUNDS, random):
        chosen = {
            index: random.choice(
                genes[(scorer.members[[index]].toarray()[0] > 0) & plantable], 5, replace=False
            )
            for index in random.choice(choices, 3, replace=False)
        }
        found, behind = reference.planted(loci, np.concatenate(list(chosen.values())), random)
        # A finding is true if it explains two or more peaks of one planted set.
        true = {
            index: {each.name for each in found if len(each.loci & set(own)) > 1}
            for index, own in chosen.items()
        }
        recovered += [behind.get(index) in names for index, names in true.items()]
        false.append(len(found) - len(set().union(*true.values())))
    targets.check(f"Planted sets found, of {len(recovered)}", np.mean(recovered), at_least=0.75)
    targets.check("False findings per cohort", np.mean(false), at_most=0.2)


def groups(reference, targets, random):
    recovered, by_network = [], []
    for _, loci in reference.moved(PLANTED_ROUNDS, random):
        genes = grow_group(reference.scorer, reference.plantable, random)
        true = [
            each for each in reference.planted(loci, genes, random)[0] if len(each.loci & set(genes)) >= 4
        ]
        recovered.append(bool(true))
        by_network.append(any(each.source == NETWORK for each in true))
    print(f"Planted groups found as a group, and not under a set's name: {np.mean(by_network):.2f}")
    targets.check(
        f"Planted groups with four genes in one finding, of {len(recovered)}",
        np.mean(recovered),
        at_least=0.75,
    )


def grow_group(scorer, plantable, random):
    """Six genes, each a random neighbour of those before it, of which no set holds more than three."""
    while True:
        group = [random.choice(np.flatnonzero(plantable))]
        while len(group) < 6:
            beside = np.setdiff1d(scorer.network.adjacency[group].indices, group)
            if not plantable[beside].any():
                break
            group.append(random.choice(beside[plantable[beside]]))
        if len(group) == 6 and scorer.members[:, group].sum(axis=1).max() <= 3:
            return scorer.network.genes[group].to_numpy()


def main():
    reference, targets = Reference(), Targets()
    for part in (real, null, panels, sets, groups):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part(reference, targets, random_stream(0, "findings", part.__name__))
    targets.finish()


if __name__ == "__main__":
    main()
