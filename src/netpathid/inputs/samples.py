"""Which samples of each file are in which cohort."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd

from netpathid.inputs.files import ROSTERS, Contents
from netpathid.inputs.fusions import assayed_for_fusions
from netpathid.inputs.same_tumour import same_tumours
from netpathid.inputs.sample_notes import record_choices
from netpathid.inputs.tumours import (
    choose_tumours,
    in_preferred_order,
    merge_patients,
    named_alike,
    tumours_of,
)
from netpathid.io.clinical import Clinical
from netpathid.io.sample_lists import read_cohort_labels, read_patients, spelled_alike
from netpathid.io.table.reader import column_key
from netpathid.io.table.text import source_place
from netpathid.model.audit import Audit
from netpathid.model.clinical_columns import as_words, match_columns
from netpathid.model.errors import InputError
from netpathid.model.labels import among
from netpathid.model.options.inputs import InputOptions
from netpathid.model.samples import Samples, is_barcode, require_overlap
from netpathid.model.tables.study import SAMPLES


@dataclass(frozen=True)
class SampleTables:
    """Each sample's patient and cohort, from the tables that all of a study's files share; empty without."""

    patients: dict[str, str]
    labels: dict[str, str]
    labels_place: str = ""
    labels_column: str | None = None

    @classmethod
    def read(cls, options: InputOptions) -> SampleTables:
        patients = {} if options.patients is None else read_patients(options.patients)
        if (labels := options.cohort_labels) is None or isinstance(labels, str):
            return cls(patients, {}, f"column {labels}", labels)
        return cls(patients, read_cohort_labels(labels), source_place(labels))


class Roster:
    """The samples of one set of files, matched to patients.

    Attributes
    ----------
    rows
        One for each sample of each input, as `choose_tumours` takes them. They include the samples that
        were assayed and have no alteration.
    labels
        The cohort of each sample or patient, if the files are pooled.
    alone
        Whether one file is being looked at, without those that would show who else was assayed.
    """

    def __init__(
        self, contents: Contents, tables: SampleTables, compare: Sequence[str] = (), alone: bool = False
    ) -> None:
        self._contents, self._tables, self._compare = contents, tables, compare
        clinical = list(contents.clinical.values())
        self.labels = tables.labels or _labels_in(tables.labels_column, clinical)
        files = {
            kind: sorted({*own, *contents.failed.get(kind, ())}) for kind, own in contents.samples.items()
        }
        files |= contents.lists
        on_panels = {
            name for own in contents.panels.values() for part in own for name in part.of.index.tolist()
        }
        if (on_panels := on_panels - {""}) and "panels" in contents.places:
            files["panels"] = sorted(on_panels)
        self._links = patients_named(clinical, contents.patients)
        self.samples = match_samples(files.values(), self._links, tables, files.get("samples", ()))
        require_overlap(
            {
                contents.places.get(kind, kind): {self.samples.patient(name): name for name in names}
                for kind, names in files.items()
                if names and not (contents.shares_fusions and kind.startswith("fusion"))
            }
        )
        for kind in contents.sparse:
            listed = contents.lists.get(ROSTERS[kind], contents.lists.get("samples", ()))
            files[kind] += sorted(set(listed) - self.samples.listed(listed, files[kind]).keys())
        self._notes: list[str] = []
        if contents.fusions and not alone:
            files["fusions"], self._notes = assayed_for_fusions(
                contents.fusions, contents, files, self.samples
            )
        measured = [
            name for kind in contents.samples.keys() - contents.clinical.keys() for name in files[kind]
        ]
        # A table of a whole consortium would otherwise be described again for each of its cohorts.
        if not self.labels and (patients := set(map(self.samples.patient, measured))):
            for kind in contents.clinical:
                files[kind] = [name for name in files[kind] if self.samples.patient(name) in patients]
        self.rows = self._describe({kind: files[kind] for kind in contents.samples})
        self._alike = named_alike(self.rows)

    def split(self, audit: Audit) -> Iterator[tuple[str, pd.DataFrame]]:
        """The rows under each cohort label."""
        rows, labels = self.rows, self.labels
        found = self.samples.listed(rows["sample"].unique().tolist(), labels)
        if not found:
            raise InputError(
                f"none of its samples, such as {min(labels)!r}, matches one in "
                f"{self._contents.places[rows['input'].min()]}, such as {rows['sample'].min()!r}",
                self._tables.labels_place,
                remedy="Use the same names in both.",
            )
        pairs = [(name, labels[entries[0]]) for name, entries in found.items()]
        rows = rows.merge(pd.DataFrame(pairs, columns=["sample", "label"]), how="left")
        # A row about a patient belongs to each cohort that has a sample of theirs.
        of_patients = pd.DataFrame(
            {(self.samples.patient(name), label) for name, label in labels.items()},
            columns=["patient", "label"],
        )
        general = (rows["tumour"] == "") | (rows["label"].isna() & ~rows["assay"])
        rows = pd.concat([rows[~general], rows[general].drop(columns="label").merge(of_patients, how="left")])
        for kind, own in rows[rows["label"].isna() & rows["assay"]].groupby("input"):
            file = PurePath(self._contents.places[str(kind)]).name
            audit.record(file, "sample", own["sample"], "dropped", "no cohort label")
            audit.note(file, f"Left out {len(own):,} sample(s) that have no cohort label.")
        return ((str(label), own.reset_index(drop=True)) for label, own in rows.groupby("label"))

    def table(self, cohort: str, rows: pd.DataFrame, audit: Audit) -> pd.DataFrame:
        """A cohort's rows of `samples.tsv`, with the inputs named as in `Contents`."""
        contents, measured = self._contents, rows["assay"]
        # A clinical table may span many cohorts, and this one is told only of its own patients.
        rows = rows[among(rows["patient"], rows["patient"][measured])] if measured.any() else rows
        rows = choose_tumours(rows.assign(rarity=self._rarity(rows)), self._alike)
        if pairs := same_tumours(rows[rows["reason"] == ""], contents.segments, contents.variants):
            rows = merge_patients(rows, pairs, self._vouched_for(), cohort, audit)
        rows = rows.sort_values(["file", "sample"], ignore_index=True)
        table = SAMPLES.conform(SAMPLES.complete(rows.assign(cohort=cohort, used=rows["reason"] == "")))
        record_choices(cohort, table, contents, audit)
        for note in self._notes:
            audit.note(cohort, note)
        return table

    def _describe(self, files: Mapping[str, list[str]]) -> pd.DataFrame:
        clinical, samples = self._contents.clinical, self.samples
        is_later = {
            samples.identity(name): later for own in clinical.values() for name, later in own.is_later.items()
        }
        tables = []
        for file, (kind, names) in enumerate(files.items()):
            excluded, by_patient = self._excluded(kind, names), kind in clinical and clinical[kind].by_patient
            own = tumours_of(names, samples, is_later, by_patient)
            reasons = [samples.why_no_tumour(name) or excluded.get(name, "") for name in names]
            tables.append(own.assign(input=kind, file=file, assay=kind not in clinical, reason=reasons))
        return in_preferred_order(tables)

    def _excluded(self, kind: str, names: list[str]) -> dict[str, str]:
        contents, excluded = self._contents, dict[str, str]()
        own_list = "list of sequenced samples" if kind == "mutations" else "list of assayed samples"
        for field, what in ((ROSTERS.get(kind), own_list), ("samples", "sample list")):
            if field in contents.lists:
                listed = self.samples.listed(names, contents.lists[field])
                excluded |= {name: f"not on the {what}" for name in names if name not in listed}
        non_tumours = {
            name: why for own in contents.clinical.values() for name, why in own.non_tumours.items()
        }
        for name, entries in self.samples.listed(names, non_tumours).items():
            # A patient is not left out for having given a normal sample too.
            if not self.samples.is_patient(name) or self.samples.is_patient(entries[-1]):
                excluded[name] = non_tumours[entries[0]]
        return excluded | contents.failed.get(kind, {})

    def _rarity(self, rows: pd.DataFrame) -> np.ndarray:
        """For a clinical row, the log of the share of measured tumours that are in its compared groups."""
        rarity, tumours = np.zeros(len(rows)), rows["patient"] + " " + rows["tumour"]
        measured = among(tumours, tumours[rows["assay"] & (rows["reason"] == "")])
        for kind, clinical in self._contents.clinical.items():
            own = (rows["input"] == kind).to_numpy()
            wanted = (
                column for name in self._compare for column in match_columns(name, clinical.table.columns)
            )
            for column in filter(None, wanted):
                labels = as_words(clinical.table[column]).str.casefold().reindex(rows["sample"][own])
                counted = labels[measured[own]] if measured[own].any() else labels
                rarity[own] += np.log(
                    labels.map(counted.value_counts() / len(rows)).fillna(1).to_numpy(float)
                )
        return rarity

    def _vouched_for(self) -> set[str]:
        """The patients whom a barcode or a table names. A column of the samples' own names says nothing."""
        named = {patient for sample, patient in self._links.items() if sample != patient}
        named.update(self._tables.patients.values())
        return {*map(self.samples.patient, named), *filter(is_barcode, self.rows["patient"].unique())}


