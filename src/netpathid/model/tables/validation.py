"""Tables that `netpathid validate` adds to a results folder."""

from netpathid.model.tables.declaration import COHORT, Column, Table
from netpathid.model.tables.pathways import COLLECTION, PATHWAY

_CONTROL: Column = (
    str,
    "`moved by genes` or `moved by bases` for peaks; `shuffled` for mutations and scores alone;"
    " `no selection` for drivers and findings.",
)
_TEST: Column = (str, "`netpathid` for the study's own test, or `hypergeometric`.")

VALIDATION = Table(
    "validation",
    "What each part of the validation found, or why it could not be done.",
    {
        "part": (str, "The part, such as `controls` or `stability: alpha`."),
        "done": (bool, "Whether it was done."),
        "text": (str, "The finding or the reason, in a sentence."),
    },
)

FALSE_CALLS = Table(
    "false_calls",
    "Calls on negative controls, where every call is false.",
    {
        "control": _CONTROL,
        "method": _TEST,
        "call": (str, "`driver`, `finding`, or for a pathway `disrupted`, `common` or `specific`."),
        "trials": (int, "Runs of the control, times the cohorts unless the call compares them."),
        "false_call_rate": (float, "The share of trials with any call."),
        "mean_false_calls": (float, "Calls per run, over all cohorts and collections."),
        "real_calls": (int, "Calls on the real data, for comparison."),
        "p_below_05": (float, "The share of the controls' p-values below 0.05."),
        "p_below_001": (float, "The share below 0.001."),
    },
)

CONTROL_QUANTILES = Table(
    "control_quantiles",
    "Points of a QQ plot of the cohorts' p-values.",
    {
        "control": (str, "As in `false_calls`, or `real` for the study itself."),
        "method": _TEST,
        "expected": (float, "The share of p-values that are at most `observed`."),
        "observed": (float, "A p-value."),
    },
)

CONTROL_PATHWAYS = Table(
    "control_pathways",
    "How each pathway fares on the negative controls. One that does well there owes it to the network.",
    {
        "collection": COLLECTION,
        "pathway": PATHWAY,
        "n_disrupted": (int, "The cohorts in which it is disrupted."),
        "control_disrupted": (float, "The mean of that number over the controls."),
        "n_top": (int, "The cohorts in which its score is in the top of the collection (`common_top`)."),
        "control_top": (float, "The mean of that number over the controls."),
        "control_common": (float, "The share of controls in which it is called common."),
    },
)

BASELINES = Table(
    "baselines",
    "The pathways by the methods that the NetPathID paper compares itself with.",
    {
        "method": (str, "`hypergeometric`, `pooled`, `aggregated`, `Lee, pooled` or `Lee, aggregated`."),
        "cohort": (str, "The cohort for `hypergeometric`; empty for the methods that join all cohorts."),
        "collection": COLLECTION,
        "pathway": PATHWAY,
        "score": (float, "Members among the selected genes, or Lee's activity."),
        "p": (float, "The hypergeometric p of that overlap. Lee's method only ranks."),
        "q": (float, "Benjamini-Hochberg q within method, cohort and collection."),
    },
)

CANCER_GENE_SHARE = Table(
    "cancer_gene_share",
    "The share of known cancer genes among the members of each method's top pathways.",
    {
        "collection": COLLECTION,
        "method": (str, "`netpathid`, a method of `baselines`, `random`, or `netpathid, controls`."),
        "top_percent": (int, "How much of the ranking is taken, from 1 to 20."),
        "pathways": (float, "The pathways taken; a mean for `random` and the controls."),
        "genes": (float, "Their distinct members."),
        "share": (float, "The share of those that are known cancer genes. Empty if there are none."),
    },
)

DECOYS = Table(
    "decoys",
    "Real pathways against random gene sets of the same sizes.",
    {
        "cohort": COHORT,
        "collection": COLLECTION,
        "method": _TEST,
        "auc": (float, "The chance that a real pathway has a smaller p than a decoy."),
        "real_calls": (int, "Real pathways called."),
        "decoy_calls": (int, "Decoys called, among as many."),
    },
)

STABILITY = Table(
    "stability",
    "How much of the study's result stays when one choice is changed.",
    {
        "choice": (str, "`alpha`, `amplitude cut-off`, `arm-level events` or `network`."),
        "setting": (str, "What it was changed to."),
        "cohort": (str, "The cohort; empty where the row is about the comparison of cohorts."),
        "call": (str, "`disrupted`, `common` or `specific`."),
        "rank_correlation": (float, "Spearman's, of the p-values before and after."),
        "calls_before": (int, "The study's calls."),
        "calls_after": (int, "Calls with the changed setting."),
        "calls_kept": (int, "Calls made by both."),
    },
)

TABLES = (
    VALIDATION,
    FALSE_CALLS,
    CONTROL_QUANTILES,
    CONTROL_PATHWAYS,
    BASELINES,
    CANCER_GENE_SHARE,
    DECOYS,
    STABILITY,
)
