"""From a question's text to its tree.

question = either {"among" either}
either   = both {"or" both}
both     = single {["and"] "not" single | "and" single}
single   = "not" single | "(" either ")" | trait | [gene | finding | fusion] {qualifier}
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches

import pandas as pd

from netpathid.model.errors import InputError
from netpathid.report.questions.words import tokens_of
from netpathid.report.wording import listing

# Deeper brackets than anyone types would exhaust the stack.
MOST_TOKENS = 200
# Any other unknown word is a slip, and not a variant that nobody has.
VARIANT = r"\d|^exon$|^promoter$|^itd$"


@dataclass(frozen=True)
class Term:
    """A `gene`, a `finding`, a `fusion` of two genes, or a `trait` with its `value`.

    Attributes
    ----------
    variant, pattern
        An allele, codon or partner as typed; and what an event's `detail,variant` must hold.
    scope
        `VUS` or `any`; with neither, only driver events count.
    wild
        `yes` if a gene is asked to be wild-type, which no partner in a driver fusion is.
    """

    role: str
    name: str
    value: str = ""
    kind: str = ""
    variant: str = ""
    pattern: str = ""
    scope: str = ""
    wild: str = ""


Tree = Term | tuple
"""A term, or an operator followed by its trees."""


def terms_in(tree: Tree) -> Iterator[Term]:
    if isinstance(tree, Term):
        yield tree
    else:
        yield from (term for part in tree[1:] for term in terms_in(part))


def _pair(first: str, second: str) -> str:
    """The pattern of a fusion, written either way."""
    return "(?:^|,)(?:{0}::{1}|{1}::{0}),".format(*map(re.escape, (first, second)))


def _allele(variant: str) -> dict[str, str]:
    """A name that ends in a digit is a codon, and stands for all its alleles; W288fs, for all its shifts."""
    bare = re.sub(r"(?i)^p\.", "", variant)
    end = r"\D" if bare[-1:].isdigit() else ","
    if re.fullmatch(r"(?i)[A-Z]\d+fs", bare):
        bare, end = bare[:-2], "[A-Z]?fs"
    return {"kind": "mutation", "variant": variant, "pattern": rf"(?:,|p\.){re.escape(bare)}{end}"}


class Parser:
    """Takes the longest phrase that it knows, so `Cohesin and CTCF` needs no quotes."""

    def __init__(self, words: pd.DataFrame) -> None:
        listed = words[::-1].to_numpy(object).tolist()
        self.words = {" ".join(tokens_of(phrase.lower())): meaning for phrase, *meaning in listed}
        self.phrases = {phrase.lower(): phrase for phrase, *_ in listed}

    def parse(self, text: str) -> tuple:
        """`among`, the question itself, and each group to which it is limited."""
        self.tokens, self.subject = tokens_of(text), Term("", "")
        if len(self.tokens) > MOST_TOKENS:
            raise InputError(f"a question may have {MOST_TOKENS} words at most")
        parts = [self._either()]
        while self._take("among"):
            parts.append(self._either())
        if self.tokens:
            raise self._confusion("and, or or among")
        return ("among", *parts)

    def _peek(self, prefix: str = "") -> tuple[int, list[str]]:
        for size in range(len(self.tokens), 0, -1):
            if meaning := self.words.get((prefix + " ".join(self.tokens[:size])).lower()):
                return size, meaning
        return 0, ["", "", ""]

    def _take(self, *roles: str) -> list[str] | None:
        size, meaning = self._peek()
        if meaning[0] not in roles:
            return None
        del self.tokens[:size]
        return meaning

    def _either(self) -> Tree:
        parts = [self._both()]
        while self._take("or"):
            parts.append(self._both())
        return ("or", *parts)

    def _both(self) -> Tree:
        parts = [self._single()]
        while self._take("and") or self._peek()[1][0] == "not":
            parts.append(self._single())
        return ("and", *parts)

    def _single(self) -> Tree:
        if self._take("not"):
            return ("not", self._single())
        if self._take("filler"):
            return self._single()
        if self._take("("):
            inside = self._either()
            if not self._take(")"):
                raise self._confusion("a closing bracket")
            return inside
        if trait := self._take("trait"):
            return Term(*trait)
        if hyphenated := self._take("variant"):
            self.tokens[:0] = tokens_of(" ".join(hyphenated[1:]))
        if named := self._take("gene", "finding") or self._fusion():
            self.subject = Term(*named)
            return self._qualified(self.subject)
        # As in `KRAS G12C or G12D`, the last gene is meant again.
        before, term = len(self.tokens), self._qualified(self.subject) if self.subject.role else None
        if term is None or len(self.tokens) == before:
            raise self._confusion("a gene, finding, arm or group")
        return term

    def _fusion(self) -> list[str] | None:
        ends = [self.words.get(end.lower(), [""]) for end in re.split("::|-+", "".join(self.tokens[:1]))]
        if [end[0] for end in ends] != ["gene", "gene"]:
            return None
        (_, first, _), (_, second, _) = ends
        return ["fusion", first, second, "fusion", self.tokens.pop(0), _pair(first, second)]

    def _qualified(self, term: Term) -> Tree:
        wild = False
        while self.tokens:
            role, name, value = self._peek()[1]
            changes = {
                "kind": {"kind": name},
                "scope": {"scope": name},
                "wild": {"kind": value or term.kind},
                "filler": {},
            }.get(role)
            named = role == "gene" or (not role and re.search(VARIANT, self.tokens[0].lower()))
            listed, _, own = self._peek(f"{term.name}-")[1]
            if (named or listed == "variant") and term.role == "gene" and not term.pattern:
                changes = _allele(own) if listed == "variant" else self._variant(term.name, name)
            elif role == "effect" and not term.pattern:
                changes = {"kind": "mutation", "pattern": value}
            if changes is None:
                break
            # `EGFR exon 19 deletion` must not be read as a deletion of the gene that is also a mutation.
            if term.kind and changes.get("kind", term.kind) != term.kind:
                break
            if "variant" in changes:
                del self.tokens[: len(tokens_of(changes["variant"]))]
            else:
                self._take(role)
            wild |= role == "wild"
            term = replace(term, **changes)
        return ("not", replace(term, wild="" if term.kind else "yes")) if wild else term

    def _variant(self, gene: str, partner: str) -> dict[str, str]:
        """The next word as a partner in a fusion, or else as an allele."""
        variant = " ".join(self.tokens[: 1 + (self.tokens[0].lower() == "exon")])
        if variant.lower() == partner.lower():
            return {"kind": "fusion", "variant": variant, "pattern": _pair(gene, partner)}
        return _allele(variant)

    def _confusion(self, expected: str) -> InputError:
        if not self.tokens:
            return InputError(f"the question ends where {expected} should come")
        word = self.tokens[0]
        if self._peek()[0]:
            return InputError(f"{word!r} stands where {expected} should come")
        # Swapped letters are the likeliest slip.
        letters, close = sorted(word.lower()), get_close_matches(word.lower(), self.phrases, 100, 0.75)
        close = [self.phrases[own] for own in sorted(close, key=lambda own: sorted(own) != letters)[:6]]
        remedy = "Name a gene, a finding, a recurrent arm, a cohort, or a group of a compared column."
        return InputError(
            f"{word!r} was not understood", remedy=f"Names like it: {listing(close)}." if close else remedy
        )
