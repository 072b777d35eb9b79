"""Everything that is known about one cohort, read and checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from netpathid.model.genome import Genome
from netpathid.model.panels import Panels
from netpathid.model.segments import Segments


@dataclass(frozen=True, eq=False)
class Mutations:
    """Somatic variants, each counted once.

    Attributes
    ----------
    variants
        `patient`, `gene`, `effect` (a MAF class such as `Missense_Mutation`), `nonsilent` (alters the
        protein) and `synonymous` (coding, and does not). Variants outside the coding sequence are neither.
        Then `chrom position ref alt`, `change` (such as `p.R175H`) and the `codon` at which it starts; where
        the file lacks them, the text is "" and the numbers are NaN. `verdict` is `driver` or `passenger`
        where the user's own annotation says so, or "". Text columns are categorical.
    patients
        Everyone who was sequenced, sorted, with or without a variant.
    panels
        Those of the patients who were sequenced on one. The others were assayed in every gene.
    listed
        Whether `patients` come from a list. If not, anyone without a variant is missing from them.
    """

    variants: pd.DataFrame
    patients: pd.Index
    panels: Panels | None = None
    listed: bool = False


@dataclass(frozen=True, eq=False)
class Fusions:
    """Fusions and other breaks in genes, each counted once.

    Attributes
    ----------
    rows
        `patient`, and the genes at the `five` and `three` prime ends, all as text. One is "" if the break
        leads outside any gene, and both are the same within one gene. Then whether the file tells the ends
        apart, `ordered`; the `frame` (`in`, `out`, "", or `none` if the break can join no two proteins);
        whether it was seen in `dna`; and a `verdict`, as for mutations.
    patients
        Everyone who was assayed, sorted, with or without a fusion.
    """

    rows: pd.DataFrame
    patients: pd.Index


@dataclass(frozen=True, eq=False)
class Cohort:
    """One tumour per patient, with gene names matched. Tables are keyed by patient and sorted on both axes.

    Attributes
    ----------
    samples
        The cohort's rows of `samples.tsv`: which patient each sample of each input belongs to.
    genome
        The build of the segments or peaks; for other inputs, the genome that places their genes.
    segments
        Under the samples' own names, which `sample_patients` translates.
    peaks
        Those that the user gave, with the set of genes `listed` for each; None if they are to be called.
    matrices
        Each kind of data that comes as genes by patients, by its field in `CohortFiles`; NaN where it was
        not assayed. Genes without a row were not assayed either.
    clinical
        Patients by the file's own columns, numeric where they can be.
    outcomes
        `time` and `event` by patient, with `attrs` `unit` and `endpoint`; None if no clinical table has any.
    scores
        A score per measured gene: the farther from 0, the stronger.
    """

    name: str
    samples: pd.DataFrame
    genome: Genome
    segments: Segments | None = None
    mutations: Mutations | None = None
    matrices: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    clinical: pd.DataFrame | None = None
    outcomes: pd.DataFrame | None = None
    scores: pd.Series | None = None
    peaks: pd.DataFrame | None = None
    fusions: Fusions | None = None

    @property
    def copy_number(self) -> pd.DataFrame | None:
        """Calls from -2 to 2."""
        return self.matrices.get("copy_number")

    @property
    def alterations(self) -> pd.DataFrame | None:
        """0 or 1, with rows named as in the file."""
        return self.matrices.get("alterations")

    @property
    def expression(self) -> pd.DataFrame | None:
        """On a log scale."""
        return self.matrices.get("expression")

    @property
    def has_peaks(self) -> bool:
        """Whether it has peaks, or the segments to call them from."""
        return self.peaks is not None or self.segments is not None

    @property
    def has_copy_number(self) -> bool:
        """Whether it has peaks, segments or gene-level calls."""
        return self.has_peaks or self.copy_number is not None

    @property
    def has_evidence(self) -> bool:
        """Whether any of its data can be tested for pathways."""
        return self.has_peaks or self.scores is not None or bool(self.assayed_by - {"alterations"})

    @property
    def has_alterations(self) -> bool:
        """Whether it has anything to find pathways or modules in."""
        return self.has_evidence or self.alterations is not None

    @property
    def assayed_by(self) -> set[str]:
        """The inputs that show who is altered."""
        given = {"segments": self.segments, "mutations": self.mutations, "fusions": self.fusions}
        return {input for input, data in given.items() if data is not None} | self.matrices.keys() - {
            "expression"
        }

    @property
    def assayed(self) -> pd.Index:
        """The patients who were examined for any kind of alteration."""
        used = self.samples["used"] & self.samples["input"].isin(self.assayed_by)
        return pd.Index(self.samples.loc[used, "patient"].unique())

    def sample_patients(self, input: str) -> pd.Series:
        """The patient of each sample that is used from one input, such as `segments`, indexed by sample."""
        used = self.samples[(self.samples["input"] == input) & self.samples["used"]]
        return used.set_index("sample")["patient"]
