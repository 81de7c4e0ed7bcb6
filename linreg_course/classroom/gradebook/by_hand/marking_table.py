"""marking.csv: its rows, and the edits in any copy of it, such as the marking page saves."""

import re
import secrets
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from linreg_course.classroom import ClassroomError
from linreg_course.classroom.gradebook.by_hand.hand_marks import corrects, is_replaced
from linreg_course.classroom.gradebook.marks import Grade, Mark
from linreg_course.classroom.gradebook.record import Column, Edit, MarkingLine, Record, Snapshot
from linreg_course.classroom.ids import loose_id
from linreg_course.classroom.stored import digest
from linreg_course.classroom.tables import (
    ROUNDED_ID,
    TableRow,
    as_written,
    number,
    read_table,
    with_bullets,
)
from linreg_course.personal import exact_id

MARKING = "marking.csv"
COLUMNS = ["student", "exercise", "mark", "max", "comment", "answer", "note", "file", "version"]
_NEEDED = COLUMNS[:3]
_FROM_THE_PAGE = ["marker", "marktime", "commenttime", "fingerprint", "assignment"]


def new_version(run: int) -> str:
    """No spreadsheet takes it for a number, and no other results folder has it."""
    return f"v{run}-{''.join(secrets.choice('bcdfghkmnpqrstwxz') for _ in range(4))}"


def marking_rows(grade: Grade, edits: Sequence[Edit], page: str) -> Iterator[dict[str, str]]:
    """A row for each answer that waits for a person, or that a person has touched."""
    for mark in grade.marks:
        if mark.points is None or any(edit.exercise == mark.exercise.id for edit in edits):
            yield {
                "student": grade.student.id,
                "exercise": mark.exercise.id,
                "mark": number(mark.hand.points),
                "max": number(mark.exercise.points),
                "comment": mark.hand.comment,
                "answer": mark.answer.text,
                "note": " ".join(filter(None, _notes(grade, mark, page))),
                "file": grade.submission.file,
            }


def _notes(grade: Grade, mark: Mark, page: str) -> Iterator[str]:
    yield mark.hand.note
    if not grade.submission.notebook:
        yield from (flag.reason for flag in grade.submission.flags)
    elif mark.automatic is not None:
        yield f"The grader gives {number(mark.automatic)}."
    else:
        yield mark.answer.verdict.message
    if mark.answer.pictures:
        yield f"See the picture in {page}."
    if extras := grade.submission.extras:
        yield f"Also handed in: {', '.join(str(upload.path) for upload in extras)}."


def line_of(cells: Mapping[str, str]) -> MarkingLine:
    """A row, less whatever a spreadsheet may change in opening and saving it."""
    mark, most, comment, answer, note = (cells.get(column, "") for column in COLUMNS[2:7])
    comment = unicodedata.normalize("NFC", "\n".join(comment.splitlines()))
    rest = re.sub(r"[^a-z]", "", answer.lower()) + re.sub(r"\W", "", note) + as_written(most)
    return MarkingLine(as_written(mark), comment, digest(rest))


class RowOwners:
    """Finds the students whom a table's row meant, though a spreadsheet may have changed the id."""

    def __init__(self, record: Record) -> None:
        self._by_id, self._by_file = defaultdict(list), defaultdict(list)
        for place, history in enumerate(record.everyone):
            for snapshot in history.snapshots:
                self._by_id[loose_id(snapshot.id)].append((place, snapshot))
                self._by_file[snapshot.file].append((place, snapshot))

    def ever(self, student: str) -> list[tuple[int, Snapshot]]:
        return self._by_id.get(loose_id(student), [])

    def at(self, run: int, student: str, file: str) -> dict[int, Snapshot]:
        """Each one's place in the record, and what that run wrote for them."""
        found = self.ever(student)
        if not found and file and ROUNDED_ID.fullmatch(student):
            found = self._by_file.get(file, [])
        if len({snapshot.id for _, snapshot in found}) > 1:  # 007 and 7, say
            same_file = [pair for pair in found if file and pair[1].file == file]
            found = same_file if len({pair[1].id for pair in same_file}) == 1 else found
            found = [pair for pair in found if exact_id(pair[1].id) == exact_id(student)] or found
        if len({exact_id(snapshot.id) for _, snapshot in found}) != 1:
            return {}
        runs = [snapshot.run for _, snapshot in found]
        then = max((earlier for earlier in runs if earlier <= run), default=min(runs))
        return {place: snapshot for place, snapshot in found if snapshot.run == then}


