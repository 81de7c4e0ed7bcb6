"""Ridge regression by the cheapest route that is accurate for the table, and its whole path."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from linreg._checks import Matrix, Vector
from linreg.numerics import linalg
from linreg.numerics.basis import DOUBLE
from linreg.numerics.directions import find_directions
from linreg.numerics.exact import pair
from linreg.numerics.factor import Factor, factorize
from linreg.numerics.iteration import iterate
from linreg.numerics.least_squares import Solution, solve
from linreg.numerics.linalg import SMALL, cholesky, norms, squared_lengths
from linreg.numerics.rows import Rows, map_blocks

ENOUGH_SPARE_ROWS = 30
MAX_SQUARE = 5000  # the most columns of a wide table for which a square factor is worth making


def solve_ridge(rows: Rows, penalty: float, factor: Factor | None) -> Solution:
    """The θ of least cost. The rows' factor, if it is at hand, saves time on a wide table."""
    if found := iterate(rows, ridge=penalty, lasso=0):
        return found[0]
    if rows.basis.size > max(SMALL, len(rows)):
        factor = factor or factorize(rows)
        if (slopes := _by_dual_form(factor, penalty)) is None:
            slopes = RidgePath(factor).slopes(np.array([penalty]))[:, 0]
        # Rounding drowns a slope if the terms cancel, or dwarf an ordinary y. Refining mends it.
        excess = np.sum(np.abs(slopes) / factor.typical[rows.basis.first :], where=slopes != 0) + 1
        if excess < 1e5 or rows.basis.size > MAX_SQUARE:
            return Solution(pair(factor.with_intercept(slopes)), digits=15 - np.log10(excess))
    directions = find_directions(factor := factorize(rows, penalty), precision=0)
    return solve(factor, directions, rows, penalty)


def _by_dual_form(factor: Factor, penalty: float) -> Vector | None:
    """The slopes Cᵀa, where (CCᵀ + λI)a = y, or None if CCᵀ has lost too much."""
    C, y = factor.centered
    if not factor.basis.plain or (R := cholesky(factor.kernel + penalty * np.eye(len(C)))) is None:
        return None
    W, dual, slopes = linalg.invert(R), np.zeros(len(C)), np.zeros(C.shape[1])
    for _ in range(8):  # each step mends what the rounding of CCᵀ spoiled in the last
        step = W @ ((y - C @ slopes - penalty * dual) @ W)
        dual, slopes = dual + step, slopes + step @ C
        if norms(step) <= 1e-11 * norms(dual):
            cancelled = norms(dual) * np.median(factor.centered_lengths)
            return slopes if cancelled <= 1e5 * norms(slopes) else None
    return None


