"""Tables of the findings."""

from netpathid.model.tables.declaration import COHORT, Column, Table
from netpathid.model.tables.drivers import GENE, KNOWN, N_ALTERED, N_ASSAYED

_FINDING: Column = (int, "The finding's rank in its cohort, from 1.")

FINDINGS = Table(
    "findings",
    "The few processes that explain a cohort's drivers and loci, in rank order.",
    {
        "cohort": COHORT,
        "finding": _FINDING,
        "name": (str, "The process. It is unique in a cohort, and the same in every cohort that has it."),
        "source": (str, "The collection that it comes from, such as `core`; or `network` or `driver`."),
        "genes": (str, "The genes through which it is altered, the most often altered first."),
        "n_altered": (int, "The patients with a driver event in any of them."),
        "n_patients": (int, "As in `shares.tsv`; 0 without data by patient."),
        "known": (bool, "Whether it is a core cancer pathway, or most of its genes are known drivers."),
        "q": (float, "The false-discovery rate of its own test, or of its best driver if less."),
        "support": (str, "What speaks for it, in words."),
    },
    on_top=True,
)

FINDING_GENES = Table(
    "finding_genes",
    "Each finding's genes, with a row for each kind of alteration.",
    {
        "cohort": COHORT,
        "finding": _FINDING,
        "gene": GENE,
        "kind": (str, "As in `alterations.tsv`; for gene scores, `up`, `down` or `altered`."),
        "n_altered": N_ALTERED,
        "n_assayed": N_ASSAYED,
        "known": KNOWN,
        "member": (bool, "Whether it is in the finding's gene set, and not only next to it in the network."),
    },
)

TABLES = (FINDINGS, FINDING_GENES)
