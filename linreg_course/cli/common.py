"""What the commands share."""

from pathlib import Path

import click

EXISTING = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
private_option = click.option(
    "--private", type=FOLDER, multiple=True, help="A folder of your own exercises."
)
book_url_option = click.option(
    "--book-url",
    default="",
    envvar="LINREG_BOOK_URL",
    help="The address of any page of the book, for links to it.",
)


def printable(text: str) -> str:
    """Students choose some of this text, and a terminal obeys control characters."""
    return "".join(c if c.isprintable() else " " for c in text)
