"""Which variants and calls are drivers in their patient."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from netpathid.drivers.copy_number_events import judge_calls, judge_targets, with_companions
from netpathid.model.alterations import Assay
from netpathid.model.panels import Panels
from netpathid.reference.builtin import load_genome
from tests.drivers.toy import (
    EXOME,
    KNOWN,
    MISSENSE,
    NONE,
    NONSENSE,
    ROLES,
    SHIFT,
    empty,
    evidence,
    passengers,
    plant,
)
from validation.null_mutations import random_mutations

UNWRITTEN = {"change": "", "codon": np.nan}


def one(gene, effect, codon=np.nan, among=None, **columns):
    """The row of one tumour's one variant."""
    columns = {"change": ""} | columns if np.isnan(codon) else columns
    altered = evidence(plant(among or empty(1), gene, effect, [codon], **columns), rates=EXOME).assay.altered
    return altered[altered["gene"] == gene].iloc[-1]


@pytest.mark.parametrize(
    ("gene", "effect", "change", "reason"),
    [
        ("KRAS", MISSENSE, "G12D", "hot spot: G12"),
        ("KRAS", MISSENSE, "T74A", ""),
        ("KRAS", NONSENSE, "E49*", ""),
        # The number is a hot spot's, but the amino acid shows another transcript.
        ("KRAS", MISSENSE, "A12D", ""),
        ("EGFR", "In_Frame_Del", "E746_A750del", "hot spot: exon 19"),
        ("EGFR", MISSENSE, "P753S", ""),
        ("BRCA2", SHIFT, "S1982fs", "truncates a suppressor"),
        ("BRCA2", MISSENSE, "D1420Y", ""),
        ("VHL", MISSENSE, "P86S", "most of the gene's missense"),
        ("PPM1D", NONSENSE, "R552*", "hot spot"),
        ("PPM1D", NONSENSE, "Q100*", ""),
        ("MET", "Splice_Site", "X1010_splice", "hot spot: exon 14"),
        ("MET", "Splice_Site", "X400_splice", ""),
        ("TTN", NONSENSE, "R100*", ""),
        ("KIT", MISSENSE, "N564S", ""),
        ("EZH2", MISSENSE, "Y641F", "hot spot: Y646"),
        ("CEBPA", "In_Frame_Ins", "K313dup", "hot spot"),
        ("POLE", MISSENSE, "P286R", "hot spot"),
        ("POLE", NONSENSE, "R47*", ""),
    ],
)
def test_a_variant_is_judged_in_a_single_tumour(gene, effect, change, reason):
    codon = float(pd.Series([change]).str.extract(r"(\d+)")[0][0])
    said = one(gene, effect, codon, change=f"p.{change}")["evidence"]
    assert said.startswith(reason) and bool(said) == bool(reason)


@pytest.mark.parametrize(
    ("gene", "change", "allele"),
    [("H3-3A", "K27M", "K27M"), ("H3-3A", "K28M", "K27M"), ("KIT", "V559D", "V559D,exon 11")],
)
def test_an_allele_has_one_name_in_every_numbering_and_that_of_its_stretch(gene, change, allele):
    row = one(gene, MISSENSE, float(change[1:-1]), change=f"p.{change}")
    assert row["variant"] == allele and row["detail"].endswith(change)


def test_a_duplication_in_flt3_needs_no_place():
    assert one("FLT3", "In_Frame_Ins")["variant"] == "ITD"
    assert not one("FLT3", "In_Frame_Ins", 100.0, change="p.A100dup")["evidence"]


def test_a_panel_that_only_the_variants_show_is_as_large_as_the_real_one():
    genes = EXOME.index[:400]
    mutations = random_mutations([4] * 40, 3 * EXOME["codons"][genes], np.random.default_rng(0))

    def per_megabase(panel):
        panels = Panels(pd.Series("panel", mutations.patients), {"panel": frozenset(panel)})
        return evidence(replace(mutations, panels=panels), rates=EXOME).assay.patients["per_megabase"].mean()

    seen = set(mutations.variants["gene"])
    assert len(seen) < 150 and per_megabase(seen) == pytest.approx(per_megabase(genes), rel=0.35)


def test_a_codon_with_no_known_place_names_the_spot_and_guesses_no_amino_acid():
    assert one("KRAS", MISSENSE, 12.0, change="", position=7.0, ref="C", alt="A")["variant"] == "G12"


