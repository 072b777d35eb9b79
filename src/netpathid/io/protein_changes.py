"""Protein changes as annotators write them, put into the short form of HGVS."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netpathid.io.effects import UNSPECIFIED
from netpathid.io.gene_columns import ANNOVAR_GENES
from netpathid.io.table.reader import Column

CHANGE = Column(
    "change",
    [
        *("HGVSp_Short", "Protein_Change", "HGVSp", "HGVS.p", "amino acid change", "AAChange"),
        *(f"AAChange.{genes}" for genes in ANNOVAR_GENES),
        *("mutation AA", "AA mutation", "amino acid change WU", "protein variant"),
    ],
    required=False,
)
# VEP without --hgvs gives the two halves apart, as `175/393` and `R/H`.
HALVES = (
    Column("residue", ["Protein_position"], required=False),
    Column("residues", ["Amino_acids"], required=False),
)
_NAMES = "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val Sec Xaa Ter %3D"
AMINO_ACIDS = dict(zip(_NAMES.split(), "ARNDCQEGHILKMFPSTWYVUX*=", strict=True))
# After `p.` anywhere, as behind a transcript's name, or else alone in the cell.
_CHANGE = r"^(?:(?:.*?[:( ])??p\.\(?|(?P<bare>[A-Z*](?:[a-z]{2})?\d))(?P<rest>[^,;|:()/ ]*)"

# The first that fits a short change gives its effect.
_EFFECTS = {
    "Frame_Shift": r"fs",
    "Splice_Site": r"splice",
    "Nonstop_Mutation": r"^p\.\*\d+[A-Z]",
    "Nonsense_Mutation": r"\*$",
    "In_Frame_Ins": r"\d(?:ins|dup)",
    "In_Frame_Del": r"del",
    "Translation_Start_Site": r"^p\.M1[A-LN-Z?]$",
    "Silent": r"=$|^p\.([A-Z])\d+\1$",
    "Missense_Mutation": r"^p\.[A-Z]\d+[A-Z]$",
}


def effect_of(change: str) -> str:
    """The class that a short change spells out, if any.

    Examples
    --------
    >>> [effect_of(change) for change in ("p.V600E", "p.V600V", "p.R213*", "p.W288Cfs*12", "p.E746_A750del")]
    ['Missense_Mutation', 'Silent', 'Nonsense_Mutation', 'Frame_Shift', 'In_Frame_Del']
    """
    return next((effect for effect, pattern in _EFFECTS.items() if re.search(pattern, change)), UNSPECIFIED)


def short_changes(written: pd.Series) -> tuple[pd.Categorical, np.ndarray]:
    """Each row's change, or "", and the first codon that it touches, or NaN. `exon 19 deletion` stays.

    Examples
    --------
    >>> cells = ["R175H", "ENSP1.4:p.(Arg175His)", "TP53:NM_1:exon5:c.C406T:p.Q136X", "c.524G>A"]
    >>> changes, codons = short_changes(pd.Series(cells, dtype="category"))
    >>> changes.tolist(), codons.tolist()
    (['p.R175H', 'p.R175H', 'p.Q136*', ''], [175.0, 175.0, 136.0, nan])
    """
    cells = pa.array(written.cat.categories.astype(str)).cast(pa.string())
    # bcftools writes 175R>175H.
    parts = pc.extract_regex(
        pc.replace_substring_regex(cells, r"^(\d+)([A-Z*])>\d+([A-Z*])$", r"\2\1\3"), _CHANGE
    )
    text = pc.binary_join_element_wise(pc.struct_field(parts, "bare"), pc.struct_field(parts, "rest"), "")
    spelled_out = pc.match_substring_regex(text, r"[A-Z][a-z]{2}|%").fill_null(False)
    short = text.filter(spelled_out)
    for name, letter in AMINO_ACIDS.items():
        short = pc.replace_substring(short, name, letter)
    text = pc.replace_with_mask(text, spelled_out, short)
    text = pc.replace_substring_regex(text, r"^([A-Z]\d+)X$", r"\1*")
    digits = pc.struct_field(pc.extract_regex(text, r"^[A-Z*]*(?P<codon>\d{1,6})"), "codon")
    codons = digits.cast(pa.float32()).to_numpy(zero_copy_only=False)
    exons = pc.if_else(pc.match_substring_regex(cells, r"^exon \d+( [a-z]+)?$"), cells, "")
    text = pc.if_else(
        digits.is_valid(), pc.binary_join_element_wise("p.", text, ""), exons
    ).dictionary_encode()
    codes = written.cat.codes.to_numpy()
    names = pd.Index(text.dictionary.to_pandas())
    return pd.Categorical.from_codes(text.indices.to_numpy()[codes], names, validate=False), codons[codes]


def join_halves(residue: pd.Series, residues: pd.Series) -> pd.Series:
    """VEP's position and amino acids as one change."""
    position = residue.astype(str).str.replace(r"\D.*", "", regex=True)
    before, after = (residues.astype(str).str.replace(half, "", regex=True) for half in ("/.*|-", ".*/"))
    return "p." + before + position + after.replace("-", "del")
