"""An exercise's data files. They travel in one cell, so a notebook is all that is handed out."""

import ast
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from linreg_course.exercises.book import in_words
from linreg_course.personal import pack, unpack

Files = tuple[tuple[str, bytes], ...]

MOST_BYTES = 5_000_000  # in one file
MOST_PACKED = 600_000  # characters in one notebook, of the million that the grader reads
_NAME = re.compile(r'(?![. ])[^\x00-\x1f<>:"/\\|?*`]{1,100}(?<![. ])')  # as every system allows


def read_file(folder: Path, name: object) -> bytes:
    """The bytes of a file that lies beside an exercise's own."""
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise ValueError(
            f'`files` takes plain names, such as "rents.csv", not {name!r}. '
            "Put the file in the same folder as the exercise."
        )
    if name.lower().endswith((".md", ".ipynb")):
        raise ValueError(f"{name} would be taken for an exercise or a notebook. Rename it.")
    # By listing, so that a name with the wrong capitals fails on every system alike.
    if name not in (path.name for path in folder.iterdir() if path.is_file()):
        raise ValueError(f"`files` names {name}, which is not in {folder}.")
    if (size := (folder / name).stat().st_size) > MOST_BYTES:
        raise ValueError(f"{name} has {size:,} bytes, and the most for a file is {MOST_BYTES:,}.")
    return (folder / name).read_bytes()


def data_cell(files: Iterable[tuple[str, bytes]]) -> str:
    """Code that writes each of these files beside the notebook, or "" if there are none."""
    distinct = list(dict.fromkeys(files))
    names = [name for name, _ in distinct]
    if not names:
        return ""
    folded = [name.casefold() for name in names]
    if twice := [name for name in names if folded.count(name.casefold()) > 1]:
        raise ValueError(f"Two different files are called {twice[0]}. Rename one of them.")
    calls = "\n".join(f'write_file("{name}", "{pack(content)}")' for name, content in distinct)
    if len(calls) > MOST_PACKED:
        raise ValueError(
            f"Packed into the notebook, {in_words(names)} would take {len(calls):,} characters, "
            f"and the most is {MOST_PACKED:,}. Keep fewer rows or columns."
        )
    return (
        f"# Run this cell to get {in_words(names)}. There is nothing in it to read or change.\n"
        f"from linreg_course.personal import write_file\n\n{calls}"
    )


def files_in(cell: str) -> Mapping[str, bytes]:
    """The inverse of `data_cell`.

    Examples
    --------
    >>> files_in(data_cell([("rents.csv", b"rent\\r\\n950")]))
    {'rents.csv': b'rent\\r\\n950'}
    """
    calls = [node for node in ast.walk(ast.parse(cell)) if isinstance(node, ast.Call)]
    arguments = (map(ast.literal_eval, call.args) for call in calls)
    return {name: unpack(packed) for name, packed in arguments}
