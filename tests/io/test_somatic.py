"""Which variants are somatic and what they do, as a user's run counts them."""

import pandas as pd
import pytest

import netpathid
from tests.inputs.loading import load
from tests.io.typed import typed

SITES = {
    "KRAS": ("12", 25398284, "C", "T", "missense_variant", "p.Gly12Asp"),
    "TP53": ("17", 7578406, "C", "T", "missense_variant", "p.Arg175His"),
    "PIK3CA": ("3", 178952085, "A", "G", "missense_variant", "p.His1047Arg"),
    "BRCA2": ("13", 32972626, "A", "T", "stop_gained", "p.Lys3326Ter"),
}
PASSENGERS = "TTN MUC16 RYR2 CSMD3 USH2A ZFHX4 FLG SYNE1 OBSCN PCLO XIRP2 HMCN1".split()  # noqa: SIM905
SITES |= {
    gene: ("2", 1_000_000 + 999 * at, "G", "A", "missense_variant", f"p.Ala{100 + 37 * at}Thr")
    for at, gene in enumerate(PASSENGERS)
}
GENES = [
    ["KRAS"] * (at % 2 == 0) + ["TP53"] * (at % 3 == 0) + [passenger]
    for at, passenger in enumerate(PASSENGERS)
]
RIGHT = {"KRAS": (6, 12), "TP53": (4, 12)}
CSQ = '##INFO=<ID=CSQ,Description="Format: Allele|Consequence|SYMBOL|HGVSp|CANONICAL">'


def line(gene, cells, info="CSQ={alt}|{effect}|{gene}|{change}|YES"):
    chrom, position, ref, alt, effect, change = SITES[gene]
    return f"{chrom}  {position}  .  {ref}  {alt}  .  PASS  {info.format(**locals())}  {cells}"


def vcf(path, samples, lines, top=CSQ):
    path.parent.mkdir(parents=True, exist_ok=True)
    header = f"#CHROM  POS  ID  REF  ALT  QUAL  FILTER  INFO  FORMAT  {samples}"
    return typed(path, "\n".join(["##fileformat=VCFv4.2", top, header, *lines]))


def maf(genes=GENES, **columns):
    rows = [(gene, f"P{at}", *SITES[gene]) for at, own in enumerate(genes) for gene in own]
    titles = ["Hugo_Symbol", "Tumor_Sample_Barcode", "chr", "pos", "ref", "alt", "Consequence", "HGVSp"]
    return pd.DataFrame(rows, columns=titles).assign(**columns)


def shares(results):
    drivers = results.drivers.query("n_altered > 1")
    return {row.gene: (row.n_altered, row.n_assayed) for row in drivers.itertuples()}


def run(*files, **options):
    return netpathid.find_drivers(list(files), threads=1, **options)


def used(results):
    return set(results.samples.query("used")["sample"])


@pytest.mark.parametrize(
    ("cells", "normal"),
    [
        ("GT:AD  ./.:40,0  ./.:50,25", "P{}R"),
        ("GT:AD  ./.:40,1  ./.:50,25", "B{}x"),
        ("GT:AF  .:0.01  .:0.3", "B{}x"),
        ("DP:AU:TU  40:0,0:0,0  75:25,26:25,26", "B{}x"),
        ("GT:DP:RD:AD  ./.:40:40:0  ./.:75:50:25", "B{}x"),
    ],
)
def test_the_reads_show_the_tumour_of_a_pair_without_genotypes(tmp_path, cells, normal):
    for at, genes in enumerate(GENES):
        own = cells if at < 6 else "GT:AD  0/0:40,0  0/1:50,25"
        vcf(tmp_path / f"P{at}T.vcf", f"{normal.format(at)}  P{at}T", [line(gene, own) for gene in genes])
    vcf(tmp_path / "P12T.vcf", f"{normal.format(12)}  P12T", [])
    assert shares(run(tmp_path)) == {"KRAS": (6, 13), "TP53": (4, 13)}


