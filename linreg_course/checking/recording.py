"""The checker's first half: call an answer, and write down what happened as plain data.

Nothing here knows a solution or an expected value, and nothing but NumPy is needed, so this
file can run in a sandbox beside code that nobody trusts. `judging` reads the record.
"""

import copy
import datetime
import dis
import functools
import io
import itertools
import linecache
import numbers
import sys
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from importlib import import_module
from types import CodeType, FrameType, FunctionType
from typing import Any, TypedDict

import numpy as np

Inputs = list[tuple[Any, ...]]

TIME_LIMIT = 3.0  # seconds for one call, of which a sound answer needs about a hundredth
MAX_VALUES = 100_000  # in one result
MAX_TEXT = 500
MAX_PRINTED_LINES = 20  # shown from all the calls together
_LIBRARIES = {"numpy", "scipy", "pandas", "sklearn", "linreg", "linreg_course"}


class Call(TypedDict):
    """What one call did. A line is written ``line 3: return total``, or is empty if unknown."""

    value: Any  # None, a number, text, nested lists of those, or {"type": name} for anything else
    labels: Any  # a table's, as `frames.labels` gives them; a list for several results; or None
    error: str  # the exception's type, or ""
    message: str  # the exception's text
    line: str  # where the answer raised the exception, or else where it returned
    nan_line: str  # where NumPy first made a NaN or an infinity
    printed: bool
    changed: list[int]  # the positions of the arguments that were changed
    unused: list[int]  # and of those that the function never mentions
    globals: list[str]  # the variables, holding data, that the answer takes from outside itself
    library: dict[str, int]  # its calls to libraries, by name; "inverse" counts square inverses
    forbidden: list[str]


class OutOfTime(BaseException):
    """Stops an endless loop. It is no Exception, so that ``except Exception`` lets it through."""


def record(
    answer: Any, inputs: Inputs | None, forbid: Sequence[str] = (), time_limit: float = TIME_LIMIT
) -> list[Call]:
    """Call the answer on a copy of each input, and note what it does.

    Parameters
    ----------
    answer : a function or a value
    inputs : list of tuples, or None
        The arguments of each call. With None, the answer itself is the one value recorded.
    forbid : names such as ``"linreg.cost"``, ``"numpy.linalg.inv"`` or ``"sklearn"``
    time_limit : float
        Seconds for each call. The record ends with the first call that runs out of time.

    Returns
    -------
    list of Call
        Plain data, ready for ``json.dumps``.

    Examples
    --------
    >>> [call["value"] for call in record(lambda x: 2 * x, [(np.arange(2),), (4,)])]
    [[0, 2], 8]
    """
    output = _ShortOutput(sys.stdout)
    if inputs is None:
        return [_call(lambda: answer, (), (), time_limit, output)]
    if not callable(answer):
        return [_blank() | {"error": "NotAFunction", "message": type(answer).__name__}]
    calls = []
    for arguments in inputs:
        calls.append(_call(answer, arguments, forbid, time_limit, output))
        if calls[-1]["error"] == OutOfTime.__name__:
            break
    return calls


def encode_inputs(inputs: Inputs | None) -> Any:
    """Inputs as plain data for ``json.dumps``, keeping each array's type and shape.

    Examples
    --------
    >>> decode_inputs(encode_inputs([(np.array([1.0, 2.0]), 3)]))
    [(array([1., 2.]), 3)]
    """
    return None if inputs is None else [_encode(list(arguments)) for arguments in inputs]


def decode_inputs(data: Any) -> Inputs | None:
    """The inverse of `encode_inputs`."""
    return None if data is None else [tuple(_decode(arguments)) for arguments in data]


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"array": value.tolist(), "dtype": value.dtype.str, "shape": list(value.shape)}
    if isinstance(value, list | tuple):
        return [_encode(item) for item in value]
    if _is_pandas(value):
        return _frames().encode(value)
    if isinstance(value, dict):
        return {"dict": _encode(list(value.items()))}
    return value.item() if isinstance(value, np.generic) else value


def _is_pandas(value: Any) -> bool:
    return _from_pandas(value.__class__)


@functools.lru_cache(maxsize=256)  # every number in a result is asked about
def _from_pandas(kind: type) -> bool:
    return any(base.__module__.partition(".")[0] == "pandas" for base in kind.__mro__)


def _frames() -> Any:
    return import_module("linreg_course.frames")  # it needs pandas, which may not be here


