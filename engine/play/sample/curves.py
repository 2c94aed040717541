"""Counts a block's trials at each strength after each round, for the casualty curves."""

import numpy as np

from fairfight.engine.play.force_totals import FEW
from fairfight.engine.play.scorer import Scorer
from fairfight.engine.play.tables.arrays import Ids, distinct
from fairfight.engine.play.tally import Tally

_MOST_WAITING = 64


class Curves:
    """Rounds with few trials wait to be counted together, which is quicker."""

    def __init__(self, scorer: Scorer, tally: Tally) -> None:
        self._scorer, self._strengths, self._tally = scorer, scorer.strengths, tally
        self._waiting: list[tuple[int, bool, Ids]] = []

    def add(self, number: int, final: bool, ids: Ids) -> None:
        """Add trials as they stand after a round; with `final`, those that stopped there."""
        if not self._scorer.detail:
            return
        self._scorer.tally_standing(self._tally, number, final, ids)
        if ids.shape[1] < FEW:
            self._waiting.append((number, final, ids))
            if len(self._waiting) >= _MOST_WAITING:
                self.count_waiting()
            return
        counted = {force: self._tally.strengths[force] for force in self._strengths.forces}
        for force, found in self._scorer.strength_totals(ids):
            strengths, counts = self._strengths.coarse(*found)
            into = counted[force]
            for strength, count in zip(strengths.tolist(), counts.tolist(), strict=True):
                into[number, strength, final] += count

    def count_waiting(self) -> None:
        rounds, self._waiting = self._waiting, []
        if not rounds:
            return
        places = np.repeat(np.arange(len(rounds)), [ids.shape[1] for *_, ids in rounds])
        for force, strengths in self._strengths.each(np.hstack([r[2] for r in rounds])).items():
            examples, inverse = distinct(np.stack([places, strengths]))
            found = places[examples], strengths[examples], np.bincount(inverse)
            into = self._tally.strengths[force]
            for place, strength, count in zip(*(each.tolist() for each in found), strict=True):
                number, final, _ = rounds[place]
                into[number, strength, final] += count
