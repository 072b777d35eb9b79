"""Read one file of a known kind, and sum up what it holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from netpathid.inputs.cohorts import require_tumours
from netpathid.inputs.files import MEASURED, Contents, Shelf
from netpathid.inputs.genomes import Genomes
from netpathid.inputs.samples import Roster, SampleTables
from netpathid.io.annotation import read_annotation, read_cytobands
from netpathid.io.expression import read_probes
from netpathid.io.gene_sets import read_gene_list, read_gene_sets
from netpathid.io.gistic.reader import read_gistic
from netpathid.io.markers import read_germline, read_markers
from netpathid.io.networks import read_network
from netpathid.io.peaks import read_peaks
from netpathid.io.sample_lists import read_cohort_labels, read_fusion_samples, read_patients, read_sample_list
from netpathid.io.scores import read_scores
from netpathid.io.table.reader import TableSource, open_table, source_name
from netpathid.io.table.text import source_place
from netpathid.model.audit import Audit
from netpathid.model.builds import furthest_ends
from netpathid.model.options.inputs import CohortFiles, InputOptions


@dataclass(frozen=True)
class Summary:
    """A file's contents in words, its samples, those that a run would use, and whose they are."""

    contents: str
    samples: Collection[str] = ()
    used: Collection[str] = ()
    genes: Collection[str] = ()
    build: str = ""
    patients: Mapping[str, str] = field(default_factory=dict)


def summarise(
    kind: str,
    source: TableSource,
    aids: Mapping[str, TableSource],
    options: InputOptions,
    genomes: Genomes,
    tables: SampleTables,
    audit: Audit,
) -> Summary:
    if kind not in (*MEASURED, "clinical"):
        return _of_other(kind, source, genomes, audit)
    contents = Shelf(options, genomes).contents(CohortFiles.model_validate({kind: source, **aids}), audit)
    roster = Roster(contents, tables, alone=True)
    samples = roster.table(source_name(source), roster.rows, audit)
    for table in contents.clinical.values():
        audit.extend(table.audit)
    require_tumours(samples, contents)
    summary = _of_measurements(contents, source, genomes, audit)
    samples = samples[~samples["input"].isin({"sample_attributes", "fusions"} - {kind})]
    used = samples[samples["used"]]
    patients = dict(zip(used["sample"], used["patient"], strict=True))
    return replace(summary, samples=list(samples["sample"]), used=list(patients), patients=patients)


def _of_measurements(contents: Contents, source: TableSource, genomes: Genomes, audit: Audit) -> Summary:
    if (segments := contents.segments) is not None:
        build = genomes.build_of(segments.table, source_place(source), segments.label)
        fitting = " or ".join(genomes.fitting(furthest_ends(segments.table)))
        if needs := genomes.still_needed(build):
            audit.warn(source_name(source), f"A run needs {needs}.")
        chromosomes = len(segments.table["chrom"].cat.categories)
        return Summary(
            f"{len(segments.table):,} segments on {chromosomes} chromosome(s)", build=build or fitting
        )
    if (variants := contents.variants) is not None:
        text = f"{len(variants):,} variants, {variants['nonsilent'].sum():,} of them nonsilent"
        text += f"; {len(contents.fusions.rows):,} fusions" if contents.fusions else ""
        return Summary(text, genes=variants["gene"].cat.categories)
    if fusions := contents.fusions:
        rows = fusions.rows
        text = f"{len(rows):,} fusions in {rows['sample'].nunique():,} samples"
        text += "" if fusions.complete else "; it does not list who else was assayed"
        return Summary(text, genes={*rows["five"], *rows["three"]} - {""})
    if clinical := contents.clinical.get("clinical"):
        outcomes = clinical.outcomes
        text = (
            "no outcomes"
            if outcomes is None
            else f"{len(outcomes):,} outcomes, {outcomes['event'].sum():,} events"
        )
        return Summary(f"{clinical.table.shape[1]:,} columns, {text}")
    ((kind, matrix),) = contents.matrices.items()
    if kind == "alterations":
        return Summary(f"{len(matrix):,} lesions")
    return Summary(f"{matrix.count().sum():,} values", genes=matrix.index)


def _of_other(kind: str, source: TableSource, genomes: Genomes, audit: Audit) -> Summary:
    """Lists of samples, and the references."""

    def placed(text: str, table: pd.DataFrame, end: str = "end", genes: Collection[str] = ()) -> Summary:
        ends = furthest_ends(table.assign(end=table[end]))
        return Summary(text, genes=genes, build=" or ".join(genomes.fitting(ends)) if ends else "")

    match kind:
        case "samples" | "sequenced" | "copy_number_samples" | "fusion_samples":
            names = (read_fusion_samples if kind == "fusion_samples" else read_sample_list)(source)
            return Summary("a list of samples", names, names)
        case "cohort_labels":
            labels = read_cohort_labels(source)
            sizes = Counter(sorted(labels.values())).most_common()
            largest = ", ".join(f"{name} ({size:,})" for name, size in sizes[:3])
            return Summary(f"{len(sizes):,} cohorts, such as {largest}", labels, labels)
        case "patients" | "sample_attributes":
            patients = read_patients(source)
            return Summary(f"{len({*patients.values()}):,} patients", patients, patients, patients=patients)
        case "panels":
            # What a panel holds can depend on the cohort's variants, so only the table is checked.
            return Summary(f"{len(open_table(source, header=True).read_text()):,} rows")
        case "annotation":
            genes, _ = read_annotation(source, genomes.names, audit)
            return placed(f"{len(genes):,} genes or transcripts", genes, genes=genes["gene"].unique())
        case "cytobands":
            bands = read_cytobands(source, audit)
            return placed(f"{len(bands):,} bands", bands)
        case "markers":
            markers = read_markers(source, audit, genomes.chromosomes)
            return placed(f"{len(markers):,} markers", markers, "position")
        case "germline":
            listed, regions = read_germline(source, audit, genomes.chromosomes)
            return placed(f"{len(listed):,} markers" if listed else f"{len(regions):,} regions", regions)
        case "peaks" | "gistic":
            peaks = (read_peaks if kind == "peaks" else read_gistic)(source, audit, genomes.chromosomes)
            return (
                Summary("no peaks") if peaks is None else placed(f"{len(peaks):,} peaks", peaks, "wide_end")
            )
        case "network":
            network = read_network(source, genomes.names, audit)
            return Summary(f"{network.adjacency.nnz // 2:,} edges", genes=network.genes)
        case "gene_sets":
            members = read_gene_sets(source, genomes.names, audit).members
            return Summary(f"{len(members):,} sets", genes=set().union(*members.values()))
        case "scores":
            scores = read_scores(source, genomes.names, audit)
            return Summary(f"{scores.shape[1]:,} column(s) of scores", genes=scores.index)
        case "probes":
            return Summary(f"{len(read_probes(source)):,} probes")
    return Summary("a list of genes", genes=read_gene_list(source, genomes.names, audit))
