"""Ordinary inputs that other tools get wrong, each with its whole kind."""

import warnings
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal, assert_array_max_ulp
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info, threadpool_limits

from linreg import (
    DependentColumnsWarning,
    Lasso,
    LassoCV,
    LinearRegression,
    Ridge,
    RidgeCV,
    datasets,
)
from linreg.estimators import AccuracyWarning
from linreg.numerics import least_squares
from linreg.numerics.least_squares import CHEAP_VALUES
from tests.estimators.oracle import digits, exact_fit, noisy_plane, theta_of

pytestmark = pytest.mark.filterwarnings("error")
examples = settings(max_examples=40, deadline=None, derandomize=True, database=None)
seeds = st.integers(0, 10_000)
i = np.arange(100)


def test_timestamps_beside_a_dummy():
    X, y = np.column_stack([1.7e9 + 86400 * i, i % 2]), 5 + i / 100 + 10 * (i % 2)
    model = LinearRegression().fit(X, y)
    assert_allclose(model.coef_, [1 / 8_640_000, 10], rtol=1e-13)
    assert model.score(X, y) == 1


@pytest.mark.parametrize("start", [1.7e9, 1.7e12, -1e15])
def test_a_large_offset(start):
    X, y = (start + i)[:, None], 5 + i / 2
    model = LinearRegression().fit(X, y)
    assert model.coef_[0] == 0.5
    assert_allclose(model.predict(X), y, rtol=1e-14)


def test_a_large_offset_in_y():
    X, y = noisy_plane()
    assert digits(theta_of(LinearRegression().fit(X, y + 1e14)), exact_fit(X, y + 1e14)) == 15


def test_the_callers_own_ones_column_beside_timestamps():
    X, y = np.column_stack([np.ones(100), 1.7e9 + i]), 5 + i / 2
    assert digits(LinearRegression(fit_intercept=False).fit(X, y).coef_, [5 - 0.85e9, 0.5]) == 15


@pytest.mark.parametrize("solver", ["auto", "gd", "sgd"])
@pytest.mark.parametrize("unit", [1e-9, 1e8, 1e150, 1e-150, 1e300])
def test_wildly_different_units(unit, solver):
    a, b = np.random.default_rng(0).standard_normal((2, 100))
    model = LinearRegression(solver).fit(np.column_stack([a / unit, b * unit]), 1 + 2 * a + 3 * b)
    expected = {"auto": 14.5, "gd": 9, "sgd": 4}[solver]
    assert digits(theta_of(model), [1, 2 * unit, 3 / unit]) >= expected


def test_coefficients_beyond_float64_are_refused():
    X, y = noisy_plane()
    for unit in (1e-150, 1e150):
        with pytest.raises(ValueError, match="too large or too small"):
            LinearRegression(degree=3).fit(X * unit, y)


@pytest.mark.parametrize("size", [1e-170, 1e170])
def test_an_extreme_value_in_a_row_that_the_sample_misses(size):
    X, y = noisy_plane(m=300)
    X[:, 0] = 0
    X[1, 0] = size
    assert digits(theta_of(LinearRegression().fit(X, y)), exact_fit(X, y)) >= 14


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int32])
def test_year_and_its_square(dtype):
    year = np.arange(1990, 2025).astype(dtype)
    y = (year - 2007) ** 2
    by_hand = LinearRegression().fit(np.column_stack([year, year**2]), y)
    by_degree = LinearRegression(degree=2).fit(year[:, None], y)
    for model in (by_hand, by_degree):
        assert digits(theta_of(model), [2007**2, -4014, 1]) == 15


def test_a_high_degree_in_float32():
    X = np.linspace(3, 4, 30, dtype=np.float32)[:, None]
    y = np.sin(20 * X[:, 0])
    assert digits(theta_of(LinearRegression(degree=16).fit(X, y)), exact_fit(X, y, 16)) >= 14


@pytest.mark.parametrize("weights", [np.full(60, 1e-200), np.full(60, 1e200), 1.5 ** np.arange(60)])
def test_extreme_weights(weights):
    X, y = noisy_plane()
    model = LinearRegression().fit(X, y, weights)
    assert digits(theta_of(model), exact_fit(X, y, weights=weights)) >= 14


