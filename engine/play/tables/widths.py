"""Keeps a script's whole numbers in as few bytes as hold them, which is several times quicker.

A number is never the lowest that its bytes allow. So it can always change sign, and that lowest
one can mark a blank in a table.
"""

from typing import Any

import numpy as np

from fairfight.engine.play.tables.arrays import Value

INTEGERS: dict[int, np.dtype[Any]] = {width: np.dtype(f"i{width}") for width in (1, 2, 4, 8)}
BLANKS = {width: int(np.iinfo(integer).min) for width, integer in INTEGERS.items()}


def width_for(reach: int) -> int:
    """The bytes that hold any number no further from 0 than this."""
    return 1 if reach < 1 << 7 else 2 if reach < 1 << 15 else 4 if reach < 1 << 31 else 8


def width_of(value: Value) -> int:
    """The bytes in each of an array's numbers, or those that a scalar needs."""
    return value.itemsize if type(value) is np.ndarray else width_for(abs(value))


def extremes(value: Value) -> tuple[int, int]:
    """The least and the most of a value. For few battles `argmin` is much quicker than `min`."""
    if type(value) is not np.ndarray:
        return value, value
    return value.item(value.argmin()), value.item(value.argmax())


def magnitude(value: Value) -> int:
    """How far from 0 a value gets."""
    least, most = extremes(value)
    return max(-least, most)


def narrowest(numbers: Value) -> Value:
    """An array of numbers in as few bytes as hold them."""
    return numbers.astype(INTEGERS[width_for(magnitude(numbers))], copy=False)


def has_blanks(numbers: Value) -> bool:
    least: int = numbers.item(numbers.argmin())
    return least == BLANKS[numbers.itemsize]


def padded(table: Value) -> Value:
    """A table as `looked_up` is quickest with."""
    return np.resize(table, max(len(table), 256))


def looked_up(table: Value, places: Value) -> Value:
    """A table's entries at an array of places. A place of -1 gives any of them."""
    if table.nbytes == len(table) == 256 and places.itemsize == 1:
        return np.ndarray(places.shape, table.dtype, places.tobytes().translate(table))
    return table.take(places, mode="clip")
