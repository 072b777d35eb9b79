"""The page in a real browser. Every test also fails on a console error, an alert or a request."""

import csv
import io
import shutil
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

import netpathid
from netpathid.model.results import Results
from netpathid.report.page import address
from netpathid.report.wording import percent
from netpathid.report.writer import write_report
from tests.report.page.reader import DESKTOP, PHONE, Reader


@pytest.fixture(scope="module")
def opened(chromium, report, tmp_path_factory):
    reader = Reader(chromium)
    # A copy on its own, as when the page is sent to a colleague.
    reader.sent = shutil.copyfile(report / "report.html", tmp_path_factory.mktemp("sent") / "report.html")
    return reader


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def reader(opened, request):
    opened.trouble.clear()
    opened.page.set_viewport_size(request.param)
    if opened.file != opened.sent.as_uri():
        opened.open(opened.sent)
    opened.go("#nowhere")
    yield opened
    assert not opened.trouble


def test_every_view_fits_the_screen_and_shows_names_as_text(reader, study, awkward):
    subjects = {"finding": "RTK-RAS", "gene": "KRAS", "pathway": awkward.pathway, "search": "RAS"}
    tabs = reader.page.locator("#views a").evaluate_all("links => links.map((link) => link.hash.slice(1))")
    assert {"genes", "ask", "compare", "groups", "outcomes", "modules", "pathways", "peaks"} < set(tabs)
    for cohort in ("", awkward.cohort):
        for view, name in [*((tab, "") for tab in tabs), *subjects.items()]:
            reader.check_view(address(view, name, cohort))
    for view, name in {
        "patient": awkward.patient,
        "cohort": awkward.cohort,
        "pathway": awkward.pathway,
    }.items():
        reader.check_view(address(view, name, awkward.cohort))
        expect(reader.page.locator("h1")).to_have_text(name)
    expect(reader.go("#").locator("h1")).to_have_text(awkward.title)
    for wrong in ("#cohort/nowhere", "#finding/%E0%A4", "#constructor", "#patient/nobody"):
        expect(reader.go(wrong)).to_contain_text("This report has no such")


def test_the_first_screen_gives_findings_with_their_shares_and_genes(reader, study):
    reader.go("#cohort/B")
    expect(reader.page.locator("#privacy")).to_contain_text("names samples")
    finding, first = study.findings.query("cohort == 'B'").iloc[0], reader.page.locator(".finding").first
    gene = study.finding_genes.query("cohort == 'B'").iloc[0]
    expect(first).to_be_in_viewport(ratio=1)
    expect(first.locator("h3 a")).to_have_text(finding["name"])
    expect(first.locator(".size")).to_contain_text(f"{finding['n_altered']} of {finding['n_patients']}")
    expect(first.locator(".gene").first).to_contain_text(gene["gene"])
    expect(first.locator(".mark").first).to_contain_text(percent(gene["n_altered"] / gene["n_assayed"]))
    expect(reader.page.locator(".lead")).to_contain_text("35 for mutations and 40 for copy number")


def test_a_search_finds_the_gene_itself_by_any_symbol(reader, study):
    page, altered = reader.page, ",".join(study.altered_genes.query("cohort == 'B'")["genes"]).split(",")
    quiet = min({"VHL", "NF2", "MAX", "RB1", "IDH1", "B2M"} - set(altered))
    assert "altered beyond chance in B" in reader.go("#gene/KRAS2?cohort=B").inner_text()
    reader.go("#cohort/B")
    for text, gene, verdict in (
        ("myc", "MYC", "It is altered beyond chance in B"),
        ("MLL4", None, None),
        ("KRAS2", "KRAS", "KRAS2 is another name of KRAS"),
        (quiet, quiet, "No change was seen in the 35 patients"),
        ("TTN", "TTN", "none of its changes counts as a driver event.It has some change in"),
    ):
        reader.search(text)
        # An old symbol of two genes names neither.
        expect(page.locator("h1")).to_have_text(gene or text)
        expect(page.locator(".lead")).to_contain_text(verdict or "no gene has this symbol")
    (places,) = study.altered_genes.query(
        "cohort == 'B' and kind == 'mutation' and genes.str.contains(r'\\bTTN\\b')"
    )["patients"]
    assert {f"OMAR-{int(place) + 1:05}" for place in places.split(",")} <= set(
        reader.column("patients", "Patient")
    )
    reader.search("9p21")
    page.get_by_role("link", name="9p21 in B").click()
    expect(reader.table("peaks").locator('td[data-label="Target"]')).to_contain_text(["CDKN2A"])
    reader.search("OMAR-00040")
    expect(page.locator(".lead")).to_contain_text("No data on mutations.")
    expect(page.locator(".kind")).to_contain_text("Patient · B")


