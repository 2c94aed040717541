"""A battle's rules as lookup tables over numbered states, shared by sampler and solver.

A batch of battles is a matrix of state numbers: a row for each piece, a column for each battle.
"""

import operator
import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain, compress
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from fairfight.engine.base.errors import RulesetError
from fairfight.engine.contract.pieces import Marker, Piece, Unit, View
from fairfight.engine.contract.ruleset import Ruleset
from fairfight.engine.contract.scripts import Cell, Script
from fairfight.engine.contract.sharing import function_of
from fairfight.engine.contract.steps import If, IfBothStand, Pick, Roll, Step, Update
from fairfight.engine.play.tables.arrays import Ids, Mask
from fairfight.engine.play.tables.budget import OUTCOME, RULE_CALL, Budget
from fairfight.engine.play.tables.calling import blaming, name_of, openers_of, units_of
from fairfight.engine.play.tables.calls import ArgumentLayout, Caller, Calls, Lazy, Rule
from fairfight.engine.play.tables.chances import Chances
from fairfight.engine.play.tables.grid import Allowance, Grid, NumberGrid
from fairfight.engine.play.tables.rows import RollRow
from fairfight.engine.play.tables.script_tables import ScriptTables
from fairfight.engine.play.tables.states import Space, UnitStates, any_standing

T = TypeVar("T")
# Given the numbers of the arguments that a rule has not met, the table's new entries.
Encode = Callable[[Calls, Sequence[list[int]], ArgumentLayout], Sequence[int]]

_VARYING = Piece | View


class Reader(Protocol):
    """Some battles whose pieces can be read."""

    def __len__(self) -> int: ...

    def read(self, piece: Piece) -> Ids: ...


class Lookup(NamedTuple):
    """A table and where its one or two keys come from; None is a key that never varies."""

    grid: Grid
    keys: Sequence["Lookup | Piece | None"]

    def __call__(self, battles: Reader) -> Ids:
        return self.grid(*[look_up(key, battles) for key in self.keys])


def look_up(source: Lookup | Piece | None, battles: Reader) -> Ids:
    if source is None:
        return np.zeros(len(battles), np.int64)
    return source(battles) if isinstance(source, Lookup) else battles.read(source)


