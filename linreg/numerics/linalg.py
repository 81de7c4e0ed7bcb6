"""Linear algebra, made safer or faster for the matrices that arise here.

Whatever BLAS may share among threads is left to NumPy. SciPy's wheels bring a second BLAS, and
when both are in use, the idle threads of each spin and halve the speed of the other.
"""

from functools import lru_cache

import numpy as np
from scipy.linalg import lapack

from linreg._checks import Matrix, Vector

EPSILON = float(np.finfo(np.float64).eps)
SMALL = 64  # up to this size, a matrix costs less than the calls that would avoid it
RESOLVED = 1e-5  # an eigenvalue above this share of the largest has eleven correct digits


def squared_lengths(rows: Matrix) -> Vector:
    return np.einsum("ij,ij->i", rows, rows)


def norms(A: Matrix, axis: int = 0) -> Vector:
    """The length of each column, or row, even where its square would overflow or underflow."""
    if A.size < 300:
        return np.hypot.reduce(A, axis=axis, initial=0.0)  # type: ignore[return-value]
    lengths = np.sqrt(squared_lengths(rows := np.atleast_2d(A if axis else A.T)))
    if np.count_nonzero(doubtful := (lengths < 1e-140) | np.isinf(lengths)):
        lengths[doubtful] = np.hypot.reduce(rows[doubtful], axis=1)  # safe, but slow
    return lengths if A.ndim > 1 else lengths[0]


@lru_cache(maxsize=8)
def probes(n: int) -> Matrix:
    """A few columns P with PPᵀ ≈ I, so that the rows of AP are about as long as those of A."""
    return np.eye(n) if n <= SMALL else np.random.default_rng(0).standard_normal((n, 16)) / 4


def cholesky(gram: Matrix) -> Matrix | None:
    """The upper triangular R with RᵀR = gram, or None if rounding leaves none."""
    if len(gram) <= SMALL:
        return None if (found := lapack.dpotrf(gram.T, lower=1))[1] else found[0].T
    try:
        return np.asarray(np.linalg.cholesky(gram.T).T)  # LAPACK's own order saves a slow copy
    except np.linalg.LinAlgError:
        return None


def triangle(A: Matrix) -> Matrix:
    """The R of A = QR."""
    # Short sums gather less rounding, so first shrink each short run of rows to its own triangle.
    run = max(256, 16 * A.shape[1])
    if (n_runs := len(A) // run) > 1:
        triangles = np.linalg.qr(A[: n_runs * run].reshape(n_runs, run, -1), mode="r")
        A = np.concatenate([*triangles, A[n_runs * run :]])
    return np.asarray(np.linalg.qr(A, mode="r"))


def reflect(A: Matrix, column: Vector) -> Matrix:
    """A, overwritten by its image in the mirror that turns `column` ≥ 0 onto the first axis."""
    if length := norms(column):
        image = (unit := column / length) @ A
        scale = unit[1:, None] if np.ptp(unit) else unit[0]  # equal weights need no outer product
        np.subtract(scale * ((image + A[0]) / (1 + unit[0])), A[1:], out=A[1:])
        A[0] = image
    return A


def invert(R: Matrix) -> Matrix:
    """The inverse of an upper triangular matrix. A large one can only be multiplied by."""
    if not len(R):  # LAPACK would print an error
        return R
    return lapack.dtrtri(R.T, lower=1)[0].T if len(R) <= SMALL else _Inverse(R)  # type: ignore[return-value]


class _Inverse:
    """Substitution by halves, which costs far less than forming the inverse."""

    __array_ufunc__ = None  # makes NumPy hand `A @ self` to __rmatmul__

    def __init__(self, R: Matrix) -> None:
        self.shape, self.half = R.shape, (k := len(R) // 2)
        self.top, self.corner, self.bottom = invert(R[:k, :k]), R[:k, k:], invert(R[k:, k:])

    def __matmul__(self, A: Matrix) -> Matrix:
        lower = self.bottom @ A[self.half :]
        return np.concatenate([self.top @ (A[: self.half] - self.corner @ lower), lower])

    def __rmatmul__(self, A: Matrix) -> Matrix:
        left = A[..., : self.half] @ self.top
        return np.hstack([left, (A[..., self.half :] - left @ self.corner) @ self.bottom])


def svd(A: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """U, s and Vᵀ of a matrix that is not tall, perhaps without the singular values of zero.

    The eigenvectors of AAᵀ give the large values, and the rest of A is decomposed in its turn.
    This is faster than LAPACK's SVD, and a column 10¹⁰ times smaller than others is not drowned.
    """
    squares, axes = np.linalg.eigh(A @ A.T)
    large = squares > max(RESOLVED * squares.max(initial=0), 1e-280)
    U, s, others = axes[:, large], np.sqrt(squares[large]), axes[:, ~large]
    Vt, rest = (U / s).T @ A, others.T @ A
    if not (rest.any() and large.any()):
        return U, s, Vt
    leak = rest @ Vt.T  # what rounding has left there of the large directions
    U, others = U + others @ (leak / s), others - U @ (leak / s).T
    more_U, more_s, more_Vt = svd(rest - leak @ Vt)
    return np.hstack([U, others @ more_U]), np.append(s, more_s), np.vstack([Vt, more_Vt])
