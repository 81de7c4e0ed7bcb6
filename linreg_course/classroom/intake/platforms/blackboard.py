"""Blackboard: `TITLE_USERNAME_attempt_2026-10-01-09-00-00_FILE`, with a receipt ending in .txt."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

from linreg_course.classroom.intake.people import Download, Sender
from linreg_course.classroom.intake.uploads import Unreadable
from linreg_course.personal import exact_id

# The word "attempt" is translated.
_PREFIX = re.compile(r"(?P<who>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?=_|\.txt$)")
_RECEIPT = re.compile(r"[^:\n]+: (?P<name>.*) \((?P<username>[^()\n]+)\)")


def senders(path: PurePosixPath, download: Download) -> list[Sender]:
    if not (found := _PREFIX.match(path.name)):
        return []
    # Both the title and the username may hold underscores.
    who, name = found["who"], ""
    endings = [who[underscore.end() :] for underscore in re.finditer("_", who)]
    known = download.listed_ids
    if receipt := download.files.get(path.with_name(f"{found[0]}.txt")):
        with suppress(Unreadable):
            if stated := _RECEIPT.match(receipt.read().decode(errors="replace")):
                name, known = stated["name"], {exact_id(stated["username"])}
    username = next((ending for ending in endings if exact_id(ending) in known), endings[-1])
    account = username if exact_id(username) in known else who
    order = tuple(map(int, found["time"].split("-")))
    time = "{}-{}-{} {}:{}".format(*found["time"].split("-"))
    return [Sender(username, name, "Blackboard", account, ids=(username,), order=order, time=time)]
