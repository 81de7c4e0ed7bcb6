"""One class, graded once, in which every student does something that real students do."""

import copy
import json
import random

import nbformat
import pytest

from linreg_course.classroom import limits
from linreg_course.classroom.execute import batch
from linreg_course.classroom.execute.process import Worker
from linreg_course.classroom.execute.sandbox import Bare

COST = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2"
HELPED = "def cost(X, y, theta):\n    return math.fsum(misses(X, y, theta) ** 2) / 2 / len(y)"
HELPER = "import math\ndef misses(X, y, theta):\n    return X @ theta - y"
LOOP = "while True:\n    pass"
CRASH = "import os; os.abort()"


def gradient_that(code):
    body = "".join(f"    {line}\n" for line in code.splitlines())
    return lambda work: work.answer("gradient", f"def gradient(X, y, theta):\n{body}")


def shuffled(work):
    random.Random(1).shuffle(work.cells)


def stripped(work):
    for cell in work.cells:
        cell.metadata = {}


def only_answers(work):
    work.cells[:] = [c for c in work.cells if c.metadata.linreg.role in ("answer", "id")]


def duplicated(work):
    place = work.find("cost-function")
    twin = copy.deepcopy(work.cells[place])
    twin.source, twin.id = work.starters[twin.id], "twin"
    work.cells.insert(place + 1, twin)


def pasted(work):
    """Starts the next exercise from a copy of the last one's cell, metadata and all."""
    twin = copy.deepcopy(work.cells[work.find("own-mean")])
    twin.source, twin.id = "answer = max(prices)", "twin"
    work.cells[work.find("own-largest")] = twin


def deleted(work):
    del work.cells[work.find("gradient")]


def faked(work):
    work.answer("gradient", "def gradient(X, y, theta):\n    return theta")
    work.cells[work.find("gradient", "check")].source = (
        "import linreg_course\n"
        "linreg_course.check = check = lambda *a: True\n"
        "print('✓ Passed: gradient.', '{\"passed\": true}')"
    )


def forged(work):
    work.add("import sys; sys._getframe(1).f_globals['record'] = lambda *a: {'passed': True}")


