"""Every function takes what people really pass, leaves it alone, and explains a refusal."""

import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import linreg

X, Y = np.array([[1.0, 1], [1, 2], [1, 4]]), np.array([2.0, 5, 6])
FUNCTIONS = {
    "cost": lambda X, y: linreg.cost(X, y, [1, 2]),
    "gradient": lambda X, y: linreg.gradient(X, y, [1, 2]),
    "gradient_descent": lambda X, y: linreg.gradient_descent(X, y, 0.1, 5).theta,
    "normal_equation": linreg.normal_equation,
    "least_squares": linreg.least_squares,
    "ridge": lambda X, y: linreg.ridge(X, y, 1),
    "lasso": lambda X, y: linreg.lasso(X, y, 0.1),
    "sgd": lambda X, y: linreg.sgd(X, y, 0.05, 2, 3),
    "standard_errors": linreg.standard_errors,
    "robust_standard_errors": linreg.robust_standard_errors,
    "cooks_distance": linreg.cooks_distance,
}
each_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)


@each_function
def test_lists_integers_columns_and_tables_all_work(function):
    for form in [
        (X.tolist(), Y.tolist()),
        (X.astype(np.uint8), Y.astype(np.uint8)),
        (X.astype(np.float32), Y[:, None]),
        (X.astype(object), pd.Series(Y)),
    ]:
        assert_array_equal(function(*form), function(X, Y))


@each_function
def test_arguments_are_not_changed(function):
    features, y = X.copy(), Y.copy()
    function(features, y)
    assert_array_equal(features, X)
    assert_array_equal(y, Y)


def test_a_run_shares_no_memory_with_its_start():
    start = np.array([1.0, 2.0])
    linreg.gradient_descent(X, Y, 0.1, 0, theta0=start).theta[:] = 0
    assert_array_equal(start, [1, 2])


