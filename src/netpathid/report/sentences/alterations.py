"""Sentences on who is altered: findings, candidates, drivers, arms and hypermutated tumours."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pandas as pd

from netpathid.model.results import Results
from netpathid.report.lookup import are_candidates, has_known_genes, records, rows, split, usual_variants
from netpathid.report.sentences import LISTED, Line, is_handful, share
from netpathid.report.wording import count, listing, percent, probability, verb_of

MOST_FINDINGS, MOST_GENES = 6, 4
# Where drivers are few, a peak's target is worth naming if it is likelier than not.
_LIKELY, _FEW_DRIVERS = 0.5, 10
# Beside a gene's usual way, that of a patient or two would only lengthen the line.
_RARE = 0.01


def _genes(hits: pd.DataFrame) -> str:
    """Rows of `finding_genes` or `drivers`, as in `EGFR amplified 44%, mutated 26%`."""
    ways: dict[str, list[str]] = {}
    for row in records(hits):
        way = f"{verb_of(row.kind)} {share(row.n_altered, row.n_assayed)}".rstrip()
        if getattr(row, "carriers", 0) > 0:
            way += f" ({'with ' * (row.kind == 'fusion')}{row.variant} in {row.carriers:,.0f})"
        if row.gene not in ways or row.n_altered >= _RARE * row.n_assayed:
            ways.setdefault(row.gene, []).append(way)
    named = [f"{gene} {', '.join(own)}" for gene, own in ways.items()]
    more = len(named) - MOST_GENES
    return "; ".join(named if more <= 1 else [*named[:MOST_GENES], f"{more} more genes"])


def findings(results: Results, cohort: str) -> Iterator[Line]:
    assays = rows(results, "assays", cohort=cohort)
    tested = len(rows(results, "pathway_cohorts", cohort=cohort)) or len(assays)
    if "findings" not in results or not tested or is_handful(results, cohort):
        return
    found = rows(results, "findings", cohort=cohort)
    found = found[~are_candidates(results, found)]
    patients = f" in {count(assays['patient'].nunique(), 'patient')}" if len(assays) else ""
    if found.empty:
        yield Line(f"No known process stands out from chance{patients}. That does not rule out rare drivers.")
        if (genes := rows(results, "shares", cohort=cohort, kind="gene").query("n_altered > 1")).size:
            genes = genes.sort_values(["n_altered", "feature"], ascending=[False, True])
            named = (f"{row.feature} {share(row.n_altered, row.n_patients)}" for row in records(genes))
            yield Line(f"Most often altered: {listing(named, MOST_GENES)}.", detail=True)
        return
    links = []
    text = f"{count(len(found), 'process or gene stands', 'processes and genes stand')} out{patients}."
    if len(assays):
        text += " Shares count driver events only"
        sizes = assays["data"].value_counts(sort=False)
        links = [("ask", f"assayed for {data}", f"{size:,} for {data}") for data, size in sizes.items()]
        had = listing(label for *_, label in links)
        uneven = (sizes < assays["patient"].nunique()).any()
        text += f", in the patients who had each assay that shows any ({had})." if uneven else "."
    yield Line(text, links=links)
    shown = found.head(MOST_FINDINGS + (len(found) == MOST_FINDINGS + 1))
    yield from _each(results, shown)
    if len(rest := found.drop(shown.index)):
        yield Line(f"{len(rest)} more: {listing(map(with_share, rest.itertuples()), 8)}.", detail=True)


def candidates(results: Results, cohort: str) -> Iterator[Line]:
    found = rows(results, "findings", cohort=cohort)
    if len(found := found[are_candidates(results, found)]):
        yield Line(
            f"{count(len(found), 'candidate').capitalize()} outside our known genes. That need not be"
            " unpublished, and must be confirmed."
        )
        yield from _each(results, found, with_q=True)


def _each(results: Results, found: pd.DataFrame, with_q: bool = False) -> Iterator[Line]:
    hits, events = (
        rows(results, name, cohort=found["cohort"].iloc[0]) for name in ("finding_genes", "alterations")
    )
    hits = hits.merge(usual_variants(events), how="left")
    for row in found.itertuples():
        through = _genes(hits[hits["finding"] == row.finding])
        support = row.support + f", q = {probability(row.q)}" * with_q
        yield Line(f"{with_share(row)}: {through}. [{support}]", detail=True)


def with_share(finding: Any) -> str:
    return f"{finding.name} {share(finding.n_altered, finding.n_patients)}".rstrip()


def tumours(results: Results, cohort: str) -> Iterator[Line]:
    if not is_handful(results, cohort):
        return
    altered = rows(results, "alterations", cohort=cohort)
    size = rows(results, "assays", cohort=cohort)["patient"].nunique()
    events = count(altered["gene"].nunique(), "known cancer gene has", "known cancer genes have").capitalize()
    unknown = count(rows(results, "unknown_significance", cohort=cohort)["gene"].nunique(), "other")
    yield Line(
        f"{count(size, 'tumour is', 'tumours are')} too few to test for recurrence. {events} a driver event;"
        f" changes of unknown significance are in {unknown}."
    )
    usual = rows(results, "tcga_shares", cohort=cohort, kind="gene").set_index("feature")
    usual = usual.reindex(altered["gene"].unique()).sort_values(
        "tcga_altered", ascending=False, kind="stable"
    )
    for gene in usual.head(2 * LISTED).itertuples():
        own = altered[altered["gene"] == gene.Index]
        changes = listing(split(",".join(own["detail"])), 2).replace("_Mutation", "")
        what = f"{changes} [{own['evidence'].iloc[0]}]"
        text = f"{gene.Index}: {what if size == 1 else count(own['patient'].nunique(), 'patient')}"
        if pd.notna(gene.type):
            pathways = f"It is part of {listing(split(gene.pathways))}, and is" if gene.pathways else "It is"
            reference = gene.type.replace("PANCAN", "tumours")
            often = share(gene.tcga_altered, gene.tcga_patients)
            text += f". {pathways} altered in {often} of TCGA's {reference}"
        yield Line(f"{text}.", detail=True)
    if len(usual) > 2 * LISTED:
        yield Line(f"{len(usual) - 2 * LISTED} more, which TCGA's tumours alter less often.", detail=True)


def hypermutated(results: Results, cohort: str) -> Iterator[Line]:
    found = rows(results, "assays", cohort=cohort, hypermutated=True)
    found = found.sort_values("per_megabase", ascending=False, kind="stable")
    if len(found):
        low, high = (f"{value:,.0f}" for value in found["per_megabase"].iloc[[-1, 0]])
        rate, names = f"{low if low == high else f'{low} to {high}'} variants per megabase", found["patient"]
        some = count(len(found), "tumour is", "tumours are")
        text = f"{some} hypermutated ({rate}): {listing(names, 2 * LISTED)}."
        links = [("patient", name) for name in names.head(2 * LISTED + (len(names) == 2 * LISTED + 1))]
        yield Line(text, links=[("ask", "hypermutated", count(len(found), "tumour")), *links])


def arms(results: Results, cohort: str) -> Iterator[Line]:
    found = rows(results, "arms", cohort=cohort, significant=True)
    ranked = records(found.sort_values("frequency", ascending=False, kind="stable"))
    named = {
        f"{row.arm} {row.direction}": f"{row.arm} {row.direction} {percent(row.frequency)}" for row in ranked
    }
    if named:
        links = [("ask", *own) for own in named.items() if len(rows(results, "arm_calls"))]
        yield Line(f"Whole arms that recur: {listing(named.values(), 2 * LISTED)}.", links=links)


def drivers(results: Results, cohort: str) -> Iterator[Line]:
    if (
        "drivers" not in results
        or rows(results, "assays", cohort=cohort).empty
        or is_handful(results, cohort)
    ):
        return
    called = rows(results, "drivers", cohort=cohort, driver=True)
    text = count(called["gene"].nunique(), "gene is", "genes are").capitalize() + " altered beyond chance."
    alone = called[~called["gene"].isin(rows(results, "finding_genes", cohort=cohort)["gene"])]
    likely = rows(results, "drivers", cohort=cohort, driver=False, known=True)
    likely = likely[likely["kind"].isin(["gain", "loss"]) & (likely["confidence"] > _LIKELY)]
    links = []
    for title, own, worth in (
        ("In no finding", alone, "findings" in results),
        ("Possible targets of peaks", likely, len(called) < _FEW_DRIVERS),
    ):
        if len(own) and worth:
            text += f" {title}: {_genes(own)}."
            for row in records(own.drop_duplicates("gene").head(MOST_GENES)):
                asked = f"{row.gene} {verb_of(row.kind)}"
                links += [("ask", asked, f"{asked} {share(row.n_altered, row.n_assayed)}")] * bool(
                    row.n_assayed
                )
    yield Line(text, links=links)
    for gene in called["gene"].unique()[: 0 if "findings" in results else 2 * LISTED]:
        own = called[called["gene"] == gene]
        new = has_known_genes(results) and not own["known"].any()
        support = "Candidate, outside our known genes: " * new + "; ".join(own["support"])
        yield Line(f"{_genes(own)}. [{support}]", detail=True)
