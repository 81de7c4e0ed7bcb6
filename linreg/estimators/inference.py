"""How far to trust a least-squares fit: standard errors, intervals and influence.

With W from `Directions`, the rows of Q = XW are orthonormal coordinates, (XᵀX)⁻¹ is WWᵀ and a
row's leverage is its squared length in Q. The model keeps W, but never the rows.
"""

from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.utils.validation import check_is_fitted

from linreg._checks import Matrix, Vector, check_finite, check_settings
from linreg.estimators._base import LinearModel, Weights
from linreg.estimators.report import Summary
from linreg.numerics.directions import LEAK, Directions, find_directions
from linreg.numerics.factor import Factor
from linreg.numerics.linalg import norms, squared_lengths
from linreg.numerics.rows import Rows

FULL_LEVERAGE = 1 - 1e-10  # the fit passes through such a row, whatever its y


class Inference(LinearModel):
    """The statistical half of `LinearRegression`."""

    _factors: list[Factor]  # the model's, and then one with an intercept if it has none
    _directions: Directions
    _weighted: bool

    @property
    def stderr_(self) -> Vector:
        """Classical standard errors, the intercept's first. NaN where the data leave one open."""
        check_is_fitted(self, "_solution")
        return self._standard_errors(self._sigma * self._whitener)

    @property
    def vif_(self) -> Vector:
        """Variance inflation, 1 / (1 − R²) of each column on the others; infinite if dependent."""
        check_is_fitted(self, "_solution")
        basis, spreads = self._basis, []
        for factor in self._factors:
            lengths = norms(getattr(factor.basis, "raw_columns", np.asarray)(factor.centered[0]))
            spreads.append(np.ldexp(lengths, factor.basis.slope_exponents - basis.slope_exponents))
        # A column that helps to make the constant is measured from zero, the others from the mean.
        makers = find_directions(self._factors[-1], self._precision).undetermined
        spread = np.where(~makers & self._has_constant, spreads[-1], spreads[0])
        sensitivity = norms(basis.unshift(self._whitener), axis=1)[basis.first :]
        return np.where(self._directions.undetermined, np.inf, np.square(sensitivity * spread))

    @np.errstate(all="ignore")
    def summary(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        sample_weight: Weights = None,
        *,
        errors: str = "classical",
        level: float = 0.95,
    ) -> Summary:
        """A table of the coefficients with their standard errors, t, p and confidence intervals.

        Parameters
        ----------
        X, y, sample_weight : optional
            The data of the fit. Only ``errors="HC3"`` needs them.
        errors : {"classical", "HC3"}
            HC3 errors stay valid when the noise is larger for some rows than for others.
        level : float
            The confidence level of the intervals.

        Examples
        --------
        >>> from linreg import LinearRegression
        >>> X, y = [[0], [1], [2], [3]], [0, 2, 1, 4]
        >>> model = LinearRegression().fit(X, y)
        >>> model.summary().stderr.round(3)
        array([0.972, 0.52 ])
        >>> model.summary(X, y, errors="HC3").stderr.round(3)
        array([0.677, 0.646])
        """
        check_is_fitted(self, "_solution")
        check_settings(errors=errors)
        if errors == "HC3" and (X is None or y is None):
            raise ValueError('The model does not keep its data. Call summary(X, y, errors="HC3").')
        coef, centered = self._theta.copy(), self._has_constant
        stderr = self._robust_errors(X, y, sample_weight) if errors == "HC3" else self.stderr_
        baseline = self._factors[-1 if centered else 0]
        units = baseline.basis.y_exponent - self._basis.y_exponent
        total = np.ldexp(baseline.centered_lengths[-1], units) ** 2
        t, unexplained = coef / stderr, self._solution.squared_error / total
        adjusted = unexplained * (baseline.n_rows - centered) / (self._spare_rows or np.nan)
        return Summary(
            names=["intercept"] * self._basis.first + self._term_names(),
            coef=coef,
            stderr=stderr,
            t=t,
            p=2 * special.stdtr(self._spare_rows, -np.abs(t)),
            interval=self._around(coef, stderr, level),
            level=level,
            errors=errors,
            n_rows=baseline.n_rows,
            degrees_of_freedom=self._spare_rows,
            r_squared=float(1 - unexplained),
            adjusted_r_squared=float(1 - adjusted),
            centered=centered,
            sigma=np.ldexp(self._sigma, self._basis.y_exponent),
        )

    @np.errstate(divide="ignore")
    def predict_interval(
        self, X: ArrayLike, level: float = 0.95, sample_weight: Weights = None
    ) -> Matrix:
        """The lower and upper end for each new y, if the noise is normal and of one size.

        The intervals hold the share ``level`` of new values. ``sample_weight`` gives the new rows'
        inverse variances, and is required after a weighted fit.

        Examples
        --------
        >>> from linreg import LinearRegression
        >>> model = LinearRegression().fit([[0], [1], [2], [3]], [0, 2, 1, 4])
        >>> model.predict_interval([[1.5]], level=0.8).round(2)
        array([[-0.7,  4.2]])
        """
        rows = self._checked_rows(X, sample_weight)
        own = 1 if rows.weights is None else 1 / rows.weights
        spread = np.sqrt(self._leverage(replace(rows, weights=None))[0] + own) * self._sigma
        return self._around(self._predict(rows.X), np.ldexp(spread, rows.basis.y_exponent), level)

    def leverage(self, X: ArrayLike, sample_weight: Weights = None) -> Vector:
        """xᵀ(XᵀX)⁻¹x for each row: for a training row, how much its own y moves its prediction.

        After a weighted fit it is multiplied by ``sample_weight``, which is then required.

        Examples
        --------
        >>> from linreg import LinearRegression
        >>> X = [[0], [1], [2], [3]]
        >>> LinearRegression().fit(X, [0, 2, 1, 4]).leverage(X).round(9)
        array([0.7, 0.3, 0.3, 0.7])
        """
        return self._leverage(self._checked_rows(X, sample_weight))[0]

    def cooks_distance(self, X: ArrayLike, y: ArrayLike, sample_weight: Weights = None) -> Vector:
        """How far the fit would move without each training row. NaN where the leverage is 1.

        ``X``, ``y`` and ``sample_weight`` are the data of the fit, or some of their rows.

        Examples
        --------
        >>> from linreg import LinearRegression
        >>> X, y = [[0], [1], [2], [3]], [0, 2, 1, 4]
        >>> LinearRegression().fit(X, y).cooks_distance(X, y).round(2)
        array([0.03, 0.15, 0.38, 1.04])
        """
        leverage, left_out = self._leverage(self._checked_rows(X, sample_weight, y))
        scale = self._directions.W.shape[1] * self._sigma**2 or np.nan
        return np.where(leverage < FULL_LEVERAGE, leverage * left_out**2 / scale, np.nan)

    @property
    def _whitener(self) -> Matrix:
        return self._directions.W @ np.eye(self._directions.W.shape[1])

    @property
    def _spare_rows(self) -> int:
        return self._factors[0].n_rows - self._directions.W.shape[1]

    @property
    def _sigma(self) -> float:
        """The estimated standard deviation of the noise, in the units of the basis."""
        return float(np.sqrt(self._solution.squared_error / (self._spare_rows or np.nan)))

    @property
    def _has_constant(self) -> bool:
        """Whether the model has an intercept, or its columns add up to one."""
        with_ones = find_directions(self._factors[-1], self._precision)
        return with_ones.W.shape[1] <= self._directions.W.shape[1]

    def _around(self, center: Vector, spread: Vector, level: float) -> Matrix:
        check_settings(level=level)
        margin = special.stdtrit(self._spare_rows, (1 + level) / 2) * spread
        return np.column_stack([center - margin, center + margin])

    def _standard_errors(self, root: Matrix) -> Vector:
        """From a matrix whose product with its own transpose is the covariance of θ."""
        stderr = self._basis.unscale(norms(self._basis.unshift(root), axis=1))
        # The intercept is the prediction at x = 0, where a constant column counts for nothing.
        origin = self._basis.columns(np.zeros((1, self.n_features_in_)))
        intercept = self._unreached(origin, heed_constants=False)[: self._basis.first]
        return np.where(np.append(intercept, self._directions.undetermined), np.nan, stderr)

    def _unreached(self, A: Matrix, heed_constants: bool = True) -> Vector:
        """The rows that break a dependence among the columns. The data say nothing of them."""
        factor, span = self._factors[0], self._directions.span
        if span is None:
            return np.zeros(len(A), bool)
        way = (A[:, self._basis.first : -1] - A[:, :1] * factor.means[:-1]) * factor.weight**0.5
        noise, spread = factor.noise(self._precision), factor.spread(self._precision)
        moved = heed_constants & (np.abs(way) > 100 * noise)[:, np.isinf(spread)].any(axis=1)
        z, leak = way / spread, max(LEAK, np.square(10 * noise / spread).sum())
        return moved | (squared_lengths(z - z @ span @ span.T) > leak * (1 + squared_lengths(z)))

    def _checked_rows(self, X: Any, sample_weight: Any, y: Any = ...) -> Rows:
        rows = self._rows(X, np.zeros(np.shape(X)[:1]) if y is ... else y, sample_weight)
        check_finite(rows.X, self._labels)
        if sample_weight is None and self._weighted:
            raise ValueError(
                "The model was fitted with weights, so the answer depends on each row's weight. "
                "Pass sample_weight here too, on the same scale: one to a row, or one for all."
            )
        return rows

    def _influence(self, block: Rows, W: Matrix) -> tuple[Matrix, Vector, Vector]:
        """The rows of Q, their leverages, and each row's residual had it been left out."""
        A = block.columns()
        leverage = np.where(self._unreached(A), np.nan, squared_lengths(Q := A[:, :-1] @ W))
        slack = np.where(leverage < FULL_LEVERAGE, 1 - leverage, np.inf)
        return Q, leverage, (A[:, :-1] @ self._solution.theta.high - A[:, -1]) / slack

    @np.errstate(over="ignore", invalid="ignore")
    def _leverage(self, rows: Rows) -> Matrix:
        W = self._whitener
        return np.hstack(list(rows.map(lambda block: self._influence(block, W)[1:])))

    def _robust_errors(self, X: Any, y: Any, sample_weight: Any) -> Vector:
        """HC3 (MacKinnon and White): add up the squares of what leaving out each row would do."""
        rows, W = self._checked_rows(X, sample_weight, y), self._whitener
        # The rows of the fit, in any order, have the same AᵀA. Compare one product with it.
        R, lengths = self._factors[0].R, self._factors[0].lengths.clip(1e-150)
        probe = 1 / lengths / np.sqrt(np.arange(len(lengths)) + 2)
        found = rows.products(lambda A: A @ probe @ A)
        if not (np.abs(found - R @ probe @ R) <= 1e-9 * lengths).all():
            raise ValueError("These are not the rows, y and sample_weight that were fitted.")

        def of_block(block: Rows) -> Matrix:
            Q, leverage, left_out = self._influence(block, W)
            moves, alone = Q * left_out[:, None], Q[leverage >= FULL_LEVERAGE]
            return np.array([moves.T @ moves, alone.T @ alone])

        meat, alone = reduce(np.add, rows.map(of_block, tall=True))
        variances, axes = np.linalg.eigh(meat)
        stderr = self._standard_errors(W @ axes * np.sqrt(variances.clip(0)))
        # A row of leverage 1 shows no noise, so nothing is known of a parameter that rests on it.
        unshifted = self._basis.unshift(W)
        resting = norms(unshifted @ alone, axis=1) > 1e-6 * norms(unshifted, axis=1)
        return np.where(resting, np.nan, stderr)
