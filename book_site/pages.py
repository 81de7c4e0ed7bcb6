"""The style and scripts of every page."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

STATIC = Path(__file__).parent / "static"
STYLES = ("fonts.css", "book.css", "frame.css", "cells.css")


def add_static_files(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(STATIC))
    config.templates_path.append(str(STATIC.with_name("templates")))
    config.html_favicon = config.html_favicon or str(STATIC / "favicon.svg")


def drop_thebe(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Jupyter Book loads Thebe, which we do not use, twice, and the second time throws an error."""
    context["script_files"] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes}"
    ]


def name_folds_by_their_text(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """MyST-NB's label hides "Show the code" from a screen reader, and from voice control."""
    if "body" in context:
        labelled = '<summary aria-label="Toggle hidden content">'
        context["body"] = context["body"].replace(labelled, "<summary>")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_static_files)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("html-page-context", name_folds_by_their_text)
    for style in STYLES:
        app.add_css_file(style, priority=900)
    for script in ("book.js", "shortcuts.js"):
        app.add_js_file(script, loading_method="defer")
