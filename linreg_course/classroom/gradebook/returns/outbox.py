"""The files to upload, and who is left out. A mark goes only if it is final and surely theirs."""

import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.gradebook.marks import Grade
from linreg_course.classroom.gradebook.rules import Rules
from linreg_course.classroom.ids import few
from linreg_course.classroom.tables import as_number, number, write_table

TO_UPLOAD = "to-upload"
NOT_SURE = "It is not sure whose work it is"


@dataclass
class Outbox:
    """A run's files for the platform.

    Attributes
    ----------
    steps
        Each file's name and what to do with it, in the order in which to upload them.
    held
        For each reason to leave someone out, their ids.
    """

    folder: Path
    assignment: Assignment
    grades: Sequence[Grade]
    rules: Rules
    steps: list[tuple[str, str]] = field(default_factory=list)
    held: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def is_from(self, platform: str) -> bool:
        """Whether most of the work is. A student may give a file a name of any platform's form."""
        sent = [file for grade in self.grades if (file := grade.submission.sent)]
        return 2 * sum(platform in file.sender.platform for file in sent) >= len(sent) > 0

    def hold(self, grade: Grade, reason: str) -> None:
        self.held.setdefault(reason, []).append(grade.student.id)

    def doubt(self, grade: Grade, old: str) -> str:
        """Why a grade cannot go, if it cannot. `old` is the one that the platform has now."""
        if grade.student.id in self.rules.excused:
            return "They are excused"
        if grade.final is None:
            return "A mark or the late penalty still waits"
        if grade.submission.files and _has(grade, "unmatched", "unconfirmed"):
            return NOT_SURE
        if not grade.submission.is_missing or any(mark.by_hand for mark in grade.marks):
            return ""
        if old:
            return "No file was found, but the platform has a grade"
        if not self.rules.send_missing:
            return "No file was found; `missing work = 0` in rules.txt would send zeros"
        if any(_has(other, "unmatched", "group") for other in self.grades):
            return "No file was found, but an unmatched file or a group's may be theirs"
        return ""

    def scaled(self, totals: Sequence[tuple[Grade, str]], most: str) -> list[str]:
        """Each total out of the platform's maximum, given with the grade that is there now."""
        ours, theirs = self.assignment.points, as_number(most)
        factor = theirs / ours if theirs and ours else 1
        if factor != 1 and totals:
            self.notes.append(
                f"The platform marks this out of {number(theirs)}, so the totals are scaled "
                f"from {number(ours)}."
            )
        marks = [round((grade.final or 0) * factor, 2) for grade, _ in totals]
        pairs = zip(totals, marks, strict=True)
        if changed := [
            g.student.id for (g, old), new in pairs if as_number(old) not in (None, new)
        ]:
            self.notes.append(f"This replaces another grade on the platform for {few(changed)}.")
        return list(map(number, marks))

    def add_table(self, name: str, rows: Sequence[Sequence[str]], where: str) -> None:
        if len(rows) > 1:
            write_table(self._path(name), rows)
            self.steps.append((name, f"Grades for {len(rows) - 1}. {where}"))

    def add_zip(self, name: str, files: Iterable[tuple[str, bytes]], where: str) -> None:
        with zipfile.ZipFile(self._path(name), "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in files:
                archive.writestr(member, content)
        if archive.filelist:
            self.steps.append((name, f"Feedback for {len(archive.filelist)}. {where}"))
        else:
            self._path(name).unlink()

    def _path(self, name: str) -> Path:
        return self.folder / TO_UPLOAD / name


def _has(grade: Grade, *statuses: str) -> bool:
    return any(flag.status in statuses for flag in grade.submission.flags)
