"""Mutations in which nothing is selected, for measuring false calls."""

from dataclasses import replace

import numpy as np
import pandas as pd

from netpathid.model.cohort import Mutations
from netpathid.validate.nulls import move_by_length, relabel_silent


def among(mutations, patients):
    variants = mutations.variants[mutations.variants["patient"].isin(patients)]
    return replace(
        mutations, variants=variants, patients=mutations.patients.intersection(patients).sort_values()
    )


def random_mutations(burdens, lengths, random):
    """So many variants in each patient, placed in proportion to `lengths`, with the classes of real data."""
    patients = pd.Index([f"P{index:06}" for index in range(len(burdens))])
    owners = pd.Categorical.from_codes(np.repeat(np.arange(len(burdens)), burdens), patients)
    variants = pd.DataFrame({"patient": owners, "synonymous": True, "codon": 1.0})
    variants[["chrom", "ref", "alt", "change", "verdict"]] = ""
    return move_by_length(relabel_silent(Mutations(variants, patients), random), lengths, random)


def add_artefacts(mutations, random, count=30):
    """Some missense variants and frameshifts, each copied into 3 to 15% of the patients; and their genes."""
    variants, patients = mutations.variants, mutations.patients
    chosen = variants[variants["effect"].isin(["Missense_Mutation", "Frame_Shift_Del"])].sample(
        count, random_state=random
    )
    sizes = np.maximum(random.uniform(0.03, 0.15, count) * len(patients), 2).astype(int)
    carriers = np.concatenate([random.choice(patients, size, replace=False) for size in sizes])
    copies = chosen.iloc[np.repeat(np.arange(count), sizes)]
    copies = copies.assign(patient=pd.Categorical(carriers, dtype=variants["patient"].dtype))
    return replace(mutations, variants=pd.concat([variants, copies], ignore_index=True)), set(chosen["gene"])
