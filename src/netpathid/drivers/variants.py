"""A cohort's coding variants, as the mutation background counts them."""

from __future__ import annotations

import numpy as np
import pandas as pd

from netpathid.model.arrays import Floats, Integers
from netpathid.model.cohort import Mutations
from netpathid.model.labels import places
from netpathid.model.panels import Panels

SILENT, MISSENSE, IN_FRAME, SPLICE, NONSENSE, FRAMESHIFT = range(6)
"""The classes of variant. Those from `SPLICE` on are truncating."""

CODON = 3
"""Its length in bases."""

_CLASS_OF_EFFECT = {
    **dict.fromkeys(["In_Frame", "In_Frame_Del", "In_Frame_Ins"], IN_FRAME),
    **dict.fromkeys(["Frame_Shift", "Frame_Shift_Del", "Frame_Shift_Ins"], FRAMESHIFT),
    **dict.fromkeys(["Nonsense_Mutation", "Translation_Start_Site"], NONSENSE),
    "Splice_Site": SPLICE,
}
# A burden is ordinary up to this many times the median, and always up to these counts per exome.
_TIMES_MEDIAN, _ORDINARY_VARIANTS, _ORDINARY_FRAMESHIFTS = 2, 100, 15
# Counts as small as a panel's vary this much by chance.
_ORDINARY_COUNT = 10


def classify(variants: pd.DataFrame) -> Integers:
    """Each variant's class, or -1 outside the coding sequence. An unspecified change counts as missense."""
    effects = pd.Categorical(variants["effect"])
    classes = np.array([_CLASS_OF_EFFECT.get(effect, MISSENSE) for effect in effects.categories], np.int64)
    others = np.where(variants["synonymous"], SILENT, -1)
    return np.where(variants["nonsilent"], classes[effects.codes], others)


def are_bare(variants: pd.DataFrame) -> pd.Series:
    """The variants of which the file gives neither the effect nor the place, but at most the exon."""
    return (variants["effect"] == "Nonsilent") & variants["codon"].isna() & variants["position"].isna()


def distinct_panels(mutations: Mutations) -> tuple[Integers, dict[str, frozenset[str]]]:
    """Each patient's place among the distinct panels, or -1 if every gene was assayed, and those panels."""
    given = mutations.panels or Panels()
    panels: dict[str, frozenset[str]] = {}
    numbers = {genes: number for number, genes in enumerate(dict.fromkeys(given.genes.values()))}
    for genes in numbers:
        name = f"{len(genes)} genes"
        panels[f"{name} ({len(panels) + 1})" if name in panels else name] = genes
    _, columns = given.coverage(pd.Index([], dtype=str), mutations.patients)
    return np.array([*map(numbers.get, given.genes.values()), -1])[columns], panels


def tally(mutations: Mutations, genes: pd.Index, assayed: Floats) -> tuple[pd.DataFrame, Floats]:
    """One coding variant for each patient, gene and class, and each patient's weight.

    A patient with k times an ordinary burden weighs 1/k. Frameshifts are weighed by their own burden too,
    since faulty mismatch repair puts them in the same few repeats of every tumour.

    Parameters
    ----------
    assayed
        The share of the exome that was sequenced in each patient.

    Returns
    -------
    DataFrame
        `patient gene class`, as places; the variant's `place` in bases, and its `weight`; `carriers`, the
        weight of all who have this very variant; and `distinct`, the weight with which each variant counts
        once at most, however many share it. Its index is the row of `mutations.variants`.
    """
    variants = mutations.variants
    # Positions lie far beyond any codon, so the two scales never meet.
    place = (CODON * variants["codon"].to_numpy(float), variants["position"].to_numpy(float) + 1e6)
    rows = pd.DataFrame(
        {
            "patient": places(variants["patient"], mutations.patients),
            "gene": places(variants["gene"], genes),
            "class": classify(variants),
            "place": np.where(np.isnan(place[0]), place[1], place[0]),
            "position": place[1],
            **{name: pd.Categorical(variants[name]).codes for name in ("alt", "change")},
        }
    )
    rows = rows[rows["class"] >= 0].drop_duplicates(["patient", "gene", "class"])
    patient, shifts = rows["patient"].to_numpy(), (rows["class"] == FRAMESHIFT).to_numpy()
    weights = _weigh(np.bincount(patient, minlength=len(assayed)), assayed, _ORDINARY_VARIANTS)
    stricter = _weigh(np.bincount(patient[shifts], minlength=len(assayed)), assayed, _ORDINARY_FRAMESHIFTS)
    weight = np.where(shifts, np.minimum(weights, stricter)[patient], weights[patient])
    same = rows.groupby(["gene", "class", "place", "position", "alt", "change"], sort=False, dropna=False)
    variant = same.ngroup().to_numpy()
    carriers = np.where(rows["place"].isna(), weight, np.bincount(variant, weight)[variant])
    counted = rows[["patient", "gene", "class", "place"]]
    return counted.assign(
        weight=weight, carriers=carriers, distinct=weight / np.maximum(carriers, 1)
    ), weights


def _weigh(counts: Integers, assayed: Floats, ordinary: float) -> Floats:
    per_exome = max(_TIMES_MEDIAN * np.median(counts / assayed), ordinary) if len(counts) else ordinary
    most = np.maximum(per_exome * assayed, _ORDINARY_COUNT)
    return most / np.maximum(counts, most)
