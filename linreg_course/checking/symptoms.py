"""What can be said from the record alone: errors, missing results, and stray variables."""

import re

from linreg_course.checking.comparing import as_array, form, has_bad_number, has_blank, has_text
from linreg_course.checking.feedback import Feedback
from linreg_course.checking.trial import ARRAYS, Trial, listed

# Name, a pattern in "ErrorType: its text", and advice that holds for every error that it fits.
_ERRORS = [
    ("caret-for-power", r"bitwise_xor|for \^", "Python writes a power as `**`, not `^`."),
    (
        "undefined-name",
        r"^(NameError|UnboundLocalError)",
        "That name has no value yet. Is it misspelt, or set only in another cell or later on?",
    ),
    ("none-used", r"'NoneType'", "Something in that line is None. Where did it get its value?"),
    (
        "wrong-arguments",
        r"(positional|keyword|required) argument|multiple values for",
        "The call and the function disagree about the arguments. Compare the two.",
    ),
    (
        "object-not-array",
        r"matmul: .* not have enough dimensions",
        "One side of `@` is not an array. It is a single number, or an object that holds several "
        "things, as a descent holds its `.theta`. Print the `type` of each side.",
    ),
    (
        "product-shapes",
        r"matmul: .* mismatch|shapes .* not aligned|matrices are not aligned",
        "In a matrix product, the last axis of the left side must be as long as the first axis of "
        "the right. Print both shapes. Is the order wrong, or a transpose or a column missing?",
    ),
    (
        "product-shapes",
        r"^ValueError: solve.* mismatch|Incompatible dimensions",
        "The matrix and the right-hand side must have equally many rows. Print both shapes.",
    ),
    (
        "entrywise-shapes",
        r"operands could not be broadcast|non-broadcastable output",
        "Arithmetic and comparisons work entry by entry, and need shapes that fit. Print both "
        "shapes. Did you mean the matrix product `@`, or another axis or slice?",
    ),
    (
        "entrywise-shapes",
        r"could not broadcast input|value array of shape|cannot assign \d+ input",
        "What you store has another shape than the place where you put it. Print both shapes.",
    ),
    (
        "stacking-shapes",
        r"all (the )?input array",
        "Arrays that are joined must agree in their other axes. Print the shape of each.",
    ),
    (
        "too-many-indices",
        r"too many indices|invalid index to scalar|^AxisError|Expected (a )?2.?[Dd]",
        "That array has fewer axes than you ask of it. Print its shape.",
    ),
    (
        "index-out-of-range",
        r"^IndexError.*out.of.(bounds|range)",
        "Indices run from 0 to one less than the length. Print the index, and what it picks from.",
    ),
    ("no-such-label", r"^KeyError", "Nothing has that label. Print the labels that there are."),
    ("not-square", r"must be square", "That step needs a square matrix. Print the shape of yours."),
    (
        "singular-matrix",
        r"^LinAlgError: Singular|XᵀX is singular or",
        "A column of that matrix is a combination of the others, or too nearly so. Print it.",
    ),
    (
        "array-as-condition",
        r"truth value of (an array|a Series|a DataFrame)",
        "`if`, `and` and Python's `max` take one value at a time. For a whole array there are "
        "`np.where`, `&` and `np.maximum`.",
    ),
    (
        "not-a-mask",
        r"ufunc '(bitwise_and|bitwise_or|invert)'|for (unary ~|&|\|):",
        "`&`, `|` and `~` are for True and False. Put each comparison in brackets of its own.",
    ),
    (
        "function-not-called",
        r"'(builtin_function_or_method|method|function)'",
        "A function's name without round brackets is the function, and not its result.",
    ),
    (
        "not-a-function",
        r"object is not callable",
        "Round brackets call a function. An index needs square ones, and a product needs `*`.",
    ),
    (
        "list-not-array",
        r"(operand|not supported between).*'list'|concatenate list|list indices.*(tuple|list)$"
        r"|'list' object has no attribute '(T|shape|mean|sum|std|var|max|min|reshape|astype)'",
        "A list cannot do all that an array does. `np.array` turns one into the other.",
    ),
    (
        "list-not-array",
        r"multiply sequence",
        "`*` repeats a list, a tuple or a text. To multiply each entry, you need an array.",
    ),
    (
        "object-not-array",
        r"^TypeError.*(\b(Descent|Scaler|\w+Result)\b|operand.*'tuple'|'tuple' object cannot)"
        r"|'(Descent|tuple)' object has no|is .*\bDescent\b",
        "That is several things together. Which one of them do you need?",
    ),
    (
        "ragged-array",
        r"inhomogeneous",
        "An array cannot be made from pieces of different lengths, such as a number and a vector.",
    ),
    (
        "array-for-number",
        r"element with a sequence|arrays can be converted",
        "One number is needed there, and it was given several, or an array.",
    ),
    (
        "not-a-whole-number",
        r"as an integer|Cannot cast array data.*to dtype\('int",
        "A count or a position must be an integer. Even 3.0 will not do, and `/` gives a float.",
    ),
    (
        "not-a-sequence",
        r"(int|float)\d*' (object is not (iterable|subscriptable)|has no len)",
        "That is one number, where a list or an array is needed.",
    ),
    ("wrong-unpacking", r"values to unpack|cannot unpack", "Print how many things that line gets."),
    ("mask-length", r"boolean index did not", "A mask must be as long as the axis it picks from."),
    ("bad-index", r"^IndexError.*integer|indices must be", "An index must be a whole number."),
    ("wrong-reshape", r"cannot reshape", "A new shape must hold just as many numbers as the old."),
    (
        "empty-input",
        r"at least one array|zero-size|empty sequence|is empty",
        "For this input, that line has nothing to work on.",
    ),
    (
        "no-such-attribute",
        r"^AttributeError.*has no attribute",
        "What stands before the dot has nothing of that name. Print it, and its `type`.",
    ),
    ("division-by-zero", r"^ZeroDivisionError", "For this input, that line divides by zero."),
    (
        "integer-array",
        r"Cannot cast ufunc.*to dtype\('int",
        "An integer array cannot take floats by `-=` or `/=`.",
    ),
    (
        "bad-argument",
        r"^(ValueError|LinAlgError).*(must |rows|entries|values|columns|features)",
        "Print what that line passes to the function, and compare it with what the error asks for.",
    ),
]


