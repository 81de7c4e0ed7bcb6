"""A notebook that was handed in: which exercise each cell belongs to, and the id typed in it."""

import base64
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from linreg_course.classroom import limits
from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.assign.cells import OPENING, TAG, NotebookCell
from linreg_course.classroom.intake.uploads import Unreadable, Upload
from linreg_course.classroom.stored import digest

# The id is read, not run, so `student = 00123` and curly quotes count, though Python refuses them.
ID_LINE = re.compile(
    r"^student[ \t]*=[ \t]*(?:str\()?"
    r"""(?:["'“‘](?P<quoted>[^"'“”‘’\n]*)["'”’]|(?P<bare>\w{0,50}\d\w{0,50}))"""
    r"\)?(?=[ \t]*([#;]|\r?$))",
    re.MULTILINE,
)
_LONGEST_ID = 100
_PASTED = re.compile(r"data:image/[\w+]+;base64,[A-Za-z0-9_+/=]+")
_PICTURE_LINK = re.compile(r"!\[[^\[\]\n]*\]\((attachment:[^()\n]*(\(\d+\)[^()\n]*)?|picture)\)")
_MOST_PRINTED = 2_000  # characters


class WrongNotebook(Unreadable):
    """It is a notebook, but not this assignment's."""


@dataclass(frozen=True, slots=True)
class Output:
    """What the saved notebook shows under a code cell. `plots` are fingerprints."""

    was_run: bool
    printed: str
    plots: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Notebook:
    """`outputs` are by cell number."""

    upload: Upload
    digest: str
    cells: tuple[NotebookCell, ...]
    typed_id: str
    outputs: dict[int, Output] = field(default_factory=dict, compare=False)

    @property
    def has_work(self) -> bool:
        """Text above the first exercise is none: it may be a name, or the teacher's deadline."""
        return any(is_work(c) and (c.exercise != OPENING or c.type == "code") for c in self.cells)

    def answers(self, exercise: str) -> bool:
        return any(cell.exercise == exercise and is_work(cell) for cell in self.cells)

    def pictures(self) -> dict[str, str]:
        """Each picture's data address, by its fingerprint. A class's worth is too much to hold."""
        cells = json.loads(self.upload.read())["cells"]
        return {digest(p): p for cell in cells for p in (*_pictures(cell), *_plots(cell))}


def is_work(cell: NotebookCell) -> bool:
    """Whether the student wrote something in a cell, other than their id."""
    if cell.untouched or cell.role == "data":
        return False
    may_be_id = cell.role == "id" or (cell.exercise == OPENING and cell.type == "code")
    return not may_be_id or bool(re.sub(r"#.*", "", ID_LINE.sub("", cell.source)).strip())


def may_set(name: str, source: str) -> bool:
    """Whether some code, which need not be valid, looks as if it sets a name."""
    return bool(re.search(rf"\bdef\s+{name}\b|^[ \t]*{name}\s*=", source, re.MULTILINE))


def read_notebook(upload: Upload, assignment: Assignment) -> Notebook:
    if not upload.is_notebook:
        raise Unreadable("is not a Jupyter notebook (.ipynb)")
    data = upload.read()
    parsed, outputs = _parse(data)
    cells = tuple(_placed(list(_recognised(parsed, assignment.handout))))
    # In another homework's handout, a function with an answer's name is only a helper.
    is_a_handout = any(cell.role == "answer" for cell in parsed)
    names = [e.answer_name for e in assignment.exercises if e.automatic and not is_a_handout]
    code = "\n".join(cell.source for cell in cells if cell.type == "code")
    if not any(cell.exercise for cell in cells) and not any(may_set(n, code) for n in names):
        raise WrongNotebook("holds none of this assignment's exercises")
    return Notebook(upload, digest(data), cells, _typed_id(cells), outputs)


def _typed_id(cells: Sequence[NotebookCell]) -> str:
    """The last id typed, preferring the cell that asks for it, and then the top of the notebook."""
    typed = ""
    for cell in sorted(cells, key=lambda cell: (cell.role == "id", cell.exercise == OPENING)):
        for line in ID_LINE.finditer(cell.source):
            typed = (line["quoted"] or line["bare"] or "").strip()[:_LONGEST_ID] or typed
    return typed


def _recognised(
    cells: Sequence[NotebookCell], handout: Sequence[NotebookCell]
) -> Iterator[NotebookCell]:
    """A cell is known by its tag or, where that was lost in copying, by its text or heading.

    What was typed into a prompt is split from it, as a cell of the student's own.
    """
    by_tag = {(cell.exercise, cell.role): cell for cell in handout}
    texts = Counter(_squeeze(cell.source) for cell in handout)
    by_text = {_squeeze(cell.source): cell for cell in handout}
    by_heading = {_lines(cell.source)[0]: cell for cell in handout if cell.role == "prompt"}

    for cell in cells:
        if not (text := _squeeze(cell.source)):
            continue
        original = by_tag.get((cell.exercise, cell.role))
        if original is None and texts[text] == 1:
            original = by_text[text]
        if original is None and cell.type != "code":
            original = next((by_heading[line] for line in _lines(text) if line in by_heading), None)
        exercise, role = (original.exercise, original.role) if original else (OPENING, "")
        cell = replace(cell, exercise=exercise, role=role, untouched=text in texts)

        if cell.untouched or not original or role != "prompt" or cell.type == "code":
            yield replace(cell, source=sys.intern(cell.source))  # a class has many copies of it
            continue
        handed_out = {line for c in handout if c.exercise == exercise for line in _lines(c.source)}
        own = [line for line in _lines(text) if not line or line not in handed_out]
        kept = exercise == OPENING or not handed_out.isdisjoint(filter(None, _lines(text)))
        yield replace(cell, source=original.source, untouched=kept, pictures=())
        if exercise != OPENING and (source := "\n".join(own).strip()):  # the top is the teacher's
            yield replace(cell, source=source, role="")


