"""Findings from what is known: the core processes that are hit beyond chance, and drivers outside them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from netpathid.findings.listing import DRIVER, Finding
from netpathid.model.alterations import Hit, hits_in
from netpathid.model.drivers import FEWEST_PATIENTS, Drivers
from netpathid.model.gene_sets import CORE, GeneSets
from netpathid.model.labels import among
from netpathid.numerics.false_discovery import benjamini_hochberg
from netpathid.numerics.tails import upper_tail

# The rate of false discoveries that genes have by default.
_PROCESS_Q = 0.1
# One patient and a little of a hypermutated one show no recurrence.
_FEWEST_EVENTS = 1.5
# A finding deserves a line from the larger of these shares or, if it is beyond doubt, the smaller.
_LEAST_SHARE, _RARE_SHARE, _CERTAIN_Q = 0.05, 0.02, 0.001
# Without the core processes, only a driver of this share stands alone: it can define a disease.
_MAJOR_SHARE = 0.2
# A process with this share of its events in the genes of a larger one only repeats that one.
_REPEATED = 0.8
# Chance is not known so well that a greater excess could be stated.
_MOST_TIMES = 100


def assess_processes(chance: pd.DataFrame, processes: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """`observed expected p q` of each process's events, summed over its genes as a negative binomial.

    `chance` has `observed expected variance` by gene; the variance is that beyond Poisson's. It is a mid-p,
    since the plain tail of a handful of events is far larger than their rate of false calls.
    """
    rows = pd.Series(processes).explode()
    sums = chance.reindex(rows, fill_value=0).groupby(rows.index).sum().query("expected > 0")
    observed, expected = sums["observed"].where(sums["observed"] >= _FEWEST_EVENTS, 0), sums["expected"]
    tail = partial(upper_tail, expected=expected.to_numpy(), dispersion=sums.eval("variance / expected**2"))
    p = np.where(observed > 0, (tail(observed.to_numpy()) + tail(observed.to_numpy() + 1)) / 2, 1)
    return sums.assign(p=p, q=benjamini_hochberg(p))


def known_findings(drivers: Drivers, core: GeneSets) -> list[Finding]:
    """The processes that pass as a whole or hold a driver, and the known drivers that no process holds."""
    chances, passed = [kind.chance for kind in drivers.evidence if kind.chance is not None], {}
    if chances and len(drivers.alterations.patients) >= FEWEST_PATIENTS:
        tests = assess_processes(pd.concat(chances).groupby(level=0).sum(), core.members)
        passed = {row.Index: row for row in tests[tests["q"] <= _PROCESS_Q].itertuples()}
    called, found = drivers.called, []
    for name, genes in core.members.items():
        own = called[among(called["gene"], genes)]
        count, shown, q = own["gene"].nunique(), hits_in(own), own["q"].min()
        words = [f"{count} significant gene{'s' * (count > 1)} of its {len(genes)}"] * (count > 0)
        if test := passed.get(name):
            excess = test.observed / test.expected
            times = f"{excess:.0f}" if excess <= _MOST_TIMES else f"over {_MOST_TIMES}"
            words.append(f"{times} times the driver events that chance gives")
            tested = [
                kind
                for own in drivers.evidence
                if own.chance is not None and own.assay
                for kind in own.assay.kinds
            ]
            shown += [hit for hit in drivers.alterations.hits(genes) if hit[1] in tested]
            q = np.fmin(q, test.q)
        if words:
            found.append(_finding(name, CORE, genes, shown, q, "; ".join(words), drivers))
    held = {gene for genes in core.members.values() for gene in genes}
    return found + lone_drivers(drivers, called[called["known"] & ~called["gene"].isin(held)])


def lone_drivers(drivers: Drivers, called: pd.DataFrame) -> list[Finding]:
    """Each of these drivers under its own name."""
    return [
        _finding(
            str(gene), DRIVER, [str(gene)], hits_in(own), own["q"].min(), "; ".join(own["support"]), drivers
        )
        for gene, own in called.groupby("gene")
    ]


def _finding(
    name: str, source: str, genes: Sequence[str], shown: list[Hit], q: float, support: str, drivers: Drivers
) -> Finding:
    """It has every event in its genes, and explains every locus that holds one of them or aims at one."""
    pairs = dict.fromkeys([*shown, *drivers.alterations.hits(genes)])
    hits = pd.DataFrame(
        [(*hit, True, hit in shown) for hit in pairs], columns=["gene", "kind", "member", "shown"]
    )
    weighted, called = drivers.loci.weighted, drivers.called
    loci = {*weighted["locus"][among(weighted["gene"], genes)], *called["peak"][among(called["gene"], genes)]}
    return Finding(name, source, hits, q, support, frozenset(loci), genes)


def deserving_a_line(known: Sequence[Finding], drivers: Drivers) -> list[Finding]:
    """Those that are not rare and do not repeat another. Of two equals, the first stays."""
    events = Counter([*drivers.alterations.events["gene"].tolist(), *drivers.called["gene"].tolist()])

    def held(*findings: Finding) -> int:
        return sum(events[gene] for gene in set.intersection(*({*each.members} for each in findings)))

    kept: list[Finding] = []
    for each in sorted(known, key=held, reverse=True):
        repeats = any(held(each, other) >= _REPEATED * held(each) for other in kept)
        if not repeats and not is_rare(each, drivers, _RARE_SHARE if each.q <= _CERTAIN_Q else _LEAST_SHARE):
            kept.append(each)
    return kept


def is_rare(finding: Finding, drivers: Drivers, least: float = _MAJOR_SHARE) -> bool:
    """By the events that were shown to be beyond chance, so that no passenger of an amplicon earns it a line.

    Data that is not by patient has no share, and is never rare.
    """
    alterations, shown = drivers.alterations, hits_in(finding.genes[finding.genes["shown"]])
    if any(kind not in alterations.kinds for _, kind in shown):
        return False
    counted = np.isfinite(alterations.status(finding.members))
    return bool((alterations.stack(shown)[0].any(axis=0) & counted).sum() < least * counted.sum())
