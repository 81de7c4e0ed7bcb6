"""grades.csv. It is only ever written, so whatever is typed into it must be pointed out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from linreg.datasets.sheets.sheet import heading
from linreg_course.classroom import ClassroomError
from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.gradebook.by_hand.hand_marks import is_replaced
from linreg_course.classroom.gradebook.by_hand.marking_table import MARKING, RowOwners
from linreg_course.classroom.gradebook.marks import Grade
from linreg_course.classroom.gradebook.record import Record, Snapshot
from linreg_course.classroom.gradebook.rules import Rules
from linreg_course.classroom.tables import TableRow, as_written, number, read_table

GRADES = "grades.csv"
_PENALTY = "late penalty"


def grades_row(assignment: Assignment, grade: Grade, rules: Rules) -> dict[str, str]:
    """A row's cells, after the student's id."""
    marks = {mark.exercise.id: number(mark.points) for mark in grade.marks}
    if rules.late and rules.late.penalty:
        marks[_PENALTY] = number(grade.penalty)
    total, most = number(grade.total), number(assignment.points)
    return {**marks, "total": total, "max": most, "status": grade.status}


def read_grades(path: Path, exercises: Sequence[str]) -> list[TableRow]:
    return read_table(path, ["student", "total", *map(heading, exercises)], strict=False)


def check_grades(record: Record, path: Path) -> list[str]:
    """What to say of the edits in the table. A mark typed over an exercise's stops the run."""
    exercises, known = record.assignment.exercises, RowOwners(record)
    try:
        rows = read_grades(path, exercises)
    except ClassroomError as error:
        return [f"{error} Nothing was taken from it."]

    notices, misplaced = [], []
    for row in rows:
        # The table may be an old copy, so the row is compared with every one that was written.
        pairs = sorted(known.ever(row["student"]), key=lambda pair: -pair[1].run)
        if not pairs:
            notices.append(f"{path}: row {row.number} is no student's, and was not taken.")
            continue
        place, written = min(pairs, key=lambda pair: len(list(_differences(row, pair[1]))))
        for column, text in _differences(row, written):
            edits = record.everyone[place].edits
            standing = [(e.exercise, e.text) for e in edits if not is_replaced(e, edits)]
            if column not in exercises or not text:
                notices.append(f"{path}: {written.id}'s {column} of '{text}' was not taken.")
            elif (column, text) not in standing:
                misplaced.append(f"  {written.id},{column},{text}")
    if misplaced:
        lines = "\n".join(misplaced)
        raise ClassroomError(
            f"Marks were typed into {path}, which is never read for them. Nothing was changed.\n"
            f"Put these in {path.with_name(MARKING)} (student, exercise, mark), adding any row "
            f"that it lacks. Or, to drop them, delete {GRADES}.\n{lines}"
        )
    ours = {"student", "total", "max", "status", *map(heading, (*exercises, _PENALTY))}
    for title in sorted({t for row in rows for t in row.cells if row[t]} - ours):
        notices.append(f"{path}: the column '{title}' was not taken.")
    return notices


def _differences(row: TableRow, written: Snapshot) -> Iterator[tuple[str, str]]:
    for column, text in written.grades.items():
        if (found := as_written(row.cells.get(heading(column), text))) != text:
            yield column, found
