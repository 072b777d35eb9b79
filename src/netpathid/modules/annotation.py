"""What modules relate to: known pathways, and the patients' clinical labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from netpathid.model.clinical_columns import MOST_LABELS, as_labels
from netpathid.model.gene_sets import GeneSets
from netpathid.model.labels import among, places
from netpathid.modules.coverage import fisher_tests
from netpathid.numerics.false_discovery import benjamini_hochberg

_PATHWAYS_PER_MODULE = 10


def enriched_pathways(members: pd.DataFrame, collections: Iterable[GeneSets]) -> pd.DataFrame:
    """Each module's most enriched pathways, by the hypergeometric test against the collection's genes.

    `members` has each `module` and naming `gene`. An amplicon's other genes would find the families there.
    """
    modules, rows = members.groupby("module", sort=False)["gene"].agg(set), []
    wanted = set(members["gene"])
    for collection in collections:
        # Any other set has a p of 1.
        met = {name: genes for name, genes in collection.members.items() if not wanted.isdisjoint(genes)}
        universe, sizes = list(collection.genes), np.array([*map(len, met.values())], np.int64)
        holds = np.zeros((len(met), len(universe)), bool)
        holds[np.arange(len(met)).repeat(sizes), places([*chain(*met.values())], universe)] = True
        both = np.vstack([holds, *(among(universe, genes) for genes in modules)])
        pairs = [(row, column) for column in range(len(met), len(both)) for row in range(len(met))]
        tests = fisher_tests(both, pairs).co_occurring.reshape(len(modules), len(met))
        for (module, genes), p in zip(modules.items(), tests, strict=True):
            q = benjamini_hochberg(np.append(p, np.ones(len(collection.members) - len(met))))
            for row, (name, own) in enumerate(met.items()):
                if len(found := sorted(genes.intersection(own))) >= 2:
                    rows.append((module, collection.name, name, len(own), ",".join(found), p[row], q[row]))
    table = pd.DataFrame(rows, columns=["module", "collection", "pathway", "size", "genes", "p", "q"])
    best = table.sort_values("p", kind="stable").groupby("module").head(_PATHWAYS_PER_MODULE)
    return best.sort_values("module", key=lambda names: names.map(modules.index.get_loc), kind="stable")


def label_associations(patients: pd.DataFrame, clinical: pd.DataFrame, named: Sequence[str]) -> pd.DataFrame:
    """Fisher's exact test of each module against each value of each label. Two values make one test.

    The labels are the `named` columns, numbers being cut at their median; or else all with a few values.
    `patients` has the rows of `module_patients`.
    """
    labels, rows = {}, []
    for label in named or clinical.columns[clinical.nunique() <= MOST_LABELS]:
        values = clinical[label].dropna()
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > MOST_LABELS:
            median = values.median()
            values = (values > median).map({True: f"above {median:g}", False: f"up to {median:g}"})
        labels[label] = pd.Categorical(as_labels(values).reindex(clinical.index))
    for module, own in patients[patients["status"] != "not assayed"].groupby("module", sort=False):
        who, status = clinical.index.get_indexer(own["patient"]), (own["status"] == "altered").to_numpy()
        for label, words in labels.items():
            codes = words.codes[who]
            altered, codes = status[codes >= 0], codes[codes >= 0]
            present = np.unique(codes)
            for code in present if len(present) > 2 else present[1:]:
                test = fisher_tests(np.array([altered, has := codes == code]), [0, 1])
                p = min(2 * test.exclusive[0], 2 * test.co_occurring[0], 1)
                shares = altered[has].mean(), altered[~has].mean()
                rows.append((module, label, words.categories[code], has.sum(), *shares, p))
    columns = ["module", "label", "value", "patients", "fraction", "other_fraction", "p"]
    table = pd.DataFrame(rows, columns=columns).astype({"p": float})
    return table.assign(q=benjamini_hochberg(table["p"])).sort_values("p", kind="stable")
