"""What a picture of a pathway on its network needs: members, edges and each gene's alteration."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse

from netpathid.model.arrays import Floats
from netpathid.model.drivers import Drivers
from netpathid.model.labels import places
from netpathid.model.loci import Loci
from netpathid.pathways.scoring import Scorer

# The paper draws a pathway's neighbour if it is among this many most significantly altered genes.
_TOP_ALTERED = 500
_MOST_EDGES, _STRONGEST = 1_000_000, 40


def describe_genes(scorer: Scorer, loci: Loci, spread: Floats, drivers: Drivers) -> pd.DataFrame:
    """The rows of `genes.tsv`, given the propagated score of each gene of the network."""
    network = scorer.network.genes
    genes = network.union(loci.by_gene.index)
    on_network = places(network, genes)
    weights = np.zeros(len(genes))
    weights[places(loci.by_gene.index, genes)] = loci.by_gene
    # A gene off the network is a node without edges, which keeps 1 - α of its weight.
    scores = (1 - scorer.options.alpha) * weights
    scores[on_network] = spread
    top = np.concatenate([places(kind.genes.index[:_TOP_ALTERED], genes) for kind in drivers.evidence])
    return (
        _alterations(drivers)
        .reindex(genes)
        .astype({"direction": object})
        .fillna({"direction": ""})
        .reset_index(drop=True)
        .assign(
            gene=genes,
            seed=weights,
            score=scores,
            on_network=np.isin(np.arange(len(genes)), on_network),
            top_altered=np.isin(np.arange(len(genes)), top),
        )
    )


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
    frequency = drivers.alterations.shares(hits).fillna(table["frequency"])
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
    return pd.DataFrame({"gene_a": genes[first[kept]], "gene_b": genes[second[kept]]})


def _strongest(adjacency: sparse.csr_array) -> sparse.csr_array:
    """The edges that are among the strongest of either of their genes."""
    kept = adjacency.sorted_indices()
    for weights in np.split(kept.data, kept.indptr[1:-1]):
        weights[np.argsort(-weights, kind="stable")[_STRONGEST:]] = 0
    kept.eliminate_zeros()
    return kept + kept.T
