"""Turn what a caller passes into arrays and numbers, or say what is wrong with it."""

import itertools
import math
import numbers
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linreg._checks.frames import check_finite, column_labels, frame_values

Matrix = NDArray[np.float64]
Vector = NDArray[Any]  # of float64, which NumPy's types do not promise for the result of solve

RUNAWAY = 1e6  # a diverging run stops once its cost has grown this many times over
MAX_VALUES = 500_000_000  # in any table that we build: 4 GB of float64


class DivergenceWarning(RuntimeWarning):
    """The learning rate is too large, so the descent moves away from the minimum."""


class AccuracyWarning(RuntimeWarning):
    """Rounding may have left fewer than nine correct digits in a coefficient."""


class DependentColumnsWarning(UserWarning):
    """Some columns repeat what others say, so the data cannot fix their coefficients."""


def warn(message: str, category: type[Warning]) -> None:
    """Warn every time, and without the file path that would differ from machine to machine."""
    warnings.warn_explicit(message, category, filename="linreg", lineno=0, module="linreg")


def as_array(values: ArrayLike, name: str) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Make them all alike.") from None


def as_numbers(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """A float64 array that is not empty and holds only finite numbers."""
    if (labels := column_labels(values)) and np.shape(values)[0]:
        values = frame_values(values, labels, name)[0]
    if (array := as_array(values, name)).size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}.")
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) values. Drop or fill them first.")
    if array.dtype.kind not in "biuf":
        for index, value in np.ndenumerate(np.asarray(values, dtype=object)):
            if array.dtype.kind in "mM" or not _is_real(value):
                what = "text" if isinstance(value, str | bytes) else "not a real number"
                raise ValueError(f"{_entry(name, index)} is {what}: {value!r}. Use numbers only.")
    array = array.astype(np.float64, copy=False)
    if not np.isfinite(array).all():
        if labels:
            check_finite(array, labels, name)
        index = tuple(np.argwhere(~np.isfinite(array))[0])
        what = "NaN (a missing value)" if np.isnan(array[index]) else "infinity"
        raise ValueError(f"{_entry(name, index)} is {what}. Drop or replace it first.")
    return array


def _is_real(value: object) -> bool:
    return isinstance(value, numbers.Number | np.bool_) and not isinstance(value, complex)


def _entry(name: str, index: tuple[int, ...]) -> str:
    return f"{name}[{', '.join(map(str, index))}]" if index else name


def as_features(features: ArrayLike, name: str = "features") -> Matrix:
    """A table with one example to a row. A flat list is one feature of many examples."""
    array = as_numbers(features, name)
    if array.ndim > 2:
        raise ValueError(f"{name} must be a table of shape (m, n), not {array.shape}.")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def as_design(X: ArrayLike, name: str = "X") -> Matrix:
    array = as_numbers(X, name)
    if array.ndim != 2:
        raise ValueError(
            f"{name} must have shape (m, n+1), one example to a row, but has shape {array.shape}. "
            "Build it with add_intercept(features); write a single example as [[...]]."
        )
    return array


def as_vector(values: ArrayLike, name: str) -> Vector:
    """A flat array. A single column is flattened, so that it cannot broadcast to a square."""
    array = as_numbers(values, name)
    if array.ndim > 1 and array.shape[1:] != (1,):
        raise ValueError(f"{name} must be flat or a single column, but has shape {array.shape}.")
    return array.reshape(-1)


def as_data(X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    X, y = as_design(X), as_vector(y, "y")
    return X, one_to_a_row(y, "y", len(X))


def one_to_a_row(values: Vector, name: str, n_rows: int) -> Vector:
    if len(values) != n_rows:
        raise ValueError(
            f"X has {n_rows} rows but {name} has {len(values)} values. Give one {name} to each row."
        )
    return values


def as_theta(theta: ArrayLike, n_columns: int, name: str = "theta") -> Vector:
    theta = as_vector(theta, name)
    if len(theta) != n_columns:
        hint = " Did you forget add_intercept?" if len(theta) == n_columns + 1 else ""
        raise ValueError(
            f"{name} has {len(theta)} entries but X has {n_columns} columns. "
            f"Give one to each column, the intercept first.{hint}"
        )
    return theta


def check_count(value: object, name: str, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_positive(value: object, name: str, or_zero: bool = False) -> None:
    finite = isinstance(value, numbers.Real) and math.isfinite(value)
    if not finite or not (value > 0 or (or_zero and value == 0)):  # type: ignore[operator]
        kind = "zero or positive" if or_zero else "positive"
        raise ValueError(f"{name} must be a finite number, {kind}, not {value!r}.")


def as_penalties(values: ArrayLike) -> Vector:
    if np.ndim(values) == 0:
        raise ValueError(f"penalties must be a list of values to try, not {values!r}.")
    penalties = as_vector(values, "penalties").copy()
    check_positive(float(penalties.min()), "Each of the penalties", or_zero=True)
    return penalties


def as_predictions(predictions: ArrayLike, m: int) -> Vector:
    predictions = as_vector(predictions, "predictions")
    if len(predictions) != m:
        raise ValueError(f"y has {m} values but there are {len(predictions)} predictions.")
    return predictions


def check_row_order(**tables: object) -> None:
    """Rows are paired by position, so pandas objects with the same labels must agree in order."""
    indexes = {name: getattr(table, "index", None) for name, table in tables.items()}
    labelled = [(name, index) for name, index in indexes.items() if hasattr(index, "equals")]
    for (first, a), (second, b) in itertools.pairwise(labelled):
        if not a.equals(b) and len(a) == len(b) and set(a) == set(b):  # type: ignore[arg-type, union-attr]
            raise ValueError(
                f"{first} and {second} have the same row labels in different orders, so their "
                f"rows would be mismatched. Use {second}.loc[{first}.index]."
            )
