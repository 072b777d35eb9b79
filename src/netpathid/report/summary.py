"""What a study found, in plain sentences, for the command's summary and the page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from netpathid.model.gene_sets import CORE
from netpathid.model.results import Results
from netpathid.report.lookup import are_candidates, head_counts, rows, split, unlike_each_other
from netpathid.report.sentences import Line, alterations, comparisons, networks
from netpathid.report.wording import count, listing

# Up to so many cohorts are described one by one; a larger study gets a line for each.
FEW_COHORTS = 3


@dataclass(frozen=True)
class Section:
    """What one analysis found. Its `key` is the page's view of that analysis."""

    key: str
    title: str
    lines: list[Line]


def describe(results: Results) -> list[Section]:
    """The summary of a command: findings in full, and then a line for each other analysis."""
    sections = []
    for cohort in results.cohorts if len(results.cohorts) <= FEW_COHORTS else ():
        own = describe_cohort(results, cohort)
        if own and own[0].key == "findings" and len(rows(results, "findings", cohort=cohort)):
            first = [each for each in own if each.key in ("findings", "candidates")]
            others = [line for each in own[len(first) :] for line in each.lines if not line.detail]
            own = first + [Section("also", "Also", others)] * bool(others)
        sections += [
            replace(section, title=f"{cohort}: {section.title[0].lower()}{section.title[1:]}")
            for section in own
        ]
    # Beside findings, the counts of shared pathways tell a reader of the terminal nothing more.
    explained = len(rows(results, "findings"))
    return sections + [own for own in describe_study(results) if own.key != "pathways" or not explained]


def describe_cohort(results: Results, cohort: str) -> list[Section]:
    analyses: list[tuple[str, str, Callable[[Results, str], Iterator[Line]]]] = [
        ("findings", "Findings", alterations.findings),
        ("candidates", "Candidates", alterations.candidates),
        ("tumours", "Altered cancer genes", alterations.tumours),
        ("genes", "Drivers", alterations.drivers),
        ("hypermutated", "Hypermutated tumours", alterations.hypermutated),
        ("arms", "Whole arms", alterations.arms),
        ("groups", "Groups", comparisons.groups),
        ("outcomes", "Outcomes", comparisons.outcomes),
        ("tcga", "Beside TCGA", comparisons.tcga),
        ("modules", "Modules", networks.modules),
        ("pathways", "Pathways", networks.pathways),
        ("peaks", "Copy number", networks.peaks),
    ]
    if "findings" not in results and "drivers" not in results:
        analyses.sort(key=lambda analysis: analysis[0] != "pathways")
    sections = (Section(key, title, list(say(results, cohort))) for key, title, say in analyses)
    return [section for section in sections if section.lines]


def describe_study(results: Results) -> list[Section]:
    validation = [
        Line(part.text if part.done else f"Not done ({part.part}): {part.text}", detail=number > 0)
        for number, part in enumerate(rows(results, "validation").itertuples())
    ]
    sections = [
        Section("cohorts", "Each cohort (with its patients)", list(_cohorts(results))),
        Section("shared", "Across cohorts", list(_shared_findings(results))),
        Section("pathways", "Pathways across cohorts", list(_shared_pathways(results))),
        Section("validation", "Validation", validation),
    ]
    return [section for section in sections if section.lines]


def _cohorts(results: Results) -> Iterator[Line]:
    if len(results.cohorts) <= FEW_COHORTS:
        return
    for cohort, size in head_counts(results).items():
        found = rows(results, "findings", cohort=cohort)
        if len(found):
            first = found.head(3).itertuples()
            top = (
                alterations.with_share(row)
                + f" ({', '.join(split(row.genes)[:2])})" * (row.source != "driver")
                for row in first
            )
            new = int(are_candidates(results, found).sum())
            text = f"{', '.join(top)}; {count(len(found) - new, 'finding')}"
            text += f" and {count(new, 'candidate')}." if new else "."
        else:
            text = next(
                (own.lines[0].text for own in describe_cohort(results, cohort)), "Nothing was tested."
            )
        yield Line(f"{cohort}{f' ({size:,})' * bool(size)}: {text}")


def _shared_findings(results: Results) -> Iterator[Line]:
    shared = rows(results, "shared_findings")
    shared = shared.assign(spread=[len(split(cell)) for cell in shared["found_in"]])
    shared = shared.sort_values("spread", ascending=False, kind="stable")
    if len(common := shared[shared["call"] == "common"]):
        names = (f"{row.name} ({row.spread})" for row in common.itertuples())
        links = [("finding", name) for name in common["name"]]
        yield Line(f"Common findings, with their numbers of cohorts: {listing(names, 8)}.", links=links)
    specific = shared[shared["specific_cohorts"] != ""]
    if len(specific := specific.assign(new=specific["source"] != CORE).sort_values(["new", "spread"])):
        names = (f"{row.name} ({listing(split(row.specific_cohorts), 2)})" for row in specific.itertuples())
        links = [("finding", name) for name in specific["name"]]
        yield Line(f"Specific to some cohorts: {listing(names, 6)}.", links=links)


def _shared_pathways(results: Results) -> Iterator[Line]:
    table = rows(results, "comparison")
    for call in ("common", "specific") if len(table) else ():
        calls = table[table["call"] == call].sort_values("p", kind="stable")
        claim = f"common among the {table['n_cohorts'].max()}" if call == "common" else "specific to some"
        yield Line(f"{count(len(calls), 'pathway is', 'pathways are').capitalize()} {claim} cohorts.")
        # Beside findings, single pathways would only tell the same story under other names.
        for row in unlike_each_other(results, calls, 0 if len(rows(results, "findings")) else 3).itertuples():
            where = f"called in {count(row.n_disrupted, 'cohort')} taken singly"
            if call == "specific":
                where = f"specific to {listing(split(row.specific_cohorts))}"
            yield Line(f"{row.pathway}, {where}.", True, [("pathway", row.pathway)])
