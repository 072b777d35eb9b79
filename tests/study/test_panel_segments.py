"""Segments from a gene panel, arm calls, and the extent of each amplification or deep deletion."""

import numpy as np
import pandas as pd
import pytest

from netpathid import find_drivers, find_peaks
from netpathid.model.audit import Audit
from netpathid.model.cohort import Cohort
from netpathid.model.options.peaks import PeakOptions
from netpathid.model.platform import Platform
from netpathid.model.segments import Segments
from netpathid.peaks.assay import copy_number_assay
from netpathid.peaks.cohort import find_cohort_peaks
from netpathid.peaks.panels import is_from_panel
from tests.study.test_copy_number import GENES, GENOME, LENGTHS, PANEL, PATIENTS, at, segments, study

PLACES = GENES.loc[PANEL].query("chrom != 'Y'").sort_values(["chrom", "start"])
# Segments may not overlap, as a few neighbours do.
PLACES = PLACES[~(PLACES["start"] <= PLACES.groupby("chrom", observed=True)["end"].shift())]
CENTROMERES = GENOME.chromosomes["centromere"]
ON_Q = PLACES["start"] > PLACES["chrom"].map(CENTROMERES).astype(int)
ARM = PLACES["chrom"].astype(str) + np.where(ON_Q, "q", "p")
AMPLIFIED = {"ERBB2": PATIENTS[:6], "CDK4": PATIENTS[6:11], "EGFR": PATIENTS[11:18], "MDM2": PATIENTS[18:24]}
CODELETED = PATIENTS[::2]


def panel_segments(seed=0):
    """Noisy levels of runs of panel genes. Two genes read high in most tumours, as baits can."""
    random, tables = np.random.default_rng(seed), []
    for patient in PATIENTS:
        value = pd.Series(np.where(ARM.isin(["1p", "19q"]) & (patient in CODELETED), -0.7, 0), PLACES.index)
        value[["MCL1", "FOXA1"]] += 0.45 * (random.random(2) < 0.7)
        value[[gene for gene, carriers in AMPLIFIED.items() if patient in carriers]] = 2.0
        breaks = (value.diff() != 0) | (ARM.shift() != ARM) | (random.random(len(value)) < 0.1)
        runs = PLACES.assign(value=value).groupby(breaks.cumsum())
        table = runs.agg({"chrom": "first", "start": "first", "end": "last", "value": "first"})
        tables.append(table.assign(sample=patient, value=table["value"] + random.normal(0, 0.05, len(table))))
    return pd.concat(tables)[["sample", "chrom", "start", "end", "value"]].astype({"chrom": str})


def as_segments(table):
    return Segments(table.astype({"sample": "category", "chrom": "category", "start": float, "end": float}))


def copy_number(table=None, calls=None, **options):
    names = [] if table is None else list(table["sample"].unique())
    roster = pd.DataFrame({"sample": names, "patient": names, "input": "segments", "used": True})
    matrices = {} if calls is None else {"copy_number": calls}
    cohort = Cohort("A", roster, GENOME, None if table is None else as_segments(table), matrices=matrices)
    return find_cohort_peaks(cohort, PeakOptions(**options), Platform(), 0, 1, Audit()).copy_number


def extents(table, calls=None):
    altered = copy_number_assay(copy_number(table, calls), calls).altered
    return altered.astype({"gene": str, "patient": str}).set_index(["gene", "patient"]).sort_index()


@pytest.fixture(scope="module")
def panel():
    return panel_segments()


def test_only_sparse_probes_in_genes_make_a_panel(panel):
    assert is_from_panel(as_segments(panel).table, GENOME)
    coarse_array = panel.assign(start=panel["start"] + 7_000_000, end=panel["end"] + 7_000_000)
    by_arm = PLACES.groupby(ARM).agg({"chrom": "first", "start": "first", "end": "last"})
    quiet_exome = by_arm.assign(sample="T", value=0.0)
    for other in (coarse_array, quiet_exome, segments(at("EGFR", 1.2, PATIENTS))):
        assert not is_from_panel(as_segments(other).table, GENOME)


def test_a_panels_amplified_genes_are_named_and_its_biased_baits_are_not(panel):
    results = find_drivers(panel, genome="hg19")
    named = results.drivers.query("driver").set_index("gene")["n_altered"]
    assert named.to_dict() == {gene: len(carriers) for gene, carriers in AMPLIFIED.items()}
    assert len(results.peaks) == len(AMPLIFIED)
    assert set(results.peaks["flag"]) == {""}
    assert not results.notes["text"].str.contains("markers").any()


def test_a_panel_is_read_as_published_when_that_is_asked_for(panel, tmp_path):
    assert find_peaks(panel, genome="hg19", preset="paper").genome_scores["score"].notna().all()
    find_peaks(panel, genome="hg19", gistic_files=True).save(tmp_path / "results")
    assert list((tmp_path / "results" / "gistic").glob("*/all_lesions*"))


def test_a_panels_own_calls_give_its_peaks_and_its_segments_give_the_burden(panel, tmp_path):
    calls = pd.DataFrame(0, PANEL, PATIENTS)
    for number, gene in enumerate(["ERBB2", "MYC", "EGFR"]):
        calls.loc[gene, PATIENTS[7 * number : 7 * number + 7]] = 2
    results = study(tmp_path, segments=panel, copy_number=calls)
    assert set(results.drivers.query("driver")["gene"]) == {"ERBB2", "MYC", "EGFR"}
    bases = panel["end"] - panel["start"]
    altered = (bases * (panel["value"].abs() >= 0.2)).groupby(panel["sample"]).sum()
    expected = altered / bases.groupby(panel["sample"]).sum()
    assert results.assays["burden"].tolist() == pytest.approx(expected.tolist(), abs=0.025)


