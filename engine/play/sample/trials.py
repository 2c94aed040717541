"""Plays a round of many trials at once, drawing one outcome for each roll."""

from collections.abc import Callable, Hashable, Iterable

import numpy as np

from fairfight.engine.contract.pieces import Picked, Piece
from fairfight.engine.contract.scripts import Script
from fairfight.engine.contract.steps import If, IfBothStand, Pick, Roll, Step, Update
from fairfight.engine.play.sample.focus_fire import FocusFire
from fairfight.engine.play.sample.pickers import BestPicker, Board, FirstPicker, RandomPicker
from fairfight.engine.play.scripts.sampled import sample_script
from fairfight.engine.play.tables.arrays import Ids, Mask


class Trials:
    """Some of a board's trials, with the cell of each unit that is picked at the moment."""

    def __init__(self, board: Board, numbers: Ids, picked: dict[Picked, Ids]) -> None:
        self.board, self.numbers, self.picked = board, numbers, picked
        self.known: dict[Piece, Ids] = {}  # states read since the last change

    def __len__(self) -> int:
        return len(self.numbers)

    def read(self, piece: Piece) -> Ids:
        states = self.known.get(piece)
        if states is None:
            if isinstance(piece, Picked):
                states = self.board.cells.take(self.picked[piece])
            else:
                states = self.board.ids[self.board.tables.row_of[piece]]
                if len(self.numbers) < len(states):
                    states = states.take(self.numbers)
            self.known[piece] = states
        return states

    def write(self, piece: Piece, states: Ids) -> None:
        self.known.clear()
        if isinstance(piece, Picked):
            self.board.cells[self.picked[piece]] = states
        else:
            row = self.board.ids[self.board.tables.row_of[piece]]
            row[self.numbers if len(self.numbers) < len(row) else slice(None)] = states

    def where(self, holds: Mask) -> "Trials":
        if holds.all():
            return self
        kept = np.flatnonzero(holds)
        picked = {piece: cells.take(kept) for piece, cells in self.picked.items()}
        whole = len(self.numbers) == len(self.board.numbers)
        return Trials(self.board, kept if whole else self.numbers.take(kept), picked)


class SampledRound:
    """One round for the trials on a board, whose states it changes in place.

    `count_events` is given the numbers of events in the tables, and of the trials they happened in.
    """

    def __init__(
        self, board: Board, rng: np.random.Generator, count_events: Callable[[Ids, Ids], None]
    ) -> None:
        self.tables, self.board, self.rng = board.tables, board, rng
        self.count_events = count_events
        self._picks: dict[Picked, Pick] = {}
        self._pickers: dict[Hashable, FirstPicker | RandomPicker] = {}
        self._best_pickers: dict[Hashable, BestPicker] = {}

    def play(self, plan: Iterable[Step | FocusFire]) -> None:
        for step in plan:
            if isinstance(step, FocusFire):
                for kinds, trials in step.play(self.board, self.rng, self._play_in):
                    self.count_events(kinds, trials)
                self._best_pickers.clear()
            else:
                self._play_in(step, self.board.numbers)

    def _play_in(self, step: Step, numbers: Ids) -> None:
        self._play([step], Trials(self.board, numbers, {}))

    def _play(self, steps: Iterable[Step], trials: Trials) -> None:
        if not len(trials):
            return
        lookups = self.tables.lookups
        for step in steps:
            match step:
                case Update():
                    self._update(step, trials)
                case Roll():
                    self._roll(step, trials)
                case Pick():
                    if step.among:
                        self._play(step.steps, self._pick(step, trials))
                case If():
                    self._play(step.steps, trials.where(lookups[step](trials) > 0))
                case IfBothStand():
                    first, second = self.tables.sides_standing(self.board.ids)
                    self._play(step.steps, trials.where((first & second).take(trials.numbers)))
                case Script():
                    self._script(step, trials)
            trials.known.clear()

    def _script(self, script: Script, trials: Trials) -> None:
        board = self.board

        def count(columns: Ids, kinds: Ids) -> None:
            self.count_events(kinds, columns - board.start)

        columns, units = trials.numbers + board.start, len(self.tables.units)
        sample_script(script, self.tables.scripts, board.block, units, columns, self.rng, count)
        self._best_pickers.clear()

    def _update(self, update: Update, trials: Trials) -> None:
        after = self.tables.lookups[update](trials)
        # Writing to scattered trials is slow, and an update often leaves them all as they were.
        if len(trials) == len(self.board.numbers) or (after != trials.read(update.piece)).any():
            self._write(trials, update.piece, after)

    def _roll(self, roll: Roll, trials: Trials) -> None:
        chances = self.tables.chances[roll]
        outcomes = chances.draw(self.tables.lookups[roll](trials), self.rng)
        for piece, after in zip(roll.changes, chances.after, strict=True):
            self._write(trials, piece, after.array.take(outcomes))
        if chances.eventful:
            self.count_events(chances.events.array.take(outcomes), trials.numbers)

    def _write(self, trials: Trials, piece: Piece, states: Ids) -> None:
        trials.write(piece, states)
        if self._best_pickers:
            pick = self._picks[piece] if isinstance(piece, Picked) else None
            self._best_pickers = {
                key: picker
                for key, picker in self._best_pickers.items()
                if picker.pick is pick or picker.units.isdisjoint(pick.among if pick else [piece])
            }

    def _picker(self, pick: Pick) -> FirstPicker | BestPicker | RandomPicker:
        """What finds this pick's units. Picks that choose alike share it through the round."""
        key = pick if pick.how == "next" else (pick.among, pick.how)
        if callable(pick.how):
            if key not in self._best_pickers:
                self._best_pickers[key] = BestPicker(self.board, pick, self.rng)
            return self._best_pickers[key]
        if key not in self._pickers:
            picker = RandomPicker if pick.how == "random" else FirstPicker
            self._pickers[key] = picker(self.board, pick, self.rng)
        return self._pickers[key]

    def _pick(self, pick: Pick, trials: Trials) -> Trials:
        """The trials in which there is a unit to pick, with that unit."""
        reads = self.tables.reads_of(pick, trials)
        self._picks[pick.picked] = pick
        cells, states, found = self._picker(pick).find(pick, trials.numbers, reads)
        chosen = Trials(self.board, trials.numbers, trials.picked | {pick.picked: cells})
        chosen.known = trials.known | {pick.picked: states}
        return chosen.where(found)