def _decode(value: Any) -> Any:
    if isinstance(value, dict) and "pandas" in value:
        return _frames().decode(value)
    if isinstance(value, dict) and "dict" in value:
        return dict(_decode(value["dict"]))
    if isinstance(value, dict):
        return np.array(value["array"], value["dtype"]).reshape(value["shape"])
    return [_decode(item) for item in value] if isinstance(value, list) else value


def _blank() -> Call:
    return Call(
        value=None,
        labels=None,
        error="",
        message="",
        line="",
        nan_line="",
        printed=False,
        changed=[],
        unused=[],
        globals=[],
        library={},
        forbidden=[],
    )


class _ShortOutput(io.TextIOBase):
    """Shows the start of what an answer prints. A loop's worth would swamp a notebook."""

    def __init__(self, stream: Any) -> None:
        self.stream, self.writes, self.room = stream, 0, float(MAX_PRINTED_LINES)

    def write(self, text: str) -> int:
        self.writes += 1
        if self.room > 0:
            self.stream.write(text[: 4 * MAX_TEXT])
            self.room -= text.count("\n") + len(text) / MAX_TEXT
            if self.room <= 0:
                self.stream.write("\n[The rest of the printing is not shown.]\n")
        return len(text)


def _call(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    forbid: Sequence[str],
    seconds: float,
    output: _ShortOutput,
) -> Call:
    call, copies = _blank(), copy.deepcopy(arguments)
    watcher = _Watcher(forbid, deadline=time.monotonic() + seconds)
    previous, writes = sys.gettrace(), output.writes
    with warnings.catch_warnings(action="ignore"), redirect_stdout(output):  # type: ignore[type-var]
        try:
            with np.errstate(all="call", under="ignore", call=watcher.on_bad_number):
                sys.settrace(watcher.on_call)
                try:
                    result = function(*copies)
                    if isinstance(result, Iterator):
                        result = list(itertools.islice(result, MAX_VALUES + 1))
                finally:
                    sys.settrace(previous)
            call["value"], call["line"] = _plain(result, itertools.count()), _line(watcher.latest)
            call["labels"] = _labels(result)
        except (Exception, SystemExit, OutOfTime) as error:
            call["error"], call["message"] = type(error).__name__, str(error)[:MAX_TEXT]
            trace = traceback.walk_tb(error.__traceback__)
            places = [(f.f_code.co_filename, number) for f, number in trace if _is_learners(f)]
            loop = _loop(places) if isinstance(error, OutOfTime) else None
            call["line"] = _line(loop or next(reversed(places), None))
    call["printed"], call["unused"] = output.writes > writes, _unused(function)
    call["globals"], call["library"] = sorted(watcher.globals), dict(watcher.library)
    call["nan_line"], call["forbidden"] = _line(watcher.bad_number), sorted(watcher.forbidden)
    call["changed"] = [
        position
        for position, (before, after) in enumerate(zip(arguments, copies, strict=True))
        if repr(_encode(before)) != repr(_encode(after))  # as text, so that NaN equals NaN
    ]
    return call


class _Watcher:
    """Follows a running answer: its latest line, the time it takes, and what it calls."""

    def __init__(self, forbid: Sequence[str], deadline: float) -> None:
        self.forbid, self.deadline = forbid, deadline
        self.forbidden: set[str] = set()
        self.globals: set[str] = set()
        self.library: Counter[str] = Counter()
        self.latest: tuple[str, int] | None = None
        self.bad_number: tuple[str, int] | None = None

    def on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        # What a library does inside an allowed call is not the learner's doing.
        if frame.f_back and _package(frame.f_back) not in (_package(frame), "linreg"):
            self.forbidden.update(name for name in self.forbid if _is_call_to(name, frame))
        if not _is_learners(frame):
            if _package(frame) in _LIBRARIES and frame.f_back and _is_learners(frame.f_back):
                self.library.update(_names_of_call(frame))
            return None
        names = _names_read(frame.f_code, "LOAD_GLOBAL")
        self.globals.update(name for name in names if _is_data(name, frame.f_globals.get(name)))
        return self.on_line

    def on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        self.latest = frame.f_code.co_filename, frame.f_lineno
        if time.monotonic() > self.deadline:
            raise OutOfTime
        return self.on_line

    def on_bad_number(self, *_: Any) -> None:
        self.bad_number = self.bad_number or self.latest


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _is_learners(frame: FrameType) -> bool:
    package = _package(frame)
    is_library = package in _LIBRARIES or package in sys.stdlib_module_names
    is_installed = "-packages" in str(frame.f_globals.get("__file__"))  # site- or dist-packages
    return not is_library and not is_installed and frame.f_globals is not globals()


