"""Tables over numbered states, which fill as they are read."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fairfight.engine.play.tables.arrays import Ids, in_order
from fairfight.engine.play.tables.states import Space

_MAX_DENSE = 1 << 22
_SMALL = 1 << 12
_SHIFT = 31


@dataclass
class Allowance:
    """How many more entries a battle's dense tables may hold between them."""

    left: int = 1 << 25
    taken: int = 0

    def take(self, entries: int) -> bool:
        fits = entries <= self.left
        self.left -= entries * fits
        self.taken += entries * fits
        return fits


class Grid:
    """A table over one or two spaces. `fill` gives entries, never negative, for lists of values."""

    def __init__(
        self,
        spaces: Sequence[Space],
        fill: Callable[..., Sequence[int]],
        dtype: type = np.int32,
        allowance: Allowance | None = None,
    ) -> None:
        self._spaces = spaces
        self._fill = fill
        self._allowance = allowance or Allowance()
        self._dense: Ids | None = np.full((0,) * len(spaces), -1, dtype)
        # Once a dense table would be too large: the pairs seen so far, sorted, and their entries.
        self._pairs = self._entries = np.empty(0, np.int64)

    def __call__(self, *ids: Ids) -> Ids:
        dense = self._fitted()
        if dense is None:
            return self._sparse(ids[0].astype(np.int64) << _SHIFT | ids[1])
        keys = ids[0] if len(ids) == 1 else ids[0] * np.int32(dense.shape[1]) + ids[1]
        flat = dense.reshape(-1)
        found = flat.take(keys, mode="wrap")  # the quickest mode; no key is out of range
        if found.size and found.flat[found.argmin()] < 0:  # argmin starts up faster than min
            missed = (found.ravel() < 0).nonzero()[0]
            keys = keys.take(missed)
            missing = in_order(keys)
            width = dense.shape[-1]
            wanted = [[key // width for key in missing], [key % width for key in missing]]
            flat.put(missing, self._work_out(wanted[-len(ids) :]))
            found.put(missed, flat.take(keys))
        return found

    def take_over(self, other: "Grid", outdated: Sequence[list[int]]) -> None:
        """Start with another table's entries, but for these numbers in each space."""
        if (dense := other._dense) is not None and self._allowance.take(dense.size):
            self._dense = dense
            for lines, numbers in zip((dense, dense.T), outdated, strict=False):
                lines[[number for number in numbers if number < len(lines)]] = -1

    def _work_out(self, ids: Sequence[list[int]]) -> Sequence[int]:
        columns = zip(self._spaces, ids, strict=True)
        return self._fill(*[[space.values[i] for i in each] for space, each in columns])

    def _fitted(self) -> Ids | None:
        """The dense table, grown to cover its spaces; None once it has turned sparse."""
        old = self._dense
        if old is None:
            return None
        spaces = self._spaces
        if len(spaces[0].values) <= old.shape[0] and len(spaces[-1].values) <= old.shape[-1]:
            return old
        shape = [
            size if len(space) <= size else len(space) * 3 // 2 + 8
            for space, size in zip(spaces, old.shape, strict=True)
        ]
        size = math.prod(shape)
        fits = size <= _MAX_DENSE and (size <= _SMALL or self._allowance.take(size - old.size))
        if len(shape) == 2 and not fits:
            left, right = np.nonzero(old >= 0)
            self._dense, self._pairs, self._entries = None, left << _SHIFT | right, old[left, right]
        else:
            self._dense = np.full(shape, -1, old.dtype)
            self._dense[tuple(map(slice, old.shape))] = old
        return self._dense

    def _sparse(self, pairs: Ids) -> Ids:
        wanted, inverse = np.unique(pairs, return_inverse=True)
        places = np.searchsorted(self._pairs, wanted)
        known = places < len(self._pairs)
        known[known] = self._pairs[places[known]] == wanted[known]
        if not known.all():
            missing = wanted[~known]
            entries = self._work_out([each.tolist() for each in np.divmod(missing, 1 << _SHIFT)])
            self._pairs = np.insert(self._pairs, places[~known], missing)
            self._entries = np.insert(self._entries, places[~known], entries)
            places = np.searchsorted(self._pairs, wanted)
        return self._entries[places][inverse].reshape(pairs.shape)


class NumberGrid(Grid):
    """A table whose `fill` is given the spaces' numbers, not their values."""

    def _work_out(self, ids: Sequence[list[int]]) -> Sequence[int]:
        return self._fill(*ids)
