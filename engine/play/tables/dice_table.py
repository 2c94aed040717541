"""The results of one kind of roll in a script, with a row for each set of arguments met so far."""

from collections.abc import Callable

import numpy as np

from fairfight.engine.base.limits import MAX_ROLL_RESULTS
from fairfight.engine.contract.scripts import LARGEST
from fairfight.engine.dice.pools import Distribution, ImpossibleRoll
from fairfight.engine.play.tables.arrays import GrowingArray, Value
from fairfight.engine.play.tables.memo import Memo
from fairfight.engine.play.tables.widths import BLANKS, INTEGERS, has_blanks, width_for

# A draw is a 40-bit number. Its first bits nearly always settle the result, by `_guide`.
FIRST_BITS, _OTHER_BITS = 12, 28
_BITS = FIRST_BITS + _OTHER_BITS
_MOST_GUIDED = 1 << 23


class DiceTable:
    """`rows(arguments)` gives each battle's row, which is a run of `values` and `chances`."""

    def __init__(self, rule: Callable[..., Distribution]) -> None:
        self._rule, self.rows = rule, Memo(self._row)
        self.starts, self.lengths = GrowingArray(np.int64), GrowingArray(np.int64)
        self.values, self.chances = GrowingArray(np.int32), GrowingArray(np.float64)
        self._ceilings = GrowingArray(np.int64)  # each row's draws lie above the last row's
        self._guide = GrowingArray(np.int8)
        self._width, self._all_cells = 1, 0

    def _row(self, *arguments: int) -> int:
        values, chances = self._rule(*arguments)
        if (reach := int(max(-values[0], values[-1]))) > LARGEST:
            raise ImpossibleRoll(f"This roll can pass {LARGEST:,}, the limit for a number.")
        if len(self.values.array) + len(values) > MAX_ROLL_RESULTS:
            raise ImpossibleRoll(
                f"The dice here change so much that they have over {MAX_ROLL_RESULTS:,} results, "
                "the limit. Use fewer dice, or smaller ones."
            )
        row = len(self.starts.array)
        self.starts.extend([len(self.values.array)])
        self.lengths.extend([len(values)])
        self.values.extend(values)
        self.chances.extend(chances)
        ceilings = np.rint(np.minimum(chances.cumsum(), 1) * 2**_BITS).astype(np.int64)
        ceilings[-1] = 2**_BITS
        self._ceilings.extend(ceilings + (row << _BITS))
        self._all_cells += 1 << FIRST_BITS
        if width_for(reach) > self._width:
            self._width = width_for(reach)
            self._guide = GrowingArray(INTEGERS[self._width].type)
        return row

    def draw(self, rows: Value, firsts: Value, rng: np.random.Generator) -> Value:
        """A result for each of some draws' first bits, from one row or from a row each."""
        cells = np.multiply(rows, 1 << FIRST_BITS, dtype=INTEGERS[width_for(self._all_cells)])
        cells = cells + firsts
        results = self._guided(cells)
        if has_blanks(results):
            unsettled = (results == BLANKS[self._width]).nonzero()[0]
            others = rng.bit_generator.random_raw(len(unsettled)).view(np.int64)
            draws = cells.take(unsettled).astype(np.int64) << _OTHER_BITS
            draws += others & (1 << _OTHER_BITS) - 1
            outcomes = self._ceilings.array.searchsorted(draws, "right")
            results[unsettled] = self.values.array.take(outcomes)
        return results

    def _guided(self, cells: Value) -> Value:
        if self._all_cells > _MOST_GUIDED:
            return self._settled(cells.astype(np.int64))
        if (guided := len(self._guide.array)) < self._all_cells:
            self._guide.extend(self._settled(np.arange(guided, self._all_cells)))
        return self._guide.array.take(cells, mode="wrap")

    def _settled(self, cells: Value) -> Value:
        """The result that a row and first bits lead to, or a blank where more bits are needed."""
        ceilings = self._ceilings.array
        outcomes = ceilings.searchsorted(cells << _OTHER_BITS, "right")
        results = self.values.array.take(outcomes).astype(INTEGERS[self._width])
        results[ceilings.take(outcomes) < (cells + 1) << _OTHER_BITS] = BLANKS[self._width]
        return results
