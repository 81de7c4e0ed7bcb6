"""The two sandboxes agree on every answer that the bank knows, right or wrong."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import zip_longest
from threading import Event

from linreg_course import load_exercises
from linreg_course.classroom.assign.assignment import new_assignment
from linreg_course.classroom.execute.portable.launcher import Portable
from linreg_course.classroom.execute.sandbox import Bubblewrap
from linreg_course.classroom.execute.session import Session
from linreg_course.classroom.execute.verdicts import execute
from linreg_course.classroom.intake.submissions import PersonalData


def known_answers(exercise):
    mistaken = [code for mistake in exercise.mistakes for code in mistake.examples]
    return [exercise.solution, *exercise.also_right, exercise.starter, *mistaken]


def notebooks(assignment):
    """The nth notebook has the nth answer of each exercise that has so many."""
    for answers in zip_longest(*map(known_answers, assignment.exercises)):
        code = {e.id: a for e, a in zip(assignment.exercises, answers, strict=True) if a}
        handout = [c for c in assignment.handout if not c.exercise or c.exercise in code]
        cells = [
            replace(cell, source=code[cell.exercise], number=number, untouched=False)
            for number, cell in enumerate(handout, start=1)
            if cell.role == "answer"
        ]
        exercises = tuple(e for e in assignment.exercises if e.id in code)
        yield replace(assignment, exercises=exercises, handout=tuple(handout)), cells


def grade_all(assignment, launcher):
    """In one Python, since starting one takes longer than most of the notebooks."""
    with closing(Session(launcher, 200, Event())) as session:
        return {
            (name, number): verdict
            for number, notebook in enumerate(notebooks(assignment))
            for name, verdict in execute(*notebook, PersonalData("ann"), session).verdicts.items()
        }


def outcome(verdict):
    """A mistake that lives on rounding or on the order of ties may go unnamed, and still fail."""
    return "wrong" if verdict.status == "mistake" else verdict.status


def test_the_whole_bank_gets_the_same_marks(bubblewrap, kit):
    bank = {name: e for name, e in load_exercises().items() if e.automatic}
    assignment = new_assignment("bank", "", "", list(bank.values()))
    with ThreadPoolExecutor() as pool:
        usual, portable = pool.map(grade_all, [assignment] * 2, [Bubblewrap(kit), Portable(kit)])

    assert all(usual[name, 0].status == "passed" for name in bank)
    waiting = {key for key, verdict in portable.items() if verdict.lacks}
    differences = {
        key: (usual[key].status, verdict.status, verdict.message)
        for key, verdict in portable.items()
        if key not in waiting and outcome(verdict) != outcome(usual[key])
    }
    assert differences == {}
    assert {key for key in waiting if not bank[key[0]].needs} == set()
    renamed = [
        key for key in portable.keys() - waiting if portable[key].mistake != usual[key].mistake
    ]
    assert len(renamed) < len(portable) / 100
