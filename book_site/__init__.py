"""The Sphinx extension that turns stock Jupyter Book into this book's site and PDF."""

from sphinx.application import Sphinx

PARTS = (
    "edition",
    "figures",
    "launch",
    "live",
    "maths",
    "moved",
    "narrow",
    "notebook_markdown",
    "pages",
    "pdf",
    "pdf_answers",
    "search",
)


def setup(app: Sphinx) -> None:
    for part in PARTS:
        app.setup_extension(f"{__name__}.{part}")
