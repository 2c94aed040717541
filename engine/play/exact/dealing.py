"""Deals many trials among their outcomes at once."""

import numpy as np

from fairfight.engine.play.tables.arrays import Ids


def deal(
    counts: Ids, low: Ids, high: Ids, reach: Ids, rng: np.random.Generator
) -> tuple[Ids, Ids, Ids]:
    """A multinomial draw for each count, among the outcomes from its `low` to below its `high`.

    An outcome's chance is as `reach[outcome + 1] - reach[outcome]`. Gives each outcome that came
    up, the place in `counts` that it came from, and its trials.
    """
    owners = np.arange(len(counts))
    # Halve each list of outcomes, and split its trials, until one outcome is left.
    while (high - low > 1).any():
        middle, start = (low + high) // 2, reach.take(low)
        lower = rng.binomial(counts, (reach.take(middle) - start) / (reach.take(high) - start))
        counts = np.concatenate([lower, counts - lower])
        kept = counts.nonzero()[0]
        low, high = np.concatenate([low, middle])[kept], np.concatenate([middle, high])[kept]
        counts, owners = counts[kept], owners.take(kept, mode="wrap")
    return low, owners, counts