def test_a_filter_takes_a_symbol_as_a_whole_word(reader):
    for text, expected in (("NF1", {"NF1"}), ("RAF1", set()), ("KMT2", {"KMT2D"}), ("MYC", {"MYC"})):
        reader.go(f"#genes?cohort=B&drivers.find={text}")
        assert set(reader.column("drivers", "Gene")) == expected
    reader.go("#pathways?cohort=B&pathways.find=MET")
    assert not any("METABOLISM" in name for name in reader.column("pathways", "Pathway"))
    reader.go("#pathways?cohort=B&pathways.find=metab")
    assert "HALLMARK_HEME_METABOLISM" in reader.column("pathways", "Pathway")


def test_back_and_reload_keep_the_view_filter_order_and_page(reader):
    page, table = reader.page, reader.table("pathways")
    reader.go("#pathways?cohort=B")
    start = reader.column("pathways", "Pathway")
    table.get_by_role("searchbox").press_sequentially("hallm")
    table.get_by_text("Size").click()
    reader.wait_for_sort("pathways")
    table.get_by_role("link", name="Next").click()
    shown, sizes = (
        reader.column("pathways", "Pathway"),
        [int(size) for size in reader.column("pathways", "Size")],
    )
    assert sizes == sorted(sizes) and all(name.startswith("HALLMARK") for name in shown)
    table.get_by_role("link", name=shown[0]).click()
    expect(page.locator("h1")).to_have_text(shown[0])
    for step in (page.go_back, page.reload):
        step()
        expect(table).to_contain_text("16 to 30 of 50")
        assert reader.column("pathways", "Pathway") == shown
    for _ in ("page", "order", "filter"):
        page.go_back()
    expect(table.locator('td[data-label="Pathway"]')).to_have_text(start)


def test_the_rows_on_screen_are_saved_and_text_stays_text(reader, study, awkward):
    reader.go(address("ask", "", awkward.cohort))
    header, *lines = csv.reader(io.TextIOWrapper(reader.saved("patients", "Save CSV"), "utf-8-sig"))
    assert header[0] == "Patient" and len(lines) == 80
    assert {f"'{awkward.patient}", "007"} <= {line[0] for line in lines}
    sheet = openpyxl.load_workbook(reader.saved("patients", "Save for Excel")).active
    texts = {cell.value for row in sheet.iter_rows() for cell in row if cell.data_type == "s"}
    assert {awkward.patient, awkward.group, "007"} <= texts and isinstance(sheet["C2"].value, float)
    reader.go(address("ask", "TP53 mutated and NF1 mutated", awkward.cohort))
    own = study.alterations.query("cohort == @awkward.cohort and kind == 'mutation'")
    genes = own.groupby("patient")["gene"].agg(set)
    _, *lines = openpyxl.load_workbook(reader.saved("patients", "Save for Excel")).active.values
    assert {line[0] for line in lines} == set(genes.index[genes >= {"TP53", "NF1"}]) != set()


def test_a_module_shows_its_patients_and_its_outcome(reader, study, awkward):
    module = study.modules.query("cohort == @awkward.cohort").iloc[0]
    reader.check_view(address("module", "M1", awkward.cohort))
    expect(reader.table("patients")).to_contain_text(f"of {module['coverage']}")
    expect(reader.page.locator("main")).to_contain_text("hazard ratio")
    expect(reader.page.get_by_role("heading", name="Survival", exact=True)).to_be_visible()


