"""Moodle's grading worksheet, filled in, and its zip of feedback files."""

import re
from collections.abc import Sequence

from linreg_course.classroom.gradebook.marks import Grade
from linreg_course.classroom.gradebook.pages import feedback_page
from linreg_course.classroom.gradebook.returns.outbox import NOT_SURE, Outbox
from linreg_course.classroom.intake.platforms.moodle import PLATFORM
from linreg_course.classroom.intake.times import read_time
from linreg_course.classroom.intake.worksheet import Worksheet, as_worksheet
from linreg_course.classroom.tables import TableRow

_GET_IT = (
    'Turn on the feedback types "Offline grading worksheet" and "File feedback" in the '
    'assignment\'s settings, choose "Download grading worksheet", and give that as --roster.'
)
_MENU = "On the assignment's page of submissions, choose"


def send(outbox: Outbox, roster: Sequence[TableRow]) -> None:
    # The number on a file may be a group's, so only the worksheet says whom to send anything to.
    if not (worksheet := as_worksheet(roster)):
        if outbox.is_from(PLATFORM):
            outbox.notes.append(f"Nothing can go back to Moodle without its worksheet. {_GET_IT}")
        return
    rows = {worksheet.account(row): row for row in worksheet.rows}
    ready = []
    for grade in outbox.grades:
        student = grade.student
        if student.platform != PLATFORM:
            outbox.hold(grade, NOT_SURE)
            continue
        row = rows[student.account]
        if doubt := outbox.doubt(grade, row[worksheet.grade] if worksheet.grade else ""):
            outbox.hold(grade, doubt)
        else:
            ready.append((grade, row))

    if worksheet.grade and worksheet.most and worksheet.graded:
        _send_grades(outbox, worksheet, ready)
    else:
        outbox.notes.append(
            "No grades were written for Moodle: the worksheet lacks the grade, its maximum or its "
            "time. Give the assignment a grade in points, and download the worksheet again."
        )
    pages = (
        (_file_name(grade), feedback_page(outbox.folder, outbox.assignment, grade))
        for grade, _ in ready
        if grade.submission.files or grade.earned
    )
    # Feedback makes a grade's record, and Moodle would then take the worksheet for an old one.
    where = 'After the grades, choose "Upload multiple feedback files in a zip" there.'
    outbox.add_zip("moodle-feedback.zip", pages, where)


def _send_grades(outbox: Outbox, sheet: Worksheet, ready: Sequence[tuple[Grade, TableRow]]) -> None:
    """With no column of comments, since an empty one would erase what is there."""
    first = sheet.rows[0]
    marks = outbox.scaled([(grade, row[sheet.grade]) for grade, row in ready], first[sheet.most])
    table = [[first.titles[column] for column in (sheet.participant, sheet.grade, sheet.graded)]]
    point = "," if "," in first[sheet.most] else "."
    for (_, row), mark in zip(ready, marks, strict=True):
        # Moodle writes this time in the user's language, but reads only English and numbers.
        graded = read_time(row[sheet.graded])
        time = f"{graded.last:%Y-%m-%d %H:%M}" if graded else row[sheet.graded].strip("-")
        table.append([row[sheet.participant], mark.replace(".", point), time])
    where = (
        f'{_MENU} "Upload grading worksheet". Moodle skips anyone whom it has graded since you '
        "downloaded the worksheet, so to change a grade, download it again and grade with that."
    )
    outbox.add_table("moodle-grades.csv", table, where)


def _file_name(grade: Grade) -> str:
    name = " ".join(re.findall(r"[^\W_]+", grade.student.name))[:60] or "Participant"
    return f"{name}_{grade.student.account}_assignsubmission_file_feedback.html"
