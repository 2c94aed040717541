"""What each operation of a formula does to arrays.

A list, such as the faces of a pool, has a row for each item and is padded with NO_DIE.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from fairfight.engine.contract.scripts import NO_DIE, Local
from fairfight.engine.play.tables.arrays import Value, varies
from fairfight.engine.play.tables.widths import INTEGERS, magnitude, width_for, width_of

ARITHMETIC: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.floor_divide,
    "mod": np.remainder,
    "min": np.minimum,
    "max": np.maximum,
    "abs": np.absolute,
}
COMPARISONS: dict[str, np.ufunc] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}


def plain(value: Value) -> Value:
    """A numpy scalar as Python's own, which leaves the narrow arrays that it meets narrow."""
    if type(value) is np.ndarray and value.ndim:
        return value
    return value.item() if isinstance(value, np.generic | np.ndarray) else value


def worked_out(name: str, reach: int, *values: Value) -> Value:
    """Arithmetic in the fewest bytes that surely hold a result no further from 0 than `reach`."""
    first, last = values[0], values[-1]
    width = max(width_of(first), width_of(last))
    if name in ("+", "-", "*") and (name != "-" or varies(first) or first):
        width *= 2
        if width >= 8 and name == "*":  # it seldom really is that wide
            reach = max(magnitude(first), 1) * max(magnitude(last), 1)
    integer = INTEGERS[min(width, width_for(reach))]
    result = ARITHMETIC[name](*values, dtype=integer, casting="unsafe")
    return result if type(result) is np.ndarray else result.item()


def type_for(one: Value, other: Value) -> np.dtype[Any]:
    """The narrowest type that holds both values."""
    if _is_switch(one) and _is_switch(other):
        return np.dtype(np.bool_)
    return INTEGERS[max(width_of(one), width_of(other))]


def _is_switch(value: Value) -> bool:
    return value.dtype.kind == "b" if varies(value) else type(value) is bool


def selected(test: Value, then: Value, otherwise: Value) -> Value:
    """`np.where`, which is ten times slower if the test cannot be foreseen."""
    if (kind := type_for(then, otherwise)) == np.bool_:
        return test & then | ~test & otherwise
    # The gap may overflow, but then so does the sum, back to the right number.
    gap = np.subtract(np.asarray(then, kind), otherwise, dtype=kind)
    return gap * test + otherwise


@lru_cache(maxsize=256)
def column(start: int, stop: int, step: int = 1) -> Value:
    """A range of numbers with a row for each."""
    return np.arange(start, stop, step, dtype=INTEGERS[width_for(max(start, stop))])[:, None]


def unset(local: Local) -> Value:
    """What stands for a local in battles that have not given it a value, and will not read it."""
    return NO_DIE if local.unordered else False


def taken(value: Value, battles: Any) -> Value:
    """A value in some of its battles."""
    return value.take(battles, -1, mode="wrap") if type(value) is np.ndarray else value


def as_list(value: Value, rows: int, battles: int) -> Value:
    """A list, or the empty one, padded to so many rows in a fresh array."""
    padded = np.full((rows, battles), NO_DIE, np.int32)
    if varies(value):
        padded[: len(value)] = value
    return padded


def appended(items: Value, more: Value, battles: int) -> Value:
    """A list with an item, or some rows of them, after its own."""
    rows = len(items) if varies(items) else 0
    longer = as_list(items, rows + (len(more) if np.ndim(more) == 2 else 1), battles)
    longer[rows:] = more
    return longer


def highest_first(items: Value) -> Value:
    """A list in falling order, less any rows that hold only padding."""
    items = np.sort(items, axis=0)[::-1]
    return items[: int((items != NO_DIE).any(axis=1).sum())]


def _between(faces: Value, first: Value, last: Value) -> Value:
    faces = highest_first(faces)
    places = np.arange(len(faces))[:, None]
    return np.where((places >= first) & (places < last), faces, NO_DIE)


def _passing(faces: Value, passes: Value) -> Value:
    return ((faces != NO_DIE) & passes).sum(axis=0, dtype=np.int32)


ON_FACES: dict[str, Callable[..., Value]] = {
    "total": lambda faces: (faces * (faces != NO_DIE)).sum(axis=0),
    "passing": _passing,
    "without": lambda faces, dropped: np.where(dropped, NO_DIE, faces),
    "between": _between,  # the dice from one place up to another; the highest has place 0
}