class RidgePath:
    """Many penalties at once, from the SVD of the centred columns.

    Along a direction with singular value s, ridge keeps s² / (s² + λ) of the least-squares fit.
    """

    def __init__(self, factor: Factor) -> None:
        self.factor, (self.U, self.s, self.W) = factor, _decompose(factor)
        self.fit = factor.centered[1] @ self.U

    def _removed(self, penalties: Vector) -> Matrix:
        """The share of each direction that each penalty removes."""
        return 1 / (1 + np.square(self.s[:, None] / np.sqrt(penalties)))

    def slopes(self, penalties: Vector) -> Matrix:
        """One column of slopes for each penalty."""
        C, s = self.factor.centered[0], self.s[:, None]
        kept = self.fit[:, None] * (s / np.hypot(s, np.sqrt(penalties))) ** 2
        return C.T @ (self.U @ (kept / s**2)) if self.W is None else self.W @ kept

    def default_penalties(self) -> Vector:
        """From a penalty that changes next to nothing, to one that leaves next to nothing.

        With few rows to spare, a small penalty can win by luck and then predict wildly. The range
        then starts at a third of the penalty under which normal slopes make this y likeliest.
        """
        low, high = np.clip((self.s.min(), self.s.max()) if self.s.size else (1, 1), 1e-148, 1e148)
        grid = np.exp(np.linspace(np.log(1e-6 * low**2), np.log(1e3 * high**2), num=50))
        n_rows = self.factor.n_rows - self.factor.basis.first
        if n_rows - len(self.s) >= ENOUGH_SPARE_ROWS or not self.fit.any():
            return grid
        removed = self._removed(grid).clip(1e-70)
        left = np.square(self.factor.centered[1] - self.U @ self.fit).sum()
        surprise = n_rows * np.log(left + self.fit**2 @ removed) - np.log(removed).sum(axis=0)
        return np.geomspace(max(grid[surprise.argmin()] / 3, grid[0]), grid[-1], len(grid))

    def leave_one_out(self, rows: Rows, penalties: Vector) -> Vector:
        """The mean squared error of predicting each row from the others: rᵢ / (1 − hᵢᵢ)."""
        factor, first, w = self.factor, self.factor.basis.first, rows.weights
        fit, k = np.append(factor.R[:first, -1], self.fit), len(penalties)
        # The last direction is all that least squares leaves of y, which every penalty removes.
        removed = np.vstack([np.zeros((first, k)), self._removed(penalties), np.ones(k)])
        lost, wide = removed * np.append(fit, 1)[:, None], len(factor.R) < factor.basis.size
        W = np.zeros((len(rows) if wide else factor.basis.size + 1, len(removed)))
        if wide or self.W is None:  # R is the rows in a mirror, so U is Q in that mirror
            W[0, 0] = first
            W[first:, first:-1], W[first:, -1] = self.U, factor.centered[1] - self.U @ self.fit
            linalg.reflect(W, first * (np.ones(len(W)) if w is None else np.sqrt(w)))
        else:
            W[:-1, :-1] = factor.with_ones(self.W)
            W[:, -1] = np.append(-W[:-1, :-1] @ fit, 1)

        def for_blocks(work: Callable) -> list:
            """`work` on the rows of Q, the columns made orthonormal, with their residuals."""
            width = len(removed) + 6 * k
            parts = map_blocks(lambda i: work(rows[i].columns() @ W), len(rows), width)
            return [work(W.copy())] if wide else list(parts)

        def squared_errors(Q: Matrix, slack: Vector) -> Vector:
            errors = Q @ lost
            np.square(Q, out=Q)[:, -1] = slack
            return squared_lengths(np.divide(errors, Q @ removed, out=errors).T)

        def of_ordinary_rows(Q: Matrix) -> tuple[Matrix, Vector]:
            slack = 1 - squared_lengths(Q[:, :-1])
            return Q[slack < 1e-6], squared_errors(Q, np.where(slack < 1e-6, np.inf, slack))

        def from_other_rows(Q: Matrix) -> Matrix:
            H = Q[:, :-1] @ lone[:, :-1].T
            return np.array([squared_lengths((H := H * (H < 0.5)).T), -Q[:, -1] @ H])

        blocks, totals = zip(*for_blocks(of_ordinary_rows), strict=True)
        # Near leverage 1, rounding swamps 1 − hᵢᵢ and rᵢ. They also equal Σhᵢⱼ² and −Σhᵢⱼrⱼ over
        # the other rows, and are exactly 0 where even that is rounding.
        lone, sums = np.vstack(blocks), np.zeros((2, 1))
        if 0 < len(lone) < factor.n_rows:
            sums = np.sum(for_blocks(from_other_rows), axis=0) / squared_lengths(lone[:, :-1])
        slack, lone[:, -1] = sums * (sums[0] > 1e-21)
        total = sum(totals) + squared_errors(lone, slack)
        return np.where(np.isnan(total), np.inf, total) / factor.weight


def _decompose(factor: Factor) -> tuple[Matrix, Vector, Matrix | None]:
    """U and s in the caller's units, and the slopes W that fit each column of U, if needed."""
    C, basis = factor.centered[0], factor.basis
    if len(factor.R) < basis.size and basis.plain and 0 < factor.kernel.trace() < 1e200:
        squares, U = np.linalg.eigh(factor.kernel)
        if squares[0] > linalg.RESOLVED * squares[-1]:
            return U, np.sqrt(squares), None
    varies = factor.spread(DOUBLE) < np.inf
    C, sizes = C * varies, factor.centered_lengths[basis.first : -1][varies]
    if not sizes.size or (basis.plain and sizes.max() < 1e10 * sizes.min()):
        U, s, Vt = linalg.svd(C)
        real = s > norms(Vt * factor.noise(DOUBLE), axis=1)
        return U[:, real], s[real], Vt[real].T / s[real]
    # Jacobi's method is slow, but drowns no column, whatever its units.
    Q, exponents = find_directions(factor, DOUBLE).U, basis.slope_exponents[:, None]
    Q = np.eye(*C.shape) if Q is None else Q
    s, V, turn, scale, *_ = lapack.dgejsv(np.ldexp(C.T @ Q, exponents), joba=2, jobr=0, jobp=0)
    U, s = Q @ turn, s * (scale[0] / scale[1])
    W = np.ldexp(V, exponents) / s
    # Rounding loses V's tiniest entries, which matter in the largest columns. Put them back.
    return U, s, W + W @ np.triu(U.T @ (U - C @ W), 1)
