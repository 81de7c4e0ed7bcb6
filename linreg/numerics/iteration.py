"""Short cuts that need no factor of all the rows. In doubt each gives None, and one is made."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import blas, lapack
from scipy.sparse.linalg import LinearOperator, cg

from linreg._checks import Matrix, Vector, stop_if_extreme
from linreg.numerics.exact import pair
from linreg.numerics.least_squares import Solution
from linreg.numerics.linalg import EPSILON, RESOLVED, SMALL, cholesky, norms
from linreg.numerics.rows import MANY_COLUMNS, Rows

BLUR = 1e-14  # the rounding in a lasso's pull, where y and the columns have length 1


def lasso_from_gram(rows: Rows, penalties: Vector) -> Matrix | None:
    """θ for each penalty from AᵀA alone, in units where y and the centred columns have length 1."""
    gram, first = rows.gram, rows.basis.first
    means, raw = gram[:1, first:] * (first / rows.weight), gram.diagonal()[first:]
    G = gram[first:, first:] - gram[first:, :1] * means
    scale = np.where(G.diagonal() > 1e-3 * raw + 1e-200, G.diagonal(), np.inf) ** -0.5
    G, prices = G * scale * scale[:, None], rows.weight * scale[-1] * scale[:-1]
    felt = (prices * penalties.min() > 1e-10).all(where=raw[:-1] != 0)  # no threshold is rounding
    if not (felt and scale[-1] and rows.basis.plain):  # a scale is 0 where centring cost too much
        return None
    single, typical = len(penalties) == 1, rows.typical_y * rows.weight**0.5 * scale[-1]
    found = single and len(rows) > len(G) and leap(G, prices * penalties)
    if not found and rows.basis.size <= MANY_COLUMNS:
        stop_if_extreme(rows, raw**0.5, powers_too=True)
        found = sweep(G, prices, penalties)
    if not found or (single and drowns(typical, *found)):
        return None
    slopes = (scale[:-1] / scale[-1] * found[0]).reshape(len(penalties), -1).T
    return np.concatenate([means[:first, -1:] - means[:first, :-1].dot(slopes), slopes])


def drowns(typical: float, theta: Vector, pivot: float, squared_error: float) -> bool:
    """Whether large terms or nearly parallel columns may drown a small slope, or an ordinary y."""
    least = max(abs(squared_error) ** 0.5, np.abs(theta).min(where=theta != 0, initial=1))
    return not np.abs(theta).sum() <= 3e5 * min(pivot, 0.01) * min(least, typical)


def leap(G: Matrix, limits: Vector) -> tuple | None:
    """θ, its least pivot and squared error: guess the signs, solve, and mend them all at once."""
    gram, pull, theta, signs, pivot = G[:-1, :-1], G[-1, :-1], 0 * limits, 0 * limits, 1.0
    for _ in range(12):
        entering = (np.abs(left := pull - gram @ theta) > limits + BLUR) * left
        last, signs = signs, np.where(signs, signs * (signs * theta > 0), np.sign(entering))
        if not np.count_nonzero(signs - last):
            return theta, pivot, 1 - theta.dot(pull + left)
        theta, (used,), aim = 0 * limits, signs.nonzero(), pull - signs * limits
        if not used.size or (R := cholesky(gram.take(used, 0).take(used, 1))) is None:
            break
        theta[used] = lapack.dtrtrs(R.T, lapack.dtrtrs(R.T, aim[used], 1)[0], 1, 1)[0]
        pivot = R.diagonal().min() ** 2
    return None


def sweep(G: Matrix, prices: Vector, penalties: Vector) -> tuple | None:
    """The same for each penalty λ, with thresholds λ × prices, along the lasso's path of bends.

    Between bends the pull on each idle slope, and each slope in use less its signed threshold, is a
    line a − λb. At a bend one enters or leaves, and the sweep operator takes hhᵀ / pivot from G.
    """
    gram, pull, lowest, bends, pivot = G[:-1, :-1], G[-1, :-1], penalties.min(), [], 1.0
    H, scaled = np.empty((2, 4 * len(G), len(gram)))  # we keep only each h, and h / pivot
    a, b, signs = lines = np.array([pull, 0 * pull, 0 * pull])
    for k in range(len(H)):  # daxpy(x, y, n, c) adds cx to y in one call, where NumPy needs two
        rate = blas.daxpy(b, (side := np.sign(a)) * prices)
        j = int((ends := np.where((side - signs) * a > 10 * BLUR, a / rate, 0.0)).argmax())
        bends.append((end := ends.item(j), pivot, lines.copy()))
        h, sign = np.subtract(gram[j], scaled[:k, j].dot(H[:k]), H[k]), signs.item(j)
        if not end > lowest or abs(pivot := h.item(j) - 2 * abs(sign)) < 1e-7:
            break
        h[j], b[j], signs[j] = h[j] - 1, 2 * rate[j] - b[j], sign + side[j]
        blas.daxpy(np.divide(h, pivot, scaled[k]), a, len(a), -a[j])
        blas.daxpy(scaled[k], b, len(b), -rate[j])
    ends, pivots, lines = map(np.array, zip(*bends, strict=True))
    at, limits = (ends[:k] > penalties[:, None]).sum(axis=1), penalties[:, None] * prices
    a, b, signs = lines[at].swapaxes(0, 1)
    theta = (a - penalties[:, None] * b + signs * limits) * (used := signs != 0)
    gap = (pull - theta @ gram - signs * limits) * used  # what rounding has gathered
    swept = (gap @ H[:k].T * (np.arange(k) < at[:, None])) @ scaled[:k]
    theta += (swept + 2 * gap - gap @ gram) * used  # a Newton step, by the inverse on each line
    left = pull - theta @ gram
    aim = np.where(theta, np.copysign(limits, theta), left.clip(-limits, limits))
    fit = theta, np.abs(pivots).min(), 1 - theta[-1].dot(pull + left[-1])
    return fit if np.abs(left - aim).max() <= BLUR else None


def slide(pull: Vector, limits: Vector, bend: Callable, rough: Callable) -> Vector | None:
    """The lasso's θ for these thresholds, by steps that need no factor.

    Each step's curvature sets the next one's rate (Barzilai and Borwein). `bend` multiplies by the
    curvature of columns of length 1. So does `rough`, which is trusted for five digits at a time.
    """
    unit, patience = np.abs(pull).max() or 1.0, 6 + len(pull) / 50  # the steps allowed to a digit
    pull, high, low, theta = pull / unit, limits / unit, -limits / unit, 0 * limits
    sure_theta, sure_pull, rate, mark, least = theta, pull, 1.0, 1.0, 1.0
    resolved = np.sum(high > RESOLVED) >= np.count_nonzero(pull) / 2
    for count in range(int(16 * patience) if resolved else 0):
        held = np.minimum(np.maximum(aim := pull + theta / rate, low), high)
        if (size := np.abs(way := pull - held).max()) <= 16 * EPSILON and theta is sure_theta:
            return unit * theta * (aim != held)
        if not (least := min(size, least)) < 10 ** (1 - count / patience):
            break
        theta, pull = (aim - held) * rate, pull - rate * (change := rough(way))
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
    stop_if_extreme(rows, np.abs(rows.X.data))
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
