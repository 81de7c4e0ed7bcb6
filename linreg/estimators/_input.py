"""Turn what the caller passes into arrays, or say which column is at fault."""

from datetime import date, time, timedelta
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array, column_or_1d

from linreg._checks import Matrix, Vector, as_array, as_numbers, as_vector, one_to_a_row
from linreg._checks.values import check_row_order
from linreg.numerics.basis import dense

DUMMIES = "A category needs dummy columns, which pandas.get_dummies makes."
PRECISIONS: dict[Any, float] = {np.float32: 2.0**-23, np.float16: 2.0**-10}


def as_table(X: Any) -> tuple[Matrix, list[Any] | None, list[type]]:
    """X's values, uncopied and perhaps with NaN, and its columns' labels and stored types."""
    # An Arrow table's `columns` are the data.
    labels = getattr(X, "column_names" if hasattr(type(X), "column_names") else "columns", None)
    labels = None if labels is None else list(labels)
    values, types = _from_frame(X, labels) if labels and len(X) else _from_array(X)
    if values.ndim != 2 or 0 in values.shape or values.dtype.kind == "c":
        check_array(values, accept_sparse=True, dtype=None, ensure_all_finite=False)  # raises
    return values if values.dtype.itemsize <= 8 else values.astype(float), labels, types


def _from_array(X: Any) -> tuple[Any, list[type]]:
    if sparse.issparse(X):  # a copy, because SciPy sorts the entries in place
        return sparse.csr_array(X, dtype=np.result_type(X.dtype, float), copy=True), [X.dtype.type]
    table = as_array(X.astype(float).filled(np.nan) if np.ma.is_masked(X) else X, "X")
    if table.ndim == 2 and table.size and table.dtype.kind not in "biufc":
        if table.dtype.kind in "SU":  # NumPy has turned the numbers beside the text into text
            table = np.asarray(X, dtype=object)
        table = np.column_stack([_numbers(column, j) for j, column in enumerate(table.T)])
    return table, [table.dtype.type]


def _from_frame(frame: Any, labels: list[Any]) -> tuple[Any, list[type]]:
    if hasattr(frame, "iloc"):
        dtypes = frame.dtypes.tolist()
        if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in set(dtypes)):
            return frame.to_numpy(), [dtype.type for dtype in dtypes]
        columns = [column for _, column in frame.items()]
    else:
        columns = [frame[label] for label in labels]
    arrays = [_numbers(column, label) for column, label in zip(columns, labels, strict=True)]
    return np.array(arrays, np.float64).T, [array.dtype.type for array in arrays]


def _numbers(column: Any, label: Any) -> Vector:
    """One column, as an array of real numbers."""
    where = f"Column {label!r} of X holds"
    kind = str(column.dtype if hasattr(column, "dtype") else column.type)
    if kind.lower().startswith(("categor", "enum", "dictionary")):
        raise ValueError(f"{where} categories. {DUMMIES}")
    if (array := np.asarray(column)).dtype.kind in "biuf":
        return array
    if hasattr(column, "iloc"):
        array = column.to_numpy(object, na_value=np.nan)
    for row, value in enumerate(array):
        if isinstance(value, str | bytes):
            raise ValueError(f"{where} text: {value!r} in row {row}. Use numbers only. {DUMMIES}")
        if isinstance(value, date | time | timedelta | np.datetime64 | np.timedelta64):
            raise ValueError(f"{where} dates or times. Convert them to numbers, such as days.")
        if isinstance(value, complex):
            raise ValueError(f"{where} complex numbers. Use real ones only.")
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{where} something other than numbers: {error}") from None


def as_targets(X: Any, y: Any, sample_weight: Any, n_rows: int) -> tuple[Vector, Vector | None]:
    """y as a flat, finite float64 array, and the weights, or None if they are all 1."""
    check_row_order(X=X, y=y, sample_weight=sample_weight)
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    y = as_numbers(y.toarray() if sparse.issparse(y) else y, "y")
    if y.ndim != 1 and y.shape[1:] != (1,):
        raise ValueError(f"y has shape {y.shape}. For several targets, use MultiOutputRegressor.")
    y = one_to_a_row(y if y.ndim == 1 else column_or_1d(y, warn=True), "y", n_rows)
    if sample_weight is None:
        return y, None
    one_for_all = np.asarray(sample_weight).ndim == 0
    weights = as_vector(sample_weight, "sample_weight").repeat(n_rows if one_for_all else 1)
    if one_to_a_row(weights, "sample_weight", n_rows).min() < 0:
        raise ValueError(f"sample_weight[{weights.argmin()}] is negative.")
    return y, None if (weights == 1).all() else weights


@np.errstate(over="ignore", invalid="ignore")
def check_finite(values: Matrix, labels: list[Any] | None, overflowed: bool = False) -> None:
    """Name the first column that holds NaN or infinity."""
    for j in np.flatnonzero(~np.isfinite(values.sum(axis=0))).tolist():
        column = dense(values[:, [j]]).ravel()
        if (bad := np.flatnonzero(~np.isfinite(column))).size:
            what = "NaN (a missing value)" if np.isnan(column[bad[0]]) else "infinity"
            more = f" and {bad.size - 1:,} more" if bad.size > 1 else ""
            raise ValueError(
                f"Column {labels[j] if labels else j!r} of X holds {what} in row {bad[0]}{more}. "
                "Drop those rows or fill them in first."
            )
    if overflowed:
        raise ValueError("The values of X, or their powers, overflow float64. Scale X down first.")
