"""Reading numbers such as -12.5 and 1,25e-3 where they lie, each to the nearest float."""

from fractions import Fraction
from math import floor, log2

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from patrec.arrays import Array, Indices, Vector
from patrec.compiled import kernel
from patrec.datasets.grid import Cells

_SPACE, _PLUS, _MINUS, _ZERO, _E = b" +-0e"
_MOST_POWER = 250
_POWERS = range(-_MOST_POWER, _MOST_POWER + 1)
# Each power of ten is a little more than its 64 leading bits times a power of two.
_TWOS = [floor(power * log2(10)) - 63 for power in _POWERS]
_LEADING = np.array(
    [floor(Fraction(10) ** p / Fraction(2) ** two) for p, two in zip(_POWERS, _TWOS)],
    np.uint64,
)
_SCALES = np.ldexp(2.0**64, _TWOS)
_EXACT_TENS = np.array([float(10**power) for power in range(23)])


def plain_numbers(cells: Cells, mark: str) -> Vector:
    """NaN for any other cell, for over 19 digits, and for the few numbers too close to call."""
    values = np.empty(len(cells))
    _read(*cells.buffers(), cells.places.view(np.uint32), ord(mark) if mark else -1, values)
    return values


@kernel
def _read(letters: Array, ends: Indices, places: Indices, mark: int, values: Vector) -> None:
    # Unsigned indices spare the test for a negative one.
    one, ten = np.uint64(1), np.uint64(10)
    for cell, place in enumerate(places):
        at, end = np.uint64(ends[place]), np.uint64(ends[place + one])
        while at < end and letters[end - one] == _SPACE:
            end -= one
        sign = letters[at] if at < end else _SPACE
        at += np.uint64((sign == _MINUS) | (sign == _PLUS))
        start, point, whole, overflows = at, end, np.uint64(0), 0
        while at < end:
            digit = np.uint64(letters[at] - _ZERO)
            if digit < ten:
                overflows += 1 if whole >= np.uint64(10**18) else 0
                whole = whole * ten + digit
            elif letters[at] == mark and point == end:
                point = at
            else:
                break
            at += one
        values[cell] = np.nan
        if at - start > (point < end) and not overflows:
            power = np.int64(point + one - at) * (point < end)
            if at < end:
                power += _exponent(letters, np.int64(at), np.int64(end))
            if abs(power) <= _MOST_POWER:
                values[cell] = (1 - 2 * (sign == _MINUS)) * _nearest(whole, power)


@kernel
def _exponent(letters: Array, at: int, end: int) -> int:
    """Out of all range if these letters are no exponent."""
    invalid = 1 << 40
    if not 2 <= end - at <= 5 or letters[at] | 32 != _E:
        return invalid
    sign, power = letters[at + 1], 0
    first = at + 1 + (sign in (_MINUS, _PLUS))
    for place in range(first, end):
        digit = letters[place] - _ZERO
        if not 0 <= digit < 10:
            return invalid
        power = 10 * power + digit
    return invalid if first == end else -power if sign == _MINUS else power


@kernel
def _nearest(whole: np.uint64, power: int) -> float:
    """whole · 10^power, or NaN if in doubt (Clinger 1990; Lemire 2021)."""
    # Both are exact as floats, so their quotient is rounded once.
    if whole < np.uint64(10**15) and -len(_EXACT_TENS) < power <= 0:
        return np.int64(whole) / _EXACT_TENS[-power]
    shift, half, low = leading_zeros(whole | np.uint64(1)), np.uint64(32), np.uint64(0xFFFFFFFF)
    whole, leading = whole << shift, _LEADING[power + _MOST_POWER]
    a, b, c, d = whole >> half, whole & low, leading >> half, leading & low
    top = a * c + (a * d >> half) + (b * c >> half)
    # All that was left out adds less than 4 to these top 64 bits of the product.
    if top and np.float64(top) != np.float64(top + np.uint64(4)):
        return np.nan
    return np.float64(top) * _SCALES[power + _MOST_POWER] / np.float64(np.uint64(1) << shift)
