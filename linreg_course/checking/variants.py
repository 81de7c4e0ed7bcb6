"""Mistakes that any exercise can have, found by making one slip in the solution and rerunning it.

A slip inside a loop or a formula changes the result in no simple way, but it changes the
solution's result in just the same way.
"""

import ast
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from linreg_course.checking.comparing import EXACT_FIGURES
from linreg_course.checking.families import explains
from linreg_course.checking.feedback import Feedback
from linreg_course.checking.trial import AnswerKey, Trial, is_table, record_quietly

Result = Callable[[int], Any]  # from the number of a case
Edits = Iterator[tuple[str, str, str]]  # a name, the slip in words, and the code with it in

_MOST_VALUES = 5_000  # a slip may broadcast an array of m values to m²
_SECONDS = 0.5  # a slip may keep a loop from ending
_MOST_STEPS = 100  # how far to search for the step at which a loop stopped


class Variant(NamedTuple):
    """A slip, and what the solution gives with that slip in it."""

    name: str
    message: str
    result: Result


def _with_ddof(call: re.Match[str]) -> str:
    return f"{call[1]}({call[2]}, ddof=1," if call[2] else f"{call[1]}(ddof=1, "


_M = "Which count should you divide by?"
# Name, what the number is taken for (given the rows m and the columns n), and that in words.
_SETTINGS: list[tuple[str, Callable[[Any, int, int], Any], str]] = [
    ("flipped-sign", lambda a, m, n: -a, "had the opposite sign. Check each + and −."),
    ("factor-of-two", lambda a, m, n: 2 * a, "were twice as large. Is a ½ missing?"),
    ("factor-of-two", lambda a, m, n: a / 2, "were half as large. Is there a ½ too many?"),
    ("sum-not-mean", lambda a, m, n: a * m, "were m times as large. Is a mean only a sum?"),
    ("divided-twice", lambda a, m, n: a / m, "were m times as small. Do you divide by m twice?"),
    ("m-minus-one", lambda a, m, n: a * m / (m - 1), f"were divided by m − 1 and not by m. {_M}"),
    ("m-n-confused", lambda a, m, n: a * m / n, f"were divided by the columns, not the rows. {_M}"),
    ("factor-of-ten", lambda a, m, n: a * 10, "were ten times as large."),
    ("factor-of-ten", lambda a, m, n: a / 10, "were ten times as small."),
    ("flipped-sign", lambda a, m, n: -a * m, "had the opposite sign, and were m times as large."),
    ("sum-not-mean", lambda a, m, n: a * m * 2, "were 2m times as large. Is a mean only a sum?"),
    ("sum-not-mean", lambda a, m, n: a * m / 2, "were m/2 times as large. Is a mean only a sum?"),
    ("integer-array", lambda a, m, n: int(a), "lost its fraction. Is it put in an integer array?"),
    ("squared", lambda a, m, n: a**2, "were squared."),
    ("square-rooted", lambda a, m, n: a**0.5, "were replaced by its square root."),
    ("upside-down", lambda a, m, n: 1 / a, "were upside down. Should you multiply, or divide?"),
    ("one-minus", lambda a, m, n: 1 - a, "were replaced by 1 minus itself."),
    ("off-by-one", lambda a, m, n: a + 1, "were larger by 1. Where does your count start and end?"),
    (
        "off-by-one",
        lambda a, m, n: a - 1,
        "were smaller by 1. Where does your count start and end?",
    ),
]
_ROWS = [
    ("off-by-one", slice(1, None), "leaves out the first row. Python counts from 0."),
    ("off-by-one", slice(-1), "leaves out the last row. `range(m)` already stops at m − 1."),
    ("only-the-first", slice(1), "uses only the first row. Is your `return` inside the loop?"),
    ("only-the-last", slice(-1, None), "uses only the last row. Is a `+=` written as `=`?"),
]
_CONSTANTS = (0.01, 0.05, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 0.95, 0.99)
_COUNT = r"(?<=range\()(\w+|len\(\w+\)|\w+\.shape\[\d\])(?=\))"
_INDEX = r"(?<=\w\[)\d+(?=\])"
_LOOP = "a loop runs once too often or once too seldom"
# Name, a pattern in the solution, what replaces it, and that in words.
_EDITS: list[tuple[str, str, Any, str]] = [
    ("flipped-sign", r" \+ ", " - ", "one term is subtracted that should be added"),
    ("flipped-sign", r" - ", " + ", "one term is added that should be subtracted"),
    ("upside-down", r" / ", " * ", "you multiply by something that you should divide by"),
    ("upside-down", r" \* ", " / ", "you divide by something that you should multiply by"),
    ("sum-not-mean", r"\bmean\(", "sum(", "a sum stands in for a mean"),
    ("sum-not-mean", r" / (len\(\w+\)|m\b)", "", "a sum is not divided by the number of rows"),
    ("median-not-mean", r"np\.mean\(", "np.median(", "a median stands in for a mean"),
    ("mean-not-median", r"\bmedian\(", "mean(", "a mean stands in for a median"),
    ("mean-not-sum", r"\bsum\(", "mean(", "a mean stands in for a sum"),
    ("m-minus-one", r"(?<=/ )(len\(\w+\)|m\b)", r"(\1 - 1)", "you divide by m − 1 in place of m"),
    ("m-minus-one", r"\b(std|var)\((\w+(?=[,)]))?,?", _with_ddof, "m − 1 stands in for m"),
    ("m-minus-one", r"ddof=1", "ddof=0", "you divide by m in place of m − 1"),
    ("missing-root", r"np\.sqrt\(", "(", "a square root is left out"),
    ("variance-not-deviation", r"\bstd\(", "var(", "a variance stands in for a standard deviation"),
    ("deviation-not-variance", r"\bvar\(", "std(", "a standard deviation stands in for a variance"),
    ("missing-square", r" \*\* 2\b", "", "a square is left out"),
    ("times-for-power", r" \*\* ", " * ", "`*` stands in for a power, which is written `**`"),
    ("sign-ignored", r"(np\.)?\babs\(", "(", "an absolute value is left out"),
    ("wrong-extreme", r"\b(arg)?max\(", r"\1min(", "the smallest is taken for the largest"),
    ("wrong-extreme", r"\b(arg)?min\(", r"\1max(", "the largest is taken for the smallest"),
    ("wrong-axis", r"axis=\d", "axis=None", "a whole table is used in place of each row or column"),
    ("wrong-axis", r"axis=\d", lambda a: f"axis={int(a[0] == 'axis=0')}", "an `axis` is wrong"),
    ("transposed", r"\.T\b", "", "a transpose is left out"),
    ("wrong-logarithm", r"np\.log\(", "np.log10(", "`np.log10` stands in for `np.log`"),
    ("wrong-logarithm", r"np\.log10\(", "np.log(", "`np.log` stands in for `np.log10`"),
    ("intercept-left-out", r"linreg\.add_intercept\(", "(", "the ones column is left out"),
    ("robust-for-ordinary", r"\.standard_err", ".robust_standard_err", "robust errors are used"),
    ("missing-brackets", r"(?<= )\(((?:[^(),]|\([^()]*\))+)\)", r"\1", "brackets are missing"),
    ("floor-division", r" / ", " // ", "`//`, which rounds down, stands in for `/`"),
    *[("wrong-constant", r"\b0\.\d+\b", str(new), "one constant is changed") for new in _CONSTANTS],
    ("off-by-one", _COUNT, r"1, \1", "a loop starts from 1 in place of 0"),
    ("off-by-one", _COUNT, r"\1 - 1", _LOOP),
    ("off-by-one", _COUNT, r"\1 + 1", _LOOP),
    ("off-by-one", _INDEX, lambda i: str(int(i[0]) + 1), "an index is too large by 1"),
    ("off-by-one", _INDEX, lambda i: str(int(i[0]) - 1), "an index is too small by 1"),
]


