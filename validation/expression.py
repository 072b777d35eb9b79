"""Calls on leukaemia expression with its real and with shuffled labels, beside limma's cameraPR.

Bare scores are then tried on six other cohorts. The allowance for correlation was chosen on other shuffles of
all seven.

The peer needs R with limma (Debian's r-bioc-limma). It gets the same scores and the same sets.
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from netpathid.io.expression import read_expression
from netpathid.model.audit import Audit
from netpathid.model.options.pathways import PathwayOptions
from netpathid.pathways.scores import expression_evidence, group_scores, score_evidence
from netpathid.pathways.scoring import Scorer
from netpathid.reference.builtin import COLLECTIONS, load_collections, load_names, load_network
from validation.real_data import DATA
from validation.targets import Targets

RUNS = 40
OTHERS = [
    *(f"survival/{name}.expr.tsv.gz" for name in ("breast_GSE3143", "lung_Beer2002", "ovarian_GSE51088")),
    *(f"alterations/{name}.tsv.gz" for name in ("brca_rnaseq_3437", "gbm_rnaseq_3540", "gbm_agilent_1255")),
]
# What is added to the t of each member of a planted set, which has at least so many measured members.
SHIFT, MEMBERS = 2, 15
CAMERA = """
scores <- as.matrix(read.delim("scores.tsv", row.names = 1)); sets <- read.delim("sets.tsv", quote = "")
index <- limma::ids2indices(setNames(strsplit(sets$genes, ","), seq_len(nrow(sets))), rownames(scores))
collection <- sets$collection[as.integer(names(index))]
for (run in seq_len(ncol(scores))) {
  p <- limma::cameraPR(scores[, run], index, sort = FALSE)$PValue
  cat(sum(ave(p, collection, FUN = function(p) p.adjust(p, "BH")) <= 0.1), "")
}
"""


def camera_calls(scores, scorer):
    genes = [",".join(scorer.network.genes[row.indices]) for row in scorer.members[:, :].tocsr()]
    with tempfile.TemporaryDirectory() as folder:
        pd.concat(scores, axis=1).to_csv(Path(folder, "scores.tsv"), sep="\t")
        scorer.sets[["collection"]].assign(genes=genes).to_csv(
            Path(folder, "sets.tsv"), sep="\t", index=False
        )
        shown = subprocess.run(["Rscript", "-e", CAMERA], cwd=folder, capture_output=True, check=True)
    return [int(word) for word in shown.stdout.split()]


def on_random_halves(expression, scorer, random):
    """The share of runs with any call on bare scores, and of those that call a set with raised scores."""
    halves = pd.Series(random.permutation(expression.shape[1]) % 2, expression.columns)
    scores = group_scores(expression, halves, random)
    members = scorer.members.toarray() * scorer.network.genes.isin(scores.index) > 0

    def calls(own):
        return scorer.test(score_evidence(own, pd.DataFrame(), "both").loci)["disrupted"]

    false, found = [], []
    for run, planted in enumerate(random.choice(np.flatnonzero(members.sum(axis=1) >= MEMBERS), RUNS)):
        false.append(calls(scores[run]).any())
        raised = scores.index.isin(scorer.network.genes[members[planted]])
        found.append(calls(scores[run] + SHIFT * raised)[planted])
    return np.mean(false), np.mean(found)


def main():
    folder, random = DATA / "expression" / "leukemia_all_aml", np.random.default_rng(0)
    expression = read_expression(folder / "expression.tsv.gz", load_names(), Audit())
    labels = pd.read_csv(folder / "classes.tsv", sep="\t", index_col=0)["class"]
    scorer = Scorer(load_network(), load_collections(COLLECTIONS), PathwayOptions())
    calls, scores = {"with samples": [], "bare scores": []}, []
    for run in range(RUNS + 1):
        groups = pd.Series(random.permutation(labels), labels.index) if run else labels
        loci = expression_evidence(expression, groups, pd.DataFrame(), "both", random).loci
        signs = np.where(loci.weights["direction"] == "up", 1, -1)
        scores.append(loci.weights.set_index("gene")["seed"] * signs)
        bare = score_evidence(scores[-1], pd.DataFrame(), "both").loci
        for name, own in zip(calls, (loci, bare), strict=True):
            tested = scorer.test(own)
            calls[name].append(tested["disrupted"].sum())
            if not run:
                print(name, tested.nsmallest(6, "p")[["pathway", "q"]].to_string(index=False), sep="\n")
    calls["cameraPR"] = camera_calls(scores, scorer)
    targets, false = Targets(), {name: np.count_nonzero(own[1:]) for name, own in calls.items()}
    print(f"Of {RUNS} shuffled runs, those with any call: {false}; most calls in one:")
    print({name: int(max(own[1:])) for name, own in calls.items()})
    targets.check("With samples, share of shuffled runs", false["with samples"] / RUNS, at_most=0.15)
    targets.check("Bare scores, share of shuffled runs", false["bare scores"] / RUNS, at_most=0.15)
    for name, own in calls.items():
        targets.check(f"Real labels, calls, {name}", own[0], at_least=1)
    for name in OTHERS:
        rate, power = on_random_halves(read_expression(DATA / name, load_names(), Audit()), scorer, random)
        targets.check(f"Bare scores, share of shuffled runs, {name}", rate, at_most=0.15)
        targets.check(f"Bare scores, planted sets found, {name}", power, at_least=0.5)
    targets.finish()


if __name__ == "__main__":
    main()
