"""What was left out, and of which cohort."""

from __future__ import annotations

import pandas as pd

from netpathid.model.audit import item_counts
from netpathid.model.labels import among
from netpathid.model.results import Results
from netpathid.report.lookup import rows

# The rows of the audit that the page lists for one kind and action, shared among the cohorts.
_MOST_LISTED = 5000


def omission_tables(results: Results) -> dict[str, pd.DataFrame]:
    """Each has a `cohort`, which is empty for a file that several share."""
    audit, notes, owners = rows(results, "audit"), rows(results, "notes"), _owners(results)
    audit = audit.assign(cohort=audit["input"].map(owners).fillna(""), count=item_counts(audit["item"]))
    # A name counts once, however many files have it; a number of rows is no name.
    counted = audit["item"].str.contains("row(s)", regex=False)
    key, used = ["cohort", "kind", "action"], rows(results, "samples", used=True)
    distinct = audit[counted | ~audit.duplicated([*key, "item"])]
    return {
        "audit": audit.groupby(key).head(_MOST_LISTED // max(1, len(results.cohorts))).drop(columns="count"),
        "audit_counts": distinct.groupby(key, as_index=False)["count"].sum(),
        "notes": notes.assign(cohort=notes["about"].map(owners).fillna("")),
        "used": used.groupby(["cohort", "input"], as_index=False, sort=False).size(),
        "left_out": left_out(results),
    }


def _owners(results: Results) -> dict[str, str]:
    """The cohort of each file that only one of them has."""
    listed = [(cohort, cohort) for cohort in results.cohorts]
    for cohort, files in results.manifest["study"].get("cohorts", {}).items():
        listed += [(file, cohort) for own in files.values() if own for file in pd.Series(own).astype(str)]
    pairs = pd.DataFrame(listed, columns=["input", "cohort"]).drop_duplicates()
    # A pooled file is listed under no cohort of its own, and an anonymous report renames some.
    return dict(pairs[pairs["cohort"].isin(results.cohorts)].drop_duplicates("input", keep=False).to_numpy())


def left_out(results: Results) -> pd.DataFrame:
    """`cohort input sample reason`, and the reason's `cause`. With no input, it missed a single step."""
    columns = ["cohort", "input", "sample", "reason"]
    unused = rows(results, "samples", used=False)[columns]
    # A sample that belongs to no cohort, or lacks only what one step needs, is in the audit alone.
    audit = rows(results, "audit", action="dropped").rename(columns={"item": "sample"})
    outcome, step = audit["kind"] == "outcome", audit["input"].isin(results.cohorts)
    audit = audit.assign(
        cohort=audit["input"].map(_owners(results)).fillna(""),
        input=audit["input"].mask(step | outcome, ""),
        reason=audit["reason"].mask(outcome, "no outcome, as " + audit["reason"]),
    )[outcome | (audit["kind"].isin(["sample", "patient"]) & ~among(audit["sample"], unused["sample"]))]
    both = pd.concat([unused, audit[columns]])
    # What follows a colon or a bracket is the sample's own, such as its number of segments.
    cause = both["reason"].str.replace(r"( \(|:).*", "", regex=True)
    return both.assign(
        cause=cause.where(both["input"] != "", both["reason"]), count=item_counts(both["sample"])
    )