@pytest.mark.parametrize(
    ("gene", "effect", "places", "ref", "alt", "allele"),
    [
        ("EGFR", MISSENSE, (55259515, 55191822), "T", "G", "L858R"),
        ("KRAS", MISSENSE, (25398285, 25245351), "C", "A", "G12C"),
        ("KRAS", MISSENSE, (25398284, 25245350), "C", "T", "G12D"),
        ("BRAF", MISSENSE, (140453136, 140753336), "A", "T", "V600E"),
        ("BRAF", MISSENSE, (140453136, 140753336), "AC", "TT", "V600"),
        ("EGFR", "In_Frame_Del", (55242465, 55174772), "GGAATTAAGAGAAGC", "-", "exon 19"),
        ("ABL1", MISSENSE, (133748283, 130872896), "C", "T", "T315"),
        ("MYD88", MISSENSE, (38182641, 38141150), "T", "C", "L265P"),
        ("TERT", "5'Flank", (1295228, 1295113), "G", "A", "promoter"),
        ("TP53", "Silent", (7579312, 7675994), "C", "T", "X125_splice"),
        ("MET", "Intron", (116411850, 116771796), "A" * 30, "-", "exon 14"),
    ],
)
def test_a_hot_spot_is_named_from_its_place_in_either_build(gene, effect, places, ref, alt, allele):
    for position in places:
        row = one(gene, effect, position=position, ref=ref, alt=alt)
        assert row["variant"] == allele and row["evidence"].startswith("hot spot")


def test_without_any_place_a_missense_variant_counts_where_most_do():
    assert one("KRAS", MISSENSE)["evidence"] and not one("ERBB4", MISSENSE)["evidence"]


def test_other_changes_outside_exons_are_not_listed():
    assert evidence(
        plant(empty(1), "TERT", "5'Flank", [1], position=1295300, **UNWRITTEN)
    ).assay.altered.empty


def test_the_files_own_verdict_overrules_both_ways():
    assert one("KRAS", MISSENSE, 12, change="p.G12D", verdict="passenger")["evidence"] == ""
    assert one("TTN", MISSENSE, 100, verdict="driver")["evidence"] == "called a driver in the file"


def test_in_a_hypermutated_tumour_a_long_genes_frameshift_is_chance_but_a_hot_spot_and_the_cause_are_not():
    rates = EXOME.drop(["KMT2D", "KRAS", "MSH2"])
    quiet, busy = (passengers(burdens=[count], rates=rates) for count in (60, 4000))
    assert one("KMT2D", SHIFT, 900, quiet)["evidence"] and not one("KMT2D", SHIFT, 900, busy)["evidence"]
    assert one("KRAS", MISSENSE, 12, busy, change="p.G12D")["evidence"]
    assert one("MSH2", SHIFT, 300, busy)["evidence"]


def test_hypermutation_is_judged_by_the_size_of_what_was_sequenced():
    exomes = evidence(passengers(burdens=[60, 400, 1000], rates=EXOME), rates=EXOME).assay.patients
    assert exomes["hypermutated"].tolist() == [False, False, True]
    megabases = 3e-6 * EXOME["codons"].sum()
    assert exomes["per_megabase"].tolist() == pytest.approx(exomes["burden"] / megabases, abs=0.01)
    rates = EXOME[EXOME.index.isin(ROLES.index)]
    mutations = passengers(burdens=[5, 20, 60], rates=rates)
    panels = Panels(pd.Series("panel", mutations.patients), {"panel": frozenset(rates.index)})
    patients = evidence(replace(mutations, panels=panels), rates=EXOME).assay.patients
    assert patients["hypermutated"].tolist() == [False, False, True]


def test_a_cohort_proves_its_own_hot_spot_and_a_new_gene_counts_by_the_class_that_found_it():
    mutations = plant(
        plant(passengers(), "KDR", MISSENSE, [500] * 30 + [900]), "ALB", NONSENSE, range(10, 600, 30)
    )
    altered = evidence(plant(mutations, "ALB", MISSENSE, [55], 100)).assay.altered.astype(str)
    said = altered.query("gene in ['KDR', 'ALB'] and variant != ''").groupby(["gene", "evidence"]).size()
    assert said.to_dict() == {
        ("ALB", ""): 1,
        ("ALB", "excess of truncating variants in this cohort"): 20,
        ("KDR", ""): 1,
        ("KDR", "hot spot in this cohort"): 30,
    }


