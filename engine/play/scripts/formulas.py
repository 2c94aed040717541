"""Works out formulas for many battles at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

import numpy as np

from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.scripts import (
    Fault,
    Faults,
    Fixed,
    Formula,
    Local,
    Look,
    Operation,
    Read,
    Solving,
    Standing,
    Variable,
    Within,
)
from fairfight.engine.play.scripts.operations import (
    ARITHMETIC,
    COMPARISONS,
    ON_FACES,
    appended,
    as_list,
    column,
    plain,
    selected,
    worked_out,
)
from fairfight.engine.play.tables.arrays import Value, varies
from fairfight.engine.play.tables.widths import (
    INTEGERS,
    extremes,
    looked_up,
    padded,
    width_for,
    width_of,
)

_SWITCH, _BYTE, _ONE = np.dtype(np.bool_), INTEGERS[1], np.array(1, np.int8)


class Mishap(Exception):
    """A mistake met in play. Whoever knows the round turns it into an error, with `in_round`."""

    def __init__(self, fault: Fault, value: object, unit: int) -> None:
        self.fault, self.value, self.unit = fault, value, unit


@contextmanager
def in_round(number: int) -> Iterator[None]:
    """Report a mistake that a script makes in this round; the setup is round 0."""
    try:
        yield
    except Mishap as mishap:
        raise InputError(mishap.fault.describe(mishap.value, mishap.unit, number)) from None


class Numbers:
    """Some battles' locals and variables. This one serves formulas that read none of them."""

    solving = False

    def __len__(self) -> int:
        return 1

    def local(self, local: Local) -> Value:
        return -1  # whose turn it is, for a fault

    def read(self, variable: Variable | None, index: Value | slice) -> Value:
        """A variable's cell, or for None a unit's state. A slice of them gives a row for each."""
        raise NotImplementedError

    def look(self, rule: Callable[[int, Any], int], unit: Value | slice) -> Value:
        """`rule(unit, state)`"""
        raise NotImplementedError

    def stands(self, unit: Value | slice) -> Value:
        found = self.read(None, unit)
        return (found.astype(_BYTE) & _ONE).view(_SWITCH) if varies(found) else found & 1 != 0


class Calculator:
    """Formulas in some battles. With `name` for some `places`, results have a row for each place.

    Both sides of `and`, `or` and `if` are worked out in every battle, which is quicker than
    dividing the battles. So `needed` holds the tests that say in which of them a fault would count.
    """

    __slots__ = ("battles", "name", "needed", "places")

    def __init__(self, battles: Numbers, name: Local | None = None, places: Value = None) -> None:
        self.battles, self.name, self.places = battles, name, places
        self.needed: tuple[tuple[Value, bool], ...] = ()

    def __call__(self, formula: Formula) -> Value:
        return formula if isinstance(formula, int) else _routine(formula)(self)

    def where(self, test: Value, formula: Formula) -> Value:
        """A formula whose result matters only where a test holds."""
        return _where(self, test, True, _routine(formula))

    def mishap(self, fault: Fault | Faults, value: object, at: Value) -> Mishap:
        """The mistake in the first battle where `at` holds."""
        if isinstance(fault, Faults):
            at, which = np.broadcast_arrays(at, self(fault.which))
            number = which.flat[at.argmax()]
            return self.mishap(fault.each[number - 1], value, at & (which == number))
        at, value, unit = np.broadcast_arrays(at, np.asarray(value), self(fault.unit))
        first = at.argmax()
        return Mishap(fault, plain(value.flat[first]), int(unit.flat[first]))


Routine = Callable[[Calculator], Value]
"""Works out one formula. Whatever is the same each time was settled when it was made."""


def _routine(formula: Formula) -> Routine:
    if isinstance(formula, int):
        return lambda _: formula
    routine: Routine | None = getattr(formula, "routine", None)
    if routine is None:
        object.__setattr__(formula, "routine", routine := _made(formula))
    return routine


def _made(formula: Formula) -> Routine:
    match formula:
        case Local():
            return _local(formula)
        case Read(variable, index):
            return _read(variable, index)
        case Standing(unit):
            place = _routine(unit)
            return lambda c: c.battles.stands(c.places if unit is c.name else place(c))
        case Look(rule, unit):
            place = _routine(unit)
            return lambda c: c.battles.look(rule, c.places if unit is c.name else place(c))
        case Fixed(values, index):
            return _fixed(padded(values), _routine(index))
        case Within(value, low, high, fault, zero):
            return _within(_routine(value), low, high, fault, zero)
        case Operation(name, operands, reach):
            return _operation(name, operands, reach)
    assert isinstance(formula, Solving)
    return lambda c: c.battles.solving


