"""An assignment as an nbgrader source notebook."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.assign.cells import NotebookCell, write_notebook
from linreg_course.classroom.assign.handout import model_answer
from linreg_course.classroom.nbgrader_format import verify
from linreg_course.exercises.model import Exercise

_STUB = "raise NotImplementedError"


def write_source(assignment: Assignment, home: Path, path: Path) -> None:
    """Write the source notebook for an assignment that will be kept in the folder `home`."""
    exercises = {exercise.id: exercise for exercise in assignment.exercises}
    checks = {cell.exercise: cell.source for cell in assignment.handout if cell.role == "check"}
    cells: list[tuple[NotebookCell, dict[str, Any]]] = []
    for cell in assignment.handout:
        if cell.role == "id":
            source = _with_solution(cell.source, 'student = "instructor"')
            cells.append((replace(cell, source=source), _marks(cell, solution=True)))
        elif cell.role == "answer":
            cells += _answer(cell, exercises[cell.exercise], checks.get(cell.exercise, ""), home)
        elif cell.role != "check":
            cells.append((cell, _marks(cell, locked=True)))
    write_notebook(path, [cell for cell, _ in cells], [marks for _, marks in cells])


def _answer(
    cell: NotebookCell, exercise: Exercise, check: str, home: Path
) -> list[tuple[NotebookCell, dict[str, Any]]]:
    if not exercise.automatic:
        source = model_answer(exercise)  # with no solution region, nbgrader replaces the whole cell
        if cell.type == "code":
            source = _with_solution(exercise.starter, source)
        marks = _marks(cell, solution=True, grade=True, points=exercise.points)
        return [(replace(cell, source=source), marks)]
    # nbgrader shows hidden tests in its feedback, so they name the solution's folder and no more.
    lines = [
        check or "# This cell is used in marking.",
        "### BEGIN HIDDEN TESTS",
        f"from {verify.__module__} import verify",
        f"verify({str(home)!r}, {exercise.id!r}, {exercise.answer_name}, globals().get('student'))",
        "### END HIDDEN TESTS",
    ]
    test = NotebookCell("code", "\n".join(lines), exercise.id, "check")
    answer = replace(cell, source=_with_solution(exercise.starter, exercise.solution))
    return [
        (answer, _marks(answer, solution=True)),
        (test, _marks(test, grade=True, locked=True, points=exercise.points)),
    ]


def _with_solution(starter: str, solution: str) -> str:
    """Code that runs as the solution, and that nbgrader cuts back to the starter and its stub."""
    head, _, last = starter.rpartition("\n")
    if last == f"    {_STUB}":
        body = solution.removeprefix(f"{head}\n")
        body = body if body != solution else f"    pass\n\n\n{solution}"
        return f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    note = "# Change the code above, then delete these last three lines."
    return f"{starter}\n\n{note}\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"


def _marks(cell: NotebookCell, **settings: Any) -> dict[str, Any]:
    defaults = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    name = f"{cell.exercise or 'start'}_{cell.role}"
    return {"nbgrader": {"schema_version": 3, "grade_id": name, **defaults, **settings}}
