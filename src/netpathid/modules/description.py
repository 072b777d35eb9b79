"""The tables that describe lesions and modules."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from netpathid.modules.annotation import enriched_pathways, label_associations
from netpathid.modules.coverage import member_tests
from netpathid.modules.job import Module, Outcome
from netpathid.modules.lesions import Lesions

_PATHWAY_Q = 0.05

Tables = dict[str, pd.DataFrame]


def describe(outcome: Outcome) -> Tables:
    """The modules are named M1, M2... by their best clique's q and then by their own p."""
    job, lesions, links = outcome.tested.job, _with_twins(outcome), outcome.links
    described = [_describe_module(outcome, lesions, module) for module in outcome.modules]
    described.sort(key=lambda own: own["modules"][["q", "p"]].fillna(0).to_numpy().tolist())
    parts = defaultdict(list)
    for rank, own in enumerate(described, start=1):
        for name, rows in own.items():
            parts[name].append(rows.assign(module=f"M{rank}"))
    tables = {name: pd.concat(rows, ignore_index=True) for name, rows in parts.items()}
    if described:
        pathways = enriched_pathways(tables["module_events"], job.references.collections)
        best = pathways[pathways["q"] <= _PATHWAY_Q].groupby("module")["pathway"].first()
        tables["modules"]["pathway"] = best.reindex(tables["modules"]["module"], fill_value="").to_numpy()
        named = [*filter(None, job.columns(job.options.module_labels))]
        labels = label_associations(tables["module_patients"], job.clinical, named)
        tables |= {"module_pathways": pathways, "module_labels": labels}
    shown = lesions.take(sorted({lesion for module in outcome.modules for lesion in module.members}))
    rows, columns = np.nonzero(shown.altered | ~shown.assayed)
    cells = np.where(shown.assayed[rows, columns], shown.describe(shown.codes[rows, columns]), "not assayed")
    return tables | {
        "module_alterations": pd.DataFrame(
            {"event": shown.names[rows], "patient": shown.patients[columns], "alteration": cells}
        ),
        "events": lesions.table.assign(
            kind=lesions.describe(np.bitwise_or.reduce(lesions.codes, axis=1)),
            genes=lesions.table["genes"].map(",".join),
            altered=lesions.altered.sum(axis=1),
            assayed=lesions.assayed.sum(axis=1),
        ),
        "expression_links": links.assign(
            event=lesions.names[links["source"]],
            target=lesions.names[links["target"]],
            gene=lesions.table["gene"].to_numpy()[links["target"]],
        ),
    }


def _with_twins(outcome: Outcome) -> Lesions:
    """Each lesion's genes are its own, or its name if it has none, and then those of its twins."""
    lesions = outcome.tested.lesions
    genes = [own or (name,) for name, own in zip(lesions.names, lesions.table["genes"], strict=True)]
    for twin, kept in outcome.twins.items():
        genes[kept] = tuple(dict.fromkeys(genes[kept] + genes[twin]))
    return replace(lesions, table=lesions.table.assign(genes=genes))


def _describe_module(outcome: Outcome, lesions: Lesions, module: Module) -> Tables:
    """One module's rows. Its share and its p are among the patients who were assayed for all its lesions."""
    tested, members = outcome.tested, list(module.members)
    own, edges = lesions.take(members), _edges(outcome, members)
    known, hits = own.assayed.all(axis=0), own.altered.sum(axis=0)
    coverage, expected, p = tested.test_set(own.altered & known, tested.strata)
    summary = {
        "events": ",".join(own.names),
        "genes": ",".join(dict.fromkeys(gene for genes in own.table["genes"] for gene in genes)),
        "coverage": coverage,
        "p": p,
        "q": module.q,
        "size": len(own),
        "expected": expected,
        "exclusive": np.count_nonzero(hits[known] == 1),
        "patients": known.sum(),
        "fraction": coverage / max(known.sum(), 1),
        "cliques": module.cliques,
        "expression_links": (edges["kind"] == "expression").sum(),
    }
    tests = (member_tests(tested.stratified, np.array([members]), place) for place in range(len(own)))
    listed = pd.Series(np.where(own.altered, own.names[:, None] + ",", "").sum(axis=0), dtype=str).str[:-1]
    status = np.select([~known, hits > 0], ["not assayed", "altered"], "unaltered")
    return {
        "modules": pd.DataFrame([summary]),
        "module_events": own.table.assign(
            altered=own.altered.sum(axis=1),
            alone=(own.altered & (hits == 1)).sum(axis=1),
            p=[test.exclusive[0] for test in tests],
        ),
        "module_edges": edges,
        "module_patients": pd.DataFrame({"patient": own.patients, "status": status, "events": listed}),
    }


def _edges(outcome: Outcome, members: list[int]) -> pd.DataFrame:
    names, links = outcome.tested.lesions.names, outcome.links[outcome.links["linked"]]
    ends = np.array(members)[np.argwhere(np.triu(outcome.edges[np.ix_(members, members)]))]
    rows = [(names[a], names[b], "exclusive", outcome.tested.pairs.exclusive_p[a, b]) for a, b in ends]
    for a, b, p in zip(links["source"], links["target"], links["p"], strict=True):
        if a in members and b in members:
            rows.append((names[a], names[b], "expression", p))
    return pd.DataFrame(rows, columns=["event_a", "event_b", "kind", "p"]).astype({"p": float})
