"""`grade`, and what it tells the instructor."""

import signal
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from linreg_course.classroom import limits
from linreg_course.cli.common import EXISTING, FOLDER, book_url_option, printable

if TYPE_CHECKING:
    from linreg_course.classroom.gradebook.marks import Grade
    from linreg_course.classroom.gradebook.returns.outbox import Outbox
    from linreg_course.classroom.grading import Results

_MOST_LINES = 20  # under one title


@click.command()
@click.argument("assignment", type=EXISTING)
@click.argument("submissions", type=EXISTING, nargs=-1, required=True)
@click.option("--out", type=FOLDER, required=True, help="The folder for the results.")
@click.option("--roster", type=EXISTING, help="The class list, as a CSV or .xlsx file.")
@book_url_option
@click.option("--no-sandbox", is_flag=True, help="Run the students' code with your own rights.")
@click.option("--jobs", type=click.IntRange(1), help="Notebooks at a time. By default, one a core.")
@click.option(
    "--timeout",
    type=click.FloatRange(1, 3600),
    default=limits.STEP_SECONDS,
    show_default=True,
    help="Seconds for one statement. The other time limits scale with it.",
)
@click.option("--allow-fewer", is_flag=True, help="Let a second run leave out work.")
def grade(
    assignment: Path,
    submissions: Sequence[Path],
    out: Path,
    roster: Path | None,
    book_url: str,
    no_sandbox: bool,
    jobs: int | None,
    timeout: float,
    allow_fewer: bool,
) -> None:
    """Grade SUBMISSIONS (folders, zips or notebooks) to the ASSIGNMENT folder."""
    from linreg_course.classroom import grading
    from linreg_course.classroom.execute.batch import Conditions

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop the students' code too
    if no_sandbox:
        click.echo("No sandbox: the students' code can do anything that you can.", err=True)
    conditions = Conditions(not no_sandbox, jobs, timeout)
    options = grading.Options(roster, book_url, allow_fewer, conditions)
    _tell(grading.grade(assignment, submissions, out, options, _progress), out)


def _progress(finished: Iterator[Any], count: int) -> AbstractContextManager[Any]:
    if sys.stderr.isatty():
        return click.progressbar(finished, count, "Grading", show_pos=True, file=sys.stderr)
    return nullcontext(_log_progress(finished, count))


def _log_progress(finished: Iterator[Any], count: int) -> Iterator[Any]:
    for done, notebook in enumerate(finished, start=1):
        if done * 10 // count > (done - 1) * 10 // count:
            click.echo(f"Grading {done}/{count}", err=True)
        yield notebook


def _tell(results: "Results", out: Path) -> None:
    from linreg_course.classroom.gradebook.by_hand.page import MARKING_PAGE
    from linreg_course.classroom.gradebook.pages import LATE_ADVICE, changed_points
    from linreg_course.classroom.gradebook.pages.summary import need_help

    grades = results.grades
    graded = sum(bool(grade.submission.notebook) for grade in grades)
    click.echo(f"Graded {graded} of {len(grades)} students.")
    flagged = defaultdict(list)
    for grade in grades:
        for flag in grade.flags:
            why = "" if flag.status in ("missing", "late", "excused") else f": {flag.reason}"
            if flag.status == "late" and grade.penalty:
                why = f": {grade.earned:g} less {grade.penalty:g}"
            flagged[flag.status].append(f"{_who(grade)}{why}")
    for status, lines in flagged.items():
        _list(status.capitalize(), lines)
        if status == "wrong id":
            click.echo("  If these ids are right, put them in a column of the --roster file.")
        elif status == "lateness unknown":
            click.echo(f"  {LATE_ADVICE}")
    _list("Files that are not notebooks and fit no student", results.strays)
    low = [f"{_who(g)}: {g.earned:g} of {g.marked_out_of:g}" for g in need_help(grades)]
    _list("May need help", low)
    _list("Points that have changed", changed_points(results.assignment))
    _list("Edited tables", results.notices)
    if results.notices:
        click.echo(f"  The tables that this run replaced are in {results.archive}.")

    click.echo(f"\nGrades:    {out / 'grades.csv'}")
    click.echo(f"Report:    {out / 'report.html'}")
    links = "" if results.assignment.book_url else " (add --book-url for links to the book)"
    click.echo(f"Feedback:  {out / 'feedback'}{links}")
    if waiting := sum(grade.to_mark for grade in grades):
        click.echo(f"To mark:   {waiting} in {out / MARKING_PAGE}")
        click.echo(f"           Put the file that it saves in {out}, and run this command again.")
    _tell_of_uploads(results.outbox, out)


def _tell_of_uploads(outbox: "Outbox", out: Path) -> None:
    from linreg_course.classroom.gradebook.returns.outbox import TO_UPLOAD
    from linreg_course.classroom.ids import few

    for name, advice in outbox.steps:
        click.echo(f"\nUpload {out / TO_UPLOAD / name}\n  {printable(advice)}")
    for note in outbox.notes:
        click.echo(f"\n{printable(note)}")
    if outbox.held:
        click.echo("\nLeft out of the uploads" if outbox.steps else "\nNothing to upload yet")
    for reason, ids in outbox.held.items():
        click.echo(printable(f"  {reason} ({len(ids)}): {few(ids)}"))


def _who(grade: "Grade") -> str:
    student = grade.student
    return f"{student.id} ({student.name})" if student.name else student.id


def _list(title: str, lines: Sequence[str]) -> None:
    if lines:
        click.echo(f"\n{title} ({len(lines)})")
    for line in lines[:_MOST_LINES]:
        click.echo(f"  {printable(line)}")
    if len(lines) > _MOST_LINES:
        click.echo(f"  The report has the other {len(lines) - _MOST_LINES}.")