def one_slip(trial: Trial) -> Feedback | None:
    """The variant that does what the answer does, unless one with another name does so too."""
    if trial.exercise.kind == "predict":  # its solution is only the outcome, with no method in it
        return None
    for variants in _variants(trial.key):
        # One failing case rules out nearly every variant, so it goes first.
        cases = [trial.first_failure, *trial.cases]
        fits = [v for v in variants if _does_the_same(trial, v.result, cases, EXACT_FIGURES)]
        if fits:
            name, message, _ = fits[0]
            return trial.name(name, message) if all(v.name == name for v in fits) else None
    return None


def stopped_early(trial: Trial) -> Feedback | None:
    """Right for some cases, and for each of the others right with a smaller count of steps."""
    key, failures = trial.key, [case for case in trial.failures if case in trial.cases]
    if not key.inputs or len(trial.cases) - len(failures) < 2:
        return None
    for place, name in enumerate(key.names):
        if _is_count(key, place) and all(
            any(
                _does_the_same(
                    trial, _results(key, _with(key, place, lambda *_, k=k: k)), [case], 0
                )
                for k in range(min(key.inputs[case][place], _MOST_STEPS))
            )
            for case in failures
        ):
            message = (
                f"Your steps are right, but on some inputs you stop before `{name}` of them. "
                "Small changes do not show that a run has finished: it may only be slow."
            )
            return trial.name("stopped-early", message)
    return None


