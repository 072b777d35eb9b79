"""Pack the hot spots and the rates of driver variants: python -m scripts.pack_hot_spots FOLDER CHAIN

FOLDER holds TCGA's MAFs, on hg19, and CHAIN is UCSC's chain file from hg19 to hg38. The spots of
`accepted_hot_spots.tsv` are added to those that TCGA proves, and each is placed in both builds.
"""

import argparse
import gzip
from dataclasses import replace
from itertools import product
from operator import attrgetter
from pathlib import Path

import numpy as np
import pandas as pd

from netpathid.drivers.background import Counts, fit_background, gene_rates
from netpathid.drivers.events import BEYOND_DOUBT
from netpathid.drivers.hot_spots import AMONG_CODONS
from netpathid.drivers.screen import Screen
from netpathid.drivers.variants import IN_FRAME, MISSENSE, SILENT
from netpathid.model.gene_sets import CORE
from netpathid.numerics.tails import upper_tail
from netpathid.reference import builtin
from scripts.pack_mutation_rates import pack, read_cohort

FEWEST_OTHERS, FALSE_SHARE = 2, 0.03
# In most call sets under 1% of the silent variants recur.
RECURRING = 0.03
# In-frame changes form a spot if so many patients have one, each within so many codons of the next.
FEWEST_IN_FRAME, IN_FRAME_GAP = 4, 3
# An insertion or deletion can be written as starting a few bases away.
SLACK = 6
# An exon may go on for so many codons beyond its last variant. A wrong guess mostly falls in an intron.
BEYOND = 20
# The rates decide only in hypermutated tumours. There a proven gene is taken to drive one in twenty at least,
# and a gene whose loss causes hypermutation, one in four.
LEAST_RATE, CAUSAL_RATE = 0.05, 0.25
BASES = "TCAG"
CODE = dict(
    zip(
        map("".join, product(BASES, repeat=3)),
        "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG",
        strict=True,
    )
)
CLASSES = ["missense", "truncating", "unplaced"]
COLUMNS = ["gene", "effect", "name", "residue", "first", "last", "evidence"]


def is_sound(background):
    """Where many silent variants recur, a call set's piles may be artefacts."""
    carriers = background.variants["carriers"][background.variants["class"] == SILENT]
    return (carriers > 1).mean() <= RECURRING


def pooled_variants(cohorts, backgrounds):
    """Every cohort's tallied variants, with their `residue` and the amino acid that it `becomes`."""
    parts = []
    for name, mutations in cohorts.items():
        tallied = backgrounds[name].variants
        own = mutations.variants.iloc[tallied.index][["gene", "position", "codon", "change"]]
        parts.append(
            own.astype({"gene": str, "change": str}).assign(type=name, **tallied[["class", "weight"]])
        )
    rows = pd.concat(parts, ignore_index=True).dropna(subset="codon")
    return rows.join(rows["change"].str.extract(r"^p\.(?P<residue>[A-Z])\d+(?P<becomes>[A-Z*=])$"))


def recurrent_codons(rows, per_codon, codons, known):
    """The codons of known genes that are hit so often that other genes have few of the kind."""
    codon = ["gene", "residue", "codon"]
    cells = rows[rows["class"] == MISSENSE].groupby([*codon, "type", "change"])["weight"].sum()
    piles = cells.groupby(codon).agg(weight="sum", top="max").reset_index()
    # One variant in one call set may be its artefact, so two more patients must have the codon.
    piles = piles[piles["weight"] - piles["top"] >= FEWEST_OTHERS]
    piles = piles[piles["gene"].isin(per_codon.dropna().index)]
    piles["p"] = upper_tail(piles["weight"].to_numpy(), per_codon[piles["gene"]].to_numpy(), AMONG_CODONS)
    piles = piles.sort_values("p")
    inside, ours = piles["gene"].isin(known), codons.index.isin(known)
    false = (~inside).cumsum() * codons[ours].sum() / codons[~ours].sum() / inside.cumsum()
    piles = piles[inside & (piles["p"] <= piles["p"][false <= FALSE_SHARE].max())]
    return piles.assign(effect="missense", first=piles["codon"], last=piles["codon"])


