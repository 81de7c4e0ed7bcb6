"""The checker, on answers written the way that learners write them."""

import functools
import subprocess
import sys
import types
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import linreg
from linreg import cost as renamed_cost
from linreg_course import Feedback, check, my_houses, my_rng
from linreg_course.checking.judging import judge
from linreg_course.checking.recording import record
from linreg_course.exercises.book import Section, find_chapter
from linreg_course.exercises.catalogue import bank

ROOT = Path(__file__).parents[2]
BOOK = {exercise.id: exercise for exercise in bank()}
COST = BOOK["cost-function"]


def right_cost(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / 2


def slope(X, y, theta):
    return X.T @ (X @ theta - y) / len(y)


def descent_through_an_alias(X, y, theta0, learning_rate, n_steps):
    theta = theta0.astype(float)
    for _ in range(n_steps):
        old = theta
        for j in range(len(theta)):
            theta[j] = old[j] - learning_rate * slope(X, y, old)[j]
    return theta


def descent_in_place(X, y, theta, learning_rate, n_steps):
    for _ in range(n_steps):
        theta -= learning_rate * slope(X, y, theta)
    return theta


def descent_on_a_copy(X, y, theta0, learning_rate, n_steps):
    return descent_in_place(X, y, theta0.copy(), learning_rate, n_steps)


def descent_uphill_on_a_copy(X, y, theta0, learning_rate, n_steps):
    return descent_on_a_copy(X, y, theta0, -learning_rate, n_steps)


def descent_never_reset(X, y, theta, learning_rate, n_steps):
    total = np.zeros(len(theta))
    for _ in range(n_steps):
        for row, price in zip(X, y, strict=True):
            total += (row @ theta - price) * row / len(y)
        theta = theta - learning_rate * total
    return theta


def z_scores_into_a_like_array(train, new):
    result = np.zeros_like(new)
    result[:] = (new - train.mean(0)) / train.std(0)
    return result


def fit_with_more_ones(X, y):
    X = np.c_[np.ones(len(X)), X]
    return np.linalg.inv(X.T @ X) @ X.T @ y


def ridge_on_everything(X, y, penalty):
    return np.linalg.inv(X.T @ X + penalty * np.eye(X.shape[1])) @ X.T @ y


@pytest.mark.parametrize(
    ("exercise_id", "answer", "mistake"),
    [
        ("cost-function", lambda X, y, t: sum((X @ t - y) ** 2) / 2, "sum-not-mean"),
        ("cost-function", lambda X, y, t: 2 * right_cost(X, y, t), "missing-half"),
        ("cost-function", lambda X, y, t: np.mean(X @ t - y) / 2, "missing-square"),
        (
            "cost-function",
            lambda X, y, t: right_cost(X, y, t.reshape(-1, 1)),
            "broadcast-to-square",
        ),
        ("gradient", lambda X, y, t: X.T @ (X @ t - y) / X.shape[1], "m-n-confused"),
        ("gradient", lambda X, y, t: (y - X @ t) @ X / len(y), "flipped-sign"),
        ("gradient", lambda X, y, t: (X @ t - y) ** 2 @ X / len(y), "squared-error-in-gradient"),
        ("gradient", lambda X, y, t: slope(X, y, t).astype(int), "integer-array"),
        ("gradient", lambda X, y, t: slope(np.c_[X[:, 0], X], y, t), "ones-added-twice"),
        ("gradient-descent", descent_through_an_alias, "one-at-a-time"),
        ("gradient-descent", descent_in_place, "changed-argument"),
        ("gradient-descent", descent_on_a_copy, "integer-array"),
        ("gradient-descent", descent_uphill_on_a_copy, "flipped-sign"),
        ("gradient-descent", descent_never_reset, "accumulator-not-reset"),
        ("standardize", z_scores_into_a_like_array, "integer-array"),
        ("standardize", lambda _, new: (new - new.mean(0)) / new.std(0), "scaled-by-new-data"),
        ("standardize", lambda old, new: (new - old.mean()) / old.std(), "wrong-axis"),
        ("normal-equation", fit_with_more_ones, "ones-added-twice"),
        ("ridge", ridge_on_everything, "intercept-penalized"),
    ],
)
def test_names_the_mistake(exercise_id, answer, mistake):
    feedback = check(exercise_id, answer)
    assert (feedback.passed, feedback.mistake) == (False, mistake)
    assert not feedback


@pytest.mark.parametrize(
    ("exercise_id", "answer"),
    [
        ("cost-function", lambda a, b, c: np.array(right_cost(a, b, c))),
        ("cost-function", functools.partial(right_cost)),
        ("gradient", lambda X, y, t: pd.Series(slope(X, y, t))),
        ("gradient", lambda X, y, t: (entry for entry in slope(X, y, t))),
        ("standardize", lambda old, new: pd.DataFrame((new - old.mean(0)) / (old.std(0) + 1e-9))),
        ("normal-equation", lambda X, y: np.linalg.pinv(X) @ y),
    ],
)
def test_passes_unusual_right_answers(exercise_id, answer):
    feedback = check(exercise_id, answer)
    assert (feedback.passed, feedback.mistake) == (True, None)


@pytest.mark.parametrize(
    "answer",
    [
        lambda X, y, t: right_cost(X, y, t) * (1.01 if len(y) == 3 else 1.02),
        lambda X, y, t: right_cost(X, y, t) * (2 if len(y) == 3 else 1),
        lambda X, y, t: right_cost(X, y, t) * (len(y) if len(y) < 17 else 1),
        lambda X, y, t: np.ceil(right_cost(X, y, t)),
        lambda X, y, t: 0 * right_cost(X, y, t),
    ],
)
def test_an_unknown_mistake_gets_an_example_and_no_name(answer):
    feedback = check("cost-function", answer)
    assert (feedback.status, feedback.mistake) == ("wrong", None)
    assert all(label in feedback.details for label in ("X = ", "expected: ", "yours: "))


def test_names_no_mistake_of_its_own_when_several_fit():
    half = next(mistake for mistake in COST.mistakes if mistake.name == "missing-half")
    ambiguous = replace(COST, mistakes=(half, replace(half, name="doubled")))
    calls = record(lambda X, y, t: 2 * right_cost(X, y, t), COST.inputs())
    assert judge(COST, calls).mistake == "missing-half"
    assert judge(ambiguous, calls).mistake == "factor-of-two"


def raises_inside_numpy(X, y, theta):
    inverse = np.linalg.inv(X)
    return inverse


def forgets_to_return(X, y, theta):
    print(right_cost(X, y, theta), end="")


def returns_every_square(X, y, theta):
    squares = (X @ theta - y) ** 2
    return squares / 3


def makes_a_nan(X, y, theta):
    roots = np.sqrt(-X)
    return roots @ theta @ y


def untouched(X, y, theta):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("answer", "status", "words", "line"),
    [
        (raises_inside_numpy, "error", "LinAlgError", "inverse = np.linalg.inv(X)"),
        (forgets_to_return, "no-return", "`return`", "print(right_cost"),
        (
            returns_every_square,
            "shape",
            "(3,), but the exercise asks for a single",
            "return squares",
        ),
        (makes_a_nan, "nan", "NaN", "roots = np.sqrt(-X)"),
        (untouched, "untouched", "starter", "raise NotImplementedError"),
        (lambda X, y, t: sys.exit(), "error", "SystemExit", "sys.exit()"),
        (lambda X, y, t: "3.25", "shape", "returns text", '"3.25"'),
        (lambda X, y, t: np.zeros((2000, 2000)), "error", "more than 100,000", ""),
        (lambda X, y: 0, "error", "positional argument", ""),
        (3.25, "error", "the function itself", ""),
    ],
)
def test_plain_faults_point_at_the_learners_line(answer, status, words, line):
    feedback = check("cost-function", answer)
    assert feedback.status == status
    assert words in feedback.message
    assert line in feedback.details.partition("\n")[0]


