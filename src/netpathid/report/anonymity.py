"""The results as an anonymous report may show them: no patient's name, clinical value or outcome.

What is not listed here is taken out or searched for names, so a new table or column starts out safe.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import PurePath

import pandas as pd

from netpathid.model.audit import item_counts, many
from netpathid.model.drivers import FEWEST_PATIENTS
from netpathid.model.results import Results
from netpathid.model.tables.catalogue import TABLES
from netpathid.model.tables.study import NOTES
from netpathid.report.lookup import WITHHELD, rows, split
from netpathid.report.privacy import rewrite, rewrite_values
from netpathid.report.wording import count

# All that a row about a patient keeps: what was assayed, and what was found.
_OF_A_PATIENT = """cohort dataset patient sample input used reason data kinds panel burden per_megabase
    hypermutated gene kind detail variant evidence module event events status alteration arm call"""
# These hold genes, gene sets or our own words, which stay even if a sample is called M1 or gain.
_VOCABULARY = """gene genes gene_a gene_b top_gene target explained_by event events event_a event_b module
    peak locus pathway lead finding feature name detail variant kind kinds data direction input column status
    call counted chrom type values patients arm evidence"""
_PEOPLE = ("patient", "sample")
_COHORTS = ("cohort", "dataset", "found_in", "specific_cohorts", "disrupted_cohorts")
# In a sentence, `17` or `A` is far more often a count or a word than a sample.
_COMMONPLACE = re.compile(r"\d{1,3}|[A-Za-z]")
# A name of this length is not found inside another word by chance.
_DISTINCTIVE = 5
_WITHHELD = "not given in an anonymous report"


def anonymise(results: Results) -> Results:
    """From results `without_folders`. Patients, samples, files and doubtful cohorts are numbered.

    The numbers follow the sorted names, so whoever has `samples.tsv` can tell who is who, and rows and places
    that follow that order stay valid.
    """
    people = _number_people(results)
    cohorts = _number(
        "Cohort", [name for name in results.cohorts if _may_name_a_patient(results, name, people)]
    )
    scrub = _replacer(_number("File", results.manifest["inputs"]) | cohorts | people)
    tables, tests = {}, rows(results, "contrasts")
    telling = _are_telling(tests)
    for name, table in _without_clinical_values(results).items():
        table = tests[~telling] if name == "contrasts" else table
        table = rewrite(table, _PEOPLE, lambda own: people.get(own, own))
        table = rewrite(table, _COHORTS, lambda cell: cohorts.get(cell) or _renamed(cell, cohorts))
        if name == "contrasts":
            # Where cohorts are compared, each is a group.
            table = table.assign(group=table["group"].mask(table["column"] == "cohort", table["cohort"]))
        text = {column for column, (kind, _) in TABLES[name].columns.items() if kind is str}
        tables[name] = rewrite(table, text - {*_PEOPLE, *_COHORTS, *_VOCABULARY.split()}, scrub)
    tables |= {"audit": _audit(results, people, cohorts), "notes": _notes(results, tables)}
    study = rewrite_values(results.manifest["study"], scrub)
    study["run"]["anonymous"] = True
    # Sentences and figures count these, or a difference that is withheld would read as none.
    hidden = rewrite(tests[telling], _COHORTS, lambda name: cohorts.get(name, name)).reindex(columns=WITHHELD)
    withheld = hidden.to_numpy(object).tolist()
    return Results(tables, results.manifest | {"study": study, "inputs": {}, "withheld": withheld})


def _without_clinical_values(results: Results) -> dict[str, pd.DataFrame]:
    """The report lists who is altered, so a curve's step or a group's count could be traced to a patient."""
    tables = {}
    # A module is set against every clinical column, in which a value may be a single patient's.
    for name in results.keys() - {"audit", "notes", "patient_groups", "module_labels"}:
        table, declared = results[name], TABLES[name]
        if name == "subgroups":
            # The heat map needs its columns' groups, and not whose they are.
            tables[name] = _only(table, name, ["dataset", "group", "position"]).sort_values(list(table))
        elif declared.columns.keys() & _PEOPLE:
            tables[name] = _only(table, name, _OF_A_PATIENT.split())
        elif not declared.columns.keys() & {"time", "median"}:
            tables[name] = table
    for name in tables.keys() & {"survival", "survival_associations"}:
        # Two models may differ by one patient.
        tables[name] = tables[name].assign(events=float("nan"))
    return {name: tables[name] for name in results if name in tables}


def _only(table: pd.DataFrame, name: str, kept: Collection[str]) -> pd.DataFrame:
    """The table with blanks in its other columns."""
    others = {column: kind for column, (kind, _) in TABLES[name].columns.items() if column not in kept}
    return table.assign(
        **{column: float("nan") if kind is float else kind() for column, kind in others.items()}
    )


def _are_telling(tests: pd.DataFrame) -> pd.Series:
    """If one group has all who are altered, or all who are not, each group's row gives them away."""
    telling = (tests["column"] != "cohort") & (tests["rest_altered"] % tests["rest_patients"] == 0)
    alike = tests.assign(telling=telling).groupby(["cohort", "column", "kind", "feature"])
    return alike["telling"].transform("any").astype(bool)


