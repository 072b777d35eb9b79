"""The comparison and `validate`, as users run them, on a small simulated study."""

import json
import shutil

import pandas as pd
import pytest

import netpathid
from netpathid import InputError
from netpathid.cli import run_command
from netpathid.io.manifest import restore_study
from netpathid.model.tables.validation import TABLES
from netpathid.numerics.randomness import random_stream
from netpathid.reference.builtin import load_genome
from netpathid.validate.finished import FinishedStudy
from tests import simulate

QUICK = {"replicates": 2, "alphas": 0.3, "amplitude_cutoffs": 0.3, "report": False}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The inputs of three cohorts, with the set `shared` planted in all and `own` in B."""
    folder, random, genome = tmp_path_factory.mktemp("study"), random_stream(0, "test"), load_genome("hg19")
    genes = genome.genes.loc[genome.genes["chrom"].str.isdecimal(), "gene"].drop_duplicates().to_numpy()[::6]
    names = ["shared", "own", *(f"other{index}" for index in range(28))]
    sets = {name: list(random.choice(genes, 20, replace=False)) for name in names}
    (folder / "sets.gmt").write_text("".join("\t".join([name, "", *sets[name]]) + "\n" for name in names))
    (folder / "known.txt").write_text("\n".join(sets["shared"]))
    for name in ("network", "second"):
        edges = pd.DataFrame({"gene_a": genes.repeat(3), "gene_b": random.choice(genes, 3 * len(genes))})
        edges.to_csv(folder / f"{name}.tsv", sep="\t", index=False)
    for cohort in "ABC":
        planted = [
            simulate.spread_genes(genome, sets[name], 8, random) for name in names[: 1 + (cohort == "B")]
        ]
        peaks = {gene: "gain" for genes in planted for gene in genes}
        # The cohorts use the same sample names, as studies that number their samples do.
        segments = simulate.simulate_segments(genome, simulate.sample_names("S", 60), peaks, random)
        segments.loc[(segments["Chromosome"] == "7") & (segments["Sample"] < "S-00040"), "Segment_Mean"] += (
            0.4
        )
        segments.to_csv(folder / f"{cohort}.seg", sep="\t", index=False)
    scores = pd.DataFrame(random.exponential(size=(len(genes), 2)), pd.Index(genes, name="gene"), ["X", "Y"])
    scores.loc[sets["shared"]] += 5
    scores.to_csv(folder / "scores.tsv", sep="\t")
    return folder


@pytest.fixture(scope="module")
def references(original):
    return {"network": original / "network.tsv", "gene_sets": original / "sets.gmt", "report": False}


@pytest.fixture(scope="module")
def study(original, references):
    netpathid.run_study(sorted(original.glob("*.seg")), out=original / "out", **references)
    return original / "out"


@pytest.fixture
def folder(study, tmp_path):
    return shutil.copytree(study, tmp_path / "copy")


@pytest.fixture(scope="module")
def validated(study, original):
    files = {"cancer_genes": original / "known.txt", "second_network": original / "second.tsv"}
    return netpathid.validate_study(
        shutil.copytree(study, original / "validated"), threads=2, **files, **QUICK
    )


def not_done(results):
    return dict(results.validation.loc[~results.validation["done"], ["part", "text"]].to_numpy())


def mark_as_changed(folder, file):
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["inputs"][str(file)] = "the checksum of an earlier file"
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_the_planted_pathways_are_common_and_specific(study):
    called = netpathid.load_results(study).comparison.query("call != 'none'")
    assert called[["pathway", "call", "specific_cohorts"]].to_numpy().tolist() == [
        ["shared", "common", ""],
        ["own", "specific", "B"],
    ]


def test_the_twin_gives_the_stages_tables_from_any_source(study):
    results = netpathid.load_results(study)
    for source in (
        results,
        study,
        str(study / "pathways.tsv"),
        results.pathways.sample(frac=1, random_state=0),
    ):
        for name, table in netpathid.compare_cohorts(source).items():
            pd.testing.assert_frame_equal(table, results[name])
    assert netpathid.compare_cohorts(results.pathways.query("cohort == 'A'")).comparison.empty


@pytest.mark.parametrize(
    "change, options, message",
    [
        (lambda table: table.drop(columns="p"), {}, "no column for 'p'"),
        (lambda table: table.assign(p=table["p"] + 1.5), {}, "is not a p-value"),
        (lambda table: pd.concat([table, table[:1]]), {}, "stands twice"),
        (lambda table: table.assign(disrupted="maybe"), {}, "not true or false"),
        (lambda table: table, {"alpha": 0.3}, "no option 'alpha'"),
        (lambda table: table, {"subnetworks": "corum"}, "Choose from: sets"),
    ],
)
def test_the_twin_refuses_bad_input(study, change, options, message):
    with pytest.raises(InputError, match=message):
        netpathid.compare_cohorts(change(netpathid.load_results(study).pathways), **options)


def test_every_part_is_done_and_the_planted_signal_stands_out(validated):
    assert not not_done(validated)
    own = validated.false_calls.query("method == 'netpathid' and call == 'disrupted'")
    assert own["trials"].tolist() == [6, 6]
    assert own["p_below_05"].mean() < 0.1
    assert own["mean_false_calls"].mean() < own["real_calls"].mean() / 2
    assert (own["real_calls"] == validated.pathways["disrupted"].sum()).all()
    best = validated.baselines.sort_values("score").groupby(["method", "cohort"])["pathway"].last()
    assert set(best.drop(("hypergeometric", "B"))) <= {"shared", "own"}
    assert len(best) == 7
    top = validated.cancer_gene_share.query("top_percent == 1").set_index("method")["share"]
    assert top["netpathid"] == 1
    assert top[["random", "netpathid, controls"]].max() < 0.3
    assert validated.decoys["decoy_calls"].sum() < validated.decoys["real_calls"].sum()
    common = validated.stability.query("call == 'common'")
    assert common["choice"].tolist() == ["alpha", "amplitude cut-off", "arm-level events", "network"]
    assert (common["calls_kept"] == 1).all()


def test_the_studys_own_network_as_the_second_reproduces_the_study(folder, original):
    options = QUICK | {"alphas": (), "amplitude_cutoffs": (), "second_network": original / "network.tsv"}
    rows = netpathid.validate_study(folder, checks="stability", **options).stability.query(
        "choice == 'network'"
    )
    assert rows["rank_correlation"].tolist() == pytest.approx([1] * 5)
    assert rows["calls_before"].tolist() == rows["calls_after"].tolist() == rows["calls_kept"].tolist()


def test_checks_run_apart_on_one_thread_add_up_to_the_same_tables(folder, validated):
    netpathid.validate_study(folder, checks="decoys", threads=1, **QUICK)
    netpathid.validate_study(folder, checks="drivers", threads=1, **QUICK)
    results = netpathid.validate_study(folder, checks="controls", threads=1, **QUICK)
    assert results.validation["part"].tolist() == ["controls", "drivers", "decoys"]
    for name in ("false_calls", "control_quantiles", "control_pathways", "decoys", "pathways"):
        pd.testing.assert_frame_equal(results[name], validated[name], check_exact=True)
    assert {table.name for table in TABLES} <= set(results)


def test_parts_that_need_a_changed_input_are_left_out(folder, original):
    mark_as_changed(folder, original / "B.seg")
    mark_as_changed(folder, original / "sets.gmt")
    reasons = not_done(netpathid.validate_study(folder, cancer_genes=original / "known.txt", **QUICK))
    assert list(reasons) == [
        "drivers",
        "baselines: pooled",
        "stability: amplitude cut-off",
        "stability: network",
    ]
    assert all("B.seg" in reason or "sets.gmt" in reason for reason in reasons.values())


def test_parts_that_cannot_be_done_again_keep_their_results(validated, original, tmp_path):
    folder = shutil.copytree(original / "validated", tmp_path / "copy")
    for lost in ("network.tsv", "A.seg", "sets.gmt"):
        mark_as_changed(folder, original / lost)
    for _ in range(2):
        again = netpathid.validate_study(folder, **QUICK)
    for table in TABLES[1:]:
        pd.testing.assert_frame_equal(again[table.name], validated[table.name])
    assert again.validation["text"].str.count("earlier validation").tolist() == [1, 1, 0, 1, 0, *[1] * 6]


def test_gene_scores_are_shuffled(original, references, tmp_path):
    netpathid.score_pathways(
        scores=pd.read_csv(original / "scores.tsv", sep="\t"), out=tmp_path, **references
    )
    results = netpathid.validate_study(tmp_path, second_network=original / "second.tsv", **QUICK)
    assert set(results.false_calls["control"]) == {"shuffled"}
    assert results.false_calls["p_below_001"].max() < 0.02
    assert not_done(results)["stability: amplitude cut-off"] == "The study has no copy number."
    assert not_done(results)["stability: arm-level events"] == "The study has no copy number."
    assert results.stability["choice"].unique().tolist() == ["alpha", "network"]
    assert "genes varying together" in results.validation["text"][0]


def test_a_study_that_found_nothing(original, references, tmp_path):
    scores = pd.read_csv(original / "scores.tsv", sep="\t").assign(X=1.0, Y=1.0)
    netpathid.score_pathways(scores=scores, out=tmp_path, **references)
    results = netpathid.validate_study(tmp_path, cancer_genes=original / "known.txt", **QUICK)
    assert results.false_calls[["false_call_rate", "real_calls"]].max().tolist() == [0, 0]
    assert not results.validation["text"].str.contains(r"nan|: \.|0 to 0|share 0").any()
    assert "With alpha at 0.3, there is still no call." in results.validation["text"].tolist()


def test_one_cohort_of_saved_peaks_through_the_command(study, references, tmp_path, capsys):
    peaks = netpathid.load_results(study).peaks.query("cohort == 'A'")
    results = netpathid.score_pathways(peaks=peaks, genome="hg19", out=tmp_path, **references)
    assert "comparison" not in results
    arguments = ["--replicates", "1", "--checks", "controls", "--checks", "baselines", "--no-report"]
    assert run_command(["validate", str(tmp_path), *arguments]) == 0
    printed = capsys.readouterr().out
    assert "Negative controls (2 runs on moved peaks)" in printed
    assert "peaks were given" in printed
    assert set(netpathid.load_results(tmp_path).false_calls["call"]) == {"disrupted"}


def test_the_published_method_can_be_validated(original, references, tmp_path):
    netpathid.run_study(original / "A.seg", preset="paper", out=tmp_path, **references)
    results = netpathid.validate_study(tmp_path, checks=["controls", "stability"], **QUICK)
    assert results.stability["choice"].tolist() == [
        "alpha",
        "amplitude cut-off",
        "arm-level events",
        "network",
    ]
    assert results.false_calls.query("method == 'netpathid'")["trials"].tolist() == [2, 2]


def test_bad_input_changes_nothing(folder, original, tmp_path):
    (tmp_path / "yeast.txt").write_text("YAL001C\nYAL002W\n")
    before = (folder / "manifest.json").read_bytes()
    for options, message in [
        ({"cancer_genes": tmp_path / "yeast.txt"}, "yeast.txt"),
        ({"second_network": tmp_path / "absent.tsv"}, "absent.tsv"),
        ({"replicates": 0}, "'replicates' cannot be 0"),
    ]:
        with pytest.raises(InputError, match=message):
            netpathid.validate_study(folder, **options)
    assert (folder / "manifest.json").read_bytes() == before
    netpathid.find_peaks(original / "A.seg", out=tmp_path / "peaks", report=False)
    with pytest.raises(InputError, match="nothing to validate"):
        netpathid.validate_study(tmp_path / "peaks")


def test_a_panels_peaks_are_restored_among_its_genes(tmp_path):
    genes = load_genome("hg38").genes["gene"][::60].tolist()
    calls = pd.DataFrame(0, pd.Index(genes, name="Hugo_Symbol"), [f"P{number}" for number in range(40)])
    calls.iloc[[10, 100, 200], :15] = 2
    results = netpathid.score_pathways(copy_number=calls, gene_sets="hallmark", out=tmp_path, report=False)
    finished = FinishedStudy(results, tmp_path, restore_study(results.manifest, tmp_path), None)
    (loci,) = finished.loci.values()
    assert len(loci.regions) == 3 and set(loci.order.genes) <= set(genes)