def _does_the_same(trial: Trial, result: Result, cases: list[int], evidence: int) -> bool:
    mine = [trial.calls[case]["value"] for case in cases]
    return None not in mine and explains(trial, mine, map(result, cases), evidence)


def _results(key: AnswerKey, function: Callable[..., Any]) -> Result:
    @cache
    def result(case: int) -> Any:
        arguments = key.inputs[case] if key.inputs else ()
        return record_quietly(function, [arguments], _SECONDS)[0]["value"]

    return result


@lru_cache(maxsize=32)  # a class shares one key for each function
def _variants(key: AnswerKey) -> list[list[Variant]]:
    """In groups, from those that say the most about the cause to those that say the least."""
    data = {**key.given, **dict(zip(key.names, key.inputs[-1] if key.inputs else (), strict=False))}
    if any(is_table(value) and value.size > _MOST_VALUES for value in data.values()):
        return []
    code = ast.unparse(ast.parse(key.exercise.solution))  # with one spacing, and no comments
    subject = "Your results are" if key.inputs else "Your answer is"
    groups = [list(_other_arguments(key))]
    for edits in (_respelt(code), _rearranged(code), _confused(code, data)):
        words = f"{subject} just what the right method gives if"
        groups.append(
            [(name, f"{words} {slip}.", partial(_run, key, new)) for name, slip, new in edits]
        )
    return [[Variant(name, text, _results(key, f)) for name, text, f in group] for group in groups]


def _other_arguments(key: AnswerKey) -> Iterator[tuple[str, str, Callable[..., Any]]]:
    if not key.inputs:
        return
    for name, rows, words in _ROWS:
        for divided_by_m in (False, True):
            yield name, f"Your function {words}", partial(_on, key, rows, divided_by_m)
    for place, (label, argument) in enumerate(zip(key.names, key.inputs[-1], strict=False)):
        for name, change, words in _SETTINGS:
            if _is_count(key, place):
                apt = name == "off-by-one"
            else:  # an array's factor would show in the result, and says less than other causes do
                apt = np.isscalar(argument) or name in ("squared", "square-rooted", "upside-down")
            if apt:
                message = f"Your results are what they would be if `{label}` {words}"
                yield name, message, _with(key, place, change)
        for other, other_label in enumerate(key.names[:place]):
            if not _is_count(key, place) and not _is_count(key, other):
                message = f"Your function uses `{other_label}` and `{label}` the wrong way round."
                yield "swapped-arguments", message, partial(_swapped, key, place, other)


def _is_count(key: AnswerKey, place: int) -> bool:
    return all(list(map(type, case[place : place + 1])) == [int] for case in key.inputs or [])


