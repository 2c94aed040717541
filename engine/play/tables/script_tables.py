"""What all the runs of one battle's scripts share: where its variables are, and its tables."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np

from fairfight.engine.base.limits import MAX_ROLL_RESULTS
from fairfight.engine.contract.scripts import LARGEST, NO_DIE, Variable
from fairfight.engine.dice.pools import Distribution, ImpossibleRoll
from fairfight.engine.play.tables.arrays import Value, distinct, varies
from fairfight.engine.play.tables.chances import Chances
from fairfight.engine.play.tables.states import Space

_FEW = 1 << 12  # where one argument varies and stays below this, it is looked up in an array


class Memo:
    """A function from whole numbers to a whole number, called once for each distinct set."""

    def __init__(self, rule: Callable[..., int]) -> None:
        self._rule = cache(rule)
        self._lines: dict[tuple[int | None, ...], Value] = {}

    def __call__(self, arguments: Sequence[Value]) -> Value:
        varying = [argument for argument in arguments if varies(argument)]
        if not varying:
            return self._rule(*map(int, arguments))
        if len(varying) == 1 and 0 <= (keys := varying[0]).min() <= keys.max() < _FEW:
            others = tuple(None if varies(each) else int(each) for each in arguments)
            if (line := self._lines.get(others)) is None:
                line = self._lines[others] = np.full(_FEW, NO_DIE, np.int32)
            if (found := line.take(keys, mode="wrap")).min() == NO_DIE:
                for key in np.flatnonzero(np.bincount(keys[found == NO_DIE])).tolist():
                    line[key] = self._rule(*(key if each is None else each for each in others))
                found = line.take(keys)
            return found
        columns = np.array(np.broadcast_arrays(*arguments), np.int64)
        shape, columns = columns.shape[1:], columns.reshape(len(columns), -1)
        examples, inverse = distinct(columns)
        answers = [self._rule(*column) for column in columns[:, examples].T.tolist()]
        return np.array(answers, np.int32).take(inverse).reshape(shape)


class DiceTable:
    """A draw's outcomes: `rows(arguments)` gives each battle's row of `chances`."""

    def __init__(self, rule: Callable[..., Distribution]) -> None:
        self._rule, self.chances, self.rows = rule, Chances(1), Memo(self._row)

    def _row(self, *arguments: int) -> int:
        values, chances = self._rule(*arguments)
        if max(-values[0], values[-1]) > LARGEST:
            raise ImpossibleRoll(f"This roll can pass {LARGEST:,}, the limit for a number.")
        if len(self.values) + len(values) > MAX_ROLL_RESULTS:
            raise ImpossibleRoll(
                f"The dice here change so much that they have over {MAX_ROLL_RESULTS:,} results, "
                "the limit. Use fewer dice, or smaller ones."
            )
        return self.chances.add([chances.tolist()], np.outer([0, 1], values))[0]

    @property
    def values(self) -> Value:
        """The number that each outcome stands for."""
        return self.chances.after[0].array


class ScriptTables:
    """`states` and `events` number the units' states and the lists of events."""

    def __init__(self, states: Space, events: Space) -> None:
        self.first_row: dict[Variable | None, int] = {None: 0}
        self.rows = 0  # of all the pieces
        self.has_events = False  # whether a script has counted any so far
        self.dice = cache(DiceTable)
        self.states, self._events = states, events
        self._memos: dict[Hashable, Memo] = {}

    @property
    def has_variables(self) -> bool:
        return len(self.first_row) > 1

    def state(self, rule: Callable[[int], Hashable], number: Value) -> Value:
        """The number of each state `rule(number)`."""
        return self._memo(rule, lambda each: self.states.id(rule(each)))([number])

    def changed(self, rule: Callable[[Any, int], Hashable], state: Value, number: Value) -> Value:
        """The number of each state `rule(state, number)`."""
        states = self.states
        memo = self._memo(rule, lambda old, each: states.id(rule(states.values[old], each)))
        return memo([state, number])

    def look(self, rule: Callable[[int, Any], int], unit: Value, state: Value) -> Value:
        """`rule(unit, state)`, given the states' numbers."""
        memo = self._memo(rule, lambda place, each: int(rule(place, self.states.values[each])))
        return memo([unit, state])

    def event(self, rule: Callable[[int], Any], unit: Value) -> Value:
        """The number of each event `rule(unit)`, as a list of one."""
        self.has_events = True
        return self._memo(rule, lambda each: self._events.id((rule(each),)))([unit])

    def _memo(self, key: Hashable, rule: Callable[..., int]) -> Memo:
        if key not in self._memos:
            self._memos[key] = Memo(rule)
        return self._memos[key]
