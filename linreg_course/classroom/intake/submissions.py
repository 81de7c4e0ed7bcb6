"""A submission for everyone: their notebook, whose data it is marked against, and any doubts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.ids import loose_id, same_kind
from linreg_course.classroom.intake.notebooks import Notebook, WrongNotebook
from linreg_course.classroom.intake.owners import Claim, ClassList, Evidence, arrival, could_be
from linreg_course.classroom.intake.parcels import Parcel, SentFile, parcel_of, read_parcels
from linreg_course.classroom.intake.people import Sender, Student
from linreg_course.classroom.intake.uploads import Upload
from linreg_course.personal import exact_id

_MOST_LISTED = 20
_RENAME = "To settle whose it is, name it STUDENT.ipynb and grade again."


@dataclass(frozen=True)
class Flag:
    """A word of the `status` column, and the sentences that explain it."""

    status: str
    reason: str


@dataclass(frozen=True)
class PersonalData:
    """Whose data a notebook runs with.

    Attributes
    ----------
    rivals
        Other ids that may be the student's. A number that is right for one goes to a person.
    known
        False if no id was typed and none is known, so that `id` is only a stand-in.
    """

    id: str
    rivals: tuple[str, ...] = ()
    known: bool = True


@dataclass(frozen=True)
class Submission:
    """One row of the grades, before any code is run.

    Attributes
    ----------
    notebook
        None if there is no work to grade.
    files
        All that the student handed in.
    """

    student: Student
    notebook: Notebook | None = None
    data: PersonalData = PersonalData("")
    flags: tuple[Flag, ...] = ()
    files: tuple[SentFile, ...] = ()

    @property
    def file(self) -> str:
        return str(self.notebook.upload.path) if self.notebook else ""

    @property
    def sent(self) -> SentFile | None:
        """The file that is graded, or else the one that came nearest to it."""
        return Parcel(self.files).chosen if self.files else None

    @property
    def digest(self) -> str:
        return self.notebook.digest if self.notebook else ""

    @property
    def modified(self) -> tuple[int, ...]:
        """The notebook's time, whichever download it came in."""
        return self.notebook.upload.modified[:-1] if self.notebook else ()

    @property
    def extras(self) -> list[Upload]:
        """Pictures and documents that came with the notebook."""
        return [file.upload for file in self.files if _may_hold_an_answer(file.upload)]

    def also_answered_in(self, exercise: str) -> str:
        """The student's other notebooks with work on an exercise, if the graded one has none."""
        holders = [f.notebook for f in self.files if f.notebook and f.notebook.answers(exercise)]
        return "" if self.notebook in holders else _files([found.upload for found in holders])

    @property
    def is_missing(self) -> bool:
        return any(flag.status == "missing" for flag in self.flags)


def gather(
    uploads: Sequence[Upload], assignment: Assignment, roster: Sequence[Student] = ()
) -> tuple[list[Submission], list[str]]:
    """A submission for everyone on the roster and every other sender, and the stray files.

    A stray file is no notebook, and nothing in its name ties it to a student.
    """
    parcels, listed = read_parcels(uploads, assignment, roster), ClassList(roster)
    claims = listed.credit(parcels)
    credited = {claim.parcel for made in claims.values() for claim in made}
    others, strays = [], []
    for parcel in _regrouped([parcel for parcel in parcels if parcel not in credited]):
        if parcel.sender.platform or any(file.upload.is_notebook for file in parcel.files):
            others.append(parcel)
        else:
            strays += [str(file.upload.path) for file in parcel.files]

    personal = any(exercise.kind == "number" for exercise in assignment.exercises)
    submissions = [
        _listed(student, claims[student], listed, personal)
        if claims.get(student)
        else _absent(student, others, listed)
        for student in roster
    ]
    submissions += _unlisted(others, roster, personal)
    return _with_shared_ids(submissions) if personal else submissions, sorted(strays)