@pytest.mark.parametrize(
    ("tumour", "normal", "has", "lacks"),
    [
        ("P{}_T", "P{}_N", "0/1:9,9", "0/0:9,0"),
        ("T{}", "N{}", "0/1:9,9", "0/0:9,0"),
        ("P{}T", "P{}R", "./.:9,9", "./.:9,0"),
        ("TCGA-AA-{:04}-01A", "TCGA-AA-{:04}-10A", "0/1:9,9", "0/0:9,0"),
    ],
)
def test_each_tumour_of_a_joint_vcf_is_set_against_its_own_normal(tmp_path, tumour, normal, has, lacks):
    def cells(gene):
        # One patient's normal has the KRAS variant that is somatic in others.
        inherited = {"BRCA2": range(5), "KRAS": [1]}.get(gene, ())
        pairs = ((gene in own or at in inherited, at in inherited) for at, own in enumerate(GENES))
        return "  ".join(has if present else lacks for pair in pairs for present in pair)

    samples = "  ".join(name.format(at) for at in range(12) for name in (tumour, normal))
    path = vcf(tmp_path / "joint.vcf", samples, [line(gene, f"GT:AD  {cells(gene)}") for gene in SITES])
    assert shares(run(path)) == RIGHT


@pytest.mark.parametrize(
    ("info", "cells"),
    [
        ("GermlineStatus=Germline_DB", "GT  0/1"),
        ("GermlineStatus=Germline_Proxi", "GT  0/1"),
        ("DP=9", "GT:SS  0/1:1"),
        ("POPAF=2.1", "GT  0/1"),
        ("GND_FREQ=0.006", "GT  0/1"),
    ],
)
def test_a_caller_may_tag_a_germline_variant_that_passes(tmp_path, info, cells):
    for at, genes in enumerate(GENES):
        lines = [line(gene, "GT  0/1").replace("CSQ", "GermlineStatus=Somatic;AF=0.4;CSQ") for gene in genes]
        vcf(tmp_path / f"P{at}.vcf", f"P{at}", [*lines, line("BRCA2", cells).replace("CSQ", f"{info};CSQ")])
    assert shares(run(tmp_path)) == RIGHT


def test_a_sample_has_filters_of_its_own(tmp_path):
    def cells(gene):
        absent = "0/1:weak_evidence" if gene == "PIK3CA" else "./.:."
        return "  ".join("0/1:PASS" if gene in own else absent for own in GENES)

    samples = "  ".join(f"P{at}" for at in range(12))
    path = vcf(tmp_path / "joint.vcf", samples, [line(gene, f"GT:FT  {cells(gene)}") for gene in SITES])
    assert shares(run(path)) == RIGHT


@pytest.mark.parametrize(
    ("top", "info"),
    [
        (
            '##INFO=<ID=IMPACT,Number=10,Description="Variant Impact [Gene, Transcript, CanonicalEffect, '
            'CanonicalCodingEffect, SpliceRegion, HgvsCodingImpact, HgvsProteinImpact, GenesAffected]">',
            "IMPACT={gene},ENST0,{effect},MISSENSE,false,c.1A>G,{change},1",
        ),
        (
            '##INFO=<ID=CSQT,Description="By Nirvana. Format: GenotypeIndex|HGNC|Transcript ID|Consequence">',
            "CSQT=1|{gene}|NM_1.1|{effect}",
        ),
        (
            "##INFO=<ID=EFF,Description=\"Format: 'Effect ( Effect_Impact |Amino_Acid_Change|Gene_Name)'\">",
            "EFF={effect}(MODERATE|{change}/c.1A>G|{gene})",
        ),
    ],
)
def test_more_annotators(tmp_path, top, info):
    for at, genes in enumerate(GENES):
        vcf(tmp_path / f"P{at}.vcf", f"P{at}", [line(gene, "GT  0/1", info) for gene in genes], top)
    assert shares(run(tmp_path)) == RIGHT


def test_a_read_through_does_not_take_its_parts_variant(tmp_path):
    info = "CSQ=A|stop_gained|BORCS8-MEF2B|p.Lys100Ter|YES,A|missense_variant|MEF2B|p.Asp83Val|YES"
    for at, genes in enumerate(GENES):
        lines = [f"19  19260045  .  T  A  .  PASS  {info}  GT  0/1"] * (at < 6)
        vcf(tmp_path / f"P{at}.vcf", f"P{at}", lines + [line(gene, "GT  0/1") for gene in genes])
    assert shares(run(tmp_path)) == RIGHT | {"MEF2B": (6, 12)}


