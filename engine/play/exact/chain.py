"""A battle with few enough states, as one table of where each whole round can lead.

Solving sends chances along the table. Sampling sends trials: all those that stand in one state are
dealt among its outcomes by one multinomial draw, which gives the same totals, in distribution, as
drawing for each trial in turn.
"""

from collections.abc import Callable, Sequence

import numpy as np

from fairfight.engine.contract.steps import Step
from fairfight.engine.play.events import EventHistories
from fairfight.engine.play.exact.branching import ExactRound, ForgetfulRound, stuck
from fairfight.engine.play.exact.dealing import deal
from fairfight.engine.play.exact.prelude import SplitRound
from fairfight.engine.play.forgotten import NEGLIGIBLE, Forgotten
from fairfight.engine.play.listed import ListedBattles
from fairfight.engine.play.scorer import FIGHTING, TIMED_OUT, Scorer
from fairfight.engine.play.scripts.formulas import in_round
from fairfight.engine.play.tables.arrays import (
    Entries,
    Ids,
    Weights,
    distinct,
    keep_freed_memory,
    matrix,
)
from fairfight.engine.play.tables.budget import CELL, MAX_CELLS, STATE
from fairfight.engine.play.tally import TRACE, Tally

Advanced = Callable[[float], None]  # told the share of max_rounds played, in a long battle

_ROUNDS_A_REPORT = 500
_SCALE = 2**44  # chances as whole numbers, small enough that MAX_STATES rows sum within int64
_FIRST_PART = 64
_USUAL_ROUNDS = 50  # before next to nothing is still fighting
_ENDS_AT_ONCE = 100_000


