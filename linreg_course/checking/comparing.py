"""Compare and describe the plain values in a record."""

import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLANK = {"type": "ellipsis"}  # how `...` appears in a record
FIGURES = 4  # what learners are asked to keep
EXACT_FIGURES = 6  # enough to tell a number from its near neighbours, or from many candidates
_MOST_FIGURES = 9  # beyond these, two ways of working out one number may differ
_EXACT = 1e-6  # the most slack that a whole number gets
_ROUNDING = 1e-8  # what is left of a true zero, as a fraction of the numbers around it


def as_array(value: Any) -> NDArray[Any] | None:
    """The value as an array of numbers, or None if it is ragged or holds anything else."""
    try:
        array = np.array(value)
    except ValueError:
        return None
    return array if array.dtype.kind in "biuf" else None


def same(value: Any, expected: Any, tolerance: float, margin: float = 0) -> bool:
    """Whether the shapes are equal, and every entry is within a relative tolerance plus a margin.

    Examples
    --------
    >>> same([1.0001, "Up"], [1.0, "up"], 1e-3), same([[1.0]], [1.0], 1e-3)
    (True, False)
    """
    got, wanted = as_array(value), as_array(expected)
    if got is not None and wanted is not None:
        if wanted.dtype.kind != "f":
            tolerance = min(tolerance, _EXACT)
        wanted = wanted.astype(float)
        floor = margin + _ROUNDING * np.abs(wanted[np.isfinite(wanted)]).max(initial=1)
        with np.errstate(all="ignore"):
            return got.shape == wanted.shape and np.allclose(got, wanted, tolerance, floor, True)
    if isinstance(value, list) and isinstance(expected, list):
        pairs = zip(value, expected, strict=False)
        return len(value) == len(expected) and all(same(*pair, tolerance, margin) for pair in pairs)
    if isinstance(value, str) and isinstance(expected, str):
        return value.strip().casefold() == expected.strip().casefold()
    return value is None and expected is None


def table_fault(
    value: Any, labels: Any, expected: Any, wanted: Any, close: Callable[[Any, Any], bool]
) -> tuple[str, str] | None:
    """How a result differs from one with tables in it: a name, and words that follow "Your result".

    `labels` and `wanted` are the two results' labels. Columns are matched by name, and each is
    compared on its own scale. A list or an array will do for a Series.
    """
    if wanted is None:
        return None if close(value, expected) else ("", "is wrong.")
    if isinstance(wanted, list):
        if not isinstance(value, list) or len(value) != len(expected) or isinstance(labels, dict):
            return "not-a-table", f"should be {len(expected)} things, with a comma between each."
        parts = zip(value, labels or [None] * len(value), expected, wanted, strict=True)
        faults = enumerate((table_fault(*part, close) for part in parts), start=1)
        return next(((f[0], f"has an item, number {i}, that {f[1]}") for i, f in faults if f), None)

    labels = labels if isinstance(labels, dict) else {"columns": None, "numbered": True}
    columns, names = labels["columns"], wanted["columns"]
    if not isinstance(value, list) or (columns is None) != (names is None):
        got = form(value) if "rows" not in labels else "a DataFrame" if columns else "a Series"
        kind = "a Series" if names is None else "a DataFrame"
        return "not-a-table", f"is {got}, but the exercise asks for {kind}."
    if names is not None and sorted(columns) != sorted(names):
        return "wrong-columns", f"has the columns {_some(columns)}. It should have {_some(names)}."
    if len(value) != len(expected):
        return "wrong-rows", f"has {len(value)} rows, and should have {len(expected)}."
    by_label = not wanted["numbered"] and (names is not None or not labels["numbered"])
    if by_label and not all(map(_same_entry, labels["rows"], wanted["rows"])):
        if sorted(map(str, labels["rows"])) == sorted(map(str, wanted["rows"])):
            return "wrong-order", "has the right rows, but in another order."
        got, index = _some(labels["rows"]), _some(wanted["rows"])
        return "wrong-index", f"has the index {got}. It should have {index}."

    pairs = zip(_columns(value, columns), _columns(expected, names), strict=True)
    for (name, mine), (_, right) in pairs:
        is_measured = any(isinstance(entry, float) and entry == entry for entry in right)
        if is_measured and not has_text(right) and close(mine, right):
            continue
        for row, a, b in zip(wanted["rows"], mine, right, strict=True):
            if not (close(a, b) if isinstance(b, float) else _same_entry(a, b)):
                place = f"row `{row}`" + (f" of the column `{name}`" if names else "")
                return "", f"is wrong in {place}."
    return None


def _columns(rows: list[Any], names: list[str] | None) -> list[tuple[str, list[Any]]]:
    """In the order of their names, with every gap as NaN."""
    found = [rows] if names is None else [[row[i] for row in rows] for i in range(len(names))]
    filled = [[np.nan if entry is None else entry for entry in column] for column in found]
    return sorted(zip([""] if names is None else names, filled, strict=True), key=lambda c: c[0])


def _same_entry(mine: Any, right: Any) -> bool:
    """Text and whole numbers are labels and ids, so they must be exact."""
    if isinstance(mine, list) and isinstance(right, list):
        return len(mine) == len(right) and all(map(_same_entry, mine, right))
    if isinstance(mine, float) and isinstance(right, int | float):
        return abs(mine - right) <= _EXACT or mine == right or (mine != mine and right != right)
    return bool(mine == right)