def not_an_attempt(trial: Trial) -> Feedback | None:
    name, first, last = trial.exercise.answer_name, trial.calls[0], trial.calls[-1]
    used = [n for n in trial.exercise.forbid if any(n in c["forbidden"] for c in trial.calls)]
    if used:
        message = f"Your answer calls `{used[0]}`, which this exercise asks you to do without."
        return trial.say("forbidden", message)
    if first["error"] == "NotAFunction":
        message = f"Pass the function itself, `{name}`, with no brackets after its name."
        return trial.say("error", message)
    if first["error"] == "NotImplementedError":
        message = "The starter's `raise NotImplementedError` is still there. Replace it with "
        return trial.say("untouched", message + "your code, and run its cell.", first["line"])
    if has_blank(first["value"]):
        message = f"`{name}` still holds `...`. Put your answer there, and run its cell."
        return trial.say("untouched", message)
    if last["error"] == "OutOfTime":
        mistake, ask = "endless-loop", "What is meant to end this loop, and does it ever happen?"
        if "while" not in last["line"]:
            mistake, ask = "too-slow", "How many times does your loop go round for this input?"
        message = f"Your function ran too long and was stopped. {ask}"
        given = trial.input(len(trial.calls) - 1)
        return trial.say("timeout", message, last["line"], given, name=mistake)
    return None


def changed_argument(trial: Trial) -> Feedback | None:
    if not trial.changed or not trial.only_integers_fail:
        return None
    message = (
        f"Your function changes its argument {listed(trial.changed)}, so whoever calls it "
        "loses their data, and a second run starts from different numbers. `a -= b` and "
        "`a[j] = b` write into the caller's array, and `c = a` is a second name, not a copy."
    )
    return trial.name("changed-argument", message, ARRAYS)


def only_integers(trial: Trial) -> Feedback | None:
    if not trial.only_integers_fail:
        return None
    message = (
        "Your function is right for arrays of floats, and wrong for the same numbers in "
        "integer arrays. An integer array cannot hold a fraction or a very large number, and "
        "`.copy()` and `np.zeros_like` keep its type. Where should the floats begin?"
    )
    return trial.name("integer-array", message, ARRAYS, trial.example(trial.first_failure))


