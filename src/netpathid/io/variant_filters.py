"""Which rows of a table of variants are somatic and passed their filters, and which samples failed."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from netpathid.io.table.numbers import MISSING
from netpathid.io.table.reader import Column, column_key

STATUS = Column(
    "status",
    ["Mutation_Status", "somatic status", "GermlineStatus", "variant origin", "status"],
    required=False,
)
FILTERS = (
    STATUS,
    Column("validation", ["Validation_Status"], required=False),
    Column("filter", ["FILTER", "filters", "judgement"], required=False),
    Column("sample_filter", ["FT"], required=False),
    # Where ANNOVAR was given a VCF, this is its FILTER.
    Column("annovar_filter", ["Otherinfo10"], required=False),
    Column("gdc_filter", ["GDC_FILTER"], required=False),
    Column("gdc_validation", ["GDC_Valid_Somatic", "GDC_Validation_Status"], required=False),
    Column("mc3_overlap", required=False),
    Column("hotspot", required=False),
)
COMMON = "it is common in the population"
NOT_MUTATED, NOT_TESTED = "not mutated", "not tested"
"""The statuses of a row that says which gene was looked at, and names no variant."""
_FAILED = "it failed the filter "
_NOT_SOMATIC = {
    "status": r"(likely|strong|putative)?(germline|loh)+(proxi)?|wildtype|reference|none|uncalled"
    r"|posttranscriptional.*|notmutated|nottested",
    "validation": r"invalid|wildtype|redacted",
}
_HARMLESS = frozenset(
    [
        *map(column_key, MISSING),
        *("pass", "passed", "keep", "accept", "ok", "somatic", "highconf", "medconf"),
        # MuSE's grades of confidence, but for the lowest.
        *("tier1", "tier2", "tier3", "tier4"),
        # The flags of MC3 and the GDC that describe a sample and do not fail it.
        *("wga", "wgapair", "nativewgamix", "nonpreferredpair"),
        # These say where a variant lies, which its effect tells too.
        *("nonexonic", "bitgt", "offtarget"),
    ]
)
# The flags for which the GDC removes a whole sample, and those that say as much.
_OF_SAMPLE = re.compile(r"gapfiller|contest|badseq|nonselectedaliquot|bcrduplicate|samplefail.*|failedsample")
_OF_NORMALS = re.compile(r".*(germline|normal|dbsnp).*|(gdc|broad)?pon(v\d)?")
_OF_POPULATION = re.compile(r"common(variant|snp|in.+)|germlinedb")
# One or two rows can all fail by chance. It takes more if the filter fails rows of good samples too.
_FEW, _MANY = 3, 10


def rejections(rows: pd.DataFrame) -> pd.Categorical:
    """Why each row is not a somatic variant, or ""."""
    cells = rows.filter([column.name for column in FILTERS])
    for name in cells:
        keys = set(map(column_key, cells[name].cat.categories))
        # A column that says `None` throughout was never filled in.
        if keys == {"none"} or (name == "annovar_filter" and "pass" not in keys):
            del cells[name]
    kinds = np.zeros(len(rows), np.int64)
    for name in cells:
        kinds, _ = pd.factorize(kinds * len(cells[name].cat.categories) + cells[name].cat.codes.to_numpy())
    distinct = cells[~pd.Index(kinds).duplicated()].to_dict("records") or [{}]
    return pd.Categorical(list(map(_rejection, distinct))).take(kinds)


def _rejection(cells: Mapping[str, str]) -> str:
    """As in a VCF, a flag names a filter that was failed."""
    listed = ";".join(cell for name, cell in cells.items() if name.endswith("filter"))
    flags = {column_key(flag): flag.strip()[:40] for flag in re.split(r"[,;|]", listed)}
    failed = sorted(flags.keys() - _HARMLESS)
    if of_sample := next(filter(_OF_SAMPLE.fullmatch, failed), None):
        return _FAILED + flags[of_sample]
    for name, words in _NOT_SOMATIC.items():
        if re.fullmatch(words, column_key(cells.get(name, ""))):
            return f"its {name} is {cells[name]:.40}"
    failed = [flag for flag in failed if not _is_forgiven(flag, cells)]
    if own := [flag for flag in failed if not _OF_POPULATION.fullmatch(flag)]:
        of_normals = next(filter(_OF_NORMALS.fullmatch, own), None)
        return f"its filter is {flags[of_normals]}" if of_normals else _FAILED + flags[own[0]]
    return COMMON if failed or _OF_POPULATION.fullmatch(column_key(cells.get("status", ""))) else ""


def _is_forgiven(flag: str, cells: Mapping[str, str]) -> bool:
    """Whether the GDC's own masking keeps a row despite this flag."""
    if not cells.keys() & {"gdc_filter", "gdc_validation", "mc3_overlap"}:
        return False
    valid, in_mc3, hot = (
        column_key(cells.get(name, "")) in ("true", "valid", "y")
        for name in ("gdc_validation", "mc3_overlap", "hotspot")
    )
    overruled = (in_mc3 or hot) and re.fullmatch(r"gdcpon|commonin.+", flag)
    return bool(valid or overruled or flag == "panelofnormals" or (in_mc3 and flag == "ndp"))


def failed_samples(samples: pd.Categorical, rejected: pd.Series) -> dict[str, str]:
    """The samples that failed as a whole, with the reasons. One with a germline variant was sequenced."""
    poor = rejected.cat.categories.str.startswith(_FAILED)[rejected.cat.codes]
    sound = np.bincount(samples.codes[~poor], minlength=len(samples.categories)).astype(bool)[samples.codes]
    rows = pd.DataFrame({"sample": samples[~sound], "reason": rejected.array[~sound]}).astype(str)
    flags = rows["reason"].str.removeprefix(_FAILED)
    exclusive = ~rows["reason"].isin(rejected[sound & poor].unique()) & (
        flags.map(flags.value_counts()) >= _FEW
    )
    alike = flags.groupby(rows["sample"])
    throughout = (alike.transform("nunique") == 1) & (alike.transform("size") >= _MANY)
    stated = flags.isin([flag for flag in flags.unique() if _OF_SAMPLE.fullmatch(column_key(flag))])
    whole = stated | exclusive | throughout
    return {
        str(sample): f"every variant failed a filter ({flag})"
        for sample, flag in flags[whole].groupby(rows["sample"]).min().items()
    }
