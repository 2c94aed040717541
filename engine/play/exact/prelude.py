"""Solves once the first steps of a round that no unit bears on, however the units then stand."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from fairfight.engine.contract.pieces import Marker, Piece, View
from fairfight.engine.contract.steps import If, Roll, Step, Update
from fairfight.engine.play.exact.branching import Branches, ExactRound
from fairfight.engine.play.tables.arrays import Entries, Ids, distinct, runs
from fairfight.engine.play.tables.budget import MAX_CELLS
from fairfight.engine.play.tables.tables import Tables


class SplitRound:
    """A round as its prelude, the leading steps that touch only markers, and the rest."""

    def __init__(self, tables: Tables, steps: Sequence[Step]) -> None:
        self.tables = tables
        self._prelude = list(takewhile(_only_markers, steps))
        self._rest = steps[len(self._prelude) :]
        # The markers that it was last played from, and what came of them.
        self._last: tuple[bytes, Branches, list[Entries]] | None = None

    def follow(
        self, kind: type[ExactRound], states: Ids, origins: Ids
    ) -> tuple[Branches, list[Entries]]:
        """As `kind.follow`, with the round's events."""
        played = kind(self.tables, self._rest)
        if not self._prelude:
            return played.follow(states, origins), played.events
        units = len(self.tables.units)
        examples, alike = distinct(states[units:])
        ends, events = self._after_prelude(states[:, examples])
        ways, battles = self._for_each(alike, ends.origins)
        begun = ends.states.take(ways, axis=1)
        begun[:units] = states[:units].take(battles, axis=1)
        for whose, kinds, chances in events if played.counts_events else ():
            some, counted = self._for_each(alike, whose)
            played.events.append((origins[counted], kinds[some], chances[some]))
        return played.follow(begun, origins[battles], ends.chances[ways]), played.events

    def _after_prelude(self, states: Ids) -> tuple[Branches, list[Entries]]:
        markers = states[len(self.tables.units) :].tobytes()
        if self._last is None or self._last[0] != markers:
            played = ExactRound(self.tables, self._prelude)
            ends = played.follow(states, np.arange(states.shape[1]))
            self._last = markers, ends, played.events
        return self._last[1:]

    def _for_each(self, alike: Ids, owners: Ids) -> tuple[Ids, Ids]:
        """Every pair of a place in `owners` and a place in `alike` that hold the same number."""
        counts = np.bincount(owners, minlength=alike.max() + 1)
        lengths = counts[alike]
        self.tables.budget.require(int(lengths.sum()) * len(self.tables.row_of) < MAX_CELLS)
        places, battles = runs((counts.cumsum() - counts)[alike], lengths)
        return owners.argsort(kind="stable")[places], battles


def _only_markers(each: object) -> bool:
    """Whether a step, or one of its arguments, neither reads nor changes a unit."""
    match each:
        case Roll():
            return all(map(_only_markers, (*each.reads, *each.changes)))
        case Update():
            return all(map(_only_markers, (*each.reads, each.piece)))
        case If():
            return all(map(_only_markers, (each.test, *each.steps)))
        case View():
            return all(map(_only_markers, each.of))
    return isinstance(each, Marker) or not isinstance(each, Piece | Step)
