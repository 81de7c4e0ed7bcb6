"""The program that runs beside a student's code, one top-level statement at a time.

It knows no solution and decides nothing, so a student who takes it over gains nothing.
"""

import ast
import linecache
import os
import random
import sys
from json import dumps, loads
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from linreg_course.checking.recording import MAX_TEXT, decode_inputs, record

Reply = dict[str, Any]
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_NEEDLESS = ("matplotlib", "pip", "conda", "config", "timeit", "load_ext", "autoreload", "debug")
_WRAPPERS = ("%%time", "%%capture")  # cell magics whose body is ordinary code; also %%timeit


class Namespace:
    """The student's variables. A request names the method that answers it."""

    def __init__(self) -> None:
        self._module = ModuleType("__main__")
        self._variables = vars(self._module)
        self._variables.update(get_ipython=self._ipython, display=_ignore)
        self._cells: dict[str, list[ast.stmt]] = {}
        self._moments: dict[str, dict[str, Any]] = {}
        self._answers: dict[str, Any] = {}
        self._shell: Any = None

    def answer(self, request: dict[str, Any]) -> Reply:
        try:
            return getattr(self, request.pop("do"))(**request)
        except BaseException as error:
            return _failure(error)

    def compile(self, tree: ast.Module, cell: str) -> CodeType:
        return compile(tree, cell, "exec")

    def start(self, memory: int, addresses: int, file_size: int, open_files: int) -> Reply:
        """Set limits that student code cannot raise again."""
        if sys.platform == "linux":
            import resource

            for kind, most in [
                (resource.RLIMIT_DATA, memory),
                (resource.RLIMIT_AS, addresses),
                (resource.RLIMIT_FSIZE, file_size),
                (resource.RLIMIT_NOFILE, open_files),
                (resource.RLIMIT_CORE, 0),
            ]:
                hard = resource.getrlimit(kind)[1]
                value = most if hard == resource.RLIM_INFINITY else min(most, hard)
                resource.setrlimit(kind, (value, value))
        # So that grading twice gives the same marks, even for code that forgot its seed.
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
        sys.modules["__main__"] = self._module
        sys.path.append("")  # for a helper module made by %%writefile
        return {}

    def parse(self, cell: str, source: str) -> Reply:
        """Split a cell into statements, and say which names each one sets, changes and reads."""
        if source.lstrip().startswith(_WRAPPERS):
            source = "#" + source.lstrip()
        try:
            tree = ast.parse(source)
        except SyntaxError:
            from IPython.core.inputtransformer2 import TransformerManager

            source = TransformerManager().transform_cell(source)
            tree = ast.parse(source)
        linecache.cache[cell] = (len(source), None, source.splitlines(keepends=True), cell)
        self._cells[cell] = statements = [part for whole in tree.body for part in _parts(whole)]
        return {"statements": [_describe(statement) for statement in statements]}

    def run(self, cell: str, index: int, keep: list[str]) -> Reply:
        """Run a statement, and hold on to any answers that it sets."""
        tree = ast.Module([self._cells[cell][index]], type_ignores=[])
        before = {name: self._variables.get(name) for name in keep}
        failure: Reply = {}
        try:
            exec(self.compile(tree, cell), self._variables)
        except BaseException as error:
            failure = _failure(error)
        found = {name: self._variables[name] for name in keep if name in self._variables}
        found = {name: v for name, v in found.items() if not failure or v is not before[name]}
        self._answers |= {f"{cell} {index} {name}": value for name, value in found.items()}
        return {**failure, "kept": {name: callable(value) for name, value in found.items()}}

    def remember(self, exercise: str) -> Reply:
        self._moments[exercise] = dict(self._variables)
        return {}

    def recall(self, exercise: str) -> Reply:
        """Put the variables back as they were after an exercise, keeping any made since."""
        self._variables.update(self._moments.get(exercise, {}))
        return {}

    def record(
        self, cell: str, index: int, name: str, inputs: Any, forbid: list[str], seconds: float
    ) -> Reply:
        answer = self._answers[f"{cell} {index} {name}"]
        return {"calls": record(answer, decode_inputs(inputs), forbid, seconds)}

    def _ipython(self) -> Any:
        """IPython takes longer to start than most notebooks take to run, so it waits for use."""
        if self._shell is None:
            from IPython.core.interactiveshell import InteractiveShell
            from traitlets.config import Config

            settings = Config({"HistoryManager": {"enabled": False}})
            self._shell = InteractiveShell.instance(config=settings, user_module=self._module)
            self._shell.system = self._shell.getoutput = _ignore
            self._shell.magics_manager.magics["line"].update(dict.fromkeys(_NEEDLESS, _ignore))
        return self._shell


def _ignore(*args: object, **kwargs: object) -> None:
    pass


def _parts(statement: ast.stmt) -> list[ast.stmt]:
    """In `import seaborn, numpy`, a package that is missing has no bearing on the other."""
    if not isinstance(statement, ast.Import):
        return [statement]
    return [ast.copy_location(ast.Import([name]), statement) for name in statement.names]


def _describe(statement: ast.stmt) -> Reply:
    names, pending = set(), list[ast.AST]([statement])
    while pending:
        match node := pending.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.add(node.name)
                continue
            case ast.Name(ctx=ast.Store()):
                names.add(node.id)
            case ast.alias():
                names.add(node.asname or node.name)
            case ast.Call(ast.Attribute(attr="run_line_magic"), [_, ast.Constant(str(code))]):
                names.add(code.partition("=")[0].strip())  # %time answer = ...
        pending += ast.iter_child_nodes(node)
    kind = "other"
    if isinstance(statement, _DEFINITIONS):
        kind = "definition"
    elif isinstance(statement, ast.Import | ast.ImportFrom):
        kind = "import"
    uses = {"changes": sorted(names | _changed(statement)), "reads": sorted(_read(statement))}
    return {"line": statement.lineno, "names": sorted(names), "kind": kind, **uses}


def _changed(statement: ast.stmt) -> set[str]:
    """The variables that it changes in place, as in `errors[k] = ...` or `errors.append(...)`."""
    names = set()
    for node in () if isinstance(statement, _DEFINITIONS) else ast.walk(statement):
        match node:
            case (
                ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                names.add(name)
    return names


def _read(statement: ast.stmt) -> set[str]:
    names, local = set(), set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                names.add(name)
            case ast.Name(name) | ast.arg(name) if isinstance(statement, _DEFINITIONS):
                local.add(name)
    return names - local


def _failure(error: BaseException) -> Reply:
    if isinstance(error, MemoryError):
        return {"out_of_memory": True}
    if isinstance(error, SyntaxError):
        return {"error": type(error).__name__, "message": str(error.msg), "line": error.lineno}
    message = "nobody can answer input() here" if isinstance(error, EOFError) else str(error)
    return {"error": type(error).__name__, "message": message[:MAX_TEXT]}


def serve(namespace: Namespace) -> None:
    """Take the standard streams for the requests, and leave student code with empty ones."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    for line in requests:
        replies.write(dumps(namespace.answer(loads(line))).encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    serve(Namespace())
