"""Read a deck's text as slides. instructors/slides.md describes the format."""

import re
from dataclasses import dataclass, field

from bs4 import Tag
from nbformat import NotebookNode

from book_site.slides import DeckError, exhibits
from book_site.slides.markup import rendered

PAUSE = ". . ."
_COMMAND = re.compile(r"^(@\w|\? |\. \. \.$)", re.MULTILINE)


@dataclass
class Slide:
    """While a slide has a `question` that is not yet answered, its title stays hidden."""

    heading: Tag
    question: str = ""
    figure: Tag | None = None
    parts: list[Tag] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pauses: int = 0

    def timed(self, element: Tag) -> Tag:
        """The element, set to appear after the pauses so far."""
        if self.pauses:
            element["class"] = " ".join([*element.get_attribute_list("class"), "fragment"])
            element["data-fragment-index"] = str(self.pauses - 1)
        return element


def read_deck(text: str, chapter: NotebookNode) -> list[Slide]:
    blocks = rendered(text)
    if not blocks or blocks[0].name != "h1":
        raise DeckError("A deck must start with its title, after a single #.")
    slides: list[Slide] = []
    for block in blocks:
        if block.name in ("h1", "h2"):
            slides.append(Slide(block))
            continue
        try:
            _add(block, slides[-1], chapter)
        except DeckError as error:
            raise DeckError(f"On the slide “{slides[-1].heading.text}”: {error}") from None
    return slides


def _add(block: Tag, slide: Slide, chapter: NotebookNode) -> None:
    for paragraph in [block] if block.name == "p" else block(["p", "li"]):
        if _COMMAND.search(paragraph.text) and (paragraph is not block or "\n" in block.text):
            raise DeckError(f"A line of “{PAUSE}”, “? ” or “@” needs a blank line around it.")
    text = block.decode_contents() if block.name == "p" else ""
    if block.name == "blockquote":
        slide.notes.append(block.decode_contents())
    elif text.startswith("? "):
        slide.question = text.removeprefix("? ")
    elif text == PAUSE:
        slide.pauses += 1
    elif text.startswith("@"):
        _take(block.text, slide, chapter)
    else:
        slide.parts.append(slide.timed(block))


def _take(line: str, slide: Slide, chapter: NotebookNode) -> None:
    command, *starts = (part.strip() for part in line.split("|"))
    match command.split():
        case ["@figure", name, *number] if "".join(number).isdecimal() or not number:
            if slide.figure:
                raise DeckError("A slide has room for one figure.")
            slide.figure = slide.timed(exhibits.figure(chapter, name, int("".join(number) or 1)))
        case ["@output", name]:
            slide.parts.append(slide.timed(exhibits.output(chapter, name, starts)))
        case ["@question", number] if number.isdecimal():
            asked = exhibits.question(chapter, int(number))
            slide.question = slide.question or "What do you think?"
            slide.parts += [*asked.stem, asked.choices]
            slide.notes += asked.reasons
        case _:
            raise DeckError(f"“{line}” is not @figure NAME, @output NAME or @question NUMBER.")
