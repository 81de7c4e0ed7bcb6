"""The mistakes that every exercise knows, tried on exercises that list none of their own."""

import linecache
from dataclasses import replace

import numpy as np
import pytest

from linreg_course.checking.judging import judge
from linreg_course.checking.recording import MAX_PRINTED_LINES, record
from linreg_course.exercises.catalogue import bank

BOOK = {exercise.id: exercise for exercise in bank()}
BARE = {name: replace(exercise, mistakes=()) for name, exercise in BOOK.items()}
COST = "residuals @ residuals / (2 * len(y))"
SLOPE = "X.T @ residuals / len(y)"
STEP = "theta = theta - learning_rate * slope"
RMSE = "np.sqrt(np.mean(residuals**2))"


def feedback_on(exercise, old, new, seed=3, student="Ada", **options):
    """The verdict on the solution with one piece of it rewritten."""
    assert old in exercise.solution
    code, file = exercise.solution.replace(old, new), f"<{exercise.id}>"
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    answer = exercise.answer_from(code, student)
    calls = record(answer, exercise.inputs(seed), exercise.forbid, **options)
    return judge(exercise, calls, seed, student)


FAMILIES = [
    ("rounded", "cost-function", COST, f"round({COST}, 2)"),
    ("rounded", "how-far-out", RMSE, f"round({RMSE}, -4)"),
    ("nearly-right", "standardize", "/ deviation", "/ (deviation + 1e-4)"),
    ("nearly-right", "how-far-out", RMSE, f"round(1.003 * {RMSE})"),
    ("factor-of-two", "cost-function", "(2 * len(y))", "len(y)"),
    ("factor-of-two", "gradient-descent", "len(y)", "(2 * len(y))"),
    ("factor-of-ten", "how-far-out", RMSE, f"{RMSE} / 1000"),
    ("constant-factor", "cost-function", COST, f"3 * {COST}"),
    ("constant-offset", "cost-function", COST, f"{COST} + 7"),
    ("sum-not-mean", "gradient", " / len(y)", ""),
    ("sum-not-mean", "how-far-out", "np.mean", "np.sum"),
    ("sum-not-mean", "gradient-descent", " / len(y)", ""),
    ("divided-twice", "gradient", "len(y)", "len(y) ** 2"),
    ("multiplied-by-m", "cost-function", "(2 * len(y))", "2 * len(y)"),
    ("m-n-confused", "cost-function", "len(y)", "len(theta)"),
    ("m-n-confused", "gradient", "len(y)", "(len(theta) - 1)"),
    ("percentage", "r-squared", "1 - model / baseline", "100 - 100 * model / baseline"),
    ("squared", "how-far-out", "np.sqrt", ""),
    ("squared", "score-from-the-totals", "np.sqrt", ""),
    ("square-rooted", "cost-function", COST, f"np.sqrt({COST})"),
    ("flipped-sign", "gradient", "X @ theta - y", "y - X @ theta"),
    ("flipped-sign", "momentum", "theta - learning", "theta + learning"),
    ("sign-lost", "gradient", SLOPE, f"abs({SLOPE})"),
    ("wrong-order", "from-five-sums", "sum_xy])", "sum_xy])[::-1]"),
    ("column-not-flat", "gradient", SLOPE, f"({SLOPE})[:, None]"),
    ("transposed", "momentum", "np.array(path)", "np.array(path).T"),
    ("answer-in-tuple", "gradient-descent", "return theta", "return theta, np.ones(n_steps + 1)"),
    ("answer-in-tuple", "normal-equation", "solve(X.T @ X, X.T @ y)", "lstsq(X, y)"),
    ("not-added-up", "cost-function", "residuals @ residuals", "residuals**2"),
    ("printed-not-returned", "cost-function", f"return {COST}", f"print({COST})"),
    ("missing-return", "cost-function", "return ", ""),
    ("text-not-number", "how-far-out", RMSE, "'250,000'"),
    ("comma-in-number", "how-far-out", RMSE, "250,000"),
    ("global-variable", "cost-function", "(2 * len(y))", "(2 * m)\nm = 100"),
    ("undefined-name", "cost-function", "len(y)", "m"),
    ("unused-argument", "gradient-descent", "learning_rate * slope", "0.01 * slope"),
    ("fixed-width", "cost-function", "X @ theta", "theta[0] + theta[1] * X[:, 1]"),
    ("m-minus-one", "cost-function", "len(y)", "(len(y) - 1)"),
    ("m-minus-one", "gradient-descent", "len(y)", "(len(y) - 1)"),
    ("m-minus-one", "standardize", "std(axis=0)", "std(axis=0, ddof=1)"),
    ("m-minus-one", "how-far-out", "np.mean(residuals**2)", "residuals @ residuals / 59"),
    ("off-by-one", "gradient-descent", "range(n_steps)", "range(n_steps + 1)"),
    ("off-by-one", "gradient-descent", "range(n_steps)", "range(1, n_steps)"),
    ("off-by-one", "cost-function", "X @ theta - y", "(X @ theta - y)[1:]"),
    ("off-by-one", "momentum", "[theta]", "[]"),
    ("off-by-one", "value-an-extension", "theta[2]", "theta[3]"),
    ("term-left-out", "how-far-out", "40_000 + ", ""),
    ("mean-not-median", "houses-like-it", "median()", "mean()"),
    ("robust-for-ordinary", "neighbouring-zip-codes", "linreg.stand", "linreg.robust_stand"),
    ("wrong-variable", "standardize", "train.mean", "new.mean"),
    ("wrong-axis", "standardize", "std(axis=0)", "std()"),
    ("steps-out-of-order", "a-floor-that-will-not-fall", "t / tau", "(t + 1) / tau"),
    ("bug-still-there", "always-too-cheap", "pull[0] = 0", "pull = pull / 2"),
]


