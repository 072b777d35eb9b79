"""Who was sequenced, and their variants as rows of events."""

from __future__ import annotations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netpathid.drivers.events import judge_variants
from netpathid.drivers.screen import Screen
from netpathid.drivers.variants import distinct_panels
from netpathid.model.alterations import Assay
from netpathid.model.loci import MUTATIONS


def mutation_assay(screen: Screen, called: pd.Series) -> Assay:
    """Every protein-changing variant and hot spot, with a row for a gene's drivers and one for the rest."""
    mutations, spotted = screen.mutations, screen.spotted
    patients, variants = screen.burdens, mutations.variants
    evidence = judge_variants(screen, called)
    rows = variants[variants["nonsilent"] | variants.index.isin(evidence.index)]
    change = spotted["change"].reindex(rows.index).fillna(rows["change"].astype(str))
    rows = rows[["patient", "gene", "effect"]].assign(
        change=change,
        variant=spotted["allele"].reindex(rows.index).fillna(change.str.removeprefix("p.")),
        evidence=evidence.reindex(rows.index, fill_value=""),
    )
    panel, panels = distinct_panels(mutations)
    patients = patients.assign(panel=np.array([*panels, ""], object)[panel])
    return Assay(MUTATIONS, ("mutation",), patients, _joined(rows), panels)


def _joined(rows: pd.DataFrame) -> pd.DataFrame:
    """The most severe variant comes first, and gives the row its evidence."""
    key = ["patient", "gene", "unknown"]
    rows = rows.assign(unknown=rows["evidence"] == "").sort_values([*key, "effect", "change"])
    first = np.flatnonzero(~rows.duplicated(key))
    texts = pa.Table.from_pandas(rows[["effect", "change", "variant"]], preserve_index=False)
    effect, change, variant = (own.cast(pa.string()).combine_chunks() for own in texts.columns)

    def listed(words: pa.Array) -> pd.Series:
        cells = pc.binary_join(pa.ListArray.from_arrays(np.append(first, len(words)), words), ",")
        return pc.utf8_trim(cells, ",").to_pandas()

    detail = pc.utf8_rtrim_whitespace(pc.binary_join_element_wise(effect, change, " "))
    pairs = rows[["patient", "gene", "evidence"]].iloc[first].reset_index(drop=True)
    return pairs.assign(kind="mutation", detail=listed(detail), variant=listed(variant))
