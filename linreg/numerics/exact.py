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


def two_product(a: Vector, b: Vector) -> Pair:
    """a × b, exactly (Dekker): halves of 26 bits multiply without rounding."""
    product = a * b
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    return Pair(product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2)


def _halves(a: Vector) -> Pair:
    blown_up = a * (2**27 + 1)
    high = blown_up - (blown_up - a)
    return Pair(high, a - high)


def pair(a: Vector) -> Pair:
    return Pair(a, np.zeros(a.shape))


def add(a: Pair, b: Pair) -> Pair:
    high, low = two_sum(a.high, b.high)
    return two_sum(high, low + a.low + b.low)


def multiply(a: Pair, b: Pair) -> Pair:
    high, low = two_product(a.high, b.high)
    return Pair(high, low + a.high * b.low + a.low * b.high)


def split(values: Vector, bound: Vector | float, bits: int, out: Vector | None = None) -> Pair:
    """Values below `bound` as a part in so many leading bits of that bound, and the rest."""
    giant = np.ldexp(1.5, np.frexp(bound)[1] + 52 - bits)  # adding it pushes the rest off the end
    leading = values + giant
    leading -= giant
    return Pair(leading, np.subtract(values, leading, out=out))


def total(terms: Pair, axis: int = 0) -> Pair:
    """Their sum, to about 27 digits of the largest. The leading parts add up without rounding."""
    leading, rest = split(terms.high, np.abs(terms.high).sum(axis, keepdims=True), 51)
    return two_sum(leading.sum(axis), (rest + terms.low).sum(axis))
