"""A student's marks: from the verdicts, the written answers and the hand marks."""

from collections.abc import Sequence
from dataclasses import dataclass

from linreg_course.classroom.assign.assignment import Assignment, SetExercise
from linreg_course.classroom.execute.verdicts import Execution
from linreg_course.classroom.gradebook.answers import Answer, answers_of
from linreg_course.classroom.gradebook.by_hand.hand_marks import HandMark, hand_mark
from linreg_course.classroom.gradebook.record import Edit
from linreg_course.classroom.intake.people import Student
from linreg_course.classroom.intake.submissions import Flag, Submission
from linreg_course.exercises.book import Section


@dataclass(frozen=True, slots=True)
class Mark:
    exercise: SetExercise
    answer: Answer
    hand: HandMark

    @property
    def automatic(self) -> float | None:
        """The grader's own mark, if it has one."""
        if self.answer.verdict.status in ("written", "unjudged", "not graded"):
            return None
        return self.exercise.points if self.answer.passed else 0

    @property
    def by_hand(self) -> bool:
        return self.hand.points is not None

    @property
    def points(self) -> float | None:
        """None while it waits for a person."""
        return self.hand.points if self.by_hand or self.hand.doubt else self.automatic

    @property
    def lost(self) -> float:
        return 0 if self.points is None else self.exercise.points - self.points

    @property
    def mistake(self) -> str | None:
        """The mistake that cost marks. One that a person overruled is none."""
        return self.answer.verdict.mistake if self.lost else None

    @property
    def reading(self) -> Section | None:
        return self.answer.verdict.section or self.exercise.section


@dataclass(frozen=True)
class Grade:
    """One row of the grades."""

    submission: Submission
    execution: Execution
    marks: tuple[Mark, ...]

    @property
    def student(self) -> Student:
        return self.submission.student

    @property
    def total(self) -> float:
        return sum(mark.points or 0 for mark in self.marks)

    @property
    def marked_out_of(self) -> float:
        return sum(mark.exercise.points for mark in self.marks if mark.points is not None)

    @property
    def to_mark(self) -> int:
        return sum(mark.points is None for mark in self.marks)

    @property
    def flags(self) -> list[Flag]:
        flags = list(self.submission.flags)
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
    assignment: Assignment, submission: Submission, execution: Execution, edits: Sequence[Edit]
) -> Grade:
    marks = []
    for exercise, answer in zip(
        assignment.exercises, answers_of(assignment, submission, execution), strict=True
    ):
        own = [edit for edit in edits if edit.exercise == exercise.id]
        hand = hand_mark(own, submission.digest, answer.fingerprint, exercise.points)
        marks.append(Mark(exercise, answer, hand))
    return Grade(submission, execution, tuple(marks))
