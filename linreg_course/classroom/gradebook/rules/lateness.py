"""How late a student's work was, and what that costs. Only what someone recorded is evidence.

A file's own time is none: a platform's zip gives the time of the download, and so does a copy.
Times are kept as the class's clocks show them, so a day late ends at the deadline's time of day,
even when the clocks change.
"""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from linreg_course.classroom.gradebook.rules.lines import Amount, Line, read_amount
from linreg_course.classroom.intake.parcels import SentFile
from linreg_course.classroom.intake.people import Student
from linreg_course.classroom.intake.platforms import canvas, moodle
from linreg_course.classroom.intake.submissions import Flag, Submission
from linreg_course.classroom.intake.times import Span, read_time

EVERYONE_ELSE = "everyone else"
_NO_DEADLINE = datetime.max
_AMOUNT = r"[\d.,]+ ?(?:%|marks?|points?)"
_PENALTY = re.compile(rf"({_AMOUNT})(?: (?:a|per|each) (day)(?:,? up to ({_AMOUNT}))?)?")
_DAYS = re.compile(r"on time|(\d+) days?(?: late)?")
_NO_PENALTY = "These marks include no penalty."
_EXAMPLE = "a date such as 2026-10-01 17:00 or 1 October 2026"


@dataclass(frozen=True)
class Penalty:
    amount: Amount
    daily: bool
    limit: Amount

    def marks(self, days: float, most: float) -> float:
        """`days` may be infinite."""
        if not days or not self.amount.size:
            return 0
        return min(self.amount.of(most) * (days if self.daily else 1), self.limit.of(most))

    def __str__(self) -> str:
        limit = f", up to {self.limit}" * (self.limit != Amount(100, True))
        return f"{self.amount}{' for each day or part of a day' * self.daily}{limit}"


@dataclass(frozen=True)
class Arrival:
    """One witness's word: when the work came, or else the fewest and most days that it was late."""

    words: str
    span: Span | None = None
    days: tuple[float, float] = (0, math.inf)

    @property
    def order(self) -> datetime:
        return self.span.last if self.span else datetime.min

    def days_after(self, due: datetime) -> tuple[float, float]:
        if not self.span:
            return self.days
        first, last = (max(0, math.ceil((time - due) / timedelta(days=1))) for time in self.span)
        return first, last


@dataclass(frozen=True)
class LatePolicy:
    """`extensions` and `arrivals` are by the student's id."""

    deadline: datetime
    zone: ZoneInfo
    penalty: Penalty | None
    extensions: Mapping[str, datetime] = field(default_factory=dict)
    arrivals: Mapping[str, Arrival] = field(default_factory=dict)

    def due(self, student: Student) -> datetime:
        return self.extensions.get(student.id, self.deadline)

    def __str__(self) -> str:
        cost = f"Late work loses {self.penalty}." if self.penalty else "There is no late penalty."
        return f"The deadline is {_shown(self.deadline)}, {self.zone.key} time. {cost}"


@dataclass(frozen=True)
class Lateness:
    """What to say of it, and the penalty in marks. With None, there is no total."""

    flag: Flag | None = None
    penalty: float | None = 0


EXCUSED = Lateness(Flag("excused", "This assignment does not count towards the term."), None)


def read_due(line: Line, zone: ZoneInfo) -> datetime:
    """A day with no time runs to its last minute."""
    if line.value.lower() == "no deadline" and not line.has_key("deadline"):
        return _NO_DEADLINE
    if not (span := local_time(line.value, zone)):
        raise line.error(f"`{line.value}` is not surely any one day. Write {_EXAMPLE}.")
    return span.last


def read_arrival(line: Line, zone: ZoneInfo) -> Arrival:
    if found := _DAYS.fullmatch(line.value.lower()):
        days = int(found[1] or 0)
        return Arrival(f"The instructor's record has it {_late(days)}.", days=(days, days))
    if not (span := local_time(line.value, zone)):
        raise line.error(
            f"`{line.value}` is not surely any one day. Write {_EXAMPLE}, `on time` or "
            "`2 days late`."
        )
    return _at(span, "The instructor's record")


def read_penalty(line: Line) -> Penalty:
    if not (found := _PENALTY.fullmatch(line.value.lower())):
        raise line.error(
            f"`{line.value}` must have the form `20%`, `1 mark a day` or `10% a day, up to 50%`."
        )
    amount, limit = (read_amount(text, line) for text in (found[1], found[3] or "100%"))
    return Penalty(amount, bool(found[2]), limit)


