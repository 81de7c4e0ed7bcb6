"""The autograder, run in Gradescope's folders. This Python stands in for setup.sh's."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import numpy as np
import pytest

from linreg_course.classroom.assign.assignment import load_assignment
from linreg_course.classroom.execute.portable.download import cache_folder
from tests.classroom.conftest import EXERCISES, PRIVATE, Work

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
ANN, BOB = "ann@example.org", "bob@example.org"


@pytest.fixture(scope="module")
def assigned(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("course") / "hw1"
    words = ["--private", PRIVATE, "--format", "gradescope", "--out", folder]
    return folder, command("assign", *EXERCISES, *words)


class Container:
    def __init__(self, root, homework):
        self.root, self.homework = root, homework
        for name in ("submission", "results"):
            (root / name).mkdir(parents=True)
        (root / "python").symlink_to(sys.prefix)
        (root / "runtime").symlink_to(cache_folder())
        with zipfile.ZipFile(homework / "autograder.zip") as archive:
            archive.extractall(root / "source")
        shutil.copy(root / "source" / "run_autograder", root)

    def work(self, typed=ANN):
        return Work(self.homework, typed)

    def hand_in(self, work, name="hw1.ipynb"):
        (self.root / "submission" / name).write_text(nbformat.v4.writes(work.notebook), "utf-8")
        return self

    def run(self, emails=(ANN,), **settings):
        users = [{"email": email, "id": 7, "name": "A Student"} for email in emails]
        due = {"due_date": "2020-01-01T00:00:00.000000-07:00"}
        metadata = {"created_at": "2026-10-01T09:00:00.0-07:00", "assignment": due, "users": users}
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata), "utf-8")
        settings |= {"AUTOGRADER_ROOT": str(self.root), "PATH": os.environ["PATH"]}
        self.process = subprocess.run(
            ["bash", "run_autograder"], cwd=self.root, env=settings, capture_output=True, text=True
        )
        self.results = json.loads((self.root / "results" / "results.json").read_bytes())
        self.tests = dict(zip(EXERCISES, self.results.get("tests", []), strict=False))
        return {name: test.get("score") for name, test in self.tests.items()}


@pytest.fixture
def container(assigned, tmp_path):
    return Container(tmp_path / "autograder", assigned[0])


@pytest.fixture
def full(assigned):
    return {e.id: e.points if e.automatic else None for e in load_assignment(assigned[0]).exercises}


def test_the_instructor_is_told_what_to_enter_and_the_student_what_to_type(assigned):
    folder, output = assigned
    *automatic, written = load_assignment(folder).exercises
    assert f"Autograder points: {sum(exercise.points for exercise in automatic):g}\n" in output
    assert f"6. {written.title}: {written.points:g}\n" in output
    assert "Your id is the email address" in (folder / "student" / "hw1.ipynb").read_text("utf-8")


def test_the_scripts_are_at_the_root_and_the_versions_are_fixed(assigned):
    with zipfile.ZipFile(assigned[0] / "autograder.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111
            subprocess.run(["bash", "-n"], input=archive.read(name), check=True)
        assert f"<={sys.version.split()[0]}".encode() in archive.read("setup.sh")
        pins = archive.read("constraints.txt").decode().split()
    assert {f"nbformat=={nbformat.__version__}", f"numpy=={np.__version__}"} <= set(pins)


def test_the_marks_are_those_of_grade_and_what_waits_has_no_score(container, new_class, full):
    work = container.work().answer("gradient", "import not_installed\ngradient = not_installed.g")
    work.answer("cost-function", "def cost(X, y, theta): return np.mean((X @ theta - y) ** 2)")
    scores = container.hand_in(work).run()
    assert scores == full | {"cost-function": 0, "gradient": None}
    assert "missing half" in container.tests["cost-function"]["output"]
    assert container.tests["gradient"]["name"].startswith("Set aside")

    room = new_class()
    room.homework = container.homework
    room.hand_in(ANN, work)
    room.grade()
    row = room.row(ANN)
    assert scores == {name: float(row[name]) if row[name] else None for name in EXERCISES}
    assert container.results["score"] == float(row["total"])
    assert "leaves out 5 points" in container.results["output"]


@pytest.mark.parametrize("kind", ["", "portable"])
def test_code_that_runs_away_costs_its_own_exercise(container, full, kind):
    work = container.work().answer(
        "gradient", "def gradient(*given): return np.ones(75_000_000)[0]"
    )
    work.answer("cost-function", "def cost(*given):\n    while True: pass")
    scores = container.hand_in(work).run(LINREG_SANDBOX=kind)
    portable = "Sandbox: portable" in container.process.stderr  # which leaves slow code to a person
    assert scores == full | {"cost-function": None if portable else 0, "gradient": 0}
    assert "MemoryError" in container.process.stdout


@pytest.mark.parametrize("kind", ["", "portable"])
def test_student_code_cannot_read_the_source_or_write_the_results(container, full, kind):
    inputs = container.root / "source" / "assignment" / "inputs.json"
    planted = container.root / "results" / "planted.json"
    work = container.work().add(f"open({str(inputs)!r})", f"open({str(planted)!r}, 'w')")
    assert container.hand_in(work).run(LINREG_SANDBOX=kind) == full
    assert container.results["output"].count("raised `FileNotFoundError`") == 2
    assert inputs.exists()
    assert not planted.exists()


def test_nothing_that_an_answer_gives_back_is_shown(container):
    work = container.work().answer("own-mean", "answer = 123456.75")
    secret = "'SEEN' + str(given)"
    work.answer("cost-function", f"def cost(*given): raise type({secret}, (Exception,), {{}})()")
    work.answer("gradient", f"def gradient(*given): raise OSError({secret})")
    work.answer("mend-spread", f"def spread(*given): return {secret}")
    container.hand_in(work).run()
    assert container.process.stdout.count("SEEN") >= 3
    assert container.results["stdout_visibility"] == "hidden"
    assert not re.search(r"SEEN|\d\.\d\d", json.dumps(container.results))


@pytest.mark.parametrize(
    ("typed", "emails", "score"),
    [(BOB, [ANN, BOB], 1), ("Ann", [ANN], 1), ("solutions", [], 1), (BOB, [ANN], None)],
)
def test_a_number_counts_only_for_a_submitters_data(container, typed, emails, score):
    work = container.work(typed).numbers_of(typed)
    scores = container.hand_in(work, "leebob_1001_77_hw1.ipynb").run(emails)
    assert scores["own-largest"] == score
    assert (f"Type {ANN} as your id" in container.results["output"]) == (score is None)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("", "Upload your saved hw1.ipynb"),
        ("<b>hw1.py", "`<b>hw1.py` is not a Jupyter notebook"),
        ("hw1.ipynb", "`hw1.ipynb` is damaged"),
    ],
)
def test_with_no_notebook_the_student_is_told_why(container, name, words):
    if name:
        (container.root / "submission" / name).write_text("print(1)", "utf-8")
    assert container.run() == {}
    assert words in container.results["output"]
    assert container.results["output_format"] == "text"


def test_of_several_notebooks_the_one_that_was_graded_is_named(container, full):
    container.hand_in(container.work().answer("gradient"), "hw1.ipynb")
    assert container.hand_in(container.work(), "hw1 (2).ipynb").run() == full
    assert "`hw1 (2).ipynb` seems the newest" in container.results["output"]


def test_a_crash_leaves_results_that_say_so(container):
    (container.root / "source" / "assignment" / "inputs.json").unlink()
    container.hand_in(container.work()).run()
    assert "this 0 is not your mark" in container.results["output"]
    assert "damaged" in container.process.stderr


def test_packing_again_brings_partial_credit_and_no_late_penalty(assigned, command, tmp_path):
    folder = shutil.copytree(assigned[0], tmp_path / "hw1")
    rules = "deadline = 2020-01-01 17:00\ntime zone = UTC\nlate penalty = 10% a day\n"
    rules += "[handed in]\neveryone else = 2 days late\n[partial credit]\n"
    (folder / "rules.txt").write_text(rules + "cost-function: missing-half", "utf-8")
    assert "line 7" in command("autograder", folder, fails=True)
    (folder / "rules.txt").write_text(rules + "cost-function: missing-half = 75%", "utf-8")
    (folder / "results").mkdir()
    (folder / "results" / "grades.csv").write_text("private", "utf-8")
    command("autograder", folder)
    container = Container(tmp_path / "autograder", folder)
    assert not list(container.root.glob("source/**/grades.csv"))
    wrong = "def cost(X, y, theta): return np.mean((X @ theta - y) ** 2)"
    scores = container.hand_in(container.work().answer("cost-function", wrong)).run()
    assert scores["cost-function"] == 1.5
    assert container.results["score"] == sum(filter(None, scores.values()))


def test_an_assignment_whose_handout_asks_for_another_id_is_not_packed(command, homework):
    assert "--format gradescope" in command("autograder", homework, fails=True)
