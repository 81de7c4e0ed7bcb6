"""An assignment's folder. It holds all that grading needs, so later releases cannot change it."""

import io
import json
import re
import secrets
import threading
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from linreg_course.checking.feedback import Feedback
from linreg_course.checking.judging import judge
from linreg_course.checking.recording import Inputs, decode_inputs, encode_inputs, record
from linreg_course.classroom import ClassroomError, limits
from linreg_course.classroom.assign.cells import OPENING, NotebookCell
from linreg_course.classroom.assign.handout import handout_cells
from linreg_course.classroom.stored import read_json, stored_format
from linreg_course.exercises.cells import data_cells
from linreg_course.exercises.files import files_in
from linreg_course.exercises.model import PRACTICE_SEED, Exercise
from linreg_course.exercises.parser import read_exercise
from linreg_course.personal import DEFAULT_STUDENT

FORMAT = 1
MANIFEST = "assignment.json"
_COLUMNS = ("student", "total", "max", "status")
_PAGE = re.compile(r"(/(chapters|exercises|instructors|reference|lite)/.*|/[^/]*\.html?|/*)$")
_FILE_ADVICE = (
    'Put the file beside the exercise, and name it in the settings: files = ["rents.csv"]'
)
_judging = threading.Lock()  # the judge changes settings that the whole process shares


@dataclass(frozen=True, repr=False)
class SetExercise(Exercise):
    """An exercise whose grading inputs were drawn once, when it was set."""

    stored_inputs: Any = field(default=None, compare=False)
    inputs_key: str = ""  # tells two drawings apart in the judge's cache

    def inputs(self, seed: int = PRACTICE_SEED) -> Inputs | None:
        return decode_inputs(self.stored_inputs)

    def judge(self, calls: Any, student: str = DEFAULT_STUDENT) -> Feedback:
        """Judge a record, without showing what the exercise's own code prints."""
        with _judging, redirect_stdout(io.StringIO()):
            return judge(self, calls, student=student)

    def right_value(self, student: str) -> Any:
        with _judging:
            return self.answer_from(self.solution, student)

    def try_answer(self, answer: Any, student: str = DEFAULT_STUDENT) -> Feedback:
        """Both halves of the checker in this process, for code that is already running in it."""
        with self.surroundings():
            return self.judge(record(answer, self.inputs(), self.forbid), student)


@dataclass(frozen=True)
class Assignment:
    """Some exercises, and the cells in which they were handed out."""

    name: str
    title: str
    book_url: str
    exercises: tuple[SetExercise, ...]
    handout: tuple[NotebookCell, ...]

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)


@dataclass(frozen=True)
class _StoredCell:
    exercise: str
    role: str
    type: str
    source: str


@dataclass(frozen=True)
class _Manifest:
    format: int
    name: str
    title: str
    book_url: str
    exercises: list[str]
    handout: list[_StoredCell]


def site_address(url: str) -> str:
    """The book's own address, from that of any of its pages.

    >>> site_address("https://example.org/book/index.html#welcome")
    'https://example.org/book'
    >>> site_address("https://example.org/instructors/assignments.html")
    'https://example.org'
    """
    if not url:
        return ""
    if not (parts := re.match(r"(https?://[^/?#\s]+)([^?#]*)", url.strip())):
        raise ClassroomError(f"The book's address must start with https://, not {url!r}.")
    return parts[1] + _PAGE.sub("", parts[2], count=1)


def _set(exercise: Exercise, inputs: Any) -> SetExercise:
    return SetExercise(**vars(exercise), stored_inputs=inputs, inputs_key=json.dumps(inputs))