def lateness(policy: LatePolicy | None, submission: Submission, most: float) -> Lateness:
    """For the notebook that is graded. `most` is the assignment's maximum."""
    student, sent = submission.student, submission.sent
    if not policy:
        reason = f"Canvas says that it was late. {_NO_PENALTY}"
        return Lateness(Flag("late", reason) if sent and sent.sender.late else None)

    due = policy.due(student)
    extended, stated = student.id in policy.extensions, policy.arrivals.get(student.id)
    if due == _NO_DEADLINE:
        return Lateness(Flag("extension", "No deadline applies to this student."))
    terms = f"The deadline was {'extended to ' * extended}{_shown(due)}."
    if not sent and not stated:
        if extended and datetime.now(policy.zone).replace(tzinfo=None) < due:
            return Lateness(Flag("not due yet", terms), None)
        return Lateness(Flag("extension", terms) if extended else None)

    def earliest(file: SentFile | None) -> Arrival:
        found = _witnesses(file, submission, policy) if file else ()
        unknown = policy.arrivals.get(EVERYONE_ELSE, Arrival("Nothing says when it was handed in."))
        return min(found, key=lambda arrival: arrival.days_after(due)[::-1], default=unknown)

    arrival = stated or earliest(sent)
    fewest, latest = arrival.days_after(due)
    words = f"{arrival.words} {terms}"
    if either := fewest and extended and not arrival.span:
        fewest = max(0, fewest - math.ceil((due - policy.deadline) / timedelta(days=1)))
    if latest and student.own_dates and not extended and not (stated and not stated.span):
        fewest = 0
        words += f" But Moodle gives this student other dates: {'; '.join(student.own_dates)}."
    if not latest:
        return Lateness(Flag("extension", f"{words} It was on time.") if extended else None)

    costs = {policy.penalty.marks(days, most) if policy.penalty else 0 for days in (fewest, latest)}
    if len(costs) > 1:
        if either:
            words += " Those days may count from either deadline. A date would settle it."
        return Lateness(Flag("lateness unknown", words), None)
    if not fewest:
        return Lateness()
    if arrival.span and fewest == latest:
        words += f" That is {_late(fewest)}."
    timely = [f for f in submission.files if f.has_work and not earliest(f).days_after(due)[1]]
    if timely and not stated:
        words += f" `{timely[0].upload.path}` was on time, but the newest notebook is graded."
    cost = f"Late work loses {policy.penalty}." if policy.penalty else _NO_PENALTY
    return Lateness(Flag("late", f"{words} {cost}"), costs.pop())


def _witnesses(file: SentFile, submission: Submission, policy: LatePolicy) -> Iterator[Arrival]:
    """What is recorded of each time that this very notebook was handed in."""
    student = submission.student
    for sender in (file.sender, *file.resent):
        source, text = sender.platform, sender.time
        if canvas.PLATFORM in source and sender.late:
            # Canvas judges by its own due date, and knows nothing of an extension that is not its.
            fewest = 0 if student.id in policy.extensions else 1
            yield Arrival(
                "Canvas says that it was late, but not by how much.", days=(fewest, math.inf)
            )
        elif canvas.PLATFORM in source:
            yield Arrival("Canvas does not call it late.", days=(0, 0))
        elif source == moodle.PLATFORM:
            source, text = "Moodle's worksheet", student.handed_in
        if not text:
            continue
        if not (span := local_time(text, policy.zone)):
            yield Arrival(f"{source} gives the time as `{text}`, which is not surely any one day.")
        elif sender.platform == moodle.PLATFORM and _was_replaced(submission, span, policy):
            words = f"{_at(span, source).words} That may be an earlier download's notebook."
            yield Arrival(words)
        else:
            yield _at(span, source)


def _was_replaced(submission: Submission, span: Span, policy: LatePolicy) -> bool:
    """Whether a time before the deadline may come from a worksheet older than the notebook."""
    downloads = {file.upload.download for file in submission.files if file.has_work}
    return len(downloads) > 1 and span.last <= policy.due(submission.student)


def local_time(text: str, zone: ZoneInfo) -> Span | None:
    if not (span := read_time(text)):
        return None
    return Span(*(t.astimezone(zone).replace(tzinfo=None) if t.tzinfo else t for t in span))


def _at(span: Span, source: str) -> Arrival:
    day = _shown(span.first).partition(" at ")[0]
    when = _shown(span.first) if span.first == span.last else f"{day}, with no time of day"
    return Arrival(f"{source} has it handed in on {when}.", span)


def _shown(time: datetime) -> str:
    return f"{time.day} {time:%B %Y at %H:%M}"


def _late(days: float) -> str:
    return f"{days:g} day{'s' * (days != 1)} late" if days else "on time"
