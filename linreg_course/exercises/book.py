"""The book's chapters and sections, and how to link to them from wherever the reader is."""

import os
import re
import sys
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path, PurePosixPath

from linreg_course.exercises import edition

# What a chapter's number means in an exercise file, or in the book's prose. Stored files depend on
# this, so it stays as it is, whatever an edition drops, adds or moves.
PUBLISHED = (
    *("refresher", "model", "cost", "gradient-descent", "feature-scaling", "learning-rate"),
    *("normal-equation", "polynomial-features", "evaluation", "regularization"),
    *("stochastic-descent", "diagnostics", "noise", "inference", "causes", "numerical-accuracy"),
    *("capstone", "your-own-data"),
)
CODE = r"(?P<ticks>`+).*?(?P=ticks)"  # in Markdown, matched so as to be passed over whole
_MENTION = re.compile(
    rf"{CODE}|(?P<opens>^\[?|(?<=[.?!|]\s)\[?|(?<=\.\*\s)\[?|(?<=\n\n)\[?)?\b(?P<word>[Cc]hapter)"
    r"(?:\s(?P<one>\d+)|s\s(?P<several>\d+(?:(?:,\s\d+)*\s(?:and|to)\s\d+)+))\b",
    re.DOTALL,
)


@dataclass(frozen=True)
class Chapter:
    """A chapter, as this edition has it.

    Attributes
    ----------
    name : str
        Its file's stem, less any leading number. This is the same in every edition.
    title : str
    number : int
        As the site shows it, or 0 if the site shows none.
    file : str
        From the root of the repository, or "" if the edition leaves it out.
    """

    name: str
    title: str
    number: int = 0
    file: str = ""

    def __str__(self) -> str:
        if self.number:
            return f"Chapter {self.number}"
        if self.file and self.name == "refresher":
            return "The refresher"
        return f"The {'' if self.file else 'omitted '}chapter “{self.title}”"

    @property
    def stem(self) -> str:
        return PurePosixPath(self.file).stem or self.name

    @property
    def page(self) -> str:
        """Its file without the ending, as _toc.yml has it."""
        return self.file.rpartition(".")[0]

    @property
    def place(self) -> int:
        """Where it comes in the edition. Those that are left out come last."""
        return chapters().index(self) if self.file else len(chapters())


@cache
def chapters() -> tuple[Chapter, ...]:
    """This edition's chapters in the order of _toc.yml, with the pages that it does not number."""
    return tuple(Chapter(_name(file), title, number, file) for number, file, title in edition.PAGES)


def find_chapter(reference: int | str) -> Chapter:
    """A chapter by its file's name or its published number, even if this edition leaves it out.

    Examples
    --------
    >>> find_chapter(2) == find_chapter("cost") == find_chapter("chapters/02-cost.ipynb")
    True
    >>> print(find_chapter("time-series"))
    The omitted chapter “Time series”
    """
    if isinstance(reference, int) and not 0 <= reference < len(PUBLISHED):
        raise ValueError(
            f"The published book has no chapter {reference}. Name a chapter of your own by its "
            'file, as in chapter = "categorical".'
        )
    name = PUBLISHED[reference] if isinstance(reference, int) else _name(reference)
    omitted = Chapter(name, name.replace("-", " ").capitalize())
    return next((chapter for chapter in chapters() if chapter.name == name), omitted)


def _name(file: str) -> str:
    return re.sub(r"^\d+-|\.(ipynb|md)$", "", PurePosixPath(file).name.lower())


def renumbered(markdown: str) -> str:
    """Prose that cites the published book's chapters by number, made true of this edition."""
    # The plain search is far quicker, and a reader's first check reads the whole bank.
    return _MENTION.sub(_cited_afresh, markdown) if "hapter" in markdown else markdown


def _cited_afresh(mention: re.Match[str]) -> str:
    listed = mention["one"] or mention["several"] or ""
    runs = re.findall(r"(\d{1,2})\b(?:\sto\s(\d{1,2})\b)?", listed)
    old = [n for first, last in runs for n in range(int(first), int(last or first) + 1)]
    if not old or max(old) >= len(PUBLISHED) or all(find_chapter(n).number == n for n in old):
        return mention[0]
    cited = list(map(find_chapter, old))
    numbers = sorted(chapter.number for chapter in cited if chapter.number)
    parts = [f"t{str(chapter)[1:]}" for chapter in cited if not chapter.number]
    if numbers:
        is_run = len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1
        words = f"{numbers[0]} to {numbers[-1]}" if is_run else in_words(list(map(str, numbers)))
        parts.insert(0, f"{mention['word']}{'s' * (len(numbers) > 1)} {words}")
    text = in_words(parts)
    return text if mention["opens"] is None else mention["opens"] + text[0].upper() + text[1:]


def in_words(words: list[str], joint: str = "and") -> str:
    """A list as a sentence has it: a, b and c."""
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


@dataclass(frozen=True)
class Section:
    """A ``##`` heading in one of the chapters.

    Examples
    --------
    >>> Section(find_chapter("cost"), "The matrix form").page
    'chapters/02-cost.html#the-matrix-form'
    """

    home: Chapter
    heading: str

    def __str__(self) -> str:
        return f"{self.home}, “{self.heading}”"

    @property
    def chapter(self) -> int:
        """Its chapter's number in this edition, or 0."""
        return self.home.number

    @property
    def anchor(self) -> str:
        """The heading's anchor on the site, where any run of punctuation becomes a hyphen.

        Examples
        --------
        >>> Section(find_chapter("causes"), "Simpson's paradox").anchor
        'simpson-s-paradox'
        """
        return "-".join(re.findall(r"[a-z0-9]+", self.heading.lower()))

    @property
    def page(self) -> str:
        """The section's address, from the root of the site, or "" if the edition leaves it out."""
        return self.home.file and f"{self.home.page}.html#{self.anchor}"

    @property
    def in_jupyter(self) -> str:
        """The section in its notebook. Unlike the site's anchors, Jupyter's keep their capitals."""
        return f"{self.home.file}#{self.heading.replace(' ', '-')}"

    def link(self) -> str | None:
        """An address that leads here from the running program, or None if none is known."""
        if not self.home.file:
            return None
        if site := _site():
            return f"{site.rstrip('/')}/{self.page}"
        for height, folder in enumerate([Path.cwd(), *Path.cwd().parents]):
            if (folder / self.home.file).is_file():
                return "../" * height + self.in_jupyter
        return None


def _site() -> str:
    if sys.platform == "emscripten":
        # JupyterLite's kernel is a script served from somewhere below SITE/lite/.
        return str(import_module("js").location.href).rpartition("/lite/")[0]
    return os.environ.get("LINREG_BOOK_URL", "")
