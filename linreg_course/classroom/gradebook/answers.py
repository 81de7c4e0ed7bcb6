"""What a student gave for each exercise: code with its verdict, or text and pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from linreg_course.classroom import limits
from linreg_course.classroom.assign.assignment import Assignment, SetExercise
from linreg_course.classroom.assign.cells import NotebookCell
from linreg_course.classroom.execute.verdicts import Execution, Verdict
from linreg_course.classroom.intake.notebooks import is_work
from linreg_course.classroom.intake.submissions import Submission
from linreg_course.classroom.stored import digest


@dataclass(frozen=True, slots=True)
class Answer:
    """What a student gave for an exercise, and what the grader made of it."""

    verdict: Verdict
    text: str = ""
    pictures: tuple[str, ...] = ()

    @property
    def fingerprint(self) -> str:
        """Code that starts to pass is a new answer, though it may be a helper that changed."""
        return digest("".join([self.text, *self.pictures, "passed" * self.passed]))

    @property
    def passed(self) -> bool:
        return self.verdict.status == "passed"


def answers_of(
    assignment: Assignment, submission: Submission, execution: Execution
) -> Iterator[Answer]:
    written = {exercise.id for exercise in assignment.exercises if not exercise.automatic}
    for exercise in assignment.exercises:
        if not submission.notebook:
            answer = Answer(Verdict("absent" if submission.is_missing else "not graded"))
        elif exercise.automatic:
            verdict = execution.verdicts[exercise.id]
            answer = Answer(verdict, verdict.code)
        else:
            answer = _written(exercise, submission.notebook.cells, written, bool(submission.extras))
        if not answer.passed and (files := submission.also_answered_in(exercise.id)):
            reason = f"Nothing is under its heading here, but there is an answer in {files}."
            answer = replace(answer, verdict=Verdict("unjudged", reason))
        yield answer


def _written(
    exercise: SetExercise, cells: Sequence[NotebookCell], written: set[str], extras: bool
) -> Answer:
    work = list(filter(is_work, cells))
    if own := [cell for cell in work if cell.exercise == exercise.id]:
        return _prose(Verdict("written"), own)

    elsewhere = [c for c in work if c.type != "code" and c.exercise not in written]
    if not any(cell.exercise == exercise.id for cell in cells):
        # Without its heading, the answer falls under the one above.
        texts = [cell for cell in work if cell.type != "code"]
        return _prose(Verdict("unjudged", "Its heading is gone from the notebook."), texts)
    if elsewhere or extras:
        place = "text elsewhere in the notebook" if elsewhere else "another file"
        reason = f"Nothing is written under its heading, but there is {place}."
        return _prose(Verdict("unjudged", reason), elsewhere)
    return Answer(Verdict("untouched", "Nothing is written under its heading."))


def _prose(verdict: Verdict, cells: Sequence[NotebookCell]) -> Answer:
    text = "\n\n".join(cell.source.strip() for cell in cells)
    if len(text) > limits.SHOWN_CHARACTERS:
        text = f"{text[: limits.SHOWN_CHARACTERS]}\n[The rest is in the notebook.]"
    return Answer(verdict, text, tuple(picture for cell in cells for picture in cell.pictures))
