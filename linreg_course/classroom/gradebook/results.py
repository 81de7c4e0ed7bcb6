"""One run's results: every student's grade, and the files that hold them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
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
from linreg_course.classroom.gradebook.marks import Grade, Mark, grade_of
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
from linreg_course.classroom.tables import number, write_table


def left_out(record: Record, submissions: Sequence[Submission]) -> dict[str, list[str]]:
    """The students who would lose something that the last run had, by what it is."""
    here = {file.identity for submission in submissions for file in submission.files}
    idle = {history.latest.id for history in record.students if not history.latest.file}
    losses = defaultdict(list)
    heirs = successors(record.everyone, submissions)
    for history, places in zip(record.students, heirs, strict=False):
        last, now = history.latest, [submissions[place] for place in places]
        was_sure = not re.search("unmatched|unconfirmed", last.grades.get("status", "unmatched"))
        if last.file and all(_is_a_step_back(history, submission) for submission in now):
            if last.digest not in here:
                losses["whose latest notebooks are not here"].append(last.id)
            elif now or was_sure or any(edit.text for edit in history.edits):
                losses["who would lose the notebook that was graded"].append(last.id)
        elif last.file and was_sure and all(submission.student.id in idle for submission in now):
            losses["whose notebooks would pass to another student"].append(last.id)
        elif not now and any(edit.text for edit in history.edits):
            losses["who have hand marks, but would have no row"].append(last.id)
    return losses


def _is_a_step_back(history: History, submission: Submission) -> bool:
    """Whether it has nothing, or a notebook that was graded before the latest and is no newer."""
    last = history.latest
    if not submission.files or submission.digest == last.digest:
        return not submission.files
    if any(file.identity == last.digest for file in submission.files):
        # The latest is still among them, so only the order of the downloads can have changed.
        earlier = (old for old in history.snapshots if old.modified == last.modified)
    else:
        earlier = (old for old in history.snapshots if old.digest)
    return (submission.digest, submission.modified) in {(e.digest, e.modified) for e in earlier}


def unequal_partners(grades: Sequence[Grade]) -> Iterator[str]:
    """What to say where the students who share a notebook were given different marks by hand."""
    given: dict[tuple[str, ...], dict[str, Mark]] = defaultdict(dict)
    for grade in grades:
        for mark in grade.marks if (work := grade.submission).notebook else ():
            if mark.points is not None:
                given[work.file, work.digest, mark.exercise.id][grade.student.id] = mark
    for (_, _, name), marks in given.items():
        by_hand = any(mark.by_hand for mark in marks.values())
        if by_hand and len({mark.points for mark in marks.values()}) > 1:
            listed = ", ".join(f"{who} has {number(mark.points)}" for who, mark in marks.items())
            yield f"A group's members have different marks for one answer to {name}: {listed}."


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
    most = {mark.exercise.id: mark.exercise.points for mark in grade.marks}
    return replace(snapshot, modified=work.modified, name=student.name, ids=tuple(ids), most=most)


def _continued(past: History, snapshot: Snapshot, parts: int) -> History:
    if parts == 1 and replace(past.latest, run=snapshot.run) == snapshot:
        return past
    return replace(past, snapshots=(*past.snapshots, snapshot))
