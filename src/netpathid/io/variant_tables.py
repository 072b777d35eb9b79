"""MAFs, and the tables of VEP, ANNOVAR and others, with a row per variant or per variant and transcript."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from netpathid.io import chromosomes, sample_lists
from netpathid.io.change_sheets import read_sheet
from netpathid.io.effects import EFFECT, REGION
from netpathid.io.gene_columns import GENE, GENE_ID, with_ids
from netpathid.io.glance import Fit, Fits, Glance
from netpathid.io.inherited import is_frequency
from netpathid.io.protein_changes import CHANGE, HALVES
from netpathid.io.sample_lists import SAMPLE_NAMES
from netpathid.io.table.reader import Column, Table, TableSource, column_at, column_key, open_table, read_rows
from netpathid.io.transcripts import BETWEEN_GENES, TRANSCRIPTS, Preference, main_rows
from netpathid.io.typed_changes import CODING, LOOSE_CHANGE, spelled_out
from netpathid.io.variant_filters import FILTERS
from netpathid.io.variants import VERDICTS, interpret
from netpathid.model import limits
from netpathid.model.audit import Audit
from netpathid.model.builds import labelled_build

SAMPLE = Column("sample", ["Tumor_Sample_Barcode", *SAMPLE_NAMES, "tumor", "tumour", "case"])
START = Column(
    "start", [*chromosomes.START.aliases, "start coord", "position", "pos"], "number", required=False
)
PATIENT = Column(
    "patient",
    [name for name in sample_lists.PATIENT.aliases if name not in ("case", "submitter id")],
    required=False,
)
_REF = Column("ref", ["Reference_Allele", "ref", "ref allele"], required=False)
ALT = Column(
    "alt",
    ["Tumor_Seq_Allele2", "tumor allele", "alt", "alt allele", "variant allele", "mutated to allele"],
    required=False,
)
COLUMNS = (
    GENE,
    GENE_ID,
    EFFECT,
    REGION,
    START,
    replace(chromosomes.CHROM, required=False),
    CHANGE,
    *FILTERS,
    *VERDICTS,
    Column("build", ["NCBI_Build", "genome build", "build", "assembly version", "assembly"], required=False),
    _REF,
    ALT,
    Column("fusion", required=False),
)
# In VEP's tables, AF is the frequency in the 1000 Genomes and IND is the sample.
_OF_VEP = {
    "Allele": "alt",
    "SYMBOL": "gene",
    "HGVSp": "change",
    "REF_ALLELE": "ref",
    "AF": "1000G_AF",
    "IND": "sample",
    **{title: column.name for column in TRANSCRIPTS for title in column.aliases},
}


_ONLY_OF_VARIANTS = Column(
    "", ["Variant_Classification", "Consequence", "consequence type", "Tumor_Seq_Allele2", "alt"]
)
TELLING = (_ONLY_OF_VARIANTS, REGION)


def fit(top: Glance) -> Fits:
    table = top.table
    if _is_from_vep(table) or (has_variant_columns(table) and table.has(_ONLY_OF_VARIANTS)):
        return {"mutations": Fit.FORMAT}
    listed = table.has(SAMPLE, GENE) and (has_variant_columns(table) or table.width == 2)
    return {"mutations": Fit.HEADER.given(listed)}


def open_mutations(source: TableSource) -> Table:
    return open_table(
        source, [SAMPLE, *COLUMNS], header=True, rows=limits.VARIANTS, size=limits.MUTATION_BYTES
    )


def has_variant_columns(table: Table) -> bool:
    return table.has(GENE) and table.find(*EFFECT.aliases, *REGION.aliases) is not None


def is_variant_header(path: Path) -> bool:
    """Whether a file without rows has the titles of a table of variants."""
    titles = {column_key(title) for _, row in read_rows(path) for title in row}
    return not titles.isdisjoint(GENE.keys) and not titles.isdisjoint([*EFFECT.keys, *REGION.keys])


def _is_from_vep(table: Table) -> bool:
    return all(table.find(title) is not None for title in ("Location", "Allele", "Consequence"))


def read_variants(table: Table, sample: Column, prefer: Preference, audit: Audit) -> pd.DataFrame:
    """A table's rows, as `interpret` gives them."""
    # ANNOVAR repeats a title for exomes and for genomes, so these are read by their places and numbered.
    frequencies = [
        column_at(f"{title}@{at}", at) for at, title in enumerate(table.header or ()) if is_frequency(title)
    ]
    # A MAF has chosen its transcripts already.
    by_transcript = (
        table.find("Variant_Classification") is None and table.find("CANONICAL", "Feature") is not None
    )
    columns = [*COLUMNS, *(() if table.has(CHANGE) else HALVES), *(TRANSCRIPTS if by_transcript else ())]
    bare = table.find(*EFFECT.aliases, *REGION.aliases) is None
    columns = [LOOSE_CHANGE if bare and own is CHANGE else own for own in columns]
    if not table.has(START) and (not bare or table.has(LOOSE_CHANGE)):
        columns.append(CODING)
    own = sample if table.has(sample) else replace(sample, required=False)
    rows = read_sheet(table)
    if rows is None:
        rows = with_ids(table.read([own, PATIENT, *columns, *frequencies]), table)
    if _is_from_vep(table):
        rows = _with_veps_columns(rows, table)
    if sample.required and "sample" not in rows:
        raise table.missing(sample)
    if "sample" in rows:
        table.refuse(rows["sample"].isin(["", "NA"]), "this variant has no sample")
    if not {"effect", "region", "change"} & {*rows}:
        if table.width > 2:
            remedy = "Name it Variant_Classification, or give only the sample and gene of nonsilent variants."
            raise table.error("there is no column for the variants' effects", remedy=remedy)
        if "sample" in rows and "gene_id" not in rows:
            # A row is then a sample with its mutated genes, not one variant in overlapping genes.
            listed = rows["gene"].astype(str).str.split(BETWEEN_GENES, regex=True)
            rows = rows.assign(gene=listed).explode("gene").astype({"gene": "category"})
    elif by_transcript and {"start", "effect"} <= {*rows}:
        rows = main_rows(rows, prefer)
    elif {"change", "coding"} & {*rows} and (bare or "start" not in rows):
        rows = spelled_out(rows, table, audit)
    if "build" not in rows:
        stated = labelled_build(table.preamble) or labelled_build([Path(table.place).name])
        rows["build"] = pd.Series(stated or "", rows.index, "category")
    return interpret(rows, prefer, table.name, table.place, audit)


