"""Short cuts made of many cheap steps. Each gives None in doubt, and a slower method takes over."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from linreg._checks import Matrix, Vector
from linreg.numerics.exact import pair
from linreg.numerics.least_squares import Solution
from linreg.numerics.linalg import EPSILON, RESOLVED, SMALL, norms
from linreg.numerics.rows import MANY_COLUMNS, Rows

BLUR = 1e-14  # the rounding in a lasso's pull, where y and the columns have length 1


def leap(gram: Matrix, pull: Vector, limits: Vector) -> Vector | None:
    """The lasso's θ for a few distinct columns: solve, and mend every wrong sign at once."""
    theta, signs = 0 * limits, 0 * limits
    for _ in range(12):
        entering = (np.abs(left := pull - gram.dot(theta)) > limits + BLUR) * left
        last, signs = signs, np.where(signs, signs * (signs * theta > 0), np.sign(entering))
        if (signs == last).all():
            return theta
        theta, (used,) = 0 * limits, signs.nonzero()
        theta[used] = np.linalg.solve(gram[used][:, used], (pull - signs * limits)[used])
    return None


def sweep(Z: Matrix, y: Vector, prices: Vector, penalties: Vector) -> Matrix | None:
    """The lasso's θ for each penalty λ, with thresholds λ × prices, along its path of bends.

    Between bends each slope in use, and the pull on each other one, is a line a − λb. At a bend one
    slope enters or leaves, and the sweep operator takes hhᵀ / pivot from ZᵀZ. We keep only each h.
    """
    gram, most, lowest = Z.T @ Z, 4 * min(Z.shape) + 8, penalties.min()
    (H, scaled), bends = np.empty((2, most, len(gram))), []
    a, b = lines = np.array([y @ Z, 0 * prices])
    signs, edges = 0 * prices, prices.copy()
    for k in range(most):
        ends = a / (b + np.copysign(edges, a) + 1e-300) * (np.abs(a) - signs * a > 10 * BLUR)
        bends.append((ends[j := ends.argmax()], lines.copy(), signs.copy()))
        h, old = gram[j] - scaled[:k, j].dot(H[:k]), signs[j]
        if not ends[j] > lowest or abs(pivot := h[j] - 2 * abs(old)) < 1e-7:
            break
        signs[j], edges[j] = (0, prices[j]) if old else (np.sign(a[j]), 0)
        h[j] = pivot + (1 if old else -1)
        H[k], scaled[k], b[j] = h, h / pivot, b[j] + signs[j] * prices[j]
        lines -= lines[:, j, None] * scaled[k]
        b[j] -= old * prices[j]
    ends, lines, signs = map(np.array, zip(*bends, strict=True))
    at, limits = (ends[:k] > penalties[:, None]).sum(axis=1), penalties[:, None] * prices
    theta = (lines[at, 0] - penalties[:, None] * lines[at, 1]) * (used := signs[at] != 0)
    gap = ((y - theta @ Z.T) @ Z - signs[at] * limits) * used  # what rounding has gathered
    swept = (gap @ H[:k].T * (np.arange(k) < at[:, None])) @ scaled[:k]
    theta += (swept + 2 * gap - gap @ gram) * used  # a Newton step, by the inverse on each line
    pull = (y - theta @ Z.T) @ Z
    aim = np.where(theta, np.copysign(limits, theta), pull.clip(-limits, limits))
    return theta if np.abs(pull - aim).max() <= BLUR else None


def slide(pull: Vector, limits: Vector, bend: Callable, rough: Callable) -> Vector | None:
    """The lasso's θ for these thresholds, by steps that need no factor.

    Each step's curvature sets the next one's rate (Barzilai and Borwein). `bend` multiplies by the
    curvature of columns of length 1. So does `rough`, which is trusted for five digits at a time.
    """
    unit, patience = np.abs(pull).max() or 1.0, 6 + len(pull) / 50  # the steps allowed to a digit
    pull, limits, theta = pull / unit, limits / unit, 0 * limits
    sure_theta, sure_pull, rate, mark, least = theta, pull, 1.0, 1.0, 1.0
    resolved = np.sum(limits > RESOLVED) >= np.count_nonzero(pull) / 2
    for count in range(int(16 * patience) if resolved else 0):
        held = np.minimum(np.maximum(aim := pull + theta / rate, -limits), limits)
        if (size := np.abs(way := pull - held).max()) <= 16 * EPSILON and theta is sure_theta:
            return unit * theta * (aim != held)
        if not (least := min(size, least)) < 10 ** (1 - count / patience):
            break
        theta, pull = (theta + rate * way) * (aim != held), pull - rate * (change := rough(way))
        if size <= max(1e-5 * mark, 8 * EPSILON):
            pull = sure_pull = sure_pull - bend(theta - sure_theta)
            sure_theta, mark = theta, size
        along, across = abs(way.dot(change)), change.dot(change * (way != 0))
        rate = (along + 1e-40) / (across + 1e-4 * along + 1e-40)  # and so under 10⁴
    return None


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
        change = scale * (Xt @ (w * fitted(slopes := scale * z)) + ridge * slopes)
        bends.append(z @ change / (z @ z))
        return change

    rtol = EPSILON if ridge else 2e-14  # beyond that, dependent columns lead the steps astray
    solve = partial(cg, LinearOperator((n, n), bend, dtype=float), rtol=rtol, maxiter=n)
    pull, lost = Xt @ (w * (y - mean_y)) * scale, 0 * scale
    z, failed = (slide(pull, lasso * rows.weight * scale, bend, bend), 0) if lasso else solve(pull)
    if z is None or failed:
        return None
    residuals = fitted(slopes := scale * z) - (y - mean_y)
    swamped = np.sum(np.abs(z) > 5e10 * rtol * np.abs(z).max()) < np.count_nonzero(z) / 2
    extreme = any(np.abs(np.frexp(values)[1]).max(initial=0) > 200 for values in (X.data, y, w))
    right = not (extreme or (swamped and not lasso))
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
