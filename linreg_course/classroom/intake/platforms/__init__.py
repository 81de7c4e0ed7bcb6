"""One reader a platform. Each has `senders(path, download)`, which is empty for another's file."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import product
from pathlib import PurePosixPath
from types import ModuleType

from linreg_course.classroom.ids import name_forms
from linreg_course.classroom.intake.people import Download, Sender
from linreg_course.classroom.intake.platforms import (
    blackboard,
    brightspace,
    canvas,
    github,
    gradescope,
    moodle,
    plain,
)

_READERS = (gradescope, moodle, brightspace, blackboard, canvas, github)


def identify(download: Download) -> dict[PurePosixPath, Sequence[Sender]]:
    """Who sent each file.

    Students choose the end of a file's name, which can make it look like another platform's.
    So where two readers know a name, it goes to the one that knows more of the download.
    """
    whole = _class_zips(download)
    readings = {path: _readings(path, download, whole) for path in download.files}
    known = Counter(reader for found in readings.values() for reader in found)
    return {
        path: found[max(found, key=known.__getitem__)] if found else plain.senders(path, download)
        for path, found in readings.items()
    }


def _class_zips(download: Download) -> set[PurePosixPath]:
    """Zips of several students' work whose own names happen to have Canvas's form.

    A student could fill a zip with classmates' names, so it must be nobody's on the roster or,
    with no roster, have no work from Canvas beside it.
    """
    inside: dict[PurePosixPath, set[str]] = defaultdict(set)
    loose = False
    for path in download.files:
        outer = next((p for p in _zips(path) if canvas.senders(p, download)), None)
        found = _readings(path.relative_to(outer or "."), download)
        if outer:
            inside[outer] |= {sender.account for senders in found.values() for sender in senders}
        loose |= not outer and canvas in found
    several = {path for path, accounts in inside.items() if len(accounts) > 1}
    if not download.roster:
        return set() if loose or len(several) < len(inside) else several
    accounts = {student.account for student in download.roster}
    return {
        path
        for path in several
        for sender in canvas.senders(path, download)
        if not (sender.anonymous or sender.account in accounts)
        and not name_forms(sender.name) & download.listed_names
    }


def _zips(path: PurePosixPath) -> list[PurePosixPath]:
    """Those that a file is in, the outermost first."""
    return [folder for folder in reversed(path.parents) if folder.suffix.lower() == ".zip"]


def _readings(
    path: PurePosixPath, download: Download, whole: Collection[PurePosixPath] = ()
) -> dict[ModuleType, Sequence[Sender]]:
    """The platform named a student's zip, and the student what is in it, so the zip comes first."""
    names = [*(name for name in _zips(path) if name not in whole), path]
    readings: dict[ModuleType, Sequence[Sender]] = {}
    for reader, name in product(_READERS, names):
        if found := reader.senders(name, download):
            readings.setdefault(reader, found)
    return readings
