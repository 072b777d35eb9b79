"""Who was assayed for fusions. Most tables name only those who have one, and all of them would be altered."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from netpathid.inputs.files import Contents
from netpathid.io.fusions import FusionCalls
from netpathid.model.errors import InputError
from netpathid.model.samples import Samples

# A table may be about other cohorts too if its patients are more than this many times those that it shares.
_WIDER = 3
# So is a clinical table, if it has this many patients for each one that another file names.
_FAR_WIDER = 5
_WHOSE = {
    "expression": "with expression data",
    "mutations": "that were sequenced",
    "segments": "with copy number",
    "copy_number": "with copy number",
    "samples": "on the sample list",
    "clinical": "in the clinical table",
}


def assayed_for_fusions(
    calls: FusionCalls, contents: Contents, files: Mapping[str, Sequence[str]], samples: Samples
) -> tuple[list[str], list[str]]:
    """The cohort's samples that were assayed, and the sentences that say how this is known.

    `files` has the samples of each kind of input, with those that were sequenced and have no variant.
    """
    named, notes = [*files["fusions"]], []
    if (listed := contents.lists.get("fusion_samples")) is not None:
        named += sorted({*listed} - samples.listed(listed, named).keys())
    measured = (files[kind] for kind in contents.samples.keys() - contents.clinical.keys() - {"fusions"})
    ours = {samples.patient(name) for names in measured for name in names}
    theirs = set(map(samples.patient, named))
    one_study = contents.in_study or not ours or (calls.complete and listed is None)
    described = {samples.patient(name) for kind in contents.clinical for name in files[kind]}
    if contents.shares_fusions or not (one_study or _are_one_cohort(theirs, ours, described)):
        named = [name for name in named if samples.patient(name) in ours]
        notes.append(f"{len(theirs - ours):,} patients of the fusions' files are not in this cohort.")
    if listed is not None or not named:
        return named, notes
    if calls.complete:
        return named, [*notes, "Only the samples that the fusions' files name count as assayed for fusions."]
    kind = _stand_in(calls, named, contents, files, samples)
    if kind == "mutations" and calls.rows["dna"].any():
        notes.append("The fusions were seen in DNA, so all sequenced samples count as assayed for them.")
    else:
        notes.append(
            f"Nothing lists who was assayed for fusions, so all samples {_WHOSE[kind]} count. If fewer "
            "were, the shares of fusions are too low: list them with --fusion-samples."
        )
    return named + _without_fusion(files[kind], named, samples), notes


def _are_one_cohort(fused: set[str], measured: set[str], described: set[str]) -> bool:
    """Tumours that a fusion drives often have no variant, and then a MAF does not name them."""
    if fused <= described | measured and len(described) <= _FAR_WIDER * len(measured):
        return True
    shared = len(fused & measured)
    return len(fused) <= _WIDER * shared or (shared > 0 and len(fused) - shared <= len(measured))


def _stand_in(
    calls: FusionCalls,
    named: Sequence[str],
    contents: Contents,
    files: Mapping[str, Sequence[str]],
    samples: Samples,
) -> str:
    """The input whose samples are likeliest to be those that were assayed."""
    positive = set(map(samples.patient, named))
    for kind in (kind for kind in _WHOSE if kind in files):
        patients = set(map(samples.patient, files[kind]))
        # Calls from RNA were made where expression was measured, unless that was in other patients.
        if kind == "expression" and (calls.rows["dna"].any() or not positive <= patients):
            continue
        if kind != "clinical" or contents.in_study or len(patients) <= _FAR_WIDER * len(positive):
            return kind
    raise InputError(
        "it names only the samples with a fusion, and no other file shows who else was assayed",
        contents.places["fusions"],
        remedy="List all that were with --fusion-samples, or add a row with `none` for each of the others.",
    )


def _without_fusion(others: Collection[str], named: Collection[str], samples: Samples) -> list[str]:
    """The other tumours, but for those that a fusion's sample may be under another name."""

    def tumour(name: str) -> tuple[str, object]:
        patient, part, code = samples.identity(name)
        return patient, part if code is None else code

    positive = {tumour(name) for name in named if not samples.why_no_tumour(name)}
    unmatched = {patient for patient, _ in positive.difference(map(tumour, others))}
    return [
        name
        for name in others
        if tumour(name) not in positive
        and samples.patient(name) not in unmatched
        and not samples.why_no_tumour(name)
    ]
