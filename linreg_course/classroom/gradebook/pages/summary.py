"""How the class did: the numbers behind the report."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from linreg_course.classroom.gradebook.marks import Grade, Mark
from linreg_course.classroom.gradebook.rules.credit import creditable
from linreg_course.exercises.model import Exercise

OUTCOMES = (
    "Full marks",
    "Named mistake",
    "Wrong or partly right",
    "Did not run",
    "No answer",
    "To mark",
)


def outcome(mark: Mark) -> str:
    full, named, wrong, broken, blank, waiting = OUTCOMES
    if not mark.lost:
        return waiting if mark.points is None else full
    if mark.mistake:
        return named
    if mark.points:
        return wrong
    if mark.answer.verdict.status in ("error", "stopped", "timeout"):
        return broken
    return wrong if mark.answer.text else blank


@dataclass(frozen=True)
class Loss:
    """Marks that have something in common: an exercise, a mistake or a section of the book."""

    marks: Sequence[Mark]
    students: int

    @property
    def lost(self) -> float:
        return sum(mark.lost for mark in self.marks)

    @property
    def exercise(self) -> Exercise:
        return self.marks[0].exercise

    @property
    def rule(self) -> str:
        """For a mistake, the start of the line of rules.txt that would give credit for it."""
        names = filter(None, (creditable(mark.answer.verdict) for mark in self.marks))
        return next((f"{self.exercise.id}: {name}" for name in names), "")

    @property
    def credit(self) -> float:
        return max(mark.credit for mark in self.marks)

    @property
    def mean(self) -> float | None:
        decided = [mark.points for mark in self.marks if mark.points is not None]
        return statistics.fmean(decided) if decided else None

    @property
    def outcomes(self) -> Counter[str]:
        return Counter(map(outcome, self.marks))


def need_help(grades: Sequence[Grade]) -> list[Grade]:
    """Those who have less than half of what has been marked so far, the lowest first."""
    low = [g for g in grades if g.submission.notebook and g.earned < g.marked_out_of / 2]
    return sorted(low, key=lambda grade: grade.earned / grade.marked_out_of)


class ClassSummary:
    """Counts over the students whose notebooks could be graded. Lists are by marks lost."""

    def __init__(self, grades: Sequence[Grade]) -> None:
        self.graded = [grade for grade in grades if grade.submission.notebook]
        self.totals = [grade.earned for grade in self.graded]
        self.median = statistics.median(self.totals) if self.totals else None
        self.exercises = self._ranked(lambda mark: mark.exercise.id)
        self.mistakes = self._ranked(lambda mark: mark.mistake and (mark.exercise.id, mark.mistake))
        self.sections = self._ranked(
            lambda mark: mark.lost and (mark.reading or mark.exercise.home)
        )
        self.need_help = need_help(grades)

    def _ranked(self, key: Callable[[Mark], Hashable]) -> list[Loss]:
        marks, students = defaultdict(list), defaultdict(set)
        for grade in self.graded:
            for mark in filter(key, grade.marks):
                marks[key(mark)].append(mark)
                students[key(mark)].add(grade.student.id)
        losses = [Loss(marks[common], len(students[common])) for common in marks]
        return sorted(losses, key=lambda loss: -loss.lost)
