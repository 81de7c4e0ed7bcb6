"""Gradescope's export: folders `submission_NUMBER`, and a file that says who submitted each."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath

import msgspec
import yaml

from linreg_course.classroom import ClassroomError
from linreg_course.classroom.intake.people import Download, Sender
from linreg_course.classroom.intake.uploads import Unreadable, Upload

METADATA = "submission_metadata.yml"
_AS_TEXT = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # or an id such as 0012 would be octal


class _Submitter(msgspec.Struct, rename=":{}".format):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Exported(msgspec.Struct, rename=":{}".format):
    submitters: list[_Submitter]
    created_at: str = ""


def senders(path: PurePosixPath, download: Download) -> list[Sender]:
    for folder in reversed(path.parents):
        number = folder.name.removeprefix("submission_")
        in_export = re.fullmatch(r"(assignment_\d+_export)?", folder.parent.name)
        if in_export and number != folder.name and number.isdecimal():
            metadata = download.files.get(folder.with_name(METADATA))
            exported = _read(metadata).get(folder.name) if metadata else None
            if not exported:
                return []
            return [_sender(who, int(number), exported) for who in exported.submitters]
    return []


def _sender(who: _Submitter, number: int, exported: _Exported) -> Sender:
    ids = tuple(filter(None, (who.sid, who.email)))
    label = ids[0] if ids else who.name
    sender = Sender(label, who.name, "Gradescope", label, ids=ids, order=(number,))
    in_group = len(exported.submitters) > 1
    return replace(
        sender, in_group=in_group, time=exported.created_at, has_student_id=bool(who.sid)
    )


@lru_cache(maxsize=4)
def _read(metadata: Upload) -> dict[str, _Exported]:
    try:
        return msgspec.convert(yaml.load(metadata.read(), _AS_TEXT), dict[str, _Exported])
    except (Unreadable, yaml.YAMLError, msgspec.ValidationError) as error:
        raise ClassroomError(f"{metadata.path} cannot be read: {error}. Export it again.") from None
