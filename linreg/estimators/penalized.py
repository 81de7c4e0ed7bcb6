"""Ridge and lasso, with a given penalty or one chosen by cross-validation.

The penalty is on the coefficients in the caller's units, so standardise the features first if
they should all be treated alike. The intercept is never penalised.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv

from linreg._checks.values import Vector, as_penalties
from linreg.estimators._base import LinearModel
from linreg.numerics.directions import find_directions
from linreg.numerics.factor import Factor, center, factorize
from linreg.numerics.iteration import lasso_from_gram
from linreg.numerics.lasso import LassoPath, solve_lasso
from linreg.numerics.least_squares import Solution, solve
from linreg.numerics.ridge import RidgePath, solve_ridge
from linreg.numerics.rows import MANY_COLUMNS, Rows


class _Penalized(LinearModel):
    _solve: Callable[[Rows, float, Factor | None], Solution]
    penalty: float

    def _fit(self, rows: Rows, penalty: float | None = None, factor: Factor | None = None) -> None:
        if penalty := float(self.penalty) if penalty is None else penalty:
            return self._keep(self._solve(rows, penalty, factor))
        directions = find_directions(factor := factorize(rows), self._precision)
        self._keep(solve(factor, directions, rows, penalty))
        self._warn_of_dependence(directions.constant, directions.undetermined)


@dataclass(eq=False, repr=False)
class _CrossValidated(_Penalized):
    _path: ClassVar[type[RidgePath] | type[LassoPath]]
    penalties: ArrayLike | None = None
    cv: Any = None
    fit_intercept: bool = True

    def _fit(self, rows: Rows) -> None:  # type: ignore[override]
        given = None if self.penalties is None else as_penalties(self.penalties)
        each_row = self.cv is None and self._path is RidgePath
        path: Any = self._path(factorize(rows)) if each_row or given is None else None
        penalties = path.default_penalties() if given is None else given
        if each_row:
            if path.factor.n_rows < 2:
                raise ValueError("Leaving one row out needs two rows at least, but X has 1 sample.")
            errors = path.leave_one_out(rows, penalties)
        else:
            errors = np.mean([self._errors(*pair, penalties) for pair in self._folds(rows)], axis=0)
        self.penalties_, self.cv_errors_ = penalties, np.ldexp(errors, 2 * rows.basis.y_exponent)
        self.penalty_ = float(penalties[~(errors > errors.min() * (1 + 1e-13))].max())  # or a tie
        super()._fit(rows, self.penalty_, path and path.factor)

    def _errors(self, train: Rows, test: Rows, penalties: Vector) -> Vector:
        """The mean squared error on the test rows, for each penalty."""
        lasso, size = self._path is LassoPath, train.basis.size
        thetas = lasso_from_gram(train, penalties) if lasso and size <= MANY_COLUMNS else None
        if thetas is None:
            fitted = center(train) if lasso else factorize(train)
            thetas = fitted.with_intercept(self._path(fitted).slopes(penalties))
        A = center(test).R if test.is_sparse or len(test) > 16 * size else test.A
        return np.square(A[:, :-1] @ thetas - A[:, -1:]).sum(axis=0) / test.weight

    def _folds(self, rows: Rows) -> Iterator[tuple[Rows, Rows]]:
        """Each split's training rows and test rows."""
        numbers, k, few = np.arange(len(rows)), None, rows.narrow or rows.basis.size <= MANY_COLUMNS
        for k, parts in enumerate(check_cv(self.cv).split(rows.X, rows.y)):
            try:
                train, test = (numbers[np.asarray(part) if len(part) else []] for part in parts)
            except IndexError as error:
                raise ValueError(f"Split {k} of cv does not fit the rows of X: {error}") from None
            for part in (train, test):
                if not part.size or (rows.weights is not None and not rows.weights[part].any()):
                    raise ValueError(f"Split {k} of cv has a part with no rows, or no weight.")
            held, kept = rows[test], np.bincount(train, minlength=len(rows))
            whole = few and (kept + np.bincount(test, minlength=len(rows)) == 1).all()
            if short := whole and (held.gram.diagonal() <= 0.9 * rows.gram.diagonal()).all():
                rest = replace(rows, weights=kept * (1.0 if rows.weights is None else rows.weights))
                rest.gram = rows.gram - held.gram  # which saves a pass, and cancels little
            yield rest if short else rows[train], held
        if k is None:
            raise ValueError("cv holds no splits. A generator can be used only once: pass a list.")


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

    cv: Any = 5
    _solve, _path = staticmethod(solve_lasso), LassoPath
