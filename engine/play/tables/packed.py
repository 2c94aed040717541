"""Tables over several states at once, which save lookups while the states are few."""

from collections.abc import Callable, Sequence

import numpy as np

from fairfight.engine.play.tables.arrays import Ids, in_order
from fairfight.engine.play.tables.grid import Allowance
from fairfight.engine.play.tables.tables import Tables

_MAX_KEYS = 1 << 20
_KEYS_FOR_ALL_UNITS = 1 << 22


def _width(tables: Tables) -> int:
    """Room for the states so far and some more."""
    most = max(map(len, tables.piece_spaces))
    return most + most // 8 + 2 | 1


def packed_at_once(tables: Tables) -> int:
    """How many units' states are best looked up together, if every unit's are to be."""
    for count in 3, 2:
        if _width(tables) ** count <= min(
            _MAX_KEYS, _KEYS_FOR_ALL_UNITS * count / len(tables.units)
        ):
            return count
    return 1


def _packed(states: Sequence[Ids], width: int) -> Ids:
    """The states as the digits of one number. It is built in halves, to stay narrow for longer."""
    if len(states) == 1:
        return states[0]
    half, dtype = len(states) // 2, np.min_scalar_type(-(width ** len(states)))
    keys = _packed(states[:half], width).astype(dtype)
    keys *= width ** (len(states) - half)
    keys += _packed(states[half:], width).astype(dtype, copy=False)
    return keys


class PackedTable:
    """Keeps what `fill` gives, never negative, for an array of each piece's states.

    It forgets as the states grow, and keeps nothing once they are too many.
    """

    def __init__(
        self,
        tables: Tables,
        fill: Callable[[Sequence[Ids]], Ids],
        allowance: Allowance | None = None,
    ) -> None:
        self._tables, self._fill, self._allowance = tables, fill, allowance or Allowance()
        self._width, self._entries = 0, np.empty(0, np.int32)

    def __call__(self, states: Sequence[Ids]) -> Ids:
        if max(map(len, self._tables.piece_spaces)) > self._width:
            self._width = _width(self._tables)
            size = self._width ** len(states)
            fits = size <= max(_MAX_KEYS, self._width)
            fits = fits and self._allowance.take(size - self._entries.size)
            self._entries = np.full(size if fits else 0, -1, np.int32)
        if not self._entries.size:
            return self._fill(states)
        keys = _packed(states, self._width)
        found = self._entries.take(keys, mode="wrap")
        if found[found.argmin()] < 0:
            missed = (found < 0).nonzero()[0]
            keys = keys.take(missed)
            missing = in_order(keys)
            shape = (self._width,) * len(states)
            self._entries[missing] = self._fill(np.unravel_index(missing, shape))
            found[missed] = self._entries.take(keys)
        return found
