"""Markdown and maths as HTML. Whoever wrote the text, it brings no tag, link or picture with it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from linreg_course.classroom import limits
from linreg_course.classroom.gradebook.answers import Answer, Part

STYLE = Markup(files(__package__).joinpath("templates", "typeset.css").read_text("utf-8"))

# The converter overflows its stack on a formula that is nested some thousands deep.
_MOST_COMMANDS = 500
_MOST_TABLE_CELLS = 200_000  # short rows are filled out, so a little text can make millions
_COMMAND = re.compile(r"[\\{^_]")
_MACRO = re.compile(r"\\(\w*command|[egx]?def|let|DeclareMathOperator)(?![a-zA-Z])")
_converter = LatexToMathML(fancy_error=False, id_prefix="tex-")


def _formula(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    display = token.type != "math_inline"
    tex = re.sub(r"(?<!\\)%", r"\\%", token.content)  # or the rest of its line would not show
    if len(_COMMAND.findall(tex)) <= _MOST_COMMANDS and not _MACRO.search(tex):
        with suppress(LatexError):
            mathml = _converter.convert_with_local_state(tex, displaystyle=display)
            return f'<span class="formula" tabindex="0">{mathml}</span>' if display else mathml
    return f"<code>{escape(token.markup + token.content + token.markup)}</code>"


_markdown = (
    MarkdownIt("js-default")  # raw HTML is off
    .disable(["link", "image", "autolink", "reference"])
    .use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    .use(amsmath_plugin)
)
for _kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
    _markdown.add_render_rule(_kind, _formula)
# A writer's headings are no part of the page's outline.
_markdown.add_render_rule("heading_open", lambda *_: "<p><strong>")
_markdown.add_render_rule("heading_close", lambda *_: "</strong></p>")


def templates_of(package: str) -> Environment:
    """A package's templates, which escape whatever is put into them."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def typeset(markdown: str) -> Markup:
    r"""HTML for some Markdown. TeX that cannot be typeset is shown as it was typed.

    >>> print(typeset(r"<b>Half</b> of $x$, or $\frac{1$"), end="")
    <p>&lt;b&gt;Half&lt;/b&gt; of <math><mi>x</mi></math>, or <code>$\frac{1$</code></p>
    """
    if markdown.count("|") * markdown.count("\n") > _MOST_TABLE_CELLS:
        return code_html(markdown)
    html = _markdown.render(markdown.replace(r"<span>\$</span>", r"\$"))
    return Markup(html.replace("<pre>", '<pre tabindex="0">'))


def answer_html(answer: Answer, picture: Callable[[str], Markup] = lambda _: Markup()) -> Markup:
    """An answer cell by cell, with what `picture` makes of each picture's fingerprint."""
    pieces = [] if answer.parts or not answer.text else [code_html(answer.text)]
    room = limits.SHOWN_CHARACTERS
    for part in answer.parts:
        text, pictures = list(_cell_html(part, room)), list(map(picture, part.pictures))
        pieces += pictures + text if part.output else text + pictures  # a plot is looked at first
        room = max(0, room - len(part.cell.source))
    if sum(len(part.cell.source) for part in answer.parts) > limits.SHOWN_CHARACTERS:
        pieces.append(_remark("The rest is in the notebook."))
    return Markup('<div class="typeset">{}</div>').format(Markup().join(pieces))


def code_html(code: str, kind: str = "code") -> Markup:
    return Markup('<pre class="{}" tabindex="0">{}</pre>').format(kind, code)


def _cell_html(part: Part, room: int) -> Iterator[Markup]:
    if not (source := part.cell.source[:room]):
        return
    if not part.output:
        yield typeset(source.replace("[picture]", "", len(part.pictures)))
        return
    if not part.output.was_run:
        yield _remark("This cell had not been run when the notebook was saved.")
    yield code_html(source)
    if part.output.printed:
        yield code_html(part.output.printed, "printed")


def _remark(text: str) -> Markup:
    return Markup('<p class="remark">{}</p>').format(text)
