"""One table of fusions: cBioPortal's two, Arriba's, STAR-Fusion's, or one that a person made."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from netpathid.io import variant_tables
from netpathid.io.effects import EFFECT, FUSION, effect_class
from netpathid.io.fusion_names import IN_ORDER, Pairs, gene_pair, pair_of_sites, split_name
from netpathid.io.gene_columns import GENE
from netpathid.io.glance import Fit, Fits, Glance
from netpathid.io.protein_changes import CHANGE
from netpathid.io.table.reader import Column, Table, TableSource, column_at, column_key, open_table
from netpathid.io.totals import totals
from netpathid.io.typed_changes import NEGATIVE, UNKNOWN
from netpathid.io.variants import VERDICTS, verdicts
from netpathid.model.audit import Audit
from netpathid.model.gene_names import GeneNames, mostly

_optional = partial(Column, required=False)

# The titles of the two genes' columns. The first lot say which gene is at the 5' end.
_ORDERED = (
    *("gene{end}", "{end} gene", "{end} prime gene", "gene {end} prime", "gene{end}p", "{end}p gene"),
    *("{end} partner", "{end} prime partner", "{word} prime gene", "{word} prime", "{side} gene", "{word}"),
    *("{part} gene", "gene {number} symbol {end}end fusion partner"),
)
_UNORDERED = (
    *("site{number} hugo symbol", "site{number} gene", "site{number} entrez gene id", "gene{number}"),
    *("gene {letter}", "partner {number}", "partner {letter}", "gene {number} symbol"),
)
_ENDS = (
    {"end": "5", "word": "five", "side": "left", "part": "head", "number": "1", "letter": "a"},
    {"end": "3", "word": "three", "side": "right", "part": "tail", "number": "2", "letter": "b"},
)
_FIVE, _THREE = (
    _optional(end["word"], [title.format(**end) for title in (*_ORDERED, *_UNORDERED)]) for end in _ENDS
)
_NAME = _optional(
    "name",
    [
        *("fusion name", "fusion", "fusions", "gene fusion", "gene fusions", "fusion gene", "fusion genes"),
        *("fusion pair", "fusion transcript name", "rearrangement"),
    ],
)
SAMPLE = _optional("sample", variant_tables.SAMPLE.aliases)
_DETAILS = (
    variant_tables.PATIENT,
    _optional("event", ["Event_Info"]),
    _optional("frame", ["reading_frame", "PROT_FUSION_TYPE", "Site2_Effect_On_Frame", "frame", "in frame"]),
    _optional("dna", ["DNA_Support"]),
    _optional("rna", ["RNA_Support"]),
    _optional("class", ["Class", "variant class", "SV class name"]),
    _optional("status", ["SV_Status", "Fusion_Status", "Mutation_Status"]),
    *VERDICTS,
)
_OF_ARRIBA = (_optional("confidence"), _optional("type"), _optional("filters"))
_OF_CALLERS = _optional("", ["split_reads1", "discordant_mates", "JunctionReadCount", "LeftBreakpoint"])
_OF_PORTAL = _optional("", ["SV_Status", "Site1_Hugo_Symbol", "Site2_Hugo_Symbol", "DNA_Support"])
TELLING = (_FIVE, _THREE, _NAME, _OF_CALLERS, _OF_PORTAL)
# Beside these, a column of fusions is one of a clinical table's labels.
_CLINICAL = _optional("", ["age", "sex", "gender", "stage", "grade", "subtype"])

_BETWEEN_FUSIONS = re.compile(r"\s*[,;|]\s*(?![^()]*\))")
_IN_FRAME = re.compile(r"inframe|^(yes|true)$")
_OUT_OF_FRAME = re.compile(r"outofframe|outframe|frameshift|stopcodon|^(no|false)$")
NO_PROTEIN = re.compile(r"antisense|intergenic|5'-5'|3'-3'|\(\d+\)", re.IGNORECASE)
"""Genes joined head to head or tail to tail; or a break between genes, whose distances Arriba gives."""
_BREAK_IN_DNA = re.compile(r"del(etion)?|dup(lication)?|ins(ertion)?|inv(ersion)?|tra(nslocation)?")

NO_FUSION, NOT_KNOWN = "no fusion", "not known"


class Call(NamedTuple):
    """A row of `Fusions.rows` under the file's own names, and why it is no fusion if it is none."""

    sample: str
    five: str = ""
    three: str = ""
    ordered: bool = False
    frame: str = ""
    dna: bool = False
    verdict: str = ""
    rejected: str = ""
    patient: str = ""


