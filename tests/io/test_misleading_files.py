"""Ordinary files in which one sign points to the wrong layout, scale or kind."""

import shutil
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from netpathid import InputError, check_files
from netpathid.inputs.arguments import study_of_arguments
from netpathid.io.expression import read_expression
from netpathid.io.file_kinds import recognise
from netpathid.io.gene_sets import read_gene_sets
from netpathid.io.manifest import describe_run
from netpathid.io.markers import read_germline
from netpathid.io.matrices import read_alterations, read_gene_calls
from netpathid.io.networks import read_network
from netpathid.io.segments.reader import read_segments
from netpathid.io.table.reader import Column, open_table
from netpathid.model.audit import Audit
from netpathid.model.options.study import Study
from tests.io.typed import audited, typed

CASES = Path(__file__).parents[1] / "cases"


def test_a_name_that_starts_with_a_hash_is_a_sample():
    assert check_files((CASES / "hash-names").iterdir()).files["samples"].tolist() == [3, 3]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#A1  5\n#A2  6\n# a note  7\n#end", ["#A1", "#A2"]),
        ("#Name  Sex\n#1  1\nsample  sex\n#first  male\nb  female\n#note", ["#first", "b"]),
        ("# a list\n#A1\nA2\n#A3", ["#A1", "A2", "#A3"]),
    ],
)
def test_comments_are_told_from_names(tmp_path, text, expected):
    table = open_table(typed(tmp_path / "a.txt", text), [Column("sample")])
    assert table.read_text().iloc[:, 0].tolist() == expected


@pytest.mark.parametrize(
    "caller", ["ichorcna", "gatk", "facets", "ascat", "sarek", "sarek/ascat", "sarek/cnvkit"]
)
def test_a_callers_folder_gives_its_two_tumours(names, caller):
    folder, audit = CASES / "callers" / caller, Audit()
    assert recognise(folder, names) == "segments"
    segments = read_segments(folder, audit)
    assert (segments.samples, len(segments.table)) == (["TA", "TB"], 12)
    assert segments.table["value"].max() in (0.9, 1)
    assert len(audited(audit, "dropped")) == len({path.name for path in folder.rglob("*.*")}) - 2


def test_one_negative_copy_number_changes_only_its_segment():
    clean, odd = (
        read_segments(CASES / "scale" / f"{name}.hg19.seg", Audit()).table["value"]
        for name in ("copies", "one-negative")
    )
    assert (clean != odd).sum() == 1
    assert odd.max() == pytest.approx(1.2, abs=0.001)


def test_excels_own_encoding_is_named():
    (problem,) = check_files((CASES / "encodings").iterdir()).problems
    assert "excel-cp1252.csv, line 2" in problem
    assert "Windows-1252" in problem


def test_calls_on_a_row_each(names, tmp_path):
    path = study_of_arguments(CASES / "listed-calls").cohorts["listed-calls"].copy_number
    assert recognise(path, names) == "copy_number"
    calls = read_gene_calls(path, names, Audit())
    assert (calls.shape, (calls.loc["EGFR"] == 2).sum(), (calls.loc["CDKN2A"] == -2).sum()) == ((2, 12), 5, 6)
    changes = "Hugo_Symbol  Sample_Id  Value\nEGFR  a  2\nPTEN  b  -2"
    calls = read_gene_calls(typed(tmp_path / "a.txt", changes), names, Audit())
    assert calls.to_numpy().tolist() == [[2, 0], [0, -2]]
    calls = read_gene_calls(typed(tmp_path / "a.txt", changes + "\nERBB1  a  1\nERBB1  b  1"), names, Audit())
    assert calls.to_numpy().tolist() == [[2, 1], [0, -2]]


