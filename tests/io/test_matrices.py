import numpy as np
import pandas as pd
import pytest

from netpathid.io.matrices import read_alterations, read_gene_calls
from netpathid.io.scores import read_scores
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from tests.io.typed import audited, typed


@pytest.mark.parametrize(
    "text",
    [
        "Gene Symbol  Locus ID  Cytoband  b  a\nMLL4  8085  12q13  -2  1\nEGFR  -7  7p11  2  0",
        "Hugo_Symbol  Entrez_Gene_Id  a  b\n~  1956  0  2\nMLL2  NA  1  -1.5",
        "~  EGFR  MLL2\na  0  1\nb  2  -2",
        "gene  a  b  c\nEGFR  0  2  NA\nKMT2D  0  -1  NA\nMLL2  1  -2  NA\nNA  1  1  NA",
    ],
)
def test_gene_calls(tmp_path, names, text):
    calls = read_gene_calls(typed(tmp_path / "calls.txt", text), names, Audit())
    assert calls.to_dict("split") == {
        "index": ["EGFR", "KMT2D"],
        "columns": ["a", "b"],
        "data": [[0, 2], [1, -2]],
    }


def test_equally_strong_rows_are_chosen_by_their_values(tmp_path, names):
    for rows in (["EGFR  2  0", "EGFR  0  2"], ["EGFR  0  2", "EGFR  2  0"]):
        path, audit = typed(tmp_path / "calls.txt", "\n".join(["gene  a  b", *rows])), Audit()
        assert read_gene_calls(path, names, audit).loc["EGFR"].tolist() == [2, 0]
        assert list(audited(audit, "merged")) == ["EGFR"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.tsv", "event  s1  s2  s3\nMLL2  1  0  0\nCDK4,MDM2(A)  1  1  0"),
        ("m.tsv", "~  MLL2  CDK4,MDM2(A)\ns2  0  1\ns1  1  1\ns3  0  0"),
        ("m.tsv", "s1  s2  s3\nMLL2  TRUE  FALSE  FALSE\nCDK4,MDM2(A)  TRUE  TRUE  FALSE"),
        ("m.tsv", "event  s1  s2  s3\nMLL2  1  0  0\nCDK4,MDM2(A)  1  0  0\nCDK4,MDM2(A)  0  1  0"),
        ("m.m2", "#sample  events\ns1  MLL2  CDK4,MDM2(A)\ns2  CDK4,MDM2(A)\ns3"),
        ("m.txt", "s1  MLL2  CDK4,MDM2(A)\ns2  CDK4,MDM2(A)\ns3"),
    ],
)
def test_events_keep_their_names(tmp_path, names, name, text):
    events = read_alterations(typed(tmp_path / name, text), names, Audit())
    expected = {
        "index": ["CDK4,MDM2(A)", "MLL2"],
        "columns": ["s1", "s2", "s3"],
        "data": [[1, 1, 0], [1, 0, 0]],
    }
    assert events.to_dict("split") == expected


def test_a_data_frame_of_booleans(names):
    frame = pd.DataFrame({"TP53": [True, False], "RB1": [False, False]}, ["x", "y"])
    assert read_alterations(frame, names, Audit()).to_dict() == {
        "x": {"RB1": 0, "TP53": 1},
        "y": {"RB1": 0, "TP53": 0},
    }


def test_not_assayed_stays_missing(tmp_path, names):
    events = read_alterations(
        typed(tmp_path / "m.tsv", "event  a  b\nTP53  1  NA\nRB1  0  1"), names, Audit()
    )
    assert np.isnan(events.loc["TP53", "b"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TP53  1.5\nMLL2  -3\nKMT2D  2", {"score": {"KMT2D": -3, "TP53": 1.5}}),
        ("7157  1.5\n8085  -3", {"score": {"KMT2D": -3, "TP53": 1.5}}),
        (
            "B  note  gene  A\n1  x  TP53  2\n3  y  RB1  4",
            {"A": {"RB1": 4, "TP53": 2}, "B": {"RB1": 3, "TP53": 1}},
        ),
        ("cohort  gene  score\nB  TP53  1\nA  TP53  2", {"A": {"TP53": 2}, "B": {"TP53": 1}}),
    ],
)
def test_scores(tmp_path, names, text, expected):
    assert read_scores(typed(tmp_path / "s.tsv", text), names, Audit()).to_dict() == expected


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (
            read_gene_calls,
            "gene  b  a\nEGFR  0  1\nTP53  0.31  0",
            "line 3: the value 0.31 of 'b' is not a copy",
        ),
        (read_gene_calls, "gene  a  b\nEGFR  0  amp\nRB1  1  del\nTP53  0  0", "line 2: 'amp' in column 'b'"),
        (read_gene_calls, "gene  a  a\nEGFR  0  1", "the sample 'a' is there twice"),
        (read_alterations, "sample  TP53  RB1\nb  0  2\na  1  0", "line 2: the value 2 of 'b' is not 0 or 1"),
        (read_scores, "gene  x\nTP53  1\nRB1  Inf", "line 3: this score is infinite"),
        (read_scores, "gene  role\nTP53  TSG", "no gene has a score"),
    ],
)
def test_faults_are_named(tmp_path, names, read, text, message):
    with pytest.raises(InputError, match=message):
        read(typed(tmp_path / "m.tsv", text), names, Audit())


def test_numbers_of_copies_do_not_pass_for_amplifications(names):
    genes = ["TP53", "EGFR", "PTEN", "RB1", "MYC", "KRAS", "NF1", "APC", "CDK4", "MDM2"]
    copies = pd.DataFrame({"a": 2, "b": 2, "c": [1, 0] + [2] * 8}, pd.Index(genes, name="gene"))
    with pytest.raises(InputError, match="numbers of copies"):
        read_gene_calls(copies, names, Audit())
    assert read_gene_calls(copies - 2, names, Audit()).loc["EGFR", "c"] == -2
    listed = copies[["a", "b"]].reset_index().melt("gene", var_name="sample")
    for amplified in (copies.tail(3), copies[["a"]], listed):
        assert read_gene_calls(amplified, names, Audit()).eq(2).all(axis=None)
