"""The files that were handed in. A zip is read in place, and nothing is ever unpacked."""

import io
import mimetypes
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import IO

from bs4 import UnicodeDammit

from linreg_course.classroom import ClassroomError, limits

_SAYS_UTF8 = 0x800
_NOT_A_ZIP = (zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError)
_CLUTTER = {"__macosx", ".ipynb_checkpoints", ".ds_store", "thumbs.db", "desktop.ini", ".git"}


class Unreadable(Exception):
    """A file cannot be used. The message finishes the sentence "The file ..."."""


@dataclass(frozen=True)
class Upload:
    """One file, named by its path within the folder or the zip.

    `modified` is its time, and then the place of its folder or zip on the command line.
    `source` is the name of that folder or zip.
    """

    path: PurePosixPath
    size: int
    modified: tuple[int, ...]
    open: Callable[[], IO[bytes]]
    source: str = ""

    @property
    def download(self) -> int:
        return self.modified[-1]

    @property
    def is_notebook(self) -> bool:
        # Browsers and mail programs sometimes add ".json" or ".txt".
        return self.path.name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))

    @property
    def is_zip(self) -> bool:
        return self.path.suffix.lower() == ".zip"

    @property
    def media_type(self) -> str:
        return mimetypes.guess_type(self.path.name)[0] or ""

    def read(self) -> bytes:
        if self.size > limits.NOTEBOOK_BYTES:
            raise Unreadable(f"is larger than {limits.NOTEBOOK_BYTES // limits.MB} MB")
        try:
            with self.open() as file:
                return file.read(self.size + 1)  # never more, whatever a zip really holds
        except (
            OSError,
            EOFError,
            RuntimeError,
            ValueError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            reason = getattr(error, "strerror", None) or "it is damaged or has a password"
            raise Unreadable(f"cannot be opened ({reason})") from None


@contextmanager
def open_uploads(sources: Sequence[Path]) -> Iterator[list[Upload]]:
    """Every file in some folders, zips and single notebooks."""
    with ExitStack() as stack:
        stack.callback(_inner_zip.cache_clear)
        uploads: list[Upload] = []
        count = size = 0
        for place, source in enumerate(dict.fromkeys(sources)):
            for upload, was_opened in _walk(_list(source, stack), limits.INNER_ZIPS):
                count, size = count + 1, size + min(upload.size, limits.NOTEBOOK_BYTES)
                if count > limits.FILES:
                    raise ClassroomError(f"{source} holds more than {limits.FILES:,} files.")
                if size > limits.TOTAL_BYTES:
                    raise ClassroomError(
                        f"The submissions come to more than {limits.TOTAL_BYTES // limits.MB:,} MB."
                    )
                if not was_opened:
                    modified = (*upload.modified, place)
                    uploads.append(replace(upload, modified=modified, source=source.name))
        yield sorted(uploads, key=lambda upload: upload.path)


def _walk(uploads: Iterable[Upload], depth: int) -> Iterator[tuple[Upload, bool]]:
    """Each file, and whether it is a zip whose own files follow, as if it were a folder."""
    for upload in uploads:
        if not _is_clutter(upload.path):
            inside = _work_in(upload) if upload.is_zip and depth else []
            yield upload, bool(inside)
            yield from _walk(inside, depth - 1)


def _work_in(upload: Upload) -> list[Upload]:
    """A zip's files, or none if it cannot be read or can hold no notebook."""
    try:
        inside = list(_members(partial(_inner_zip, upload), f"{upload.path}/"))
    except (Unreadable, ValueError, *_NOT_A_ZIP):
        return []
    return inside if any(file.is_notebook or file.is_zip for file in inside) else []


@lru_cache(maxsize=limits.INNER_ZIPS)  # a class's zips are too much to hold at once
def _inner_zip(upload: Upload) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(upload.read()))


def _is_clutter(path: PurePosixPath) -> bool:
    return path.name.startswith("._") or any(part.lower() in _CLUTTER for part in path.parts)


def _list(source: Path, stack: ExitStack) -> Iterator[Upload]:
    if source.is_dir():
        for folder, _, names in os.walk(source, onerror=_raise):
            for name in names:
                yield _from_disk(Path(folder, name), source)
    elif source.suffix.lower() == ".ipynb":
        yield _from_disk(source, source.parent)
    else:
        try:
            archive = stack.enter_context(zipfile.ZipFile(source))
        except _NOT_A_ZIP:
            raise ClassroomError(
                f"{source} is not a folder, a notebook or a whole zip file. Download it again."
            ) from None
        yield from _members(lambda: archive)


def _members(archive: Callable[[], zipfile.ZipFile], folder: str = "") -> Iterator[Upload]:
    for member in archive().infolist():
        name = folder + _member_name(member).replace("\\", "/")
        if not name.endswith("/"):
            opener = partial(_open_member, archive, member)
            yield Upload(PurePosixPath(name), member.file_size, member.date_time, opener)


def _member_name(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _SAYS_UTF8:
        return member.filename
    # Some programs write UTF-8 without saying so, and zipfile then takes it for cp437.
    raw = member.orig_filename.encode("cp437")
    return UnicodeDammit(raw, user_encodings=["utf-8", "cp437"]).unicode_markup or ""


def _raise(error: OSError) -> None:
    raise error


def _from_disk(path: Path, root: Path) -> Upload:
    status = path.lstat()

    def opener() -> IO[bytes]:
        # A link that came out of a student's archive could point at somebody else's work.
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("is a link or a device, not an ordinary file")
        return path.open("rb")

    name = os.fsencode(path.relative_to(root).as_posix()).decode(errors="replace")
    modified = datetime.fromtimestamp(status.st_mtime).timetuple()[:6]
    return Upload(PurePosixPath(name), status.st_size, modified, opener)


def _open_member(archive: Callable[[], zipfile.ZipFile], member: zipfile.ZipInfo) -> IO[bytes]:
    # For the other methods, zipfile sets no bound on what one read expands to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("is compressed by an unusual method, so the zip must be unpacked first")
    return archive().open(member)
