"""Mutations and peaks in which nothing is selected."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.random import Generator

from netpathid.io.effects import EFFECTS
from netpathid.model.cohort import Mutations
from netpathid.model.gene_order import GeneOrder

LIMITS = ["wide_start", "wide_end", "peak_start", "peak_end"]


def relabel_silent(
    mutations: Mutations, random: Generator, shares: Sequence[float] = (0.68, 0.07, 0.25)
) -> Mutations:
    """The silent variants alone, relabelled as missense, nonsense or silent in the usual shares."""
    variants = mutations.variants[mutations.variants["synonymous"]]
    labels = random.choice(["Missense_Mutation", "Nonsense_Mutation", "Silent"], len(variants), p=shares)
    silent = labels == "Silent"
    relabelled = variants.assign(effect=pd.Categorical(labels, EFFECTS), nonsilent=~silent, synonymous=silent)
    return replace(mutations, variants=relabelled.reset_index(drop=True))


def move_by_length(mutations: Mutations, lengths: pd.Series, random: Generator) -> Mutations:
    """Each variant in a gene drawn in proportion to `lengths`, at a random codon of it."""
    drawn = random.choice(len(lengths), len(mutations.variants), p=lengths / lengths.sum())
    codons = np.ceil(random.random(len(drawn)) * lengths.to_numpy()[drawn] / 3)
    moved = mutations.variants.assign(
        gene=pd.Categorical.from_codes(drawn, lengths.index),
        chrom="",
        position=drawn * 1e6 + 3 * codons,
        change="",
        codon=codons if mutations.variants["codon"].notna().any() else np.nan,
    )
    return replace(mutations, variants=moved)


def move_peaks(
    peaks: pd.DataFrame, order: GeneOrder, generator: Generator, among_genes: bool = False
) -> pd.DataFrame:
    """Rows of `peaks.tsv`, each moved on its own to a random base or gene, with its width kept."""
    ends, width = (
        np.append(order.offsets, order.length)[1:],
        (peaks["wide_end"] - peaks["wide_start"]).to_numpy(),
    )
    centres = generator.integers(1, order.length, len(peaks))
    if among_genes:
        drawn = generator.integers(len(order.genes), size=len(peaks))
        centres = generator.integers(order.starts[drawn], order.ends[drawn] + 1)
    chromosome = order.chromosome_at(centres)
    offsets = order.offsets.to_numpy()[chromosome]
    lengths = ends[chromosome] - offsets
    starts = np.maximum(1, np.minimum(centres - offsets - width // 2, lengths - width))
    limits = peaks[LIMITS].add(starts - peaks["wide_start"], axis=0).clip(1, lengths, axis=0)
    moved = peaks.assign(**limits, chrom=order.offsets.index[chromosome], cytoband="", target="")
    genes = order.genes_between(
        offsets + limits["wide_start"].to_numpy(), offsets + limits["wide_end"].to_numpy()
    )
    return moved.assign(genes=[",".join(own) for own in genes], n_genes=[len(own) for own in genes])
