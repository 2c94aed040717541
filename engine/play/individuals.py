"""Tallies what becomes of each individual, and the worst that befalls any of a side's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fairfight.engine.contract.fates import Fate, HasIndividuals, Individual, Severity
from fairfight.engine.play.forgotten import Forgotten
from fairfight.engine.play.tables.arrays import Ids, Weights, totals, weighted_sum
from fairfight.engine.play.tables.grid import Grid
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.play.tally import Force, Tally

MOST_WITH_COPIES = 12  # on a side with more individuals, only the named characters are followed
GRAVE = Severity.DOWN, Severity.DYING, Severity.DEAD
_ROUNDING = 1e-12


class _Followed:
    """One individual, with lookup tables from its states."""

    def __init__(self, tables: Tables, individual: Individual) -> None:
        self._battle, self._fate = tables.battle, individual.fate
        self.force = Force(individual.unit.side, individual.name)
        self.row, self.is_copy = tables.row_of[individual.unit], individual.is_copy
        self.fates = list(individual.listed)
        self.place = Grid([tables.states], self._places)
        self.severity = Grid([tables.states], self._severities, np.int8)
        self.standing = Grid([tables.states], self._standing, np.int8)

    def _places(self, states: list[Any]) -> list[int]:
        met: list[Fate] = [self._fate(state) for state in states]
        self.fates += [fate for fate in dict.fromkeys(met) if fate not in self.fates]
        return [self.fates.index(fate) for fate in met]

    def _severities(self, states: list[Any]) -> list[int]:
        battle = self._battle
        out = [not (battle.standing(state) or battle.has_left(state)) for state in states]
        return [max(self._fate(s).severity, down) for s, down in zip(states, out, strict=True)]

    def _standing(self, states: list[Any]) -> list[int]:
        return [self._battle.standing(s) and not self._fate(s).severity for s in states]


class Individuals:
    """Follows a battle's individuals or, unless they are `wanted`, nobody."""

    def __init__(self, tables: Tables, wanted: bool) -> None:
        battle, self.wanted = tables.battle, wanted
        found: Sequence[Individual] = ()
        if wanted and isinstance(battle, HasIndividuals):
            found = list(battle.individuals(tables.units))
        self._sides = []
        for side in 0, 1:
            own = [each for each in found if each.unit.side == side]
            if len(own) > MOST_WITH_COPIES or len({each.name for each in own}) < len(own):
                own = [each for each in own if not each.is_copy]
            self._sides.append([_Followed(tables, each) for each in own])

    def befallen(self, ids: Ids) -> Ids:
        """Whether any of a side's individuals is as badly off as each GRAVE fate, as rows."""
        worst = np.zeros((2, 1, ids.shape[1]), np.int8)
        for side, followed in enumerate(self._sides):
            for each in followed:
                worst[side, 0] = np.maximum(worst[side, 0], each.severity(ids[each.row]))
        grave = worst >= np.array(GRAVE)[:, np.newaxis]
        return grave.reshape(2 * len(GRAVE), -1).astype(np.int8)

    def __bool__(self) -> bool:
        return any(self._sides)

    def tally_round(
        self, tally: Tally, number: int, final: bool, ids: Ids, weights: Weights | None = None
    ) -> None:
        """Add who is standing after a round; with `final`, in the battles that stopped there."""
        for each in (*self._sides[0], *self._sides[1]):
            standing = each.standing(ids[each.row])
            if weights is None:
                up = np.count_nonzero(standing)
                sums = [len(standing) - up, up]
            else:
                sums = np.bincount(standing, weights).tolist()
            for stands, weight in enumerate(sums):
                if weight:
                    tally.standing[each.force][number, stands, final] += float(weight)

    def tally(
        self,
        tally: Tally,
        ids: Ids,
        outcomes: Ids,
        weights: Weights | None,
        forgotten: tuple[Forgotten, Ids] | None,
    ) -> None:
        """Add finished battles. `forgotten` is as for `Scorer.tally_aftermath`."""
        if not self:
            return
        weights = np.ones(len(outcomes)) if weights is None else weights
        befallen = self.befallen(ids).astype(float)
        if forgotten:
            befallen = np.maximum(befallen, forgotten[0].befallen(forgotten[1]))
        for side, followed in enumerate(self._sides):
            won = (outcomes == side).astype(np.int64)
            for each in followed:
                _tally_fates(tally, each, ids[each.row], won, weights, forgotten)
            most = max((fate.severity for each in followed for fate in each.fates), default=0)
            for severity, shares in zip(GRAVE, befallen[side * len(GRAVE) :], strict=False):
                if followed and severity <= max(most, Severity.DOWN):
                    for happens, part in (True, shares), (False, _rest(shares)):
                        tally.befallen[side, int(severity), happens] += weighted_sum(part, weights)


def _tally_fates(
    tally: Tally,
    each: _Followed,
    states: Ids,
    won: Ids,
    weights: Weights,
    forgotten: tuple[Forgotten, Ids] | None,
) -> None:
    if not forgotten:  # then battles that leave it in one state are all alike
        keys, weights = totals(2 * states.astype(np.int64) + won, weights)
        states, won = np.divmod(keys, 2)
    parts = list(forgotten[0].of(each.row, forgotten[1])) if forgotten else []
    kept = _rest(sum((share for _, share in parts), np.zeros(len(won))))
    wholes = [(np.full(len(won), state), share) for state, share in parts]
    found = [(each.place(whole), share) for whole, share in [(states, kept), *wholes]]
    sums = np.zeros(2 * len(each.fates))
    for places, share in found:
        sums += np.bincount(2 * places + won, weights * share, len(sums))
    for place, weight in enumerate(sums.tolist()):
        tally.fates[each.force, each.fates[place // 2].name, bool(place % 2)] += weight
    for stands, weight in enumerate(np.bincount(each.standing(states), weights * won, 2).tolist()):
        tally.standing_in_wins[each.force, bool(stands)] += weight
    if each.is_copy:
        tally.copies.add(each.force)


def _rest(shares: Weights) -> Weights:
    """What these shares leave of a whole, less what is only rounding."""
    return np.where(shares < 1 - _ROUNDING, 1 - shares, 0.0)
