import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad

import netpathid
from netpathid import find_drivers, find_peaks
from netpathid.drivers.targets import Prior, aimed_chances, name_targets
from netpathid.model.alterations import Assay
from netpathid.model.gene_order import gene_order
from netpathid.reference.builtin import load_established, load_genome, load_roles
from netpathid.validate.nulls import move_peaks

GENOME = load_genome("hg19")
ORDER = gene_order(GENOME, tuple(map(str, range(1, 23))))
PRIOR = Prior(load_roles(), load_established())
AIMED = {"EGFR": "gain", "MDM2": "gain", "PDGFRA": "gain", "MYC": "gain", "CDKN2A": "loss", "PTEN": "loss"}


def given(directions, shift=0):
    """A narrow, strong peak at each gene."""
    genes = GENOME.genes.set_index("gene").loc[list(directions)]
    columns = {
        "chrom": genes["chrom"],
        "wide_start": genes["start"] + shift,
        "wide_end": genes["end"] + shift,
    }
    return pd.DataFrame(columns).assign(cohort="A", direction=list(directions.values()), q=1e-20)


def peaks_at(directions, shift=0):
    return find_peaks([], peaks=given(directions, shift).reset_index(drop=True), genome="hg19").peaks


@pytest.fixture(scope="module")
def peaks():
    return peaks_at(AIMED)


def named(peaks, prior=PRIOR, assay=None):
    return set(name_targets(peaks, ORDER, prior, assay).query("driver")["gene"])


def test_one_peak_by_hand():
    # Half of the prior is at 0, and the other half has a mean share of 1/2: the prior odds are 1 to 3.
    assert aimed_chances(np.array([12.0]), np.ones(1)) == pytest.approx([0.8])


def test_the_chances_agree_with_integration():
    ratios, strength = np.array([30, 8, 0.5, 0, 2]), np.array([4, 1, 1, 0.3, 2])

    def weigh(share, peak=None):
        prior = share * strength / (share * strength + 1 - share)
        terms = prior * ratios + 1 - prior
        return terms.prod() * (1 if peak is None else (prior * ratios / terms)[peak])

    expected = [quad(weigh, 0, 1, (peak,))[0] / (1 + quad(weigh, 0, 1)[0]) for peak in range(5)]
    assert aimed_chances(ratios, strength) == pytest.approx(expected, abs=2e-3)


def test_given_peaks_name_their_genes_and_close_equals(peaks):
    assert set(peaks["target"]) == {"EGFR", "MDM2", "PDGFRA,KIT", "MYC", "CDKN2A,CDKN2B", "PTEN"}


def test_a_gene_beside_its_peak_is_named_and_a_far_one_is_not():
    assert "MYC" in named(peaks_at(AIMED, shift=600_000))
    assert not named(peaks_at(AIMED, shift=2_000_000))


def test_a_gene_whose_role_is_against_the_direction_is_not_named():
    assert "KRAS" not in named(peaks_at(AIMED | {"KRAS": "loss"}))


def test_a_fitting_role_alone_names_no_gene_among_many():
    peaks = peaks_at(AIMED | {"RET": "gain"})
    assert named(peaks) - named(peaks.assign(n_genes=26)) == {"RET"}


def test_a_mutated_driver_is_favoured_even_if_it_is_not_known():
    peaks = peaks_at(AIMED | {"AHR": "gain"})
    assert named(peaks, Prior(PRIOR.roles, PRIOR.established, ["AHR"])) - named(peaks) == {"AHR"}


def test_a_neighbour_that_fewer_patients_have_is_not_named(peaks):
    carriers = {"PDGFRA": 20, "KIT": 8, "EGFR": 10, "MYC": 2}
    rows = [(f"P{number}", gene, "gain") for gene, count in carriers.items() for number in range(count)]
    patients = pd.DataFrame({"panel": ""}, [f"P{number}" for number in range(100)])
    assay = Assay("copy number", ("gain",), patients, pd.DataFrame(rows, columns=["patient", "gene", "kind"]))
    assert named(peaks, assay=assay) == {"PDGFRA", "EGFR"}


@pytest.mark.parametrize("among_genes", [False, True])
def test_moved_peaks_name_nothing(peaks, among_genes):
    generator, many = np.random.default_rng(0), pd.concat([peaks] * 3, ignore_index=True)
    assert sum(bool(named(move_peaks(many, ORDER, generator, among_genes))) for _ in range(20)) <= 1


def test_without_known_genes_narrow_strong_peaks_are_only_candidates():
    peaks = given({"EGFR": "gain", "FHIT": "loss"}).reset_index(drop=True)
    drivers = find_drivers([], peaks=peaks, genome="hg19", known_genes="none").drivers
    assert drivers[["gene", "driver", "known"]].to_numpy().tolist() == [["EGFR", False, False]]


def test_amplicons_that_are_neighbours_on_a_panel_are_both_named():
    genes = ["ALK", "APC", "ATM", "BRAF", "CDK4", "EGFR", "KIT", "KRAS", "MDM2", "MYC", "NF1", "RB1", "TP53"]
    calls = pd.DataFrame(0, pd.Index(genes, name="Hugo_Symbol"), [f"P{number}" for number in range(30)])
    calls.loc[["CDK4", "MDM2"], calls.columns[2:]] = 2
    results = netpathid.run_study([calls.reset_index()], gene_sets="core")
    assert sorted(results.drivers.query("driver")["gene"]) == ["CDK4", "MDM2"]
