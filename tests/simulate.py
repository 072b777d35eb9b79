"""Cohorts with planted truth, for the tests and the benchmarks.

Each function returns a table laid out like a user's file, which the Python API takes as it is.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netpathid.demo_study import as_segments, background_changes
from netpathid.demo_study import sample_names as sample_names
from netpathid.model.genome import Genome

SILENT_SHARE = 0.28


def spread_genes(genome: Genome, genes: Sequence[str], count: int, random: np.random.Generator) -> list[str]:
    """Up to `count` of the genes, each on an autosome of its own, so that their peaks stay apart."""
    placed = genome.genes[genome.genes["gene"].isin(genes) & genome.genes["chrom"].str.isdecimal()]
    return sorted(placed.sample(frac=1, random_state=random).drop_duplicates("chrom")["gene"].head(count))


def simulate_segments(
    genome: Genome,
    samples: Sequence[str],
    peaks: Mapping[str, str],
    random: np.random.Generator,
) -> pd.DataFrame:
    """Segments of the autosomes: arm-level changes, focal passengers, and a peak at each planted gene.

    Parameters
    ----------
    peaks
        The direction, `gain` or `loss`, of each planted gene.
    """
    changes = [
        *background_changes(genome, len(samples), random),
        *(peak_changes(genome, gene, way, len(samples), random) for gene, way in peaks.items()),
    ]
    return as_segments(pd.concat(changes), genome, samples, random)


def peak_changes(
    genome: Genome, gene: str, direction: str, samples: int, random: np.random.Generator
) -> pd.DataFrame:
    place = genome.genes[genome.genes["gene"] == gene].iloc[0]
    carriers = np.flatnonzero(random.random(samples) < random.uniform(0.15, 0.35))
    left, right = random.exponential(700_000, (2, len(carriers)))
    return pd.DataFrame(
        {
            "sample": carriers,
            "chrom": place["chrom"],
            "start": place["start"] - left,
            "end": place["end"] + right,
            "value": (1 if direction == "gain" else -1) * random.uniform(0.4, 1.2, len(carriers)),
        }
    )


def simulate_mutations(
    lengths: pd.Series, samples: Sequence[str], modules: Sequence[Sequence[str]], random: np.random.Generator
) -> pd.DataFrame:
    """A MAF of passengers, placed by gene length, and of drivers: at most one per patient in each module.

    Parameters
    ----------
    lengths
        Transcript lengths, indexed by gene.
    """
    burdens = random.poisson(random.lognormal(3.6, 0.5, len(samples)))
    patients = [np.repeat(samples, burdens)]
    genes = [random.choice(lengths.index, burdens.sum(), p=lengths / lengths.sum())]
    silent = [random.random(burdens.sum()) < SILENT_SHARE]
    for module in modules:
        carriers = np.asarray(samples)[random.random(len(samples)) < 0.8]
        shares = np.linspace(2, 1, len(module))
        patients.append(carriers)
        genes.append(random.choice(module, len(carriers), p=shares / shares.sum()))
        silent.append(np.zeros(len(carriers), bool))
    return pd.DataFrame(
        {
            "Hugo_Symbol": np.concatenate(genes),
            "Variant_Classification": np.where(np.concatenate(silent), "Silent", "Missense_Mutation"),
            "Tumor_Sample_Barcode": np.concatenate(patients),
        }
    )


def simulate_expression(
    genes: Sequence[str], groups: pd.Series, signature: Sequence[str], random: np.random.Generator
) -> pd.DataFrame:
    """Log expression, genes by samples, in which the groups differ in the signature's genes alone.

    Parameters
    ----------
    groups
        Each sample's group, counted from 0.
    """
    values = random.normal(8, 1, (len(genes), 1)) + random.normal(0, 0.7, (len(genes), len(groups)))
    planted = pd.Index(genes).isin(signature)
    values[planted] += random.normal(0, 0.8, (planted.sum(), groups.max() + 1))[:, groups]
    return pd.DataFrame(values.round(3), pd.Index(genes, name="gene"), groups.index).reset_index()


def simulate_outcomes(groups: pd.Series, hazard_ratio: float, random: np.random.Generator) -> pd.DataFrame:
    """A clinical table, in months, in which each group's hazard is `hazard_ratio` times the one before."""
    death: NDArray[np.float64] = random.exponential(90 / hazard_ratio ** groups.to_numpy())
    last_seen = random.uniform(12, 120, len(groups))
    return pd.DataFrame(
        {
            "sample": groups.index,
            "time": np.minimum(death, last_seen).round(1),
            "event": (death <= last_seen).astype(int),
            "age": random.normal(62, 10, len(groups)).astype(int),
            "stage": random.choice(["I", "II", "III"], len(groups)),
        }
    )
