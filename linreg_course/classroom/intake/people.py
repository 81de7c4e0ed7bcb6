"""Who is in the class, and who a file's name says that it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.ids import name_forms
from linreg_course.classroom.intake.uploads import Upload
from linreg_course.personal import exact_id


@dataclass(frozen=True)
class Student:
    """Someone who gets a row in the grades.

    Attributes
    ----------
    id
        What the `student` column shows.
    own_ids
        The ids that the student knows, and so may type into the notebook.
    platform, account
        The learning platform whose class list this is, and its key for the student.
    also_called
        Other names that the platform may put on the student's files.
    groups
        The names that the student's group may have.
    handed_in, extension, own_dates
        Times in the words of Moodle's worksheet. `own_dates` are all that others do not have.
    """

    id: str
    name: str = ""
    own_ids: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    platform: str = ""
    account: str = ""
    also_called: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    handed_in: str = ""
    extension: str = ""
    own_dates: tuple[str, ...] = ()

    @property
    def aliases(self) -> tuple[str, ...]:
        logins = (email.partition("@")[0] for email in self.emails)
        return (self.id, *self.own_ids, *self.emails, *logins)

    @property
    def name_forms(self) -> set[str]:
        return {form for name in (self.name, *self.also_called) for form in name_forms(name)}


@dataclass(frozen=True)
class Sender:
    """What a file's name says about where it came from.

    Attributes
    ----------
    label
        The row that it gets without a roster. It is empty if the name says nothing of anyone.
    platform, account
        Both are empty if a person named the file.
    may_be_group
        Whether the account may be a group's, and so says nothing without the name.
    anonymous
        Whether the name may be a stand-in, such as "Participant".
    in_group
        Whether the work is known to be several students'.
    ids
        What the platform, or the whole of a name, states the student's id to be.
    has_student_id
        Whether `ids` start with the one that the student is told to type.
    hints
        What might be the student's id.
    order
        Greater for a later upload.
    time
        When the platform says that it was handed in, in the platform's words.
    """

    label: str
    name: str = ""
    platform: str = ""
    account: str = ""
    may_be_group: bool = False
    anonymous: bool = False
    in_group: bool = False
    ids: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    late: bool = False
    order: tuple[int, ...] = ()
    time: str = ""
    has_student_id: bool = False

    @property
    def student(self) -> Student:
        """As far as the platform knows them."""
        emails = tuple(text for text in self.ids if "@" in text)
        return Student(self.label, self.name, self.ids, emails, account=self.account)


@dataclass(frozen=True, eq=False)
class Download:
    """What a platform's reader may consult, besides a file's name."""

    assignment: Assignment
    roster: Sequence[Student]
    files: Mapping[PurePosixPath, Upload]

    @cached_property
    def listed_ids(self) -> set[str]:
        return {exact_id(alias) for student in self.roster for alias in student.aliases}

    @cached_property
    def listed_names(self) -> set[str]:
        return {form for student in self.roster for form in student.name_forms}
