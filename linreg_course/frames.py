"""pandas objects as plain data, and back. The checker imports this only when it meets one."""

import datetime
from typing import Any

import numpy as np
import pandas as pd

_GAPS = {"NA": pd.NA, "NaT": pd.NaT}


def encode(value: Any) -> Any:
    """A table, a column, an index or one entry, with its labels and types, for ``json.dumps``.

    Examples
    --------
    >>> decode(encode(pd.Series([3, None], ["a", "b"], "Int64", "rooms")))
    a       3
    b    <NA>
    Name: rooms, dtype: Int64
    """
    match value:
        case pd.DataFrame():
            columns = [_column(column) for _, column in value.items()]
            return _tagged("DataFrame", columns, encode(value.index), encode(value.columns))
        case pd.Series():
            return _tagged("Series", _column(value), encode(value.index), encode(value.name))
        case pd.RangeIndex():
            return _tagged("RangeIndex", value.start, value.stop, value.step, encode(value.name))
        case pd.MultiIndex():
            levels = [encode(value.get_level_values(i)) for i in range(value.nlevels)]
            return _tagged("MultiIndex", *levels)
        case pd.Index():
            step = None if isinstance(value, pd.PeriodIndex) else getattr(value, "freqstr", None)
            return _tagged("Index", _column(value), encode(value.name), step)
        case _ if value is pd.NA or value is pd.NaT:
            return _tagged("gap", "NA" if value is pd.NA else "NaT")
        case datetime.datetime():
            return _tagged("Timestamp", value.isoformat())
        case datetime.date():
            return _tagged("date", value.isoformat())
        case pd.Timedelta():
            return _tagged("Timedelta", str(value))
        case pd.Period():
            return _tagged("Period", str(value), value.freqstr)
        case pd.Interval():
            return _tagged("Interval", encode(value.left), encode(value.right), value.closed)
        case tuple():
            return _tagged("tuple", *map(encode, value))
    return value.item() if isinstance(value, np.generic) else value


def decode(data: Any) -> Any:
    """The inverse of `encode`."""
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict) or "pandas" not in data:
        return data
    match data["pandas"], decode(data["parts"]):
        case "DataFrame", [columns, index, names]:
            table = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(index)))
            return table.set_axis(index).set_axis(names, axis="columns")
        case "Series", [column, index, name]:
            column.name = name
            return column.set_axis(index)
        case "Index", [column, name, step]:
            index = pd.Index(column, column.dtype).set_names([name])
            return type(index)(index, freq=step) if step else index
        case "RangeIndex", [start, stop, step, name]:
            return pd.RangeIndex(start, stop, step, name=name)
        case "MultiIndex", levels:
            return pd.MultiIndex.from_arrays(levels)
        case "column", [values, dtype]:
            return pd.Series(values, dtype=dtype)
        case "categories", [codes, categories, ordered]:
            return pd.Series(pd.Categorical.from_codes(codes, categories, ordered))
        case "gap", [name]:
            return _GAPS[name]
        case "date", [text]:
            return datetime.date.fromisoformat(text)
        case "tuple", parts:
            return tuple(parts)
        case kind, parts:
            return getattr(pd, kind)(*parts)


def _tagged(kind: str, *parts: Any) -> dict[str, Any]:
    return {"pandas": kind, "parts": list(parts)}


def _column(values: Any) -> dict[str, Any]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        array = values.array
        return _tagged("categories", array.codes.tolist(), encode(array.categories), array.ordered)
    return _tagged("column", [encode(entry) for entry in values.tolist()], str(values.dtype))


def entries(value: Any) -> Any:
    """The values alone, as nested lists. A gap is NaN, and a period or an interval is its text."""
    if isinstance(value, pd.DataFrame | pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return np.asarray(value.astype(object)).tolist()
    if value is pd.NA or value is pd.NaT:
        return np.nan
    is_entry = isinstance(value, pd.Timedelta | pd.Period | pd.Interval)
    return str(value) if is_entry else value


def labels(value: Any) -> dict[str, Any] | None:
    """What `entries` leaves out of a table. An unnamed index of integers only numbers the rows."""
    if not isinstance(value, pd.DataFrame | pd.Series):
        return None
    numbered = value.index.dtype.kind in "iu" and value.index.name is None
    columns = list(map(str, value.columns)) if value.ndim == 2 else None
    return {"rows": value.index, "numbered": numbered, "columns": columns}


def table(values: list[Any], labelled: dict[str, Any]) -> Any:
    """A recorded table, fit to be shown."""
    rows, columns = list(map(str, labelled["rows"])), labelled["columns"]
    return pd.Series(values, rows) if columns is None else pd.DataFrame(values, rows, columns)
