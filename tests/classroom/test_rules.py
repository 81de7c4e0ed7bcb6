"""Partial credit, and what the rules make of a graded class."""

import ast
import re
import shutil
from pathlib import Path

import pytest

from linreg_course import checking
from linreg_course.classroom import ClassroomError, grading
from linreg_course.classroom.assign.assignment import load_assignment
from linreg_course.classroom.execute.verdicts import Verdict
from linreg_course.classroom.gradebook.rules import read_rules, write_template
from linreg_course.classroom.gradebook.rules.credit import SHARED_MISTAKES, creditable
from tests.classroom.conftest import words_of

NO_HALF = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)"
LATE = "deadline = 2026-10-01\ntime zone = UTC\nlate penalty = 1 mark a day\n[handed in]\n"


@pytest.fixture(scope="module")
def _first(new_class):
    room = new_class()
    room.hand_in("007", room.work("007").answer("cost-function", NO_HALF))
    room.hand_in("008", room.work("008").answer("mend-spread"))
    room.grade()
    return room


@pytest.fixture
def room(_first, tmp_path, monkeypatch):
    """A graded class with an assignment folder of its own. No notebook may be run again."""
    room = _first.copy(tmp_path / "class")
    room.homework = shutil.copytree(room.homework, tmp_path / "hw1")
    monkeypatch.setattr(grading, "execute_all", lambda _, jobs, *__: jobs and pytest.fail("rerun"))
    return room


def regrade(room, rules, fails=False):
    (room.homework / "rules.txt").write_text(rules, "utf-8-sig")
    return room.grade(fails=fails)


def test_the_reports_line_gives_credit(room):
    before = float(room.row("007")["total"])
    [line] = re.findall(r"<code>(cost-function: .*) = 0</code>", room.page("report.html"))
    regrade(room, f"[Partial Credit]\n  {line} = 1,5  # half is only a convention")
    assert room.row("007")["cost-function"] == "1.5"
    assert float(room.row("007")["total"]) == before + 1.5
    assert "Partial credit: the rule for this mistake gives 1.5. Mistake: m" in room.feedback("007")
    assert "earning 1.5 of 2" in room.page("report.html")

    regrade(room, "")
    assert float(room.row("007")["total"]) == before


def test_full_credit_still_names_the_mistake(room):
    regrade(room, "[partial credit]\nmissing-half = 100%")
    assert room.row("007")["cost-function"] == "2"
    assert "Mistake: missing-half" in room.feedback("007")


def test_a_hand_mark_beats_a_rule(room):
    room.mark("007", "cost-function", mark="0.5")
    regrade(room, "[partial credit]\nmissing-half = 75%")
    assert room.row("007")["cost-function"] == "0.5"
    assert "credit" not in room.feedback("007")


def test_a_starters_own_bug_earns_nothing():
    assert creditable(Verdict("mistake", mistake="flipped-sign")) == "flipped-sign"
    assert not creditable(Verdict("untouched", mistake="flipped-sign"))


def test_an_exercises_rule_overrules_a_general_one_and_neither_exceeds_the_maximum(room):
    rules = "[partial credit]\ngradient: flipped-sign = 25%\nflipped-sign = 2 marks"
    (room.homework / "rules.txt").write_text(rules, "utf-8")
    credit = read_rules(room.homework, load_assignment(room.homework)).credit
    given = [credit[name, "flipped-sign"] for name in ("gradient", "cost-function", "mend-spread")]
    points = {e.id: e.points for e in load_assignment(room.homework).exercises}
    assert given == [points["gradient"] / 4, 2, 1.5]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("missing-haf = 1", "Did you mean `missing-half`"),
        ("cost-funtion: missing-half = 1", "Did you mean `cost-function`"),
        ("own-mean: missing-half = 1", "own-mean has no mistake `missing-half`"),
        ("why-square: rounded = 1", "marks no exercise `why-square`"),
        ("missing-half = 50", "50 marks is more than a right answer earns"),
        ("missing-half = -1", "must be a percentage"),
        ("missing-half = half", "must be a percentage"),
    ],
)
def test_a_mistyped_rule_changes_nothing(room, line, cause):
    before = room.snapshot(room.results)
    assert cause in regrade(room, f"[partial credit]\n{line}", fails=True)
    assert room.snapshot(room.results) == before


def test_a_penalty_is_shown_wherever_the_total_is(room):
    room.mark("007", mark="3")
    room.mark("008", mark="3")
    room.grade()
    earned = float(room.row("007")["total"])
    output = regrade(room, f"{LATE}007 = 2026-10-03 09:00")

    late, unknown = room.row("007"), room.row("008")
    assert (late["late penalty"], float(late["total"]), late["status"]) == ("2", earned - 2, "late")
    assert f"{earned - 2:g} out of {late['max']} ({earned:g}, less a late" in room.feedback("007")
    assert "That is 2 days late." in room.feedback("007")
    assert f"007 2 {earned - 2:g} late" in words_of(room.page("report.html"))

    assert (unknown["late penalty"], unknown["total"]) == ("", "")
    assert unknown["status"] == "lateness unknown"
    assert "before any late penalty, which is still to be settled" in room.feedback("008")
    assert "everyone else = on time" in output

    assert "Edited" not in regrade(room, f"{LATE}007 = 99 days late\neveryone else = on time")
    assert (room.row("007")["total"], room.row("008")["status"]) == ("0", "ok")


def test_the_template_changes_nothing_and_its_examples_are_right(tmp_path, homework):
    assignment, path = load_assignment(homework), tmp_path / "rules.txt"
    write_template(tmp_path, assignment)
    rules = read_rules(tmp_path, assignment)
    assert (rules.credit, rules.late) == ({}, None)
    path.write_text(re.sub(r"# (?=.* = )", "", path.read_text("utf-8")), "utf-8")
    rules = read_rules(tmp_path, assignment)
    assert (rules.credit["cost-function", "missing-half"], rules.late.penalty.daily) == (1, True)


def test_rules_saved_under_another_name_are_not_passed_over(tmp_path, homework):
    (tmp_path / "rules.txt.txt").write_text("deadline = 2026-10-01", "utf-8")
    with pytest.raises(ClassroomError, match="is not read"):
        read_rules(tmp_path, load_assignment(homework))


def test_the_list_of_shared_mistakes_is_the_checkers():
    trees = [ast.parse(p.read_bytes()) for p in Path(checking.__file__).parent.glob("*.py")]
    texts = {n.value for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Constant)}
    names = {t for t in texts if isinstance(t, str) and re.fullmatch(r"[a-z]+(-[a-z]+)+", t)}
    assert names - {"no-return"} <= set(SHARED_MISTAKES.split()) <= texts  # that one is a status
