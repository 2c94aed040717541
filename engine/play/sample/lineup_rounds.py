"""Whole rounds as tables over battles, a battle being the pair of its two sides' lineups.

A salvo is one draw, and one more for each target that falls to it. The state that a unit fell in is
set aside for each trial, to be put back when its states are next wanted.
"""

from collections.abc import Iterable
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from fairfight.engine.play.listed import ListedBattles
from fairfight.engine.play.sample.lineups import GONE, Firing, Lineups, Updating, front
from fairfight.engine.play.sample.salvos import NO_ATTACKERS, NOBODY, SalvoChances
from fairfight.engine.play.scorer import Scorer
from fairfight.engine.play.tables.arrays import Ids


class _Salvo(NamedTuple):
    """A side's turns. States are numbered as `SalvoChances.targets` numbers them."""

    first_rows: Ids  # of chances, by battle
    rows: Ids  # by the attackers left, then the target's state
    targets: Ids  # the target's state, by battle
    target_rows: Ids  # its row among the pieces, by battle
    struck: Ids  # the battle that follows, by battle and then the target's new state


class LineupRounds:
    """Each battle is a column of `ids`, and every trial starts in the first."""

    def __init__(self, scorer: Scorer, lineups: Lineups) -> None:
        self._scorer, self._lineups, tables = scorer, lineups, scorer.tables
        self._numbers = np.indices([len(side) for side in lineups.sides]).reshape(2, -1)
        self.ids = np.repeat(tables.start, self._numbers.shape[1], axis=1)
        for side, rows, numbers in zip(lineups.sides, tables.sides, self._numbers, strict=True):
            self.ids[rows] = np.array(side.values).T[:, numbers]
        self._gone = self.ids == GONE
        for row, state in lineups.gone.items():
            self.ids[row, self._gone[row]] = state
        self._salvos = SalvoChances(lineups.attacks)
        stages = {
            stage: self._salvo(stage) if isinstance(stage, Firing) else self._updates(stage)
            for stage in lineups.stages
        }
        self._rounds = {first: [stages[s] for s in some] for first, some in lineups.rounds.items()}

    @cached_property
    def listed(self) -> ListedBattles:
        return ListedBattles(self._scorer, self.ids)

    def play(
        self, first: int, battles: Ids, trials: Ids, fallen: Ids, rng: np.random.Generator
    ) -> Ids:
        """The battles after a round. `fallen` has a row for each piece, a column for each trial."""
        for stage in self._rounds[first]:
            if isinstance(stage, _Salvo):
                battles = self._fire(stage, battles, trials, fallen, rng)
            else:
                battles = stage.take(battles, mode="wrap")
        return battles

    def whole(self, battles: Ids, fallen: Ids) -> Ids:
        """Every piece's state in some trials, given their columns of `fallen`."""
        ids = self.ids.astype(fallen.dtype).take(battles, axis=1, mode="wrap")
        ids += (fallen - ids) * self._gone.take(battles, axis=1, mode="wrap")  # np.where is slow
        return ids

    def _fire(
        self, salvo: _Salvo, battles: Ids, trials: Ids, fallen: Ids, rng: np.random.Generator
    ) -> Ids:
        chances, cells = self._salvos.chances, fallen.reshape(-1, copy=False)
        attackers_left, new_states = (each.array for each in chances.after)
        states = np.array(self._salvos.targets.values, fallen.dtype)
        rows, places, result = salvo.first_rows.take(battles, mode="wrap"), None, battles
        while len(rows):
            outcomes = chances.draw(rows, rng)
            new = new_states.take(outcomes, mode="wrap")
            after, fell = _at(salvo.struck, battles, new), (new & 1 == 0).nonzero()[0]
            if places is None:
                result, places = after, fell
            else:
                result[places], places = after, places.take(fell)
            target_cells = salvo.target_rows.take(battles.take(fell)) * fallen.shape[1]
            cells[target_cells + trials.take(places)] = states.take(new.take(fell))
            left = attackers_left.take(outcomes.take(fell))
            going = (left != NO_ATTACKERS).nonzero()[0]
            places, battles = places.take(going), after.take(fell.take(going))
            rows = _at(salvo.rows, left.take(going), salvo.targets.take(battles))
        return result

    def _battles(self, first: Ids, second: Ids) -> Ids:
        battles: Ids = first * len(self._lineups.sides[1]) + second
        return battles.astype(np.int32)

    def _updates(self, updating: Updating) -> Ids:
        """The battle that each becomes."""
        numbers = []
        for side, lineups in enumerate(self._lineups.sides):
            after = [lineups.id(self._lineups.updated(updating, side, e)) for e in lineups.values]
            numbers.append(np.take(after, self._numbers[side]))
        return self._battles(*numbers)

    def _salvo(self, firing: Firing) -> _Salvo:
        lineups, salvos, side = self._lineups, self._salvos, 1 - firing.side
        own, enemy = self._numbers[firing.side], self._numbers[side]
        firsts = [lineups.salvo(firing, each) for each in lineups.sides[firing.side].values]
        rests = {salvos.number(each[start:]) for each in firsts for start in range(len(each) + 1)}
        enemies = [(each, front(each)) for each in lineups.sides[side].values]
        targets = [salvos.targets.id(NOBODY if at is None else each[at]) for each, at in enemies]
        rows = salvos.rows(list(product(rests, set(targets))))
        struck = self._struck(side, {t: salvos.ends(rows[list(rests), t]) for t in set(targets)})
        pair = [own[:, np.newaxis], struck[enemy]]
        fronts = np.take(targets, enemy).astype(np.int32)
        return _Salvo(
            first_rows=rows[np.take([salvos.number(each) for each in firsts], own), fronts],
            rows=rows,
            targets=fronts,
            target_rows=np.take([at or 0 for _, at in enemies], enemy)
            + self._scorer.tables.sides[side].start,
            struck=self._battles(*(reversed(pair) if firing.side else pair)),
        )

    def _struck(self, side: int, ends: dict[int, Iterable[int]]) -> Ids:
        """The lineup that follows each of a side's, by the state that its target is left in."""
        lineups, targets = self._lineups.sides[side], self._salvos.targets
        struck = np.tile(np.arange(len(lineups))[:, np.newaxis], len(targets))
        for number, lineup in enumerate(lineups.values):
            if (place := front(lineup)) is not None:
                for end in ends[targets.id(lineup[place])]:
                    after = self._lineups.struck(side, lineup, place, targets.values[end])
                    struck[number, end] = lineups.id(after)
        return struck


def _at(table: Ids, rows: Ids, columns: Ids) -> Ids:
    """`table[rows, columns]`, but quicker."""
    cells = rows * table.shape[1]
    cells += columns
    found: Ids = table.take(cells, mode="wrap")
    return found
