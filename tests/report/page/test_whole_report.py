"""Hundreds of questions against pandas, in Python and in the page; and every link of a report."""

import pandas as pd
import pytest

import netpathid
from netpathid.report.page import address
from netpathid.report.questions.answers import answer, understand
from netpathid.report.writer import write_report
from tests.report.page.links import follow_links
from tests.report.page.reader import DESKTOP, GO, Reader
from tests.report.varied import Tables, expected, generate_questions

ANSWERS = f"""async (hashes) => {{
  const answers = [];
  for (const hash of hashes) {{
    await ({GO})(hash);
    dispatchEvent(new Event("beforeprint"));
    const cells = document.querySelectorAll('[data-table="patients"] td:first-child');
    answers.push([document.querySelector(".lead p").textContent, [...cells].map((cell) => cell.textContent)]);
    dispatchEvent(new Event("afterprint"));
  }}
  return answers;
}}"""


@pytest.fixture(scope="module")
def questions(varied):
    """Each text and cohort, with those who fit and those who were assayed."""
    tables = {cohort: Tables(varied.folder, cohort) for cohort in varied.cohorts}
    scopes = ["BRCA", "", "BRCA", *varied.cohorts, ""]
    asked = zip(generate_questions(280, seed=0), scopes * 40, strict=True)
    return [
        (text, cohort, *expected([tables[cohort]] if cohort else [*tables.values()], tree))
        for (text, tree), cohort in asked
    ]


@pytest.fixture(scope="module")
def reader(chromium, varied):
    reader = Reader(chromium)
    reader.page.set_viewport_size(DESKTOP)
    reader.open(varied.folder / "report.html")
    # Only the words and links are read, and laying them out would take most of the time.
    reader.page.evaluate("document.body.style.display = 'none'")
    return reader


def test_the_questions_have_answers_of_every_sort(questions):
    sorts = [
        ("nobody assayed" if not assayed else "some" if fit else "none") for *_, fit, assayed in questions
    ]
    assert sorts.count("some") > 120 and min(sorts.count("none"), sorts.count("nobody assayed")) > 15


def test_python_answers_as_pandas_does(varied, questions):
    (_, *trees), cohorts = understand(varied, *(text for text, *_ in questions))
    for tree, (text, cohort, fit, assayed) in zip(trees, questions, strict=True):
        found = answer(text, tree, [cohorts[cohort]] if cohort else cohorts.values()).patients
        assert (set(found["patient"][found["fits"]]), set(found["patient"])) == (fit, assayed), (text, cohort)


def test_the_page_answers_as_pandas_does(reader, questions):
    answers = reader.page.evaluate(ANSWERS, [address("ask", text, cohort) for text, cohort, *_ in questions])
    for (said, listed), (text, cohort, fit, assayed) in zip(answers, questions, strict=True):
        assert said.startswith(f"{len(fit)} of {len(assayed)} patients" if assayed else "This cannot"), text
        assert sorted(listed) == sorted(fit), (text, cohort)
    assert not reader.trouble


def said(results, reader, question, cohort="BRCA"):
    """The answer or the refusal, in Python and in the page."""
    try:
        own = repr(netpathid.ask(results, question, cohort))
    except netpathid.InputError as error:
        own = str(error)
    return own, reader.go(address("ask", question, cohort)).locator(".lead").text_content()


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("EML4 rearranged", "10 of 57"),
        ("EML4 ALK", "10 of 57"),
        ("ALK fused", "11 of 57"),
        ("EML4 not rearranged", "47 of 57"),
        ("EML4 wild-type and ALK", "1 of 54"),
        ("EML4", "0 of 54"),
    ],
)
def test_both_partners_of_a_driver_fusion_are_rearranged(varied, reader, question, count):
    assert all(f"{count} patients" in own for own in said(varied, reader, question))
    assert reader.page.locator("h1").text_content().count("wild-type") == question.count("wild-type")


@pytest.fixture(scope="module")
def oddly_named(chromium, varied, tmp_path_factory):
    """A few patients whose variants have unusual names, with the page's reader."""
    events = [
        ("FLT3", "In_Frame_Ins p.E598dup", "ITD"),
        ("FLT3", "Missense_Mutation p.D835Y", "D835Y"),
        ("TP53", "Splice_Region p.T125=", "T125="),
        ("TP53", "Missense_Mutation", "C7"),
        ("EGFR", "In_Frame_Ins p.H773dup", "exon 20"),
        ("EGFR", "Missense_Mutation p.T790M", "T790M"),
        ("MYD88", "Missense_Mutation", "L265"),
        ("BRAF", "Missense_Mutation", "V600"),
        ("BRAF", "Missense_Mutation p.V600E", "V600E"),
    ]
    assays = varied.assays.query("cohort == 'BRCA' and data == 'mutations'")[: len(events)]
    found = pd.DataFrame(events, columns=["gene", "detail", "variant"]).assign(
        cohort="BRCA", patient=assays["patient"].array, kind="mutation", evidence="hot spot"
    )
    tables = {"samples": varied.samples.query("cohort == 'BRCA'"), "assays": assays, "alterations": found}
    results, reader = netpathid.Results(tables, varied.manifest), Reader(chromium)
    write_report(results, folder := tmp_path_factory.mktemp("oddly_named"))
    reader.open(folder / "report.html")
    return results, reader


@pytest.mark.parametrize(
    ("question", "fit"),
    [("FLT3 ITD", 1), ("flt3-itd", 1), ("FLT3 D835 or ITD", 2), ("TP53 T125=", 1), ("TP53 C7", 1)],
)
def test_any_name_of_a_variant_can_be_asked_for(oddly_named, question, fit):
    assert all(f"{fit} of 9 patients" in own for own in said(*oddly_named, question))


@pytest.mark.parametrize(
    ("question", "phrases"),
    [
        ("EGFR exon 21", ["is named", "know no exons", "T790M"]),
        ("EGFR exon 20", ["1 of 9", "no other change in the exon"]),
        ("MYD88 L265P", ["is named", "ask for MYD88 L265."]),
        ("MYD88 S219C", ["is named", "no protein change"]),
        ("BRAF V600E", ["1 of 9", "ask for BRAF V600."]),
    ],
)
def test_a_name_that_misses_carriers_says_so(oddly_named, question, phrases):
    for own in said(*oddly_named, question):
        assert all(phrase in own for phrase in phrases) and "no patient" not in own.lower()


@pytest.mark.parametrize("most", [4, pytest.param(None, marks=pytest.mark.slow)])
def test_no_link_is_dead_and_no_count_differs_from_its_link(reader, most):
    faults, views, counts = follow_links(reader, most)
    assert not faults and not reader.trouble
    assert min(views, counts) > (100 if most else 1000)
