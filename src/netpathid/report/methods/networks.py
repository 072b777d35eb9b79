"""The methods of pathways and modules."""

from __future__ import annotations

from collections.abc import Iterator

from netpathid.model.results import Results
from netpathid.reference.builtin import COLLECTIONS
from netpathid.report.lookup import call_rule, options, rows
from netpathid.report.methods import Methods
from netpathid.report.wording import count, listing, percent


def pathways(results: Results, methods: Methods) -> Iterator[str]:
    tested, chosen = rows(results, "pathway_cohorts", status="tested"), options(results, "pathways")
    if tested.empty:
        return
    yield f"Pathways were scored by network propagation, after NetPathID {methods.cite('netpathid')}."
    shared, data = chosen.seeding == "shared", "\n".join(tested["data"])
    loci = {"both": "peak", "gain": "peak of gain", "loss": "peak of loss"}[chosen.direction]
    loci += " or significant arm" * chosen.include_arms
    files = results.manifest["study"]["cohorts"].values()
    expressed = any(own.get("expression") for own in files) and not any(own.get("scores") for own in files)
    weights = {
        "copy number": f"The mean amplitude of each {loci} was shared equally among its genes."
        if shared
        else f"Each gene in a {loci} was weighted by its mean amplitude.",
        "mutations": "Genes mutated more often than expected were weighted by the excess share of patients."
        if shared
        else "Mutated genes were weighted by the share of patients mutated.",
        "scores": "Genes were weighted by their difference in expression between the groups."
        if expressed
        else "Genes were weighted by the absolute values of the scores supplied.",
    }
    yield from (sentence for kind, sentence in weights.items() if kind in data)
    inputs = options(results, "inputs")
    network = f"the network in {inputs.network}"
    if inputs.network is None:
        network = f"the STRING network (combined score of 800 or more) {methods.cite('network')}"
    sizes = results.pathway_members.groupby("collection").size()
    built_in = set(COLLECTIONS).intersection(inputs.gene_sets or COLLECTIONS)
    collections = [
        f"{size:,} from {name}" + (f" {methods.cite(name)}" if name in built_in else "")
        for name, size in sizes.items()
    ]
    largest = f"to {chosen.max_set_size:,}" if chosen.max_set_size else "or more"
    yield (
        f"Weights were propagated (α = {chosen.alpha:g}) over {network}, and a pathway's score was the mean"
        f" over its members. Gene sets with {chosen.min_set_size} {largest} members on the network were"
        f" tested: {listing(collections)}."
    )
    yield from _null(data, chosen.pathway_test)
    if "scores" in data and chosen.pathway_test != "shuffle" and results.manifest["format_version"] > 1:
        allowance = "by permuting the samples" if expressed else "by assuming a high one"
        yield f"Correlation among a set's members was allowed for {allowance}."
    yield (
        "P-values were adjusted by the Benjamini-Hochberg method within cohort and collection, and a pathway"
        f" was called disrupted with {call_rule(results)}: {int(results.pathways['disrupted'].sum()):,} of"
        f" {count(len(results.pathways), 'test')}."
    )
    yield from _comparison(results)


def _null(data: str, test: str) -> Iterator[str]:
    if test == "shuffle":
        yield "Weights and pathway members were shuffled, as published, and the null's tail was convolved."
        return
    yield "Each pathway was tested for altered loci that lie nearer to it on the network than by chance."
    if "copy number" in data:
        yield (
            "Under the null, each peak moved to any place on the analysed chromosomes, keeping its number"
            " of genes, its number of network genes or its width; the largest of the three p-values was"
            " taken."
        )
    if "mutations" in data or "scores" in data:
        yield (
            "Under the null for single genes, each drew its evidence from genes of like degree, or of like"
            " covariates (such as length, for mutations); the larger p-value was taken."
        )
    if any("," in kinds for kinds in data.splitlines()):
        yield "A cohort's kinds of data were combined by Fisher's method."


def _comparison(results: Results) -> Iterator[str]:
    if rows(results, "comparison").empty:
        return
    chosen = options(results, "comparison")
    share = f"at least {100 * chosen.common_share:g}% of the {results.comparison['n_cohorts'].max()} cohorts"
    if chosen.comparison_rule == "ranks":
        yield (
            f"A pathway was called common if it was significant and in the top {percent(chosen.common_top)}"
            f" by score in {share}, and specific if it was disrupted in at most"
            f" {100 * chosen.specific_share:g}% of them, or in one."
        )
    else:
        yield (
            f"A pathway was called common if a partial-conjunction test showed it disrupted in {share}"
            f" (q ≤ {chosen.common_q:g}, allowing for their correlation by Brown's method), and specific"
            " if its evidence was stronger in some cohorts than in the median other one"
            f" (q ≤ {chosen.specific_q:g})."
        )
    yield "Pathways and cohorts were clustered by complete linkage."


def modules(results: Results, methods: Methods) -> Iterator[str]:
    if rows(results, "module_counts").empty:
        return
    chosen = options(results, "modules")
    yield (
        f"Modules of mutually exclusive alterations were sought, after Wu et al. {methods.cite('modules')},"
        f" among lesions present in at least {100 * (chosen.min_frequency or 0.03):g}% of patients"
        f"{', or 1% for a significant driver with ten carriers' * (chosen.min_frequency is None)}."
    )
    linked = bool(len(rows(results, "expression_links")))
    if chosen.module_method == "calibrated":
        strata = [*["alteration burden"] * bool(chosen.burden_strata), *chosen.strata]
        strata += ["cancer type"] * bool(
            (rows(results, "module_counts", quantity="cancer types")["count"] > 1).any()
        )
        within = f" within strata of {listing(strata)}" if strata else ""
        yield (
            f"Pairs were tested for exclusivity by an exact test{within}, and joined at mid-p ≤"
            f" {chosen.edge_p:g}{' or by a link in expression' * linked}. Cliques of"
            f" {chosen.min_module_size} to {chosen.max_clique_size} lesions were tested on their coverage and"
            f" kept at a false-discovery rate of {chosen.module_q:g}, estimated from at least"
            f" {chosen.module_permutations:,} permutations of the whole search."
        )
    else:
        rule = f"an exclusive degree of {chosen.exclusive_degree:g}"
        if chosen.module_method == "published":
            rule += f" and a weight degree of {chosen.weight_degree:g}"
            if linked:
                rule += f", or at a connectivity with expression above {chosen.connectivity:g}"
        sets = "Clique-percolation communities" if chosen.clique_percolation else "Maximal cliques"
        yield f"Lesions were joined at {rule}."
        yield f"{sets} of {chosen.min_module_size} or more lesions were taken, with no test."
    unless = ", unless two of their lesions co-occurred" * (chosen.module_method == "calibrated")
    yield f"Sets were merged while their overlap exceeded {chosen.merge_overlap:g}{unless}."
    yield f"This gave {count(len(results.modules), 'module')} among {count(len(results.events), 'lesion')}."
