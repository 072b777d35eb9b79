"""Every figure of the report, as a function that draws on Matplotlib's axes and returns them.

Each takes the `results` of a run or of `load_results`. Without `ax`, it makes a figure of one or two
journal columns. With it, the picture keeps its proportions and is drawn as large as fits, and the axes'
coordinates become points from its top left corner. No global setting of Matplotlib is changed.

A `cohort`, `dataset`, `column` or `collection` may be left out where the results have only one. A name that
they lack raises `InputError`, with the names that they have.
"""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes

from netpathid.model.results import Results
from netpathid.report.figures import findings as summaries
from netpathid.report.figures import forest, maps, network, survival, validation
from netpathid.report.figures import genome as landscapes
from netpathid.report.figures import lollipop as lollipops
from netpathid.report.figures import oncoplot as grids
from netpathid.report.figures.paint import Sheet, fill, paint
from netpathid.report.figures.scene import Scene
from netpathid.report.figures.style import COLUMN, PAGE


def findings(results: Results, cohort: str | None = None, *, top: int = 20, ax: Axes | None = None) -> Axes:
    """The findings at a glance: each one's share of patients, and its genes by kind of alteration.

    Parameters
    ----------
    top
        The most findings to draw, in rank order. Candidates are always drawn.
    """
    return _draw(summaries.findings(results, cohort, top, _width(ax)), ax)