def in_frame_runs(rows, known):
    own = rows[(rows["class"] == IN_FRAME) & rows["gene"].isin(known)].sort_values(["gene", "codon"])
    run = (~(own.groupby("gene")["codon"].diff() <= IN_FRAME_GAP)).cumsum()
    runs = own.groupby(run).agg(
        gene=("gene", "first"),
        first=("codon", "min"),
        last=("codon", "max"),
        weight=("weight", "sum"),
        kinds=("change", "nunique"),
    )
    # One change in many patients is more often a slip in a repeat than a driver.
    return runs[(runs["weight"] >= FEWEST_IN_FRAME) & (runs["kinds"] >= FEWEST_IN_FRAME)].assign(
        effect="in-frame", residue=""
    )


def accepted_spots():
    """The listed spots that have codons, and those that have only places.

    `T334=T315` is another transcript's number for a spot. `none` marks a class that drives nowhere in a gene.
    """
    listed = pd.read_csv(builtin.FOLDER / "accepted_hot_spots.tsv", sep="\t", dtype=str)
    listed = listed.assign(spot=listed["codons"].fillna(listed["hg19"]).str.split(","), evidence="accepted")
    rows = listed.explode("spot", ignore_index=True)
    rows = rows.join(
        rows["spot"].str.extract(r"(?P<residue>\D?)(?P<first>\d+)-?(?P<last>\d+)?=?(?P<name>.*)")
    )
    rows = rows.fillna({"residue": "", "name": ""})
    rows[["first", "last"]] = rows[["first", "last"]].astype(float).ffill(axis=1)
    places = rows[rows["codons"].isna()].rename(columns={"first": "start", "last": "end"})
    return rows[rows["codons"].notna()], places.assign(name=places["effect"], effect="any")


def exons(substitutions):
    """One gene's substitutions with their `exon`, their `phase` in the codon and the gene's `strand`.

    Within an exon, position and codon keep step, but for the three phases.
    """
    rows = substitutions.drop_duplicates(["position", "change"])
    strand = 1 if rows["position"].corr(rows["codon"], method="spearman") > 0 else -1
    rows = rows.assign(strand=strand, offset=strand * rows["position"] - 3 * rows["codon"]).sort_values(
        "offset"
    )
    rows["exon"] = (~(rows["offset"].diff() <= 2)).cumsum()

    def first_base(own):
        # A change that is silent is mostly in the third base, and one that is not, seldom.
        silent = own["becomes"].isin(["="]) | (own["becomes"] == own["residue"])
        fit = {
            base: np.where(silent, own["offset"] == base + 2, own["offset"].between(base, base + 1)).sum()
            + 2 * own["offset"].between(base, base + 2).sum()
            for base in np.arange(own["offset"].min() - 2, own["offset"].max() + 1)
        }
        return max(fit, key=fit.get)

    rows["phase"] = rows["offset"] - rows["exon"].map(rows.groupby("exon").apply(first_base))
    return rows[rows["phase"].between(0, 2)]


def outcomes(residue, seen, strand):
    """What the codon becomes if each of its bases, along the genome, turns into A, C, G or T; ? if unsure."""

    def changed(codon, phase, base):
        return CODE[codon[:phase] + base + codon[phase + 1 :]]

    fit = {
        codon: sum(
            any(changed(codon, int(row.phase), base) == row.becomes for base in BASES)
            for row in seen.itertuples()
        )
        for codon, own in CODE.items()
        if own == residue
    }
    likely = [codon for codon, count in fit.items() if count == max(fit.values())]
    phases, bases = ((0, 1, 2), "ACGT") if strand > 0 else ((2, 1, 0), "TGCA")
    results = ({changed(codon, *step) for codon in likely} for step in product(phases, bases))
    return "".join(own.pop() if len(own) == 1 else "?" for own in results)


