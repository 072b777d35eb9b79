"""The rows that the sentences, figures and exports all speak of."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netpathid.model.errors import InputError
from netpathid.model.results import Results
from netpathid.model.tables.catalogue import TABLES
from netpathid.reference.builtin import load_tcga
from netpathid.report.wording import count, listing, percent

SET = ["collection", "pathway"]
"""The columns that name a gene set."""
WITHHELD = ["cohort", "column", "kind", "feature", "q"]
"""What is known of the rows of `contrasts` that an anonymous report withholds. It may only be counted."""

# Long tables that nothing reads cohort by cohort.
_OF_THE_STUDY = ("genes", "seeds", "gene_shares", "patient_scores", "pathway_map", "background_genes")
# An allele of one or two patients is no habit of the disease.
_FEWEST_ALIKE = 3


def rows(results: Results, table: str, **values: object) -> pd.DataFrame:
    """A table's rows that hold these values; none if the results lack the table."""
    frame = results[table] if table in results else TABLES[table].from_rows()
    for column, value in values.items():
        # Copying every row is the slow part, and a cohort's own tables need none.
        own = np.asarray(frame[column].array == value)
        frame = frame if own.all() else frame.take(np.flatnonzero(own))
    return frame


def withheld(results: Results, **values: object) -> pd.DataFrame:
    """As `rows`, of the comparisons that are withheld: each feature's row with the least q."""
    tests = pd.DataFrame(results.manifest.get("withheld", []), columns=WITHHELD)
    tests = tests.sort_values("q", kind="stable").drop_duplicates(WITHHELD[:-1])
    return rows(Results({"contrasts": tests}, {}), "contrasts", **values)


def present(results: Results, table: str, remedy: str = "", **values: object) -> pd.DataFrame:
    """As `rows`, for a figure that cannot do without them."""
    if not isinstance(results, Results):
        raise InputError(
            f"this is a {type(results).__name__}, not results", remedy="Use load_results(folder)."
        )
    frame = rows(results, table, **values)
    if frame.empty:
        which = "".join(f" for the {column} {value!r}" for column, value in values.items())
        raise InputError(f"these results have no {table} rows{which}", remedy=remedy)
    return frame


def choose(frame: pd.DataFrame, column: str, wanted: str | None) -> str:
    """The value that the caller wants from a column, which may be left out if there is only one."""
    known = frame[column].unique().tolist()
    if wanted in known or (wanted is None and len(known) == 1):
        return known[0] if wanted is None else wanted
    problem = (
        f"there are several values of {column}" if wanted is None else f"there is no {column} {wanted!r}"
    )
    close = get_close_matches(str(wanted), known) if len(known) > 12 else []
    raise InputError(problem, remedy=f"Give one, such as {listing(map(repr, close or known), 12)}.")


def pick(
    results: Results, table: str, column: str, wanted: str | None, remedy: str = ""
) -> tuple[str, pd.DataFrame]:
    """The value that the caller wants from a table's column, with its rows."""
    value = choose(present(results, table, remedy), column, wanted)
    return value, rows(results, table, **{column: value})


def records(frame: pd.DataFrame) -> list[Any]:
    """A table's rows with their columns as attributes; quicker than `itertuples` on short tables."""
    names = list(frame)
    return [SimpleNamespace(**dict(zip(names, row, strict=True))) for row in frame.to_numpy(object).tolist()]


def by_cohort(results: Results) -> Iterator[tuple[str, Results]]:
    """Each cohort's own rows beside the study's tables, so that nothing need search the whole study."""
    owned = {
        name: table.groupby(owner).indices
        for name, table in results.items()
        if (owner := TABLES[name].owner) and name not in _OF_THE_STUDY
    }
    for cohort in results.cohorts:
        own = {name: results[name].take(places.get(cohort, [])) for name, places in owned.items()}
        yield cohort, Results({**results, **own}, results.manifest)


def head_counts(results: Results) -> dict[str, int]:
    """Each cohort's patients. Those who are only in a clinical table do not count."""
    used = rows(results, "samples", used=True)
    sizes = used[used["input"] != "clinical"].groupby("cohort")["patient"].nunique().to_dict()
    sizes |= rows(results, "assays").groupby("cohort")["patient"].nunique().to_dict()
    return {cohort: int(sizes.get(cohort, 0)) for cohort in results.cohorts}


def cancer_names(results: Results) -> dict[str, str]:
    """The cancer of each cohort that has TCGA's code for it, and its samples or its likeness.

    Elsewhere ACC is as likely to be adenoid cystic as adrenocortical.
    """
    names = load_tcga().drop_duplicates("type").set_index("type")["name"]
    near, first = rows(results, "similar_cancers"), rows(results, "samples").drop_duplicates("cohort")
    alike = set(near[near["near"] | (near["rank"] == 1)][["cohort", "type"]].itertuples(index=False))
    barcoded = set(first["cohort"][first["sample"].str.startswith("TCGA-")])
    codes = {cohort: cohort.upper().removeprefix("TCGA-") for cohort in results.cohorts}
    return {
        cohort: names[code]
        for cohort, code in codes.items()
        if code in names and (cohort in barcoded or (cohort, code) in alike)
    }


