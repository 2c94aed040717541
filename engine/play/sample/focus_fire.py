"""Plays a run of turns in which unit after unit makes one roll at the first enemy standing.

That enemy's state is held in one array through the whole run.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from fairfight.engine.contract.steps import Pick, Step
from fairfight.engine.play.sample.attacks import BARRED, UNSETTLED, Attack, Turn, as_turn
from fairfight.engine.play.sample.pickers import Board
from fairfight.engine.play.tables.arrays import Ids
from fairfight.engine.play.tables.chances import random_bytes
from fairfight.engine.play.tables.tables import Tables


class _Targets:
    """Each trial's first unit standing, or else its last. `states` is newer than the board."""

    def __init__(self, board: Board, pick: Pick) -> None:
        self.board = board
        first_cells, rows = board.first_cells(pick), board.tables.rows_of(pick)
        self._strides = np.zeros(len(board.ids), np.int64)  # from each row to the next unit's
        self._strides[rows[:-1]] = first_cells[1:] - first_cells[:-1]
        self._cells = first_cells.take(board.fallen_in_front(pick), mode="clip")
        self._cells += board.numbers
        self.states = board.cells.take(self._cells, mode="wrap")

    def move_on(self, trials: Ids) -> None:
        """Put these trials' targets back on the board, and replace those that have fallen."""
        board, cells, states = self.board, self._cells.take(trials), self.states.take(trials)
        board.cells[cells] = states
        while trials.size:
            strides = self._strides.take(cells // board.stride)
            strides *= ~states & 1
            cells += strides
            self._cells[trials] = cells
            self.states[trials] = states = board.cells.take(cells, mode="wrap")
            going = ((states & 1 == 0) & (strides != 0)).nonzero()[0]
            trials, cells, states = trials.take(going), cells.take(going), states.take(going)

    def put_back(self) -> None:
        self.board.cells[self._cells] = self.states


@dataclass
class FocusFire:
    """Turns that all pick the first of the same units."""

    turns: list[Turn]

    def play(
        self, board: Board, rng: np.random.Generator, play_in_full: Callable[[Step, Ids], None]
    ) -> Iterator[tuple[Ids, Ids]]:
        """Play the turns, giving events and their trials. A barred turn goes to `play_in_full`."""
        targets = _Targets(board, self.turns[0].pick)
        for turn in self.turns:
            pieces = [*(board.ids[row] for row in turn.rows), targets.states]
            leads = turn.attack.leads_to(pieces)
            drawn = random_bytes(rng, len(leads))
            shifts = turn.attack.shifts(leads, drawn)
            special = (shifts & 1 != 0).nonzero()[0]
            unsettled = special.take((shifts.take(special) == UNSETTLED).nonzero()[0])
            shifts[unsettled] = 0
            targets.states += shifts
            is_barred = leads.take(unsettled) == BARRED
            barred, rolled = unsettled[is_barred], unsettled[~is_barred]
            if rolled.size:
                events = turn.attack.roll(pieces, rolled, leads, drawn, rng)
                if turn.attack.chances.eventful:
                    yield events, rolled
            if special.size:
                targets.move_on(special)
            if barred.size and len(turn.pick.among) > 1:
                play_in_full(turn.step, barred)
        targets.put_back()


def with_focus_fire(
    tables: Tables, steps: Sequence[Step], attacks: dict[Hashable, Attack]
) -> list[Step | FocusFire]:
    """The steps, with each run of such turns as a FocusFire. Like turns share their tables."""
    turns = [(step, as_turn(tables, step, attacks)) for step in steps]
    plan: list[Step | FocusFire] = []
    for among, run in groupby(turns, lambda each: each[1] and each[1].pick.among):
        if among:
            plan.append(FocusFire([turn for _, turn in run if turn]))
        else:
            plan += [step for step, _ in run]
    return plan
