"""Make the book's pages speak of this edition's chapters, whichever _toc.yml has kept or moved."""

import posixpath
import re
from pathlib import Path, PurePosixPath

from sphinx.application import Sphinx
from sphinx.errors import ConfigError

from book_site.contents import EDITION, edition
from linreg_course.exercises.book import CODE, PUBLISHED, chapters, find_chapter, renumbered
from linreg_course.exercises.catalogue import bank

LINK = re.compile(
    rf"{CODE}|\[(?P<text>[^\[\]]*)\]\((?P<to>[\w./-]+)\.(?:ipynb|md)(?:#[^)\s]*)?\)", re.DOTALL
)


def for_edition(markdown: str, page: str, pages: set[str]) -> str:
    """Renumber one page's text, and undo its links to what is not among `pages`."""
    # An instructor's own chapter, and a page made from the exercises, have the edition's numbers.
    is_current = any(c.page == page and c.name not in PUBLISHED for c in chapters())
    is_current |= page.startswith("exercises/") and page != "exercises/index"

    def mended(link: re.Match[str]) -> str:
        if not link["to"]:
            return link[0]
        target = PurePosixPath(posixpath.normpath(PurePosixPath(page).parent / link["to"]))
        chapter, text = find_chapter(target.name), link["text"]
        is_ours = chapter.name in PUBLISHED or any(e.set_name == target.name for e in bank())
        if target.parent.name not in ("chapters", "exercises") or not is_ours:
            return link[0]
        if chapter.name in PUBLISHED:  # it may be labelled "12", "12. Noise" or "Chapter 12"
            number = PUBLISHED.index(chapter.name)
            text = re.sub(
                rf"^{number}(\. |$)", rf"{chapter.number}\1" if chapter.number else "", text
            )
            text = renumbered(text) if is_current and text == f"Chapter {number}" else text
        if str(target) in pages or chapter.file:
            return link[0].replace(link["text"], text or chapter.title, 1)
        says_so = "omitted" in renumbered(text)
        return text if says_so else f"{text or chapter.title} (not in this edition)"

    markdown = LINK.sub(mended, markdown)
    return markdown if is_current else renumbered(markdown)


def check_is_current(app: Sphinx) -> None:
    copy = Path(app.srcdir, EDITION)
    if copy.exists() and copy.read_text("utf-8") != edition(Path(app.srcdir)):
        raise ConfigError("The chapters or their titles have changed. Run `make refresh` first.")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", check_is_current)
