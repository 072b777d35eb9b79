"""A small study with every kind of thing that can be asked for, and an obvious way to answer from its tables.

BRCA has exomes, segments and fusions, each lacking in a few patients. The panel cohort has mutations on two
panels, and the third has segments alone. One clinical table covers them all, and 1,200 strangers.
"""

import re
from functools import cache

import numpy as np
import pandas as pd

from netpathid.demo_study import as_segments, background_changes
from netpathid.reference.builtin import load_genome, load_transcript_lengths
from tests import simulate

PANEL, UNSEQUENCED, STRANGERS = "panel (or not)", "SARC", 1200
# Each variant's gene, class and protein change, and the share of patients who have it, of those who may.
VARIANTS = [
    ("KRAS", "Missense_Mutation", "p.G12C", 0.7),
    ("KRAS", "Missense_Mutation", "p.G12D", 0.6),
    ("KRAS", "Missense_Mutation", "p.K128R", 0.2),
    ("PTEN", "Missense_Mutation", "p.G129E", 0.1),
    ("PTEN", "Nonsense_Mutation", "p.R233*", 0.15),
    ("TP53", "Missense_Mutation", "p.R175H", 0.25),
    ("TP53", "Frame_Shift_Del", "p.K132fs", 0.15),
    ("NF1", "Nonsense_Mutation", "p.R1513*", 0.9),
    ("NF1", "Missense_Mutation", "p.S12L", 0.4),
    ("EGFR", "In_Frame_Del", "p.E746_A750del", 0.9),
    ("IDH1", "Missense_Mutation", "p.R132H", 0.2),
    ("TTN", "Missense_Mutation", "p.A100T", 0.05),
]
# Each of these is mutated in a third of the patients only, which makes them a module.
EXCLUSIVE = ["KRAS", "NF1", "EGFR"]
CANDIDATE = "CNOT1"


def _mutations(patients, lengths, burdens, random):
    rows = [
        (gene, effect, change, patient)
        for gene, effect, change, share in VARIANTS
        for number, patient in enumerate(patients)
        if random.random() < share and (gene not in EXCLUSIVE or gene == EXCLUSIVE[number % 3])
    ]
    for patient, burden in zip(patients, burdens, strict=True):
        genes = random.choice(lengths.index, burden, p=lengths / lengths.sum())
        effects = random.choice(["Silent", "Missense_Mutation"], len(genes), p=[0.3, 0.7])
        rows += [(*own, f"p.A{random.integers(2, 99)}V", patient) for own in zip(genes, effects, strict=True)]
    return pd.DataFrame(
        rows, columns=["Hugo_Symbol", "Variant_Classification", "HGVSp_Short", "Tumor_Sample_Barcode"]
    )


def _segments(patients, random):
    genome = load_genome("hg19")
    peaks = {"MYC": "gain", "CDKN2A": "loss", "TP53": "loss", "CDK4": "gain"}
    arm = {"sample": np.arange(0, len(patients), 2), "chrom": "1", "start": 1, "end": 121e6, "value": -0.45}
    changes = [
        *background_changes(genome, len(patients), random),
        *(simulate.peak_changes(genome, *peak, len(patients), random) for peak in peaks.items()),
        pd.DataFrame(arm),
    ]
    return as_segments(pd.concat(changes), genome, patients, random)


