from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netpathid.pathways.convolution import Terms, sum_tails


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_tails_and_moments_equal_a_count_of_all_outcomes(seed, count):
    random = np.random.default_rng(seed)
    chances, values = random.dirichlet(np.ones(4), count), np.sort(random.integers(0, 9, (count, 4)))
    observed, last, rows = random.integers(0, 4, count), random.integers(count), np.arange(count)
    tails = sum_tails(Terms([0, count], rows, rows, observed, [last]), chances, values)
    outcomes = np.array(list(product(range(4), repeat=count)))
    weights, terms, seen = (
        chances[rows, outcomes].prod(axis=1),
        values[rows, outcomes],
        values[rows, observed],
    )
    totals = terms.sum(axis=1)
    assert tails.p[0] == pytest.approx(weights[totals >= seen.sum()].sum())
    assert tails.p_without[0] == pytest.approx(
        weights[totals - terms[:, last] >= seen.sum() - seen[last]].sum()
    )
    deviation = np.sqrt(weights @ (totals - weights @ totals) ** 2)
    assert tails.z[0] * deviation == pytest.approx(seen.sum() - weights @ totals, abs=1e-6)


def test_terms_of_a_few_kinds_give_what_each_would_alone():
    random = np.random.default_rng(0)
    chances, values = random.dirichlet(np.ones(7), 3), np.sort(random.integers(0, 9, (2, 7)))
    chance_rows, value_rows, observed = (random.integers(0, most, 40) for most in (3, 2, 7))
    starts, last, own = [0, 15, 40], [3, -1], np.arange(40)
    shared = sum_tails(Terms(starts, chance_rows, value_rows, observed, last), chances, values)
    apart = sum_tails(Terms(starts, own, own, observed, last), chances[chance_rows], values[value_rows])
    np.testing.assert_allclose(shared, apart, rtol=1e-12)


def test_the_far_tail_keeps_its_precision_and_a_set_without_terms_has_p_one():
    zeros = np.zeros(50, int)
    terms = Terms([0, 0, 50], zeros, zeros, zeros + 1, [-1, -1])
    tails = sum_tails(terms, np.array([[0.9999, 1e-4]]), np.array([[0, 3]]))
    assert tails.p == pytest.approx([1, 1e-200], rel=1e-9, abs=0)
    assert tails.z[0] == 0
