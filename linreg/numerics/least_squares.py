"""The direct solution: solve from the factor, estimate the error, and refine if need be."""

import math
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from linreg._checks import Matrix, Vector, stop_if_lost
from linreg.numerics.directions import Directions
from linreg.numerics.exact import Pair, multiply, pair, split, total, two_sum
from linreg.numerics.factor import Factor
from linreg.numerics.linalg import EPSILON, SMALL, norms, probes
from linreg.numerics.rows import Rows

CHEAP_VALUES = 20_000  # a table this small is refined to the last digit
MAX_ERROR = 1e-10  # a larger one only if a coefficient's relative error may exceed this
MAX_COST_ERROR = 1e-8  # or that of the least cost, and so of the standard errors, this
MAX_REFINEMENTS = 10
PAIR_ROUNDING = 1e-27  # what `_exactly` cannot see
HALF = 26  # two numbers of 26 bits multiply without rounding
# The share of float64's rounding that is left in the 64 bits of x86's long double, if it is here.
EXTENDED = 2.0**-11 if np.finfo(np.longdouble).nmant == 63 else 1.0


class Solution(NamedTuple):
    """A fit, in the units of the basis."""

    theta: Pair  # for the shifted columns
    squared_error: float = np.nan  # the sum of the squared residuals, where it is needed
    digits: float = np.inf  # a cautious count for the worst parameter, where it is estimated
    refinements: int = 0


def solve(factor: Factor, directions: Directions, rows: Rows | None, penalty: float) -> Solution:
    """The θ of least cost. Without the rows it cannot be refined.

    For ridge, `factor` must already hold the rows that stand for the `penalty`.
    """
    W, A, y, basis = directions.W, factor.R[:, :-1], factor.R[:, -1], factor.basis
    start, y_norm = W @ directions.coordinates(y), factor.lengths[-1]
    cheap, gain = factor.n_rows * (basis.size + 1) <= CHEAP_VALUES, factor.condition / basis.size
    # Most small tables are so tame that one step in long double leaves every digit right.
    if rows and cheap and basis.size <= SMALL and gain < 100 and y_norm < 1e3 * abs(y[-1]):
        # Its rounding acts like this change in y, counted in last places of float64.
        blur = EXTENDED * gain * y_norm * factor.rounding / 1e-15
        if not np.count_nonzero(blur * norms(basis.unshift(W), axis=1) > basis.sizes(start)):
            way, cost = pull_of(rows, pair(start), penalty, np.longdouble)
            return Solution(two_sum(start, W.dot(way.dot(W))), cost, refinements=1)
    start += W @ directions.coordinates(y - A @ start)  # multiplying by an inverse is sloppy
    theta, squared_error = pair(start), float((residuals := y - A.dot(start)).dot(residuals))
    forecast = _Forecast(factor, W, start, squared_error, penalty)
    goal, error, last_length = EPSILON if cheap else MAX_ERROR, forecast.error, np.inf
    for count in range(MAX_REFINEMENTS + 1):  # Newton steps, from the rows
        sizes = basis.sizes(theta.high)
        allowed = np.where(sizes, goal * sizes + forecast.floor, np.inf)  # an exact 0 has no error
        may_stop = count or (forecast.cost_is_good and not cheap)
        if not rows or count == MAX_REFINEMENTS or (may_stop and (error <= allowed).all()):
            break
        way, before = _downhill(rows, theta, penalty, forecast, allowed / 2)
        if not (length := float(norms(step := way @ W))) < last_length:  # nothing to gain
            break
        theta, last_length = two_sum(theta.high, theta.low + W @ step), length
        squared_error = max(before - length * length, 0)
        error = forecast.sensitivity * (2 * length * min(forecast.shrinkage, 1))
    # A penalty that is lost in the rounding of dependent columns cannot choose among them.
    dependent = (directions.undetermined & ~directions.constant).any()
    digits = 0 if penalty and dependent else forecast.digits(error + forecast.floor, sizes)
    stop_if_lost(rows, factor.lengths, dependent or digits < 9)
    return Solution(theta, squared_error, digits, count)


class _Forecast:
    """The errors to expect in the unshifted parameters, by first-order perturbation theory.

    Rounding acts like a small change in y, which W passes on to θ, and like a small error in the
    gradient, which the inverse curvature WWᵀ magnifies.
    """

    def __init__(self, factor: Factor, W: Matrix, theta: Vector, cost: float, ridge: float) -> None:
        self.factor, basis, lengths, unit = factor, factor.basis, factor.lengths, factor.rounding
        # The size of what cancels in a residual. Its terms' errors add up like a random walk.
        size = 2 * math.hypot(norms(lengths[:-1] * theta), lengths[-1])
        self.sensitivity = norms(basis.unshift(W @ probes(W.shape[1])), axis=1)
        spill = (probes(basis.size).T * lengths[:-1]) @ W
        magnification = norms(basis.unshift(W @ spill.T), axis=1)
        in_y, in_sums = self.sensitivity * size, magnification * cost**0.5
        self.error = unit * (in_y + (magnification * size if factor.squared else in_sums))
        # A step in plain float64 rounds each residual, but its long sums hold nothing larger.
        self.plain_error = EPSILON / 2 * in_y + unit * in_sums
        self.cost_is_good = ridge or unit * size * size * factor.squared <= MAX_COST_ERROR * cost
        self.floor = PAIR_ROUNDING * in_y
        # The share of a correction that is itself in error.
        self.shrinkage = unit * np.vdot(spill, spill) ** (1 if factor.squared else 0.5)

    def digits(self, error: Vector, sizes: Vector) -> float:
        # Pass over an error that moves the fit by far less than y's own rounding. A parameter that
        # may be zero has no digits to count, so its error need only be small.
        harmless = np.where(sizes <= 10 * error, MAX_ERROR, EPSILON / 100) * self.factor.typical
        relative = (error / np.maximum(sizes, error))[error > harmless]
        return -np.log10(relative.max(initial=EPSILON))


