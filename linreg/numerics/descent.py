"""Batch and mini-batch gradient descent on z-scores.

A walk is recorded as its gap to the bottom of the bowl, which the direct solution supplies. The
steps are those of the textbook, but the gap keeps a small slope's digits beside a huge one's,
and it shows when the walk has arrived, which a small step does not.
"""

import math
from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from linreg._checks import RUNAWAY, DivergenceWarning, Vector, warn
from linreg.numerics.directions import Directions
from linreg.numerics.exact import two_sum
from linreg.numerics.factor import Factor
from linreg.numerics.least_squares import Solution
from linreg.numerics.linalg import triangle
from linreg.numerics.rows import Rows


class Descent:
    """A walk in the z-scores' slopes; centring settles the intercept. `how` has the settings."""

    def __init__(self, factor: Factor, directions: Directions, bottom: Solution, how: Any) -> None:
        self.factor, self.bottom, first = factor, bottom, factor.basis.first
        self.how, self.rate, self.momentum = how, how.learning_rate, how.momentum
        spread = np.where(directions.constant, np.inf, factor.centered_lengths[first:-1])
        self.Z, self.std = factor.centered[0] / spread, spread / math.sqrt(factor.weight)
        self.start = -bottom.theta.high[first:] * np.where(directions.constant, 0, self.std)
        rank = directions.W.shape[1] - first
        curvatures = np.linalg.svd(self.Z, compute_uv=False)[:rank] ** 2 if rank else np.ones(1)
        self.steepest, self.flattest = float(curvatures[0]), float(curvatures[-1])

    def _epochs(self, rows: Rows, size: int | None, seed: Any) -> Iterator[Vector]:
        """After each epoch of mini-batches, an average of the steps that favours recent epochs."""
        n_batches = math.ceil(len(rows) / (size or max(32, math.isqrt(len(rows)))))
        if n_batches == 1:  # there is no noise to calm, and the factor stands in for the rows
            yield from self._steps(lambda gap: self.Z @ gap @ self.Z, 1 / self.steepest, decay=0)
        first, means, weight = rows.basis.first, self.factor.means[:-1], rows.weight / n_batches

        def steepness_of(block: Rows) -> Vector:
            A = block.columns()
            return np.square(A[:, first:-1] - A[:, :1] * means) @ self.std**-2 / weight

        # One far-out row would make its batch so steep that every step had to be tiny.
        # So such rows leave their batches, and take a small part in all of them instead.
        steepness = np.concatenate(list(rows.map(steepness_of)))
        far = steepness > max(self.steepest / 4, 4 * steepness.mean())
        shared = triangle(rows[far].columns()) / n_batches**0.5
        # The rows are dealt into batches once. Each epoch visits the batches in a new order.
        rng = seed if isinstance(seed, np.random.Generator) else check_random_state(seed)
        dealt = np.array_split(rng.permutation(len(rows)), n_batches)
        batches = [rows[batch[~far[batch]]].columns(keep_sparse=True) for batch in dealt]
        visits = (batches[k] for _ in count() for k in rng.permutation(n_batches))

        def gradient(gap: Vector) -> Vector:
            mix = np.append(self.bottom.theta.high + self._in_basis(gap), -1)
            total = (A := next(visits)) @ mix @ A + shared @ mix @ shared
            return (total[first:-1] - total[0] * means) / (weight * self.std)

        safe_rate = (1 - self.momentum) / (self.steepest + steepness[~far].max())
        steps = self._steps(gradient, safe_rate, decay=self.flattest / (4 * (1 - self.momentum)))
        average = self.start
        for epoch in count():
            mean = sum(islice(steps, n_batches)) / n_batches
            yield (average := average + (mean - average) * 4 / (4 + epoch))

    def follow(self, rows: Rows, most: int, tol: float, cost_tol: float) -> Solution:
        """Where the walk arrives, ends or starts to run away. It leaves its `costs` behind."""
        basis, least = self.factor.basis, self.bottom.squared_error / (2 * self.factor.weight)
        floor = self.factor.typical * (1 if cost_tol else 1e-3)  # for a parameter near zero
        allowed = tol * np.maximum(basis.sizes(self.bottom.theta.high), floor)
        gap, self.costs = self.start, [least + np.square(self.Z @ self.start).sum() / 2]
        size = self.how.batch_size if self.how.solver == "sgd" else len(rows)
        for following in islice(self._epochs(rows, size, self.how.random_state), most):
            if not (excess := np.square(self.Z @ following).sum() / 2) <= RUNAWAY * self.costs[0]:
                message = f"The descent diverges with learning_rate={self.rate:g}."
                warn(f"{message} Lower it, or leave it as None for a safe one.", DivergenceWarning)
                break
            self.costs.append(least + excess)
            errors = np.abs(basis.unshift(self._in_basis(gap := following)))
            if excess <= cost_tol * least or (errors <= allowed).all():
                break
        else:
            warn(
                f"solver={self.how.solver!r} stopped short of the minimum at max_iter={most}. "
                f"The z-scores have condition number {self.steepest / self.flattest:.3g}. "
                'Raise max_iter, or use solver="auto".',
                ConvergenceWarning,
            )
        theta = two_sum(self.bottom.theta.high, self.bottom.theta.low + self._in_basis(gap))
        return Solution(theta, 2 * self.factor.weight * self.costs[-1], self.bottom.digits)

    def _steps(self, gradient: Callable, safe_rate: float, decay: float) -> Iterator[Vector]:
        """The gap after each step of v ← βv + ∇J, θ ← θ − αv, with α falling as time passes."""
        self.rate = rate = self.rate or safe_rate
        gap, velocity = self.start, np.zeros_like(self.start)
        for t in count():
            velocity = self.momentum * velocity + gradient(gap)
            yield (gap := gap - rate / (1 + decay * rate * t) * velocity)

    def _in_basis(self, gap: Vector) -> Vector:
        return self.factor.with_intercept(gap / self.std, share_of_y=0)
