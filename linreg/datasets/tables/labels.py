"""Columns of categories. A label is the same whichever program has read or saved it."""

import re
import warnings
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from linreg.datasets.sheets.sheet import GAPS, TableError, plain, text_of

_DITTOS = {'"', "''", "〃", "“", "”"}
_CODES = 10_000  # a column with more different numerals than this is not of codes
_NUMERAL = re.compile(r"(?:\+|(-))?(?=\.?[0-9])0*([0-9]*)(?:(\.[0-9]*[1-9])0*|\.0*)?")


@lru_cache(maxsize=2**15, typed=True)  # which also makes equal labels share their memory
def label_of(cell: Any) -> str | float:
    """A cell as a label, or NaN. A numeral loses the zeros that `pandas.read_csv` would drop.

    >>> [label_of(cell) for cell in ("02134", 2134, 2134.0, " Yes", True, "1.50", "N/A")]
    ['2134', '2134', '2134', 'yes', 'true', '1.5', nan]
    """
    if type(cell) is str and cell.isdigit() and cell.isascii():
        return cell.lstrip("0") or "0"
    text = plain(cell)
    while text.startswith(("=", "'")) and text != plain(text):  # forced to be text twice over
        text = plain(text)
    if not text[-1:].isalpha() and (numeral := _NUMERAL.fullmatch(text)):
        minus, whole, fraction = numeral.groups("")
        return minus + (whole or "0") + fraction if whole or fraction else "0"
    return np.nan if text in GAPS else text


def labels_of(cells: list[Any]) -> list[Any]:
    """`label_of` each cell. Ordinary words are made plain all at once, which is much faster."""
    texts = plain("|".join(["", *cells])).split("|")[1:] if set(map(type, cells)) == {str} else []
    if len(texts) != len(cells):
        return list(map(label_of, cells))
    return [
        text
        if (ends := text[:1] + text[-1:]).isalnum() and not ends.isdigit() and text not in GAPS
        else label_of(cell)
        for cell, text in zip(cells, texts, strict=True)
    ]


class Labels:
    """Takes a column of categories in blocks. `row` is what a message calls a row."""

    def __init__(self, name: str, row: str = "Line") -> None:
        self.name, self._row = name, row
        self._parts: list[Any] = []
        self._spellings: dict[str, str] | None = {}

    def add(self, cells: Any, lines: Any) -> None:
        codes, distinct = _factorize(cells)
        labels = labels_of(distinct)
        if dittos := _DITTOS.intersection(labels):
            code = min(map(labels.index, dittos))
            raise TableError(
                f"{self._row} {lines[np.argmax(codes == code)]}, column {self.name!r}: "
                f"{labels[code]!r} is a ditto mark. Write out the value that it stands for."
            )
        if self._row == "Line" and len(labels) < _CODES:
            self._warn_of_merged_codes(distinct, labels)
            self._warn_of_full_stops(set(labels))
        self._parts.append(np.fromiter([*labels, np.nan], object)[codes])

    def finish(self, index: pd.Index) -> pd.Series:
        return pd.Series(np.concatenate(self._parts), index, dtype=object, copy=False)

    def _warn_of_merged_codes(self, cells: list[Any], labels: list[Any]) -> None:
        """Nobody means 7 and 7.0 to differ, but 1.1 and 1.10, or 01 and 001, may be two codes."""
        for cell, label in zip(cells, labels, strict=True):
            if self._spellings is None or len(self._spellings) >= _CODES:
                return
            if isinstance(cell, str) and _NUMERAL.fullmatch(text := text_of(cell)):
                text = re.sub(r"\.0*$", "", text)
                if (other := self._spellings.setdefault(label, text)) != text:
                    self._spellings = None
                    warnings.warn(
                        f"In column {self.name!r}, {other!r} and {text!r} are read as one label. "
                        "If they are different things, put a letter before each.",
                        stacklevel=4,
                    )

    def _warn_of_full_stops(self, labels: set[Any]) -> None:
        twins = [label for label in labels if isinstance(label, str) and f"{label}." in labels]
        for label in sorted(twins)[:1]:
            warnings.warn(
                f"In column {self.name!r}, {label!r} and {label + '.'!r} are read as two labels. "
                "If they are one thing, spell them alike.",
                stacklevel=4,
            )


def _factorize(cells: Any) -> tuple[Any, list[Any]]:
    if cells.dtype == object and pd.api.types.infer_dtype(cells).startswith("mixed"):
        # True and 1 are equal to Python, but are different labels.
        cells = np.array([str(c) if isinstance(c, bool | np.bool_) else c for c in cells], object)
    codes, distinct = pd.factorize(cells)
    # tolist would turn a float32's 0.1 into 0.10000000149.
    return codes, list(distinct.to_numpy()) if distinct.dtype.kind == "f" else distinct.tolist()
