"""Casualty curves for battles that are all listed in advance, and so are tallied by weight."""

import numpy as np

from fairfight.engine.play.scorer import Scorer
from fairfight.engine.play.tables.arrays import Ids, Weights, matrix
from fairfight.engine.play.tally import Force, Tally


class ListedBattles:
    """Holds the matrix that turns the weight of each battle into that of each strength."""

    def __init__(self, scorer: Scorer, ids: Ids) -> None:
        self._scorer, self._ids = scorer, ids
        self._strengths: list[tuple[Force, int]] = []
        count, entries = ids.shape[1], []
        for force, values in scorer.strengths.each(ids).items():
            found, inverse = np.unique(values, return_inverse=True)
            entries.append((inverse + len(self._strengths), np.arange(count), np.ones(count)))
            self._strengths += [(force, strength) for strength in found.tolist()]
        self._by_strength = matrix(entries, (len(self._strengths), count))

    def tally(self, tally: Tally, number: int, final: bool, weights: Weights) -> None:
        """Add the battles as they stand after a round; with `final`, those that stopped there."""
        self._scorer.tally_standing(tally, number, final, self._ids, weights)
        sums = np.asarray(self._by_strength @ weights)
        found = np.flatnonzero(sums)
        for place, weight in zip(found.tolist(), sums[found].tolist(), strict=True):
            force, strength = self._strengths[place]
            tally.strengths[force][number, strength, final] = weight
