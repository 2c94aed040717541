"""The battles that follow a script together. Each way of playing says what dice do to them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from fairfight.engine.contract.scripts import Local, Variable
from fairfight.engine.play.scripts.formulas import Numbers
from fairfight.engine.play.scripts.liveness import Locals
from fairfight.engine.play.scripts.operations import column
from fairfight.engine.play.tables.arrays import Ids, Mask, Value, varies
from fairfight.engine.play.tables.dice_table import DiceTable
from fairfight.engine.play.tables.script_tables import ScriptTables
from fairfight.engine.play.tables.states import Outgrown
from fairfight.engine.play.tables.widths import magnitude, width_of

_INT16 = 2**15 - 1
_MANY_BATTLES = 2048  # with more, it is quicker to look at one unit at a time


class Batch(Numbers, ABC):
    """Some columns of a matrix with a row for each piece, and those battles' locals.

    A method that returns a batch may return another than this one, which is then spent.
    """

    def __init__(
        self, tables: ScriptTables, ids: Ids, columns: Ids, run: slice | None = None
    ) -> None:
        """`run` is the columns as a slice, if none is missing between them."""
        self.tables, self.ids, self.columns, self.run = tables, ids, columns, run
        self.locals: dict[Local, Value] = {}
        # A script mostly reads and writes one unit several times over.
        self._index: Value = None
        self._cells: Value = None
        self._found: dict[Variable | None, Value] = {}

    def __len__(self) -> int:
        return len(self.columns)

    def local(self, local: Local) -> Value:
        return self.locals[local]

    def let(self, local: Local, value: Value) -> None:
        self.locals[local] = value

    def read(self, variable: Variable | None, index: Value) -> Value:
        if index is not self._index:
            self._turn_to(index)
        elif (found := self._found.get(variable)) is not None:
            return found
        rows = self.ids[self.tables.first_row[variable] :]
        if self._cells is not None:
            found = rows.ravel().take(self._cells, mode="wrap")
        elif self.run:
            found = rows[index, self.run].copy()
        else:
            found = rows[index].take(self.columns, axis=-1, mode="wrap")
        self._found[variable] = found
        return found

    def look(self, rule: Callable[[int, Any], int], unit: Value) -> Value:
        states = self.read(None, unit)
        if type(unit) is not slice:
            unit = np.maximum(unit, 0) if varies(unit) else unit  # where there is no member
            return self.tables.look(rule, unit, states)
        if len(self) < _MANY_BATTLES:
            return self.tables.look(rule, column(unit.start, unit.stop), states)
        pairs = enumerate(states, unit.start)
        return np.array([self.tables.look(rule, place, row) for place, row in pairs])

    def write(self, variable: Variable | None, index: Value, value: Value) -> None:
        if width_of(value) > self.ids.itemsize == 2 and magnitude(value) > _INT16:
            raise Outgrown
        if index is not self._index:
            self._turn_to(index)
        if varies(value):
            value = self._found[variable] = value.astype(self.ids.dtype, copy=False)
        else:
            self._found.pop(variable, None)
        rows = self.ids[self.tables.first_row[variable] :]
        if self._cells is None:
            rows[index][..., self.run or self.columns] = value
        else:
            rows.reshape(-1, copy=False)[self._cells] = value

    def _turn_to(self, index: Value) -> None:
        self._index, self._cells, self._found = index, None, {}
        if varies(index):
            self._cells = np.multiply(index, self.ids.shape[1], dtype=np.intp) + self.columns

    def keep(self, needed: Locals) -> Self:
        """The battles, now that only these locals will be read again."""
        return self

    def copies(self, battles: Ids) -> Self:
        """Some of the battles, any of them several times over. What is written changes these."""
        raise NotImplementedError("Only scripts that are simplified for sampling ask for it.")

    def ready_for_dice(self) -> Self:
        """The batch on which to work out the arguments of a draw."""
        return self

    @abstractmethod
    def divide(self, parts: Sequence[tuple[Mask, Callable[[Self], Self]]], needed: Locals) -> Self:
        """All the battles, after each part has gone its own way; the rest do nothing."""

    @abstractmethod
    def draw(self, into: Local, table: DiceTable, rows: Value) -> Self:
        """The battles with a result from each one's row."""

    @abstractmethod
    def throw(self, into: Local, table: DiceTable, rows: Value, count: Value) -> Self:
        """The battles with so many results added to a list."""

    @abstractmethod
    def evenly(self, counts: Value) -> tuple[Self, Ids | None, Value]:
        """The battles, the one that each came from if they changed, and a number below `counts`."""

    @abstractmethod
    def happen(self, events: Value) -> None:
        """Count an event in each battle, by its number."""
