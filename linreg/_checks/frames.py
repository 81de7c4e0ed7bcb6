"""The columns of a frame from pandas, polars or Arrow, for functions and estimators alike."""

from datetime import date, time, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

DUMMIES = "A category needs dummy columns, which pandas.get_dummies makes."


def column_labels(table: Any) -> list[Any] | None:
    """A frame's labels, and None for anything else."""
    # An Arrow table's `columns` are the data.
    attribute = "column_names" if hasattr(type(table), "column_names") else "columns"
    labels = getattr(table, attribute, None)
    return list(labels) if labels is not None and hasattr(table, "shape") else None


def frame_values(frame: Any, labels: list[Any], name: str) -> tuple[NDArray[Any], list[type]]:
    """The numbers in a frame, with NaN for its gaps, and each column's stored type."""
    if hasattr(frame, "iloc"):
        dtypes = frame.dtypes.tolist()
        if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in set(dtypes)):
            return frame.to_numpy(), [dtype.type for dtype in dtypes]
        columns = [column for _, column in frame.items()]
    else:
        columns = [frame[label] for label in labels]
    arrays = [column_values(*pair, name) for pair in zip(columns, labels, strict=True)]
    return np.array(arrays, np.float64).T, [array.dtype.type for array in arrays]


def column_values(column: Any, label: Any, name: str) -> NDArray[Any]:
    """One column, as an array of real numbers."""
    where = f"Column {label!r} of {name} holds"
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


@np.errstate(over="ignore", invalid="ignore")
def check_finite(
    values: Any, labels: list[Any] | None, name: str = "X", overflowed: bool = False
) -> None:
    """Name the first column that holds NaN or infinity."""
    for j in np.flatnonzero(~np.isfinite(values.sum(axis=0))).tolist():
        column = values[:, j] if isinstance(values, np.ndarray) else values[:, [j]].toarray()
        if (bad := np.flatnonzero(~np.isfinite(column))).size:
            what = "NaN (a missing value)" if np.isnan(column[bad[0]]) else "infinity"
            more = f" and {bad.size - 1:,} more" if bad.size > 1 else ""
            raise ValueError(
                f"Column {labels[j] if labels else j!r} of {name} holds {what} in row {bad[0]}"
                f"{more}. Drop those rows or fill them in first."
            )
    if overflowed:
        raise ValueError("The values of X, or their powers, overflow float64. Scale X down first.")
