"""What a deck can take from its chapter: a figure, a printed result or a quick question."""

import re
from dataclasses import dataclass
from html import escape

from bs4 import Tag
from nbformat import NotebookNode

from book_site.figures import STANDALONE
from book_site.notebook_markdown import for_myst
from book_site.slides import DeckError
from book_site.slides.markup import elements, rendered

FOR_THE_TESTS = "same as linreg's"


@dataclass(frozen=True)
class Question:
    """`choices` marks the right one. `reasons` has each choice with its explanation."""

    stem: list[Tag]
    choices: Tag
    reasons: list[str]


def _outputs(chapter: NotebookNode, name: str) -> list[NotebookNode]:
    names = [cell.metadata.get("name") for cell in chapter.cells]
    if names.count(name) > 1:
        raise DeckError(f"The chapter has more than one cell named {name!r}.")
    if name not in names:
        known = ", ".join(filter(None, names)) or "none"
        raise DeckError(f"The chapter has no cell named {name!r}. Its names are: {known}.")
    return list(chapter.cells[names.index(name)].get("outputs", []))


def figure(chapter: NotebookNode, name: str, number: int) -> Tag:
    drawn = [out.data for out in _outputs(chapter, name) if "image/png" in out.get("data", {})]
    if not 0 < number <= len(drawn):
        raise DeckError(f"The cell {name!r} has no figure {number}: it draws {len(drawn)}.")
    forms = drawn[number - 1]
    if "text/html" in forms:
        return elements(STANDALONE.sub("", forms["text/html"]))[0]
    alt = escape(forms.get("text/plain", ""))
    return elements(f'<p><img src="data:image/png;base64,{forms["image/png"]}" alt="{alt}"></p>')[0]


def output(chapter: NotebookNode, name: str, starts: list[str]) -> Tag:
    """What a cell printed, or only the lines that begin with one of `starts`."""
    lines = []
    for out in _outputs(chapter, name):
        if out.get("name") == "stdout":
            lines += out.text.splitlines()
        elif out.output_type == "execute_result":
            lines += out.data["text/plain"].splitlines()
    lines = [line for line in lines if not line.startswith(FOR_THE_TESTS)]
    for start in starts or [""]:
        if not any(line.lstrip().startswith(start) for line in lines):
            raise DeckError(f"The cell {name!r} prints no line that starts with {start!r}.")
    text = "\n".join(line for line in lines if line.lstrip().startswith(tuple(starts) or ""))
    return elements(f'<pre class="result">{escape(text)}</pre>')[0]


def question(chapter: NotebookNode, number: int) -> Question:
    prose = "\n\n".join(cell.source for cell in chapter.cells if cell.cell_type == "markdown")
    found = re.search(rf"\*Question {number}\.\*(.*?</details>)(?!\s*<details>)", prose, re.S)
    if not found:
        raise DeckError(f"The chapter has no Question {number}.")
    stem, items, reasons = [], [], []
    for part in rendered(for_myst(found[1])):
        if part.name != "details":
            stem.append(part)
            continue
        for link in part("a"):
            link.unwrap()  # the slides travel without the book
        choice = part("summary")[0].extract()("p")[0].decode_contents()
        reason = "".join(p.decode_contents() for p in part("p"))
        reasons.append(f"<p>{choice}<br>{reason}</p>")
        if reason.startswith("Right"):
            choice += f'<div class="fragment" data-fragment-index="0">{reason}</div>'
        items.append(f"<li>{choice}</li>")
    return Question(stem, elements(f'<ul class="choices">{"".join(items)}</ul>')[0], reasons)
