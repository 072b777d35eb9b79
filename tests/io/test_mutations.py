import pytest

from netpathid.io.effects import EFFECTS, effect_rank
from netpathid.io.mutations import read_mutations
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from tests.io.typed import audited, said, typed

HEADER = "Hugo_Symbol  Tumor_Sample_Barcode  Variant_Classification"


def variants(tmp_path, names, text, audit=None):
    rows = read_mutations(typed(tmp_path / "m.maf", text), names, audit or Audit())
    return [tuple(row) for row in rows[["sample", "gene", "effect"]].to_numpy()]


@pytest.mark.parametrize(
    ("terms", "effect"),
    [
        ("missense_mutation", "Missense_Mutation"),
        ("splice_region_variant,stop_gained", "Nonsense_Mutation"),
        ("splice_region_variant&synonymous_variant", "Silent"),
        ("nonsynonymous SNV", "Missense_Mutation"),
        ("nonframeshift deletion", "In_Frame_Del"),
        ("exonic;splicing", "Splice_Site"),
        ("3_prime_UTR_variant", "3'UTR"),
        ("5'Flank", "5'Flank"),
    ],
)
def test_terms_take_the_most_severe_class(terms, effect):
    assert EFFECTS[effect_rank(terms)] == effect


def test_comments_and_trailing_fields(tmp_path, names):
    text = (
        f"#version 2.4\n#x\nNote  {HEADER}\nsee #3  MLL2  b  Silent  ~  ~\nnone  TP53  a  Nonsense_Mutation"
    )
    assert variants(tmp_path, names, text) == [("a", "TP53", "Nonsense_Mutation"), ("b", "KMT2D", "Silent")]


def test_without_effects_the_protein_change_decides(tmp_path, names):
    text = "sample  gene  protein_change\na  TP53  R213*\nb  TP53  p.Arg175His\nc  TP53  T125=\nd  TP53  ~"
    effects = [effect for *_, effect in variants(tmp_path, names, text)]
    assert effects == ["Nonsense_Mutation", "Missense_Mutation", "Silent", "Nonsilent"]


def test_a_famous_polymorphism_is_dropped_without_frequencies(tmp_path, names):
    text = f"{HEADER}  HGVSp\nTP53  a  Missense_Mutation  p.Pro72Arg\nTP53  b  Missense_Mutation  p.Pro72Leu"
    assert variants(tmp_path, names, text) == [("b", "TP53", "Missense_Mutation")]


def test_samples_count_whatever_their_variants(tmp_path, names):
    text = f"""{HEADER}  Mutation_Status
        TP53  a  Missense_Mutation  Somatic
        TP53  b  Silent  ~
        TP53  c  Intron  Somatic
        Unknown  d  IGR  Somatic
        BRCA1  e  Nonsense_Mutation  GERMLINE"""
    rows = read_mutations(typed(tmp_path / "m.maf", text), names, Audit())
    assert list(rows["sample"].cat.categories) == list("abcde")
    assert rows[["nonsilent", "synonymous"]].to_numpy().tolist() == [
        [True, False],
        [False, True],
        [False, False],
    ]


def test_a_variant_counts_once_with_its_most_severe_effect(tmp_path, names):
    audit = Audit()
    text = f"""{HEADER}  Start_Position  Tumor_Seq_Allele2
        MLL2  a  Intron  100000  T
        KMT2D  a  Missense_Mutation  1e+05  T
        KMT2D  a  Missense_Mutation  100000  G
        KMT2D  b  Missense_Mutation  100000  T
        KMT2D  b  Missense_Mutation  NA  T
        KMT2D  b  Missense_Mutation  NA  T"""
    assert variants(tmp_path, names, text, audit) == [
        (sample, "KMT2D", "Missense_Mutation") for sample in "aabbb"
    ]
    assert list(audited(audit, "merged")) == ["1 row(s)"]


def test_other_programs_tables(tmp_path, names):
    xseq = """sample  hgnc_symbol  entrezgene  variant_type  start_coord  reference_allele  tumor_allele
        a  NPM1  0  FRAMESHIFT  5  -  TCTG
        a  TP53  0  INFRAME  7  TCT  -"""
    assert variants(tmp_path, names, xseq) == [
        ("a", "NPM1", "Frame_Shift_Ins"),
        ("a", "TP53", "In_Frame_Del"),
    ]
    annovar = """Sample  Func.refGene  Gene.refGene  ExonicFunc.refGene
        a  splicing  RB1  .
        a  exonic  TP53  stopgain"""
    assert variants(tmp_path, names, annovar) == [
        ("a", "RB1", "Splice_Site"),
        ("a", "TP53", "Nonsense_Mutation"),
    ]
    assert variants(tmp_path, names, "patient,gene\na,TP53") == [("a", "TP53", "Nonsilent")]


def test_unknown_terms_are_listed_with_counts(tmp_path, names):
    audit = Audit()
    rows = ["TP53  a  Silent"] * 3 + ["RB1  a  Odd"] * 2
    assert ("a", "RB1", "Other") in variants(tmp_path, names, "\n".join([HEADER, *rows]), audit)
    assert "'Odd' (2)" in said(audit)


def test_a_folder_has_a_sample_per_file(tmp_path, names):
    typed(tmp_path / "mafs" / "one.maf", f"{HEADER}\nTP53  TUMOR  Silent")
    typed(tmp_path / "mafs" / "two.maf", "Hugo_Symbol  Entrez_Gene_Id  Consequence\nMLL4  8085  stop_gained")
    typed(tmp_path / "mafs" / "none.maf", HEADER)
    typed(tmp_path / "mafs" / "README.txt", "Calls of last May")
    rows = read_mutations(tmp_path / "mafs", names, Audit())
    assert list(rows["sample"].cat.categories) == ["none", "one", "two"]
    assert rows[["sample", "gene"]].to_numpy().tolist() == [["one", "TP53"], ["two", "KMT2D"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hugo_Symbol  Variant_Classification\nTP53  Silent", "no column for 'sample'"),
        ("Hugo_Symbol  Tumor_Sample_Barcode  Chromosome\nTP53  a  17", "no column for the variants' effects"),
        ("Hugo_Symbol  Tumor_Sample_Barcode  Variant_Type\nTP53  a  SNP", r"not known: 'SNP' \(1\)"),
        (f"{HEADER}\nTP53  a  Silent\nTP53  ~  Silent", "line 3: this variant has no sample"),
        (f"{HEADER}\nTP53  a  Silent\nTP53", "line 3: this line is truncated"),
        (HEADER, "no data rows"),
    ],
)
def test_faults_are_named(tmp_path, names, text, message):
    with pytest.raises(InputError, match=message):
        variants(tmp_path, names, text)
