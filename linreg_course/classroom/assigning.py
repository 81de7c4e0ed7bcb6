"""`assign`: from the instructor's choice of exercises to a folder."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from linreg_course.classroom import ClassroomError, limits
from linreg_course.classroom.assign.assignment import (
    Assignment,
    new_assignment,
    save_assignment,
    site_address,
)
from linreg_course.classroom.assign.cells import NotebookCell, write_notebook
from linreg_course.classroom.assign.colab import matching_commit, public_address, repository_of
from linreg_course.classroom.assign.handout import for_colab, for_gradescope, solved_cells
from linreg_course.classroom.assign.nbgrader_source import write_source
from linreg_course.classroom.autograder.packing import pack
from linreg_course.classroom.execute.batch import Conditions, execute_all
from linreg_course.classroom.execute.verdicts import Verdict
from linreg_course.classroom.gradebook.rules import write_template
from linreg_course.classroom.intake.submissions import PersonalData
from linreg_course.exercises.model import Exercise

SOLUTIONS = "solutions"


@dataclass(frozen=True)
class Options:
    title: str = ""
    book_url: str = ""
    repository: str = ""
    form: str = "linreg"


@dataclass(frozen=True)
class Assigned:
    """An assignment, the path of its notebook, and what else the instructor should know."""

    assignment: Assignment
    notebook: Path
    notes: list[str]


def assign(chosen: Sequence[Exercise], out: Path, options: Options) -> Assigned:
    """Write an assignment's folder, whole or not at all."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ClassroomError(
            f"{out} already exists, and grading may depend on it. Choose another --out."
        )
    home, form = out.resolve(), options.form
    name = home.name
    assignment = new_assignment(name, options.title or name, site_address(options.book_url), chosen)
    handout, notes = _with_colab(assignment, options.repository)
    if form == "gradescope":
        handout = for_gradescope(handout)
    assignment = replace(assignment, handout=tuple(handout))
    solved = solved_cells(assignment.handout, chosen, SOLUTIONS)
    if form != "nbgrader":
        notes += _grade_solutions(assignment, solved)

    home.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home.parent, prefix=".assigning-") as scratch:
        draft = Path(scratch, name)
        save_assignment(assignment, draft)
        write_notebook(draft / f"{SOLUTIONS}.ipynb", solved)
        if form == "nbgrader":
            notebook = Path("source", name, f"{name}.ipynb")
            write_source(assignment, home, draft / notebook)
        else:
            notebook = Path("student", f"{name}.ipynb")
            write_notebook(draft / notebook, assignment.handout)
            write_template(draft, assignment)
        if form == "gradescope":
            pack(draft)
        home.mkdir(exist_ok=True)
        for part in draft.iterdir():
            part.rename(home / part.name)
    return Assigned(assignment, out / notebook, notes)


def _with_colab(assignment: Assignment, given: str) -> tuple[Sequence[NotebookCell], list[str]]:
    """The handout and a note on it. Only a repository that was asked for can stop the command."""
    address = public_address(given) if given else repository_of(assignment.book_url)
    if not address:
        return assignment.handout, ["To let students work in Colab, assign with --repository."]
    try:
        commit = matching_commit(address)
    except ClassroomError as error:
        reason = f"Colab could not install {address}. {error}"
        if given:
            raise ClassroomError(reason) from None
        return assignment.handout, [f"The handout is not for Colab. {reason}"]
    note = f"In Colab, the handout installs commit {commit[:10]} of {address}."
    return for_colab(assignment.handout, address, commit), [note]


def _grade_solutions(assignment: Assignment, solved: Sequence[NotebookCell]) -> list[str]:
    """Run the solutions as a student's notebook will be run, and note what will not work here."""
    cells = [replace(cell, untouched=cell.role != "answer") for cell in solved]
    jobs = {SOLUTIONS: (cells, PersonalData(SOLUTIONS))}

    def run(sandbox: bool) -> dict[str, Verdict]:
        conditions = Conditions(sandbox=sandbox, step_seconds=limits.START_SECONDS)
        return execute_all(assignment, jobs, conditions)[SOLUTIONS].verdicts

    # The code is the instructor's own, so what the sandbox cannot check is checked outside it.
    try:
        verdicts, notes = run(sandbox=True), []
    except ClassroomError as error:
        verdicts, notes = run(sandbox=False), [f"`grade` will not work here yet. {error}"]
    if lacking := {name: verdict.lacks for name, verdict in verdicts.items() if verdict.lacks}:
        verdicts |= {name: v for name, v in run(sandbox=False).items() if name in lacking}
        notes.append(
            "If you grade on this computer, answers to these will wait for you to mark them, "
            "because its sandbox lacks a package. On Linux, bubblewrap marks them automatically."
        )
        notes += [f"  {name} needs {package}" for name, package in lacking.items()]

    for name, verdict in verdicts.items():
        if verdict.status != "passed":
            raise ClassroomError(
                f"The exercise {name!r} does not work where notebooks are graded. "
                f"{verdict.message} Name any file that it reads in its `files` setting."
            )
    return notes
