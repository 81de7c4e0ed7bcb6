import csv
import html
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner

from linreg_course.classroom.assign.assignment import load_assignment
from linreg_course.classroom.assign.handout import solved_cells
from linreg_course.classroom.execute.kit import build_kit
from linreg_course.classroom.execute.sandbox import bubblewrap_works
from linreg_course.cli import main

collect_ignore = ["format-1"]

PRIVATE = Path(__file__).parent / "private"
EXERCISES = ["cost-function", "gradient", "own-mean", "own-largest", "mend-spread", "why-square"]


@pytest.fixture(scope="session")
def command():
    """Runs `linreg-course` in this process."""

    def run(*arguments, fails=False):
        handler = signal.getsignal(signal.SIGTERM)
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        signal.signal(signal.SIGTERM, handler)
        assert bool(result.exit_code) == fails, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def bubblewrap():
    """For the tests that need this sandbox in particular."""
    if not bubblewrap_works():
        required = sys.platform == "linux" and os.environ.get("CI", "").lower() == "true"
        (pytest.fail if required else pytest.skip)("bubblewrap cannot start here")


@pytest.fixture(scope="session")
def kit():
    with build_kit() as folder:
        yield folder


@pytest.fixture(scope="session")
def homework(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("course") / "hw1"
    command("assign", *EXERCISES, "--private", PRIVATE, "--out", folder)
    return folder


class Work:
    """A student's notebook. It starts out solved, and each method spoils it in some way."""

    def __init__(self, homework, student):
        self.assignment = assignment = load_assignment(homework)
        self.notebook = nbformat.read(homework / "student" / "hw1.ipynb", 4)
        self.cells = self.notebook.cells
        self.starters = {cell.id: cell.source for cell in self.cells}
        solved = solved_cells(assignment.handout, assignment.exercises, student)
        for cell, model in zip(self.cells, solved, strict=True):
            cell.source = model.source
        self.answer("why-square", "So that they cannot cancel.")

    def find(self, exercise, role="answer"):
        tag = {"exercise": exercise, "role": role}
        return next(i for i, cell in enumerate(self.cells) if cell.metadata.get("linreg") == tag)

    def answer(self, exercise, source=None):
        cell = self.cells[self.find(exercise)]
        cell.source = self.starters[cell.id] if source is None else source
        return self

    def numbers_of(self, owner):
        """Type in the numbers for someone's data, with no code that works them out."""
        for exercise in self.assignment.exercises:
            if exercise.kind == "number":
                self.answer(
                    exercise.id, f"answer = {exercise.answer_from(exercise.solution, owner)}"
                )
        return self

    def add(self, *sources, after=None):
        """Add code cells after an exercise's answer, or else at the top."""
        place = self.find(after) + 1 if after else 0
        self.cells[place:place] = [nbformat.v4.new_code_cell(source) for source in sources]
        return self


def marked(rows, who, exercise="why-square", **cells):
    """A copy of marking.csv's rows with some cells typed in, in a new row if need be."""
    key = {"student": who, "exercise": exercise}
    if not any(key.items() <= row.items() for row in rows):
        return [*rows, key | cells]
    return [row | cells if key.items() <= row.items() else row for row in rows]


def words_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page.replace("</td>", " "))).split())


class Classroom:
    """A folder of submissions, and the results of grading it."""

    def __init__(self, folder, homework, command, flags):
        self.homework, self.command, self.flags = homework, command, flags
        self.folder, self.inbox, self.results = folder, folder / "inbox", folder / "results"
        self.inbox.mkdir()

    def work(self, student):
        return Work(self.homework, student)

    def hand_in(self, name, work=None):
        path = self.inbox / f"{name}.ipynb"
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_text(nbformat.v4.writes((work or self.work(name)).notebook), "utf-8")
        return path

    def grade(self, *options, fails=False):
        arguments = [self.homework, self.inbox, "--out", self.results, *self.flags, *options]
        self.output = self.command("grade", *arguments, fails=fails)
        return self.output

    def rows(self, name="grades.csv"):
        with (self.results / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def row(self, student):
        [row] = [row for row in self.rows() if row["student"] == student]
        return row

    def lost(self, student):
        """The exercises on which a student got nothing."""
        return {name for name in EXERCISES if self.row(student)[name] == "0"}

    def waiting(self, student):
        return {name for name in EXERCISES if self.row(student)[name] == ""}

    def line(self, student, exercise="why-square"):
        rows = self.rows("marking.csv")
        [row] = [row for row in rows if (row["student"], row["exercise"]) == (student, exercise)]
        return row

    def save(self, rows, name="marking.csv", encoding="utf-8", separator=","):
        with (self.results / name).open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)

    def mark(self, who, exercise="why-square", **cells):
        self.save(marked(self.rows("marking.csv"), who, exercise, **cells))

    def roster(self, text):
        (self.folder / "roster.csv").write_text(text, "utf-8")
        return "--roster", self.folder / "roster.csv"

    def page(self, name):
        return (self.results / name).read_text("utf-8")

    def feedback(self, student):
        return words_of(self.page(f"feedback/{student}.html"))

    def snapshot(self, folder):
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def copy(self, folder):
        shutil.copytree(self.folder, folder)
        other = object.__new__(Classroom)
        vars(other).update(vars(self), inbox=folder / "inbox", results=folder / "results")
        other.folder = folder
        return other


@pytest.fixture(scope="session")
def new_class(tmp_path_factory, homework, command):
    """Makes an empty class, which is graded in the sandbox that is usual here."""

    def make(sandboxed=True):
        flags = [] if sandboxed else ["--no-sandbox"]
        return Classroom(tmp_path_factory.mktemp("class"), homework, command, flags)

    return make


@pytest.fixture(scope="session")
def _first_run(new_class):
    room = new_class()
    room.hand_in("007")
    room.hand_in("zoë", room.work("zoë").answer("gradient"))
    room.grade()
    return room


@pytest.fixture
def graded(_first_run, tmp_path):
    """A class of two that has been graded once."""
    return _first_run.copy(tmp_path / "class")