def _placed(cells: Sequence[NotebookCell]) -> Iterator[NotebookCell]:
    """Added cells join the exercise above them. So do copies, which keep the original's tag."""
    headings, heading, seen = [], OPENING, {OPENING}
    for cell in cells:
        if cell.role == "prompt" and (cell.untouched or cell.exercise not in seen):
            seen.add(heading := cell.exercise)
        headings.append(heading)
    pairs = list(zip(cells, headings, strict=True))
    at_home = {(cell.exercise, cell.role) for cell, heading in pairs if cell.exercise == heading}

    exercise = OPENING
    for cell, heading in pairs:
        is_copy = cell.exercise != heading and (cell.exercise, cell.role) in at_home
        is_prompt = cell.role == "prompt" and cell.type != "code"
        cell = replace(cell, untouched=cell.untouched or is_prompt)
        if cell.role and not is_copy:
            exercise = cell.exercise
            yield cell
        else:
            yield replace(cell, exercise=exercise, role="")


def _lines(source: str) -> list[str]:
    """A cell's lines without what editors change unasked: their endings and trailing space."""
    return [line.rstrip() for line in source.strip().splitlines()]


def _squeeze(source: str) -> str:
    return "\n".join(_lines(source))


def _parse(data: bytes) -> tuple[list[NotebookCell], dict[int, Output]]:
    if not data.strip():
        raise Unreadable("is empty")
    try:
        # Not nbformat.reads: a notebook that breaks the schema in some small way is still work.
        stored = json.loads(data)["cells"]
        if len(stored) > limits.CELLS:
            raise Unreadable(f"has more than {limits.CELLS:,} cells")
        cells = [_cell(cell, number) for number, cell in enumerate(stored, start=1)]
        outputs = {c.number: _output(stored[c.number - 1]) for c in cells if c.type == "code"}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unreadable("is damaged, or is not a Jupyter notebook") from None
    if sum(len(cell.source) for cell in cells) > limits.SOURCE_CHARACTERS:
        raise Unreadable(f"has more than {limits.SOURCE_CHARACTERS:,} characters of code and text")
    return cells, outputs


def _cell(stored: Any, number: int) -> NotebookCell:
    kind, source = str(stored["cell_type"]), "".join(stored.get("source") or "")
    if kind != "code":
        source = _PICTURE_LINK.sub("[picture]", _PASTED.sub("picture", source))
    metadata = stored.get("metadata") or {}
    if metadata.get("id") == "view-in-github":  # a badge that Colab adds
        source = ""
    tag = metadata.get(TAG)
    tag = tag if isinstance(tag, dict) else {}
    failed = any(output.get("output_type") == "error" for output in _outputs(stored))
    return NotebookCell(
        kind,
        source.encode(errors="replace").decode(),
        str(tag.get("exercise")),
        str(tag.get("role")),
        number,
        ran=bool(stored.get("execution_count")) and not failed,
        pictures=tuple(map(digest, _pictures(stored))),
    )


def _outputs(stored: Any) -> list[dict[str, Any]]:
    return [output for output in stored.get("outputs") or () if isinstance(output, dict)]


def _output(stored: Any) -> Output:
    printed = []
    for output in _outputs(stored):
        if output.get("output_type") == "error":
            printed.append(f"{output.get('ename')}: {output.get('evalue')}\n")
        elif output.get("name") == "stdout":
            printed.append(_text(output.get("text")))
        elif not _plot(output) and (value := _data(output, "text/plain")):
            printed.append(f"{value}\n")
    text = "".join(printed).rstrip().encode(errors="replace").decode()
    return Output(
        bool(stored.get("execution_count") or _outputs(stored)),
        text[:_MOST_PRINTED] + "\n[The rest is in the notebook.]" * (len(text) > _MOST_PRINTED),
        tuple(map(digest, _plots(stored))),
    )


def _text(stored: Any) -> str:
    """A damaged output is no reason to refuse a notebook."""
    return "".join(map(str, stored)) if isinstance(stored, list) else str(stored or "")


def _data(output: dict[str, Any], kind: str) -> str:
    return _text(bundle.get(kind)) if isinstance(bundle := output.get("data"), dict) else ""


def _plots(stored: Any) -> list[str]:
    return list(filter(None, map(_plot, _outputs(stored))))


def _plot(output: dict[str, Any]) -> str:
    """The data address of an output's picture. One that comes in several forms counts once."""
    for kind in ("image/png", "image/jpeg", "image/svg+xml"):
        if content := _data(output, kind):
            if kind == "image/svg+xml":  # the only one that a notebook holds as text
                content = base64.b64encode(content.encode(errors="replace")).decode()
            found = _PASTED.match(f"data:{kind};base64,{''.join(content.split())}")
            return found[0] if found else ""
    return ""


def _pictures(stored: Any) -> list[str]:
    if stored["cell_type"] == "code":
        return []
    attached = [
        f"data:{kind};base64,{''.join(_text(content).split())}"
        for bundle in (stored.get("attachments") or {}).values()
        for kind, content in bundle.items()
    ]
    return _PASTED.findall(" ".join([*attached, _text(stored.get("source"))]))