@pytest.mark.parametrize("callers", [["strelka"], ["mutect2", "strelka"]])
def test_sareks_folder_gives_each_tumour_once_under_its_own_name(tmp_path, callers):
    folder = tmp_path / "annotation"
    for at, genes in enumerate(GENES):
        pair, lines = f"QT{at}_vs_QG{at}", [line(gene, "GT  0/0  0/1") for gene in genes]
        if "mutect2" in callers:
            for name, own in (("mutect2.filtered", lines), ("mutect2", [line("PIK3CA", "GT  0/0  0/1")])):
                vcf(
                    folder / f"mutect2/{pair}/{pair}.{name}_VEP.ann.vcf", f"pt{at}_QG{at}  pt{at}_QT{at}", own
                )
        for half, own in (("snvs", lines[:1]), ("indels", lines[1:])):
            vcf(folder / f"strelka/{pair}/{pair}.strelka.somatic_{half}_VEP.ann.vcf", "NORMAL  TUMOR", own)
        vcf(folder / f"manta/{pair}/{pair}.manta.somatic_sv_VEP.ann.vcf", "a  b", [])
        normal = folder / f"strelka/QG{at}/QG{at}.strelka.variants_VEP.ann.vcf"
        vcf(normal, f"pt{at}_QG{at}", [line("BRCA2", "GT  0/1")])
    vcf(folder / "haplotypecaller/QG99/QG99.haplotypecaller_VEP.ann.vcf", "pt99_QG99", [])
    clinical = pd.DataFrame({"sample": [f"QT{at}" for at in range(12)], "arm": ["A", "B"] * 6})
    for results in (run(folder), run(*folder.rglob("*.vcf"))):
        assert (shares(results), used(results)) == (RIGHT, set(clinical["sample"]))
    (cohort,) = load([folder, clinical], compare=["arm"]).cohorts.values()
    assert cohort.clinical["arm"].to_dict() == clinical.set_index("sample")["arm"].to_dict()


@pytest.mark.parametrize("titles", ["SYMBOL  CANONICAL  AF", "Extra"])
def test_veps_tables_count_the_main_transcript(tmp_path, titles):
    def row(gene, site, main="YES", frequency="-"):
        chrom, position, ref, alt, effect, _ = site
        rest = [
            f"{title}={cell}" for title, cell in (("SYMBOL", gene), ("CANONICAL", main), ("AF", frequency))
        ]
        rest = (
            ";".join(own for own in rest if own[-1] != "-")
            if titles == "Extra"
            else f"{gene}  {main}  {frequency}"
        )
        return f"{chrom}_{position}_{ref}/{alt}  {chrom}:{position}  {alt}  -  T1  {effect}  {rest}"

    for at, genes in enumerate(GENES):
        rows = [
            f"## VEP\n#Uploaded_variation  Location  Allele  Gene  Feature  Consequence  {titles}",
            row("PTEN", ("10", 89720000 + at, "G", "A", "stop_gained,NMD_transcript_variant", ""), "-"),
            *(row(gene, SITES[gene]) for gene in genes),
            row("PTEN", ("10", 89720000 + at, "G", "A", "intron_variant", "")),
            row("BRCA2", SITES["BRCA2"], frequency="0.0044"),
        ]
        typed(tmp_path / f"P{at}_VEP.ann.tab", "\n".join(rows))
    for results in (run(tmp_path), run(*tmp_path.iterdir())):
        assert (shares(results), used(results)) == (RIGHT, {f"P{at}" for at in range(12)})


def test_annovars_isoforms_name_the_hot_spot_as_the_literature_does():
    table = maf().rename(columns={"HGVSp": "AAChange.refGene"})
    isoforms = "TP53:NM_001126115:exon1:c.G128A:p.R43H,TP53:NM_000546:exon5:c.G524A:p.R175H"
    table.loc[table["Hugo_Symbol"] == "TP53", "AAChange.refGene"] = isoforms
    assert set(run(table).alterations.query("gene == 'TP53'")["detail"].str[-5:]) == {"R175H"}


def test_mutsigs_null_is_truncating():
    table = maf().iloc[:, :2].set_axis(["gene", "patient"], axis=1).assign(effect="nonsilent")
    apc = pd.DataFrame({"gene": "APC", "patient": [f"P{at}" for at in range(8)], "effect": "null"})
    assert shares(run(pd.concat([table, apc])))["APC"] == (8, 12)