def new_assignment(name: str, title: str, book_url: str, chosen: Sequence[Exercise]) -> Assignment:
    """Draw secret grading inputs, and make sure that each solution passes on them."""
    try:
        data = data_cells(chosen)
    except ValueError as error:
        raise ClassroomError(str(error)) from None
    exercises = []
    for exercise in chosen:
        if exercise.id in _COLUMNS:
            raise ClassroomError(f"{exercise.id!r} is a column of the grades. Rename the exercise.")
        try:
            seed = PRACTICE_SEED + 1 + secrets.randbits(63)
            exercises.append(_set(exercise, encode_inputs(exercise.inputs(seed))))
            _try_solution(exercises[-1])
        except Exception as error:  # a private exercise's code may raise anything
            advice = f"\n{_FILE_ADVICE}" if "FileNotFoundError" in repr(error) else ""
            raise ClassroomError(
                f"The exercise {exercise.id!r} does not work. "
                f"{type(error).__name__}: {error}{advice}"
            ) from None
    cells = handout_cells(title, book_url, chosen)
    opening = sum(cell.exercise == OPENING for cell in cells)
    cells[opening:opening] = [
        NotebookCell(kind, source, OPENING, role, untouched=True) for role, kind, source in data
    ]
    return Assignment(name, title, book_url, tuple(exercises), tuple(cells))


def _try_solution(exercise: SetExercise) -> None:
    if exercise.kind == "plot":
        exercise.execute(exercise.solution)
    elif exercise.automatic:
        with exercise.surroundings(), redirect_stdout(io.StringIO()):
            answer = exercise.answer_from(exercise.solution)
            calls = record(answer, exercise.inputs(), exercise.forbid, limits.START_SECONDS)
        if kind := _object_in([call["value"] for call in calls]):
            raise TypeError(
                f"its solution gives a {kind}, and only numbers, text, arrays and tables can be "
                "compared. Ask for a model's coefficients or predictions, say."
            )
        if not (feedback := exercise.judge(calls)).passed:
            raise ValueError(f"its own solution fails. {feedback.message}")


def _object_in(value: Any) -> str:
    """The type of anything in a recorded value that the recorder could not write down."""
    if isinstance(value, list):
        return next(filter(None, map(_object_in, value)), "")
    return value["type"] if isinstance(value, dict) else ""


def save_assignment(assignment: Assignment, folder: Path) -> None:
    (folder / "exercises").mkdir(parents=True)
    for exercise in assignment.exercises:
        (folder / "exercises" / f"{exercise.id}.md").write_text(exercise.source, "utf-8")
    ids = [exercise.id for exercise in assignment.exercises]
    cells = [_StoredCell(c.exercise, c.role, c.type, c.source) for c in assignment.handout]
    manifest = _Manifest(FORMAT, assignment.name, assignment.title, assignment.book_url, ids, cells)
    inputs = {exercise.id: exercise.stored_inputs for exercise in assignment.exercises}
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    (folder / "inputs.json").write_text(json.dumps(inputs) + "\n", "utf-8")


def load_assignment(folder: Path) -> Assignment:
    if not (folder / MANIFEST).is_file():
        raise ClassroomError(
            f"{folder} is not an assignment: it has no {MANIFEST}. "
            "Name the folder that `linreg-course assign` wrote."
        )
    stored_format(folder / MANIFEST, FORMAT)
    manifest = read_json(folder / MANIFEST, _Manifest)
    try:
        inputs = json.loads((folder / "inputs.json").read_bytes())
        # The handout holds the only copy, so the judge reads just what the students did.
        files = files_in("".join(c.source for c in manifest.handout if c.role == "data"))
        exercises = tuple(
            _set(read_exercise(folder / "exercises" / f"{name}.md", files), inputs[name])
            for name in manifest.exercises
        )
    except (OSError, ValueError, KeyError, TypeError, SyntaxError) as error:
        raise ClassroomError(f"The assignment in {folder} is damaged: {error}") from None
    handout = tuple(
        NotebookCell(cell.type, cell.source, cell.exercise, cell.role, untouched=True)
        for cell in manifest.handout
    )
    address = site_address(manifest.book_url)
    return Assignment(manifest.name, manifest.title, address, exercises, handout)
