"""The lasso from the factor, by an active-set method.

Once we know which slopes are not zero, and their signs, the objective is an ordinary bowl whose
bottom one linear solve finds. So guess the signs, solve, and mend the guess until nothing is wrong.
"""

import numpy as np
from scipy.linalg import lapack, qr_delete
from sklearn.exceptions import ConvergenceWarning

from linreg._checks import Matrix, Vector, warn
from linreg.numerics.basis import DOUBLE
from linreg.numerics.directions import find_directions
from linreg.numerics.exact import pair
from linreg.numerics.factor import GRAM_CONDITION, Factor, center
from linreg.numerics.iteration import iterate, slide
from linreg.numerics.least_squares import Solution
from linreg.numerics.linalg import EPSILON, SMALL, cholesky, invert, norms, triangle
from linreg.numerics.rows import MANY_COLUMNS, Rows


def solve_lasso(rows: Rows, penalty: float, factor: Factor | None) -> Solution:
    """The θ of least cost, from the rows' factor if it is at hand."""
    if not factor and (found := iterate(rows, ridge=0, lasso=penalty)):
        return found[0]
    path = LassoPath(factor := factor or center(rows))
    theta = pair(factor.with_intercept(slopes := path.slopes(np.array([penalty]))[:, 0]))
    # Rounding can drown a slope if the terms cancel, or if they dwarf both it and an ordinary y.
    terms = np.abs(slopes[slopes != 0] * path.spread[slopes != 0])
    least = max(terms.min(initial=np.inf), factor.typical_y * factor.weight**0.5)
    return Solution(theta, digits=0 if terms.sum() > 1e9 * min(least, path.y_spread) else np.inf)


