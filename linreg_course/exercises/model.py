"""One exercise: its text, its code, and the inputs on which an answer is tried."""

import ast
import contextlib
import io
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import linreg
from linreg_course.exercises import cases
from linreg_course.exercises.book import Chapter, Section
from linreg_course.exercises.files import Files
from linreg_course.personal import DEFAULT_STUDENT, my_houses, my_rng

KINDS = {
    "write": "Write the function",
    "debug": "Find the bug",
    "predict": "Predict, then run",
    "number": "Work out a number",
    "explain": "Derive or explain",
    "plot": "Draw a figure",
}
LEVELS = ("drill", "warm-up", "core", "challenge")
# Installed with the book, but not in the browser: each one's name, and how it is imported.
LIBRARIES = {"pandas": "pandas", "scikit-learn": "sklearn", "matplotlib": "matplotlib"}
PRACTICE_SEED = 0


@dataclass(frozen=True)
class Mistake:
    """A known way of going wrong: a name, what to tell the learner, and answers that make it."""

    name: str
    message: str
    section: Section | None
    examples: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Exercise:
    """An exercise as read from its file. docs/exercises.md describes every field."""

    id: str
    format: int
    title: str
    home: Chapter
    review: bool
    kind: str
    level: str
    minutes: int
    points: float
    section: Section | None
    needs: tuple[str, ...]
    files: Files
    forbid: tuple[str, ...]
    tolerance: float
    margin: float
    prompt: str
    given: str
    starter: str
    run: str
    hints: tuple[str, ...]
    worked_solution: str
    solution: str
    rubric: str
    cases: str
    mistakes: tuple[Mistake, ...]
    also_right: tuple[str, ...]
    source: str
    set_name: str = field(compare=False)  # the stem of its set's page, such as 02-cost or review-1

    def __repr__(self) -> str:
        return f"<Exercise {self.id}>"

    @property
    def chapter(self) -> int:
        """Its chapter's number in this edition, or 0 if that is unnumbered or left out."""
        return self.home.number

    @property
    def automatic(self) -> bool:
        """Whether the checker can mark it. A person marks the others, by the rubric."""
        return self.kind not in ("explain", "plot")

    @property
    def in_browser(self) -> bool:
        """Whether the browser's Python is enough to answer it. Words need none."""
        return not self.needs or self.kind == "explain"

    @property
    def wants_function(self) -> bool:
        """Whether the answer is a function to call, as opposed to a value."""
        return self.kind in ("write", "debug")

    @property
    def answer_name(self) -> str:
        """The function or variable that holds the answer: the last that the starter defines."""
        match ast.parse(self.starter).body:
            case [*_, ast.FunctionDef(name=name)] if self.wants_function:
                return name
            case [*_, ast.Assign(targets=[ast.Name(id=name)])] if not self.wants_function:
                return name
        ending = "a function" if self.wants_function else "a line such as `answer = ...`"
        raise ValueError(f"The starter must end with {ending}.")

    @contextlib.contextmanager
    def surroundings(self) -> Iterator[None]:
        """What its code expects: a fresh copy of its files at hand, and no window for a figure."""
        with contextlib.ExitStack() as stack:
            if self.files or self.kind == "plot":
                folder = stack.enter_context(
                    tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
                )
                stack.enter_context(contextlib.chdir(folder))
                for name, content in self.files:
                    Path(name).write_bytes(content)
            if self.kind == "plot":
                from matplotlib import pyplot

                pyplot.switch_backend("agg")
                stack.callback(pyplot.close, "all")
                stack.enter_context(warnings.catch_warnings(action="ignore"))  # `show` complains
            yield

    def execute(self, code: str, student: str = DEFAULT_STUDENT) -> dict[str, Any]:
        """Run the exercise's own (trusted) code after its given code, and return the variables."""
        variables = {"np": np, "linreg": linreg, "my_houses": my_houses, "my_rng": my_rng}
        variables |= {"student": student, "__name__": "exercise"}
        # What it prints is meant for the page.
        with self.surroundings(), contextlib.redirect_stdout(io.StringIO()):
            for part in (self.given, code):
                exec(compile(part, f"<{self.id}>", "exec"), variables)
        return variables

    def answer_from(self, code: str, student: str = DEFAULT_STUDENT) -> Any:
        """The answer that the solution, the starter or a mistake's example defines."""
        return self.execute(code, student)[self.answer_name]

    def inputs(self, seed: int = PRACTICE_SEED) -> list[tuple[Any, ...]] | None:
        """The arguments of each call to the answer, or None if the answer is not a function."""
        if not self.wants_function:
            return None
        variables = self.execute("") | {n: getattr(cases, n) for n in cases.__all__}
        with self.surroundings():
            exec(compile(self.cases, f"<{self.id}>", "exec"), variables)
            made = list(variables["cases"](np.random.default_rng(seed)))
        return [case if isinstance(case, tuple) else (case,) for case in made]
