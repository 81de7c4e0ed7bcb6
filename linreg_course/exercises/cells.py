"""An exercise as notebook cells, with no hint, solution or test case in them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from linreg_course.exercises.book import CODE, in_words
from linreg_course.exercises.files import data_cell
from linreg_course.exercises.model import KINDS, Exercise

IMPORTS = """\
import numpy as np

import linreg
from linreg_course import check, my_houses, my_rng"""
# A data cell is folded to its first line, in JupyterLab and in Colab.
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}
WRITTEN_PLACEHOLDER = "*Write your answer here.*"

# Code and maths are matched so as to be passed over whole.
_DOLLAR = re.compile(
    rf"{CODE}|<span>\\\$</span>|(?P<dollar>\\\$)"
    r"|\$\$.*?\$\$|\$(?:\\.|[^$\\\n]|\n(?!\n))+\$",
    re.DOTALL,
)


class Cell(NamedTuple):
    """A cell's role (data, prompt, given, answer, check or run), its type and its text."""

    role: str
    cell_type: str
    source: str


def exercise_cells(exercise: Exercise, number: str = "") -> list[Cell]:
    """The cells that set one exercise. They need `IMPORTS` and a variable ``student`` above them.

    Parameters
    ----------
    exercise : Exercise
    number : str
        What to put before the title, such as ``"3.2"``.

    Examples
    --------
    >>> from linreg_course import load_exercises
    >>> [cell.role for cell in exercise_cells(load_exercises()["gradient"])]
    ['prompt', 'answer', 'check']
    """
    cells = [Cell("prompt", "markdown", _prompt(exercise, number))]
    if exercise.given:
        cells.append(Cell("given", "code", exercise.given))
    if exercise.kind == "explain":
        return [*cells, Cell("answer", "markdown", WRITTEN_PLACEHOLDER)]
    cells.append(Cell("answer", "code", exercise.starter))
    if not exercise.automatic:
        return cells
    whose = ", student" if exercise.kind == "number" else ""
    cells.append(Cell("check", "code", f'check("{exercise.id}", {exercise.answer_name}{whose})'))
    if exercise.run:
        cells.append(Cell("run", "code", exercise.run))
    return cells


def data_cells(exercises: Iterable[Exercise]) -> list[Cell]:
    """The cell that brings these exercises' files, if they have any. It goes above them all."""
    source = data_cell(file for exercise in exercises for file in exercise.files)
    return [Cell("data", "code", source)] if source else []


def for_jupyter(markdown: str) -> str:
    r"""Wrap each dollar sign of the prose, or JupyterLab takes two of them for maths.

    Examples
    --------
    >>> print(for_jupyter(r"From \$5 to \$9, $x$ is `\$`."))
    From <span>\$</span>5 to <span>\$</span>9, $x$ is `\$`.
    """
    return _DOLLAR.sub(lambda m: f"<span>{m[0]}</span>" if m["dollar"] else m[0], markdown)


def needs_note(libraries: Sequence[str]) -> str:
    """The end of a sentence that says why something cannot be done in the browser."""
    names = in_words(list(libraries))
    return f"{names}, which the browser's Python lacks, so work on your own computer."


def _prompt(exercise: Exercise, number: str) -> str:
    title = f"{number} {exercise.title}".strip()
    facts = f"{KINDS[exercise.kind]} · {exercise.level} · about {exercise.minutes} minutes"
    parts = [f"## {title}", f"*{facts}* · `{exercise.id}`", exercise.prompt]
    if exercise.kind == "number":
        parts.append("Keep at least four significant figures.")
    if exercise.kind == "plot":
        parts.append("Leave the figure showing when you save, because it is part of your answer.")
    if exercise.files:
        names = [f"`{name}`" for name, _ in exercise.files]
        parts.append(f"A cell at the top of the notebook gives you {in_words(names)}.")
    if exercise.run:
        parts.append(f"```python\n{exercise.run}\n```")
    if exercise.forbid:
        names = [f"`{name.replace('numpy.', 'np.')}`" for name in exercise.forbid]
        parts.append(f"Do it without {in_words(names, 'or')}.")
    if exercise.needs:
        parts.append(f"This needs {needs_note(exercise.needs)}")
    return for_jupyter("\n\n".join(parts))
