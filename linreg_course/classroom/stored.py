"""The JSON files that the grader stores, read back as typed records, and short fingerprints."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from linreg_course.classroom import ClassroomError


@dataclass(frozen=True)
class _Versioned:
    format: int


def read_json[T](path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ClassroomError(f"{path} is damaged ({error}). Restore it from a backup.") from None


def stored_format(path: Path, newest: int) -> int:
    """The format that a file states, unless a later release wrote it."""
    if (found := read_json(path, _Versioned).format) > newest:
        raise ClassroomError(
            f"{path} has format {found}, and this release reads up to {newest}. "
            "Install a newer release."
        )
    return found


def digest(content: bytes | str) -> str:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:16]