def test_a_patients_drivers_and_other_variants_of_a_gene_are_kept_apart():
    mutations = plant(plant(empty(2), "APC", MISSENSE, [1307]), "APC", NONSENSE, [1450, 876])
    assay = evidence(plant(mutations, "APC", SHIFT, [213])).assay
    assert assay.altered["detail"].tolist() == [
        "Nonsense_Mutation p.R1450H,Frame_Shift_Del p.R213H",
        "Missense_Mutation p.R1307H",
        "Nonsense_Mutation p.R876H",
    ]
    assert len(assay.events) == 2 and assay.patients["burden"].tolist() == [3, 1]
    assert evidence(mutations, NONE).assay.events.empty


def test_a_call_counts_if_it_is_focal_and_of_a_kind_that_drives_its_gene():
    calls = [
        ("ERBB2", "gain", True, 9e6, True),
        ("ERBB2", "gain", False, 5e7, False),
        ("ERBB2", "loss", True, 1e5, False),
        ("SF3B1", "gain", True, 1e5, False),
        ("PALB2", "loss", True, 1e5, True),
        ("PALB2", "loss", True, 2e7, False),
        ("PALB2", "loss", True, np.nan, True),
        ("TTN", "loss", True, 1e5, False),
        ("AHR", "gain", True, 1e5, True),
        ("CDK4", "gain", True, 1e6, True),
        ("GLI1", "gain", True, 1e6, False),
    ]
    rows = pd.DataFrame(calls, columns=["gene", "kind", "focal", "span", "counts"]).assign(
        patient="P", detail=""
    )
    aimed = pd.DataFrame(
        {"gene": ["AHR", "CDK4", "SF3B1", "PTEN"], "kind": "gain", "driver": True, "support": ""}
    )
    targets = judge_targets(aimed, KNOWN).query("driver")
    judged = judge_calls(
        Assay("", ("gain", "loss"), pd.DataFrame(), rows), KNOWN, targets, load_genome("hg19").places
    ).altered
    assert targets["gene"].tolist() == ["AHR", "CDK4"]
    assert (judged["evidence"] != "").tolist() == rows["counts"].tolist()


@pytest.mark.parametrize(("missense", "counted"), [(14, 14), (1, 0)])
def test_a_suppressor_gains_its_missense_variants_where_chance_explains_hardly_any(missense, counted):
    mutations = plant(passengers(burdens=(12,) * 100), "MEN1", NONSENSE, range(10, 600, 25))
    mutations = plant(mutations, "MEN1", MISSENSE, range(20, 600, 40)[:missense], 50)
    events = evidence(mutations).assay.events.query("gene == 'MEN1' and detail.str.endswith('H')")
    assert events["detail"].str.startswith("Missense").sum() == counted


def test_a_gene_that_is_only_listed_counts_on_a_small_panel_and_by_its_exon_anywhere():
    def said(cohort, **columns):
        columns = {"change": "", "position": np.nan} | columns
        altered = evidence(plant(cohort, "TET2", "Nonsilent", [np.nan], **columns)).assay.altered
        return altered.query("gene == 'TET2' and detail.str.startswith('Nonsilent')")["evidence"].item()

    few = empty(20)
    panel = Panels(pd.Series("myeloid", few.patients), {"myeloid": frozenset(["TET2", "NPM1", "FLT3"])})
    assert said(replace(few, panels=panel)) == "listed as mutated, without its change"
    assert said(passengers(), change="exon 3") == "listed as mutated, without its change"
    assert said(passengers()) == ""


@pytest.mark.parametrize(
    ("patients", "span", "named"), [(6, 8e5, ["CDK4", "MDM2"]), (5, 8e5, ["MDM2"]), (10, 1.2e7, ["MDM2"])]
)
def test_a_second_amplicon_in_most_of_a_targets_patients_is_named_without_its_neighbour(
    patients, span, named
):
    carriers = {"MDM2": 10, "CDK4": patients, "GLI1": patients - 1, "MYC": 10}
    rows = [(f"P{at}", gene) for gene, count in carriers.items() for at in range(count)]
    rows = pd.DataFrame(rows, columns=["patient", "gene"]).assign(kind="gain", focal=True, span=span)
    aimed = pd.DataFrame({"gene": ["MDM2"], "kind": "gain", "driver": True, "support": ""})
    assay = Assay("", ("gain", "loss"), pd.DataFrame(), rows)
    assert with_companions(aimed, assay, KNOWN, load_genome("hg19").places)["gene"].tolist() == named
