"""Array helpers shared by the sampler and the solver."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Ids = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Value = Any  # in a script: a scalar, or an array whose last axis has an entry for each battle
Weights = NDArray[np.float64]
Entries = tuple[Ids, Ids, Weights]  # of a matrix: rows, columns and values

_FEW = 256  # Python sorts fewer keys than this faster than numpy can start


def varies(value: Value) -> bool:
    """Whether a value is an array, and not one scalar for every battle."""
    return type(value) is np.ndarray


def keep_freed_memory() -> None:
    """Stop glibc handing each freed array back to the system, only to fault it in again."""
    # It keeps blocks as large as the largest it has seen freed, up to 32 MB.
    np.empty(30 << 20, np.uint8)


def totals(keys: Ids, weights: Weights | None = None) -> tuple[Ids, NDArray[Any]]:
    """The distinct keys, which are never negative, and the total weight of each."""
    if keys.size and keys.max() < 4 * keys.size + 4096:
        sums = np.bincount(keys, weights)
        found = np.flatnonzero(sums)
        return found, sums[found]
    found, inverse = np.unique(keys, return_inverse=True)
    return found, np.bincount(inverse, weights)


def in_order(keys: Ids) -> Ids:
    """The distinct keys, which are never negative, from the lowest up."""
    return np.array(sorted(set(keys.tolist()))) if keys.size < _FEW else totals(keys)[0]


def distinct(ids: NDArray[Any]) -> tuple[Ids, Ids]:
    """One example of each distinct column of `ids`, and which of those each column equals."""
    count = ids.shape[1]
    keys, span = np.zeros(count, np.int64), 1
    if not count:
        return keys, keys
    lows, highs = ids.min(axis=1), ids.max(axis=1)
    for row in np.flatnonzero(lows < highs):
        width = int(highs[row] - lows[row]) + 1
        if span * width >= 2**62:
            keys = np.unique(keys, return_inverse=True)[1]
            span = count
        keys *= width
        keys += ids[row] - lows[row]
        span *= width
    if span < 8 * count:
        seen = np.zeros(span, np.bool_)
        seen[keys] = True
        inverse = (np.cumsum(seen) - 1)[keys]
    else:
        inverse = np.unique(keys, return_inverse=True)[1]
    examples = np.empty(inverse.max() + 1, np.int64)
    examples[inverse] = np.arange(count)
    return examples, inverse


def runs(starts: Ids, lengths: Ids) -> tuple[Ids, Ids]:
    """Every place in the runs `start, start + 1, ...`, and the run that each belongs to."""
    owners = np.repeat(np.arange(len(starts)), lengths)
    shifts = starts - (np.cumsum(lengths) - lengths)
    return np.arange(len(owners)) + shifts[owners], owners


def matrix(entries: list[Entries], shape: tuple[int, int]) -> "csr_array[np.float64]":
    """A sparse matrix, in which entries for the same cell are added up."""
    from scipy.sparse import csr_array

    if not entries:
        return csr_array(shape)
    rows, columns, values = (np.concatenate(part) for part in zip(*entries, strict=True))
    return csr_array((values, (rows, columns)), shape)


class GrowingArray:
    """An array that is cheap to append to."""

    def __init__(self, dtype: type) -> None:
        self._room: NDArray[Any] = np.empty(64, dtype)
        self.array = self._room[:0]

    def extend(self, values: NDArray[Any] | Sequence[Any]) -> None:
        start = len(self.array)
        stop = start + len(values)
        if stop > len(self._room):
            self._room = np.empty(2 * stop, self._room.dtype)
            self._room[:start] = self.array
        self._room[start:stop] = values
        self.array = self._room[:stop]
