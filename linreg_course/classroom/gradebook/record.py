"""record.json: what each run wrote for each student, and every edit that a person has made."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from linreg_course.classroom.ids import IdIndex, may_be_one
from linreg_course.classroom.intake.submissions import Submission
from linreg_course.personal import exact_id

FORMAT = 2
RECORD = "record.json"
Column = Literal["mark", "comment"]


@dataclass(frozen=True, slots=True)
class Edit:
    """What a person typed into one cell. Edits are only ever added.

    Attributes
    ----------
    text
        Empty if the cell was emptied.
    digest, answer
        Fingerprints of the notebook and of the answer that the person was marking.
    seen
        The run that wrote the table in which it was typed, or 0 if that is not known.
    run
        The run that took it in.
    marker, time
        Who typed it into the marking page, and when. Both are empty if it came from a spreadsheet.
    most
        What the person marked it out of, or 0 if that is not known.
    """

    exercise: str
    column: Column
    text: str
    digest: str
    answer: str
    seen: int
    run: int
    source: str
    marker: str = ""
    time: str = ""
    most: float = 0


@dataclass(frozen=True, slots=True)
class MarkingLine:
    """A row of marking.csv. `rest` is a fingerprint of the cells that are not for editing."""

    mark: str = ""
    comment: str = ""
    rest: str = ""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """What a run wrote for a student. It holds for later runs too, until the next snapshot.

    `ids` are the others by which the student may be known in another assignment's results.
    """

    run: int
    id: str
    file: str
    digest: str
    answers: dict[str, str]
    grades: dict[str, str]
    lines: dict[str, MarkingLine]
    modified: tuple[int, ...] = ()
    name: str = ""
    ids: tuple[str, ...] = ()
    most: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class History:
    """One student, under whatever ids they have had."""

    snapshots: tuple[Snapshot, ...] = ()
    edits: tuple[Edit, ...] = ()

    @property
    def latest(self) -> Snapshot:
        return self.snapshots[-1]


@dataclass(frozen=True)
class AssignmentKey:
    name: str
    exercises: tuple[str, ...]


@dataclass(frozen=True)
class Record:
    """The memory of a results folder.

    Attributes
    ----------
    versions
        For each run, what it wrote in the `version` column of marking.csv.
    students, former
        Those in the latest grades, and those who were left out of them.
    taken
        Fingerprints of the tables that the last run found, and so need not be read again.
    rules_folder, rules
        The way from the results to the assignment, and a fingerprint of its rules and points.
    """

    format: int
    assignment: AssignmentKey
    book_url: str = ""
    versions: tuple[str, ...] = ()
    students: tuple[History, ...] = ()
    former: tuple[History, ...] = ()
    taken: tuple[str, ...] = ()
    rules_folder: str = ""
    rules: str = ""

    @property
    def everyone(self) -> tuple[History, ...]:
        return self.students + self.former


def successors(histories: Sequence[History], submissions: Sequence[Submission]) -> list[list[int]]:
    """For each history, the submissions that now continue it.

    A roster or a renamed file changes a student's id, and a group's row may become several. A
    student who still has work keeps their history, so a copy of their file takes nothing away.
    """
    held = {(history.latest.id, history.latest.digest) for history in histories}
    by_id = {exact_id(s.student.id): place for place, s in enumerate(submissions)}
    newcomers, by_label, by_file = defaultdict(list), defaultdict(list), defaultdict(list)
    for place, submission in enumerate(submissions):
        if submission.notebook and (submission.student.id, submission.digest) not in held:
            newcomers[submission.digest].append(place)
        labels = [file.sender.label for file in submission.files]
        for label in {*map(exact_id, (*labels, *submission.student.aliases))}:
            by_label[label].append(place)
        for file in submission.files:
            by_file[str(file.upload.path), file.identity].append(place)
    # A student with no notebook can be followed only by their ids, less any zeros that were lost.
    known = {exact_id(history.latest.id) for history in histories}
    renamed = {
        p: s.student for p, s in enumerate(submissions) if exact_id(s.student.id) not in known
    }
    by_new_id = IdIndex((student.id, place) for place, student in renamed.items())
    by_alias = IdIndex((alias, p) for p, student in renamed.items() for alias in student.aliases)

    def under_another_id(old: Snapshot) -> list[int]:
        found = by_alias.owners(old.id)
        for text in old.ids:
            found |= (by_alias if "@" in text else by_new_id).owners(text)
        alike = [place for place in found if may_be_one(old.name, renamed[place].name)]
        return alike if len(alike) == 1 else []

    def follow(old: Snapshot) -> list[int]:
        same_id = [by_id[key]] if (key := exact_id(old.id)) in by_id else []
        if any(submissions[place].digest == old.digest for place in same_id):
            return same_id
        same_work = newcomers.get(old.digest, [])
        still_here = [place for place in same_id if submissions[place].notebook]
        if same_file := [place for place in same_work if submissions[place].file == old.file]:
            return still_here + same_file
        if len(same_work) == 1 and not still_here:
            return same_work
        same_name = by_file.get((old.file, old.digest)) or by_label.get(key)
        return same_id or same_name or under_another_id(old)

    return [follow(history.latest) for history in histories]


def merged(histories: Sequence[History]) -> History:
    snapshots = [snapshot for history in histories for snapshot in history.snapshots]
    edits = dict.fromkeys(edit for history in histories for edit in history.edits)
    return History(tuple(sorted(snapshots, key=lambda snapshot: snapshot.run)), tuple(edits))
