"""Arithmetic beyond float64, made of float64: a number is a pair whose sum is its value."""

from typing import NamedTuple

import numpy as np

from linreg._checks import Vector


class Pair(NamedTuple):
    """Rounded values, and what the rounding left out."""

    high: Vector
    low: Vector


def two_sum(a: Vector, b: Vector) -> Pair:
    """a + b, exactly (Knuth)."""
    total = a + b
    b_kept = total - a
    return Pair(total, (a - (total - b_kept)) + (b - b_kept))


def pair(a: Vector) -> Pair:
    return Pair(a, np.zeros(a.shape))


def multiply(a: Pair, b: Pair) -> Pair:
    """a × b, exactly if both are single numbers (Dekker): their halves multiply unrounded."""
    a1, b1 = ((blown_up := x * (2.0**27 + 1)) - (blown_up - x) for x in (a.high, b.high))
    a2, b2, high = a.high - a1, b.high - b1, a.high * b.high
    low = ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2
    return Pair(high, low + a.high * b.low + a.low * b.high)


def split(values: Vector, bound: Vector | float, bits: int, out: Vector | None = None) -> Pair:
    """Values below `bound` as a part in so many leading bits of that bound, and the rest."""
    giant = np.ldexp(1.5, np.frexp(bound)[1] + (52 - bits))  # adding it pushes the rest away
    leading = values + giant
    leading -= giant
    return Pair(leading, np.subtract(values, leading, out=out))


def total(terms: Pair, axis: int = 0) -> Pair:
    """Their sum, to about 27 digits of the largest. The leading parts add up without rounding."""
    leading, rest = split(terms.high, np.abs(terms.high).sum(axis, keepdims=True), 51)
    return two_sum(leading.sum(axis), (rest + terms.low).sum(axis))
