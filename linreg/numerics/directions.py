"""Which combinations of the columns the data can tell apart from rounding error."""

from typing import NamedTuple

import numpy as np

from linreg._checks import Matrix, Vector
from linreg.numerics.factor import SAFETY, Factor
from linreg.numerics.linalg import squared_lengths, svd

LEAK = 1e-10  # a smaller share of a unit vector's square is put down to rounding
MAX_NOISE = 0.01  # z-scores that differ by more are not dependent, however coarsely stored


class Directions(NamedTuple):
    """The θs, W, that turn the columns of R into orthonormal ones: RW = Q.

    W has one column for each direction that the data determine. The least-squares θ is WQᵀy,
    and its covariance is σ²WWᵀ. With independent columns, W is R⁻¹ and the rest is not needed.
    """

    W: Matrix
    constant: Vector  # a mask of the slopes
    undetermined: Vector  # and one of those that could be changed without changing the fit
    U: Matrix | None = None  # Q, without the ones column and its row
    span: Matrix | None = None  # the determined directions of the slopes, in z-scores

    def coordinates(self, vector: Vector) -> Vector:
        """Qᵀ times the vector."""
        if self.U is None:
            return vector[: self.W.shape[1]]
        first = len(vector) - len(self.U)
        return np.append(vector[:first], vector[first:] @ self.U)


def find_directions(factor: Factor, precision: Vector | float) -> Directions:
    """Invert the factor, leaving out what the rounding of the columns could explain.

    That rounding happened before centring: year − 2000 is no more exact than the year was.
    """
    noise, lengths = factor.noise(precision), factor.lengths[factor.basis.first : -1]
    if (noise * factor.condition**0.5 < lengths / 4).all():
        return Directions(factor.inverse, none := np.zeros(len(noise), bool), none)
    spread = factor.spread(precision)
    U, s, Vt = svd(factor.centered[0] / spread)
    blur = np.einsum("ij,ij,j->i", Vt, Vt, np.minimum(noise / spread, MAX_NOISE) ** 2)
    real = s > np.sqrt(blur) + SAFETY * factor.rounding * s.max(initial=0)
    U, s, Vt = U[:, real], s[real], Vt[real]
    W = factor.with_ones(Vt.T / spread[:, None] / s)
    undetermined, span = squared_lengths(Vt.T) < 1 - LEAK, Vt.T if len(s) < len(spread) else None
    return Directions(W, np.isinf(spread), undetermined & (span is not None), U, span)