@pytest.mark.parametrize(("name", "exercise_id", "old", "new"), FAMILIES)
def test_the_family_is_named_and_shows_no_input(name, exercise_id, old, new):
    feedback = feedback_on(BARE[exercise_id], old, new)
    assert (feedback.passed, feedback.mistake) == (False, name)
    # An error has always been shown with the input that caused it.
    assert "X = " not in feedback.details or feedback.status == "error"


@pytest.mark.parametrize(
    ("code", "name", "said", "unsaid"),
    [
        ("X @ object()", "object-not-array", ".theta", "transpose"),
        ("X.T @ theta", "product-shapes", "transpose", ".theta"),
        ("np.linalg.solve(X.T @ X, y)", "product-shapes", "rows", "product"),
        ("X.__setitem__(0, y)", "entrywise-shapes", "store", "`@`"),
        ("sum(None)", "none-used", "None", "one number"),
        ("range(len(y) / 2)", "not-a-whole-number", "integer", "several"),
        ("list(y)[0.5]", "bad-index", "whole number", "np.array"),
        ("X.shape[2]", "index-out-of-range", "index", "loop"),
        ("np.zeros(3).mean(rows=1)", "wrong-arguments", "arguments", "starter"),
        ("y[y > 0 & y]", "not-a-mask", "brackets", "shape"),
        ("{[1]: 2}", None, "unhashable", "np.array"),
        ("linreg.add_intercept(y / 0)", "not-a-number", "dividing by zero", "gaps"),
        ("np.nan", "not-a-number", "Print each step", "zero"),
    ],
)
def test_advice_fits_the_evidence(code, name, said, unsaid):
    feedback = feedback_on(BARE["cost-function"], COST, code)
    assert feedback.mistake == name
    assert said in feedback.message
    assert unsaid not in feedback.message


@pytest.mark.parametrize(
    ("exercise_id", "old", "new"),
    [("a-year-at-a-time", ".dropna()", ""), ("fill-like-with-like", ".fillna(guesses)", " + 1")],
)
def test_a_nan_from_the_input_is_not_blamed_on_arithmetic(exercise_id, old, new):
    exercise = BARE[exercise_id]
    feedback = feedback_on(exercise, old, f"{new} + 0 * len(train)" if new else new)
    assert feedback.mistake == "gap-in-the-input"
    assert "zero" not in feedback.message


def test_an_exercises_own_mistake_comes_first():
    assert feedback_on(BOOK["cost-function"], "(2 * len(y))", "len(y)").mistake == "missing-half"


