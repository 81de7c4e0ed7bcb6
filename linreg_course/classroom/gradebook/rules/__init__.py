"""rules.txt: the instructor's rules for partial credit and late work, as in docs/rules.md."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from linreg.datasets.sheets.sheet import heading
from linreg_course.classroom import ClassroomError
from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.gradebook.rules.credit import Credit, read_credit
from linreg_course.classroom.gradebook.rules.lateness import (
    EVERYONE_ELSE,
    LatePolicy,
    local_time,
    read_arrival,
    read_due,
    read_penalty,
)
from linreg_course.classroom.gradebook.rules.lines import Line, by_student, nearest, times_table
from linreg_course.classroom.intake.people import Student
from linreg_course.classroom.stored import digest

RULES = "rules.txt"
_SETTINGS = (
    *("deadline", "time zone", "late penalty", "times"),
    *("excused", "canvas column", "missing work"),
)
_EXTENSIONS, _HANDED_IN, _CREDIT = _HEADINGS = ("extensions", "handed in", "partial credit")

_TEMPLATE = """\
# Rules for grading. To use a line, remove its # and edit it.
# You can change this file at any time: grade again, and no notebook is rerun.

# deadline = 2026-10-01 17:00
# time zone = Europe/London
# late penalty = 10% a day, up to 50%
# excused = 00123, 00456

[extensions]
# 00123 = 2026-10-05 17:00
# 00456 = no deadline

[handed in]
# For when the download does not say, or is wrong.
# 00123 = 2026-10-02 09:15
# 00456 = 2 days late
# everyone else = on time