def places(spot, rows, alike):
    """A spot's `start end outcomes` on hg19: one for each exon of a codon, or one for a whole range.

    A codon without a variant is placed by its neighbours, in the exons that the list numbers `alike`.
    """
    strand, spans = rows["strand"].iloc[0], rows.groupby("exon")["codon"].agg(["min", "max", "size"])
    bases = (rows["offset"] - rows["phase"]).groupby(rows["exon"]).first()

    def limits(exon, first, last):
        return sorted(strand * (bases[exon] + np.array([3 * first, 3 * last + 2])))

    apart = np.maximum(spans["min"] - spot.last, spot.first - spans["max"])
    if not spot.residue:
        # Exons of other transcripts have few variants.
        sizes = spans["size"][apart <= 0]
        ends = [
            end
            for exon in sizes.index[sizes >= sizes.max() / 4]
            for end in limits(exon, spot.first, spot.last)
        ]
        return [(min(ends) - SLACK, max(ends) + SLACK, "")] if ends and spot.effect != "splice" else []
    seen = rows[(rows["codon"] == spot.first) & (rows["residue"] == spot.residue)]
    usable = spans.index.isin(alike)
    holding = spans[usable & (apart <= 0)].nlargest(1, "size").index
    chosen = (
        seen["exon"].unique()
        if len(seen)
        else holding
        if len(holding)
        else spans.index[usable & (apart <= BEYOND)]
    )
    return [(*limits(exon, spot.first, spot.first), outcomes(spot.residue, seen, strand)) for exon in chosen]


def numbered_alike(rows, spots):
    """A gene's exons in which no listed codon has another residue. If any has, those in which one agrees."""
    met = rows.merge(spots.query("residue != ''"), left_on="codon", right_on="first")
    agrees = (met["residue_x"] == met["residue_y"]).groupby(met["exon"]).all()
    return rows["exon"].unique() if agrees.all() else agrees.index[agrees]


def shifts(chain, chromosomes, positions):
    """How far each position moves from hg19 to hg38, if it stays on its chromosome and strand."""
    blocks = []
    with gzip.open(chain, "rt") as lines:
        for words in filter(None, map(str.split, lines)):
            if words[0] == "chain":
                chrom, usable = words[2].removeprefix("chr"), words[2] == words[7] and words[9] == "+"
                old, new = int(words[5]), int(words[10])
                continue
            size, old_gap, new_gap = (*map(int, words), 0, 0)[:3]
            blocks += [(chrom, old, old + size, new - old)] * usable
            old, new = old + size + old_gap, new + size + new_gap
    blocks = pd.DataFrame(blocks, columns=["chrom", "start", "end", "shift"])
    return [
        blocks.query("chrom == @chrom and start < @position <= end")["shift"].min()
        for chrom, position in zip(chromosomes, positions, strict=True)
    ]


