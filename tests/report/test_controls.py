import pandas as pd
import pytest

from netpathid import Results
from netpathid.model.tables.validation import FALSE_CALLS
from netpathid.report.controls import judge_controls

STUDY = {
    "pathways": {"pathway_q": 0.1},
    "comparison": {"common_q": 0.1, "specific_q": 0.1},
    "drivers": {"driver_q": 0.05},
}


def test_a_control_fails_only_when_clearly_above_its_limit():
    # Of 20 trials at 5%, three or more have a call with a chance of 7.5%, and four or more with 1.6%.
    calls = {"call": ["driver", "driver", "driver", "disrupted"], "false_call_rate": [0, 0.15, 0.2, 0.2]}
    tables = {
        "false_calls": FALSE_CALLS.complete(pd.DataFrame(calls).assign(method="netpathid", trials=20)),
        "pathways": pd.DataFrame({"collection": ["a", "b"]}),
    }
    judged = judge_controls(Results(tables, {"study": STUDY}))
    assert judged["limit"].tolist() == pytest.approx([0.05, 0.05, 0.05, 0.19])
    assert judged["held"].tolist() == [True, True, False, True]
