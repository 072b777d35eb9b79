"""Tables of drivers, and of who is altered."""

from netpathid.model.tables.declaration import COHORT, Column, Table

GENE: Column = (str, "The gene.")
KIND: Column = (str, "`mutation`, `gain`, `loss` or `fusion`; `altered` in a ready matrix.")
PATIENT: Column = (str, "The patient, as `samples.tsv` names them.")
KNOWN: Column = (bool, "Whether the gene is among the known genes, and so was favoured beforehand.")
N_ALTERED: Column = (int, "The patients who have this alteration, from `alterations.tsv`.")
N_ASSAYED: Column = (int, "The patients in whom it could have been seen.")
PER_MEGABASE: Column = (float, "The patient's protein-changing variants per megabase sequenced.")
HYPERMUTATED: Column = (bool, "Whether `per_megabase` is clearly above 12.")
_DATA: Column = (str, "The kind of data, such as `mutations`, `copy number` or `fusions`.")

DRIVERS = Table(
    "drivers",
    "Each gene and kind of alteration with any support: drivers first, the most often altered at the top.",
    {
        "cohort": COHORT,
        "gene": GENE,
        "kind": KIND,
        "q": (float, "The false-discovery rate of the gene's mutations, fusions or peak."),
        "confidence": (float, "From 0 to 1: the chance that the gene is its peak's target, or else 1 - q."),
        "driver": (bool, "Whether it is called."),
        "known": KNOWN,
        "n_altered": N_ALTERED,
        "n_assayed": N_ASSAYED,
        "peak": (str, "The peak that points to it, if any."),
        "role": (str, "For a known gene: `oncogene`, `suppressor` or `either`."),
        "support": (str, "What speaks for it, in words."),
    },
    on_top=True,
)

ALTERATIONS = Table(
    "alterations",
    "Every driver event in a known or newly found gene, whether or not that gene is significant here.",
    {
        "cohort": COHORT,
        "patient": PATIENT,
        "gene": GENE,
        "kind": KIND,
        "detail": (
            str,
            "`amplification`, `deep deletion`, or each variant's class and any protein change, most severe"
            " first, as in `Missense_Mutation p.R175H`; for a fusion, its genes.",
        ),
        "variant": (str, "Each allele, such as `G12C` or `exon 19`; for a fusion, the partner gene."),
        "evidence": (str, "Why it counts as a driver."),
    },
    on_top=True,
)

UNKNOWN_SIGNIFICANCE = Table(
    "unknown_significance",
    "The other changes in those genes. They are in no share.",
    {name: column for name, column in ALTERATIONS.columns.items() if name != "evidence"},
)

ASSAYS = Table(
    "assays",
    "Who was examined by each kind of data: the denominators of every share.",
    {
        "cohort": COHORT,
        "patient": PATIENT,
        "data": _DATA,
        "kinds": (str, "The kinds of alteration that it can see."),
        "panel": (str, "The patient's gene panel; empty if every gene was assayed."),
        "burden": (float, "Their protein-changing variants, or the share of their genome that is altered."),
        "per_megabase": PER_MEGABASE,
        "hypermutated": HYPERMUTATED,
    },
)

PANELS = Table(
    "panels",
    "The genes of each panel, as given or as recognised from the data.",
    {"cohort": COHORT, "data": _DATA, "panel": (str, "The panel."), "genes": (str, "Its genes.")},
)

SHARES = Table(
    "shares",
    "The one share of each altered gene and process, whether or not it is a driver or a finding here.",
    {
        "cohort": COHORT,
        "feature": (str, "The gene, or the process or finding."),
        "kind": (str, "`gene` or `finding`."),
        "n_altered": (int, "The patients with a driver event in it."),
        "n_patients": (int, "The patients who had each assay that shows such an event in anyone."),
        "genes": (str, "The genes that count."),
    },
)

TABLES = (DRIVERS, ALTERATIONS, UNKNOWN_SIGNIFICANCE, SHARES, ASSAYS, PANELS)
