"""Inherited variants, told by their frequency in the population."""

from __future__ import annotations

import re
from functools import lru_cache

import numpy as np
import pandas as pd

from netpathid.io.effects import EFFECTS, NONSILENT
from netpathid.io.table.reader import column_key

# The usual bounds of a rare variant and of a common SNP.
_RARE, _COMMON = 0.001, 0.01
# Clones in the donors' blood bring somatic hot spots into ExAC and gnomAD, at up to about this frequency.
_IN_BLOOD = 0.002
# One population has far fewer donors than the whole, so that a single carrier can pass `_RARE`.
_SMALLER = 5
# Famous polymorphisms of cancer genes, model-labelled. They go even from a file without frequencies.
_POLYMORPHISMS = {
    "ALK": "I1461V K1491R D1529E",
    "APC": "V1822D",
    "ASXL1": "G652S L815P E1102D",
    "ATM": "D1853N N1983S",
    "BRCA1": "P871L E1038G K1183R S1613G",
    "BRCA2": "N289H N372H N991D V2466A K3326*",
    "CASP8": "K14R D285H D302H",
    "CDKN2A": "A148T",
    "EGFR": "R521K",
    "ERBB2": "I655V P1170A",
    "EZH2": "D185H",
    "FGFR4": "G388R",
    "FLT3": "D7G T227M",
    "GATA2": "A164T",
    "KDR": "V297I Q472H",
    "KIT": "M541L",
    "MET": "N375S",
    "MLH1": "I219V",
    "PDGFRA": "S478P",
    "PIK3CA": "I391M",
    "RET": "G691S",
    "SETBP1": "V1101I P1130T",
    "SH2B3": "W262R",
    "TET2": "P29R V218M G355D P363L L1721W I1762V H1778R",
    "TP53": "P47S P72R R72P",
    "VHL": "P25L",
}
# A variant is widespread in this share of a file's samples, if they are at least so many.
_WIDESPREAD, _FEWEST_CARRIERS = 0.1, 5

_GROUP = r"afr|amr|ami|asj|asn|eas|eur|fin|mid|nfe|oth|remaining|sas|aa|ea|(pop|grp)?max"
_DATABASE = r"gnomad|gnd|exac|1000g|1kgp?|tgp|esp|topmed|kaviar|(pop|population)(?=freq|af|allelefreq)"
# A closed list, so that counts, scores and flags such as gnomAD_AC and ExAC_pLI are not frequencies.
_DETAIL = (
    r"m?af|freq(uency)?|allele|all|adj|global|joint|(ex|g?en)omes?|noncancer|nontcga"
    r"|[\degpv]|si|aug|apr|oct"
)
_OVERALL = re.compile(rf"(i|dbnsfp|vep|info)?(af)?({_DATABASE})({_DETAIL})*|gmaf")
_FREQUENCY = re.compile(
    rf"(max)?({_OVERALL.pattern})(({_GROUP})({_DETAIL})*)*|({_GROUP})m?af|af(?!max)({_GROUP})"
)
_NUMBER = re.compile(r"(?<![\w.-])(?:\d*\.\d+|\d+(?:,\d+(?![\d.]))?)(?:e[-+]?\d+)?", re.IGNORECASE)


@lru_cache(maxsize=4096)
def is_frequency(title: str) -> bool:
    """Whether a column or field holds frequencies in people. A bare `AF` may be the tumour's own.

    Examples
    --------
    >>> [is_frequency(title) for title in ("gnomADe_AF", "1000g2015aug_all", "AF", "t_AF", "gnomAD_AC")]
    [True, True, False, False, False]
    """
    return len(title) < 60 and bool(_FREQUENCY.fullmatch(column_key(title)))


