"""Driver events, from a file to the findings."""

from pathlib import Path

import pandas as pd

import netpathid

MAF = pd.read_csv(Path(__file__).parents[1] / "cases" / "variants" / "promoter.maf", sep="\t")


def run(maf):
    return netpathid.run_study({"c": {"mutations": maf}}, gene_sets="core", threads=1)


def test_a_promoters_hot_spot_is_a_driver_and_a_finding():
    results = run(MAF)
    assert results.findings[["genes", "n_altered", "n_patients"]].iloc[0].tolist() == ["TERT", 18, 24]
    assert results.alterations.query("gene == 'TERT'")["variant"].tolist() == ["promoter"] * 18


def test_a_tumour_has_the_same_events_alone_as_in_its_cohort():
    columns = ["patient", "gene", "variant"]
    alone = run(MAF.query("Tumor_Sample_Barcode == 'QX00'")).alterations[columns]
    among = run(MAF).alterations.query("patient == 'QX00'")[columns]
    assert sorted(alone["gene"]) == ["KRAS", "TERT", "TP53"]
    assert sorted(alone.to_numpy().tolist()) == sorted(among.to_numpy().tolist())
