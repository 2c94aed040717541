"""Tells who fled and who was wiped out, and so how battles were decided."""

from functools import partial
from typing import Any

import numpy as np

from fairfight.engine.contract.pieces import Unit
from fairfight.engine.contract.scripts import VERDICT
from fairfight.engine.play.force_totals import ForceTotals, Totals
from fairfight.engine.play.strengths import Strengths
from fairfight.engine.play.tables.arrays import Ids, Mask, Weights, totals
from fairfight.engine.play.tables.calling import blaming
from fairfight.engine.play.tables.grid import Grid
from fairfight.engine.play.tables.states import standing
from fairfight.engine.play.tally import MUTUAL, UNDECIDED, WAYS, Count, Force, Tally

_WIPED_OUT, _BEATEN, _FLED, _OBJECTIVE = map(
    WAYS.index, ("wiped_out", "beaten", "fled", "objective")
)


class Survival:
    def __init__(self, strengths: Strengths) -> None:
        self.strengths, self.tables = strengths, strengths.tables
        self._left = Grid([self.tables.states], self._have_left, np.int8)
        with blaming(self.tables.battle.withdrawal):
            can_leave = bool(self.tables.battle.withdrawal())
        self._detailed = can_leave or self.tables.scripts.has_variables
        self._has_strength = len(self.tables.units) + 1  # a mark above any sum of the others
        self._marks = ForceTotals(strengths, self._mark)
        self._fled = ForceTotals(strengths, self._strength_fled)

    def _have_left(self, states: list[Any]) -> list[int]:
        battle = self.tables.battle
        with blaming(battle.has_left):
            return [not battle.standing(each) and bool(battle.has_left(each)) for each in states]

    def _has_left(self, states: Ids) -> Mask:
        return self._left(states) > 0

    def _mark(self, unit: Unit, state: Any) -> int:
        """1 for a unit that survives with no strength, and 0 for one that does not survive."""
        battle = self.tables.battle
        if battle.strength(unit, state):
            return self._has_strength
        return int(battle.standing(state) or battle.has_left(state))

    def fled(self, ids: Ids) -> dict[Force, Ids]:
        """The strength of each force that has left the fight, in each battle."""
        return self.strengths.each(ids, partial(self.tables.count, self._strength_fled))

    def _strength_fled(self, unit: Unit, state: Any) -> int:
        battle = self.tables.battle
        return battle.strength(unit, state) if self._have_left([state])[0] else 0

    def _as_losers(self, ids: Ids) -> list[Ids]:
        """For each side, the place in WAYS of how it is out of each battle, if it is out."""
        tables, ways = self.tables, []
        for rows in tables.sides:
            strong = np.zeros(ids.shape[1], np.bool_)
            for unit, states in zip(tables.units[rows], ids[rows], strict=True):
                strong |= self.strengths.of(unit, states) > 0
            way = strong * np.int8(_BEATEN) + ~strong * np.int8(_WIPED_OUT)  # np.where is slow
            if self._detailed:
                way[self._has_left(ids[rows]).any(axis=0)] = _FLED
            ways.append(way)
        return ways

    def ways(self, ids: Ids, outcomes: Ids) -> Ids:
        """The place in WAYS of how each battle was decided, if it was."""
        first, second = self._as_losers(ids)
        ways: Ids = np.maximum(first * (outcomes != 0), second * (outcomes != 1))
        if (row := self.tables.scripts.first_row.get(VERDICT)) is not None:
            # A script may also call the fight when the loser has nothing left to fight with.
            fights_on = ways == _BEATEN
            for loser, rows in enumerate(self.tables.sides):
                for unit, states in zip(self.tables.units[rows], ids[rows], strict=True):
                    strong = self.strengths.of(unit, states) > 0
                    fights_on |= (outcomes != loser) & standing(states) & strong
            ways[(ids[row] > 0) & fights_on] = _OBJECTIVE
        return ways

    def tally(self, tally: Tally, ids: Ids, outcomes: Ids, weights: Weights | None) -> None:
        """Add finished battles."""
        ways = self.ways(ids, outcomes)
        keys, sums = totals(outcomes * len(WAYS) + ways, weights)
        for key, weight in zip(keys.tolist(), sums.tolist(), strict=True):
            outcome, way = divmod(key, len(WAYS))
            if outcome != UNDECIDED:
                tally.ways[outcome, WAYS[way]] += weight
        if not self._detailed:
            return
        self._tally_wiped_out(tally, "wiped_out", ids, weights)
        for force, counted in self._fled(ids, weights):
            self._add(tally, force, "fled", counted)
        for side, rows in enumerate(self.tables.sides):
            lost = ((outcomes == 1 - side) | (outcomes == MUTUAL)) & (ways == _FLED)
            fled = lost & self._has_left(ids[rows]).any(axis=0)
            self._add(tally, Force(side), "lost_by_flight", totals(fled.astype(np.int64), weights))

    def tally_round(
        self, tally: Tally, number: int, final: bool, ids: Ids, weights: Weights | None = None
    ) -> None:
        """Add battles as they stand after a round; with `final`, those that stopped there."""
        if self._detailed and (number, final) in ((0, True), (1, False)):
            self._tally_wiped_out(tally, "wiped_out_at_once", ids, weights)

    def _tally_wiped_out(
        self, tally: Tally, name: Count, ids: Ids, weights: Weights | None
    ) -> None:
        """Among the battles in which a force has no strength, count those in which none survive."""
        for force, (marks, sums) in self._marks(ids, weights):
            for wiped_out, held in (0, (marks > 0) & (marks < self._has_strength)), (1, marks == 0):
                if weight := sums[held].sum():
                    tally.counts[force, name, wiped_out] += float(weight)

    def _add(self, tally: Tally, force: Force, name: Count, counted: Totals) -> None:
        found, sums = self.strengths.coarse(*counted)
        for value, weight in zip(found.tolist(), sums.tolist(), strict=True):
            if weight:
                tally.counts[force, name, value] += weight
