"""Adds up a count over the units of each force, and finds how many battles have each total."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairfight.engine.contract.pieces import Unit
from fairfight.engine.play.strengths import Strengths
from fairfight.engine.play.tables.arrays import Ids, Weights, distinct, totals
from fairfight.engine.play.tables.packed import PackedTable, packed_at_once
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.play.tally import Force

Totals = tuple[Ids, NDArray[Any]]

FEW = 1 << 11  # battles, below which bundles do not pay
_MAX_BINS = 1 << 14


class _Bundle:
    """A few units of one side. Numbers the sets of counts that they add to their forces."""

    def __init__(
        self, tables: Tables, count: Callable[[Unit, Ids], Ids], units: Sequence[Unit]
    ) -> None:
        self._count, self._units, self.side = count, units, units[0].side
        self._rows = [tables.row_of[unit] for unit in units]
        self.forces = list(dict.fromkeys(Force(unit.side, unit.name) for unit in units))
        self.added = np.empty((len(self.forces), 0), np.int64)  # a column for each set
        self._numbers: dict[tuple[int, ...], int] = {}
        self._table = PackedTable(tables, self._number)

    def __len__(self) -> int:
        return len(self._numbers)

    def numbers(self, ids: Ids) -> Ids:
        return self._table([ids[row] for row in self._rows])

    def _number(self, states: Sequence[Ids]) -> Ids:
        added = np.zeros((len(self.forces), len(states[0])), np.int64)
        for unit, each in zip(self._units, states, strict=True):
            added[self.forces.index(Force(unit.side, unit.name))] += self._count(unit, each)
        examples, inverse = distinct(added)
        known, before = self._numbers, len(self)
        sets = map(tuple, added[:, examples].T.tolist())
        numbers = np.array([known.setdefault(each, len(known)) for each in sets])
        self.added = np.hstack([self.added, added[:, examples[numbers >= before]]])
        return numbers.take(inverse)


class ForceTotals:
    """Counting is slow, so as many units as have few sets of counts are counted at once."""

    def __init__(self, strengths: Strengths, rule: Callable[[Unit, Any], int]) -> None:
        self._strengths, self.tables = strengths, strengths.tables
        self._count = partial(self.tables.count, rule)
        self._size, self._bundles = 0, list[_Bundle]()

    def __call__(self, ids: Ids, weights: Weights | None = None) -> Iterator[tuple[Force, Totals]]:
        """Each force's totals of `rule`, and the weight of the battles that have each."""
        if weights is None and ids.shape[1] >= FEW:
            return self._in_bundles(ids)
        found = self._strengths.each(ids, self._count)
        return ((force, totals(values, weights)) for force, values in found.items())

    def _in_bundles(self, ids: Ids) -> Iterator[tuple[Force, Totals]]:
        self._fit()
        waiting = Counter(f for each in self._bundles for f in (Force(each.side), *each.forces))
        sums: dict[Force, Ids] = {}  # in each battle, for the forces that are partly counted
        for bundles, keys in self._together(ids):
            counts = np.bincount(keys)
            found = counts.nonzero()[0]
            weights = counts.take(found).astype(float)
            parts: dict[Force, list[Ids]] = {}
            stride = math.prod(map(len, bundles))
            for bundle in bundles:  # np.unravel_index takes at most 64
                stride //= len(bundle)
                added = bundle.added.take(found // stride % len(bundle), axis=1)
                parts.setdefault(Force(bundle.side), []).append(added.sum(axis=0))
                for force, row in zip(bundle.forces, added, strict=True):
                    parts.setdefault(force, []).append(row)
            for force, rows in parts.items():
                waiting[force] -= len(rows)
                added = sum(rows[1:], rows[0])
                if not waiting[force] and force not in sums:
                    yield force, totals(added, weights)
                    continue
                counts[found] = added
                more = counts.take(keys, mode="wrap")
                sums[force] = np.add(more, sums[force], out=more) if force in sums else more
                if not waiting[force]:
                    yield force, totals(sums.pop(force))

    def _together(self, ids: Ids) -> Iterator[tuple[list[_Bundle], Ids]]:
        """Runs of one side's bundles, with their numbers in each battle packed into one."""
        most = min(_MAX_BINS, ids.shape[1])
        for _, (first, *rest) in groupby(self._bundles, lambda each: each.side):
            keys = first.numbers(ids)
            run, bins = [first], len(first)
            for bundle in rest:
                numbers = bundle.numbers(ids)
                if bins * len(bundle) > most:
                    yield run, keys.astype(np.intp)
                    keys, run, bins = numbers, [bundle], len(bundle)
                else:
                    keys *= len(bundle)
                    keys += numbers
                    run, bins = [*run, bundle], bins * len(bundle)
            yield run, keys.astype(np.intp)

    def _fit(self) -> None:
        """Bundle the units afresh if the states have outgrown their bundles."""
        size, tables = packed_at_once(self.tables), self.tables
        if size != self._size:
            self._size = size
            self._bundles = [
                _Bundle(tables, self._count, units[start : start + size])
                for units in (tables.units[side] for side in tables.sides)
                for start in range(0, len(units), size)
            ]