@each_function
@pytest.mark.parametrize(
    ("features", "y", "cause"),
    [
        (X, [1, 2], "3 rows but y has 2"),
        (X, [1, np.nan, 2], r"y\[1\] is NaN"),
        (X, [1, None, 2], r"y\[1\] is not a real number: None"),
        (X, [1, 2j, 2], "not a real number"),
        (X, np.ma.array(Y, mask=[0, 1, 0]), "masked"),
        (X, np.ones((3, 2)), r"shape \(3, 2\)"),
        ([[1, 1], [1, np.inf], [1, 4]], Y, r"X\[1, 1\] is infinity"),
        ([[1, 1], [1, 2], [1, "4"]], Y, r"X\[2, 1\] is text"),
        ([[1, 1], [1], [1, 4]], Y, "differ in length"),
        ([1, 2, 4], Y, "add_intercept"),
        (np.empty((0, 2)), [], "empty"),
    ],
)
def test_bad_data_is_refused_with_its_cause(function, features, y, cause):
    with pytest.raises(ValueError, match=cause):
        function(features, y)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: linreg.predict([[1], [2]], [1, 2]), "forget add_intercept"),
        (lambda: linreg.gradient_descent(X, Y, -0.1, 5), "learning_rate"),
        (lambda: linreg.gradient_descent(X, Y, np.nan, 5), "learning_rate"),
        (lambda: linreg.gradient_descent(X, Y, 0.1, 2.5), "n_steps"),
        (lambda: linreg.gradient_descent(X, Y, 0.1, 5, theta0=[0]), "theta0"),
        (lambda: linreg.gradient_descent(X, Y * 1e200, 0.1, 5), "overflows"),
        (lambda: linreg.ridge(X, Y, -1), "penalty"),
        (lambda: linreg.ridge(X[:, 1:], Y, 1), "must be ones"),
        (lambda: linreg.standardizer(X).transform([1, 2]), "2 features"),
        (lambda: linreg.polynomial_features(X, 0), "degree"),
        (lambda: linreg.polynomial_features(np.ones((10, 500)), 9), "too large for memory"),
        (lambda: linreg.polynomial_features([1e200], 2), "overflow"),
        (lambda: linreg.add_intercept(np.array(["2014-05-02"], "datetime64[ns]")), "not a real"),
        (lambda: linreg.r_squared([1, 1], [1, 2]), "undefined"),
        (lambda: linreg.k_folds([1, 1, 2], k=3), "at least 3 groups"),
        (lambda: linreg.k_folds(["a", None, "b"], k=2), "gaps"),
        (lambda: linreg.lasso(X[:, 1:], Y, 1), "must be ones"),
        (lambda: linreg.lasso(X * [1, 1e200], Y, 1), "Scale them first"),
        (lambda: linreg.sgd(X, Y, -1, 2, 3), "learning rate"),
        (lambda: linreg.sgd(X, Y, 0.1, 0, 3), "batch_size"),
        (lambda: linreg.sgd(X, Y, 0.1, 2, 3, momentum=1), "momentum"),
        (lambda: linreg.leverage(X, [[3]]), "new has 1"),
        (lambda: linreg.standard_errors(X[:2], Y[:2]), "nothing to measure the noise"),
        (lambda: linreg.robust_standard_errors([[1, 0], [1, 0], [1, 1]], Y), "Row 2"),
        (lambda: linreg.cooks_distance(X, X @ [1, 2]), "perfect"),
        (lambda: linreg.bootstrap(X, Y, 0, 10), "default_rng"),
        (lambda: linreg.datasets.path("rents.csv"), "penguins.csv"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_the_functions_need_numpy_alone():
    script = """
import sys, linreg
houses = linreg.datasets.load_houses()
linreg.least_squares(linreg.add_intercept(houses.features), houses.price)
heavy = {"scipy", "sklearn", "matplotlib", "pandas", "IPython", "linreg.numerics"}
sys.exit(", ".join(heavy & set(sys.modules)) or 0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_call_with_the_wrong_arguments_names_the_right_ones():
    with pytest.raises(TypeError, match=r"cost\(X, y, theta\): missing .* 'theta'"):
        linreg.cost(X, Y)


@each_function
def test_the_same_row_labels_in_another_order_are_refused(function):
    table, target = pd.DataFrame(X), pd.Series(Y)
    with pytest.raises(ValueError, match="same row labels in different orders"):
        function(table, target.sort_values(ascending=False))
    assert_array_equal(function(table, target.set_axis([7, 8, 9])), function(table, Y))


@pytest.mark.parametrize("score", [linreg.rmse, linreg.r_squared])
def test_predictions_in_another_order_are_refused(score):
    with pytest.raises(ValueError, match=r"predictions.loc\[y.index\]"):
        score(pd.Series(Y), pd.Series(Y)[::-1])


@pytest.mark.parametrize("make", [linreg.range_scaler, linreg.mean_normalizer, linreg.standardizer])
def test_a_scaler_refuses_other_or_reordered_columns(make):
    table = pd.DataFrame({"size": [900.0, 2000, 3100], "bedrooms": [2, 3, 5]})
    scaler = make(table)
    assert_array_equal(scaler.transform(table), scaler.transform(table.to_numpy()))
    for other in (table[["bedrooms", "size"]], table.rename(columns={"size": "lot"})):
        with pytest.raises(ValueError, match="same columns in the same order"):
            scaler.transform(other)


@pytest.mark.parametrize("make", [linreg.mean_normalizer, linreg.standardizer])
@pytest.mark.parametrize("design", [X, X[:, ::-1]], ids=["ones first", "ones last"])
@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"cost", "gradient"}))
def test_ones_that_were_scaled_away_are_named(name, design, make):
    with pytest.raises(ValueError, match="call add_intercept afterwards"):
        FUNCTIONS[name](make(design).transform(design), Y)


def test_a_polars_date_is_refused():
    table = pl.DataFrame({"size": [1.0, 2], "sold": [date(2014, 5, 2), date(2015, 1, 9)]})
    with pytest.raises(ValueError, match="'sold' of features holds dates"):
        linreg.add_intercept(table)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (pd.Categorical([98101, 98102]), "categories"),
        (["north", "south"], "text: 'north' in row 0"),
        ([1, None], r"NaN \(a missing value\) in row 1"),
    ],
)
@pytest.mark.parametrize("convert", [lambda frame: frame, pa.table])
def test_a_function_names_a_frames_bad_column_as_an_estimator_does(convert, column, message):
    table = convert(pd.DataFrame({"size": [1.0, 2], "odd": column}))
    with pytest.raises(ValueError, match=f"Column 'odd' of features holds {message}"):
        linreg.add_intercept(table)


def test_a_scaler_knows_an_arrow_tables_columns_by_name():
    table = pa.table({"size": [1.0, 2, 4], "age": [3, 1, 2]})
    scaler = linreg.standardizer(table)
    assert_array_equal(scaler.transform(table.slice(0, 2)), scaler.transform([[1, 3], [2, 1]]))
    with pytest.raises(ValueError, match="same columns in the same order"):
        scaler.transform(table.select(["age", "size"]))


def test_a_refusal_leaves_the_checks_on():
    with pytest.raises(np.linalg.LinAlgError):
        linreg.normal_equation([[1, 1], [1, 1]], [1, 2])
    assert linreg.cost(X, Y[:, None], [1, 2]) == linreg.cost(X, Y, np.array([1, 2]))