def hot_spots(cohorts, backgrounds, rates, known, chain):
    rows = pooled_variants(cohorts, backgrounds)
    expected = pd.concat(
        pd.Series(own.missense.expected, own.genes.index)
        for name, own in backgrounds.items()
        if is_sound(own) and cohorts[name].variants["codon"].notna().any()
    )
    per_codon = expected.groupby(level=0).sum() / rates["codons"]
    accepted, placed = accepted_spots()
    sound = rows[rows["type"].isin([name for name, own in backgrounds.items() if is_sound(own)])]
    found = [recurrent_codons(sound, per_codon, rates["codons"], known), in_frame_runs(sound, known)]
    spots = pd.concat([accepted, *(own.assign(evidence="TCGA", name="") for own in found)])[COLUMNS]
    spots = spots.drop_duplicates(["gene", "effect", "residue", "first", "last"])
    rows = rows[rows["gene"].isin(spots["gene"])].dropna(subset=["position", "residue"])
    mapped = {gene: exons(own) for gene, own in rows.groupby("gene")}
    label = spots["name"].mask(spots["name"] == "", spots["residue"] + spots["first"].map("{:.0f}".format))
    renumbered = spots.assign(label=label).duplicated(["gene", "label"]).to_numpy()
    alike = {
        gene: numbered_alike(own, spots[~renumbered & (spots["gene"] == gene)])
        for gene, own in mapped.items()
    }
    located = [
        (*spot, *place)
        for spot, again in zip(spots.itertuples(index=False), renumbered, strict=True)
        for place in (
            spot.gene in mapped and places(spot, mapped[spot.gene], () if again else alike[spot.gene])
        )
        or [(np.nan, np.nan, "")]
    ]
    columns = [*COLUMNS, "start", "end", "outcomes"]
    table = pd.concat([placed.assign(outcomes=""), pd.DataFrame(located, columns=columns)], ignore_index=True)
    # Of a codon's numberings, one may have shown more of its bases.
    codons = table[table["outcomes"] != ""].groupby(["gene", "start", "residue"])["outcomes"]
    table.update(codons.transform(lambda own: min(own, key=lambda text: text.count("?"))))
    chromosomes = builtin.load_genome("hg19").genes.groupby("gene")["chrom"].first().reindex(table["gene"])
    table = table.assign(hg19=table["start"], bases=table["end"] - table["start"] + 1)
    table["hg38"] = table["start"] + shifts(chain, chromosomes, table["start"])
    return table[[*COLUMNS, "hg19", "hg38", "bases", "outcomes"]].sort_values("gene", kind="stable")


def driver_rates(cohorts, backgrounds, spots, known):
    """Each gene's drivers per patient among its `missense` and `truncating` variants outside hot spots.

    `unplaced` is for missense variants anywhere. Each is the mean over the types that prove the class, and 0
    unless most of TCGA's are in excess.
    """
    parts = []
    for name, mutations in cohorts.items():
        screen = Screen(mutations, backgrounds[name], replace(known, hot_spots=spots))
        background, outside = screen.background, screen.classes
        anywhere = replace(background.missense, observed=background.total(MISSENSE, IN_FRAME))
        columns = {
            name: np.append(value(outside), value(anywhere))
            for name, value in (
                ("observed", attrgetter("observed")),
                ("expected", attrgetter("expected")),
                ("p", Counts.p),
            )
        }
        index = pd.MultiIndex.from_product([CLASSES, background.genes.index])
        parts.append(pd.DataFrame(columns, index).assign(patients=background.weights.sum()))
    rows = pd.concat(parts).loc[lambda rows: rows.index.isin(known.roles.index, level=1)]
    rows["proves"] = rows["p"] <= BEYOND_DOUBT
    total, proving = (own.groupby(level=[0, 1]).sum() for own in (rows, rows[rows["proves"]]))
    rate = ((proving["observed"] - proving["expected"]) / proving["patients"]).clip(lower=LEAST_RATE)
    # Missense variants are mostly passengers, so one call set is not enough to say otherwise.
    enough = total["proves"] > (total.index.get_level_values(0) != "truncating")
    rate = rate[(enough & (total["observed"] > 2 * total["expected"]))[rate.index]].unstack(0)
    (core,) = builtin.load_collections([CORE])
    causes = pd.DataFrame({"truncating": CAUSAL_RATE}, list(core.members["Mismatch repair and proofreading"]))
    causes = causes[known.roles[causes.index] == "suppressor"]
    return causes.combine_first(rate).fillna(0).round(3)[CLASSES].rename_axis("gene")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("chain", type=Path)
    given = parser.parse_args()
    cohorts = {
        path.name: read_cohort(mutations=path).mutations for path in sorted(given.folder.glob("*.maf.gz"))
    }
    rates, known = (
        gene_rates(builtin.load_silent_counts(), builtin.load_transcript_lengths()),
        builtin.load_known(),
    )
    backgrounds = {name: fit_background(own, rates) for name, own in cohorts.items()}
    spots = hot_spots(cohorts, backgrounds, rates, known.roles.index, given.chain)
    pack(spots, "hot_spots")
    pack(driver_rates(cohorts, backgrounds, spots, known).reset_index(), "driver_rates")


if __name__ == "__main__":
    main()
