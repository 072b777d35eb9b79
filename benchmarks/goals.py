"""The headline ratios. Each compares two timings of one run, so that it says little about the machine."""

from benchmarks.harness import command, pandas_reading
from benchmarks.pathways import write_gene_sets
from benchmarks.report import record_page
from validation.real_data import ALL_SEGMENTS, DATA, HPRD, PAPER_COLLECTIONS, REFERENCE_SEGMENTS
from validation.studies import TCGA_FILES

HNSC, GBM = (
    [DATA / "tcga" / f"{name}.seg.gz", DATA / "mutations" / f"{name}.maf.gz"] for name in ("HNSC", "GBM")
)
TCGA = [*TCGA_FILES, DATA / "clinical" / "tcga_cdr.tsv.gz"]


def against_release(bench, name, *arguments, **options):
    """Each writes a folder of its own, since the release cannot replace today's."""
    today, earlier = ([*arguments, "--out", bench.scratch / own] for own in ("today", "earlier"))
    return bench.against_release(name, *today, earlier=earlier, **options)


def few_cohorts(bench):
    timing = against_release(bench, "`run`, HNSC's segments and mutations", "run", *HNSC, at_most=1.1)
    first = command("run", *HNSC, "--out", bench.scratch / "first", first_run=True)
    bench.record("The same as the first run, which compiles", first, baseline=("later runs", timing))
    against_release(bench, "`run`, HNSC and GBM", "run", *HNSC, *GBM)


def all_of_tcga(bench):
    out, reading = bench.scratch / "tcga", bench.record("pandas reading all of TCGA", pandas_reading(TCGA))
    limits = {"at_most": 20, "gigabytes": 2, "megabytes": 80}
    name, timing = "`run`, all of TCGA with fusions and outcomes", command("run", *TCGA, "--out", out)
    bench.record(name, timing, baseline=("pandas", reading), folder=out, **limits)
    record_page(bench, name, out)


def peak_calling(bench):
    for name, files, repeats in (("HNSC", HNSC[:1], 3), ("33 cohorts", ALL_SEGMENTS, 1)):
        arguments = "peaks", *files, "--no-report"
        against_release(bench, f"`peaks --no-report`, {name}", *arguments, at_most=1.1, repeats=repeats)


def given_peaks(bench):
    peaks, sets = bench.scratch / "peaks", [f"--gene-sets={path}" for path in PAPER_COLLECTIONS]
    command("peaks", *REFERENCE_SEGMENTS, "--no-report", "--out", peaks)
    arguments = "pathways", "--peaks", peaks / "peaks.tsv", "--network", HPRD, *sets
    against_release(bench, "`pathways --peaks`, 16 cohorts by 811 sets", *arguments, repeats=2)


def many_gene_sets(bench):
    sets, out = write_gene_sets(bench.scratch / "sets.gmt", 20_000), bench.scratch / "sets"
    timing = command("run", *HNSC, "--gene-sets", sets, "--out", out)
    bench.record("`run`, HNSC with 20,000 gene sets", timing, gigabytes=1.5, folder=out)


def run(bench):
    for goal in (few_cohorts, all_of_tcga, peak_calling, given_peaks, many_gene_sets):
        goal(bench)
