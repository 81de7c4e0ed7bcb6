from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import linear_model as peer
from sklearn.model_selection import KFold, ShuffleSplit, TimeSeriesSplit

import linreg
from linreg import DependentColumnsWarning, Lasso, LassoCV, Ridge, RidgeCV
from linreg.estimators import AccuracyWarning
from tests.estimators.oracle import (
    digits,
    exact_fit,
    exact_lasso,
    fractions,
    noisy_plane,
    solved,
    theta_of,
)

pytestmark = pytest.mark.filterwarnings("error")
PENALTIES = [3.0, 1e-6, 0.03, 1e4, 0.5]
UNITS = np.array([1e-150, 1, 1e150])


def awkward(kind):
    X, y = noisy_plane(m=8, n=14) if kind == "wide" else noisy_plane(m=24)
    if kind == "units":
        X *= UNITS
    elif kind == "mild units":
        X *= [1e-5, 1, 1e7]
    elif kind == "timestamps":
        X[:, 0] = 1.7e9 + 86400 * np.arange(24)
    elif kind == "dependent":
        X[:, 1] = 4 * X[:, 0]
    elif kind == "nearly dependent":
        X[:, 1] = X[:, 0] + 1e-7 * X[:, 1]
    elif kind == "constant":
        X[:, 1] = 0.1
    elif kind == "lone dummy":
        X[:, 1] = np.arange(24) == 5
    return X, y


KINDS = ["plain", "wide", "units", "mild units", "timestamps", "dependent", "nearly dependent"]
kinds = pytest.mark.parametrize("kind", [*KINDS, "constant", "lone dummy"])
intercepts = pytest.mark.parametrize("intercept", [True, False])


@kinds
@intercepts
@pytest.mark.parametrize("penalty", [1e-9, 1, 1e9])
def test_ridge_is_exact(kind, intercept, penalty):
    X, y = awkward(kind)
    model = Ridge(penalty, intercept).fit(X, y)
    assert digits(theta_of(model), exact_fit(X, y, 1, intercept, penalty)) >= 13


@kinds
def test_large_ridge_keeps_ten_digits(kind):
    X, y = awkward(kind)
    model = Ridge(4096 * 1e-3).fit(X.repeat(4096, axis=0), y.repeat(4096))
    assert digits(theta_of(model), exact_fit(X, y, penalty=1e-3)) >= 10


def test_a_penalty_lost_in_the_rounding_of_dependent_columns_warns():
    X, y = awkward("dependent")
    with pytest.warns(AccuracyWarning, match="0 correct digits"):
        model = Ridge(1e-40).fit(X, y)
    assert_allclose(model.predict(X), Ridge(0).fit(X[:, 1:], y).predict(X[:, 1:]))


def test_very_wide_ridge():
    X, y = noisy_plane(m=20, n=5000)
    assert_allclose(Ridge(50).fit(X, y).coef_, peer.Ridge(50).fit(X, y).coef_, atol=1e-7)


def assert_lasso_minimum(model, X, y):
    """The conditions that define the minimum, to a billionth of each column's largest pull."""
    centered = X - X.mean(0) if model.fit_intercept else X
    residuals = y - model.predict(X)
    pull = centered.T @ residuals / len(y)
    slack = 1e-9 * np.abs(centered).max(0) * np.abs(y).max()
    used = model.coef_ != 0
    assert np.all(np.abs(pull) <= model.penalty + slack)
    assert np.all(np.abs(pull - model.penalty * np.sign(model.coef_))[used] <= slack[used])
    assert not model.fit_intercept or abs(residuals.mean()) < 1e-9 * np.abs(y).max()


@kinds
@intercepts
@pytest.mark.parametrize("penalty", PENALTIES)
def test_lasso_reaches_its_minimum(kind, intercept, penalty):
    X, y = awkward(kind)
    assert_lasso_minimum(Lasso(penalty, intercept).fit(X, y), X, y)


@pytest.mark.parametrize("seed", range(40))
def test_lasso_with_ties_and_repeated_columns(seed):
    rng = np.random.default_rng(seed)
    m, n = rng.integers(2, 40, 2)
    X = rng.integers(0, 2, (m, n))[:, rng.integers(0, n, 2 * n)] * rng.choice([1.0, -1, 2], 2 * n)
    y = rng.integers(0, 5, m).astype(float)
    for penalty in (1e-8, 1e-3, 0.1):
        assert_lasso_minimum(Lasso(penalty).fit(X, y), X, y)


