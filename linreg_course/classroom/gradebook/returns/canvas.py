"""A table for Canvas's gradebook, and a zip of feedback for "Re-Upload Submissions"."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence

import nbformat

from linreg.datasets.sheets.sheet import heading
from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.gradebook.marks import Grade
from linreg_course.classroom.gradebook.pages import feedback_page
from linreg_course.classroom.gradebook.returns.outbox import Outbox
from linreg_course.classroom.gradebook.rules import Rules
from linreg_course.classroom.gradebook.rules.lines import nearest
from linreg_course.classroom.ids import loose_id
from linreg_course.classroom.intake.parcels import SentFile
from linreg_course.classroom.intake.people import Student
from linreg_course.classroom.intake.platforms.canvas import PLATFORM, is_gradebook, prefix
from linreg_course.classroom.tables import TableRow, as_number

_ASSIGNMENT = re.compile(r".+ \(\d+\)")
_NO_GRADE = ("EX", "N/A")  # excused, or not given this assignment
_GROUP = (
    "Canvas treats a group as one, but its members' results differ, if only in a comment, or wait"
)


def send(outbox: Outbox, roster: Sequence[TableRow]) -> None:
    listed = any(grade.student.platform == PLATFORM for grade in outbox.grades)
    if not listed and not outbox.is_from(PLATFORM):
        return
    column = find_column(roster, outbox.assignment, outbox.rules)
    there = _grades(roster, column)
    ready, shown = [], []
    for grade in outbox.grades:
        old, sent = there.get(grade.student.account, ""), grade.submission.sent
        doubt = outbox.doubt(grade, old)
        # Anonymous work goes back to whoever handed it in, so it matters not whose id is in it.
        if sent and sent.sender.platform == f"anonymous {PLATFORM}" and grade.final is not None:
            outbox.hold(grade, "Canvas imports no grade for anonymous work, only the feedback")
            shown.append(grade)
        elif doubt:
            outbox.hold(grade, doubt)
        else:
            ready.append(grade)

    if column or not _columns(roster):
        most = (r[heading(column)] for r in roster if column and not r["id"])
        _send_grades(outbox, ready, column, next(filter(as_number, most), ""), there)
    else:
        hint = nearest(outbox.assignment.title, _columns(roster))
        outbox.notes.append(
            "No grades were written for Canvas: no one column of its gradebook is called "
            f"`{outbox.assignment.title}`.{hint} Put `canvas column = TITLE` in rules.txt."
        )
    where = (
        'On the assignment\'s page, choose "Re-Upload Submissions". '
        "Each upload adds a comment for everyone in it."
    )
    outbox.add_zip("canvas-feedback.zip", _feedback(outbox, [*ready, *shown]), where)
    late = any(file.sender.late for grade in outbox.grades for file in grade.submission.files)
    if outbox.rules.late and outbox.is_from(PLATFORM) and not late:
        outbox.notes.append(
            "Canvas calls no file late. It goes by its own due date, so see that it has yours."
        )
    if any(grade.penalty for grade in ready):
        outbox.notes.append(
            "These totals include a late penalty. If Canvas's gradebook has a late policy too, "
            "it will deduct again: turn that off, or take `late penalty` out of rules.txt."
        )


def find_column(roster: Sequence[TableRow], assignment: Assignment, rules: Rules) -> str:
    """The gradebook's column for the assignment, if just one has its title, or starts with it."""

    def words(title: str) -> list[str]:
        return re.findall(r"[^\W\d_]+|[1-9]\d*|0\b", title.casefold().replace("homework", "hw"))

    columns, stated = _columns(roster), rules.canvas_column
    wanted = [words(t) for t in ([stated.value] if stated else [assignment.title, assignment.name])]
    titles = {column: words(column.rpartition(" (")[0]) for column in columns}
    same = [c for c in columns if titles[c] in wanted or words(c) in wanted]
    longer = [c for c in columns if any(w and titles[c][: len(w)] == w for w in wanted)]
    if len(found := same or longer) == 1:
        return found[0]
    if stated and columns:
        hint = nearest(stated.value, found or columns)
        raise stated.error(f"No one column of the roster is called `{stated.value}`.{hint}")
    return ""


def excused(roster: Sequence[TableRow], column: str, students: Sequence[Student]) -> list[str]:
    """The ids of those for whom the gradebook's column takes no grade."""
    there = _grades(roster, column)
    return [s.id for s in students if there.get(s.account, "").upper() in _NO_GRADE]


