"""Score and test every gene set against a cohort's loci."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from netpathid.model.arrays import Floats, Integers
from netpathid.model.gene_order import GeneOrder
from netpathid.model.gene_sets import GeneSets
from netpathid.model.loci import SCORES, Loci
from netpathid.model.network import Network
from netpathid.model.options.pathways import PathwayOptions
from netpathid.numerics.false_discovery import SMALLEST_P, benjamini_hochberg
from netpathid.numerics.randomness import random_stream
from netpathid.pathways.convolution import Tails
from netpathid.pathways.correlation import (
    LEAST_CORRELATION,
    MOST_CORRELATION,
    USUAL_CORRELATION,
    allow_shared_shift,
    assume_correlation,
    neighbour_correlation,
    permute_samples,
)
from netpathid.pathways.exchange import exchange_test, grade
from netpathid.pathways.propagation import normalise, propagate
from netpathid.pathways.reach import propagate_sets, select_genes
from netpathid.pathways.relocation import Relocation
from netpathid.pathways.set_checks import place_sets
from netpathid.pathways.shuffle import shuffle_test

# So many sets are tested at a time, which bounds the memory that a test takes.
_BLOCK = 2500


class Scorer:
    """The gene sets on a network, propagated once and ready for any cohort.

    Attributes
    ----------
    sets
        `collection pathway size` of the sets within the size limits.
    members
        Sets by the network's genes: 1 for a member.
    explained
        The network's genes that have `effects`: all, or those of `weighted`, which saves most of the memory.
    effects, reach
        From `propagate_sets`.
    """

    def __init__(
        self,
        network: Network,
        collections: Sequence[GeneSets],
        options: PathwayOptions,
        threads: int = 1,
        weighted: pd.Index | None = None,
    ) -> None:
        self.network, self.options, self._threads = network, options, threads
        sets, members = place_sets(network, collections, options)
        self.sets = sets.loc[sets["kept"], ["collection", "pathway", "size"]].reset_index(drop=True)
        self.members = members[sets["kept"].to_numpy()]
        self._sizes = self.sets["size"].to_numpy()
        self._operator = normalise(network.adjacency)
        kept = slice(None) if weighted is None else np.flatnonzero(weighted.get_indexer(network.genes) >= 0)
        self.explained = network.genes[kept]
        self.effects, self.reach = propagate_sets(self._operator, self.members, options.alpha, threads, kept)
        self._relocations: dict[tuple[str, ...], Relocation] = {}

    def gene_weights(self, loci: Loci) -> Floats:
        """The weight of each gene of the network."""
        return loci.by_gene.reindex(self.network.genes, fill_value=0).to_numpy(float)

    def spread(self, loci: Loci) -> Floats:
        """The propagated score of each gene of the network."""
        return propagate(self._operator, self.gene_weights(loci), self.options.alpha)

    def relocation(self, order: GeneOrder) -> Relocation:
        """The test of peaks in one genome, which is tabulated when first asked for."""
        if order.key not in self._relocations:
            self._relocations[order.key] = Relocation(self.reach, self.network.genes, order, self._threads)
        return self._relocations[order.key]

    def test(self, loci: Loci, seed: int = 0, tops: pd.DataFrame | None = None) -> pd.DataFrame:
        """Each set's `score z p q disrupted rank`, beside `sets`.

        Parameters
        ----------
        seed
            For the published null, the only one that draws random numbers.
        tops
            Each set's `top_locus` and `top_share`. They are added to the table, with `p_without_top`.
        """
        scores = self.members @ self.spread(loci) / self._sizes
        if loci.constant:
            tails = Tails.without_evidence(len(self.sets))
        elif self.options.pathway_test == "shuffle":
            rest = scores if tops is None else scores * (1 - tops["top_share"].to_numpy())
            random = random_stream(seed, "pathways", "shuffle")
            tails = shuffle_test(
                self._operator, self.options.alpha, self.gene_weights(loci), self._sizes, scores, rest, random
            )
        else:
            tails = self.calibrated(
                loci, self.sets.index.to_numpy(), None if tops is None else tops["top_locus"]
            )
        p, p_without = np.clip(tails[1:], SMALLEST_P, 1)
        table = self._call(self.sets.assign(score=scores, z=tails.z, p=p))
        return table if tops is None else table.join(tops).assign(p_without_top=p_without)

    def calibrated(self, loci: Loci, sets: Integers, left_out: pd.Series | None = None) -> Tails:
        """Test some sets, with each kind of data under its own null, whatever the option `pathway_test` says.

        `left_out` names, for each of all the sets, the locus to leave out of `p_without`.
        """
        on_network = self.network.genes.get_indexer(loci.weighted["gene"]) >= 0
        kinds = [loci.only(data) for data in sorted(loci.weighted["data"][on_network].unique())]
        if not kinds or not len(sets):
            return Tails.without_evidence(len(sets))
        left_out = pd.Series("", self.sets.index) if left_out is None else left_out
        blocks = np.array_split(sets, math.ceil(len(sets) / _BLOCK))
        parts = [np.hstack([self._test_kind(own, rows, left_out[rows]) for rows in blocks]) for own in kinds]
        z, p, p_without = np.array(parts).transpose(1, 0, 2)
        fisher = special.chdtrc(
            2 * len(kinds), -2 * np.log(np.clip([p, p_without], SMALLEST_P, 1)).sum(axis=1)
        )
        return Tails(z.sum(axis=0) / math.sqrt(len(kinds)), *fisher)

    def _test_kind(self, loci: Loci, sets: Integers, left_out: pd.Series) -> Tails:
        if loci.order is not None:
            return self.relocation(loci.order).test(loci, sets, left_out)
        reach, degrees = self.reach[sets], pd.Series(np.diff(self._operator.indptr), self.network.genes)
        tails, genes = exchange_test(reach, degrees, loci.weights, left_out), loci.weights["gene"]
        if loci.weights["data"].iloc[0] != SCORES:
            return tails
        columns = self.network.genes.get_indexer(genes)
        measured = select_genes(reach, columns)
        if loci.relabelled is None:
            seen = neighbour_correlation(self._operator, columns, grade(loci.weights["evidence"].to_numpy()))
            return allow_shared_shift(tails, measured, min(max(seen, LEAST_CORRELATION), MOST_CORRELATION))
        tails = assume_correlation(tails, measured, USUAL_CORRELATION)
        if loci.relabelled.empty:
            return tails
        return permute_samples(tails, measured, loci.relabelled.loc[genes].to_numpy())

    def _call(self, table: pd.DataFrame) -> pd.DataFrame:
        """Add `q`, `disrupted` and `rank`, each within a collection."""
        q, rank = np.empty(len(table)), np.empty(len(table), np.int64)
        disrupted = np.empty(len(table), bool)
        for collection, rows in table.groupby("collection").indices.items():
            score, z, p = (table[column].to_numpy()[rows] for column in ("score", "z", "p"))
            by_score = np.argsort(np.argsort(-score, kind="stable")) + 1
            by_p = np.argsort(np.lexsort((-z, p))) + 1
            q[rows] = benjamini_hochberg(p)
            rank[rows] = by_score if self.options.pathway_test == "shuffle" else by_p
            top = math.ceil(round(self.options.disrupted_top * len(rows), 6))
            cutoff = self._cutoff(collection, table["pathway"].iloc[rows])
            disrupted[rows] = (q[rows] <= cutoff) & (by_score <= top)
        return table.assign(q=q, disrupted=disrupted, rank=rank)

    def _cutoff(self, collection: str, pathways: pd.Series) -> float:
        if self.options.biocarta_q is not None and (
            "biocarta" in collection.lower() or pathways.str.contains("biocarta", case=False).all()
        ):
            return self.options.biocarta_q
        return self.options.pathway_q
