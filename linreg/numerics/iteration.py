"""Conjugate gradients, for a sparse table whose factor would be large and dense."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from linreg._checks import Vector
from linreg.numerics.exact import pair
from linreg.numerics.least_squares import Solution
from linreg.numerics.linalg import EPSILON, SMALL, norms
from linreg.numerics.rows import MANY_COLUMNS, Rows

MIN_CURVATURE = 1e-5  # along a flatter direction, least squares would keep under ten digits


def iterate(rows: Rows, penalty: float, precision: Vector | float = 0) -> tuple | None:
    """The solution and masks of the constant and undetermined slopes, or None if in doubt.

    The steps are in z-scores, so among equal fits they reach the one that the factor would choose.
    """
    n, slopes = rows.basis.size, slice(rows.basis.first, -1)
    if not rows.is_sparse or n <= (SMALL if penalty else MANY_COLUMNS):
        return None
    A, scale, bends = rows.columns(keep_sparse=True), np.zeros(n + 1), [1.0]
    At, means = A.T, A @ np.eye(1, n + 1)[0] @ A * rows.basis.first / rows.weight
    spread = np.sqrt((A**2).sum(axis=0) - rows.weight * means**2 + penalty)[slopes]
    np.divide(1, spread, out=scale[slopes], where=spread > 0)

    def mix(z: Vector, share_of_y: float = 0) -> Vector:
        """The multiples of A's columns for these slopes, with the intercept that suits them."""
        multiples = scale * z
        multiples[-1] = -share_of_y
        multiples[0] -= means @ multiples
        return multiples

    def bend(z: Vector) -> Vector:  # the curvature times z; `bends` keeps each direction's own
        change = scale * (At @ (A @ (multiples := mix(z))) + penalty * multiples)
        bends.append(z @ change / (z @ z))
        return change

    curvature = LinearOperator((n + 1, n + 1), bend, dtype=float)
    rtol = EPSILON if penalty else 2e-14  # beyond that, dependent columns lead the steps astray
    z, unfinished = cg(curvature, A @ mix(0 * scale, -1) @ A * scale, rtol=rtol, maxiter=n)
    residuals, lost = A @ (best := mix(z, 1)), 0 * z
    if penalty:  # the curvature is at least λ, so a small gradient proves a small error
        gradient = (At @ residuals + penalty * best)[slopes]
        right = not unfinished and bool(norms(gradient) <= 1e-10 * penalty * norms(best[slopes]))
    elif right := not unfinished and np.abs(np.frexp(A.data)[1]).max(initial=0) < 300:
        # Random slopes come back from their own fit, all but a part that fits nothing.
        probe = np.random.default_rng(0).standard_normal(n + 1)
        lost = probe - cg(curvature, bend(probe), rtol=rtol, maxiter=n)[0]
        noise = rows.basis.stored_rounding(0 * spread, rows.weight**0.5, precision)
        steep = min(bends) > max(MIN_CURVATURE, 100 * np.square(noise * scale[slopes]).sum())
        swamped = np.sum(1e3 * np.abs(z) >= np.abs(z).max()) < np.sum(spread > 0) / 2  # by a giant
        right = steep and not swamped and float(norms(A @ mix(lost)) / norms(probe)) <= 10 * rtol
    solution = Solution(pair(best[:-1]), float(residuals @ residuals))
    return (solution, spread == 0, np.abs(lost[slopes]) > 1e-6) if right else None