def test_a_studys_unused_and_hidden_files(tmp_path):
    folder = shutil.copytree(CASES / "listed-calls", tmp_path / "study")
    for name in ("._data_gene_panel_PA.txt", "._meta_cna.txt", "~$meta_cna.txt", "~$data_cna.txt"):
        (folder / name).write_bytes(b"\0\5\26\7")
    typed(folder / "data_gene_panel_matrix.txt", "SAMPLE_ID  mutations\nT01  PA")
    typed(folder / "data_gene_panel_PA.txt", "stable_id: PA\ngene_list: TP53  PTEN")
    typed(folder / "data_linear_cna.txt", "Sample_Id  Site1_Hugo_Symbol\nT01  ALK")
    typed(folder / "meta_rppa.txt", "datatype: LOG2-VALUE\ndata_filename: data_rppa.txt")
    checked = check_files(folder)
    assert checked.usable
    assert set(checked.audit.query("kind == 'file'")["item"]) == {"data_linear_cna.txt", "data_rppa.txt"}


def test_maftools_matrix_of_words(names):
    paths = sorted((CASES / "word-matrix").iterdir())
    assert [recognise(path, names) for path in paths] == ["alterations"] * 2
    pd.testing.assert_frame_equal(*(read_alterations(path, names, Audit()) for path in paths))


WORDS = {
    "R, no last sample": "s1  s2  s3\nTP53  Multi_Hit  0  ~\nEGFR  ~  Amp  ~",
    "ComplexHeatmap": "Case.ID  TP53  EGFR\ns1  MUT;HOMDEL;  ~\ns2  ~  AMP;\ns3  ~  ~",
    "pivoted": "gene  s1  s2  s3\nTP53  missense  NA  NA\nEGFR  NA  snv;indel  NA",
    "truth": "gene  Entrez  s1  s2  s3\nTP53  7157  TRUE  FALSE  FALSE\nEGFR  1956  FALSE  TRUE  FALSE",
    "oncoprint tracks": "track_name  track_type  s1  s2  s3\nSex  CLINICAL  Male  Male  Female\n"
    "TP53  MUTATIONS  Missense Mutation (driver)  ~  ~\nTP53  CNA  ~  ~  ~\nEGFR  CNA  ~  amp_rec  ~",
    "across samples": "Study ID  Sample ID  Patient ID  Altered  TP53  EGFR  TP53: MUT\n"
    "x  s1  p1  1  R175H (driver)  no alteration  R175H (driver)\n"
    "x  s2  p2  1  no alteration  AMP (driver)  no alteration\n"
    "x  s3  p3  0  no alteration  no alteration  not profiled",
    "sample matrix": "sampleId  Altered  TP53  EGFR\ns1  1  1  0\ns2  1  0  1\ns3  0  0  0",
}


@pytest.mark.parametrize("text", WORDS.values(), ids=WORDS)
def test_other_matrices_of_words(tmp_path, names, text):
    path = typed(tmp_path / "a.txt", text)
    assert recognise(path, names) == "alterations"
    expected = {"EGFR": {"s1": 0, "s2": 1, "s3": 0}, "TP53": {"s1": 1, "s2": 0, "s3": 0}}
    assert read_alterations(path, names, Audit()).to_dict("index") == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sample  gene  type\ns1  TP53  MUT\ns2  KRAS  AMP", "--mutations"),
        ("gene  s1  s2\nTP53  red  blue\nEGFR  blue  red", "line 2: 'red' is not a known word"),
        ("s1  TP53  Missense_Mutation\ns2  KRAS  Silent\ns3  NRAS  Silent", "--mutations|not a known word"),
    ],
)
def test_words_are_not_taken_for_genes(tmp_path, names, text, words):
    with pytest.raises(InputError, match=words):
        read_alterations(typed(tmp_path / "a.txt", text), names, Audit())


def test_a_gcts_row_annotations_are_no_samples(names):
    matrix = read_expression(CASES / "annotated.gct", names, Audit())
    assert (list(matrix), len(matrix)) == (["TA", "TB", "TC"], 4)


def test_genes_before_their_sets(names):
    clean, turned = (
        read_gene_sets(path, names, Audit()).members for path in sorted((CASES / "gene-then-set").iterdir())
    )
    assert turned == clean
    assert list(map(len, clean.values())) == [6, 6]


