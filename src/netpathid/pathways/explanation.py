"""Why a pathway scored. Propagation is linear, so each gene has an exact share of every score."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from netpathid.model.arrays import Floats, Integers
from netpathid.model.loci import Loci
from netpathid.pathways.scoring import Scorer

OTHER = "other"
# A share gets a row of its own if it is this part of the score, or among the few largest.
_LEAST_SHARE, _LARGEST = 0.05, 3
_BLOCK = 256
_TINY = np.finfo(float).tiny


class Shares:
    """The parts of each set's score that come from a cohort's genes and loci.

    Attributes
    ----------
    genes
        The weighted genes on the network, as rows of `seeds.tsv`.
    loci
        Their `locus` and `direction`, once each.
    """

    def __init__(self, scorer: Scorer, loci: Loci) -> None:
        self._scorer = scorer
        columns = scorer.network.genes.get_indexer(loci.weighted["gene"])
        self.genes = loci.weighted[columns >= 0].reset_index(drop=True)
        self._columns = columns[columns >= 0]
        self._effect_rows = scorer.explained.get_indexer(self.genes["gene"])
        locus_of, _ = pd.factorize(self.genes["locus"])
        self._firsts = np.flatnonzero(np.diff(locus_of, prepend=-1))
        self.loci = self.genes.loc[self._firsts, ["locus", "direction"]].reset_index(drop=True)

    def of_genes(self, sets: Integers) -> Floats:
        """Sets by genes; a row adds up to 1, or to 0 for a set that no gene reaches."""
        shares = self._scorer.effects[np.ix_(self._effect_rows, sets)].T * self.genes["seed"].to_numpy()
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), _TINY)
        return shares

    def of_loci(self, gene_shares: Floats) -> Floats:
        return np.add.reduceat(gene_shares, self._firsts, axis=1)

    def tops(self) -> pd.DataFrame:
        """Every set's `top_locus`, `top_gene` and `top_share`."""
        seeds, ends = self.genes["seed"].to_numpy(), np.append(self._firsts, len(self.genes))
        by_locus = sparse.csr_array((seeds, np.arange(len(seeds)), ends))
        genes, shares = [], []
        for first in range(0, len(self._scorer.sets), _BLOCK):
            effects = self._scorer.effects[self._effect_rows, first : first + _BLOCK]
            totals = by_locus @ effects.astype(float)
            best, gene = totals.argmax(axis=0), np.empty(effects.shape[1], np.int64)
            for locus in np.unique(best):
                own, sets = slice(ends[locus], ends[locus + 1]), best == locus
                gene[sets] = own.start + (effects[own, sets] * seeds[own, None]).argmax(axis=0)
            genes.append(gene)
            shares.append(np.minimum(totals.max(axis=0) / np.maximum(totals.sum(axis=0), _TINY), 1))
        top, share = self.genes.iloc[np.concatenate(genes)].reset_index(drop=True), np.concatenate(shares)
        names = top[["locus", "gene"]].add_prefix("top_")
        return names.where(pd.Series(share > 0), "", axis=0).assign(top_share=share)

    def tables(self, pathways: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows of `locus_shares` and of `gene_shares`, for some rows of the scorer's test."""
        ways, directions = pd.factorize(self.genes["direction"], sort=True)
        by_locus, by_gene = [], []
        for rows in _blocks(np.arange(len(pathways))):
            sets = pathways.index.to_numpy()[rows]
            shares = self.of_genes(sets)
            loci = self.of_loci(shares)
            by_locus.append(_listed(rows, loci, _worth_listing(loci), ways[self._firsts]))
            member = self._scorer.members[sets][:, self._columns].toarray() > 0
            listed = _worth_listing(shares)
            by_gene += [
                _listed(rows, shares * in_role, listed & in_role, ways).assign(role=role)
                for role, in_role in (("member", member), ("neighbour", ~member))
            ]
        genes = self.genes[["gene", "locus", "direction"]]
        return _named(by_locus, self.loci, directions, pathways), _named(by_gene, genes, directions, pathways)

    def major(self, sets: Integers) -> sparse.csr_array:
        """`of_genes` without the many shares that are too small to matter."""
        blocks = (self.of_genes(block) for block in _blocks(sets))
        return sparse.vstack([sparse.csr_array(block * (block > 1e-3)) for block in blocks], format="csr")


def _blocks(sets: Integers) -> list[Integers]:
    return np.split(sets, range(_BLOCK, len(sets), _BLOCK))


def _worth_listing(shares: Floats) -> NDArray[np.bool_]:
    listed = shares >= _LEAST_SHARE
    count = min(_LARGEST, shares.shape[1])
    np.put_along_axis(listed, np.argpartition(shares, -count, axis=1)[:, -count:], True, axis=1)
    return listed & (shares > 0)


def _listed(rows: Integers, shares: Floats, listed: NDArray[np.bool_], ways: Integers) -> pd.DataFrame:
    """`row column share` of each listed share and, in further columns, of each direction's rest."""
    others = np.where(listed, 0, shares)
    sums = np.column_stack([others[:, ways == way].sum(axis=1) for way in range(ways.max() + 1)])
    own, columns = np.nonzero(listed)
    summed, directions = np.nonzero(sums)
    return pd.DataFrame(
        {
            "row": rows[np.append(own, summed)],
            "column": np.append(columns, len(ways) + directions),
            "share": np.append(shares[own, columns], sums[summed, directions]),
        }
    )


def _named(
    blocks: list[pd.DataFrame], labels: pd.DataFrame, directions: pd.Index, pathways: pd.DataFrame
) -> pd.DataFrame:
    """Sort each set's rows, largest first and the sums last, and put the shares on the scale of its score."""
    rows = pd.concat(blocks)
    rows = rows.iloc[np.lexsort((-rows["share"], rows["column"] >= len(labels), rows["row"]))]
    sums = pd.DataFrame(dict.fromkeys(labels.columns, OTHER) | {"direction": directions})
    names = pd.concat([labels, sums]).iloc[rows["column"]]
    sets = pathways[["collection", "pathway", "score"]].iloc[rows["row"]]
    table = pd.concat([part.reset_index(drop=True) for part in (rows, names, sets)], axis=1)
    return table.assign(share=table["share"] * table["score"])