def _listed(student: Student, claims: list[Claim], listed: ClassList, personal: bool) -> Submission:
    claims = [claim for claim in claims if claim.evidence is not Evidence.COPY]
    parcel = parcel_of(file for claim in claims for file in claim.parcel.files)
    evidence = next(c.evidence for c in claims if c.parcel.holds(parcel.chosen))
    sender, typed, flags = parcel.sender, parcel.typed_id, []
    in_group = sender.in_group or evidence is Evidence.GROUP
    if evidence is Evidence.TYPED:
        flags.append(_unconfirmed(parcel))
    elif not in_group and not could_be(student, sender) and not sender.ids:
        in_group = True
        reason = (
            f"It was handed in as `{sender.name}`. If that is a group, add a column headed "
            "`group` to the roster, so that every member gets the marks."
        )
        flags.append(Flag("group", reason))

    owners = listed.with_id(typed)
    is_own = typed == student.account or (not owners and _is_senders(typed, sender))
    if student in owners or (typed and (in_group or is_own)):
        data = PersonalData(typed)
    elif owners:
        data = PersonalData([*student.own_ids, student.account or student.id][0])
    else:
        data = _data(student, typed)
    return _submission(student, parcel, data, flags, personal)


def _is_senders(typed: str, sender: Sender) -> bool:
    """Whether the platform gives this id, or an email that starts with it, to the sender."""
    aliases = sender.student.aliases if sender.platform and sender.ids else ()
    return loose_id(typed) in map(loose_id, aliases)


def _absent(student: Student, others: Sequence[Parcel], listed: ClassList) -> Submission:
    if theirs := [parcel for parcel in others if student in listed.with_id(parcel.typed_id)]:
        files = _files([parcel.chosen.upload for parcel in theirs])
        reason = f"No file is surely this student's, but their id is typed in {files}. {_RENAME}"
        return Submission(student, flags=(Flag("unconfirmed", reason),))
    if student.handed_in:
        reason = (
            f"Moodle's worksheet has work from this student ({student.handed_in}), but no file "
            "here is surely theirs. Check that the worksheet and the download are this "
            "assignment's, and from the same day."
        )
        return Submission(student, flags=(Flag("not found", reason),))
    return Submission(student, flags=(Flag("missing", "No file was found for this student."),))


def _regrouped(parcels: Sequence[Parcel]) -> Iterator[Parcel]:
    """Files that people named go together if their names agree, and so do any ids typed in them."""
    by_label: dict[object, list[Parcel]] = defaultdict(list)
    for parcel in sorted(parcels, key=lambda parcel: not parcel.chosen.upload.is_notebook):
        names = [exact_id(name) for name in (*parcel.sender.ids, *parcel.sender.hints)]
        if parcel.sender.platform:
            yield parcel
        elif not parcel.chosen.upload.is_notebook and (
            known := [n for n in names if n in by_label]
        ):
            by_label[known[0]].append(parcel)
        else:
            by_label[exact_id(_label(parcel)) or (parcel.chosen.identity,)].append(parcel)
    for label, alike in by_label.items():
        typed = {loose_id(parcel.typed_id) for parcel in alike} - {""}
        by_id: dict[object, list[SentFile]] = defaultdict(list)
        for parcel in alike:
            by_id[len(typed) > 1 and loose_id(parcel.typed_id or str(label))] += parcel.files
        yield from map(parcel_of, by_id.values())


def _label(parcel: Parcel) -> str:
    """The sender's label or, for a name with the typed id somewhere in it, that id."""
    sender = parcel.sender
    if not sender.platform and parcel.typed_id:
        for text in (*sender.ids, *sender.hints):
            if loose_id(text) == loose_id(parcel.typed_id):
                return text
    return sender.label


def _unlisted(
    parcels: Sequence[Parcel], roster: Sequence[Student], personal: bool
) -> list[Submission]:
    """Rows of their own. A row that is there already is never taken over by a later file."""

    def is_confirmed(parcel: Parcel) -> bool:
        label = _label(parcel)
        agrees = loose_id(parcel.typed_id or label) == loose_id(label)
        return bool(parcel.sender.platform or (label and agrees))

    taken, submissions = {exact_id(student.id) for student in roster}, []
    for parcel in sorted(parcels, key=lambda parcel: (not is_confirmed(parcel), arrival(parcel))):
        sender, label, typed = parcel.sender, _label(parcel), parcel.typed_id
        path = parcel.chosen.upload.path
        row = label or typed or path.stem
        while exact_id(row) in taken:
            row = f"{row} ({path})"
        taken.add(exact_id(row))

        # STUDENT.ipynb states an id, unless STUDENT is plainly some other kind of thing.
        is_id = re.fullmatch(r"[^\W_]*\d{3}[^\W_]*", label) or same_kind(label, typed or label)
        states_id = label and is_id and " " not in label and not sender.platform and not roster
        student = Student(row, sender.name, (label,) if states_id else (), account=sender.account)
        own = typed and (not states_id or is_confirmed(parcel))
        if sender.has_student_id and not sender.in_group:
            student, own = replace(sender.student, id=row), _is_senders(typed, sender)
        data = PersonalData(typed) if own else _data(student, typed)

        flags = []
        if roster:
            hint = f"The id typed in it is `{typed}`. " if typed else ""
            group = " If it is a group's, add a `group` column to the roster." * bool(sender.name)
            advice = f"If its student is new, add them to the roster. {_RENAME}{group}"
            reason = f"`{path}` is not surely any one student's. {hint}{advice}"
            flags.append(Flag("unmatched", reason))
        elif not is_confirmed(parcel) and not (states_id and personal and row == label):
            flags.append(_unconfirmed(parcel))
        submissions.append(_submission(student, parcel, data, flags, personal))
    return sorted(submissions, key=lambda submission: exact_id(submission.student.id))


