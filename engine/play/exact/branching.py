"""Plays a round by following every outcome at once, each with its chance."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fairfight.engine.base.errors import TooManyStates
from fairfight.engine.contract.pieces import Marker, Picked, Piece, Unit
from fairfight.engine.contract.scripts import Script
from fairfight.engine.contract.steps import If, IfBothStand, Pick, Roll, Step, Update
from fairfight.engine.play.scripts.exact import (
    ExactBatch,
    SilentBatch,
    StillBatch,
    solve_script,
    strike_changing,
)
from fairfight.engine.play.scripts.formulas import Mishap
from fairfight.engine.play.tables.arrays import Entries, Ids, Mask, Weights, distinct, runs, totals
from fairfight.engine.play.tables.budget import CELL, MAX_CELLS, ROW, SECOND, STEP, Budget
from fairfight.engine.play.tables.tables import Tables

_CELLS_AT_ONCE = 1 << 21
_STILL_SEARCH = 0.2 * SECOND  # to show that a script changes nothing


@dataclass(slots=True)
class Branches:
    """Ways that a round can go: a column of `ids` and a chance for each.

    Below the pieces' rows come the battle that the branch grew from, how far each "next" pick has
    gone, and the row of each unit that is picked at the moment.
    """

    ids: Ids
    chances: Weights
    row_of: dict[Unit | Marker, int]
    picked: dict[Picked, int]

    def __len__(self) -> int:
        return len(self.chances)

    @property
    def states(self) -> Ids:
        return self.ids[: len(self.row_of)]

    @property
    def origins(self) -> Ids:
        origins: Ids = self.ids[len(self.row_of)]
        return origins

    def _cells(self, piece: Picked) -> Ids:
        count = self.ids.shape[1]
        cells: Ids = self.ids[self.picked[piece]] * count
        cells += np.arange(count)
        return cells

    def read(self, piece: Piece) -> Ids:
        if isinstance(piece, Picked):
            return self.ids.take(self._cells(piece))
        states: Ids = self.ids[self.row_of[piece]]
        return states

    def write(self, piece: Piece, states: Ids) -> None:
        if isinstance(piece, Picked):
            self.ids.put(self._cells(piece), states)
        else:
            self.ids[self.row_of[piece]] = states

    def take(self, columns: Ids, share: Weights | float = 1.0) -> "Branches":
        chances = self.chances.take(columns)
        chances *= share
        return self.holding(self.ids.take(columns, axis=1, mode="wrap"), chances)

    def merged(self) -> "Branches":
        if len(self.chances) < 2:
            return self
        examples, inverse = distinct(self.ids)
        if len(examples) == len(self):
            return self
        chances = np.bincount(inverse, self.chances).astype(float, copy=False)
        return self.holding(self.ids.take(examples, axis=1, mode="wrap"), chances)

    def holding(self, ids: Ids, chances: Weights) -> "Branches":
        """Other branches with the same rows."""
        return Branches(ids, chances, self.row_of, self.picked)


def joined(parts: Sequence[Branches]) -> Branches:
    """All these branches, unmerged."""
    filled = [part for part in parts if len(part)] or parts[:1]
    if len(filled) == 1:
        return filled[0]
    ids = np.concatenate([part.ids for part in filled], axis=1)
    return filled[0].holding(ids, np.concatenate([part.chances for part in filled]))


def _cursors(steps: Iterable[Step]) -> dict[Pick, None]:
    found: dict[Pick, None] = {}
    for step in dict.fromkeys(steps):
        if isinstance(step, Pick) and step.how == "next":
            found[step] = None
        if isinstance(step, Pick | If | IfBothStand):
            found |= _cursors(step.steps)
    return found


class ExactRound:
    """One round from many battles' states, or one stage of the opening."""

    counts_events = True

    def __init__(self, tables: Tables, steps: Sequence[Step]) -> None:
        self.tables, self.steps = tables, steps
        self._cursors = {
            pick: row for row, pick in enumerate(_cursors(self.steps), len(tables.row_of) + 1)
        }
        self.events: list[Entries] = []  # origin, the events' number, chance

    def follow(self, states: Ids, origins: Ids, chances: Weights | None = None) -> Branches:
        """Every state that the round can end in, with its chance for each origin."""
        chances = np.ones(len(origins)) if chances is None else chances
        extra = np.zeros((len(self._cursors), len(origins)), np.int64)
        ids = np.vstack([states, origins, extra])
        ends = self._play(self.steps, Branches(ids, chances, self.tables.row_of, {}))
        return self._merged(ends.holding(ends.ids[: len(states) + 1], ends.chances))

    def _charge(self, branches: Branches, count: int) -> None:
        cells = count * len(branches.ids)
        self.tables.budget.spend(ROW * count + CELL * cells)

    def _merged(self, branches: Branches) -> Branches:
        self._charge(branches, len(branches))
        return branches.merged()

    def _play(self, steps: Iterable[Step], branches: Branches) -> Branches:
        for step in steps:
            if not len(branches):
                break
            self.tables.budget.spend(STEP + CELL * len(branches))
            match step:
                case Update():
                    branches.write(step.piece, self.tables.lookups[step](branches))
                case Roll():
                    branches = self._roll(step, branches, self.tables.lookups[step](branches))
                case Pick():
                    branches = self._pick(step, branches)
                case If():
                    branches = self._where(self.tables.lookups[step](branches) > 0, step, branches)
                case IfBothStand():
                    first, second = self.tables.sides_standing(branches.ids)
                    branches = self._where(first & second, step, branches)
                case Script():
                    branches = self._script(step, branches)
        return branches

    def _script(self, script: Script, branches: Branches) -> Branches:
        ids, budget = branches.ids.astype(np.int32), self.tables.budget
        ends = solve_script(script, ExactBatch(self.tables.scripts, ids, branches.chances, budget))
        kinds = len(self.tables.events)
        for origins, events, chances in (counted for end in ends for counted in end.events):
            found, weights = totals(origins.astype(np.int64) * kinds + events, chances)
            self.events.append((found // kinds, found % kinds, weights))
        ids = np.hstack([end.ids for end in ends], dtype=branches.ids.dtype)
        return branches.holding(ids, np.concatenate([end.chances for end in ends]))

    def _where(self, holds: Mask, step: If | IfBothStand, branches: Branches) -> Branches:
        chosen = holds.nonzero()[0]
        if len(chosen) == len(holds):
            return self._play(step.steps, branches)
        if not len(chosen):
            return branches
        self._charge(branches, len(branches) // 2)
        played = self._play(step.steps, branches.take(chosen))
        return joined([played, branches.take((~holds).nonzero()[0])])

    def _in_parts(
        self, branches: Branches, growth: Ids, grow: Callable[[slice], Branches]
    ) -> Branches:
        """Grow a few branches at a time, merging as they come, to keep memory small."""
        rows, total = len(branches.ids), int(growth.sum())
        self._charge(branches, total)
        if total * rows < _CELLS_AT_ONCE:
            return grow(slice(0, len(branches))).merged()
        parts = np.cumsum(growth) * rows // _CELLS_AT_ONCE
        edges = [0, *(np.flatnonzero(np.diff(parts)) + 1).tolist(), len(branches)]
        grown: list[Branches] = []
        for start, stop in pairwise(edges):
            grown.append(grow(slice(start, stop)).merged())
            if len(grown) == 4:
                self._limit_states(joined(grown))
            if sum(map(len, grown)) * rows > MAX_CELLS:
                grown = [self._merged(joined(grown))]
                self.tables.budget.require(len(grown[0]) * rows < MAX_CELLS // 2)
        return grown[0] if len(grown) == 1 else self._merged(joined(grown))

    def _limit_states(self, branches: Branches) -> None:
        """Give up in mid-round on a battle whose units are already in too many states."""
        budget = self.tables.budget
        if len(branches) > budget.states and not branches.origins.any():
            examples, _ = distinct(branches.ids[: len(self.tables.units)])
            budget.require(len(examples) <= budget.states)

    def _roll(self, roll: Roll, branches: Branches, rows: Ids) -> Branches:
        chances = self.tables.chances[roll]
        starts, lengths = chances.starts.array.take(rows), chances.lengths.array.take(rows)

        def grow(part: slice) -> Branches:
            outcomes, parents = runs(starts[part], lengths[part])
            grown = branches.take(parents + part.start, chances.chance.array.take(outcomes))
            for piece, after in zip(roll.changes, chances.after, strict=True):
                grown.write(piece, self._kept(piece, after.array.take(outcomes)))
            if chances.eventful and self.counts_events:
                kinds = len(self.tables.events)
                keys = grown.origins * kinds + chances.events.array.take(outcomes)
                found, weights = totals(keys, grown.chances)
                self.events.append((found // kinds, found % kinds, weights))
            return grown

        grown = self._in_parts(branches, lengths, grow)
        self._limit_states(grown)
        return grown

    def _kept(self, piece: Piece, states: Ids) -> Ids:
        return states

    def _pick(self, pick: Pick, branches: Branches) -> Branches:
        if not pick.among:
            return branches
        among, cursor = self.tables.rows_of(pick), self._cursors.get(pick)
        passed = None if cursor is None else branches.ids[cursor]
        reads = self.tables.reads_of(pick, branches)
        allowed = self.tables.choosable(pick, reads, branches.ids[among], passed)
        places, parents = np.divmod(allowed.ravel().nonzero()[0], len(branches))
        options = np.bincount(parents, minlength=len(branches))
        self._charge(branches, len(parents))
        places, chosen = self._chosen(pick, branches, places, parents, options)
        if cursor is not None:
            chosen.ids[cursor] = places + 1
        picked = branches.picked | {pick.picked: len(chosen.ids)}
        ids = np.concatenate([chosen.ids, among.take(places)[np.newaxis]])
        chosen = self._play(pick.steps, Branches(ids, chosen.chances, branches.row_of, picked))
        parts = [branches.holding(chosen.ids[:-1], chosen.chances)]
        if (passed_over := (options == 0).nonzero()[0]).size:
            parts.append(branches.take(passed_over))
        branches = joined(parts)
        return self._merged(branches) if len(among) > 1 else branches

    def _chosen(
        self, pick: Pick, branches: Branches, places: Ids, parents: Ids, options: Ids
    ) -> tuple[Ids, Branches]:
        """The place that is picked in each new branch, from those that `parents` may pick."""
        self.tables.budget.require(len(parents) * len(branches.ids) < MAX_CELLS)
        return places, branches.take(parents, 1 / options[parents] if pick.how == "random" else 1.0)


class ForgetfulRound(ExactRound):
    """A round that does not branch on what plays no part in the fight."""

    counts_events = False

    def _kept(self, piece: Piece, states: Ids) -> Ids:
        return states if isinstance(piece, Marker) else self.tables.forget(states)


class _DicelessRound(ExactRound):
    """A round that gives up on a battle as soon as the dice could matter in it."""

    def __init__(self, tables: Tables, steps: Sequence[Step], stuck: Mask, silent: bool) -> None:
        super().__init__(tables, steps)
        self.stuck, self._batch = stuck, SilentBatch if silent else StillBatch

    def _script(self, script: Script, branches: Branches) -> Branches:
        ids = branches.ids.astype(np.int32)
        start = self._batch(self.tables.scripts, ids, branches.chances, Budget(_STILL_SEARCH))
        start.still = self.stuck
        try:
            strike_changing(script, start)
        except (TooManyStates, Mishap):
            self.stuck[branches.origins] = False
        return branches.take(np.flatnonzero(self.stuck[branches.origins]))

    def _roll(self, roll: Roll, branches: Branches, rows: Ids) -> Branches:
        self.stuck[branches.origins[self.tables.chances[roll].uncertain(rows)]] = False
        left = np.flatnonzero(self.stuck[branches.origins])
        branches = branches.take(left)
        return super()._roll(roll, branches, rows[left]) if left.size else branches


def stuck(tables: Tables, states: Ids, *, silent: bool = False) -> Mask:
    """Which of these battles can never change; with `silent`, nor add to a script's notes."""
    examples, inverse = distinct(states)
    states = states[:, examples]
    found = np.ones(len(examples), np.bool_)
    at_once = max(1, _CELLS_AT_ONCE // len(states) ** 2)
    for steps in tables.rounds.values():
        diceless = _DicelessRound(tables, steps, found, silent)
        suspects = np.flatnonzero(found)
        for start in range(0, len(suspects), at_once):
            some = suspects[start : start + at_once]
            ends = diceless.follow(states[:, some], some)
            found[ends.origins[(ends.states != states[:, ends.origins]).any(axis=0)]] = False
    return found[inverse]