def _some(labels: list[Any]) -> str:
    shown = ", ".join(f"`{label!s:.40}`" for label in labels[:12])
    return shown + ", …" * (len(labels) > 12) or "(none)"


def is_truncated(value: Any, expected: Any) -> bool:
    """Whether the value is the expected one with every fraction cut off.

    Examples
    --------
    >>> is_truncated([2, -1], [2.9, -1.5]), is_truncated([3, -1], [2.9, -1.5])
    (True, False)
    """
    got, wanted = as_array(value), as_array(expected)
    if got is None or wanted is None or got.shape != wanted.shape:
        return False
    # A whole number may have been computed as 2.999… or as 3.000…1.
    low, high = (np.trunc(wanted * (1 + nudge)) for nudge in (-_ROUNDING, _ROUNDING))
    return bool(np.all((got == low) | (got == high)))


def is_rounded(values: list[Any], expected: list[Any]) -> bool:
    """Whether these are the expected results, to two figures or more or to so many decimals.

    Examples
    --------
    >>> is_rounded([[0.107, 19]], [[0.10682, 19.2]]), is_rounded([[0.106, 19]], [[0.10682, 19.2]])
    (True, False)
    """
    if list(map(form, values)) != list(map(form, expected)):
        return False
    got, wanted = _numbers(values), _numbers(expected)
    pairs = list(zip(got, wanted, strict=False))
    if not any(got) or len(got) != len(wanted) or has_text(expected):
        return False
    if all(any(mine == float(f"{exact:.{k}g}") for k in range(2, 18)) for mine, exact in pairs):
        return True
    # Halves may have gone either way, and one digit alone could be a guess.
    return figures(got) > 1 and any(
        all(mine == round(mine, k) and abs(mine - exact) < 0.5001 / 10**k for mine, exact in pairs)
        for k in range(10)
    )


def figures(value: Any) -> int:
    """How many significant figures the value's different numbers have between them.

    Examples
    --------
    >>> figures(2500), figures([0.125, 0.125, -3, 0]), figures(1 / 3)
    (2, 4, 9)
    """
    numbers = {f"{abs(x):.{_MOST_FIGURES - 1}e}" for x in _numbers(value) if np.isfinite(x)}
    return sum(len(text.partition("e")[0].replace(".", "").rstrip("0")) for text in numbers)


def agrees(value: Any, expected: Any) -> bool:
    """Whether each entry is the expected one to as many figures as it has, and at least four.

    Examples
    --------
    >>> agrees(3.142, np.pi), agrees(3.1421, np.pi), agrees(3.14, np.pi)
    (True, False, False)
    """
    got, wanted = as_array(value), as_array(expected)
    if got is None or wanted is None or got.shape != wanted.shape:
        return False
    for mine, exact in zip(_numbers(got), _numbers(wanted), strict=True):
        last_place = np.floor(np.log10(abs(mine) or _ROUNDING)) + 1 - max(figures(mine), FIGURES)
        if not abs(mine - exact) <= 0.5001 * 10**last_place < np.inf:
            return False
    return True


def _numbers(value: Any) -> list[float]:
    if (array := as_array(value)) is not None:
        return list(array.astype(float).ravel().tolist())
    return (
        [number for item in value for number in _numbers(item)] if isinstance(value, list) else []
    )


def has_blank(value: Any) -> bool:
    """Whether there is a `...` anywhere in the value."""
    return any(map(has_blank, value)) if isinstance(value, list) else value == BLANK


def has_text(value: Any) -> bool:
    """Whether there is text anywhere in the value."""
    return any(map(has_text, value)) if isinstance(value, list) else isinstance(value, str)


def has_bad_number(value: Any) -> bool:
    """Whether there is a NaN or an infinity anywhere in the value."""
    if isinstance(value, list):
        return any(map(has_bad_number, value))
    return isinstance(value, float) and not np.isfinite(value)


def form(value: Any) -> str:
    """What sort of thing the value is, in words.

    Examples
    --------
    >>> form([[1], [2]]), form([1.5, [2, 3]])
    ('an array of shape (2, 1)', '2 items (a single number, an array of shape (2,))')
    """
    if (array := as_array(value)) is not None:
        return f"an array of shape {array.shape}" if array.ndim else "a single number"
    if isinstance(value, list):
        listed = ", ".join(map(form, value[:6])) + (", …" if len(value) > 6 else "")
        return f"{len(value)} item{'s' * (len(value) != 1)} ({listed})"
    if isinstance(value, dict):
        return f"an object of type {value.get('type')!s:.40}"
    return "None" if value is None else "text"


def show(value: Any) -> str:
    """The value as a learner would see it printed, cut short if it is long."""
    if hasattr(value, "iloc"):
        return str(value.to_string(max_rows=12, **{"max_cols": 8} if value.ndim == 2 else {}))
    if isinstance(value, list) and value and all(isinstance(v, np.ndarray) for v in value):
        return "\n".join(map(show, value))
    if (array := as_array(value)) is not None:
        # Timestamps differ only in their last digits, which seven figures would hide.
        precision = 15 if np.abs(array.astype(float)).max(initial=0) >= 1e8 else 7
        return np.array2string(array, 70, precision=precision, separator=", ", threshold=60)
    if isinstance(value, list) and len(value) <= 6:
        return "\n".join(map(show, value))
    return reprlib.repr(value)
