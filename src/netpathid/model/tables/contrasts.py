"""Tables that compare groups of patients, and cohorts with TCGA."""

from netpathid.model.tables.declaration import COHORT, Column, Table
from netpathid.model.tables.drivers import KIND, PATIENT

_FEATURE: Column = (
    str,
    "The gene; the finding's name; an allele, as in `KRAS G12C`; or an arm, as in `8q gain`.",
)
_KIND: Column = (str, "`gene`, `finding`, `variant` or `arm`.")
_COUNTS: dict[str, Column] = {
    "n_altered": (int, "Its patients who are altered."),
    "n_patients": (int, "Its patients who were assayed."),
}
_COUNTED: Column = (str, "The kinds of alteration that count: those that were assayed on both sides.")
_TEST: dict[str, Column] = {
    "odds_ratio": (float, "Above 1 if it is altered more often here."),
    "lower": (float, "The lower end of the 95% interval."),
    "upper": (float, "The upper end of the 95% interval."),
    "p": (float, "The two-sided p-value."),
    "q": (float, "The false-discovery rate among the rows of one comparison."),
}

CONTRASTS = Table(
    "contrasts",
    "Each feature in each group against the rest, allowing for passengers or, in an arm, for aneuploidy.",
    {
        "cohort": COHORT,
        "column": (str, "The clinical column, or `cohort` for the comparison of cohorts."),
        "group": (str, "The column's value, or the cohort."),
        "feature": _FEATURE,
        "kind": _KIND,
        **_COUNTS,
        "rest_altered": (int, "The patients of the other groups who are altered."),
        "rest_patients": (int, "Those who were assayed."),
        **_TEST,
        "counted": _COUNTED,
        "plain_odds_ratio": (
            float,
            "The odds ratio of the counts as they stand, with half a patient added to each.",
        ),
    },
    on_top=True,
)

PATIENT_GROUPS = Table(
    "patient_groups",
    "Each patient's group in the clinical columns that were compared.",
    {
        "cohort": COHORT,
        "patient": PATIENT,
        "column": (str, "The clinical column."),
        "group": (str, "The patient's value."),
    },
)

ALTERED_GENES = Table(
    "altered_genes",
    "Who is altered in every gene, driver or not. Genes with the same patients share a row.",
    {
        "cohort": COHORT,
        "kind": KIND,
        "genes": (str, "The genes."),
        "patients": (
            str,
            "Their places, from 0, in the sorted list of the cohort's patients in `assays.tsv`.",
        ),
    },
)

SHARED_FINDINGS = Table(
    "shared_findings",
    "Which findings are common to a study's cohorts, and which are specific to some.",
    {
        "name": (str, "The finding."),
        "source": (str, "Its collection, or `network`."),
        "call": (str, "`common`, `specific` or `none`."),
        "found_in": (str, "The cohorts in which it is a finding."),
        "specific_cohorts": (str, "The cohorts to which it is specific."),
    },
)

SIMILAR_CANCERS = Table(
    "similar_cancers",
    "The TCGA types, nearest first.",
    {
        "cohort": COHORT,
        "type": (str, "TCGA's code, such as `LUAD`."),
        "rank": (int, "1 for the nearest."),
        "name": (str, "The cancer in words."),
        "distance": (
            float,
            "How far its shares lie from the cohort's: 0 if alike, and 1 with none in common.",
        ),
        "near": (bool, "Whether that is close enough to compare the two."),
    },
    on_top=True,
)

TCGA_SHARES = Table(
    "tcga_shares",
    "Known genes and core pathways in the cohort and in its TCGA reference, on the assays that both have."
    " A handful of tumours is not tested.",
    {
        "cohort": COHORT,
        "type": (str, "The type that was asked for, or the nearest; for a handful, `PANCAN`: all types."),
        "feature": _FEATURE,
        "kind": (str, "`gene`, or `finding` for a core pathway."),
        **_COUNTS,
        "tcga_altered": (int, "The type's patients who are altered."),
        "tcga_patients": (int, "Those who were assayed."),
        **_TEST,
        "counted": _COUNTED,
        "all_types_share": (float, "The share of altered patients in all of TCGA."),
        "pathways": (str, "A gene's core pathways."),
    },
)

TABLES = (CONTRASTS, PATIENT_GROUPS, ALTERED_GENES, SHARED_FINDINGS, SIMILAR_CANCERS, TCGA_SHARES)
