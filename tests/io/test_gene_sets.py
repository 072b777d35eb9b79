import gzip

import pandas as pd
import pytest

from netpathid.io.gene_sets import read_gene_list, read_gene_sets
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from tests.io.typed import audited, typed

SETS = {"a set, named": ("EGFR", "KMT2D", "TP53"), "b": ("PTEN", "RB1")}


@pytest.mark.parametrize(
    "text",
    [
        "b  na  RB1  PTEN  ~  ~\n\na set, named  ~  TP53  MLL2  KMT2D  ~  EGFR  TP53",
        "a set, named  ~  TP53,1.0  MLL2,0.5  EGFR,-2e-3\nb  ~  RB1,1.0  PTEN,1.0",
        "a set, named  1  7157  8085  1956\nb  2  5925  5728",
        "a set, named  TP53  MLL2  EGFR\nb  RB1  PTEN",
    ],
)
def test_untidy_files_give_the_right_sets(tmp_path, names, text):
    assert read_gene_sets(typed(tmp_path / "s.gmt", text), names, Audit()).members == SETS


def test_a_long_table_gives_the_same_sets(tmp_path, names):
    frame = pd.DataFrame([(name, gene) for name in SETS for gene in SETS[name]], columns=["pathway", "gene"])
    frame.to_csv(tmp_path / "s.csv", index=False)
    assert read_gene_sets(frame, names, Audit()).members == SETS
    assert read_gene_sets(tmp_path / "s.csv", names, Audit()).members == SETS


def test_a_collection_is_named_by_its_file(tmp_path, names):
    path = tmp_path / "c2.v3.0.symbols.gmt.gz"
    path.write_bytes(gzip.compress(b"s\tna\tTP53\n"))
    assert read_gene_sets(path, names, Audit()).name == "c2.v3.0.symbols"


def test_no_set_is_overwritten_or_lost_silently(tmp_path, names):
    lines = ["s  na  RB1", "s  na  TP53  EGFR", "s  na  EGFR  TP53", "s (2)  na  PTEN", "empty  na"]
    for order in (lines, lines[::-1]):
        audit = Audit()
        sets = read_gene_sets(typed(tmp_path / "s.gmt", "\n".join(order)), names, audit)
        assert sets.members == {"s": ("EGFR", "TP53"), "s (2)": ("PTEN",), "s (3)": ("RB1",)}
        assert [list(audited(audit, action)) for action in ("dropped", "merged", "renamed")] == [
            ["empty"],
            ["s"],
            ["s"],
        ]


def test_reactome_s_viral_genes_do_not_become_human(tmp_path, names):
    path = typed(tmp_path / "r.gmt", "Infection  R-HSA-1  TP53  tat  UL11  IL8")
    assert read_gene_sets(path, names, Audit()).members == {"Infection": ("CXCL8", "TP53")}


def test_too_many_sets_are_refused(tmp_path, names):
    (tmp_path / "s.gmt").write_text("s\tna\tTP53\n" * 100_001)
    with pytest.raises(InputError, match="limit of 100,000 gene sets"):
        read_gene_sets(tmp_path / "s.gmt", names, Audit())


def test_sets_may_be_named_after_genes_but_not_at_the_end_of_the_line(tmp_path, names):
    targets = typed(tmp_path / "s.gmt", "TP53  MDM2  CDKN1A  curated\nMYC  CDK4  NPM1  curated")
    assert read_gene_sets(targets, names, Audit()).members["MYC"] == ("CDK4", "NPM1")
    backwards = typed(tmp_path / "r.gmt", "TP53  MDM2  CDKN1A  na  arrest\nMYC  CDK4  NPM1  na  growth")
    with pytest.raises(InputError, match="names may come last"):
        read_gene_sets(backwards, names, Audit())


def test_a_list_is_not_a_collection(tmp_path, names):
    with pytest.raises(InputError, match="no gene sets"):
        read_gene_sets(typed(tmp_path / "s.gmt", "TP53\nEGFR"), names, Audit())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", "TP53\n\nMLL2\nEGFR\nTP53"),
        ("list.txt", "# mine\nGene\nTP53\nMLL2\nEGFR"),
        ("list.txt", "My three genes\nTP53\nMLL2\nEGFR"),
        ("list.txt", "my_signature\nTP53\nMLL2\nEGFR"),
        ("list.txt", "TP53, MLL2, EGFR"),
        ("list.txt", "TP53 MLL2\nEGFR TP53"),
        ("list.txt", "1  TP53  up\n2  MLL2  down\n3  EGFR  up"),
        ("list.csv", '"","x"\n"1","TP53"\n"2","MLL2"\n"3","EGFR"'),
        ("census.csv", "Role,Gene Symbol,Entrez GeneId\nTSG,TP53,7157\nTSG,MLL4,8085\noncogene,EGFR,"),
        ("sets.gmt", "a  na  TP53  EGFR\nb  na  MLL2"),
    ],
)
def test_gene_lists(tmp_path, names, name, text):
    assert read_gene_list(typed(tmp_path / name, text), names, Audit()) == ("EGFR", "KMT2D", "TP53")
