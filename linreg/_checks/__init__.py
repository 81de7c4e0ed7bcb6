"""Every check and warning, kept here so that the algorithms can read like their formulas.

`values` converts one argument, and `frames` a data frame. `boundary` has the decorator that applies
those conversions to a call. `giants` finds rows too far out to fit. The other modules hold the
*guards*: what one algorithm needs before and after it runs, so that it is right or says why not.
"""

from linreg._checks.boundary import check_settings, checked
from linreg._checks.frames import check_finite
from linreg._checks.giants import stop_if_extreme, stop_if_lost
from linreg._checks.values import (
    MAX_VALUES,
    RUNAWAY,
    AccuracyWarning,
    DependentColumnsWarning,
    DivergenceWarning,
    Matrix,
    Vector,
    as_array,
    as_data,
    as_numbers,
    as_vector,
    check_positive,
    one_to_a_row,
    warn,
)

__all__ = [
    "MAX_VALUES",
    "RUNAWAY",
    "AccuracyWarning",
    "DependentColumnsWarning",
    "DivergenceWarning",
    "Matrix",
    "Vector",
    "as_array",
    "as_data",
    "as_numbers",
    "as_vector",
    "check_finite",
    "check_positive",
    "check_settings",
    "checked",
    "one_to_a_row",
    "stop_if_extreme",
    "stop_if_lost",
    "warn",
]
