"""Who counts in a share."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from netpathid.model.alterations import Alterations
from tests.contrasts.toy import assay, first

# Eighty were sequenced, sixty have copy number, and thirty have RNA.
COHORT = Alterations(
    [
        assay(first(A=20, B=10)[:80]),
        assay(first(A=30, C=5, D=8)[:60], kind="loss"),
        assay(first(B=15, E=6)[:30], kind="fusion"),
    ]
)


def share(alterations, genes, **options):
    status = alterations.status(list(genes), **options)
    return np.nansum(status), np.isfinite(status).sum()


def test_a_share_is_of_those_who_had_each_assay_that_shows_the_feature_altered():
    assert share(COHORT, "A") == (30, 60)
    assert share(COHORT, "A", kinds=["mutation"]) == (20, 80)
    assert share(COHORT, "AB") == (30, 30)
    assert share(COHORT, "E") == (6, 30)


def test_patients_without_rna_count_in_a_process_that_no_fusion_touches():
    assert share(COHORT, "AC") == (30, 60)


def test_a_rare_fusion_does_not_leave_a_process_to_the_few_with_rna():
    def cohort(with_rna, fused):
        return Alterations([assay(first(A=80)), assay(first(B=fused)[:with_rna], kind="fusion")])

    assert share(cohort(20, 1), "AB") == (80, 100)
    assert share(cohort(20, 5), "AB") == (20, 20)
    assert share(cohort(60, 1), "AB") == (60, 60)


def test_nor_does_a_fusion_in_a_patient_who_was_not_sequenced():
    cohort = Alterations([assay(first(A=20)[10:]), assay(first(B=5)[:15], kind="fusion")])
    assert share(cohort, "AB") == (10, 90)


def test_a_process_needs_its_mutations_even_if_none_was_seen():
    cohort = Alterations([assay(first(A=20)[:40]), assay(first(C=5, D=8), kind="loss")])
    assert share(cohort, "C") == (5, 100)
    assert share(cohort, "CD") == (8, 40)
    assert share(cohort, "XY") == share(cohort, "X") == (0, 40)


def test_a_panel_speaks_for_a_process_unless_it_lacks_a_gene_that_matters():
    panels = {"all": frozenset("ABC"), "no B": frozenset("AC"), "no C": frozenset("AB")}
    own = assay(first(A=40, B=10, C=1), panel=["all"] * 50 + ["no B"] * 20 + ["no C"] * 30, panels=panels)
    assert share(Alterations([own]), "ABC") == (40, 80)
    assert share(Alterations([own]), "B") == (10, 80)


@pytest.mark.parametrize("sizes", [(100, 100, 100), (80, 60, 30), (30, 100, 20), (100, 45, 10)])
def test_many_genes_at_once_have_the_status_that_each_has_alone(sizes):
    random, genes, assays = np.random.default_rng(0), pd.Index([f"G{number}" for number in range(60)]), []
    for kind, size in zip(("mutation", "loss", "fusion"), sizes, strict=True):
        on_panel = (np.arange(size) % 5 < 3) & (kind == "mutation")
        altered = random.random((size, 60)) < random.choice([0, 0.03, 0.7], 60)
        altered[on_panel, 1::2] = False
        table, panel = pd.DataFrame(altered, first(A=0).index[:size], genes), np.where(on_panel, "half", "")
        assays.append(assay(table, kind=kind, panel=panel, panels={"half": frozenset(genes[::2])}))
    cohort = Alterations(assays)
    genes = pd.Index(cohort.events["gene"].unique())
    codes, known = cohort.by_gene(genes)
    np.testing.assert_array_equal(np.where(known, codes > 0, np.nan), [cohort.status([own]) for own in genes])
    fused = codes >> list(cohort.kinds).index("fusion") & 1
    np.testing.assert_array_equal(fused, cohort.stack([(gene, "fusion") for gene in genes])[0])


def test_changes_of_unknown_significance_are_in_no_share_until_they_are_made_to_count():
    own = assay(first(A=20, B=10))
    cohort = Alterations([replace(own, altered=own.altered.assign(evidence=""))])
    assert share(cohort, "AB") == (0, 100) and cohort.events.empty
    assert share(cohort.counting([("B", "mutation")], "chosen"), "AB") == (10, 100)
    changes = cohort.changes(pd.DataFrame({"gene": ["A", "A"], "kind": ["mutation", "up"]}))
    assert changes.to_numpy().tolist() == [[20, 100]]
    assert len(cohort.tables(["A"])["unknown_significance"]) == 20