@pytest.mark.parametrize(
    "text",
    [
        "RB1  GO:0001\nTP53  GO:0001\nTP53  GO:0002\nMDM2  GO:0002",
        "left  right\nRB1  GO:0001\nTP53  GO:0001\nTP53  GO:0002\nMDM2  GO:0002",
        "left  right\nGO:0001  RB1\nGO:0001  TP53\nGO:0002  TP53\nGO:0002  MDM2",
        "5925  GO:0001\n7157  GO:0001, GO:0002\n4193  GO:0002",
        "GO:0001  RB1  0.5\nGO:0001  TP53  1\nGO:0002  TP53  1\nGO:0002  MDM2  2",
        "GO:0001  cycle  RB1\nGO:0001  cycle  TP53\nGO:0002  death  TP53\nGO:0002  death  MDM2",
        "#tax_id  GeneID  GO_ID\n9606  5925  GO:0001\n9606  7157  GO:0001\n"
        "9606  7157  GO:0002\n9606  4193  GO:0002",
    ],
)
def test_sets_and_genes_in_any_order(tmp_path, names, text):
    members = read_gene_sets(typed(tmp_path / "a.tsv", text), names, Audit()).members
    assert members == {"GO:0001": ("RB1", "TP53"), "GO:0002": ("MDM2", "TP53")}


@pytest.mark.parametrize("name", ["a.tsv", "a.gmt"])
def test_genes_with_several_columns_of_words_are_refused(tmp_path, names, name):
    with pytest.raises(InputError, match="Head th"):
        read_gene_sets(typed(tmp_path / name, "RB1  one  cycle\nTP53  two  death"), names, Audit())


def test_check_knows_what_the_analyses_read():
    files = check_files(sorted((CASES / "kinds").iterdir())).files
    assert files[["kind", "samples", "genes"]].to_numpy().tolist() == [
        ["clinical", 20, 0],
        ["gene_sets", 0, 12],
    ]
    assert files["contents"][1] == "2 sets"


def test_a_dict_and_a_graph(names):
    sets = {"p53": ["TP53", "MDM2"], "cycle": {"RB1", 1019}, "none": []}
    graph = nx.Graph([("TP53", "MDM2", {"weight": 0.5}), ("MDM2", "RB1")])
    graph.add_node("EGFR")
    study = Study.build({"cohorts": {"a": {"segments": "a.seg"}}}, gene_sets=sets, network=graph)
    assert describe_run(study, None)["study"]["inputs"]["network"] == "<DataFrame>"
    for given, edges in ((sets, graph), (study.inputs.gene_sets[0], study.inputs.network)):
        audit = Audit()
        assert read_gene_sets(given, names, audit).members == {
            "cycle": ("CDK4", "RB1"),
            "p53": ("MDM2", "TP53"),
        }
        network = read_network(edges, names, audit)
        np.testing.assert_array_equal(network.adjacency.toarray(), [[0, 1, 0.5], [1, 0, 0], [0.5, 0, 0]])
        assert {"none", "EGFR"} <= audited(audit, "dropped").keys()


def test_a_frame_is_taken_as_it_is(names):
    frame = pd.DataFrame(
        {"sample": ["# 1", 'a\t"b"'], "chrom": [1, "X"], "start": 1, "end": 900, "log2": [-1, 0]}
    )
    assert recognise(frame, names) == "segments"
    assert read_segments(frame, Audit()).samples == ["# 1", 'a\t"b"']


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("meta_cna.txt", "datatype: DISCRETE\ndata_filename: data_cna.txt", "study's folder"),
        ("data_log2_cna.txt", "gene  s1  s2  s3\nTP53  -0.4  0.1  0\nEGFR  1.2  0  0.3", "continuous copy"),
    ],
)
def test_files_that_only_resemble_an_input_are_refused(tmp_path, names, name, text, words):
    with pytest.raises(InputError, match=words):
        recognise(typed(tmp_path / name, text), names)


def test_accents_and_fences_do_not_part_a_name(tmp_path):
    table = open_table(typed(tmp_path / "a.txt", "```\nname  n\nZo\u00eb  1\nZoe\u0308  2\n```"), header=True)
    assert table.read_text()["name"].tolist() == ["Zo\u00eb"] * 2


