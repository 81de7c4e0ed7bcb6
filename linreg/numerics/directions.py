"""Which combinations of the columns the data can tell apart from rounding error."""

from dataclasses import dataclass

import numpy as np

from linreg._checks import Matrix, Vector
from linreg.numerics.factor import SAFETY, Factor
from linreg.numerics.linalg import squared_lengths, svd

LEAK = 1e-10  # a smaller share of a unit vector's square is put down to rounding
MAX_NOISE = 0.01  # z-scores that differ by more are not dependent, however coarsely stored


@dataclass(frozen=True)
class Directions:
    """The θs, W, that turn the columns of R into orthonormal ones: RW = Q.

    W has one column for each direction that the data determine. The least-squares θ is WQᵀy,
    and its covariance is σ²WWᵀ. With independent columns, W is R⁻¹ and the rest is not needed.
    """

    W: Matrix
    constant: Vector  # a mask of the slopes
    U: Matrix | None = None  # Q, without the ones column and its row
    span: Matrix | None = None  # the determined directions of the slopes, in z-scores

    def coordinates(self, vector: Vector) -> Vector:
        """Qᵀ times the vector."""
        if self.U is None:
            return vector[: self.W.shape[1]]
        first = len(vector) - len(self.U)
        return np.append(vector[:first], vector[first:] @ self.U)

    @property
    def undetermined(self) -> Vector:
        """A mask of the slopes that could be changed without changing the fit."""
        return self.constant if self.span is None else squared_lengths(self.span) < 1 - LEAK


def find_directions(factor: Factor, precision: Vector | float) -> Directions:
    """Invert the factor, leaving out what the rounding of the columns could explain.

    That rounding happened before centring: year − 2000 is no more exact than the year was.
    """
    noise, lengths = factor.noise(precision), factor.lengths[factor.basis.first : -1]
    if (noise * factor.condition**0.5 < lengths / 4).all():
        return Directions(factor.inverse, np.zeros(len(noise), bool))
    spread = factor.spread(precision)
    U, s, Vt = svd(factor.centered[0] / spread)
    blur = np.einsum("ij,ij,j->i", Vt, Vt, np.minimum(noise / spread, MAX_NOISE) ** 2)
    real = s > np.sqrt(blur) + SAFETY * factor.rounding * s.max(initial=0)
    U, s, Vt = U[:, real], s[real], Vt[real]
    W = factor.with_ones(Vt.T / spread[:, None] / s)
    return Directions(W, np.isinf(spread), U, None if len(s) == len(spread) else Vt.T)
