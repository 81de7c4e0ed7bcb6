"""The notebook that students get, and the same notebook solved."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from linreg_course.classroom.assign.cells import OPENING, NotebookCell
from linreg_course.classroom.assign.colab import COLAB, with_install
from linreg_course.exercises.catalogue import load_exercises
from linreg_course.exercises.cells import IMPORTS, exercise_cells, for_jupyter
from linreg_course.exercises.model import Exercise

_INTRODUCTION = """\
# {title}

This assignment is worth {points}. Allow about {minutes} minutes.

Type your student id into the second code cell, then work down the page. Add cells for helpers and
experiments wherever you like, but keep each answer under its own heading, with the name that it
has in the starter.{checks}

Before you hand in, restart the kernel, run every cell, and save. Hand in this `.ipynb` file."""
_CHECKS = " A `check` cell tries your answer on practice inputs. Marking uses others."
_IN_THE_BROWSER = """

To work without installing anything, open [JupyterLite]({url}/lite/lab/index.html) and drag this
file into its list of files. When you have finished, choose File, then Download."""
_IN_COLAB = f"""

To work in [Colab]({COLAB}), choose File, then Upload notebook. Run the
first code cell again whenever Colab reconnects. When you have finished, choose File, then Download,
then Download .ipynb."""
_ON_GRADESCOPE = """

Hand it in on Gradescope. **Your id is the email address that Gradescope knows you by.** In a group,
use the address of the member who uploads the notebook."""
_ID = """\
# Your own data is drawn from your id, so type it between the quotes before you start.
student = \"\""""


def points_text(points: float) -> str:
    """A number of points in words.

    >>> points_text(1), points_text(2.5)
    ('1 point', '2.5 points')
    """
    return f"{points:g} point{'' if points == 1 else 's'}"


def stated_points(handout: Sequence[NotebookCell]) -> dict[str, float]:
    """What each exercise's heading told the students that it was worth."""
    headings = {c.exercise: c.source.partition("\n")[0] for c in handout if c.role == "prompt"}
    found = {name: re.search(r"\(([\d.]+) points?\)$", line) for name, line in headings.items()}
    return {name: float(match[1]) for name, match in found.items() if match and name != OPENING}


def handout_cells(title: str, book_url: str, exercises: Sequence[Exercise]) -> list[NotebookCell]:
    public = load_exercises()
    introduction = _INTRODUCTION.format(
        checks=_CHECKS if any(e.automatic and e.id in public for e in exercises) else "",
        title=title,
        points=points_text(sum(exercise.points for exercise in exercises)),
        minutes=sum(exercise.minutes for exercise in exercises),
    )
    if book_url:
        introduction += _IN_THE_BROWSER.format(url=book_url)
    cells = [
        NotebookCell("markdown", introduction, OPENING, "prompt"),
        NotebookCell("code", IMPORTS, OPENING, "given"),
        NotebookCell("code", _ID, OPENING, "id"),
    ]
    for number, exercise in enumerate(exercises, start=1):
        titled = replace(exercise, title=f"{exercise.title} ({points_text(exercise.points)})")
        for role, kind, source in exercise_cells(titled, f"{number}."):
            if role != "check" or exercise.id in public:  # students have no private exercises
                cells.append(NotebookCell(kind, source, exercise.id, role))
    return [replace(cell, untouched=True) for cell in cells]


def for_colab(handout: Sequence[NotebookCell], repository: str, commit: str) -> list[NotebookCell]:
    """The install is part of the given code, so it is never taken for a student's work."""
    introduction, imports, *others = handout
    return [
        replace(introduction, source=introduction.source + _IN_COLAB),
        replace(imports, source=with_install(imports.source, repository, commit)),
        *others,
    ]


def for_gradescope(handout: Sequence[NotebookCell]) -> list[NotebookCell]:
    introduction, *others = handout
    return [replace(introduction, source=introduction.source + _ON_GRADESCOPE), *others]


def model_answer(exercise: Exercise) -> str:
    """What belongs in the answer cell: code or, for a written answer, the model and its rubric."""
    if exercise.automatic:
        return exercise.solution
    if exercise.kind == "plot":
        return f"{exercise.solution}\n\n# Rubric\n{textwrap.indent(exercise.rubric, '# ')}"
    return for_jupyter(f"{exercise.worked_solution}\n\n**Rubric**\n\n{exercise.rubric}")


def solved_cells(
    handout: Sequence[NotebookCell], exercises: Sequence[Exercise], student: str
) -> list[NotebookCell]:
    answers = {(exercise.id, "answer"): model_answer(exercise) for exercise in exercises}
    answers[OPENING, "id"] = f'student = "{student}"'
    return [replace(c, source=answers.get((c.exercise, c.role), c.source)) for c in handout]