def test_lasso_on_raw_powers_of_the_houses():
    houses = linreg.datasets.load_houses()
    X = linreg.polynomial_features(houses.features, 4)
    assert_lasso_minimum(Lasso(100).fit(X, houses.price), X, houses.price)


@intercepts
def test_each_penalty_is_scikit_learns_alpha(intercept):
    X, y = noisy_plane(n=6)
    weights = np.arange(60) % 5
    for ours, theirs in (
        (Ridge(7, intercept), peer.Ridge(7, fit_intercept=intercept)),
        (Lasso(3, intercept), peer.Lasso(3, fit_intercept=intercept, tol=1e-14, max_iter=10**5)),
    ):
        ours.fit(X, y, weights)
        assert_allclose(theta_of(ours), theta_of(theirs.fit(X, y, weights)), rtol=1e-9)


@pytest.mark.parametrize("kind", [Ridge, Lasso])
def test_no_penalty_is_least_squares(kind):
    X, y = noisy_plane()
    assert digits(theta_of(kind(0).fit(X, y)), exact_fit(X, y)) == 15
    with pytest.warns(DependentColumnsWarning):
        kind(0).fit(X[:, [0, 0]], y)


def refitted_errors(kind, X, y, splits, weights=None, intercept=True):
    """Cross-validation the slow way."""
    w = np.ones(len(y)) if weights is None else weights

    def error(penalty, train, test):
        model = kind(penalty, intercept).fit(X[train], y[train], w[train])
        return np.average((model.predict(X[test]) - y[test]) ** 2, weights=w[test])

    return np.array([[error(penalty, *split) for split in splits] for penalty in PENALTIES])


@kinds
@intercepts
@pytest.mark.parametrize("weighted", [False, True])
def test_leave_one_out_equals_refitting(kind, intercept, weighted):
    X, y = awkward(kind)
    weights = 1.0 + np.arange(len(y)) % 3 if weighted else None
    errors = refitted_errors(Ridge, X, y, list(KFold(len(y)).split(X)), weights, intercept)
    expected = np.average(errors, axis=1, weights=weights)
    model = RidgeCV(PENALTIES, fit_intercept=intercept).fit(X, y, weights)
    assert_allclose(model.cv_errors_, expected, rtol=1e-7)
    assert expected[PENALTIES.index(model.penalty_)] == pytest.approx(expected.min())
    assert_array_equal(model.coef_, Ridge(model.penalty_, intercept).fit(X, y, weights).coef_)


