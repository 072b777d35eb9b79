"""The two genes of a fusion, from the ways in which callers and people write them."""

from __future__ import annotations

import re
from collections.abc import Container
from itertools import product
from typing import NamedTuple

from netpathid.model.gene_names import GeneNames

# HGNC's `A::B` and STAR-Fusion's `A--B` both put the 5' gene first.
IN_ORDER = re.compile(r"\s*(?:::|--)\s*")
# MSK describes a fusion as `Protein Fusion: in frame {EML4:ALK}`.
_IN_BRACES = re.compile(r"\{([^:{}]+):([^:{}]+)\}")
# No symbol starts with a digit, so the hyphen of NKX2-1 joins nothing.
_JOINT = re.compile(r"\s*[-–—/:_]+\s*(?=[A-Za-z])")
_WORDS = re.compile(
    r"(?:^|[\s_-]+)(?:gene )?(?:fusions?|rearrange(?:ment|d)|translocation|positive)\b.*|\s*\(.*|\+$",
    re.IGNORECASE,
)
_WITHIN = re.compile(r"(.+?)[\s-]+intragenic\b.*", re.IGNORECASE)
_SYMBOL = re.compile(r"[\w.@?-]+")
_NO_GENE = re.compile(r"intergenic|unknown|n/?a|[.?-]?", re.IGNORECASE)
# The segments of the immunoglobulin and T-cell receptor loci, and the callers' names for a whole locus.
_SEGMENT = re.compile(
    r"(IG[HKL]|TR[ABDG])(?:[-_.]?@.*|[-_.](?:g|ext|locus).*|[VDJ](?:\d|[IV]+\b).*|[VDJ]|C\d?)?"
    r"|(IGH)(?:[AEG]P?\d?|M)"
    # DUX4 lies in an array of copies, and reads map to any of them.
    r"|(DUX4)L\d+"
)

Pairs = Container[tuple[str, str]]
"""The known fusions' genes, in both orders."""


class Pair(NamedTuple):
    """Two names, either of which may be "", and whether the first is known to be the 5' one."""

    five: str
    three: str
    ordered: bool = False


def locus_of(name: str) -> str | None:
    """The locus that a name is part of. Which of its segments was hit means nothing.

    Examples
    --------
    >>> [locus_of(name) for name in ("IGH-@-ext", "IGHJ6", "IGKV2D-29", "TRBC2", "TRAF4", "DUX4L13")]
    ['IGH', 'IGH', 'IGK', 'TRB', None, 'DUX4']
    """
    found = _SEGMENT.fullmatch(name)
    return found and (found[1] or found[2] or found[3])


def split_name(text: str, names: GeneNames, own: str = "") -> Pair | None:
    """The genes in a text such as `NKX2-1-BRAF fusion`; None if it names none.

    `own` is one of the two, where the row has a gene too.
    """
    if within := _WITHIN.fullmatch(text):
        return Pair(within[1], within[1])
    text = _WORDS.sub("", text).strip()
    if len(parts := IN_ORDER.split(text)) == 2 and all(map(_SYMBOL.fullmatch, parts)):
        return Pair(parts[0], parts[1], ordered=True)

    def standing(*parts: str) -> tuple[bool, float, int]:
        sure = sum(bool(locus_of(part)) or names.resemblance([part]) for part in parts)
        return bool(own) and own in parts, sure, sum(map(names.is_known, parts))

    # One gene comes first, so that it wins where a cut finds no more.
    ways = [(text,), *((text[: at.start()], text[at.end() :]) for at in _JOINT.finditer(text))]
    best = max(ways, key=lambda parts: standing(*parts))
    if any(standing(*best)) and all(map(_SYMBOL.fullmatch, best)):
        return Pair(best[0], best[1] if len(best) > 1 else "")
    return Pair(own, "") if own else None


def pair_of_sites(first: str, second: str, event: str, names: GeneNames, known: Pairs) -> Pair:
    """The genes at two break points. The description of the `event` may give their order."""
    ours, theirs = _genes_at(first), _genes_at(second)
    if len(ours) + len(theirs) > 2:
        # An enhancer acts from afar, so a break beside a gene counts if that makes a known fusion.
        for pair in product(ours, theirs):
            if gene_pair(*pair, names) in known:
                return Pair(*pair)
    first, second = (own[0] if len(own) == 1 else _shared_locus(own) for own in (ours, theirs))
    if (stated := _IN_BRACES.search(event)) and {*stated.groups()} == {first, second}:
        return Pair(stated[1], stated[2], ordered=True)
    if not (first and second) and re.search(r"intragenic|within transcript|of \d+ exon", event, re.I):
        return Pair(first or second, first or second)
    return Pair(first, second)


def gene_pair(five: str, three: str, names: GeneNames) -> tuple[str, ...]:
    return tuple(locus_of(name) or names.match_one(name) or "" for name in (five, three))


def is_no_gene(name: str) -> bool:
    return bool(_NO_GENE.fullmatch(name))


def _genes_at(site: str) -> list[str]:
    """STAR-Fusion writes `BRAF^ENSG...`. Between genes, Arriba lists the nearest, as `MYC(312),PVT1(80)`."""
    if beside := re.findall(r"([^,()]+)\(\d+\)", site):
        return [*beside, ""]
    name = site.partition("^")[0]
    return ["" if is_no_gene(name) else name]


def _shared_locus(beside: list[str]) -> str:
    loci = set(map(locus_of, filter(None, beside)))
    return (loci.pop() or "") if len(loci) == 1 else ""
