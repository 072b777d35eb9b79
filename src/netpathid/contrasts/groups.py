"""Each driver and finding in each group of patients against the rest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from netpathid.contrasts.burden import burden_terms
from netpathid.contrasts.labels import FEWEST_IN_GROUP
from netpathid.contrasts.logistic import odds_ratios
from netpathid.model.alterations import Alterations
from netpathid.model.arrays import Booleans, Floats, Integers
from netpathid.model.drivers import Features
from netpathid.model.tables.contrasts import CONTRASTS
from netpathid.numerics.false_discovery import benjamini_hochberg
from netpathid.numerics.parallel import thread_map


def contrast(
    cohorts: Sequence[Alterations],
    labels: pd.Series,
    features: Features,
    chosen_among: Mapping[str, int] | None = None,
    threads: int = 1,
) -> pd.DataFrame:
    """The rows of `contrasts` for one column, without their cohort.

    Parameters
    ----------
    labels
        The group, if any, of each patient of the cohorts in turn. Its name is the column's.
    chosen_among
        For each gene that is a feature only because one group stood out in it: how many genes could have. Its
        q is Bonferroni's over all of those, and it leaves the other features' q alone.
    """
    codes, names = pd.factorize(labels.dropna(), sort=True)
    if len(names) < 2 or not features:
        return CONTRASTS.from_rows()
    used = labels.notna().to_numpy()
    terms, bins = burden_terms(cohorts, used)
    counts, counted = _count(cohorts, used, codes, bins, features)
    about = pd.DataFrame(list(features), columns=["kind", "feature"])

    def test(group: int) -> pd.DataFrame:
        own = about.assign(group=names[group], counted=counted[group])
        return _test(codes == group, terms, bins, counts[group], own)

    parts = thread_map(test, range(len(names)), threads)
    rows = pd.concat(parts, ignore_index=True).assign(cohort="", column=labels.name)
    among = rows["feature"].map(chosen_among or {}).where(rows["kind"] == "gene").astype(float)
    rows["q"] = (rows["p"] * among * (len(names) if len(names) > 2 else 1)).clip(upper=1)
    rows.loc[among.isna(), "q"] = benjamini_hochberg(rows["p"][among.isna()])
    # A finding with one gene ties with that gene, but for rounding.
    order = rows.assign(p=np.log(rows["p"]).round(6)).sort_values(["group", "p", "kind", "feature"]).index
    return CONTRASTS.conform(rows.loc[order])


def _count(
    cohorts: Sequence[Alterations], used: Booleans, codes: Integers, bins: Integers, features: Features
) -> tuple[Integers, np.ndarray]:
    """Patients by group, (altered, assayed), feature, (group, rest) and bin; and the kinds that were counted.

    Both sides are counted in the same alterations. One that most of either side was not assayed for is left
    out of a feature that has better ones, so a cohort without mutations is compared on copy number alone.
    """
    groups, size = codes.max() + 1, bins.max() + 1
    hits = {hit: row for row, hit in enumerate(sorted({hit for own in features.values() for hit in own}))}
    stacks = zip(*(cohort.stack(hits) for cohort in cohorts), strict=True)
    altered, assayed = (np.hstack(parts).compress(used, axis=1) for parts in stacks)
    complete = np.concatenate([cohort.complete for cohort in cohorts])[used]
    # Patients who lack one of their cohort's assays decide only where there are no others.
    weights = complete + 1e-6
    everyone = np.bincount(codes, weights)
    covered = np.array([np.bincount(codes, weights * own) for own in assayed])
    rest = covered.sum(axis=1, keepdims=True) - covered
    coverage = np.minimum(covered / everyone, rest / (everyone.sum() - everyone))
    counts, cells = np.zeros((groups, 2, len(features), 2, size), np.int32), codes * size + bins
    counted = np.empty((groups, len(features)), object)
    for feature, ((kind, _), own) in enumerate(features.items()):
        rows = np.array([hits[hit] for hit in own])
        usable = (coverage[rows] >= coverage[rows].max(axis=0) / 2).T
        for kept in set(map(tuple, usable.tolist())):
            chosen, alike = rows[list(kept)], (usable == kept).all(axis=1)
            known = assayed[chosen].all(axis=0) & (complete | (kind == "gene"))
            for layer, patients in enumerate([known & altered[chosen].any(axis=0), known]):
                inside = np.bincount(cells[patients], minlength=groups * size).reshape(groups, size)
                counts[alike, layer, feature] = np.stack([inside, inside.sum(axis=0) - inside], axis=1)[alike]
            counted[alike, feature] = ",".join(
                sorted({hit[1] for hit, keep in zip(own, kept, strict=True) if keep})
            )
    return counts, counted


def _test(
    inside: Booleans, terms: Floats, bins: Integers, counts: Integers, about: pd.DataFrame
) -> pd.DataFrame:
    """One group's rows. Each side of each bin is a cell, with its patients' mean covariates."""
    (n_altered, rest_altered), (n_patients, rest_patients) = counts.sum(axis=3).transpose(0, 2, 1)
    tested = (n_patients >= FEWEST_IN_GROUP) & (rest_patients >= FEWEST_IN_GROUP)
    rows = about.assign(
        n_altered=n_altered, n_patients=n_patients, rest_altered=rest_altered, rest_patients=rest_patients
    )[tested]
    size = counts.shape[3]
    means = pd.DataFrame(terms).groupby(~inside * size + bins).mean()
    altered, assayed = counts.reshape(2, len(about), 2 * size)[:, tested][:, :, means.index]
    ratios = odds_ratios(1.0 * (means.index < size), means.to_numpy(), altered, assayed)
    return rows.join(ratios.set_axis(rows.index))
