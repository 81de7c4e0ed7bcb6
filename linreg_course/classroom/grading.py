"""`grade`: from a pile of submissions, through intake and execution, to the gradebook."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from linreg_course.classroom import ClassroomError
from linreg_course.classroom.assign.assignment import Assignment, load_assignment, site_address
from linreg_course.classroom.execute.batch import (
    Conditions,
    Progress,
    execute_all,
    fingerprint,
    no_progress,
)
from linreg_course.classroom.execute.verdicts import Execution
from linreg_course.classroom.gradebook.folder import CACHE, EditedMeanwhile, ResultsFolder
from linreg_course.classroom.gradebook.marks import Grade
from linreg_course.classroom.gradebook.pages import write_pages
from linreg_course.classroom.gradebook.record import Record
from linreg_course.classroom.gradebook.results import left_out, unequal_partners, write_tables
from linreg_course.classroom.gradebook.returns import canvas, moodle
from linreg_course.classroom.gradebook.returns.outbox import Outbox
from linreg_course.classroom.gradebook.rules import read_rules, rules_fingerprint
from linreg_course.classroom.ids import few
from linreg_course.classroom.intake.roster import read_roster, roster_rows
from linreg_course.classroom.intake.submissions import Submission, gather
from linreg_course.classroom.intake.uploads import open_uploads
from linreg_course.classroom.stored import digest


@dataclass(frozen=True)
class Options:
    roster: Path | None
    book_url: str
    allow_fewer: bool
    conditions: Conditions


@dataclass(frozen=True)
class Results:
    """What a run has to tell the instructor.

    Attributes
    ----------
    strays
        Files that are no notebook, and belong to nobody.
    notices
        What was and was not taken from edited tables.
    archive
        Where the files that the run replaced are kept.
    """

    assignment: Assignment
    grades: list[Grade]
    strays: list[str]
    notices: list[str]
    archive: Path
    outbox: Outbox


def grade(
    folder: Path,
    sources: Sequence[Path],
    out: Path,
    options: Options,
    progress: Progress = no_progress,
) -> Results:
    assignment, book_url = load_assignment(folder), site_address(options.book_url)
    for source in sources:
        if out.resolve().is_relative_to(source.resolve()):
            raise ClassroomError(f"{out} is among the submissions. Choose another --out.")
    edition, rules = rules_fingerprint(folder), read_rules(folder, assignment)
    roster = read_roster(options.roster) if options.roster else []
    table = roster_rows(options.roster) if options.roster else []
    column = canvas.find_column(table, assignment, rules)
    points = {exercise.id: exercise.points for exercise in assignment.exercises}
    destination = ResultsFolder(out, assignment.name, points)
    destination.check_closed()
    record, _ = destination.read()  # so that a mistyped mark is reported now, not after the wait

    with open_uploads(sources) as uploads:
        if not any(upload.is_notebook for upload in uploads):
            names = ", ".join(map(str, sources))
            raise ClassroomError(f"There are no notebooks (.ipynb files) in {names}.")
        submissions, strays = gather(uploads, assignment, roster)
        students = [submission.student for submission in submissions]
        rules = rules.among(students, canvas.excused(table, column, students))
        if not options.allow_fewer:
            _check_nobody_is_left_out(record, submissions, out)

        private = (folder, out, *sources, *filter(None, [options.roster]))
        conditions = replace(options.conditions, private=private)
        setting = fingerprint(assignment, conditions)
        keys = [digest(repr((setting, s.digest, s.data))) for s in submissions]
        jobs = {
            k: (s.notebook.cells, s.data)
            for k, s in zip(keys, submissions, strict=True)
            if s.notebook
        }
        cache = {key: found for key, found in destination.executions().items() if key in jobs}
        new_jobs = {key: job for key, job in jobs.items() if key not in cache}
        cache |= execute_all(assignment, new_jobs, conditions, progress)
        executions = [cache.get(key, Execution({})) for key in keys]

        while True:
            state, archive = destination.state(), destination.next_archive
            record, notices = destination.read()
            record = replace(record, book_url=book_url or record.book_url)
            record = replace(record, rules_folder=_way(out, folder), rules=edition)
            linked = replace(assignment, book_url=record.book_url or assignment.book_url)
            with suppress(EditedMeanwhile):
                with destination.replacing(state) as draft:
                    grades = write_tables(draft, linked, submissions, executions, record, rules)
                    notices += unequal_partners(grades)
                    outbox = Outbox(draft, linked, grades, rules)
                    canvas.send(outbox, table)
                    moodle.send(outbox, table)
                    write_pages(draft, linked, grades, strays, notices, outbox)
                    (draft / CACHE).write_bytes(msgspec.json.encode(cache))
                return Results(linked, grades, strays, notices, archive, outbox)


def _check_nobody_is_left_out(record: Record, submissions: Sequence[Submission], out: Path) -> None:
    if losses := left_out(record, submissions):
        who = "; and for ".join(f"{len(ids)} {loss}: {few(ids)}" for loss, ids in losses.items())
        raise ClassroomError(
            f"{out} has grades for {who}. Nothing was changed. Check the roster and its groups, "
            "and name every download, the oldest first. If this is meant, pass --allow-fewer."
        )


def _way(start: Path, end: Path) -> str:
    """A path that still holds when the whole course is copied or moved."""
    with suppress(ValueError):  # there is none between two of Windows's drives
        return Path(os.path.relpath(end.resolve(), start.resolve())).as_posix()
    return str(end.resolve())
