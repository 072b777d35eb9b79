"""Peaks' targets and flags in the reference cohorts, and the targets that moved peaks get."""

import numpy as np
import pandas as pd

import netpathid
from netpathid.drivers.targets import Prior, name_targets
from netpathid.inputs.arguments import study_of_segments
from netpathid.inputs.reading import read_inputs
from netpathid.model.audit import Audit
from netpathid.model.gene_order import gene_order
from netpathid.model.options.peaks import PeakOptions
from netpathid.model.platform import Platform
from netpathid.numerics.workers import ignore_progress, start_workers
from netpathid.peaks.cohort import find_cohort_peaks
from netpathid.reference.builtin import load_established, load_genome, load_roles
from netpathid.validate.nulls import move_peaks
from validation.real_data import DATA, REFERENCE_COHORTS, REFERENCE_SEGMENTS
from validation.targets import Targets

EXPECTED = {
    "GBM": {"EGFR", "CDK4", "MDM2", "PDGFRA", "CDKN2A"},
    "BRCA": {"ERBB2", "MYC", "CCND1"},
    "HNSC": {"CCND1", "FAT1"},
}
MOVES = 10


def holding(peaks, gene, direction, most_genes=np.inf):
    holds = peaks["genes"].str.split(",").map(lambda genes: gene in genes)
    return peaks[holds & (peaks["direction"] == direction) & (peaks["n_genes"] <= most_genes)]


def check_flags(peaks, targets):
    print(f"{len(peaks)} peaks; flags: {peaks.loc[peaks['flag'] != '', 'flag'].value_counts().to_dict()}")
    for gene in ("INSR", "FHIT", "WWOX", "CSMD1", "LRP1B"):
        own = holding(peaks, gene, "gain" if gene == "INSR" else "loss", most_genes=20)
        flagged = (own["flag"] != "").mean()
        targets.check(f"Of {len(own)} peaks of up to 20 genes at {gene}, flagged", flagged, at_least=1)
    ends = peaks[peaks["peak"].isin(["loss_10p15.3", "loss_21q11.2"])]
    targets.check(
        f"Of {len(ends)} at 10p15.3 and 21q11.2, flagged", (ends["flag"] != "").mean(), at_least=0.8
    )
    for gene in ("STK11", "FAT1", "TERT"):
        named = peaks["target"].str.split(",").map(lambda genes, gene=gene: gene in genes)
        targets.check(f"Peaks that name {gene}, near an arm's end", named.sum(), at_least=2)


def check_rules_alone(targets):
    """The flags with no gene spared, since the built-in list spares these four whatever the rules say."""
    peaks = pd.concat(own.peaks for own in copy_numbers(REFERENCE_SEGMENTS))
    for gene in ("CDKN2A", "PTEN", "RB1", "SMAD4"):
        own = holding(peaks, gene, "loss", most_genes=100)
        flagged = (own["flag"] != "").sum()
        targets.check(f"Of {len(own)} losses of up to 100 genes at {gene}, flagged", flagged, at_most=0)


def copy_numbers(paths):
    """Each cohort's copy number, flagged by the rules alone."""
    for path in paths:
        with start_workers(1, None, ignore_progress) as workers:
            (cohort,) = read_inputs(study_of_segments([path]), workers).cohorts.values()
        yield find_cohort_peaks(cohort, PeakOptions(), Platform(), 0, 1, Audit()).copy_number


def check_moved(results, targets):
    """Without the patients' calls, which would take further targets away."""
    generator, roles, established = np.random.default_rng(0), load_roles(), load_established()
    mutated = results.drivers.query("driver and kind == 'mutation'")
    for place in ("bases", "genes"):
        named = []
        for cohort, peaks in results.peaks.groupby("cohort"):
            order = gene_order(
                load_genome("hg19"), tuple(results.chromosomes.query("cohort == @cohort")["chrom"])
            )
            prior = Prior(roles, established, mutated.loc[mutated["cohort"] == cohort, "gene"].tolist())
            for _ in range(MOVES):
                moved = move_peaks(peaks, order, generator, among_genes=place == "genes")
                named.append(name_targets(moved, order, prior, None)["driver"].any())
        targets.check(
            f"Of {len(named)} cohorts with peaks moved among {place}, with a target",
            np.mean(named),
            at_most=0.05,
        )


def main():
    mutations = [path for name in REFERENCE_COHORTS for path in (DATA / "mutations").glob(f"{name}.maf.gz")]
    results, targets = netpathid.find_drivers([*REFERENCE_SEGMENTS, *mutations]), Targets()
    drivers = (
        results.drivers.query("driver and kind != 'mutation'").set_index(["cohort", "gene"]).sort_index()
    )
    cohorts = len(REFERENCE_COHORTS)
    targets.check(
        "Peaks with a target, per cohort", (results.peaks["target"] != "").sum() / cohorts, at_least=11
    )
    targets.check("Target genes per cohort", len(drivers) / cohorts, at_least=11)
    for cohort, genes in EXPECTED.items():
        named = genes.intersection(drivers.loc[cohort].index)
        targets.check(f"{cohort}, named of {', '.join(sorted(genes))}", len(named), at_least=len(genes))
    shares = (drivers["n_altered"] / drivers["n_assayed"]).loc["GBM"]
    targets.check("GBM, CDKN2A deeply deleted", shares["CDKN2A"], at_least=0.5, at_most=0.65)
    targets.check("GBM, EGFR amplified", shares["EGFR"], at_least=0.38, at_most=0.52)
    check_flags(results.peaks, targets)
    check_rules_alone(targets)
    check_moved(results, targets)
    targets.finish()


if __name__ == "__main__":
    main()
