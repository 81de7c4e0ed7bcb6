"""Run and check the reader's answers, and put them in a notebook."""

import ast
import contextlib
import functools
import io
import json
import re
import sys
from typing import Any

from linreg_course import Feedback, check, load_exercises
from linreg_course.exercises.cells import IMPORTS, data_cells, exercise_cells
from linreg_course.exercises.model import Exercise
from linreg_course.personal import DEFAULT_STUDENT

from .running import Problem, run_code

DOLLARS = re.compile(r"-?\$?[1-9]\d{0,2}(,\d{3})+(\.\d*)?|-?\$[\d.]+")


def run(id: str, student: str, working: str) -> dict[str, Any]:
    """Show what the reader's working prints, or the code whose result they have predicted."""
    exercise = load_exercises()[id]
    with exercise.surroundings():
        return {"problem": _run(exercise, student, {}, exercise.run or working)}


def mark(id: str, student: str, answer: str, working: str) -> dict[str, Any]:
    """Either the ``problem`` that stopped the reader's code, or the checker's ``feedback``."""
    exercise = load_exercises()[id]
    # `check` prints its feedback, which is hushed below. The reader's own prints must still show.
    variables: dict[str, Any] = {"print": functools.partial(print, file=sys.stdout)}
    with exercise.surroundings():
        if exercise.wants_function:
            problem = _run(exercise, student, variables, answer)
        else:
            variables[exercise.answer_name] = ...
            problem = _run(exercise, student, variables, working)
            if not problem and (problem := run_code(_value(exercise, answer), "answer", variables)):
                problem["line"] = None  # the field has no lines
    if not problem and exercise.answer_name not in variables:
        problem = Problem(text=f"Keep the function's name, {exercise.answer_name}.", line=None)
    if problem:
        return {"problem": problem}

    with contextlib.redirect_stdout(io.StringIO()):
        feedback = check(id, variables[exercise.answer_name], student or DEFAULT_STUDENT)
    sys.stdout.flush()
    return {"feedback": _shown(feedback)}


def notebook(student: str, work: dict[str, dict[str, str]]) -> str:
    """A notebook of these exercises, each with its ``answer`` and ``working`` if it has them."""
    cells = [("markdown", "# My answers"), ("code", _set_up(student))]
    chosen = [exercise for exercise in load_exercises().values() if exercise.id in work]
    cells += [(cell.cell_type, cell.source) for cell in data_cells(chosen)]
    for exercise in chosen:
        for role, cell_type, source in exercise_cells(exercise):
            own = _written(exercise, **work[exercise.id]) if role == "answer" else ""
            cells.append((cell_type, own or source))
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []}
    listed = [
        {"id": f"cell-{i}", "cell_type": cell_type, "metadata": {}, "source": source}
        | (unrun if cell_type == "code" else {})
        for i, (cell_type, source) in enumerate(cells)
    ]
    kernel = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
    return json.dumps({"cells": listed, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5})


def _set_up(student: str) -> str:
    return f"{IMPORTS}\n\nstudent = {student or DEFAULT_STUDENT!r}"


def _run(exercise: Exercise, student: str, variables: dict[str, Any], code: str) -> Problem | None:
    variables["__name__"] = "__main__"
    exec(f"{_set_up(student)}\n{exercise.given}", variables)
    return run_code(code, "your code", variables)


def _value(exercise: Exercise, typed: str) -> str:
    """The line that sets the answer. To Python, $261,441 is an error and 261,441 is a pair."""
    typed = typed.strip().replace("−", "-")
    one_number = ast.unparse(ast.parse(exercise.starter)).endswith("= ...")
    if one_number and DOLLARS.fullmatch(typed):
        typed = re.sub("[$,]", "", typed)
    return typed and f"{exercise.answer_name} = {typed}"


def _written(exercise: Exercise, answer: str = "", working: str = "") -> str:
    if exercise.wants_function or not exercise.automatic:
        return answer
    value = _value(exercise, answer)
    return "\n".join(filter(None, [working, value] if value else [exercise.starter, working]))


def _shown(feedback: Feedback) -> dict[str, Any]:
    line = re.search(r"^line (\d+):", feedback.details, re.MULTILINE)
    section = feedback.section
    return {
        "status": feedback.status,
        "message": feedback.message,
        "details": feedback.details,
        "line": line and int(line[1]),
        "section": section and {"title": str(section), "address": section.page},
    }
