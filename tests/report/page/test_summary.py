import subprocess
import sys

from netpathid.model.results import Results
from netpathid.model.tables.catalogue import TABLES
from netpathid.report.methods.text import write_methods
from netpathid.report.summary import describe


def lines(results):
    return [line.text for section in describe(results) for line in section.lines]


def made(study, cohorts, findings, genes):
    """Cohorts of 20 patients with the same findings."""
    listed = {
        "samples": [(f"P{number}", True, "", "mutations", f"P{number}", False, 1) for number in range(20)],
        "assays": [(f"P{number}", "mutations", "mutation", "", 1, 1, False) for number in range(20)],
        "findings": findings,
        "finding_genes": genes,
    }
    tables = {
        name: TABLES[name].from_rows((cohort, *row) for cohort in cohorts for row in own)
        for name, own in listed.items()
    }
    return Results(tables, study.manifest)


FINDINGS = [
    (1, "p53", "core", "TP53,MDM2", 15, 20, True, 1e-9, "2 drivers"),
    (2, "Network around EMC1", "network", "EMC1", 4, 20, False, 0.02, "joined closely"),
]
GENES = [
    (1, "TP53", "mutation", 10, 20, True, True),
    (1, "TP53", "loss", 1, 20, True, True),
    (1, "MDM2", "gain", 5, 20, True, True),
    (2, "EMC1", "mutation", 4, 20, False, True),
]


def test_one_cohort_leads_with_its_findings(study):
    assert lines(made(study, ["A"], FINDINGS, GENES)) == [
        "1 process or gene stands out in 20 patients. Shares count driver events only.",
        "p53 75%: TP53 mutated 50%, deleted 5%; MDM2 amplified 25%. [2 drivers]",
        "1 candidate outside our known genes. That need not be unpublished, and must be confirmed.",
        "Network around EMC1 20%: EMC1 mutated 20%. [joined closely, q = 0.02]",
    ]


def test_a_long_list_is_cut_among_the_known_findings_and_keeps_the_new(study):
    known = [(rank, f"Process {rank}", *FINDINGS[0][2:]) for rank in range(3, 23)]
    told = lines(made(study, ["A"], [*known, FINDINGS[1]], GENES))
    assert len(told) == 10 and "EMC1" in told[-1] and told[-3].startswith("14 more: Process 9 75%")


def test_with_no_known_genes_nothing_is_called_a_candidate(study):
    results = made(study, ["A"], FINDINGS, GENES)
    results.manifest["study"] = study.manifest["study"] | {"drivers": {"known_genes": "none"}}
    assert len(told := lines(results)) == 3 and "candidate" not in " ".join(told)


def test_33_cohorts_get_a_line_each(study):
    told = lines(made(study, [f"C{number:02}" for number in range(33)], FINDINGS, GENES))
    assert len(told) == 33
    assert (
        told[0]
        == "C00 (20): p53 75% (TP53, MDM2), Network around EMC1 20% (EMC1); 1 finding and 1 candidate."
    )


def test_finding_nothing_is_said(study):
    assert lines(made(study, ["A"], [], []))[0].startswith(
        "No known process stands out from chance in 20 patients."
    )


def test_a_single_analysis_is_told_in_full(study, awkward):
    def only(*names):
        tables = {name: study[name] for name in ("samples", *names)}
        own = {name: table[table[TABLES[name].owner] == awkward.cohort] for name, table in tables.items()}
        return lines(Results(own, study.manifest))

    peaks = only("peaks", "chromosomes")
    assert "(MYC)" in peaks[1] and "CDKN2A" in peaks[2]
    samples = study.samples.query("cohort == 'B'")
    each = study.peaks.query("cohort == 'B' and flag == ''").drop_duplicates("direction")
    for own, said in (
        (each.query("direction == 'loss'"), "1 focal loss recurs, and no gain does."),
        (each, "1 focal gain and 1 focal loss recur."),
    ):
        assert lines(Results({"peaks": own, "samples": samples}, study.manifest))[0] == said
    module = study.modules.query("cohort == @awkward.cohort").iloc[0]
    assert (
        f"cover {module['fraction']:.0%} of 75 patients"
        in only("modules", "module_events", "module_counts")[1]
    )
    assert "divide 80 samples into 2 groups" in only("survival", "survival_datasets", "survival_groups")[0]


def test_the_methods_give_the_studys_own_counts_and_settings(study):
    manifest = study.manifest | {
        "study": study.manifest["study"] | {"drivers": {"known_genes": "none", "driver_q": 0.07}}
    }
    text = " ".join(write_methods(Results(study, manifest)).paragraphs)
    drivers = study.drivers[study.drivers["driver"]].drop_duplicates(["cohort", "gene"])
    for phrase in (
        "120 patients in 2 cohorts",
        "110 with mutation data",
        "we left out 2 samples",
        f"{len(drivers)} driver genes",
        f"{study.findings['known'].sum()} findings and no candidates",
        "rate of 0.07",
        "No gene was favoured",
    ):
        assert phrase in text


def test_the_summary_is_light_to_import():
    heavy = {"matplotlib", "jinja2"}
    check = f"import sys, netpathid.report.summary; sys.exit(bool({heavy} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_only_copy_number_has_peaks(study):
    likely = study.drivers.iloc[[0, 0]].assign(
        cohort="A", gene=["RUNX1", "MYC"], kind=["fusion", "gain"], driver=False, known=True, confidence=0.9
    )
    told = " ".join(lines(Results({**made(study, ["A"], [], []), "drivers": likely}, study.manifest)))
    assert "Possible targets of peaks: MYC amplified" in told and "RUNX1" not in told


def test_the_outcomes_that_were_tested_come_before_those_that_were_found(study):
    tests = study.survival_associations.iloc[[0] * 3].assign(
        dataset="A",
        kind=["gene", "arm", "arm"],
        name=["TP53", "1p loss", "8q gain"],
        p=0.01,
        q=[0.01, 0.01, 1],
    )
    told = lines(Results({**made(study, ["A"], [], []), "survival_associations": tests}, study.manifest))
    assert told[-1].startswith("Outcome was tested against 1 gene and 2 arms, and is associated with 2 (q")