@kinds
@pytest.mark.parametrize(("search", "single"), [(RidgeCV, Ridge), (LassoCV, Lasso)])
def test_folds_equal_refitting(kind, search, single):
    X, y = awkward(kind)
    splits = linreg.k_folds(np.arange(len(y)) // 2, k=4)
    expected = refitted_errors(single, X, y, splits).mean(axis=1)
    model = search(PENALTIES, cv=splits).fit(X, y)
    assert_allclose(model.cv_errors_, expected, rtol=1e-6)
    assert_allclose(model.coef_, single(model.penalty_).fit(X, y).coef_, rtol=1e-6)


@pytest.mark.parametrize("cv", [KFold(3), TimeSeriesSplit(3), ShuffleSplit(2, random_state=0)])
def test_any_splitter_with_weights(cv):
    X, y = noisy_plane()
    weights = np.arange(60) % 3
    expected = refitted_errors(Lasso, X, y, list(cv.split(X)), weights).mean(axis=1)
    assert_allclose(LassoCV(PENALTIES, cv).fit(X, y, weights).cv_errors_, expected, rtol=1e-9)


@pytest.mark.parametrize(("search", "single"), [(RidgeCV, Ridge), (LassoCV, Lasso)])
@pytest.mark.parametrize("kind", ["plain", "dummy in one fold", "giant in one fold", "timestamps"])
@pytest.mark.parametrize("cut", ["folds", "with gaps", "one fold twice", "all but one"])
@intercepts
def test_folds_of_a_tall_table_equal_refitting(search, single, kind, cut, intercept):
    """Only where the folds share out the rows may the training rows be pieced together."""
    (X, y), weights = noisy_plane(m=900), np.arange(900) % 3
    if kind == "dummy in one fold":
        X[:, 1] = np.arange(900) < 50
    elif kind == "giant in one fold":
        X[7], y[7] = 1e7, 1e7
    elif kind == "timestamps":
        X[:, 0] = 1.7e9 + 86400 * np.arange(900)
    folds = list(KFold(4).split(X))
    splits = {
        "folds": folds,
        "with gaps": [(train[20:], test) for train, test in folds],
        "one fold twice": [*folds, folds[0]],
        "all but one": folds[1:],
    }[cut]
    expected = refitted_errors(single, X, y, splits, weights, intercept).mean(axis=1)
    model = search(PENALTIES, splits, intercept).fit(X, y, weights)
    assert_allclose(model.cv_errors_, expected, rtol=1e-7)


@pytest.mark.parametrize("seed", range(20))
def test_lasso_on_a_few_correlated_columns_is_exact(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((30, 4)) @ rng.standard_normal((4, 4))
    y = X @ rng.standard_normal(4) + rng.standard_normal(30)
    for penalty in (1e-3, 0.1, 1):
        assert_allclose(Lasso(penalty).fit(X, y).coef_, exact_lasso(X, y, penalty), rtol=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_the_first_default_penalty_leaves_no_slope_at_all(seed):
    X, y = noisy_plane(seed=seed)
    assert not Lasso(LassoCV().fit(X, y).penalties_[0]).fit(X, y).coef_.any()


@pytest.mark.parametrize("search", [RidgeCV, LassoCV])
@pytest.mark.parametrize("units", [1, 1e-100, 1e100, [1e-4, 1, 1e4], UNITS])
def test_the_default_penalties_suit_any_units(search, units):
    X, y = noisy_plane(m=500)
    assert_allclose(search().fit(X * units, y).coef_ * units, [1, 2, 3], atol=0.15)


@pytest.mark.parametrize("search", [RidgeCV, LassoCV])
def test_nothing_to_learn(search):
    X, y = noisy_plane()
    assert_allclose(theta_of(search().fit(X, np.full(60, 2))), [2, 0, 0, 0])
    assert_allclose(theta_of(search().fit(np.ones((60, 1)), y)), [y.mean(), 0])


def test_leave_one_out_without_a_penalty_passes_over_a_row_of_leverage_one():
    model = RidgeCV([0, 1]).fit(*awkward("lone dummy"))
    assert (model.cv_errors_[0], model.penalty_) == (np.inf, 1)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Ridge(-1), "penalty must be a finite number"),
        (Lasso(np.nan), "penalty must be a finite number"),
        (RidgeCV([1, -1]), "penalties must be a finite number, zero or positive, not -1"),
        (RidgeCV([]), "penalties is empty"),
        (LassoCV(100), "penalties must be a list"),
        (LassoCV(cv=[]), "cv holds no splits"),
        (LassoCV(cv=[([0, 1], [])]), "Split 0 of cv has a part with no rows"),
        (LassoCV(cv=[([0, 1], [60])]), "Split 0 of cv does not fit the rows"),
        (LassoCV(cv=61), "n_splits=61"),
    ],
)
def test_bad_settings(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*noisy_plane())


def starts_and_ends(seed, pairs=1):
    """Timestamps whose small differences are all that matters."""
    rng = np.random.default_rng(seed)
    start = 1.7e9 + rng.uniform(0, 9e7, (300, pairs))
    end = start + rng.exponential(1, (300, pairs))
    return np.hstack([start, end]), 3 * (end - start).sum(axis=1) + rng.standard_normal(300)


