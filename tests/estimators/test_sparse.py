"""A sparse table gives the dense table's answer, without being made dense."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from linreg import Lasso, LassoCV, LinearRegression, Ridge, RidgeCV
from tests.estimators.oracle import peak_memory, theta_of

pytestmark = pytest.mark.filterwarnings("error")
MODELS = [*map(LinearRegression, ["auto", "gd", "sgd"]), Ridge(), Lasso(1e-3), RidgeCV(), LassoCV()]
models = pytest.mark.parametrize("model", MODELS, ids=repr)


def scattered(m, n, n_values):
    rng = np.random.default_rng(0)
    places = rng.integers(m, size=n_values), rng.integers(n, size=n_values)
    X = sparse.coo_array((rng.standard_normal(n_values), places), shape=(m, n))
    return X, 3 + X @ rng.standard_normal(n) + rng.standard_normal(m)


@models
@pytest.mark.parametrize("kind", ["plain", "timestamps", "weights", "no intercept"])
def test_sparse_equals_dense(model, kind):
    X, y = scattered(1000, 80, 2000)
    if kind == "timestamps":
        X = sparse.hstack([X, 1.7e9 + y[:, None] + np.sin(np.arange(1000))[:, None]])
    weights = np.arange(1000) % 3 if kind == "weights" else None
    model.set_params(fit_intercept=kind != "no intercept")
    expected = theta_of(model.fit(X.toarray(), y, weights)), model.predict(X.toarray())
    assert_allclose(theta_of(model.fit(X, y, weights)), expected[0], rtol=1e-9)
    assert_allclose(model.predict(X), expected[1], atol=1e-9)


@pytest.mark.parametrize("form", [sparse.csc_matrix, sparse.lil_array, sparse.dok_array])
@pytest.mark.parametrize("dtype", [bool, np.int8, np.float32])
def test_any_format_and_type(form, dtype):
    X, y = scattered(1000, 80, 2000)
    X = (100 * (X.toarray() != 0)).astype(dtype)
    ours, expected = LinearRegression().fit(form(X), y), LinearRegression().fit(X, y)
    assert_allclose(theta_of(ours), theta_of(expected), rtol=1e-9)
    assert_allclose(ours.predict_interval(form(X)), expected.predict_interval(X))
    assert_allclose(
        ours.summary(form(X), y, errors="HC3").t, expected.summary(X, y, errors="HC3").t
    )


@models
def test_memory_goes_with_the_values_and_the_columns_squared(model):
    X, y = scattered(100_000, 150, 100_000)
    assert peak_memory(lambda: model.fit(X, y).predict(X)) < 100_000 * 150 * 8 / 4


def test_a_search_keeps_its_test_rows_sparse():
    X, y = scattered(35_000, 450, 45_000)
    assert peak_memory(lambda: RidgeCV([1, 10], cv=5).fit(X, y)) < 7000 * 450 * 8


def test_ridge_on_more_columns_than_could_be_squared():
    X, y = scattered(30_000, 30_000, 150_000)
    model = Ridge()
    assert peak_memory(lambda: model.fit(X, y)) < 40e6
    residuals = y - model.predict(X)
    assert_allclose(np.append(residuals.sum(), X.T @ residuals), [0, *model.coef_], atol=1e-9)


def test_ridge_with_too_small_a_penalty_to_prove_its_iteration_right():
    X, y = scattered(1000, 80, 2000)
    X = sparse.hstack([X, X.tocsc()[:, :1] * (1 + 1e-9)])
    assert_allclose(Ridge(1e-6).fit(X, y).coef_, Ridge(1e-6).fit(X.toarray(), y).coef_, rtol=1e-9)


@pytest.mark.parametrize("model", [LinearRegression(), Ridge()], ids=repr)
@pytest.mark.parametrize("giant", [1e2, 1e5, 1e9])
def test_one_giant_slope_among_many_does_not_blur_the_others(model, giant):
    X, y = scattered(3000, 500, 15_000)
    y = y + giant * X.toarray()[:, 0]
    assert_allclose(model.fit(X, y).coef_, model.fit(X.toarray(), y).coef_, rtol=1e-9)


@models
def test_nan_is_named(model):
    X, y = scattered(1000, 80, 2000)
    X.data[0] = np.nan
    with pytest.raises(ValueError, match=f"Column {X.col[0]} of X holds NaN .* row {X.row[0]}"):
        model.fit(X, y)


def test_the_callers_matrix_is_left_alone():
    X = sparse.csr_array(([1.0, 2, 3, 4], [1, 0, 0, 1], [0, 3, 4, 4]), shape=(3, 2))
    Ridge().fit(X, [1, 2, 3])
    assert_array_equal(X.indices, [1, 0, 0, 1])
