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
    line = f"{{:{width}}}  {{:>7}}  {{:7}}  {{:>7}}  {{:>6}}  {{}}"
    click.echo(line.format("id", "chapter", "kind", "minutes", "points", "title"))
    for e in chosen:
        click.echo(line.format(e.id, e.chapter, e.kind, e.minutes, f"{e.points:g}", e.title))


@click.command()
@click.argument("exercises", nargs=-1, required=True)
@click.option("--out", type=FOLDER, required=True, help="The folder to make, such as hw1.")
@click.option("--title", default="", help="The notebook's heading. By default, the folder's name.")
@private_option
@book_url_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["linreg", "nbgrader"]),
    default="linreg",
    help="Write a notebook to hand out (the default), or a source notebook for nbgrader.",
)
def assign(
    exercises: Sequence[str],
    out: Path,
    title: str,
    private: Sequence[Path],
    book_url: str,
    form: str,
) -> None:
    """Make an assignment from EXERCISES: ids, chapters (3) or runs of chapters (1-3)."""
    from linreg_course.classroom import assigning  # here, so that `list` and --help are quick

    chosen = select(exercises, private)
    assignment, notebook = assigning.assign(chosen, out, title, book_url, form)
    minutes = sum(exercise.minutes for exercise in chosen)
    click.echo(f"Exercises: {len(chosen)}. Points: {assignment.points:g}. Minutes: {minutes}.")
    if form == "nbgrader":
        click.echo(f"Copy {notebook.parent} into the source folder of your nbgrader course.")
        click.echo(f"Leave {out} where it is: the hidden tests read it.")
    else:
        click.echo(f"Hand out {notebook}")
        click.echo(f"Keep the rest of {out} to yourself. It holds the solutions.")
