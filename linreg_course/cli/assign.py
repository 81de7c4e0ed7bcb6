"""`list`, `assign` and `autograder`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from linreg_course.classroom.assign.selection import select
from linreg_course.classroom.autograder import SET_ASIDE, ZIP
from linreg_course.cli.common import EXISTING, FOLDER, book_url_option, private_option

if TYPE_CHECKING:
    from linreg_course.classroom.assign.assignment import Assignment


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
    type=click.Choice(["linreg", "gradescope", "nbgrader"]),
    default="linreg",
    help="Write a handout (the default), a handout and Gradescope's autograder, "
    "or a source notebook for nbgrader.",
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
    if options["form"] == "gradescope":
        _tell_of_gradescope(made.assignment, out)


@click.command()
@click.argument("assignment", type=EXISTING)
def autograder(assignment: Path) -> None:
    """Pack Gradescope's autograder again, after editing the ASSIGNMENT folder."""
    from linreg_course.classroom.assign.assignment import load_assignment
    from linreg_course.classroom.autograder.packing import pack

    loaded = load_assignment(assignment)
    if not (assignment / ZIP).exists():
        raise click.ClickException(
            f"{assignment} has no {ZIP}. Assign with --format gradescope, so that the handout "
            "asks for the id that Gradescope knows."
        )
    pack(assignment)
    _tell_of_gradescope(loaded, assignment)


def _tell_of_gradescope(assignment: "Assignment", folder: Path) -> None:
    automatic = sum(exercise.points for exercise in assignment.exercises if exercise.automatic)
    click.echo("\nOn Gradescope, make a Programming Assignment, and enable manual grading.")
    click.echo(f"  Autograder: {folder / ZIP}")
    click.echo(f"  Autograder points: {automatic:g}")
    click.echo("  Questions to add under Edit Outline, with their points:")
    for number, exercise in enumerate(assignment.exercises, start=1):
        if not exercise.automatic:
            click.echo(f"    {number}. {exercise.title}: {exercise.points:g}")
    click.echo(f"    {SET_ASIDE}: 0, with no ceiling, for answers that the autograder cannot judge")
    if heavy := [e.id for e in assignment.exercises if e.automatic and e.needs]:
        click.echo(f"  Unless bubblewrap runs there, these may be set aside: {', '.join(heavy)}")
    click.echo("  Set due dates and extensions there. The autograder applies no late penalty.")
    click.echo(
        f"After any change in {folder}, run `linreg-course autograder` on it, and upload again."
    )
