"""Finds every lineup, the states of all its units, that each side can have under focus fire.

They are few, since only the first unit standing is ever hurt. How a unit fell would multiply them,
so a lineup says only that it is GONE, provided that nothing but the aftermath can tell.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from fairfight.engine.contract.pieces import Unit
from fairfight.engine.contract.steps import Step, Update
from fairfight.engine.play.sample.attacks import Attack
from fairfight.engine.play.sample.focus_fire import FocusFire
from fairfight.engine.play.sample.salvos import KnownAttacks, Salvo, Unsuited
from fairfight.engine.play.tables.grid import Grid
from fairfight.engine.play.tables.states import Space
from fairfight.engine.play.tables.tables import Tables

Lineup = tuple[int, ...]
GONE = -2  # even, as are all states that do not stand

_MOST_BATTLES = 1 << 15  # pairs of lineups
_MOST_TURNS = 10_000  # in all of one side's salvos, times the targets that they can meet


class Firing(NamedTuple):
    """A side's turns, each with its unit's place in the lineup."""

    side: int
    turns: tuple[tuple[int, Attack], ...]


class Updating(NamedTuple):
    """Updates of single units, each given by its side and its place in the lineup."""

    updates: tuple[tuple[int, int, Grid], ...]


Stage = Firing | Updating


def front(lineup: Lineup) -> int | None:
    """The place of the first unit standing."""
    return next((place for place, state in enumerate(lineup) if state & 1), None)


class Lineups:
    """Raises Unsuited unless rounds are only focus fire and updates of single units."""

    def __init__(self, tables: Tables, plans: Mapping[int, Sequence[Step | FocusFire]]) -> None:
        self.tables, self.attacks = tables, KnownAttacks()
        self.rounds = {first: list(self._stages(plan)) for first, plan in plans.items()}
        self.stages = list(dict.fromkeys(each for some in self.rounds.values() for each in some))
        self._takes_part, self._updated = cache(_takes_part), cache(_updated)
        self._is_gone = cache(self._plays_no_part)
        # For each unit's row, one of the states that GONE stands for.
        self.gone: dict[int, int] = {}
        self.sides = Space(), Space()
        for side, rows in zip(self.sides, tables.sides, strict=True):
            side.id(tuple(tables.start[rows, 0].tolist()))
        self._find()

    def salvo(self, firing: Firing, lineup: Lineup) -> Salvo:
        """Those of the lineup who attack."""
        attackers = ((attack, lineup[place]) for place, attack in firing.turns)
        return tuple(each for each in attackers if each[1] != GONE and self._takes_part(*each))

    def struck(self, side: int, lineup: Lineup, place: int, state: int) -> Lineup:
        """The lineup once a salvo has left one of its units in a new state."""
        if not state & 1 and self._is_gone(side, place, state):
            self.gone.setdefault(self.tables.sides[side].start + place, state)
            state = GONE
        return (*lineup[:place], state, *lineup[place + 1 :])

    def updated(self, updating: Updating, side: int, lineup: Lineup) -> Lineup:
        states = list(lineup)
        for whose, place, grid in updating.updates:
            if whose == side and states[place] != GONE:
                states[place] = self._updated(grid, states[place])
        return tuple(states)

    def targets(self, side: int) -> list[int]:
        """The states that the side's first unit standing can be in."""
        fronts = ((each, front(each)) for each in self.sides[side].values)
        return list(dict.fromkeys(each[place] for each, place in fronts if place is not None))

    def _stages(self, plan: Iterable[Step | FocusFire]) -> Iterator[Stage]:
        for are_updates, steps in groupby(plan, lambda step: isinstance(step, Update)):
            if are_updates:
                yield Updating(tuple(map(self._update, steps)))
            else:
                yield from map(self._firing, steps)

    def _update(self, step: Step | FocusFire) -> tuple[int, int, Grid]:
        assert isinstance(step, Update)
        tables, unit = self.tables, step.piece
        if not isinstance(unit, Unit) or list(tables.lookups[step].keys) != [unit]:
            raise Unsuited
        place = tables.row_of[unit] - tables.sides[unit.side].start
        return unit.side, place, tables.lookups[step].grid

    def _firing(self, step: Step | FocusFire) -> Firing:
        if not isinstance(step, FocusFire):
            raise Unsuited
        tables, among = self.tables, step.turns[0].pick.among
        side = 1 - among[0].side
        own = range(len(tables.units))[tables.sides[side]]
        if list(among) != tables.units[tables.sides[1 - side]] or not all(
            len(turn.rows) == 1 and turn.rows[0] in own and turn.attack.changes == [1]
            for turn in step.turns
        ):
            raise Unsuited
        return Firing(side, tuple((own.index(turn.rows[0]), turn.attack) for turn in step.turns))

    def _find(self) -> None:
        """Add what each stage can make of the lineups, until there is nothing new."""
        known = None
        while known != (known := tuple(map(len, self.sides))):
            for stage in self.stages:
                if isinstance(stage, Firing):
                    self._follow(stage)
                    continue
                for side, lineups in enumerate(self.sides):
                    for lineup in lineups.values[:]:
                        lineups.id(self.updated(stage, side, lineup))

    def _follow(self, firing: Firing) -> None:
        side, (own, enemy) = 1 - firing.side, self.sides[:: 1 - 2 * firing.side]
        salvos, targets = {self.salvo(firing, each) for each in own.values}, self.targets(side)
        turns = sum(map(len, salvos)) * len(targets)
        if turns > _MOST_TURNS or len(own) * len(enemy) > _MOST_BATTLES:
            raise Unsuited
        after = self.attacks.learn({attacker for each in salvos for attacker in each}, targets)
        for lineup in enemy.values[:]:
            if (place := front(lineup)) is not None:
                for state in after[lineup[place]]:
                    enemy.id(self.struck(side, lineup, place, state))

    def _plays_no_part(self, side: int, place: int, state: int) -> bool:
        """Whether a unit that has fallen has no strength, takes no turn and stays as it is."""
        tables, battle = self.tables, self.tables.battle
        unit, states = tables.units[tables.sides[side]][place], np.array([state])
        if tables.count(battle.strength, unit, states).any():
            return False
        if battle.has_left(tables.states.values[state]):
            return False
        alone = tuple(state if each == place else GONE for each in range(len(tables.units)))
        return not any(
            stage.side == side and self.salvo(stage, alone)
            if isinstance(stage, Firing)
            else self.updated(stage, side, alone) != alone
            for stage in self.stages
        )


def _takes_part(attack: Attack, state: int) -> bool:
    return bool(attack.taking_part([np.array([state])], np.arange(1)).size)


def _updated(grid: Grid, state: int) -> int:
    return int(grid(np.array([state]))[0])