@pytest.mark.parametrize(
    "mend",
    [
        lambda x, y: (np.sum(x * y) - x.sum() * y.sum() / len(x)) / np.sum((x - x.mean()) ** 2),
        lambda x, y: np.polyfit(x % 1000, y, 1)[0],
    ],
)
def test_half_a_mend_of_the_textbook_slope_fails(mend):
    exercise = BOOK["the-textbook-slope"]
    for seed in range(20):
        assert not judge(exercise, record(mend, exercise.inputs(seed)), seed).passed


def test_an_endless_loop_is_stopped():
    def endless(X, y, theta):
        while True:
            try:
                theta = theta + 0
            except Exception:
                continue

    before = sys.gettrace()
    assert judge(COST, record(endless, COST.inputs(), time_limit=0.01)).status == "timeout"
    assert sys.gettrace() is before


@pytest.mark.parametrize(
    ("exercise_id", "answer"),
    [
        ("cost-function", linreg.cost),
        ("cost-function", lambda X, y, t: renamed_cost(X, y, t)),
        ("cost-function", functools.partial(linreg.cost)),
        ("standardize", lambda old, new: linreg.standardizer(old).transform(new)),
        ("normal-equation", linreg.least_squares),
        ("ridge", lambda X, y, penalty: Ridge(penalty).fit(X, y).coef_),
        ("ridge", lambda X, y, penalty: linreg.Ridge(penalty=penalty).fit(X, y).coef_),
        ("back-substitution", np.linalg.solve),
    ],
)
def test_forbidden_calls_do_not_pass(exercise_id, answer):
    assert check(exercise_id, answer).status == "forbidden"