def test_a_cubic_in_timestamps():
    X, y = (1.7e9 + i)[:, None], 1 + i - i**2 / 50 + i**3 / 4000
    model = LinearRegression(degree=3).fit(X, y)
    assert digits(theta_of(model), exact_fit(X, y, degree=3)) == 15
    assert_allclose(model.predict(X), y, rtol=1e-12)


@pytest.mark.parametrize(
    ("dtype", "top"), [(np.int32, 1e5), (np.uint8, 255), (np.int8, 127), (np.float16, 2000)]
)
def test_narrow_types_do_not_overflow(dtype, top):
    x = np.linspace(0, top, 50).round()
    model = LinearRegression(degree=2).fit(x.astype(dtype)[:, None], 1 + 2 * x + 3 * x**2)
    assert digits(theta_of(model), [1, 2, 3]) == 15


@pytest.mark.parametrize("m", [60, 30_000])
def test_float32_is_fitted_in_float64(m):
    X, y = (values.astype(np.float32) for values in noisy_plane(m))
    wide = LinearRegression().fit(X.astype(float), y.astype(float))
    narrow = LinearRegression().fit(X, y)
    assert_array_equal(theta_of(narrow), theta_of(wide))
    assert_allclose(narrow.predict(X), wide.predict(X.astype(float)), atol=1e-13)


@pytest.mark.parametrize("m", [99, 60_000])
def test_every_dummy_of_a_category(m):
    group = np.arange(m) % 3
    x = np.random.default_rng(0).standard_normal(m)
    X, y = np.column_stack([x, np.eye(3)[group]]), 2 * x + np.array([10, 20, 60])[group]
    with pytest.warns(DependentColumnsWarning, match="one another: x1, x2, x3\\."):
        model = LinearRegression().fit(X, y)
    assert_allclose(model.predict(X), y, rtol=1e-13)
    assert_allclose(theta_of(model), [30, 2, -20, -10, 30], rtol=1e-12)


@pytest.mark.parametrize("seed", range(30))
def test_dummies_in_long_runs_whose_rounding_errors_pile_up(seed):
    rng = np.random.default_rng(seed)
    m, n_groups = rng.choice([500, 8000, 100_000]), rng.integers(2, 7)
    group = np.sort(rng.integers(0, n_groups, m)) if seed % 2 else np.arange(m) % n_groups
    X, y = np.eye(n_groups)[group] * rng.choice([1, 0.1, 0.7]), rng.standard_normal(m)
    with pytest.warns(DependentColumnsWarning):
        model = LinearRegression().fit(X, y)
    assert_allclose(model.predict(X), (np.bincount(group, y) / np.bincount(group))[group])


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("m", [50, 50_000])
def test_dependence_hidden_by_rounding(m, dtype):
    rng = np.random.default_rng(0)
    year, other, noise = 1990 + 30 * rng.random(m), *rng.standard_normal((2, m))
    X = np.column_stack([year / 10, other, (year - 2000) / 10]).astype(dtype)
    y = year + other + noise
    with pytest.warns(DependentColumnsWarning, match="one another: x0, x2\\."):
        model = LinearRegression().fit(X, y)
    reduced = LinearRegression().fit(X[:, 1:], y)
    assert_allclose(model.predict(X), reduced.predict(X[:, 1:]), rtol=np.finfo(dtype).eps * 20)
    assert_allclose(model.coef_[[0, 2]], reduced.coef_[1] / 2, rtol=1e-4)


def test_the_houses_living_area_is_the_sum_of_two_others():
    houses = datasets.load_houses()
    X = np.column_stack([houses.features, houses["sqft_above"], houses["sqft_basement"]])
    with pytest.warns(DependentColumnsWarning, match="one another: x0, x4, x5\\."):
        model = LinearRegression().fit(X, houses.price)
    reduced = LinearRegression().fit(X[:, 1:], houses.price)
    assert_allclose(model.predict(X), reduced.predict(X[:, 1:]), atol=1e-6)


