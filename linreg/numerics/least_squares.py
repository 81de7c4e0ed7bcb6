"""The direct solution: solve from the factor, estimate the error, and refine if need be."""

from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from linreg._checks import Matrix, Vector
from linreg.numerics.directions import Directions
from linreg.numerics.exact import Pair, add, multiply, pair, split, total
from linreg.numerics.factor import Factor
from linreg.numerics.linalg import EPSILON, norms, probes
from linreg.numerics.rows import Rows

CHEAP_VALUES = 20_000  # a table this small is refined to the last digit
MAX_ERROR = 1e-10  # a larger one only if a coefficient's relative error may exceed this
MAX_COST_ERROR = 1e-8  # or that of the least cost, and so of the standard errors, this
MAX_REFINEMENTS = 10
PAIR_ROUNDING = 1e-27  # what `_exactly` cannot see
HALF = 26  # two numbers of 26 bits multiply without rounding


@dataclass(frozen=True)
class Solution:
    """A fit, in the units of the basis."""

    theta: Pair  # for the shifted columns
    squared_error: float = np.nan  # the sum of the squared residuals, where it is needed
    digits: float = np.inf  # a cautious count for the worst parameter, where it is estimated
    refinements: int = 0


def solve(factor: Factor, directions: Directions, rows: Rows | None, penalty: float) -> Solution:
    """The θ of least cost. Without the rows it cannot be refined.

    For ridge, `factor` must already hold the rows that stand for the `penalty`.
    """
    W, A, y = directions.W, factor.R[:, :-1], factor.R[:, -1]
    start = W @ directions.coordinates(y)
    start += W @ directions.coordinates(y - A @ start)  # multiplying by an inverse is sloppy
    theta, squared_error = pair(start), float(np.square(y - A @ start).sum())
    forecast = _Forecast(factor, W, start, squared_error)
    goal = EPSILON if factor.n_rows * (factor.basis.size + 1) <= CHEAP_VALUES else MAX_ERROR
    error, allowed = forecast.error, forecast.allowed(goal, start)
    last_length, count = np.inf, 0
    cost_is_good = penalty or forecast.cost_error <= MAX_COST_ERROR * squared_error
    done = goal == MAX_ERROR and cost_is_good and (error <= allowed).all()
    while rows and not done and count < MAX_REFINEMENTS:  # Newton steps, from the rows
        plain = cost_is_good and (forecast.plain_error <= allowed / 2).all()
        share = 1 if plain else min((allowed / 2 / np.maximum(forecast.error, 1e-300)).min(), 0.5)
        way, before = _downhill(factor, rows, theta, penalty, share)
        if not (length := float(norms(step := way @ W))) < last_length:  # nothing to gain
            break
        theta, squared_error = add(theta, pair(W @ step)), max(before - length**2, 0)
        error = forecast.sensitivity * (length * min(forecast.shrinkage, 1))
        allowed, last_length, count = forecast.allowed(goal, theta.high), length, count + 1
        done = (error <= allowed / 2).all()
    return Solution(theta, squared_error, forecast.digits(error, theta.high), count)


