"""Mutations as evidence: the loci for the pathway test, the drivers, and who is altered."""

from __future__ import annotations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import ndtri

from netpathid.drivers.background import fit_background
from netpathid.drivers.hot_spots import residue_of
from netpathid.drivers.mutated import call_drivers, score_genes
from netpathid.drivers.variants import (
    FRAMESHIFT,
    MISSENSE,
    NONSENSE,
    SPLICE,
    classify,
    distinct_panels,
)
from netpathid.model.alterations import Assay
from netpathid.model.cohort import Mutations
from netpathid.model.evidence import Evidence
from netpathid.model.labels import places
from netpathid.model.loci import MUTATIONS, gene_loci
from netpathid.numerics.strata import stratify

# The standard deviations above chance from which a gene has a weight, and from which it counts in the test.
_WEIGHT_Z, _EVIDENCE_Z = 2, 3
_EFFECTS = np.array(["silent", "missense", "in-frame", "truncating"])


def mutation_evidence(
    mutations: Mutations,
    rates: pd.DataFrame,
    roles: pd.Series,
    covariates: pd.DataFrame,
    most_q: float,
    beyond_chance: bool = True,
) -> Evidence:
    """Test every assayed gene. The loci, and the genes' `p`, know nothing of `roles`.

    Parameters
    ----------
    beyond_chance
        Whether a gene's weight is the share of patients mutated beyond chance, or their whole share.
    """
    background = fit_background(mutations, rates)
    genes = background.genes.assign(direction="mutation", p=score_genes(background, roles.iloc[:0])["p"])
    hits = mutations.variants.loc[mutations.variants["nonsilent"], ["gene", "patient"]].drop_duplicates()
    rows = places(hits["gene"], genes.index)
    genes["frequency"] = np.minimum(np.bincount(rows, None, len(genes)) / genes["n_assayed"].clip(1), 1)
    expected, z = background.missense.expected + background.truncating.expected, -ndtri(genes["p"])
    excess = (background.total(*range(MISSENSE, FRAMESHIFT + 1)) - expected) / genes["weight"].clip(1)
    genes["seed"] = excess.clip(0, 1).where(z > _WEIGHT_Z, 0) if beyond_chance else genes["frequency"]
    genes["evidence"] = (z - _EVIDENCE_Z).clip(0).where(genes["seed"] > 0, 0)
    genes["stratum"] = stratify(pd.DataFrame({"expected variants": expected}, genes.index).join(covariates))
    loci = gene_loci(MUTATIONS, genes)
    strongest = genes[genes["seed"] > 0].sort_values("p", kind="stable")
    return Evidence(
        MUTATIONS,
        loci,
        strongest.reindex(columns=["direction", "frequency", "q", "p"]),
        hits.assign(locus=loci.weights["locus"].array.take(rows), amount=1.0),
        mutations.patients,
        call_drivers(mutations, background, roles, most_q),
        mutation_assay(mutations, roles),
    )


def mutation_assay(mutations: Mutations, roles: pd.Series) -> Assay:
    """Who is altered in each gene. It needs no test, so it serves a cohort of any size."""
    variants = mutations.variants[mutations.variants["nonsilent"]]
    burden = np.bincount(places(variants["patient"], mutations.patients), minlength=len(mutations.patients))
    panel, panels = distinct_panels(mutations)
    patients = {"panel": np.array([*panels, ""], object)[panel], "burden": burden.astype(float)}
    altered = _describe(_altering(variants, roles))
    return Assay(MUTATIONS, ("mutation",), pd.DataFrame(patients, mutations.patients), altered, panels)


def count_codons(mutations: Mutations, support: pd.DataFrame, roles: pd.Series) -> pd.DataFrame:
    """The rows of `codons.tsv`, for the drivers among the supported genes."""
    variants, genes = mutations.variants, support["gene"][support["driver"]]
    variants = _altering(variants[variants["gene"].isin(genes) & (variants["codon"] > 0)], roles)
    rows = (
        variants[["gene", "patient"]]
        .astype(str)
        .assign(
            codon=variants["codon"],
            residue=[residue_of(change) for change in variants["change"]],
            effect=_EFFECTS[np.minimum(classify(variants), SPLICE)],
        )
    )
    rows["residue"] = rows.sort_values("residue").groupby(["gene", "codon"])["residue"].transform("last")
    counts = rows.drop_duplicates().groupby(["gene", "codon", "residue", "effect"]).size()
    return counts.reset_index(name="n_altered")


def _altering(variants: pd.DataFrame, roles: pd.Series) -> pd.DataFrame:
    """The variants that change a protein, but for those that cut an oncogene's short."""
    classes, oncogene = classify(variants), variants["gene"].isin(roles.index[roles == "oncogene"])
    return variants[(classes >= MISSENSE) & ~(oncogene & (classes >= NONSENSE))]


def _describe(variants: pd.DataFrame) -> pd.DataFrame:
    """`patient gene kind detail`, with the variants of one patient and gene in one row."""
    variants = variants.sort_values(["patient", "gene", "effect"], kind="stable")
    first = np.flatnonzero(~variants.duplicated(["patient", "gene"]))
    parts = (pa.array(variants[name]).cast(pa.string()) for name in ("effect", "change"))
    words = pc.utf8_rtrim_whitespace(pc.binary_join_element_wise(*parts, " "))
    detail = pc.binary_join(pa.ListArray.from_arrays(np.append(first, len(words)), words), ",")
    pairs = variants[["patient", "gene"]].iloc[first].reset_index(drop=True)
    return pairs.assign(kind="mutation", detail=detail.to_pandas())
