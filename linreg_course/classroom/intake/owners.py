"""Which students on the roster a parcel belongs to. Nobody is chosen on a guess."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from linreg_course.classroom.ids import IdIndex, name_forms, name_words
from linreg_course.classroom.intake.parcels import Parcel
from linreg_course.classroom.intake.people import Sender, Student


class Evidence(Enum):
    STATED = "the platform's account, or an id in the file's name"
    GROUP = "the name of the student's group"
    NAME = "a name on a platform's file, which two people may share"
    OWN_NAME = "a name that a person gave the file, which two people may share"
    TYPED = "only the id typed in the notebook"
    COPY = "the same bytes as a file that is the student's, so that it adds nothing"


@dataclass(frozen=True)
class Claim:
    parcel: Parcel
    evidence: Evidence


class ClassList:
    """The roster, indexed."""

    def __init__(self, roster: Sequence[Student]) -> None:
        self._ids = IdIndex((alias, student) for student in roster for alias in student.aliases)
        self._accounts = {(s.platform, s.account): s for s in roster if s.account}
        self._names = IdIndex((form, s) for s in roster for form in s.name_forms)
        self._groups = IdIndex(("".join(name_words(g)), s) for s in roster for g in s.groups)

    def with_id(self, *ids: str) -> set[Student]:
        return {student for text in ids for student in self._ids.owners(text)}

    def credit(self, parcels: Iterable[Parcel]) -> dict[Student, list[Claim]]:
        """Each student's parcels."""
        claims = defaultdict(list)
        for parcel in parcels:
            students, evidence = self._owners(parcel)
            for student in students if len(students) == 1 or evidence is Evidence.GROUP else ():
                claims[student].append(Claim(parcel, evidence))
        return {student: self._upheld(student, made) for student, made in claims.items()}

    def _named(self, name: str) -> set[Student]:
        return {student for form in name_forms(name) for student in self._names.owners(form)}

    def _owners(self, parcel: Parcel) -> tuple[set[Student], Evidence]:
        sender, typed = parcel.sender, self.with_id(parcel.typed_id)
        named = self._named(sender.name)
        holder = self._accounts.get((sender.platform, sender.account))
        if holder and holder in named:
            return {holder}, Evidence.STATED
        holder = None if sender.may_be_group else holder
        members = self._groups.owners("".join(name_words(sender.name or sender.label)))
        is_a_person = named or self.with_id(*sender.ids)
        if members and not is_a_person and (holder is None or holder in members):
            return members, Evidence.GROUP
        if members and not is_a_person and holder and not could_be(holder, sender):
            return {*members, holder}, Evidence.GROUP  # they sent it, and have since changed group
        if holder:
            return {holder}, Evidence.STATED

        for text in sender.ids:
            if len(found := self.with_id(text) or self._named(text)) > 1:
                found &= typed
            if found:
                return found, Evidence.STATED if self.with_id(text) else Evidence.OWN_NAME

        def possible(students: set[Student]) -> set[Student]:
            # Where the roster lists this platform's accounts, one that it lacks is a stranger's.
            return {s for s in students if not sender.platform or s.platform != sender.platform}

        hinted = {s for s in possible(self.with_id(*sender.hints)) if could_be(s, sender)}
        if named := possible(named):
            return (named if len(named) == 1 else named & (hinted or typed)), Evidence.NAME
        if hinted := hinted & typed if typed else hinted:
            return hinted, Evidence.STATED
        return {s for s in possible(typed) if could_be(s, sender)}, Evidence.TYPED

    def _upheld(self, student: Student, claims: list[Claim]) -> list[Claim]:
        signed = [c for c in claims if student in self.with_id(c.parcel.typed_id)]
        if any(c.parcel.chosen.has_work and c.evidence is not Evidence.TYPED for c in signed):
            # Then a file with their name and another id may be a namesake's, who is not listed.
            others = [c for c in claims if c.parcel.typed_id and c not in signed]
            claims = [c for c in claims if c not in others or c.evidence is not Evidence.OWN_NAME]
        namesakes = [claim for claim in claims if claim.evidence is Evidence.NAME]
        typists = [claim for claim in claims if claim.evidence is Evidence.TYPED]
        upheld = [claim for claim in claims if claim not in namesakes + typists]

        if len({claim.parcel.sender.platform for claim in namesakes}) < len(namesakes):
            namesakes = [claim for claim in namesakes if claim in signed]
            namesakes = namesakes if len(namesakes) == 1 else []
        upheld += namesakes

        # Anyone can type an id, so such a notebook never displaces work that is already there.
        typists.sort(key=lambda claim: arrival(claim.parcel))
        accounts = [claim for claim in typists if claim.parcel.sender.platform]
        if len(accounts) < 2 and not any(claim.parcel.chosen.has_work for claim in upheld):
            working = [c for c in accounts + typists if c.parcel.chosen.has_work]
            upheld += (working or typists)[:1]
        spare = [c.parcel for c in typists if c not in upheld and not c.parcel.sender.platform]
        copies = [p for p in spare if any(claim.parcel.holds(p.chosen) for claim in upheld)]
        return upheld + [Claim(parcel, Evidence.COPY) for parcel in copies]


def arrival(parcel: Parcel) -> tuple[tuple[int, ...], ...]:
    """A key that sorts the earliest parcel first."""
    return parcel.chosen.upload.modified, parcel.sender.order


def could_be(student: Student, sender: Sender) -> bool:
    """Whether the sender's name starts or ends with a word of the student's, or either has none."""
    sent, words = "".join(name_words(sender.name)), tuple(name_words(student.name))
    words = tuple(word for word in words if len(word) > 1)
    unknown = sender.anonymous or not sent or not words
    return unknown or sent.startswith(words) or sent.endswith(words)
