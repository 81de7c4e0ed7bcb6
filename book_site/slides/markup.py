"""Markdown, with its formulas and code, as elements of a slide."""

from typing import Any

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from math_core import LatexError
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from book_site import maths
from book_site.slides import DeckError


def _formula(tex: str, options: dict[str, Any]) -> str:
    display = options["display_mode"]
    try:
        return maths.piece(maths.parse(tex, display), display)
    except LatexError as error:
        raise DeckError(f"The formula {tex.strip()} cannot be read: {error}") from None


def _code(source: str, language: str, _attributes: str) -> str:
    colours = HtmlFormatter(style="xcode", noclasses=True, nowrap=True)
    return highlight(source, PythonLexer(), colours) if language == "python" else ""


_MARKDOWN = MarkdownIt("commonmark", {"highlight": _code}).enable("table")
# So that the dollar signs in "from $200 to $300" stay dollar signs.
_MARKDOWN.use(dollarmath_plugin, renderer=_formula, allow_space=False, allow_digits=False)


def elements(html: str) -> list[Tag]:
    return maths.children(BeautifulSoup(html, "html.parser"))


def rendered(markdown: str) -> list[Tag]:
    return elements(_MARKDOWN.render(markdown))
