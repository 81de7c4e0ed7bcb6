"""Write each set's exercise page, practice notebook and solved notebook.

Everything comes from the files in linreg_course/exercises/bank. Run this after changing one:

    python tools/make_exercises.py [SET ...]

A set is named like its page, as 02-cost or review-1. With none named, all are written.
"""

import base64
import contextlib
import io
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from linreg_course import load_exercises
from linreg_course.exercises.book import Section, find_chapter
from linreg_course.exercises.catalogue import BANK, bank
from linreg_course.exercises.cells import (
    FOLDED,
    IMPORTS,
    Cell,
    data_cells,
    exercise_cells,
    for_jupyter,
    needs_note,
)
from linreg_course.exercises.model import LIBRARIES, Exercise
from linreg_course.exercises.parser import CODE_BLOCK
from linreg_course.personal import DEFAULT_STUDENT

FOLDER = Path(__file__).resolve().parents[1] / "exercises"
NOTICE = "Made by tools/make_exercises.py from linreg_course/exercises/bank. Make changes there."
SET_UP = f'{IMPORTS}\n\nstudent = "{DEFAULT_STUDENT}"  # put your name here, for data of your own'
METADATA = {
    "generated": NOTICE,
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def sets() -> dict[str, dict[str, Exercise]]:
    """Each set's file stem, and its exercises by their numbers, such as "3.2" or "R1.4"."""
    found: dict[str, dict[str, Exercise]] = {}
    for exercise in load_exercises().values():
        members = found.setdefault(exercise.set_name, {})
        label = f"R{_review_number(exercise)}" if exercise.review else exercise.chapter
        members[f"{label}.{len(members) + 1}".removeprefix("0.")] = exercise
    return found


def _review_number(exercise: Exercise) -> str:
    return exercise.set_name.removeprefix("review-")


def with_sets(toc: str) -> str:
    """The text of _toc.yml, with the sets' pages listed in order after the exercises' index."""
    toc = re.sub(r"^ *- file: exercises/(?!index\b).*\n?", "", toc, flags=re.MULTILINE)
    return re.sub(
        r"^( *- file: exercises/)index\b.*",
        lambda index: "\n".join([index[0], *(index[1] + stem for stem in sets())]),
        toc,
        flags=re.MULTILINE,
    )


def page(exercises: dict[str, Exercise]) -> str:
    """The site's page, with the hints and solutions folded away."""
    title, opening = _opening(exercises, "../")
    stem = next(iter(exercises.values())).set_name
    parts = [
        title,
        f"<!-- {NOTICE} -->",
        f"{opening} To work in a notebook, open `exercises/practice/{stem}.ipynb`, or start "
        "one of your own with these lines. [How the exercises work](index.md) says more.",
        _fenced(SET_UP),
    ]
    for number, exercise in exercises.items():
        cells = exercise_cells(exercise, number)
        parts.append(cells[0].source)
        if exercise.given:
            parts += [
                _fenced(exercise.given),
                *_output(exercise, exercise.given, exercise.execute("")),
            ]
        if exercise.starter:
            gap = "\n\n\n" if exercise.wants_function else "\n\n"
            parts.append(
                _fenced(gap.join(c.source for c in cells if c.role in ("answer", "check")))
            )
        parts += _help(exercise, _myst_link, with_figure=True)
    return "\n\n".join(parts) + "\n"


def practice_notebook(exercises: dict[str, Exercise]) -> NotebookNode:
    """The notebook that a learner works in."""
    title, opening = _opening(exercises, "../../")
    advice = (
        "Run the cell below first (Shift+Enter runs a cell). Then, for each exercise, put your "
        "answer in the starter cell, run it, and run the `check` cell under it. "
        "To write an answer in words, double-click its cell first."
    )
    cells = [_text(f"{title}\n\n{opening}\n\n{advice}"), _code(SET_UP)]
    cells += data_cells(exercises.values())
    for number, exercise in exercises.items():
        cells += exercise_cells(exercise, number)
        folds = _help(exercise, lambda section: f"../../{section.in_jupyter}")
        cells += map(_text, folds)  # apart, as a double click opens a whole cell
    notebook = _notebook(cells)
    if libraries := _needs(exercises):
        notebook.metadata["needs"] = libraries  # which keeps it out of JupyterLite
    return notebook


def solved_notebook(exercises: dict[str, Exercise]) -> NotebookNode:
    """The notebook with every solution in its place, not yet run."""
    title, opening = _opening(exercises, "../../")
    cells = [_text(f"{title}, solved\n\n{opening}"), _code(SET_UP)]
    cells += data_cells(exercises.values())
    for number, exercise in exercises.items():
        setting = exercise_cells(exercise, number)
        cells += [cell for cell in setting if cell.role in ("prompt", "given")]
        for cell in _solution_cells(exercise):
            cells.append(cell)
            if cell.source == exercise.solution:
                cells += [cell for cell in setting if cell.role in ("check", "run")]
    return _notebook(cells)


def worked_solution(exercise: Exercise, with_figure: bool = False) -> str:
    """The solution as Markdown, with what each piece of code prints set under it."""
    variables = exercise.execute("")
    parts = []
    if exercise.kind == "number":
        parts.append(f"The numbers shown here are for the name `{DEFAULT_STUDENT}`.")
    _output(exercise, exercise.run, variables)  # the solution's code may use its variables
    for cell in _solution_cells(exercise):
        if cell.cell_type == "code":
            parts += [_fenced(cell.source), *_output(exercise, cell.source, variables)]
            if with_figure and exercise.kind == "plot" and cell.source == exercise.solution:
                described = "The figure that this code draws, which the text below describes."
                parts.append(f"![{described}](figures/{exercise.id}.png)")
        else:
            parts.append(cell.source)
    if exercise.rubric:
        parts += ["Give yourself a point for each of these that your answer does.", exercise.rubric]
    return "\n\n".join(parts)


def _output(exercise: Exercise, code: str, variables: dict[str, Any]) -> list[str]:
    """Run the code, and return a block of what it printed, if it printed anything."""
    with exercise.surroundings(), contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code, variables)
    return [_fenced(output.getvalue().rstrip(), "text")] if output.getvalue() else []


