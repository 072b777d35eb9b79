import pandas as pd
import pytest

import netpathid
from netpathid.model.errors import InputError
from tests.inputs.loading import expression, load, maf, named, outcomes, save
from tests.io.test_fusions import ARRIBA, EML4_ALK
from tests.io.typed import said, typed

A, B = named("a"), named("b")


def fused(samples, **columns):
    return pd.DataFrame({"sample": samples, "fusion": "EML4::ALK"} | columns)


def shares(inputs):
    """Each cohort's patients with a fusion, and those that were assayed."""
    return {
        name: (cohort.fusions.rows["patient"].tolist(), cohort.fusions.patients.tolist())
        for name, cohort in inputs.cohorts.items()
    }


def test_a_bare_table_takes_its_denominator_from_the_other_files(tmp_path):
    mutations, table, rna, clinical = save(
        tmp_path, A_maf=maf(A), f_tsv=fused(["a1"]), rna_tsv=expression(A[:3]), c_tsv=outcomes(A)
    )
    inputs = load([mutations, table])
    assert shares(inputs) == {"A": (["a1"], A)}
    assert "all samples that were sequenced count" in said(inputs.audit)
    assert shares(load([mutations, table, rna, clinical])) == {"A": (["a1"], A[:3])}
    with pytest.raises(InputError, match=r"only the samples with a fusion.*--fusion-samples"):
        load([table])
    assert shares(load([table], fusion_samples=clinical)) == {"f": (["a1"], A)}
    assert shares(load([mutations], fusions=table)) == {"A": (["a1"], A)}


def test_a_patient_without_a_file_was_not_assayed_and_one_with_an_empty_file_was(tmp_path):
    texts = {"a1.fusions": EML4_ALK, "a2.fusions": "", "a2.fusions.discarded": EML4_ALK, "a9.fusions": ""}
    files = [typed(tmp_path / "rna" / f"{name}.tsv", ARRIBA + text) for name, text in texts.items()]
    for given in (files, [tmp_path / "rna"]):
        assert shares(load([*save(tmp_path, A_maf=maf(A)), *given])) == {"A": (["a1"], ["a1", "a2", "a9"])}


def test_a_pooled_table_and_its_list_of_samples_join_each_cohort(tmp_path):
    others = named("c", 20)
    first, second, *pooled = save(
        tmp_path,
        A_maf=maf(A),
        B_maf=maf(B),
        all_fusions_tsv=fused(["a1", "b2", *others]),
        all_samples_tsv=pd.DataFrame({"sample": [*A[:3], *B[1:], *others], "cancer": "any"}),
    )
    assert shares(load([first, second, *pooled])) == {"A": (["a1"], A[:3]), "B": (["b2"], B[1:])}
    assert shares(load([first, *pooled])) == {"A": (["a1"], A[:3])}
    assert shares(load([first, second], fusions=pooled[0])) == {"A": (["a1"], A), "B": (["b2"], B)}


def test_fusions_are_those_of_the_patients_chosen_tumour(tmp_path):
    dna = ["TCGA-AA-0001-01A-11D", "TCGA-AA-0001-06A-11D", "TCGA-AA-0002-01A-11D", "TCGA-AA-0003-01A-11D"]
    rna = ["TCGA-AA-0001-06A-11R", "TCGA-AA-0002-01A-21R", "TCGA-AA-0003-11A-11R"]
    ((with_fusion, assayed),) = shares(load(save(tmp_path, A_maf=maf(dna), f_tsv=fused(rna)))).values()
    assert (with_fusion, len(assayed)) == (["TCGA-AA-0002"], 3)


def test_a_mafs_fusion_rows_are_no_variants(tmp_path):
    rows = maf(["a1", "a1", "a2", "a3"], ["ALK", "EML4", "TP53", "NKX2-1"]).assign(
        Variant_Classification=["Fusion", "Fusion", "Missense_Mutation", "Fusion"],
        Protein_Change=["EML4-ALK fusion", "EML4-ALK fusion", "R175H", "NKX2-1-intragenic"],
        ONCOGENIC=["Oncogenic", "", "", ""],
    )
    (path,) = save(tmp_path, A_maf=rows)
    cohort = load([path]).cohorts["A"]
    assert cohort.mutations.variants["gene"].tolist() == ["TP53"]
    assert cohort.mutations.patients.tolist() == cohort.fusions.patients.tolist() == A[:3]
    assert cohort.fusions.rows[["patient", "five", "three", "verdict"]].to_numpy().tolist() == [
        ["a1", "EML4", "ALK", "driver"],
        ["a3", "NKX2-1", "NKX2-1", ""],
    ]
    assert netpathid.check_files(path).files["contents"][0].endswith("; 2 fusions")


@pytest.mark.parametrize(
    ("listed", "panels", "assayed"),
    [("a1", None, A), ("a1  a2", None, A[:2]), ("a1", ["WES", "NA", "WES", "WES"], ["a1", "a3", "a4"])],
)
def test_a_studys_lists_say_who_was_assayed_unless_they_repeat_the_fusions(tmp_path, listed, panels, assayed):
    table = pd.DataFrame({"Sample_Id": ["a1"], "Site1_Hugo_Symbol": "EML4", "Site2_Hugo_Symbol": "ALK"})
    save(tmp_path, data_mutations_txt=maf(A), data_sv_txt=table)
    typed(tmp_path / "case_lists/cases_sv.txt", f"stable_id: toy_sv\ncase_list_ids: {listed}")
    if panels:
        matrix = pd.DataFrame({"SAMPLE_ID": A, "mutations": "WES", "structural_variants": panels})
        save(tmp_path, data_gene_matrix_txt=matrix)
    assert list(shares(load([tmp_path])).values()) == [(["a1"], assayed)]


def test_check_describes_fusions(tmp_path):
    checked = netpathid.check_files(save(tmp_path, A_maf=maf(A), f_tsv=fused(A[:2])))
    assert checked.usable
    assert checked.files.loc[1, ["kind", "samples", "genes", "contents"]].tolist() == [
        "fusions",
        2,
        2,
        "2 fusions in 2 samples; it does not list who else was assayed",
    ]


def test_real_studies(data):
    ((with_fusion, assayed),) = shares(load([data / "studies/acbc_mskcc_2015"])).values()
    assert (len(with_fusion), len(assayed)) == (10, 12)


def test_a_column_of_fusions_that_is_compared_is_a_label(tmp_path):
    labels = fused(A, fusion=["EWSR1-FLI1", "EWSR1-FLI1", "EWSR1-ERG", "EWSR1-ERG"])
    cohort = load(save(tmp_path, A_maf=maf(A), f_tsv=labels), compare="fusion").cohorts["A"]
    assert (cohort.fusions, cohort.clinical["fusion"].nunique()) == (None, 2)


@pytest.mark.parametrize(("positive", "described"), [(4, False), (12, True)])
def test_patients_whose_only_change_is_a_fusion_stay_in_the_cohort(tmp_path, positive, described):
    fusions = ["a1", *named("f", positive)]
    tables = {"A_maf": maf(A), "f_tsv": fused(fusions)}
    tables |= {"c_tsv": outcomes([*A, *fusions[1:]])} if described else {}
    assert shares(load(save(tmp_path, **tables))) == {"A": (sorted(fusions), sorted({*A, *fusions}))}
