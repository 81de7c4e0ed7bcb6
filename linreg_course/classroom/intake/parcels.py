"""The files that came from one sender, and which of them to grade."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.intake.notebooks import Notebook, read_notebook
from linreg_course.classroom.intake.people import Download, Sender, Student
from linreg_course.classroom.intake.platforms import gradescope, identify
from linreg_course.classroom.intake.uploads import Unreadable, Upload

_INDEXES = (gradescope.METADATA, "index.html")  # Gradescope's and Brightspace's own


@dataclass(frozen=True)
class SentFile:
    """`resent` has the senders of its earlier, identical copies."""

    upload: Upload
    sender: Sender
    content: Notebook | Unreadable
    resent: tuple[Sender, ...] = ()

    @property
    def notebook(self) -> Notebook | None:
        return self.content if isinstance(self.content, Notebook) else None

    @property
    def identity(self) -> object:
        """The same for copies of one file, as two downloads may hold."""
        return self.notebook.digest if self.notebook else (self.upload.path, self.upload.size)

    @property
    def has_work(self) -> bool:
        return bool(self.notebook and self.notebook.has_work)


@dataclass(frozen=True, eq=False)
class Parcel:
    """Files that are surely one sender's, the newest first."""

    files: tuple[SentFile, ...]

    @property
    def chosen(self) -> SentFile:
        """The newest notebook with work in it, or else the newest blank one."""
        return max(self.files, key=lambda file: (file.has_work, bool(file.notebook)))

    @property
    def sender(self) -> Sender:
        return self.chosen.sender

    def holds(self, file: SentFile) -> bool:
        return any(file.identity == own.identity for own in self.files)

    @property
    def typed_id(self) -> str:
        return notebook.typed_id if (notebook := self.chosen.notebook) else ""


def parcel_of(files: Iterable[SentFile]) -> Parcel:
    """A platform knows the order of its own files. Between platforms, the files' times decide."""
    files = list(files)
    latest: dict[str, tuple[int, ...]] = defaultdict(tuple)
    for file in files:
        latest[file.sender.platform] = max(latest[file.sender.platform], file.upload.modified)

    def age(file: SentFile) -> tuple[tuple[int, ...], ...]:
        platform, order, modified = file.sender.platform, file.sender.order, file.upload.modified
        version = tuple(map(int, re.findall(r"(?<!\d)\d{1,2}(?!\d)", file.upload.path.name)))
        return (latest[platform], order, modified) if platform else (modified, order, version)

    distinct: dict[object, SentFile] = {}
    for file in sorted(files, key=age, reverse=True):
        if (newest := distinct.setdefault(file.identity, file)) is not file:
            resent = (*newest.resent, file.sender, *file.resent)
            distinct[file.identity] = replace(newest, resent=resent)
    return Parcel(tuple(distinct.values()))


def read_parcels(
    uploads: Sequence[Upload], assignment: Assignment, roster: Sequence[Student]
) -> list[Parcel]:
    """A parcel for each account on a platform, and one for each file that a person named."""
    senders = identify(Download(assignment, roster, {upload.path: upload for upload in uploads}))
    files: dict[object, list[SentFile]] = defaultdict(list)
    for upload in uploads:
        content: Notebook | Unreadable
        try:
            content = read_notebook(upload, assignment)
        except Unreadable as refusal:
            content = type(refusal)(*refusal.args)  # its traceback would hold on to the file
        for sender in senders[upload.path]:
            if sender.platform:
                files[sender.platform, sender.account].append(SentFile(upload, sender, content))
            elif upload.path.name not in _INDEXES:
                files[upload].append(SentFile(upload, sender, content))
    return list(map(parcel_of, files.values()))