@pytest.mark.parametrize(
    "columns",
    [
        {"FILTER": "panel_of_normals", "MC3_Overlap": "False"},
        {"GDC_FILTER": "gdc_pon;ndp", "MC3_Overlap": "True"},
        {"GDC_FILTER": "common_in_gnomAD;gdc_pon", "hotspot": "Y"},
        {"FILTER": "clustered_events", "GDC_Validation_Status": "Valid"},
    ],
)
def test_what_the_gdcs_masking_keeps_is_kept(columns):
    kept = maf().assign(GDC_FILTER="", FILTER="PASS")
    for title, cell in columns.items():
        kept.loc[kept["Hugo_Symbol"].isin(RIGHT), title] = cell
    masked = maf([["PIK3CA"]] * 12, GDC_FILTER="gdc_pon", FILTER="PASS", MC3_Overlap="False", hotspot="N")
    assert shares(run(pd.concat([kept, masked]))) == RIGHT


@pytest.mark.parametrize(
    "columns",
    [
        {"FILTER": "germline;weak_evidence"},
        {"FILTER": "common_variant"},
        {"FILTER": "oxog"},
        {"Mutation_Status": "Germline"},
        {"gnomAD_AF": 0.2},
    ],
)
def test_a_sample_with_only_a_germline_variant_or_an_artefact_was_sequenced(columns):
    others = maf([["BRCA2"]] + [[]] * 11 + [["BRCA2"]] * 6, **columns)
    assert shares(run(pd.concat([maf(), others]))) == {"KRAS": (6, 18), "TP53": (4, 18)}


def test_rectal_tumours_that_failed_leave_the_denominator(data):
    assert shares(run(data / "mutations/READ.maf.gz"))["APC"][1] == 134


def test_common_snps_change_no_finding(data):
    table = pd.read_csv(data / "awkward/tumour_only.maf.gz", sep="\t", dtype=str)
    given, clean = (
        netpathid.run_study([own], threads=1) for own in (table, table[table["gnomAD_AF"].isna()])
    )
    for name in ("drivers", "findings"):
        pd.testing.assert_frame_equal(given[name], clean[name])


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("flag", ["gapfiller", "StrandBias,gapfiller", "ContEst", "low_coverage"])
def test_a_sample_that_failed_as_a_whole_was_not_sequenced(flag, listed):
    table = pd.concat([maf(FILTER="PASS"), maf([[]] * 12 + [["TTN"]] * 6, FILTER=flag)])
    results = run(
        table, **({"samples": pd.DataFrame({"sample": [f"P{at}" for at in range(18)]})} if listed else {})
    )
    assert shares(results) == RIGHT
    unused = results.samples.query("not used")
    assert set(unused["sample"]) == {f"P{at}" for at in range(12, 18)}
    assert set(unused["reason"]) == {f"every variant failed a filter ({flag.split(',')[-1]})"}


@pytest.mark.parametrize("samples", ["P{0}_R{1}", "R{1}"])
def test_a_maf_may_name_each_samples_patient(samples):
    table = maf().assign(Patient_ID=lambda rows: rows["Tumor_Sample_Barcode"])
    regions = [
        table.assign(Tumor_Sample_Barcode=[samples.format(name[1:], region) for name in table["Patient_ID"]])
        for region in range(3)
    ]
    results = run(pd.concat(regions))
    assert shares(results) == RIGHT
    assert set(results.samples["patient"]) == set(table["Patient_ID"])


def test_a_maf_that_names_pairs_joins_a_table_of_tumours():
    table = maf().assign(Tumor_Sample_Barcode=lambda rows: rows["Tumor_Sample_Barcode"] + "_vs_blood")
    clinical = pd.DataFrame({"sample": [f"P{at}" for at in range(12)], "arm": ["A", "B"] * 6})
    (cohort,) = load([table, clinical], compare=["arm"]).cohorts.values()
    assert set(cohort.mutations.patients) == set(cohort.clinical.index) == set(clinical["sample"])


@pytest.mark.parametrize(("famous", "kept"), [(5, ["KRAS", "NF1"]), (4, ["KRAS", "NF1", "NOTCH1"])])
def test_where_famous_polymorphisms_are_widespread_other_widespread_missense_variants_go_too(famous, kept):
    carriers = {
        ("TET2", "I1762V"): famous,
        ("NOTCH1", "R1279H"): 8,
        ("KRAS", "G12D"): 20,
        ("NF1", "R192*"): 8,
    }
    rows = [(f"P{at}", *variant) for variant, count in carriers.items() for at in range(count)]
    table = pd.DataFrame(rows, columns=["Patient", "Gene", "Protein change"])
    (cohort,) = load([table]).cohorts.values()
    assert sorted(set(cohort.mutations.variants["gene"])) == kept