def unsequenced(results: Results) -> list[str]:
    """The cohorts without mutation data, if any other has it."""
    assays = rows(results, "assays")[["cohort", "kinds"]].drop_duplicates()
    sequenced = set(assays["cohort"][assays["kinds"] == "mutation"])
    return [cohort for cohort in assays["cohort"].unique() if sequenced and cohort not in sequenced]


def each_variant(events: pd.DataFrame) -> pd.DataFrame:
    """A row for each name in an event's `variant`, once: two changes may lie in one exon."""
    listed = pc.split_pattern(pa.array(events["variant"], pa.large_string()), ",")
    each = pa.table({"row": pc.list_parent_indices(listed), "variant": pc.list_flatten(listed)}).to_pandas()
    each = each.drop_duplicates()
    return events.take(each["row"]).assign(variant=each["variant"].array)


def usual_variants(events: pd.DataFrame) -> pd.DataFrame:
    """`cohort gene kind variant carriers` of each allele or partner that a third of the patients have."""
    key = ["cohort", "gene", "kind"]
    each = each_variant(events[[*key, "variant"]].assign(total=events.groupby(key)["gene"].transform("size")))
    counts = each.value_counts().reset_index(name="carriers")
    usual = (counts["variant"] != "") & (counts["carriers"] >= np.maximum(_FEWEST_ALIKE, counts["total"] / 3))
    return counts[usual].sort_values(["carriers", "variant"], ascending=[False, True]).drop_duplicates(key)


def options(results: Results, section: str) -> SimpleNamespace:
    """The options of one stage, as the run resolved them."""
    return SimpleNamespace(**results.manifest["study"][section])


def has_known_genes(results: Results) -> bool:
    """Without any, nothing can be called new."""
    study = results.manifest.get("study", {})
    return study.get("drivers", {}).get("known_genes") != "none" and (
        study.get("inputs", {}).get("annotation") is None or bool(rows(results, "drivers")["known"].any())
    )


def are_candidates(results: Results, findings: pd.DataFrame) -> pd.Series:
    """Which rows of `findings` claim something new. Those of gene scores only summarise the pathways."""
    scored = rows(results, "pathway_cohorts", data="scores")["cohort"]
    return ~findings["known"] & ~findings["cohort"].isin(scored) & has_known_genes(results)


def call_rule(results: Results) -> str:
    """What made a pathway disrupted, as a phrase."""
    chosen = options(results, "pathways")
    biocarta = f", or {chosen.biocarta_q:g} for BioCarta" if chosen.biocarta_q else ""
    top = f", and in the top {percent(chosen.disrupted_top)} by score" if chosen.disrupted_top < 1 else ""
    return f"q at most {chosen.pathway_q:g}{biocarta}{top}"


def random_control(results: Results, dataset: str) -> str:
    """How many random signatures do as well, as a phrase; empty if there is no difference to control."""
    tests = rows(results, "survival", dataset=dataset).set_index("test")
    if "random_signatures" not in tests.index or tests.loc["logrank", "p"] >= 0.05:
        return ""
    total = len(rows(results, "random_signatures", dataset=dataset))
    matched = round(total * tests.loc["random_signatures", "statistic"])
    return f"{matched or 'none'} of {count(total, 'random signature')} did as well"


def split(cell: str) -> list[str]:
    """The items of a list in a cell."""
    return cell.split(",") if cell else []


def strongest_first(pathways: pd.DataFrame) -> pd.DataFrame:
    """Rows of `pathways` with calls first. z settles the ties of p at the limit of a simulated null."""
    return pathways.sort_values(["disrupted", "p", "z"], ascending=[False, True, False], kind="stable")


def representatives(pathways: pd.DataFrame) -> pd.DataFrame:
    """The representatives among rows of `pathways`, strongest first, with their number of `followers`."""
    disrupted = pathways[pathways["disrupted"]]
    sizes = disrupted.groupby(["cohort", "lead_collection", "lead"])["pathway"].transform("size")
    own = (disrupted["lead"] == disrupted["pathway"]) & (
        disrupted["lead_collection"] == disrupted["collection"]
    )
    return strongest_first(disrupted.assign(followers=sizes - 1)[own])


def unlike_each_other(results: Results, candidates: pd.DataFrame, most: int) -> pd.DataFrame:
    """The first rows whose gene sets share less than half of the smaller one with any before them."""
    if candidates.empty:
        return candidates
    members = candidates[SET].merge(rows(results, "pathway_members"), how="left")["genes"].fillna("")
    kept: dict[int, set[str]] = {}
    for position, cell in enumerate(members):
        if len(kept) == most:
            break
        genes = set(split(cell))
        if all(2 * len(genes & other) < min(len(genes), len(other)) for other in kept.values()):
            kept[position] = genes
    return candidates.iloc[list(kept)]


def strongest_peaks(peaks: pd.DataFrame) -> pd.DataFrame:
    """Rows of `peaks` by significance, or by amplitude where it is not known."""
    return peaks.sort_values(["minus_log10_q", "amplitude"], ascending=False, kind="stable")
