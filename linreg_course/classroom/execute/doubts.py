"""Results that may be the grader's doing and not the student's. A person marks those answers."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from linreg_course.checking.recording import OutOfTime
from linreg_course.classroom.assign.assignment import SetExercise
from linreg_course.classroom.execute.process import TimeSpent
from linreg_course.classroom.execute.runner import Attempt, NotebookRun, Statement, raised

# What code raises for want of a package, a file, the network or time.
_WANTS = {"ImportError", "ModuleNotFoundError", "URLError", TimeSpent.__name__}
_WANTS |= {"OSError", "FileNotFoundError", "PermissionError", "ConnectionError", "gaierror"}
# What the portable sandbox says to code that works with 64 bits, threads or an older NumPy.
_UNPORTABLE = re.compile(r"int32|C (long|ssize_t)|index-sized|new thread|only 0-dimensional")
_NO_ATTRIBUTE = re.compile(r"module '([\w.]+)' has no attribute '(\w+)'")
_HISTORY = re.compile(r"_{1,3}|_\d+|Out")  # where IPython keeps the results of earlier cells
_SLOWER = "This sandbox is slower and smaller than an ordinary Python."


@dataclass(frozen=True)
class Doubt:
    """What the marker is told, and the package that was missing, if that is the cause."""

    reason: str
    lacks: str = ""


def doubts(exercise: SetExercise, attempt: Attempt | None, run: NotebookRun) -> Iterator[Doubt]:
    """Reasons not to trust an answer's failure, the best first."""
    own = [s for s in run.statements if s.cell.exercise == exercise.id]
    yield from (_about(s, run) for s in own if s.error and not s.cell.number)  # the given code
    if attempt is None:
        return
    name = f"`{exercise.answer_name}`"
    if attempt.doubt:
        yield Doubt(f"{name} {attempt.doubt}.", attempt.lacks)

    suspects = [s for s in run.statements if _is_suspect(s, run)]
    needed = _needed(attempt, run)
    for statement in sorted(needed, key=run.statements.index):
        for word in filter(_HISTORY.fullmatch, sorted(statement.reads - statement.changes)):
            yield Doubt(statement.explain(f"uses `{word}`, but the grader keeps no cell's result"))
    for statement in suspects:
        # Code beside the answer may have been meant to change the answer's data in place.
        beside = statement in own and statement.problem and statement.kind == "other"
        if statement in needed or beside:
            yield _about(statement, run)
    for statement in attempt.failures:
        if _is_suspect(statement, run):
            yield _about(statement, run)
        if statement.cell.ran and not statement.stopped:
            yield Doubt(f"{statement.explain()} The saved notebook shows no error there.")

    errors = [statement.error for statement in attempt.failures]
    for call in attempt.calls if isinstance(attempt.calls, list) else []:
        match call:
            case {"error": str(error), "message": str(message)}:
                errors.append(error)
                if run.portable and error == OutOfTime.__name__:
                    yield Doubt(f"{name} ran out of time (an endless loop?). {_SLOWER}")
                if _is_want(error, message, run):
                    yield Doubt(f"{name} {raised(call)}.")
    if "NameError" in errors:
        yield from (_about(s, run) for s in suspects if s.problem or "*" in s.changes)


def doubts_of_a_pass(attempt: Attempt, run: NotebookRun) -> Iterator[Doubt]:
    """A line that could not run here may be the one that spoils the answer."""
    if skipped := [s for s in run.statements if s.problem and _is_suspect(s, run)]:
        needed = _needed(attempt, run)
        yield from (_about(statement, run) for statement in skipped if statement in needed)


def own_failures(run: NotebookRun) -> Iterator[Statement]:
    """The student's lines that failed, less those that lacked a package or what it was to make."""
    unmade: set[str] = set()
    for statement in run.statements:
        if statement.problem and (statement.lacks or statement.reads & unmade):
            unmade |= statement.changes
        elif statement.problem and statement.cell.number:
            yield statement
        elif statement.lacks and statement.kind != "import":  # such as a plot that drew nothing
            unmade |= statement.changes
        else:
            unmade -= statement.changes - statement.reads


def _about(statement: Statement, run: NotebookRun) -> Doubt:
    slower = f" {_SLOWER}" if run.portable and statement.stopped else ""
    return Doubt(statement.explain(statement.doubt) + slower, statement.lacks)


def _is_suspect(statement: Statement, run: NotebookRun) -> bool:
    cut_short = run.portable and statement.stopped
    return bool(statement.doubt) or cut_short or _is_want(statement.error, statement.problem, run)


def _is_want(error: str, message: str, run: NotebookRun) -> bool:
    missing = _NO_ATTRIBUTE.search(message)
    is_there_outside = missing and missing[2] in dir(sys.modules.get(missing[1]))
    return error in _WANTS or bool(
        run.portable and (is_there_outside or _UNPORTABLE.search(message))
    )


def _needed(attempt: Attempt, run: NotebookRun) -> set[Statement]:
    """The answer's statements, and those that set or change anything that these read."""
    needed: set[Statement] = set()
    more = set(attempt.sources)
    while more:
        needed |= more
        more = {s for r in more for name in r.reads for s in _origins(name, r, run)} - needed
    return needed


def _origins(name: str, reader: Statement, run: NotebookRun) -> list[Statement]:
    """What changes a variable, back to the exercise that made it. Exercises reuse names."""
    changers = [s for s in run.statements if name in s.changes]
    if any(s.kind == "import" for s in changers):  # `np.allclose(...)` changes no module
        changers = [s for s in changers if s.kind == "import" or name not in s.reads]
    found = []
    for exercise in run.exercises[run.exercises.index(reader.cell.exercise) :: -1]:
        found += [s for s in changers if s.cell.exercise == exercise]
        if any(name not in s.reads for s in found):
            return found
    return changers  # a helper from further down
