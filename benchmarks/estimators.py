"""Time the estimators against their peers, input checks included, and print the ratios.

Run ``python benchmarks/estimators.py``, or add words to run only the jobs whose names hold all.
With ``--one-thread``, both sides get one thread and are timed by processor time, not the clock.
Beside each ratio stands a measure of both answers' quality, so that speed is not bought with it.
"""

import argparse
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, product
from typing import Any

import numpy as np
import pandas as pd
import sklearn
import statsmodels.api as sm
from scipy import sparse
from sklearn import linear_model as peer
from threadpoolctl import threadpool_limits

import linreg
from linreg._checks import Matrix, Vector

ROUNDS = 2  # in each, we run and then the peer does, so that both meet the same load
SECONDS_PER_TURN = 0.12
LONG_ENOUGH = 1.5  # seconds; a side that has taken this long gets no second turn
PAUSE = 0.15  # lets one side's idle BLAS threads stop spinning before the other side starts
SHAPES = [(100, 3), (5_000, 30), (800_000, 24), (2_000, 1_500), (300, 3_000)]

Data = tuple[Any, Vector]
Clock = Callable[[], float]
Work = Callable[[Any, Vector], Any]


@dataclass
class Job:
    name: str
    data: Callable[[], Data]
    ours: Work
    theirs: Work
    quality: Callable[[Any, Any, Any, Vector], str]


