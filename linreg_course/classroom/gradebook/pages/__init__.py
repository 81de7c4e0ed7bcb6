"""The feedback pages and the class report. Each is one file, with no script in it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup, escape

from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.assign.handout import stated_points
from linreg_course.classroom.gradebook.by_hand.pictures import decoded, small_address
from linreg_course.classroom.gradebook.by_hand.typesetting import STYLE, answer_html, templates_of
from linreg_course.classroom.gradebook.marks import Grade
from linreg_course.classroom.gradebook.pages import charts
from linreg_course.classroom.gradebook.pages.summary import OUTCOMES, ClassSummary
from linreg_course.classroom.gradebook.returns.outbox import Outbox
from linreg_course.classroom.intake.people import Student
from linreg_course.classroom.intake.uploads import Unreadable, Upload
from linreg_course.classroom.tables import number

REPORT, FEEDBACK = "report.html", "feedback"
LATE_ADVICE = (
    "These totals wait. In the assignment's rules.txt, under [handed in], write "
    "`STUDENT = 2026-10-02 09:15`, `STUDENT = 2 days late` or `STUDENT = on time`. "
    "`everyone else = on time` settles those of whom nothing is known, but no others. "
    "A later deadline goes under [extensions]."
)
_MISTAKES_PLOTTED = 10
_MOST_PHOTOGRAPHS = 10
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # on Windows


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


_templates = templates_of(__name__)
_templates.filters |= {"number": number, "with_code": _with_code, "answer_html": answer_html}
_templates.globals["typeset_style"] = STYLE


def page_names(students: Sequence[Student]) -> dict[str, str]:
    """A file name for each student that is safe, and distinct, on any file system."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for student in students:
        stem = re.sub(r"[^\w@.+ -]", "_", unicodedata.normalize("NFC", student.id))
        stem = stem.strip(". ")[:60]
        while not stem or stem.casefold() in taken or _DEVICES.fullmatch(stem):
            stem = f"{len(taken)}_{stem}"
        taken.add(stem.casefold())
        names[student.id] = f"{stem}.html"
    return names


def changed_points(assignment: Assignment) -> list[str]:
    """Where the marks are not out of what the students were told."""
    stated = stated_points(assignment.handout)
    return [
        f"The handout says {stated[e.id]:g} for `{e.id}`, but it is marked out of {e.points:g}."
        for e in assignment.exercises
        if f"{stated.get(e.id, e.points):g}" != f"{e.points:g}"
    ]


def feedback_page(
    folder: Path, assignment: Assignment, grade: Grade, for_canvas: bool = False
) -> bytes:
    """Canvas's goes into a notebook. It names nobody, because a whole group may be shown it.

    `folder` is the run's, with the marking page already in it.
    """
    notebook, pasted = grade.submission.notebook, any(m.answer.pictures for m in grade.marks)
    pictures = notebook.pictures() if notebook and pasted else {}
    page = _templates.get_template("feedback.html").render(
        assignment=assignment,
        changed_points=changed_points(assignment),
        grade=grade,
        for_canvas=for_canvas,
        pictures={key: small_address(folder, *decoded(found)) for key, found in pictures.items()},
        photographs=_photographs(folder, grade.submission.extras),
    )
    return page.encode(errors="replace")


def write_pages(
    folder: Path,
    assignment: Assignment,
    grades: Sequence[Grade],
    strays: Sequence[str],
    notices: Sequence[str],
    outbox: Outbox,
) -> None:
    names = page_names([grade.student for grade in grades])
    (folder / FEEDBACK).mkdir()
    for grade in grades:
        page = feedback_page(folder, assignment, grade)
        (folder / FEEDBACK / names[grade.student.id]).write_bytes(page)

    summary = ClassSummary(grades)
    plotted = summary.mistakes[:_MISTAKES_PLOTTED]
    report = _templates.get_template(REPORT).render(
        assignment=assignment,
        changed_points=changed_points(assignment),
        grades=grades,
        strays=strays,
        notices=notices,
        outbox=outbox,
        policy=outbox.rules.late,
        advice=LATE_ADVICE,
        summary=summary,
        pages=names,
        outcomes=OUTCOMES,
        totals_chart=summary.graded and charts.totals_chart(summary.totals, assignment.points),
        outcomes_chart=summary.graded and charts.outcomes_chart(summary.exercises),
        mistakes_chart=plotted and charts.mistakes_chart(plotted),
    )
    (folder / REPORT).write_bytes(report.encode(errors="replace"))


def _photographs(folder: Path, uploads: Sequence[Upload]) -> Iterator[tuple[str, str]]:
    """The name and data address of each picture that came beside a notebook."""
    for upload in uploads[:_MOST_PHOTOGRAPHS]:
        if upload.media_type in ("image/png", "image/jpeg", "image/gif", "image/webp"):
            with suppress(Unreadable):  # marking.csv still names it
                yield upload.path.name, small_address(folder, upload.read(), upload.media_type)
