"""The lasso's short cuts reach the same place as its active set, or leave the job to it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import linear_model

from linreg import Lasso, LassoCV
from linreg.numerics import iteration, lasso
from tests.estimators.oracle import digits, exact_lasso

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def arrivals(monkeypatch):
    """Whether each leap, slide or sweep got there."""
    found = []

    def watch(module, name):
        short_cut = getattr(module, name)

        def watched(*arguments):
            theta = short_cut(*arguments)
            found.append(theta is not None)
            return theta

        monkeypatch.setattr(module, name, watched)

    watch(iteration, "slide")
    watch(lasso, "slide")
    watch(iteration, "leap")
    watch(iteration, "sweep")
    return found


def table(m, n, density=1.0):
    rng = np.random.default_rng(m)
    X = rng.standard_normal((m, n)) * (rng.random((m, n)) < density) * rng.uniform(0.5, 3, n)
    return X, 5 + X @ rng.standard_normal(n) + rng.standard_normal(m)


@pytest.mark.parametrize(("m", "n", "density"), [(1400, 130, 1), (1200, 450, 1), (2000, 450, 0.03)])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("units", [1, 1e-12, 1e12])
def test_the_slopes_solve_the_equations_for_their_signs(arrivals, m, n, density, intercept, units):
    (X, y), weights, penalty = table(m, n, density), np.arange(m) % 4, 0.05 * density
    given = X * units if density == 1 else sparse.csr_array(X * units)
    coef = units * Lasso(penalty * units, intercept).fit(given, y, weights).coef_
    assert arrivals == [True]

    share, used = weights / weights.sum(), coef != 0
    C, target = X - intercept * share @ X, y - intercept * share @ y
    gram, pull = C.T * share @ C, share * target @ C
    exact = np.linalg.solve(gram[np.ix_(used, used)], (pull - penalty * np.sign(coef))[used])
    assert_allclose(coef[used], exact, rtol=1e-9)
    assert (np.abs(pull - gram @ coef)[~used] < penalty).all()


def test_one_sweep_serves_all_the_penalties_of_a_split(arrivals):
    (X, y), penalties = table(900, 40), np.geomspace(3, 0.01, 12)
    ours = LassoCV(penalties).fit(X, y)
    assert arrivals == [True] * 6  # and a leap for the final fit
    peer = linear_model.LassoCV(alphas=penalties, tol=1e-14, precompute=False).fit(X, y)
    assert_allclose(ours.cv_errors_, peer.mse_path_.mean(axis=1), rtol=1e-10)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", ["correlated", "wide", "constant", "twins", "units"])
def test_a_sweep_follows_slopes_that_leave_again(arrivals, monkeypatch, kind, seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((30, 60 if kind == "wide" else 12)) + 2 * rng.standard_normal((30, 1))
    y = X[:, :6] @ rng.standard_normal(6) + rng.standard_normal(30)
    if kind in ("constant", "twins"):
        X[:, 1] = 7 if kind == "constant" else -X[:, 0]
    X *= 10 ** rng.uniform(-2, 2, 12) if kind == "units" else 1
    penalties = rng.permutation(np.geomspace(1e-4, 100, 15))
    errors = LassoCV(penalties, cv=3).fit(X, y).cv_errors_
    assert arrivals[:3] == [True] * 3
    assert len(arrivals) == 4 + (kind == "twins")  # the final fit's leap, which twins defeat
    monkeypatch.setattr(iteration, "sweep", lambda *_: None)
    assert_allclose(errors, LassoCV(penalties, cv=3).fit(X, y).cv_errors_, rtol=1e-10)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", ["wide", "dummies"])
def test_a_sweep_fits_one_penalty_where_no_leap_can(arrivals, kind, seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((12, 25)) if kind == "wide" else np.eye(5)[np.arange(43) % 5]
    y = 10 * X[:, :5] @ rng.standard_normal(5) + rng.standard_normal(len(X))
    coef = Lasso(0.02).fit(X, y).coef_
    assert arrivals == ([True] if kind == "wide" else [False, True])
    assert digits(coef, exact_lasso(X, y, 0.02, guess=np.sign(coef))) > 11


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("kind", ["giant y", "giant row", "overflow", "timestamps", "near twins"])
def test_a_hard_table_gets_the_active_sets_answer(monkeypatch, form, kind):
    X, y = table(1500, 130, density=0.02)
    noise = np.random.default_rng(0).standard_normal(1500)
    if kind == "timestamps":
        X[:, 0] = 1.7e9 + 1e6 * np.arange(1500)
        X[:, 1], y = X[:, 0] + noise, y + noise
    elif kind == "near twins":
        X[:, 1] = X[:, 0] * (1 + 1e-7 * noise)
    elif kind == "overflow":
        X[7, 0], y[7] = 1e120, 50
    else:
        X[7], y[7] = 999_999_999 if kind == "giant row" else X[7], 999_999_999
    ours = Lasso(1e-3).fit(form(X), y).coef_
    monkeypatch.setattr(lasso, "slide", lambda *_: None)
    monkeypatch.setattr(iteration, "leap", lambda *_: None)
    monkeypatch.setattr(iteration, "sweep", lambda *_: None)
    assert_allclose(ours, Lasso(1e-3).fit(X, y).coef_, rtol=1e-9)
