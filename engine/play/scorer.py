"""Reads battles' states: who has won, how strong everyone is, and what to tally."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairfight.engine.contract.pieces import Unit
from fairfight.engine.contract.ruleset import Ruleset
from fairfight.engine.contract.scripts import VERDICT
from fairfight.engine.play.force_totals import ForceTotals
from fairfight.engine.play.forgotten import Forgotten
from fairfight.engine.play.individuals import Individuals
from fairfight.engine.play.points import Points, Priced
from fairfight.engine.play.strengths import Strengths
from fairfight.engine.play.survival import Survival
from fairfight.engine.play.tables.arrays import Ids, Weights, distinct, totals, weighted_sum
from fairfight.engine.play.tables.calling import blaming
from fairfight.engine.play.tables.grid import Grid
from fairfight.engine.play.tables.states import Space, standing
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.play.tally import (
    MUTUAL,
    NOBODY_WINS,
    OUT_OF_ROUNDS,
    UNDECIDED,
    Ending,
    Force,
    Tally,
)

_UNITS_SHOWN = 3  # how many standing units a side a stalemate's cause is asked about
FIGHTING = -1
# A battle's fate is one number: an outcome, or UNDECIDED plus the number of its cause.
TIMED_OUT = UNDECIDED
_ENDINGS_AT_ONCE = 1 << 13


class Scorer:
    """Decides how battles have ended, and adds them to a tally: without `detail`, only endings."""

    def __init__(
        self,
        tables: Tables,
        *,
        detail: bool = True,
        individuals: bool = False,
        priced: Mapping[Force, Priced] | None = None,
    ) -> None:
        self.tables, self.detail = tables, detail
        self._causes = Space()
        self._causes.id(OUT_OF_ROUNDS)
        self._draws = Grid([tables.states], self._drawn)
        self.strengths = Strengths(tables)
        self.strength_totals = ForceTotals(self.strengths, tables.battle.strength)
        self.survival = Survival(self.strengths)
        self.individuals = Individuals(tables, individuals)
        self.points = Points(tables, priced or {})

    def _drawn(self, states: list[Any]) -> list[int]:
        battle = self.tables.battle
        with blaming(battle.draw):
            causes = [battle.standing(state) and battle.draw(state) for state in states]
        return [UNDECIDED + self._causes.id(cause) if cause else 0 for cause in causes]

    def fates(self, ids: Ids) -> Ids:
        """Each battle's fate at the end of a round, or FIGHTING."""
        first, second = self.tables.sides_standing(ids)
        # MUTUAL if neither stands, else the one that does, or FIGHTING if both do.
        fates: Ids = (MUTUAL - 2 * first.view(np.int8) - second).astype(np.int32)
        may_draw = type(self.tables.battle).draw is not Ruleset.draw
        if may_draw and self._draws(np.arange(len(self.tables.states))).any():
            draws = self._draws(ids[: len(self.tables.units)])
            draws = draws[(draws > 0).argmax(axis=0), np.arange(len(fates))]
            fates = np.where((fates == FIGHTING) & (draws > 0), draws, fates)
        if (row := self.tables.scripts.first_row.get(VERDICT)) is not None:
            declared = np.array([FIGHTING, 0, 1, UNDECIDED + self._causes.id(NOBODY_WINS)])
            fates = np.where(ids[row], declared.take(ids[row]), fates)
        return fates

    def stalemates(self, ids: Ids) -> Ids:
        """The fates of battles that can never change."""
        tables = self.tables
        states = ids[: len(tables.units)]
        chosen = standing(states)
        for side in tables.sides:
            chosen[side] &= chosen[side].cumsum(axis=0) <= _UNITS_SHOWN
        examples, inverse = distinct(np.where(chosen, states, -1))
        fates = []
        for battle in examples:
            rows = np.flatnonzero(chosen[:, battle])
            shown = {tables.units[row]: tables.states.values[states[row, battle]] for row in rows}
            with blaming(tables.battle.stalemate):
                fates.append(UNDECIDED + self._causes.id(tables.battle.stalemate(shown)))
        return np.array(fates, np.int64)[inverse]

    def tally_endings(
        self, tally: Tally, rounds: int, fates: Ids, openers: Ids, weights: Weights | None = None
    ) -> None:
        """Add the endings of battles that lasted this many rounds."""
        found, sums = totals(fates * 2 + openers, weights)
        for key, weight in zip(found.tolist(), sums.tolist(), strict=True):
            tally.endings[self.ending(key >> 1, rounds, key & 1)] += weight

    def ending(self, fate: int, rounds: int, opener: int) -> Ending:
        cause = self._causes.values[fate - UNDECIDED] if fate >= UNDECIDED else ""
        return Ending(min(fate, UNDECIDED), rounds, opener, cause)

    def tally_standing(
        self, tally: Tally, number: int, final: bool, ids: Ids, weights: Weights | None = None
    ) -> None:
        """Add who stands or is wiped out after a round; with `final`, where battles stopped."""
        self.survival.tally_round(tally, number, final, ids, weights)
        self.individuals.tally_round(tally, number, final, ids, weights)

    def tally_aftermath(
        self,
        tally: Tally,
        ids: Ids,
        fates: Ids,
        weights: Weights | None = None,
        forgotten: tuple[Forgotten, Ids] | None = None,
    ) -> None:
        """Add how finished battles were decided, who fled, and the ruleset's own figures.

        `forgotten` is what a chain left out of these battles, and their numbers in that chain.
        """
        tables, winners = self.tables, np.minimum(fates, UNDECIDED, dtype=np.int64)
        self.survival.tally(tally, ids, winners, weights)
        self.individuals.tally(tally, ids, winners, weights, forgotten)
        self.points.tally(tally, ids, weights)
        if type(tables.battle).aftermath is Ruleset.aftermath:
            return
        for side, rows in enumerate(tables.sides):
            keys = [forgotten[1]] if forgotten else [ids[rows], winners]
            examples, shares = merged(np.vstack(keys, dtype=ids.dtype), weights)
            for start in range(0, len(examples), _ENDINGS_AT_ONCE):
                part = slice(start, start + _ENDINGS_AT_ONCE)
                some = examples[part]
                left_out = forgotten and (forgotten[0], forgotten[1][some])
                endings = _Endings(tables, ids.take(some, axis=1), winners[some], left_out)
                self._tally_figures(tally, side, endings, shares[part])

    def _tally_figures(self, tally: Tally, side: int, endings: "_Endings", shares: Weights) -> None:
        battle, units = self.tables.battle, self.tables.units[self.tables.sides[side]]
        with blaming(battle.aftermath):
            for _, unit, name, counts in battle.aftermath(units, endings):
                values = np.asarray(counts, float)
                tally.figures[Force(side, unit), name, 1] += weighted_sum(values, shares)
                tally.figures[Force(side, unit), name, 2] += weighted_sum(values * values, shares)

    def tally_events(self, tally: Tally, kinds: Ids, weights: Weights) -> None:
        """Add events, given by their numbers in the tables."""
        for kind, weight in zip(kinds.tolist(), weights.tolist(), strict=True):
            for event in self.tables.events.values[kind] if weight else ():
                tally.events[event] += weight


def merged(ids: Ids, weights: Weights | None = None) -> tuple[Ids, Weights]:
    """One example of each distinct column, and the weight of all like it.

    They come in the columns' own order, since the states' numbers differ from worker to worker.
    """
    examples, inverse = distinct(ids)
    in_place = np.sort(examples)
    return in_place, np.bincount(inverse, weights).take(inverse.take(in_place)).astype(float)


@dataclass
class _Endings:
    tables: Tables
    ids: Ids
    winner: Ids
    forgotten: tuple[Forgotten, Ids] | None

    def count(self, rule: Callable[[Unit, Any], int], unit: Unit) -> Ids:
        return self.tables.count(rule, unit, self.ids[self.tables.row_of[unit]])

    def average(self, rule: Callable[[Unit, Any], int], unit: Unit) -> Weights:
        counts = self.count(rule, unit).astype(float)
        if not self.forgotten:
            return counts
        forgotten, ends = self.forgotten
        total, rest = np.zeros(len(ends)), np.ones(len(ends))
        for state, share in forgotten.of(self.tables.row_of[unit], ends):
            total += share * self.tables.count(rule, unit, np.array([state]))
            rest -= share
        total += counts * np.maximum(rest, 0)
        return total
