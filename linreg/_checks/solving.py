"""Guards for the algorithms that solve a system of equations."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import ArrayLike, NDArray

import linreg
from linreg._checks.columns import mean, refuse_lost_ones, require_ones
from linreg._checks.giants import PLAIN_GAP, refuse_giants
from linreg._checks.values import DependentColumnsWarning, Matrix, Vector, as_design, warn

Solver = Callable[..., Vector]

WORST_CONDITION = 1e10  # beyond this, solving with XᵀX may keep fewer than six digits
WORST_FOR_RIDGE = 1e5  # ridge never refuses, so it can afford to be fussier
ROUNDING = 4 * np.finfo(np.float64).eps  # how far a few operations may have moved a stored value


def _sizes(X: Matrix) -> Vector:
    """What to divide the columns by, so that a mere choice of units is not taken for dependence."""
    sizes = np.abs(X).max(axis=0)
    return np.where(sizes > 0, sizes, 1.0)


def _is_solvable(gram: Matrix, worst: float) -> bool:
    eigenvalues = np.linalg.eigvalsh(gram)
    return bool(eigenvalues[0] * worst > eigenvalues[-1])


def _evened(X: Matrix) -> tuple[Matrix, Vector]:
    """X with columns of one size, and their former sizes. It must be fit for XᵀX."""
    refuse_lost_ones(X)
    if len(X) < X.shape[1]:
        raise LinAlgError(
            f"XᵀX is singular: X has more columns ({X.shape[1]}) than rows ({len(X)}). "
            "Drop columns, or use least_squares or ridge."
        )
    X = X / (sizes := _sizes(X))
    if not _is_solvable(X.T @ X, WORST_CONDITION):
        raise LinAlgError(
            "XᵀX is singular or nearly so: a column is (almost) a combination of the\n"
            "others. Drop it, centre the features, or use least_squares or ridge."
        )
    return X, sizes


def refuse_singular(solve: Solver, X: Matrix, y: Vector) -> Vector:
    X, sizes = _evened(X)
    unit = np.abs(y).max() or 1.0  # or the squares of the residuals could overflow
    return solve(X, y / unit) / sizes * unit


def match_new_rows(leverage: Solver, X: Matrix, new: ArrayLike | None) -> Vector:
    rows = X if new is None else as_design(new, "new")
    if rows.shape[1] != X.shape[1]:
        raise ValueError(f"X has {X.shape[1]} columns but new has {rows.shape[1]}, ones included.")
    X, sizes = _evened(X)
    return leverage(X, rows / sizes)


def _require_spare_rows(X: Matrix) -> None:
    if len(X) <= X.shape[1]:
        raise ValueError(
            f"{len(X)} rows for {X.shape[1]} parameters leave nothing to measure the noise by. "
            "Add rows, or drop columns."
        )


def require_spare_rows(errors: Solver, X: Matrix, y: Vector) -> Vector:
    _require_spare_rows(X)
    return refuse_singular(errors, X, y)


def _require_company(X: Matrix) -> None:
    _require_spare_rows(X)
    if (leverage := linreg.leverage(X)).max() > 1 - 1e-9:
        raise ValueError(
            f"Row {leverage.argmax()} has a leverage of 1: it alone decides a coefficient, so "
            "its noise cannot be measured. Merge its category with another, or drop the row."
        )


def refuse_lone_rows(errors: Solver, X: Matrix, y: Vector) -> Vector:
    _require_company(X)
    return refuse_singular(errors, X, y)


def refuse_perfect_fit(distances: Solver, X: Matrix, y: Vector) -> Vector:
    _require_company(X)
    if np.abs(X @ linreg.least_squares(X, y) - y).max() <= 100 * ROUNDING * np.abs(y).max():
        raise ValueError("The fit is perfect, so there is no noise to measure the distances in.")
    return distances(X, y / np.abs(y).max())


def explain_resample(
    bootstrap: Callable[..., Matrix], X: Matrix, y: Vector, rng: object, n_resamples: int
) -> Matrix:
    if not isinstance(rng, np.random.Generator):
        raise ValueError(f"rng must be a generator such as np.random.default_rng(0), not {rng!r}.")
    _require_spare_rows(X)
    _evened(X)
    try:
        return bootstrap(X, y, rng, n_resamples)
    except LinAlgError:
        raise LinAlgError(
            "The columns of one resample were dependent, as when it misses every row of a rare "
            "category. Merge the rare categories, or use robust_standard_errors."
        ) from None


def protect_ridge(ridge: Solver, X: Matrix, y: Vector, penalty: float) -> Vector:
    """Centre the features, and go round XᵀX where it would lose digits."""
    require_ones(X)
    refuse_giants(X, PLAIN_GAP)
    if penalty == 0 or X.shape[1] == 1:
        return linreg.least_squares(X, y)
    n, center = X.shape[1] - 1, mean(X[:, 1:])
    # The penalty is the squared error of n invented rows, each of which says "this slope is 0".
    rows = np.vstack([X[:, 1:] - center, np.sqrt(penalty) * np.eye(n)])
    sizes = _sizes(rows)
    evened = rows / sizes
    squares_fit = sizes.min() > 1e-100 and sizes.max() < 1e100
    if squares_fit and _is_solvable(evened.T @ evened, WORST_FOR_RIDGE):
        slopes = ridge(X - [0, *center], y - y.mean(), penalty)[1:]
    else:
        slopes = linreg.least_squares(rows, np.concatenate([y - y.mean(), np.zeros(n)]))
    return np.concatenate([[y.mean() - slopes @ center], slopes])


def shift_target(solve: Solver, X: Matrix, y: Vector) -> Vector:
    """Keep an offset in y, which belongs to the intercept alone, from blurring the slopes."""
    refuse_lost_ones(X)
    refuse_giants(X, PLAIN_GAP)
    offset = y.mean() if np.all(X[:, 0] == 1) else 0.0
    theta = solve(X, y - offset)
    theta[0] += offset
    return theta


def spreads(X: Matrix, center: Vector) -> Vector:
    """How far each column reaches from its centre. Dividing by it makes a constant one zeros."""
    low, high = X.min(axis=0), X.max(axis=0)
    reach = np.maximum(high - center, center - low)
    constant = (center != 0) & (high - low <= 2 * ROUNDING * np.abs(center))
    return np.where(constant | (reach == 0), np.inf, reach)


def real_directions(
    s: Vector, Vt: Matrix, center: Vector, scale: Vector, m: int
) -> NDArray[np.bool_]:
    """Which singular values stand above rounding. It warns of the columns that are left open."""
    # There are two kinds of rounding: that in the columns which make up a direction, and that in
    # our own sums, which can pile up with every row.
    in_the_data = ROUNDING * np.sqrt(m) * np.abs(Vt) @ (1 + np.abs(center) / scale)
    in_the_sums = ROUNDING * max(m, len(scale), 4) * s[0]
    real = s > in_the_data + in_the_sums
    if left_open := np.flatnonzero((Vt[real] ** 2).sum(axis=0) < 1 - 1e-8).tolist():
        listed = ", ".join(map(str, left_open[:12])) + (", …" if len(left_open) > 12 else "")
        warn(
            f"X has constant or dependent columns ({listed}). The fitted values are right, "
            "but other coefficients for those columns fit just as well.",
            DependentColumnsWarning,
        )
    return real
