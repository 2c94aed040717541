"""Every way that a script can go, followed at once, each with its chance."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Self, TypeVar

import numpy as np

from fairfight.engine.contract.scripts import NO_DIE, Instructions, Local, Script, Variable
from fairfight.engine.play.scripts.batch import Batch
from fairfight.engine.play.scripts.interpreter import Interpreter
from fairfight.engine.play.scripts.liveness import Liveness, Locals, liveness_of
from fairfight.engine.play.scripts.operations import appended, as_list, highest_first, taken, unset
from fairfight.engine.play.tables.arrays import Ids, Mask, Value, Weights, distinct, runs, varies
from fairfight.engine.play.tables.budget import CELL, MAX_CELLS, ROW, SECOND, STEP, Budget
from fairfight.engine.play.tables.dice_table import DiceTable
from fairfight.engine.play.tables.script_tables import ScriptTables
from fairfight.engine.play.tables.states import Space

B = TypeVar("B", bound="ExactBatch")

_CELLS_AT_ONCE = 1 << 23
_LONE_ROLL = 2 * SECOND
_ROWS, _COUNT, _FACE = Local(), Local(), Local()  # what a throw carries from die to die


class TooManyBranches(Exception):
    """More than fit in memory at once. Fewer battles at a time may do."""


class ExactBatch(Batch):
    """Owns its matrix, in which a roll gives each battle a column for each result."""

    solving = True

    def __init__(self, tables: ScriptTables, ids: Ids, chances: Weights, budget: Budget) -> None:
        super().__init__(tables, ids, np.arange(len(chances)), slice(None))
        self.chances, self.budget, self.most_cells = chances, budget, MAX_CELLS
        self.events: list[tuple[Ids, Value, Weights]] = []  # the origins, the events, the chances
        self._distinct = False

    def keep(self, needed: Locals) -> Self:
        self.budget.spend(STEP / 2 + CELL * len(self))
        for local in self.locals.keys() - needed:
            self._distinct &= not varies(self.locals.pop(local))
        return self

    def let(self, local: Local, value: Value) -> None:
        self._distinct &= not varies(self.locals.get(local))
        self.locals[local] = value

    def write(self, variable: Variable | None, index: Value, value: Value) -> None:
        self._distinct = False
        super().write(variable, index, value)

    def _with(self, ids: Ids, chances: Weights, values: dict[Local, Value]) -> Self:
        other = copy(self)
        other.ids, other.chances, other.locals = ids, chances, values
        other.columns, other._index = np.arange(len(chances)), None
        return other

    def _afford(self, count: int, passes: float = 0.5) -> None:
        """Pay for going through so many columns, before they are made."""
        rows = len(self.ids) + sum(np.size(v) // max(len(self), 1) for v in self.locals.values())
        if count > len(self) and count * (rows + 8) > self.most_cells:
            raise TooManyBranches
        self.budget.spend(STEP / 2 + (ROW + CELL * rows) * count * passes)

    def take(self, places: Ids, share: Weights | float = 1.0) -> Self:
        """Some of the battles, or copies of them that each have a share of the chance."""
        values = {local: taken(value, places) for local, value in self.locals.items()}
        return self._with(self.ids.take(places, axis=1), self.chances.take(places) * share, values)

    def ready_for_dice(self) -> Self:
        """The battles with those that are alike merged, so that each is multiplied only once."""
        if self._distinct or len(self) < 2:
            return self
        self._afford(len(self), 2)
        rows = [self.ids]
        for local, value in self.locals.items():
            if varies(value):
                if local.unordered:
                    value = self.locals[local] = highest_first(value)
                rows.append(_narrowed(value) if value.ndim == 2 else value)
        examples, inverse = distinct(np.vstack(rows))
        merged = self.take(examples)
        merged.chances, merged._distinct = np.bincount(inverse, self.chances).astype(float), True
        return merged

    def divide(self, parts: Sequence[tuple[Mask, Callable[[Self], Self]]], needed: Locals) -> Self:
        self._afford(len(self))
        done = [follow(self.take(np.flatnonzero(mask))) for mask, follow in parts]
        done.append(self.take(np.flatnonzero(~np.logical_or.reduce([mask for mask, _ in parts]))))
        done = [part for part in done if len(part)] or done[:1]
        kept = dict.fromkeys(local for part in done for local in part.locals if local in needed)
        values = {local: _joined(local, done) for local in kept}
        ids = np.concatenate([part.ids for part in done], axis=1)
        whole = self._with(ids, np.concatenate([part.chances for part in done]), values)
        whole._distinct = False
        return whole

    def draw(self, into: Local, table: DiceTable, rows: Value) -> Self:
        rows = np.broadcast_to(rows, len(self))
        lengths = table.lengths.array[rows]
        self._afford(int(lengths.sum()))
        outcomes, parents = runs(table.starts.array[rows], lengths)
        grown = self.take(parents, table.chances.array[outcomes])
        grown.let(into, table.values.array[outcomes])
        return grown

    def throw(self, into: Local, table: DiceTable, rows: Value, count: Value) -> Self:
        def add_one(some: Self) -> Self:
            some = some.draw(_FACE, table, some.local(_ROWS))
            some.let(into, appended(some.local(into), some.locals.pop(_FACE), len(some)))
            some._distinct = False
            return some.ready_for_dice()

        battles = self
        battles.locals |= {_ROWS: rows, _COUNT: count}
        for thrown in range(int(np.max(count))):
            more = np.broadcast_to(battles.local(_COUNT) > thrown, len(battles))
            battles = battles.divide([(more, add_one)], frozenset(battles.locals))
        return battles

    def evenly(self, counts: Value) -> tuple[Self, Ids, Value]:
        counts = np.broadcast_to(counts, len(self)).astype(np.int64)
        self._afford(int(counts.sum()))
        chosen, parents = runs(np.zeros_like(counts), counts)
        grown = self.take(parents, 1 / counts[parents])
        grown._distinct = False
        return grown, parents, chosen

    def happen(self, events: Value) -> None:
        self.events.append((self.ids[self.tables.rows].copy(), events, self.chances))


class StillBatch(ExactBatch):
    """Gives up on each origin as soon as anything changes in it, and strikes it from `still`."""

    solving = False
    still: Mask
    glancing = False  # whether only the least and the most of each roll are followed

    def draw(self, into: Local, table: DiceTable, rows: Value) -> Self:
        if not self.glancing:
            return super().draw(into, table, rows)
        rows = np.broadcast_to(rows, len(self))
        firsts = table.starts.array[rows]
        outcomes = np.append(firsts, firsts + table.lengths.array[rows] - 1)
        self._afford(len(outcomes))
        grown = self.take(np.tile(np.arange(len(self)), 2))
        grown.let(into, table.values.array[outcomes])
        grown._distinct = False
        return grown

    def write(self, variable: Variable | None, index: Value, value: Value) -> None:
        self.still[self.ids[self.tables.rows][self.read(variable, index) != value]] = False

    def keep(self, needed: Locals) -> Self:
        still = self.still[super().keep(needed).ids[self.tables.rows]]
        return self if still.all() else self.take(np.flatnonzero(still))


class SilentBatch(StillBatch):
    """Also gives up on an origin in which an event is counted."""

    def happen(self, events: Value) -> None:
        self.still[self.ids[self.tables.rows]] = False


def solve_script(script: Script, start: B) -> list[B]:
    """All the ways that a script can end, in parts that were each followed within the memory."""
    ends, done, size = list[B](), 0, len(start)
    while done < len(start):
        part = start.take(np.arange(done, min(done + size, len(start))))
        part.events, part.most_cells = [], _CELLS_AT_ONCE if size > 1 else MAX_CELLS
        try:
            end = Interpreter[B](liveness_of(script)).follow(script.body, part)
        except TooManyBranches:
            start.budget.require(size > 1)
            size = -(-size // 4)
            continue
        ends.append(end.keep(frozenset()).ready_for_dice())
        done += size
        start.budget.require(sum(end.ids.size for end in ends) <= MAX_CELLS)
    return ends


def strike_changing(script: Script, start: StillBatch) -> None:
    """Strike out the origins in which a script can change anything. A glance finds most of them."""
    for glancing in True, False:
        start.glancing = glancing
        solve_script(script, start.keep(frozenset()))


def outcomes_of_rolls(
    body: Instructions, given: Mapping[Local, Ids], results: Sequence[Local], work: float
) -> tuple[Ids, list[Value], Weights]:
    """Every way that instructions with no variables can end, from some cases of `given` locals.

    That is each way's case, its value of each result, and its chance. Ways may be alike.
    """
    cases, budget = max(map(len, given.values()), default=1), Budget(work)
    ids = np.arange(cases, dtype=np.int32)[np.newaxis]
    start = ExactBatch(ScriptTables(Space(), Space()), ids, np.ones(cases), budget)
    start.locals |= given
    try:
        ends = Interpreter[ExactBatch](Liveness(body, results)).follow(body, start)
    except TooManyBranches:
        budget.require(False)
    values: list[Value] = [ends.locals.get(each, unset(each)) for each in results]
    return ends.ids[0], [np.broadcast_to(each, len(ends)) for each in values], ends.chances


def chances_of(body: Instructions, result: Local) -> tuple[Value, Weights]:
    """The values, which may repeat, that instructions with no variables give a local."""
    _, (values,), chances = outcomes_of_rolls(body, {}, [result], _LONE_ROLL)
    return values, chances


def _narrowed(items: Value) -> Value:
    """A list whose padding is just below its items, so that many rows pack into one key."""
    return np.maximum(items, items.min(where=items != NO_DIE, initial=0) - 1)


def _joined(local: Local, parts: Sequence[ExactBatch]) -> Value:
    """A local's values in all the parts, one after another."""
    values: list[Value] = [part.locals.get(local, unset(local)) for part in parts]
    if not any(map(varies, values)) and len(set(values)) == 1:
        return values[0]
    pairs = zip(values, map(len, parts), strict=True)
    if lists := [len(value) for value in values if np.ndim(value) == 2]:
        return np.hstack([as_list(value, max(lists), size) for value, size in pairs])
    return np.concatenate([np.broadcast_to(value, size) for value, size in pairs])
