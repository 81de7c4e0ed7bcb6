"""Guards for the algorithms that take steps: did the run blow up, and did it arrive?"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

import linreg
from linreg._checks.columns import mean, refuse_lost_ones, require_ones
from linreg._checks.giants import PLAIN_GAP, refuse_giants
from linreg._checks.values import (
    RUNAWAY,
    DependentColumnsWarning,
    DivergenceWarning,
    Matrix,
    Vector,
    check_positive,
    warn,
)


def _check_start(X: Matrix, y: Vector, theta: Vector) -> float:
    refuse_lost_ones(X)
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.isfinite(start := linreg.cost(X, y, theta)):
            raise ValueError("The cost at the start overflows. Measure y in larger units.")
    return start


def _length_before_runaway(costs: Vector) -> int:
    """How much of a history to keep: up to the first runaway cost, and nothing infinite."""
    over = np.flatnonzero(~(costs <= RUNAWAY * costs[0]))
    return int(over[0] + np.isfinite(costs[over[0]])) if len(over) else len(costs)


def watch_descent(
    descend: Callable[..., Any],
    X: Matrix,
    y: Vector,
    learning_rate: float,
    n_steps: int,
    theta0: Vector | None,
    tolerance: float,
) -> Any:
    start = np.zeros(X.shape[1]) if theta0 is None else theta0.copy()
    _check_start(X, y, start)
    if learning_rate < (limit := linreg.max_learning_rate(X)):
        run = descend(X, y, learning_rate, n_steps, start)
        return replace(run, converged=_at_bottom(X, y, run.theta, tolerance))

    steps = 8
    with np.errstate(over="ignore", invalid="ignore"):
        while True:  # ever longer runs, so that a hopeless one is not followed to its end
            run = descend(X, y, learning_rate, min(steps, n_steps), start)
            if (kept := _length_before_runaway(run.costs)) < len(run.costs) or steps >= n_steps:
                break
            steps *= 4
    warn(
        f"The descent diverges with learning_rate={learning_rate:g}; it ended at step "
        f"{kept - 1}. On this data the rate must be below {limit:.4g}.",
        DivergenceWarning,
    )
    return replace(
        run, theta=run.path[kept - 1].copy(), costs=run.costs[:kept], path=run.path[:kept]
    )


def _at_bottom(X: Matrix, y: Vector, theta: Vector, tolerance: float) -> bool:
    # A small step or gradient proves nothing in a narrow bowl, so measure the way that is left.
    with warnings.catch_warnings(action="ignore", category=DependentColumnsWarning):
        still_to_go = np.abs(linreg.least_squares(X, y - X @ theta))
    effect_on_predictions = still_to_go * np.abs(X).max(axis=0)
    return bool(effect_on_predictions.max() <= tolerance * (np.ptp(y) or abs(y[0]) or 1))


def watch_batches(
    descend: Callable[..., Matrix],
    X: Matrix,
    y: Vector,
    rate_at: Any,
    momentum: float,
    **settings: int,
) -> Matrix:
    schedule = rate_at if callable(rate_at) else lambda t: rate_at
    check_positive(schedule(0), "The learning rate")
    start = _check_start(X, y, np.zeros(X.shape[1]))

    with np.errstate(over="ignore", invalid="ignore"):
        path = descend(X, y, schedule, momentum=momentum, **settings)
        # ‖Xθ − y‖ = ‖R(θ, −1)‖, so the whole history costs no more than one pass over the rows.
        R = np.asarray(np.linalg.qr(np.column_stack([X, y]), mode="r"))
        costs = np.sum((path @ R[:, :-1].T - R[:, -1]) ** 2, axis=1) / (2 * len(y))
    kept = _length_before_runaway(costs)
    if kept < len(path) or costs[-1] > 2 * start:
        warn(
            f"The descent ended at step {kept - 1}, far higher than it began. Lower the "
            "learning rate or the momentum, use larger batches, or scale the features.",
            DivergenceWarning,
        )
    return path[:kept]


def confirm_lasso(
    lasso: Callable[..., Vector], X: Matrix, y: Vector, penalty: float, n_sweeps: int
) -> Vector:
    """Centre the features and leave out the constant ones. Refuse an answer that falls short."""
    require_ones(X)
    refuse_giants(X, PLAIN_GAP, powers_too=True)
    if penalty == 0:
        return linreg.least_squares(X, y)
    center, used = mean(X), np.ptp(X, axis=0) > 0
    center[0], used[0] = 0, True
    centred, target = (X - center)[:, used], y - y.mean()
    sizes = np.append(np.ptp(X[:, used], axis=0), np.ptp(y))
    if np.any((sizes > 1e100) | ((sizes > 0) & (sizes < 1e-100))):
        raise ValueError("The squares of X or y would overflow or vanish. Scale them first.")
    theta = np.zeros(X.shape[1])
    with np.errstate(all="ignore"):
        theta[used] = lasso(centred, target, penalty, n_sweeps)
        arrived = _lasso_arrived(centred[:, 1:], target, theta[used][1:], penalty)
    if not arrived:
        raise np.linalg.LinAlgError(
            f"The lasso did not reach its minimum in {n_sweeps:,} sweeps, as happens when columns "
            "are nearly dependent. Raise n_sweeps or the penalty, or use linreg.Lasso."
        )
    theta[0] = y.mean() - center[1:] @ theta[1:]
    return theta


def _lasso_arrived(features: Matrix, y: Vector, slopes: Vector, penalty: float) -> bool:
    """Whether a Newton step, in the slopes that are free to move, has almost nothing to gain."""
    pull = -linreg.gradient(features, y, slopes)
    unbalanced = pull - np.where(slopes, penalty * np.sign(slopes), pull.clip(-penalty, penalty))
    free = (slopes != 0) | (unbalanced != 0)
    lengths = np.linalg.norm(features[:, free], axis=0)
    # The extra rows give a level floor a trace of curvature, so that there is a bottom to find.
    rows: Matrix = np.vstack([features[:, free] / lengths, 1e-9 * np.eye(free.sum())])
    R = np.linalg.qr(rows, mode="r")
    gain = len(y) * np.sum(np.linalg.solve(np.transpose(R), unbalanced[free] / lengths) ** 2) / 2
    objective = linreg.cost(features, y, slopes) + penalty * np.abs(slopes).sum()
    gaps = np.abs(y - np.median(y))
    ordinary = np.median(gaps[gaps > 0]) if gaps.any() else 0  # a size that no outlier inflates
    return bool(gain <= 1e-9 * objective + 1e-12 * ordinary**2)
