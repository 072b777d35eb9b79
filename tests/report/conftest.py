"""One small simulated study with every analysis, in which a cohort, a gene and a set have awkward names."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import netpathid
from netpathid.reference.builtin import load_genome
from netpathid.study.validation import validate_study
from tests import simulate
from tests.report.varied import write_study

ODD = SimpleNamespace(
    cohort="=../<i>$\\x$</i>",
    gene="=<b>$^$/",
    pathway="</script><img src=x onerror=alert(1)> $\\frac$ & a/b",
    title='<u>Awkward</u> & "quoted"',
)
COHORTS = (ODD.cohort, "B", "C")


def write_references(folder, genome, drivers, random):
    """A network and gene sets over some of the genes; the awkward set holds the drivers."""
    genes = sorted({*genome.genes["gene"][::8], *drivers})
    links = pd.DataFrame({"gene_a": np.repeat(genes, 4), "gene_b": random.choice(genes, 4 * len(genes))})
    links.to_csv(folder / "network.tsv", sep="\t", index=False)
    sets = {f"Set {number}": random.choice(genes, 20, replace=False) for number in range(60)}
    sets[ODD.pathway] = [*drivers, *sets["Set 0"][:3]]
    lines = ["\t".join([name, "", *members]) for name, members in sets.items()]
    (folder / "sets.gmt").write_text("\n".join(lines) + "\n")
    (folder / "known.txt").write_text("\n".join([*drivers, *genes[::10]]) + "\n")
    return genes


def write_inputs(folder):
    random, genome = np.random.default_rng(1), load_genome("hg19")
    drivers = ["EGFR", "CDKN2A", "PTEN", "RB1", "MYC", "MDM2", "TERT"]
    peaks = dict(zip(drivers, ["gain", "loss", "loss", "loss", "gain", "gain", "gain"], strict=True))
    annotation = genome.genes[["gene", "chrom", "start", "end"]].replace({"gene": {"TERT": ODD.gene}})
    annotation.to_csv(folder / "genes.tsv", sep="\t", index=False)
    drivers[-1] = ODD.gene
    genes = write_references(folder, genome, drivers, random)
    samples = simulate.sample_names("P", 90)
    for number in range(len(COHORTS)):
        segments = simulate.simulate_segments(genome, samples[: 30 if number else 90], peaks, random)
        segments.to_csv(folder / f"{number}.seg", sep="\t", index=False)
    events = pd.DataFrame(np.eye(3, dtype=int)[:, np.arange(90) % 3], [ODD.gene, "SEPT2", "TP53"], samples)
    events.to_csv(folder / "events.tsv", sep="\t", index_label="event")
    groups = pd.Series(np.arange(90) % 2, samples)
    expression = simulate.simulate_expression(sorted({*genes[:200], *drivers}), groups, drivers, random)
    expression.to_csv(folder / "expression.tsv", sep="\t", index=False)
    simulate.simulate_outcomes(groups, 4, random).to_csv(folder / "clinical.tsv", sep="\t", index=False)
    (folder / "study.toml").write_text(f"""
        title = {json.dumps(ODD.title)}
        cohorts.B.segments = "1.seg"
        cohorts.C.segments = "2.seg"
        [inputs]
        genome = "hg19"
        annotation = "genes.tsv"
        network = "network.tsv"
        gene_sets = "sets.gmt"
        [survival]
        random_signatures = 10
        covariates = ["age", "stage"]
        [cohorts.{json.dumps(ODD.cohort)}]
        segments = "0.seg"
        alterations = "events.tsv"
        expression = "expression.tsv"
        clinical = "clinical.tsv"
    """)


@pytest.fixture(scope="session")
def odd():
    return ODD


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """The study's results folder. Its inputs have been deleted."""
    inputs, out = tmp_path_factory.mktemp("private_folder"), tmp_path_factory.mktemp("study") / "out"
    write_inputs(inputs)
    netpathid.run_study(inputs / "study.toml", out=out, threads=1, report=False)
    validate_study(
        out, replicates=1, checks=["controls", "baselines"], cancer_genes=inputs / "known.txt", threads=1
    )
    shutil.rmtree(inputs)
    return out


@pytest.fixture(scope="session")
def results(folder):
    return netpathid.load_results(folder)


@pytest.fixture(scope="session")
def nothing(results):
    """The same study if no peak, pathway or module had been found."""
    emptied = ("peaks", "modules", "module_events", "module_edges", "module_patients", "module_alterations")
    tables = {name: results[name][:0] if name in emptied else results[name] for name in results}
    tables["pathways"] = results.pathways.assign(disrupted=False, lead="", lead_collection="")
    tables["pathway_cohorts"] = results.pathway_cohorts.assign(disrupted=0, groups=0)
    tables["comparison"] = results.comparison.assign(call="none", n_disrupted=0)
    return netpathid.Results(tables, results.manifest)


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    """The results of varied.py's study, with their report."""
    folder = tmp_path_factory.mktemp("varied")
    netpathid.run_study(write_study(folder), out=folder / "out", threads=1, report=False)
    return validate_study(folder / "out", replicates=2, checks=["controls", "drivers"], threads=1)
