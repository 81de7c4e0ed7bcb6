"""One run's results: every student's grade, and the files that hold them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.execute.verdicts import Execution
from linreg_course.classroom.gradebook.by_hand.marking_table import (
    COLUMNS,
    MARKING,
    line_of,
    marking_rows,
    new_version,
)
from linreg_course.classroom.gradebook.by_hand.page import write_marking_page
from linreg_course.classroom.gradebook.grades_table import GRADES, grades_row
from linreg_course.classroom.gradebook.marks import Grade, grade_of
from linreg_course.classroom.gradebook.pages import FEEDBACK, page_names
from linreg_course.classroom.gradebook.record import (
    RECORD,
    History,
    Record,
    Snapshot,
    merged,
    successors,
)
from linreg_course.classroom.gradebook.rules import Rules
from linreg_course.classroom.intake.platforms import canvas
from linreg_course.classroom.intake.submissions import Submission
from linreg_course.classroom.tables import write_table


def left_out(record: Record, submissions: Sequence[Submission]) -> dict[str, list[str]]:
    """The students who would lose something that the last run had, by what it is."""
    here = {file.identity for submission in submissions for file in submission.files}
    losses = defaultdict(list)
    heirs = successors(record.everyone, submissions)
    for history, places in zip(record.students, heirs, strict=False):
        last, now = history.latest, [submissions[place] for place in places]
        graded = {(old.digest, old.modified) for old in history.snapshots if old.digest}
        earlier = [s for s in now if (s.digest, s.modified) in graded and s.digest != last.digest]
        if last.file and last.digest not in here and all(s in earlier or not s.files for s in now):
            losses["whose latest notebooks are not here"].append(last.id)
        elif any(s.modified == last.modified for s in earlier):
            losses["whose earlier notebooks now come last"].append(last.id)
        elif not now and any(edit.text for edit in history.edits):
            losses["who have hand marks, but would have no row"].append(last.id)
    return losses


def write_tables(
    folder: Path,
    assignment: Assignment,
    submissions: Sequence[Submission],
    executions: Sequence[Execution],
    record: Record,
    rules: Rules,
) -> list[Grade]:
    """Write grades.csv, marking.csv, the record of both, and the marking page."""
    pasts, former = defaultdict(list), []
    for history, places in zip(
        record.everyone, successors(record.everyone, submissions), strict=True
    ):
        for place in places:
            pasts[place].append(history)
        if not places:
            former.append(history)

    run, pages = len(record.versions) + 1, page_names([s.student for s in submissions])
    grades, students, table, marking = [], [], [], []
    for place, (submission, execution) in enumerate(zip(submissions, executions, strict=True)):
        past, student = merged(pasts[place]), submission.student.id
        grades.append(grade := grade_of(assignment, submission, execution, past.edits, rules))
        cells = grades_row(assignment, grade, rules)
        table.append([student, *cells.values()])
        marking += (rows := list(marking_rows(grade, past.edits, f"{FEEDBACK}/{pages[student]}")))
        students.append(_continued(past, _snapshot(run, grade, cells, rows), len(pasts[place])))

    version = new_version(run)
    names = list(record.assignment.exercises)
    marking.sort(key=lambda row: names.index(row["exercise"]))  # the fair order in which to mark
    write_table(folder / GRADES, [["student", *cells], *table])
    # With a byte-order mark, Excel keeps the file in UTF-8 whatever is typed into it.
    write_table(
        folder / MARKING, [COLUMNS, *([*row.values(), version] for row in marking)], bom=True
    )
    versions = (*record.versions, version)
    record = replace(record, versions=versions, students=tuple(students), former=tuple(former))
    (folder / RECORD).write_bytes(msgspec.json.encode(record) + b"\n")
    write_marking_page(folder, assignment, grades, record)
    return grades


def _snapshot(
    run: int, grade: Grade, cells: dict[str, str], rows: Sequence[Mapping[str, str]]
) -> Snapshot:
    answers = {mark.exercise.id: mark.answer.fingerprint for mark in grade.marks}
    lines = {row["exercise"]: line_of(row) for row in rows}
    work, student = grade.submission, grade.student
    snapshot = Snapshot(run, student.id, work.file, work.digest, answers, cells, lines)
    ids = [*student.own_ids, *student.emails]
    # Canvas's number for a student holds all term, where Moodle's is only one assignment's.
    platform = student.platform or (work.sent and work.sent.sender.platform)
    if student.account and platform == canvas.PLATFORM:
        ids.append(f"{student.account}@{platform}")
    return replace(snapshot, modified=work.modified, name=student.name, ids=tuple(ids))


def _continued(past: History, snapshot: Snapshot, parts: int) -> History:
    if parts == 1 and replace(past.latest, run=snapshot.run) == snapshot:
        return past
    return replace(past, snapshots=(*past.snapshots, snapshot))