class LassoPath:
    """Minimises ‖Zθ − y‖² / 2 + Σ tⱼ|θⱼ|, where y and the columns of Z have length 1.

    The thresholds t carry the units, so the objective stays the caller's. At the minimum, the
    residuals' pull on each slope, Zᵀ(y − Zθ), equals its threshold, or is less and the slope is 0.
    """

    def __init__(self, factor: Factor) -> None:
        basis, (C, y) = factor.basis, factor.centered
        self.factor, self.spread, self.y_spread = factor, factor.spread(DOUBLE), norms(y) or 1.0
        # The penalty at which a slope's threshold is 1, so that the slope must be zero.
        exponents = basis.slope_exponents + basis.y_exponent
        self.ceilings = np.ldexp(self.spread * self.y_spread / factor.weight, exponents)
        self.theta, self.residuals = np.zeros(len(self.spread)), y / self.y_spread
        self.C, self.active = C, ActiveSet(C, self.spread)
        self.pull = self.residuals @ C / self.spread

    def default_penalties(self) -> Vector:
        """From the least penalty that zeroes every slope, to one that frees them all."""
        factor, first, pull = self.factor, self.factor.basis.first, np.abs(self.pull)
        if not pull.any():
            return np.ones(1)
        lowest = 1e-3 * pull.max() * self.ceilings.min()
        if factor.n_rows > factor.basis.size:
            # Nearly parallel columns hold their news in a difference that pulls far more weakly.
            # So go on until the penalty moves the fit by much less than the noise does.
            directions, y = find_directions(factor, DOUBLE), factor.R[:, -1]
            theta = directions.W @ directions.coordinates(y)
            push = np.sign(theta)
            push[first:] *= np.nan_to_num(self.spread / self.ceilings)
            noise = np.maximum(norms(y - factor.R[:, :-1] @ theta) / self.y_spread, 1e-6)
            lowest = min(lowest, 0.03 * noise / norms(push @ directions.W))
        return np.geomspace(np.nanmax(pull * self.ceilings), lowest, num=100)

    def slopes(self, penalties: Vector) -> Matrix:
        """One column of slopes for each penalty."""
        C, spread, limits = self.C, self.spread, np.minimum(penalties[:, None] / self.ceilings, 2)
        n, failed = len(spread), True
        may_slide = len(C) >= n and limits.size > SMALL and (n < MANY_COLUMNS or len(limits) == 1)
        if limits.size * n < 16_000 and self.factor.condition < GRAM_CONDITION:
            found, failed = self._leap(limits, (Z := C / spread).T.dot(Z))
        elif may_slide and np.mean(np.abs(self.pull) > limits.min(axis=0)) > 0.6:
            # Most slopes would enter, so sliding may save factoring their columns.
            gram = (rounded := C.astype(np.float32)).T @ rounded
            rough = lambda v: (v / spread).astype(np.float32) @ gram / spread  # noqa: E731
            found, failed = slide(self.pull, limits, lambda v: v / spread @ C.T @ C / spread, rough)
        return (self.y_spread / spread * (self._follow(penalties) if failed else found)).T

    def _leap(self, limits: Matrix, gram: Matrix) -> tuple[Matrix, bool]:
        """As `slide`, for a few distinct columns: mend every sign at once, for every penalty."""
        theta, signs, eye = 0 * limits, 0 * limits, np.eye(len(gram))
        for _ in range(12 if limits.min() > 1e-12 else 0):  # or rounding would choose the signs
            entering = (np.abs(pull := self.pull - theta.dot(gram)) > limits + 64 * EPSILON) * pull
            last, signs = signs, np.where(signs, signs * (signs * theta > 0), np.sign(entering))
            if (signs == last).all():
                return theta, False
            system, aim = np.where(signs[..., None], gram, eye), self.pull - signs * limits
            theta = np.linalg.solve(system, (aim * signs**2)[..., None])[..., 0] * signs**2
        return theta, True

    def _follow(self, penalties: Vector) -> Matrix:
        """θ for each penalty, from the largest down. The last two solutions foretell the next."""
        negated, places = np.unique(-penalties, return_inverse=True)
        waiting, thetas, last, forecast = -negated[:, None], [], np.inf, self.pull
        while len(waiting):
            theta, pull, penalty = self.theta, self.pull, waiting[0, 0]
            self._minimize(np.minimum(penalty / self.ceilings, 2), forecast)
            # Until a sign changes, θ and the pull are straight lines in the penalty.
            signs, shares = np.sign(self.theta), (penalty - waiting) / (last - penalty)
            way, drift, count = self.theta - theta, self.pull - pull, 1
            if last < np.inf and (signs == np.sign(theta)).all():
                held = np.abs(self.pull + shares * drift) <= waiting / self.ceilings
                right = np.where(signs, (self.theta + shares * way) * signs > 0, held)
                count += np.logical_and.accumulate((right & (shares < 100))[1:].all(axis=1)).sum()
            thetas.extend(self.theta + shares[:count] * way)
            forecast = self.pull + np.minimum(shares[: count + 1].max(), 2) * drift
            waiting, last = waiting[count:], penalty
        return np.array(thetas)[places]

    def _minimize(self, thresholds: Vector, forecast: Vector) -> None:
        """Let in the slopes pulled too hard, go to the bottom, and repeat until there are none."""
        active, moved, stalled = self.active, 0.0, np.inf
        for count in range(1000 + 10 * len(thresholds)):
            signs, left = np.sign(self.theta), float(self.residuals @ self.residuals) ** 0.5 + 1e-16
            # A long move blurs the pull. Allow for only a little of that: another move clears it.
            tolerance = 16 * EPSILON * (left + min(moved, 100 * left))
            pull = self.pull if count else forecast  # which allows for the members' first move
            excess, members = np.where(signs, 0, np.abs(pull) - thresholds), active.members
            slope = np.abs((self.pull - signs * thresholds)[members]).max(initial=0)
            entering = (excess > 4 * min(tolerance, slope + 16 * EPSILON * left)).nonzero()[0]
            if count and slope <= tolerance and not entering.size:
                return
            if slope > max(stalled, tolerance):  # the last step fell short, so R is too rough
                active.refactor()
            if entering.size:
                room = max(min(32 + len(members), (self.factor.n_rows - len(members)) // 4), 4)
                entering = entering[(-excess[entering]).argsort()[:room]]
                signs[entering] = np.sign(pull[entering])
                active.add(entering)
            downhill = self.pull - signs * thresholds
            stalled = 1e-3 * np.abs(downhill[active.members]).max(initial=0)
            move = self._descend(signs, downhill)
            # The residuals are updated, not recomputed, so that large slopes cannot blur them.
            self.theta, self.residuals = self.theta + move, self.residuals - active.times(move)
            self.pull, moved = self.residuals @ self.C / self.spread, np.abs(move).sum()
        warn("The lasso did not settle. Raise the penalty.", ConvergenceWarning)

    def _descend(self, signs: Vector, downhill: Vector) -> Vector:
        """The move to the bottom of the bowl for these signs, dropping slopes that reach 0."""
        move = np.zeros(len(signs))
        while len(members := self.active.members):
            step = self.active.solve(self.active.solve(downhill[members], True), False)
            # How many times the step would take each slope to zero: countless, if it is there.
            distance = np.maximum((self.theta + move) * signs, 1e-150)[members]
            haste = (1e-40 - step * signs[members]) / distance
            share = 1 / max(most := haste.max(), 1)
            move[members] += share * step
            if not most >= 1:
                break
            downhill = downhill * (1 - share)
            for place in (haste >= min(most, 1e100)).nonzero()[0][::-1].tolist():
                move[members[place]] = -self.theta[members[place]]
                self.active.drop(place)
        return move


class ActiveSet:
    """Some columns of Z = C / spread, and the R with RᵀR = ZᵀZ for them."""

    def __init__(self, C: Matrix, spread: Vector) -> None:
        self.C, self.spread, self.members = C, spread, np.zeros(0, np.intp)
        self._R = np.zeros((32, 32), order="F")  # with room to grow
        # Picking columns out of C is slow, so each that enters is kept as the next row of a copy.
        self._copy, self._filled, self._rows = np.empty(C.shape[::-1]), 0, np.full(len(spread), -1)

    def solve(self, vector: Vector, transposed: bool) -> Vector:
        """R⁻¹ or R⁻ᵀ times the vector."""
        return lapack.dtrtrs(self._R[:, : len(vector)], vector, 0, transposed, 0, len(self._R))[0]

    def times(self, move: Vector) -> Vector:
        """Z times a move of the members, past or present."""
        return np.bincount(self._rows + 1, move)[1:] @ self._copy[: self._filled]

    def add(self, entering: Vector) -> None:
        """Extend R by Cholesky's method."""
        old, end, start = len(self.members), len(self.members) + len(entering), self._filled
        if end > len(self._R):
            self._R = np.pad(self._R[:old, :old].T, (0, end * 3 // 2 - old)).T
        Z, new = self.C.T[entering] / self.spread[entering, None], self._rows[entering] < 0
        above = (self._copy[:start] @ Z.T)[self._rows[self.members]].T
        if old and len(Z) > 12:
            above = above @ invert(self._R[:old, :old])
        elif old:
            above = np.array([self.solve(row, transposed=True) for row in above])
        self.members = np.concatenate([self.members, entering])
        self._filled += int(np.count_nonzero(new))
        self._copy[start : self._filled] = Z[new]
        self._rows[entering[new]] = np.arange(start, self._filled)
        # A trace of curvature makes R exist even for dependent columns. It turns a flat direction
        # into a long step, which ends where some slope reaches zero.
        gram = Z @ Z.T - above @ above.T
        if (R := cholesky(gram)) is None or R.diagonal().min() < 1e-4:
            np.fill_diagonal(gram, np.abs(gram.diagonal()) + 1e-12)
            if (R := cholesky(gram)) is None:
                return self.refactor()
        self._R[:old, old:end], self._R[old:end, old:end] = above.T, R

    def refactor(self) -> None:
        """Make R afresh by QR, which is slower but tells nearly dependent columns apart."""
        Z, k = self._copy[self._rows[self.members]].T, len(self.members)
        self._R[:k, :k] = triangle(np.vstack([Z, 16 * EPSILON * np.eye(k)]))

    def drop(self, place: int) -> None:
        """Remove one member, and rotate the rows below it to make R triangular again."""
        if place < (end := len(self.members)) - 1:
            corner, Q = self._R[place:end, place:end], np.zeros((end - place,) * 2, order="F")
            delete = getattr(qr_delete, "__wrapped__", qr_delete)  # without its slow batching
            self._R[:place, place : end - 1] = self._R[:place, place + 1 : end]
            corner[:, :-1] = delete(Q, corner, 0, 1, "col", True, False)[1]
        self.members = np.concatenate([self.members[:place], self.members[place + 1 :]])