def test_a_library_may_make_a_forbidden_call_for_itself():
    calls = record(lambda A: np.linalg.cond(A, 1), [(np.eye(2),)], ["numpy.linalg.inv"])
    assert (calls[0]["value"], calls[0]["forbidden"]) == (1, [])


@pytest.mark.parametrize(
    "forged",
    [
        None,
        "passed",
        [],
        [{"passed": True}],
        record(right_cost, COST.inputs())[:1],
        [call | {"changed": [[]]} for call in record(right_cost, COST.inputs())],
        [call | {"value": {"type": [1]}} for call in record(right_cost, COST.inputs())],
        [call | {"value": 10**400} for call in record(right_cost, COST.inputs())],
        [call | {"value": [[1], "a", None]} for call in record(right_cost, COST.inputs())],
    ],
)
def test_a_forged_record_does_not_pass(forged):
    assert not judge(COST, forged).passed


def test_numbers_may_be_rounded_to_four_figures_and_are_never_given_away():
    given = BOOK["how-far-out"].execute("", "Ada")
    rmse = float(np.sqrt(np.mean((40_000 + 250 * given["size"] - given["price"]) ** 2)))
    assert check("how-far-out", float(f"{rmse:.4g}"), "Ada").passed
    wrong = check("how-far-out", 1.01 * rmse, "Ada")
    assert (wrong.status, wrong.mistake, wrong.details) == ("wrong", None, "")
    assert check("how-far-out", str(rmse), "Ada").status == "shape"


def test_personal_data_never_changes():
    """Stored assignments are graded against these streams."""
    assert my_rng("Ada").randint(10**6, size=3).tolist() == [195582, 697657, 685105]
    assert my_houses(" ada ", 3)["id"].tolist() == [7974200777, 822059038, 9346980140]
    with pytest.raises(ValueError, match="name or id"):
        my_rng("")


def test_a_written_answer_is_left_to_a_person():
    feedback = check("read-a-coefficient", "My answer.")
    assert (feedback.passed, feedback.status) == (False, "written")


def test_a_mistyped_id_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'standardize'"):
        check("standardise", right_cost)
    with pytest.raises(TypeError, match="id comes first"):
        check(right_cost, "cost-function")