def _grades(roster: Sequence[TableRow], column: str) -> dict[str, str]:
    return {loose_id(row["id"]): row[heading(column)] for row in roster if column and row["id"]}


def _columns(roster: Sequence[TableRow]) -> list[str]:
    titles = roster[0].titles.values() if roster and is_gradebook(roster[0].cells) else ()
    return [t for t in titles if _ASSIGNMENT.fullmatch(t)]


def _send_grades(
    outbox: Outbox, ready: Sequence[Grade], column: str, most: str, there: dict[str, str]
) -> None:
    """With one column and no blanks, which would erase grades, and no row of points possible."""
    accounts = defaultdict(list)
    for grade in outbox.grades:
        accounts[_account(grade)].append(grade)
    chosen, cleared = {}, {grade.student.id for grade in ready}
    for grade in ready:
        fellows = accounts[account := _account(grade)]  # a group, if the roster is not Canvas's
        if not account:
            outbox.hold(grade, "Their Canvas account is not known; give its gradebook as --roster")
        elif all(other.student.id in cleared and other.final == grade.final for other in fellows):
            chosen[account] = grade
        else:
            outbox.hold(grade, _GROUP)

    marks = outbox.scaled([(grade, there.get(a, "")) for a, grade in chosen.items()], most)
    stated = outbox.rules.canvas_column
    title = column or (stated.value if stated else outbox.assignment.title)
    table = [["Student", "ID", "Section", title]]
    for (account, grade), mark in zip(chosen.items(), marks, strict=True):
        # Which member of a group has the account is not known, so the row has the group's name.
        sent = grade.submission.sent
        name = sent.sender.name if sent and len(accounts[account]) > 1 else grade.student.name
        name = name.replace("Points Possible", "")  # Canvas would obey such a row
        table.append([name or account, account, "", mark])
    outbox.add_table("canvas-grades.csv", table, f'In Grades, choose "Import". It fills `{title}`.')
    if chosen and not column:
        outbox.notes.append(
            f"Canvas will ask which assignment is meant, unless one is called `{title}`. These "
            f"grades are out of {outbox.assignment.points:g}. To have them scaled, and excused "
            "students left out, export Canvas's gradebook and give it as --roster."
        )


def _account(grade: Grade) -> str:
    if grade.student.platform == PLATFORM:
        return grade.student.account
    senders = (file.sender for file in grade.submission.files)
    return next((sender.account for sender in senders if sender.platform == PLATFORM), "")


def _feedback(outbox: Outbox, ready: Sequence[Grade]) -> Iterator[tuple[str, bytes]]:
    """Canvas shows a group's comment to every member, so it goes only if it is true for each."""
    groups, cleared = defaultdict(list), {grade.student.id for grade in ready}
    for grade in outbox.grades:
        if file := _returnable(grade):
            groups[file.sender.order].append((grade, file))
        elif grade.student.id in cleared and grade.submission.files:
            outbox.hold(grade, "Only the feedback: Canvas has no notebook of theirs to put it on")
    for members in groups.values():
        going = [grade for grade, _ in members if grade.student.id in cleared]
        pages = {feedback_page(outbox.folder, outbox.assignment, g, for_canvas=True) for g in going}
        if len(pages) > 1 or len(going) < len(members):
            for grade in going:
                outbox.hold(grade, f"Only the feedback: {_GROUP}")
            continue
        file, notebook = members[0][1], _notebook(pages.pop())
        # Canvas gives the feedback the name of the student's own file, so it must be of that kind.
        if file.upload.path.name.startswith(start := prefix(file.sender)):
            yield f"{start}feedback.ipynb", notebook
        else:
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
                archive.writestr("feedback.ipynb", notebook)
            yield f"{start}feedback.zip", packed.getvalue()


def _returnable(grade: Grade) -> SentFile | None:
    files = filter(None, (grade.submission.sent, *grade.submission.files))
    return next((f for f in files if PLATFORM in f.sender.platform and f.upload.is_notebook), None)


def _notebook(page: bytes) -> bytes:
    """The page as one block of HTML. No blank line starts Markdown, and no dollar maths."""
    body = page.decode().partition("<main>")[2].rpartition("</main>")[0].strip()
    html = re.sub(r"\r\n?|\n", "&#10;", body).replace("$", "<span>&#36;</span>")
    cell = nbformat.v4.new_markdown_cell(f"<div>{html}</div>", id="feedback")
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))).encode()
