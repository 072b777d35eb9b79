import pandas as pd
import pytest

from netpathid.io.file_kinds import recognise
from netpathid.io.fusion_names import split_name
from netpathid.io.fusions import read_fusions
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from netpathid.reference.builtin import load_known
from tests.io.typed import audited, typed

ARRIBA = "#gene1  gene2  strand1(gene/fusion)  type  split_reads1  confidence  reading_frame  filters\n"
STAR = "#FusionName  JunctionReadCount  LeftGene  LeftBreakpoint  RightGene  PROT_FUSION_TYPE\n"
EML4_ALK = "EML4  ALK  +/+  inversion  9  high  in-frame  duplicates(3)\n"


def read(source, names, audit=None):
    return read_fusions(source, names, audit or Audit(), load_known().fusion_pairs)


def listed(found, columns="sample five three"):
    return [" ".join(map(str, row)) for row in found.rows[columns.split()].to_numpy()]


@pytest.mark.parametrize(
    ("text", "own", "pair"),
    [
        ("EML4::ALK", "", ("EML4", "ALK", True)),
        ("HLA-A--ROS1", "", ("HLA-A", "ROS1", True)),
        ("ALK-EML4 fusion", "EML4", ("ALK", "EML4", False)),
        ("NKX2-1-BRAF Fusion - Archer", "", ("NKX2-1", "BRAF", False)),
        ("BRAF-NKX2-1 fusion", "BRAF", ("BRAF", "NKX2-1", False)),
        ("HLA-A-HLA-B", "", ("HLA-A", "HLA-B", False)),
        ("NKX2-1-intragenic", "NKX2-1", ("NKX2-1", "NKX2-1", False)),
        ("BCR/ABL1 (p210)", "", ("BCR", "ABL1", False)),
        ("EWS – FLI1", "", ("EWS", "FLI1", False)),
        ("RP11-356O9.1-ETV1", "", ("RP11-356O9.1", "ETV1", False)),
        ("NKX2-1", "", ("NKX2-1", "", False)),
        ("HLA-A rearrangement", "", ("HLA-A", "", False)),
        ("Fusion", "ALK", ("ALK", "", False)),
        ("positive", "", None),
    ],
)
def test_names_are_cut_between_their_genes(names, text, own, pair):
    assert split_name(text, names, own) == pair


def test_cbioportals_old_format_lists_a_fusion_once_for_each_gene(tmp_path, names):
    path = typed(
        tmp_path / "data_fusions.txt",
        """
        Hugo_Symbol  Tumor_Sample_Barcode  Fusion  DNA_support  RNA_support  Frame  Fusion_Status
        ALK  a  ALK-EML4 fusion  yes  unknown  unknown  ~
        EML4  a  EML4-ALK fusion  yes  unknown  in frame  ~
        MLL2  a  MLL2-intragenic  yes  unknown  out of frame  SOMATIC
        BRCA2  b  BRCA2-intragenic  yes  unknown  unknown  GERMLINE
        RET  c  KIF5B-RET fusion  unknown  yes  frameshift  ~
        """,
    )
    found = read(path, names, audit := Audit())
    assert listed(found, "sample five three ordered frame dna") == [
        "a ALK EML4 False in True",
        "a KMT2D KMT2D False out True",
        "c KIF5B RET False out False",
    ]
    assert (found.samples, found.complete, recognise(path, names)) == (["a", "b", "c"], False, "fusions")
    assert audited(audit, "renamed") == {"MLL2": "to KMT2D: previous symbol"}
    assert audited(audit, "dropped") == {"1 row(s)": "its status is germline"}