@lru_cache(maxsize=1)
def table(m: int, n: int, kind: str = "mixed") -> tuple[Matrix, Vector]:
    """Normal columns, y a sum of multiples of them, and noise.

    In a "mixed" table the columns are correlated, and each has its own unit and offset. In the
    others they are independent, and "all" affect y, or only a "few": a third, and ten at most.
    """
    rng = np.random.default_rng(0)
    X, slopes = rng.standard_normal((m, n)), rng.standard_normal(n)
    if kind == "few":
        slopes[min(n // 3, 10) :] = 0
    if kind == "mixed":
        X += 0.5 * rng.standard_normal((m, 1))
    y = 3 + X @ slopes + rng.standard_normal(m)
    if kind == "mixed":
        X += rng.uniform(-5, 5, n)
        X *= rng.uniform(0.5, 2, n)
    return X, y


def scattered() -> Data:
    rng = np.random.default_rng(0)
    X = sparse.csr_array(sparse.random(6_000, 3_000, density=1 / 300, random_state=rng))
    return X, X @ rng.standard_normal(3_000) + rng.standard_normal(6_000)


def dummies() -> Data:
    """Five categories of twenty labels each, with no dummy left out."""
    rng = np.random.default_rng(0)
    X = np.hstack([np.eye(20)[rng.integers(20, size=20_000)] for _ in range(5)])
    return X, X @ rng.standard_normal(100) + rng.standard_normal(20_000)


def one_hot() -> Data:
    """The sparse dummies of three categories, with 1,000, 500 and 10 labels."""
    rng = np.random.default_rng(0)
    blocks = [sparse.eye_array(k).tocsr()[rng.integers(k, size=20_000)] for k in (1000, 500, 10)]
    X = sparse.csr_array(sparse.hstack(blocks))
    return X, X @ rng.standard_normal(1510) + rng.standard_normal(20_000)


def timestamps() -> Data:
    """The difference of two timestamps, among other columns. Here the lasso needs refining."""
    X, y = table(200_000, 20)
    X = X.copy()
    X[:, 0] = 1.7e9 + np.random.default_rng(1).uniform(0, 9e7, len(X))
    X[:, 1] += X[:, 0]
    return X, y


def changed(m: int, n: int, change: Callable[[Matrix], Any]) -> Callable[[], Data]:
    return lambda: (change(table(m, n)[0]), table(m, n)[1])


def nearly_dependent(X: Matrix) -> Matrix:
    X = X.copy()
    X[:, 1] = X[:, 0] + 1e-7 * np.random.default_rng(1).standard_normal(len(X))
    return X


def z_scores(X: Matrix) -> Matrix:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def houses() -> Data:
    sales = linreg.datasets.load_houses()
    return sales.features, sales.price


def plain_descent(X: Matrix, y: Vector) -> Vector:
    """The loop of chapter 3, at our own learning rate. The ones column is left implicit."""
    rate = len(y) / np.linalg.eigvalsh(X.T @ X)[-1]
    slopes, centered = np.zeros(X.shape[1]), y - y.mean()
    for _ in range(1000):
        slopes = slopes - rate * (X.T @ (X @ slopes - centered)) / len(y)
    return slopes


def thousand_steps(X: Matrix, y: Vector) -> Any:
    model = linreg.LinearRegression("gd", max_iter=1000, tol=0).fit(X, y)
    assert model.n_iter_ == 1000
    return model


def in_chunks(X: Matrix, y: Vector) -> Any:
    model = linreg.LinearRegression()
    for start in range(0, len(y), 10_000):
        model.partial_fit(X[start : start + 10_000], y[start : start + 10_000])
    return model


def exact_slopes(X: Any, y: Vector) -> Vector:
    """A reference that shares no code with linreg: QR, refined in extended precision."""
    wide = np.asarray(X, np.longdouble)
    wide, target = wide - wide.mean(axis=0), y - y.mean(dtype=np.longdouble)
    inverse = np.linalg.inv(np.linalg.qr(wide.astype(float), mode="r"))
    slopes = np.zeros(wide.shape[1], np.longdouble)
    for _ in range(4):
        slopes += inverse @ (np.einsum("i,ij", target - wide @ slopes, wide) @ inverse)
    return slopes.astype(float)


def digits(ours: Any, theirs: Any, X: Any, y: Vector) -> str:
    exact = exact_slopes(X, y)
    errors = [np.abs(model.coef_ / exact - 1).max() for model in (ours, theirs)]
    return "digits {:.1f} vs {:.1f}".format(*np.clip(-np.log10(np.add(errors, 1e-16)), 0, 15))


def excess_cost(ours: Any, theirs: Any, X: Any, y: Vector) -> str:
    models = linreg.LinearRegression().fit(X, y), ours, theirs
    least, *costs = (np.mean((model.predict(X) - y) ** 2) for model in models)
    return "cost above the least {:.0e} vs {:.0e}".format(*(np.array(costs) / least - 1))


def objective(ours: Any, theirs: Any, X: Any, y: Vector) -> str:
    """How far the peer ends above us, in what both minimise."""
    order = 1 if isinstance(ours, linreg.Lasso) else 2
    strength = getattr(ours, "penalty", 0) * (2 if order == 1 else 1 / len(y))
    a, b = (
        np.mean((model.predict(X) - y) ** 2) + strength * np.sum(np.abs(model.coef_) ** order)
        for model in (ours, theirs)
    )
    return f"peer's objective {(b - a) / max(a, 1e-9 * y.var()):+.0e}"


def penalty(ours: Any, theirs: Any, X: Any, y: Vector) -> str:
    return f"penalty {ours.penalty_:.3g} vs {theirs.alpha_:.3g}"


def agreement(ours: Any, theirs: Any, X: Any, y: Vector) -> str:
    ours, theirs = (getattr(result, "coef_", result) for result in (ours, theirs))
    return f"differ by {np.abs(ours - theirs).max() / np.abs(theirs).max():.0e}"


def pairs() -> dict[str, tuple[Work, Work, Callable]]:
    """Each estimator beside its namesake, with the same penalty or penalties."""
    ridge, lasso = np.geomspace(1e-2, 1e4, 20), np.geomspace(1e-2, 1, 20)
    return {
        "LinearRegression": (linreg.LinearRegression().fit, peer.LinearRegression().fit, objective),
        "Ridge": (linreg.Ridge().fit, peer.Ridge().fit, objective),
        "Lasso": (linreg.Lasso(0.1).fit, peer.Lasso(0.1).fit, objective),
        "RidgeCV": (linreg.RidgeCV(ridge).fit, peer.RidgeCV(ridge).fit, penalty),
        "LassoCV": (linreg.LassoCV(lasso).fit, peer.LassoCV(alphas=lasso).fit, penalty),
    }


def grid_jobs() -> Iterator[Job]:
    for (m, n), kind in product(SHAPES, ["mixed", "all", "few"]):
        for name, sides in pairs().items():
            yield Job(f"grid {m:,} × {n:,}, {kind}: {name}", partial(table, m, n, kind), *sides)
    fine = np.geomspace(1e-6, 10, 20)
    ours, theirs = linreg.LassoCV(fine, cv=10).fit, peer.LassoCV(alphas=fine, cv=10).fit
    for kind in ("mixed", "all", "few"):
        name = f"grid 130 × 250, {kind}, ten splits: LassoCV"
        yield Job(name, partial(table, 130, 250, kind), ours, theirs, penalty)


def other_tables() -> Iterator[Job]:
    tables: dict[str, Callable[[], Data]] = {
        "the houses": houses,
        "50 × 200": partial(table, 50, 200),
        "600 × 600": partial(table, 600, 600),
        "20,000 × 500": partial(table, 20_000, 500, "all"),
        "dummies 20,000 × 100": dummies,
        "sparse 6,000 × 3,000": scattered,
        "sparse dummies 20,000 × 1,510": one_hot,
        **{f"{form} 200,000 × 20": changed(200_000, 20, FORMS[form]) for form in FORMS},
    }
    for (label, data), name in product(tables.items(), ["LinearRegression", "Ridge", "Lasso"]):
        yield Job(f"{label}: {name}", data, *pairs()[name])
    # A penalty of 0.1 leaves that sparse table no slope at all. This one leaves a third of them.
    ours, theirs = linreg.Lasso(1e-3).fit, peer.Lasso(1e-3).fit
    yield Job("sparse 6,000 × 3,000, penalty 0.001: Lasso", scattered, ours, theirs, objective)
    middling = [(150, 30), (500, 100), (2_000, 200), (1_000, 300), (130, 250)]
    for (m, n), kind, (name, sides) in product(middling, ["mixed", "few"], pairs().items()):
        yield Job(f"middling {m:,} × {n}, {kind}: {name}", partial(table, m, n, kind), *sides)
    shapes = [(100, 3), (400, 10), (150, 30), (5_000, 30), (60, 200), (130, 250)]
    for (m, n), name in product(shapes, ["RidgeCV", "LassoCV"]):
        ours, theirs = (getattr(module, name)().fit for module in (linreg, peer))
        yield Job(f"defaults {m:,} × {n}: {name}", partial(table, m, n), ours, theirs, penalty)


def other_jobs() -> Iterator[Job]:
    ours, theirs, _ = pairs()["LinearRegression"]
    data, scaled = partial(table, 200_000, 50), changed(200_000, 50, z_scores)
    close = changed(200_000, 20, nearly_dependent)
    yield Job("nearly dependent 200,000 × 20", close, ours, theirs, digits)
    yield Job("timestamps 200,000 × 20: Lasso", timestamps, *pairs()["Lasso"])
    yield Job("fit 200,000 × 50", data, ours, theirs, digits)
    yield Job("partial_fit by 10,000, 200,000 × 50", data, in_chunks, theirs, digits)
    name = "gd, 1,000 steps, 200,000 × 50 / NumPy loop"
    yield Job(name, scaled, thousand_steps, plain_descent, agreement)
    ours, theirs = (
        linreg.LinearRegression("sgd").fit,
        peer.SGDRegressor(penalty=None, random_state=0).fit,
    )
    yield Job("sgd, 200,000 × 50 / SGDRegressor", scaled, ours, theirs, excess_cost)
    yield Job(
        "standard errors 200,000 × 50 / statsmodels",
        data,
        lambda X, y: linreg.LinearRegression().fit(X, y).stderr_,
        lambda X, y: sm.OLS(y, sm.add_constant(X)).fit().bse,
        agreement,
    )
    yield Job(
        "HC3 errors 200,000 × 50 / statsmodels",
        data,
        lambda X, y: linreg.LinearRegression().fit(X, y).summary(X, y, errors="HC3").stderr,
        lambda X, y: sm.OLS(y, sm.add_constant(X)).fit().HC3_se,
        agreement,
    )


def predict_jobs() -> Iterator[Job]:
    def predictor(model: Any, change: Callable[[Matrix], Any]) -> Work:
        X, y = table(1000, 20)
        model.fit(change(X), y)
        return lambda X, y: model.predict(X)

    for m, form in [(1, "array"), *((1_000_000, form) for form in ["array", *FORMS])]:
        change = FORMS.get(form, np.asarray)
        ours = predictor(linreg.LinearRegression(), change)
        theirs = predictor(peer.LinearRegression(), change)
        name = f"predict, {form} {m:,} × 20"
        yield Job(name, changed(m, 20, change), ours, theirs, agreement)


FORMS: dict[str, Callable[[Matrix], Any]] = {
    "DataFrame": lambda X: pd.DataFrame(X).add_prefix("x"),
    "Fortran order": np.asfortranarray,
    "float32": lambda X: X.astype(np.float32),
}


def take_turn(work: Work, X: Any, y: Vector, times: list[float], clock: Clock) -> Any:
    time.sleep(PAUSE)
    end = clock() + SECONDS_PER_TURN
    while True:
        start, result = clock(), work(X, y)
        times.append(clock() - start)
        if clock() > end:
            return result


def run(job: Job, clock: Clock) -> None:
    X, y = job.data()
    times: list[list[float]] = [[], []]
    results = [None, None]
    for _, (side, work) in product(range(ROUNDS), enumerate([job.ours, job.theirs])):
        if sum(times[side]) < LONG_ENOUGH:
            results[side] = take_turn(work, X, y, times[side], clock)
    ours, theirs = (1e3 * min(side) for side in times)
    quality = job.quality(results[0], results[1], X, y)
    print(f"{job.name:48} {ours:9.2f} {theirs:9.2f} {theirs / ours:7.2f}×  {quality}", flush=True)


def report_memory() -> None:
    X, y = table(1_000_000, 20)
    shares = []
    for model in (linreg.LinearRegression(), peer.LinearRegression()):
        tracemalloc.start()
        model.fit(X, y)
        shares.append(tracemalloc.get_traced_memory()[1] / X.nbytes)
        tracemalloc.stop()
    print("peak extra memory, 1,000,000 × 20: {:.3f} × X vs {:.2f} × X".format(*shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--one-thread", action="store_true")
    options = parser.parse_args()
    threadpool_limits(1 if options.one_thread else None)

    def wanted(name: str) -> bool:
        return all(word in name for word in options.words)

    # Some jobs stop short or have dependent columns on purpose. The last column judges the answers.
    warnings.simplefilter("ignore")
    print(f"NumPy {np.__version__}, scikit-learn {sklearn.__version__}; best times in ms")
    print(f"{'job':48} {'linreg':>9} {'peer':>9} {'ratio':>8}  quality")
    for job in chain(grid_jobs(), other_tables(), other_jobs(), predict_jobs()):
        if wanted(job.name):
            run(job, time.process_time if options.one_thread else time.perf_counter)
    if wanted("memory"):
        report_memory()


if __name__ == "__main__":
    main()
