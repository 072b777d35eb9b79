"""Power on planted pathways, beside the hypergeometric test and gseapy, at one measured false-call rate.

Each trial takes a real cohort's peaks, moves them, and adds narrow peaks on a set's members, or on genes that
are its neighbours only. Each method's cut-off is the p that 0.1% or 1% of its tests reach when
nothing is added. Run with `--variants` to try other networks and values of alpha instead of the peers.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import peer
from netpathid.model.loci import region_loci
from netpathid.numerics.randomness import random_stream
from netpathid.pathways.baselines import hypergeometric
from netpathid.pathways.moves import move_along_bases, move_along_genes
from netpathid.reference.builtin import load_network
from validation.pathway_cohorts import cohort_loci, paper_scorer
from validation.real_data import REFERENCE_SEGMENTS
from validation.targets import Targets

TRIALS, NULL_TRIALS, FALSE_CALL_RATES = 128, 32, (0.001, 0.01)
PLANTED = {"members": 5, "neighbours": 12}
FLANK = 50_000

# Genes without a seed tie, and are put in random order with a small weight: gseapy fails on zeros.
# Only enrichment at the top counts.
GSEAPY = """
import json, gseapy, numpy as np, pandas as pd
job = json.load(open({path!r}))
random, answers = np.random.default_rng(0), []
for seeds, wanted in job["trials"]:
    ranking = pd.Series(seeds).reindex(job["genes"], fill_value=0)
    ranking += ranking[ranking > 0].min() * random.uniform(0.1, 0.2, len(ranking))
    sets = {{str(index): job["sets"][index] for index in wanted}}
    result = gseapy.prerank(ranking, sets, method="multilevel", min_size=1, max_size=9999, threads=1).res2d
    result = result.set_index("Term").loc[list(sets)]
    answers.append(result["NOM p-val"].astype(float).where(result["ES"] > 0, 1).fillna(1).tolist())
json.dump(answers, open({path!r}, "w"))
"""


def plant(loci, genes, random):
    """Add a narrow peak on each gene, with the amplitude of one of the cohort's own peaks."""
    order = loci.order
    places = order.genes.get_indexer(genes)
    offsets = order.offsets.iloc[order.chromosome_at(order.starts[places])]
    added = pd.DataFrame(
        {
            "locus": genes,
            "direction": "gain",
            "chrom": offsets.index,
            "start": order.starts[places] - offsets.to_numpy() - FLANK,
            "end": order.ends[places] - offsets.to_numpy() + FLANK,
            "weight": random.choice(loci.regions["weight"], len(genes)),
        }
    )
    regions = pd.concat([loci.regions, added], ignore_index=True)
    return region_loci(regions, order.genes_between(*order.limits(regions)), order)


def make_trials(scorer, cohorts):
    """For `null` and each kind of planting, a list of loci with the sets to look at."""
    random, network = random_stream(0, "power"), scorer.network
    placed = network.genes.isin(cohorts[0].order.genes)
    candidates = np.flatnonzero(scorer.sets["size"].between(15, 100))

    def moved(trial):
        move = (move_along_genes, move_along_bases)[trial // len(cohorts) % 2]
        return move(cohorts[trial % len(cohorts)], random.uniform(0.05, 0.95))

    trials = {"null": [(moved(trial), candidates.tolist()) for trial in range(NULL_TRIALS)]}
    for kind, count in PLANTED.items():
        trials[kind] = []
        for trial, index in enumerate(random.choice(candidates, TRIALS).tolist()):
            member = scorer.members[[index]].toarray()[0] > 0
            pool = member if kind == "members" else (network.adjacency @ member > 0) & ~member
            genes = network.genes[pool & placed]
            chosen = random.choice(genes, min(count, len(genes)), replace=False)
            trials[kind].append((plant(moved(trial), chosen, random), [index]))
    return trials


def ours(scorer, trials):
    return [scorer.test(loci)["p"].to_numpy()[wanted] for loci, wanted in trials]


def overlap(scorer, trials):
    return [
        hypergeometric(scorer.gene_weights(loci) > 0, scorer.members[wanted].T) for loci, wanted in trials
    ]


def gseapy(scorer, trials):
    genes = scorer.network.genes
    job = {
        "genes": genes.tolist(),
        "sets": [genes[row].tolist() for row in scorer.members.tolil().rows],
        "trials": [(loci.by_gene.to_dict(), wanted) for loci, wanted in trials],
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job.json")
        path.write_text(json.dumps(job))
        peer(GSEAPY.format(path=str(path)))
        return json.loads(path.read_text())


def measure(label, method, scorer, trials):
    p = {kind: np.concatenate(method(scorer, own)) for kind, own in trials.items()}
    power = {
        f"{kind} at {rate:.1%}": np.mean(p[kind] < np.quantile(p["null"], rate, method="higher"))
        for kind in PLANTED
        for rate in FALSE_CALL_RATES
    }
    print(f"{label}:", ", ".join(f"{case} {share:.2f}" for case, share in power.items()), flush=True)
    return power


def main():
    cohorts, scorer, targets = list(cohort_loci(REFERENCE_SEGMENTS).values()), paper_scorer(), Targets()
    trials = make_trials(scorer, cohorts)
    power = measure("netpathid", ours, scorer, trials)
    targets.check("Power on neighbours at 0.1%", power["neighbours at 0.1%"], at_least=0.5)
    if "--variants" in sys.argv:
        for alpha in (0, 0.7, 0.9):
            measure(f"alpha {alpha}", ours, paper_scorer(alpha=alpha), trials)
        on_string = paper_scorer(load_network())
        measure("Planted and tested on STRING", ours, on_string, make_trials(on_string, cohorts))
        return
    for label, method in (("the hypergeometric test", overlap), ("gseapy", gseapy)):
        for kind, share in measure(label, method, scorer, trials).items():
            targets.check(f"Power on {kind}, against twice that of {label}", power[kind], at_least=2 * share)
    targets.finish()


if __name__ == "__main__":
    main()
