from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from netpathid import find_drivers, find_peaks, run_study, score_pathways
from netpathid.model.options.peaks import PeakOptions
from netpathid.peaks.gene_calls import peaks_of_calls
from netpathid.reference.builtin import load_genome, load_roles
from tests.study.test_peaks import SETS

PROSTATE = Path(__file__).parents[1] / "cases" / "prostate.hg19.seg"
GENOME = load_genome("hg19")
LENGTHS, GENES = GENOME.chromosomes["length"], GENOME.genes.set_index("gene")
PATIENTS = [f"T{number:02}" for number in range(30)]
PANEL = GENES.index.intersection(load_roles().index).sort_values()


def segments(changes, patients=PATIENTS, chromosomes=("2", "3", "7", "9", "19", "X", "Y"), levels=None):
    """`changes` are (patient, chrom, start, end, value), and `levels` are by (patient, chrom)."""
    rows = []
    for patient in patients:
        for chrom in chromosomes:
            level, done = (levels or {}).get((patient, chrom), 0.0), 0
            for *_, start, end, value in sorted(own for own in changes if own[:2] == (patient, chrom)):
                rows += [
                    (patient, chrom, done + 1, start - 1, level),
                    (patient, chrom, start, end, level + value),
                ]
                done = end
            rows.append((patient, chrom, done + 1, LENGTHS[chrom], level))
    return pd.DataFrame(rows, columns=["sample", "chrom", "start", "end", "value"]).query("end > start")


def at(gene, value, patients, spread=7000):
    chrom, start, end = GENES.loc[gene, ["chrom", "start", "end"]]
    margins = 20_000 + spread * np.arange(len(patients))
    return [
        (own, chrom, start - margin, end + margin, value)
        for own, margin in zip(patients, margins, strict=True)
    ]