def open_fusions(source: TableSource) -> Table:
    columns = [variant_tables.SAMPLE, GENE, *TELLING]
    table = open_table(source, columns)
    only_samples_titled = table.header is None and column_key(table.preview[0][0]) in SAMPLE.keys
    return open_table(source, columns, header=True) if only_samples_titled else table


def names_fusions(table: Table) -> bool:
    return table.has(_FIVE, _THREE) or table.has(_NAME)


def is_from_caller(table: Table) -> bool:
    return table.has(_OF_CALLERS) and names_fusions(table)


def _is_from_portal(table: Table) -> bool:
    return table.has(SAMPLE, _OF_PORTAL)


def fit(top: Glance) -> Fits:
    table = top.table
    if table.find("Variant_Classification") is None and (is_from_caller(table) or _is_from_portal(table)):
        return {"fusions": Fit.FORMAT}
    if table.has(SAMPLE, _FIVE, _THREE):
        return {"fusions": Fit.HEADER}
    if (at := _names_column(table)) is None or table.has(_CLINICAL):
        return {}
    pairs = (split_name(row[at], top.names) for row in table.preview if not _without_fusion(row[at]))
    has_samples = table.has(SAMPLE) or (at and not table.header)
    return {"fusions": Fit.CELLS.given(has_samples and mostly(pair and pair.three for pair in pairs))}


def read_calls(
    table: Table, names: GeneNames, known: Pairs, audit: Audit, sample: str = ""
) -> Iterator[Call]:
    """Each fusion that a table names, and a rejected call for each row without one.

    `sample` is the file's own, where it may do without a column of them.
    """
    rows = table.read([*_columns(table, names, bool(sample)), *_DETAILS])
    rows = rows[~totals(table.read([column_at("first", 0)])["first"], audit, table.name)]
    if "sample" in rows:
        table.refuse(rows["sample"].isin(["", "NA"]), "this row has no sample")
    cells = rows.assign(verdict=verdicts(rows), sample=rows.get("sample", sample)).astype(str)
    # In these a row without genes is a break between genes, and not a sample without a fusion.
    of_breaks = "name" not in cells and (is_from_caller(table) or _is_from_portal(table))
    in_order = is_from_caller(table) or table.find(*(own.format(**_ENDS[0]) for own in _ORDERED)) is not None
    split = cache(partial(split_name, names=names))
    for line, values in zip(cells.index, cells.to_numpy(object), strict=True):
        row = dict(zip(cells, values, strict=True))
        call, gene = _described(row), row.get("gene", "")
        first, second, text = row.get("five", ""), row.get("three", ""), row.get("name", "")
        absent = _without_fusion(text or first)
        if of_breaks or not (_without_fusion(first) and _without_fusion(second)):
            five, three, told = pair_of_sites(first, second, row.get("event", ""), names, known)
            # Circular RNAs join the exons of any gene, so those are never trusted for their names.
            doubt = call.rejected or _arribas_doubt(
                row, five != three and gene_pair(five, three, names) in known
            )
            yield call._replace(five=five, three=three, ordered=told or in_order, rejected=doubt)
        elif absent == NO_FUSION or (absent and not gene):
            yield call._replace(rejected=absent)
        else:
            for part in [text] if gene else filter(None, _BETWEEN_FUSIONS.split(text)):
                if not (pair := split(part, own=gene)):
                    remedy = "Write its two genes, as in EML4::ALK, or `none` for a sample without a fusion."
                    raise table.error(f"{part!r:.60} names no fusion", line, remedy)
                yield call._replace(five=pair.five, three=pair.three, ordered=pair.ordered)


