"""Methods that only multiply by the curvature, where its factor would be large or slow to make."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from linreg._checks import Matrix, Vector
from linreg.numerics.exact import pair
from linreg.numerics.least_squares import Solution
from linreg.numerics.linalg import EPSILON, RESOLVED, SMALL, norms
from linreg.numerics.rows import MANY_COLUMNS, Rows


def slide(pull: Vector, limits: Matrix, bend: Callable, rough: Callable) -> tuple[Matrix, bool]:
    """The lasso's θ for each row of thresholds, and whether the steps failed to get there.

    Each step's curvature sets the next one's rate (Barzilai and Borwein). `bend` multiplies by the
    curvature of columns of length 1. So does `rough`, which is trusted for five digits at a time.
    """
    unit, patience = np.abs(pull).max() or 1.0, 6 + len(pull) / 50  # the steps allowed to a digit
    pull, limits, theta = pull / unit, limits / unit, 0 * limits
    sure_theta, sure_pull, rate, mark, least = theta, pull, 1.0, 1.0, 1.0
    resolved = np.sum(limits.min(axis=0) > RESOLVED) >= np.count_nonzero(pull) / 2
    for count in range(int(16 * patience) if resolved else 0):
        free = np.abs(aim := pull + (back := theta / rate)) > limits
        way = np.where(free, pull - np.copysign(limits, aim), -back)
        if (size := np.abs(way).max()) <= 16 * EPSILON and theta is sure_theta:
            return unit * theta * free, False
        if not (least := min(size, least)) < 10 ** (1 - count / patience):
            break
        theta, pull = (theta + rate * way) * free, pull - rate * (change := rough(way))
        if size <= max(1e-5 * mark, 8 * EPSILON):
            pull = sure_pull = sure_pull - bend(theta - sure_theta)
            sure_theta, mark = theta, size
        along, across = abs(np.vecdot(way, change)), np.vecdot(change, change * (way != 0))
        rate = ((along + 1e-40) / (across + 1e-4 * along + 1e-40))[:, None]  # and so under 10⁴
    return theta, True


def iterate(rows: Rows, ridge: float, lasso: float, precision: Vector | float = 0) -> tuple | None:
    """A sparse table's solution and its constant and undetermined slopes, or None if in doubt.

    The steps are in z-scores, so among equal fits they reach the one that the factor would choose.
    """
    basis, n = rows.basis, rows.X.shape[1]
    if not rows.is_sparse or basis.size <= (SMALL if ridge or lasso else MANY_COLUMNS):
        return None
    rows = rows[np.diff(rows.X.indptr).argsort()]  # type: ignore[attr-defined]  # for speed
    X, y, bends = basis.sparse_features(rows.X), rows.y - basis.shift[-1], [1.0]
    Xt, w = X.T, np.ones(len(y)) if rows.weights is None else rows.weights
    means, mean_y = (sums * basis.first / rows.weight for sums in (Xt @ w, y @ w))
    spread = np.sqrt(w @ X**2 - rows.weight * means**2 + ridge)
    scale = np.divide(1, spread, out=np.zeros(n), where=spread > 0)

    def fitted(slopes: Vector) -> Vector:
        return X @ slopes - means @ slopes

    def bend(z: Vector) -> Vector:  # the curvature times z; `bends` keeps each direction's own
        change = scale * (Xt @ (w * fitted(slopes := scale * (z := z.ravel()))) + ridge * slopes)
        bends.append(z @ change / (z @ z))
        return change

    rtol = EPSILON if ridge else 2e-14  # beyond that, dependent columns lead the steps astray
    solve = partial(cg, LinearOperator((n, n), bend, dtype=float), rtol=rtol, maxiter=n)
    pull, lost = Xt @ (w * (y - mean_y)) * scale, 0 * scale
    z, failed = slide(pull, lasso * rows.weight * scale[None], bend, bend) if lasso else solve(pull)
    residuals = fitted(slopes := scale * z.ravel()) - (y - mean_y)
    swamped = np.sum(np.abs(z) > 5e10 * rtol * np.abs(z).max()) < np.count_nonzero(z) / 2
    extreme = any(np.abs(np.frexp(values)[1]).max(initial=0) > 200 for values in (X.data, y, w))
    right = not (failed or extreme or (swamped and not lasso))
    # The curvature is at least λ, so a small gradient proves a small error.
    proved = norms(Xt @ (w * residuals) + ridge * slopes) < 1e-10 * ridge * norms(slopes)
    if right and not (lasso or proved):  # do random slopes come back from their own fit?
        lost = (probe := np.random.default_rng(0).standard_normal((n,))) - solve(bend(probe))[0]
        noise = basis.stored_rounding(0 * spread, rows.weight**0.5, precision)
        steep = min(bends) > max(RESOLVED, 100 * np.square(noise * scale).sum())
        idle = steep and norms(w**0.5 * fitted(scale * lost)) <= 10 * rtol * norms(probe)
        right = bool(norms(lost) <= 1e-10 * norms(probe) if ridge else idle)
    theta = np.append([mean_y - means @ slopes] * basis.first, slopes)
    solution = Solution(pair(theta), float(w @ residuals**2))
    return (solution, spread == 0, np.abs(lost) > 1e-6) if right else None
