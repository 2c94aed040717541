"""The strength of each side, and of each of its units, over many battles."""

from collections import defaultdict
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairfight.engine.contract.pieces import Unit
from fairfight.engine.play.tables.arrays import Ids, totals
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.play.tally import Force

_MOST_STRENGTHS = 2000


class Strengths:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._forces: defaultdict[Force, list[Unit]] = defaultdict(list)
        for unit in tables.units:
            self._forces[Force(unit.side, unit.name)].append(unit)
        self.forces = [Force(0), Force(1), *self._forces]

    def of(self, unit: Unit, states: Ids) -> Ids:
        return self.tables.count(self.tables.battle.strength, unit, states)

    def each(self, ids: Ids, measure: Callable[[Unit, Ids], Ids] | None = None) -> dict[Force, Ids]:
        """Each force's strength in each battle: the sides first, then the units as listed.

        With a `measure` of a unit in some states, it adds that up instead.
        """
        of = measure or self.of
        found = {Force(side): np.zeros(ids.shape[1], np.int64) for side in (0, 1)}
        for force, units in self._forces.items():
            found[force] = reduce(np.add, (of(u, ids[self.tables.row_of[u]]) for u in units))
            found[Force(force.side)] += found[force]
        return found

    def coarse(self, strengths: Ids, weights: NDArray[Any]) -> tuple[Ids, NDArray[Any]]:
        """The same, or if a script makes too many to keep, round figures that stand for them.

        Each weight is shared between the round figures on either side, so the mean stays as it is.
        No strength but 0 becomes 0.
        """
        if len(strengths) <= _MOST_STRENGTHS or not self.tables.scripts.has_variables:
            return strengths, weights
        most, step = int(strengths.max()), 1
        least = int(strengths[strengths > 0].min(initial=most))
        while most - least > step * _MOST_STRENGTHS:
            step *= 10
        floor = strengths // step * step
        below = np.where(strengths > 0, np.maximum(floor, least), 0)
        above = np.minimum(floor + step, most)
        raised = weights * (strengths - below) / np.maximum(above - below, 1)
        found, sums = totals(np.append(below, above), np.append(weights - raised, raised))
        return found[sums > 0], sums[sums > 0]
