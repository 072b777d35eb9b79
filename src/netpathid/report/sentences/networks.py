"""Sentences on modules, pathways and peaks."""

from __future__ import annotations

import math
from collections.abc import Iterator

from netpathid.model.results import Results
from netpathid.report.lookup import (
    call_rule,
    options,
    representatives,
    rows,
    split,
    strongest_first,
    strongest_peaks,
)
from netpathid.report.sentences import LISTED, MOST_Q, Line, is_handful
from netpathid.report.wording import count, listing, percent, probability

# A good call set has a few inherited variants among its peaks, and not this many.
_MANY_FLAGGED = 20
# A pathway with a larger q did not come close.
_CLOSE_Q = 0.25


def modules(results: Results, cohort: str) -> Iterator[Line]:
    counts = rows(results, "module_counts", cohort=cohort).set_index("quantity")["count"]
    if counts.empty:
        return
    found, members = (rows(results, name, cohort=cohort) for name in ("modules", "module_events"))

    def lesions(module: str) -> str:
        # A ready matrix may name one lesion by a list of genes.
        return listing(
            f"({own})" if "," in own else own for own in members["event"][members["module"] == module]
        )

    text = f"{count(len(found), 'set').capitalize()} of mutually exclusive alterations"
    if "modules in shuffled data" in counts:
        text += f" (shuffled data give {counts['modules in shuffled data']:,})"
    text += "".join(f"; the strongest is {own}: {lesions(own)}" for own in found["module"][:1]) + "."
    pairs = rows(results, "pairs", cohort=cohort, kind="co-occurring")
    pairs = pairs[pairs["q"] <= MOST_Q].nsmallest(3, "p")
    together = {
        f"{one} and {other}": f"{one} with {other} ({count(both, 'patient')})"
        for one, other, both in pairs[["event_a", "event_b", "overlap"]].to_numpy()
    }
    text += f" Most clearly found together: {listing(together.values())}." * bool(together)
    links = [("module", own) for own in found["module"][:1]]
    yield Line(text, links=[*links, *(("pair", *own) for own in together.items())])
    for row in found.head(LISTED).itertuples():
        evidence = "" if math.isnan(row.q) else f" (q = {probability(row.q)})"
        enriched = f" It is enriched in {row.pathway}." * bool(row.pathway)
        yield Line(
            f"{row.module}: {lesions(row.module)} cover {percent(row.fraction)} of"
            f" {count(row.patients, 'patient')}{evidence}.{enriched}",
            detail=True,
            links=[
                ("module", row.module),
                ("ask", f"module {row.module}", percent(row.fraction)),
                ("pathway", row.pathway),
            ],
        )


def pathways(results: Results, cohort: str) -> Iterator[Line]:
    status = rows(results, "pathway_cohorts", cohort=cohort)["status"]
    tests = rows(results, "pathways", cohort=cohort)
    if is_handful(results, cohort):
        return
    if tests.empty:
        if len(status):
            reason = "no altered locus was found" if status.iloc[0] == "no loci" else "none is on the network"
            yield Line(f"Pathways were not tested: {reason}.")
        return
    called = tests[tests["disrupted"]]
    text = f"{len(called) or 'None'} of {count(len(tests), 'pathway')} {'are' if len(called) > 1 else 'is'}"
    text += f" disrupted ({call_rule(results)})"
    if called.empty:
        best = next(strongest_first(tests).itertuples())
        closest = f" The closest is {best.pathway} (q = {probability(best.q)})." * (best.q <= _CLOSE_Q)
        yield Line(f"{text}.{closest}", links=[("pathway", best.pathway)])
        return
    if explained := len(rows(results, "findings", cohort=cohort)):
        part = (called["finding"] != "").sum()
        text += f"; the findings account for {'all' if part == len(called) else part or 'none'} of them"
    if options(results, "pathways").pathway_test == "shuffle":
        text += ". The published test also makes many calls by chance; `netpathid validate` counts them"
    yield Line(f"{text}.")
    for row in () if explained else representatives(tests).head(LISTED).itertuples():
        others = f", with {count(row.followers, 'related pathway')}" * bool(row.followers)
        why = f" The locus of {row.top_gene} gives {percent(row.top_share)} of its score." * bool(
            row.top_gene
        )
        yield Line(
            f"{row.pathway} (q = {probability(row.q)}){others}.{why}", True, [("pathway", row.pathway)]
        )


def peaks(results: Results, cohort: str) -> Iterator[Line]:
    every = strongest_peaks(rows(results, "peaks", cohort=cohort))
    if every.empty:
        if len(rows(results, "chromosomes", cohort=cohort)) and not is_handful(results, cohort):
            yield Line("No focal gain or loss recurs.")
        return
    gains, flagged = int((every["direction"] == "gain").sum()), int((every["flag"] != "").sum())
    sizes = {("gain", "gains"): gains, ("loss", "losses"): len(every) - gains}
    text = listing(count(size, *(f"focal {own}" for own in nouns)) for nouns, size in sizes.items() if size)
    text += " recurs" if len(every) == 1 else " recur"
    text += "".join(f", and no {noun} does" for (noun, _), size in sizes.items() if not size)
    text += f"; {flagged} flagged as germline, fragile or arm ends." if flagged else "."
    noisy = (every["flag"] == "germline").sum() >= _MANY_FLAGGED
    yield Line(
        text + " So many suggest inherited variants or probe noise, which can hide targets." * int(noisy)
    )
    for direction, own in every[every["flag"] == ""].groupby("direction"):
        names = []
        for peak in own.head(LISTED).itertuples():
            genes = split(peak.target) or split(peak.genes) * (not peak.nearest)
            label = ", ".join(genes) if peak.target or len(genes) <= 2 else f"{len(genes):,} genes"
            names.append((peak.cytoband or f"chromosome {peak.chrom}") + f" ({label})" * bool(label))
        yield Line(f"Strongest {'gains' if direction == 'gain' else 'losses'}: {listing(names)}.", True)
