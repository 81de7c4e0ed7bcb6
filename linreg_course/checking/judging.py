"""The checker's second half: judge a record, and try each kind of diagnosis in turn.

Only the exercise's own code runs here. The record may come from a sandbox, and is not trusted.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from linreg_course.checking import families, known, symptoms, variants
from linreg_course.checking.feedback import Feedback
from linreg_course.checking.trial import Trial, answer_key, listed
from linreg_course.exercises.book import Section, find_chapter
from linreg_course.exercises.model import PRACTICE_SEED, Exercise
from linreg_course.personal import DEFAULT_STUDENT

INVERSES = Section(find_chapter("06-normal-equation"), "Solve instead of inverting")
_FITS = ("solve", "lstsq", "inv", "pinv", "least_squares", "normal_equation", "ridge", "fit")
_MAX_DEPTH = 70  # NumPy's arrays have at most 64 dimensions


def judge(
    exercise: Exercise, calls: Any, seed: int = PRACTICE_SEED, student: str = DEFAULT_STUDENT
) -> Feedback:
    """Decide whether a recorded answer is right, and if it is not, say why.

    Parameters
    ----------
    exercise : Exercise
    calls : what `recording.record` returned for ``exercise.inputs(seed)``
    seed : int
    student : str
        Whose data a number was worked out from.

    Examples
    --------
    >>> from linreg_course import load_exercises
    >>> from linreg_course.checking.recording import record
    >>> exercise = load_exercises()["cost-function"]
    >>> calls = record(lambda X, y, theta: np.mean((X @ theta - y) ** 2), exercise.inputs(7))
    >>> judge(exercise, calls, seed=7).mistake
    'missing-half'
    """
    if not exercise.automatic:
        message = "A program cannot mark this one. Compare your answer with the rubric."
        return Feedback(exercise.id, "written", message)
    with exercise.surroundings():
        key = answer_key(exercise, seed, student if exercise.kind == "number" else DEFAULT_STUDENT)
        if not _is_record(calls, len(key.expected)):
            return Feedback(exercise.id, "error", "The record of this answer could not be read.")
        with np.errstate(all="ignore"):
            return _verdict(Trial(key, calls))


def _verdict(trial: Trial) -> Feedback:
    if (feedback := _first(trial, symptoms.not_an_attempt)) is not None:
        return feedback
    if not trial.failures and not trial.changed:
        return _passed(trial) if (feedback := known.lookalike(trial)) is None else feedback
    # The more that a diagnosis explains, and the more that it says, the earlier it comes.
    feedback = _first(
        trial,
        _unmended,
        known.own_mistake if trial.failures else symptoms.changed_argument,
        symptoms.changed_argument,
        symptoms.only_integers,
        symptoms.no_result,
        symptoms.wrong_labels,
        families.truncated,
        families.rounded,
        families.in_a_tuple,
        families.reshaped,
        symptoms.wrong_type,
        known.partial_mistake,
        families.related,
        symptoms.unused_argument,
        variants.one_slip,
        known.rounded_mistake,
        variants.stopped_early,
        _bug_disguised,
        symptoms.global_variable,
        known.mistake_but_for_one_case,
        families.nearly_right,
        symptoms.one_width_only,
        families.partly_right,
        symptoms.unexplained,
    )
    assert feedback is not None
    if trial.changed and feedback.mistake != "changed-argument":
        feedback.message += f" It also changes its argument {listed(trial.changed)}."
    return feedback


def _first(trial: Trial, *diagnoses: Any) -> Feedback | None:
    # A failing Feedback is false, so `or` would pass over it.
    return next((found for look in diagnoses if (found := look(trial)) is not None), None)


def _passed(trial: Trial) -> Feedback:
    """Full marks, and a remark if the method is one that the book warns of."""
    if not trial.key.inputs:
        return Feedback(trial.exercise.id, "passed", "That's it.")
    message, section = f"Right on all {len(trial.calls)} inputs.", None
    mine, theirs = ([call["library"] for call in c] for c in (trial.calls, trial.key.expected))
    rows = [max(shape[:1], default=0) for shape in trial.key.shapes]
    if _fits_for_each_row(mine, rows) and not _fits_for_each_row(theirs, rows):
        message += (
            " But you solve afresh for every row, which would take m times as long as it need on "
            "a large table. Can you get the same results from one fit?"
        )
        section = trial.exercise.section
    elif (
        trial.exercise.home.place >= INVERSES.home.place and _inverts(mine) and not _inverts(theirs)
    ):
        message += (
            " But you invert a square matrix. `inv` does needless work, and `pinv` can drop part "
            "of the answer in silence. For A⁻¹b, write `np.linalg.solve(A, b)`."
        )
        section = INVERSES
    return Feedback(trial.exercise.id, "passed", message, section=section)


def _fits_for_each_row(counts: list[dict[str, int]], rows: list[int]) -> bool:
    fits = [sum(count.get(name, 0) for name in _FITS) for count in counts]
    return max(rows) > 10 and all(made >= m for made, m in zip(fits, rows, strict=True))


def _inverts(counts: list[dict[str, int]]) -> bool:
    return all("inverse" in count for count in counts)


def _unmended(trial: Trial) -> Feedback | None:
    if trial.exercise.kind != "debug" or trial.differences(trial.key.starter):
        return None
    if not trial.failures and not any(call["changed"] for call in trial.key.starter):
        return None
    message = "This behaves just like the code you were given, so the bug is still there."
    example = trial.example(trial.failures[0]) if trial.failures else ""
    if (bug := known.own_mistake(trial)) is None:
        return trial.say("untouched", message, example)
    return trial.say("untouched", f"{message} {bug.message}", example, name=bug.mistake)


def _bug_disguised(trial: Trial) -> Feedback | None:
    """The faulty starter with one slip more: a change that missed the bug."""
    key, exercise = trial.key, trial.exercise
    if exercise.kind != "debug" or any(call["value"] is None for call in key.starter):
        return None
    faulty = answer_key(replace(exercise, solution=exercise.starter), key.seed, key.student)
    beside = Trial(faulty, trial.calls)
    looks = (families.rounded, families.reshaped, families.related, variants.one_slip)
    if not beside.only_integers_fail and _first(beside, *looks) is None:
        return None
    message = (
        "Your change alters the results, but they still have the starter's bug in them. Undo it, "
        "and print each step on a small input to find where the numbers first go wrong."
    )
    return trial.name("bug-still-there", message)


def _is_record(calls: Any, length: int) -> bool:
    if not isinstance(calls, list) or not calls or not all(map(_is_call, calls)):
        return False
    cut_short = calls[-1]["error"] == "OutOfTime" or calls[0]["error"] == "NotAFunction"
    return len(calls) == length or (len(calls) < length and cut_short)


def _is_call(call: Any) -> bool:
    match call:
        case {
            "value": value,
            "labels": labels,
            "error": str(),
            "message": str(),
            "line": str(),
            "nan_line": str(),
            "printed": bool(),
            "changed": list(changed),
            "unused": list(unused),
            "globals": list(names),
            "library": dict(counts),
            "forbidden": list(),
        }:
            numbers = [*changed, *unused, *counts.values()]
            return (
                all(isinstance(number, int) for number in numbers)
                and all(isinstance(name, str) for name in names)
                and _is_shallow(value)
                and _fits(labels, value)
            )
    return False


def _fits(labels: Any, value: Any, nested: bool = False) -> bool:
    """Whether the labels have the form that the recorder gives them, and the value's shape."""
    match labels, value:
        case {"rows": list(rows), "numbered": bool(), "columns": None | list() as names}, list():
            is_table = names is None or (
                all(isinstance(name, str) for name in names)
                and all(isinstance(row, list) and len(row) == len(names) for row in value)
            )
            return is_table and len(rows) == len(value) and _is_shallow(rows)
        case list(), list() if not nested and len(labels) == len(value):
            return all(_fits(*pair, nested=True) for pair in zip(labels, value, strict=True))
    return labels is None


def _is_shallow(value: Any, depth: int = 0) -> bool:
    if not isinstance(value, list):
        return True
    return depth < _MAX_DEPTH and all(_is_shallow(item, depth + 1) for item in value)