def read_marking(path: Path) -> list[TableRow]:
    rows = read_table(path, COLUMNS, strict=False)  # an answer may hold anything
    for column in _NEEDED if rows else ():
        if column not in rows[0].cells:
            raise ClassroomError(f"{path} has no column '{column}'. It needs {', '.join(_NEEDED)}.")
    return rows


def take_edits(
    record: Record,
    points: Mapping[str, float],
    path: Path,
    rows: Sequence[TableRow],
    usual: int = 0,
) -> tuple[Record, list[str]]:
    """The record with a table's edits added, and what to say of those that were not taken.

    A cell is an edit if it differs from what its own version of the table showed. Rows with no
    version are taken to be from the run `usual`, or else from the same run as the others. The
    marking page says itself which cells are edits, by the time at which each was typed.
    """
    ours = loose_id(record.assignment.name)  # a spreadsheet may have made a number of it
    for name in (row["assignment"] for row in rows):
        if name and loose_id(name) != ours:
            raise ClassroomError(f"{path} holds marks for {name}. Move it to that one's results.")
    runs = {version: run for run, version in enumerate(record.versions, start=1) if version}
    latest, known = len(record.versions), RowOwners(record)
    usual = usual or max((runs.get(row["version"], 0) for row in rows), default=0)
    edits = [list(history.edits) for history in record.everyone]
    notices, passed_over, undone, count = [], [], [], 0

    for row in rows:
        where, name, line = f"{path}, row {row.number}", row["exercise"].lower(), line_of(row.cells)
        seen = runs.get(row["version"], 0) if row["version"] else usual
        # A row that shows an answer and no version may be of any age. One typed by hand is new.
        owners = known.at(seen or (0 if row["answer"] else latest), row["student"], row["file"])
        if not owners or name not in record.assignment.exercises:
            if (line.mark or line.comment) and (name or owners):
                raise ClassroomError(_unknown(where, row, bool(owners)))
            passed_over += [row.number] * bool(line.mark or line.comment)
            continue
        for place, snapshot in owners.items():
            shown = snapshot.lines.get(name, MarkingLine()) if seen else MarkingLine()
            if shown.rest not in ("", line.rest) and row["version"] and not row["marker"]:
                passed_over.append(row.number)
            # Put back as it was, or another marker's copy: who knows?
            if line.mark == shown.mark and not row["marker"]:
                cell = name, "mark", seen, path.name
                own = [e for e in edits[place] if (e.exercise, e.column, e.seen, e.source) == cell]
                if any(e.run <= latest and not is_replaced(e, edits[place]) for e in own):
                    undone.append(row.number)
            for column, text in _changes(row, line, shown):
                about = snapshot.digest, snapshot.answers.get(name, "")
                edit = Edit(name, column, text, *about, seen, latest + 1, path.name)
                edit = replace(edit, most=snapshot.most.get(name, 0))
                edit = _signed(edit, row, shown) if row["marker"] else edit
                if not (repeats := [old for old in edits[place] if _repeats(edit, old)]):
                    if column == "mark":
                        _check_mark(text, name, max(points[name], edit.most), where)
                    if column == "mark" and not edit.marker:
                        notices += [
                            f"{where}: it replaces the {old.text or 'blank'} that this copy gave."
                            for old in edits[place]
                            if corrects(edit, old) and not is_replaced(old, edits[place])
                        ]
                    if column == "mark" and not text and (gone := _emptied(edit, edits[place])):
                        notices.append(f"{where}: the mark of {gone} was emptied.")
                    edits[place].append(edit)
                    count += column == "mark" and bool(text)
                elif not edit.marker and all(is_replaced(old, edits[place]) for old in repeats):
                    notices.append(f"{where}: its {column} has been changed since, and stays so.")

    if count:
        notices.insert(0, f"Marks taken from {path}: {count}.")
    if 0 < usual < latest and not any(row["marker"] for row in rows):
        notices.append(f"{path} is an older copy. Cells left as they were in it changed nothing.")
    if undone:
        notices.append(
            f"{path}: the marks that an earlier file of this name gave are kept, in row "
            f"{', '.join(map(str, undone))}. To withdraw one, empty it in the new {MARKING}."
        )
    if passed_over:
        listed = ", ".join(map(str, dict.fromkeys(passed_over)))
        notices.append(
            f"{path}: only marks and comments are taken. Not taken: the rest of row {listed}."
        )
    filled = {title for row in rows for title in row.cells if row[title]}
    for title in sorted(filled.difference(COLUMNS, _FROM_THE_PAGE)):
        notices.append(f"{path}: the column '{title}' was not taken.")

    everyone = [replace(h, edits=tuple(own)) for h, own in zip(record.everyone, edits, strict=True)]
    present = len(record.students)
    return replace(
        record, students=tuple(everyone[:present]), former=tuple(everyone[present:])
    ), notices


