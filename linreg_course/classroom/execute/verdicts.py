"""One notebook's verdicts. A failure whose cause may not be the student's is left to a person."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from linreg_course.classroom import limits
from linreg_course.classroom.assign.assignment import Assignment, SetExercise
from linreg_course.classroom.assign.cells import NotebookCell
from linreg_course.classroom.execute.doubts import Doubt, doubts, doubts_of_a_pass, own_failures
from linreg_course.classroom.execute.runner import Attempt, NotebookRun
from linreg_course.classroom.execute.session import Session
from linreg_course.classroom.intake.notebooks import is_work, may_set
from linreg_course.classroom.intake.submissions import PersonalData
from linreg_course.exercises.book import Section

_MOST_PROBLEMS = 20
_MOST_DETAIL = 4_000


@dataclass(frozen=True, slots=True)
class Verdict:
    """The checker's `Feedback` on an answer, and the answer's code.

    The status may also be "stopped", or "unjudged" for an answer that a person must mark. Then
    `lacks` names the package that the portable sandbox was missing, if that is the reason, and
    `details` are for the marker alone.
    """

    status: str
    message: str = ""
    code: str = ""
    mistake: str | None = None
    section: Section | None = None
    details: str = ""
    lacks: str = ""


@dataclass(frozen=True, slots=True)
class Execution:
    """All that running a notebook showed.

    Attributes
    ----------
    problems
        What went wrong in cells, whether or not it cost a mark.
    stop
        The first limit that was met, if any.
    """

    verdicts: dict[str, Verdict]
    problems: tuple[str, ...] = ()
    stop: str = ""


def execute(
    assignment: Assignment, cells: Sequence[NotebookCell], data: PersonalData, session: Session
) -> Execution:
    run = NotebookRun(assignment, cells, data.id, session)
    verdicts = {}
    for exercise in filter(lambda exercise: exercise.automatic, assignment.exercises):
        attempt = run.attempt(exercise)
        verdict = _judge(exercise, attempt, data.id)
        doubt, reason = Doubt(""), ""
        if attempt and verdict.status == "passed":
            doubt = next(doubts_of_a_pass(attempt, run), doubt)
            reason = doubt.reason and f"{doubt.reason} Without that line, the answer is right."
        elif verdict.status != "unjudged":
            doubt = next(doubts(exercise, attempt, run), doubt)
            reason = _misplaced(exercise, attempt, cells) or doubt.reason
            reason = reason or _other_data(exercise, attempt, data)
        if reason:
            own = [cell for cell in cells if cell.exercise == exercise.id and is_work(cell)]
            shown = "\n\n".join(cell.source for cell in own)[: limits.SHOWN_CHARACTERS]
            verdict = Verdict("unjudged", reason, shown or verdict.code, lacks=doubt.lacks)
            verdict = replace(verdict, details=_right_value(exercise, data))
        verdicts[exercise.id] = verdict

    failed = list(own_failures(run))
    problems = [statement.explain() for statement in failed[:_MOST_PROBLEMS]]
    if len(failed) > _MOST_PROBLEMS:
        problems.append(f"There were {len(failed) - _MOST_PROBLEMS} more.")
    stops = [
        f"In {n}: {v.message}" for n, v in verdicts.items() if v.status in ("stopped", "timeout")
    ]
    stops += [statement.explain() for statement in run.statements if statement.stopped]
    return Execution(verdicts, tuple(problems), stops[0] if stops else "")


def _judge(exercise: SetExercise, attempt: Attempt | None, data_id: str) -> Verdict:
    if attempt is None:
        message = f"No answer was found: none of your own code sets `{exercise.answer_name}`."
        return Verdict("untouched", message)
    if attempt.problem:
        return Verdict("stopped" if attempt.stopped else "error", attempt.problem, attempt.code)
    try:
        feedback = exercise.judge(attempt.calls, data_id)
    except Exception as error:  # a solution that fails on one student's data must not stop the rest
        reason = f"The exercise's own code failed ({type(error).__name__}: {error})."
        return Verdict("unjudged", reason, attempt.code)
    message, details = (
        text[:_MOST_DETAIL].encode(errors="replace").decode()
        for text in (feedback.message, feedback.details)
    )
    verdict = Verdict(feedback.status, message, attempt.code)
    return replace(verdict, mistake=feedback.mistake, section=feedback.section, details=details)


def _right_value(exercise: SetExercise, data: PersonalData) -> str:
    """For the marker, who cannot tell it from the solution's code."""
    if exercise.kind == "number" and data.known:
        with suppress(Exception):  # the exercise's own code may fail, as in `_judge`
            return f"For the data of {data.id}, the answer is {exercise.right_value(data.id)}"
    return ""


def _misplaced(
    exercise: SetExercise, attempt: Attempt | None, cells: Sequence[NotebookCell]
) -> str:
    name, under = exercise.answer_name, [cell for cell in cells if cell.exercise == exercise.id]
    own = list(filter(is_work, under))
    if attempt is None and not under:
        return "The exercise is not in this notebook, which may be the wrong one."
    for cell in own:
        if cell.type != "code" and (cell.role == "answer" or may_set(name, cell.source)):
            return f"Cell {cell.number} is a text cell, so the answer in it was not run."
    if attempt is None and own:
        return f"Something is written under the heading, but no code sets `{name}`."
    return ""


def _other_data(exercise: SetExercise, attempt: Attempt | None, data: PersonalData) -> str:
    if exercise.kind != "number" or attempt is None or attempt.problem:
        return ""
    if not data.known:
        return "No id was typed, so the data that this number came from is not known."
    for rival in data.rivals:
        if _judge(exercise, attempt, rival).status == "passed":
            return f"It is right for the data of `{rival}`, but not for that of `{data.id}`."
    return ""
