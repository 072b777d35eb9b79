"""A simulated clinical registry, from its pooled files to a report, with a cohort for each cancer type."""

from benchmarks.harness import command, pandas_reading
from benchmarks.report import record_page
from benchmarks.simulated_registry import write_registry

FEW, MANY = 20_000, 200_000


def run(bench):
    timings = {}
    for patients in (FEW, MANY):
        study, out = bench.scratch / str(patients), bench.scratch / f"results_{patients}"
        reading = pandas_reading(write_registry(study, patients))
        bench.record(f"pandas reading {patients:,} patients", reading)
        timings[patients] = timing = command("run", study, "--cohort-labels", "CANCER_TYPE", "--out", out)
        limits = {"at_most": 20, "gigabytes": 4} if patients == MANY else {}
        bench.record(
            f"`run`, {patients:,} patients", timing, baseline=("pandas", reading), folder=out, **limits
        )
    growth = f"{FEW:,} patients", timings[FEW]
    bench.record(
        "The same, against a tenth of the patients", timings[MANY], baseline=growth, at_most=MANY / FEW
    )
    record_page(bench, f"{MANY:,} patients", out, most_click=None)