def calls(generator, planted=(), patients=200):
    """Runs of amplified or deleted panel genes at random places, in patients of unequal burden."""
    genes = GENES.loc[PANEL].sort_values(["chrom", "start"]).index
    values = np.zeros((len(genes), patients))
    for patient in np.repeat(np.arange(patients), generator.geometric(0.3, patients) - 1):
        run = (generator.integers(len(genes)) + np.arange(generator.integers(1, 4))) % len(genes)
        values[run, patient] = generator.choice([-2, 2, 1])
    table = pd.DataFrame(values, genes, [f"T{number:02}" for number in range(patients)])
    for own, value in planted:
        table.loc[own, table.columns[generator.permutation(patients)[: patients // 10]]] = value
    return table


def study(tmp_path, analyses=("drivers",), **tables):
    for kind, table in tables.items():
        table.to_csv(tmp_path / f"{kind}.tsv", sep="\t", index=kind == "copy_number")
    files = "".join(f'{kind} = "{kind}.tsv"\n' for kind in tables)
    (tmp_path / "study.toml").write_text(f"analyses = {list(analyses)}\n[cohorts.A]\n{files}")
    return run_study(tmp_path / "study.toml", genome="hg19", gene_sets=SETS)


def test_a_gain_on_x_is_found_by_default_and_not_as_published():
    results = find_drivers(PROSTATE)
    assert results.peaks[["peak", "target"]].to_numpy().tolist() == [["gain_Xq12", "AR"]]
    assert results.drivers[["gene", "n_altered", "n_assayed"]].to_numpy().tolist() == [["AR", 10, 20]]
    paper = find_peaks(PROSTATE, preset="paper")
    assert paper.peaks.empty
    assert paper.audit.query("kind == 'chromosome'")["item"].tolist() == ["X"]


def test_a_mix_of_sexes_makes_no_peak_and_no_arm_call():
    men = PATIENTS[:15]
    shared_with_y = [(own, "X", 1, 2_600_000 + 1000 * number, 0.8) for number, own in enumerate(men)]
    table = segments(shared_with_y, levels={(own, "X"): -0.8 for own in men})
    results = find_drivers(table, genome="hg19")
    assert results.peaks.empty
    assert not results.arms["significant"].any()
    assert results.assays["burden"].max() == 0
    assert results.audit.query("kind == 'chromosome'")["item"].tolist() == ["Y"]
    raw = find_peaks(table, genome="hg19", sex_chromosomes=True)
    assert set(raw.arms.query("significant")["arm"]) == {"Xp", "Xq"}
    assert "Y" in set(raw.chromosomes["chrom"])


def test_an_arm_level_gain_is_burden_and_not_an_alteration():
    table = segments(at("EGFR", 1.2, PATIENTS[:10]), levels={(own, "7"): 0.55 for own in PATIENTS[5:20]})
    results = find_drivers(table, genome="hg19")
    assert results.alterations["patient"].tolist() == PATIENTS[:10]
    assert set(results.alterations["detail"]) == {"amplification"}
    share = LENGTHS["7"] / LENGTHS[["2", "3", "7", "9", "19", "X"]].sum()
    assert results.assays["burden"].iloc[[15, 25]].tolist() == pytest.approx([share, 0], abs=1e-3)


def test_a_ripple_in_a_quiet_genome_is_no_amplification_or_deep_deletion():
    deep, shallow = PATIENTS[:10], PATIENTS[10:20]
    changes = [*at("EGFR", 0.7, deep), *at("EGFR", 0.5, shallow)]
    table = segments([*changes, *at("CDKN2A", -0.5, deep), *at("CDKN2A", -0.3, shallow)])
    for allow, altered in ((True, deep), (False, deep + shallow)):
        found = find_drivers(table, genome="hg19", allow_for_noise=allow).alterations
        for gene in ("EGFR", "CDKN2A"):
            assert found["patient"][found["gene"] == gene].tolist() == altered


def test_tiny_gains_are_flagged_even_if_their_ends_differ():
    changes = [*at("JUNB", 0.6, PATIENTS[:12], spread=2000), *at("EGFR", 0.6, PATIENTS[:12])]
    peaks = find_peaks(segments(changes), genome="hg19", marker_spacing=1000).peaks
    assert peaks.set_index("chrom")["flag"].to_dict() == {"19": "germline", "7": ""}


def test_flagged_peaks_feed_nothing_even_when_they_are_given():
    changes = [*at("INSR", 0.6, PATIENTS[:12], spread=0), *at("FHIT", -1, PATIENTS[:12])]
    changes += [*at("CDKN2A", -1.2, PATIENTS[:12], spread=0), *at("NFIX", 0.6, PATIENTS[12:24])]
    results = score_pathways(segments(changes), genome="hg19", gene_sets=SETS)
    flags = {"gain_19p13.2": "germline", "gain_19p13.2_2": "", "loss_3p14.2": "fragile", "loss_9p21.3": ""}
    assert results.peaks.set_index("peak")["flag"].to_dict() == flags
    unflagged = {name for name, flag in flags.items() if not flag}
    assert set(results.loci["locus"]) == set(results.drivers["peak"]) == unflagged
    again = {"peaks": results.peaks, "genome": "hg19", "gene_sets": SETS}
    assert set(score_pathways(**again).loci["locus"]) == unflagged
    assert set(score_pathways(**again, preset="paper").loci["locus"]) == set(flags)


@pytest.mark.parametrize("tumours", [1, 3])
def test_a_handful_of_tumours_is_assayed_and_not_tested(tumours):
    results = find_drivers(segments(at("EGFR", 1.2, PATIENTS), PATIENTS[:tumours]), genome="hg19")
    assert results.peaks.empty
    assert results.arms.empty
    assert len(results.assays) == tumours
    assert results.notes["text"].str.contains("not tested for recurrence").any()


def test_the_test_of_calls_by_hand():
    table = pd.DataFrame(0.0, ["EGFR", "MYC", "MDM2", "PTEN"], PATIENTS)
    table.loc["EGFR", PATIENTS[:12]] = 2
    table.loc["PTEN", PATIENTS[:6]] = np.nan
    (peak,) = peaks_of_calls(table, GENOME, PeakOptions()).itertuples()
    assert peak.q == pytest.approx(4 * binom.sf(11, 30, (12 + 0.03 * (6 * 47 + 24 * 46)) / 50 / 30))
    assert (peak.cytoband, peak.frequency) == ("7p11.2", 0.4)


def test_random_calls_seldom_give_a_peak():
    generator, options = np.random.default_rng(0), PeakOptions(peak_q=0.1)
    found = [peaks_of_calls(calls(generator), GENOME, options)["direction"].nunique() for _ in range(40)]
    assert sum(found) / 80 <= 0.1


def test_calls_on_a_panel_name_drivers_and_neighbours_are_one_locus(tmp_path):
    planted = [(["CDKN2A", "CDKN2B"], -2), (["EGFR"], 2), (["MDM2"], 2), (["MYC"], 2)]
    table = calls(np.random.default_rng(1), planted)
    table.loc["MYC", table.columns[:50]] = np.nan
    results = study(tmp_path, ["pathways"], copy_number=table)
    drivers = results.drivers.query("driver").set_index("gene")
    assert set(drivers.index) == {"CDKN2A", "CDKN2B", "EGFR", "MDM2", "MYC"}
    assert drivers["n_assayed"][["EGFR", "MYC"]].tolist() == [200, 150]
    assert drivers["n_altered"]["MYC"] == (table.loc["MYC"] == 2).sum()
    assert drivers["peak"]["CDKN2A"] == drivers["peak"]["CDKN2B"]
    assert set(results.seeds["gene"]) <= set(PANEL)
    assert results.pathways["p"].min() < 0.05


def test_a_tiny_panel_is_not_its_own_background(tmp_path):
    table = pd.DataFrame(0, ["EGFR", "MYC"], PATIENTS)
    table.iloc[0, :20] = table.iloc[1, 10:] = 2
    assert set(study(tmp_path, copy_number=table).drivers.query("driver")["gene"]) == {"EGFR", "MYC"}


def test_with_segments_too_the_calls_say_who_is_altered(tmp_path):
    table = pd.DataFrame(0, PANEL, PATIENTS[:25])
    table.loc["EGFR", PATIENTS[3:9]] = 2
    results = study(tmp_path, segments=segments(at("EGFR", 1.2, PATIENTS[:10])), copy_number=table)
    assert results.drivers[["gene", "n_altered", "n_assayed"]].to_numpy().tolist() == [["EGFR", 6, 25]]
    assert results.peaks["frequency"].tolist() == pytest.approx([1 / 3])
    assert results.notes["text"].str.contains("calls say who is").any()


def to_the_end(chrom, reach, patients, value=-0.6):
    return [(own, chrom, 1, reach + 700_000 * number, value) for number, own in enumerate(patients)]


def test_losses_that_only_share_an_arms_end_are_flagged_and_a_gene_near_an_end_is_not():
    changes = [*to_the_end("7", 500_000, PATIENTS[:14]), *to_the_end("19", 1_400_000, PATIENTS[:14])]
    changes += [*to_the_end("2", 500_000, PATIENTS[:14], 0.6), *to_the_end("9", 3_000_000, PATIENTS[:14])]
    changes += [
        (own, "9", 2_000_000 - 9000 * at, 2_200_000 + at, -0.6) for at, own in enumerate(PATIENTS[14:22])
    ]
    results = score_pathways(segments(changes), genome="hg19", gene_sets=SETS)
    flags = results.peaks.set_index("chrom")["flag"]
    assert flags.to_dict() == {"2": "", "7": "arm end", "9": "", "19": ""}
    assert set(results.loci["locus"]) == set(results.peaks.query("flag == ''")["peak"])
    assert find_peaks([], peaks=results.peaks, genome="hg19").peaks["flag"].tolist() == flags.tolist()


def test_a_named_target_lifts_the_flag_of_an_arms_end(tmp_path):
    changes = [*to_the_end("7", 600_000, PATIENTS[:14]), *at("CDKN2A", -1.2, PATIENTS[:12])]
    (tmp_path / "known.tsv").write_text("gene\trole\nPDGFA\tsuppressor\nCDKN2A\tsuppressor\n")
    peaks = find_peaks(segments(changes), genome="hg19", known_genes=tmp_path / "known.tsv").peaks
    assert peaks[["target", "flag"]].to_numpy().tolist() == [["PDGFA", ""], ["CDKN2A", ""]]
