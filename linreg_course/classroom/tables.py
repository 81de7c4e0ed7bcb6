"""The grader's tables: read by `linreg`'s reader, and written so that they are safe to open."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from linreg.datasets.sheets import open_sheet
from linreg.datasets.sheets.sheet import TableError, text_of
from linreg_course.classroom import ClassroomError, limits

ROUNDED_ID = re.compile(
    r"\d([.,]\d+)?E\+\d+", re.IGNORECASE
)  # what a spreadsheet makes of long ones

# Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
_FORMULA = r"(?=[\s\"]*[=+\-@])"
_NEEDS_GUARD = re.compile(rf"(^|[;\t\n]){_FORMULA}")
_GUARD = re.compile(rf"(^|[;\t\n])'{_FORMULA}")
_BULLET = re.compile(r"^( *)[-+] (?=\w|[*`$])", re.MULTILINE)


@dataclass(frozen=True)
class TableRow:
    """A row's cells by `heading`, and its number as a spreadsheet shows it.

    `titles` gives each heading as the table spells it.
    """

    number: int
    cells: dict[str, str]
    titles: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def read_table(path: Path, columns: Collection[str], strict: bool = True) -> list[TableRow]:
    """The rows under the header, which is the row that names the most of `columns`.

    Unless `strict`, a row may stop short, and a cell may hold text that looks like rows.
    """
    try:
        with open_sheet(path, columns, max_bytes=limits.TABLE_BYTES, strict=strict) as sheet:
            for title, count in Counter(sheet.titles).items():
                if count > 1 and title in columns:
                    raise TableError(f"There are {count} columns headed '{title}'. Keep one.")
            spelt = _by_title(sheet.titles, sheet.header)
            return [
                TableRow(row.number, _by_title(sheet.titles, row.cells), spelt)
                for row in sheet.rows()
            ]
    except TableError as error:
        raise ClassroomError(f"{path}: {error}") from None


def _by_title(titles: list[str], cells: Sequence[object]) -> dict[str, str]:
    texts = (_GUARD.sub(r"\1", text_of(cell)).strip() for cell in cells[: len(titles)])
    return dict(zip_longest(titles, texts, fillvalue=""))


def with_bullets(text: str) -> str:
    """A list's hyphens as bullets, which no spreadsheet takes for the start of a formula."""
    return _BULLET.sub(r"\1• ", text)


def write_table(path: Path, rows: Iterable[Sequence[str]], bom: bool = False) -> None:
    """Write rows so that no cell is taken for a formula, and Excel shows accents rightly."""
    buffer = io.StringIO()
    guarded = ([_NEEDS_GUARD.sub(r"\1'", with_bullets(cell)) for cell in row] for row in rows)
    csv.writer(buffer).writerows(guarded)
    text = buffer.getvalue()
    encoding = "utf-8-sig" if bom or not text.isascii() else "utf-8"
    path.write_bytes(text.encode(encoding, errors="replace"))


def number(points: float | None) -> str:
    """A mark as the tables show it.

    >>> number(2.0), number(0.1 + 0.2), number(None)
    ('2', '0.3', '')
    """
    return "" if points is None else f"{points:.10g}"


def as_written(cell: str) -> str:
    """A cell as `number` would write it, if it holds a number in any notation.

    >>> as_written("2,50"), as_written("good")
    ('2.5', 'good')
    """
    return number(as_number(cell)) or cell


def as_number(cell: str) -> float | None:
    try:
        return float(unicodedata.normalize("NFKC", cell).replace(",", ".")) + 0.0
    except ValueError:
        return None