def test_structural_variants_take_their_order_from_the_event(tmp_path, names):
    path = typed(
        tmp_path / "data_sv.txt",
        """
        Sample_Id  SV_Status  Site1_Hugo_Symbol  Site2_Hugo_Symbol  Class  Event_Info  RNA_Support  cbp_driver
        a  SOMATIC  ALK  EML4  INVERSION  Protein Fusion: in frame {EML4:ALK}  NA  Putative_Driver
        b  SOMATIC  PTEN  ~  DELETION  Deletion of 2 exons : out of frame  NA  ~
        c  SOMATIC  NA  TP53  TRANSLOCATION  -  NA  Putative_Passenger
        d  SOMATIC  TMPRSS2  ERG  NA  TMPRSS2-ERG Fusion  Yes  ~
        e  SOMATIC  NA  NA  INVERSION  -  NA  ~
        """,
    )
    assert recognise(path, names) == "fusions"
    assert not read(path, names).complete
    assert read(path, names).rows.to_numpy().tolist() == [
        ["a", "EML4", "ALK", True, "in", True, "driver"],
        ["b", "PTEN", "PTEN", False, "out", True, ""],
        ["c", "", "TP53", False, "", True, "passenger"],
        ["d", "TMPRSS2", "ERG", False, "", False, ""],
    ]


def test_arribas_doubtful_calls_count_only_if_they_are_known(tmp_path, names):
    rows = """
        EML4  ALK  +/+  inversion  2  low  out-of-frame  .
        EML4  ALK  +/+  inversion  9  high  in-frame  duplicates(3)
        GOPC  ROS1  -/-  deletion/read-through  3  low  in-frame  .
        CTSC  RAB38  -/-  deletion/read-through  30  medium  in-frame  .
        GAPDH  BRAF  +/+  translocation  1  low  in-frame  .
        BCR  ABL1  +/+  translocation  1  low  in-frame  duplicates(1),min_support
        IGHJ6  CASC11(900),MYC(1200)  -/-  translocation  8  medium  .  .
        NF1  TP53(5000),EFNB3(70)  +/+  inversion  8  high  stop-codon  .
        RB1  RET  +/-  translocation/5'-5'  8  high  .  ."""
    found = read(typed(tmp_path / "S1.arriba.fusions.tsv", ARRIBA + rows), names, audit := Audit())
    assert listed(found, "five three frame") == [
        "EML4 ALK in",
        "GOPC ROS1 in",
        "IGH MYC none",
        "NF1  none",
        "RB1 RET none",
    ]
    assert found.samples == ["S1"]
    assert found.rows["ordered"].all()
    assert {row[4] for row in audit.rows if row[3] == "dropped"} == {
        "Arriba discarded it",
        "a read-through or a circular RNA",
        "low confidence",
    }


