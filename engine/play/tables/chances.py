"""A roll's outcomes as arrays, with a row for each set of arguments met so far."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairfight.engine.play.tables.arrays import GrowingArray, Ids, Mask, runs

# A draw is a 40-bit number. Its first byte nearly always settles the outcome, by `_guide`;
# only when that byte's range spans two outcomes are the other 32 bits drawn.
_COARSE, _FINE = 8, 32
BYTE = 1 << _COARSE
_BITS = _COARSE + _FINE
_MAX_GUIDED_ROWS = 1 << 14


class Chances:
    """For each outcome: its chance, the new state of each piece changed, and its events."""

    def __init__(self, pieces: int) -> None:
        self.starts, self.lengths = GrowingArray(np.int64), GrowingArray(np.int64)
        self.chance = GrowingArray(np.float64)
        self.after = [GrowingArray(np.int32) for _ in range(pieces)]
        self.events = GrowingArray(np.int64)
        self.eventful = False
        self._ceilings = GrowingArray(np.int64)
        self._guide = GrowingArray(np.int32)

    def add(self, rows: Sequence[Sequence[float]], results: Ids) -> range:
        """Number new rows of chances. `results` has their outcomes' events, then each new state."""
        first = len(self.starts.array)
        lengths = list(map(len, rows))
        self.starts.extend(list(accumulate(lengths[:-1], initial=len(self.chance.array))))
        self.lengths.extend(lengths)
        self.chance.extend(np.fromiter(chain.from_iterable(rows), np.float64))
        self.events.extend(results[0])
        self.eventful = self.eventful or bool(results[0].any())
        for column, after in zip(self.after, results[1:], strict=True):
            column.extend(after)
        reached = np.fromiter(chain.from_iterable(map(accumulate, rows)), np.float64)
        ceilings = np.rint(np.minimum(reached, 1) * 2**_BITS).astype(np.int64)
        ceilings[[end - 1 for end in accumulate(lengths)]] = 2**_BITS
        ceilings += (np.arange(first, first + len(rows)) << _BITS).repeat(lengths)
        self._ceilings.extend(ceilings)
        return range(first, first + len(rows))

    def reach(self) -> Ids:
        """Rising whole numbers, whose steps within a row are as its outcomes' chances."""
        return np.concatenate([[0], self._ceilings.array])

    def uncertain(self, rows: Ids) -> Mask:
        """Which of these rows can lead to more than one set of states."""
        found, inverse = np.unique(rows, return_inverse=True)
        starts = self.starts.array[found]
        outcomes, owners = runs(starts, self.lengths.array[found])
        varies = np.zeros(len(found), np.bool_)
        for after in self.after:
            varies[owners[after.array[outcomes] != after.array[starts][owners]]] = True
        return varies[inverse]

    def draw(self, rows: Ids, rng: np.random.Generator) -> Ids:
        """One outcome from each of the rows."""
        return self.draw_from(rows, random_bytes(rng, len(rows)), rng)

    def draw_from(self, rows: Ids, drawn: Ids, rng: np.random.Generator) -> Ids:
        """The same, given each draw's first byte."""
        if len(self.chance.array) == len(self.starts.array):  # every row has one outcome
            return rows
        cells = rows << _COARSE
        cells += drawn
        outcomes = self._guided(cells)
        unsettled = (outcomes < 0).nonzero()[0]
        if unsettled.size:
            draws = cells.take(unsettled).astype(np.int64) << _FINE
            draws += random_bytes(rng, 4 * unsettled.size).view("<u4")
            outcomes[unsettled] = self._reached(~outcomes.take(unsettled), draws)
        return outcomes

    def by_first_byte(self, rows: Ids) -> Ids:
        """For each row and first byte, the outcome, or below 0 where more bits are needed."""
        return self._guided((rows[:, np.newaxis] << _COARSE) + np.arange(BYTE))

    def _guided(self, cells: Ids) -> Ids:
        known = len(self.starts.array) << _COARSE
        if known > _MAX_GUIDED_ROWS << _COARSE:
            return self._settle(cells.astype(np.int64))
        if len(self._guide.array) < known:
            self._guide.extend(self._settle(np.arange(len(self._guide.array), known)))
        return self._guide.array.take(cells, mode="wrap")

    def _settle(self, cells: Ids) -> Ids:
        """The outcome that a row and first byte lead to; if there are several, ~ the first."""
        ceilings = self._ceilings.array
        outcomes = ceilings.searchsorted(cells << _FINE, "right")
        return np.where(ceilings[outcomes] >= (cells + 1) << _FINE, outcomes, ~outcomes)

    def _reached(self, firsts: Ids, draws: Ids) -> Ids:
        """The outcomes of whole draws. A search is slow, and most are the first or the next."""
        ceilings = self._ceilings.array
        outcomes: Ids = firsts + (ceilings.take(firsts) <= draws)
        further = (ceilings.take(outcomes) <= draws).nonzero()[0]
        outcomes[further] = ceilings.searchsorted(draws.take(further), "right")
        return outcomes


def random_bytes(rng: np.random.Generator, count: int) -> NDArray[Any]:
    words = rng.bit_generator.random_raw(-(-count // 8))
    return words.astype("<u8", copy=False).view(np.uint8)[:count]
