"""A row of codes for missing values, such as 1e20, is fitted exactly or refused by name."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import linreg
from linreg import Lasso, LassoCV, LinearRegression, Ridge, RidgeCV
from tests.estimators.oracle import digits, exact_fit, exact_lasso, noisy_plane

pytestmark = pytest.mark.filterwarnings("error")

FITS = {
    "LinearRegression": LinearRegression().fit,
    "polynomial": LinearRegression(degree=2).fit,
    "no intercept": LinearRegression(fit_intercept=False).fit,
    "partial_fit": lambda X, y: LinearRegression().partial_fit(X, y),
    "Ridge": Ridge().fit,
    "Lasso": Lasso(0.01).fit,
    "RidgeCV": RidgeCV().fit,
    "RidgeCV with folds": RidgeCV([0.1, 1], cv=3).fit,
    "LassoCV": LassoCV().fit,
    "LassoCV with penalties": LassoCV([0.1, 1]).fit,
    "least_squares": lambda X, y: linreg.least_squares(linreg.add_intercept(X), y),
    "ridge": lambda X, y: linreg.ridge(linreg.add_intercept(X), y, 1),
    "lasso": lambda X, y: linreg.lasso(linreg.add_intercept(X), y, 0.01),
}


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("code", [1e14, -1e20, 9.96921e36, 1e200, np.finfo(float).max])
@pytest.mark.parametrize("rows", [[0], [70], [70, 71, 119]])
def test_a_row_of_codes_is_named(name, code, rows):
    X, y = noisy_plane(m=120)
    X[rows] = code
    with pytest.raises(ValueError, match=f"Row {rows[0]} of X holds .* codes for missing values"):
        FITS[name](X, y)


@pytest.mark.parametrize("name", FITS)
def test_a_second_smaller_code_does_not_hide_the_first(name):
    X, y = noisy_plane()
    X[7], X[8] = 999_999_999, 1e20
    with pytest.raises(ValueError, match="Row 8 of X"):
        FITS[name](X, y)


@pytest.mark.parametrize("model", [LinearRegression(), Ridge(), Lasso(1e-3)])
@pytest.mark.parametrize(("m", "n"), [(20_000, 20), (900, 500), (40, 500)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_two_codes_in_a_row_are_found_in_any_shape(model, m, n, form):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((m, n)) * (rng.random((m, n)) < 0.02)
    X[:5, [3, 8]], X[-2, [3, 8]] = rng.standard_normal((5, 2)), 1e20
    with pytest.raises(ValueError, match=f"Row {m - 2} of X .* column 3 and .* column 8"):
        model.fit(form(X), rng.standard_normal(m))


def test_a_frames_columns_are_named_and_the_model_is_kept():
    X, y = noisy_plane()
    frame = pd.DataFrame(X, columns=["rain", "wind", "sun"])
    before = (model := Lasso().fit(frame, y)).coef_.copy()
    frame.loc[4, ["wind", "sun"]] = 1e20
    with pytest.raises(ValueError, match=r"1e\+20 in column 'wind' and 1e\+20 in column 'sun'"):
        model.fit(frame, y)
    assert (model.coef_ == before).all()


@pytest.mark.parametrize("name", ["LinearRegression", "Lasso", "least_squares"])
def test_an_ordinary_code_among_tiny_values_is_named(name):
    X, y = noisy_plane()
    X *= 1e-15
    X[9] = -99
    with pytest.raises(ValueError, match="Row 9 of X holds -99"):
        FITS[name](X, y)


def harmless(kind):
    (X, y), weights = noisy_plane(), np.ones(60)
    if kind == "one cell":
        X[7, 0] = 1e20
    elif kind == "different rows":
        X[7, 0] = X[8, 1] = X[9, :2] = 1e20
    elif kind == "no weight":
        X[7], weights[7] = 1e20, 0
    else:  # nanoseconds, with -1 for a missing one
        X[:, :2] = 1.7e18 + 1e16 * X[:, :2]
        X[7, :2] = -1
    return X, y, weights


@pytest.mark.parametrize("kind", ["one cell", "different rows", "no weight", "timestamps"])
def test_giants_that_leave_the_columns_apart_are_fitted(kind):
    X, y, weights = harmless(kind)
    coef = LinearRegression().fit(X, y, weights).coef_
    assert digits(coef, exact_fit(X, y, weights=weights)[1:]) > 10


def test_blurred_zeros_are_not_ordinary_values():
    X, y = noisy_plane(n=6)
    X[:, :2] *= 1e-17
    X[7, :2] = 1
    assert digits(Ridge().fit(X, y).coef_, exact_fit(X, y, penalty=1)[1:]) > 10


@pytest.mark.parametrize("n_rows", [10, 30, None])
def test_high_powers_are_not_taken_for_codes(n_rows):
    houses = linreg.datasets.load_houses()
    sizes, prices = houses.features[:n_rows, 0], houses.price[:n_rows]
    X = linreg.add_intercept(linreg.polynomial_features(sizes, 30))
    with pytest.warns(linreg.DependentColumnsWarning):
        theta = linreg.least_squares(X, prices)
    assert linreg.r_squared(prices, X @ theta) > 0.1


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("factor", [1e18, 1e30, 1e120])
@pytest.mark.parametrize("row", [0, 7])
def test_unequal_giants_are_named_too(name, factor, row):
    X, y = noisy_plane()
    X[row] *= factor
    with pytest.raises(ValueError, match=f"Row {row} of X"):
        FITS[name](X, y)


@pytest.mark.parametrize("model", [LinearRegression(), Ridge(), Lasso(0.01)])
def test_unequal_giants_are_named_in_a_wide_table(model):
    X, y = noisy_plane(m=20, n=100)
    X[7] *= 1e20
    with pytest.raises(ValueError, match="Row 7 of X"):
        model.fit(X, y)


@pytest.mark.parametrize("model", [LinearRegression(), Ridge(), Lasso()])
def test_powers_of_an_outlier_are_refused_where_they_drown_the_other_rows(model):
    x, y = np.linspace(1, 2, 40), np.sin(np.arange(40))
    x[5] = 1e4
    powers = linreg.polynomial_features(x, 8)
    with pytest.raises(ValueError, match="Row 5 of X"):
        model.fit(powers, y)


def test_unequal_giants_that_do_no_harm_are_fitted():
    X, y = noisy_plane()
    X *= 1e-20
    X[7] = 1, 2, 3
    assert digits(Ridge().fit(X, y).coef_, exact_fit(X, y, penalty=1)[1:]) > 10


@pytest.mark.parametrize("giant", [1e160, 1e250])
def test_a_giant_y_whose_square_overflows_is_fitted(giant):
    X, y = noisy_plane()
    y[7] = giant
    assert digits(LinearRegression().fit(X, y).coef_, exact_fit(X, y)[1:]) > 13
    assert digits(Lasso().fit(X, y).coef_, exact_lasso(X, y, 0.1)) > 13


def test_the_largest_float_in_y_is_refused():
    X, y = noisy_plane()
    y[7] = np.finfo(float).max
    with pytest.raises(ValueError, match="overflow float64"):
        Lasso().fit(X, y)


@pytest.mark.parametrize("giant", [1e8, 999_999_999])
def test_a_giant_row_does_not_hide_that_the_chapters_lasso_fell_short(giant):
    X, y = noisy_plane()
    X[7] = y[7] = giant
    with pytest.raises(np.linalg.LinAlgError, match="did not reach its minimum"):
        linreg.lasso(linreg.add_intercept(X), y, 0.01)