def _solution_cells(exercise: Exercise) -> Iterator[Cell]:
    *pieces, ending = CODE_BLOCK.split(exercise.worked_solution)
    for prose, code in zip(pieces[::3], pieces[2::3], strict=True):
        if prose.strip():
            yield _text(prose.strip())
        yield _code(code)
    if ending.strip():
        yield _text(ending.strip())


def _opening(exercises: dict[str, Exercise], root: str) -> tuple[str, str]:
    first, *_ = exercises.values()
    minutes = sum(exercise.minutes for exercise in exercises.values())
    link = f"[{first.home if first.chapter else first.home.title}]({root}{first.home.file})"
    if first.review:
        heading = f"# Review {_review_number(first)}: Chapters 1 to {first.chapter}"
        course = f"mix everything up to {link}, so deciding which idea applies is part of the work"
    else:
        heading = f"# Exercises {first.chapter}: {first.home.title}".replace(" 0:", ":", 1)
        course = f"follow {link}"
    opening = (
        f"These {len(exercises)} exercises {course}. They start with the easiest, "
        f"and take about {minutes} minutes in all."
    )
    if len(exercises) == 1:
        opening = f"This exercise goes with {link}, and takes about {minutes} minutes."
    if libraries := _needs(exercises):
        opening += f" This set needs {needs_note(libraries)}"
        opening += f" [Setting up]({root}chapters/setup.md) installs all that it takes."
    return heading, opening


def _needs(exercises: dict[str, Exercise]) -> list[str]:
    """A figure to draw says for itself what it needs, and leaves the rest of its set alone."""
    needed = {name for e in exercises.values() if e.kind != "plot" for name in e.needs}
    return [name for name in LIBRARIES if name in needed]


def _myst_link(section: Section) -> str:
    """MyST finds a heading by a name with no punctuation, and then writes the site's anchor."""
    name = re.sub(r"[^\w -]", "", section.heading.lower()).replace(" ", "-")
    return f"../{section.home.file}#{name}"


