"""One tumour for each patient, chosen once across all of a cohort's inputs.

The functions take a row for each sample of each input, with these columns.

input, sample, patient, reason
    As in `samples.tsv`.
file
    The input's number.
assay
    Whether the input measures tumours. A clinical table does not.
tumour
    What tells the sample's tumour from the patient's others; "" if the name is the patient's.
stage
    A number for the kind of tumour, such as a primary; 0 if that is not known.
rarity
    For a clinical row, the lower the smaller its compared groups are; otherwise 0.
preference
    The lowest for primary tumours, and then by name.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, groupby
from operator import attrgetter
from typing import Any

import pandas as pd

from netpathid.model.audit import Audit
from netpathid.model.labels import among
from netpathid.model.samples import Identity, Samples, loose_name

ANOTHER_TUMOUR = "another tumour of the patient"
Alike = Collection[frozenset[str]]
# Two inputs name tumours alike if they share a sample's name for this share of their patients.
_SHARED_NAMES = 0.1
_NAMED_AS_LATER = re.compile(r"(?<![a-z])(met|metastasis|relapse|recurrence)(?![a-z])", re.IGNORECASE)
# A primary, a tumour of unknown type and a later one, numbered on from the barcodes' sample codes.
_RANKS = {False: 100, None: 101, True: 102}
_DESCRIBED = ("sample", "patient", "tumour", "stage", "rank", "unspecific", "part")


def tumours_of(
    names: Sequence[str], samples: Samples, is_later: Mapping[Identity, bool], by_patient: bool
) -> pd.DataFrame:
    """What the names of one input tell of their tumours, with the types that clinical tables give."""
    rows = []
    for name in names:
        patient, part, code = identity = samples.identity(name)
        if code is not None:
            # The aliquots and vials of a barcode's sample are one tumour.
            tumour, rank = str(code), code
        else:
            later = is_later.get(identity, _NAMED_AS_LATER.search(name) and True)
            # A patient may have a sample under their own name, and others besides.
            tumour, rank = "" if by_patient and part == loose_name(patient) else part, _RANKS[later]
        stage = rank if tumour and rank != _RANKS[None] else 0
        rows.append((name, patient, tumour, stage, rank, not part, part))
    return pd.DataFrame(rows, columns=_DESCRIBED)


def in_preferred_order(inputs: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The described samples of all inputs, as the other functions take them."""
    rows = (
        pd.concat(inputs)
        if inputs
        else pd.DataFrame(columns=[*_DESCRIBED, "input", "file", "assay", "reason"])
    )
    rows = rows.astype(
        dict.fromkeys(["input", "sample", "patient", "tumour", "reason"], str) | {"assay": bool}
    )
    rows = rows.sort_values(["rank", "unspecific", "part", "sample", "file"], ignore_index=True)
    return rows.drop(columns=["rank", "unspecific", "part"]).assign(preference=rows.index)


def named_alike(rows: pd.DataFrame) -> Alike:
    """The pairs of inputs in which two names are two tumours. Others may call one tumour DNA-1 and RNA-7."""
    rows = rows[rows["tumour"] != ""]
    inputs = dict(iter(rows.assign(tumour=rows["patient"] + " " + rows["tumour"]).groupby("input")))
    return {
        frozenset(map(str, (first, second)))
        for (first, ours), (second, theirs) in combinations_with_replacement(inputs.items(), 2)
        if among(ours["tumour"], theirs["tumour"]).sum()
        > _SHARED_NAMES * among(ours["patient"].drop_duplicates(), theirs["patient"]).sum()
    }