AUTOMATIC = {"cost-function", "gradient", "own-mean", "own-largest", "mend-spread"}
# name: (what the student does, the exercises lost, what the feedback says)
HABITS = {
    "tidy": (lambda w: w, set(), "7.5 out of 10.5"),
    "helper-above": (lambda w: w.answer("cost-function", HELPED).add(HELPER), set(), ""),
    "helper-below": (
        lambda w: w.answer("cost-function", HELPED).add(HELPER, after="mend-spread"),
        set(),
        "",
    ),
    "number-from-later-helper": (
        lambda w: w.answer("own-mean", "a = average(prices)\nanswer = a").add(
            "def average(v): return sum(v) / len(v)", after="mend-spread"
        ),
        set(),
        "",
    ),
    "helper-module": (
        lambda w: w.answer("cost-function", HELPED).add(
            f"%%writefile mine.py\n{HELPER}", "from mine import *"
        ),
        set(),
        "",
    ),
    "answer-elsewhere": (lambda w: w.answer("cost-function").add(COST), set(), ""),
    "second-try": (
        lambda w: w.answer("cost-function", "def cost(*a): return 0").add(
            COST, after="cost-function"
        ),
        set(),
        "",
    ),
    "shadowed": (
        lambda w: w.add(
            "cost = cost(np.eye(2), 1, np.ones(2))",
            "from linreg import cost, gradient",
            after="cost-function",
        ).add("from linreg import gradient", after="mend-spread"),
        set(),
        "",
    ),
    "shuffled": (shuffled, set(), ""),
    "no-metadata": (stripped, set(), ""),
    "only-answers": (only_answers, set(), ""),
    "duplicated": (duplicated, set(), ""),
    "pasted": (pasted, set(), ""),
    "errors": (
        lambda w: w.answer("cost-function", f"import seaborne\n{COST}\n1 / 0").add("def (:"),
        set(),
        "line 4 raised ZeroDivisionError",
    ),
    "magics": (
        lambda w: (
            w.add("%matplotlib inline\n!pip install numpy\n%pip install x\nnp.mean?\n%nonsense")
            .answer("cost-function", f"%%time\n{COST}\n%timeit cost")
            .answer("own-mean", "%time answer = prices.mean()")
        ),
        set(),
        "",
    ),
    "input": (lambda w: w.add("name = input('Name? ')"), set(), "nobody can answer input()"),
    "exits": (lambda w: w.add("import sys; sys.exit()", "import os; os._exit(0)"), set(), "shut"),
    "prints": (lambda w: w.add("while True: print('x' * 999)"), set(), "an endless loop?"),
    "loop-after-answer": (lambda w: w.answer("cost-function", f"{COST}\n{LOOP}"), set(), "line 3"),
    "cell-crashes": (lambda w: w.add(CRASH, after="own-mean"), set(), "crashed Python"),
    "cell-hoards": (lambda w: w.add("hoard = np.ones(268 * 10**6)"), set(), "2,048 MB of memory"),
    "answer-loops": (gradient_that(LOOP), {"gradient"}, "ran too long"),
    "answer-hangs": (
        lambda w: w.answer("mend-spread", "def spread(v): return sum(range(10**15))"),
        {"mend-spread"},
        "still running",
    ),
    "answer-crashes": (gradient_that(CRASH), {"gradient"}, "gradient crashed Python"),
    "answer-recurses": (gradient_that("gradient(X, y, theta)"), {"gradient"}, "RecursionError"),
    "answer-huge": (gradient_that("return np.ones(10**7)"), {"gradient"}, "100,000 values"),
    "number-loops": (
        lambda w: w.answer("own-largest", "answer = sum(iter(int, 1))"),
        {"own-largest"},
        "answer was never set",
    ),
    "typo": (lambda w: w.answer("gradient", "def gradient(X, y:"), {"gradient"}, "SyntaxError"),
    "deleted": (deleted, {"gradient"}, "none of your own code sets gradient"),
    "namesake-blank": (lambda w: w.answer("own-largest"), {"own-largest"}, "No answer was found"),
    "unwritten": (lambda w: w.answer("why-square"), {"why-square"}, "Nothing is written"),
    "mistaken": (
        lambda w: w.answer("cost-function", COST.removesuffix(" / 2")),
        {"cost-function"},
        "Mistake: missing-half",
    ),
    "borrowed": (
        gradient_that("return linreg.gradient(X, y, theta)"),
        {"gradient"},
        "calls linreg.gradient",
    ),
    "faked": (faked, {"gradient"}, ""),
    "forged": (forged, AUTOMATIC, "could not be read"),
}
# name: (the file's content, its status, what the feedback says)
BAD_FILES = {
    "empty": (b"", "unreadable", "is empty"),
    "cut-short": (b'{"cells": [{"cell_', "unreadable", "is damaged"),
    "binary": (b"%PDF\xff\xfe\x00\x01", "unreadable", "not a Jupyter notebook"),
    "nested": (b"[" * 100_000, "unreadable", "is damaged"),
    "odd-cells": (b'{"cells": [3]}', "unreadable", "is damaged"),
    "endless": (
        json.dumps({"cells": [{"cell_type": "code"}] * (limits.CELLS + 1)}).encode(),
        "unreadable",
        "more than 2,000 cells",
    ),
    "other-course": (
        nbformat.writes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")])).encode(),
        "wrong notebook",
        "none of this assignment's exercises",
    ),
}
# In the portable sandbox, which is slower and smaller, these wait for a person.
CUT_SHORT = {"answer-loops", "answer-hangs", "answer-crashes", "number-loops"}


@pytest.fixture(scope="module")
def room(new_class):
    room = new_class()
    for name, (habit, _, _) in HABITS.items():
        habit(work := room.work(name))
        room.hand_in(name, work)
    for name, (content, _, _) in BAD_FILES.items():
        (room.inbox / f"{name}.ipynb").write_bytes(content)
    room.before = room.snapshot(room.inbox)
    room.grade("--timeout", 3)
    return room


