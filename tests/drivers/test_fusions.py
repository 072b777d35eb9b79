"""Which fusions are drivers, and of which gene."""

import numpy as np
import pandas as pd
import pytest

from netpathid.drivers.fusion_evidence import fusion_evidence
from netpathid.model.cohort import Fusions
from netpathid.reference.builtin import load_genome
from tests.contrasts.toy import assay
from tests.drivers.toy import KNOWN, NONE

PLACES = load_genome("hg19").gene_spans.astype({"gene": str}).drop_duplicates("gene").set_index("gene")
PATIENTS = pd.Index([f"P{number:03}" for number in range(200)])


def fusions(pairs, patients=None, **columns):
    rows = pd.DataFrame([pair.split("::") for pair in pairs], columns=["five", "three"], dtype=str)
    rows["patient"] = PATIENTS[: len(rows)] if patients is None else patients
    return rows.assign(**{"ordered": True, "frame": "", "dna": False, "verdict": ""} | columns)


def by_chance(seed, count=400):
    random, lengths = np.random.default_rng(seed), PLACES["end"] - PLACES["start"]
    genes = random.choice(PLACES.index, (count, 2), p=lengths / lengths.sum())
    return fusions(map("::".join, genes), random.choice(PATIENTS, count))


def judge(*rows, known=KNOWN, copy_number=None):
    return fusion_evidence(
        Fusions(pd.concat(rows, ignore_index=True), PATIENTS), PLACES, known, 0.1, copy_number
    )


@pytest.mark.parametrize(
    ("pair", "columns", "drivers"),
    [
        ("TMPRSS2::ERG", {"frame": "out"}, ["ERG"]),
        ("RARA::PML", {}, ["RARA"]),
        ("RARA::TTN", {}, []),
        ("EWSR1::FLI1", {}, ["FLI1"]),
        ("EWSR1::WT1", {}, ["EWSR1"]),
        ("FGFR3::TACC3", {}, ["FGFR3"]),
        ("TACC3::FGFR3", {}, []),
        ("TTC3::ALK", {}, ["ALK"]),
        ("TTC3::ALK", {"frame": "out"}, []),
        ("ALK::TTC3", {}, []),
        ("ALK::TTC3", {"ordered": False}, ["ALK"]),
        ("ALK::", {"ordered": False}, ["ALK"]),
        ("::ALK", {"frame": "none"}, []),
        ("FGFR2::", {"frame": "none", "dna": True}, ["FGFR2"]),
        ("TTC3::ALK", {"frame": "none", "dna": True}, []),
        ("EML4::ALK", {"frame": "none", "dna": True}, ["ALK"]),
        ("FLT3::FLT3", {"frame": "in"}, ["FLT3"]),
        ("EGFR::EGFR", {"frame": "in", "dna": True}, ["EGFR"]),
        ("EGFR::EGFR", {"dna": True}, []),
        ("EGFR::EGFR", {"frame": "out"}, []),
        ("ALK::EML4", {"dna": True}, ["ALK"]),
        ("ALK::EML4", {}, ["ALK"]),
        ("IGH::FGFR3", {}, ["FGFR3"]),
        ("CLIP4::ALK", {}, []),
        ("IGH::MYC", {}, ["MYC"]),
        ("PTEN::PTEN", {"dna": True}, ["PTEN"]),
        ("PTEN::TTC3", {}, []),
        ("EML4::ALK", {"verdict": "passenger"}, []),
        ("TP63::TTC3", {"verdict": "driver"}, ["TP63"]),
    ],
)
def test_a_fusion_counts_for_its_driver_partner(pair, columns, drivers):
    assert judge(fusions([pair], **columns)).assay.events["gene"].tolist() == drivers


def test_a_drivers_partner_is_not_of_unknown_significance():
    assert judge(fusions(["EWSR1::FLI1"])).assay.altered["gene"].tolist() == ["FLI1"]


def test_an_unusual_partner_does_not_count_in_an_amplicon():
    amplified = assay(pd.DataFrame({"BRAF": [True, False]}, PATIENTS[:2]), kind="gain")
    events = judge(fusions(["TTC3::BRAF"] * 2), copy_number=amplified).assay.events
    assert events[["patient", "detail", "variant"]].to_numpy().tolist() == [["P001", "TTC3::BRAF", "TTC3"]]


def test_a_known_fusion_that_recurs_is_significant_and_its_partner_is_not():
    found = judge(by_chance(0), fusions(["TMPRSS2::ERG"] * 4))
    assert found.support.query("driver")[["gene", "support"]].to_numpy().tolist() == [
        ["ERG", "fused with TMPRSS2"]
    ]
    assert "TMPRSS2" in found.doubted["fusion"]


def test_an_unlisted_pair_is_a_candidate_if_it_recurs_and_closeness_does_not_explain_it():
    planted = fusions(["TTC3::AHR"] * 4 + ["ALB::AFP"] * 20 + ["TG::APOB"] * 3)
    assert judge(by_chance(1), planted).support.query("driver")["gene"].tolist() == ["AHR"]
    assert judge(fusions(["PML::RARA"] * 9), known=NONE).support.query("driver")["gene"].tolist() == ["RARA"]


def test_fusions_at_random_seldom_give_a_driver():
    assert sum(judge(by_chance(seed)).support["driver"].any() for seed in range(20)) <= 2


def test_a_cohort_without_a_fusion_was_still_assayed():
    found = judge(fusions([]))
    assert found.support.empty and found.assay.events.empty and len(found.assay.patients) == 200