def _downhill(rows: Rows, theta: Pair, penalty: float, forecast: _Forecast, room: Vector) -> tuple:
    """`pull_of`, in the cheapest arithmetic whose error θ has room for."""
    factor, basis = forecast.factor, rows.basis
    if forecast.cost_is_good and (forecast.plain_error <= room).all():
        return pull_of(rows, theta, penalty, float)
    if basis.plain:  # bound the lengths before the shift and the weights
        w = np.ones(1) if rows.weights is None else rows.weights[rows.weights > 0]
        lengths = (factor.lengths + abs(basis.block_offset) * factor.weight**0.5) / w.min() ** 0.5
        blur = 4 * 2.0**-HALF * (len(rows) * w.max()) ** 0.5 * lengths
        share = min((room / (forecast.error + 1e-300)).min(), 0.5)
        if (blur <= share * factor.lengths)[factor.lengths > 0].all():
            at, work = basis.unshift_exactly(theta), partial(_quickly, lengths)
            way, squares = pull_of(rows, at, penalty, work=work)
            return way - basis.block_offset[:-1] * way[0], squares
    return pull_of(rows, theta, penalty)


def _plainly(kind: type, block: Rows, mix: Pair) -> tuple[Pair, float]:
    """Aᵀr and rᵀr for the residuals r = A × mix. Sums over short runs gather less rounding."""
    A = block.A if kind is float else block.columns(kind=kind)
    residuals, runs = A.dot(np.add(*mix, dtype=kind)), range(0, len(A), 512)
    sums = reduce(np.add, (residuals[i : i + 512].dot(A[i : i + 512]) for i in runs))
    return pair(sums), float(residuals.dot(residuals))


def _exactly(block: Rows, mix: Pair) -> tuple[Pair, float]:
    """The same, to about 27 digits."""
    A = block.basis.exact_columns(block.X, block.y)
    residuals = total(multiply(A, mix), axis=1)
    weighted = residuals if block.weights is None else multiply(residuals, pair(block.weights))
    terms = multiply(Pair(A.high.T, A.low.T), weighted)
    return total(terms, axis=1), float(residuals.high @ weighted.high)


def _quickly(lengths: Vector, block: Rows, mix: Pair) -> tuple[Pair, float]:
    """The same for unshifted columns, to about 20 digits, at a fraction of the cost.

    Each vector is cut in two at 2⁻²⁶ of its length. No dot product exceeds the product of the
    lengths, so those between leading parts are exact, and the others are small.
    """
    A, units = block.basis.unshifted_columns(block.X, block.y), np.ldexp(1.0, np.frexp(lengths)[1])
    A_leading, A_rest = split(np.multiply(A, 1 / units, out=A), 0.5, HALF, out=A)
    leading, rest = split(scaled := units * mix.high, units @ np.abs(mix.high), HALF)
    residuals = Pair(A_leading @ leading, A_leading @ (rest + units * mix.low) + A_rest @ scaled)
    high, low = residuals if block.weights is None else multiply(residuals, pair(block.weights))
    leading = split(weighted := high + low, np.sqrt(weighted @ weighted), HALF).high
    sums = leading.dot(A_leading), (high - leading + low).dot(A_leading) + weighted.dot(A_rest)
    return Pair(*(units * sums)), float((residuals.high + residuals.low) @ weighted)


def pull_of(rows: Rows, theta: Pair, ridge: float, kind: Any = None, work: Any = _exactly) -> tuple:
    """Aᵀ(y − Aθ) − λθ and ‖y − Aθ‖², in one `kind` of float or else by `work` on each block."""
    mix = Pair(np.concatenate([-theta.high, [1.0]]), np.concatenate([-theta.low, [0.0]]))
    work = partial(_plainly, kind) if kind else work
    parts, squares = zip(*rows.map(partial(work, mix=mix)), strict=True)
    sums = np.array(total(Pair(*np.swapaxes(parts, 0, 1))) if parts[1:] else parts[0])
    if ridge:
        first, powers = rows.basis.first, -rows.basis.slope_exponents
        slopes = np.ldexp(np.array(theta, kind)[:, first:], powers)
        pull = slopes * ridge if kind else multiply(Pair(*slopes), pair(np.array(ridge)))
        sums[:, first:-1] -= np.ldexp(pull, powers)
    return (sums[0, :-1] + sums[1, :-1]).astype(float), sum(squares)
