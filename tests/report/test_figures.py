import functools
import io
import itertools
import subprocess
import sys
from pathlib import Path as File
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, BboxTransformTo

import netpathid
from netpathid import InputError, Results, plot
from netpathid.model.tables.catalogue import TABLES
from netpathid.report.figures import findings, forest, genome, maps, network, paint, survival
from netpathid.report.figures.lollipop import lollipop
from netpathid.report.figures.oncoplot import chosen_oncoplot, oncoprint
from netpathid.report.figures.scene import Scale, Scene, Shapes, Text
from netpathid.report.figures.style import COLUMN, GAIN, INK, LOSS, MUTATION, PAGE, PALE, RULE, paler
from netpathid.report.figures.svg import write_svg
from netpathid.report.figures.words import fit, spread, width_of
from netpathid.report.lookup import by_cohort
from netpathid.report.pictures import CAPTIONS, of_cohort, of_study
from netpathid.report.questions.patients import Patients

COHORT = "<K&>"


@pytest.fixture(autouse=True)
def installed_fonts(monkeypatch):
    """A machine with Matplotlib's own fonts alone, and any that a test adds to this list."""
    own = [font for font in paint.fontManager.ttflist if font.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(paint.fontManager, "ttflist", own)
    monkeypatch.setattr(paint, "findSystemFonts", (paths := []).copy)
    for found in (paint._usual_family, paint._family_with):
        monkeypatch.setattr(paint, found.__name__, functools.cache(found.__wrapped__))
    yield paths
    pyplot.close("all")


def write_font(path, characters):
    """A font in which each of these characters is a triangle."""
    pen, builder = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((0, 0)), pen.lineTo((500, 700)), pen.lineTo((900, 0)), pen.closePath()
    builder.setupGlyphOrder(names := [".notdef", "triangle"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "triangle"))
    builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": path.stem, "styleName": "Regular", "psName": path.stem})
    builder.setupOS2(usWeightClass=400)
    builder.setupPost()
    builder.save(path)
    return str(path)


def draw_pictures(results):
    cohorts = (Patients(own, cohort) for cohort, own in by_cohort(results))
    return [*of_study(results), *(picture for own in cohorts for picture in of_cohort(own))]


def table(name, columns, lines):
    """A table of the one cohort, with blanks in the columns that are not given."""
    frame = pd.DataFrame(lines, columns=columns.split())
    blanks = {
        column: np.nan if kind is float else kind() for column, (kind, _) in TABLES[name].columns.items()
    }
    blanks |= {"cohort": COHORT, "dataset": COHORT}
    return TABLES[name].conform(frame.assign(**{key: blanks[key] for key in blanks if key not in frame}))


def by_hand(copies=1):
    """Six patients: P5 has no copy number, and P4's panel lacks TP53."""

    def each(name, columns, lines):
        return table(
            name, columns, [(f"{own[0]}.{copy}", *own[1:]) for copy in range(copies) for own in lines]
        )

    altered = [
        ("P0", "TP53", "mutation", "Missense_Mutation p.R175H"),
        ("P1", "TP53", "mutation", "Nonsense_Mutation p.R213*"),
        ("P5", "TP53", "mutation", "Missense_Mutation p.R175H"),
        ("P1", "PTEN", "loss", "deep deletion"),
        ("P3", "PTEN", "mutation", "Missense_Mutation"),
        ("P2", "MDM2", "gain", "amplification"),
    ]
    assays = [(f"P{own}", "mutations", "mutation", "small" * (own == 4), own) for own in range(6)]
    assays += [(f"P{own}", "copy number", "gain,loss", "", 0.1) for own in range(5)]
    hits = [(1, "TP53", "mutation", 3, 5), (1, "MDM2", "gain", 1, 5)]
    hits += [(2, "PTEN", "loss", 1, 5), (2, "PTEN", "mutation", 1, 6)]
    shares = [("finding", "p53", "TP53,MDM2", 3, 4), ("finding", "PI3K", "PTEN", 2, 5)]
    shares += [("gene", gene, gene, own, 5) for gene, own in (("TP53", 3), ("PTEN", 2), ("MDM2", 1))]
    test = "feature kind n_altered n_patients {0}_altered {0}_patients odds_ratio lower upper p q"
    contrasts = [
        ("a", "TP53", "gene", 2, 2, 1, 4, 9.0, 0.5, np.inf, 0.01, 0.02),
        ("b", "TP53", "gene", 1, 4, 2, 2, 0.11, 0, 2, 0.01, 0.02),
    ]
    steps = [("altered", 0, 3, 1), ("altered", 5, 1, 0.4), ("unaltered", 0, 2, 1), ("unaltered", 10, 2, 0.5)]
    tables = {
        "alterations": each("alterations", "patient gene kind detail", altered).assign(evidence="known"),
        "assays": each("assays", "patient data kinds panel burden", assays),
        "samples": each("samples", "sample", [(f"P{own}",) for own in range(6)]),
        "patient_groups": each(
            "patient_groups", "patient column group", [(f"P{own}", "arm", "ab"[own > 1]) for own in range(5)]
        ),
        "panels": table("panels", "data panel genes", [("mutations", "small", "PTEN")]),
        "findings": table(
            "findings",
            "finding name genes n_altered n_patients known",
            [(1, "p53", "TP53,MDM2", 3, 5, True), (2, "PI3K", "PTEN", 2, 5, False)],
        ),
        "finding_genes": table("finding_genes", "finding gene kind n_altered n_assayed", hits),
        "network_edges": table("network_edges", "gene_a gene_b", [("MDM2", "TP53"), ("AKT1", "PTEN")]),
        "shares": table("shares", "kind feature genes n_altered n_patients", shares),
        "unknown_significance": each(
            "unknown_significance",
            "patient gene kind detail",
            [("P2", "TP53", "mutation", "Missense_Mutation p.R175C")],
        ),
        "contrasts": table("contrasts", "group " + test.format("rest"), contrasts).assign(column="arm"),
        "tcga_shares": table("tcga_shares", "type " + test.format("tcga"), contrasts[:1]),
        "survival_associations": table(
            "survival_associations",
            "kind name hazard_ratio lower upper p q",
            [("gene", "TP53", 2, 1.5, 4, 0.01, 0.02)],
        ),
        "association_curves": table("association_curves", "group time at_risk survival", steps).assign(
            kind="gene", name="TP53"
        ),
        "survival_endpoints": table("survival_endpoints", "endpoint time_unit", [("OS", "months")]),
    }
    return Results(tables, {})


@pytest.fixture(scope="module")
def small():
    return by_hand()


def texts(scene):
    return [mark.text for mark in scene.marks if isinstance(mark, Text)]


def line_of(scene, label):
    """The texts that are level with one, from left to right."""
    words = [mark for mark in scene.marks if isinstance(mark, Text)]
    y = next(mark.y for mark in words if mark.text == label)
    return [mark.text for mark in sorted(words, key=lambda mark: mark.x) if abs(mark.y - y) < 4]


def cells(scene, label, columns):
    """The colour on top at the middle of each cell of an oncoplot's row."""
    y = next(mark.y for mark in scene.marks if isinstance(mark, Text) and mark.text == label)
    boxes = [
        (box[0, 0], box[1, 0], mark.colour)
        for mark in scene.marks
        if isinstance(mark, Shapes) and not mark.width
        for box in mark.outlines
        if len(box) == 4 and box[0, 1] < y < box[2, 1]
    ]
    edges = np.linspace(min(box[0] for box in boxes), max(box[1] for box in boxes), columns + 1)
    return [
        [colour for left, right, colour in boxes if left < x < right][-1]
        for x in (edges[1:] + edges[:-1]) / 2
    ]


def outline(text):
    """The corners of a text's box as drawn, less the air above and below its letters."""
    angle, centre = text.get_rotation(), text.get_transform().transform(text.get_position())
    text.set_rotation(0)
    box = text.get_window_extent().padded(-1, -0.16 * text.get_window_extent().height)
    text.set_rotation(angle)
    return Path.unit_rectangle().transformed(
        BboxTransformTo(box) + Affine2D().rotate_deg_around(*centre, angle)
    )


def faults(scene):
    """The labels that Matplotlib draws over another, off the figure or too small to print."""
    figure = paint.sheet_of(scene)
    figure.set_dpi(300)
    with matplotlib.rc_context({"text.hinting": "no_hinting"}):
        boxes = [(text.get_text(), outline(text)) for text in figure.axes[0].texts]
    found = [name for name, box in boxes if not all(figure.bbox.contains(*point) for point in box.vertices)]
    found += [mark.text for mark in scene.marks if isinstance(mark, Text) and mark.size < 6]
    boxes = [(name, box, *box.vertices.min(axis=0), *box.vertices.max(axis=0)) for name, box in boxes]
    return found + [
        (a[0], b[0])
        for a, b in itertools.combinations(boxes, 2)
        if a[2] < b[4] and b[2] < a[4] and a[3] < b[5] and b[3] < a[5] and a[1].intersects_path(b[1])
    ]


def test_the_check_finds_labels_that_overlap_or_are_cut_off():
    scene = Scene("")
    scene.text(50, 50, "one", angle=30)
    scene.text(50, 50, "two")
    scene.text(PAGE - 5, 20, "three")
    assert faults(scene) == ["three", ("one", "two")]


def test_every_kind_of_figure_fits_a_journal_page_without_overlaps(results, small):
    pictures = {picture.kind: picture for picture in [*draw_pictures(results), *draw_pictures(small)]}
    assert set(CAPTIONS) - set(pictures) <= {"finding_network", "finding_map"}
    for kind, picture in pictures.items():
        assert COLUMN <= picture.scene.width <= PAGE, kind
        assert not faults(picture.scene), kind


def test_wide_figures_also_fit_one_column(results, small):
    for scene in (
        findings.findings(small, width=COLUMN),
        lollipop(small, "TP53", width=COLUMN),
        chosen_oncoplot(small, width=COLUMN),
        forest.contrasts(small, width=COLUMN),
        forest.outcomes(small, width=COLUMN),
        genome.genome(results, "B", width=COLUMN),
    ):
        assert scene.width == COLUMN and not faults(scene), scene.title


def test_the_map_of_33_cohorts_has_each_share_and_no_overlaps(small):
    names = [f"Cohort {number}" for number in range(33)]
    tables = {
        table: pd.concat(small[table].assign(cohort=name) for name in names[table != "samples" :])
        for table in ("findings", "shares", "samples")
    }
    scene = maps.finding_map(Results(tables, {}))
    assert line_of(scene, "p53") == ["p53", *["75"] * 32]
    assert "not counted" in texts(scene) and not faults(scene)


def test_a_maps_tree_is_complete_linkage_over_the_leaves_that_are_shown():
    tree, scene = maps.Tree(pd.DataFrame({"z": [9, np.nan, 13, 1]}, list("cadb"))), Scene("")
    assert tree.order == list("abcd")
    tree.draw(scene, list("abd"), Scale(0, 3, 0, 30), 0, below=True)
    # a and b are 1 apart, and their farthest from c and d is 13, which fills the tree's 26 points.
    joins = [[(5, 0), (5, 2), (15, 2), (15, 0)], [(10, 2), (10, 26), (25, 26), (25, 0)]]
    np.testing.assert_allclose(scene.marks[-1].outlines, joins)


def test_a_finding_shows_its_share_and_each_kind_of_its_genes(small):
    scene = findings.findings(small)
    assert line_of(scene, "p53") == ["p53", "60%", "TP53", "60%", "MDM2", "20%"]
    assert line_of(scene, "PI3K") == ["PI3K", "40%", "PTEN", "20%", "17%"]


def test_the_oncoplot_shows_each_patients_state(small):
    scene = chosen_oncoplot(small)
    # By group, and then as a staircase: P1 P0, P2 P3 P4, and P5 without a group.
    assert cells(scene, "TP53", 6) == [INK, MUTATION, paler(MUTATION), PALE, RULE, MUTATION]
    assert cells(scene, "MDM2", 6) == [PALE, PALE, GAIN, PALE, PALE, RULE]
    assert cells(scene, "PTEN", 6) == [LOSS, PALE, PALE, MUTATION, PALE, RULE]
    # Only P0 to P3 had both assays that show the process's events.
    assert [line_of(scene, name)[1] for name in ("p53", "TP53", "MDM2", "PTEN")] == [
        "75%",
        "60%",
        "20%",
        "40%",
    ]
    assert cells(chosen_oncoplot(small, genes=["MDM2"], sort_by=""), "MDM2", 6).index(GAIN) == 0


def test_an_oncoplot_takes_any_gene_or_question(small):
    scene = chosen_oncoplot(small, genes=["KRAS", "TP53"])
    assert line_of(scene, "KRAS") == ["KRAS", "0%"] and cells(scene, "KRAS", 6).count(RULE) == 1
    scene = chosen_oncoplot(small, question="TP53 R175 and not PTEN")
    assert scene.subtitle.startswith("2 patients") and line_of(scene, "MDM2") == ["MDM2", "50%"]


def test_an_oncoplot_of_many_patients_is_small_and_keeps_the_shares():
    scene = chosen_oncoplot(by_hand(2000))
    assert "1,200 of 12,000 patients" in scene.subtitle
    assert cells(scene, "MDM2", 1200).count(GAIN) == pytest.approx(200, abs=1)
    assert line_of(scene, "MDM2")[1] == "20%"
    assert len(write_svg(scene)) < 100_000


def test_a_handful_without_drivers_is_drawn_by_its_altered_genes(small):
    handful = Results({name: small[name] for name in ("alterations", "assays", "panels", "shares")}, {})
    assert {"TP53", "PTEN", "MDM2"} <= set(texts(chosen_oncoplot(handful)))


def test_two_groups_are_drawn_once_and_ratios_lie_on_their_axis(small):
    scene = forest.contrasts(small)
    assert texts(scene).count("TP53") == 1 and "a (2 patients) against b" in texts(scene)
    assert {"100%", "25%", "0.02"} <= set(line_of(scene, "TP53"))
    scene = forest.outcomes(small)
    tick = next(mark.x for mark in scene.marks if isinstance(mark, Text) and mark.text == "2")
    assert next(mark for mark in scene.marks if hasattr(mark, "circles")).circles[0, 0] == pytest.approx(tick)


def test_the_lollipop_names_hot_spots_only(small):
    assert {"R175", "R213"} & set(texts(lollipop(small, "TP53"))) == {"R175"}


def test_the_numbers_at_risk_are_those_of_the_patients(results, small):
    scene = survival.kaplan_meier(results)
    level = next(mark.y for mark in scene.marks if isinstance(mark, Text) and mark.text.startswith("Time"))
    times = [
        float(mark.text.replace(",", ""))
        for mark in scene.marks
        if isinstance(mark, Text) and mark.y == level - 9.5
    ]
    for group, own in results.subgroups.groupby("group"):
        assert line_of(scene, group)[1:] == [str((own["time"] >= time).sum()) for time in times]
    assert line_of(survival.outcome_curves(small, "TP53"), "altered")[1:] == ["3", "1", "1", "0", "0", "0"]


def test_a_gene_altered_in_two_ways_has_both_colours(results, small, odd):
    def colours(scene):
        # The key's symbols lie below the picture.
        shown = scene.marks[: max(i for i, mark in enumerate(scene.marks) if getattr(mark, "link", None))]
        return {mark.colour for mark in shown} & {LOSS, MUTATION}

    assert colours(network.finding_network(small, "PI3K")) == {LOSS, MUTATION}
    genes = results.genes.assign(direction=np.where(results.genes["gene"] == "PTEN", "loss,mutation", ""))
    both = Results({**results, "genes": genes}, results.manifest)
    assert colours(network.pathway_network(both, odd.pathway, "B")) == {LOSS, MUTATION}


def test_the_network_has_one_layout_and_obeys_the_top_500_rule(results, odd):
    scene = network.pathway_network(results, odd.pathway, ["B", "C"])
    genes = [mark for mark in scene.marks if isinstance(mark, Text) and mark.link and mark.link[0] == "gene"]
    first, second = ({mark.link[1]: mark.angle for mark in genes if mark.link[2] == name} for name in "BC")
    assert first == second
    members = set(results.pathway_members.set_index("pathway").loc[odd.pathway, "genes"].split(","))
    neighbours = {mark.link[1] for mark in genes if COLUMN / 2 < mark.x < COLUMN}
    assert set(first) - neighbours == members
    assert neighbours <= set(results.genes.query("top_altered and cohort in ['B', 'C']")["gene"])


def test_a_modules_oncoprint_has_a_cell_for_each_alteration(results, odd):
    scene = oncoprint(results, cohort=odd.cohort)
    altered = np.array([cells(scene, name, 90) for name in (odd.gene, "SEPT2", "TP53")]) != PALE
    # The first gene has its amplifications besides its row of the matrix.
    first = results.alterations.query("cohort == @odd.cohort and gene == @odd.gene")["patient"].nunique()
    assert first > 30 and list(altered.sum(axis=1)) == [first, 30, 30]
    assert (altered[1:].sum(axis=0) <= 1).all()


def test_the_genome_names_targets_and_sets_flagged_peaks_apart(results):
    peaks = results.peaks.query("cohort == 'B'").nlargest(2, "minus_log10_q")
    peaks = peaks.assign(target=["AIM1,AIM2", ""], flag=["", "fragile"])
    scene = genome.genome(Results({**results, "peaks": peaks}, results.manifest), "B")
    assert {"AIM1/AIM2", "fragile"} <= set(texts(scene)) and "1 of them set aside" in scene.subtitle


@pytest.mark.parametrize("known", ["frequency", "q", "place"])
def test_given_peaks_are_drawn_from_whatever_is_known(results, known):
    bins = results.genome_scores.assign(score=np.nan, minus_log10_q=np.nan)
    peaks = results.peaks.assign(minus_log10_q=np.nan) if known == "place" else results.peaks
    tables = {"peaks": peaks, "genome_scores": bins if known == "frequency" else bins[:0]}
    scene = genome.genome(Results({**results, **tables}, results.manifest), "B")
    assert {"frequency": "Gain, patients", "q": "Gain, −log10 q", "place": "Gain"}[known] in texts(scene)
    assert "nan" not in write_svg(scene) and not faults(scene)


def test_a_study_without_findings_says_so(nothing):
    assert "No pathway is disrupted; these came closest" in texts(findings.pathways(nothing, "B"))
    assert "No peaks of gain and none of loss" in genome.genome(nothing, "B").subtitle
    with pytest.raises(InputError, match="no modules"):
        plot.oncoprint(nothing)


def test_names_stay_text_in_every_svg(results, odd):
    words = set()
    for picture in draw_pictures(results):
        for svg in (
            write_svg(picture.scene),
            write_svg(picture.scene, lambda *link: '"><b>' + "/".join(link)),
        ):
            parsed = ElementTree.fromstring(svg)
            assert {node.tag.split("}")[1] for node in parsed.iter()} <= {
                "svg",
                "rect",
                "text",
                "path",
                "g",
                "circle",
                "image",
                "a",
                "title",
            }
            words |= {text.text for text in parsed.findall(".//{*}text")}
    assert {odd.cohort, odd.gene, "EGFR"} <= words


def test_a_first_release_folder_is_drawn():
    old = netpathid.load_results(File(__file__).parents[1] / "released" / "format-1")
    assert {"genome", "network", "map", "oncoprint", "kaplan_meier", "outcomes"} <= {
        own.kind for own in draw_pictures(old)
    }
    assert plot.genome(old, "A", labels=6).texts
    with pytest.raises(InputError, match="no findings"):
        plot.findings(old, "A")


def test_every_public_function_draws_on_the_axes_that_it_is_given(results, small, odd):
    calls = dict.fromkeys(["findings", "oncoplot", "contrasts", "tcga", "outcomes"], (small,))
    calls |= {
        "lollipop": (small, "TP53"),
        "outcome_curves": (small, "TP53"),
        "finding_network": (small, "p53"),
    }
    calls |= {"finding_map": (small,)}
    calls |= {"genome": (results, "B"), "pathways": (results, "B"), "pathway_network": (results, odd.pathway)}
    calls |= dict.fromkeys(("oncoprint", "module_network"), (results, "M1", odd.cohort))
    names = [
        name
        for name, own in vars(plot).items()
        if getattr(own, "__module__", "") == plot.__name__ and name[0] != "_"
    ]
    figure = Figure()
    for name, ax in zip(names, figure.subplots(len(names)), strict=True):
        assert getattr(plot, name)(*calls.get(name, (results,)), ax=ax) is ax
        assert ax.texts and ax.get_title("left"), name
    assert len(figure.axes) == len(names) > 20 and not pyplot.get_fignums()


@pytest.mark.parametrize("inches", [2, 8])
def test_a_picture_stays_in_its_panel_of_a_grid(small, inches):
    figure = Figure((2 * inches, 2 * inches), layout="constrained")
    ax = figure.subplots(2, 2)[1, 0]
    plot.oncoplot(small, ax=ax)
    figure.draw_without_rendering()
    assert all(
        ax.bbox.padded(1).contains(*corner)
        for text in ax.texts
        for corner in text.get_window_extent().corners()
    )
    assert ax.texts[0].get_fontsize() < 6 if inches == 2 else 6 < ax.texts[0].get_fontsize() < 9


def test_the_callers_settings_are_neither_used_nor_changed(small):
    def draw():
        plot.oncoplot(small).figure.savefig(picture := io.BytesIO(), format="png", dpi=50)
        return picture.getvalue()

    plain = draw()
    with matplotlib.rc_context(
        {"font.size": 30, "axes.grid": True, "font.family": "serif", "figure.autolayout": True}
    ):
        before = dict(matplotlib.rcParams.copy())
        assert draw() == plain
        assert dict(matplotlib.rcParams.copy()) == before


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ending", ["png", "pdf"])
def test_other_scripts_are_drawn_in_an_installed_font(ending, installed_fonts, tmp_path):
    scripts = {"Han": "肺癌がん", "Hangul": "폐암"}
    installed_fonts += [write_font(tmp_path / f"{name}-{ending}.ttf", own) for name, own in scripts.items()]
    scene = Scene("肺癌 $x^$")
    scene.text(10, 10, "Рак 폐암 がん", italic=True)
    # Matplotlib warns of each character that it draws as a box.
    paint.sheet_of(scene).savefig(picture := io.BytesIO(), format=ending, dpi=50)
    assert picture.getvalue()


def test_the_report_is_drawn_without_matplotlib():
    code = "import sys, netpathid.report.writer; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_wrong_name_is_answered_with_the_right_ones(results, small):
    for draw, message in (
        (lambda: plot.genome(results, "D"), r"no cohort 'D'.*'B' and 'C'"),
        (lambda: plot.genome(results), "several"),
        (lambda: plot.pathway_network(results, "Set12"), "'Set 12'"),
        (lambda: plot.oncoplot(small, finding="P53"), "'p53'"),
        (lambda: plot.oncoplot(small, genes="TP35"), "'TP35' was not understood.*TP53"),
        (lambda: plot.oncoplot(small, sort_by="sex"), "'arm'"),
        (lambda: plot.contrasts(small, "sex"), "'arm'"),
        (lambda: plot.findings("a/folder"), "load_results"),
    ):
        with pytest.raises(InputError, match=message):
            draw()
    assert not pyplot.get_fignums()


@given(st.lists(st.tuples(st.floats(0, 10), st.floats(0.1, 1)), min_size=1, max_size=10))
def test_spread_labels_stay_apart_and_inside(labels):
    wanted, widths = np.array(sorted(labels)).T
    centres = spread(wanted, widths, 10)
    edges = np.r_[0, np.column_stack([centres - widths / 2, centres + widths / 2]).ravel(), 10]
    assert (np.diff(edges) > -1e-9).all()


def test_a_long_name_keeps_both_ends():
    short = fit("Signaling by " + "very " * 50 + "odd FGFR2", 140)
    assert width_of(short) <= 140
    assert short.startswith("Signaling by") and short.endswith("FGFR2")
