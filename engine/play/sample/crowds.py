"""Samples a battle whose trials crowd into few states, by playing each state once with its count.

The totals have the same distribution as those of trials played one by one. States are kept in the
order in which they came up, never that of their numbers, which depend on what was played before.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from fairfight.engine.base.errors import TooManyStates
from fairfight.engine.contract.ruleset import Eventless
from fairfight.engine.contract.steps import Pick, Roll, Step
from fairfight.engine.play.exact.branching import Branches, ExactRound, joined, stuck
from fairfight.engine.play.exact.dealing import deal
from fairfight.engine.play.scorer import FIGHTING, TIMED_OUT, Scorer, merged
from fairfight.engine.play.tables.arrays import Ids, Weights, totals
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.play.tally import Tally

CROWD_BLOCK = 1 << 24  # trials

_FEWEST_TRIALS = 100_000  # with fewer, playing them one by one is as quick
_MOST_PIECES = 16
_CROWD = 16  # a state costs about as much to play as this many trials do, one by one
_TRIALS_REHEARSED, _ROUNDS_REHEARSED = 4096, 30
_SCATTERED, _STATES_TO_JUDGE = 1.3, 200  # trials to a state, in mid-round
_MOST_CELLS = 1 << 19  # in the states that are played together
_FIRST_STALL_CHECK = 16


class _CrowdedRound(ExactRound):
    """A round whose branches hold counts of trials, which each roll deals out at random.

    A rehearsal for so many `times` its trials gives up as soon as they would be scattered.
    """

    def __init__(
        self, tables: Tables, steps: Sequence[Step], rng: np.random.Generator, times: float
    ) -> None:
        super().__init__(tables, steps)
        self.rng, self._times = rng, times

    def _dealt(self, branches: Branches, low: Ids, high: Ids, reach: Ids) -> tuple[Ids, Branches]:
        counts = branches.chances.astype(np.int64)
        outcomes, parents, counts = deal(counts, low, high, reach, self.rng)
        return outcomes, branches.holding(branches.ids.take(parents, axis=1), counts.astype(float))

    def _merged(self, branches: Branches) -> Branches:
        return branches  # each roll merges them, and so does the end of the round

    def _roll(self, roll: Roll, branches: Branches, rows: Ids) -> Branches:
        chances = self.tables.chances[roll]
        low = chances.starts.array.take(rows)
        high = low + chances.lengths.array.take(rows)
        outcomes, dealt = self._dealt(branches, low, high, chances.reach())
        for piece, after in zip(roll.changes, chances.after, strict=True):
            dealt.write(piece, after.array.take(outcomes))
        dealt = _merged(dealt)
        if self._times and len(dealt) > _STATES_TO_JUDGE:
            trials, states = _scaled(dealt, self._times)
            self.tables.budget.require(trials > _SCATTERED * states)
        return dealt

    def _chosen(
        self, pick: Pick, branches: Branches, places: Ids, parents: Ids, options: Ids
    ) -> tuple[Ids, Branches]:
        if pick.how != "random":
            return places, branches.take(parents)
        picking = options.nonzero()[0]
        high, evenly = options.cumsum()[picking], np.arange(len(places) + 1)
        taken, dealt = self._dealt(branches.take(picking), high - options[picking], high, evenly)
        return places[parents.argsort(kind="stable")][taken], dealt


class Crowds:
    """Plays blocks of trials. A branch's origin is the side that opened its battles."""

    def __init__(self, scorer: Scorer, max_rounds: int) -> None:
        self.scorer, self.tables, self.max_rounds = scorer, scorer.tables, max_rounds

    def pay(self, trials: int) -> bool:
        """Whether this is the quick way to play so many trials.

        A rehearsal decides. It has dice of its own and is thrown away, so it biases nothing.
        """
        tables = self.tables
        # The intervals of events need whole battles. A subclass, as for house rules, may add some.
        if Eventless not in type(tables.battle).__bases__:
            return False
        if trials < _FEWEST_TRIALS or len(tables.start) > _MOST_PIECES:
            return False
        try:
            return self._rehearse(min(trials, CROWD_BLOCK) / _TRIALS_REHEARSED) >= _CROWD
        except TooManyStates:
            return False

    def _rehearse(self, times: float) -> float:
        """The likely trials to a state, in a run that has so many times the rehearsal's trials."""
        few, played, states, peak = _TRIALS_REHEARSED, 0.0, 0.0, 0
        for number, battles, fates in self._rounds(few, np.random.default_rng(0), times):
            counts, (more, more_states) = battles.chances, _scaled(battles, times)
            played, states, peak = played + more, states + more_states, max(peak, len(counts))
            if counts @ (fates == FIGHTING) < few / 20 or len(counts) < 0.75 * peak:
                break
            if number == _ROUNDS_REHEARSED:  # they may go on spreading as they have so far
                return min(played / states, more / more_states * number / self.max_rounds)
        return played / states

    def sample(
        self, trials: int, rng: np.random.Generator, advanced: Callable[[float], None] | None = None
    ) -> Tally:
        """The totals of this many random battles. `advanced` is told the share that has ended."""
        tally, scorer, done = Tally(), self.scorer, 0.0
        ends: list[tuple[Ids, Weights]] = []  # with each battle's fate as the last row
        for number, battles, fates in self._rounds(trials, rng):
            ended = (fates != FIGHTING).nonzero()[0]
            last, fates = battles.take(ended), fates[ended]
            stalled = fates >= TIMED_OUT
            stalled &= scorer.fates(last.states) == FIGHTING
            for rounds, some in ((number, ~stalled), (self.max_rounds, stalled)):
                if some.any():
                    scorer.tally_endings(
                        tally, rounds, fates[some], last.origins[some], last.chances[some]
                    )
            if scorer.detail:
                self._tally_round(tally, number, False, battles)
                if ended.size:
                    self._tally_round(tally, number, True, last)
                    ends.append((np.vstack([last.states, fates]), last.chances))
                if sum(ids.size for ids, _ in ends) > _MOST_CELLS:
                    self._tally_aftermath(tally, ends)
                    ends = []
            done += last.chances.sum()
            if advanced and done < trials:
                advanced(done / trials)
        if ends:
            self._tally_aftermath(tally, ends)
        return tally

    def _rounds(
        self, trials: int, rng: np.random.Generator, times: float = 0
    ) -> Iterator[tuple[int, Branches, Ids]]:
        """Each round's number, from 0, the battles that were played in it, and their fates.

        Battles that spread over too many states are split, and each part is played to its end.
        """
        tables, first_leads = self.tables, self.tables.openers.get(0, 0.0)
        opened = rng.binomial(trials, first_leads)
        ids = np.vstack([tables.start.repeat(2, axis=1), [0, 1]])
        battles = Branches(ids, np.array([opened, trials - opened], float), tables.row_of, {})
        waiting = [(0, battles.take(battles.chances.nonzero()[0]))]
        rounds = {s: _CrowdedRound(tables, steps, rng, times) for s, steps in tables.rounds.items()}
        while waiting:
            number, battles = waiting.pop()
            if battles.ids.size > _MOST_CELLS and len(battles) > 1:
                # With the half of fewer trials first, few parts are ever waiting.
                halves = map(battles.take, np.array_split(np.arange(len(battles)), 2))
                waiting += [(number, h) for h in sorted(halves, key=lambda h: -h.chances.sum())]
                continue
            fates = self._fates(number, battles.states)
            yield number, battles, fates
            battles = battles.take((fates == FIGHTING).nonzero()[0])
            if not len(battles):
                continue
            counts = battles.chances.astype(np.int64)
            led = rng.binomial(counts, first_leads) if number else counts * (battles.origins == 0)
            parts = [
                rounds[side].follow(battles.states[:, some], battles.origins[some], share[some])
                for side, share in enumerate((led.astype(float), battles.chances - led))
                if (some := share.nonzero()[0]).size
            ]
            waiting.append((number + 1, _merged(joined(parts))))

    def _fates(self, number: int, ids: Ids) -> Ids:
        """Stalemates are sought at the start, at rounds 16, 32, 64 and so on, and at the end."""
        fates, is_last = self.scorer.fates(ids), number == self.max_rounds
        if is_last or number == 0 or (number >= _FIRST_STALL_CHECK and number.bit_count() == 1):
            fighting = (fates == FIGHTING).nonzero()[0]
            stalled = fighting[stuck(self.tables, ids[:, fighting])]
            fates[fighting] = TIMED_OUT if is_last else FIGHTING
            fates[stalled] = self.scorer.stalemates(ids[:, stalled])
        return fates

    def _tally_round(self, tally: Tally, number: int, final: bool, battles: Branches) -> None:
        ids, counts = battles.states, battles.chances
        self.scorer.tally_standing(tally, number, final, ids, counts)
        for force, strengths in self.scorer.strengths.each(ids).items():
            found, sums = totals(strengths, counts)
            for strength, count in zip(found.tolist(), sums.tolist(), strict=True):
                tally.strengths[force][number, strength, final] += count

    def _tally_aftermath(self, tally: Tally, ends: list[tuple[Ids, Weights]]) -> None:
        ids, counts = (np.concatenate(part, axis=-1) for part in zip(*ends, strict=True))
        examples, counts = merged(ids, counts)
        self.scorer.tally_aftermath(tally, ids[:-1, examples], ids[-1, examples], counts)


def _merged(branches: Branches) -> Branches:
    if len(branches) < 2:
        return branches
    examples, counts = merged(branches.ids, branches.chances)
    return branches.holding(branches.ids.take(examples, axis=1), counts)


def _scaled(branches: Branches, times: float) -> tuple[float, float]:
    """The trials, and the likely states, if there were so many times the trials.

    States grow as a power of the trials, which is the share of them that hold one (Heaps' law).
    """
    counts = branches.chances
    return float(counts.sum() * times), float(len(counts) * times ** np.mean(counts == 1))
