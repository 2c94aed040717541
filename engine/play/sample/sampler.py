"""Plays a block of trials, round by round, until the last of them has ended."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from fairfight.engine.base.errors import RulesetError
from fairfight.engine.contract.steps import Step
from fairfight.engine.play.events import EventBatches
from fairfight.engine.play.exact.branching import stuck
from fairfight.engine.play.sample.attacks import Attack
from fairfight.engine.play.sample.curves import Curves
from fairfight.engine.play.sample.focus_fire import FocusFire, with_focus_fire
from fairfight.engine.play.sample.lineup_rounds import LineupRounds
from fairfight.engine.play.sample.lineup_trials import LineupTrials
from fairfight.engine.play.sample.lineups import Lineups
from fairfight.engine.play.sample.pickers import Board
from fairfight.engine.play.sample.salvos import Unsuited
from fairfight.engine.play.sample.trials import SampledRound
from fairfight.engine.play.scorer import FIGHTING, TIMED_OUT, Scorer, merged
from fairfight.engine.play.scripts.formulas import in_round
from fairfight.engine.play.tables.arrays import Ids, Mask, Weights, distinct, keep_freed_memory
from fairfight.engine.play.tables.states import Outgrown, capped
from fairfight.engine.play.tally import Tally

_NONE = np.empty(0, np.int64)
_BOARD = 1 << 17  # trials played at once
_MAX_INT16_STATES = 32_000
_WORTH_GAPS = 0.7  # of the trials: if more fight on, it is quicker to leave them in their places
_SAMPLE = 1 << 12
_WORTH_FOCUS = 20_000  # turns of like units in a block's first round
_WORTH_LINEUPS = 100_000  # trials in a block
# Stalemates are sought among the trials unchanged from round 8 to 16, from 16 to 32, and so on.
_FIRST_STALL_CHECK = 8


class Sampler:
    """What all the blocks of a run share."""

    def __init__(self, scorer: Scorer, max_rounds: int) -> None:
        self.scorer, self.tables, self.max_rounds = scorer, scorer.tables, max_rounds
        self._narrow = np.abs(self.tables.start).max() <= _MAX_INT16_STATES
        attacks: dict[Hashable, Attack] = {}
        self.plans = {
            first: with_focus_fire(self.tables, steps, attacks)
            for first, steps in self.tables.rounds.items()
        }
        self.stuck_at_start = (
            not self.tables.opening and stuck(self.tables, self.tables.start, silent=True)[0]
        )

    @cached_property
    def lineup_rounds(self) -> LineupRounds | None:
        if not (self.tables.opening or self.stuck_at_start):
            # Lineups pair states that may never meet, where a rule has no need to work.
            with suppress(Unsuited, RulesetError):
                return LineupRounds(self.scorer, Lineups(self.tables, self.plans))
        return None

    def play(self, trials: int, rng: np.random.Generator) -> Tally:
        """The totals of this many random battles."""
        keep_freed_memory()
        rounds = self.lineup_rounds if trials >= _WORTH_LINEUPS else None
        # int16 is much quicker. If the states or the numbers outgrow it, the same dice play again.
        if self._narrow:
            with suppress(Outgrown), capped(self.tables.piece_spaces, _MAX_INT16_STATES):
                return _Block(self, trials, deepcopy(rng), np.int16).play(rounds)
            self._narrow = False
        return _Block(self, trials, rng, np.int32).play(rounds)


class _Block:
    """Trials that share one stream of random numbers. `ids` holds those still fighting."""

    def __init__(self, sampler: Sampler, size: int, rng: np.random.Generator, dtype: type) -> None:
        self.sampler, self.scorer, self.tables = sampler, sampler.scorer, sampler.tables
        self.max_rounds, self.rng = sampler.max_rounds, rng
        self.tally, self.events = Tally(), EventBatches(self.tables, size)
        self.ids: Ids = np.repeat(self.tables.start.astype(dtype), size, axis=1)
        self.trials = np.arange(size)
        alike = len(self.tables.units) / len({unit.state for unit in self.tables.units})
        self._plans = sampler.plans if size * alike >= _WORTH_FOCUS else self.tables.rounds
        self.openers = self._seconds(size).astype(np.int64)
        self._earlier: tuple[Ids, Ids] = (self.trials, self.ids)
        self.curves = Curves(self.scorer, self.tally)
        self._finished: list[tuple[Ids, Ids]] = []

    def _seconds(self, trials: int) -> Mask:
        """The trials in which the second side wins the initiative."""
        if len(self.tables.openers) == 1:
            return np.full(trials, 1 in self.tables.openers)
        return self.rng.random(trials) >= self.tables.openers[0]

    def _by_initiative(self, number: int, fighting: Mask) -> list[Ids]:
        """Those that fight on after this round: where the first side begins, and the second."""
        second = self._seconds(len(fighting)) if number else self.openers > 0
        return [np.flatnonzero(fighting & ~second), np.flatnonzero(fighting & second)]

    def play(self, rounds: LineupRounds | None) -> Tally:
        number, opening = 0, self.tables.opening
        for stage, steps in enumerate(opening, 1):
            if stage == len(opening):  # casualty curves start before the setup
                self.curves.add(0, False, self.ids)
                self.ids = self.ids.copy()
            with in_round(0):
                self._play_boards(steps, 0, len(self.trials))
        if rounds:
            number = self._play_lineups(rounds)
        while (fighting := self._end_round(number)).any():
            with in_round(number + 1):
                self._play_round(self._by_initiative(number, fighting))
            number += 1
        if not self.scorer.detail:
            return self.tally
        self.curves.count_waiting()
        self.events.tally(self.tally)
        ids, fates = (np.concatenate(part, axis=-1) for part in zip(*self._finished, strict=True))
        self.scorer.tally_aftermath(self.tally, *_alike_merged(ids, fates))
        return self.tally

    def _play_lineups(self, rounds: LineupRounds) -> int:
        """Play up to the last round or a stalemate; gives the round, which is yet to be tallied."""
        played, number = LineupTrials(rounds, self.scorer, self.ids.copy()), 0
        while number < self.max_rounds and (fighting := played.fighting()).any():
            if _is_stall_check(number) and played.any_stuck():
                break
            played.tally_round(self.tally, number, fighting, self.openers)
            played.play_round(self._by_initiative(number, fighting), self.rng)
            number += 1
        if self.scorer.detail:
            self._finished.append(played.dropped())
        self.ids, self.trials = played.ids(), played.trials
        return number

    def _play_round(self, by_initiative: list[Ids]) -> None:
        """Drop the finished trials, put those with one initiative together, and play them."""
        kept = np.concatenate(by_initiative)
        if len(self.tables.openers) == 1 and len(kept) > max(
            _WORTH_GAPS * len(self.trials), _SAMPLE
        ):
            self.ids, self.trials = _gaps_filled(kept, self.ids, self.trials)
        else:
            self.ids, self.trials = self.ids.take(kept, axis=1, mode="wrap"), self.trials.take(kept)
        start = 0
        for first, count in enumerate(map(len, by_initiative)):
            self._play_boards(self._plans.get(first, ()), start, count)
            start += count

    def _play_boards(self, plan: Sequence[Step | FocusFire], start: int, count: int) -> None:
        edges = np.linspace(start, start + count, -(-count // _BOARD) + 1).astype(int)
        for low, high in pairwise(edges.tolist()):
            board = Board(self.tables, self.ids, low, high)
            count_events = partial(self._count_events, self.trials[low:high])
            SampledRound(board, self.rng, count_events).play(plan)

    def _count_events(self, trials: Ids, kinds: Ids, places: Ids) -> None:
        if self.scorer.detail:
            self.events.add(kinds, trials.take(places))

    def _end_round(self, number: int) -> Mask:
        """Tally the round; gives the trials that fight on."""
        scorer, ids = self.scorer, self.ids
        fates = scorer.fates(ids)
        fighting: Mask = fates == FIGHTING
        decided, undecided = np.flatnonzero(~fighting), self._stalled(number, fighting)
        if undecided.size:
            fates[undecided] = scorer.stalemates(ids[:, undecided])
        if number == self.max_rounds:
            fates[fates == FIGHTING] = TIMED_OUT
            undecided = np.flatnonzero(fighting)
        fighting[undecided] = False
        for rounds, ended in ((number, decided), (self.max_rounds, undecided)):
            if ended.size:
                openers = self.openers[self.trials[ended]]
                scorer.tally_endings(self.tally, rounds, fates[ended], openers)
            if ended.size and scorer.detail:
                last = ids.take(ended, axis=1)
                self._finished.append((last, fates[ended]))
                self.curves.add(number, True, last)
        if number or not self.tables.opening:
            self.curves.add(number, False, ids)
        return fighting

    def _stalled(self, number: int, fighting: Mask) -> Ids:
        """Some trials that can never change; at max_rounds, all of them.

        Those that still make notes are played to the end, so that the notes are counted.
        """
        if number == 0:
            return np.flatnonzero(fighting) if self.sampler.stuck_at_start else _NONE
        if number < self.max_rounds:
            if not _is_stall_check(number):
                return _NONE
            trials, earlier = self._earlier
            self._earlier = self.trials, self.ids  # the next round plays on a copy
            if number == _FIRST_STALL_CHECK:
                return _NONE
            columns = np.empty(len(self.openers), np.int64)
            columns[trials] = np.arange(len(trials))
            fighting = fighting & (earlier.take(columns[self.trials], axis=1) == self.ids).all(0)
        suspects = np.flatnonzero(fighting)
        return suspects[stuck(self.tables, self.ids[:, suspects], silent=number < self.max_rounds)]


def _gaps_filled(kept: Ids, ids: Ids, trials: Ids) -> tuple[Ids, Ids]:
    """Copies of the kept columns, with the last of them in the places of those that are dropped."""
    count = len(kept)
    staying, moving = np.split(kept, [kept.searchsorted(count)])
    is_gap = np.ones(count, np.bool_)
    is_gap[staying] = False
    gaps = is_gap.nonzero()[0]
    new_ids, new_trials = ids[:, :count].copy(), trials[:count].copy()
    for new, old in zip((*new_ids, new_trials), (*ids, trials), strict=True):
        new[gaps] = old.take(moving, mode="wrap")
    return new_ids, new_trials


def _alike_merged(ids: Ids, fates: Ids) -> tuple[Ids, Ids, Weights | None]:
    """Finished trials; or if a sample shows that many end alike, one of each kind and its count."""
    sample = ids[:, :: len(fates) // _SAMPLE + 1]
    if len(fates) < _SAMPLE or 2 * len(distinct(sample)[0]) > sample.shape[1]:
        return ids, fates, None
    examples, counts = merged(np.vstack([ids, fates]))
    return ids.take(examples, axis=1), fates.take(examples), counts


def _is_stall_check(number: int) -> bool:
    return number >= _FIRST_STALL_CHECK and number.bit_count() == 1
