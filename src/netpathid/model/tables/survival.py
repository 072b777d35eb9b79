"""Tables of the survival stage."""

from netpathid.model.tables.declaration import Column, Table

DATASET: Column = (str, "The name of a cohort that has outcomes.")
GROUP: Column = (str, "The subgroup: `A` is the largest, then `B` and so on. Centroids keep their names.")
PATIENTS: Column = (int, "Patients with an outcome.")
EVENTS: Column = (int, "Events among the `patients`.")
INTERVAL: dict[str, Column] = {
    "lower": (float, "The lower end of the 95% interval."),
    "upper": (float, "The upper end of the 95% interval."),
}

DATASETS = Table(
    "survival_datasets",
    "How each dataset was grouped.",
    {
        "dataset": DATASET,
        "signature": (str, "Where the genes came from, as a phrase."),
        "signature_genes": (int, "Genes in the signature."),
        "genes_used": (int, "Those that are measured and vary in this dataset."),
        "samples": (int, "Samples grouped, with or without an outcome."),
        "patients": PATIENTS,
        "events": EVENTS,
        "time_unit": (str, "The unit of all times; empty if the clinical table does not say."),
        "groups": (int, "The number of groups."),
        "chosen_by": (str, "What set that number: `stability`, `user` or `centroids`."),
        "structure": (
            str,
            "`distinct` if the groups are stable and have gaps between them, `untested` if they came from"
            " centroids, or `none`: one group, unless `--groups` or the paper's tree asks for more.",
        ),
    },
)

SUBGROUPS = Table(
    "subgroups",
    "The group of each sample.",
    {
        "dataset": DATASET,
        "sample": (str, "The sample's name in the expression file."),
        "group": GROUP,
        "patient": (str, "The name under which it is matched across files."),
        "time": (float, "The time of the event or of last follow-up; missing without an outcome."),
        "event": (float, "1 for an event, 0 if censored; missing without an outcome."),
        "position": (int, "Its column in `subgroup_expression.tsv`, from 1; 0 if it is not among them."),
    },
    on_top=True,
)

STABILITY = Table(
    "subgroup_stability",
    "The evidence for each number of groups that was considered. Outcomes play no part in it.",
    {
        "dataset": DATASET,
        "groups": (int, "The number of groups."),
        "stability": (float, "How well the least stable group recurs in subsamples: its mean Jaccard index."),
        "separation": (float, "The distance between the two closest groups, in their standard deviations."),
        "gap_p": (float, "The p-value for all groups being further apart than slices of a continuum."),
        "smallest": (int, "Samples in the smallest group."),
        "distinct": (bool, "Whether the groups are all stable, apart and large enough."),
        "chosen": (bool, "Whether this number was used."),
    },
)

EXPRESSION = Table(
    "subgroup_expression",
    "The signature's heat map: at most 200 genes, in the order of their tree, by at most 400 samples.",
    {
        "dataset": DATASET,
        "gene": (str, "The gene."),
        "values": (
            str,
            "Standard deviations from the gene's median, in the order of the samples' `position`.",
        ),
    },
)

CENTROIDS = Table(
    "centroids",
    "Each group's mean profile, which `--centroids` applies to another cohort.",
    {
        "dataset": DATASET,
        "group": GROUP,
        "gene": (str, "The gene."),
        "value": (float, "Standard deviations from the gene's median."),
    },
)

SURVIVAL = Table(
    "survival",
    "Tests of the groups' survival.",
    {
        "dataset": DATASET,
        "test": (
            str,
            "`logrank`; `cox` and `cox_adjusted`, likelihood-ratio tests of the groups without and with"
            " covariates; `proportional_hazards` and `proportional_hazards_adjusted`, where a small p speaks"
            " against that model; `random_signatures`, the control. With one group, `logrank` tests nothing"
            " (df 0), and the others test the signature's score.",
        ),
        "statistic": (float, "Chi-square; for the control, the share of random signatures that do as well."),
        "p": (float, "The p-value; for the control, the larger of that share's and the log-rank test's."),
        "df": (float, "Degrees of freedom; missing for the control."),
        "patients": (int, "Patients in the test."),
        "events": EVENTS,
    },
    on_top=True,
)

