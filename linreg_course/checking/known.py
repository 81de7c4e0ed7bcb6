"""The mistakes that an exercise lists for itself, recognised by what they do."""

from collections.abc import Callable
from typing import Any

from linreg_course.checking.comparing import (
    BLANK,
    EXACT_FIGURES,
    agrees,
    figures,
    has_blank,
)
from linreg_course.checking.feedback import Feedback
from linreg_course.checking.recording import Call
from linreg_course.checking.trial import Trial
from linreg_course.exercises.model import Mistake


def lookalike(trial: Trial) -> Feedback | None:
    """A mistake that lands within the tolerance on this learner's data, given away by its digits.

    Files of format 1 are exempt, because marks have been given without this rule.
    """
    value, expected = trial.values[0], trial.expected[0]
    if trial.exercise.format < 2 or trial.key.inputs or agrees(value, expected):
        return None
    return _named(trial, _digit_for_digit(trial)[:1])


def own_mistake(trial: Trial) -> Feedback | None:
    """The one mistake that does what the answer does. A long number must have its very digits."""
    fits, value = _within_tolerance(trial), trial.values[0]
    if not trial.key.inputs and not _fills(value, value, _is_short):
        exact = _digit_for_digit(trial)
        fits = [mistake for mistake in fits if mistake in exact]
    return _named(trial, fits or _singular_too(trial))


def rounded_mistake(trial: Trial) -> Feedback | None:
    """The one mistake that a long number is near to, as when it comes from rounded ones."""
    return None if trial.key.inputs else _named(trial, _within_tolerance(trial))


def mistake_but_for_one_case(trial: Trial) -> Feedback | None:
    """The one mistake that gives the answer's wrong results on all inputs but one.

    On that one, such as a table that it makes singular, rounding may decide what it gives.
    """
    wrong = set(trial.failures) & set(trial.cases)
    odd = [(m, set(trial.differences(calls)) & set(trial.cases)) for m, calls in trial.key.mistakes]
    fits = [mistake for mistake, cases in odd if len(cases) == 1 and cases < wrong]
    return _named(trial, fits) if len(wrong) > 3 else None


def partial_mistake(trial: Trial) -> Feedback | None:
    """The first mistake with `...` in its example whose other entries are the answer's."""
    if trial.key.inputs:
        return None
    patterns = [(m, call["value"]) for m, (call,) in trial.key.mistakes if has_blank(call["value"])]
    for equal in (agrees, trial.close):
        for mistake, pattern in patterns:
            if _fills(trial.values[0], pattern, equal):
                return _named(trial, [mistake])
    return None


def _within_tolerance(trial: Trial) -> list[Mistake]:
    mistakes = trial.key.mistakes
    return [m for m, calls in mistakes if set(trial.differences(calls)).isdisjoint(trial.cases)]


def _singular_too(trial: Trial) -> list[Mistake]:
    """The mistakes that meet a singular matrix as the answer does.

    Rounding decides whether that raises or gives nonsense, and a sandbox may round otherwise.
    So the nonsense need only be of a shape that one of the mistake's examples gives.
    """

    def fits(mistake: Mistake, case: int) -> bool:
        mine, theirs = trial.calls[case], (c[case] for m, c in trial.key.mistakes if m is mistake)
        alike = (
            _shape(mine["value"]) == _shape(call["value"]) for call in theirs if not call["error"]
        )
        return _is_singular(mine) or (not mine["error"] and any(alike))

    if not any(map(_is_singular, trial.calls)) or set(trial.cases) - set(trial.failures):
        return []
    singular = (mistake for mistake, calls in trial.key.mistakes if any(map(_is_singular, calls)))
    return [mistake for mistake in singular if all(fits(mistake, case) for case in trial.cases)]


def _is_singular(call: Call) -> bool:
    return (call["error"], call["message"]) == ("LinAlgError", "Singular matrix")


def _shape(value: Any) -> tuple[int, ...]:
    return (len(value), *_shape(value[0])) if isinstance(value, list) and value else ()


def _digit_for_digit(trial: Trial) -> list[Mistake]:
    """The mistakes whose values the answer repeats, to more figures than chance would give."""
    value, expected = trial.values[0], trial.expected[0]
    if trial.key.inputs or _fills(value, value, _is_short):
        return []
    return [
        mistake
        for mistake, (call,) in trial.key.mistakes
        if _fills(value, call["value"], agrees)
        and not _fills(value, call["value"], _is_short)
        and not _fills(expected, call["value"], agrees)
    ]


def _is_short(entry: Any, _: Any) -> bool:
    return figures(entry) < EXACT_FIGURES


def _fills(value: Any, pattern: Any, equal: Callable[[Any, Any], bool]) -> bool:
    if not (isinstance(pattern, list) and isinstance(value, list)):
        return pattern == BLANK or equal(value, pattern)
    pairs = zip(value, pattern, strict=False)
    return len(value) == len(pattern) and all(_fills(*pair, equal) for pair in pairs)


def _named(trial: Trial, fits: list[Mistake]) -> Feedback | None:
    if len({mistake.name for mistake in fits}) != 1:
        return None
    line = next((call["line"] for call in trial.calls if call["error"]), "")
    return trial.name(fits[0].name, fits[0].message, fits[0].section, line)
