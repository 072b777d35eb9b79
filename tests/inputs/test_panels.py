import shutil

import numpy as np
import pandas as pd
import pytest

import netpathid
from netpathid.reference.builtin import load_roles, load_transcript_lengths
from tests.inputs.loading import CASES, load, maf, matrix, named
from tests.io.typed import audited, said

KNOWN = sorted(set(load_roles().index) & set(load_transcript_lengths().index))
OTHERS = load_transcript_lengths().index.difference(KNOWN).tolist()
PANEL = KNOWN[:400:2] + OTHERS[::130]


def scattered(samples, genes, each, seed=0):
    lengths = load_transcript_lengths()[genes].clip(upper=10_000)
    hit = np.random.default_rng(seed).choice(genes, each * len(samples), p=lengths / lengths.sum())
    return maf(np.repeat(samples, each), hit)


def panels_of(*tables, **options):
    """Genes by patients, for those on a panel."""
    panels = load(pd.concat(tables), **options).cohorts["cohort"].mutations.panels
    if panels is None:
        return None
    genes = pd.Index(sorted(frozenset().union(*panels.genes.values())))
    covered, columns = panels.coverage(genes, panels.of.index)
    return pd.DataFrame(covered[:, columns], genes, panels.of.index)


@pytest.mark.parametrize(
    ("patients", "genes"), [(8, PANEL), (300, PANEL), (300, OTHERS[::40]), (50, KNOWN[:6])]
)
def test_a_panel_is_recognised(patients, genes):
    table = scattered(named("s", patients), genes, 6)
    panels = panels_of(table)
    assert set(panels.index) == set(table["Hugo_Symbol"])
    assert panels.shape[1] == patients and panels.all(axis=None)


def test_a_few_patients_with_variants_in_known_genes_alone_are_no_exomes():
    table = maf(named("s", 11), ["ALK"] * 8 + ["ATRX", "NRAS", "PTPN11"])
    assert len(panels_of(table)) == 4


@pytest.mark.parametrize(("patients", "each"), [(3, 5), (20, 3), (200, 10), (200, 200)])
def test_exomes_are_not_taken_for_a_panel_however_quiet(patients, each):
    samples = named("s", patients)
    assert panels_of(scattered(samples, KNOWN + OTHERS, each), scattered(samples, KNOWN[:8], 1)) is None


def test_versions_and_exomes_are_told_apart_where_names_and_variants_agree():
    old, new, same = ([f"P-{version}{n}-{version}" for n in range(500)] for version in ("v1", "v2", "v3"))
    panels = panels_of(scattered(old, PANEL[:200], 6), scattered(new + same, PANEL, 6))
    assert panels[new + same].all(axis=None) and panels.filter(PANEL[:200], axis=0)[old].all(axis=None)
    assert panels.reindex(PANEL[200:], fill_value=False)[old[0]].mean() < 0.25
    panels = panels_of(scattered(old, PANEL, 6), scattered(new, KNOWN + OTHERS, 50))
    assert set(panels.columns) == set(old) and set(panels.index) <= set(PANEL)


def test_given_panels_overrule_the_data():
    exomes = pd.DataFrame({"sample": named("s", 50), "panel": "WES"})
    assert panels_of(scattered(named("s", 50), PANEL, 6), panels=exomes) is None


def test_panels_apply_to_copy_number_calls():
    results = netpathid.run_study(CASES / "panels", threads=1)
    gains = results.events.query("kind == 'gain'")
    assert dict(zip(gains["gene"], gains["assayed"], strict=True)) == {"CDK4": 30, "EGFR": 30, "MYC": 30}
    assert results.modules.empty


def test_the_mutations_panel_holds_for_calls_unless_they_reach_beyond_it():
    samples = named("s")
    panels = pd.DataFrame({"sample": samples, "genes": "TP53,EGFR,PTEN"})
    inputs = load([maf(samples), matrix(samples)], panels=panels)
    assert inputs.cohorts["cohort"].copy_number.count(axis=1).to_dict() == {
        "EGFR": 4,
        "MDM2": 0,
        "PTEN": 4,
        "TP53": 4,
    }
    assert "4 copy-number calls are off their panels" in said(inputs.audit)
    wider = load([maf(samples), matrix(samples)], panels=panels.assign(genes="TP53"))
    assert wider.cohorts["cohort"].copy_number.notna().all(axis=None)


def study(tmp_path, name):
    return shutil.copytree(CASES / "measured" / name, tmp_path / "toy")


def sizes(folder):
    """How many patients are on a panel of each size, where 0 stands for every gene."""
    mutations = load(folder).cohorts["toy"].mutations
    panels = mutations.panels
    return (
        panels.of.map(panels.genes)
        .map(len)
        .reindex(mutations.patients, fill_value=0)
        .value_counts()
        .to_dict()
    )


