"""The hypergeometric test of the overlap of two sets."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

from netpathid.numerics.false_discovery import SMALLEST_P


def overlap_p(
    shared: ArrayLike, first: ArrayLike, second: ArrayLike, total: ArrayLike
) -> NDArray[np.float64]:
    """The chance that sets of sizes `first` and `second`, drawn from `total` items, share at least `shared`.

    This is Fisher's one-sided exact test. The arguments broadcast.

    Examples
    --------
    >>> overlap_p([0, 2, 3], 3, 3, 10).round(4).tolist()
    [1.0, 0.1833, 0.0083]
    """
    # scipy.stats has this too, but takes longer to import than a cohort's modules take to find.
    counts = np.array(np.broadcast_arrays(shared, first, second, total), np.int64)
    distinct, places = np.unique(counts.reshape(4, -1), axis=1, return_inverse=True)
    log_factorials = gammaln(np.arange(distinct.max(initial=0) + 1) + 1)

    def log_ways(chosen: ArrayLike, items: int) -> NDArray[np.float64]:
        return log_factorials[items] - log_factorials[chosen] - log_factorials[np.subtract(items, chosen)]

    p = np.ones(distinct.shape[1])
    for case, (least, marked, drawn, items) in enumerate(distinct.T.tolist()):
        if least > max(0, marked + drawn - items):
            overlaps = np.arange(least, min(marked, drawn) + 1)
            logs = log_ways(overlaps, marked) + log_ways(drawn - overlaps, items - marked)
            p[case] = np.exp(logs - log_ways(drawn, items)).sum()
    return np.clip(p, SMALLEST_P, 1)[places.ravel()].reshape(counts.shape[1:])