def choose_tumours(rows: pd.DataFrame, alike: Alike) -> pd.DataFrame:
    """The rows, with a reason for each one that is not of its patient's chosen tumour.

    That is the tumour with the most assays; among equals, the one in the smaller compared group; and then
    the primary.
    """
    rows = rows.sort_values("preference", ignore_index=True)
    usable = rows[rows["reason"] == ""]
    tumours = usable.loc[usable["tumour"] != "", ["patient", "tumour"]].drop_duplicates()["patient"]
    several = among(usable["patient"], tumours[tumours.duplicated()])
    used = usable[~several].drop_duplicates(["patient", "input"]).index.tolist()
    in_turn = usable[several].sort_values("patient", kind="stable").itertuples()
    for _, own in groupby(in_turn, attrgetter("patient")):
        used += [row.Index for row in min(_tumours(list(own), alike), key=_rank)]
    chosen, spare = (
        rows.loc[used].sort_values(["assay", "file"], ascending=[False, True]),
        usable.drop(index=used),
    )
    beside = spare.merge(chosen, "left", ["patient", "input"], suffixes=("", "_used"))["sample_used"]
    instead = spare["patient"].map(chosen.drop_duplicates("patient").set_index("patient")["sample"])
    rows.loc[spare.index, "reason"] = [
        f"{ANOTHER_TUMOUR} ({other} is used)" if pd.isna(same) else f"repeat of a patient ({same} is used)"
        for same, other in zip(beside.tolist(), instead.tolist(), strict=True)
    ]
    return rows


def _tumours(rows: list[Any], alike: Alike) -> Iterator[list[Any]]:
    """For each of a patient's samples, the rows of all inputs that can be about its tumour."""
    inputs: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: (not row.assay, row.file)):
        inputs[row.input].setdefault(row.tumour, row)
    for first in [row for row in rows if row.assay] or rows:
        found = [first]
        for kind, own in inputs.items():
            if kind == first.input:
                continue
            if namesake := next(
                (row for row in found if row.tumour and frozenset((row.input, kind)) in alike), None
            ):
                match = own.get(namesake.tumour, own.get(""))
            else:
                stage = next((row.stage for row in found if row.stage), 0)
                fitting = (row for row in own.values() if not stage or row.stage in (0, stage))
                match = own.get(first.tumour) or next(fitting, None)
            found += [match] if match else []
        yield found


def _rank(rows: Sequence[Any]) -> tuple[int, float, int]:
    assayed = [row for row in rows if row.assay] or rows
    return -len(assayed), sum(row.rarity for row in rows), min(row.preference for row in assayed)


def merge_patients(
    rows: pd.DataFrame, pairs: Collection[tuple[str, str]], vouched: set[str], cohort: str, audit: Audit
) -> pd.DataFrame:
    """Keep one of the patients that are one tumour, chosen as a patient's tumour is.

    Those who are `vouched` for stay: the data cannot tell whose a mixed-up sample is.
    """
    # It is slow to import, and few cohorts need it.
    from scipy.cluster.hierarchy import DisjointSet

    linked, used = DisjointSet(name for pair in pairs for name in pair), defaultdict(list)
    for pair in pairs:
        linked.merge(*pair)
    for row in rows[(rows["reason"] == "") & among(rows["patient"], list(linked))].itertuples():
        used[row.patient].append(row)
    kept: dict[str, str] = {}
    doubtful = []
    for group in sorted(map(sorted, linked.subsets())):
        named = [patient for patient in group if patient in vouched]
        best = min(named or group, key=lambda patient: _rank(used[patient]))
        kept |= {patient: best for patient in group if patient != best and patient not in vouched}
        if len(named) > 1:
            doubtful.append(" and ".join(named[:5]))
            audit.record(cohort, "patient", named, "kept", f"seems to be one tumour: {doubtful[-1]}")
    if doubtful:
        audit.warn(
            cohort,
            f"Named as different patients, and counted so, though they share most of their variants or "
            f"breakpoints: {'; '.join(doubtful[:5])}{'; ...' * (len(doubtful) > 5)}. Check for a mix-up.",
        )
    if kept:
        audit.warn(
            cohort,
            f"{len(kept):,} sample(s) share most of their variants or breakpoints with another, such as "
            f"{min(kept)} with {kept[min(kept)]}, so one of each tumour is used. If they are different "
            "patients, say so with --patients.",
        )
    owners = rows["patient"].map(kept).astype(str)
    merged = among(rows["patient"], list(kept))
    reasons = rows["reason"].mask(
        merged & (rows["reason"] == ""), "the same tumour as another (" + owners + " is used)"
    )
    return rows.assign(patient=rows["patient"].mask(merged, owners), reason=reasons)
