"""Canvas: `NAME_[LATE_]ACCOUNT_UPLOAD_FILE`, or `[LATE_]anon_KEY_UPLOAD_FILE`.

A group's file has the group's name, and the account of one of its members.
"""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from linreg_course.classroom.ids import name_forms
from linreg_course.classroom.intake.people import Download, Sender

PLATFORM = "Canvas"
_AFTER_NAME = re.compile(
    r"(?:^|_)(?=(?P<late>LATE_)?(?P<account>[1-9]\d*|anon_[^\W_]+)_"
    r"(?:(?P<upload>[1-9]\d*)_.|(?:text|link)\.html$))",
    re.IGNORECASE,
)
_DATE = re.compile(r"_?20\d\d_(?:[1-9]|1[0-2])_\d\d?(?!\d)")  # which looks like ACCOUNT_UPLOAD_


def senders(path: PurePosixPath, download: Download) -> list[Sender]:
    starts = list(_AFTER_NAME.finditer(path.name))
    readings = (
        [] if starts and _DATE.match(path.name, starts[0].start()) else [*map(_sender, starts)]
    )
    if not readings or readings[0].name.casefold() == download.assignment.name.casefold():
        return []
    if len(readings) == 1 or readings[0].late or readings[0].anonymous:
        return readings[:1]

    # A group's name may end in a number, and the student's own name for the file start with one.
    def likelihood(sender: Sender) -> tuple[bool, bool, bool]:
        listed = [
            s for s in download.roster if (s.platform, s.account) == (PLATFORM, sender.account)
        ]
        named = bool(name_forms(sender.name) & download.listed_names)
        return named, bool(listed), sender.late or len(sender.account) > 2

    return [max(readings[:2], key=likelihood)]


def prefix(sender: Sender) -> str:
    """What Canvas put before the student's own name for a file."""
    parts = (sender.name, "LATE" * sender.late, sender.account, str(sender.order[0]))
    return "".join(f"{part}_" for part in parts if part)


def is_gradebook(headings: Collection[str]) -> bool:
    return "id" in headings and ("sisuserid" in headings or "sisloginid" in headings)


def _sender(found: re.Match[str]) -> Sender:
    name, account = found.string[: found.start()], found["account"]
    anonymous = not account.isdigit()
    return Sender(
        f"{name}_{account}" if name else account,
        name,
        f"anonymous {PLATFORM}" if anonymous else PLATFORM,
        account,
        anonymous=anonymous,
        hints=(account,),
        late=bool(found["late"]),
        order=(int(found["upload"] or 0),),
    )
