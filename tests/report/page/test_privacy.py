import json
import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import netpathid
from netpathid.model.results import Results
from netpathid.model.tables.catalogue import TABLES
from netpathid.model.tables.declaration import Table
from netpathid.model.tables.study import AUDIT, NOTES, SAMPLES
from netpathid.model.tables.validation import VALIDATION
from netpathid.report.anonymity import anonymise
from netpathid.report.figures import forest
from netpathid.report.figures.svg import write_svg
from netpathid.report.methods import patients as methods
from netpathid.report.privacy import without_folders
from netpathid.report.sentences.comparisons import groups
from netpathid.report.writer import write_report


def texts_beside(folder):
    for path in [*(folder / "figures").iterdir(), *(folder / "exports").iterdir()]:
        yield path.name
        if path.suffix == ".xlsx":
            book = zipfile.ZipFile(path)
            yield from (book.read(name).decode() for name in book.namelist())
        else:
            yield path.read_text(encoding="utf-8")


def sent(folder, unpacked):
    """Every name and byte of the page, the figures and the exports, decompressed."""
    return "\n".join([*unpacked(folder / "report.html").values(), *texts_beside(folder)])


def small(cohort, samples, audit=(), notes=(), inputs=()):
    tables = {
        "samples": SAMPLES.from_rows(
            (cohort, name, True, "", "segments", name, False, None) for name in samples
        ),
        "audit": AUDIT.from_rows(audit),
        "notes": NOTES.from_rows(("note", cohort, text) for text in notes),
    }
    return Results(tables, {"study": {"run": {}}, "inputs": dict.fromkeys(inputs, "sum")})


def test_the_page_has_curves_and_no_clinical_value_but_the_compared_column(study, report, unpacked, awkward):
    parts = unpacked(report / "report.html")
    whole = "".join(parts.values())
    assert study.subgroups["time"].notna().all()
    assert '["kaplan_meier", ' in parts["page"] and "1/table/association_curves" in parts
    assert awkward.group in parts["1/table/patients"]
    assert "secret ward" not in whole
    for name, text in parts.items():
        columns = {own[0] for own in json.loads(text.split("\n")[0])[1]} if "/table/" in name else set()
        personal = columns & {"patient", "sample", "place"} and not name.endswith("lesions")
        assert not (personal and columns & {"time", "event", "age", "stratum"}), name


def test_nothing_that_is_sent_names_a_folder(study, report, unpacked):
    assert any("private folder" in path for path in study.manifest["inputs"])
    texts = [*unpacked(report / "report.html").values(), *texts_beside(report)]
    assert not any("private folder" in text for text in texts)
    assert any("J_segments.tsv" in text for text in texts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/home/ann/my data/a.seg is gone", "a.seg is gone"),
        ("'/mnt/x/b.maf' and C:\\Users\\ann\\c.maf", "'b.maf' and c.maf"),
        ("SWI/SNF and/or 3/4, at https://example.org/a/b", "SWI/SNF and/or 3/4, at https://example.org/a/b"),
    ],
)
def test_folders_are_taken_out_of_sentences(text, expected):
    results = small("A", [], inputs=["/home/ann/my data/a.seg", "/other/a.seg"])
    tables = {**results, "validation": VALIDATION.from_rows([("controls", False, text)])}
    cleaned = without_folders(Results(tables, results.manifest))
    assert list(cleaned.validation["text"]) == [expected]
    assert cleaned.manifest["inputs"] == {"a.seg": "sum sum"}


def test_an_anonymous_report_has_no_name_or_outcome_and_counts_the_same(
    study, report, unpacked, tmp_path, monkeypatch
):
    # Neither of these has been thought about.
    columns = {"cohort": (str, ""), "tumour": (str, ""), "days": (float, "")}
    monkeypatch.setitem(TABLES, "later", Table("later", "", columns))
    wider = {**TABLES["assays"].columns, "response": (str, "")}
    monkeypatch.setitem(TABLES, "assays", Table("assays", "", wider))
    first = study.subgroups.iloc[-1]
    added = {
        "later": TABLES["later"].from_rows([("B", first["patient"], first["time"])]),
        "assays": study.assays.assign(response="progressed"),
        "notes": NOTES.from_rows([("warning", "Unlisted.vcf", f"Unlisted died at {first['time']}.")]),
    }
    manifest = json.loads(json.dumps(study.manifest))
    manifest["study"]["run"]["anonymous"] = True
    write_report(Results({**study, **added}, manifest), tmp_path)
    before, after = sent(report, unpacked), sent(tmp_path, unpacked)
    times = [f"{time:.4f}" for time in study.subgroups["time"] if time > 1]
    for secret in ("JANE-", "OMAR-", "HYPERLINK", "J_segments", "kaplan_meier_", '["at_risk"'):
        assert secret in before and secret not in after
    assert not any(secret in after for secret in ("Unlisted", "progressed", "secret ward"))
    found = [set(re.findall(r"<v>(\d+\.\d{4})", text)) for text in (before, after)]
    assert len(found[0].intersection(times)) > 20 and not found[1].intersection(times)
    assert not any(time in after for time in times)
    named, numbered = unpacked(report / "report.html"), unpacked(tmp_path / "report.html")
    assert "This report names samples" in named["page"] and "numbered in this report" in numbered["page"]
    assert "leaves out 1 warning" in numbered["0/table/notes"] and '["outcomes", ' in numbered["page"]
    for table in ("0/table/subgroups", "0/table/survival_groups", "0/table/module_labels"):
        assert table in named and table not in numbered
    grouped = [name for name, text in named.items() if "/table/" in name and '"group kind"' in text]
    assert grouped and not any('"group kind"' in text for text in numbered.values())
    for table in ("0/table/findings", "0/table/drivers", "1/table/changes", "1/table/altered_genes"):
        assert named[table] == numbered[table]
    # `altered_genes` gives patients by their places, so the order must be kept.
    places = (own.assays["patient"].rank(method="dense") for own in (study, anonymise(study)))
    pd.testing.assert_series_equal(*places)


