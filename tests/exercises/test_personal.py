"""Exercises on a learner's own data must mark fairly whatever that data turns out to be."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_course.checking.comparing import figures, same
from linreg_course.checking.judging import judge
from linreg_course.checking.recording import record
from linreg_course.exercises.catalogue import bank
from tests.exercises.answers import filled

BOOK = {exercise.id: exercise for exercise in bank()}
NAMES = [f"student {number}" for number in range(200)]
each_personal = pytest.mark.parametrize(
    "exercise", [e for e in BOOK.values() if e.kind == "number"], ids=lambda e: e.id
)


def verdict(exercise, answer, name):
    return judge(exercise, record(answer, None), student=name)


def run(exercise, code, given):
    variables = dict(given)
    exec(code, variables)
    return variables[exercise.answer_name]


def four_figures(value):
    return np.vectorize(lambda number: float(f"{number:.4g}"))(value)[()]


@each_personal
def test_each_known_mistake_fails_for_every_name(exercise):
    solution = compile(exercise.solution, "", "exec")
    examples = [
        (m.name, compile(code, "", "exec")) for m in exercise.mistakes for code in m.examples
    ]
    for name in NAMES:
        given = exercise.execute("", name)
        right = run(exercise, solution, given)
        for mistake, code in examples:
            wrong = filled(run(exercise, code, given), right)
            # Judging them all would be slow, and only a near miss can pass.
            if same(wrong, right, 2 * exercise.tolerance, 2 * exercise.margin):
                for typed in (wrong, four_figures(wrong)):
                    assert not verdict(exercise, typed, name).passed, (mistake, name)


@each_personal
def test_four_figures_pass_for_every_name(exercise):
    for name in NAMES:
        answer = four_figures(exercise.answer_from(exercise.solution, name))
        assert verdict(exercise, answer, name).passed, name


@pytest.mark.parametrize(
    ("exercise_id", "by_hand"),
    [
        ("value-an-extension", "theta = theta.round(1)\nextension = 150 * theta[1] + theta[2]"),
        ("a-bedroom-in-a-big-house", "fourth_bedroom = theta.round(2) @ [0, 0, 1, 0, 3, 7]"),
        (
            "into-z-scores",
            "s = r(slope)\nscaled_line = [r(intercept) + s * r(center), s * r(scale)]",
        ),
        ("your-speed-limit", "speed_limit = 2 / r((1 - r(third / second)) / 0.2)"),
        (
            "from-five-sums",
            "s = r((m * sum_xy - sum_x * sum_y) / (m * sum_xx - sum_x**2))\n"
            "line_from_sums = [r(sum_y / m) - s * sum_x / m, s]",
        ),
        (
            "lower-the-floor",
            "new = r(rate * 0.05 / floor * 256 / batch_size)\n"
            "lower_floor = [new, rate / new * 256 / batch_size]",
        ),
    ],
)
def test_working_from_printed_or_rounded_numbers_passes(exercise_id, by_hand):
    exercise = BOOK[exercise_id]
    for name in NAMES:
        answer = run(exercise, by_hand, exercise.execute("", name) | {"r": four_figures})
        feedback = verdict(exercise, four_figures(answer), name)
        cancelled = figures(four_figures(answer)) <= 2 and feedback.mistake in (
            "rounded",
            "nearly-right",
        )
        assert feedback.passed or cancelled, name


def test_format_1_keeps_the_marks_that_it_gave():
    # On the first edition's data, the spread is often within the tolerance of the RMSE.
    given = 'sample = my_houses(student, 60)\nsize, price = sample["size"], sample.price'
    exercise = replace(BOOK["how-far-out"], given=given)
    spread = exercise.solution.replace("np.sqrt(np.mean(residuals**2))", "residuals.std()")
    answers = {name: exercise.answer_from(spread, name) for name in NAMES[:20]}
    for name, answer in answers.items():
        near = answer == pytest.approx(exercise.answer_from(exercise.solution, name), rel=1e-3)
        assert verdict(replace(exercise, format=1), answer, name).passed == near
        assert verdict(exercise, answer, name).mistake == "spread-not-size"
    assert any(verdict(replace(exercise, format=1), a, n).passed for n, a in answers.items())
