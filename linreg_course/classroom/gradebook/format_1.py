"""Opening a results folder of format 1, in which marks could be typed into grades.csv too."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from linreg.datasets.sheets.sheet import heading
from linreg_course.classroom.gradebook.by_hand.marking_table import (
    MARKING,
    read_marking,
    take_edits,
)
from linreg_course.classroom.gradebook.grades_table import GRADES, read_grades
from linreg_course.classroom.gradebook.record import (
    FORMAT,
    RECORD,
    AssignmentKey,
    Edit,
    History,
    MarkingLine,
    Record,
    Snapshot,
)
from linreg_course.classroom.ids import IdIndex
from linreg_course.classroom.stored import digest, read_json
from linreg_course.classroom.tables import TableRow, as_written, number

# That format kept these two facts nowhere but in the notes of marking.csv.
_CHANGED = "The answer has changed since it was marked."
_LEFT_OUT = "This student is not in the latest grades."
_UNGRADED = ("missing", "unreadable", "wrong notebook")


@dataclass(frozen=True)
class _OldStudent:
    file: str
    digest: str
    marks: dict[str, float | None]
    by_hand: dict[str, tuple[float, str]]
    answers: dict[str, str]


@dataclass(frozen=True)
class _OldRecord:
    assignment: AssignmentKey
    students: dict[str, _OldStudent]


def upgrade(folder: Path, points: Mapping[str, float]) -> tuple[Record, list[str]]:
    """The record as if one run had written it all, with the edits made since in both tables."""
    old = read_json(folder / RECORD, _OldRecord)
    marking, grades = folder / MARKING, folder / GRADES
    rows = read_marking(marking) if marking.exists() else []
    ids = IdIndex((student, student) for student in old.students)
    changed = {
        (s, r["exercise"]) for r in rows if r["note"] == _CHANGED for s in ids.owners(r["student"])
    }
    students = tuple(_history(name, student, changed) for name, student in old.students.items())
    left_out = dict.fromkeys(row["student"] for row in rows if _LEFT_OUT in row["note"])
    former = tuple(
        History((Snapshot(1, s, "", "", {}, {}, {}),)) for s in left_out if not ids.owners(s)
    )
    record = Record(FORMAT, old.assignment, versions=("",), students=students, former=former)

    typed, notices = [], []
    for row in read_grades(grades, old.assignment.exercises) if grades.exists() else ():
        for name in ids.owners(row["student"]):
            # A row from before the work arrived is an old copy's, and its zeros are nobody's marks.
            if not (old.students[name].file and any(word in row["status"] for word in _UNGRADED)):
                typed += _typed_over(row, name, old.students[name])
    for path, table in ((marking, rows), (grades, typed)):
        record, said = take_edits(record, points, path, table, usual=1)
        notices += said
    taken = (digest(marking.read_bytes()),) if marking.exists() else ()
    return replace(record, taken=taken), notices


def _history(name: str, old: _OldStudent, changed: set[tuple[str, str]]) -> History:
    edits, lines = [], {}
    for exercise, (points, comment) in old.by_hand.items():
        lines[exercise] = MarkingLine(number(points), comment)
        about = ("", "") if (name, exercise) in changed else (old.digest, old.answers[exercise])
        mark = Edit(exercise, "mark", number(points), *about, 0, 1, MARKING)
        edits += [mark, replace(mark, column="comment", text=comment)]
    grades = {exercise: number(points) for exercise, points in old.marks.items()}
    grades["total"] = number(sum(points or 0 for points in old.marks.values()))
    snapshot = Snapshot(1, name, old.file, old.digest, old.answers, grades, lines)
    return History((snapshot,), tuple(edits))


def _typed_over(row: TableRow, name: str, old: _OldStudent) -> list[TableRow]:
    """A row's changed marks, as rows of marking.csv."""
    typed = {exercise: as_written(row[heading(exercise)]) for exercise in old.marks}
    return [
        TableRow(row.number, {"student": name, "exercise": exercise, "mark": text})
        for exercise, text in typed.items()
        if text not in ("", number(old.marks[exercise]))
    ]
