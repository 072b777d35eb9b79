"""Files for other programs: GraphML for Cytoscape, and BED and bedGraph for IGV."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence

import networkx as nx
import numpy as np
import pandas as pd

from netpathid.io.file_names import file_name
from netpathid.model.kinds import KINDS
from netpathid.model.results import Results
from netpathid.report.lookup import pick, records, rows, split
from netpathid.report.networks import chosen_pathways, edges_among, find_neighbourhood
from netpathid.report.wording import printable

_RGB = {name: ",".join(map(str, bytes.fromhex(kind.colour[1:]))) for name, kind in KINDS.items()}


def finding_graph(results: Results, cohort: str | None = None) -> nx.Graph:
    """The genes of a cohort's findings and their interactions, for `networkx.write_graphml`.

    Each node has its `findings`, its kinds of alteration as `direction`, and each kind's share of patients,
    its one `share`, and any `partners` in fusions.
    """
    cohort, found = pick(results, "findings", "cohort", cohort)
    names, graph = dict(zip(found["finding"], found["name"], strict=True)), nx.Graph(name=printable(cohort))
    for hit in records(rows(results, "finding_genes", cohort=cohort)):
        graph.add_node(gene := printable(hit.gene), known=hit.known)
        node = graph.nodes[gene]
        for column, value in (("findings", printable(names[hit.finding])), ("direction", hit.kind)):
            node.setdefault(column, {})[value] = None
        if hit.n_assayed:
            node[hit.kind] = hit.n_altered / hit.n_assayed
    for own in records(rows(results, "shares", cohort=cohort, kind="gene").query("n_patients > 0")):
        graph.nodes.get(printable(own.feature), {}).update(share=own.n_altered / own.n_patients)
    for name, cells in rows(results, "alterations", cohort=cohort, kind="fusion").groupby("gene")["variant"]:
        partners = ",".join(sorted(set(split(",".join(cells))) - {""}))
        graph.nodes.get(printable(str(name)), {}).update(partners=printable(partners))
    for _, node in graph.nodes(data=True):
        node.update(findings="; ".join(node["findings"]), direction=",".join(node["direction"]))
    graph.add_edges_from(edges_among(results, set(graph)).to_numpy())
    return graph


def pathway_graph(
    results: Results, pathway: str, cohorts: str | Sequence[str] | None = None, collection: str | None = None
) -> nx.Graph:
    """The network view of a pathway with all its genes, for `networkx.write_graphml`.

    Each node has a `role` and, for each cohort, `direction`, `frequency`, `seed` and `score`, named like
    `GBM score`. The arguments are those of `plot.pathway_network`.
    """
    view = find_neighbourhood(results, pathway, cohorts, collection)
    graph = nx.Graph(name=printable(pathway))
    graph.add_nodes_from(map(printable, view.members), role="member")
    graph.add_nodes_from(map(printable, view.neighbours), role="neighbour")
    graph.add_edges_from(view.edges.map(printable).to_numpy())
    for gene in view.genes.to_dict("records"):
        graph.nodes[printable(gene["gene"])].update(
            (printable(f"{gene['cohort']} {column}"), gene[column])
            for column in ("direction", "frequency", "seed", "score")
            if pd.notna(gene[column]) and gene[column] != ""
        )
    return graph


def module_graph(results: Results, cohort: str | None = None) -> nx.MultiDiGraph:
    """All modules of a cohort as one network, for `networkx.write_graphml`.

    An edge's `kind` is `exclusive`, whose direction means nothing, or `expression`, which points from the
    altered lesion to the one whose expression differs.
    """
    cohort = pick(results, "modules", "cohort", cohort)[0]
    modules = rows(results, "module_events", cohort=cohort).groupby("event")["module"].agg(",".join)
    graph = nx.MultiDiGraph(name=printable(cohort))
    for event in rows(results, "events", cohort=cohort).itertuples():
        if event.event in modules:
            graph.add_node(
                printable(event.event),
                kind=event.kind,
                genes=printable(event.genes),
                frequency=event.altered / event.assayed,
                modules=modules[event.event],
            )
    edges = rows(results, "module_edges", cohort=cohort).drop_duplicates(["event_a", "event_b", "kind"])
    for number, edge in enumerate(edges.itertuples()):
        evidence = {} if np.isnan(edge.p) else {"p": edge.p}
        graph.add_edge(
            printable(edge.event_a), printable(edge.event_b), f"e{number}", kind=edge.kind, **evidence
        )
    return graph


def network_files(results: Results, pruned: Results) -> Iterator[tuple[str, bytes]]:
    """`pruned` has only the edges among the findings' genes."""
    for collection, pathway in chosen_pathways(results).to_numpy():
        graph = pathway_graph(results, pathway, collection=collection)
        yield f"network_{file_name(pathway)}.graphml", _graphml(graph)
    for table, graph_of in (("findings", finding_graph), ("modules", module_graph)):
        for cohort in rows(results, table)["cohort"].unique():
            yield f"{table}_{file_name(cohort)}.graphml", _graphml(graph_of(pruned, cohort))


def _graphml(graph: nx.Graph) -> bytes:
    nx.write_graphml_xml(graph, written := io.BytesIO())
    return written.getvalue()


def track_files(results: Results) -> Iterator[tuple[str, bytes]]:
    """Each cohort's peaks as BED and its scores as bedGraph, in their 0-based, half-open coordinates."""
    for cohort, peaks in rows(results, "peaks").groupby("cohort"):
        name = file_name(str(cohort))
        summit = peaks[["peak_start", "peak_end"]].clip(peaks["wide_start"], peaks["wide_end"], axis=0)
        columns = [
            *_places(peaks["chrom"], peaks["wide_start"], peaks["wide_end"]),
            peaks["peak"].str.replace(r"\s", "_", regex=True),
            (10 * peaks["minus_log10_q"].fillna(0)).clip(0, 1000).round().astype(int),
            ["."] * len(peaks),
            (summit["peak_start"] - 1).clip(lower=0),
            summit["peak_end"],
            peaks["direction"].map(_RGB),
        ]
        yield f"peaks_{name}.bed", _track(f'name="{name} peaks" itemRgb=On', columns)
    for (cohort, direction), bins in rows(results, "genome_scores").groupby(["cohort", "direction"]):
        name, measure = file_name(cohort), "score" if bins["score"].notna().any() else "frequency"
        label = f"{name} {direction} {'G-score' if measure == 'score' else measure}"
        columns = [*_places(bins["chrom"], bins["start"], bins["end"]), bins[measure].fillna(0).round(5)]
        settings = f'type=bedGraph name="{label}" color={_RGB[direction]}'
        yield f"{direction}_{name}.bedgraph", _track(settings, columns)


def _places(chrom: pd.Series, start: pd.Series, end: pd.Series) -> list[pd.Series]:
    return ["chr" + chrom, (start - 1).clip(lower=0), end]


def _track(settings: str, columns: list) -> bytes:
    cells = (map(str, np.asarray(column).tolist()) for column in columns)
    lines = [f"track {settings}", *map("\t".join, zip(*cells, strict=True))]
    return ("\n".join(lines) + "\n").encode()