[partial credit]
# What a named mistake earns, in marks or as a percentage. The class report names more of them.
# Leave out the exercise for a rule that holds in all of them.
"""


@dataclass(frozen=True)
class Rules:
    """With no file, there is no credit and no deadline."""

    credit: Credit = field(default_factory=dict)
    late: LatePolicy | None = None
    canvas_column: Line | None = None
    send_missing: bool = False
    _lines: Mapping[str, Sequence[Line]] = field(default_factory=dict)
    excused: frozenset[str] = frozenset()

    def among(self, students: Sequence[Student], excused: Iterable[str] = ()) -> "Rules":
        """The rules with their lines about single students, each of whom must be in the class.

        `excused` are the ids of those whom the platform has excused.
        """
        lists = self._lines.get("excused", ())
        lines = [replace(s, key=k.strip()) for s in lists for k in re.findall("[^,;]+", s.value)]
        excused = frozenset([*excused, *by_student(lines, students)])
        return replace(self, late=self._late_among(students), excused=excused)

    def _late_among(self, students: Sequence[Student]) -> LatePolicy | None:
        if not self.late:
            return None
        zone, deadline = self.late.zone, self.late.deadline
        granted = {s.id: local_time(s.extension, zone) for s in students if s.extension}
        dues = {student: max(span.last, deadline) for student, span in granted.items() if span}
        for student, line in by_student(self._lines[_EXTENSIONS], students).items():
            dues[student] = read_due(line, zone)
            if dues[student] < deadline:
                raise line.error("This extension ends before the deadline.")

        # The newest file is the one that is graded, so a student's latest row counts.
        rows = [row for setting in self._lines["times"] for row in times_table(setting)]
        rows.sort(key=lambda row: read_arrival(row, zone).order)
        named = [line for line in self._lines[_HANDED_IN] if not line.has_key(EVERYONE_ELSE)]
        stated = by_student(rows, students, repeats=True) | by_student(named, students)
        for line in self._lines[_HANDED_IN]:
            if line not in named:
                stated[EVERYONE_ELSE] = line
        arrivals = {student: read_arrival(line, zone) for student, line in stated.items()}
        return replace(self.late, extensions=dues, arrivals=arrivals)


def write_template(folder: Path, assignment: Assignment) -> None:
    """A rules.txt that changes nothing until it is edited."""
    own = [f"# {e.id}: {m.name} = 50%\n" for e in assignment.exercises for m in e.mistakes]
    (folder / RULES).write_text(_TEMPLATE + "".join(own), "utf-8")


def rules_fingerprint(folder: Path) -> str:
    """Of all that an instructor may edit to change the marks: the rules, times and exercises."""
    paths = [*folder.glob(RULES)]
    paths += [folder / line.value for p in paths for name, line in _lines(p) if name == "times"]
    paths += sorted(folder.glob("exercises/*.md"))
    return digest(repr([path.read_bytes() for path in paths if path.is_file()]))


def read_rules(folder: Path, assignment: Assignment) -> Rules:
    path = folder / RULES
    for other in folder.glob("[Rr]ules.*"):
        # An editor may add ".txt" or ".rtf", and then the rules would be passed over in silence.
        if other.suffix in (".txt", ".rtf") and not (path.exists() and other.samefile(path)):
            raise ClassroomError(f"{other} is not read. Save it as plain text, named {RULES}.")
    lines: dict[str, list[Line]] = {name: [] for name in (*_SETTINGS, *_HEADINGS)}
    for name, line in _lines(path) if path.exists() else ():
        for first in lines[name]:
            if name in _SETTINGS or (first.key == line.key and first.value != line.value):
                raise line.error(f"`{first.key}` was already given, in {first.where}.")
        lines[name].append(line)
    setting = {name: lines[name][0] for name in _SETTINGS if lines[name]}
    if (missing := setting.get("missing work")) and missing.value != "0":
        raise missing.error("Write `missing work = 0` to send zeros, or leave the line out.")

    late = None
    if deadline := setting.get("deadline"):
        zone, penalty = _zone(setting.get("time zone"), deadline), setting.get("late penalty")
        late = LatePolicy(
            read_due(deadline, zone), zone, read_penalty(penalty) if penalty else None
        )
    else:
        for name in ("late penalty", "times", _EXTENSIONS, _HANDED_IN):
            for line in lines[name]:
                raise line.error("This needs a `deadline` at the top of the file.")
    credit = read_credit(lines[_CREDIT], assignment)
    return Rules(credit, late, setting.get("canvas column"), bool(missing), lines)


def _lines(path: Path) -> Iterator[tuple[str, Line]]:
    """Each rule, and the setting that it is or the heading that it stands under."""
    try:
        texts = path.read_text("utf-8-sig").splitlines()
    except UnicodeError:
        raise ClassroomError(f"{path} is not UTF-8 text. Save it with that encoding.") from None
    under = ""
    for number, text in enumerate(texts, start=1):
        text = " ".join(re.split(r"(?:^|\s)#", text)[0].split())
        key, equals, value = (part.strip(' "“”') for part in text.partition("="))
        line = Line(path, f"line {number}", key, value)
        if text.startswith("["):
            under = next(filter(line.has_key, _HEADINGS), "")
            if not under:
                raise line.error(f"There is no heading {text}.{nearest(key, _HEADINGS)}")
        elif text and not (heading(key) and value):
            raise line.error(f"`{text}` must have the form `NAME = VALUE`, or start with #.")
        elif equals:
            if not (name := next(filter(line.has_key, _SETTINGS), under)):
                raise line.error(f"There is no setting `{key}`.{nearest(key, _SETTINGS)}")
            yield name, line


def _zone(line: Line | None, deadline: Line) -> ZoneInfo:
    if not line:
        raise deadline.error("A deadline needs a line such as `time zone = Europe/London`.")
    # Names such as EST and GMT have no summer time, and are seldom what is meant.
    known = sorted(name for name in available_timezones() if "/" in name or name == "UTC")
    for name in known:
        if name.casefold() == line.value.replace(" ", "_").casefold():
            return ZoneInfo(name)
    cities = [name for name in known if heading(name).endswith(heading(line.value))]
    hint = nearest(line.value, cities or known, "Name a city, as in Europe/London.")
    raise line.error(f"There is no time zone `{line.value}`.{hint}")