CURVES = Table(
    "survival_curves",
    "Kaplan-Meier curves: a row for time 0 and for each time with an event or a censoring.",
    {
        "dataset": DATASET,
        "group": GROUP,
        "time": (float, "The time."),
        "at_risk": (int, "Patients followed for at least this long."),
        "events": (int, "Events at this time."),
        "censored": (int, "Patients last seen at this time."),
        "survival": (float, "The estimated share without an event, from this time until the next."),
        **INTERVAL,
    },
)

MEDIANS = Table(
    "survival_groups",
    "Each group's size and median survival.",
    {
        "dataset": DATASET,
        "group": GROUP,
        "samples": (int, "Samples in the group, with or without an outcome."),
        "patients": PATIENTS,
        "events": EVENTS,
        "median": (
            float,
            "When the curve first reaches one half. This or a limit is missing if not reached.",
        ),
        **INTERVAL,
    },
)

HAZARD_RATIOS = Table(
    "hazard_ratios",
    "The terms of the Cox models.",
    {
        "dataset": DATASET,
        "model": (str, "`unadjusted`, or `adjusted` for the covariates."),
        "variable": (str, "`group`, the signature's `score` in standard deviations, or a covariate."),
        "level": (str, "The group or category; empty for a number, whose ratio is per unit."),
        "reference": (str, "The group or category that it is compared with."),
        "hazard_ratio": (float, "Missing if it cannot be estimated."),
        **INTERVAL,
        "p": (float, "The Wald p-value."),
        "proportional_p": (float, "The p-value for a ratio that changes with time."),
        "note": (str, "Why there is no estimate."),
    },
)

RANDOM_SIGNATURES = Table(
    "random_signatures",
    "The test of each random signature: log-rank of its groups or, with one group, Cox of its score.",
    {
        "dataset": DATASET,
        "replicate": (int, "The random signature's number."),
        "statistic": (float, "Chi-square."),
        "p": (float, "The p-value."),
    },
)

ASSOCIATIONS = Table(
    "survival_associations",
    "Survival by each driver, finding, module and per-patient pathway score, in a Cox model of its own.",
    {
        "dataset": DATASET,
        "kind": (str, "`gene`, `finding`, `variant`, `arm`, `module` or `pathway`."),
        "collection": (str, "The pathway's collection; empty for the others."),
        "name": (str, "Its name, as in `contrasts.tsv`."),
        "patients": PATIENTS,
        "events": EVENTS,
        "hazard_ratio": (
            float,
            "Altered against unaltered, or per standard deviation of the score; missing if it has no finite"
            " estimate.",
        ),
        **INTERVAL,
        "p": (float, "The likelihood-ratio p-value."),
        "q": (float, "The false-discovery rate among all of the dataset's rows."),
        "n_altered": (float, "The patients in the model who are altered; missing for a pathway's score."),
        "adjusted_for": (str, "The covariates in the model."),
        "explained_by": (str, "The one driver gene that accounts for the effect, if there is one."),
    },
)

ASSOCIATION_CURVES = Table(
    "association_curves",
    "Kaplan-Meier curves by each driver, finding and module, read at evenly spaced times and not adjusted.",
    {
        "dataset": DATASET,
        "kind": (str, "As in `survival_associations.tsv`."),
        "name": (str, "Its name."),
        "group": (str, "`altered` or `unaltered`."),
        "time": (float, "The time. A curve ends when nobody is followed any longer."),
        "at_risk": (int, "Patients followed for at least this long."),
        "survival": (float, "The estimated share without an event."),
        **INTERVAL,
    },
)

ENDPOINTS = Table(
    "survival_endpoints",
    "What the survival associations measure.",
    {
        "dataset": DATASET,
        "endpoint": (str, "The endpoint, or the clinical column that holds its times."),
        "time_unit": (str, "The unit of all times; empty if the clinical table does not say."),
        "patients": PATIENTS,
        "events": EVENTS,
    },
)

TABLES = (
    DATASETS,
    SUBGROUPS,
    SURVIVAL,
    MEDIANS,
    CURVES,
    HAZARD_RATIOS,
    RANDOM_SIGNATURES,
    STABILITY,
    CENTROIDS,
    EXPRESSION,
    ASSOCIATIONS,
    ASSOCIATION_CURVES,
    ENDPOINTS,
)
