"""Whether the negative controls of `netpathid validate` held."""

from __future__ import annotations

import pandas as pd

from netpathid.model.results import Results
from netpathid.report.lookup import options, rows

# A control fails if a test that keeps to its limit would do as badly less often than this.
_LEVEL = 0.05


def judge_controls(results: Results) -> pd.DataFrame:
    """Our own rows of `false_calls`, with the `limit` of each one's rate and whether it `held`."""
    calls = rows(results, "false_calls", method="netpathid")
    if calls.empty:
        return calls
    from scipy.special import bdtrc

    # With no true call, a false-discovery rate is the chance of any call. Each collection has its own.
    collections, compared = results.pathways["collection"].nunique(), options(results, "comparison")
    rates = {"disrupted": options(results, "pathways").pathway_q}
    rates |= {"common": compared.common_q, "specific": compared.specific_q}
    limits = calls["call"].map({call: 1 - (1 - q) ** collections for call, q in rates.items()})
    if limits.isna().any():
        limits = limits.fillna(options(results, "drivers").driver_q)
    failures = (calls["false_call_rate"] * calls["trials"]).round()
    return calls.assign(limit=limits, held=bdtrc(failures - 1, calls["trials"], limits) >= _LEVEL)
