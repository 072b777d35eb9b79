"""A column of changes as people type it: `L858R + T790M`, `exon 19 deletion`, `C228T`, `WT`, `not tested`."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from netpathid.io.effects import FUSION, UNSPECIFIED, effect_class
from netpathid.io.protein_changes import AMINO_ACIDS, CHANGE
from netpathid.io.table.numbers import MISSING
from netpathid.io.table.reader import Column, Table, column_key
from netpathid.io.variant_filters import NOT_MUTATED, NOT_TESTED
from netpathid.io.variants import PROMOTER_GENE
from netpathid.model.audit import Audit
from netpathid.model.gene_names import mostly

LOOSE_CHANGE = Column("change", [*CHANGE.aliases, "mutation", "alteration", "variant"], required=False)
"""The last titles mean a change only in a table that has no effects."""
CODING = Column("coding", ["HGVSc", "HGVS.c", "cDNA change", "nucleotide change"], required=False)
NEGATIVE = re.compile(
    r"no|none|neg(ative)?|(fusion)?(negative|absent)|no(ne|t|fusions?|mutations?)(detected|found)?"
    r"|wt|wildtype|(not|un)mutated|0"
)
UNKNOWN = re.compile(r"|na|nan|null|unknown|not(tested|done|assayed|available|profiled)|fail(ed)?|pending")

_PLAIN = r".*:p\..*|p\.[^\s,;+/&]*"
_POSITIVE = re.compile(r"mut(ated|ant|ation)?|pos(itive)?|yes|detected|1")
_DENIED = re.compile(r"\b(no|not|neg(ative)?|wt|wild|absent)\b", re.IGNORECASE)
_FUSED = re.compile(r"fusion|rearrange|::", re.IGNORECASE)
_CHANGE = re.compile(rf"(?:p\.|(?<![\w.]))((?:{'|'.join(AMINO_ACIDS)}|[A-Z*])\d+(?!\d|orf)[^\s,;|:()/+&]*)")
_EXON = re.compile(r"\bex(?:on)?\.? ?(\d+)(?![\d-]) ?(del|ins|dup|skip|splic)?", re.IGNORECASE)
_EXON_EVENTS = {"del": "deletion", "ins": "insertion", "dup": "duplication"}
_SPLICE = re.compile(r"(?:c\.|splice site )(\d+)[+-](\d+)", re.IGNORECASE)
_INDEL = re.compile(r"c\.(\d+)(?:_(\d+))?(del|dup|ins(?=[ACGT]))([ACGT]*)\d*$")
# The promoter's variants are named by their distance from the start codon, or by their place's last digits.
_UPSTREAM, _BY_PLACE = re.compile(r"-(\d+)(?:_-\d+)?(?:[ACGT]+>|del)"), re.compile(r"\b[ACG]+(\d{3})[ACT]+\b")
_START_CODON = 1_295_104


class _Typed(NamedTuple):
    """One variant, or the `status` of a gene that has none. Its change tells a missing effect."""

    change: str = ""
    effect: str = ""
    start: float = np.nan
    status: str = ""


def spelled_out(rows: pd.DataFrame, table: Table, audit: Audit) -> pd.DataFrame:
    """The rows with one change each, in the usual form, and a `status` where a gene has none.

    In a table without effects every cell must be understood, since any other would count as a variant.
    """
    bare = not {"effect", "region"} & {*rows}
    cells = rows.get("change", rows.get("coding")).astype(str)
    if "coding" in rows:
        cells = cells.mask(cells.isin(MISSING), rows["coding"].astype(str))
    if not (odd := ~cells.str.fullmatch(_PLAIN).to_numpy(bool)).any():
        return rows
    keys = [*zip(rows["gene"][odd], cells[odd], strict=True)]
    read = {key: _without_variant(key[1]) if bare else [] for key in keys}
    # As in a matrix of words, an empty cell says "not tested" only beside a word for "none".
    negatives = [_Typed(status=NOT_MUTATED)] in read.values()
    for gene, cell in (key for key, own in read.items() if not own):
        blank = [_Typed(status=NOT_TESTED * negatives)] * (cell in MISSING)
        read[gene, cell] = blank or _variants(gene, cell) or [_Typed(cell)] * (not bare)
    if unread := [at for at, key in enumerate(keys) if not read[key]]:
        raise table.error(
            f"{keys[unread[0]][1]!r:.60} is not understood as a variant ({len(unread):,} such row(s))",
            rows.index[odd][unread[0]],
            "Write its protein change, as in G12C; a class, such as frameshift; WT; or `not tested`."
            " Give amplifications and losses apart, as --copy-number.",
        )
    found = pd.DataFrame([own for key in keys for own in read[key]], columns=_Typed._fields)
    found.index = np.repeat(np.flatnonzero(odd), [len(read[key]) for key in keys])
    plain = pd.DataFrame({"change": cells.to_numpy()})[~odd]
    found = pd.concat([plain, found]).sort_index(kind="stable").fillna({"effect": "", "status": ""})
    rows = rows.iloc[found.index]
    rows = rows.assign(change=pd.Categorical(found["change"]))
    if "start" not in rows:
        rows["start"] = found["start"].to_numpy(float)
    if not bare:
        return rows
    status = np.where(found["status"] == "", rows.get("status", ""), found["status"])
    rows = rows.assign(stated=pd.Categorical(found["effect"]), status=pd.Categorical(status))
    return _without_untested(rows, table.name, audit) if "sample" in rows else rows


def are_changes(cells: pd.DataFrame) -> bool:
    """Whether all of these cells, under their genes' names, are understood, and most variants are placed."""
    distinct = [
        (str(gene), cell) for gene, own in cells.items() for cell in own.unique() if cell not in MISSING
    ]
    found = [_variants(gene, cell) for gene, cell in distinct if not _without_variant(cell)]
    return all(found) and mostly(own[0].change.startswith(("p.", "exon")) for own in found)


