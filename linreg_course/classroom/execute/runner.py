"""Running a submission: which statements, in what order, and which of them set the answers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from linreg_course.checking.recording import MAX_TEXT
from linreg_course.classroom import limits
from linreg_course.classroom.assign.assignment import Assignment, SetExercise
from linreg_course.classroom.assign.cells import OPENING, NotebookCell
from linreg_course.classroom.execute.process import Stopped, TimeSpent
from linreg_course.classroom.execute.session import Session
from linreg_course.classroom.intake.notebooks import ID_LINE, may_set


@dataclass(eq=False)
class Statement:
    """A top-level statement, or a whole cell that could not be split into them.

    Attributes
    ----------
    names
        The answers that it is written to set.
    changes, reads
        All the variables that it sets or changes, and those that it uses.
    kept
        The answers that it did set, and whether each is a function.
    problem
        What went wrong, finishing the sentence "Cell 4, line 2 ...".
    error
        The type of the exception, or of the stop, behind the problem.
    doubt
        Why the portable sandbox may have changed its result, finishing the same sentence.
    lacks
        The package behind the doubt, if there is one.
    """

    cell: NotebookCell
    key: str
    index: int = 0
    line: int = 1
    kind: str = "other"
    names: list[str] = field(default_factory=list)
    changes: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    kept: dict[str, Any] = field(default_factory=dict)
    problem: str = ""
    error: str = ""
    stopped: bool = False
    doubt: str = ""
    lacks: str = ""

    def stop(self, stop: Stopped) -> "Statement":
        self.problem, self.error, self.stopped = str(stop), type(stop).__name__, True
        return self

    def note(self, reply: dict[str, Any]) -> "Statement":
        """Take note of any error that a reply reports."""
        failed = "error" in reply
        self.problem, self.error = (raised(reply), _text(reply["error"])) if failed else ("", "")
        self.doubt, self.lacks = _doubt(reply)
        return self

    def explain(self, instead: str = "") -> str:
        place = f"Cell {self.cell.number}" if self.cell.number else "The given code"
        return f"{place}, line {self.line} {instead or self.problem}."


@dataclass(frozen=True)
class Attempt:
    """What an answer did on the grading inputs, or why there is no record of that.

    `sources` are the statements that set it, or failed to. `Statement` has `doubt` and `lacks`.
    """

    calls: Any = None
    problem: str = ""
    stopped: bool = False
    code: str = ""
    failures: tuple[Statement, ...] = ()
    sources: tuple[Statement, ...] = ()
    doubt: str = ""
    lacks: str = ""


class NotebookRun:
    """One submission, run as "Restart and run all" would, but carrying on past every failure."""

    def __init__(
        self, assignment: Assignment, cells: Sequence[NotebookCell], data_id: str, session: Session
    ) -> None:
        self._session, self.portable = session, session.launcher.portable
        self._names = {e.id: e.answer_name for e in assignment.exercises if e.automatic}
        self._watched = set(self._names.values())
        self.statements: list[Statement] = []
        code = _by_exercise(cells, assignment.handout, data_id)
        self.exercises = list(code)  # in the order in which they are run
        for exercise, members in code.items():
            for cell in members:
                self._run_cell(cell)
            self._tell("remember", exercise)
        self._retry()

    def attempt(self, exercise: SetExercise) -> Attempt | None:
        """Try the student's answer on the grading inputs. None means that there is no answer."""
        name = exercise.answer_name
        setters = self._setters(exercise)
        usable = [s for s in setters if name in s.kept]
        if exercise.wants_function:  # `cost = cost(X, y, theta)` does not withdraw the function
            usable = [s for s in usable if s.kept[name]] or usable
        usable.sort(key=lambda s: (s.cell.exercise == exercise.id, s.kind != "import"))

        own_failures = [s for s in setters if s.problem and s.cell.exercise == exercise.id]
        if not usable or (own_failures and usable[-1].cell.exercise != exercise.id):
            return self._failure(exercise, own_failures or [s for s in setters if s.problem])
        chosen = usable[-1]
        code = chosen.cell.source[: limits.SHOWN_CHARACTERS]
        try:
            self._tell("recall", chosen.cell.exercise)
            reply = self._record(chosen, exercise)
        except Stopped as stop:
            failure = replace(chosen).stop(stop)
            return Attempt(
                problem=f"`{name}` {stop}.", stopped=True, code=code, failures=(failure,)
            )
        problem = f"`{name}` {raised(reply)}." if "error" in reply else ""
        doubt, lacks = _doubt(reply)
        # A later attempt that failed may be the answer that was meant.
        sources = (chosen, *own_failures)
        return Attempt(reply.get("calls"), problem, False, code, (), sources, doubt, lacks)

    def _setters(self, exercise: SetExercise) -> list[Statement]:
        """The student's statements that set this answer, and not its namesake in another."""
        name = exercise.answer_name
        return [
            statement
            for statement in self.statements
            if name in statement.names
            and not statement.cell.untouched
            and (
                statement.cell.exercise == exercise.id
                or self._names.get(statement.cell.exercise) != name
            )
        ]

    def _failure(self, exercise: SetExercise, failures: list[Statement]) -> Attempt | None:
        if not failures:
            return None
        last = failures[-1]
        # An earlier failure in the same exercise is often the real cause.
        causes = [s for s in self.statements if s.problem and s.cell.exercise == exercise.id]
        shown = dict.fromkeys([*causes[:1], last])
        reasons = " ".join(statement.explain() for statement in shown)
        return Attempt(
            problem=f"`{exercise.answer_name}` was never set. {reasons}",
            stopped=any(statement.stopped for statement in shown),
            code=last.cell.source[: limits.SHOWN_CHARACTERS],
            failures=tuple(shown),
            sources=tuple(shown),
        )

    def _run_cell(self, cell: NotebookCell) -> None:
        own_name = self._names.get(cell.exercise)
        for statement in self._split(cell, key=f"<cell {len(self.statements)}>"):
            # An untouched starter must not replace an answer that was written elsewhere.
            if cell.untouched and cell.role == "answer" and own_name in statement.names:
                continue
            self.statements.append(statement)
            if not statement.problem:
                self._execute(statement)

    def _split(self, cell: NotebookCell, key: str) -> Iterator[Statement]:
        mentioned = [name for name in self._watched if may_set(name, cell.source)]
        try:
            reply = self._session.step(do="parse", cell=key, source=cell.source)
        except Stopped as stop:
            yield Statement(cell, key, names=mentioned).stop(stop)
            return
        match reply:
            case {"statements": list(statements)}:
                for index, description in enumerate(statements[: len(cell.source)]):
                    match description:
                        case {"line": int(line), "kind": str(kind), "names": list(names)}:
                            watched = [name for name in self._watched if name in names]
                            changes = _names(description.get("changes"))
                            reads = _names(description.get("reads"))
                            yield Statement(cell, key, index, line, kind, watched, changes, reads)
            case _:
                line = reply["line"] if isinstance(reply.get("line"), int) else 1
                yield Statement(cell, key, line=line, names=mentioned).note(reply)

    def _execute(self, statement: Statement) -> None:
        needed = statement.kind != "other" or statement.names or statement.cell.untouched
        if self._session.hurried and not needed:
            statement.error = TimeSpent.__name__
            statement.problem = "was skipped, because the notebook had already run for too long"
            return
        try:
            reply = self._session.step(
                do="run", cell=statement.key, index=statement.index, keep=statement.names
            )
        except Stopped as stop:
            statement.stop(stop)
            return
        statement.note(reply)
        statement.kept = reply["kept"] if isinstance(reply.get("kept"), dict) else {}

    def _retry(self) -> None:
        """Give another chance to statements that used a helper from further down."""
        tried: list[Statement] = []
        while (waiting := [s for s in self.statements if s.error == "NameError"]) != tried:
            tried = waiting
            for statement in waiting:
                self._tell("recall", statement.cell.exercise)
                self._execute(statement)
                self._tell("remember", statement.cell.exercise)

    def _tell(self, request: str, exercise: str) -> None:
        with suppress(Stopped):  # the next statement or answer will report it
            self._session.step(do=request, exercise=exercise)

    def _record(self, statement: Statement, exercise: SetExercise) -> dict[str, Any]:
        # The recorder ends a loop gently and says where it was, so it gets the first chance.
        seconds = self._session.step_seconds / 2
        return self._session.ask(
            seconds * (len(exercise.stored_inputs or [()]) + 1),
            do="record",
            cell=statement.key,
            index=statement.index,
            name=exercise.answer_name,
            inputs=exercise.stored_inputs,
            forbid=exercise.forbid,
            seconds=seconds,
        )