def _with(key: AnswerKey, place: int, change: Callable[..., Any]) -> Callable[..., Any]:
    def function(*arguments: Any) -> Any:
        m, n = (*_table(arguments).shape, 1, 1)[:2]
        changed = change(arguments[place], m, n)
        return key.solution(*arguments[:place], changed, *arguments[place + 1 :])

    return function


def _on(key: AnswerKey, rows: slice, divided_by_m: bool, *arguments: Any) -> Any:
    m = len(_table(arguments))
    result = key.solution(*(a[rows] if np.shape(a)[:1] == (m,) else a for a in arguments))
    return np.multiply(result, len(range(m)[rows]) / m if divided_by_m else 1)


def _swapped(key: AnswerKey, first: int, second: int, *arguments: Any) -> Any:
    swapped = list(arguments)
    swapped[first], swapped[second] = arguments[second], arguments[first]
    return key.solution(*swapped)


def _table(arguments: tuple[Any, ...]) -> Any:
    return next(filter(is_table, arguments), np.empty(()))


def _respelt(code: str) -> Edits:
    for name, pattern, new, words in _EDITS:
        edits = [
            code[: found.start()]
            + (new(found) if callable(new) else found.expand(new))
            + code[found.end() :]
            for found in re.finditer(pattern, code)
        ]
        for edit in dict.fromkeys([*edits, re.sub(pattern, new, code)] if edits else []):
            yield name, words, edit


def _rearranged(code: str) -> Edits:
    tree = ast.parse(code)
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as sign, right):
                part = "term" if isinstance(sign, ast.Add | ast.Sub) else "factor"
                for kept in (left, right):
                    if kept is left or not isinstance(sign, ast.Div):
                        yield f"{part}-left-out", f"one {part} is left out", _put(code, node, kept)
                if isinstance(sign, ast.Sub | ast.Div):
                    words = f"a {'subtraction' if part == 'term' else 'ratio'} is back to front"
                    yield "back-to-front", words, _put(code, node, ast.BinOp(right, sign, left))
            case ast.For(body=body):
                for i in range(1, len(body)):
                    node.body = [*body[: i - 1], body[i], body[i - 1], *body[i + 1 :]]
                    yield (
                        "steps-out-of-order",
                        "two lines of a loop change places",
                        ast.unparse(tree),
                    )
                node.body = [*body, ast.Break()]
                yield "only-the-first", "a loop ends after one round", ast.unparse(tree)
                if len(body) > 1:
                    node.body, node.orelse = body[:-1], body[-1:]
                    yield (
                        "outside-the-loop",
                        "a loop's last line is moved out of it",
                        ast.unparse(tree),
                    )
                node.body, node.orelse = body, []


def _confused(code: str, data: dict[str, Any]) -> Edits:
    # Not whole numbers: one in the wrong place could ask for a vast array or power.
    axes = {n: np.ndim(value) for n, value in data.items() if isinstance(value, np.ndarray | float)}
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            for name in axes:
                if axes[name] == axes.get(node.id) or name == f"{node.id}0":
                    words = f"`{name}` is used in a place where something else belongs"
                    yield "wrong-variable", words, _put(code, node, ast.Name(name))


def _put(code: str, old: ast.expr, new: ast.expr) -> str:
    lines = code.encode().splitlines()  # a node's columns count bytes
    line = lines[old.lineno - 1]
    start, end = line[: old.col_offset], line[old.end_col_offset :]
    lines[old.lineno - 1] = b"%b(%b)%b" % (start, ast.unparse(new).encode(), end)
    return b"\n".join(lines).decode()


def _run(key: AnswerKey, code: str, *arguments: Any) -> Any:
    variables: dict[str, Any] = dict(key.given)
    variables |= {n: v.copy() for n, v in variables.items() if isinstance(v, np.ndarray)}
    exec(code, variables)
    answer = variables[key.exercise.answer_name]
    return answer(*arguments) if key.inputs else answer
