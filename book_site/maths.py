"""Typeset the formulas as MathML, which needs no script, in pieces that wrap on a narrow screen.

Browsers never break a line inside <math>. So a formula is cut where a typesetter would break it,
and each piece gets a <math> of its own.
"""

import re
from collections.abc import Callable, Iterator
from html import escape

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from math_core import LatexError, LatexToMathML
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

CONVERTER = LatexToMathML(fancy_error=False)
RELATIONS = set("=≈<>≤≥≠←→⟹")
OPERATIONS = set("+−±×")
WIDE_SPACES = ("1em", "2em")  # \quad and \qquad, which part one statement from the next
SHORT = 12  # characters: an inline formula of this length stays on one line

Row = list[Tag]


def parse(tex: str, display: bool) -> Row:
    tex = re.sub(r"\\\\\[[\d.]+\w\w\]", r"\\\\", tex)  # the converter would print \\[4pt]'s length
    mathml = CONVERTER.convert_with_local_state(tex, displaystyle=display)
    formula = BeautifulSoup(mathml, "html.parser")
    for accent in formula.select("mover:has(> mo:not([stretchy=false]):last-child)"):
        # WebKit mismeasures the stretched bar of \overline, so a border draws it.
        if accent.text.endswith("\N{COMBINING LOW LINE}"):
            children(accent)[-1].extract()
            accent.name, accent.attrs = "mrow", {"class": "overline"}
    for primed in formula("msup"):
        if children(primed)[-1].text in ("′", "″"):  # the font has raised these already
            primed.name = "mrow"
    return children(children(formula)[0])


def children(element: Tag) -> Row:
    return list(element.find_all(True, recursive=False))


def cut(row: Row, is_joint: Callable[[Tag], bool]) -> Iterator[Row]:
    """Start a new piece at each joint that is outside all brackets."""
    piece: Row = []
    depth = 0
    for element in row:
        if piece and depth == 0 and is_joint(element):
            yield piece
            piece = []
        piece.append(element)
        depth += len(re.findall(r"[(\[{]", element.text)) - len(re.findall(r"[)\]}]", element.text))
        for bar in [element, *element("mo")]:
            depth += {"prefix": 1, "postfix": -1}.get(str(bar.get("form")), 0) * (bar.text in "‖|")
    yield piece


def is_gap(element: Tag) -> bool:
    return element.name == "mspace" and element.get("width") in WIDE_SPACES


def is_relation(element: Tag) -> bool:
    return element.name == "mo" and element.text in RELATIONS


def is_operation(element: Tag) -> bool:
    is_sign = element.get("lspace") == "0"  # as in −1
    return element.name == "mo" and element.text in OPERATIONS and not is_sign


def piece(row: Row, display: bool) -> str:
    if row and is_operation(row[0]):
        row[0]["form"] = "infix"  # or it would be spaced as a sign
    style = ' displaystyle="true"' if display else ""
    return f"<math{style}>{''.join(map(str, row))}</math>"


def span(kind: str, parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f'<span class="{kind}">{"".join(parts)}</span>'


def statement(row: Row, display: bool) -> str:
    """Break before a relation if that is enough, and before a plus or a minus if it is not."""
    sides = [
        span("side", [piece(term, display) for term in cut(side, is_operation)])
        for side in cut(row, is_relation)
    ]
    return "<wbr>".join(sides)


def displayed(row: Row) -> str:
    is_aligned = len(row) == 1 and row[0].name == "mtable" and row[0]["displaystyle"] == "true"
    if is_aligned and all(len(children(line)) == 2 for line in children(row[0])):
        cells = [children(cell) for line in children(row[0]) for cell in children(line)]
        parts = "".join(f"<span>{statement(cell, True)}</span>" for cell in cells)
        return f'<span class="aligned">{parts}</span>'
    statements = ([e for e in part if not is_gap(e)] for part in cut(row, is_gap))
    return "".join(f"<span>{statement(part, True)}</span>" for part in statements if part)


def typeset(tex: str, display: bool) -> str:
    row = parse(tex, display)
    if display:
        return displayed(row)
    is_short = sum(len(element.text) for element in row) <= SHORT
    return piece(row, False) if is_short else statement(row, False)


def visit(writer: HTML5Translator, node: nodes.Element) -> None:
    display = isinstance(node, nodes.math_block)
    try:
        formula = typeset(node.astext(), display)
    except LatexError as error:
        logging.getLogger(__name__).warning(f"{error} in {node.astext()}", location=node)
        formula = escape(node.astext())
    tag = "div" if display else "span"
    writer.body.append(f"{writer.starttag(node, tag, '', CLASS='math')}{formula}</{tag}>")
    raise nodes.SkipNode


def use_mathml(app: Sphinx, config: Config) -> None:
    config.html_math_renderer = "mathml"
    config.myst_update_mathjax = False


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (visit, None), (visit, None))
    app.connect("config-inited", use_mathml)