def _by_exercise(
    cells: Sequence[NotebookCell], handout: Sequence[NotebookCell], data_id: str
) -> dict[str, list[NotebookCell]]:
    """The code to run, exercise by exercise. Given code comes first, even if it was deleted.

    It all runs with `data_id`, whatever id was typed.
    """
    id_line = f"student = {data_id!r}"
    order = [OPENING, *(cell.exercise for cell in [*cells, *handout])]
    code: dict[str, list[NotebookCell]] = {exercise: [] for exercise in order}
    for cell in handout:
        if cell.role in ("given", "data"):
            code[cell.exercise] += [replace(cell, source=id_line), cell]
    for cell in cells:
        spare = cell.role == "data" or (cell.untouched and cell.role in ("given", "check", "id"))
        if cell.type == "code" and not spare:
            source = ID_LINE.sub(lambda _: id_line, cell.source)
            code[cell.exercise].append(replace(cell, source=source))
    return code


def _text(value: object) -> str:
    return str(value)[:MAX_TEXT].encode(errors="replace").decode()


def _names(value: object) -> frozenset[str]:
    return frozenset(map(str, value if isinstance(value, list) else []))


def _doubt(reply: dict[str, Any]) -> tuple[str, str]:
    return _text(reply.get("doubt", "")), _text(reply.get("lacks", ""))


def raised(reply: dict[str, Any]) -> str:
    message = _text(reply.get("message", "")).rstrip(".")
    return f"raised `{_text(reply.get('error'))}`: {message}".removesuffix(": ")
