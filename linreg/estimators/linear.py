"""Least squares, solved directly or by descent."""

from copy import copy, deepcopy
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache, partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from linreg._checks import MAX_VALUES
from linreg.estimators._base import Weights
from linreg.estimators.inference import Inference
from linreg.numerics.descent import Descent
from linreg.numerics.directions import find_directions
from linreg.numerics.factor import Factor, factorize, factorize_stably, merge
from linreg.numerics.iteration import iterate
from linreg.numerics.least_squares import Solution, solve
from linreg.numerics.rows import Rows
from linreg.polynomial import polynomial_terms


@dataclass(eq=False, repr=False)
class LinearRegression(Inference):
    """Least squares on raw features, in any units, with standard errors.

    Parameters
    ----------
    solver : {"auto", "gd", "sgd"}
        A direct solution, gradient descent or mini-batch descent. Both descents work on
        z-scores inside, so they need no scaling or tuning.
    degree : int
        Fit every product of up to this many features, in the order of `polynomial_terms`.
    fit_intercept : bool
    learning_rate : float, optional
        α for the z-scores; for "sgd", at the start. By default the curvature sets it.
    momentum : float
        β in v ← βv + ∇J, θ ← θ − αv. At least 0 and below 1.
    batch_size : int, optional
        The most rows in a mini-batch. The default is √m, and at least 32.
    max_iter : int, optional
        The most steps of "gd" (default 100,000) or epochs of "sgd" (default 1,000).
    tol : float, optional
        "gd" stops this close to each best coefficient, relative to its size (default 1e-10).
        "sgd" stops this close to the least cost, relative to that cost (default 1e-5 to
        1e-6, the smaller for more rows).
    random_state : int, RandomState, Generator or None
        The seed with which "sgd" shuffles the rows.

    Attributes
    ----------
    coef_ : array with one entry to a feature, or to a polynomial term
    intercept_ : float
    cost_history_ : array
        J at the start and after each step of "gd" or epoch of "sgd". For "auto", the final J.
    n_iter_ : int
        The steps or epochs taken. For "auto", 1 plus the steps of refinement.
    learning_rate_ : float or None
        The α that a descent started with.

    Examples
    --------
    >>> model = LinearRegression(degree=2).fit([[0], [1], [2], [3]], [1, 6, 17, 34])
    >>> model.intercept_, model.coef_
    (1.0, array([2., 3.]))
    """

    solver: str = "auto"
    degree: int = 1
    fit_intercept: bool = True
    _: KW_ONLY
    learning_rate: float | None = None
    momentum: float = 0.0
    batch_size: int | None = None
    max_iter: int | None = None
    tol: float | None = None
    random_state: Any = 0

    def partial_fit(self, X: ArrayLike, y: ArrayLike, sample_weight: Weights = None) -> Self:
        """Add these rows to all that the model has seen, in memory that does not grow.

        The result is the direct solution for all those rows, whatever ``solver`` is. It cannot be
        refined, so an `AccuracyWarning` says if a coefficient may have under nine correct digits.

        Examples
        --------
        >>> model = LinearRegression().partial_fit([[0], [1]], [0, 1])
        >>> model.partial_fit([[2]], [5]).coef_.round(9)
        array([2.5])
        """
        afresh = not hasattr(self, "_solution")
        read = self._first_rows if afresh else self._rows
        return self._attempt(lambda rows: self._add(rows, afresh), read, X, y, sample_weight)

    def _fit(self, rows: Rows) -> None:
        self._weighted, views = rows.weights is not None, self._views(rows)
        direct, factor_size = self.solver == "auto", rows.basis.size * min(rows.X.shape)
        if direct and factor_size <= MAX_VALUES and (found := iterate(rows, 0, 0, self._precision)):
            # Only inference will need the factor, and by then the caller may have changed y.
            self._factors = [_Postponed(factorize, view) for view in deepcopy(views)]  # type: ignore[misc]
            self._directions = _Postponed(find_directions, self._factors[0], self._precision)  # type: ignore[assignment]
            self._warn_of_dependence(*found[1:])
            return self._keep_direct(found[0], rows.weight)
        solution = self._solve(list(map(factorize, views)), rows)
        return self._keep_direct(solution, rows.weight) if direct else self._descend(solution, rows)

    def _add(self, rows: Rows, afresh: bool) -> None:
        if (rows.basis.degree, rows.basis.first) != (self.degree, self.fit_intercept):
            raise ValueError("degree or fit_intercept has changed. Start again with a new model.")
        if not afresh and self.degree > 1:  # a wide table's factor grows, until it is square
            polynomial_terms(self.n_features_in_, self.degree, n_rows=len(self._factors[0].R))
        self._weighted = rows.weights is not None or (not afresh and self._weighted)
        earlier = [] if afresh else self._factors
        views = [replace(rows, basis=factor.basis) for factor in earlier] or self._views(rows)
        factors = list(map(factorize_stably, views))
        solution = self._solve(list(map(merge, earlier, factors)) or factors, rows=None)
        advice = "partial_fit cannot refine it; fit, on all the rows, can."
        self._keep_direct(solution, self._factors[0].weight, advice)

    def _views(self, rows: Rows) -> list[Rows]:
        """The rows, and again with an intercept if they have none: columns may add up to one."""
        ones = [] if self.fit_intercept else [self._new_rows(rows.X, rows.y, rows.weights, True)]
        return [rows, *ones]

    def _solve(self, factors: list[Factor], rows: Rows | None) -> Solution:
        self._factors, self._directions = factors, find_directions(factors[0], self._precision)
        solution = solve(factors[0], self._directions, rows, penalty=0)
        self._warn_of_dependence(self._directions.constant, self._directions.undetermined)
        return solution

    def _descend(self, bottom: Solution, rows: Rows) -> None:
        factor, sgd = self._factors[0], self.solver == "sgd"
        run = Descent(factor, self._directions, bottom, how=self)
        # 0.01 / m of the cost is a tenth of a standard error, or less, in every coefficient.
        most, tol = (1000, max(1e-6, 0.01 / max(factor.n_rows, 1000))) if sgd else (100_000, 1e-10)
        tol = tol if self.tol is None else self.tol
        self._keep(run.follow(rows, self.max_iter or most, tol, cost_tol=sgd * tol))
        self.cost_history_ = np.ldexp(run.costs, 2 * self._basis.y_exponent)
        self.n_iter_, self.learning_rate_ = len(run.costs) - 1, run.rate

    def _keep_direct(self, solution: Solution, weight: float, *advice: str) -> None:
        self._keep(solution, *advice)
        cost = solution.squared_error / (2 * weight)
        self.cost_history_ = np.ldexp([cost], 2 * self._basis.y_exponent)
        self.n_iter_, self.learning_rate_ = 1 + solution.refinements, None


class _Postponed:
    """Stands in for the result of a call, which is made when the result is first looked at."""

    def __init__(self, function: Any, *arguments: Any) -> None:
        self._result = cache(partial(function, *arguments))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._result(), name)

    def __reduce__(self) -> tuple:
        return copy, (self._result(),)  # a pickle holds the result, and not the arguments