def test_the_map_and_the_oncoplot_answer_the_pointer(reader, study):
    page = reader.page
    reader.go("#").locator('.frame a[href="#cohort/B"]').last.click()
    expect(page.locator("h1")).to_have_text("B")
    events = study.alterations.query("cohort == 'B' and gene == 'NF1'")
    reader.go("#ask/NF1?cohort=B")
    cells, row = page.locator('.frame a[href^="#patient"]'), page.locator(".frame text", has_text="NF1").first
    cells.scroll_into_view_if_needed()
    box, level = cells.bounding_box(), row.bounding_box()
    place = {"x": box["width"] - 1, "y": level["y"] + level["height"] / 2 - box["y"]}
    cells.hover(position=place)
    name, change = page.get_by_role("tooltip").inner_text().splitlines()[:2]
    patient = name.split(";")[0]
    assert change == f"NF1 missense: {events.set_index('patient')['evidence'][patient]}"
    cells.click(position=place)
    expect(page.locator("h1")).to_have_text(patient)


def test_two_cohorts_stand_side_by_side(reader, study, awkward):
    reader.go("#compare?cohort=B")
    expect(reader.page.locator("h1")).to_have_text(f"B and {awkward.cohort}")
    row = reader.table("findings").get_by_role("row").filter(has_text="RTK-RAS")
    for own in study.findings.query("name == 'RTK-RAS'").itertuples():
        expect(row).to_contain_text(f"{own.n_altered}/{own.n_patients}")


def test_the_audit_says_who_was_left_out_and_why(reader, study):
    (unused,) = study.samples.query("cohort == 'B' and not used").itertuples()
    expect(reader.go("#audit?cohort=B").locator(".lead")).to_contain_text("1 sample was left out.")
    expect(reader.page.locator(".also")).to_contain_text(f"1 left out: {unused.reason}")
    assert reader.column("left_out", "Sample")[0] == "OMAR-unwanted"


def test_printing_cuts_off_no_row_and_no_column(reader):
    page, rows = reader.page, reader.table("patients").locator("tbody tr")
    reader.go("#ask?cohort=B&patients.page=2")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 900})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    printed, width = rows.count(), page.evaluate("document.documentElement.scrollWidth")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.emulate_media(media="screen")
    assert printed == 40 and width <= 680
    expect(reader.table("patients")).to_contain_text("16 to 30 of 40")


def test_the_keyboard_reaches_findings_pictures_headings_and_the_menu(reader):
    page = reader.page

    def tab_to(selector, key="Tab"):
        for _ in range(80):
            page.keyboard.press(key)
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"{key} does not reach {selector}")

    reader.go("#cohort/B")
    tab_to(".finding a")
    tab_to(".frame a")
    tab_to('[href^="#patient"]', "ArrowRight")
    expect(page.get_by_role("tooltip")).to_contain_text("OMAR")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("OMAR")
    if page.locator("#menu").is_visible():
        tab_to("#menu", "Shift+Tab")
        page.keyboard.press("Enter")
    tab_to('#views [href^="#genes"]', "Tab" if page.locator("#menu").is_visible() else "Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Drivers")
    tab_to("th *")
    page.keyboard.press("Enter")
    reader.wait_for_sort("drivers")
    assert reader.column("drivers", "Gene") == sorted(reader.column("drivers", "Gene"))


PARTS = {
    "peaks": "peaks arms chromosomes genome_scores",
    "modules": "module event pairs",
    "survival": "survival subgroup hazard_ratios association_curves",
    "nothing": "assays",
}


@pytest.mark.parametrize("part", [*PARTS, "format 1"])
def test_results_of_single_analyses_and_of_an_older_release_open(opened, study, part, tmp_path):
    if part in PARTS:
        kept = ("samples", *PARTS[part].split())
        tables = {name: table for name, table in study.items() if name.startswith(kept)}
        empty = {name: study[name][:0] for name in ("findings", "drivers") if part == "nothing"}
        results = Results(tables | empty, study.manifest)
    else:
        results = netpathid.load_results(Path(__file__).parents[2] / "released" / "format-1")
    write_report(results, tmp_path)
    reader = opened
    reader.page.set_viewport_size(PHONE)
    reader.open(tmp_path / "report.html")
    reader.go(address("cohort", results.cohorts[part != "format 1"]))
    for hash in [
        "#",
        "#gene/KRAS",
        *reader.page.locator("#views a").evaluate_all("all => all.map((a) => a.hash)"),
    ]:
        reader.check_view(hash)
    if part == "format 1":
        assert reader.go("#module/M1?cohort=A").locator(".frame svg").count() == 2
    assert not reader.trouble