def _unconfirmed(parcel: Parcel) -> Flag:
    path, typed = parcel.chosen.upload.path, parcel.typed_id
    if typed:
        return Flag("unconfirmed", f"Only the id typed in `{path}`, `{typed}`, says whose it is.")
    return Flag("unconfirmed", f"Nothing says whose `{path}` is. {_RENAME}")


def _data(student: Student, typed: str) -> PersonalData:
    """For a typed id that is blank, or that nothing confirms."""
    if student.own_ids:
        return PersonalData(student.own_ids[0], (typed,) if typed else student.own_ids[1:])
    return PersonalData(typed or student.id, known=bool(typed))


def _submission(
    student: Student, parcel: Parcel, data: PersonalData, flags: list[Flag], personal: bool
) -> Submission:
    chosen, typed = parcel.chosen, parcel.typed_id
    refused = [f for f in parcel.files if not f.notebook]
    refused = [f for f in refused if f.upload.is_notebook] or ([] if chosen.notebook else refused)
    reasons = [f"`{file.upload.path}` {file.content}." for file in refused[:_MOST_LISTED]]
    found = []
    if not chosen.notebook:
        wrong = any(isinstance(file.content, WrongNotebook) for file in refused)
        found.append(Flag("wrong notebook" if wrong else "unreadable", " ".join(reasons)))
    elif not chosen.has_work:
        blank = f"`{chosen.upload.path}` is the handout, with no work in it."
        found.append(Flag("blank", " ".join([blank, *reasons])))
    else:
        if others := [f.upload for f in parcel.files if f.upload.is_notebook and f is not chosen]:
            alike = any(other.path == chosen.upload.path for other in others)
            graded, rest = _files([chosen.upload], alike), _files(others, alike)
            note = f"{graded} seems the newest with work in it, and was graded; not {rest}."
            found.append(Flag("duplicate", " ".join([note, *reasons])))
        if personal and data.id != typed:
            given = f"The id `{typed}` is not this student's" if typed else "No id was typed"
            note = f"{given}, so the notebook was run with the data of `{data.id}`."
            found.append(Flag("wrong id" if typed else "no id", note))

    notebook = chosen.notebook if chosen.has_work else None
    return Submission(student, notebook, data, (*found, *flags), parcel.files)


def _may_hold_an_answer(upload: Upload) -> bool:
    suffix = upload.path.suffix.lower()
    return upload.media_type.startswith("image/") or suffix in (".pdf", ".docx", ".odt", ".heic")


def _files(uploads: Sequence[Upload], with_source: bool = False) -> str:
    names = (f"`{u.path}`" + f" from `{u.source}`" * with_source for u in uploads[:_MOST_LISTED])
    return ", ".join(names)


def _with_shared_ids(submissions: list[Submission]) -> list[Submission]:
    """Point out different notebooks that have one id. No mark is changed by it."""
    notebooks = defaultdict(set)
    for submission in submissions:
        if submission.notebook:
            notebooks[exact_id(submission.data.id)].add(submission.digest)

    def checked(submission: Submission) -> Submission:
        used = submission.data.id
        is_own = loose_id(used) in map(loose_id, submission.student.aliases)
        if is_own or not submission.notebook or len(notebooks[exact_id(used)]) < 2:
            return submission
        flag = Flag("shared id", f"Another notebook has the id `{used}` too.")
        return replace(submission, flags=(*submission.flags, flag))

    return list(map(checked, submissions))