class Tables:
    """One battle's pieces, each with its row, and a lookup table for each of its steps.

    It may take over the `lasting` parts of an `earlier` battle's tables, which it uses up.
    """

    def __init__(self, battle: Ruleset, earlier: dict[Hashable, Any] | None = None) -> None:
        self._earlier, self.lasting = earlier or {}, dict[Hashable, Any]()
        self.battle = battle
        self.budget = Budget()
        self.seconds_filling = 0.0
        self.states = self._lasting("states", lambda: UnitStates(battle.standing))
        self._marks = self._lasting("marks", Space)
        self.events, self._nothing = self._lasting("events", Space), self._lasting("none", Space)
        self.piece_spaces = (self.states, self._marks)
        self.events.id(())
        self._nothing.id(None)
        self.allowance = Allowance()
        self.scripts = ScriptTables(self.states, self.events)
        self._caller = Caller()
        self._shared: dict[object, Any] = {}

        self.listed = units_of(battle)
        self.units = sorted(self.listed, key=lambda unit: unit.side)
        split = sum(unit.side == 0 for unit in self.units)
        self.sides = (slice(0, split), slice(split, len(self.units)))
        self.row_of: dict[Unit | Marker, int] = {unit: row for row, unit in enumerate(self.units)}
        self._unit_numbers = Space()
        self._unit_numbers.values += self.units
        self.openers = openers_of(battle)
        self.lookups: dict[Step, Lookup] = {}
        self.chances: dict[Roll, Chances] = {}
        with blaming(battle.round):
            self.rounds = {first: tuple(battle.round(self.listed, first)) for first in self.openers}
            opening = battle.opening_steps(self.listed)
            self.opening: Sequence[Sequence[Step]] = opening if any(opening) else ()
            for steps in (*self.rounds.values(), *self.opening):
                self._prepare(steps)
        self._earlier.clear()
        self.scripts.rows = len(self.row_of)
        with blaming(battle.units):
            self.start = self.numbered({piece: piece.state for piece in self.row_of})

    def numbered(self, states: Mapping[Unit | Marker, Hashable]) -> Ids:
        """One battle as a column of state numbers."""
        return np.array([[self._number(piece, states[piece])] for piece in self.row_of])

    def _number(self, piece: Unit | Marker, state: Any) -> int:
        return int(state) if isinstance(piece, Cell) else self._space(piece).id(state)

    def named(self, ids: Ids) -> dict[Unit | Marker, Hashable]:
        """The state of each piece in one battle."""
        pairs = zip(self.row_of, ids[:, 0].tolist(), strict=True)
        return {p: n if isinstance(p, Cell) else self._space(p).values[n] for p, n in pairs}

    def sides_standing(self, ids: Ids) -> tuple[Mask, Mask]:
        """Whether each side has a unit standing, in each battle."""
        return any_standing(ids[self.sides[0]]), any_standing(ids[self.sides[1]])

    def count(self, rule: Rule, unit: Unit, ids: Ids) -> Ids:
        """`rule(unit, state)`, a whole number that is never negative, for each of these states."""

        def fill(states: list[Any]) -> list[int]:
            with blaming(rule):
                counts = [rule(unit, state) for state in states]
                if not all(count >= 0 and count == int(count) for count in counts):
                    raise RulesetError(f"{name_of(rule)} must give whole numbers, 0 or more.")
            return counts

        return self._once(("count", rule, unit), lambda: Grid([self.states], fill, np.int64))(ids)

    def forget(self, states: Ids) -> Ids:
        """These unit states less what plays no part in the fight."""
        rule = self.battle.forget
        if type(self.battle).forget is Ruleset.forget:
            return states

        def fill(whole: list[Any]) -> list[int]:
            with blaming(rule):
                return [self.states.id(rule(state)) for state in whole]

        return self._once("forget", lambda: Grid([self.states], fill))(states)

    def scores(self, pick: Pick, places: Ids, states: Ids) -> Ids:
        """How much `pick` wants the units at these places in its list: 0 if they have fallen."""
        how = pick.how

        def fill(units: list[Unit], states: list[Any]) -> list[int]:
            assert callable(how)
            with blaming(how):
                pairs = zip(units, states, strict=True)
                return [2**62 + int(how(u, s)) if self.battle.standing(s) else 0 for u, s in pairs]

        spaces = self._unit_numbers, self.states
        grid = self._once(("score", how), lambda: Grid(spaces, fill, np.int64, self.allowance))
        return grid(self.rows_of(pick).take(places), states)

    def reads_of(self, pick: Pick, battles: Reader) -> list[Ids]:
        """The keys, other than the candidate's state, of the table that says who can be picked."""
        return [look_up(key, battles) for key in self.lookups[pick].keys[:-1]]

    def choosable(self, pick: Pick, reads: list[Ids], states: Ids, passed: Ids | None) -> Mask:
        """For each unit (row) and battle (column), whether the pick may fall on it.

        Only a random pick leaves more than one. `passed` counts the units that "next" has gone by.
        """
        allowed: Mask = self.lookups[pick].grid(*reads, states) > 0
        if pick.how == "random":
            return allowed
        places = np.arange(len(states))[:, None]
        if passed is not None:
            allowed &= places >= passed
        if len(states) > 1:
            wanted = self.scores(pick, places, states) * allowed if callable(pick.how) else allowed
            allowed &= places == wanted.argmax(axis=0)
        return allowed

    def rows_of(self, pick: Pick) -> Ids:
        """The rows of the units that `pick` chooses among."""
        return self._once(("rows", pick), lambda: np.array([self.row_of[u] for u in pick.among]))

    def _once(self, key: object, make: Callable[[], T]) -> T:
        made: T | None = self._shared.get(key)
        if made is None:
            made = self._shared[key] = make()
        return made

    def _lasting(self, key: Hashable, make: Callable[[], T]) -> T:
        """A part that the next battle may take over: the earlier battle's, if it had one."""
        made: T = self._earlier.pop(key) if key in self._earlier else make()
        self.lasting[key] = made
        return made

    def _for_rule(self, kind: Hashable, rule: Rule, make: Callable[[], T]) -> T:
        """A lasting part that all the tables of one rule have in common."""
        return self._once((kind, rule), lambda: self._lasting((kind, function_of(rule)), make))

    def _space(self, piece: Piece) -> Space:
        if isinstance(piece, Marker):
            self.row_of.setdefault(piece, len(self.row_of))
            return self._marks
        if isinstance(piece, Unit) and piece not in self.row_of:
            raise RulesetError(f"A step names a unit, {piece.name}, that units() did not give.")
        return self.states

    def _prepare(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step in self.lookups:
                continue
            match step:
                case Roll():
                    self.lookups[step] = self._roll(step)
                case Update():
                    self.lookups[step] = self._update(step)
                case Pick():
                    self.lookups[step] = self._can(step)
                    self._prepare(step.steps)
                case If():
                    self.lookups[step] = self._lookup(step.test.rule, step.test.of, "if", _truths)
                    self._prepare(step.steps)
                case IfBothStand():
                    self._prepare(step.steps)
                case Script():
                    for variable in step.variables:
                        self.scripts.first_row.setdefault(variable, len(self.row_of))
                        for cell in variable.cells:
                            self.row_of.setdefault(cell, len(self.row_of))
                case _:
                    raise RulesetError(f"A round is a list of steps, and {step!r} is not one.")

    def _roll(self, roll: Roll) -> Lookup:
        spaces = tuple(self._space(piece) for piece in roll.changes)
        chances = self._for_rule(("roll", spaces), roll.rule, lambda: Chances(len(spaces)))
        self.chances[roll], events = chances, self.events
        numbered = Lazy(
            lambda result: (events.id(result.events), *map(Space.id, spaces, result.after))
        )

        def encode(calls: Calls, ids: Sequence[list[int]], layout: ArgumentLayout) -> Sequence[int]:
            rows: list[RollRow] = []
            for row in calls(ids):
                self.budget.spend(OUTCOME * row.listed)
                rows.append(row)
            results = chain.from_iterable([row.results for row in rows])
            numbers = np.fromiter(chain.from_iterable(map(numbered.__getitem__, results)), np.int64)
            for place, space in enumerate(spaces):
                if space is self.states:
                    for call in self._fallen(ids, layout, place - len(spaces)):
                        afters = [space.id(result.after[place]) for result in rows[call].results]
                        _forbid_return(roll.rule, afters)
            columns = numbers.reshape(-1, 1 + len(spaces)).T
            return chances.add([row.chances for row in rows], columns)

        return self._lookup(roll.rule, (*roll.reads, *roll.changes), chances, encode, len(spaces))

    def _update(self, update: Update) -> Lookup:
        space = self._space(update.piece)

        def encode(calls: Calls, ids: Sequence[list[int]], layout: ArgumentLayout) -> list[int]:
            afters = list(map(space.id, calls(ids)))
            if space is self.states:
                _forbid_return(update.rule, [afters[n] for n in self._fallen(ids, layout, -1)])
            return afters

        return self._lookup(update.rule, (*update.reads, update.piece), ("update", space), encode)

    def _fallen(self, ids: Sequence[list[int]], layout: ArgumentLayout, place: int) -> list[int]:
        """The calls whose argument at this place, counted from the end, is a fallen unit."""
        if place == -1 or len(layout.places) <= 2:
            states = ids[place]
        else:
            states = [self.states.id(each[place + 1][1]) for each in layout.values(ids)[0]]
        return [call for call, state in enumerate(states) if not state & 1]

    def _can(self, pick: Pick) -> Lookup:
        """A table whose last key is a candidate's state and whose entries say if it will do."""
        for unit in pick.among:
            self._space(unit)

        def encode(calls: Calls, ids: Sequence[list[int]], _: ArgumentLayout) -> list[int]:
            stands = [state & 1 for state in ids[-1]]
            answers = calls([list(compress(each, stands)) for each in ids])
            return [each and bool(next(answers)) for each in stands]

        return self._lookup(pick.can or _anyone, (*pick.reads, pick.picked), "can", encode)

    def _view(self, rule: Rule, of: Sequence[Hashable]) -> tuple[Lookup, Space]:
        space = self._for_rule("view", rule, Space)

        def encode(calls: Calls, ids: Sequence[list[int]], _: ArgumentLayout) -> list[int]:
            return list(map(space.id, calls(ids)))

        return self._lookup(rule, of, ("view", space), encode), space

    def _source(self, argument: Piece | View) -> tuple[Lookup | Piece | None, Space]:
        if isinstance(argument, View):
            return self._once(argument, lambda: self._view(argument.rule, argument.of))
        return argument, self._space(argument)

    def _lookup(
        self, rule: Rule, of: Sequence[Any], kind: Hashable, encode: Encode, pieces: int = 0
    ) -> Lookup:
        """The table of `rule` over the pieces and views in `of`; the rest of `of` is constant."""
        places = tuple([place for place, each in enumerate(of) if isinstance(each, _VARYING)])
        varying = [of[place] for place in places]
        constants = tuple([None if place in places else each for place, each in enumerate(of)])
        # A table has two keys at most, so all but the last argument are first packed into one.
        if len(varying) > 2:
            varying = [_packed(varying[:-1]), varying[-1]]
        sources = [self._source(each) for each in varying] or [(None, self._nothing)]
        keys, spaces = zip(*sources, strict=True)

        def make() -> Grid:
            layout = ArgumentLayout(spaces, places, constants)
            calls, dependence = self._caller.calls(rule, layout, pieces)

            def fill(*ids: list[int]) -> Sequence[int]:
                # The same is counted for an answer that the store has, so it changes no method.
                self.budget.spend(RULE_CALL * len(ids[0]))
                began = time.perf_counter()
                with blaming(rule):
                    entries = encode(calls, ids, layout)
                self.seconds_filling += time.perf_counter() - began
                return entries

            grid = NumberGrid(spaces, fill, allowance=self.allowance)
            name = function_of(rule), use
            if earlier := self._earlier.pop(name, None):
                outdated = self._caller.outdated(earlier[1], dependence)
                if outdated is not None:
                    grid.take_over(earlier[0], outdated)
            self.lasting[name] = grid, dependence
            return grid

        use = (kind, spaces, places, constants, *map(type, constants))
        return Lookup(self._once((rule, use), make), keys)


def _forbid_return(rule: Rule, states: Iterable[int]) -> None:
    """Refuse a rule that has led a fallen unit to any of these states in which it stands."""
    if any(state & 1 for state in states):
        raise RulesetError(f"{name_of(rule)} brings back a unit that is out of the fight.")


def _truths(calls: Calls, ids: Sequence[list[int]], _: ArgumentLayout) -> list[int]:
    return list(map(bool, calls(ids)))


def _anyone(*_: object) -> bool:
    return True


def _packed(arguments: Sequence[Piece | View]) -> View:
    """A view of all these arguments' values, each beside its type."""
    if len(arguments) <= 2:
        return View(_typed, *arguments)
    half = len(arguments) // 2
    return View(operator.add, _packed(arguments[:half]), _packed(arguments[half:]))


def _typed(*values: Hashable) -> tuple[Hashable, ...]:
    return tuple(zip(map(type, values), values, strict=True))
