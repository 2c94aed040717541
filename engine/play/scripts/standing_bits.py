"""Who stands in each trial, as the bits of one number: one lookup then serves for a whole side."""

import numpy as np

from fairfight.engine.play.scripts.operations import column
from fairfight.engine.play.tables.arrays import Ids, Value
from fairfight.engine.play.tables.widths import INTEGERS, width_for

MOST_UNITS = 31


class StandingBits:
    """Follows the units' `states` in a `span` of their columns, from when it is first asked."""

    def __init__(self, states: Ids, span: slice) -> None:
        self._states, self._span = states, span
        self._integer = INTEGERS[width_for((1 << len(states)) - 1)]
        self._places = column(0, len(states)).astype(self._integer)
        self._bits: Ids | None = None

    @property
    def is_known(self) -> bool:
        return self._bits is not None

    def forget(self) -> None:
        self._bits = None

    def stands(self, units: Value | slice, columns: Ids | slice) -> Value:
        """Whether a unit stands in each of some columns. A slice of them gives a row for each."""
        if self._bits is None:
            self._bits = np.empty(self._states.shape[1], self._integer)
            ones = (self._states[:, self._span] & 1).astype(self._integer, copy=False)
            ones <<= self._places
            np.bitwise_or.reduce(ones, out=self._bits[self._span])
        if type(columns) is slice:
            bits = self._bits[columns]
        else:
            bits = self._bits.take(columns, mode="wrap")
        if type(units) is slice:
            return bits & 1 << self._places[units] != 0
        return bits >> units & 1 != 0

    def change(self, units: Value, columns: Ids, states: Value) -> None:
        """Note a unit's new state in each of some columns. A column may come again for another."""
        if self._bits is not None:
            steps = (states & 1) - self.stands(units, columns).astype(self._integer)
            np.add.at(self._bits, columns, (steps << units).astype(self._integer, copy=False))
