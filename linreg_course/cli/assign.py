"""`list` and `assign`."""

from collections.abc import Sequence
from pathlib import Path

import click

from linreg_course.classroom.assign.selection import select
from linreg_course.cli.common import FOLDER, book_url_option, private_option


@click.command("list")
@click.argument("exercises", nargs=-1)
@private_option
def list_exercises(exercises: Sequence[str], private: Sequence[Path]) -> None:
    """Show the exercises: all of them, or those of some chapters."""
    chosen = select(exercises, private)
    width = max(len(exercise.id) for exercise in chosen)
    homes = [str(exercise.chapter or exercise.home.name) for exercise in chosen]
    line = f"{{:{width}}}  {{:>{max(7, *map(len, homes))}}}  {{:7}}  {{:>7}}  {{:>6}}  {{}}"
    click.echo(line.format("id", "chapter", "kind", "minutes", "points", "title"))
    for e, home in zip(chosen, homes, strict=True):
        click.echo(line.format(e.id, home, e.kind, e.minutes, f"{e.points:g}", e.title))


@click.command()
@click.argument("exercises", nargs=-1, required=True)
@click.option("--out", type=FOLDER, required=True, help="The folder to make, such as hw1.")
@click.option("--title", default="", help="The notebook's heading. By default, the folder's name.")
@private_option
@book_url_option
@click.option(
    "--repository",
    default="",
    envvar="BOOK_REPOSITORY_URL",
    help="The book's public git repository, for Colab. A --book-url on GitHub Pages implies it.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["linreg", "nbgrader"]),
    default="linreg",
    help="Write a handout (the default), or a source notebook for nbgrader.",
)
def assign(exercises: Sequence[str], out: Path, private: Sequence[Path], **options: str) -> None:
    """Make an assignment from EXERCISES: ids, chapters (3) or runs of chapters (1-3)."""
    from linreg_course.classroom import assigning  # here, so that `list` and --help are quick

    chosen = select(exercises, private)
    made = assigning.assign(chosen, out, assigning.Options(**options))
    minutes = sum(exercise.minutes for exercise in chosen)
    click.echo(f"Exercises: {len(chosen)}. Points: {made.assignment.points:g}. Minutes: {minutes}.")
    if options["form"] == "nbgrader":
        click.echo(f"Copy {made.notebook.parent} into the source folder of your nbgrader course.")
        click.echo(f"Leave {out} where it is: the hidden tests read it.")
    else:
        click.echo(f"Hand out {made.notebook}, and have students hand it in as an .ipynb file.")
        click.echo(f"Keep the rest of {out} to yourself. It holds the solutions.")
    for note in made.notes:
        click.echo(note)
