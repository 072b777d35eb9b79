"""Tables of the peaks stage."""

from netpathid.model.tables.declaration import COHORT, Column, Table
from netpathid.model.tables.drivers import PATIENT

_DIRECTION: Column = (str, "`gain` or `loss`.")
_CHROM: Column = (str, "The chromosome.")

PEAKS = Table(
    "peaks",
    "Recurrent focal gains and losses: gains first, each in genome order. Limits are as GISTIC2 prints them.",
    {
        "cohort": COHORT,
        "peak": (str, "A name that is unique in the cohort, such as `gain_7p11.2`."),
        "direction": _DIRECTION,
        "chrom": _CHROM,
        "cytoband": (str, "The band at the peak's centre, such as `7p11.2`."),
        "peak_start": (int, "The first base of the peak's summit."),
        "peak_end": (int, "The last base of the peak's summit."),
        "wide_start": (int, "The first base of the wide peak, which is likely to hold the target."),
        "wide_end": (int, "The last base of the wide peak."),
        "q": (float, "The false-discovery rate at the summit, never below 1e-300; missing if not given."),
        "residual_q": (float, "The same, counting only this peak's share of the changes that others cover."),
        "minus_log10_q": (float, "-log10 of q, with no upper limit."),
        "amplitude": (
            float,
            "The size of the gain or loss, as a centred and capped log2 ratio, averaged over all patients"
            " (those without it count as 0), at the place in the summit where that is greatest. Missing for"
            " given peaks that come with neither amplitudes nor segments.",
        ),
        "frequency": (float, "The largest share of patients with the gain or loss at a place in the summit."),
        "arm_wide": (bool, "Whether the wide peak covers 90% of an arm or more, and so points to no gene."),
        "nearest": (bool, "Whether the wide peak holds no gene, so that `genes` names the nearest."),
        "n_genes": (int, "The number of genes in `genes`."),
        "genes": (str, "The wide peak's genes, in genome order."),
        "target": (str, "The driver genes that it aims at, likeliest first; empty if none can be named."),
        "flag": (
            str,
            "`germline`, `fragile` or `arm end` for a peak that recurs without selection and is not used.",
        ),
    },
    on_top=True,
)

ARMS = Table(
    "arms",
    "Gains and losses of whole chromosome arms, against the rate that the arm's number of genes predicts.",
    {
        "cohort": COHORT,
        "arm": (str, "The arm, such as `7p`."),
        "direction": _DIRECTION,
        "chrom": _CHROM,
        "start": (int, "The arm's first base."),
        "end": (int, "The arm's last base."),
        "n_genes": (int, "The genes on the arm; transcripts, if the annotation lists those."),
        "frequency": (float, "The share of patients with the change."),
        "frequency_score": (float, "The same, among patients without the opposite change."),
        "expected": (float, "The frequency score that the number of genes predicts."),
        "amplitude": (float, "As for peaks: the mean size over all patients, as a log2 ratio."),
        "z": (float, "The standardised excess of patients with the change."),
        "q": (float, "The false-discovery rate among the cohort's arms, in this direction."),
        "significant": (
            bool,
            "Whether q is at most 0.05 (as published: `peak_q`) and the opposite is rarer.",
        ),
    },
    on_top=True,
)

ARM_CALLS = Table(
    "arm_calls",
    "Each patient's call on the arms that are significant in the cohort, where they have data.",
    {
        "cohort": COHORT,
        "arm": (str, "The arm."),
        "patient": PATIENT,
        "call": (str, "`gain`, `loss` or `none`."),
    },
)

GENOME_SCORES = Table(
    "genome_scores",
    "Scores along the genome, for drawing: about 1,500 bins per cohort and direction, each with its maxima.",
    {
        "cohort": COHORT,
        "direction": _DIRECTION,
        "chrom": _CHROM,
        "start": (int, "The bin's first base."),
        "end": (int, "The bin's last base."),
        "score": (float, "The G-score of focal changes; missing where the peaks were given."),
        "minus_log10_q": (float, "-log10 of its q-value; missing where the peaks were given."),
        "frequency": (float, "The share of patients with the change, focal or broad."),
    },
)

CHROMOSOMES = Table(
    "chromosomes",
    "The chromosomes that were analysed, in genome order.",
    {
        "cohort": COHORT,
        "genome": (str, "The build, or the name of your annotation."),
        "chrom": _CHROM,
        "length": (int, "Its length in bases."),
        "centromere": (int, "The last base of its p arm, or 0."),
    },
)

TABLES = (PEAKS, ARMS, ARM_CALLS, GENOME_SCORES, CHROMOSOMES)
