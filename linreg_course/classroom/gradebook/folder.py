"""The results folder. A run adds to it only at the very end, and keeps what it replaces."""

import math
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from linreg_course.classroom import ClassroomError
from linreg_course.classroom.execute.verdicts import Execution
from linreg_course.classroom.gradebook import format_1
from linreg_course.classroom.gradebook.by_hand.marking_table import (
    MARKING,
    read_marking,
    take_edits,
)
from linreg_course.classroom.gradebook.by_hand.pictures import PICTURES
from linreg_course.classroom.gradebook.grades_table import GRADES, check_grades
from linreg_course.classroom.gradebook.record import FORMAT, RECORD, AssignmentKey, Record
from linreg_course.classroom.gradebook.returns.outbox import TO_UPLOAD
from linreg_course.classroom.stored import digest, read_json, stored_format

CACHE = "cache.json"
_READY = ".ready-"
_OCCASIONAL = (TO_UPLOAD, PICTURES)
_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".numbers")


@dataclass(frozen=True)
class _AnyRecord:
    assignment: AssignmentKey


class EditedMeanwhile(Exception):
    """A table was saved, or another run finished, while this run's results were being written."""


class ResultsFolder:
    """Reads what earlier runs and markers left, and puts a new run in its place."""

    def __init__(self, path: Path, name: str, points: Mapping[str, float]) -> None:
        """For the assignment of that name, whose exercises have those points."""
        self.path, self._key, self._points = path, AssignmentKey(name, tuple(points)), points
        self._publish()

    @classmethod
    def found_at(cls, path: Path) -> "ResultsFolder":
        """For whatever assignment it holds. Without its points, no mark is too high."""
        stored_format(path / RECORD, FORMAT)
        key = read_json(path / RECORD, _AnyRecord).assignment
        return cls(path, key.name, dict.fromkeys(key.exercises, math.inf))

    def executions(self) -> dict[str, Execution]:
        try:
            return read_json(self.path / CACHE, dict[str, Execution])
        except (FileNotFoundError, ClassroomError):  # they can all be made again
            return {}

    def state(self) -> dict[str, str]:
        """A fingerprint of each file that `read` reads."""
        paths = [*self._tables(), *self.path.glob(RECORD)]
        return {str(path): digest(path.read_bytes()) for path in paths}

    def read(self) -> tuple[Record, list[str]]:
        """The record with all new hand marks in it, and what to say about the tables."""
        record, notices = self._record()
        tables = {path: digest(path.read_bytes()) for path in self._tables()}
        fresh = [
            path for path in tables if path.name != GRADES and tables[path] not in record.taken
        ]
        for path in fresh:
            try:
                rows = read_marking(path)
            except ClassroomError:
                if "mark" in path.name.lower() and path.parent == self.path:
                    raise
                notices.append(f"{path} is no copy of {MARKING}, so nothing was taken from it.")
                continue
            record, said = take_edits(record, self._points, path, rows)
            notices += said
        if self.path / GRADES in tables:
            notices += check_grades(record, self.path / GRADES)
        return replace(record, taken=tuple(tables.values())), notices

    def _tables(self) -> list[Path]:
        inner = [path for path in self.path.glob("[!.]*/") if not (path / RECORD).exists()]
        ours = set(self.path.glob(f"{TO_UPLOAD}/*-grades*"))
        # Spreadsheets leave locks beside open files.
        paths = sorted(path for folder in (self.path, *inner) for path in folder.glob("[!.~]*"))
        return [p for p in paths if p.suffix.lower() in _TABLES and p.is_file() and p not in ours]

    def _record(self) -> tuple[Record, list[str]]:
        if not (self.path / RECORD).exists():
            if any(self.path.glob("[!.]*")):
                raise ClassroomError(
                    f"{self.path} holds other files than results. Choose another --out."
                )
            return Record(FORMAT, self._key), []
        found = stored_format(self.path / RECORD, FORMAT)
        if read_json(self.path / RECORD, _AnyRecord).assignment != self._key:
            raise ClassroomError(
                f"{self.path} holds the results of another assignment. Choose another --out."
            )
        if found == 1:
            return format_1.upgrade(self.path, self._points)
        return read_json(self.path / RECORD, Record), []

    def check_closed(self) -> None:
        for pattern in (GRADES, MARKING, f"{TO_UPLOAD}/*.csv"):
            for path in self.path.glob(pattern):
                try:
                    path.open("r+b").close()
                except PermissionError:  # Excel locks an open file on Windows
                    message = f"{path} cannot be replaced. Close it, and grade again."
                    raise ClassroomError(message) from None

    @property
    def next_archive(self) -> Path:
        """Where the files that this run replaces will go."""
        folders = (self.path / "earlier" / str(number) for number in count(1))
        return next(folder for folder in folders if not folder.exists())

    @contextmanager
    def replacing(self, state: dict[str, str]) -> Iterator[Path]:
        """A draft folder. It is published when the block ends, if `state` still holds."""
        self.check_closed()
        draft = self.path / f".draft-{os.getpid()}"
        shutil.rmtree(draft, ignore_errors=True)
        for name in _OCCASIONAL:  # even empty, they put the last run's out of the way
            (draft / name).mkdir(parents=True)
        try:
            yield draft
            if self.state() != state:
                raise EditedMeanwhile
            draft.rename(self.path / f"{_READY}{self.next_archive.name}")
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        self._publish()

    def _publish(self) -> None:
        """Move a finished run into place. If this is cut short, the next run completes it."""
        for ready in self.path.glob(f"{_READY}*"):
            earlier = self.path / "earlier" / ready.name.removeprefix(_READY)
            for new in sorted(ready.iterdir()):
                old = self.path / new.name
                if old.exists():
                    earlier.mkdir(parents=True, exist_ok=True)
                    old.rename(earlier / new.name)
                if new.name in _OCCASIONAL and not any(new.iterdir()):
                    new.rmdir()
                else:
                    new.rename(old)
            ready.rmdir()