@pytest.mark.parametrize(
    ("arriba", "star"),
    [
        ("{}/fusions{}.tsv", "{}/star-fusion.fusion_predictions.abridged.tsv"),
        ("arriba/{}.arriba.fusions{}.tsv", "starfusion/{}.starfusion.abridged.coding_effect.tsv"),
        ("{}_fusions{}.tsv", "{}/STAR-Fusion_outdir/star-fusion.fusion_predictions.tsv"),
    ],
)
def test_a_folder_has_all_that_were_assayed_and_no_discarded_call(tmp_path, names, arriba, star):
    files = {
        arriba.format("P1", ""): ARRIBA + EML4_ALK,
        arriba.format("P2", ""): ARRIBA,
        arriba.format("P2", ".discarded"): ARRIBA + EML4_ALK,
        star.format("P1"): STAR
        + "EML4--ALK  9  EML4^ENSG00000143924.18  chr2:1:+  ALK^ENSG00000171094  INFRAME",
        star.format("P3"): STAR
        + "IGH-@-ext--BCL2  9  IGH-@-ext^IGH-.g@-ext  chr14:1:+  BCL2^ENSG00000171791  .",
        star.format("P4"): STAR,
        "P3/star-fusion.preliminary/star-fusion.filtered.FFPM": STAR + "A--B  1  KIT^x  chr4:1:+  RET^y  .",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        typed(tmp_path / name, text)
    (tmp_path / arriba.format("P5", "")).parent.mkdir(exist_ok=True)
    (tmp_path / arriba.format("P5", "")).touch()
    (tmp_path / "star-fusion.ok").touch()
    found = read(tmp_path, names)
    assert listed(found) == ["P1 EML4 ALK", "P3 IGH BCL2"]
    assert (found.samples, found.complete) == (["P1", "P2", "P3", "P4", "P5"], True)
    assert recognise(tmp_path, names) == "fusions"
    with pytest.raises(InputError, match="calls that the caller did not accept"):
        read(tmp_path / arriba.format("P2", ".discarded"), names)


@pytest.mark.parametrize(
    ("text", "ordered"),
    [
        ("sample  fusion\na  EML4::ALK\nb  CD74--ROS1", True),
        ("Patient ID,Result\na,EML4::ALK\nb,CD74::ROS1", True),
        ("a  EML4--ALK\nb  CD74--ROS1", True),
        ("Sample  5' gene  3' gene\na  EML4  ALK\nb  CD74  ROS1", True),
        ("sample  geneA  geneB\na  EML4  ALK\nb  CD74  ROS1", False),
        ("Gene fusion  case\nEML4-ALK  a\nCD74-ROS1  b", False),
    ],
)
def test_plain_tables(tmp_path, names, text, ordered):
    path = typed(tmp_path / "table.txt", text)
    assert listed(read(path, names), "sample five three ordered") == [
        f"a EML4 ALK {ordered}",
        f"b CD74 ROS1 {ordered}",
    ]
    assert recognise(path, names) == "fusions"


def test_a_table_may_list_the_samples_without_a_fusion(names):
    cells = ["EML4-ALK; CD74-ROS1", "negative", "NA", "No fusion detected"]
    found = read(pd.DataFrame({"sample": list("abcd"), "fusion": cells}), names)
    assert (listed(found), found.samples, found.complete) == (
        ["a CD74 ROS1", "a EML4 ALK"],
        list("abd"),
        True,
    )
    found = read(pd.DataFrame({"sample": list("ab"), "fusion": ["EML4-ALK", None]}), names)
    assert (found.samples, found.complete) == (["a", "b"], True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene1  gene2\nTP53  MDM2\nEGFR  GRB2", "no column for 'sample'"),
        ("Hugo_Symbol  Tumor_Sample_Barcode  Variant_Classification\nTP53  a  Silent", "no table of fusions"),
        ("sample  chrom  start  end  value\na  1  1  500  0.1", "no table of fusions"),
        ("sample  fusion\na  EML4-ALK\nb  see report", "line 3: 'see report' names no fusion"),
    ],
)
def test_other_files_are_refused(tmp_path, names, text, message):
    with pytest.raises(InputError, match=message):
        read(typed(tmp_path / "table.txt", text), names)


def test_a_total_is_no_fusion_and_neither_is_a_gene_that_has_none(tmp_path, names):
    text = "sample  gene  fusion\na  ALK  EML4-ALK\nb  ALK  none\nTotal  ~  ~"
    found = read(typed(tmp_path / "table.txt", text), names)
    assert (listed(found), found.samples) == (["a EML4 ALK"], ["a", "b"])


def test_a_gdc_sample_sheet_names_the_files_of_both_callers(tmp_path, names):
    typed(tmp_path / "x.arriba.rna_fusion.tsv", ARRIBA + EML4_ALK)
    typed(tmp_path / "y.star_fusion.rna_fusion.tsv", STAR + "BCR--ABL1  9  BCR^a  chr22:1:+  ABL1^b  .")
    typed(tmp_path / "x.report.tsv", "Fusion  score\nKIT--RET  1")
    sheet = "File Name  Sample ID\nx.arriba.rna_fusion.tsv  S1\ny.star_fusion.rna_fusion.tsv  S1"
    typed(tmp_path / "gdc_sample_sheet.tsv", sheet)
    assert listed(read(tmp_path, names)) == ["S1 BCR ABL1", "S1 EML4 ALK"]


def test_real_callers_files(data, names):
    folder = data / "fusions/callers"
    assert listed(read(folder / "arriba_v2_fusions.tsv.gz", names), "five three frame") == ["BCR ABL1 in"]
    for name in ("arriba_v1_annofuse.tsv.gz", "starfusion_annofuse.tsv.gz"):
        assert "BS_W97QQYKQ KIAA1549 BRAF" in listed(read(folder / name, names))
    assert {recognise(path, names) for path in folder.iterdir()} == {"fusions"}


def test_an_old_name_means_the_gene_that_pathologists_mean(tmp_path, names):
    found = read(typed(tmp_path / "f.tsv", "sample  fusion\na  SYT-SSX1\nb  MOZ::CBP\nc  SYT1::TTC3"), names)
    assert listed(found) == ["a SS18 SSX1", "b KAT6A CREBBP", "c SYT1 TTC3"]
