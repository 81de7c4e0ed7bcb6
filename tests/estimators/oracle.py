"""Exact answers, from rational arithmetic on the stored values. It shares no code with linreg."""

import math
import tracemalloc
from fractions import Fraction
from itertools import combinations_with_replacement, product

import numpy as np

fractions = np.vectorize(Fraction, otypes=[object])


def exact_fit(X, y, degree=1, intercept=True, penalty=0.0, weights=None):
    """θ by Gauss–Jordan elimination on the normal equation, rounded once at the end."""
    X = np.asarray(X)
    terms = [
        term
        for power in range(0 if intercept else 1, degree + 1)
        for term in combinations_with_replacement(range(X.shape[1]), power)
    ]
    rows = [
        [*(math.prod(Fraction(row[i]) for i in term) for term in terms), Fraction(target)]
        for row, target in zip(X.tolist(), np.asarray(y).tolist(), strict=True)
    ]
    A = np.array(rows, dtype=object)
    w = np.array([Fraction(w) for w in (np.ones(len(X)) if weights is None else weights).tolist()])
    system = (A[:, :-1].T * w) @ A
    for j, term in enumerate(terms):
        system[j, j] += Fraction(penalty) if term else 0
    return solved(system).astype(float)


def solved(system):
    """The solution of a positive definite system, whose last column is the right-hand side."""
    for j in range(len(system)):
        system[j] /= system[j, j]
        for k in range(len(system)):
            if k != j:
                system[k] -= system[k, j] * system[j]
    return system[:, -1]


def exact_lasso(X, y, penalty, guess=None):
    """The slopes at the minimum, from every pattern of signs. None if a guess at them is wrong."""
    A = fractions(np.column_stack([X, y]))
    A -= A.sum(axis=0) / len(A)
    gram, penalty = A.T @ A / len(A), Fraction(penalty)
    patterns = product([0, 1, -1], repeat=len(gram) - 1) if guess is None else [guess]
    for signs in (np.array(pattern, int) for pattern in patterns):
        used, slopes = np.flatnonzero(signs), fractions(0.0 * signs)
        right = gram[used, -1] - penalty * signs[used].astype(object)
        slopes[used] = solved(np.column_stack([gram[np.ix_(used, used)], right]))
        pull = gram[:-1, -1] - gram[:-1, :-1] @ slopes
        if all(slopes[used] * signs[used].astype(object) > 0) and all(abs(pull) <= penalty):
            return slopes.astype(float)


def theta_of(model):
    return np.concatenate([[model.intercept_] if model.fit_intercept else [], model.coef_])


def digits(estimate, truth):
    """Correct digits in the worst entry, up to 15. The error is absolute where the truth is 0."""
    truth = np.asarray(truth, float)
    error = np.abs(estimate - truth) / np.where(truth == 0, 1, np.abs(truth))
    return -np.log10(np.maximum(error.max(), 1e-15))


def noisy_plane(m=60, n=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((m, n)) + 0.5 * rng.standard_normal((m, 1)) + rng.uniform(-3, 3, n)
    return X, 1 + X @ np.arange(1, n + 1) + rng.standard_normal(m)


def peak_memory(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
