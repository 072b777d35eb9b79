"""What a picture of a pathway on its network needs: members, edges and each gene's alteration."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse

from netpathid.model.drivers import Drivers
from netpathid.model.labels import among, places
from netpathid.pathways.scoring import Scorer

# The paper draws a pathway's neighbour if it is among this many most significantly altered genes.
_TOP_ALTERED = 500
# Most genes get a trace of weight that nobody looks up. The unaltered ones are listed only among so many.
_HIGHEST, _STRONGEST_SETS = 2000, 10
_MOST_EDGES, _STRONGEST = 1_000_000, 40


def describe_genes(scorer: Scorer, drivers: Drivers, pathways: pd.DataFrame) -> pd.DataFrame:
    """The rows of `genes.tsv`, given the sets' tests."""
    network, loci = scorer.network.genes, drivers.loci
    genes = _alterations(drivers).reindex(network.union(loci.by_gene.index)).rename_axis("gene")
    genes["direction"] = genes["direction"].astype(object).fillna("")
    genes["seed"] = loci.by_gene.reindex(genes.index, fill_value=0)
    # A gene off the network is a node without edges, which keeps 1 - α of its weight.
    spread, node = scorer.spread(loci), places(genes.index, network)
    genes["score"] = np.where(node >= 0, spread[node], (1 - scorer.options.alpha) * genes["seed"])
    genes["on_network"] = node >= 0
    top = [gene for kind in drivers.evidence for gene in kind.genes.index[:_TOP_ALTERED].tolist()]
    genes["top_altered"] = among(genes.index, top)
    members = network[scorer.members[pathways.nsmallest(_STRONGEST_SETS, "p").index].indices]
    near = among(genes.index, members.union(genes["score"].nlargest(_HIGHEST).index))
    return genes[near | (genes["seed"] > 0) | (genes["direction"] != "") | genes["top_altered"]].reset_index()


def _alterations(drivers: Drivers) -> pd.DataFrame:
    """`direction frequency q` by gene, over every kind of alteration that stands out in it."""
    own = [
        kind.genes.rename(columns={"direction": "kind"}).reset_index(names="gene")
        for kind in drivers.evidence
    ]
    hits = pd.concat([rows for rows in (*own, drivers.called) if len(rows)] or own[:1], ignore_index=True)
    codes, genes = pd.factorize(hits["gene"])
    table = hits[["frequency", "q"]].groupby(codes).agg({"frequency": "max", "q": "min"}).set_axis(genes)
    direction = np.full(len(genes), "", object)
    for kind, rows in sorted(hits.groupby("kind").indices.items()):
        direction[codes[rows]] += f",{kind}"
    # Given peaks have no patients, and keep the frequency that came with them.
    counts = drivers.alterations.changes(hits).join(hits["gene"])
    changed = (counts["n_changed"] / counts["n_assayed"]).groupby(counts["gene"]).max()
    judged = changed.index.intersection(drivers.known.genes.union(drivers.called["gene"]))
    changed[judged] = pd.DataFrame({gene: drivers.alterations.status([gene]) for gene in judged}).mean()
    frequency = changed.reindex(genes).fillna(table["frequency"])
    return table.assign(direction=[kinds[1:] for kinds in direction], frequency=frequency)


def list_members(scorer: Scorer) -> pd.DataFrame:
    """The rows of `pathway_members.tsv`."""
    names = np.split(scorer.network.genes.to_numpy()[scorer.members.indices], scorer.members.indptr[1:-1])
    return scorer.sets.assign(genes=[",".join(genes) for genes in names])


def list_edges(scorer: Scorer) -> pd.DataFrame:
    """The rows of `network_edges.tsv`."""
    adjacency = scorer.network.adjacency
    edges = sparse.triu(_strongest(adjacency) if adjacency.nnz > 2 * _MOST_EDGES else adjacency, format="csr")
    first, second = edges.sorted_indices().nonzero()
    member = scorer.members.sum(axis=0) > 0
    kept = member[first] | member[second]
    genes = scorer.network.genes
    # The validation's baselines need every gene of the network, whose own file may be gone by then.
    alone = genes.delete(np.append(first[kept], second[kept]))
    ends = {
        "gene_a": genes[first[kept]].append(alone),
        "gene_b": [*genes[second[kept]].tolist(), *[""] * len(alone)],
    }
    return pd.DataFrame(ends)


def _strongest(adjacency: sparse.csr_array) -> sparse.csr_array:
    """The edges that are among the strongest of either of their genes."""
    kept = adjacency.sorted_indices()
    for weights in np.split(kept.data, kept.indptr[1:-1]):
        weights[np.argsort(-weights, kind="stable")[_STRONGEST:]] = 0
    kept.eliminate_zeros()
    return kept + kept.T