@pytest.mark.parametrize("solver", ["auto", "gd", "sgd"])
@pytest.mark.parametrize("column", [np.full(60, 0.1), np.zeros(60), np.tile([0.3, 0.1 + 0.2], 30)])
def test_a_constant_column(column, solver):
    X, y = noisy_plane()
    with pytest.warns(DependentColumnsWarning, match="constant, so their slopes are 0: x1\\."):
        model = LinearRegression(solver).fit(np.insert(X, 1, column, axis=1), y)
    assert model.coef_[1] == 0
    expected = {"auto": 14, "gd": 8, "sgd": 1.5}[solver]
    assert digits(np.delete(theta_of(model), 2), exact_fit(X, y)) >= expected


@pytest.mark.parametrize("solver", ["auto", "gd", "sgd"])
@pytest.mark.parametrize("m", [1, 50])
def test_nothing_but_constant_columns_predicts_the_mean(m, solver):
    with pytest.warns(DependentColumnsWarning):
        model = LinearRegression(solver).fit(np.full((m, 2), 7), np.arange(m) + 1)
    assert_allclose(theta_of(model), [(m + 1) / 2, 0, 0])


@pytest.mark.parametrize("solver", ["auto", "gd", "sgd"])
def test_a_constant_y(solver):
    model = LinearRegression(solver).fit(noisy_plane()[0], np.full(60, 0.1))
    assert_array_equal(theta_of(model), [0.1, 0, 0, 0])


@pytest.mark.parametrize("n", [10, 30, 20_000])
def test_more_columns_than_rows(n):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((10, n)) * rng.uniform(1, 1000, n), rng.standard_normal(10)
    with pytest.warns(DependentColumnsWarning):
        model = LinearRegression().fit(X, y)
    shortest = np.linalg.lstsq((X - X.mean(0)) / X.std(0), y - y.mean(), rcond=1e-10)[0]
    assert_allclose(model.coef_ * X.std(0), shortest, atol=1e-12)
    assert_allclose(model.predict(X), y, atol=1e-12)


def test_the_square_of_a_dummy():
    X = np.column_stack([i % 2, np.sin(i)])
    y = 3 * X[:, 0] + X[:, 1] ** 2
    with pytest.warns(DependentColumnsWarning, match="one another: x0, x0\\^2\\."):
        assert_allclose(LinearRegression(degree=2).fit(X, y).predict(X), y, atol=1e-13)


@pytest.mark.parametrize("extended", sorted({least_squares.EXTENDED, 1}))
@examples
@given(seeds, st.integers(1, 3), st.booleans(), st.booleans(), st.sampled_from([1, 1e-3, 1e-11]))
def test_small_fits_are_exact(extended, seed, degree, intercept, weighted, gap):
    """With a long double, and as on a machine that has none."""
    X, y = noisy_plane(m=25, n=2, seed=seed)
    X[:, 1] = X[:, 0] + gap ** (1 / degree) * X[:, 1]
    weights = np.random.default_rng(seed).uniform(0.1, 10, 25) if weighted else None
    with patch.object(least_squares, "EXTENDED", extended):
        model = LinearRegression(degree=degree, fit_intercept=intercept).fit(X, y, weights)
    assert digits(theta_of(model), exact_fit(X, y, degree, intercept, weights=weights)) >= 14


@pytest.mark.parametrize("times", [1, 150])
@pytest.mark.parametrize("place", [0, 2], ids=["intercept", "slope"])
@pytest.mark.parametrize("seed", range(4))
def test_a_small_table_keeps_the_last_digit_of_a_dwindling_coefficient(seed, place, times):
    """On the way down, one step in long double stops being enough."""
    X, y = noisy_plane(m=20, seed=seed)
    column = X[:, place - 1] if place else 1
    y -= column * exact_fit(X, y)[place]
    for size in np.geomspace(1, 1e-7, 22):
        target = y + size * column
        model = LinearRegression().fit(X.repeat(times, axis=0), target.repeat(times))
        assert digits(theta_of(model), exact_fit(X, target)) == 15