def oncoplot(
    results: Results,
    cohort: str | None = None,
    *,
    finding: str | None = None,
    genes: Sequence[str] | None = None,
    question: str | None = None,
    sort_by: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Who is altered in each gene, grouped by finding, under each patient's burden and clinical groups.

    Of more than 1,200 patients an even sample is drawn; the shares are always of them all. Changes of
    unknown significance are paler, and in no share.

    Parameters
    ----------
    finding
        Draw only the finding of this name, with all its genes.
    genes
        Draw these genes instead, in this order, whether or not they are drivers.
    question
        Draw only the patients who fit it, as `ask` finds them: in its genes, and their commonest others.
    sort_by
        The compared column by which patients are sorted first. Default: the first. `""` sorts by none.
    """
    scene = grids.chosen_oncoplot(
        results, cohort, _width(ax), finding=finding, genes=genes, question=question, sort_by=sort_by
    )
    return _draw(scene, ax)


def lollipop(results: Results, gene: str, cohort: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The patients with a variant at each codon of a known or newly found gene, with its hot spots named."""
    return _draw(lollipops.lollipop(results, gene, cohort, _width(ax)), ax)


def contrasts(
    results: Results,
    column: str | None = None,
    cohort: str | None = None,
    *,
    top: int = 24,
    ax: Axes | None = None,
) -> Axes:
    """Each group of patients against the rest, as paired bars and odds ratios.

    Parameters
    ----------
    column
        A clinical column that was compared, or `cohort` for one cohort against the study's others.
    top
        The most rows, shared among the groups. Those with the smallest p are taken.
    """
    return _draw(forest.contrasts(results, column, cohort, top, _width(ax)), ax)


def tcga(results: Results, cohort: str | None = None, *, top: int = 24, ax: Axes | None = None) -> Axes:
    """A cohort against its TCGA type: where it departs, and then the commonest genes, in `top` rows."""
    return _draw(forest.tcga(results, cohort, top, _width(ax)), ax)


def outcomes(results: Results, dataset: str | None = None, *, top: int = 10, ax: Axes | None = None) -> Axes:
    """Hazard ratios of the `top` genes and findings by p, and of half as many of each other kind."""
    return _draw(forest.outcomes(results, dataset, top, _width(ax)), ax)


def outcome_curves(
    results: Results, name: str, dataset: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Kaplan-Meier curves of patients with and without the gene, finding, allele, arm or module so named."""
    return _draw(survival.outcome_curves(results, name, dataset, _width(ax, COLUMN)), ax)


def genome(results: Results, cohort: str | None = None, *, labels: int = 14, ax: Axes | None = None) -> Axes:
    """Gains (up) and losses (down) along the genome, with peaks named by their targets.

    The height is the G-score on a square-root scale. Where peaks were given and not called it is the share of
    patients, and without segments the peaks' −log10 q. Flagged peaks are grey rings.

    Parameters
    ----------
    labels
        The most peaks to label in each direction. Fewer are if they do not fit.
    """
    return _draw(landscapes.genome(results, cohort, labels, _width(ax)), ax)


def finding_map(results: Results, *, top: int = 45, ax: Axes | None = None) -> Axes:
    """The share of patients in each cohort, for the `top` findings that are most often altered."""
    return _draw(maps.finding_map(results, top), ax)


def driver_map(results: Results, *, top: int = 45, ax: Axes | None = None) -> Axes:
    """The share of patients in each cohort, for the `top` driver genes that are most often altered."""
    return _draw(maps.driver_map(results, top), ax)


def peak_map(results: Results, *, ax: Axes | None = None) -> Axes:
    """Every cohort's peaks along the genome. Cohorts on different builds share each chromosome's longest."""
    return _draw(landscapes.peak_map(results, _width(ax)), ax)


def finding_network(
    results: Results, finding: str, cohort: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """The genes of the finding of this name, joined where they interact."""
    return _draw(network.finding_network(results, finding, cohort), ax)


def pathways(results: Results, cohort: str | None = None, *, top: int = 15, ax: Axes | None = None) -> Axes:
    """The `top` groups of disrupted pathways, with p with and without the top locus; or else the closest."""
    return _draw(summaries.pathways(results, cohort, top), ax)


def pathway_network(
    results: Results,
    pathway: str,
    cohorts: str | Sequence[str] | None = None,
    collection: str | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """A pathway's members and their altered neighbours, 30 of each at most: the NetPathID paper's Figure 6.

    Parameters
    ----------
    cohorts
        A panel is drawn for each, in one layout. Default: the two in which the pathway is strongest.
    collection
        Needed only if two collections have a set of this name.
    """
    return _draw(network.pathway_network(results, pathway, cohorts, collection), ax)


def pathway_map(
    results: Results, collection: str | None = None, *, top: int | None = 50, ax: Axes | None = None
) -> Axes:
    """Pathways by cohorts, clustered both ways: the NetPathID paper's Figures 3A and 3C.

    Parameters
    ----------
    top
        The most pathways to draw: the common, the specific and the most often disrupted. They keep their
        places in the whole map's tree. `None` draws the whole map, with names if there are 80 or fewer.
    """
    return _draw(maps.pathway_map(results, collection, top), ax)


def co_disruption(results: Results, collection: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The correlation of the strongest pathways over cohorts: the NetPathID paper's Figure 3B."""
    return _draw(maps.co_disruption(results, collection), ax)


def oncoprint(
    results: Results, module: str = "M1", cohort: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """A module's lesions, 50 at most, by patients, sorted to show their exclusivity."""
    return _draw(grids.oncoprint(results, module, cohort, _width(ax)), ax)


def module_network(
    results: Results, module: str = "M1", cohort: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """A module's lesions, joined where they are mutually exclusive or one shifts the other's expression."""
    return _draw(network.module_network(results, module, cohort), ax)


def expression(results: Results, dataset: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The signature's expression with the samples in their groups: the NetPathID paper's Figure 4A."""
    return _draw(survival.expression(results, dataset, _width(ax)), ax)


def kaplan_meier(results: Results, dataset: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The expression subgroups' survival, with the numbers at risk: the NetPathID paper's Figure 4B."""
    return _draw(survival.kaplan_meier(results, dataset, _width(ax, COLUMN)), ax)


def hazard_ratios(results: Results, dataset: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The expression subgroups' hazard ratios with 95% intervals, without and with the covariates."""
    return _draw(forest.hazard_ratios(results, dataset, _width(ax)), ax)


def controls(results: Results, *, ax: Axes | None = None) -> Axes:
    """A QQ plot of the p-values on the negative controls of `validate_study`, and on the real data."""
    return _draw(validation.controls(results), ax)


def cancer_gene_share(results: Results, *, ax: Axes | None = None) -> Axes:
    """The share of known cancer genes in each method's top pathways: the NetPathID paper's Figure 5."""
    return _draw(validation.cancer_gene_share(results), ax)


def _width(ax: Axes | None, usual: float = PAGE) -> float:
    """A picture is laid out for its axes' width, so that its type keeps its size."""
    return usual if ax is None else max(COLUMN - 40, float(72 * ax.bbox.width / ax.figure.dpi))


def _draw(scene: Scene, ax: Axes | None) -> Axes:
    if ax is not None:
        return paint(scene, ax)
    from matplotlib import pyplot

    return fill(pyplot.figure(FigureClass=Sheet), scene)
