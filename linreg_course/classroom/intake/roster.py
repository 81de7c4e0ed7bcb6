"""The class list: a platform's export, or any table with a column of ids."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from linreg.datasets.sheets.sheet import heading
from linreg_course.classroom import ClassroomError
from linreg_course.classroom.ids import loose_id
from linreg_course.classroom.intake.people import Student
from linreg_course.classroom.intake.platforms import canvas, github, moodle
from linreg_course.classroom.intake.worksheet import PARTICIPANT, Worksheet, as_worksheet
from linreg_course.classroom.tables import ROUNDED_ID, TableRow, read_table
from linreg_course.personal import exact_id


def _headings(titles: str) -> list[str]:
    return [heading(title) for title in titles.split(",")]


# Each list is in order of preference.
_IDS = _headings(
    "student id, student number, student no, SIS user id, id number, matriculation number, "
    "org defined id, SID, id, user id, net id, username, login, login id, SIS login id, identifier"
)
_EMAILS = _headings("email, email address, student email, mail")
_NAMES = _headings("name, full name, student name")
_GIVEN_NAMES = _headings("first name, given name, forename, first")
_FAMILY_NAMES = _headings("last name, family name, surname, last")
_GROUPS = _headings("group, group name, team")
WHO = [*_IDS, *_EMAILS, "student", *_NAMES]
_KNOWN = {*WHO, *_GIVEN_NAMES, *_FAMILY_NAMES, *_GROUPS}
_ADVICE = "Head the column of ids 'student id', and the column of names 'name'."

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


def roster_rows(path: Path) -> list[TableRow]:
    return read_table(path, _KNOWN)


def read_roster(path: Path) -> list[Student]:
    """The students on a roster, in its order."""
    rows = roster_rows(path)
    worksheet = as_worksheet(rows)
    if rows and not worksheet and _KNOWN.isdisjoint(rows[0].cells):
        raise ClassroomError(f"{path}: There is no header row that can be recognised. {_ADVICE}")

    students: dict[str, tuple[Student, int]] = {}
    for row in rows:
        where = f"{path}, row {row.number}"
        student = _from_moodle(row, where, worksheet) if worksheet else _from_other(row, where)
        if not student:
            continue
        if not student.id:
            raise ClassroomError(f"{where} has no student id. Fill it in or delete it. {_ADVICE}")
        first, number = students.setdefault(exact_id(student.id), (student, row.number))
        if first != student:
            raise ClassroomError(
                f"{path}, rows {number} and {row.number} give the id {student.id!r} to "
                "different students. Give each student an id of their own."
            )
    if not students:
        raise ClassroomError(f"{path} has a header but no students.")
    return [student for student, _ in students.values()]


def _from_moodle(row: TableRow, where: str, worksheet: Worksheet) -> Student:
    """The worksheet's headings are translated, so its cells are known by place and by form."""
    participants = worksheet.participant
    participant = PARTICIPANT.fullmatch(row[participants])
    assert participant
    titles = [title for title in row.cells if title != participants]
    titles.sort(key=lambda title: not re.search("name$|^nom", title))  # else it comes first
    name, *rest = (row[title] for title in titles)
    emails = tuple(filter(_EMAIL.fullmatch, [name, *rest]))
    student = _student(row, where, [column for column in _IDS if column != participants])
    return replace(
        student,
        id=[*student.own_ids, *emails, participant[2]][0],
        name=student.name or (name if emails else ""),  # blind marking leaves out both
        emails=emails,
        platform=moodle.PLATFORM,
        account=participant[2],
        also_called=(participant[1], name),
        groups=(*student.groups, *(cell for cell in rest if re.search(r"[^\W\d]", cell))),
        handed_in=row[worksheet.handed_in].strip("-") if worksheet.handed_in else "",
        extension=worksheet.extension(row),
        own_dates=worksheet.own_dates(row),
    )


def _from_other(row: TableRow, where: str) -> Student | None:
    """None for a row that is nobody."""
    if canvas.is_gradebook(row.cells):
        # Canvas's gradebook has rows for the points possible, and for its Test Student.
        is_test = not row["sisuserid"] and re.fullmatch(r"[0-9a-f]{40}", row["sisloginid"])
        if not row["id"] or is_test:
            return None
        platform, account = canvas.PLATFORM, loose_id(row["id"])
        columns = [column for column in _IDS if column != "id"]
    elif row["canvasuserid"]:  # its list of groups
        platform, account, columns = canvas.PLATFORM, row["canvasuserid"], _IDS
    elif row["githubusername"]:
        platform, account, columns = github.PLATFORM, row["githubusername"].lower(), _IDS
    else:
        platform, account, columns = "", "", _IDS
    student = _student(row, where, columns)
    return replace(student, id=student.id or account, platform=platform, account=account)


def _student(row: TableRow, where: str, id_columns: Sequence[str]) -> Student:
    def filled(columns: Sequence[str]) -> list[str]:
        return [row[column] for column in columns if row[column]]

    # A column headed "student" holds the names if another holds the ids.
    if row.cells.keys() & set(id_columns):
        ids, names = filled(id_columns), filled([*_NAMES, "student"])
    else:
        ids, names = filled(["student"]), filled(_NAMES)
    ids = [text.removeprefix("#") for text in ids]  # Brightspace's way to keep leading zeros
    for text in filter(ROUNDED_ID.fullmatch, ids):
        raise ClassroomError(
            f"{where}: a spreadsheet has rounded the id to {text}. "
            "Export the roster again, with that column formatted as text."
        )
    name = names[0] if names else " ".join(filled(_GIVEN_NAMES)[:1] + filled(_FAMILY_NAMES)[:1])
    name = " ".join(unicodedata.normalize("NFC", name).split())
    emails = filled(_EMAILS)
    own_ids = tuple(text for text in ids if " " not in text or text.replace(" ", "").isdigit())
    return Student(
        [*ids, *emails, ""][0], name, own_ids, tuple(emails), groups=tuple(filled(_GROUPS))
    )
