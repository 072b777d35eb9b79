"""The tables that the page holds, as its script reads them.

A table gets in only by being named here, so that no clinical value per patient does so by accident.
"""

from __future__ import annotations

import base64
import gzip
import json
import math

import numpy as np
import pandas as pd

from netpathid.model.labels import among, places
from netpathid.model.results import Results
from netpathid.model.tables.catalogue import TABLES
from netpathid.report.controls import judge_controls
from netpathid.report.figures.lollipop import protein_lengths
from netpathid.report.lookup import (
    SET,
    are_candidates,
    rows,
    strongest_first,
    strongest_peaks,
    usual_variants,
)
from netpathid.report.omissions import omission_tables
from netpathid.report.questions.patients import Patients
from netpathid.report.questions.words import list_words

MOST_ROWS, MOST_PATHWAYS, MOST_SHARES = 20_000, 300_000, 6

WHOLE_TABLES = """drivers shares contrasts tcga_shares
    shared_findings similar_cancers pathway_members comparison arms modules
    module_events events module_pathways module_labels set_tests survival survival_groups hazard_ratios
    survival_associations survival_endpoints subgroup_stability validation false_calls
    control_pathways decoys stability"""
_PATHWAY_COLUMNS = "cohort collection pathway size p q disrupted top_gene top_share p_without_top finding"


def study_tables(results: Results) -> dict[str, pd.DataFrame]:
    """Those that are opened with the page."""
    pathways, genes = strongest_first(rows(results, "pathways")).head(MOST_PATHWAYS), rows(results, "genes")
    scored = genes[genes["direction"].isin(["up", "down", "altered"]) & (genes["seed"] > 0)]
    found, usual = rows(results, "findings"), usual_variants(rows(results, "alterations"))
    words = list_words(results)
    return {name: rows(results, name) for name in WHOLE_TABLES.split()} | {
        "findings": found.assign(candidate=are_candidates(results, found)),
        "finding_genes": rows(results, "finding_genes").merge(usual, how="left"),
        "pathways": pathways.filter(_PATHWAY_COLUMNS.split()),
        "pathway_map": rows(results, "pathway_map").round(1),
        "gene_shares": _largest_shares(results, pathways),
        "genes": scored[["cohort", "gene", "direction", "seed"]],
        "peaks": strongest_peaks(rows(results, "peaks")),
        **{name: rows(results, name).nsmallest(MOST_ROWS, "p") for name in ("pairs", "expression_links")},
        "subgroups": rows(results, "subgroups")[["dataset", "patient", "group"]].query("patient != ''"),
        "words": words.assign(name=words["name"].mask(words["name"] == words["phrase"], "")),
        "controls": judge_controls(results),
        **omission_tables(results),
    }


def cohort_tables(own: Patients) -> dict[str, pd.DataFrame]:
    """Those that grow with the patients. They are opened when a view is of their cohort."""
    samples = own.rows("samples")
    tables = {
        "samples": samples[["patient", "sample", "input", "used", "reason"]].sort_values(
            ["patient", "sample"]
        ),
        "association_curves": rows(own.results, "association_curves", dataset=own.cohort).round(3),
    }
    if not len(own.names):
        return tables
    events, others = own.events.sort_values(["gene", "kind", "place"]), own.rows("altered_genes")
    # Most variants are named in their detail already.
    named = events["detail"].str.replace(r"^\S+ p\.", "", regex=True) == events["variant"]
    lesions, lengths = own.rows("module_alterations"), protein_lengths()
    return tables | {
        **_who_was_assayed(own),
        "changes": events.assign(variant=events["variant"].mask(named, "")),
        "altered_genes": others[~among(others["genes"], events["gene"])].drop(columns="cohort"),
        "lesions": lesions[["event", "alteration"]].assign(place=places(lesions["patient"], own.names)),
        "proteins": lengths[among(lengths.index, events["gene"])].reset_index(),
    }


def _who_was_assayed(own: Patients) -> dict[str, pd.DataFrame]:
    """Patients with the same assays and panels share a `profile`, which decides where they count.

    The page is told each share's profiles, so the rule for denominators is not written twice.
    """
    patients, panels = own.traits.assign(patient=own.names), dict[str, pd.Series]()
    for assay in own.alterations.assays:
        about = assay.patients.reindex(own.names).set_axis(patients.index)
        panels |= dict.fromkeys(assay.kinds, about["panel"])
        patients[[f"burden {assay.data}", f"panel {assay.data}"]] = about[["burden", "panel"]]
    patients["per_megabase"] = own.alterations.about("per_megabase").to_numpy()
    patients["profile"] = pd.DataFrame(panels).groupby(list(panels), dropna=False).ngroup()
    first = np.unique(patients["profile"], return_index=True)[1]
    shares, counted = own.rows("shares"), []
    for kind, feature, size in shares[["kind", "feature", "n_patients"]].to_numpy():
        genes = own.members[feature] if kind == "finding" else [feature]
        known = np.isfinite(own.alterations.status(genes)[first]) if size < len(patients) else first >= 0
        counted.append("".join(map(str, known.astype(int))))
    kinds = pd.DataFrame(
        [(kind, assay.data) for kind, assay in own.alterations.kinds.items()], columns=["kind", "data"]
    )
    return {
        "patients": patients,
        "kinds": kinds,
        "panels": own.rows("panels"),
        "counted": shares[["kind", "feature", "genes"]].assign(profiles=counted),
    }


def _largest_shares(results: Results, pathways: pd.DataFrame) -> pd.DataFrame:
    """The genes that add most to each pathway's score, with their parts of it."""
    key = ["cohort", *SET]
    shares = rows(results, "gene_shares").merge(pathways[[*key, "score"]])
    shares = shares[shares["gene"] != "other"].sort_values("share", ascending=False, kind="stable")
    shares = shares.groupby(key).head(MOST_SHARES).sort_index()
    return shares.assign(share=(shares["share"] / shares["score"]).round(2)).drop(columns=["score", "locus"])


def pack(name: str, frame: pd.DataFrame) -> str:
    """A line of JSON that describes the columns, then each one's codes as bytes and its levels as JSON.

    Floats keep five significant digits. Codes that mostly rise are given as steps, which compress to little.
    """
    declared, columns, blocks = TABLES[name].columns if name in TABLES else {}, [], []
    for title, column in frame.items():
        codes, distinct = pd.factorize(column, sort=column.dtype.kind == "i", use_na_sentinel=False)
        levels = distinct.to_numpy(object, na_value=None).tolist()
        if column.dtype.kind == "f":
            levels = [
                float(f"{own:.5g}") if own is not None and math.isfinite(own) else None for own in levels
            ]
        steps, width = np.diff(codes, prepend=0), np.min_scalar_type(len(levels)).itemsize
        rising = bool((steps >= 0).mean() > 0.8 and len(levels) > 256)
        listed = json.dumps(levels, separators=(",", ":")).encode()
        blocks += [(steps if rising else codes).astype(f"<u{width}").tobytes(), listed]
        columns.append(
            (title, declared.get(str(title), (str, ""))[1].replace("`", ""), width, rising, len(listed))
        )
    return compress(b"".join([json.dumps([len(frame), columns]).encode(), b"\n", *blocks]))


def compress(content: bytes) -> str:
    """Gzip in base 64, which nothing in it can break out of."""
    return base64.b64encode(gzip.compress(content, 5, mtime=0)).decode()