def _labels_in(name: str | None, tables: Sequence[Clinical]) -> dict[str, str]:
    """Each sample's or patient's value in a clinical column."""
    if name is None:
        return {}
    found = [own.table[column] for own in tables if (column := match_columns(name, own.table.columns)[0])]
    if labels := {sample: label for cells in found for sample, label in as_words(cells).to_dict().items()}:
        return spelled_alike(labels)
    columns = ", ".join(sorted({column for own in tables for column in own.table.columns})[:40])
    raise InputError(
        f"--cohort-labels {name!r} is neither a file nor a clinical column with values",
        remedy=f"The columns are: {columns}."
        if columns
        else "Check the path, or give the clinical table too.",
    )


def match_samples(
    files: Iterable[Collection[str]],
    links: Mapping[str, str],
    tables: SampleTables,
    listed: Collection[str] = (),
) -> Samples:
    """Match some files' samples, with the patients that they and the study's own tables name."""
    return Samples([*files, tables.labels.keys()], {**links, **tables.patients}, listed)


def patients_named(clinical: Iterable[Clinical], in_measurements: Mapping[str, str]) -> dict[str, str]:
    """Each sample's patient, where a file names both. Clinical tables have the last word."""
    return {
        **in_measurements,
        **{key: value for table in clinical for key, value in _patients_in(table).items()},
    }


def describes_samples(clinical: Clinical) -> bool:
    """Whether a table says whose its samples are, or which are no primary tumours."""
    return bool(len(clinical.non_tumours) or any(clinical.is_later.values()) or _patients_in(clinical))


def _patients_in(clinical: Clinical) -> dict[str, str]:
    """Each sample's patient, from a clinical table that has a row per sample and names the patient too."""
    for name, cells in clinical.table.items():
        # A plain `patient` column may only say yes or no.
        if column_key(name) == "patientid" or (
            column_key(name) == "patient" and 3 * cells.nunique() > len(cells)
        ):
            return as_words(cells).to_dict()
    return {}
