import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import netpathid
from netpathid.model.gene_sets import GeneSets
from netpathid.model.network import Network
from netpathid.model.options.pathways import PathwayOptions
from netpathid.pathways.convolution import Tails
from netpathid.pathways.correlation import (
    allow_shared_shift,
    assume_correlation,
    neighbour_correlation,
    permute_samples,
)
from netpathid.pathways.scores import expression_evidence, group_scores, score_evidence
from netpathid.pathways.scoring import Scorer

GENES = [f"G{number:03d}" for number in range(400)]
SETS = {f"set{first:03d}": tuple(GENES[first : first + 20]) for first in range(0, 400, 20)}
EDGES = pd.DataFrame({"gene_a": GENES, "gene_b": np.roll(GENES, 1)})


@pytest.fixture(scope="module")
def scorer():
    network = Network.from_edges("ring", *(pd.Categorical(EDGES[end]) for end in EDGES))
    return Scorer(network, [GeneSets("sets", SETS)], PathwayOptions())


def co_expressed(random, each, shift=0.0):
    """Each set's members share a factor, and the first set is higher in the second group."""
    groups = pd.Series(
        ["a"] * each + ["b"] * each, [f"S{number}" for number in range(2 * each)], name="class"
    )
    values = random.normal(8, 1, (400, 2 * each)) + np.repeat(
        random.normal(0, 0.7, (20, 2 * each)), 20, axis=0
    )
    values[:20, each:] += shift
    return pd.DataFrame(values, GENES, groups.index), groups


def test_a_set_of_101_equal_genes_doubles_the_variance():
    p = stats.norm.sf([4.0])
    widened = assume_correlation(Tails(np.array([4.0]), p, p), sparse.csr_array(np.ones((1, 101))), 0.01)
    assert widened.p == pytest.approx(stats.norm.sf(4 / 2**0.5))


def test_the_margin_by_hand_and_a_p_rounded_past_one():
    # The shift of 101 genes has a variance of 100 × 0.04, so the margin is 1.75 × 2.
    p = np.array([stats.norm.sf(6), 1 + 1e-15])
    found = allow_shared_shift(Tails(np.array([6.0, -9]), p, p), sparse.csr_array(np.ones((2, 101))), 0.04)
    assert found.p == pytest.approx([stats.norm.sf(2.5), 1])


@pytest.mark.parametrize(("levels", "expected"), [([2, 2, 0, 0], 1 / 3), ([2, 0, 2, 0], -1), ([1] * 4, 0)])
def test_neighbours_correlation_on_a_path_by_hand(levels, expected):
    # The path's fifth gene was not measured, and the last measured gene is off the network.
    path = sparse.csr_array(np.eye(5, k=1) + np.eye(5, k=-1))
    found = neighbour_correlation(path, np.array([0, 1, 2, 3, -1]), np.array([*levels, 9]))
    assert found == pytest.approx(expected)


def test_bare_scores_of_correlated_sets_make_few_calls_and_a_shift_is_found(scorer):
    random = np.random.default_rng(3)

    def calls(shift):
        # These scores stay positive, so their sizes correlate as they do.
        scores = 9 + np.repeat(random.normal(0, 0.05**0.5, 20), 20) + random.normal(size=400)
        scores[:20] += shift
        loci = score_evidence(pd.Series(scores, GENES), pd.DataFrame(), "both").loci
        return scorer.test(loci)["disrupted"].to_numpy()

    assert np.mean([calls(0).any() for _ in range(80)]) <= 0.15
    assert np.mean([calls(2)[0] for _ in range(20)]) >= 0.9


def test_the_pooled_null_by_hand():
    # Standardised, the first set's sums are 1.7, -0.6, -0.6, -0.6, and the second's -1, 1, -1, 1.
    scores, none = np.array([[4, 0, 0, 0], [0, 2, 0, 2]], np.float32), np.zeros(2)
    found = permute_samples(Tails(none + 9, none, none), sparse.eye_array(2, format="csr"), scores)
    assert found.p.tolist() == [1 / 8, 1]


@pytest.mark.parametrize("levels", ["ab", "abc"])
def test_scores_are_t_or_the_root_of_f_with_a_steadied_variance(levels):
    random = np.random.default_rng(0)
    groups = pd.Series(list(levels) * 7)
    expression = pd.DataFrame(random.normal(size=(30, len(groups))))
    found, degrees = group_scores(expression, groups, random)[0], len(groups) - len(levels)
    for gene, values in expression.iterrows():
        within = ((values - values.groupby(groups).transform("mean")) ** 2).sum()
        steadied = (within + 4 * expression.var(axis=1).median()) / (degrees + 4)
        parts = [values[groups == level] for level in levels]
        plain = stats.ttest_ind(*parts[::-1])[0] if len(levels) == 2 else stats.f_oneway(*parts)[0] ** 0.5
        assert found[gene] == pytest.approx(plain * (within / degrees / steadied) ** 0.5, abs=1e-4)


@pytest.mark.parametrize(("each", "shift"), [(3, 5), (15, 2)], ids=["rotated", "permuted"])
def test_co_expression_makes_no_calls_and_a_shifted_set_is_found(scorer, each, shift):
    random = np.random.default_rng(1)

    def calls(shift):
        loci = expression_evidence(*co_expressed(random, each, shift), pd.DataFrame(), "both", random).loci
        bare = score_evidence(loci.by_gene, pd.DataFrame(), "both").loci
        return [scorer.test(own)["disrupted"].to_numpy() for own in (loci, bare)]

    with_samples, without = np.mean(np.any([calls(0) for _ in range(30)], axis=2), axis=0)
    assert with_samples <= 0.15 and without <= 0.15
    assert np.mean([calls(shift)[0][0] for _ in range(10)]) >= 0.9


def test_the_command_makes_the_scores_itself():
    expression, groups = co_expressed(np.random.default_rng(2), 12, 3)
    options = {"clinical": groups.rename_axis("sample").reset_index(), "network": EDGES, "gene_sets": SETS}
    results = netpathid.score_pathways(expression=expression, compare="class", **options)
    assert results.pathways.query("disrupted")["pathway"].tolist() == ["set000"]
    assert set(results.genes.set_index("gene")["direction"][GENES[:20]]) == {"up"}
    assert results.notes["text"].str.contains("up means higher in b than in a").any()
    with pytest.raises(netpathid.InputError, match="kind"):
        netpathid.score_pathways(expression=expression, compare="kind", **options)
