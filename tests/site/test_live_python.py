"""The Python that runs in the page's worker, tried here without a browser."""

from functools import partial

import numpy as np
import pytest

from book_site.live.in_page import chapter, playground, practice
from book_site.live.in_page.running import run_code
from book_site.live.playground import opening_points
from linreg_course import check, load_exercises
from tests.exercises.test_files import RIGHT, private

CHECKED = [e for e in load_exercises().values() if e.automatic and not e.needs]


def run(*sources):
    """Run a chapter's last cell, and return the indices of the cells that had to run."""
    ran = []
    assert chapter.run(list(sources), ran.append) is None
    return ran


def test_a_cell_runs_those_above_it_only_once():
    assert run("a = 1", "b = a + 1", "c = b") == [0, 1, 2]
    assert run("a = 1", "b = a + 1", "c = 2 * b") == [2]
    assert run("a = 1", "b = a + 2", "c = b") == [1, 2]


@pytest.mark.parametrize(
    ("above", "cell"),
    [
        ("a = 1", "a += 1; print(a)"),
        ("a = np.zeros(3); view = a[:2]", "view += 1; print(a)"),
        ("a = np.zeros((300, 300), order='F')", "a += 1; print(a.sum())"),
        ("rng = np.random.default_rng(0)", "rng.random()"),
        ("np.random.seed(0)", "np.random.rand()"),
        ("found = {'a': []}", "found['a'].append(1); found"),
        ("numbers = (i for i in range(9))", "next(numbers)"),
        ("a = np.ones(1) / 3", "print(a); np.set_printoptions(precision=2)"),
        ("def f(): return 'later' in globals()", "print(f()); later = 1"),
    ],
)
def test_a_second_run_prints_the_same_as_the_first(above, cell, capsys):
    run("import numpy as np", above, cell)
    first = capsys.readouterr().out
    assert run("import numpy as np", above, cell)[-1] == 2
    assert capsys.readouterr().out == first != ""


@pytest.mark.parametrize(
    ("code", "line", "ending"),
    [
        ("a = 1\nb = (", 2, "SyntaxError: '(' was never closed"),
        ("def f():\n    return 1 / 0\nf()", 2, "ZeroDivisionError: division by zero"),
        ("\nimport absent", 2, "run the book on your computer."),
        ("raise SystemExit(3)", 1, "SystemExit: 3"),
        ("def f(): f()\nf()", 1, "maximum recursion depth exceeded"),
    ],
)
def test_an_error_gives_the_readers_line_and_no_others(code, line, ending):
    problem = run_code(code, "cell 1", {})
    assert problem["line"] == line
    assert f"Line {line}: {code.splitlines()[line - 1].strip()}" in problem["text"]
    assert problem["text"].endswith(ending)
    assert len(problem["text"].splitlines()) <= 3


def test_an_error_in_a_function_from_above_names_its_cell():
    problem = chapter.run(["def f():\n    return {}[1]", "\nf()"], lambda index: None)
    assert problem == {
        "text": "Line 2: f()\nLine 2 of cell 1: return {}[1]\nKeyError: 1",
        "line": 2,
    }


@pytest.mark.parametrize("exercise", CHECKED, ids=str)
def test_each_solution_passes_as_the_page_sends_it_and_an_empty_answer_does_not_count(exercise):
    def status(answer, working=""):
        return practice.mark(exercise.id, "Ada", answer, working)["feedback"]["status"]

    if exercise.wants_function:
        assert status(exercise.solution) == "passed"
    else:
        value = np.array(exercise.answer_from(exercise.solution, "Ada"), object).tolist()
        assert status(repr(value)) == status(exercise.answer_name, exercise.solution) == "passed"
        assert status(" ") == "untouched"


def test_a_renamed_function_or_a_garbled_value_is_explained():
    renamed = practice.mark("cost-function", "", "def mine(X, y, theta): return 1", "")
    assert renamed["problem"]["text"] == "Keep the function's name, cost."
    garbled = practice.mark("how-far-out", "Ada", "12 dollars", "")["problem"]
    assert "12 dollars" in garbled["text"] and garbled["line"] is None


def test_the_playground_draws_the_polynomial_of_least_cost():
    points = opening_points()
    shown = playground.fit(points, "least_squares", degree=3)
    x, y = np.array([pair.split() for pair in shown["curve"][1:].split("L")], float).T
    assert y == pytest.approx(np.polyval(np.polyfit(*np.transpose(points), 3), x), rel=1e-4)


@pytest.mark.parametrize("method", playground.METHODS)
@pytest.mark.parametrize("points", [[(0, 0)], [(1, 5), (1, 9)], [(1, 0), (2, 0), (5, 0)]])
def test_the_playground_fits_awkward_points_or_says_why_not(method, points):
    shown = playground.fit(points, method, degree=4, penalty=1, rate=3, passes=500)
    assert shown["readout"].startswith("Cost J" if shown["curve"] else "No fit. ")
    assert not any(word in shown[mark] for mark in ("curve", "history") for word in ("nan", "inf"))


def test_an_answer_typed_on_the_site_can_read_the_file(tmp_path, monkeypatch):
    exercises = {"metre-rent": private(tmp_path)}
    monkeypatch.setattr(practice, "load_exercises", lambda: exercises)
    monkeypatch.setattr(practice, "check", partial(check, folder=tmp_path))
    working, _, answer = exercises["metre-rent"].solution.partition("\nmetre_rent = ")
    for typed in [(answer, working), (f"{RIGHT} + 0 * len(open('rents.csv').read())", "")]:
        assert practice.mark("metre-rent", "", *typed)["feedback"]["status"] == "passed"
