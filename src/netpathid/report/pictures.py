"""Which figures a report has, their captions, and the files in figures/."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from netpathid.io.file_names import file_name
from netpathid.model.results import Results
from netpathid.report.figures import (
    findings,
    forest,
    genome,
    lollipop,
    maps,
    network,
    oncoplot,
    survival,
    validation,
)
from netpathid.report.figures.scene import Scene
from netpathid.report.figures.style import PAGE
from netpathid.report.figures.svg import write_svg
from netpathid.report.lookup import are_candidates, records, rows, split
from netpathid.report.networks import chosen_pathways, edges_among
from netpathid.report.questions.patients import Patients
from netpathid.report.questions.words import EFFECTS

# The page has every gene's, finding's and module's picture; figures/ has the first few, and each candidate's.
MOST_SAVED, MOST_COLLECTIONS = 3, 6

CAPTIONS = {
    "oncoplot": "Each column is a patient.",
    "lollipop": "Oncogenes tend to be hit at a few codons, and suppressors to be truncated anywhere. The"
    " axis ends near the protein's end, as estimated from TCGA's variants.",
    "finding_network": "A gene that is altered in two ways has both colours.",
    "contrasts": "The adjusted odds ratio allows for each patient's passengers or, for an arm, aneuploidy."
    " The plain one is that of the bars.",
    "tcga": "Only the genes and kinds of alteration that both sides assayed are counted.",
    "genome": "Dots are peaks, and full colour is significant. Italic names are targets; a gene in brackets"
    " merely lies in its peak. G-scores and q-values are on a square-root scale.",
    "outcomes": "A ratio above 1 means earlier events. Lines are 95% intervals.",
    "outcome_curves": "Kaplan-Meier curves with 95% bands. The curves are not adjusted for covariates.",
    "finding_map": "Findings that many cohorts share come first. Each cell opens its patients.",
    "driver_map": "Drivers that many cohorts share come first. Each cell opens its patients.",
    "peak_map": "Each triangle is a peak. A column of them is a place that many cohorts alter.",
    "pathways": "Overlapping pathways are grouped under their strongest. An open circle near zero means"
    " that the call rests on one locus, which is named by its gene that adds most to the score.",
    "network": "Neighbours interact with a member and are among a cohort's 500 most altered genes. Dark"
    " names are among those 500, or in a locus. A gene that is altered in two ways has both colours.",
    "map": "Values beyond the scale take its end. Rows and columns are clustered by complete linkage.",
    "co_disruption": "Red pairs are strong in the same cohorts. Pathways that share genes correlate for"
    " that reason alone, and with few cohorts strong correlations arise by chance.",
    "oncoprint": "Each column is a patient, and exclusive lesions form a staircase.",
    "module": "A node's size shows the share of patients altered.",
    "kaplan_meier": "Kaplan-Meier curves with 95% bands; ticks are censored patients.",
    "expression": "Samples were grouped on these genes alone, without sight of their outcomes.",
    "hazard_ratios": "A ratio above 1 means earlier events. Lines are 95% intervals.",
    "controls": "On the controls every call is false, so a calibrated test keeps them on or below the"
    " diagonal. The axis ends at 1e-10.",
    "cancer_genes": "The share of known cancer genes among the members of the top pathways. Cancer genes"
    " are hubs of the network, so trust a method only as far as it exceeds its controls.",
}


@dataclass(frozen=True, eq=False)
class Picture:
    """A figure of a cohort, or with none of the whole study. Only `saved` ones are files.

    Those that are not `shown` the page does without, or draws from its data.
    """

    kind: str
    cohort: str
    subject: str
    scene: Scene
    saved: bool = True
    shown: bool = True

    @property
    def name(self) -> str:
        return "_".join([self.kind, *map(file_name, filter(None, (self.cohort, self.subject)))])


def picture_files(pictures: Iterable[Picture], formats: Sequence[str] = ()) -> Iterator[tuple[str, bytes]]:
    """Each as SVG, and in any of `png` and `pdf`, which take Matplotlib and a hundred times as long."""
    for picture in (picture for picture in pictures if picture.saved):
        yield f"{picture.name}.svg", write_svg(picture.scene).encode()
        for ending in sorted(set(formats) - {"svg"}):
            from netpathid.report.figures.paint import sheet_of

            undated = {"CreationDate": None} if ending == "pdf" else None
            sheet_of(picture.scene).savefig(painted := io.BytesIO(), format=ending, metadata=undated)
            yield f"{picture.name}.{ending}", painted.getvalue()


def of_study(results: Results) -> Iterator[Picture]:
    if len(results.cohorts) > 1:
        if rows(results, "findings")["n_patients"].any():
            yield Picture("finding_map", "", "", maps.finding_map(results))
        if rows(results, "drivers", driver=True)["n_assayed"].any():
            yield Picture("driver_map", "", "", maps.driver_map(results))
        if rows(results, "peaks")["cohort"].nunique() > 1:
            yield Picture("peak_map", "", "", genome.peak_map(results))
    for collection, name in chosen_pathways(results).to_numpy():
        yield Picture("network", "", name, network.pathway_network(results, name, collection=collection))
    calls = rows(results, "comparison")
    sizes = rows(results, "pathway_map").groupby("collection")["pathway"].nunique()
    called = (calls["call"] != "none").groupby(calls["collection"]).sum()
    for name in sorted(sizes.index, key=lambda name: (-called[name], name))[:MOST_COLLECTIONS]:
        yield Picture("map", "", name, maps.pathway_map(results, name))
        if sizes[name] > 50:
            yield Picture("whole_map", "", name, maps.pathway_map(results, name, None), shown=False)
        if len(rows(results, "co_disruption", collection=name)):
            yield Picture("co_disruption", "", name, maps.co_disruption(results, name))
    if len(rows(results, "control_quantiles")):
        yield Picture("controls", "", "", validation.controls(results))
    if len(rows(results, "cancer_gene_share")):
        yield Picture("cancer_genes", "", "", validation.cancer_gene_share(results))


def of_cohort(patients: Patients) -> Iterator[Picture]:
    """Their results are those of `by_cohort`."""
    results, cohort = patients.results, patients.cohort
    # Where every p is 1, as for one tumour, no pathway came close.
    if (rows(results, "pathways")["p"] < 1).any():
        yield Picture("pathways", cohort, "", findings.pathways(results, cohort))
    for kind, table, lay_out in (
        ("findings", "findings", findings.findings),
        ("tcga", "tcga_shares", forest.tcga),
        ("genome", "chromosomes", genome.genome),
        ("outcomes", "survival_associations", forest.outcomes),
        ("kaplan_meier", "survival_curves", survival.kaplan_meier),
        ("expression", "subgroup_expression", survival.expression),
        ("hazard_ratios", "hazard_ratios", forest.hazard_ratios),
    ):
        if len(rows(results, table)):
            yield Picture(kind, cohort, "", lay_out(results, cohort), shown=kind != "findings")
    if terms := oncoplot.overview_rows(results, cohort):
        scene = oncoplot.oncoplot(
            patients, terms, np.ones(len(patients.names), bool), "who is altered", None, PAGE
        )
        yield Picture("oncoplot", cohort, "", scene, shown=False)
    for column in rows(results, "contrasts")["column"].unique():
        yield Picture("contrasts", cohort, column, forest.contrasts(results, column, cohort))
    for number, module in enumerate(rows(results, "modules")["module"]):
        # Without the patients' assays, which the first release did not save, the page cannot draw it.
        saved, shown = not number, patients.names.empty
        if saved or shown:
            scene = oncoplot.oncoprint(results, module, cohort)
            yield Picture("oncoprint", cohort, module, scene, saved, shown)
        yield Picture("module", cohort, module, network.module_network(results, module, cohort), saved)
    drawn = rows(results, "association_curves")[["kind", "name"]].drop_duplicates()
    tests = rows(results, "survival_associations").merge(drawn).drop_duplicates("name")
    for test in records(tests[tests["q"] <= forest.CALLED].nsmallest(MOST_SAVED, "p")):
        scene = survival.outcome_curves(results, test.name, cohort)
        yield Picture("outcome_curves", cohort, f"{test.kind} {test.name}", scene, shown=False)
    yield from _of_findings(results, cohort)


def _of_findings(results: Results, cohort: str) -> Iterator[Picture]:
    found, events = rows(results, "findings"), rows(results, "alterations", kind="mutation")
    placed = (
        events["gene"][events["detail"].str.contains(rf"(?:{'|'.join(EFFECTS.values())})\w* p\.[A-Z]?\d")]
        .value_counts()
        .index
    )
    new = split(",".join(found["genes"][are_candidates(results, found)]))
    for gene in placed[:MOST_SAVED].union(placed.intersection(new)):
        yield Picture("lollipop", cohort, gene, lollipop.lollipop(results, gene, cohort), shown=False)
    for row in records(found):
        if len(genes := split(row.genes)) > 1 and len(edges_among(results, genes)):
            scene = network.finding_network(results, row.name, cohort)
            yield Picture("finding_network", cohort, row.name, scene, saved=not row.known)
