"""A finished study, brought back from its results folder and from whichever inputs are still there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd

from netpathid.inputs.checked import Inputs
from netpathid.inputs.platform import read_platform
from netpathid.inputs.reading import read_inputs
from netpathid.io.manifest import IN_MEMORY, is_unchanged
from netpathid.model.audit import Audit
from netpathid.model.cohort import Cohort, Mutations
from netpathid.model.errors import InputError
from netpathid.model.gene_order import GeneOrder
from netpathid.model.gene_sets import GeneSets
from netpathid.model.genome import Genome
from netpathid.model.known import Known
from netpathid.model.loci import COPY_NUMBER, Loci, with_background
from netpathid.model.network import Network
from netpathid.model.options.inputs import CohortFiles
from netpathid.model.options.peaks import PeakOptions
from netpathid.model.options.study import Study
from netpathid.model.platform import Platform
from netpathid.model.results import Results
from netpathid.numerics.workers import Workers
from netpathid.pathways.baselines import Membership
from netpathid.pathways.scoring import Scorer
from netpathid.peaks.cohort import find_cohort_peaks
from netpathid.peaks.copy_number import CopyNumber
from netpathid.reference.builtin import BUILDS
from netpathid.report.lookup import rows

# These files hold copy number, or decide which of its samples are used.
_COPY_NUMBER_FILES = ("segments", "copy_number", "gistic")
_SAMPLE_FILES = ("samples", "sample_attributes", "clinical")


class NotPossible(Exception):
    """A part of the validation does not apply to a study, or needs an input that is gone. It says why."""


@dataclass
class Outcome:
    """What a part of the validation found: in a sentence, and as rows for the tables.

    The controls also hand on their `control_curves` of known cancer genes.
    """

    text: str
    tables: dict[str, pd.DataFrame]
    control_curves: list[pd.DataFrame] = field(default_factory=list)


def score_cohorts(scorer: Scorer, cohorts: Mapping[str, Loci], seed: int) -> pd.DataFrame:
    """The table `pathways`, without the explanations."""
    tables = [scorer.test(loci, seed).assign(cohort=name) for name, loci in cohorts.items()]
    return pd.concat(tables, ignore_index=True)


@dataclass
class FinishedStudy:
    """Each part is restored when first needed, and raises `NotPossible` if it cannot be."""

    results: Results
    folder: Path
    study: Study
    workers: Workers

    @cached_property
    def cohorts(self) -> list[str]:
        """Those whose pathways were tested."""
        return sorted(self.results.pathways["cohort"].unique())

    @cached_property
    def membership(self) -> Membership:
        genes = rows(self.results, "genes", cohort=self.cohorts[0])
        # Earlier releases list all of the network among the genes, and not among the edges.
        linked = {*genes.loc[genes["on_network"], "gene"], *self.results.network_edges.to_numpy().ravel()}
        return Membership.from_table(self.results.pathway_members, linked - {""})

    @cached_property
    def references(self) -> Inputs:
        self._require([self.study.inputs.annotation, self.study.inputs.cytobands])
        return Inputs(self.study, {}, Audit())

    @cached_property
    def network(self) -> Network:
        self._require([self.study.inputs.network])
        return self.references.network

    @cached_property
    def tested_sets(self) -> list[GeneSets]:
        """The gene sets as saved: only their members on the study's network."""
        return [
            GeneSets(str(name), {row.pathway: tuple(row.genes.split(",")) for row in sets.itertuples()})
            for name, sets in self.results.pathway_members.groupby("collection")
        ]

    @cached_property
    def whole_sets(self) -> list[GeneSets]:
        self._require(self.study.inputs.gene_sets)
        return self.references.collections

    @cached_property
    def scorer(self) -> Scorer:
        """The study's own test, with its nulls tabulated so that jobs need not each do so."""
        # Nothing is explained here, so no gene's effects are kept: they are by far its largest part.
        scorer = Scorer(
            self.network, self.tested_sets, self.study.pathways, self.workers.threads, pd.Index([])
        )
        if self.study.pathways.pathway_test == "relocate":
            for loci in self.loci.values():
                if loci.order is not None:
                    scorer.relocation(loci.order)
        return scorer

    @cached_property
    def loci(self) -> dict[str, Loci]:
        return {name: restore_loci(self.results, name, self._genomes.get(name)) for name in self.cohorts}

    @cached_property
    def saved_copy_numbers(self) -> dict[str, CopyNumber]:
        """The peaks and arms as saved, without the patients' values."""
        saved = {}
        for name, genome in self._genomes.items():
            chromosomes, peaks, arms = (
                rows(self.results, table, cohort=name) for table in ("chromosomes", "peaks", "arms")
            )
            saved[name] = CopyNumber(name, genome, tuple(chromosomes["chrom"]), peaks, arms)
        return saved

    @cached_property
    def _genomes(self) -> dict[str, Genome]:
        """The genome of each cohort that has copy number."""
        genomes = {}
        for name in self.cohorts:
            if len(saved := rows(self.results, "chromosomes", cohort=name)):
                build = saved["genome"].iloc[0] if saved["genome"].iloc[0] in BUILDS else None
                ends = saved.assign(end=saved["length"])
                genomes[name] = self.references.genomes.for_coordinates(ends, self.folder, Audit(), build)
                if rows(self.results, "genome_scores", cohort=name)["score"].isna().all():
                    genomes[name] = self._on_panels(genomes[name], name)
        return genomes

    def _on_panels(self, genome: Genome, cohort: str) -> Genome:
        """Peaks of gene-level calls on a panel move among its genes only."""
        panels, assays = (rows(self.results, table, cohort=cohort) for table in ("panels", "assays"))
        listed = panels.loc[panels["data"] == COPY_NUMBER, "genes"]
        if listed.empty or "" in set(assays.loc[assays["data"] == COPY_NUMBER, "panel"]):
            return genome
        genes = genome.genes[genome.genes["gene"].isin(",".join(listed).split(","))]
        return replace(genome, genes=genes.reset_index(drop=True))

    def require_copy_number(self) -> None:
        if "peaks" not in self.results:
            raise NotPossible("The study has no copy number.")

    def require_called_peaks(self) -> None:
        self.require_copy_number()
        if self.study.peaks.peaks is not None or any(own.gistic for own in self.study.cohorts.values()):
            raise NotPossible("The study's peaks were given, and not called from segments.")

    @cached_property
    def segments(self) -> Inputs:
        """The cohorts with their copy number, read again."""
        cohorts = {
            name: CohortFiles(**{kind: getattr(files, kind) for kind in _COPY_NUMBER_FILES + _SAMPLE_FILES})
            for name, files in self.study.cohorts.items()
            if any(getattr(files, kind) is not None for kind in _COPY_NUMBER_FILES)
        }
        shared = self.study.inputs.model_copy(update={"network": None})
        for options in (*cohorts.values(), shared, self.study.peaks):
            self._require(dict(options).values())
        return read_inputs(self.study.model_copy(update={"cohorts": cohorts}), self.workers)

    @cached_property
    def known(self) -> Known:
        self._require(dict(self.study.drivers).values())
        return self.references.known

    @cached_property
    def mutations(self) -> dict[str, Mutations | None]:
        """Each cohort's variants, read again."""
        if not any(files.mutations for files in self.study.cohorts.values()):
            return {}
        for options in (*self.study.cohorts.values(), self.study.inputs):
            self._require(dict(options).values())
        return {name: own.mutations for name, own in read_inputs(self.study, self.workers).cohorts.items()}

    def call_peaks(self, step: str, **changes: Any) -> dict[str, CopyNumber]:
        """Call the peaks again with other options, showing the progress under the name `step`."""
        options = self.study.peaks.model_copy(update=changes)
        platform = read_platform(options, Audit(), self.segments.genomes.chromosomes)
        cohorts = [
            own for name, own in self.segments.cohorts.items() if name in self.cohorts and own.has_peaks
        ]
        found = self.workers.map(step, partial(_try_peaks, options, platform, self.study.run.seed), cohorts)
        return {own.cohort: own for own in found if own is not None}

    def _require(self, sources: Iterable[Any]) -> None:
        for source in sources:
            # Among the sources are options, and names of built-in references.
            if isinstance(source, Path) and not is_unchanged(source, self.results.manifest, self.folder):
                if source.name == IN_MEMORY:
                    raise NotPossible("It needs an input that was a DataFrame, and so cannot be read again.")
                raise NotPossible(f"It needs {source.name}, which is gone or has changed.")


def _try_peaks(options: PeakOptions, platform: Platform, seed: int, cohort: Cohort) -> CopyNumber | None:
    try:
        return find_cohort_peaks(cohort, options, platform, seed, 1, Audit()).copy_number
    except InputError:
        return None


def restore_loci(results: Results, cohort: str, genome: Genome | None) -> Loci:
    """A cohort's loci from saved tables. The genome is needed if it has peaks."""
    seeds, regions, background, chromosomes = (
        rows(results, table, cohort=cohort).drop(columns="cohort").reset_index(drop=True)
        for table in ("seeds", "loci", "background_genes", "chromosomes")
    )
    weights = with_background(seeds, background)
    files = results.manifest["study"]["cohorts"].get(cohort, {})
    relabelled = pd.DataFrame() if files.get("expression") and not files.get("scores") else None
    if genome is None or regions.empty:
        return Loci(weights, relabelled=relabelled)
    return Loci(weights, regions, GeneOrder(genome, chromosomes["chrom"]), relabelled)
