"""`check`: both halves of the checker in one call, for a learner's own notebook or terminal."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from linreg_course.checking.feedback import Feedback
from linreg_course.checking.judging import judge
from linreg_course.checking.recording import record
from linreg_course.exercises import first_edition
from linreg_course.exercises.catalogue import bank, find_exercise, load_exercises
from linreg_course.personal import DEFAULT_STUDENT


def check(
    exercise_id: str, answer: Any, student: str = DEFAULT_STUDENT, folder: str | Path | None = None
) -> Feedback:
    """Check an answer, show the feedback, and return it.

    Parameters
    ----------
    exercise_id : str
        The id that the exercise's page gives, such as ``"gradient"``.
    answer : function or value
    student : str
        The name that your data was drawn from, for an exercise that uses your own data.
    folder : path, optional
        Where to find private exercises.

    Returns
    -------
    Feedback
        With ``.passed``, and ``.mistake``: a short name, or None.

    Examples
    --------
    >>> feedback = check("gradient", lambda X, y, theta: X.T @ (X @ theta - y) / len(y))
    ✓ Passed: gradient. Right on all 5 inputs.
    >>> feedback.passed
    True
    """
    # A notebook may be older than the edition, so exercises that are now left out count too.
    exercises = {e.id: e for e in bank()} | (load_exercises(folder) if folder else {})
    exercise = find_exercise(exercise_id, exercises)
    with exercise.surroundings() if exercise.automatic else nullcontext():
        calls = record(answer, exercise.inputs(), exercise.forbid)
    feedback = judge(exercise, calls, student=student)
    if not feedback.passed and exercise.id in first_edition.GIVEN:
        as_first_set = replace(exercise, given=first_edition.GIVEN[exercise.id])
        if (earlier := judge(as_first_set, calls, student=student)).passed:
            feedback = earlier
    feedback.show()
    return feedback
