"""An exercise's data files, from the instructor's folder to the student's and the judge's."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from linreg_course import check, load_exercises
from linreg_course.classroom import ClassroomError
from linreg_course.classroom.assign.assignment import (
    load_assignment,
    new_assignment,
    save_assignment,
)
from linreg_course.exercises import files
from tests.exercises.manual import RENTS, WITH_FILE
from tools import make_exercises

RIGHT = (820 / 48 + 1150 / 61 + 1190 / 75) / 3


def private(folder, name="rents.csv", content=None, exercise_id="metre-rent"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(RENTS.encode() if content is None else content)
    (folder / f"{exercise_id}.md").write_text(WITH_FILE.replace("rents.csv", name), "utf-8")
    return load_exercises(folder)[exercise_id]


def test_the_judge_reads_the_instructors_copy_wherever_it_runs(tmp_path, monkeypatch):
    exercise = private(tmp_path / "private")
    monkeypatch.chdir(tmp_path)
    Path("rents.csv").write_text("town,area,rent\nHull,1,1\nHull,1,1\n")
    assert check("metre-rent", RIGHT, folder="private").passed

    save_assignment(new_assignment("hw", "", "", [exercise]), tmp_path / "hw")
    shutil.rmtree("private")
    (stored,) = load_assignment(Path("hw")).exercises
    assert (stored.try_answer(RIGHT).passed, stored.try_answer(1).passed) == (True, False)
    assert (Path.cwd(), "Hull" in Path("rents.csv").read_text()) == (tmp_path, True)


@pytest.mark.parametrize("content", [b"", b"a\r\nb\xe9\r\n", bytes(range(256))])
def test_the_cell_writes_every_byte_and_loses_no_file_of_the_students(
    tmp_path, monkeypatch, content
):
    name = "Łódź's rents (2).xlsx"
    exercise = private(tmp_path / "private")
    (tmp_path / "private" / name).write_bytes(content)
    extra = name, files.read_file(tmp_path / "private", name)
    notebook = make_exercises.practice_notebook(
        {"1": replace(exercise, files=(*exercise.files, extra))}
    )
    (cell,) = (cell for cell in notebook.cells if "write_file" in cell.source)
    assert cell.metadata.jupyter.source_hidden
    monkeypatch.chdir(tmp_path)
    for own in (b"mine", b"mine, edited", content, b"mine"):
        Path(name).write_bytes(own)
        exec(cell.source, {})
        assert Path(name).read_bytes() == content
    assert sorted(p.read_bytes() for p in tmp_path.glob("*yours*")) == [b"mine", b"mine, edited"]


@pytest.mark.parametrize(
    ("listed", "cause"),
    [
        *((f"[{name}]", "plain names") for name in ('"../rents.csv"', '"/rents.csv"', '".."', "3")),
        (r"['data\rents.csv']", "plain names"),
        ('["Rents.csv"]', "names Rents.csv, which is not in"),
        ('["metre-rent.md"]', "taken for an exercise"),
        ('"rents.csv"', "must be a list"),
    ],
)
def test_a_file_that_cannot_be_carried_is_refused(tmp_path, listed, cause):
    private(tmp_path)
    (tmp_path / "metre-rent.md").write_text(WITH_FILE.replace('["rents.csv"]', listed), "utf-8")
    with pytest.raises(ValueError, match=rf"metre-rent\.md: .*{cause}"):
        load_exercises(tmp_path)


def test_the_limits_on_size(tmp_path):
    with pytest.raises(ValueError, match="the most for a file is 5,000,000"):
        private(tmp_path, content=bytes(files.MOST_BYTES + 1))
    noise = np.random.default_rng(0).bytes(445_000)
    assert files.files_in(files.data_cell([("a.xlsx", noise)] * 3)) == {"a.xlsx": noise}
    with pytest.raises(ClassroomError, match="the most is 600,000"):
        new_assignment("hw", "", "", [private(tmp_path, content=noise * 2)])


def test_two_files_cannot_share_a_name(tmp_path):
    other = private(tmp_path / "b", "RENTS.csv", RENTS.encode() + b"Hull,1,1\n", "other")
    with pytest.raises(ClassroomError, match=r"Two different files are called rents\.csv"):
        new_assignment("hw", "", "", [private(tmp_path / "a"), other])
