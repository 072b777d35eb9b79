"""What a reader may ask, and each plausible wrong answer that the page must not give, in two browsers."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from netpathid import Results
from netpathid.report.lookup import by_cohort
from netpathid.report.page import address
from netpathid.report.wording import percent
from netpathid.report.writer import write_report
from tests.report.page.reader import DESKTOP, PHONE, Reader
from tests.report.varied import CANDIDATE, PANEL, STRANGERS, UNSEQUENCED, Tables

UNDERNEATH = """(cell) => {
  const { x, y, width, height } = cell.getBoundingClientRect();
  const marks = document.elementsFromPoint(x + width / 2, y + height / 2);
  return marks.findLast((own) => own.matches("text")).textContent;
}"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def opened(request, varied):
    reader = Reader(request.getfixturevalue(request.param))
    reader.open(varied.folder / "report.html")
    return reader


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def reader(opened, request):
    opened.trouble.clear()
    opened.page.set_viewport_size(request.param)
    opened.go("#nowhere")
    yield opened
    assert not opened.trouble


@pytest.fixture(scope="module")
def breast(varied):
    return Tables(varied.folder, "BRCA")


def test_a_kind_belongs_to_its_gene_and_a_variant_to_its_codon(reader, breast):
    for question, gene, limits in (
        ("TP53 deleted", "TP53", {"kind": "loss"}),
        ("NF1 mutated", "NF1", {"kind": "mutation"}),
        ("IDH1 R132H", "IDH1", {"kind": "mutation", "variant": "R132H"}),
        ("KRAS G12C", "KRAS", {"kind": "mutation", "variant": "G12C"}),
    ):
        fit, assayed = breast.genes([gene], **limits)
        assert reader.ask(question, "BRCA").startswith(f"{len(fit)} of {len(assayed)} patients") and fit
    assert {row["Patient"] for row in reader.saved_rows("patients")} == fit
    reader.check_view(address("search", "G12"))
    found = reader.column("matches", "Name")
    assert "KRAS G12" in found and not any("PTEN" in name for name in found)


def test_an_unknown_word_never_reads_as_no_patients(reader):
    for question, word in (("TP35 and KRAS", "TP35"), ("KRAS G99Z", "G99Z"), ("KRAS smokers", "smokers")):
        said = reader.ask(question, "BRCA")
        assert f"“{word}”" in said and not re.search(r"\d of \d", said)
    for typed, meant in (("TP35", "TP53"), ("KRAS, TP53", "KRAS or TP53"), ("EGFR-mutant", "EGFR mutant")):
        assert meant in reader.ask(typed).partition("Did you mean")[2]
    said = reader.go("#gene/NOSUCHGENE?cohort=BRCA").inner_text()
    assert "no such gene" in said and "altered" not in said


def test_a_typed_question_is_completed_and_gets_an_address(reader):
    page, box = reader.page, reader.go("#ask?cohort=BRCA").get_by_label("Your question")
    for typed, offered in (("KRA", "KRAS"), ("KRAS G1", "KRAS G12C"), ("KRAS in si", "KRAS in site = bone")):
        box.fill(typed)
        assert offered in page.locator("#completions option").evaluate_all("all => all.map((a) => a.value)")
    box.fill("kras and not tp53")
    box.press("Enter")
    expect(page.locator("h1")).to_have_text("KRAS and not TP53")
    expect(page.locator('.frame svg[aria-label="BRCA: KRAS and not TP53"]')).to_be_visible()
    assert page.evaluate("location.hash") == address("ask", "kras and not tp53", "BRCA")


def test_a_patients_page_has_driver_events_and_then_all_else(reader, breast):
    unknown = breast.read("unknown_significance").query("gene == 'NF1'")["patient"]
    patient = unknown[unknown.isin(breast.drivers["patient"])].iloc[-1]
    titles = reader.go(address("patient", patient, "BRCA")).locator("h2").all_text_contents()
    assert titles[:2] == ["Driver events", "Of unknown significance"]
    for key, table in (("alterations", "alterations"), ("unknown", "unknown_significance")):
        assert sorted(reader.column(key, "Gene")) == sorted(
            breast.read(table).query("patient == @patient")["gene"]
        )


def test_the_least_gene_and_finding_have_pictures_or_a_reason(reader, varied):
    def drawn(view, name, cohort):
        main = reader.go(address(view, name, cohort))
        return main.locator(".figure:has(svg) h2").all_text_contents(), main.inner_text()

    tested = varied.survival_associations.query("dataset == 'BRCA' and kind in ['gene', 'finding']")
    for kind, name in tested.sort_values("p").groupby("kind")["name"].last().items():
        assert {"Who is altered", "Survival"} <= set(drawn(kind, name, "BRCA")[0])
    picture = reader.page.locator(".figure", has=reader.page.locator("h2", has_text="Survival"))
    file, saved = reader.offered(picture, "Save SVG")
    assert file == f"outcome_curves_BRCA_{name.replace(' ', '_')}.svg" and f">BRCA: {name}<" in saved
    pictures, said = drawn("gene", "RB1", PANEL)
    assert {"Where it is mutated", "Who is altered"} <= set(
        pictures
    ) and "no survival curves: it was not" in said
    for cohort, module in varied.modules[["cohort", "module"]].to_numpy():
        pictures, said = drawn("module", module, cohort)
        assert {"Who is altered", "As a network"} <= set(pictures)
        assert "Survival" in pictures if cohort == "BRCA" else "no survival curves: it was not" in said
    # This set is too small for the network test.
    reader.table("module_pathways").get_by_role("link", name="Three").click()
    expect(reader.page.locator(".lead")).to_contain_text("It was not tested on the network")


