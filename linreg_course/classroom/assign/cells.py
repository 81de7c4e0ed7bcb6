"""A cell of a handout or of a submission, and notebooks written from such cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from linreg_course.exercises.cells import FOLDED

TAG = "linreg"  # the key in a cell's metadata
OPENING = ""  # stands for the exercise of the cells above the first one


@dataclass(frozen=True, slots=True)
class NotebookCell:
    """A cell, and where it belongs.

    Attributes
    ----------
    role
        "prompt", "id", "data", "given", "answer", "check" or "run"; "" if the student added it.
    number
        Its place in the student's notebook, counting every cell from 1.
    untouched
        Whether it is as it was handed out.
    ran
        Whether the saved notebook shows that it ran without an error.
    pictures
        The fingerprints of the pictures pasted into it.
    """

    type: str
    source: str
    exercise: str = OPENING
    role: str = ""
    number: int = 0
    untouched: bool = False
    ran: bool = False
    pictures: tuple[str, ...] = ()


def write_notebook(
    path: Path, cells: Sequence[NotebookCell], metadata: Sequence[dict] = ()
) -> None:
    """Write cells as a notebook, each tagged with its exercise and any metadata of its own."""
    import nbformat  # it can take longer to import than a dozen notebooks take to grade

    # Jupyter takes "python" for its usual kernel, and JupyterLite knows no other name.
    kernel = {"name": "python", "display_name": "Python", "language": "python"}
    notebook = nbformat.v4.new_notebook(
        metadata={"kernelspec": kernel, "language_info": {"name": "python"}}
    )
    for number, (cell, extra) in enumerate(zip_longest(cells, metadata), start=1):
        new = nbformat.v4.new_code_cell if cell.type == "code" else nbformat.v4.new_markdown_cell
        tags = {TAG: {"exercise": cell.exercise, "role": cell.role}, **(extra or {})}
        tags |= FOLDED if cell.role == "data" else {}
        notebook.cells.append(new(cell.source, id=f"cell-{number}", metadata=tags))
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
