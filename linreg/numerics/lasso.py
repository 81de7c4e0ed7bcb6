"""The lasso from the factor, by an active-set method.

Once we know which slopes are not zero, and their signs, the objective is an ordinary bowl whose
bottom one linear solve finds. So guess the signs, solve, and mend the guess until nothing is wrong.
"""

import numpy as np
from scipy.linalg import lapack, qr_delete
from sklearn.exceptions import ConvergenceWarning

from linreg._checks import Matrix, Vector, stop_if_extreme, warn
from linreg.numerics.basis import DOUBLE
from linreg.numerics.directions import find_directions
from linreg.numerics.exact import pair, two_sum
from linreg.numerics.factor import Factor, center
from linreg.numerics.iteration import drowns, iterate, lasso_from_gram, slide
from linreg.numerics.least_squares import MAX_ERROR, MAX_REFINEMENTS, Solution, pull_of
from linreg.numerics.linalg import EPSILON, SMALL, cholesky, invert, norms, triangle
from linreg.numerics.rows import Rows


def solve_lasso(rows: Rows, penalty: float, factor: Factor | None) -> Solution:
    """The θ of least cost, from the rows' factor if it is at hand."""
    if not factor and (found := iterate(rows, ridge=0, lasso=penalty)):
        return found[0]
    if rows.narrow and (thetas := lasso_from_gram(rows, np.array([penalty]))) is not None:
        return Solution(pair(thetas[:, 0]))
    return LassoPath(factor or center(rows)).solve(rows, penalty)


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
        self.C, self.y, self.active = C, y, ActiveSet(C, self.spread)
        self.pull, self.units = self.residuals @ C / self.spread, self.y_spread / self.spread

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
        """One column of slopes for each penalty, from the largest down."""
        thetas, last, rate = dict[float, Vector](), np.inf, 0 * self.pull
        for penalty in sorted(set(penalties), reverse=True):
            pull, fall = self.pull, last - penalty  # the last two pulls foretell the next
            self._minimize(penalty, pull + rate * fall if thetas else pull)
            thetas[penalty], last, rate = self.theta, penalty, (self.pull - pull) / fall
        return (self.units * [thetas[penalty] for penalty in penalties]).T

    def solve(self, rows: Rows, penalty: float) -> Solution:
        """Refined if rounding may have chosen a zero, or drowned a small term among large ones."""
        stop_if_extreme(rows, self.factor.lengths, powers_too=True)
        C, spread, limits, z = self.C, self.spread, np.minimum(penalty / self.ceilings, 2), None
        if len(C) >= len(spread) > SMALL and np.mean(np.abs(self.pull) > limits) > 0.6:
            # Most slopes would enter, so sliding may save factoring their columns.
            gram = (rounded := C.astype(np.float32)).T @ rounded
            rough = lambda v: (v / spread).astype(np.float32) @ gram / spread  # noqa: E731
            z = slide(self.pull, limits, lambda v: v / spread @ C.T @ C / spread, rough)
        z = self._minimize(penalty, self.pull) if z is None else z
        pivots = self.active.R.diagonal()[: len(self.active.members)] ** 2
        pivot = pivots.min(where=pivots > 1e-11, initial=1)  # a smaller one marks dependent columns
        left = (self.y - C @ (self.units * z)) / self.y_spread
        typical = rows.typical_y * rows.weight**0.5 / self.y_spread
        if drowns(typical, z, pivot, left @ left) or self.pull[(limits < 1e-10) & (z == 0)].any():
            return self._refined(rows, penalty)
        return Solution(pair(self.factor.with_intercept(self.units * z)))

    def _refined(self, rows: Rows, penalty: float) -> Solution:
        """Take the pull exactly from the rows, and trust the factor only with changes to it."""
        factor, first = self.factor, self.factor.basis.first
        theta = pair(factor.with_intercept(self.slopes(np.array([penalty]))[:, 0]))
        for _ in range(4 * MAX_REFINEMENTS):
            way = pull_of(rows, theta, ridge=0)[0]
            pull = (way[first:] - way[0] * factor.means[:-1]) / self.spread / self.y_spread
            aim = np.sign(self.theta) * (limits := penalty / self.ceilings)  # met, if to rounding
            self.pull, self.residuals[:] = np.where(np.isclose(pull, aim, 4e-15, 0), aim, pull), 0
            move = self._minimize(penalty, self.pull, base=self.pull)
            step = factor.with_intercept(self.units * move, share_of_y=0)
            step[:first] += way[0] / factor.weight
            used = np.append([True] * first, self.theta) != 0
            theta = two_sum(used * theta.high, used * (theta.low + step))
            error = np.abs(move / np.where(self.theta, self.theta, np.inf)).max()
            shut_out = (np.abs(pull) > 1.001 * limits)[self.theta == 0].any()
            if error <= (MAX_ERROR**2 if shut_out else MAX_ERROR):
                break
        return Solution(theta, digits=-np.log10(np.clip(error + shut_out, EPSILON, 1)))

    def _minimize(self, penalty: float, forecast: Vector, base: Vector | float = 0) -> Vector:
        """Let in the slopes pulled too hard, go to the bottom, and repeat until there are none."""
        active, moved, stalled, total = self.active, 0.0, np.inf, 0 * forecast
        thresholds = np.minimum(penalty / self.ceilings, 2)
        # `base` is an exact pull, which the residuals' own adds to. `refined` checks the result.
        floor, slack = (np.abs(base).max(), np.inf) if np.ndim(base) else (1e-16, 100)
        for count in range(1000 + 10 * len(thresholds)):
            signs, left = np.sign(self.theta), float(self.residuals @ self.residuals) ** 0.5 + floor
            # A long move blurs the pull. Allow for only a little of that: another move clears it.
            tolerance = 16 * EPSILON * (left + min(moved, slack * left))
            pull = self.pull if count else forecast  # which allows for the members' first move
            excess, members = np.where(signs, 0, np.abs(pull) - thresholds), active.members
            slope = np.abs((self.pull - signs * thresholds)[members]).max(initial=0)
            entering = (excess > 4 * min(tolerance, slope + 16 * EPSILON * left)).nonzero()[0]
            if count and slope <= tolerance and not entering.size:
                return total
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
            self.pull = base + self.residuals @ self.C / self.spread
            moved, total = np.abs(move).sum(), total + move
        warn("The lasso did not settle. Raise the penalty.", ConvergenceWarning)
        return total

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
        self.R = np.zeros((32, 32), order="F")  # with room to grow
        # Picking columns out of C is slow, so each that enters is kept as the next row of a copy.
        self._copy, self._filled, self._rows = np.empty(C.shape[::-1]), 0, np.full(len(spread), -1)

    def solve(self, vector: Vector, transposed: bool) -> Vector:
        """R⁻¹ or R⁻ᵀ times the vector."""
        return lapack.dtrtrs(self.R[:, : len(vector)], vector, 0, transposed, 0, len(self.R))[0]

    def times(self, move: Vector) -> Vector:
        """Z times a move of the members, past or present."""
        return np.bincount(self._rows + 1, move)[1:] @ self._copy[: self._filled]

    def add(self, entering: Vector) -> None:
        """Extend R by Cholesky's method."""
        old, end, start = len(self.members), len(self.members) + len(entering), self._filled
        if end > len(self.R):
            self.R = np.pad(self.R[:old, :old].T, (0, end * 3 // 2 - old)).T
        Z, new = self.C.T[entering] / self.spread[entering, None], self._rows[entering] < 0
        above = (self._copy[:start] @ Z.T)[self._rows[self.members]].T
        if old:
            by_rows = (self.solve(row, transposed=True) for row in above)
            above = above @ invert(self.R[:old, :old]) if len(Z) > 12 else np.array([*by_rows])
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
        self.R[:old, old:end], self.R[old:end, old:end] = above.T, R

    def refactor(self) -> None:
        """Make R afresh by QR, which is slower but tells nearly dependent columns apart."""
        Z, k = self._copy[self._rows[self.members]].T, len(self.members)
        self.R[:k, :k] = triangle(np.vstack([Z, 16 * EPSILON * np.eye(k)]))

    def drop(self, place: int) -> None:
        """Remove one member, and rotate the rows below it to make R triangular again."""
        if place < (end := len(self.members)) - 1:
            corner, Q = self.R[place:end, place:end], np.zeros((end - place,) * 2, order="F")
            delete = getattr(qr_delete, "__wrapped__", qr_delete)  # without its slow batching
            self.R[:place, place : end - 1] = self.R[:place, place + 1 : end]
            corner[:, :-1] = delete(Q, corner, 0, 1, "col", True, False)[1]
        self.members = np.concatenate([self.members[:place], self.members[place + 1 :]])
