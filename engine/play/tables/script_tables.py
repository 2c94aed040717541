"""What all the runs of one battle's scripts share: where its variables are, and its tables."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any

from fairfight.engine.contract.scripts import Variable
from fairfight.engine.play.tables.arrays import Value
from fairfight.engine.play.tables.dice_table import DiceTable
from fairfight.engine.play.tables.memo import Memo
from fairfight.engine.play.tables.states import Space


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