def _with_veps_columns(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
    """VEP writes a place as `17:7578406` and, unless told otherwise, most fields in one column, Extra."""
    titles = ("Location", "Uploaded_variation", "Extra", "Allele", "AF", "IND")
    own = table.read([Column(title, required=False) for title in titles]).astype(str)
    place = own["Location"].str.extract(r"^(?P<chrom>[^:]+):(?P<start>\d+)")
    found = {"chrom": place["chrom"], "start": place["start"]}
    if "Uploaded_variation" in own:
        found["ref"] = own["Uploaded_variation"].str.extract(r"_([ACGT]+|-)/[-ACGT/]+$", expand=False)
    found |= {name: own[title] for title, name in _OF_VEP.items() if title in own}
    if "Extra" in own:
        for title in sorted({key for cell in own["Extra"].unique() for key in re.findall(r"(\w+)=", cell)}):
            if name := title if is_frequency(title) else _OF_VEP.get(title):
                cells = own["Extra"].str.extract(f"(?:^|;){title}=([^;]*)", expand=False)
                found[name] = cells.fillna(
                    found.get(name, rows["gene"].astype(str) if name == "gene" else "")
                )
    added = pd.DataFrame(found).fillna({"start": "nan"}).fillna("")
    added = added.astype(dict.fromkeys(added, "category") | {"start": float})
    return rows.assign(**{name: added[name] for name in added if name not in rows or name == "gene"})