def test_a_panels_codeletion_is_called_and_no_other_arm_is_significant(panel):
    found = copy_number(panel)
    for arm in ("1p", "19q"):
        assert (found.arm_calls.loc[arm, CODELETED] == -1).all()
    significant = found.arms.query("significant").set_index("arm")["frequency"]
    assert significant.to_dict() == (found.arm_calls.loc[["1p", "19q"]] == -1).mean(axis=1).to_dict()


def test_an_arm_that_a_patient_lacks_is_unknown_and_not_counted():
    table = segments([], levels={(own, "7"): 0.15 for own in PATIENTS[:10]})
    found = copy_number(table[~(table["sample"].isin(PATIENTS[20:]) & (table["chrom"] == "7"))])
    np.testing.assert_array_equal(found.arm_calls.loc["7q"], [1] * 10 + [0] * 10 + [np.nan] * 10)
    assert found.arms.query("arm == '7q' and direction == 'gain'")["frequency"].item() == 0.5
    assert not found.arm_calls.index.str.startswith("X").any()


def test_a_calls_span_is_its_width_at_half_of_its_height_above_the_arm():
    first, second, third = PATIENTS[:3]
    steps = [(50_000_001, 54_000_000, 0.3), (54_000_001, 56_000_000, 1.4), (56_000_001, 57_000_000, 1.1)]
    changes = [(first, "7", *step) for step in steps] + [(second, "7", 55_000_001, 55_500_000, 0.5)]
    table = segments([*changes, (third, "9", 21_000_001, 23_000_000, -1.5)], levels={(second, "7"): 1.0})
    found = extents(table)
    assert found.loc["EGFR", "span"].to_dict() == {first: 3_000_000, second: 500_000}
    assert found.loc["CDKN2A", "span"].to_dict() == {third: 2_000_000}
    assert found["focal"].all()


def test_in_numbers_of_copies_only_none_is_deep_and_over_twice_the_ploidy_is_amplified():
    changes = [("CDKN2A", -2), ("CDKN2A", -1), ("EGFR", 3), ("EGFR", 2)]
    table = segments([at(gene, change, [PATIENTS[place]])[0] for place, (gene, change) in enumerate(changes)])
    events = find_drivers([table.assign(value=table["value"] + 2)], genome="hg19").alterations
    assert set(events["patient"]) == {PATIENTS[0], PATIENTS[2]}


def test_segments_say_which_of_a_studys_own_calls_are_a_whole_arms():
    focal, broad, unseen, unmeasured = PATIENTS[:4]
    table = segments(at("EGFR", 1.2, [focal]), PATIENTS[:3], levels={(broad, "7"): 1.1})
    calls = pd.DataFrame(0.0, PANEL, PATIENTS[:4])
    calls.loc["EGFR"] = 2
    found = extents(table, calls).loc["EGFR"]
    assert found["focal"].to_dict() == {focal: True, broad: False, unseen: True, unmeasured: True}
    gene = GENES.loc["EGFR", "end"] - GENES.loc["EGFR", "start"] + 1
    np.testing.assert_array_equal(found["span"], [gene + 40_000, LENGTHS["7"], np.nan, gene])


def test_with_calls_alone_a_call_that_most_of_its_arm_shares_is_not_focal():
    genes = [*ARM.index[ARM == "8q"], "CDKN2A", "CDKN2B", "JAK2", "NO-SUCH-GENE"]
    calls = pd.DataFrame(0.0, genes, PATIENTS[:2])
    calls.iloc[:-4, 0] = calls.loc["MYC", PATIENTS[1]] = calls.iloc[-1, 1] = 2
    calls.loc[["CDKN2A", "CDKN2B"], PATIENTS[0]] = -2
    found = extents(None, calls)
    assert found.loc["MYC", "focal"].tolist() == [False, True]
    assert found.loc[["CDKN2A", "NO-SUCH-GENE"], "focal"].all()
    assert found.loc["NO-SUCH-GENE", "span"].isna().all()


def test_with_calls_alone_a_deletion_spans_the_run_of_genes_that_share_it():
    genes = GENES.loc[ARM.index[ARM == "12q"]].sort_values("start")
    calls = pd.DataFrame(0.0, genes.index, PATIENTS[:1])
    calls.iloc[[0, 1, 2, 4]] = -2
    spans = extents(None, calls)["span"].droplevel("patient")
    assert spans[genes.index[1]] == genes["end"].iloc[2] - genes["start"].iloc[0] + 1
    assert spans[genes.index[4]] == genes["end"].iloc[4] - genes["start"].iloc[4] + 1


def test_the_genes_of_flagged_peaks_are_told_by_direction():
    found = copy_number(segments([*at("INSR", 0.6, PATIENTS[:12], spread=0), *at("EGFR", 1, PATIENTS[:12])]))
    assert "INSR" in found.doubtful_genes()
    assert "EGFR" not in found.doubtful_genes()


def test_suppressors_with_ragged_losses_need_no_exemption_from_flags():
    lost = [change for gene in ("CDKN2A", "PTEN", "RB1", "SMAD4") for change in at(gene, -1, PATIENTS[:12])]
    found = copy_number(segments(lost, chromosomes=("9", "10", "13", "18")))
    assert found.peaks["flag"].tolist() == [""] * 4