def _emptied(edit: Edit, edits: Sequence[Edit]) -> str:
    """The marks that stood until this edit."""
    lost = (e for e in edits if e.text and is_replaced(e, [edit]) and not is_replaced(e, edits))
    return " and ".join(dict.fromkeys(e.text for e in lost))


def _changes(row: TableRow, line: MarkingLine, shown: MarkingLine) -> Iterator[tuple[Column, str]]:
    # Nobody who adds a row, or deletes a column, means to empty a cell.
    written_by_us = bool(row["version"] or row["max"]) and not row["marker"]
    if row["marktime"] or (line.mark != shown.mark and (line.mark or written_by_us)):
        yield "mark", line.mark
    may_empty = written_by_us and "comment" in row.cells
    is_changed = not _is_unchanged(line.comment, shown.comment) and (line.comment or may_empty)
    if row["commenttime"] or is_changed:
        yield "comment", line.comment


def _signed(edit: Edit, row: TableRow, shown: MarkingLine) -> Edit:
    """An edit with what the marking page knows of it."""
    edit = replace(edit, marker=row["marker"], time=row[f"{edit.column}time"])
    if not edit.seen:  # the page of another results folder, whose answers may have been others
        return replace(edit, digest="", answer=row["fingerprint"])
    # To type into an empty cell and rub it out again settles no dispute.
    return edit if edit.text or getattr(shown, edit.column) else replace(edit, seen=0)


def _is_unchanged(comment: str, shown: str) -> bool:
    """A spreadsheet that opens or saves a table in a narrow encoding garbles what it lacks."""
    parts = re.split(r"[^\x00-\x7f]+", with_bullets(shown))
    garbled = re.fullmatch(r"(?:\?+|[Â-ô][^\x00-\x7f]+)".join(map(re.escape, parts)), comment)
    return with_bullets(comment) == with_bullets(shown) or bool(garbled)


def _repeats(edit: Edit, old: Edit) -> bool:
    if not edit.seen and edit.source == old.source != MARKING:
        # A list with no versions stays in the folder and grows. Its old rows are about old answers.
        edit = replace(edit, digest=old.digest, answer=old.answer)
    same_table = edit.seen in (0, old.seen)
    again = replace(old, seen=edit.seen, run=edit.run, source=edit.source, most=edit.most)
    return same_table and again == edit


def _check_mark(text: str, name: str, most: float, where: str) -> None:
    with suppress(ValueError):
        if 0 <= float(text or 0) <= most:
            return
    raise ClassroomError(
        f"{where}: the mark for {name} must be a number from 0 to {most:g}, not {text!r}."
    )


def _unknown(where: str, row: TableRow, student_is_known: bool) -> str:
    if student_is_known:
        return f"{where}: this assignment has no exercise {row['exercise']!r}."
    return (
        f"{where}: {row['student']!r} is not one of the students who were graded. "
        "If a spreadsheet changed the id, type it again as text."
    )
