"""A grade as Gradescope's results.json, which the student sees and can then submit again.

An answer is handed the grading inputs, and could pass them on in an error or a result. So no
verdict's message goes in: only the fixed sentences here, a mistake's name and a section's.
"""

from typing import Any

from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.assign.handout import points_text
from linreg_course.classroom.autograder import SET_ASIDE, SUBMISSION
from linreg_course.classroom.gradebook.marks import Grade, Mark

_SAYINGS = {
    "passed": "Right.",
    "untouched": "There is no answer yet, or it still behaves as the starter does.",
    "error": "Your code raised an error, or ran out of memory.",
    "timeout": "Your code ran too long, and was stopped.",
    "stopped": "Your code ran too long, took too much memory or crashed Python, and was stopped.",
    "no-return": "Your function returns nothing.",
    "shape": "The result has the wrong shape or type.",
    "nan": "The result holds NaN or infinity.",
    "forbidden": "It uses something that the exercise asks you to do without.",
}
_FOR_A_MARK_NOW = (
    " To have it marked at once, check that your id is right, that your answer is in a code cell "
    "under its heading, that it ends quickly, and that it imports only NumPy and linreg."
)
_AS_TEXT = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")


def results_of(assignment: Assignment, grade: Grade, ids: list[str]) -> dict[str, Any]:
    tests = []
    flags = [flag for flag in grade.submission.flags if flag.status != "missing"]
    lines = [flag.reason.replace(f"`{SUBMISSION}/", "`") for flag in flags]
    if grade.submission.notebook:
        tests = [_test(assignment, mark, n) for n, mark in enumerate(grade.marks, start=1)]
    else:
        lines.append(f"Nothing was graded. Upload your saved {assignment.name}.ipynb.")
    if any(flag.status in ("wrong id", "no id") for flag in flags) and ids:
        lines.append(f"Type {' or '.join(ids)} as your id, run every cell, and submit again.")

    unscored = [m for m, test in zip(grade.marks, tests, strict=False) if "score" not in test]
    if waiting := sum(mark.exercise.points for mark in unscored):
        lines.append(f"This score leaves out {points_text(waiting)}, for a person to mark.")
    # The notebook's cells all run before any answer is given a grading input.
    if grade.execution.problems:
        lines.append("\n".join(["These lines failed:", *grade.execution.problems]))
    return {
        "score": sum(test.get("score", 0) for test in tests),
        "output": "\n\n".join(lines),
        "tests": tests,
        "stdout_visibility": "hidden",
        **_AS_TEXT,
    }


def _test(assignment: Assignment, mark: Mark, number: int) -> dict[str, Any]:
    """An answer that waits has no score at all, so that nobody takes it for a 0."""
    exercise, worth = mark.exercise, points_text(mark.exercise.points)
    test = {"number": str(number), "name": exercise.title}
    if not exercise.automatic:
        blank = " Nothing is under its heading." * (mark.points == 0)
        return test | {"output": f"A person marks this, out of {worth}.{blank}"}
    if mark.points is None:
        output = f"The autograder could not judge this, so a person will, out of {worth}."
        output += "" if exercise.needs else _FOR_A_MARK_NOW
        return test | {"name": f"{SET_ASIDE}: {exercise.title}", "output": output}

    lines = [_SAYINGS.get(mark.answer.verdict.status, "The result is wrong.")]
    if mark.mistake:
        lines.append(f"The mistake looks like: {mark.mistake.replace('-', ' ')}.")
    if mark.lost and (section := mark.reading):
        link = (
            f": {assignment.book_url}/{section.page}"
            if assignment.book_url and section.page
            else "."
        )
        lines.append(f"See {section}{link}")
    return test | {"score": mark.points, "max_score": exercise.points, "output": "\n".join(lines)}