def no_result(trial: Trial) -> Feedback | None:
    call = trial.calls[trial.first_failure]
    if call["error"] or call["value"] is not None:
        return None
    if not trial.key.inputs:
        message = "Your answer is None, which is what `print` gives back. Assign the value itself."
        return trial.say("no-return", message, name="printed-not-returned")
    if call["printed"]:
        message = "Your function prints, and returns None. Only `return` hands a result back."
        return trial.say("no-return", message, call["line"], name="printed-not-returned")
    message = "Your function returns None. Does every way through it end in `return` and a value?"
    return trial.say("no-return", message, call["line"], name="missing-return")


def wrong_labels(trial: Trial) -> Feedback | None:
    """A fault in a table that its numbers would not show, so that no family can explain it."""
    call, right = trial.calls[trial.first_failure], trial.key.expected[trial.first_failure]
    name, _ = trial.fault(call, right) or ("", "")
    if not call["labels"] and isinstance(right["labels"], dict) and not right["labels"]["columns"]:
        name = ""  # an array for a Series, which the families know more about
    return wrong_table(trial) if name or trial.close(call["value"], right["value"]) else None


def wrong_table(trial: Trial) -> Feedback | None:
    case = trial.first_failure
    call, right = trial.calls[case], trial.key.expected[case]
    fault = right["labels"] and trial.exercise.format > 1 and trial.fault(call, right)
    if call["error"] or not fault:
        return None
    name, words = fault
    if not trial.key.inputs:  # the example would be the answer
        return trial.say("shape" if name else "wrong", f"Your answer {words}", name=name or None)
    status, example = "shape" if name else "wrong", trial.example(case)
    return trial.say(status, f"For this input, your result {words}", example, name=name or None)


def wrong_type(trial: Trial) -> Feedback | None:
    case = trial.first_failure
    value, expected = trial.calls[case]["value"], trial.key.expected[case]["value"]
    if has_text(value) and not has_text(expected):
        name, advice = "text-not-number", "Leave out the quotes, and any units or formatting."
    elif isinstance(value, dict) and re.search("function|method", str(value.get("type"))):
        name, advice = "function-not-called", "Are the brackets that call it missing?"
    elif isinstance(value, dict):
        name, advice = "wrong-type", "Give the numbers themselves, and not what holds them."
    elif _has_commas(value) and not trial.key.inputs and not isinstance(expected, list):
        name, advice = "comma-in-number", "Python reads `12,500` as 12 and 500. Write `12500`."
    else:
        return None
    message = f"{_mismatch(trial, case)} {advice}"
    return trial.say(
        "shape", message, trial.calls[case]["line"] if trial.key.inputs else "", name=name
    )


def global_variable(trial: Trial) -> Feedback | None:
    call, right = trial.calls[trial.first_failure], trial.key.expected[trial.first_failure]
    strays = [name for name in call["globals"] if name not in {*trial.key.given, *right["globals"]}]
    if not strays or not trial.key.inputs:
        return None
    message = (
        f"Your function uses {listed(strays[:3])} from outside itself, which stays the same "
        "whatever it is given. Work everything out from its arguments."
    )
    return trial.name("global-variable", message)


def unused_argument(trial: Trial) -> Feedback | None:
    call, right = trial.calls[trial.first_failure], trial.key.expected[trial.first_failure]
    unused = set(call["unused"]) - set(right["unused"])
    names = [name for i, name in enumerate(trial.key.names) if i in unused]
    if call["error"] or call["globals"] or not names:
        return None
    message = f"Your function never uses {listed(names)}, which the right result depends on."
    return trial.name("unused-argument", message)


def one_width_only(trial: Trial) -> Feedback | None:
    """Right for every table with some number of columns, and wrong for all the others."""
    if not trial.key.inputs:
        return None
    widths = {case: trial.key.shapes[case][1:2] for case in trial.cases}
    right = [width for case, width in widths.items() if case not in trial.failures]
    wrong = {width for case, width in widths.items() if case in trial.failures}
    if len(right) < 2 or len(set(right)) > 1 or len(wrong) < 2 or right[0] in {(), *wrong}:
        return None
    message = (
        f"Your function is right for a table of {right[0][0]} column{'s' * (right[0][0] > 1)}, and "
        "wrong for wider ones. Does it take the number of features for granted?"
    )
    return trial.name("fixed-width", message)


