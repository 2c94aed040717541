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

# Python sorts fewer than these faster than numpy can start.
_FEW, _FEW_COLUMNS = 256, 24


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


def in_order(keys: Ids) -> list[int]:
    """The distinct keys, which are never negative, from the lowest up."""
    return sorted(set(keys.tolist())) if keys.size < _FEW else totals(keys)[0].tolist()


def weighted_sum(values: Weights, weights: Weights) -> float:
    """As `values @ weights`, which may start threads that cost more than they save."""
    return float(np.einsum("i,i->", values, weights))


def distinct(ids: NDArray[Any]) -> tuple[Ids, Ids]:
    """One example of each distinct column of `ids`, and which of those each column equals.

    They are in order of their first rows, then their second, and so on.
    """
    count = ids.shape[1]
    if count < _FEW_COLUMNS:
        return _distinct_few(list(map(tuple, ids.T.tolist())))
    keys, span = np.zeros(count, np.int64), 1
    lows, highs = ids.min(axis=1).tolist(), ids.max(axis=1).tolist()
    for row, low, high in zip(ids, lows, highs, strict=True):
        if low < high:
            width = high - low + 1
            if span * width >> 62 - count.bit_length():
                examples, keys = _distinct_keys(keys, span)
                span = len(examples)
            keys *= width
            keys += row
            if low:
                keys -= low
            span *= width
    return _distinct_keys(keys, span)


def _distinct_few(columns: list[tuple[int, ...]]) -> tuple[Ids, Ids]:
    last = {column: place for place, column in enumerate(columns)}
    ranks = {column: rank for rank, column in enumerate(sorted(last))}
    examples, inverse = [last[each] for each in ranks], [ranks[each] for each in columns]
    return np.array(examples, np.int64), np.array(inverse, np.int64)


def _distinct_keys(keys: Ids, span: int) -> tuple[Ids, Ids]:
    """As `distinct`, for numbers from 0 to below `span`. Each example is the last of its kind."""
    count, bits = len(keys), len(keys).bit_length()
    places = np.arange(count)
    if span < 4 * count:
        last = np.full(span, -1)
        last[keys] = places
        found = (last >= 0).nonzero()[0]
        examples = last.take(found)
        last[found] = places[: len(found)]
        return examples, last.take(keys)
    if span >> 63 - bits:
        order = keys.argsort(kind="stable")
        ranked = keys.take(order)
    else:  # sorting keys with their places attached is several times quicker than argsort
        ranked = keys << bits
        ranked |= places
        ranked.sort()
        order = ranked & (1 << bits) - 1
        ranked >>= bits
    changes = np.empty(count, np.bool_)
    np.not_equal(ranked[1:], ranked[:-1], out=changes[:-1])
    changes[-1] = True
    places[order[0]], places[order[1:]] = 0, changes[:-1].cumsum()
    return order.compress(changes), places


def runs(starts: Ids, lengths: Ids) -> tuple[Ids, Ids]:
    """Every place in the runs `start, start + 1, ...`, and the run that each belongs to."""
    owners = np.arange(len(starts)).repeat(lengths)
    places = (starts - lengths.cumsum() + lengths).take(owners)
    places += np.arange(len(owners))
    return places, owners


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
