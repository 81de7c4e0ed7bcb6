"""What the five estimators share: reading the data, keeping a solution and predicting."""

from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from linreg._checks import AccuracyWarning, DependentColumnsWarning, Matrix, Vector, warn
from linreg._checks.boundary import check_settings
from linreg._checks.frames import check_finite
from linreg._checks.giants import explain_stop
from linreg._checks.values import check_row_order
from linreg.estimators._input import PRECISIONS, as_table, as_targets
from linreg.numerics.basis import DOUBLE, Basis, PolynomialBasis, dense
from linreg.numerics.least_squares import Solution
from linreg.numerics.rows import Rows, map_blocks
from linreg.polynomial import polynomial_features, polynomial_terms

Weights = ArrayLike | None
NEARLY_DEPENDENT = "Some columns may be nearly dependent: drop one of them."


class LinearModel(RegressorMixin, BaseEstimator):
    """A model that predicts ``intercept_ + X @ coef_``."""

    fit_intercept: bool
    _fit: Any  # each estimator's method, which fits the checked rows and calls `_keep`

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: Weights = None) -> Self:
        """Find the coefficients. If that fails, the model stays as it was.

        Parameters
        ----------
        X : array, data frame or sparse matrix of shape (m, n)
            The raw features, without a ones column.
        y : array of shape (m,)
        sample_weight : array of shape (m,), optional
            What each row's squared error is multiplied by.

        Examples
        --------
        >>> from linreg import LinearRegression
        >>> LinearRegression().fit([[0], [1], [2]], [1, 3, 5]).coef_
        array([2.])
        """
        return self._attempt(self._fit, self._first_rows, X, y, sample_weight)

    def predict(self, X: ArrayLike) -> Vector:
        """The prediction for each row of X, which has the columns of the fit.

        Examples
        --------
        >>> from linreg import LinearRegression
        >>> LinearRegression().fit([[0], [1], [2]], [1, 3, 5]).predict([[10]])
        array([21.])
        """
        return self._predict(self._values(X))

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: Weights = None) -> float:
        """R² of the predictions for these rows."""
        check_row_order(X=X, y=y, sample_weight=sample_weight)
        return super().score(X, y, sample_weight)

    @np.errstate(all="ignore")
    def _attempt(self, fit: Callable[[Rows], None], read: Callable[..., Rows], *data: Any) -> Self:
        """Read the data and fit them. If that fails, put everything back."""
        before = vars(self).copy()
        try:
            fit(rows := read(*data))
        except BaseException as error:
            labels, self.__dict__ = getattr(self, "_labels", None), before
            if isinstance(error, FloatingPointError):
                explain_stop(rows, labels)
            raise
        return self

    def _first_rows(self, X: Any, y: Any, sample_weight: Any) -> Rows:
        """The data, in a basis chosen for them."""
        defaults = {field.name: field.default for field in fields(self)}  # type: ignore[arg-type]
        check_settings(**{n: v for n, d in defaults.items() if (v := getattr(self, n)) is not d})
        values, self._labels, types = as_table(X)
        m, self.n_features_in_ = values.shape
        self._precision = np.array([PRECISIONS.get(kind, DOUBLE) for kind in types])
        self.__dict__.pop("feature_names_in_", None)
        if self._labels and all(isinstance(label, str) for label in self._labels):
            self.feature_names_in_ = np.array(self._labels, dtype=object)
        y, weights = as_targets(X, y, sample_weight, m)
        if weights is not None and not weights.any():
            raise ValueError("Every sample_weight is zero. At least one must be positive.")
        self._basis = basis = (rows := self._new_rows(values, y, weights, self.fit_intercept)).basis
        if np.int64 in types or np.uint64 in types:  # such as timestamps in nanoseconds
            sizes = np.abs(basis.shift[:-1]) * [kind is not np.float64 for kind in types]
            self._warn_of(
                (sizes > 2**53) & (basis.reach[:-1] < 1e-7 * sizes),
                "These columns hold whole numbers too large for float64 to keep nine digits of "
                "their differences: {}. Subtract the smallest value first.",
                AccuracyWarning,
            )
        return rows

    def _new_rows(self, X: Matrix, y: Vector, weights: Vector | None, intercept: bool) -> Rows:
        if (degree := getattr(self, "degree", 1)) == 1:
            return Rows(X, y, weights, Basis(X, y, weights, intercept))
        terms = polynomial_terms(X.shape[1], degree, n_rows=len(y))
        return Rows(X, y, weights, PolynomialBasis(X, y, weights, intercept, terms=terms))

    def _rows(self, X: Any, y: Any, sample_weight: Any) -> Rows:
        """Further data, in the basis of the fit."""
        values = self._values(X)
        return Rows(values, *as_targets(X, y, sample_weight, values.shape[0]), self._basis)

    def _values(self, X: Any) -> Matrix:
        """X, checked against the columns that the model was fitted to."""
        check_is_fitted(self, "_solution")
        (values, labels, _), fitted = as_table(X), self._labels
        if labels and fitted and labels != fitted:
            if all(isinstance(label, str) for label in [*labels, *fitted]):
                validate_data(self, X, reset=False, skip_check_array=True)  # raises, with details
            raise ValueError(f"X has the columns {labels}. It needs {fitted}, in the same order.")
        if values.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {values.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        if hasattr(self, "feature_names_in_") and not labels:
            warn("X does not have valid feature names. The fit's are assumed.", UserWarning)
        return values

    def _keep(self, solution: Solution, advice: str = NEARLY_DEPENDENT) -> None:
        basis, self._solution = self._basis, solution
        self._theta = basis.unscale(basis.unshift_exactly(solution.theta).high) + 0.0  # not −0
        self.coef_ = self._theta[basis.first :].copy()
        self.intercept_ = float(self._theta[0]) if basis.first else 0.0
        if solution.digits < 9:
            count = f"Rounding may have left as few as {int(solution.digits)} correct digits"
            warn(f"{count} in a coefficient. {advice}", AccuracyWarning)

    @np.errstate(over="ignore", invalid="ignore")
    def _predict(self, values: Matrix) -> Vector:
        basis, coef, first = self._basis, np.ravel(self.coef_), self._basis.first
        # Large offsets make the terms of X @ coef_ cancel. Shifting X first is slower but safe.
        cancels = basis.degree > 1 or (abs(basis.shift) - 1e3 * basis.reach)[:-1] @ abs(coef) > 0
        shifting = cancels and np.array_equal(coef, self._theta[first:])

        def of_block(block: slice) -> Vector:
            X = values[block]
            if not shifting:
                X = X if basis.degree == 1 else polynomial_features(dense(X), basis.degree)
                return X @ coef + self.intercept_
            fit = np.ldexp(basis.columns(X)[:, :-1] @ self._solution.theta.high, basis.y_exponent)
            return fit + (basis.shift[-1] + (self.intercept_ - self._theta[:first].sum()))

        width = basis.size if cancels or isinstance(values, np.ndarray) else 1
        predictions = np.concatenate(list(map_blocks(of_block, values.shape[0], width)))
        overflowed = not np.isfinite(predictions).all()
        if overflowed or not coef.all():  # a BLAS may skip a column whose coefficient is zero
            check_finite(values, self._labels, overflowed=overflowed)
        return predictions

    def _term_names(self) -> list[str]:
        """A name for each coefficient, such as ``size`` or ``x0^2 x1``."""
        labels = self._labels or range(self.n_features_in_)
        names = [f"x{label}" if isinstance(label, int) else str(label) for label in labels]
        terms = getattr(self._basis, "terms", [])
        powers = ([names[i] + f"^{n}" * (n > 1) for i, n in Counter(t).items()] for t in terms)
        return list(map(" ".join, powers)) or names

    def _warn_of(self, columns: Vector, message: str, category: type[Warning]) -> None:
        if np.count_nonzero(columns):
            names = np.array(self._term_names())[columns.nonzero()]
            warn(message.format(", ".join(names[:12]) + ", …" * (len(names) > 12)), category)

    def _warn_of_dependence(self, constant: Vector, undetermined: Vector) -> None:
        kind = "constant" if self.fit_intercept else "all zero"
        message = f"These columns are {kind}, so their slopes are 0: {{}}."
        self._warn_of(constant, message, DependentColumnsWarning)
        self._warn_of(
            undetermined & ~constant,
            "These columns depend on one another: {}. The fitted values are right, but other "
            "coefficients fit just as well. Drop a column, or use Ridge.",
            DependentColumnsWarning,
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