def _audit(results: Results, people: Mapping[str, str], cohorts: Mapping[str, str]) -> pd.DataFrame:
    """What was done to how many items. The rest quotes the files, and so could be anything."""
    audit = rows(results, "audit")
    items = _number("Entry", set(audit["item"].unique()) - people.keys()) | dict(people)
    counted = audit["item"][audit["item"].str.contains("row(s)", regex=False)]
    items |= dict(zip(counted, map(many, item_counts(counted)), strict=True))
    inputs = {name: cohorts.get(name, name) for name in results.cohorts}
    audit = rewrite(audit.assign(reason=_WITHHELD), ["input"], lambda name: inputs.get(name, "a file"))
    return rewrite(audit, ["item"], items.__getitem__)


def _notes(results: Results, shown: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Notes quote the files too, so the reader only learns what there is to ask for."""
    hidden = {
        "warning": len(rows(results, "notes", level="warning")),
        "comparison": len(rows(results, "contrasts")) - len(shown.get("contrasts", ())),
    }
    why = {"warning": "could name a patient", "comparison": "would show the group of each altered patient"}
    return NOTES.from_rows(
        ("warning", "Anonymous", f"This report leaves out {count(number, noun)} that {why[noun]}.")
        for noun, number in hidden.items()
        if number
    )


def _number_people(results: Results) -> dict[str, str]:
    patients, samples = (
        {name for table in results.values() if column in table for name in table[column].unique()} - {""}
        for column in _PEOPLE
    )
    audit = rows(results, "audit")
    samples.update(audit["item"][audit["kind"].str.contains("sample|patient|outcome")])
    return _number("Patient", patients) | _number("Sample", samples - patients)


def _may_name_a_patient(results: Results, cohort: str, people: Collection[str]) -> bool:
    """A cohort is named after a file, and a patient's file after them, whatever their sample's name."""
    sizes = rows(results, "samples", cohort=cohort).groupby("input")["patient"].nunique()
    files = results.manifest["study"].get("cohorts", {}).get(cohort, {}).values()
    one_of_several = {
        PurePath(file).name.split(".")[0] for own in files if isinstance(own, list) for file in own
    }
    name = cohort.casefold()
    return (
        not sizes.min() >= FEWEST_PATIENTS
        or cohort in {*one_of_several, *people}
        or _replacer(dict.fromkeys(map(str.casefold, people), ""))(name) != name
    )


def _number(noun: str, names: Collection[str]) -> dict[str, str]:
    digits = len(str(len(names)))
    return {name: f"{noun} {number:0{digits}}" for number, name in enumerate(sorted(names), 1)}


def _renamed(cell: str, numbers: Mapping[str, str]) -> str:
    return ",".join(numbers.get(name, name) for name in split(cell))


def _replacer(numbers: Mapping[str, str]) -> Callable[[str], str]:
    """Replaces names in a text. One pattern of 100,000 names would be tried name by name."""
    lengths = sorted({len(name) for name in numbers if name}, reverse=True)

    def is_name(text: str, start: int, end: int) -> bool:
        if (name := text[start:end]) not in numbers or end > len(text):
            return False
        before, after = text[start - 1 : start], text[end : end + 1]
        if _COMMONPLACE.fullmatch(name):
            return after in ("'", '"')
        return len(name) >= _DISTINCTIVE or not re.search(r"[A-Za-z\d]", before + after)

    def scrub(text: str) -> str:
        parts, start = [], 0
        while start < len(text):
            end = next((start + own for own in lengths if is_name(text, start, start + own)), None)
            parts.append(numbers[text[start:end]] if end else text[start])
            start = end or start + 1
        return "".join(parts)

    return scrub
