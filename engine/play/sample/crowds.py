"""Samples a battle whose trials crowd into few states, by playing each state once with its count.

The totals have the same distribution as those of trials played one by one.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from fairfight.engine.base.errors import TooManyStates
from fairfight.engine.contract.ruleset import Eventless
from fairfight.engine.contract.steps import Pick, Roll, Step
from fairfight.engine.play.exact.branching import Branches, ExactRound, joined, stuck
from fairfight.engine.play.exact.dealing import deal
from fairfight.engine.play.scorer import FIGHTING, TIMED_OUT, Scorer
from fairfight.engine.play.tables.arrays import Ids, Weights, distinct, totals
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.play.tally import Tally

CROWD_BLOCK = 1 << 24  # trials

_FEWEST_TRIALS = 250_000  # with fewer, playing them one by one is as quick
_MOST_PIECES = 16
# The rehearsal has this share of the trials, and they must average `_CROWD` to a state.
_REHEARSED, _CROWD = 1 / 16, 10
_MOST_REHEARSED_STATES, _ROUNDS_REHEARSED = 10_000, 30
_FIRST_STALL_CHECK = 16
_ROUNDS_A_MERGE = 64


class _CrowdedRound(ExactRound):
    """A round whose branches hold counts of trials, which each roll deals out at random."""

    def __init__(
        self, tables: Tables, steps: Sequence[Step], rng: np.random.Generator, most: float
    ) -> None:
        super().__init__(tables, steps)
        self.rng, self._most = rng, most

    def _dealt(self, branches: Branches, low: Ids, high: Ids, reach: Ids) -> tuple[Ids, Branches]:
        counts = branches.chances.astype(np.int64)
        outcomes, parents, counts = deal(counts, low, high, reach, self.rng)
        return outcomes, branches.holding(branches.ids.take(parents, axis=1), counts.astype(float))

    def _roll(self, roll: Roll, branches: Branches, rows: Ids) -> Branches:
        chances = self.tables.chances[roll]
        low = chances.starts.array.take(rows)
        high = low + chances.lengths.array.take(rows)
        outcomes, dealt = self._dealt(branches, low, high, chances.reach())
        for piece, after in zip(roll.changes, chances.after, strict=True):
            dealt.write(piece, after.array.take(outcomes))
        dealt = dealt.merged()
        self.tables.budget.require(len(dealt) <= self._most)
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
        few, states, played = int(min(trials, CROWD_BLOCK) * _REHEARSED), 0, 0.0
        most = min(few / _CROWD, _MOST_REHEARSED_STATES)
        try:
            for number, battles, fates in self._rounds(few, np.random.default_rng(0), most):
                states, played = states + len(battles), played + battles.chances.sum()
                if number == _ROUNDS_REHEARSED or battles.chances @ (fates == FIGHTING) < few / 20:
                    break
        except TooManyStates:
            return False
        return bool(states * _CROWD <= played)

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
                if len(ends) == _ROUNDS_A_MERGE:
                    ends = [_merged(ends)]
            done += last.chances.sum()
            if advanced and done < trials:
                advanced(done / trials)
        if scorer.detail:
            ids, counts = _merged(ends)
            scorer.tally_aftermath(tally, ids[:-1], ids[-1], counts)
        return tally

    def _rounds(
        self, trials: int, rng: np.random.Generator, most: float = np.inf
    ) -> Iterator[tuple[int, Branches, Ids]]:
        """Each round's number, from 0, the battles that were played in it, and their fates."""
        tables, first_leads = self.tables, self.tables.openers.get(0, 0.0)
        opened = rng.binomial(trials, first_leads)
        ids = np.vstack([tables.start.repeat(2, axis=1), [0, 1]])
        battles = Branches(ids, np.array([opened, trials - opened], float), tables.row_of, {})
        battles = battles.take(battles.chances.nonzero()[0])
        rounds = {s: _CrowdedRound(tables, steps, rng, most) for s, steps in tables.rounds.items()}
        for number in range(self.max_rounds + 1):
            fates = self._fates(number, battles.states)
            yield number, battles, fates
            battles = battles.take((fates == FIGHTING).nonzero()[0])
            if not len(battles):
                return
            counts = battles.chances.astype(np.int64)
            led = rng.binomial(counts, first_leads) if number else counts * (battles.origins == 0)
            parts = [
                rounds[side].follow(battles.states[:, some], battles.origins[some], share[some])
                for side, share in enumerate((led.astype(float), battles.chances - led))
                if (some := share.nonzero()[0]).size
            ]
            battles = joined(parts).merged()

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
        self.scorer.survival.tally_round(tally, number, final, ids, counts)
        self.scorer.individuals.tally_round(tally, number, final, ids, counts)
        for force, strengths in self.scorer.strengths.each(ids).items():
            found, sums = totals(strengths, counts)
            for strength, count in zip(found.tolist(), sums.tolist(), strict=True):
                tally.strengths[force][number, strength, final] += count


def _merged(ends: list[tuple[Ids, Weights]]) -> tuple[Ids, Weights]:
    ids, counts = (np.concatenate(part, axis=-1) for part in zip(*ends, strict=True))
    examples, inverse = distinct(ids)
    return ids[:, examples], np.bincount(inverse, counts).astype(float)
