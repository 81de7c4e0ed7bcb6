"""A line of the rules, the students whom it names, and what to say when it is mistyped."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from linreg.datasets.sheets.sheet import heading
from linreg_course.classroom import ClassroomError
from linreg_course.classroom.ids import IdIndex, name_forms
from linreg_course.classroom.intake.people import Student
from linreg_course.classroom.intake.roster import WHO
from linreg_course.classroom.tables import read_table

_WHEN = ("handedin", "submitted", "submittedat", "submissiontime", "timestamp", "time", "date")
_AMOUNT = re.compile(r"(\d+(?:[.,]\d+)?|\.\d+) ?(%|marks?|points?|)", re.IGNORECASE)
_FEW = 6


@dataclass(frozen=True)
class Line:
    path: Path
    where: str
    key: str
    value: str

    def has_key(self, key: str) -> bool:
        return heading(self.key) == heading(key)

    def error(self, cause: str) -> ClassroomError:
        return ClassroomError(f"{self.path}, {self.where}: {cause}")


@dataclass(frozen=True)
class Amount:
    """A number of marks, or a percentage of the maximum."""

    size: float
    is_percentage: bool

    def of(self, most: float) -> float:
        return self.size * most / 100 if self.is_percentage else self.size

    def __str__(self) -> str:
        unit = "% of the maximum" if self.is_percentage else " mark" + "s" * (self.size != 1)
        return f"{self.size:g}{unit}"


def read_amount(text: str, line: Line) -> Amount:
    if not (found := _AMOUNT.fullmatch(text)):
        raise line.error(f"`{text}` must be a percentage such as 50%, or marks such as 1.5.")
    amount = Amount(float(found[1].replace(",", ".")), found[2] == "%")
    if amount.is_percentage and amount.size > 100:
        raise line.error(f"`{text}` is more than 100%.")
    return amount


def nearest(text: str, known: Iterable[str], otherwise: str = "") -> str:
    """A sentence that names what may have been meant, with a space before it."""
    names = {name.casefold(): name for name in known}
    if near := difflib.get_close_matches(text.casefold(), names):
        return f" Did you mean {' or '.join(f'`{names[name]}`' for name in near)}?"
    if 0 < len(names) <= _FEW:
        return f" Choose from {', '.join(f'`{name}`' for name in names.values())}."
    return f" {otherwise}".rstrip()


def by_student(
    lines: Iterable[Line], students: Sequence[Student], repeats: bool = False
) -> dict[str, Line]:
    """Each student's line. Its key is one of their ids, their name, or their group's name."""
    ids = IdIndex((alias, s.id) for s in students for alias in s.aliases)
    names = IdIndex((form, s.id) for s in students for form in name_forms(s.name))
    groups = IdIndex((group, s.id) for s in students for group in s.groups)
    found: dict[str, Line] = {}
    for line in lines:
        named = {student for form in name_forms(line.key) for student in names.owners(form)}
        if len(owners := ids.owners(line.key) or named) > 1:
            raise line.error(f"`{line.key}` could be {' or '.join(sorted(owners))}. Use the id.")
        if not (owners := owners or groups.owners(line.key)):
            known = (text for s in students for text in (s.id, s.name, *s.emails) if text)
            advice = "Someone who has handed in nothing is known only from --roster."
            raise line.error(
                f"There is no student `{line.key}`.{nearest(line.key, known)} {advice}"
            )
        for student in owners:
            if student in found and found[student].value != line.value and not repeats:
                raise line.error(f"{student} is named in {found[student].where} too.")
            found[student] = line
    return found


def times_table(setting: Line) -> Iterator[Line]:
    """The rows of the table that `times` names, as if they were lines of the rules."""
    path = setting.path.parent / setting.value
    if not path.is_file():
        raise setting.error(f"There is no file {path}.")
    for row in read_table(path, [*WHO, *_WHEN]):
        who, when = ([row[t] for t in titles if t in row.cells] for titles in (WHO, _WHEN))
        if not (who and when):
            raise ClassroomError(f"{path} needs columns headed 'student id' and 'handed in'.")
        if text := " ".join(filter(None, [row["date"], row["time"]])) or when[0]:
            yield Line(path, f"row {row.number}", next(filter(None, who), ""), text)