@pytest.mark.skipif(least_squares.EXTENDED == 1, reason="needs x86's long double")
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("penalty", [0, 7])
@pytest.mark.parametrize("seed", range(5))
def test_a_long_double_is_enough_for_an_ordinary_small_table(monkeypatch, seed, penalty, weighted):
    monkeypatch.delattr(least_squares, "_quickly")
    monkeypatch.delattr(least_squares, "_exactly")
    X, y = noisy_plane(m=200, seed=seed)
    weights = 0.3 + np.arange(200) % 7 if weighted else None
    exact = exact_fit(X, y, penalty=penalty, weights=weights)
    assert_array_max_ulp(theta_of(Ridge(penalty).fit(X, y, weights)), exact, maxulp=1)


@examples
@given(seeds, st.integers(1, 2), st.lists(st.integers(-150, 150), min_size=4, max_size=4))
def test_units_leave_the_predictions_alone(seed, degree, powers):
    X, y = noisy_plane(seed=seed)
    units, y_unit = 10.0 ** np.array(powers[:3]), 10.0 ** powers[3] if degree == 1 else 1
    before = LinearRegression(degree=degree).fit(X, y)
    after = LinearRegression(degree=degree).fit(X * units, y * y_unit)
    assert_allclose(after.predict(X * units) / y_unit, before.predict(X), atol=1e-12)
    assert_allclose(after.summary().t, before.summary().t, rtol=1e-9)


@examples
@given(seeds, st.integers(1, 3), st.integers(-(10**11), 10**11), st.sampled_from([60, 9000]))
def test_shifts_and_row_order_leave_the_predictions_alone(seed, degree, shift, m):
    X, y = noisy_plane(m, seed=seed)
    X = np.round(X * 1024) / 1024  # so that the shift itself rounds nothing
    moved, order = np.add(X, [0, shift, 0]), np.random.default_rng(seed).permutation(m)
    before = LinearRegression(degree=degree).fit(X, y)
    after = LinearRegression(degree=degree).fit(moved[order], y[order])
    assert_allclose(after.predict(moved), before.predict(X), atol=1e-10)


