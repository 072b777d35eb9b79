"""Writing the report of one cohort and of 33, its size, and how soon a browser shows it and answers."""

import shutil

from playwright.sync_api import sync_playwright

from benchmarks.harness import command
from validation.real_data import ALL_SEGMENTS, DATA

FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
MOST_WAIT, MOST_CLICK = 2000, 200
VIEWS = """cohort/BRCA finding/PI3K-mTOR?cohort=BRCA gene/TP53?cohort=BRCA gene/TTN patients?cohort=BRCA
    patient/TCGA-A1-A0SK?cohort=BRCA module/M1?cohort=BRCA pathways?cohort=BRCA pathway/p53?cohort=BRCA
    search/kinase genes compare groups outcomes tcga modules pathways peaks audit methods"""
QUESTIONS = "ask/TP53%20and%20not%20PIK3CA?cohort=BRCA ask/KRAS%20G12C"

# Milliseconds until the view has been painted: since the click or, with no view, since the page was opened.
WAIT = """async (view) => {
  const [main, start] = [document.querySelector("main"), view ? performance.now() : 0];
  if (view) main.setAttribute("aria-busy", true), (location.hash = view);
  while (main.getAttribute("aria-busy") === "true") await new Promise(requestAnimationFrame);
  await new Promise((resume) => setTimeout(resume));
  return performance.now() - start;
}"""


def time_page(path, views):
    """Milliseconds to the first screen, and for each view that the page has."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        page.goto(path.as_uri())
        first, clicks = page.evaluate(WAIT, ""), {}
        for view in views.split():
            # A reader looks before the next click.
            page.wait_for_timeout(500)
            clicks[view] = page.evaluate(WAIT, view)
        return first, clicks


def record_page(bench, name, folder, most_megabytes=None, most_click=MOST_CLICK):
    """Print a page's size and, if there is a Chromium, how soon it shows, answers and follows a link."""
    figures = [("MB", (folder / "report.html").stat().st_size / 1e6, most_megabytes)]
    if shutil.which("chromium"):
        first, clicks = time_page(folder / "report.html", f"{QUESTIONS} {VIEWS}")
        answer, slowest = max(map(clicks.pop, QUESTIONS.split())), max(clicks, key=clicks.get)
        figures += [
            ("ms to the first screen", first, MOST_WAIT),
            ("ms to answer a question", answer, MOST_WAIT),
            (f"ms for the slowest click, {slowest}", clicks[slowest], most_click),
        ]
    for unit, value, most in figures:
        missed = bool(most) and value > most
        print(f"| Its page: {value:,.1f} {unit} | | | | | | {most or ''}{' (missed)' * missed} |")
        bench.misses += [f"{name}: {unit}"] * missed


def run(bench):
    mutations = sorted((DATA / "mutations").glob("*.maf.gz"))
    for name, files, seconds, most_megabytes in (
        ("BRCA", [DATA / "tcga" / "BRCA.seg.gz", DATA / "mutations" / "BRCA.maf.gz"], None, 5),
        ("33 cohorts", [*ALL_SEGMENTS, *mutations], 25, 25),
    ):
        folder = bench.scratch / name
        analysis = command(
            "run", *files, DATA / "clinical" / "tcga_cdr.tsv.gz", "--no-report", "--out", folder
        )
        timing = command("report", folder)
        bench.record(f"`report`, {name}", timing, baseline=("the analysis", analysis), seconds=seconds)
        record_page(bench, name, folder, most_megabytes)
