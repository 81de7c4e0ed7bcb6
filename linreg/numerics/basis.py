"""The columns that we compute with, and the way back to the caller's units.

Every feature, and y, becomes u = (x − shift) / 2ᵉ. The shift removes offsets such as a
timestamp's, and a power of two keeps squares from overflowing without rounding anything.
A block of columns is [1, u…, y], without the 1 if there is no intercept.
"""

import math
from collections import defaultdict
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from linreg._checks import MAX_VALUES, Matrix, Vector
from linreg.numerics.exact import Pair, multiply, pair, two_sum

Term = tuple[int, ...]
DOUBLE = 2.0**-50  # the precision of a float64 that took a few operations to compute


class Basis:
    """Plain columns, one to a feature. The shifts and exponents come from a sample of the rows."""

    degree, sample_size = 1, 16
    safe_exponent = 100  # between 2⁻¹⁰⁰ and 2¹⁰⁰, a column needs no scaling

    def __init__(self, X: Matrix, y: Vector, weights: Vector | None, intercept: bool) -> None:
        self.first = int(intercept)  # the place of the first slope in θ
        self.size = self.first + X.shape[1]  # the length of θ
        chosen = sample_rows(len(y), weights, self.sample_size)
        sample = np.concatenate([dense(X[chosen]), y[chosen, None]], axis=1, dtype=np.float64)
        # A median shifts a constant to exactly 0, as no mean would.
        self.shift = (sample := np.sort(sample, axis=0))[(len(sample) - 1) // 2] * self.first
        self.reach = np.maximum(sample[-1] - self.shift, self.shift - sample[0])
        self.exponent = np.frexp(np.where(self.reach, self.reach, self.shift))[1]
        self.exponent[np.abs(self.exponent) <= self.safe_exponent] = 0
        self.slope_exponents, self.y_exponent = self.exponent[:-1], int(self.exponent[-1])
        self.plain = not np.count_nonzero(self.exponent)  # u is just x − shift, so short cuts apply
        self.offset = np.ldexp(self.shift, -self.exponent)  # the shift in the units of u
        self.block_offset = np.concatenate([np.zeros(self.first), self.offset])

    def unshifted_columns(self, X: Matrix, y: Vector, kind: type = float) -> Matrix:
        """The block for these rows, before the shift and so with nothing rounded."""
        X = dense(X)
        across = X.shape[1] > 16 and X.strides[1] == X.itemsize  # NumPy copies long runs fastest
        block: Matrix = np.empty((len(X), len(self.block_offset)), kind, "C" if across else "F")
        block[:, : self.first], block[:, self.first : -1], block[:, -1] = 1, X, y
        if not self.plain:
            block[:, self.first :] *= np.ldexp(1.0, -self.exponent)
        return block

    def columns(self, X: Matrix, y: Vector | None = None, kind: type = float) -> Matrix:
        """The block [1, u…, y] for these rows. Without y, its last column is zero."""
        block = self.unshifted_columns(X, self.shift[-1] if y is None else y, kind)
        return np.subtract(block, self.block_offset, out=block)

    def sparse_features(self, X: Matrix) -> Matrix:
        """Just the u, still sparse: a column whose median is not 0 was mostly filled already."""
        ones, shift = np.ones((X.shape[0], 1)), self.shift[None, :-1]
        return X - sparse.csr_array(ones) @ sparse.csr_array(shift) if shift.any() else X

    def exact_columns(self, X: Matrix, y: Vector) -> Pair:
        """The same block, with the rounding errors made in computing it."""
        return two_sum(np.asfortranarray(self.unshifted_columns(X, y)), -self.block_offset)

    def stored_rounding(self, norms: Vector, ones_norm: float, precision: Vector | float) -> Vector:
        """How far storing the features may have moved each slope's column, given their norms."""
        return precision * (norms + np.spacing(np.abs(self.offset[:-1])) * (2.0**51 * ones_norm))

    def unshift(self, thetas: Matrix) -> Matrix:
        """Each column of `thetas`, as the parameters of the unshifted features."""
        thetas = thetas.copy()
        thetas[0] -= self.block_offset[:-1].dot(thetas)
        return thetas

    def sizes(self, theta: Vector) -> Vector:
        """Roughly how large each unshifted parameter is, y's shift included."""
        unshifted = self.unshift(theta)
        unshifted[0] += self.offset[-1]
        return np.abs(unshifted)

    def unshift_exactly(self, theta: Pair) -> Pair:
        """One θ, unshifted, with y's shift too. The intercept's terms can cancel badly."""
        high, low = theta.high.copy(), self.unshift(theta.low)
        # Given Python's own floats, `sumprod` works in three times their precision.
        offsets = [*self.block_offset.tolist(), 1.0, 1.0, -1.0]
        terms = [*(-high).tolist(), 1.0, float(high[0]), float(low[0])]
        high[0] = rounded = math.sumprod(offsets, [*terms, 0.0])
        low[0] = math.sumprod(offsets, [*terms, rounded])
        return Pair(high, low)

    def unscale(self, theta: Vector) -> Vector:
        """Unshifted parameters, or their standard errors, in the caller's units."""
        if self.plain:
            return theta
        exponents = self.y_exponent - np.append(np.zeros(self.first, int), self.slope_exponents)
        if np.abs(exponents).max() > 1022 or (np.frexp(theta)[1] + exponents).max() > 1024:
            raise ValueError("Coefficients too large or too small for float64: rescale X or y.")
        return np.ldexp(theta, exponents)


class PolynomialBasis(Basis):
    """Products of the shifted features, which are far from parallel, unlike raw ones."""

    sample_size, safe_exponent = 4096, 0

    def __init__(self, *ingredients: Any, terms: list[Term]) -> None:
        super().__init__(*ingredients)
        self.terms, self.size, self.plain = terms, self.first + len(terms), False
        self.degree = len(terms[-1])
        self.slope_exponents = np.array([self.exponent[list(term)].sum() for term in terms])
        self._place = place = {term: j for j, term in enumerate([()] * self.first + terms)}
        # For each column of degree 2 or more: its place, and those of the two that it multiplies.
        self._products = [(j, place[t[:-1]], place[t[-1:]]) for t, j in place.items() if len(t) > 1]

    def _widen(self, plain: Matrix) -> Matrix:
        block = np.empty((len(plain), self.size + 1), plain.dtype, "F")
        block[:, : plain.shape[1] - 1], block[:, -1] = plain[:, :-1], plain[:, -1]
        return block

    def columns(self, X: Matrix, y: Vector | None = None, kind: type = float) -> Matrix:
        block = self._widen(super().columns(X, y, kind))
        for j, left, right in self._products:
            np.multiply(block[:, left], block[:, right], out=block[:, j])
        return block

    def exact_columns(self, X: Matrix, y: Vector) -> Pair:
        high, low = map(self._widen, super().exact_columns(X, y))
        for j, *factors in self._products:
            high[:, j], low[:, j] = multiply(*(Pair(high[:, i], low[:, i]) for i in factors))
        return Pair(high, low)

    def stored_rounding(self, norms: Vector, ones_norm: float, precision: Vector | float) -> Vector:
        plain = norms[: len(self.shift) - 1]
        relative = super().stored_rounding(plain, ones_norm, precision) / np.where(plain, plain, 1)
        if len(plain) == 1 and relative[0] < 1:  # rounding x cannot make its own powers dependent
            return np.zeros_like(norms)
        relative[relative < 1] = relative[relative < 1].clip(max=0.01)  # coarse, but not constant
        return norms * [sum(relative[i] for i in term) for term in self.terms]

    @cached_property
    def _binomials(self) -> list[tuple[int, int, Fraction]]:
        """Each column multiplied out: (place of a raw product, place of the column, multiple)."""
        sums: dict[Term, dict[Term, Fraction]] = {(): {(): Fraction(1)}}
        for term in self.terms:
            total = sums.setdefault(term, defaultdict(Fraction))
            for raw, multiple in sums[term[:-1]].items():
                total[raw + term[-1:]] += multiple
                total[raw] -= multiple * Fraction(self.offset[term[-1]])
        place = self._place
        return [(place[raw], place[t], k) for t in place for raw, k in sums[t].items() if k]

    @cached_property
    def _expansion(self) -> sparse.csr_array:
        rows, columns, multiples = zip(*self._binomials, strict=True)
        return sparse.csr_array((np.array(multiples, float), (rows, columns)))

    def raw_columns(self, centered: Matrix) -> Matrix:
        """The centred columns of the raw features. Shifting back flips the sign of odd powers."""
        signs = np.array([(-1) ** len(term) for term in self.terms])
        return (centered * signs) @ self._expansion[self.first :, self.first :] * signs

    def unshift(self, thetas: Matrix) -> Matrix:
        return self._expansion @ thetas

    def unshift_exactly(self, theta: Pair) -> Pair:
        values = [Fraction(high) + Fraction(low) for high, low in zip(*theta, strict=True)]
        result = [Fraction(self.offset[-1])] + [Fraction(0)] * (self.size - 1)
        for row, column, multiple in self._binomials:
            result[row] += multiple * values[column]
        return pair(np.array(result, float))


def dense(X: Any) -> Matrix:
    if not isinstance(X, np.ndarray) and math.prod(X.shape) > MAX_VALUES:
        raise ValueError("X is sparse, and too large to make dense. Use fewer columns, or Ridge.")
    return X if isinstance(X, np.ndarray) else X.toarray()


def sample_rows(n_rows: int, weights: Vector | None, size: int) -> Vector | slice:
    """The numbers of at most `size` rows, evenly spaced in their running weight."""
    if weights is None:
        return slice(0, n_rows, 1 + n_rows // size)
    return weights.cumsum().searchsorted((np.arange(size) + 0.5) / size * weights.sum())
