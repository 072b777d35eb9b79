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
# These would count as drivers in a file without frequencies, since most such changes of their genes do.
_POLYMORPHISMS = {
    "BRCA2": ["p.K3326*"],
    "CASP8": ["p.K14R", "p.D285H", "p.D302H"],
    "CDKN2A": ["p.A148T"],
    "TP53": ["p.P47S", "p.P72R", "p.R72P"],
    "VHL": ["p.P25L"],
}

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


def are_inherited(
    rows: pd.DataFrame, genes: pd.Categorical, flagged: np.ndarray, hot_spots: pd.DataFrame | None
) -> np.ndarray:
    """The rows that are frequent in people or `flagged` as such, but for rare ones at somatic hot spots.

    Parameters
    ----------
    hot_spots
        `gene`, and the `first` and `last` codon.
    """
    unknown = np.full(len(rows), np.nan, np.float32)
    overall, anywhere = (np.asarray(rows.get(name, unknown), np.float32) for name in ("overall", "anywhere"))
    inherited = flagged | (overall > _RARE)
    for gene, changes in _POLYMORPHISMS.items():
        at = np.flatnonzero(genes == gene)
        inherited[at[rows["change"].iloc[at].isin(changes)]] = True
    if hot_spots is None or not inherited.any():
        return inherited
    rare = np.flatnonzero(inherited & ~(anywhere >= _COMMON) & (rows["rank"] < len(NONSILENT)))
    own = rows.iloc[rare][["codon", "rank"]].assign(row=rare, gene=genes[rare], overall=overall[rare])
    own = own.merge(hot_spots, on="gene")
    # A stretch of codons is a hot spot for indels and truncations, and has missense SNPs like any other.
    fits = (own["first"] == own["last"]) | (own["rank"] != EFFECTS.index("Missense_Mutation"))
    at_spot = own["codon"].between(own["first"], own["last"])
    inherited[own["row"][fits & (at_spot | (own["codon"].isna() & (own["overall"] <= _IN_BLOOD)))]] = False
    return inherited