def test_genes_that_read_like_protein_changes_stay_genes(tmp_path, names):
    path = typed(tmp_path / "a.txt", "s1  TP53  KRAS\ns2  B2M  C4A\ns3  TP53")
    assert list(read_alterations(path, names, Audit()).index) == ["B2M", "C4A", "KRAS", "TP53"]


def test_scores_do_not_name_sets(tmp_path, names):
    with pytest.raises(InputError, match="name the genes' sets"):
        read_gene_sets(typed(tmp_path / "a.tsv", "gene  score\nRB1  0.5\nTP53  -1.5"), names, Audit())


def profile(**columns):
    places = {"Chromosome": [1, 1, 2], "Start": [1, 10**8 + 1, 1], "End": [10**8, 2 * 10**8, 2 * 10**8]}
    return pd.DataFrame({"Sample": "A"} | places | columns)


def test_plain_ratios_are_not_divided_by_the_ploidy_beside_them():
    table = read_segments(profile(Segment_Mean=[0.5, 1, 1], Ploidy=2), Audit()).table
    assert table["value"].tolist() == [-1, 0, 0]


def test_a_last_column_of_p_values_is_no_log_ratio():
    with pytest.raises(InputError, match="no column is known"):
        read_segments(profile(estimate=[0.6, 0, -1], pvalue=[0.01, 0.2, 0.01]), Audit())


def test_a_total_is_no_segment_or_germline_region():
    table = profile(Segment_Mean=[-1, 0, 0.1]).assign(Sample=["A", "A", "Total"])
    assert read_segments(table, Audit()).samples == ["A"]
    regions = profile().assign(Sample=["a", "b", "Total"], Chromosome=["1", "\uff11", "2"])
    assert read_germline(regions.rename(columns={"Sample": "ID"}), Audit()).regions["chrom"].tolist() == [
        "1",
        "1",
    ]


def test_a_tests_results_beside_expression_are_no_samples(names):
    others = ["baseMean", "log2FoldChange", "pvalue", "padj", "start_position", "S1.Detection Pval"]
    table = pd.DataFrame({"gene": ["TP53", "EGFR"], "S1": 5.5, "S2": 6.5} | dict.fromkeys(others, 0.5))
    assert read_expression(table, names, Audit()).columns.tolist() == ["S1", "S2"]


def test_salmons_folder(tmp_path, names):
    for sample in ("S1", "S2"):
        text = "Name  Length  EffectiveLength  TPM  NumReads\nTP53  9  8  1.5  63\nEGFR  9  8  2.5  127"
        path = typed(tmp_path / sample / "quant.genes.sf", text)
    expected = {"S1": [7, 6], "S2": [7, 6]}
    assert read_expression(tmp_path, names, Audit()).to_dict("list") == expected
    with pytest.raises(InputError, match="one sample's file"):
        read_expression(path, names, Audit())


def test_a_networks_own_numbers_are_no_entrez_ids(names):
    with pytest.raises(InputError, match="not Entrez ids"):
        read_network(pd.DataFrame({"gene1": range(1, 60), "gene2": range(2, 61)}), names, Audit())


@pytest.mark.parametrize("ends", [("2", "2"), ("Remarks", "checked twice")])
def test_a_count_or_remark_after_a_sets_genes_is_no_gene(tmp_path, names, ends):
    path = typed(tmp_path / "sets.gmt", "S1  na  KRAS  TP53  {}\nS2  na  EGFR  MYC  {}".format(*ends))
    assert read_gene_sets(path, names, Audit()).members == {"S1": ("KRAS", "TP53"), "S2": ("EGFR", "MYC")}


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("sample  gene  protein_change", "G12D", "mutations"),
        ("Tumor_Sample_Barcode  Hugo_Symbol  Protein_Change", "p.G12D", "mutations"),
        ("patient  gene  mutation  vaf", "R213*  0.3", "mutations"),
        ("sample  gene  site", "lung", "clinical"),
    ],
)
def test_genes_with_protein_changes_are_no_clinical_table(tmp_path, names, header, cells, kind):
    path = typed(tmp_path / "a.tsv", f"{header}\nT-01  TP53  {cells}\nT-02  KRAS  {cells}")
    assert recognise(path, names) == kind