def _columns(table: Table, names: GeneNames, of_one_sample: bool) -> list[Column]:
    """Those that hold the samples and the genes."""
    if is_from_caller(table):
        of_arriba = _OF_ARRIBA if table.find("LeftBreakpoint", "JunctionReadCount") is None else ()
        return [SAMPLE, _FIVE, _THREE, _NAME, *of_arriba]
    sample = replace(SAMPLE, required=not of_one_sample, position=None if table.header else 0)
    if table.has(_FIVE, _THREE) or (_is_from_portal(table) and not table.has(_NAME)):
        return [sample, _FIVE, _THREE]
    effect = table.find(*EFFECT.aliases)
    if effect is not None and all(effect_class(row[effect]) == FUSION for row in table.preview):
        return [sample, GENE, _optional("name", [*_NAME.aliases, *CHANGE.aliases])]
    if (at := _names_column(table)) is not None and not table.has(variant_tables.ALT):
        with_gene = table.find(*GENE.aliases) not in (None, at)
        return [sample, column_at("name", at), *([GENE] if with_gene else [])]
    genes = [names.resemblance(cells) > 0.5 for cells in zip(*table.preview, strict=True)]
    if not table.header and genes == [False, True, True]:
        return [sample, column_at("five", 1), column_at("three", 2)]
    start = ", ".join((table.header or table.preview[0])[:8])
    raise table.error(
        f"this is no table of fusions; it starts with: {start:.150}",
        remedy="Give the columns sample and fusion, as in EML4::ALK; or sample, gene5 and gene3.",
    )


def _names_column(table: Table) -> int | None:
    """The column of whole names: by its title, or else by its `A::B` and `A--B`."""
    if (titled := table.find(*_NAME.aliases)) is not None:
        return titled
    for at, cells in enumerate(zip(*table.preview, strict=True)):
        named = (cell for cell in cells if not _without_fusion(cell))
        if mostly(re.fullmatch(rf"[A-Za-z]\S*{IN_ORDER.pattern}[A-Za-z].*", cell) for cell in named):
            return at
    return None


def _without_fusion(cell: str) -> str:
    key = column_key(cell)
    return (
        NO_FUSION if NEGATIVE.fullmatch(key) else NOT_KNOWN if key == "nd" or UNKNOWN.fullmatch(key) else ""
    )


def _described(row: Mapping[str, str]) -> Call:
    """All but a row's genes."""
    frame, event, dna, rna, kind, status = (
        column_key(row.get(name, "")) for name in ("frame", "event", "dna", "rna", "class", "status")
    )
    barren = any(
        NO_PROTEIN.search(row.get(name, "")) for name in ("type", "frame", "event", "name", "five", "three")
    )
    is_out, is_in = (words.search(frame) or words.search(event) for words in (_OUT_OF_FRAME, _IN_FRAME))
    return Call(
        row["sample"],
        frame="none" if barren else "out" if is_out else "in" if is_in else "",
        dna=dna in ("yes", "true") or (dna != "no" and rna != "yes" and bool(_BREAK_IN_DNA.fullmatch(kind))),
        verdict=row["verdict"],
        rejected=f"its status is {status}" if status in ("germline", "uncalled") else "",
        patient=row.get("patient", ""),
    )


def _arribas_doubt(row: Mapping[str, str], is_known: bool) -> str:
    """Arriba's manual finds under a tenth of its low-confidence calls in DNA, and trusts only known ones."""
    # A filter that removed the whole event has no count of reads after it.
    if re.search(r"[a-z](,|$)", row.get("filters", "")):
        return "Arriba discarded it"
    confidence = row.get("confidence", "high").lower()
    if is_known or confidence == "high":
        return ""
    if re.search("read-through|non-canonical", row.get("type", "")):
        return "a read-through or a circular RNA"
    return "low confidence" if confidence == "low" else ""
