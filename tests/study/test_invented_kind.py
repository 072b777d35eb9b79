"""A kind of alteration that is declared once is counted alike by every step."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import netpathid
from netpathid.report.payload import cohort_tables, study_tables
from netpathid.report.questions.patients import Patients
from tests.modules import toy
from tests.study import invented_kind

# In `with_maf`, ten of the patients lack the new assay and five more have RB1 truncated.
SILENCED = {"CDKN2A": range(40), "CDKN2B": range(40, 65), "RB1": range(65, 85)}
COUNTS = {
    "alone": ({"CDKN2A": 40, "CDKN2B": 25, "RB1": 20}, 85),
    "with_maf": ({"CDKN2A": 40, "CDKN2B": 25, "RB1": 25}, 90),
}


def write_study(folder):
    random, patients = np.random.default_rng(0), toy.patients(130)
    others = {gene: [place] for place, gene in enumerate(["MGMT", "MLH1", "BRCA1", "VHL", "APC"])}
    toy.spans(120, **SILENCED, **others).astype(int).to_csv(
        folder / "calls.tsv", sep="\t", index_label="gene"
    )
    passengers = random.choice(toy.genome().places.index, 130)
    maf = pd.DataFrame({"Hugo_Symbol": [*passengers, *["RB1"] * 5]})
    maf["Tumor_Sample_Barcode"] = [*patients, *patients[85:90]]
    maf["Variant_Classification"] = ["Missense_Mutation"] * 130 + ["Nonsense_Mutation"] * 5
    maf.to_csv(folder / "tumours.maf", sep="\t", index=False)
    clinical = {"time": random.exponential(30, 130).round(1) + 1, "event": 1, "arm": ["a", "b"] * 65}
    pd.DataFrame(clinical, patients).to_csv(folder / "clinical.tsv", sep="\t", index_label="patient")
    files = 'methylation = "calls.tsv"\nclinical = "clinical.tsv"\n'
    study = f'[cohorts.alone]\n{files}[cohorts.with_maf]\n{files}mutations = "tumours.maf"\n'
    (folder / "study.toml").write_text(study)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    write_study(folder := tmp_path_factory.mktemp("invented"))
    options = [
        "run",
        "study.toml",
        "--out",
        "out",
        "--compare",
        "arm",
        "--gene-sets",
        "core",
        "--threads",
        "1",
    ]
    done = subprocess.run([sys.executable, invented_kind.__file__, *options], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return netpathid.load_results(folder / "out"), " ".join(done.stdout.decode().split())


@pytest.mark.parametrize("cohort", COUNTS)
def test_every_step_has_the_same_counts(run, cohort):
    tables = {name: own[own[own.columns[0]] == cohort] for name, own in run[0].items()}
    genes, total = COUNTS[cohort]
    expected = {name: [count, 120] for name, count in (genes | {"Cell cycle": total}).items()}

    def counts(table, name, *columns):
        return tables[table].groupby(name)[list(columns)].sum().T.filter(expected).to_dict("list")

    events = tables["alterations"].query("gene in @genes")
    assert events.groupby("gene")["patient"].nunique().to_dict() == genes
    assert (events["kind"] == "silencing").sum() == 85
    assert counts("findings", "name", "n_altered", "n_patients") == {"Cell cycle": [total, 120]}
    assert counts("shares", "feature", "n_altered", "n_patients") == expected
    tables["contrasts"] = tables["contrasts"].query("column == 'arm'")
    assert counts("contrasts", "feature", "n_altered", "n_patients") == expected
    tables["survival_associations"] = tables["survival_associations"].query("kind != 'pathway'")
    assert counts("survival_associations", "name", "n_altered", "patients") == expected
    assert counts("events", "event", "altered", "assayed") == {gene: expected[gene] for gene in genes}
    assert tables["modules"][["genes", "coverage", "patients"]].to_numpy().tolist() == [
        ["CDKN2A,CDKN2B,RB1", total, 120]
    ]


def test_the_report_has_its_counts_its_verb_and_its_colour(run):
    results, summary = run
    assert "Cell cycle 71%: CDKN2A silenced 33%; CDKN2B silenced 21%; RB1 silenced 17%" in summary
    assert (cohort_tables(Patients(results, "alone"))["changes"]["kind"] == "silencing").sum() == 90
    assert study_tables(results)["findings"].query("name == 'Cell cycle'")["n_altered"].tolist() == [85, 90]
    for figure in ("oncoplot_alone", "oncoprint_with_maf_M1"):
        drawn = (results.folder / "figures" / f"{figure}.svg").read_text(encoding="utf-8")
        assert invented_kind.SILENCING.colour in drawn and ">33%<" in drawn
