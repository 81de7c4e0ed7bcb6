import numpy as np
import pytest

from linreg.numerics.exact import Pair, multiply, pair, total, two_sum
from tests.estimators.oracle import fractions


def value_of(number):
    return fractions(number.high) + fractions(number.low)


def test_sums_and_products_lose_nothing():
    rng = np.random.default_rng(0)
    a, b = rng.standard_normal((2, 500)) * 10.0 ** rng.integers(-20, 20, (2, 500))
    assert np.all(value_of(two_sum(a, b)) == fractions(a) + fractions(b))
    assert np.all(value_of(multiply(pair(a), pair(b))) == fractions(a) * fractions(b))


@pytest.mark.parametrize("shape", [(1, 1), (7, 300), (8192, 2)])
def test_dot_products_have_27_digits(shape):
    rng = np.random.default_rng(0)

    def near_the_top(shape):  # the worst case: every term is large and has the same sign
        high = rng.uniform(0.9, 1, shape)
        return Pair(high, high * rng.uniform(-1e-16, 1e-16, shape))

    A, right, left = near_the_top(shape), near_the_top(shape[1]), near_the_top(shape[0])
    for found, exact in (
        (total(multiply(A, right), 1), value_of(A) @ value_of(right)),
        (total(multiply(Pair(A.high.T, A.low.T), left), 1), value_of(left) @ value_of(A)),
    ):
        assert np.abs(value_of(found) / exact - 1).max() < 1e-27