class Chain:
    """Finds the battle's states. `link` then works out the chances between them."""

    def __init__(self, scorer: Scorer, max_rounds: int) -> None:
        self.scorer, self.tables, self.max_rounds = scorer, scorer.tables, max_rounds
        keep_freed_memory()
        self._numbers: dict[bytes, int] = {}
        self._forgotten = Forgotten(self.tables, scorer.individuals.befallen)
        self._rounds = {
            first: SplitRound(self.tables, steps) for first, steps in self.tables.rounds.items()
        }
        self._staged = 0  # states of the opening, which come first and are never returned to
        self._opening: tuple[list[Entries], list[Entries]] = [], []  # its moves and its events
        staged = [self._unseen(self.tables.start)]
        for steps in self.tables.opening:
            staged.append(self._open(steps, staged[-1]))
        found = [staged.pop()]
        fates = [scorer.fates(found[0])]
        self._starts = np.arange(found[0].shape[1]) + self._staged
        for number in range(1, max_rounds + 1):
            frontier = found[-1][:, fates[-1] == FIGHTING]
            if not frontier.size:
                break
            one_origin = np.zeros(frontier.shape[1], np.int64)
            with in_round(number):
                rounds = (
                    r.follow(ForgetfulRound, frontier, one_origin) for r in self._rounds.values()
                )
                ends = [self._unseen(self._kept(branches.states)) for branches, _ in rounds]
            found.append(np.hstack(ends))
            fates.append(scorer.fates(found[-1]))
            # While each round finds more than the last, at least two more such rounds are to come.
            newest, budget = found[-1].shape[1], self.tables.budget
            if newest > found[-2].shape[1] and 2 < len(found) < max_rounds:
                budget.require(len(self._numbers) + 2 * newest <= budget.states)
        self.ids = np.hstack(staged + found)
        self.fates = np.concatenate([np.full(self._staged, FIGHTING), *fates])
        self._last_found = self.ids.shape[1] - found[-1].shape[1]

    def _open(self, steps: Sequence[Step], states: Ids) -> Ids:
        """The states after one stage of the opening, whose moves it notes."""
        sources, played = np.arange(states.shape[1]), ExactRound(self.tables, steps)
        with in_round(0):
            ends = played.follow(states, sources)
        rows, kept = sources + self._staged, self._kept(ends.states)
        self._numbers, self._staged = {}, self._staged + len(sources)
        after = self._unseen(kept)
        led = rows[ends.origins], self._numbered(kept), ends.chances
        self._forgotten.note(*led, ends.states, kept)
        self._opening[0].append(led)
        self._opening[1].extend((rows[origins], kinds, p) for origins, kinds, p in played.events)
        return after

    def _kept(self, states: Ids) -> Ids:
        """These battles less what plays no part in the fight."""
        units = len(self.tables.units)
        return np.vstack([self.tables.forget(states[:units]), states[units:]], dtype=states.dtype)

    def _unseen(self, states: Ids) -> Ids:
        """Those of these states that are new, now numbered."""
        budget, numbers = self.tables.budget, self._numbers
        budget.spend(STATE * states.shape[1])
        budget.require(states.shape[1] <= budget.states)
        places = {name: n for n, name in enumerate(_names(states))}
        new = {name: column for name, column in places.items() if name not in numbers}
        numbers.update({name: n for n, name in enumerate(new, len(numbers))})
        budget.require(len(numbers) <= budget.states and len(numbers) * len(states) <= MAX_CELLS)
        return states[:, list(new.values())]

    def _numbered(self, states: Ids) -> Ids:
        examples, inverse = distinct(states)
        names = _names(states.take(examples, axis=1))
        self.tables.budget.spend(STATE / 4 * len(names) + CELL * states.size)
        numbers: Ids = np.array([self._numbers[name] for name in names]) + self._staged
        return numbers.take(inverse)

    def link(self) -> None:
        """Build the table: a row for each state, then the first round's, for each side in turn."""
        count = len(self.fates)
        sources = np.flatnonzero(self.fates[: self._last_found] == FIGHTING)
        sources = sources[sources >= self._staged]
        moves, events = self._follow(sources)
        self._state_of_row = np.concatenate([np.arange(count), self._starts, self._starts])
        self._moves = matrix(moves, (len(self._state_of_row), count))
        self._events = matrix(events, (len(self._state_of_row), len(self.tables.events)))
        starts = self._moves.indptr[sources]
        alone = self._moves.indptr[sources + 1] - starts == 1
        self._stuck = np.zeros(count, np.bool_)
        self._stuck[sources] = alone & (self._moves.indices[starts] == sources)
        last = self._last_found + np.flatnonzero(self.fates[self._last_found :] == FIGHTING)
        self._stuck[last] = stuck(self.tables, self.ids[:, last])
        self._last_fates = np.where(self.fates == FIGHTING, TIMED_OUT, self.fates)
        self._last_fates[self._stuck] = self.scorer.stalemates(self.ids[:, self._stuck])
        over = np.flatnonzero(self._stuck)
        if self.tables.scripts.has_events:  # a stalemate's notes are counted to the last round
            over = over[stuck(self.tables, self.ids[:, over], silent=True)]
        self.fates[over] = self._last_fates[over]
        width = len(self._forgotten.columns)
        self.tables.budget.require(count * width <= MAX_CELLS)
        self.tables.budget.spend(self._moves.nnz * width * min(self.max_rounds, _USUAL_ROUNDS))
        if self.scorer.detail:
            self._listed = ListedBattles(self.scorer, self.ids)
            moves_made = self.max_rounds + len(self.tables.opening)
            self._forgotten.follow(self._moves, self.fates == FIGHTING, moves_made)

    def _tally_strengths(self, tally: Tally, number: int, final: bool, weights: Weights) -> None:
        if self.scorer.detail:
            self._listed.tally(tally, number, final, weights)

    def _follow(self, sources: Ids) -> tuple[list[Entries], list[Entries]]:
        moves, events = self._opening
        budget, count, starts = self.tables.budget, len(self.fates), len(self._starts)
        # In shuffled order, the first few states show what all of them will cost.
        sources = np.random.default_rng(0).permutation(sources)
        done, size, entries = 0, _FIRST_PART, 0
        while done < len(sources):
            part, before, ends_found = sources[done : done + size], budget.spent, 0
            for first, share in self.tables.openers.items():
                played = self._rounds[first]
                ends, counted = played.follow(ExactRound, self.ids[:, part], np.arange(len(part)))
                ends_found += len(ends)
                kept = self._kept(ends.states)
                led = (ends.origins, self._numbered(kept), ends.chances)
                self._forgotten.note(part[led[0]], led[1], led[2] * share, ends.states, kept)
                for into, found in ((moves, [led]), (events, counted)):
                    for origins, columns, chances in found:
                        rows = part[origins]
                        into.append((rows, columns, chances * share))
                        at_start = rows < self._staged + starts
                        rows = rows[at_start] - self._staged + count + first * starts
                        into.append((rows, columns[at_start], chances[at_start]))
            done, entries = done + len(part), entries + ends_found
            budget.require(entries * len(sources) / done <= MAX_CELLS)
            if len(part) > _FIRST_PART:
                to_come = (budget.spent - before) * (len(sources) - done) / size
                budget.require(budget.spent + to_come <= budget.limit)
            size = max(_FIRST_PART + 1, _ENDS_AT_ONCE * len(part) // ends_found)
        return moves, events

    def solve(self, advanced: Advanced | None = None) -> Tally:
        """The exact chance of everything."""
        onward = self._moves.T
        opened = [self.tables.openers.get(side, 0.0) for side in (0, 1)]
        return self._play(opened, lambda weights: np.asarray(onward @ weights), advanced, TRACE)

    def sample(
        self, trials: int, rng: np.random.Generator, advanced: Advanced | None = None
    ) -> Tally:
        """The totals of this many random battles."""
        moves = self._moves
        reach = np.concatenate([[0], np.cumsum(np.rint(moves.data * _SCALE).astype(np.int64))])
        histories = None
        if self._events.nnz and self.scorer.detail:
            histories = EventHistories(self.tables, self._events, self._state_of_row)

        def split_trials(weights: Weights) -> Weights:
            rows, openers = np.nonzero(weights)
            counts = weights[rows, openers].astype(np.int64)
            low, high = moves.indptr[rows], moves.indptr[rows + 1]
            low, owners, counts = deal(counts, low, high, reach, rng)
            if histories:
                origins = np.searchsorted(moves.indptr, low, "right") - 1
                histories.add(origins, moves.indices[low], counts)
            cells = moves.indices[low].astype(np.int64) * 2 + openers[owners]
            return np.bincount(cells, counts, 2 * len(self.fates)).reshape(-1, 2).astype(float)

        opened = rng.binomial(trials, self.tables.openers.get(0, 0.0))
        tally = self._play([opened, trials - opened], split_trials, advanced)
        if histories:
            histories.tally(tally, trials)
        return tally

    def _play(
        self,
        opened: list[float],
        advance: Callable[[Weights], Weights],
        advanced: Advanced | None,
        trace: float = 0.0,
    ) -> Tally:
        """Send weights along the table: a row for each state, a column for each opening side.

        Ends that are possible, but not reached before next to nothing is fighting, get a `trace`.
        """
        tally, count = Tally(), len(self.fates)
        rows, opening = len(self._state_of_row), len(self.tables.opening)
        weights, visits, final = np.zeros((rows, 2)), np.zeros(rows), np.zeros(count)
        weights[0] = opened
        for stage in range(opening):
            if stage == opening - 1:  # casualty curves start before the setup
                self._tally_strengths(tally, 0, False, weights[:count].sum(axis=1))
            visits += weights.sum(axis=1)
            weights[:count] = advance(weights)
        fates = self.fates
        for number in range(self.max_rounds + 1):
            if number == self.max_rounds:
                fates = self._last_fates
            if trace and weights[:count][fates == FIGHTING].sum() < NEGLIGIBLE:
                unreached = (self.fates != FIGHTING) & (final == 0)
                weights[:count, min(self.tables.openers)] += trace * unreached
            present = weights[:count, 0] + weights[:count, 1]
            ended = np.flatnonzero(present * (fates != FIGHTING))
            if number or not opening:
                self._tally_strengths(tally, number, False, present)
            self._tally_strengths(tally, number, True, present * (fates != FIGHTING))
            for rounds, stalled in ((number, False), (self.max_rounds, True)):
                some = ended[self._stuck[ended] == stalled]
                if some.size:
                    both = np.repeat(fates[some], 2), np.tile([0, 1], len(some))
                    self.scorer.tally_endings(tally, rounds, *both, weights[some].ravel())
            final[ended] += present[ended]
            weights[ended] = 0
            if weights.sum() < NEGLIGIBLE:
                tally.stopped = number, float(weights.sum())
                break
            if advanced and number and number % _ROUNDS_A_REPORT == 0:
                advanced(number / self.max_rounds)
            if number == 0:
                for first, own_rows in enumerate(np.split(weights[count:], 2)):
                    own_rows[:, first] = weights[self._starts, first]
                weights[self._starts] = 0
            visits += weights[:, 0] + weights[:, 1]
            weights[:count], weights[count:] = advance(weights), 0
        if not self.scorer.detail:
            return tally
        ended = np.flatnonzero(final)
        forgotten = (self._forgotten, ended) if self._forgotten.columns else None
        self.scorer.tally_aftermath(
            tally, self.ids[:, ended], fates[ended], final[ended], forgotten
        )
        events = np.asarray(self._events.T @ visits)
        self.scorer.tally_events(tally, np.arange(len(events)), events)
        return tally


def _names(states: Ids) -> list[bytes]:
    """Each battle's numbers as one value that a dict can hold."""
    battles = np.ascontiguousarray(states.T)
    names: list[bytes] = battles.view(f"V{len(states) * states.itemsize}").ravel().tolist()
    return names