class _Forecast:
    """The errors to expect in the unshifted parameters, by first-order perturbation theory.

    Rounding acts like a small change in y, which W passes on to θ, and like a small error in the
    gradient, which the inverse curvature WWᵀ magnifies.
    """

    def __init__(self, factor: Factor, W: Matrix, theta: Vector, squared_error: float) -> None:
        self.factor, basis, lengths, unit = factor, factor.basis, factor.lengths, factor.rounding
        # The size of what cancels in a residual. Its terms' errors add up like a random walk.
        self.size = 2 * np.hypot(norms(lengths[:-1] * theta), lengths[-1])
        self.sensitivity = norms(basis.unshift(W @ probes(W.shape[1])), axis=1)
        spill = (probes(basis.size).T * lengths[:-1]) @ W
        magnification = norms(basis.unshift(W @ spill.T), axis=1)
        in_y, in_sums = self.sensitivity * self.size, magnification * squared_error**0.5
        self.error = unit * (in_y + (magnification * self.size if factor.squared else in_sums))
        # A step in plain float64 rounds each residual, but its long sums hold nothing larger.
        self.plain_error = EPSILON / 2 * in_y + unit * in_sums
        self.cost_error = unit * self.size**2 if factor.squared else 0.0
        self.floor = PAIR_ROUNDING * in_y
        # The share of a correction that is itself in error.
        self.shrinkage = unit * np.vdot(spill, spill) ** (1 if factor.squared else 0.5)

    def allowed(self, goal: float, theta: Vector) -> Vector:
        """The error that meets the goal. An exact 0, which an empty column gets, has none."""
        return np.where(sizes := self.factor.basis.sizes(theta), goal * sizes + self.floor, np.inf)

    def digits(self, error: Vector, theta: Vector) -> float:
        # Pass over an error that moves the fit by far less than y's own rounding. A parameter that
        # may be zero has no digits to count, so its error need only be small.
        sizes, error = self.factor.basis.sizes(theta), error + self.floor
        harmless = np.where(sizes <= 10 * error, MAX_ERROR, EPSILON / 100) * self.factor.typical
        relative = (error / np.maximum(sizes, error))[error > harmless]
        return -np.log10(relative.max(initial=EPSILON))


def _downhill(factor: Factor, rows: Rows, theta: Pair, penalty: float, share: float) -> tuple:
    """Aᵀ(y − Aθ) − λθ, with at most this share of float64's error, and ‖y − Aθ‖²."""
    basis, first, offset = rows.basis, rows.basis.first, rows.basis.block_offset
    w = np.ones(1) if rows.weights is None else rows.weights[rows.weights > 0]
    if quick := basis.plain and share < 1:  # bound the lengths before the shift and the weights
        lengths = (factor.lengths + np.abs(offset) * factor.weight**0.5) / w.min() ** 0.5
        blur = 4 * 2.0**-HALF * (len(rows) * w.max()) ** 0.5 * lengths
        quick = (blur <= share * factor.lengths)[factor.lengths > 0].all()
    high, low = basis.unshift_exactly(theta) if quick else theta
    mix = Pair(np.append(-high, 1), np.append(-low, 0))
    work = partial(_quickly, lengths=lengths) if quick else _exactly if share < 1 else _plainly
    parts, squares = zip(*rows.map(partial(work, mix=mix), copies=1 + (share < 1)), strict=True)
    high, low = (part[:-1] for part in reduce(add, parts))
    if penalty:
        slopes = Pair(*(np.ldexp(part[first:], -basis.slope_exponents) for part in theta))
        pull = np.ldexp(multiply(slopes, pair(np.array(penalty))), -basis.slope_exponents)
        high[first:], low[first:] = high[first:] - pull[0], low[first:] - pull[1]
    return (way := high + low) - (offset[:-1] * way[0] if quick else 0), sum(squares)


def _plainly(block: Rows, mix: Pair) -> tuple[Pair, float]:
    """Aᵀr and rᵀr for the residuals r = A × mix."""
    residuals = (A := block.columns()) @ mix.high
    twice = np.array([residuals] * 2)  # BLAS adds up a matrix product in shorter, safer runs
    return pair(twice.dot(A)[0]), float(residuals @ residuals)


def _exactly(block: Rows, mix: Pair) -> tuple[Pair, float]:
    """The same, to about 27 digits."""
    A = block.basis.exact_columns(block.X, block.y)
    residuals = total(multiply(A, mix), axis=1)
    weighted = residuals if block.weights is None else multiply(residuals, pair(block.weights))
    terms = multiply(Pair(A.high.T, A.low.T), weighted)
    return total(terms, axis=1), float(residuals.high @ weighted.high)


def _quickly(block: Rows, mix: Pair, lengths: Vector) -> tuple[Pair, float]:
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