def unexplained(trial: Trial) -> Feedback:
    """The first thing that is wrong, with the input that shows it."""
    case = trial.failures[0]
    call, expected = trial.calls[case], trial.key.expected[case]["value"]
    value, line, given = call["value"], call["line"], trial.input(case)
    if call["error"]:
        error = f"{call['error']}: {call['message']}"
        message = f"Your code raised `{call['error']}`: {call['message']}".removesuffix(": ")
        if re.search(r"(is|contains?|float) (NaN|infinit)|SVD did not converge", error):
            return _bad_number(trial, case, "error", f"{message.strip().rstrip('.')}.")
        for name, pattern, advice in _ERRORS:
            if re.search(pattern, error):
                message = f"{message.strip().rstrip('.')}. {advice}"
                return trial.say("error", message, line, given, name=name)
        return trial.say("error", message, line, given)
    rows = [trial.key.shapes[i][:1] for i in trial.cases]
    lengths = [[_length(v) for v in side] for side in (trial.values, trial.expected)]
    if len(set(rows)) > 1 and lengths[0] == rows != lengths[1]:
        message = f"{_mismatch(trial, case)} You have an entry for each row of the data. Is a "
        message += (
            "sum over the rows missing, or along the wrong axis, or the wrong thing returned?"
        )
        return trial.say("shape", message, line, given, name="one-for-each-row")
    if trial.key.inputs and isinstance(value, int | float) and isinstance(expected, list):
        message = f"{_mismatch(trial, case)} Does a sum, a mean or a norm boil everything down?"
        return trial.say("shape", message, line, given, name="one-number-only")
    if form(value) != form(expected) and not (
        call["labels"] and trial.key.expected[case]["labels"]
    ):
        return trial.say("shape", _mismatch(trial, case), line, given)
    if has_bad_number(value) and not has_bad_number(expected):
        message = f"{trial.subject} is NaN or infinity, at least in part."
        return _bad_number(trial, case, "nan", message)
    if (feedback := wrong_table(trial)) is not None:
        return feedback
    if trial.key.inputs:
        message = "Your result is wrong for this input. Try following it through by hand."
        return trial.say("wrong", message, trial.example(case))
    which = ""
    if isinstance(expected, list):
        pairs = enumerate(zip(value, expected, strict=True), start=1)
        which = " and ".join(str(i) for i, pair in pairs if not trial.close(*pair))
        which = f" Of your {len(expected)} entries, look again at number {which}."
    if trial.exercise.kind == "predict":
        return trial.say("wrong", f"That is not what happens.{which}")
    message = (
        f"That is not the value for the data of `{trial.key.student}`.{which} Check the units, "
        "give at least four significant figures, and run this exercise's cells again in order."
    )
    return trial.say("wrong", message)


def _bad_number(trial: Trial, case: int, status: str, message: str) -> Feedback:
    """Say where a NaN or an infinity came from, as far as the record shows."""
    call, name = trial.calls[case], "not-a-number"
    arguments = trial.key.inputs[case] if trial.key.inputs else ()
    if call["nan_line"]:
        advice = (
            "The line below is the first to make one. That comes of dividing by zero, a mean of "
            "nothing, the root or logarithm of a number that has none, or an overflow."
        )
    elif any(has_bad_number(a.tolist() if hasattr(a, "tolist") else a) for a in arguments):
        name = "gap-in-the-input"
        advice = "This input has gaps. `np.isnan` finds them, and `==` and `!=` do not."
    else:
        advice = "Print each step, to find where the first one appears."
    line = call["nan_line"] or call["line"] if trial.key.inputs else ""
    return trial.say(status, f"{message} {advice}", line, trial.input(case), name=name)


def _mismatch(trial: Trial, case: int) -> str:
    subject = "Your function returns" if trial.key.inputs else "Your answer is"
    value, expected = trial.calls[case]["value"], trial.key.expected[case]["value"]
    return f"{subject} {form(value)}, but the exercise asks for {form(expected)}."


def _length(value: object) -> tuple[int, ...]:
    return (len(value),) if isinstance(value, list) else ()


def _has_commas(value: object) -> bool:
    """Whether this is what Python makes of a number typed as 1,234.5."""
    if (array := as_array(value)) is None or array.shape not in ((2,), (3,)):
        return False
    return bool(
        (abs(array) < 1000).all() and (array[:-1] % 1 == 0).all() and (array[1:] >= 0).all()
    )
