"""Rows so far out that float64 cannot see the other rows beside them.

A row with giant values in two columns makes those columns parallel to within rounding. The usual
cause is a code for a missing value, such as 1e20, or a wrong unit, and the row is refused. High
powers of an honest outlier are giants too. Least squares and ridge refuse those only where the fit
has lost digits. The lasso cannot tell when they have misled it, so it always refuses them.
"""

from typing import Any

import numpy as np

from linreg._checks.frames import check_finite

GAP = 1e13  # how many times further out than usual such values may lie, for the estimators
PLAIN_GAP = 1e10  # and for the chapters' functions


def refuse_giants(
    X: Any, gap: float, powers_too: bool = False, weights: Any = None, labels: Any = None
) -> None:
    if found := _find(X, gap, powers_too, weights):
        row, first, second = found
        names = labels or range(X.shape[1])
        raise ValueError(
            f"Row {row} of X holds {X[row, first]:.3g} in column {names[first]!r} and "
            f"{X[row, second]:.3g} in column {names[second]!r}. That is over {gap:.0e} times "
            "further out than usual, so rounding would drown the other rows. If these are codes "
            "for missing values, drop such rows or fill them in first. If powers, use fewer."
        )


def stop_if_extreme(rows: Any, sizes: Any, powers_too: bool = False) -> None:
    """Given sizes that a fit has met in some rows, look at the rows themselves only if need be."""
    largest, usual = sizes.max(initial=0), np.abs((rows.basis.shift, rows.basis.reach))
    suspect = largest > GAP * usual.min(where=usual > 0, initial=1) or not rows.basis.plain
    ceiling = 1e300 if rows.basis.degree == 1 else np.inf  # the lasso cannot refine larger ones
    if not largest < ceiling or (suspect and _find(rows.X, GAP, powers_too, rows.weights)):
        raise FloatingPointError


def stop_if_lost(rows: Any, sizes: Any, lost: Any) -> None:
    """Where a fit has lost digits or directions, high powers may be the cause."""
    if lost and rows:
        stop_if_extreme(rows, sizes, powers_too=True)


def explain_stop(rows: Any, labels: list[Any] | None) -> None:
    """Say why a fit stopped, with all the rows and their labels at hand."""
    refuse_giants(rows.X, GAP, True, rows.weights, labels)
    check_finite(rows.X, labels)
    raise ValueError("The values of X or y, or their powers, overflow float64. Scale them down.")


@np.errstate(all="ignore")
def _find(X: Any, gap: float, powers_too: bool, weights: Any) -> tuple[int, int, int] | None:
    """The worst such row, and two of its columns."""
    kept = np.arange(X.shape[0]) if weights is None else np.flatnonzero(weights)
    columns, center = _spiked_columns(X, kept, gap)
    if len(columns) < 2:
        return None
    values = _dense(X[:, columns])[kept]
    shares = (values - center) / np.abs(values - center).max(axis=0)
    if np.linalg.matrix_rank(shares, rtol=100 / gap) == len(columns):
        return None  # the giants themselves tell their columns apart
    row = np.argmax(np.sort(np.abs(shares), axis=1)[:, -2])
    order = np.argsort(-np.abs(shares[row]).round(3), stable=True)
    giants = values[row, np.abs(shares[row]) > gap**-0.5]
    if not powers_too and len(set(giants)) == len(giants) and _like_powers(X, kept, row, gap):
        return None
    return int(kept[row]), int(columns[order[0]]), int(columns[order[1]])


def _like_powers(X: Any, kept: Any, row: Any, gap: float) -> bool:
    """Whether the row also holds values between the ordinary and the giant, as its powers would."""
    sample = _dense(X[kept[:: 1 + len(kept) // 64]])
    center = np.median(sample, axis=0)
    far = np.abs(_dense(X[kept[[row]]]) - center) / np.median(np.abs(sample - center), axis=0)
    return bool(((far > 1e3) & (far < gap)).any())


def _spiked_columns(X: Any, kept: Any, gap: float) -> tuple[Any, Any]:
    """The columns that hold giants, and an ordinary value of each. A sample rules out most."""
    sample = np.sort(_dense(X[kept[:: 1 + len(kept) // 16]]), axis=0)
    center = sample[(len(sample) - 1) // 2]
    nearest = np.abs(sample - center).min(axis=0, where=sample != center, initial=np.inf)
    limits = gap * np.where(nearest < np.inf, nearest, 1)
    if float(X.max()) - float(X.min()) <= limits.min():  # far quicker than a look at each column
        return kept[:0], center[:0]
    top = np.maximum(_dense(X.max(axis=0)) - center, center - _dense(X.min(axis=0))).ravel()
    spiked = (top > limits) & (top < np.inf)
    for j in np.flatnonzero(spiked):
        sizes = np.sort(np.abs(_dense(X[:, [j]])[kept, 0] - center[j]))
        upper = sizes[-1 - np.count_nonzero(sizes) // 2 :]  # from the median that is not zero
        spiked[j] = upper[-1] / gap > upper[0] and (upper[1:] / 1e4 > upper[:-1]).any()
    # Two ones among zeros that rounding has blurred are no giants. A whole row of them is.
    spiked &= (top > gap) | (2 * spiked.sum() > len(top))
    return np.flatnonzero(spiked), center[spiked]


def _dense(values: Any) -> Any:
    return np.asarray(values if isinstance(values, np.ndarray) else values.toarray(), float)