def _local(local: Local) -> Routine:
    def routine(c: Calculator) -> Value:
        if local is not c.name:
            return c.battles.local(local)
        return column(c.places.start, c.places.stop) if type(c.places) is slice else c.places

    return routine


def _read(variable: Variable, index: Formula) -> Routine:
    place = _routine(index)
    return lambda c: c.battles.read(variable, c.places if index is c.name else place(c))


def _fixed(values: Value, index: Routine) -> Routine:
    def routine(c: Calculator) -> Value:
        if type(place := index(c)) is np.ndarray:
            return looked_up(values, place)
        return values.item(place if 0 <= place < len(values) else 0)

    return routine


def _within(inner: Routine, low: int, high: int, fault: Fault | Faults, zero: bool) -> Routine:
    only_wide_can_fail = zero and width_for(min(max(-low, 0), high)) > 2

    def routine(c: Calculator) -> Value:
        value = inner(c)
        if only_wide_can_fail and width_of(value) <= 2:
            return value
        least, most = extremes(value)
        if low <= least and most <= high and (zero or np.all(value)):
            narrow = INTEGERS[width_for(max(-least, most))]
            return value.astype(narrow, copy=False) if varies(value) else value
        wrong = (value < low) | (value > high) | (False if zero else value == 0)
        needed = (test == holds for test, holds in c.needed)
        if np.any(counted := reduce(np.logical_and, needed, wrong)):
            raise c.mishap(fault, value, counted)
        return plain(np.where(wrong, np.int32(high), value))

    return routine


def _operation(name: str, operands: tuple[Formula, ...], reach: int) -> Routine:
    routines = list(map(_routine, operands))
    first, last = routines[0], routines[-1]
    if name in COMPARISONS:
        return _comparison(COMPARISONS[name], first, operands[1])
    if name in ARITHMETIC and len(operands) == 2:
        return lambda c: worked_out(name, reach, first(c), last(c))
    if name in ARITHMETIC:
        return lambda c: worked_out(name, reach, first(c))
    if name in ("and", "or"):
        return _logic(name == "and", first, last)
    if name == "if":
        return _conditional(*routines)
    if name == "not":
        return lambda c: ~test if varies(test := first(c)) else not test
    if name == "row":
        return lambda c: plain(np.searchsorted([r(c) for r in routines[1:]], first(c), "right"))
    if name == "append":
        return lambda c: appended(first(c), last(c), len(c.battles))

    def on_faces(c: Calculator) -> Value:
        faces, *others = (each(c) for each in routines)
        return ON_FACES[name](
            faces if varies(faces) else as_list(faces, 1, len(c.battles)), *others
        )

    return on_faces


def _comparison(compare: np.ufunc, left: Routine, right: Formula) -> Routine:
    if not isinstance(right, int):
        other = _routine(right)
        return lambda c: plain(compare(left(c), other(c)))
    # numpy takes twice as long over a few battles if it has to convert the number.
    typed = {w: np.array(right, INTEGERS[max(w, width_of(right))]) for w in INTEGERS}

    def routine(c: Calculator) -> Value:
        if type(value := left(c)) is np.ndarray:
            return compare(value, typed[value.itemsize])
        return compare(value, right).item()

    return routine


def _where(c: Calculator, test: Value, holds: bool, routine: Routine) -> Value:
    outer = c.needed
    c.needed = (*outer, (test, holds))
    value = routine(c)
    c.needed = outer
    return value


def _logic(is_and: bool, first: Routine, second: Routine) -> Routine:
    def routine(c: Calculator) -> Value:
        if type(test := first(c)) is not np.ndarray:
            return second(c) if bool(test) == is_and else test
        other = _where(c, test, is_and, second)
        return test & other if is_and else test | other

    return routine


def _conditional(condition: Routine, then: Routine, otherwise: Routine) -> Routine:
    def routine(c: Calculator) -> Value:
        if not varies(test := condition(c)):
            return then(c) if test else otherwise(c)
        return selected(test, _where(c, test, True, then), _where(c, test, False, otherwise))

    return routine
