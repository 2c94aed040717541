"""A block's trials while each is one number, that of its two sides' lineups."""

import numpy as np

from fairfight.engine.play.exact.branching import stuck
from fairfight.engine.play.sample.lineup_rounds import LineupRounds
from fairfight.engine.play.scorer import FIGHTING, Scorer
from fairfight.engine.play.tables.arrays import Ids, Mask, Weights
from fairfight.engine.play.tally import Tally


class LineupTrials:
    """`trials` has the number of each that has not been dropped; `start` is theirs to change."""

    def __init__(self, rounds: LineupRounds, scorer: Scorer, start: Ids) -> None:
        self._rounds, self._scorer, self._fallen = rounds, scorer, start
        self._fates = scorer.fates(rounds.ids)
        self.trials = np.arange(start.shape[1])
        self._battles, self._last = (
            np.zeros_like(self.trials, np.int32),
            np.full_like(self.trials, -1),
        )

    def fighting(self) -> Mask:
        fighting: Mask = self._fates == FIGHTING
        return fighting.take(self._battles, mode="wrap")

    def any_stuck(self) -> bool:
        """Whether a trial that is fighting can never change."""
        held = np.flatnonzero(self._counts(self._battles) * (self._fates == FIGHTING))
        return bool(stuck(self._scorer.tables, self._rounds.ids[:, held]).any())

    def tally_round(self, tally: Tally, number: int, fighting: Mask, openers: Ids) -> None:
        ended = (~fighting).nonzero()[0]
        battles, trials = self._battles.take(ended), self.trials.take(ended)
        self._last[trials] = battles
        self._scorer.tally_endings(tally, number, self._fates.take(battles), openers.take(trials))
        if self._scorer.detail:
            self._rounds.listed.tally(tally, number, False, self._counts(self._battles))
            self._rounds.listed.tally(tally, number, True, self._counts(battles))

    def play_round(self, by_initiative: list[Ids], rng: np.random.Generator) -> None:
        """Play the trials at these places, and drop the rest."""
        battles, trials = [], []
        for first, places in enumerate(by_initiative):
            if places.size:
                trials.append(self.trials.take(places, mode="wrap"))
                some = self._battles.take(places, mode="wrap")
                battles.append(self._rounds.play(first, some, trials[-1], self._fallen, rng))
        self._battles, self.trials = np.concatenate(battles), np.concatenate(trials)

    def dropped(self) -> tuple[Ids, Ids]:
        """The pieces' states in the trials that have been dropped, and their fates."""
        trials = np.flatnonzero(self._last >= 0)
        battles = self._last.take(trials)
        return self._whole(battles, trials), self._fates.take(battles)

    def ids(self) -> Ids:
        """The pieces' states in the rest."""
        return self._whole(self._battles, self.trials)

    def _whole(self, battles: Ids, trials: Ids) -> Ids:
        return self._rounds.whole(battles, self._fallen.take(trials, axis=1, mode="wrap"))

    def _counts(self, battles: Ids) -> Weights:
        return np.bincount(battles, minlength=len(self._fates)).astype(float)
