"""What a student gave for each exercise: code with its verdict, or text, pictures and plots."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from linreg_course.classroom import limits
from linreg_course.classroom.assign.assignment import Assignment, SetExercise
from linreg_course.classroom.assign.cells import NotebookCell
from linreg_course.classroom.execute.verdicts import Execution, Verdict
from linreg_course.classroom.intake.notebooks import Notebook, Output, is_work
from linreg_course.classroom.intake.submissions import Submission
from linreg_course.classroom.stored import digest

_FUNCTION = re.compile(r"^def +(\w+)\(([^()]*)\)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Part:
    """One cell of an answer that a person marks. Only code has an output."""

    cell: NotebookCell
    output: Output | None

    @property
    def pictures(self) -> tuple[str, ...]:
        return self.output.plots if self.output else self.cell.pictures


@dataclass(frozen=True, slots=True)
class Answer:
    """What a student gave for an exercise, and what the grader made of it.

    Attributes
    ----------
    parts
        Empty if the exercise is automatic, and `text` is its code.
    setting
        Fingerprints of what a marker sees besides the text, for `is_same_answer`.
    """

    verdict: Verdict
    text: str = ""
    parts: tuple[Part, ...] = ()
    setting: tuple[str, ...] = ()

    @property
    def pictures(self) -> tuple[str, ...]:
        """The fingerprints of its pasted pictures and its plots."""
        return tuple(picture for part in self.parts for picture in part.pictures)

    @property
    def fingerprint(self) -> str:
        """Code that starts to pass is a new answer, though it may be a helper that changed."""
        pasted = [picture for part in self.parts for picture in part.cell.pictures]
        own = digest("".join([self.text, *pasted, "passed" * self.passed]))
        return "/".join([own, *self.setting])

    @property
    def passed(self) -> bool:
        return self.verdict.status == "passed"


def is_same_answer(old: tuple[str, str], new: tuple[str, str]) -> bool:
    """Whether a mark for one holds for the other. Each is a notebook's and an answer's fingerprint.

    The same code may draw a slightly different plot each time, so a plot has changed only if some
    code has too. Fingerprints that were stored before they had a setting are judged without it.
    """
    (old_text, *old_setting), (text, *setting) = old[1].split("/"), new[1].split("/")
    is_same_text = old_text == text or (bool(new[0]) and old[0] == new[0])
    match old_setting, setting:
        case [old_files, old_plots, old_code], [files, plots, code]:
            return is_same_text and old_files == files and (old_plots == plots or old_code == code)
    return is_same_text


def answers_of(
    assignment: Assignment, submission: Submission, execution: Execution
) -> Iterator[Answer]:
    for exercise in assignment.exercises:
        if not (notebook := submission.notebook):
            answer = Answer(Verdict("absent" if submission.is_missing else "not graded"))
        elif exercise.automatic:
            verdict = execution.verdicts[exercise.id]
            if verdict.status == "untouched" and exercise.wants_function:
                verdict = _renamed(exercise, assignment, notebook, execution) or verdict
            answer = Answer(verdict, verdict.code)
        else:
            answer = _written(exercise, assignment, notebook, bool(submission.extras))
            answer = replace(answer, setting=_setting(answer, submission, notebook))
        if not answer.passed and (files := submission.also_answered_in(exercise.id)):
            reason = f"Nothing is under its heading here, but there is an answer in {files}."
            answer = replace(answer, verdict=Verdict("unjudged", reason))
        yield answer


def _renamed(
    exercise: SetExercise, assignment: Assignment, notebook: Notebook, execution: Execution
) -> Verdict | None:
    """A missing answer may be a function with as many parameters, which no other answer uses."""
    handed_out = "\n".join(cell.source for cell in assignment.handout if cell.type == "code")
    known = {name: _count(parameters) for name, parameters in _FUNCTION.findall(handed_out)}
    answers = _FUNCTION.sub("", "\n".join(found.code for found in execution.verdicts.values()))
    used = {*known, *re.findall(r"\w+", answers)}
    for cell in filter(is_work, notebook.cells):
        for name, parameters in _FUNCTION.findall(cell.source):
            if name not in used and _count(parameters) == known.get(exercise.answer_name):
                reason = (
                    f"No code sets `{exercise.answer_name}`, but `{name[:100]}`, "
                    f"in cell {cell.number}, may be the answer under another name."
                )
                return Verdict("unjudged", reason, cell.source[: limits.SHOWN_CHARACTERS])
    return None


def _count(parameters: str) -> int:
    return sum(bool(parameter.strip()) for parameter in parameters.split(","))


def _written(
    exercise: SetExercise, assignment: Assignment, notebook: Notebook, extras: bool
) -> Answer:
    def draws(cell: NotebookCell) -> bool:
        return cell.number in notebook.outputs and bool(notebook.outputs[cell.number].plots)

    under = [cell for cell in notebook.cells if cell.exercise == exercise.id]
    if any(map(is_work, under)):
        own = [cell for cell in under if is_work(cell) or (cell.role == "answer" and draws(cell))]
        return _from_cells(Verdict("written"), own, notebook)

    homes = {(cell.exercise, cell.role, cell.type) for cell in assignment.handout}
    wants_plot = (exercise.id, "answer", "code") in homes
    work = filter(is_work, notebook.cells)
    maybe = [cell for cell in work if cell.type != "code" or (wants_plot and draws(cell))]
    if not under:  # without its heading, the answer falls under the one above
        reason = "Its heading is gone from the notebook."
        return _from_cells(Verdict("unjudged", reason), maybe, notebook)
    written = {exercise.id for exercise in assignment.exercises if not exercise.automatic}
    elsewhere = [cell for cell in maybe if cell.exercise not in written]
    if elsewhere or extras:
        found = "a plot" if any(map(draws, elsewhere)) else "text"
        place = f"{found} elsewhere in the notebook" if elsewhere else "another file"
        reason = f"Nothing is written under its heading, but there is {place}."
        return _from_cells(Verdict("unjudged", reason), elsewhere, notebook)
    return Answer(Verdict("untouched", "Nothing is written under its heading."))


def _from_cells(verdict: Verdict, cells: Sequence[NotebookCell], notebook: Notebook) -> Answer:
    text = "\n\n".join(cell.source.strip() for cell in cells)
    if len(text) > limits.SHOWN_CHARACTERS:
        text = f"{text[: limits.SHOWN_CHARACTERS]}\n[The rest is in the notebook.]"
    return Answer(verdict, text, tuple(Part(c, notebook.outputs.get(c.number)) for c in cells))


def _setting(answer: Answer, submission: Submission, notebook: Notebook) -> tuple[str, str, str]:
    # A file's size tells a new photograph from an old one, under any name and without reading it.
    sizes = sorted({upload.size for upload in submission.extras})
    plots = [plot for part in answer.parts if part.output for plot in part.output.plots]
    code = [cell.source for cell in notebook.cells if cell.type == "code"]
    return digest(repr(sizes)), digest(repr(plots)), digest(repr((len(plots), code)))
