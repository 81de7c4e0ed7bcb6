"""Moodle's grading worksheet. Its headings are translated, so columns are known by their form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from linreg_course.classroom.tables import TableRow

# Moodle's word for "Participant", in whatever language, and a number. "s123" is an id.
PARTICIPANT = re.compile(r"(?!Student)([A-Z][a-z]\D{5,}|\D*[^\x00-\x7f]\D*)([1-9]\d*)")
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_TIME = re.compile(r"(?=.*\b20\d\d(?!\d)).*\d[:.h]\d\d")
_EXTENSION = re.compile(r" - [^\d:：]+[:：] ?(.+)")


@dataclass(frozen=True)
class Worksheet:
    """Its rows, and the heading of each column that matters. One that it lacks is empty."""

    rows: Sequence[TableRow]
    participant: str
    grade: str
    most: str
    handed_in: str
    graded: str

    def account(self, row: TableRow) -> str:
        return re.split(r"\D", row[self.participant])[-1]

    def extension(self, row: TableRow) -> str:
        """The date with which the status ends, as in "Submitted - Extension granted until: …"."""
        found = (_EXTENSION.search(cell) for cell in self.own_dates(row))
        return next((match[1] for match in found if match), "")

    def own_dates(self, row: TableRow) -> tuple[str, ...]:
        """The cells with an extension, or with a date that an override has made unusual."""
        titles = list(row.cells)
        before = titles[: titles.index(self.grade)] if self.grade else titles

        def is_usual(title: str) -> bool:
            count = sum(other[title] == row[title] for other in self.rows)
            return count > max(1, len(self.rows) / 2) and " - " not in row[title]

        others = (title for title in before if title not in (self.handed_in, self.graded))
        return tuple(row[t] for t in others if _TIME.match(row[t]) and not is_usual(t))


def as_worksheet(rows: Sequence[TableRow]) -> Worksheet | None:
    """None if the table is something else."""
    titles = list(rows[0].cells) if rows and len(rows[0].cells) > 2 else []
    for title in [*titles[:1], *(title for title in titles if title.startswith("id"))]:
        found = [PARTICIPANT.fullmatch(row[title]) for row in rows]
        if all(found) and len({match and match[1] for match in found}) == 1:
            english = ("grade", "maximumgrade", "lastmodifiedsubmission", "lastmodifiedgrade")
            if "maximumgrade" in titles or title != titles[0]:
                return Worksheet(rows, title, *(t if t in titles else "" for t in english))
            return Worksheet(rows, title, *_by_form(rows, titles))
    return None


def _by_form(rows: Sequence[TableRow], titles: Sequence[str]) -> tuple[str, str, str, str]:
    """The grade is just before its maximum. The last two times are the work's and the grade's."""
    cells = {title: {row[title] for row in rows} for title in titles}
    times = [t for t in titles if all(cell == "-" or _TIME.match(cell) for cell in cells[t])]
    before = titles[: titles.index(times[-1])] if times else []
    constant = [t for t in before if len(cells[t]) == 1 and _NUMBER.fullmatch(min(cells[t]))]
    most = titles.index(constant[-1]) if constant else 0
    if most and all(_NUMBER.fullmatch(cell or "0") for cell in cells[titles[most - 1]]):
        after = [title for title in times if titles.index(title) > most]
        return titles[most - 1], titles[most], after[0] if len(after) == 2 else "", after[-1]
    return "", "", "", ""
