"""Guards for the functions that build or scale columns."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linreg._checks.frames import column_labels
from linreg._checks.values import MAX_VALUES, Matrix, Vector, as_features, as_theta

MAX_TERMS = 100_000
MAX_DEGREE = 100


def as_table(build: Callable[..., Matrix], features: ArrayLike) -> Matrix:
    return build(as_features(features))


def mean(columns: Matrix) -> Vector:
    # Averaging the differences from the first row makes a constant column's mean exact.
    return columns[0] + (columns - columns[0]).mean(axis=0)


def remember_columns(make: Callable[..., Any], train: ArrayLike, centred: bool = False) -> Any:
    """Keep the columns' names, and measure them in a way that no offset or unit can spoil."""
    features = as_features(train, "train")
    origin = features[0] if centred else 0  # as in `mean`
    # Dividing by a power of two is exact, and the squares then neither overflow nor vanish.
    spread = np.ptp(features, axis=0)
    unit = np.where(spread > 0, np.ldexp(1.0, np.frexp(spread)[1] - 1), 1.0)
    scaler = make((features - origin) / unit)
    scaler.center, scaler.scale = origin + scaler.center * unit, scaler.scale * unit
    scaler.names = column_labels(train)
    return scaler


def remember_centred(make: Callable[..., Any], train: ArrayLike) -> Any:
    return remember_columns(make, train, centred=True)


def match_columns(transform: Callable[..., Matrix], self: Any, features: ArrayLike) -> Matrix:
    names = column_labels(features)
    if self.names and names and names != self.names:
        raise ValueError(
            f"The scaler was made from the columns {self.names}, but these rows have {names}. "
            "Give it the same columns in the same order."
        )
    features = as_features(features)
    if features.shape[1] != len(self.scale):
        raise ValueError(
            f"The scaler was made from {len(self.scale)} features, but these rows have "
            f"{features.shape[1]}. Leave out the ones column; write one example as [[...]]."
        )
    return transform(self, features)


def match_slopes(unscale: Callable[..., Vector], self: Any, theta: ArrayLike) -> Vector:
    return unscale(self, as_theta(theta, len(self.scale) + 1))


def limit_terms(terms: Callable[..., Any], n_features: int, degree: int, n_rows: int) -> Any:
    if degree > MAX_DEGREE:
        raise ValueError(f"degree={degree} is too large: the limit is {MAX_DEGREE}.")
    count = math.comb(n_features + degree, degree) - 1
    if degree > 1 and (count > MAX_TERMS or count * n_rows > MAX_VALUES):
        raise ValueError(
            f"Degree {degree} in {n_features} features makes {count:,} columns of {n_rows:,} "
            f"rows, too large for memory (the limits are {MAX_TERMS:,} columns and "
            f"{MAX_VALUES:,} values). Lower the degree or use fewer features."
        )
    return terms(n_features, degree)


def refuse_overflow(expand: Callable[..., Matrix], features: ArrayLike, degree: int) -> Matrix:
    with np.errstate(over="ignore", invalid="ignore"):
        expanded = expand(as_features(features), degree)
    if not np.isfinite(expanded).all():
        raise ValueError(f"The powers overflow at degree {degree}. Scale the features first.")
    return expanded


def refuse_lost_ones(X: Matrix) -> None:
    """Centring a design matrix turns its ones into zeros, and the fit then has no intercept."""
    if X[0].all():
        return
    low, high = X.min(axis=0), X.max(axis=0)
    zeros, centred = (low == 0) & (high == 0), (low < 0) & (high > 0)
    if zeros.any() and centred.any() and np.all(zeros | centred):
        raise ValueError(
            f"Column {zeros.argmax()} of X is all zeros, and X has no column of ones. Scaling "
            "turns ones into zeros: scale the features first, and call add_intercept afterwards."
        )


def require_ones(X: Matrix) -> None:
    refuse_lost_ones(X)
    if not np.all(X[:, 0] == 1):
        raise ValueError("The first column of X must be ones. Build X with add_intercept.")