def test_the_front_page_has_candidates_cancers_names_and_what_its_words_mean(reader, varied):
    said, (new,) = reader.go("#").inner_text(), varied.findings.query("not known").itertuples()
    row = [reader.column("candidates", title) for title in ("Finding", "Cohort", "Evidence")]
    assert row == [[f"{CANDIDATE} (candidate)"], ["BRCA breast carcinoma"], [new.support]]
    assert "Common: half of the cohorts" in said and "Specific: a cohort" in said
    assert "There are none" in reader.go(address("cohort", UNSEQUENCED)).inner_text()
    assert "Specific: its evidence" in reader.go("#pathways").inner_text()
    specific = varied.comparison.query("call == 'specific'")["pathway"]
    assert sorted(reader.column("specific", "Pathway")) == sorted(specific) != []
    reader.search("breast")
    reader.page.get_by_role("link", name="BRCA: breast").click()
    expect(reader.page.locator("h1")).to_contain_text("BRCA: breast")


def test_a_maps_cell_opens_its_own_number_and_its_row_keeps_its_name(reader):
    page, frame = reader.page, reader.go("#").locator(".frame").first
    if "large" not in frame.get_attribute("class"):
        page.get_by_role("button", name="Enlarge").first.click()
    frame.evaluate("(frame) => { frame.scrollIntoView(); frame.scrollLeft = frame.scrollWidth; }")
    name = frame.locator(".names text", has_text="RTK-RAS").bounding_box()
    assert (
        frame.bounding_box()["x"] <= name["x"] < frame.bounding_box()["x"] + 0.5 * page.viewport_size["width"]
    )
    cell = frame.locator(f'a[href="{address("finding", "p53", PANEL)}"]')
    number = cell.evaluate(UNDERNEATH)
    cell.click()
    expect(page.locator(".answer")).to_contain_text(f"Driver events in {number}%")


def test_a_cohort_lists_only_its_own_omissions_and_rows_are_counted(reader):
    said = reader.unfolded(address("audit", "", PANEL))
    assert "PANEL-" in said and "TCGA-AA" not in said and "OTHER-" not in said
    assert f"Row, dropped {STRANGERS:,} in all" in reader.go("#audit").inner_text()


def test_each_control_has_its_limit_and_its_verdict(reader, varied):
    assert "Yes, and every control held" in reader.go("#").inner_text()
    calls, rates = (reader.column("controls", title) for title in ("Calls", "With a false call"))
    assert {"Drivers", "Findings", "Disrupted pathways"} <= set(calls)
    assert rates == list(map(percent, varied.false_calls.query("method == 'netpathid'")["false_call_rate"]))
    assert reader.column("controls", "Limit")[calls.index("Drivers")] == "10%"


def test_paper_says_what_is_filtered_and_copied_methods_keep_their_numbers(reader):
    reader.go("#genes?drivers.find=amplified")
    shown = len(reader.column("drivers", "Gene"))
    assert f"Filtered by “amplified”: {shown} of" in reader.printed()
    assert "[1] " in reader.go("#methods").inner_text()
    reader.page.get_by_role("button", name="Select the text").click()
    copied = reader.page.evaluate("getSelection().toString()")
    assert set(re.findall(r"\[\d+\]", copied)) == set(re.findall(r"(?m)^\[\d+\]", copied)) != set()


def test_rows_are_saved_and_filtered_in_the_words_on_screen(reader):
    reader.go("#gene/MYC?cohort=BRCA")
    first = next(row for row in reader.saved_rows("kinds") if row["Alteration"] == "amplified")
    assert first["Beyond chance"] == "yes"
    for hidden in ("gain", "true"):
        reader.go(f"#genes?drivers.find={hidden}")
        assert all(
            hidden in row for row in reader.table("drivers").locator("tr:has(td a)").all_text_contents()
        )


def test_beside_tcga_counts_only_those_who_were_sequenced(reader, breast):
    reader.go("#tcga?cohort=BRCA&tcga_shares.find=IDH")
    fit, assayed = breast.process("IDH and DNA methylation")
    row = reader.table("tcga_shares").locator("tr", has_text="IDH and DNA methylation")
    assert f"{len(fit)}/{len(assayed)}" in row.inner_text() and len(assayed) < len(breast.everyone)


@pytest.fixture(scope="module")
def unchecked(varied, tmp_path_factory):
    """The panel's report alone, with more findings than a screen shows, and no controls."""
    own = dict(by_cohort(varied))[PANEL]
    more = own.findings.iloc[[0] * 9].assign(name=[f"Process {number}" for number in range(9)])
    tables = {name: own[name] for name in ("samples", "pathways", "pathway_members", "finding_genes")}
    tables |= {"findings": pd.concat([own.findings, more]), "pathway_cohorts": own.pathway_cohorts}
    write_report(Results(tables, varied.manifest), folder := tmp_path_factory.mktemp("unchecked"))
    return folder / "report.html"


def test_folded_findings_are_printed_and_the_command_for_controls_is_given(opened, unchecked):
    reader = Reader(opened.page.context.browser)
    reader.open(unchecked)
    for size in (DESKTOP, PHONE):
        reader.page.set_viewport_size(size)
        said = reader.go("#").inner_text()
        assert "Process 8" not in said and "Process 8" in reader.printed()
        assert "No. To run the negative controls on this report's folder: netpathid validate" in said
    assert not reader.trouble
