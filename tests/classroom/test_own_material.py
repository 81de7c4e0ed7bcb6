"""The manual's data file, DataFrame and figure: set as one homework, and graded in each way."""

import os
import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from linreg_course.personal import pack
from tests.classroom.conftest import Classroom
from tests.classroom.test_gradescope import Container
from tests.classroom.test_nbgrader import nbgrader
from tests.exercises.manual import PLOT, RENTS, WITH_FILE, WITH_TABLE

SOURCES = {"metre-rent": WITH_FILE, "by-town": WITH_TABLE, "price-size": PLOT}
OTHER_DATA = pack(b"town,area,rent\nHull,1,1\nHull,1,1\n")


@pytest.fixture
def assign(command, tmp_path):
    def run(*options):
        (private := tmp_path / "private").mkdir()
        (private / "rents.csv").write_text(RENTS, newline="\r\n")
        for name, source in SOURCES.items():
            (private / f"{name}.md").write_text(source, "utf-8")
        command("assign", *SOURCES, "--private", private, "--out", tmp_path / "hw1", *options)
        shutil.rmtree(private)
        return tmp_path / "hw1"

    return run


def solved(homework, data=None):
    """The model answers, with the data's cell replaced if need be."""
    notebook = nbformat.read(homework / "solutions.ipynb", 4)
    (cell,) = (cell for cell in notebook.cells if cell.metadata.linreg.role == "data")
    cell.source = cell.source if data is None else data
    return notebook


@pytest.mark.parametrize(("sandbox", "for_the_table"), [("bubblewrap", "2"), ("portable", "")])
def test_each_sandbox(assign, command, tmp_path, monkeypatch, request, sandbox, for_the_table):
    if sandbox == "bubblewrap":
        request.getfixturevalue("bubblewrap")
    monkeypatch.setenv("LINREG_SANDBOX", sandbox.replace("bubblewrap", ""))
    room = Classroom(tmp_path, assign(), command, [])
    other = f"from linreg_course.personal import *\nwrite_file('rents.csv', {OTHER_DATA!r})"
    for student, data in {"001": None, "002": "", "003": other}.items():
        nbformat.write(solved(room.homework, data), room.inbox / f"{student}.ipynb")
    room.grade()
    marks = [[row[name] for name in SOURCES] for row in room.rows()]
    assert marks == [["1", for_the_table, ""]] * 3
    assert "plt.scatter" in room.line("001", "price-size")["answer"]


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_gradescope(assign, tmp_path):
    homework = assign("--format", "gradescope")
    container = Container(tmp_path / "autograder", homework)
    nbformat.write(solved(homework, ""), container.root / "submission" / "hw1.ipynb")
    container.run(LINREG_SANDBOX="portable")
    assert [test.get("score") for test in container.results["tests"]] == [1, None, None]


def test_nbgrader(assign, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)  # for alembic
    homework, course = assign("--format", "nbgrader"), tmp_path / "course"
    shutil.copytree(homework / "source", course / "source")
    nbgrader(course, "generate_assignment", "hw1")
    notebook = nbformat.read(course / "release" / "hw1" / "hw1.ipynb", 4)
    assert "plt.scatter" not in str(notebook) and "Rubric" not in str(notebook)

    theirs = {str(cell.metadata.linreg): cell for cell in solved(homework, "pass").cells}
    for cell in notebook.cells:
        if cell.metadata.linreg.role in ("answer", "id", "data"):
            cell.source = theirs[str(cell.metadata.linreg)].source
    (folder := course / "submitted" / "ann" / "hw1").mkdir(parents=True)
    nbformat.write(notebook, folder / "hw1.ipynb")
    nbgrader(course, "autograde", "hw1")
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        (ann,) = book.assignment_submissions("hw1")
        assert (ann.score, ann.max_score, ann.needs_manual_grade) == (3, 5, True)
    assert "image/png" in (course / "autograded/ann/hw1/hw1.ipynb").read_text("utf-8")
