"""Accents and symbols survive a locale or a stream that is not UTF-8."""

import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stdout

import pytest

from linreg_course import check, load_exercises
from tests.classroom.conftest import PRIVATE, Work

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize("encoding", ["cp1252", "gbk", "ascii"])
def test_check_prints_to_any_stream(encoding):
    def gradient(X, y, theta):
        raise ValueError("θ₀ − 1 🙂")

    with redirect_stdout(stream := io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)):
        print(check("gradient", gradient))
        for exercise in load_exercises().values():
            check(exercise.id, None)
    printed = stream.buffer.getvalue().decode(encoding)
    assert printed.startswith("[x] Not yet: gradient.")
    assert ("θ_0 - 1" if encoding == "gbk" else "theta_0 - 1") in " ".join(printed.split())


@pytest.mark.parametrize("setting", [ASCII, {"PYTHONIOENCODING": "cp1252"}])
def test_every_command_takes_accents(tmp_path, homework, setting):
    def run(*arguments):
        command = [sys.executable, "-c", "from linreg_course.cli import main; main()", *arguments]
        path = {"PYTHONPATH": str(PRIVATE.parents[2])}
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | setting | path, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode(setting.get("PYTHONIOENCODING", "utf-8"))

    shutil.copytree(PRIVATE, tmp_path / "privé")
    assert "own-mean" in run("list", "--private", "privé")
    for form in ("linreg", "nbgrader"):
        run(
            "assign", "gradient", "--out", f"{form}-é", "--title", "Régression 一", "--format", form
        )
    assert "Régression 一" in (tmp_path / "linreg-é/student/linreg-é.ipynb").read_text("utf-8")

    (tmp_path / "élèves").mkdir()
    for name in ("zoë", "李"):
        notebook = json.dumps(Work(homework, name).notebook)
        (tmp_path / "élèves" / f"{name}.ipynb").write_text(notebook, "utf-8")
    (tmp_path / "année.csv").write_text("id,name\nzoë,Zoë\n李,李\n9,Łukasz Núñez\n", "utf-8")
    options = ["--roster", "année.csv"]
    for _ in range(2):
        assert "Núñez" in run("grade", homework, "élèves", "--out", "résultats", *options)
    pages = {page.stem for page in (tmp_path / "résultats" / "feedback").iterdir()}
    assert pages == {"zoë", "李", "9"}
    assert "wrong id" not in (tmp_path / "résultats" / "grades.csv").read_text("utf-8")
