"""Matrices that name each alteration in words, as maftools, ComplexHeatmap and cBioPortal write them."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from netpathid.io.effects import NONSILENT, effect_rank
from netpathid.io.matrix_layout import FEATURE_NAMES, LABEL_KEYS
from netpathid.io.protein_changes import effect_of
from netpathid.io.sample_lists import SAMPLE_NAMES
from netpathid.io.table.numbers import MISSING
from netpathid.io.table.reader import Table, column_key, open_table
from netpathid.model.audit import Audit
from netpathid.model.gene_names import mostly

_ALTERED = re.compile(
    r"(multi[ _-]?hit|complex[ _]event|mut(ated|ant|ation)?|altered|amp(lified|lification)?|gain(ed)?"
    r"|lost|((hom|het|deep|shallow)[ _]?)?(del(eted|etion)?|loss)|sn[vp]|sv|structural variant|cn[av]|loh"
    r"|trunc|in_?frame|promoter|other|pathway|up|down|(mrna |protein |exp )?(high|low)|yes|y|x|1|true)"
    r"(_rec| mutation)?|p\.\S+|[A-Z*]\d+(?-i:[A-Z*]|[A-Z]?fs\S*|_\S+|(del|dup|ins)\S*)"
    r"|(.* )?(fus(ion|ed)|rearrange(ment|d))",
    re.IGNORECASE,
)
_UNALTERED = re.compile(
    r"|0|-|\.|wt|wild[ _-]?type|no( alteration)?|n|none|neutral|diploid|unaltered|false", re.I
)
_UNASSAYED = re.compile(r"NP|not (profiled|assayed|sequenced|tested)", re.IGNORECASE)
_BLANK = -1.0


def word_value(cell: str) -> float | None:
    """1 if a cell names an alteration, 0 if none, NaN if not assayed, and None if its words are not known.

    Examples
    --------
    >>> [word_value(cell) for cell in ("MUT;AMP;", "G12D (driver)", "Silent", "not profiled", "TP53")]
    [1.0, 1.0, 0.0, nan, None]
    """
    words = [word.strip() for word in re.split(r"[;,|/]", re.sub(r"\(.*?\)", "", cell))]
    words = ["Silent" if effect_of(f"p.{word.removeprefix('p.')}") == "Silent" else word for word in words]
    ranks = [rank for word in words if (rank := effect_rank(word)) is not None]
    if any(map(_ALTERED.fullmatch, words)) or min(ranks, default=len(NONSILENT)) < len(NONSILENT):
        return 1.0
    if _UNASSAYED.fullmatch(cell):
        return np.nan
    return 0.0 if ranks or all(map(_UNALTERED.fullmatch, words)) else None


def label_column(table: Table) -> int:
    """The column that is named for samples or genes, or else the first."""
    return table.find(*SAMPLE_NAMES, *FEATURE_NAMES) or 0


def holds_words(table: Table) -> bool:
    """Whether most cells beside the rows' names are words for an alteration, or for none."""
    if table.find("track type") == 1:
        return True
    places = _value_columns(table)
    cells = [row[at] for row in table.preview for at in places if row[at] not in (*MISSING, "0", "1")]
    # B2M and C4A are genes, though they read like protein changes.
    return mostly(word_value(cell) is not None and not re.fullmatch(r"\w\d\w", cell) for cell in cells[:5000])


def _value_columns(table: Table) -> list[int]:
    """cBioPortal follows each gene's column with one for each kind of change, such as `TP53: MUT`."""
    header, label = table.header or [], label_column(table)
    known = set(header)
    return [
        at
        for at, name in enumerate(header)
        if at != label
        and column_key(name) not in LABEL_KEYS
        and not (": " in name and name.partition(":")[0] in known)
    ]


def as_numbers(table: Table, audit: Audit) -> Table:
    """A matrix of words as a table of 0, 1 and NaN."""
    text, places = table.read_text(), _value_columns(table)
    if table.find("track type") == 1:
        genetic = text.iloc[:, 1].str.fullmatch("CNA|MUTATIONS|STRUCTURAL_VARIANT|FUSION|MRNA|PROTEIN|GENE")
        audit.record(table.name, "row", text.iloc[:, 0][~genetic], "dropped", "not a track of alterations")
        text = text[genetic]
    codes, words = pd.factorize(text.iloc[:, places].to_numpy(object).ravel())
    values = [
        _BLANK if word in MISSING and word not in ("", "-", ".", "NP") else word_value(word) for word in words
    ]
    if None in values:
        code = values.index(None)
        line = text.index[np.argmax(codes == code) // len(places)]
        remedy = "Write 1, or a class such as Missense_Mutation or AMP; 0 if unaltered; NA if not assayed."
        raise table.error(f"{words[code]!r:.60} is not a known word for an alteration", line, remedy)
    # A table that was pivoted from a list of alterations has NA, and nothing else, for the unaltered.
    blank = np.nan if 0 in values else 0
    numbers = np.array([blank if value == _BLANK else value for value in values], float)
    altered = sorted(word for word, value in zip(words, values, strict=True) if value == 1)
    audit.record(table.name, "word", altered, "converted", "taken as altered")
    if _BLANK in values:
        audit.note(table.name, f"NA was taken as {'not assayed' if blank else 'unaltered'}.")
    frame = pd.DataFrame(numbers[codes].reshape(len(text), len(places)), text.index, text.columns[places])
    label = label_column(table)
    frame.insert(0, text.columns[label], text.iloc[:, label], allow_duplicates=True)
    numeric = open_table(frame.reset_index(drop=True), header=True)
    numeric.name, numeric.place = table.name, table.place
    return numeric
