"""Time `linreg-course grade` against `nbgrader autograde` on the same notebooks.

Both run as the commands that an instructor types, start-up included, and must agree on every
student's total. `grade` is timed in its usual sandbox and in the portable one. The class is then
made ten times as large, to see how time and memory grow.
"""

import csv
import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import click
import nbformat
import psutil
from nbgrader.api import Gradebook

from linreg_course import load_exercises

EXERCISES = [
    *["cost-function", "how-far-out", "gradient", "gradient-descent"],
    *["standardize", "normal-equation", "ridge"],
]
OURS = [sys.executable, "-c", "from linreg_course.cli import main; main()"]
NBGRADER = [sys.executable, "-m", "nbgrader"]
SPEED_UP_WANTED, PORTABLE_SPEED_UP_WANTED, MEMORY_GROWTH_ALLOWED = 3, 2, 1.25


def run(command: list[str], folder: Path) -> tuple[float, float]:
    """The seconds that a command takes, and the most memory that its own process holds, in MB."""
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            log.seek(0)
            raise click.ClickException(f"{subprocess.list2cmdline(command)} failed:\n{log.read()}")
    return time.perf_counter() - started, peak / 2**20


def write_class(course: Path, size: int) -> Path:
    """A class in which a quarter of the answers make a known mistake and a twentieth are blank."""
    exercises, inbox = load_exercises(), course / f"class-{size}"
    inbox.mkdir()
    handout = nbformat.read(course / "release" / "hw1" / "hw1.ipynb", 4)
    answers = [(c, c.source) for c in handout.cells if c.metadata.linreg.role in ("id", "answer")]
    for number in range(size):
        student, rng = f"s{number:05}", random.Random(number)
        for cell, starter in answers:
            if cell.metadata.linreg.role == "id":
                cell.source = f'student = "{student}"'
                continue
            exercise = exercises[cell.metadata.linreg.exercise]
            mistaken = rng.choice(rng.choice(exercise.mistakes).examples)
            [cell.source] = rng.choices([exercise.solution, mistaken, starter], [70, 25, 5])
        (inbox / f"{student}.ipynb").write_text(nbformat.v4.writes(handout), "utf-8")
    return inbox


def grade(course: Path, inbox: Path, *options: str) -> tuple[float, float, dict[str, float]]:
    sandbox = os.environ.get("LINREG_SANDBOX", "")
    out = course / f"results-{inbox.name}{''.join(options)}{sandbox}"
    seconds, memory = run([*OURS, "grade", "hw1", str(inbox), "--out", str(out), *options], course)
    with (out / "grades.csv").open(newline="") as file:
        totals = {row["student"]: float(row["total"]) for row in csv.DictReader(file)}
    return seconds, memory, totals


def autograde(course: Path, inbox: Path) -> tuple[float, dict[str, float]]:
    for path in inbox.iterdir():
        (folder := course / "submitted" / path.stem / "hw1").mkdir(parents=True)
        shutil.copy(path, folder / "hw1.ipynb")
    seconds, _ = run([*NBGRADER, "autograde", "hw1"], course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        return seconds, {s.student_id: s.score for s in book.assignment_submissions("hw1")}


@click.command(help=__doc__)
@click.option("--students", default=120, show_default=True)
@click.option("--only", type=click.Choice(["peer", "growth"]), help="Run one half.")
def main(students: int, only: str | None) -> None:
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    # nbgrader runs alembic by name.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch)
        run([*OURS, "assign", *EXERCISES, "--out", "hw1", "--format", "nbgrader"], course)
        shutil.copytree(course / "hw1" / "source", course / "source")
        run([*NBGRADER, "generate_assignment", "hw1"], course)
        inbox = write_class(course, students)

        ours, memory, totals = grade(course, inbox)
        print(f"linreg-course, {students} students: {ours:.1f} s, {memory:.0f} MB", flush=True)
        again, _, _ = grade(course, inbox)
        print(f"linreg-course again, as for hand marks: {again:.1f} s", flush=True)
        if only != "growth":
            alone, _, _ = grade(course, inbox, "--jobs", "1")
            print(f"linreg-course --jobs 1: {alone:.1f} s", flush=True)
            # The download, and the image that is made from it, are needed only once.
            run([sys.executable, "-m", "linreg_course.classroom.execute.portable"], course)
            with patch.dict(os.environ, LINREG_SANDBOX="portable"):
                portable, _, portable_totals = grade(course, inbox)
            print(f"linreg-course in the portable sandbox: {portable:.1f} s", flush=True)
            theirs, their_totals = autograde(course, inbox)
            if not totals == portable_totals == their_totals:
                raise click.ClickException("The graders disagree on a student's total.")
            print(f"nbgrader autograde: {theirs:.1f} s, with the same totals")
            print(f"  speed-up: {theirs / ours:.1f}× ({theirs / alone:.1f}× with --jobs 1)")
            print(f"  speed-up in the portable sandbox: {theirs / portable:.1f}×")
            met += [theirs / ours >= SPEED_UP_WANTED, theirs / portable >= PORTABLE_SPEED_UP_WANTED]
        if only != "peer":
            longer, more, _ = grade(course, write_class(course, 10 * students))
            print(f"linreg-course, {10 * students} students: {longer:.1f} s, {more:.0f} MB")
            print(f"  growth: {longer / ours:.1f}× the time, {more / memory:.2f}× the memory")
            met += [longer / ours <= 10, more / memory <= MEMORY_GROWTH_ALLOWED]
    if not all(met):
        raise click.ClickException("A goal was missed.")


if __name__ == "__main__":
    main()