def frequencies(rows: pd.DataFrame) -> dict[str, np.ndarray]:
    """Each row's highest frequency: `overall` among everyone, and `anywhere`, in any one population too."""
    found: dict[str, np.ndarray] = {}
    for name, cells in rows.items():
        # A title that may be repeated has its place after an @.
        if not is_frequency(title := name.partition("@")[0]):
            continue
        values = _numbers(cells.cat.categories)
        if title == "POPAF":
            # Mutect2 gives the negative logarithm.
            values = 10**-values
        elif "%" in title or (values > 1).any():
            values = values / 100
        # A column of 0 and 1 says only whether the database has the variant.
        if ((values > 0) & (values < 1)).any():
            values = values.astype(np.float32)[cells.cat.codes]
            overall = values if _OVERALL.fullmatch(column_key(title)) else values / _SMALLER
            found["overall"] = np.fmax(found.get("overall", overall), overall)
            found["anywhere"] = np.fmax(found.get("anywhere", values), values)
    return found


def _numbers(cells: pd.Index) -> np.ndarray:
    """The highest number in each cell, such as `A:0.1&T:0.02`, `0,5` or `3%`; NaN without one."""
    cells = cells.str.normalize("NFKC")
    values = np.array(pd.to_numeric(cells, errors="coerce"), float)
    for at in np.flatnonzero(np.isnan(values)):
        listed = (float(number.replace(",", ".")) for number in _NUMBER.findall(cells[at]))
        values[at] = max(listed, default=np.nan) / (100 if "%" in cells[at] else 1)
    return np.where((values >= 0) & (values <= 100), values, np.nan)


def _are_famous(rows: pd.DataFrame, genes: pd.Categorical) -> np.ndarray:
    listed = {(gene, f"p.{change}") for gene, own in _POLYMORPHISMS.items() for change in own.split()}
    famous = rows["change"].isin({change for _, change in listed}).to_numpy(copy=True)
    famous[famous] = [pair in listed for pair in zip(genes[famous], rows["change"][famous], strict=True)]
    return famous


def are_inherited(
    rows: pd.DataFrame, genes: pd.Categorical, flagged: np.ndarray, hot_spots: pd.DataFrame | None
) -> np.ndarray:
    """The rows that are frequent in people or `flagged` as such, but for rare ones at somatic hot spots.

    Where famous polymorphisms are widespread, so are others, and the file's own samples stand in for people.

    Parameters
    ----------
    hot_spots
        `gene`, and the `first` and `last` codon.
    """
    unknown = np.full(len(rows), np.nan, np.float32)
    overall, anywhere = (np.asarray(rows.get(name, unknown), np.float32) for name in ("overall", "anywhere"))
    inherited = flagged | (overall > _RARE)
    famous = _are_famous(rows, genes)
    inherited |= famous
    if hot_spots is None or not inherited.any():
        return inherited
    least = max(_WIDESPREAD * len(rows["sample"].cat.categories), _FEWEST_CARRIERS)
    # Nothing has taken the SNPs out of such a file, and no frequency tells them.
    if np.isnan(overall).all() and rows["sample"][famous].nunique() >= least:
        missense = ((rows["rank"] == EFFECTS.index("Missense_Mutation")) & rows["codon"].notna()).to_numpy()
        alike = rows["sample"].cat.codes.groupby([genes.codes, rows["change"].array.codes])
        inherited |= missense & (alike.transform("nunique") >= least).to_numpy()
    rare = np.flatnonzero(inherited & ~(anywhere >= _COMMON) & (rows["rank"] < len(NONSILENT)))
    own = rows.iloc[rare][["codon", "rank"]].assign(row=rare, gene=genes[rare], overall=overall[rare])
    own = own.merge(hot_spots, on="gene")
    # A stretch of codons is a hot spot for indels and truncations, and has missense SNPs like any other.
    fits = (own["first"] == own["last"]) | (own["rank"] != EFFECTS.index("Missense_Mutation"))
    at_spot = own["codon"].between(own["first"], own["last"])
    inherited[own["row"][fits & (at_spot | (own["codon"].isna() & (own["overall"] <= _IN_BLOOD)))]] = False
    return inherited
