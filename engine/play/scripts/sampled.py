"""Trials that follow a script, each drawing one result for each roll."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np

from fairfight.engine.contract.scripts import NO_DIE, Instructions, Local, Script, Variable
from fairfight.engine.play.scripts.batch import Batch
from fairfight.engine.play.scripts.interpreter import Interpreter
from fairfight.engine.play.scripts.liveness import Liveness, Locals
from fairfight.engine.play.scripts.operations import (
    appended,
    as_list,
    column,
    selected,
    taken,
    type_for,
    unset,
)
from fairfight.engine.play.scripts.roller import Roller
from fairfight.engine.play.scripts.simplify import simplified
from fairfight.engine.play.scripts.standing_bits import MOST_UNITS, StandingBits
from fairfight.engine.play.tables.arrays import Ids, Mask, Value, varies
from fairfight.engine.play.tables.dice_table import DiceTable
from fairfight.engine.play.tables.script_tables import ScriptTables
from fairfight.engine.play.tables.widths import extremes

_CELLS_AT_ONCE = 1 << 23  # in the longest list of all the trials that are played together
_WORTH_BITS = 4096  # trials

Counter = Callable[[Ids, Value], None]
"""Is told the columns in which events have just happened, and the events' numbers."""


class SampledBatch(Batch):
    """Changes the matrix in place. A part of a batch fetches its locals only as it reads them."""

    def __init__(
        self,
        tables: ScriptTables,
        ids: Ids,
        columns: Ids,
        roller: Roller,
        count: Counter,
        run: slice | None = None,
    ) -> None:
        super().__init__(tables, ids, columns, run)
        self.roller, self.count = roller, count
        self.bits: StandingBits | None = None
        self._whole: tuple[SampledBatch, Ids] | None = None
        self._changed: set[Local] = set()

    def local(self, local: Local) -> Value:
        if local not in self.locals and self._whole:
            whole, places = self._whole
            self.locals[local] = taken(whole.local(local), places)
        return self.locals[local]

    def let(self, local: Local, value: Value) -> None:
        self.locals[local] = value
        self._changed.add(local)

    def stands(self, unit: Value) -> Value:
        if type(unit) is slice:
            pays = not self.run and unit.stop - unit.start > 1
        else:
            pays = self.bits and self.bits.is_known and varies(unit)
        if pays and self.bits:
            return self.bits.stands(unit, self.run or self.columns)
        return super().stands(unit)

    def write(self, variable: Variable | None, index: Value, value: Value) -> None:
        if variable is None and self.bits:
            if type(index) is slice:
                self.bits.forget()
            else:
                self.bits.change(index, self.columns, value)
        super().write(variable, index, value)

    def copies(self, battles: Ids) -> Self:
        columns = battles + self.run.start if self.run else taken(self.columns, battles)
        part = type(self)(self.tables, self.ids, columns, self.roller, self.count)
        part._whole, part.bits = (self, battles), self.bits
        self._found.clear()
        return part

    def divide(self, parts: Sequence[tuple[Mask, Callable[[Self], Self]]], needed: Locals) -> Self:
        for mask, follow in parts:
            part = follow(self.copies(places := mask.nonzero()[0]))
            for local in part._changed & needed:
                self.let(local, self._mended(local, places, part.locals[local]))
        return self

    def _mended(self, local: Local, places: Ids, new: Value) -> Value:
        """A copy of a local with new values in some of its battles."""
        try:
            old = self.local(local)
        except KeyError:
            old = unset(local)
        if lists := [len(each) for each in (old, new) if varies(each) and each.ndim == 2]:
            mended = as_list(old, max(lists), len(self))
            mended[:, places] = as_list(new, max(lists), len(places))
            return mended
        if not varies(old) and not varies(new) and old == new:
            return new
        mended = np.empty(len(self.columns), type_for(old, new))
        mended[:] = old
        mended[places] = new
        return mended

    def draw(self, into: Local, table: DiceTable, rows: Value) -> Self:
        self.let(into, self.roller.results(table, rows, len(self.columns)))
        return self

    def throw(self, into: Local, table: DiceTable, rows: Value, count: Value) -> Self:
        if (most := extremes(count)[1]) > 0:
            rows = np.tile(rows, most) if varies(rows) else rows
            faces = self.roller.results(table, rows, most * len(self)).reshape(most, -1)
            if varies(count):
                faces = selected(column(0, most) < count, faces, NO_DIE)
            self.let(into, appended(self.local(into), faces, len(self)))
        return self

    def evenly(self, counts: Value) -> tuple[Self, None, Value]:
        return self, None, self.roller.below(counts, len(self))

    def happen(self, events: Value) -> None:
        self.count(self.columns, events)


def _plan(script: Script) -> tuple[Instructions, Liveness]:
    body = simplified(script)
    return body, Liveness(body)


def sample_script(
    script: Script,
    tables: ScriptTables,
    ids: Ids,
    units: int,
    columns: Ids,
    rng: np.random.Generator,
    count: Counter,
) -> None:
    """Follow a script in some columns, in rising order, of a matrix that has the units first."""
    (body, live), roller = script.derived(_plan), Roller(rng)
    parts = -(-len(columns) * script.longest // _CELLS_AT_ONCE)
    for part in np.array_split(columns.astype(np.intp), parts):
        first, last = int(part[0]), int(part[-1])
        run = slice(first, last + 1) if last - first + 1 == len(part) else None
        battles = SampledBatch(tables, ids, part, roller, count, run)
        if len(part) >= _WORTH_BITS and units <= MOST_UNITS:
            battles.bits = StandingBits(ids[:units], slice(first, last + 1))
        Interpreter[SampledBatch](live).follow(body, battles)