def _without_variant(cell: str) -> list[_Typed]:
    key = column_key(cell)
    untested = cell not in MISSING and key and UNKNOWN.fullmatch(key)
    status = NOT_MUTATED if NEGATIVE.fullmatch(key) else NOT_TESTED if untested else ""
    return [_Typed(status=status)] * bool(status)


def _variants(gene: str, cell: str) -> list[_Typed]:
    """Those that a cell names, or none if it is not understood."""
    if _DENIED.search(cell):
        return []
    if _FUSED.search(cell):
        return [_Typed(cell, FUSION)]
    if gene.upper() == PROMOTER_GENE:
        if upstream := _UPSTREAM.search(cell):
            return [_Typed("", "5'Flank", _START_CODON + int(upstream[1]))]
        if (place := _BY_PLACE.search(cell)) and place[1] in ("228", "242", "250"):
            return [_Typed("", "5'Flank", _START_CODON // 1000 * 1000 + int(place[1]))]
    text = re.sub(rf"^{re.escape(gene)}[\s_-]+", "", cell, flags=re.IGNORECASE)
    text = text.upper() if re.fullmatch(r"[a-z]\d+[a-z*]", text) else text
    found = [_Typed(f"p.{change}") for change in _CHANGE.findall(text)] or _from_bases(text)
    for number, event in _EXON.findall(text):
        # Beside a protein change, an exon alone only says where that lies.
        if event or not found:
            what = _EXON_EVENTS.get(event.lower(), "skipping" * bool(event))
            found.append(_Typed(f"exon {number} {what}".strip(), UNSPECIFIED))
    effect = UNSPECIFIED if _POSITIVE.fullmatch(column_key(text)) else effect_class(text)
    return found or [_Typed(cell, effect or "")] * bool(effect)


def _from_bases(text: str) -> list[_Typed]:
    """The changes of bases whose effect is plain without the sequence."""
    if (splice := _SPLICE.search(text)) and (int(splice[2]) <= 2 or "splice" in text.lower()):
        return [_Typed(f"p.X{(int(splice[1]) + 2) // 3}_splice")]
    if not (indel := _INDEL.search(text)):
        return []
    first, last, how, bases = indel.groups()
    length = len(bases) if how == "ins" else int(last or first) - int(first) + 1
    return [_Typed(f"p.X{(int(first) + 2) // 3}{'fs' if length % 3 else how}")]


def _without_untested(rows: pd.DataFrame, input: str, audit: Audit) -> pd.DataFrame:
    idle = (rows["status"] == NOT_TESTED).groupby(rows["sample"].array, observed=True).transform("all")
    audit.record(input, "sample", rows["sample"][idle].unique(), "dropped", "no gene was tested")
    return rows[~idle].assign(sample=lambda own: own["sample"].cat.remove_unused_categories())
