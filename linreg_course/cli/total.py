"""`total`, and what it tells the instructor."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import click

from linreg_course.cli.common import printable

_WEIGHTED = re.compile(r"(?P<folder>.+)=(?P<weight>\d+(?:[.,]\d+)?|\.\d+)%?")


@click.command()
@click.argument("results", nargs=-1, required=True, metavar="RESULTS[=WEIGHT]...")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The table to write, such as term.csv.",
)
def total(results: Sequence[str], out: Path) -> None:
    """Total a term's results folders, as in `total results1=20 results2=30`.

    Each assignment counts for its weight or, if none has one, for its own marks.
    """
    from linreg_course.classroom.gradebook.term import read_part, write_term
    from linreg_course.classroom.ids import few

    folders = list(map(_weighted, results))
    if len({weight is None for _, weight in folders}) > 1:
        raise click.UsageError("Give a weight to every folder, as in results1=20, or to none.")
    parts = [read_part(*folder) for folder in folders]
    rows = write_term(parts, out)

    click.echo(f"Totals for {sum(r.total is not None for r in rows)} of {len(rows)} students.")
    noted = defaultdict(list)
    for row in rows:
        for note in row.notes:
            noted[note].append(row.student)
    for note, students in sorted(noted.items()):
        click.echo(printable(f"  {note} ({len(students)}): {few(students)}"))
    if any(len(part.entries) < len(rows) for part in parts):
        click.echo("To give everyone one id and one row, grade each assignment with one --roster.")
    for notice in (notice for part in parts for notice in part.notices):
        click.echo(printable(notice))
    click.echo(f"\nTotals:    {out}, out of {sum(part.weight for part in parts):g}")


def _weighted(text: str) -> tuple[Path, float | None]:
    if not Path(text).is_dir() and (found := _WEIGHTED.fullmatch(text)):
        return Path(found["folder"]), float(found["weight"].replace(",", "."))
    if "=" in text and not Path(text).is_dir():
        raise click.UsageError(f"{text!r} must be a folder and a weight, as in results1=20.")
    return Path(text), None
