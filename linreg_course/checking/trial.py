"""The answer key, and one learner's record laid beside it."""

import inspect
import io
import textwrap
from contextlib import redirect_stdout
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from linreg_course.checking.comparing import as_array, figures, same, show, table_fault
from linreg_course.checking.feedback import Feedback
from linreg_course.checking.recording import TIME_LIMIT, Call, Inputs, record
from linreg_course.exercises.book import Section, find_chapter, in_words
from linreg_course.exercises.model import Exercise, Mistake

ARRAYS = Section(find_chapter("refresher"), "Arrays and shapes")


class AnswerKey:
    """What the solution, the starter and each known mistake do on one set of inputs."""

    def __init__(self, exercise: Exercise, seed: int, student: str) -> None:
        self.exercise, self.seed, self.student = exercise, seed, student
        self.inputs = exercise.inputs(seed)
        self.solution = exercise.answer_from(exercise.solution, student)
        self.names = list(inspect.signature(self.solution).parameters) if self.inputs else []
        self.expected = record_quietly(self.solution, self.inputs, np.inf)
        if not self.expected:
            raise ValueError(f"The exercise {exercise.id!r} has no cases.")
        for call in self.expected:
            if call["error"] or call["value"] is None:
                cause = f"{call['error']}: {call['message']}" if call["error"] else "it gives None"
                raise ValueError(f"The solution of {exercise.id!r} does not work ({cause}).")

    def _record(self, code: str) -> list[Call]:
        return record_quietly(self.exercise.answer_from(code, self.student), self.inputs)

    @cached_property
    def starter(self) -> list[Call]:
        return self._record(self.exercise.starter)

    @cached_property
    def mistakes(self) -> list[tuple[Mistake, list[Call]]]:
        return [(m, self._record(code)) for m in self.exercise.mistakes for code in m.examples]

    @cached_property
    def integer_twins(self) -> set[int]:
        """The cases that repeat the one before them in integers."""
        inputs = self.inputs or []
        return {i for i in range(1, len(inputs)) if _is_twin(inputs[i - 1], inputs[i])}

    @cached_property
    def given(self) -> dict[str, Any]:
        """The variables that the learner's code can count on."""
        return self.exercise.execute("", self.student)

    @cached_property
    def shapes(self) -> list[tuple[int, ...]]:
        """Each case's table: its first array, or the longest array in a value's given code."""
        if self.inputs:
            return [next(iter(_shapes(arguments)), ()) for arguments in self.inputs]
        return [max(_shapes(self.given.values()), default=())]


answer_key = lru_cache(maxsize=128)(AnswerKey)


class Trial:
    """One record beside the answer key.

    Attributes
    ----------
    failures
        The cases that came out wrong.
    cases
        The cases that a diagnosis must explain. Integer twins are left out when others fail too,
        so that a second fault there cannot hide the first.
    values, expected
        The learner's results for those cases, and the solution's.
    changed
        The names of the arguments that the answer wrote into.
    """

    def __init__(self, key: AnswerKey, calls: list[Call]) -> None:
        self.key, self.exercise, self.calls = key, key.exercise, calls
        # The margin is for rounding along the way, and not for an answer cut to two figures.
        self.margin = key.exercise.margin if figures(calls[0]["value"]) > 2 else 0
        self.failures = self.differences(key.expected)
        self.only_integers_fail = set(self.failures) <= key.integer_twins
        ignored = set() if self.only_integers_fail else key.integer_twins
        self.cases = [i for i in range(len(calls)) if i not in ignored]
        self.values = [calls[i]["value"] for i in self.cases]
        self.expected = [key.expected[i]["value"] for i in self.cases]
        positions = {position for call in calls for position in call["changed"]}
        self.changed = [name for i, name in enumerate(key.names) if i in positions]

    @property
    def first_failure(self) -> int:
        return next(i for i in self.failures if i in self.cases)

    @property
    def subject(self) -> str:
        return "Your result" if self.key.inputs else "Your answer"

    def close(self, value: Any, expected: Any) -> bool:
        """Whether two values count as equal in this exercise."""
        return same(value, expected, self.exercise.tolerance, self.margin)

    def differences(self, other: list[Call]) -> list[int]:
        """The cases in which this record and another came out differently."""
        return [
            i
            for i, (mine, theirs) in enumerate(zip(self.calls, other, strict=False))
            if (mine["error"], mine["message"]) != (theirs["error"], theirs["message"])
            or self.fault(mine, theirs)
        ]

    def fault(self, mine: Call, theirs: Call) -> tuple[str, str] | None:
        """How one result differs from another. Format 1 marks a table by its values alone."""
        wanted = theirs["labels"] if self.exercise.format > 1 else None
        return table_fault(mine["value"], mine["labels"], theirs["value"], wanted, self.close)

    def say(self, status: str, message: str, *details: str, name: str | None = None) -> Feedback:
        shown = "\n".join(filter(None, details))
        return Feedback(self.exercise.id, status, message, name, self.exercise.section, shown)

    def name(
        self, name: str, message: str, section: Section | None = None, details: str = ""
    ) -> Feedback:
        place = section or self.exercise.section
        return Feedback(self.exercise.id, "mistake", message, name, place, details)

    def input(self, case: int) -> str:
        arguments = self.key.inputs[case] if self.key.inputs else ()
        pairs = zip(self.key.names, arguments, strict=False)
        return "\n".join(_labelled(f"{name} = ", show(value)) for name, value in pairs)

    def example(self, case: int) -> str:
        call = self.calls[case]
        got = f"{call['error']}: {call['message']}\n{call['line']}" if call["error"] else ""
        right = self.key.expected[case]
        # With no table in the solution's result, there may be no pandas here to show one.
        expected = _labelled("expected: ", _shown(right["value"], right["labels"]))
        yours = _labelled(
            "yours:    ", got or _shown(call["value"], right["labels"] and call["labels"])
        )
        return f"{self.input(case)}\n{expected}\n{yours}"


def record_quietly(answer: Any, inputs: Inputs | None, seconds: float = TIME_LIMIT) -> list[Call]:
    """Record the exercise's own code, whose printing is not for the learner."""
    with redirect_stdout(io.StringIO()):
        return record(answer, inputs, time_limit=seconds)


def listed(names: list[str]) -> str:
    return in_words([f"`{name}`" for name in names])


def _shown(value: Any, labels: Any) -> str:
    if isinstance(labels, list):
        return "\n".join(map(_shown, value[:6], labels))
    if labels:
        from linreg_course import frames

        value = frames.table(value, labels)
    return show(value)


def _labelled(label: str, text: str) -> str:
    return label + textwrap.indent(text, " " * len(label))[len(label) :]


def is_table(value: Any) -> bool:
    """Whether it is an array, a DataFrame or a Series."""
    return isinstance(value, np.ndarray) or (hasattr(value, "iloc") and not callable(value))


def _shapes(values: Any) -> list[tuple[int, ...]]:
    return [value.shape for value in values if is_table(value) and value.ndim]


def _is_twin(floats: tuple[Any, ...], integers: tuple[Any, ...]) -> bool:
    pairs = [(as_array(a), as_array(b)) for a, b in zip(floats, integers, strict=False)]
    arrays = [(a, b) for a, b in pairs if a is not None and b is not None]
    return (
        len(arrays) == len(floats) == len(integers)
        and all(np.array_equal(a, b) for a, b in arrays)
        and any((a.dtype.kind, b.dtype.kind) == ("f", "i") for a, b in arrays)
    )