def _names_of_call(frame: FrameType) -> list[str]:
    name = frame.f_code.co_name
    if name in ("inv", "pinv"):
        match getattr(frame.f_locals.get("a"), "shape", ()):
            case (rows, columns) if rows == columns:
                return [name, "inverse"]
    return [name]


@functools.lru_cache(maxsize=256)
def _names_read(code: CodeType, operation: str) -> frozenset[str]:
    steps = [step.argval for step in dis.get_instructions(code) if operation in step.opname]
    # One step may load two names.
    return frozenset(n for names in steps for n in (names if type(names) is tuple else [names]))


def _is_data(name: str, value: Any) -> bool:
    """Whether a global variable holds data. One named like EPSILON is a constant of the method."""
    is_constant = (name.isupper() and len(name) > 1) or (
        isinstance(value, float) and abs(value) < 1e-5
    )
    is_data = isinstance(value, numbers.Number | list | np.ndarray)
    return (is_data or (_is_pandas(value) and not callable(value))) and not is_constant


def _unused(function: Callable[..., Any]) -> list[int]:
    if not isinstance(function, FunctionType):
        return []
    code = function.__code__
    used = _names_read(code, "LOAD_FAST") | set(code.co_cellvars)
    return [i for i, name in enumerate(code.co_varnames[: code.co_argcount]) if name not in used]


def _loop(places: list[tuple[str, int]]) -> tuple[str, int] | None:
    """The loop to blame for running on: the innermost `while`, or else the outermost `for`."""
    loops: dict[str, list[tuple[str, int]]] = {"while": [], "for": []}
    for file, number in reversed(places):
        indent = sys.maxsize
        for above in range(number, 0, -1):
            line = linecache.getline(file, above)
            if (words := line.split()) and (depth := len(line) - len(line.lstrip())) < indent:
                indent = depth
                loops.get(words[0], []).append((file, above))
                if words[0] == "def":
                    break
    return next(iter(loops["while"] + loops["for"][::-1]), None)


def _is_call_to(name: str, frame: FrameType) -> bool:
    """Whether ``linreg.cost``, say, names the running ``linreg.cost_function.cost``."""
    module, function = f"{frame.f_globals.get('__name__')}.", f"{frame.f_code.co_qualname}."
    parts = [f"{part}." for part in name.split(".")]
    return function != "<module>." and any(
        module.startswith("".join(parts[:cut])) and function.startswith("".join(parts[cut:]))
        for cut in range(1, len(parts) + 1)
    )


def _line(place: tuple[str, int] | None) -> str:
    if place is None:
        return ""
    return f"line {place[1]}: {linecache.getline(*place).strip()}".removesuffix(": ")[:MAX_TEXT]


def _labels(result: Any, nested: bool = False) -> Any:
    if isinstance(result, list | tuple) and not nested:
        parts = [_labels(part, nested=True) for part in result]
        return parts if any(parts) else None
    if _is_pandas(result) and (found := _frames().labels(result)):
        return found | {"rows": _plain(found["rows"], itertools.count())}
    return None


def _plain(value: Any, counter: Iterator[int]) -> Any:
    is_pandas = _is_pandas(value)
    is_array = isinstance(value, np.ndarray) or (is_pandas and hasattr(value, "__array__"))
    if next(counter) > MAX_VALUES or (is_array and value.size > MAX_VALUES):
        raise ValueError(f"the result holds more than {MAX_VALUES:,} values")
    if is_pandas:
        value = _frames().entries(value)
    elif hasattr(value, "__array__"):
        array = np.asarray(value)
        value = (array.astype("datetime64[us]") if array.dtype.kind == "M" else array).tolist()
    if isinstance(value, datetime.date):  # with the time, so that a date left as text is not one
        value = str(value) if isinstance(value, datetime.datetime) else f"{value} 00:00:00"
    if isinstance(value, list | tuple | range):
        return [_plain(item, counter) for item in value]
    if isinstance(value, str):
        return value[:MAX_TEXT]
    if value is None or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, complex):  # np.linalg.eig may return real numbers in complex form
        return value.real if value.imag == 0 else {"type": "complex"}
    if isinstance(value, numbers.Number):
        return float(value)  # type: ignore[arg-type]
    return {"type": type(value).__name__}
