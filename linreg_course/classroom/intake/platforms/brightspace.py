"""Brightspace: `ACCOUNT-FOLDER - NAME - Oct 1, 2026 900 AM`, as a folder or before ` - FILE`."""

import re
from pathlib import PurePosixPath

from linreg_course.classroom.intake.people import Download, Sender
from linreg_course.classroom.intake.times import read_time

_PREFIX = re.compile(r"(?P<account>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\d{4}[^-]*?)(?: - |$)")
_CLOCK = re.compile(r"(?<=\d{4}[ ,]) ?(\d{1,2}) ?[\W_h]? ?(\d\d)(?=(?: ?[AP]\.? ?M\.?)?$)", re.I)


def senders(path: PurePosixPath, download: Download) -> list[Sender]:
    if not (found := next(filter(None, map(_PREFIX.match, path.parts)), None)):
        return []
    name, account = found["name"], found["account"]
    time = _CLOCK.sub(r"\1:\2", " ".join(found["time"].split()))  # a file's name has no colon
    order = span.last.timetuple()[:5] if (span := read_time(time)) else ()
    return [Sender(f"{name}_{account}", name, "Brightspace", account, order=order, time=time)]
