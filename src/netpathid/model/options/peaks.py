"""Options of the peaks stage."""

from typing import ClassVar, Literal

from pydantic import Field

from netpathid.model.options.base import Options, Source

Centring = Literal["median", "mean", "none"]
Collapse = Literal["mean", "median", "min", "max", "extreme"]


class PeakOptions(Options):
    """How recurrent gains and losses are found. GISTIC2's name for an option is in brackets."""

    paper: ClassVar = {
        "join_size": 8,
        "broad_length": 0.98,
        "confidence": 0.75,
        "gene_level": False,
        "arm_peel": False,
        "gene_collapse": "mean",
        "chromosome_x": False,
        "fewest_tumours": 2,
        "allow_for_noise": False,
    }

    peaks: Source | None = None
    """Use these peaks and call none: a table with `cohort direction chrom wide_start wide_end`."""
    gain_threshold: float = Field(0.1, ge=0, allow_inf_nan=False)
    """The least change, in copies and not log2, that counts as a gain (`-ta`)."""
    loss_threshold: float = Field(0.1, ge=0, lt=2)
    """The least change, in copies and not log2, that counts as a loss (`-td`)."""
    peak_q: float = Field(0.25, gt=0, le=1)
    """The largest q-value of a peak (`-qvt`)."""
    confidence: float = Field(0.99, gt=0, lt=1)
    """The confidence with which a wide peak holds its target (`-conf`)."""
    broad_length: float = Field(0.7, gt=0, allow_inf_nan=False)
    """The length, in chromosome arms, from which a change is broad and makes no peak (`-brlen`)."""
    gene_level: bool = True
    """Score losses by gene, so that deletions of different parts of one gene add up (`-genegistic`)."""
    arm_peel: bool = True
    """Let a peak claim a sample's other changes on the same arm, for fewer side peaks (`-armpeel`)."""
    arbitration: bool = True
    """Share a change among the peaks that it covers, instead of giving it to the highest (`-arb`)."""
    wide_peaks: Literal["robust", "loo"] = "robust"
    """Find wide peaks from the background's fluctuation, or by leaving out one sample (`-peaktype`)."""
    join_size: int = Field(4, ge=0, le=1_000_000)
    """Segments of at most so many markers are joined to a neighbour (`-js`)."""
    cap: float = Field(1.5, gt=0)
    """Log2 ratios are clipped to plus or minus this; `inf` for no cap (`-cap`)."""
    centring: Centring = "median"
    """What is subtracted from each sample's log2 ratios (`-scent`)."""
    max_segments: int = Field(2500, ge=1)
    """Samples with more segments than this are left out as noisy (`-maxseg`)."""
    fewest_tumours: int = Field(10, ge=2)
    """A smaller cohort is described, and not tested for peaks or arms. For `netpathid peaks`: 2."""
    chromosome_x: bool = True
    """Analyse X, against each sample's own X, so that sex makes no difference."""
    sex_chromosomes: bool = False
    """Analyse X and Y too, with no correction for sex (`-rx 0`)."""
    markers: Source | None = None
    """The platform's markers: name, chromosome and position (`-mk`). Default: evenly spaced ones."""
    marker_spacing: int = Field(10_000, ge=500, le=50_000)
    """The largest distance between markers, in bases, when there is no marker file (`-maxspace`)."""
    germline: Source | None = None
    """Germline copy-number variants to leave out, as marker names or as regions (`-cnv`)."""
    gene_collapse: Collapse = "extreme"
    """How the markers of a gene give its one value in a sample (`-gcm`)."""
    two_sided_arms: bool = False
    """Also test whether an arm is altered less often than expected (`-twoside`)."""
    allow_for_noise: bool = True
    """Take a gene panel's peaks from its genes' calls; call no arm within noise, and no shallow gene."""
    gistic_rules: bool = False
    """Follow GISTIC2 where it loses data: a region that one sample lacks is dropped for all, and a chromosome
    with fewer markers than some gene turns gene-level scoring off."""
    gistic_files: bool = False
    """Also write GISTIC2's own output files, to `gistic/<cohort>/` in the results folder."""

    @property
    def own_x(self) -> bool:
        """Whether each sample's X is measured from its own median."""
        return self.chromosome_x and not self.sex_chromosomes

    @property
    def left_out(self) -> list[str]:
        """The chromosomes that are not analysed."""
        return [] if self.sex_chromosomes else ["Y"] if self.chromosome_x else ["X", "Y"]