@pytest.mark.parametrize("exercise_id", ["how-far-out", "your-speed-limit", "value-an-extension"])
def test_a_stray_number_is_not_given_a_family(exercise_id):
    exercise = BARE[exercise_id]
    right = exercise.answer_from(exercise.solution)
    for factor in np.exp(np.random.default_rng(0).uniform(-1.5, 1.5, 60)):
        for guess in (right * factor, float(f"{right * factor:.4g}")):
            if abs(factor - 1) > 0.05:
                assert judge(exercise, record(guess, None)).mistake is None, guess


@pytest.mark.parametrize("guess", [[2, 100, 1], [1, 10, 1], [1, 200, 1], [-1, 100, 1]])
def test_small_whole_numbers_are_too_little_evidence(guess):
    assert judge(BARE["what-moves-the-cost"], record(guess, None)).mistake is None


def test_a_constant_of_the_method_is_not_blamed():
    wrong = feedback_on(
        BARE["cost-function"], COST, f"np.tanh({COST} + eps) + BIG\neps, BIG = 1e-9, 5"
    )
    assert (wrong.status, wrong.mistake) == ("wrong", None)


@pytest.mark.parametrize(
    "finished",
    [
        "abs(linreg.cost(X, y, theta) - linreg.cost(X, y, old)) < 1e-3",
        "abs(linreg.cost(X, y, theta) - linreg.cost(X, y, old)) < 1e-12",
        "abs(linreg.cost(X, y, theta) / linreg.cost(X, y, old) - 1) < 1e-4",
        "np.linalg.norm(slope) < 1e-6",
        "np.allclose(theta, old)",
    ],
)
def test_a_descent_that_stops_early_is_named(finished):
    stopping = f"old = theta\n        {STEP}\n        if {finished}:\n            break"
    for seed in (0, 1):
        assert (
            feedback_on(BOOK["gradient-descent"], STEP, stopping, seed).mistake == "stopped-early"
        )


def test_methods_that_the_chapters_warn_of():
    exercise, solve = BOOK["normal-equation"], "solve(X.T @ X, X.T @ y)"
    for seed in range(10):
        silent = feedback_on(exercise, solve, "pinv(X.T @ X) @ (X.T @ y)", seed)
        assert silent.mistake == "pseudo-inverse"
        inverted = feedback_on(exercise, solve, "inv(X.T @ X) @ X.T @ y", seed)
        assert inverted.passed
        assert inverted.section.heading == "Solve instead of inverting"
        sound = feedback_on(exercise, solve, "pinv(X) @ y", seed)
        assert (sound.passed, sound.section) == (True, None)


def test_refitting_is_remarked_on_only_where_one_fit_will_do():
    free = BOOK["leave-one-out-for-free"]
    refits = (
        "[X[i] @ np.linalg.lstsq(np.delete(X, i, 0), np.delete(y, i))[0] - y[i] "
        "for i in range(len(y))]"
    )
    slow = feedback_on(free, "residuals / (1 - leverage)", refits)
    assert slow.passed
    assert "one fit" in slow.message
    for exercise in (free, BOOK["leave-one-out"]):
        assert "But" not in feedback_on(exercise, "return", "return").message


def test_an_endless_loop_that_prints_is_short_and_blames_the_loop(capsys):
    endless = "while n_steps > 0:\n        print(theta, linreg.cost(X, y, theta))"
    exercise = BOOK["gradient-descent"]
    feedback = feedback_on(exercise, "for _ in range(n_steps):", endless, time_limit=0.3)
    assert (feedback.mistake, feedback.status) == ("endless-loop", "timeout")
    assert feedback.details.startswith("line 4: while n_steps > 0:")
    assert 0 < len(capsys.readouterr().out.splitlines()) <= MAX_PRINTED_LINES + 2


def test_time_spent_in_an_installed_library_is_blamed_on_the_learners_line():
    from packaging.version import Version

    def endless(X, y, theta):
        while True:
            Version("1.0")

    exercise = BOOK["cost-function"]
    feedback = judge(exercise, record(endless, exercise.inputs(), time_limit=0.01))
    assert "while True:" in feedback.details


def test_a_false_in_place_of_a_true_is_no_lost_fraction():
    feedback = feedback_on(BARE["prune-the-model"], "np.log(", "np.log10(")
    assert not feedback.passed
    assert "fractions" not in feedback.message
