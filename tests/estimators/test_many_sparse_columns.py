"""With many sparse columns, a fit avoids the dense factor, with the same answer and warnings."""

import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from linreg import Lasso, LinearRegression, Ridge
from linreg.estimators import AccuracyWarning
from linreg.numerics.basis import Basis
from linreg.numerics.iteration import iterate
from linreg.numerics.rows import Rows
from tests.estimators.oracle import peak_memory, theta_of
from tests.estimators.test_sparse import scattered

pytestmark = pytest.mark.filterwarnings("error")
M, N = 1500, 450


def table(kind):
    X, y = scattered(200, 600, 2000) if kind == "wide" else scattered(M, N, 4500)
    X, rng = X.tocsr(), np.random.default_rng(1)
    if kind == "dummies":
        X = sparse.hstack([sparse.eye_array(k).tocsr()[rng.permutation(M) % k] for k in (300, 150)])
    year, first = 1990 + 30 * rng.random((M, 1)), X[:, :1].toarray()
    extra = {
        "constant": np.full((M, 2), [0, 0.1]),
        "constant but for rounding": np.resize([0.3, 0.1 + 0.2], (M, 1)),
        "timestamps": 1.7e9 + year,
        "twins": 3 * first,
        "near twins": first * (1 + 1e-6 * rng.standard_normal(first.shape)),
        "twins but for rounding": np.hstack([1e7 + year, year]),
        "shifted twins": np.hstack([1e5 + year, year]),
        "tiny": 1e-170 * (np.arange(M) == 1)[:, None],
    }
    return sparse.hstack([X, extra[kind]] if kind in extra else [X], format="csr"), y


def fitted(model, X, y, weights=None):
    with warnings.catch_warnings(record=True, action="always") as caught:
        model.fit(X, y, weights)
    return model, [str(warning.message) for warning in caught]


EASY = ["plain", "wide", "dummies", "constant", "timestamps", "twins"]
HARD = ["constant but for rounding", "near twins", "twins but for rounding", "tiny"]


@pytest.mark.parametrize("kind", EASY + HARD)
def test_least_squares_iterates_only_where_it_can_show_itself_right(kind):
    X, y = table(kind)
    found = iterate(Rows(X, y, None, Basis(X, y, None, True)), 0, 0, precision=2.0**-50)
    assert (found is not None) == (kind in EASY)


@pytest.mark.parametrize("kind", [*EASY, *HARD, "shifted twins"])
@pytest.mark.parametrize("estimator", [LinearRegression, Ridge])
@pytest.mark.parametrize(("intercept", "weighted"), [(True, False), (False, False), (True, True)])
def test_the_answer_and_warnings_are_the_dense_tables(estimator, kind, intercept, weighted):
    X, y = table(kind)
    weights = np.arange(1, len(y) + 1) % 7 if weighted else None
    ours, said = fitted(estimator(fit_intercept=intercept), X, y, weights)
    dense, expected = fitted(estimator(fit_intercept=intercept), X.toarray(), y, weights)
    assert said == expected
    assert_allclose(theta_of(ours), theta_of(dense), rtol=1e-9, atol=1e-10)


@pytest.mark.parametrize("kind", ["plain", "wide", "timestamps", "near twins"])
@pytest.mark.parametrize("penalty", [1e-5, 3e-3, 1e3])
@pytest.mark.parametrize("intercept", [True, False])
def test_the_lasso_is_the_dense_tables(kind, penalty, intercept):
    X, y = table(kind)
    model, weights = Lasso(penalty, intercept), np.arange(len(y)) % 7
    expected = theta_of(model.fit(X.toarray(), y, weights))
    assert_allclose(theta_of(model.fit(X, y, weights)), expected, rtol=1e-8, atol=1e-10)


def test_the_lasso_finds_a_column_that_matters_only_beside_another():
    X, y = table("plain")
    noise = np.random.default_rng(2).standard_normal(M)
    noise -= noise.mean() + y * np.cov(noise, y)[0, 1] / np.var(y, ddof=1)
    X = sparse.hstack([X, np.column_stack([y + noise, noise])])
    coef = Lasso(0.05).fit(X, y).coef_
    assert coef[-1] < -0.5
    assert_allclose(coef, Lasso(0.05).fit(X.toarray(), y).coef_, rtol=1e-9)


def test_the_lasso_on_more_columns_than_could_be_squared():
    X, y = scattered(30_000, 30_000, 150_000)
    model = Lasso(1e-3)
    assert peak_memory(lambda: model.fit(X, y)) < 30_000**2 * 8 / 20
    pull, used = X.T @ (y - model.predict(X)) / len(y), model.coef_ != 0
    assert used.sum() > 20
    assert_allclose(pull[used], 1e-3 * np.sign(model.coef_[used]), rtol=1e-9)
    assert np.abs(pull[~used]).max() < 1e-3


def test_least_squares_makes_no_square_matrix_to_fit_and_predict():
    X, y = scattered(12_000, 3000, 60_000)
    assert peak_memory(lambda: LinearRegression().fit(X, y).predict(X)) < 3000**2 * 8 / 4


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("stored", [False, True])
def test_inference_and_more_rows_follow_the_fit_whatever_has_changed_since(intercept, stored):
    (X, y), weights = table("plain"), 1.0 + np.arange(M) % 3
    dense = LinearRegression(fit_intercept=intercept).fit(X.toarray(), y, weights)
    X_lent, y_lent, weights_lent = X.copy(), y.copy(), weights.copy()
    ours = LinearRegression(fit_intercept=intercept).fit(X_lent, y_lent, weights_lent)
    X_lent.data[:] = y_lent[:] = weights_lent[:] = 7
    if stored:
        data = pickle.dumps(ours)
        assert y[:4].tobytes() not in data
        ours = pickle.loads(data)
    assert_allclose(ours.cost_history_, dense.cost_history_)
    assert_allclose(ours.summary().r_squared, dense.summary().r_squared)
    assert_allclose(ours.stderr_, dense.stderr_)
    assert_allclose(ours.leverage(X, weights), dense.leverage(X, weights))
    with warnings.catch_warnings(action="ignore", category=AccuracyWarning):
        assert_allclose(*(model.partial_fit(X[:9], y[:9]).coef_ for model in (ours, dense)))


@pytest.mark.parametrize("estimator", [LinearRegression, Ridge, Lasso])
@pytest.mark.parametrize(("value", "name"), [(np.nan, "NaN"), (np.inf, "infinity")])
def test_a_bad_value_is_named(estimator, value, name):
    X, y = scattered(M, N, 4500)
    X.data[0] = value
    with pytest.raises(ValueError, match=f"Column {X.col[0]} of X holds {name}"):
        estimator().fit(X, y)


@pytest.mark.parametrize(("penalty", "iterates"), [(1, True), (1e-10, False)])
def test_ridge_on_dummies_beside_a_column_in_large_units(penalty, iterates):
    X, y = table("dummies")
    X = sparse.hstack([X, np.random.default_rng(3).normal(2e5, 9e4, (M, 1))], format="csr")
    assert bool(iterate(Rows(X, y, None, Basis(X, y, None, True)), penalty, 0)) == iterates
    ours, said = fitted(Ridge(penalty), X, y)
    dense, expected = fitted(Ridge(penalty), X.toarray(), y)
    assert said == expected
    assert_allclose(theta_of(ours), theta_of(dense), rtol=1e-9, atol=1e-10)
