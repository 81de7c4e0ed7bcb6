"""The decorator that checks a call's arguments, each by the rule that goes with its name."""

import functools
import inspect
import numbers
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np

from linreg._checks import values

LEAST = {  # the whole numbers, and how small each may be
    "n_steps": 0,
    "n_epochs": 0,
    "n_sweeps": 1,
    "n_resamples": 1,
    "max_iter": 1,
    "batch_size": 1,
    "degree": 1,
    "k": 2,
    "one_in": 2,
}

CHOICES = {"solver": ("auto", "gd", "sgd"), "errors": ("classical", "HC3")}

# What one algorithm passes to another has been checked already.
_inside = ContextVar("inside", default=False)


def checked[**P, R](
    guard: Callable[..., Any] | None = None,
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Check the arguments, and then run the algorithm, under its guard if it has one.

    A guard is called with the algorithm, and with all of its arguments by name.
    """

    def decorate(algorithm: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(algorithm)
        run = functools.partial(guard, algorithm) if guard else algorithm

        def public(*args: P.args, **kwargs: P.kwargs) -> R:
            nested = _inside.get()
            if nested and not guard:
                return algorithm(*args, **kwargs)
            try:
                call = signature.bind(*args, **kwargs)
            except TypeError as error:
                names = ", ".join(signature.parameters)
                raise TypeError(f"{algorithm.__qualname__}({names}): {error}.") from None
            call.apply_defaults()
            arguments = call.arguments if nested else _converted(call.arguments)
            token = _inside.set(True)
            try:
                return run(**arguments)  # type: ignore[call-arg]
            finally:
                _inside.reset(token)

        # Tracebacks, and the exercises' list of forbidden calls, go by the name of the code.
        public.__code__ = public.__code__.replace(
            co_name=algorithm.__name__, co_qualname=algorithm.__qualname__
        )
        return functools.wraps(algorithm)(public)

    return decorate


def check_settings(**given: Any) -> None:
    """A setting has one rule, whether a function or an estimator takes it."""
    for name, value in given.items():
        if name in LEAST:
            values.check_count(value, name, LEAST[name])
        elif name in ("learning_rate", "tolerance", "tol", "penalty"):
            values.check_positive(value, name, or_zero=name in ("tol", "penalty"))
        elif name == "momentum" and not (isinstance(value, numbers.Real) and 0 <= float(value) < 1):
            raise ValueError(f"momentum must be at least 0 and less than 1, not {value!r}.")
        elif name == "level" and not (isinstance(value, numbers.Real) and 0 < float(value) < 1):
            raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {value!r}.")
        elif name == "fit_intercept" and not isinstance(value, bool | np.bool_):
            raise ValueError(f"fit_intercept must be True or False, not {value!r}.")
        elif name in CHOICES and value not in CHOICES[name]:
            choices = " or ".join(f'"{choice}"' for choice in CHOICES[name])
            raise ValueError(f"{name} must be {choices}, not {value!r}.")


def _converted(given: dict[str, Any]) -> dict[str, Any]:
    values.check_row_order(**{n: given[n] for n in ("X", "y", "predictions") if n in given})
    arguments = dict(given)
    if "X" in given and "y" in given:
        arguments["X"], arguments["y"] = values.as_data(given["X"], given["y"])
    elif "X" in given:
        arguments["X"] = values.as_design(given["X"])
    elif "y" in given:
        arguments["y"] = values.as_vector(given["y"], "y")

    check_settings(**given)
    for name, value in given.items():
        if "X" in given and (name == "theta" or (name == "theta0" and value is not None)):
            arguments[name] = values.as_theta(value, arguments["X"].shape[1], name)
        elif name == "predictions":
            arguments[name] = values.as_predictions(value, len(arguments["y"]))
    return arguments