def test_links_lead_to_the_book_from_wherever_the_learner_is(monkeypatch, tmp_path):
    section = Section(find_chapter(2), "The bowl")
    monkeypatch.delenv("LINREG_BOOK_URL", raising=False)
    monkeypatch.chdir(tmp_path)
    assert section.link() is None
    monkeypatch.chdir(ROOT / "exercises" / "practice")
    assert section.link() == "../../chapters/02-cost.ipynb#The-bowl"
    monkeypatch.setenv("LINREG_BOOK_URL", "http://localhost/book/")
    assert section.link() == "http://localhost/book/chapters/02-cost.html#the-bowl"

    worker = types.SimpleNamespace(href="http://localhost/lite/book/lite/extensions/worker.js")
    monkeypatch.setitem(sys.modules, "js", types.SimpleNamespace(location=worker))
    monkeypatch.setattr(sys, "platform", "emscripten")
    assert section.link() == "http://localhost/lite/book/chapters/02-cost.html#the-bowl"


def test_the_learners_text_stays_text_in_a_notebook():
    page = Feedback("gradient", "error", "`<b>` <script>", details="<img>")._html()
    assert "<code>&lt;b&gt;</code> &lt;script&gt;" in page
    assert "<img>" not in page


def test_check_needs_numpy_alone_and_shows_what_the_introduction_says(tmp_path):
    introduction = (ROOT / "exercises" / "index.md").read_text("utf-8")
    code, shown = (
        introduction.split(f"```{kind}\n")[1].split("```")[0] for kind in ("python", "text")
    )
    blocked = ["scipy", "sklearn", "pandas", "matplotlib", "IPython", "nbformat"]
    script = f"import sys; sys.modules.update(dict.fromkeys({blocked}))\n{code}"
    command = [sys.executable, "-X", "utf8", "-c", script]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=tmp_path)
    assert (result.stdout, result.stderr) == (shown, "")


@pytest.mark.parametrize(
    ("exercise_id", "answer", "words"),
    [
        ("lower-the-floor", [0.0217, 19], "right as far as it goes"),
        ("count-the-shapes", [(120, 7), (9,), (120,)], "look again at number 2."),
        ("cost-function", lambda X, y, theta: (X @ theta - y) ^ 2, "power as `**`"),
    ],
)
def test_a_near_miss_is_told_where_to_look(exercise_id, answer, words):
    feedback = check(exercise_id, answer)
    assert not feedback.passed
    assert words in feedback.message


def test_timestamps_in_an_example_can_be_told_apart():
    feedback = check("the-textbook-slope", lambda x, y: 0.25 + 0 * x @ y)
    assert "1.700000005e+09" in feedback.details


def test_an_empty_loop_on_one_line_is_stopped():
    answer = COST.answer_from("def cost(X, y, theta):\n    while True: pass")
    assert judge(COST, record(answer, COST.inputs(), time_limit=0.01)).status == "timeout"


@pytest.mark.parametrize("raises", [{3}, range(3, 10)])
def test_a_singular_mistake_is_named_wherever_rounding_makes_it_raise(raises):
    def twice(X, y):
        if len(y) in raises:
            raise np.linalg.LinAlgError("Singular matrix")
        return np.full(X.shape[1] + 1, 1e15)

    exercise = BOOK["normal-equation"]
    assert judge(exercise, record(twice, exercise.inputs(7)), 7).mistake == "ones-added-twice"


def test_a_mistake_is_named_though_rounding_decides_one_of_its_results():
    def everywhere(X, y, penalty):
        theta = np.linalg.lstsq(X.T @ X + penalty, X.T @ y)[0]
        return theta + 17 * (len(X) < X.shape[1])

    exercise = BOOK["ridge"]
    calls = record(everywhere, exercise.inputs(7))
    assert judge(exercise, calls, 7).mistake == "penalty-everywhere"
