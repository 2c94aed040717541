"""Rolls a script's dice for trials that are being sampled."""

import numpy as np

from fairfight.engine.play.tables.arrays import Value
from fairfight.engine.play.tables.chances import random_bytes
from fairfight.engine.play.tables.dice_table import FIRST_BITS, DiceTable


class Roller:
    """A few random numbers cost as much as thousands do, so it keeps `spare` ones in hand."""

    def __init__(self, rng: np.random.Generator, spare: int = 4096) -> None:
        self._rng, self._spare = rng, spare
        self._in_hand: Value = ()

    def results(self, table: DiceTable, rows: Value, count: int) -> Value:
        """So many results from one row of a table, or one from each of so many rows."""
        if len(self._in_hand) < count:
            pairs = random_bytes(self._rng, 2 * (count + self._spare)).view("<i2")
            self._in_hand = pairs & (1 << FIRST_BITS) - 1
        firsts, self._in_hand = self._in_hand[:count], self._in_hand[count:]
        return table.draw(rows, firsts, self._rng)

    def below(self, limits: Value, count: int) -> Value:
        """So many numbers from 0 up to a limit, or up to one each."""
        return (self._rng.random(count) * limits).astype(np.int32)
