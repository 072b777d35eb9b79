"""Tables of the modules stage."""

from netpathid.model.tables.declaration import COHORT, Column, Table
from netpathid.model.tables.drivers import PATIENT

_MODULE: Column = (str, "The module's name: `M1` is the cohort's strongest.")
_EVENT: Column = (str, "The lesion's name, as in `events.tsv`.")
_EXPECTED: Column = (float, "The coverage expected if the lesions were independent within strata.")

EVENTS = Table(
    "events",
    "The lesions that were tested for exclusivity, most frequent first.",
    {
        "cohort": COHORT,
        "event": (str, "The lesion's name: its naming gene, or its name in a ready matrix."),
        "kind": (str, "The kinds of its events, as in `alterations.tsv`."),
        "gene": (str, "The naming gene; empty if the name is no gene."),
        "genes": (str, "The naming gene, and the neighbours that are altered in nearly the same patients."),
        "chrom": (str, "The naming gene's chromosome, if known."),
        "altered": (int, "The patients who have the lesion, of those assayed."),
        "assayed": (int, "The patients who had each assay that shows it in anyone, as in `shares.tsv`."),
    },
)

PAIRS = Table(
    "pairs",
    "Every pair of lesions, tested once for exclusivity and once for co-occurrence; strongest first.",
    {
        "cohort": COHORT,
        "event_a": (str, "The lesion whose name sorts first."),
        "event_b": (str, "The other lesion."),
        "kind": (str, "The test: `exclusive` or `co-occurring`."),
        "p": (float, "The one-sided exact p. Sharing an amplicon or deletion is no co-occurrence."),
        "q": (float, "The discrete Benjamini-Hochberg q, within cohort and kind."),
        "overlap": (int, "The patients who have both lesions."),
        "expected": (float, "The overlap expected if the lesions were independent within strata."),
        "coverage": (int, "The patients who have either lesion, of those assayed for both."),
        "exclusive_degree": (float, "The paper's |A∪B| / (|A| + |B|)."),
        "coverage_degree": (float, "The paper's |A∪B| / patients."),
        "weight_degree": (float, "The paper's 1 − |A∩B| / min(|A|, |B|)."),
    },
    on_top=True,
)

MODULES = Table(
    "modules",
    "Sets of lesions that avoid each other, strongest first.",
    {
        "cohort": COHORT,
        "module": _MODULE,
        "events": (str, "Its lesions, most frequent first."),
        "genes": (str, "All genes of its lesions."),
        "coverage": (int, "Those of `patients` who are altered in at least one of the lesions."),
        "p": (float, "The exact chance of at least this coverage. It is not corrected for the search."),
        "q": (float, "The permutation FDR of its best clique; missing for the published method."),
        "size": (int, "The number of lesions."),
        "expected": _EXPECTED,
        "exclusive": (int, "The patients altered in exactly one of the lesions."),
        "patients": (int, "The patients who were assayed for all the lesions."),
        "fraction": (float, "`coverage` over `patients`."),
        "cliques": (int, "The number of cliques that were merged into it."),
        "expression_links": (int, "The links from one of its lesions to the expression of another's gene."),
        "pathway": (str, "The known pathway that it is most enriched in, if any has q <= 0.05."),
    },
    on_top=True,
)

MODULE_EVENTS = Table(
    "module_events",
    "Each module's lesions, most frequent first.",
    {
        "cohort": COHORT,
        "module": _MODULE,
        "event": _EVENT,
        "altered": (int, "The patients who have the lesion."),
        "alone": (int, "Those of them who have no other lesion of the module."),
        "p": (float, "The exact p of its exclusivity with the rest of the module, uncorrected."),
    },
)

MODULE_EDGES = Table(
    "module_edges",
    "The edges of the searched network that lie within each module.",
    {
        "cohort": COHORT,
        "module": _MODULE,
        "event_a": (str, "One end; for an expression edge, the altered lesion."),
        "event_b": (str, "The other end; for an expression edge, the one whose gene's expression differs."),
        "kind": (str, "`exclusive` or `expression`."),
        "p": (float, "The edge's p in `pairs.tsv` or `expression_links.tsv`."),
    },
)

