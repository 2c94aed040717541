"""Finds the turns that are one roll at the first enemy standing, and gives each a single table."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fairfight.engine.contract.pieces import Picked, Piece
from fairfight.engine.contract.steps import If, Pick, Roll, Step
from fairfight.engine.play.tables.arrays import Ids
from fairfight.engine.play.tables.chances import BYTE
from fairfight.engine.play.tables.packed import PackedTable
from fairfight.engine.play.tables.states import standing
from fairfight.engine.play.tables.tables import Lookup, Tables

# What some states lead to: nothing, a look for another target, or FIRST_ROW plus a row of chances.
IDLE, BARRED, FIRST_ROW = range(3)
UNSETTLED = -(2**15) + 1  # in place of a shift; odd, as are those of a target that falls
_MAX_LEADS = 1 << 14


@dataclass
class _Held:
    """Some trials' states, read as a turn's tables read them."""

    pieces: Sequence[Piece]
    states: Sequence[Ids]
    trials: Ids

    def __len__(self) -> int:
        return len(self.trials)

    def read(self, piece: Piece) -> Ids:
        return self.states[self.pieces.index(piece)].take(self.trials)


class Attack:
    """The tests, pick and roll of turns that are alike but for their pieces.

    It is given an array of states for each of a turn's pieces, of which the target is the last.
    """

    def __init__(
        self, tables: Tables, pieces: Sequence[Piece], around: Sequence[If | Pick], roll: Roll
    ) -> None:
        self._pieces, self._roll = pieces, tables.lookups[roll]
        self._tests = [tables.lookups[step] for step in around]
        self._pick = next(place for place, step in enumerate(around) if isinstance(step, Pick))
        self.chances = tables.chances[roll]
        self.changes = [pieces.index(piece) for piece in roll.changes]
        self.leads_to = PackedTable(tables, self._work_out, tables.allowance)
        # A line for each lead, a column for each byte. The last line is for those without room.
        self._shifts = np.repeat(np.array([[0], [UNSETTLED], [UNSETTLED]], np.int16), BYTE, axis=1)
        self._known, self._allowance = np.zeros(_MAX_LEADS, np.bool_), tables.allowance

    def shifts(self, leads: Ids, drawn: Ids) -> Ids:
        """What a turn adds to the number of its target's state, given its first random byte.

        It is UNSETTLED where that byte is not enough, or if anything else happens.
        """
        cells = leads * BYTE
        cells += drawn.astype(np.int32)
        return self._shifts.take(cells, mode="clip")

    def roll(
        self, states: Sequence[Ids], trials: Ids, leads: Ids, drawn: Ids, rng: np.random.Generator
    ) -> Ids:
        """Make the roll in some of the trials, changing their states in place; gives the events."""
        outcomes = self.chances.draw_from(leads.take(trials) - FIRST_ROW, drawn.take(trials), rng)
        for place, column in zip(self.changes, self.chances.after, strict=True):
            states[place][trials] = column.array.take(outcomes)
        return self.chances.events.array.take(outcomes)

    def taking_part(self, states: Sequence[Ids], trials: Ids) -> Ids:
        """Those of the trials that get as far as the pick. This needs no target."""
        return self._passing(self._tests[: self._pick], states, trials)

    def _passing(self, tests: Sequence[Lookup], states: Sequence[Ids], trials: Ids) -> Ids:
        for test in tests:
            trials = trials.compress(test(_Held(self._pieces, states, trials)) > 0)
        return trials

    def _work_out(self, states: Sequence[Ids]) -> Ids:
        leads = np.full(len(states[-1]), IDLE, np.int32)
        going = self.taking_part(states, np.flatnonzero(standing(states[-1])))
        can_pick, *inner = self._tests[self._pick :]
        leads[going] = BARRED
        going = self._passing([can_pick], states, going)
        leads[going] = IDLE
        going = self._passing(inner, states, going)
        leads[going] = FIRST_ROW + self._roll(_Held(self._pieces, states, going))
        self._learn_shifts(leads[going], [each.take(going) for each in states])
        return leads

    def _learn_shifts(self, leads: Ids, states: Sequence[Ids]) -> None:
        chances, lines = self.chances, len(self._shifts)
        if (needed := FIRST_ROW + len(chances.starts.array) + 1) > lines:
            more = min(max(needed, 2 * lines), _MAX_LEADS) - lines
            if more and self._allowance.take(more * BYTE):
                self._shifts = np.pad(self._shifts, [(0, more), (0, 0)], "edge")
        new = np.flatnonzero(
            (leads < len(self._shifts) - 1) & ~self._known.take(leads, mode="clip")
        )
        if not new.size:
            return
        new = new[np.unique(leads[new], return_index=True)[1]]
        self._known[leads[new]] = True
        outcomes = chances.by_first_byte(leads[new] - FIRST_ROW)
        settled, shifts = (outcomes >= 0) & (chances.events.array[outcomes] == 0), 0
        for place, column in zip(self.changes, chances.after, strict=True):
            change = column.array[outcomes] - states[place][new, np.newaxis]
            if place == len(states) - 1:
                settled, shifts = settled & (abs(change) < -UNSETTLED), change
            else:
                settled &= change == 0
        self._shifts[leads[new]] = np.where(settled, shifts, UNSETTLED)


class Turn(NamedTuple):
    step: Step
    pick: Pick
    rows: list[int]  # of its pieces, other than its target
    attack: Attack


def as_turn(tables: Tables, step: Step, attacks: dict[Hashable, Attack]) -> Turn | None:
    """The step, if it is one roll inside one pick of the first and any tests."""
    around: list[If | Pick] = []
    roll = step
    while isinstance(roll, If | Pick) and len(roll.steps) == 1:
        around.append(roll)
        [roll] = roll.steps
    picks = [each for each in around if isinstance(each, Pick)]
    if not isinstance(roll, Roll) or [pick.how for pick in picks] != ["first"]:
        return None
    [pick], lookups = picks, [tables.lookups[each] for each in (*around, roll)]
    read = dict.fromkeys(piece for lookup in lookups for piece in _pieces(lookup))
    others = [piece for piece in read if not isinstance(piece, Picked)]
    # The target is held off the board, so no enemy may be reached in a second way.
    if not pick.among or len({*others, *pick.among}) < len(others) + len(pick.among):
        return None
    pieces = [*others, pick.picked]
    shape = around.index(pick), *(_shape(lookup, pieces) for lookup in lookups)
    if shape not in attacks:
        attacks[shape] = Attack(tables, pieces, around, roll)
    return Turn(step, pick, [tables.row_of[piece] for piece in others], attacks[shape])


def _pieces(lookup: Lookup) -> Iterator[Piece]:
    for key in lookup.keys:
        if isinstance(key, Lookup):
            yield from _pieces(key)
        elif key:
            yield key


def _shape(key: Lookup | Piece | None, pieces: Sequence[Piece]) -> Hashable:
    if isinstance(key, Lookup):
        return key.grid, *(_shape(each, pieces) for each in key.keys)
    return key and pieces.index(key)
