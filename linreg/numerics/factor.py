"""All that least squares needs to know about the rows, in one small matrix.

For the block A = [1, u…, y] it is an R with RᵀR = AᵀA. So ‖Av‖ = ‖Rv‖ for every v, and R can
stand in for the data in any cost. Row 0 holds the means, and the rest is the centred data.
R is triangular, unless the table is so wide that a triangle would save nothing.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from linreg._checks import Matrix, Vector, stop_if_extreme
from linreg.numerics.basis import Basis
from linreg.numerics.linalg import EPSILON, cholesky, invert, norms, probes, reflect, triangle
from linreg.numerics.rows import Rows

GRAM_CONDITION = 1e6  # beyond this, standard errors from AᵀA would keep under ten digits
RIDGE_CONDITION = 1e11  # ridge has none, and refinement restores its coefficients
SAFETY = 4  # a direction must stand this far above the expected rounding to count as real


@dataclass
class Factor:
    """R, and how it was made."""

    R: Matrix
    basis: Basis
    n_rows: int
    weight: float  # of all the rows together
    typical_y: float  # the size of an ordinary y, which a few giants do not sway
    n_blocks: int  # each one added a little rounding
    squared: bool  # whether R came by way of AᵀA

    def __post_init__(self) -> None:
        R, first = self.R, self.basis.first
        self.centered = R[first:, first:-1], R[first:, -1]  # C and y, in place of the centred data
        self.means = R[0, 1:] / R[0, 0] if first else np.zeros(R.shape[1])  # of C's columns and y
        self.centered_lengths = norms(R[first:])
        self.lengths = np.hypot(R[0] * first, self.centered_lengths)
        # The relative error to expect in a column of R, even one with few distinct values.
        within_a_block = min(2 + self.n_rows / self.n_blocks / 32, 12)
        self.rounding = EPSILON * math.hypot(within_a_block, math.sqrt(self.n_blocks))

    @cached_property
    def kernel(self) -> Matrix:
        """CCᵀ, which the dual form of ridge works on."""
        return self.centered[0] @ self.centered[0].T

    @property
    def typical(self) -> Vector:
        """How large each parameter must be to matter to an ordinary row."""
        lengths = np.where(self.lengths[:-1], self.lengths[:-1], np.inf)
        return min(self.typical_y * self.weight**0.5, self.lengths[-1]) / lengths

    @cached_property
    def inverse(self) -> Matrix:
        """R⁻¹, without y."""
        return invert(self.R[: self.basis.size, :-1])

    @cached_property
    def condition(self) -> float:
        """An estimate of the trace of (AᵀA)⁻¹, for columns of length 1 and without y."""
        size, lengths = self.basis.size, self.lengths[:-1]
        if len(self.R) < size or np.count_nonzero(self.R.diagonal()[:size]) < size:
            return math.inf
        return float(np.vdot(spill := (probes(size).T * lengths) @ self.inverse, spill))

    def noise(self, precision: Vector | float) -> Vector:
        """How far rounding may have moved each slope's column, if stored to this precision."""
        lengths = self.lengths[self.basis.first : -1]
        stored = self.basis.stored_rounding(lengths, math.sqrt(self.weight), precision)
        return SAFETY * self.rounding * lengths + stored

    def spread(self, precision: Vector | float) -> Vector:
        """The length of each slope's centred column; infinite if that is only rounding."""
        spread = self.centered_lengths[self.basis.first : -1]
        return np.where(spread > self.noise(precision), spread, np.inf)

    def with_intercept(self, slopes: Matrix, share_of_y: float = 1) -> Matrix:
        """θ for these slopes, or for each column of slopes, with the intercept that suits it."""
        intercept = share_of_y * self.means[-1] - self.means[:-1] @ slopes
        return np.concatenate([[intercept], slopes]) if self.basis.first else slopes

    def with_ones(self, slopes: Matrix) -> Matrix:
        """Each column of slopes as a θ that fits no mean, after one more θ for the ones column."""
        ones = np.eye(self.basis.size, self.basis.first) / (self.R[0, 0] or 1)
        return np.hstack([ones, self.with_intercept(slopes, share_of_y=0)])


