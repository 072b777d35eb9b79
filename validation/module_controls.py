"""How often modules are found in cohorts that have none, and how well planted ones are recovered."""

import numpy as np
import pandas as pd

import netpathid
from netpathid.modules.lesions import Lesions
from netpathid.modules.published import shuffle_keeping_margins
from netpathid.numerics.randomness import random_stream
from netpathid.reference.builtin import load_genome
from validation.real_data import DATA

ALTERATIONS = DATA / "alterations"
GBM = {
    "mutations": ALTERATIONS / "gbm_mc3.maf.gz",
    "copy_number": ALTERATIONS / "gbm_gistic_thresholded_by_genes.tsv.gz",
    "expression": ALTERATIONS / "gbm_rnaseq_3540.tsv.gz",
}
POOLED = ("BRCA", "GBM", "HNSC", "KIRC", "LAML", "LUAD", "PRAD", "THCA")
CONTROLS, WITHOUT_TYPES, PLANTED = 40, 5, 40
SAMPLE = "Tumor_Sample_Barcode"


def read(path, **options):
    return pd.read_csv(path, sep="\t", comment="#", low_memory=False, **options)


def permuted(maf, genes, random):
    """Each of these genes' variants go to other patients; the rest stays put."""
    owners, samples = pd.factorize(maf[SAMPLE])
    for gene, rows in maf.groupby("Hugo_Symbol").indices.items():
        if gene in genes:
            owners[rows] = random.permutation(len(samples))[owners[rows]]
    return maf.assign(**{SAMPLE: samples[owners]})


def permuted_cohorts():
    """Each driver's variants, and each chromosome's calls, are permuted."""
    maf, calls = read(GBM["mutations"]), read(GBM["copy_number"], index_col=0).filter(like="TCGA")
    genes = set(netpathid.find_modules(**GBM).alterations["gene"])
    blocks = [block for _, block in calls.groupby(load_genome("hg19").places["chrom"])]
    for replicate in range(CONTROLS):
        random = random_stream(0, "permuted", replicate)
        moved = pd.concat(block.set_axis(random.permutation(calls.columns), axis=1) for block in blocks)
        yield GBM | {"mutations": permuted(maf, genes, random), "copy_number": moved}


def shuffled_cohorts():
    """The whole matrix is shuffled, with each gene and each patient keeping its count."""
    matrix = read(ALTERATIONS / "gbm_mc3_gistic2_matrix.tsv.gz", index_col=0)
    rows = Lesions(matrix, matrix.to_numpy(np.uint8), matrix.notna().to_numpy(), ("altered",), matrix.columns)
    for replicate in range(CONTROLS):
        shuffled = shuffle_keeping_margins(rows, random_stream(0, "shuffled", replicate))
        yield {"alterations": pd.DataFrame(shuffled.codes, matrix.index, matrix.columns)}


def check_controls(targets):
    for name, cohorts in (("permuted", permuted_cohorts()), ("shuffled", shuffled_cohorts())):
        called, small_p = [], []
        for seed, files in enumerate(cohorts):
            results = netpathid.find_modules(**files, seed=seed)
            called.append(len(results.modules) > 0)
            small_p.append((results.pairs["p"] < 0.05).groupby(results.pairs["kind"]).mean())
        targets.check(f"share of {CONTROLS} {name} GBM cohorts with a module", np.mean(called), at_most=0.1)
        for kind, share in pd.DataFrame(small_p).mean().items():
            targets.check(f"{name}: share of {kind} p below 0.05", share, at_most=0.06)


def check_pooled(targets):
    """With the drivers permuted within each type, every module and pair of the pool is false."""
    mafs = [read(DATA / "mutations" / f"{name}.maf.gz") for name in POOLED]
    clinical = read(DATA / "clinical" / "tcga_cdr.tsv.gz")[["patient", "type"]]

    def run(parts, **options):
        return netpathid.find_modules(pd.concat(parts), clinical=clinical, **options)

    def count(results):
        kinds = results.pairs.query("q <= 0.05")["kind"]
        return len(results.modules), int((kinds == "exclusive").sum()), int((kinds != "exclusive").sum())

    real, pooled, within = run(mafs), [], []
    print(f"{len(POOLED)} types, {real.alterations['patient'].nunique()} patients with a driver event")
    print(f"modules, exclusive and co-occurring pairs: {count(real)}")
    print(real.modules[["events", "coverage", "p", "q"]].to_string(index=False))
    print(f"without the types: {count(run(mafs, type_strata=False))}")
    for seed in range(CONTROLS):
        random = random_stream(0, "pooled", seed)
        parts = [permuted(maf, set(real.alterations["gene"]), random) for maf in mafs]
        within.append(count(run(parts, seed=seed)))
        if seed < WITHOUT_TYPES:
            pooled.append(count(run(parts, seed=seed, type_strata=False)))
    print(f"permuted within types: {np.mean(within, axis=0)}; without the types: {np.mean(pooled, axis=0)}")
    called = [modules > 0 for modules, *_ in within]
    targets.check(f"share of {CONTROLS} permuted pools with a module", np.mean(called), at_most=0.1)


def planted_matrix(random, patients, lesions, size, coverage):
    """Lesions in 3% to 15% of patients of uneven burden. The first `size` share out `coverage` of them."""
    burden = random.lognormal(-0.08, 0.4, patients)
    altered = random.random((lesions, patients)) < random.uniform(0.03, 0.15, (lesions, 1)) * burden
    if size:
        chosen = random.choice(
            size + 1, patients, p=[*(coverage * random.dirichlet([8] * size)), 1 - coverage]
        )
        altered[:size] = (chosen == np.arange(size)[:, None]) | (random.random((size, patients)) < 0.01)
    names = [f"event{number:04}" for number in range(lesions)]
    return pd.DataFrame(altered, names, [f"patient{number:05}" for number in range(patients)], "float32")


def check_planted(targets):
    for patients, lesions, size, coverage in ((150, 30, 3, 0.5), (300, 100, 4, 0.6), (400, 40, 6, 0.8)):
        held, exact, others = [], [], []
        for seed in range(PLANTED):
            matrix = planted_matrix(random_stream(seed, "planted", size), patients, lesions, size, coverage)
            modules = netpathid.find_modules(alterations=matrix, seed=seed).modules
            found = [set(events.split(",")) for events in modules["events"]]
            truth = set(matrix.index[:size])
            held.append(any(truth <= module for module in found))
            exact.append(truth in found)
            others.append(sum(len(truth & module) < 2 for module in found))
        name = f"{size} of {lesions} lesions covering {coverage:.0%} of {patients} patients"
        targets.check(f"{name}: held by a module", np.mean(held), at_least=0.7)
        print(
            f"{name}: found exactly {np.mean(exact):.2f}; unrelated modules per cohort {np.mean(others):.2f}"
        )
