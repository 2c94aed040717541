"""Works out formulas for many battles at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any, Protocol

import numpy as np

from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.scripts import (
    Fault,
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
from fairfight.engine.play.tables.widths import INTEGERS, extremes, looked_up, width_for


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


class Numbers(Protocol):
    """Some battles' locals and variables. The variable None holds the units' states."""

    solving: bool

    def __len__(self) -> int: ...

    def look(self, rule: Callable[[int, Any], int], unit: Value | slice) -> Value: ...

    def local(self, local: Local) -> Value: ...

    def read(self, variable: Variable | None, index: Value | slice) -> Value: ...


class Calculator:
    """Formulas in some battles. With `name` for some `places`, results have a row for each place.

    Both sides of `and`, `or` and `if` are worked out in every battle, which is quicker than
    dividing the battles. So it keeps the tests that say in which of them a fault would count.
    """

    def __init__(self, battles: Numbers, name: Local | None = None, places: Value = None) -> None:
        self.battles, self.name, self.places = battles, name, places
        self._needed: list[tuple[Value, bool]] = []

    def __call__(self, formula: Formula) -> Value:
        rule = _RULES.get(type(formula))
        return rule(self, formula) if rule else formula

    def where(self, test: Value, formula: Formula, holds: bool = True) -> Value:
        """A formula whose result matters only where a test holds, or only where it does not."""
        self._needed.append((test, holds))
        value = self(formula)
        self._needed.pop()
        return value

    def mishap(self, fault: Fault, value: object, at: Value) -> Mishap:
        """The mistake in the first battle where `at` holds."""
        at, value, unit = np.broadcast_arrays(at, np.asarray(value), self(fault.unit))
        first = at.argmax()
        return Mishap(fault, plain(value.flat[first]), int(unit.flat[first]))

    def _local(self, local: Local) -> Value:
        if local is not self.name:
            return self.battles.local(local)
        places = self.places
        return column(places.start, places.stop) if type(places) is slice else places

    def _index(self, index: Formula) -> Value:
        return self.places if index is self.name else self(index)

    def _read(self, read: Read) -> Value:
        return self.battles.read(read.variable, self._index(read.index))

    def _standing(self, unit: Standing) -> Value:
        states = self.battles.read(None, self._index(unit.unit))
        return (states.astype(np.int8) & 1).view(np.bool_) if varies(states) else states & 1 != 0

    def _look(self, look: Look) -> Value:
        return self.battles.look(look.rule, self._index(look.unit))

    def _fixed(self, fixed: Fixed) -> Value:
        if varies(index := self(fixed.index)):
            return looked_up(fixed.values, index)
        return fixed.values.take(index, mode="clip").item()

    def _within(self, within: Within) -> Value:
        value, low, high = self(within.value), within.low, within.high
        least, most = extremes(value)
        if low <= least and most <= high and (within.zero or np.all(value)):
            narrow = INTEGERS[width_for(max(-least, most))]
            return value.astype(narrow, copy=False) if varies(value) else value
        wrong = (value < low) | (value > high) | (False if within.zero else value == 0)
        needed = (test == holds for test, holds in self._needed)
        if np.any(counted := reduce(np.logical_and, needed, wrong)):
            raise self.mishap(within.fault, value, counted)
        return plain(np.where(wrong, np.int32(high), value))

    def _operation(self, operation: Operation) -> Value:
        name, operands = operation.name, operation.operands
        if compare := COMPARISONS.get(name):
            return plain(compare(self(operands[0]), self(operands[1])))
        if name in ("and", "or", "if"):
            return self._choice(name, *operands)
        values = [self(operand) for operand in operands]
        if name in ARITHMETIC:
            return worked_out(name, values, operation.reach)
        if name == "not":
            return plain(np.logical_not(*values))
        if name == "row":
            return plain(np.searchsorted(values[1:], values[0], "right"))
        if name == "append":
            return appended(values[0], values[1], len(self.battles))
        faces = values[0] if varies(values[0]) else as_list(values[0], 1, len(self.battles))
        return ON_FACES[name](faces, *values[1:])

    def _choice(self, name: str, first: Formula, second: Formula, third: Formula = 0) -> Value:
        test = self(first)
        if not varies(test):
            if name == "if":
                return self(second if test else third)
            return self(second) if bool(test) == (name == "and") else test
        if name == "and":
            return test & self.where(test, second)
        if name == "or":
            return test | self.where(test, second, False)
        return selected(test, self.where(test, second), self.where(test, third, False))


_RULES: dict[type, Callable[[Calculator, Any], Value]] = {
    Local: Calculator._local,
    Read: Calculator._read,
    Standing: Calculator._standing,
    Look: Calculator._look,
    Solving: lambda calculator, _: calculator.battles.solving,
    Fixed: Calculator._fixed,
    Within: Calculator._within,
    Operation: Calculator._operation,
}
