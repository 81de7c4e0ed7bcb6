"""Ridge and lasso, with a given penalty or one chosen by cross-validation.

The penalty is on the coefficients in the caller's units, so standardise the features first if
they should all be treated alike. The intercept is never penalised.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv

from linreg._checks.values import Vector, as_penalties
from linreg.estimators._base import LinearModel
from linreg.numerics.directions import find_directions
from linreg.numerics.factor import Factor, center, factorize, merge
from linreg.numerics.lasso import LassoPath, solve_lasso
from linreg.numerics.least_squares import Solution, solve
from linreg.numerics.ridge import RidgePath, solve_ridge
from linreg.numerics.rows import Rows


class _Penalized(LinearModel):
    _solve: Callable[[Rows, float, Factor | None], Solution]
    penalty: float

    def _fit(self, rows: Rows) -> None:
        self._fit_with(rows, float(self.penalty), None)

    def _fit_with(self, rows: Rows, penalty: float, factor: Factor | None) -> None:
        if penalty > 0:
            return self._keep(self._solve(rows, penalty, factor))
        directions = find_directions(factor := factorize(rows), self._precision)
        self._keep(solve(factor, directions, rows, penalty))
        self._warn_of_dependence(directions.constant, directions.undetermined)


class _CrossValidated(_Penalized):
    _path: type[RidgePath] | type[LassoPath]
    _factor: Callable[[Rows], Factor] = staticmethod(factorize)
    penalties: ArrayLike | None
    cv: Any

    def _fit(self, rows: Rows) -> None:
        given = None if self.penalties is None else as_penalties(self.penalties)
        factor = factorize(rows) if given is None else self._factor(rows)
        if self.cv is None and self._path is RidgePath:
            if factor.n_rows < 2:
                raise ValueError("Leaving one row out needs two rows at least, but X has 1 sample.")
            path = RidgePath(factor)
            penalties = path.default_penalties() if given is None else given
            errors = path.leave_one_out(rows, penalties)
        else:
            penalties = self._path(factor).default_penalties() if given is None else given
            errors = np.mean([self._errors(*pair, penalties) for pair in self._folds(rows)], axis=0)
        self.penalties_, self.cv_errors_ = penalties, np.ldexp(errors, 2 * rows.basis.y_exponent)
        self.penalty_ = float(penalties[errors == errors.min()].max())
        self._fit_with(rows, self.penalty_, factor)

    def _errors(self, fitted: Factor, held_out: Factor, penalties: Vector) -> Vector:
        """The mean squared error on the test rows, for each penalty."""
        thetas = fitted.with_intercept(self._path(fitted).slopes(penalties))
        return np.square(held_out.R[:, :-1] @ thetas - held_out.R[:, -1:]).sum(0) / held_out.weight

    def _folds(self, rows: Rows) -> Iterable[tuple[Factor, Factor]]:
        """The factors of each split's training rows and test rows."""
        numbers, splits = np.arange(len(rows)), []
        for k, parts in enumerate(check_cv(self.cv).split(rows.X, rows.y)):
            try:
                train, test = (numbers[np.asarray(part) if len(part) else []] for part in parts)
            except IndexError as error:
                raise ValueError(f"Split {k} of cv does not fit the rows of X: {error}") from None
            for part in (train, test):
                if not part.size or (rows.weights is not None and not rows.weights[part].any()):
                    raise ValueError(f"Split {k} of cv has a part with no rows, or no weight.")
            splits.append((train, test))
        if not splits:
            raise ValueError("cv holds no splits. A generator can be used only once: pass a list.")
        tall = len(rows) > 2 * len(splits) * rows.basis.size
        groups = (np.concatenate(group) for group in [*splits, [test for _, test in splits]])
        if tall and all((np.bincount(group, minlength=len(rows)) == 1).all() for group in groups):
            held = [factorize(rows[test]) for _, test in splits]  # the others train on each
            return [(merge(*held[:k], *held[k + 1 :]), fold) for k, fold in enumerate(held)]
        return ((self._factor(rows[train]), center(rows[test])) for train, test in splits)


@dataclass(eq=False, repr=False)
class Ridge(_Penalized):
    """Minimises J + λ(θ₁² + … + θₙ²) / 2m.

    Parameters
    ----------
    penalty : float
        λ, zero or more. It is scikit-learn's ``alpha``.
    fit_intercept : bool

    Examples
    --------
    >>> Ridge(penalty=2).fit([[-1], [1]], [1, 5]).coef_
    array([1.])
    """

    penalty: float = 1.0
    fit_intercept: bool = True
    _solve = staticmethod(solve_ridge)


@dataclass(eq=False, repr=False)
class Lasso(_Penalized):
    """Minimises J + λ‖θ₁…ₙ‖₁, the sum of the slopes' sizes. It sets some to exactly zero.

    Parameters
    ----------
    penalty : float
        λ, zero or more. It is scikit-learn's ``alpha``.
    fit_intercept : bool

    Examples
    --------
    >>> Lasso(penalty=1).fit([[-1, -1], [-1, 1], [1, -1], [1, 1]], [0, 1, 6, 7]).coef_.round(9)
    array([2., 0.])
    """

    penalty: float = 0.1
    fit_intercept: bool = True
    _solve = staticmethod(solve_lasso)


@dataclass(eq=False, repr=False)
class RidgeCV(_CrossValidated):
    """`Ridge`, with the penalty that predicts held-out rows best.

    Parameters
    ----------
    penalties : list of float, optional
        The values to try. By default, 50 that cover the range in which the fit changes.
    cv : int, splitter or list of (train, test) row numbers, optional
        By default each row is left out in turn, exactly, at the cost of about two fits.
    fit_intercept : bool

    Attributes
    ----------
    penalty_, penalties_, cv_errors_
        The choice, the values tried, and the held-out mean squared error of each.

    Examples
    --------
    >>> RidgeCV([0.01, 1, 100]).fit([[0], [1], [2], [3]], [0, 2, 1, 4]).penalty_
    0.01
    """

    penalties: ArrayLike | None = None
    cv: Any = None
    fit_intercept: bool = True
    _solve, _path = staticmethod(solve_ridge), RidgePath


@dataclass(eq=False, repr=False)
class LassoCV(_CrossValidated):
    """`Lasso`, with the penalty that predicts held-out rows best. See `RidgeCV` for attributes.

    Parameters
    ----------
    penalties : list of float, optional
        The values to try. By default 100, downwards from the least that zeroes every slope.
    cv : int, splitter or list of (train, test) row numbers
        A number makes that many folds of consecutive rows. `k_folds` makes shuffled ones.
    fit_intercept : bool

    Examples
    --------
    >>> LassoCV([0.01, 1, 100], cv=2).fit([[0], [1], [2], [3]], [0, 2, 4, 6]).penalty_
    0.01
    """

    penalties: ArrayLike | None = None
    cv: Any = 5
    fit_intercept: bool = True
    _solve, _path, _factor = staticmethod(solve_lasso), LassoPath, staticmethod(center)
