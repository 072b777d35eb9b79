"""The methods of peaks, driver events and findings, and of what is set against them."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from netpathid.model.gene_sets import CORE
from netpathid.model.results import Results
from netpathid.report.lookup import are_candidates, options, rows, split, withheld
from netpathid.report.methods import Methods
from netpathid.report.sentences.comparisons import by_kind
from netpathid.report.wording import count, listing, percent

_EVENTS = {
    "mutations": "variants at hot spots, truncating variants of suppressors, and classes of variant that are"
    " in excess of chance in their gene, unless the tumour's burden explained them better",
    "copy number": "focal amplifications and deep deletions of known or peak targets",
    "fusions": "fusions that keep the active part of a known gene or break a suppressor",
}


def peaks(results: Results, methods: Methods) -> Iterator[str]:
    chromosomes, chosen = rows(results, "chromosomes"), options(results, "peaks")
    if chromosomes.empty:
        return
    called = rows(results, "genome_scores").dropna(subset="score")["cohort"].unique()
    builds = listing(chromosomes["genome"].unique())
    if given := sorted(set(chromosomes["cohort"]) - set(called)):
        which = f" of {listing(given)}" if len(called) else ""
        yield f"Recurrent gains and losses{which} came from given peaks or gene-level calls, on {builds}."
    if len(called):
        sex = "X and Y were " + ("included" if chosen.sex_chromosomes else "left out")
        if getattr(chosen, "chromosome_x", False) and not chosen.sex_chromosomes:
            sex = "X was judged against each sample's own X, Y was left out"
        yield (
            f"Recurrent focal gains and losses were found on {builds} with an independent implementation of"
            f" GISTIC2 {methods.cite('gistic')}: thresholds of {chosen.gain_threshold:g} for gains and"
            f" {chosen.loss_threshold:g} for losses, log2 ratios capped at {chosen.cap}, changes under"
            f" {chosen.broad_length:g} of an arm counted as focal, q ≤ {chosen.peak_q:g} and"
            f" {percent(chosen.confidence)} confidence for wide peaks. Losses were scored by"
            f" {'gene where the markers allowed it' if chosen.gene_level else 'marker'},"
            f" {sex}, and samples with over {chosen.max_segments:,} segments were excluded."
        )
    peaks = rows(results, "peaks")
    gains, flagged = int((peaks["direction"] == "gain").sum()), int((peaks["flag"] != "").sum())
    yield f"There were {count(gains, 'peak')} of gain and {len(peaks) - gains:,} of loss."
    if flagged:
        kept = "kept" if options(results, "pathways").keep_flagged else "left out of later steps"
        yield f"Peaks that were flagged as germline, fragile sites or arm ends ({flagged:,}) were {kept}."
    if len(arms := rows(results, "arms")):
        yield (
            "Each arm's gains and losses were tested against the rate that its number of genes predicts, and"
            f" {int(arms['significant'].sum()) or 'none'} recurred."
        )


def drivers(results: Results, methods: Methods) -> Iterator[str]:
    data = set(rows(results, "assays")["data"])
    if not data or "drivers" not in results:
        return
    chosen, called = options(results, "drivers"), rows(results, "drivers", driver=True)
    prior = {
        None: "The known genes were those of a model-labelled list of core cancer pathways",
        "none": "No gene was favoured as known",
    }.get(chosen.known_genes, f"The known genes were those in {chosen.known_genes}")
    yield prior + (f" {methods.cite('core')}." if chosen.known_genes is None else ".")
    if "mutations" in data:
        yield (
            "Each gene's missense and truncating variants were tested against a negative-binomial regression"
            f" on its length and its silent variants, in TCGA {methods.cite('mutation_rates')} and in the"
            " cohort, and its codons for recurrence. The tests were joined by Fisher's method, at a"
            f" false-discovery rate of {chosen.driver_q:g} that favoured any known genes."
        )
    if "copy number" in data:
        yield "A peak's target was the likeliest known gene in or near it, given roles and mutations."
    if "fusions" in data:
        yield "Each gene's fusions were tested against the number that its length predicts."
    genes = called.drop_duplicates(["cohort", "gene"])
    summed = ", summed over cohorts" * (len(results.cohorts) > 1)
    known = int(genes["known"].sum()) or "none"
    yield f"This gave {count(len(genes), 'driver gene')}{summed}, {known} of them known."
    if "unknown_significance" in results and (events := [_EVENTS[own] for own in _EVENTS if own in data]):
        yield (
            f"A patient counted as altered only by a driver event: {'; '.join(events)}. A verdict in the"
            " files overruled these rules, and other changes were of unknown significance. Each share is of"
            " the patients who had the assays and panels that show its events."
        )


def findings(results: Results, methods: Methods) -> Iterator[str]:
    found = rows(results, "findings")
    if "findings" not in results or rows(results, "pathways").empty:
        return
    new = int(are_candidates(results, found).sum())
    if "alterations" in results and (results.pathways["collection"] == CORE).any():
        yield (
            "A core process was a finding if it held a significant gene or its driver events exceeded chance"
            " as a whole, unless it was rare or repeated a larger one; so was a frequent driver outside them."
        )
    yield (
        "Unexplained loci were searched for gene sets, connected groups on the network and single genes,"
        " within one false-discovery rate. Each needed three patients and 2%, and a mutated gene had to"
        f" stand without hypermutated tumours. There were {count(len(found) - new, 'finding')} and"
        f" {count(new, 'candidate')}."
    )


def groups(results: Results, methods: Methods) -> Iterator[str]:
    if len(contrasts := pd.concat([rows(results, "contrasts"), withheld(results)])):
        yield (
            f"Each group (by {listing(contrasts['column'].unique())}) was compared with the rest in"
            f" {by_kind(contrasts.drop_duplicates(['kind', 'feature']))}, by penalised logistic regression"
            " that allowed for each patient's passenger variants or, for an arm, their aneuploidy. P-values"
            " were adjusted by the Benjamini-Hochberg method."
        )
    if len(shares := rows(results, "tcga_shares")):
        types = shares["type"].replace("PANCAN", "tumours as a whole").unique()
        yield (
            "The shares of patients altered in known genes and core processes were set against TCGA's"
            f" {listing(types) if len(types) <= 3 else 'types'}, on the assays that both sides had."
        )


def survival(results: Results, methods: Methods) -> Iterator[str]:
    datasets, chosen = rows(results, "survival_datasets"), options(results, "survival")
    ways = {
        "stability": "their stability and separation, and not the outcomes, set the number of groups",
        "user": "the number of groups was set in advance",
    }
    for (signature, way), own in datasets.groupby(["signature", "chosen_by"]):
        samples = f"Samples of {listing(own['dataset'])}"
        if way == "centroids":
            yield f"{samples} were assigned to the nearest centroid of an earlier grouping."
        else:
            method = f"by average linkage on the median-centred expression of {signature}"
            if chosen.grouping == "refined":
                method = (
                    f"on the standardised expression of {signature}, by average or Ward's linkage of its"
                    " principal components and then by moving each to the nearest group mean"
                )
            yield f"{samples} were clustered {method}; {ways[way]}."
    if len(scored := datasets["dataset"][datasets["groups"] == 1]):
        yield f"No distinct groups were found in {listing(scored)}, so the signature was tested as a score."
    if (datasets["groups"] > 1).any():
        adjusted = (
            f", without and with adjustment for {listing(chosen.covariates)}" if chosen.covariates else ""
        )
        yield f"Groups were compared by Kaplan-Meier curves, the log-rank test and Cox regression{adjusted}."
    if len(rows(results, "random_signatures")):
        signatures = count(chosen.random_signatures, "random signature")
        yield f"As a control, the analysis was repeated with {signatures} of the same size."
    if len(tests := rows(results, "survival_associations")):
        ends = rows(results, "survival_endpoints")
        events, patients = count(ends["events"].sum(), "event"), count(ends["patients"].sum(), "patient")
        what = f" ({listing(ends['endpoint'].unique())}; {events} in {patients})" * bool(len(ends))
        adjusted = listing(dict.fromkeys(name for cell in tests["adjusted_for"] for name in split(cell)))
        yield (
            f"Outcome{what} was related to {by_kind(tests)} by Cox regression, one at a time"
            f"{f', adjusted for {adjusted}' * bool(adjusted)}. P-values were adjusted by the"
            " Benjamini-Hochberg method within each cohort."
        )