def write_study(folder):
    random, lengths = np.random.default_rng(3), load_transcript_lengths()
    breast, panel, others = (
        np.array([f"{prefix}{number:04}" for number in range(size)])
        for prefix, size in (("TCGA-AA-", 60), ("PANEL-", 30), ("OTHER-", 24))
    )
    exomes = _mutations(breast[:54], lengths, [1500, *[30] * 53], random)
    new = {"Hugo_Symbol": CANDIDATE, "Variant_Classification": "Nonsense_Mutation"}
    new |= {
        "HGVSp_Short": [f"p.Q{codon}*" for codon in range(100, 1900, 150)],
        "Tumor_Sample_Barcode": breast[1:13],
    }
    genes = lengths[[*dict.fromkeys(own[0] for own in VARIANTS[:-1]), "ATM", "APC", "BRCA2", "KMT2D", "RB1"]]
    covered = pd.MultiIndex.from_product([panel, genes.index], names=["sample", "gene"]).to_frame(index=False)
    covered = covered[(covered["gene"] != "NF1") | covered["sample"].isin(panel[:22])]
    targeted = _mutations(panel, genes, [1] * len(panel), random)
    fused = dict.fromkeys(breast[10:20], "EML4::ALK") | {breast[20]: "KIF5B::ALK", breast[21]: "RB1::DLEU2"}
    everyone = [*breast, *panel, *others, *(f"STRANGER-{number}" for number in range(STRANGERS))]
    clinical = simulate.simulate_outcomes(pd.Series(0, everyone), 1, random)
    tables = {
        "exomes": pd.concat([exomes, pd.DataFrame(new)]),
        "breast": _segments(breast[3:], random),
        "fusions": pd.DataFrame(
            {"sample": breast[:57], "fusion": [fused.get(own, "none") for own in breast[:57]]}
        ),
        "sequenced": pd.DataFrame({"sample": panel}),
        "targeted": targeted.merge(covered.set_axis(["Tumor_Sample_Barcode", "Hugo_Symbol"], axis=1)),
        "covered": covered,
        "others": _segments([*others], random),
        "clinical": clinical.assign(site=random.choice(["bone", "lymph node", "in situ", ""], len(everyone))),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.tsv", sep="\t", index=False)
    # Too small for the network test, but a module is set against it.
    (folder / "small.gmt").write_text("Three\t\tKRAS\tNF1\tEGFR\nFive\t\tKRAS\tNF1\tEGFR\tBRAF\tHRAS\tNRAS\n")
    (folder / "study.toml").write_text(f"""
        inputs.gene_sets = ["core", "small.gmt"]
        contrasts.compare = ["site"]
        modules.module_permutations = 100
        [cohorts.BRCA]
        mutations = "exomes.tsv"
        segments = "breast.tsv"
        fusions = "fusions.tsv"
        clinical = "clinical.tsv"
        [cohorts."{PANEL}"]
        mutations = "targeted.tsv"
        panels = "covered.tsv"
        sequenced = "sequenced.tsv"
        clinical = "clinical.tsv"
        [cohorts.{UNSEQUENCED}]
        segments = "others.tsv"
        clinical = "clinical.tsv"
    """)
    return folder / "study.toml"


class Tables:
    """One cohort's saved tables. Each method gives two sets: those who fit, and those who were assayed."""

    def __init__(self, folder, cohort):
        self.cohort, self.folder = cohort, folder
        self.read, self.assayed = cache(self._read), cache(self._assayed)
        self.everyone = set(self.read("assays")["patient"])
        self.events = pd.concat([self.read("alterations"), self.read("unknown_significance")]).fillna("")
        self.drivers = self.events[self.events["evidence"] != ""]
        self.kinds = set(",".join(self.read("assays")["kinds"]).split(","))

    def _read(self, name):
        (path,) = self.folder.glob(f"**/{name}.tsv")
        table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
        return table[table["cohort"] == self.cohort]

    def _assayed(self, gene, kind):
        rows = self.read("assays").merge(self.read("panels"), how="left").fillna("")
        on_panel = [
            not panel or gene in genes.split(",") for panel, genes in rows[["panel", "genes"]].to_numpy()
        ]
        return set(rows["patient"][rows["kinds"].str.contains(kind) & np.array(on_panel)])

    def genes(self, genes, kind="", scope="", effect="", variant="", wild=False):
        needed = self.drivers[self.drivers["gene"].isin(genes)][["gene", "kind"]].drop_duplicates().to_numpy()
        assayed = self.everyone.intersection(*(self.assayed(*hit) for hit in needed))
        if not len(needed) or len(genes) > 1:
            usual = "mutation" if "mutation" in self.kinds else "gain"
            assayed &= set().union(*(self.assayed(gene, usual) for gene in genes))
        if wild:
            assayed &= self.assayed(genes[0], "mutation")
        if kind:
            seen = set().union(*(self.assayed(gene, kind) for gene in genes))
            assayed = seen & assayed if len(genes) > 1 else seen
        rows = self.events[self.events["gene"].isin(genes)]
        if rows.empty and len(genes) == 1:
            rows = self._passengers(genes[0])
        if scope != "any" and (scope or not variant):
            rows = rows[(rows["evidence"] == "") == (scope == "VUS")]
        fit = {
            row.patient
            for row in rows.itertuples()
            if kind in ("", row.kind) and effect in row.detail and (not variant or _names(row, variant))
        }
        return fit & assayed, assayed

    def _passengers(self, gene):
        names, rows = sorted(self.everyone), self.read("altered_genes")
        listed = [
            (names[int(place)], row.kind, "", "", "")
            for row in rows.itertuples()
            if gene in row.genes.split(",")
            for place in row.patients.split(",")
        ]
        return pd.DataFrame(listed, columns=["patient", "kind", "detail", "variant", "evidence"])

    def process(self, name, **limits):
        (genes,) = self.read("shares").query("kind == 'finding' and feature == @name")["genes"]
        return self.genes(genes.split(","), **limits)

    def trait(self, table, column, value, **wanted):
        rows = self.read(table)
        for name, own in wanted.items():
            rows = rows[rows[name] == own]
        return set(rows["patient"][rows[column] == value]), set(rows["patient"])

    def answer(self, tree):
        operator, *parts = tree
        if operator not in ("and", "or", "not", "among"):
            arguments, keywords = parts
            return getattr(self, operator)(*arguments, **keywords)
        if operator == "not":
            fit, assayed = self.answer(parts[0])
            return assayed - fit, assayed
        (fit, assayed), (other, also) = map(self.answer, parts)
        assayed = assayed & (other if operator == "among" else also)
        return {"and": fit & other, "or": fit | other, "among": fit}[operator] & assayed, assayed


def _names(row, variant):
    names = [*row.variant.split(","), *re.findall(r"p\.([^,]+)", row.detail)]
    return variant in names or variant in [re.match(r"[A-Z]\d+|", name)[0] for name in names]


def _leaves():
    """Each simple question as it may be typed, with the method of `Tables` that answers it."""
    spellings = {"mutation": ["mutated", "mutant"], "gain": ["amplified", "amp"], "loss": ["deleted", "Loss"]}
    limits = [("", {})] * 6 + [(" altered", {}), (" fusion", {"kind": "fusion"})]
    limits += [(f" {word}", {"kind": kind}) for kind, words in spellings.items() for word in words]
    limits += [
        (" VUS", {"scope": "VUS"}),
        (" any", {"scope": "any"}),
        (" any mutated", {"scope": "any", "kind": "mutation"}),
    ]
    limits += [(f" {own.lower()}", {"kind": "mutation", "effect": own}) for own in ("Missense", "Nonsense")]
    names = {
        gene: gene
        for gene in ["KRAS", "TP53", "PTEN", "NF1", "EGFR", "CDKN2A", "ALK", "MYC", "TTN", "VHL", CANDIDATE]
    }
    genes = [
        (name + words, ("genes", [[gene]], own))
        for name, gene in (names | {"kras2": "KRAS", "tp53": "TP53", "ERBB1": "EGFR"}).items()
        for words, own in limits
    ]
    processes = {"p53": "p53", "RTK-RAS": "RTK-RAS", "idh and dna methylation": "IDH and DNA methylation"}
    findings = [
        (typed + words, ("process", [name], own))
        for typed, name in (processes | {"MYC pathway": "MYC", '"Cell cycle"': "Cell cycle"}).items()
        for words, own in limits
    ]
    typed = {
        "KRAS G12C": "G12C",
        "kras p.g12d": "G12D",
        "KRAS G12": "G12",
        "KRAS K128R": "K128R",
        "PTEN G129": "G129",
    }
    typed |= {
        "IDH1 R132H mutation": "R132H",
        "EGFR exon 19": "exon 19",
        "EGFR E746": "E746",
        "PTEN R233*": "R233*",
    }
    variants = [
        (text, ("genes", [[text.split()[0].upper()]], {"kind": "mutation", "variant": name}))
        for text, name in typed.items()
    ]
    fused = ("genes", [["ALK"]], {"kind": "fusion", "variant": "EML4"})
    variants += [(text, fused) for text in ("EML4::ALK", "ALK-EML4", "ALK EML4")]
    traits = [
        (text, ("trait", ["patient_groups", "group", group], {}))
        for text, group in {
            "site = bone": "bone",
            "SITE=in situ": "in situ",
            "lymph node": "lymph node",
        }.items()
    ]
    traits += [
        (text, ("trait", ["arm_calls", "call", "loss"], {"arm": "1p"})) for text in ("1p loss", "1P lost")
    ]
    traits += [("hypermutated", ("trait", ["assays", "hypermutated", "true"], {"data": "mutations"}))]
    lacking = {
        "not mutated": {"kind": "mutation"},
        "without deletion": {"kind": "loss"},
        "wild-type": {"wild": True},
    }
    variants += [
        (f"patients with TP53 {words}", ("not", ("genes", [["TP53"]], own))) for words, own in lacking.items()
    ]
    return [genes, genes, findings, variants, traits]


def generate_questions(count, seed):
    """Texts with their trees. Brackets are left out where `and` binds more tightly than `or` anyway."""
    random, leaves = np.random.default_rng(seed), _leaves()

    def pick(choices):
        return choices[random.integers(len(choices))]

    def grow(depth, inside=""):
        operator = pick(["leaf", "and", "or", "or", "not"]) if depth else "leaf"
        if operator == "leaf":
            return pick(pick(leaves))
        if operator == "not":
            text, tree = grow(depth - 1, "not")
            return f"not {text}", ("not", tree)
        texts, trees = zip(*(grow(depth - 1, operator) for _ in range(2)), strict=True)
        text = f" {pick([operator, operator.upper()])} ".join(texts)
        return f"({text})" if inside == "not" or (inside, operator) == ("and", "or") else text, (
            operator,
            *trees,
        )

    for number in range(count):
        text, tree = grow(number % 3)
        if number % 5 == 0:
            group, limit = grow(1)
            text, tree = f"{text} {pick(['among', 'in'])} {group}", ("among", tree, limit)
        yield text, tree


def expected(cohorts, tree):
    """Those who fit and those assayed, in some `Tables`. One that was not sequenced may be left out."""

    def names_no_kind(own):
        return (
            any(map(names_no_kind, own[1:]))
            if own[0] in ("and", "or", "not", "among")
            else own[0] != "trait" and "kind" not in own[2]
        )

    answers = [own.answer(tree) for own in cohorts]
    sequenced = [answer for own, answer in zip(cohorts, answers, strict=True) if "mutation" in own.kinds]
    counted = sequenced if names_no_kind(tree) and any(assayed for _, assayed in sequenced) else answers
    return tuple(set().union(*side) for side in zip(*counted, strict=True))
