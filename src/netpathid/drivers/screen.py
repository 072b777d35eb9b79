"""A cohort's variants beside chance, and beside what is known of their genes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import pdtrc

from netpathid.drivers.background import Background, Counts, fit_background
from netpathid.drivers.hot_spots import ENOUGH_SILENT
from netpathid.drivers.known_spots import at_hot_spots
from netpathid.drivers.variants import IN_FRAME, MISSENSE, SILENT, SPLICE
from netpathid.model.arrays import Booleans, Floats
from netpathid.model.cohort import Mutations
from netpathid.model.known import Known
from netpathid.model.labels import among, places

# A tumour is hypermutated above this many variants per megabase, as in TCGA's study of colorectal cancer. The
# count must exceed that beyond this chance, and be this large, since a small panel holds little but drivers.
_HYPERMUTATED, _BY_CHANCE, _FEWEST_VARIANTS = 12, 0.05, 15
# Any suppressor is taken to be lost by truncation in at least one tumour in a hundred.
_LEAST_RATE = 0.01
# Hot spots tend to lie at CpGs and other mutable sites, so chance is given this many times its share of them.
_MUTABLE = 5
# A range of codons is a spot for insertions and deletions, which are this much rarer than missense variants.
_RARER = 10
# So many genes are left out of the estimate of lax filters, and so many variants weigh as much as its prior.
_EXCEPTIONS, _PRIOR = 5, 10
# The p at which one gene's silent variants are too many.
_BY_ITSELF = 1e-4


@dataclass(frozen=True, eq=False)
class Screen:
    """Every array has a place for each of the background's genes."""

    mutations: Mutations
    background: Background
    known: Known

    @classmethod
    def fit(cls, mutations: Mutations, rates: pd.DataFrame, known: Known) -> Screen:
        return cls(mutations, fit_background(mutations, rates), known)

    def has_role(self, *roles: str) -> Booleans:
        """Whether each gene has one of these roles or, with none named, any."""
        own = self.known.roles
        return among(self.background.genes.index, own.index[own.isin(roles)] if roles else own.index)

    @cached_property
    def burdens(self) -> pd.DataFrame:
        """Each patient's `burden` of protein-changing variants, that `per_megabase`, and `hypermutated`."""
        variants, patients, sizes = (
            self.mutations.variants,
            self.mutations.patients,
            self.background.megabases,
        )
        counts = np.bincount(
            places(variants["patient"][variants["nonsilent"]], patients), None, len(patients)
        )
        beyond = (counts >= _FEWEST_VARIANTS) & (pdtrc(counts - 1, _HYPERMUTATED * sizes) <= _BY_CHANCE)
        columns = {"burden": counts * 1.0, "per_megabase": (counts / sizes).round(2), "hypermutated": beyond}
        return pd.DataFrame(columns, patients)

    @cached_property
    def spotted(self) -> pd.DataFrame:
        """The variants at known hot spots, as `at_hot_spots` gives them."""
        return at_hot_spots(self.mutations.variants, self.known.hot_spots)

    @cached_property
    def spots(self) -> Counts:
        """The patients with such a variant."""
        background, spots = self.background, self.known.hot_spots.drop_duplicates(["gene", "effect", "first"])
        genes = background.genes
        carriers = self.mutations.variants.loc[self.spotted.index, ["gene", "patient"]].drop_duplicates()
        weights = background.weights[places(carriers["patient"], self.mutations.patients)]
        observed = np.bincount(places(carriers["gene"], genes.index), weights, len(genes)).astype(float)
        widths = ((spots["last"] - spots["first"]) / _RARER).fillna(0) + 1
        codons = widths.groupby(spots["gene"]).sum().reindex(genes.index, fill_value=0)
        share = np.minimum(_MUTABLE * codons / genes["codons"], 1).to_numpy()
        return Counts(observed, background.missense.expected * share, np.ones(len(genes)))

    @cached_property
    def classes(self) -> Counts:
        """Two rows: the missense and the truncating variants elsewhere."""
        background = self.background
        rows = background.variants.drop(self.spotted.index, errors="ignore")
        observed = [
            np.bincount(rows["gene"], rows["distinct"] * own, len(background.genes))
            for own in (rows["class"].between(MISSENSE, IN_FRAME), rows["class"] >= SPLICE)
        ]
        both = background.missense, background.truncating
        expected, dispersion = np.array([(own.expected, own.dispersion) for own in both]).swapaxes(0, 1)
        return Counts(np.array(observed, float), expected, dispersion)

    @cached_property
    def driver_rates(self) -> Floats:
        """Two rows: the known drivers per patient in those classes, or 0 where the class does not count."""
        genes, spots = self.background.genes.index, self.known.hot_spots
        missense, truncating, unplaced = self.known.driver_rates.reindex(genes, fill_value=0).to_numpy().T
        # In some genes truncation drives only within a hot spot, or nowhere.
        activated = among(genes, spots["gene"][spots["effect"] == "truncating"]) & ~self.has_role(
            "suppressor"
        )
        rates = np.array([missense, truncating.clip(_LEAST_RATE) * ~activated]) * self.has_role(
            "suppressor", "either"
        )
        # A file with neither positions nor protein changes cannot show hot spots.
        return rates if self.background.variants["place"].notna().any() else np.array([unplaced, rates[1]])

    @cached_property
    def known_events(self) -> pd.DataFrame:
        """`observed expected variance` of the variants that count by what is known alone, by gene."""
        counts, (factor, extra) = np.vstack([self.driver_rates > 0, self.spots.expected > 0]), self.lax
        observed, expected, dispersion = (
            np.vstack([getattr(self.classes, name), getattr(self.spots, name)])
            for name in ("observed", "expected", "dispersion")
        )
        expected = expected * factor
        sums = {"observed": observed, "expected": expected, "variance": (dispersion + extra) * expected**2}
        table = {name: (own * counts).sum(axis=0) for name, own in sums.items()}
        return pd.DataFrame(table, self.background.genes.index)[self.has_role()]

    @cached_property
    def lax(self) -> Floats:
        """The factor by which lax filters raise each gene's rate, and the dispersion that this adds.

        Some pipelines relax their filters in cancer genes, which then have too many variants of every class.
        Silent variants show that. Without them, oncogenes' missense variants outside their hot spots do.
        """
        background, known = self.background, self.has_role()
        observed, chance = background.total(SILENT), background.missense.expected
        if observed.sum() >= ENOUGH_SILENT:
            chance = chance * observed.sum() / chance.sum()
            mean, variance = np.where(known, *(_spread(observed, chance, own) for own in (known, ~known)))
            # A gene with far too many silent variants needs no others to show it.
            variance[pdtrc(observed - 1, chance * mean) < _BY_ITSELF] = 1
        else:
            observed = self.classes.observed[0]
            # Where variants have no places, hot spots cannot be set aside.
            judged = self.has_role("oncogene") & background.variants["place"].notna().any()
            mean, variance = np.where(known, _spread(observed, chance, judged), [[1], [0]])
            variance -= background.missense.dispersion
        shape = 1 / variance.clip(1e-3)
        factor = np.maximum(mean * (shape + observed) / (shape + chance * mean), 1)
        # Such variants fall on listed sites, not evenly on the classes, so a large factor is a rough one.
        return np.array([factor, 1 / (shape + observed) + (np.log(factor) / 2) ** 2])


def _spread(observed: Floats, chance: Floats, judged: Booleans) -> Floats:
    """A column: the mean factor of the `judged` genes, and the squared coefficient of their variation."""
    # A few genes stand out for reasons of their own, and say nothing of the others.
    order = np.argsort(((observed - chance) ** 2 - observed)[judged], kind="stable")[:-_EXCEPTIONS]
    observed, chance = observed[judged][order], chance[judged][order]
    mean = max((observed.sum() + _PRIOR) / (chance.sum() + _PRIOR), 1)
    expected = chance * mean
    variance = ((observed - expected) ** 2 - observed).sum() / (expected @ expected + 2 * _PRIOR)
    return np.array([[mean], [variance]])
