"""Tables that people type, with a gene and whatever the laboratory's report said of it."""

import pandas as pd
import pytest

import netpathid
from netpathid.io.mutations import read_mutations
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from netpathid.report.lookup import each_variant
from tests.io.typed import audited, typed

DRIVERS = [
    ("EGFR", "exon 19 deletion", "exon 19"),
    ("EGFR", "ex19del + T790M", "T790M,exon 19"),
    ("EGFR", "exon 20 T790M", "T790M"),
    ("EGFR", "c.2235_2249del15", "exon 19"),
    ("EGFR", "c.2573T>G, p.(Leu858Arg)", "L858R"),
    ("KIT", "Exon 11", "exon 11"),
    ("KIT", "V559D/V560D", "V559D,exon 11,V560D,exon 11"),
    ("MET", "exon 14 skipping", "exon 14"),
    ("MET", "splice site 3028+1G>A", "exon 14"),
    ("FLT3", "FLT3-ITD", "ITD"),
    ("BRAF", "v600e", "V600E"),
    ("KRAS", "G12C (VAF 23%)", "G12C"),
    ("TERT", "C228T", "promoter"),
    ("TERT", "c.-146C>T", "promoter"),
    ("TP53", "p.R175H; p.R248Q", "R175H,R248Q"),
    ("BRCA1", "c.68_69delAG", "X23fs"),
    ("BRCA2", "frameshift", ""),
    ("ALK", "EML4-ALK fusion (Variant 1)", "EML4"),
]
NO_DRIVERS = [("TERT", "c.-245T>C"), ("KRAS", "WT"), ("VHL", "not detected"), ("TP53", "p.R213R")]


def sheet(rows, title="Protein change"):
    table = pd.DataFrame([row[:2] for row in rows], columns=["Gene", title])
    return table.assign(Patient=[f"P{number:02}" for number in range(len(rows))])[["Patient", "Gene", title]]


def test_each_typed_driver_is_named_and_nothing_else_is(tmp_path):
    sheet([*DRIVERS, *NO_DRIVERS], "Alteration").to_csv(tmp_path / "typed.csv", index=False)
    results = netpathid.run_study([tmp_path / "typed.csv"], gene_sets="core")
    events = results.alterations.sort_values("patient")
    assert events[["gene", "variant"]].to_numpy().tolist() == [[gene, name] for gene, _, name in DRIVERS]
    # Two changes in one exon are one patient's.
    assert (each_variant(events)["variant"] == "exon 11").sum() == 2


def test_a_gene_that_was_not_tested_is_in_no_share(tmp_path):
    rows = [(f"P{number}", "KIT", "V559D" if number < 6 else "wild type") for number in range(12)]
    rows += zip(
        [f"P{number}" for number in range(12)],
        ["TP53"] * 12,
        ["R248Q"] * 2 + ["none"] * 6 + ["not tested", "failed", "", "NA"],
        strict=True,
    )
    rows += [("P12", "KIT", "not done"), ("P12", "TP53", "")]
    pd.DataFrame(rows, columns=["Patient", "Gene", "Protein change"]).to_csv(
        tmp_path / "gist.csv", index=False
    )
    results = netpathid.run_study([tmp_path / "gist.csv"], gene_sets="core")
    shares = results.shares.query("kind == 'gene'").set_index("feature")[["n_altered", "n_patients"]]
    assert shares.T.to_dict("list") == {"KIT": [6, 12], "TP53": [2, 8]}
    assert results.audit.query("item == 'P12'")["reason"].tolist()[0] == "no gene was tested"


@pytest.mark.parametrize(
    "cell", ["amplification", "loss", "type A", "T790M negative", "ND", "c.35G>A", "loss exons 1-17"]
)
def test_a_cell_that_is_not_understood_is_refused(names, cell):
    with pytest.raises(InputError, match=f"'{cell}' is not understood"):
        read_mutations(sheet([("TP53", "R175H"), ("VHL", cell)]), names, Audit())


def test_without_places_the_change_of_bases_tells_a_hot_spot(tmp_path):
    text = """
        Tumor_Sample_Barcode  Hugo_Symbol  Variant_Classification  HGVSc  HGVSp_Short
        A1  TERT  5'Flank  c.-124C>T  ~
        A2  TERT  5'Flank  c.-245T>C  ~
        A3  MET  Splice_Site  c.3028+1G>A  ~
        A4  BRAF  Missense_Mutation  c.1800G>A  p.V600=
        A5  KRAS  Missense_Mutation  c.35G>A  odd words"""
    events = netpathid.run_study([typed(tmp_path / "few.maf", text)]).alterations
    assert dict(zip(events["patient"], events["variant"], strict=True)) == {"A1": "promoter", "A3": "exon 14"}


def test_a_tumour_whose_table_has_only_titles_was_sequenced(tmp_path, names):
    titles = "Chr  Start  End  Ref  Alt  Func.refGene  Gene.refGene  ExonicFunc.refGene"
    typed(
        tmp_path / "S1.hg19_multianno.txt", f"{titles}\n7  140453136  140453136  A  T  exonic  BRAF  stopgain"
    )
    typed(tmp_path / "S2.hg19_multianno.txt", titles)
    typed(tmp_path / "notes.txt", "sent on Monday")
    variants = read_mutations(tmp_path, names, audit := Audit())
    assert variants["sample"].cat.categories.tolist() == ["S1", "S2"]
    assert [*audited(audit, "dropped")] == ["notes.txt"]