def _help(
    exercise: Exercise, link: Callable[[Section], str], with_figure: bool = False
) -> list[str]:
    hints, section = list(exercise.hints), exercise.section
    if section and section.page:
        reading = f"The part to read again is [{section}]({link(section)})."
        hints[:1] = ["\n\n".join([*hints[:1], reading])]
    folds = [(f"Hint {i}", hint) for i, hint in enumerate(hints, 1)]
    folds.append(("Solution", worked_solution(exercise, with_figure)))
    return [
        f"<details>\n<summary>{label}</summary>\n\n{for_jupyter(body)}\n\n</details>"
        for label, body in folds
    ]


def _fenced(code: str, language: str = "python") -> str:
    return f"```{language}\n{code}\n```"


def _text(source: str) -> Cell:
    return Cell("", "markdown", for_jupyter(source))


def _code(source: str) -> Cell:
    return Cell("", "code", source)


def _notebook(cells: list[Cell]) -> NotebookNode:
    make = {"code": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
    nodes = [make[cell.cell_type](cell.source, id=f"cell-{i}") for i, cell in enumerate(cells)]
    for node, cell in zip(nodes, cells, strict=True):
        node.metadata.update(FOLDED if cell.role == "data" else {})
    return nbformat.v4.new_notebook(cells=nodes, metadata=METADATA)


def _save_figures(exercises: dict[str, Exercise], solved: NotebookNode) -> None:
    """Keep each model figure, for the page to show."""
    for exercise in (e for e in exercises.values() if e.kind == "plot"):
        cell = next(cell for cell in solved.cells if cell.source == exercise.solution)
        pictures = [o.data["image/png"] for o in cell.outputs if "image/png" in o.get("data", {})]
        if len(pictures) != 1:
            sys.exit(f"The solution of {exercise.id} must show one figure, not {len(pictures)}.")
        (FOLDER / "figures" / f"{exercise.id}.png").write_bytes(base64.b64decode(pictures[0]))


def _follow_the_edition() -> None:
    """List the sets in _toc.yml, and remove the files of those that have gone."""
    exercises, every_set = load_exercises(), sets()
    for path, exercise in zip(sorted(BANK.glob("*/*.md")), bank(), strict=True):
        if not exercise.review and exercise.home.name != find_chapter(path.parent.name).name:
            sys.exit(
                f"{path} is not in the folder of its chapter, {exercise.home.name}. "
                f'Move it, or write chapter = "{path.parent.name}".'
            )
    if omitted := [exercise.id for exercise in bank() if exercise.id not in exercises]:
        print(f"Left out, as their chapters are not in _toc.yml: {', '.join(omitted)}")
    toc = FOLDER.parent / "_toc.yml"
    toc.write_text(with_sets(toc.read_text("utf-8")), "utf-8", newline="\n")
    for path in [*FOLDER.glob("*.md"), *FOLDER.glob("*/*.ipynb")]:
        if path.stem not in every_set and NOTICE in path.read_text("utf-8"):
            path.unlink()


def main(*wanted: str) -> None:
    _follow_the_edition()
    every_set = sets()
    if unknown := [stem for stem in wanted if stem not in every_set]:
        sys.exit(f"No set is called {unknown[0]!r}. Choose from {', '.join(every_set)}.")
    for name in ("practice", "solutions", "figures"):
        (FOLDER / name).mkdir(parents=True, exist_ok=True)
    for stem in wanted or every_set:
        exercises = every_set[stem]
        client = NotebookClient(
            solved_notebook(exercises), record_timing=False, coalesce_streams=True
        )
        with tempfile.TemporaryDirectory() as scratch:  # for any data files
            solved = client.execute(cwd=scratch)
        _save_figures(exercises, solved)
        solved.metadata = nbformat.from_dict(METADATA)  # the kernel adds its Python version
        (FOLDER / f"{stem}.md").write_text(page(exercises), "utf-8", newline="\n")
        nbformat.write(practice_notebook(exercises), FOLDER / "practice" / f"{stem}.ipynb")
        nbformat.write(solved, FOLDER / "solutions" / f"{stem}.ipynb")
        print(f"{stem}: {len(exercises)} exercises")


if __name__ == "__main__":
    main(*sys.argv[1:])