MODULE_PATIENTS = Table(
    "module_patients",
    "Every analysed patient's status in every module.",
    {
        "cohort": COHORT,
        "module": _MODULE,
        "patient": PATIENT,
        "status": (str, "`altered` or `unaltered`; `not assayed` if any of its lesions was not."),
        "events": (str, "The module's lesions that the patient has."),
    },
)

MODULE_ALTERATIONS = Table(
    "module_alterations",
    "The cells of the modules' oncoprints. A patient with no row for a lesion is unaltered in it.",
    {
        "cohort": COHORT,
        "event": _EVENT,
        "patient": PATIENT,
        "alteration": (str, "The kinds of the patient's events in it, or `not assayed`."),
    },
)

EXPRESSION_LINKS = Table(
    "expression_links",
    "Each lesion against the expression of each other lesion's naming gene; strongest first.",
    {
        "cohort": COHORT,
        "event": (str, "The altered lesion."),
        "target": (str, "The lesion whose naming gene is measured."),
        "gene": (str, "That gene."),
        "effect": (float, "The shift in altered patients, in SD; if `published`, connectivity per patient."),
        "p": (float, "The two-sided p of the regression; missing for the published method."),
        "q": (float, "Its Benjamini-Hochberg q within the cohort."),
        "linked": (bool, "Whether the two lesions are joined by an expression edge."),
    },
)

MODULE_PATHWAYS = Table(
    "module_pathways",
    "The ten known pathways most enriched in each module's naming genes, of those with two or more.",
    {
        "cohort": COHORT,
        "module": _MODULE,
        "collection": (str, "The collection's name."),
        "pathway": (str, "The set's name in its file."),
        "size": (int, "The genes in the set."),
        "genes": (str, "The module's naming genes in the set."),
        "p": (float, "The hypergeometric p, against all genes of the collection."),
        "q": (float, "Its Benjamini-Hochberg q within module and collection."),
    },
)

MODULE_LABELS = Table(
    "module_labels",
    "How being altered in a module relates to clinical labels.",
    {
        "cohort": COHORT,
        "module": _MODULE,
        "label": (str, "The clinical column."),
        "value": (str, "One of its values, set against the rest; a numeric column is cut at its median."),
        "patients": (int, "The patients with this value."),
        "fraction": (float, "The share of them who are altered in the module."),
        "other_fraction": (float, "The same share among patients with another value."),
        "p": (float, "Twice the smaller tail of Fisher's exact test."),
        "q": (float, "Its Benjamini-Hochberg q within the cohort."),
    },
)

SET_TESTS = Table(
    "set_tests",
    "The exclusivity of the sets given as `test_sets`; strongest first.",
    {
        "cohort": COHORT,
        "collection": (str, "The collection's name."),
        "set": (str, "The set's name in its file."),
        "events": (str, "Its altered members, however rare. Neighbours altered together are one lesion."),
        "coverage": (int, "The patients altered in at least one of the lesions."),
        "expected": _EXPECTED,
        "p": (float, "The exact chance of at least this coverage; missing with fewer than two lesions."),
        "q": (float, "Its Benjamini-Hochberg q within cohort and collection."),
    },
)

MODULE_COUNTS = Table(
    "module_counts",
    "The size of the search.",
    {
        "cohort": COHORT,
        "quantity": (str, "What is counted, such as `patients analysed` or `modules in shuffled data`."),
        "count": (int, "How many."),
    },
)

TABLES = (
    MODULES,
    PAIRS,
    EVENTS,
    MODULE_EVENTS,
    MODULE_EDGES,
    MODULE_PATIENTS,
    MODULE_ALTERATIONS,
    EXPRESSION_LINKS,
    MODULE_PATHWAYS,
    MODULE_LABELS,
    SET_TESTS,
    MODULE_COUNTS,
)