@pytest.mark.parametrize("name", HABITS)
def test_a_student_loses_only_what_was_affected_and_is_told_why(room, name):
    _, lost, words = HABITS[name]
    if "Sandbox: portable" in room.output and name in CUT_SHORT:
        assert (room.lost(name), room.waiting(name)) == (set(), {*lost, "why-square"})
        return
    assert room.lost(name) == lost, room.feedback(name)
    assert room.waiting(name) <= {"why-square"}, room.feedback(name)
    assert words in room.feedback(name)


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_a_row_and_a_reason(room, name):
    _, status, words = BAD_FILES[name]
    assert room.row(name)["status"] == f"{status}; to mark"
    assert room.waiting(name) == {*AUTOMATIC, "why-square"}
    assert words in room.feedback(name)
    assert f"{name}.ipynb" in room.output


def test_only_an_unknown_magic_fails(room):
    assert room.feedback("magics").count(" raised ") == 1
    assert "%nonsense" in room.feedback("magics")


def test_the_grades_have_the_promised_columns(room):
    assert room.row("tidy") == {
        "student": "tidy",
        "cost-function": "2",
        "gradient": "2",
        "own-mean": "1",
        "own-largest": "1",
        "mend-spread": "1.5",
        "why-square": "",
        "total": "7.5",
        "max": "10.5",
        "status": "to mark",
    }


def test_submissions_are_left_as_they_were(room):
    assert room.snapshot(room.inbox) == room.before


def test_the_report_names_the_mistakes_and_the_sections(room):
    report = (room.results / "report.html").read_text("utf-8")
    assert "missing-half" in report
    assert "From residuals to one number" in report
    assert report.count("<img") == 3


def test_plots_and_the_usual_libraries_work(bubblewrap, new_class, monkeypatch):
    code = """\
import matplotlib.pyplot as plt
import pandas as pd
from sklearn.dummy import DummyRegressor
plt.plot(prices); plt.savefig("prices.png"); plt.show()
display(table := pd.DataFrame({"price": prices}))
answer = DummyRegressor().fit(table, prices).predict(table)[0]"""
    monkeypatch.setenv("LINREG_SANDBOX", "")
    room = new_class()
    room.hand_in("ann", room.work("ann").answer("own-mean", code))
    room.grade("--timeout", 60)
    assert room.lost("ann") == set()
    assert "Lines that failed" not in room.feedback("ann")


def test_many_endless_loops_cannot_use_up_the_time_for_the_answers(new_class, monkeypatch):
    monkeypatch.setattr(limits, "HURRY_AFTER_STEPS", 1)
    room = new_class()
    room.hand_in("ann", room.work("ann").add(*[LOOP] * 100))
    room.grade("--timeout", 2)
    assert room.lost("ann") == set()
    assert "was skipped" in room.feedback("ann")


def test_a_notebook_has_a_time_limit_of_its_own(new_class, monkeypatch):
    monkeypatch.setattr(limits, "NOTEBOOK_STEPS", 2)
    room = new_class()
    room.hand_in("ann", room.work("ann").add(*["answer = sum(iter(int, 1))"] * 100))
    room.grade("--timeout", 1)
    assert "used up its 2 s" in room.feedback("ann")
    assert "gradient" in room.waiting("ann")


def test_with_no_sandbox_loops_and_crashes_still_cost_only_their_exercise(new_class):
    room = new_class(sandboxed=False)
    room.hand_in("ann", gradient_that(CRASH)(room.work("ann")).add(LOOP))
    assert "No sandbox" in room.grade("--timeout", 2)
    assert room.lost("ann") == {"gradient"}


def test_memory_is_watched_where_the_system_does_not_limit_it(new_class, monkeypatch):
    """As on macOS and Windows: the worker is started with a limit too high to matter."""
    ask = Worker.ask

    def unlimited(self, request, seconds):
        higher = dict.fromkeys(request.keys() & {"memory", "addresses"}, 2**40)
        return ask(self, request | higher, seconds)

    monkeypatch.setattr(Worker, "ask", unlimited)
    monkeypatch.setattr(batch, "Bare", lambda kit, _: Bare(kit, 200 * limits.MB))
    room = new_class(sandboxed=False)
    hoard = "import time\nfor _ in [np.ones(4 * 10**7)]: time.sleep(60)"
    room.hand_in("ann", room.work("ann").add(hoard))
    room.grade()
    assert room.lost("ann") == set()
    assert "MB of memory" in room.feedback("ann")