@pytest.mark.parametrize("m", [300, 600])
@pytest.mark.parametrize(
    "model",
    [
        *map(LinearRegression, ["auto", "gd", "sgd"]),
        LinearRegression(degree=2),
        Ridge(),
        Lasso(),
        RidgeCV(),
        LassoCV(),
    ],
    ids=repr,
)
def test_seconds_in_float32_still_tell_the_time(model, m):
    seconds, other = np.arange(m), np.random.default_rng(0).standard_normal(m)
    X, y = np.column_stack([1.7e9 + seconds, other]).astype(np.float32), seconds + 50 * other
    best = exact_fit(X, y)
    r_squared = 1 - np.var(y - X @ best[1:]) / np.var(y)
    assert model.fit(X, y).score(X, y) > r_squared - 0.01


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize("route", ["auto", "gd", "sgd", 1, 100])
@pytest.mark.parametrize("seed", range(6))
def test_a_few_giant_values_leave_every_coefficient_right_or_warn(seed, route, noise):
    rng = np.random.default_rng(seed)
    X = rng.standard_cauchy((400, 3)) ** (3 + seed // 3 * 2)
    y = 1 + X @ [1, 2, 3] + noise * rng.standard_normal(400)
    model = LinearRegression(route if isinstance(route, str) else "auto")
    with warnings.catch_warnings(record=True, action="always") as caught:
        if isinstance(route, str):
            model.fit(X, y)
        for start in range(0, 400, route) if isinstance(route, int) else []:
            caught.clear()
            model.partial_fit(X[start : start + route], y[start : start + route])
    if not caught:
        best = exact_fit(X, y)
        slack = 0.15 * model.stderr_ + 1e-3 if route == "sgd" else 0
        assert np.all(np.abs(theta_of(model) - best) <= slack + 1e-9 * np.abs(best))
    assert {warning.category for warning in caught} <= {AccuracyWarning, ConvergenceWarning}
    assert not (caught and seed < 3 and route in ("auto", "gd"))


@pytest.mark.parametrize("gap", [1, 1e-6])
@pytest.mark.parametrize("weighted", [False, True])
def test_many_columns_keep_ten_digits(gap, weighted):
    """Whole numbers, and noise that cancels between twin rows, make the answer known."""
    rng = np.random.default_rng(0)
    X = rng.integers(-1000, 1000, (400, 150)) + 5000.0
    X[:, 1] = X[:, 0] + np.round(gap * X[:, 1] * 1024) / 1024
    theta, noise = (
        rng.integers(1, 9, 151) * 2.0 ** -rng.integers(0, 20, 151),
        rng.integers(0, 99, 400),
    )
    y = np.tile(theta[0] + X @ theta[1:], 2) + np.append(noise, -noise)
    weights = np.tile(rng.uniform(0.1, 10, 400), 2) if weighted else None
    assert digits(theta_of(LinearRegression().fit(np.vstack([X, X]), y, weights)), theta) >= 10


class TestWhenToRefine:
    """Repeating the rows of a small table makes a large one with the same exact answer."""

    @staticmethod
    def fit_repeated(X, y, times=2500, **options):
        model = LinearRegression(**options).fit(X.repeat(times, axis=0), y.repeat(times))
        return model.n_iter_ - 1, digits(theta_of(model), exact_fit(X, y, **options))

    def test_only_a_small_table_is_refined_regardless(self):
        X, y = noisy_plane(m=40)
        most = CHEAP_VALUES // (40 * 5)
        assert self.fit_repeated(X, y, most) == (1, 15)
        refinements, correct = self.fit_repeated(X, y, most + 1)
        assert refinements == 0
        assert correct >= 12

    @pytest.mark.parametrize("gap", [1e-1, 1e-2, 1e-3, 1e-5, 1e-7, 1e-9, 1e-12])
    def test_nearly_dependent_columns_keep_ten_digits(self, gap):
        X, y = noisy_plane(m=40)
        X[:, 1] = X[:, 0] + gap * X[:, 1]
        refinements, correct = self.fit_repeated(X, y)
        assert correct >= 10
        assert refinements > 0 or gap > 1e-5

    @pytest.mark.parametrize("size", [1e-4, 1e-6, 1e-8, 1e-12])
    @pytest.mark.parametrize("offset", [0, 1e3, 1e9])
    def test_a_tiny_coefficient_keeps_ten_digits(self, size, offset):
        X, y = noisy_plane(m=40)
        y -= X[:, 1] * (exact_fit(X, y)[2] - size)
        refinements, correct = self.fit_repeated(X + offset, y)
        assert correct >= 10
        assert refinements > 0 or size > 1e-6

    @pytest.mark.parametrize("seed", range(12))
    def test_a_small_slope_keeps_ten_digits_with_or_without_extra_precision(self, seed):
        rng = np.random.default_rng(seed)
        X = rng.standard_normal((6, 3))
        y = X @ [1, 0, 3] + rng.standard_normal(6)
        y -= X[:, 1] * exact_fit(X, y)[2]
        for size in np.geomspace(1e-6, 3e-3, 12):
            assert self.fit_repeated(X, y + size * X[:, 1], times=8000)[1] >= 10

    def test_idle_columns_need_no_extra_precision(self, monkeypatch):
        monkeypatch.delattr("linreg.numerics.least_squares._quickly")
        monkeypatch.delattr("linreg.numerics.least_squares._exactly")
        X, y = np.random.default_rng(0).standard_normal((2, 200, 2))
        y = 3 * X[:, 0] + y[:, 0] / 10
        y -= X[:, 1] * (exact_fit(X, y)[2] - 1e-4)
        refinements, correct = self.fit_repeated(X, y, times=200)
        assert refinements == 1
        assert correct >= 10

    def test_a_nearly_perfect_fit_keeps_its_standard_errors(self):
        X, noise = noisy_plane(m=40)[0], np.random.default_rng(1).standard_normal(40)
        y = 1 + X @ [1, 2, 3] + 1e-7 * noise
        small = LinearRegression().fit(X, y)
        large = LinearRegression().fit(X.repeat(1000, axis=0), y.repeat(1000))
        assert digits(large.stderr_, small.stderr_ * np.sqrt(36 / 39_996)) >= 8


def test_threads_change_neither_the_answer_nor_the_blas_settings():
    X, y = noisy_plane(m=400_000)
    answers = []
    for count in (1, 2):
        with threadpool_limits(count):
            before = threadpool_info()
            answers.append(theta_of(LinearRegression().fit(X, y)))
            assert threadpool_info() == before
    assert_array_equal(*answers)
