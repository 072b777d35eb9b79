"""The map of pathways by cohorts, and the pathways that are disrupted together."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from netpathid.model.options.comparison import ComparisonOptions
from netpathid.model.tables.comparison import CO_DISRUPTION, MAP_ORDER, MAP_TREES, PATHWAY_MAP
from netpathid.model.tables.declaration import Table
from netpathid.pathways.comparison.calls import Grid, split_collections
from netpathid.pathways.comparison.significance import normal_scores

Parts = Iterator[tuple[Table, pd.DataFrame]]

_FEWEST_TO_CORRELATE = 3
"""Over two cohorts every correlation is 1 or -1."""


def map_pathways(pathways: pd.DataFrame, options: ComparisonOptions) -> dict[str, pd.DataFrame]:
    """Cluster each collection's Z-scores both ways, and correlate its strongest pathways over the cohorts.

    The paper standardises the scores within each cohort, and so does its rule here. Those mostly show which
    pathways hold hubs, so by default a cell is the normal quantile of its p, or 0 where p is above a half:
    there are no degrees of being undisrupted. Clustering is by complete linkage, as in the paper; it names no
    distance, and ours is Euclidean, which also serves two cohorts.

    Returns
    -------
    dict
        The tables `pathway_map`, `co_disruption`, `map_order` and `map_trees`.
    """
    parts = [
        (table, frame.assign(collection=grid.collection))
        for grid in split_collections(pathways)
        if len(grid.cohorts) > 1
        for table, frame in _map_collection(grid, options)
    ]
    return {
        table.name: table.concatenate(frame for kind, frame in parts if kind is table)
        for table in (PATHWAY_MAP, CO_DISRUPTION, MAP_ORDER, MAP_TREES)
    }


def _map_collection(grid: Grid, options: ComparisonOptions) -> Parts:
    z = _z_scores(grid, options)
    # Squares of the positive part keep both the pathways that are strong once and those that are often.
    strength = (z.clip(lower=0) ** 2).sum(axis=1)
    shown = z.loc[strength.nlargest(options.map_pathways).index.sort_values()]
    yield PATHWAY_MAP, shown.stack(future_stack=True).rename("z").reset_index()
    yield from _cluster(shown.T, "cohort")
    yield from _cluster(shown, "pathway")
    if len(grid.cohorts) >= _FEWEST_TO_CORRELATE:
        matrix = _correlate(z, options)
        cells = matrix.rename_axis(index="pathway_a", columns="pathway_b").stack(future_stack=True)
        yield CO_DISRUPTION, cells.rename("correlation").reset_index()
        yield from _cluster(matrix, "co_disruption")


def _z_scores(grid: Grid, options: ComparisonOptions) -> pd.DataFrame:
    axes = grid.pathways.rename("pathway"), grid.cohorts.rename("cohort")
    if options.comparison_rule == "tests":
        return pd.DataFrame(np.maximum(normal_scores(grid.p), 0), *axes)
    scores = pd.DataFrame(grid.score, *axes)
    return (scores - scores.mean()) / scores.std().where(scores.nunique() > 1, np.inf)


def _correlate(z: pd.DataFrame, options: ComparisonOptions) -> pd.DataFrame:
    """The correlations over the cohorts among the pathways with the highest mean.

    A cohort with more peaks gives more evidence for every pathway, which alone would make all of them
    correlate. So its mean is partialled out, where there is a cohort to spare. The paper's means are all 0.
    """
    highest = z.fillna(0).mean(axis=1).nlargest(options.co_disrupted_pathways).index.sort_values()
    values = z.loc[highest].fillna(0).T
    if options.comparison_rule == "tests" and len(values) > _FEWEST_TO_CORRELATE:
        design = np.column_stack([np.ones(len(values)), z.mean()])
        values = values - design @ np.linalg.lstsq(design, values)[0]
    # Rounding errors would give a constant pathway a correlation.
    return values.round(9).corr()


def _cluster(rows: pd.DataFrame, axis: str) -> Parts:
    """The rows' order and tree. A missing cell counts as 0, the value of no evidence."""
    # These are slow to import, and most studies have one cohort.
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    order = np.arange(len(rows))
    if len(rows) > 1:
        tree = hierarchy.linkage(pdist(rows.fillna(0).to_numpy()), "complete")
        order = hierarchy.leaves_list(tree)
        # Number the leaves by their place, so that the tree can be drawn without the order.
        nodes = np.concatenate([np.argsort(order), np.arange(len(rows), 2 * len(rows) - 1)])
        left, right = nodes[tree[:, :2].astype(np.int64)].T
        joins = {"axis": axis, "left": left, "right": right, "height": tree[:, 2], "leaves": tree[:, 3]}
        yield MAP_TREES, pd.DataFrame(joins)
    yield MAP_ORDER, pd.DataFrame({"axis": axis, "position": np.arange(len(rows)), "name": rows.index[order]})