def rewrite(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_carriers_off_their_panel_make_no_difference_between_centres():
    results = netpathid.run_study(CASES / "measured/off_panel_false_difference", compare="CENTRE", threads=1)
    assert (results.contrasts["p"] > 0.5).all()
    assert results.drivers.set_index("gene").loc["PIK3CA", ["n_altered", "n_assayed"]].tolist() == [6, 30]
    assert (results.audit["reason"] == "PIK3CA is off their panel").sum() == 6
    assert "off their patients' panels, such as PIK3CA (6)" in " ".join(results.notes["text"])


def test_a_call_off_its_panel_is_not_assayed_either():
    samples = named("s", 30)
    calls = matrix(samples).assign(s1=(0, 1, -2, 2))
    inputs = load([maf(samples), calls], panels=pd.DataFrame({"sample": samples, "genes": "TP53,EGFR,PTEN"}))
    assert inputs.cohorts["cohort"].copy_number.loc["MDM2"].isna().all()
    assert audited(inputs.audit, "dropped") == {"s1": "its copy-number call in MDM2 is off its panel"}


@pytest.mark.parametrize(
    ("listed", "mutated"), [("MLL2", "KMT2D"), ("KMT2D", "MLL2"), ("MLL4,KMT2D", "KMT2B"), ("KMT2B", "MLL4")]
)
def test_a_renamed_gene_stays_on_its_panel(listed, mutated):
    panels = pd.DataFrame({"sample": ["a", "b"], "genes": f"TP53,{listed}"})
    variants = load(maf(["a", "b"], [mutated, "KRAS"]), panels=panels).cohorts["cohort"].mutations.variants
    assert variants["patient"].tolist() == ["a"]


@pytest.mark.parametrize("name", ["data_gene_panel_P1.txt", "targets.tsv", "reference/assay.txt"])
def test_a_meta_files_panel_is_used_whatever_its_file_is_called(tmp_path, name):
    folder = study(tmp_path, "meta_gene_panel_ignored")
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / "data_gene_panel_P1.txt").rename(folder / name)
    results = netpathid.find_drivers(folder, threads=1)
    assert results.assays["panel"].tolist() == ["38 genes"] * 12
    assert "not used" not in " ".join(results.notes["text"])


def test_a_studys_only_panel_is_used_if_the_variants_keep_to_it(tmp_path):
    folder = study(tmp_path, "meta_gene_panel_ignored")
    rewrite(folder / "meta_mutations.txt", "gene_panel: P1", "")
    assert sizes(folder) == {38: 12}


@pytest.mark.parametrize("line", ["", "QX00\tNA\n"])
def test_a_sample_that_the_matrix_passes_over_is_no_exome_for_that(tmp_path, line):
    folder = study(tmp_path, "off_panel_false_difference")
    rewrite(folder / "data_gene_matrix.txt", "QX00\tP1\n", line)
    assert sizes(folder) == {38: 30, 32: 30}
    others = "".join(f"{gene}\t1\t5\tC\tT\tMissense_Mutation\tp.A1T\tQX00\n" for gene in OTHERS[:30])
    rewrite(folder / "data_mutations.txt", "QX00\nTP53", f"QX00\n{others}TP53")
    assert sizes(folder) == {38: 29, 32: 30, 0: 1}


def test_a_panel_without_a_file_is_no_exome(tmp_path):
    folder = study(tmp_path, "off_panel_false_difference")
    (folder / "data_gene_panel_P2.txt").unlink()
    assert max(sizes(folder)) == 38 and min(sizes(folder)) > 30
    assert "No file defines panel P2" in said(load(folder).audit)


def test_a_clinical_column_names_the_panels(tmp_path):
    folder = study(tmp_path, "off_panel_false_difference")
    (folder / "data_gene_matrix.txt").unlink()
    for old, new in (("CENTRE", "GENE_PANEL"), ("north", "P1"), ("south", "P2")):
        rewrite(folder / "data_clinical_sample.txt", old, new)
    assert sizes(folder) == {38: 30, 32: 30}


def test_the_matrix_lists_the_sequenced_where_no_case_list_does(tmp_path):
    folder = study(tmp_path, "off_panel_false_difference")
    shutil.rmtree(folder / "case_lists")
    rewrite(folder / "data_gene_matrix.txt", "QX00\t", "quiet\tP1\nunsequenced\tNA\nQX00\t")
    assert sizes(folder) == {38: 31, 32: 30}


def test_panels_among_exomes_are_found_under_any_names():
    samples = np.random.default_rng(0).permutation(named("s", 160))
    panels = panels_of(scattered(samples[:100], PANEL, 5), scattered(samples[100:], KNOWN + OTHERS, 50))
    assert set(panels.columns) <= set(samples[:100]) and panels.shape[1] >= 85


def test_a_panel_that_is_found_has_the_promoter_of_tert():
    table = scattered(named("s", 50), [gene for gene in PANEL if gene != "TERT"], 6)
    assert "TERT" in panels_of(table, maf(["s1"], "TERT").assign(Variant_Classification="5'Flank")).index