@pytest.mark.parametrize("sample", ["ZQX{:03}", "T{}"], ids=["like the files", "unlike them"])
@pytest.mark.parametrize("patients", [1, 12])
def test_files_that_are_named_after_patients_give_nobody_away(sample, patients, unpacked, tmp_path):
    files = [tmp_path / f"ZQX{number:03}.maf" for number in range(patients)]
    for number, file in enumerate(files):
        variants = [
            f"{gene}\t{sample.format(number)}\tMissense_Mutation\tp.G12D" for gene in ("KRAS", "TP53")
        ]
        header = "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\tHGVSp_Short"
        file.write_text("\n".join([header, *variants[: 1 + number % 2]]) + "\n")
    netpathid.run_study(files, out=tmp_path / "out", gene_sets="core", threads=1)
    assert "ZQX" in sent(tmp_path / "out", unpacked)
    netpathid.redraw_report(tmp_path / "out", threads=1, anonymous=True)
    assert "ZQX" not in sent(tmp_path / "out", unpacked) and "Patient" in sent(tmp_path / "out", unpacked)


def test_a_first_release_folder_is_made_anonymous_with_its_cohorts_numbered_alike(unpacked, tmp_path):
    old = netpathid.load_results(Path(__file__).parents[2] / "released" / "format-1")
    old.manifest["study"]["run"]["anonymous"] = True
    write_report(old, tmp_path)
    text = sent(tmp_path, unpacked)
    assert not any(name in text for name in old.samples["sample"])
    # B and C have gene scores alone, which could be two patients'.
    assert set(anonymise(old).pathway_map["cohort"]) == {"A", "Cohort 1", "Cohort 2"}


def test_a_comparison_that_gives_each_carriers_group_is_left_out_and_still_counted():
    counts = {"ALL": (3, 0), "SOME": (3, 2), "REST": (1, 6)}
    rows = [
        {"column": "status", "group": group, "feature": gene, "n_altered": own, "rest_altered": rest}
        for gene, both in counts.items()
        for group, (own, rest) in zip(("dead", "alive"), (both, both[::-1]), strict=True)
    ]
    table = pd.DataFrame(rows).assign(cohort="A", kind="gene", n_patients=6, rest_patients=6, p=0.5)
    table = table.assign(q=[0.01, 0.01, 1, 1, 1, 1], odds_ratio=2.0, lower=1.0, upper=3.0, counted="mutation")
    results = small("A", ["S1"])
    shown = anonymise(Results({**results, "contrasts": table}, results.manifest))
    assert set(shown.contrasts["feature"]) == {"SOME"} and "4 comparisons" in shown.notes["text"].item()
    note = "Withheld from this anonymous report: 2 genes, of which 1 differs."
    assert [line.text for line in groups(shown, "Cohort 1")] == [f"By status, 1 gene differs. {note}"]
    drawn = write_svg(forest.contrasts(shown, "status"))
    assert "1 of 3 genes" in drawn and "Withheld" in drawn and "ALL" not in drawn
    nothing_left = Results({**shown, "contrasts": shown.contrasts[:0]}, shown.manifest)
    assert next(groups(nothing_left, "Cohort 1")).text.endswith(note)
    assert "in 3 genes" in next(methods.groups(shown, None))


def test_names_are_numbered_in_text_but_counts_and_longer_words_are_not():
    results = small("A", ["2", "Ann Lee", "S1", "MRN4711"], [("f", "sample", "Stranger", "dropped", "odd")])
    results.manifest["study"]["title"] = "Ann Lee, S1_b, xMRN4711T, Stranger and '2'; 2 of S10x"
    shown = anonymise(results)
    expected = "Patient 2, Patient 4_b, xPatient 3T, Sample 1 and 'Patient 1'; 2 of S10x"
    assert shown.manifest["study"]["title"] == expected and list(shown.audit["item"]) == ["Sample 1"]
    assert results.manifest["study"]["run"] == {}


@pytest.mark.parametrize(("cohort", "shown"), [("lung", "lung"), ("with_mrn004", "Cohort 1")])
def test_a_large_cohort_keeps_a_name_that_is_no_patients(cohort, shown):
    assert anonymise(small(cohort, [f"MRN{number:03}" for number in range(10)])).cohorts == [shown]