def factorize(rows: Rows, penalty: float = 0.0) -> Factor:
    """R by the fast route, Cholesky of AᵀA, where that is safe, and otherwise by QR.

    A ridge penalty is one invented row to a slope, which says "this slope is 0".
    """
    if (penalty or len(rows) > rows.basis.size) and (factor := _from_gram(rows, penalty)):
        return factor
    very_tall = len(rows) > 10 * rows.basis.size and not penalty
    factor = (_from_singular_gram(rows) if very_tall else None) or factorize_stably(rows)
    if not penalty:
        return factor
    first, heights = rows.basis.first, np.ldexp(math.sqrt(penalty), -rows.basis.slope_exponents)
    invented = np.eye(len(heights), rows.basis.size + 1, first) * heights[:, None]
    # They go on top, or QR would round away a column that is tiny beside its penalty.
    return replace(factor, R=triangle(np.vstack([factor.R[:first], invented, factor.R[first:]])))


def factorize_stably(rows: Rows) -> Factor:
    """R by QR of each block, which squares nothing."""
    return reduce(merge, rows.map(lambda b: _factor(b, _shrink(b.columns(), b.basis)), tall=True))


def center(rows: Rows) -> Factor:
    """An R that need have no inverse. With many columns it is the centred rows themselves."""
    if rows.narrow or not isinstance(rows.X, np.ndarray):
        return factorize(rows)
    return _factor(rows, reflect(A := rows.columns(), A[:, 0] * rows.basis.first))


def merge(a: Factor, b: Factor) -> Factor:
    """The factor of the rows of both."""
    R, typical_y = _shrink(np.vstack([a.R, b.R]), a.basis), min(a.typical_y, b.typical_y)
    n_rows, weight, n_blocks = a.n_rows + b.n_rows, a.weight + b.weight, a.n_blocks + b.n_blocks
    return Factor(R, a.basis, n_rows, weight, typical_y, n_blocks, a.squared or b.squared)


def _shrink(A: Matrix, basis: Basis) -> Matrix:
    return triangle(A) if len(A) >= basis.size else reflect(A, A[:, 0] * basis.first)


def _factor(rows: Rows, R: Matrix, n_blocks: int = 1, squared: bool = False) -> Factor:
    n_rows = len(rows) if rows.weights is None else np.count_nonzero(rows.weights)
    factor = Factor(R, rows.basis, int(n_rows), rows.weight, rows.typical_y, n_blocks, squared)
    if not (squared and factor.condition < GRAM_CONDITION):  # giants make columns parallel
        stop_if_extreme(rows, factor.lengths)
    return factor


def _from_gram(rows: Rows, penalty: float) -> Factor | None:
    """The factor, or None if AᵀA has lost too much."""
    squares = (gram := rows.gram.copy()).reshape(-1)[:: len(gram) + 1]  # a view of the diagonal
    if penalty:
        squares[rows.basis.first : -1] += np.ldexp(penalty, -2 * rows.basis.slope_exponents)
    squares[-1] *= 2  # or a perfect fit would make it singular
    if not (squares.min() > 1e-200 and squares.max() < 1e200) or (R := cholesky(gram)) is None:
        return None
    R[-1, -1] = math.sqrt(max(R[-1, -1] ** 2 - squares[-1] / 2, 0))
    factor = _factor(rows, R, rows.n_blocks, squared=True)
    return factor if factor.condition < (RIDGE_CONDITION if penalty else GRAM_CONDITION) else None


def _from_singular_gram(rows: Rows) -> Factor | None:
    """The factor, if the rows confirm that AᵀA has lost only directions that they lack."""
    lengths = np.where((gram := rows.gram).any(axis=0), np.sqrt(gram.diagonal()), 1)
    if not (lengths.min() > 1e-100 and lengths.max() < 1e100):
        return None
    squares, V = np.linalg.eigh((gram / lengths / lengths[:, None])[:-1, :-1])
    V, strong = np.vstack([V, 0 * squares]) / lengths[:, None], squares > 1 / GRAM_CONDITION
    W, lost = V[:, strong] / np.sqrt(squares[strong]), V[:, ~strong]
    R = np.vstack([W.T @ gram, np.zeros((lost.shape[1] + 1, len(gram)))])
    R[-1, -1] = math.sqrt(max(gram[-1, -1] - R[:, -1] @ R[:, -1], 0))
    factor = _factor(rows, triangle(R), rows.n_blocks, squared=True)
    products = rows.products(lambda A: np.vstack([A.T @ (E := A @ lost), np.square(E).sum(axis=0)]))
    left = products[-1] - np.square(W.T @ products[:-1]).sum(axis=0)
    return factor if (left <= factor.rounding**2).all() else None