def with_an_outlier(seed, in_y):
    X, y = noisy_plane(m=300, seed=seed)
    X[7] = 999_999_999
    y[7] = 999_999_999 if in_y else y[7]
    return X, y


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("penalty", [1e-6, 0.1, 2])
@pytest.mark.parametrize(
    ("table", "variant"),
    [(starts_and_ends, 1), (starts_and_ends, 2), (with_an_outlier, False), (with_an_outlier, True)],
)
def test_lasso_on_nearly_parallel_columns(table, variant, penalty, seed):
    X, y = table(seed, variant)
    expected = exact_lasso(X, y, penalty)
    assert_allclose(Lasso(penalty).fit(X, y).coef_, expected, rtol=1e-9)
    assert_allclose(LassoCV([penalty]).fit(X, y).coef_, expected, rtol=1e-9)


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("kind", ["giant row", "timestamps", "powers"])
def test_lasso_goes_on_after_two_long_moves_among_many_nearly_parallel_columns(kind, seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((25, 10))
    y = X @ rng.standard_normal(10) + rng.standard_normal(25)
    if kind == "giant row":
        X[1] = y[1] = 999_999_999
    elif kind == "timestamps":
        X += 1.7e9 + rng.uniform(0, 9e7, (25, 1))
    else:
        X = rng.uniform(1, 3, (25, 1)) ** np.arange(1, 10)
    penalty = 10 ** rng.uniform(-9, -1)
    coef = Lasso(penalty).fit(X, y).coef_
    exact = exact_lasso(X, y, penalty, guess=np.sign(coef))
    assert exact is not None
    assert_allclose(coef, exact, rtol=1e-9)


def test_lasso_is_exact_where_its_terms_cancel_to_eleven_digits():
    X, y = noisy_plane(n=12)
    X = 1e-3 * X + 1.7e9 + np.random.default_rng(0).uniform(0, 9e7, (60, 1))
    y += 1e5 * (X[:, 0] - X[:, 1])
    coef = Lasso(1e-7).fit(X, y).coef_
    assert digits(coef, exact_lasso(X, y, 1e-7, guess=np.sign(coef))) >= 10


@pytest.mark.parametrize(
    ("giant", "where"),
    [
        *product([1e3, 1e6, 1e9, 1e12, 1e14], ["cell", "slope"]),
        *product([1e3, 1e6, 1e9, 1e12, 5e12], ["row", "row of X"]),  # larger ones are refused
    ],
)
@pytest.mark.parametrize("seed", range(4))
def test_lasso_beside_a_giant_keeps_nine_digits(giant, where, seed):
    X, y = noisy_plane(m=120, seed=seed)
    if where == "cell":
        y[7], X[7, 0] = y[7] + giant, X[7, 0] + giant
    elif where == "slope":
        y += giant * X[:, 0]
    else:
        X[7], y[7] = giant, giant if where == "row" else y[7]
    model, exact = Lasso(0.01).fit(X, y), exact_lasso(X, y, 0.01)
    assert digits(model.coef_, exact) >= 9
    intercept = (fractions(y) - fractions(X) @ fractions(exact)).sum() / 120
    assert abs(model.intercept_ - intercept) <= 1e-9 * np.abs(X.mean(0)) @ np.abs(exact)


@pytest.mark.parametrize("seed", range(4))
def test_lasso_beside_a_cell_of_1e16_keeps_nine_digits(seed):
    X, y = noisy_plane(m=120, seed=seed)
    y[7], X[7, 0] = y[7] + 1e16, X[7, 0] + 1e16
    assert digits(Lasso(0.01).fit(X, y).coef_, exact_lasso(X, y, 0.01)) >= 9


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_refined_lasso_heeds_the_weights(form):
    (X, y), times = starts_and_ends(0), np.arange(300) % 3
    expected = exact_lasso(X.repeat(times, axis=0), y.repeat(times), 0.1)
    assert digits(Lasso(0.1).fit(form(X), y, times).coef_, expected) >= 10


@pytest.mark.parametrize("seed", range(10))
def test_refining_settles_among_tied_dummies(seed):
    rng = np.random.default_rng(seed)
    dummies = [np.eye(k)[rng.integers(k, size=300)] for k in (4, 6)]
    X, y = starts_and_ends(seed)
    X, y = np.hstack([X, *dummies]), y + np.hstack(dummies) @ rng.standard_normal(10)
    assert_allclose(Lasso(1e-4).fit(X, y).coef_[:2], [-3, 3], atol=0.3)


def test_lasso_warns_where_even_the_rows_cannot_settle_it():
    with pytest.warns(AccuracyWarning, match="correct digits"):
        Lasso(1e-14).fit(*wide_and_hard("row", n=30))


def wide_and_hard(kind, n):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((6, n))
    y = X[:, :5].sum(axis=1) + rng.standard_normal(6)
    if kind == "timestamps":
        X[:, : n // 2] += 1.7e9 + rng.uniform(0, 9e7, (6, 1))
    elif kind == "row":
        X[1] = y[1] = 999_999_999
    else:
        X[1, 0] = y[1] = 1e11
    return X, y


@pytest.mark.parametrize("kind", ["timestamps", "row", "cell"])
def test_wide_ridge_beside_a_giant_keeps_nine_digits(kind):
    X, y = wide_and_hard(kind, n=80)
    C, target = (A - A.sum(axis=0) / 6 for A in (fractions(X), fractions(y)))
    exact = solved(np.column_stack([C @ C.T + np.eye(6, dtype=int), target])) @ C
    assert digits(Ridge(1).fit(X, y).coef_, exact) >= 9


def test_ridge_warns_of_a_giant_in_a_table_too_wide_to_refine():
    with pytest.warns(AccuracyWarning, match="correct digits"):
        Ridge(1).fit(*wide_and_hard("cell", n=6000))


def test_lasso_does_not_warn_merely_because_y_spans_many_powers_of_ten():
    X, _ = noisy_plane(m=200)
    y = np.exp(-20 * np.abs(X[:, 0] - X[:, 0].min()))
    assert digits(Lasso(1e-5).fit(X, y).coef_, exact_lasso(X, y, 1e-5)) >= 10


@pytest.mark.parametrize("n_idle", [100, 500])
def test_lasso_finds_a_difference_among_many_columns(n_idle):
    X, y = starts_and_ends(0)
    idle = np.random.default_rng(1).standard_normal((300, n_idle))
    coef = Lasso(0.3).fit(np.hstack([X, idle]), y).coef_
    assert_allclose(coef, np.append(exact_lasso(X, y, 0.3), np.zeros(n_idle)), rtol=1e-9)


@pytest.mark.parametrize("search", [RidgeCV, LassoCV])
@pytest.mark.parametrize("pairs", [1, 2])
def test_the_default_penalties_reach_a_difference_of_timestamps(search, pairs):
    X, y = starts_and_ends(0, pairs)
    assert_allclose(search().fit(X, y).coef_, np.repeat([-3, 3], pairs), atol=0.2)


@pytest.mark.parametrize("shape", [(130, 250), (40, 900), (300, 200), (700, 450)])
@pytest.mark.parametrize("penalty", [1e-6, 0.03, 3])
@pytest.mark.parametrize("twins", [False, True])
def test_lasso_on_many_columns(shape, penalty, twins):
    X, y = noisy_plane(*shape)
    X = X[:, np.arange(shape[1]) // 2] if twins else X
    assert_lasso_minimum(Lasso(penalty).fit(X, y / 100), X, y / 100)


@pytest.mark.parametrize("shape", [(200, 6), (40, 90), (40, 450)])
def test_a_fine_lasso_path_equals_fitting_each_penalty(shape):
    X, y = noisy_plane(*shape)
    train, test = np.arange(30), np.arange(30, 40)
    model = LassoCV(cv=[(train, test)]).fit(X, y)
    fits = [Lasso(penalty).fit(X[train], y[train]) for penalty in model.penalties_]
    expected = [np.mean((fit.predict(X[test]) - y[test]) ** 2) for fit in fits]
    assert_allclose(model.cv_errors_, expected, rtol=1e-8)


@pytest.mark.parametrize(
    ("m", "n", "noise"), [(30, 28, 1), (30, 29, 1), (30, 30, 1), (30, 28, 1e-3), (15, 10, 1)]
)
def test_few_spare_rows_do_not_mislead_the_default_penalties(m, n, noise):
    scores = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X = rng.standard_normal((m + 500, n))
        y = X[:, :5].sum(axis=1) + noise * rng.standard_normal(m + 500)
        scores.append([s().fit(X[:m], y[:m]).score(X[m:], y[m:]) for s in (RidgeCV, peer.RidgeCV)])
    ours, theirs = np.mean(scores, axis=0)
    assert ours >= theirs


def exact_wide_ridge(X, y, penalty):
    """The slopes, from the dual form in rational arithmetic."""
    A = fractions(np.column_stack([X, y]))
    A -= A.sum(axis=0) / len(A)
    kernel = A[:, :-1] @ A[:, :-1].T + fractions(penalty * np.eye(len(A)))
    return (solved(np.column_stack([kernel, A[:, -1]])) @ A[:, :-1]).astype(float)


@pytest.mark.parametrize("penalty", [1e-9, 1, 1e9])
@pytest.mark.parametrize("kind", ["plain", "twin rows", 1e-8, 1e4, 1e6, 1e9, 1e13, 1e17, 1e150])
def test_wide_ridge_keeps_ten_digits(kind, penalty):
    X, y = noisy_plane(m=10, n=80)
    if kind == "twin rows":
        X[1] = X[0]
    elif kind != "plain":
        X[:, :2] = (X[:, :2] + 100) * kind
    assert digits(Ridge(penalty).fit(X, y).coef_, exact_wide_ridge(X, y, penalty)) >= 10


@pytest.mark.parametrize("in_y", [False, True])
@pytest.mark.parametrize("size", [1e4, 1e7, 999_999_999])
def test_leave_one_out_equals_refitting_with_a_far_out_row(size, in_y):
    X, y = awkward("lone dummy")
    X[7, 0], y[7] = size, size if in_y else y[7]
    expected = refitted_errors(Ridge, X, y, list(KFold(len(y)).split(X))).mean(axis=1)
    assert_allclose(RidgeCV(PENALTIES).fit(X, y).cv_errors_, expected, rtol=1e-5)


def test_repeated_and_nearly_repeated_penalties_equal_fitting_each():
    X, y = noisy_plane(n=8)
    penalties, split = [1, 0.01, 1 - 1e-13, 0.3, 1, 0, 0.3], (np.arange(40), np.arange(40, 60))
    fits = [Lasso(penalty).fit(X[:40], y[:40]) for penalty in penalties]
    expected = [np.mean((fit.predict(X[40:]) - y[40:]) ** 2) for fit in fits]
    assert_allclose(LassoCV(penalties, [split]).fit(X, y).cv_errors_, expected, rtol=1e-10)


def test_a_search_among_many_columns_may_choose_no_penalty():
    X, y = noisy_plane(m=900, n=410)
    model = LassoCV([0, 1e3], cv=2).fit(X, y)
    assert_allclose(theta_of(model), theta_of(linreg.LinearRegression().fit(X, y)), rtol=1e-10)


@pytest.mark.parametrize(("search", "single"), [(RidgeCV, Ridge), (LassoCV, Lasso)])
@pytest.mark.parametrize("kind", ["far cell", "rare dummy", "steady in training"])
def test_a_column_that_lives_in_one_fold_does_not_blur_the_others(search, single, kind):
    (X, y), penalties = noisy_plane(m=200), [0.01, 0.3]
    if kind == "far cell":
        X[5, 0] = 1e7
    else:
        X[:, 0] = np.where(np.arange(200) < (3 if kind == "rare dummy" else 120), 0.7, 0.1)
    train, test = np.arange(120, 200), np.arange(120)
    errors = search(penalties, cv=[(train, test)]).fit(X, y).cv_errors_
    for penalty, error in zip(penalties, errors, strict=True):
        predictions = single(penalty).fit(X[train], y[train]).predict(X[test])
        assert error == pytest.approx(np.mean((predictions - y[test]) ** 2), rel=1e-10)


@pytest.mark.parametrize("search", [RidgeCV, LassoCV])
@pytest.mark.parametrize("row", [0, 59])
def test_a_search_names_a_gap_that_only_test_rows_hold(search, row):
    X, y = noisy_plane()
    X[row, 1] = np.nan
    with pytest.raises(ValueError, match=f"Column 1 of X holds NaN .* in row {row}"):
        search([0.1, 1], cv=[(np.arange(1, 50), [0, 55])]).fit(X, y)


@pytest.mark.parametrize("intercept", [True, False])
def test_a_wide_ridge_fits_one_row_and_prints_nothing(capfd, intercept):
    x = np.arange(70.0)
    model = Ridge(2, intercept).fit([x], [5])
    assert_allclose(model.coef_, 0 if intercept else 5 * x / (x @ x + 2))
    assert model.intercept_ == 5 * intercept
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("seed", range(10))
def test_rounding_does_not_break_a_tie(seed):
    """With one of two rows left out, every penalty predicts the other row's y."""
    X, y = noisy_plane(m=2, n=5, seed=seed)
    assert RidgeCV(np.geomspace(0.01, 100, 30)).fit(X, y).penalty_ == 100
