"""Turn what the caller passes into arrays, or say which column is at fault."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array, column_or_1d

from linreg._checks import Matrix, Vector, as_array, as_numbers, as_vector, one_to_a_row
from linreg._checks.frames import column_labels, column_values, frame_values
from linreg._checks.values import check_row_order

PRECISIONS: dict[Any, float] = {np.float32: 2.0**-23, np.float16: 2.0**-10}


def as_table(X: Any) -> tuple[Matrix, list[Any] | None, list[type]]:
    """X's values, uncopied and perhaps with NaN, and its columns' labels and stored types."""
    labels = column_labels(X)
    values, types = frame_values(X, labels, "X") if labels and len(X) else _from_array(X)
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
        table = np.column_stack([column_values(column, j, "X") for j, column in enumerate(table.T)])
    return table, [table.dtype.type]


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
