"""A student's marks: from the verdicts, the written answers and the hand marks."""

from collections.abc import Sequence
from dataclasses import dataclass

from linreg_course.classroom.assign.assignment import Assignment, SetExercise
from linreg_course.classroom.execute.verdicts import Execution
from linreg_course.classroom.gradebook.answers import Answer, answers_of
from linreg_course.classroom.gradebook.by_hand.hand_marks import HandMark, hand_mark
from linreg_course.classroom.gradebook.record import Edit
from linreg_course.classroom.gradebook.rules import Rules
from linreg_course.classroom.gradebook.rules.credit import creditable
from linreg_course.classroom.gradebook.rules.lateness import EXCUSED, Lateness, lateness
from linreg_course.classroom.intake.people import Student
from linreg_course.classroom.intake.submissions import Flag, Submission
from linreg_course.exercises.book import Section


@dataclass(frozen=True, slots=True)
class Mark:
    """`credit` is what a rule gives for the answer's mistake."""

    exercise: SetExercise
    answer: Answer
    hand: HandMark
    credit: float = 0

    @property
    def automatic(self) -> float | None:
        """The grader's own mark, if it has one."""
        if self.answer.verdict.status in ("written", "unjudged", "not graded"):
            return None
        return self.exercise.points if self.answer.passed else self.credit

    @property
    def by_hand(self) -> bool:
        return self.hand.points is not None

    @property
    def credited(self) -> bool:
        return bool(self.credit and self.points and not self.by_hand)

    @property
    def points(self) -> float | None:
        """None while it waits for a person."""
        return self.hand.points if self.by_hand or self.hand.doubt else self.automatic

    @property
    def lost(self) -> float:
        return 0 if self.points is None else self.exercise.points - self.points

    @property
    def mistake(self) -> str | None:
        """The mistake that was made. One that a person overruled is none."""
        return self.answer.verdict.mistake if self.lost or self.credited else None

    @property
    def reading(self) -> Section | None:
        return self.answer.verdict.section or self.exercise.section


@dataclass(frozen=True)
class Grade:
    """One row of the grades."""

    submission: Submission
    execution: Execution
    marks: tuple[Mark, ...]
    lateness: Lateness

    @property
    def student(self) -> Student:
        return self.submission.student

    @property
    def earned(self) -> float:
        """The marks so far, before any late penalty."""
        return sum(mark.points or 0 for mark in self.marks)

    @property
    def penalty(self) -> float | None:
        """What lateness takes off, which is never more than was earned. None while it waits."""
        return self.lateness.penalty and min(self.lateness.penalty, self.earned)

    @property
    def total(self) -> float | None:
        """It leaves out answers that are still to be marked, and is None if the penalty waits."""
        return None if self.penalty is None else round(self.earned - self.penalty, 9)

    @property
    def final(self) -> float | None:
        """The total, once nothing waits."""
        return None if self.to_mark else self.total

    @property
    def marked_out_of(self) -> float:
        return sum(mark.exercise.points for mark in self.marks if mark.points is not None)

    @property
    def to_mark(self) -> int:
        return sum(mark.points is None for mark in self.marks)

    @property
    def flags(self) -> list[Flag]:
        if self.lateness is EXCUSED and self.submission.is_missing:
            return list(filter(None, [EXCUSED.flag]))
        flags = [*self.submission.flags, *filter(None, [self.lateness.flag])]
        if self.execution.stop:
            flags.append(Flag("stopped", self.execution.stop))
        for mark in self.marks:
            name, verdict = mark.exercise.id, mark.answer.verdict
            if mark.hand.doubt:
                flags.append(Flag(mark.hand.doubt, f"In {name}: {mark.hand.note}"))
            elif verdict.status == "unjudged" and not mark.by_hand:
                flags.append(Flag("unjudged", f"In {name}: {verdict.message}"))
        return flags

    @property
    def status(self) -> str:
        words = [flag.status for flag in self.flags] + ["to mark"] * bool(self.to_mark)
        return "; ".join(dict.fromkeys(words)) or "ok"


def grade_of(
    assignment: Assignment,
    submission: Submission,
    execution: Execution,
    edits: Sequence[Edit],
    rules: Rules,
) -> Grade:
    marks = []
    for exercise, answer in zip(
        assignment.exercises, answers_of(assignment, submission, execution), strict=True
    ):
        own = [edit for edit in edits if edit.exercise == exercise.id]
        hand = hand_mark(own, submission.digest, answer.fingerprint, exercise.points)
        credit = rules.credit.get((exercise.id, creditable(answer.verdict).lower()), 0)
        marks.append(Mark(exercise, answer, hand, credit))
    is_excused = submission.student.id in rules.excused
    late = EXCUSED if is_excused else lateness(rules.late, submission, assignment.points)
    return Grade(submission, execution, tuple(marks), late)
