"""Every phrase that a question may use, and what it means. The page is given this same list."""

from __future__ import annotations

import re
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netpathid.model.gene_names import APPROVED, STABLE_ID
from netpathid.model.kinds import KINDS
from netpathid.model.labels import among
from netpathid.model.results import Results
from netpathid.reference.builtin import load_genome, load_names
from netpathid.report.lookup import cancer_names, each_variant, rows, split

Word = tuple[str, str, str, str]
"""A phrase, its role, the name of what it means, and any value, variant, pattern or absent kind."""

EFFECTS = {
    "truncating": "Nonsense|Frame_Shift|Splice|Nonstop|Translation_Start",
    "missense": "Missense|Nonsilent",
    "in-frame": "In_Frame",
}
"""The classes of variant, as patterns of an event's `detail`."""

_TRUNCATING = {"nonsense": "Nonsense", "frameshift": "Frame_Shift", "splice": "Splice"}
_NOT = "not,no,without"
_GRAMMAR = {
    ("and", "and"): "and,but,&,+",
    ("or", "or"): "or",
    ("not", "not"): _NOT,
    ("among", "among"): "among,in",
    ("(", "("): "(",
    (")", ")"): ")",
    ("scope", "VUS"): "VUS,unknown significance,of unknown significance",
    ("scope", "any"): "any,any change",
    ("wild", "wild-type"): "wild-type,wild type,wildtype,WT,unaltered,not altered",
    ("filler", "filler"): "patients with,tumours with,tumors with",
}
# What people write besides a kind's name and verb.
_SPELLINGS = {
    "mutation": "mutations,mutant,mut",
    "gain": "amplification,amp",
    "loss": "deletion,deep deletion,del,homdel",
    "fusion": "fusions,fused,rearrangement",
}
_ARM_VERBS = {"gain": "gained", "loss": "lost"}
# Some genes have an alias such as G12, which in a question is a codon. Proteins are called p16 or p53.
_LIKE_A_VARIANT = r"[A-OQ-Z]\d+[A-Z]?"


def tokens_of(text: str) -> list[str]:
    """Quotes are allowed around a name, and never needed.

    Examples
    --------
    >>> tokens_of('(SEX="F")')
    ['(', 'SEX', '=', 'F', ')']
    """
    return re.findall(r'[()=]|[^\s()="“”]+', text)


def list_words(results: Results) -> pd.DataFrame:
    """`phrase role name value`. Of two phrases that differ only in case, the first holds."""
    approved, others = _genes(results)
    first, traits = [*_grammar(results)], [*_traits(results)]
    # `EGFR mutant` may be a group's name, but without its column it is a question about the gene.
    taken = {*approved["phrase"].str.lower().tolist(), *(phrase.lower() for phrase, *_ in first)}
    bare = [word for word in _bare(results, traits) if "".join(tokens_of(word[0].lower())[:1]) not in taken]
    findings = [
        (name + ending, "finding", name, "")
        for name in rows(results, "shares", kind="finding")["feature"].unique()
        for ending in ("", " process", " pathway")
    ]
    before, after = (pd.DataFrame(own, columns=list(approved)) for own in (first, findings + traits + bare))
    words = pd.concat([before, approved, after, others])
    return pd.concat([words, _odd_variants(results, words["phrase"])], ignore_index=True)


def _odd_variants(results: Results, phrases: pd.Series) -> pd.DataFrame:
    """As `FLT3-ITD`, the names that are not one word with a digit, or that also mean something else."""
    tables = (rows(results, name, kind="mutation") for name in ("alterations", "unknown_significance"))
    named = each_variant(pd.concat(own[["gene", "variant"]] for own in tables))
    plain = named["variant"].str.fullmatch(r"([^\s()=]*\d[^\s()=]*)?")
    odd = named[~plain | among(named["variant"].str.lower(), phrases.str.lower())].drop_duplicates()
    gene, name = odd["gene"], odd["variant"]
    return pd.DataFrame({"phrase": gene + "-" + name, "role": "variant", "name": gene, "value": name})


def _grammar(results: Results) -> Iterator[Word]:
    for (role, name), phrases in _GRAMMAR.items():
        yield from ((phrase, role, name, "") for phrase in phrases.split(","))
    # Only beside a ready matrix is `altered` a kind of its own.
    if "altered" not in set(rows(results, "assays")["kinds"].unique()):
        yield "altered", "filler", "altered", ""
    for name, kind in KINDS.items():
        for phrase in f"{kind.verb},{name},{_SPELLINGS.get(name, name)}".split(","):
            yield phrase, "kind", name, ""
            # `KRAS not mutated` does not ask for those who have it altered in another way.
            yield from ((f"{word} {phrase}", "wild", "wild-type", name) for word in _NOT.split(","))
    yield from ((name, "effect", name, pattern) for name, pattern in (EFFECTS | _TRUNCATING).items())


def _traits(results: Results) -> Iterator[Word]:
    """The names and values are those of `Patients.traits`."""
    yield "all patients", "trait", "all", "yes"
    yield "hypermutated", "trait", "hypermutated", "yes"
    for data in rows(results, "assays")["data"].unique():
        yield f"assayed for {data}", "trait", f"assay {data}", "yes"
    for cohort in results.cohorts:
        yield f"cohort = {cohort}", "trait", "cohort", cohort
    for column, group in rows(results, "patient_groups")[["column", "group"]].drop_duplicates().to_numpy():
        yield f"{column} = {group}", "trait", f"group {column}", group
    for arm in rows(results, "arm_calls")["arm"].unique():
        for call, verb in _ARM_VERBS.items():
            yield from ((f"{arm} {word}", "trait", f"arm {arm}", call) for word in (call, verb))
    for module in rows(results, "modules")["module"].unique():
        yield f"module {module}", "trait", f"module {module}", "altered"


def _bare(results: Results, traits: list[Word]) -> Iterator[Word]:
    """Cohorts and groups without their columns, where only one column has that value."""
    named = pd.DataFrame([word for word in traits if " = " in word[0]], columns=range(4), dtype=str)
    alone = named[~named[3].str.lower().duplicated(keep=False)]
    yield from ((value, "trait", name, value) for name, value in alone[[2, 3]].to_numpy())
    yield from ((name, "trait", "cohort", cohort) for cohort, name in cancer_names(results).items())


def _genes(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The study's genes and, unless it has its own annotation, all that code; then their other names."""
    genes: set[str] = set()
    for table in results.values():
        for column in {"gene", "genes"}.intersection(table):
            if pd.api.types.is_string_dtype(table[column]):
                cells = pa.array(table[column].unique(), pa.large_string())
                named = cells if column == "gene" else pc.list_flatten(pc.split_pattern(cells, ","))
                genes.update(pc.unique(named).to_pylist())
    genes.update(split(",".join(rows(results, "alterations", kind="fusion")["variant"].unique())))
    if results.manifest.get("study", {}).get("inputs", {}).get("annotation") is None:
        genes.update(load_genome("hg38").genes["gene"].tolist())
    # `other` is the sum of the small shares of a pathway's score.
    own, names = sorted(genes - {"", "other"}), load_names().table
    names = names[~names["route"].isin([APPROVED, STABLE_ID]) & among(names["gene"], own)].astype(str)
    names = names[~names["name"].str.fullmatch(_LIKE_A_VARIANT)]
    return (
        pd.DataFrame({"phrase": own, "role": "gene", "name": own, "value": ""}, dtype=str),
        pd.DataFrame({"phrase": names["name"], "role": "gene", "name": names["gene"], "value": ""}),
    )
