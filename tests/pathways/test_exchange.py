import numpy as np
import pandas as pd
import pytest
from scipy import stats

from netpathid.pathways.exchange import stratify
from tests.pathways import toy

NULLS = {
    "normal": lambda random: random.normal(size=1500),
    "heavy": lambda random: random.pareto(1, 1500),
    "sparse": lambda random: 1.0 * (random.random(1500) < 0.03),
}


@pytest.fixture
def independent(monkeypatch):
    """For independent scores, allowing for correlation would only make p larger."""
    monkeypatch.setattr("netpathid.pathways.correlation._SHARED_SHIFT", 0)


def test_without_a_network_flags_give_the_binomial_tail(independent):
    flags = np.random.default_rng(0).random(1500) < 0.1
    table = toy.scorer(alpha=0).test(toy.scored(flags * 1.0))
    hits = [toy.GENES[flags].isin(genes).sum() for genes in toy.collection().members.values()]
    ratios = table["p"] / stats.binom.sf(np.array(hits) - 1, table["size"], flags.mean())
    # The other sets have a larger p among genes of their own degree.
    assert ratios.min() > 0.999999
    assert np.isclose(ratios, 1).mean() > 0.3


@pytest.mark.parametrize("null", NULLS.values(), ids=NULLS)
def test_random_scores_give_uniform_p(null, independent):
    random = np.random.default_rng(0)
    p = np.array([toy.scorer().test(toy.scored(null(random)))["p"] for _ in range(50)])
    assert 0.025 < (p < 0.05).mean() < 0.06
    assert (p < 0.002).mean() < 0.004


def test_members_that_go_up_or_down_are_found_in_any_unit():
    random = np.random.default_rng(0)
    members = toy.GENES.isin(toy.collection().members["S05"])
    scores = random.normal(size=1500) + members * random.choice([-2.5, 2.5], 1500)
    table = toy.scorer().test(toy.scored(scores))
    assert table["p"].idxmin() == 5
    assert table["p"][5] < 1e-6
    assert toy.scorer().test(toy.scored(scores * 1e-9))["p"].tolist() == pytest.approx(table["p"].tolist())


@pytest.mark.parametrize("test", ["relocate", "shuffle"])
def test_constant_scores_give_p_one(test):
    assert (toy.scorer(pathway_test=test).test(toy.scored(np.full(1500, 0.3)))["p"] == 1).all()


def test_a_covariate_explains_away_a_set(independent):
    random = np.random.default_rng(0)
    length = random.random(1500) ** 0.2
    length[~toy.GENES.isin(toy.collection().members["S05"])] **= 5
    scores = random.normal(10 * length + 5)
    assert toy.scorer().test(toy.scored(scores))["p"][5] < 1e-4
    assert toy.scorer().test(toy.scored(scores, stratify(pd.DataFrame({"length": length}))))["p"][5] > 0.01


def test_labels_and_missing_values_make_strata_of_their_own():
    covariates = pd.DataFrame({"kind": ["a", "b"] * 600, "level": [np.nan] * 100 + list(range(1100))})
    assert sorted(np.bincount(stratify(covariates))) == [50, 50, 275, 275, 275, 275]


def test_scores_that_follow_the_degree_make_no_calls():
    random, network = np.random.default_rng(0), toy.network()
    degrees = pd.Series(np.diff(network.adjacency.indptr), network.genes).reindex(toy.GENES, fill_value=0)
    p = np.array(
        [toy.scorer().test(toy.scored(random.normal(0, 1 + np.log1p(degrees))))["p"] for _ in range(15)]
    )
    assert (p < 0.05).mean() < 0.07
