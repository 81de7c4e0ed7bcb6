import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from linreg_course import load_exercises
from linreg_course.checking.recording import encode_inputs
from linreg_course.classroom.assign.assignment import load_assignment, site_address
from linreg_course.classroom.assign.selection import select

PRIVATE = Path(__file__).parent / "private"


def test_list_shows_every_exercise(command):
    lines = [line.split() for line in command("list", "--private", PRIVATE).splitlines()]
    assert lines[0][:5] == ["id", "chapter", "kind", "minutes", "points"]
    assert [line[0] for line in lines[1:]] == list(load_exercises(PRIVATE))
    assert ["mend-spread", "4", "debug", "5", "1.5"] in [line[:5] for line in lines]


@pytest.mark.parametrize("word", ["3", "03", "ch3", "03-gradient-descent", "3-3", "3,"])
def test_ways_to_name_a_chapter(word):
    assert select([word]) == [e for e in load_exercises().values() if e.chapter == 3]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["gradeint"], "Did you mean 'gradient'"),
        (["99"], "has no exercises"),
        (["gradient", "--private", "nowhere"], "not a folder"),
        (["gradient", "--book-url", "javascript:x"], "https://"),
    ],
)
def test_a_bad_choice_writes_nothing(command, tmp_path, words, cause):
    assert cause in command("assign", *words, "--out", tmp_path / "hw", fails=True)
    assert not list(tmp_path.iterdir())


def test_a_private_exercise_that_cannot_be_passed_is_refused(command, tmp_path):
    source = (PRIVATE / "own-mean.md").read_text("utf-8").replace("prices.mean()", "price.mean()")
    (tmp_path / "broken.md").write_text(source, "utf-8")
    output = command("assign", "broken", "--private", tmp_path, "--out", tmp_path / "a", fails=True)
    assert "'broken' does not work. NameError" in output


def test_a_solution_that_needs_the_instructors_file_is_refused(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("prices.csv").write_text("1\n2\n", "utf-8")
    source = (PRIVATE / "own-largest.md").read_text("utf-8")
    source = source.replace("my_rng(student).uniform(1, 100, 3)", "np.loadtxt('prices.csv')")
    Path("from-file.md").write_text(source, "utf-8")
    output = command("assign", "from-file", "--private", ".", "--out", "hw", fails=True)
    assert "prices.csv not found" in output
    assert not Path("hw").exists()


def test_a_solution_that_returns_a_model_is_told_so(command, tmp_path):
    source = (PRIVATE / "mend-spread.md").read_text("utf-8")
    model = "linreg.LinearRegression().fit(values[:, None], values)"
    (tmp_path / "fit.md").write_text(source.replace("values.max() - values.min()", model), "utf-8")
    output = command("assign", "fit", "--private", tmp_path, "--out", tmp_path / "a", fails=True)
    assert "gives a LinearRegression, and only numbers, text, arrays and tables" in output


def test_a_handout_speaks_of_check_cells_only_if_it_has_one(command, homework, tmp_path):
    command("assign", "own-mean", "--private", PRIVATE, "--out", tmp_path / "a")
    assert "`check`" not in (tmp_path / "a" / "student" / "a.ipynb").read_text("utf-8")
    assert "`check`" in (homework / "student" / "hw1.ipynb").read_text("utf-8")


@pytest.mark.parametrize(
    "page",
    [
        "",
        "/",
        "/index.html",
        "/index.html?x=1#top",
        "/chapters/02-cost.html#a",
        "/lite/lab/index.html",
    ],
)
def test_any_page_gives_the_books_address(page):
    assert site_address(f"https://example.org/book{page}") == "https://example.org/book"


def test_an_assignment_is_never_overwritten(command, homework):
    assert "already exists" in command("assign", "ridge", "--out", homework, fails=True)


def test_the_handout_gives_nothing_away(homework):
    [path] = (homework / "student").iterdir()
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells) + path.read_text("utf-8")
    for exercise in load_assignment(homework).exercises:
        secrets = [exercise.solution, exercise.cases, exercise.rubric, *exercise.hints]
        assert not [secret for secret in secrets if secret and secret in text]
        if exercise.wants_function:
            assert exercise.stored_inputs != encode_inputs(
                load_exercises(PRIVATE)[exercise.id].inputs()
            )
    assert 'check("gradient"' in text
    assert 'check("own-mean"' not in text


def test_the_handout_runs_in_a_real_kernel_and_is_graded_as_saved(new_class):
    room = new_class()
    work = room.work("ann")
    NotebookClient(work.notebook).execute()
    assert "Passed: gradient" in str(work.cells[work.find("gradient", "check")].outputs)
    room.hand_in("ann", work)
    room.grade()
    assert room.lost("ann") == set()


def test_every_exercise_in_the_book_can_be_set_and_graded(new_class, command):
    room = new_class()
    room.homework = room.folder / "book"
    command("assign", *load_exercises(), "--out", room.homework)
    room.grade(room.homework / "solutions.ipynb", room.homework / "student", "--timeout", 60)
    for exercise in load_exercises().values():
        full = f"{exercise.points:g}" if exercise.automatic else ""
        assert room.row("solutions")[exercise.id] == full, exercise
    assert room.row("book")["status"] == "blank; unconfirmed; to mark"


def test_a_later_format_is_refused(command, homework, tmp_path):
    folder = shutil.copytree(homework, tmp_path / "hw1")
    manifest = json.loads((folder / "assignment.json").read_text("utf-8"))
    assert manifest["format"] == 1
    (folder / "assignment.json").write_text(json.dumps(manifest | {"format": 2}), "utf-8")
    output = command("grade", folder, folder / "student", "--out", tmp_path / "out", fails=True)
    assert "newer release" in output


def test_a_solution_that_the_portable_sandbox_cannot_run_is_checked_outside_it(
    command, tmp_path, monkeypatch
):
    monkeypatch.setenv("LINREG_SANDBOX", "portable")
    output = command("assign", "gradient", "many-hands-one-column", "--out", tmp_path / "a")
    assert "will wait for you" in output
    assert re.findall(r"(\S+) needs pandas", output) == ["many-hands-one-column"]

    (tmp_path / "own").mkdir()
    monkeypatch.chdir(tmp_path / "own")
    Path("prices.csv").write_text("price\n1\n2\n", "utf-8")
    source = (PRIVATE / "own-largest.md").read_text("utf-8")
    reads = "__import__('pandas').read_csv('prices.csv').price.values"
    Path("from-file.md").write_text(
        source.replace("my_rng(student).uniform(1, 100, 3)", reads), "utf-8"
    )
    output = command("assign", "from-file", "--private", ".", "--out", "b", fails=True)
    assert "No such file or directory: 'prices.csv'" in output
