"""What modules relate to: known pathways, and the patients' clinical labels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from netpathid.model.gene_sets import GeneSets
from netpathid.numerics.false_discovery import benjamini_hochberg
from netpathid.numerics.overlap import overlap_p

_PATHWAYS_PER_MODULE = 10
_MOST_VALUES = 12


def enriched_pathways(modules: Mapping[str, set[str]], collections: Iterable[GeneSets]) -> pd.DataFrame:
    """Each module's most enriched pathways, by the hypergeometric test against the collection's genes.

    Parameters
    ----------
    modules
        Each module's naming genes. An amplicon's other genes would find the gene families that lie there.
    """
    rows: dict[str, list[tuple]] = {module: [] for module in modules}
    wanted = set().union(*modules.values())
    for collection in collections if modules else ():
        universe = collection.genes
        names, sizes = list(collection.members), [len(genes) for genes in collection.members.values()]
        relevant = [wanted.intersection(genes) for genes in collection.members.values()]
        for module, genes in modules.items():
            shared = [genes & members for members in relevant]
            p = overlap_p([len(found) for found in shared], len(genes & universe), sizes, len(universe))
            rows[module] += [
                (module, collection.name, name, size, ",".join(sorted(found)), p_value, q_value)
                for name, size, found, p_value, q_value in zip(
                    names, sizes, shared, p, benjamini_hochberg(p), strict=True
                )
                if len(found) >= 2
            ]
    best = [
        row for found in rows.values() for row in sorted(found, key=lambda row: row[5])[:_PATHWAYS_PER_MODULE]
    ]
    return pd.DataFrame(best, columns=["module", "collection", "pathway", "size", "genes", "p", "q"])


def choose_labels(clinical: pd.DataFrame, named: Sequence[str]) -> dict[str, pd.Series]:
    """The named columns as labels, numbers being cut at their median; or else all with 2 to 12 values."""
    labels = {}
    for name in named or clinical.columns:
        values = clinical[name].dropna()
        numeric, few = pd.api.types.is_numeric_dtype(values), values.nunique() <= _MOST_VALUES
        if named and numeric and not few:
            median = values.median()
            labels[name] = (values > median).map({True: f"above {median:g}", False: f"up to {median:g}"})
        elif named or few:
            labels[name] = values.map("{:g}".format) if numeric else values.astype(str)
    return labels


def label_associations(status: pd.DataFrame, labels: Mapping[str, pd.Series]) -> pd.DataFrame:
    """Fisher's exact test of each module against each value of each label. Two values make one test.

    Parameters
    ----------
    status
        Patients by modules: 1 if altered, 0 if not, and NaN if not assayed.
    """
    rows = []
    for label, values in labels.items():
        by_value = status.groupby(values.reindex(status.index))
        altered, patients = by_value.sum(), by_value.count()
        for module in status:
            present = patients.index[patients[module] > 0]
            totals = altered[module].sum(), patients[module].sum()
            for value in present if len(present) > 2 else present[1:]:
                rows.append(
                    (module, label, value, altered.at[value, module], patients.at[value, module], *totals)
                )
    table = pd.DataFrame([row[:3] for row in rows], columns=["module", "label", "value"])
    hits, size, all_hits, total = np.array([row[3:] for row in rows], dtype=np.float64).reshape(-1, 4).T
    tails = overlap_p(hits, size, all_hits, total), overlap_p(size - hits, size, total - all_hits, total)
    p = np.minimum(2 * np.minimum(*tails), 1)
    return table.assign(
        patients=size,
        fraction=hits / size,
        other_fraction=(all_hits - hits) / (total - size),
        p=p,
        q=benjamini_hochberg(p),
    ).sort_values("p", kind="stable")
