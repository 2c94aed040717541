"""Works out how each fallen unit fell, which `Ruleset.forget` drops from a chain's states.

Keeping that in the states would multiply their number with each unit. Keeping each unit's chance
of each way of falling, given the state that the battle ends in, only adds columns to a table.
Whether any of a side died cannot be had from those, so each such question has a column too.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from fairfight.engine.play.tables.arrays import Entries, Ids, Mask, Weights, matrix
from fairfight.engine.play.tables.tables import Tables

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NEGLIGIBLE = 1e-18  # the chance still fighting at which solving stops


class Forgotten:
    """A column of chances for each unit and each of its states that `forget` has shortened.

    `befallen` has a row for each question about whole battles, with 1 in those where it holds. One
    that holds for what is forgotten holds from then on.
    """

    def __init__(self, tables: Tables, befallen: Callable[[Ids], Ids]) -> None:
        self.tables, self._befallen = tables, befallen
        self._questions = len(befallen(tables.start))
        self._befalls: list[tuple[Ids, Ids, Ids, Weights]] = []
        self._befallen_shares = np.empty((0, 0))
        self.columns: dict[tuple[int, int], int] = {}
        self._moves: list[tuple[Ids, Ids, Ids, Weights]] = []
        self._shares = np.empty((0, 0))

    def note(self, origins: Ids, ends: Ids, chances: Weights, whole: Ids, kept: Ids) -> None:
        """Add moves from `origins` to `ends`, whose pieces are `whole` and go on as `kept`."""
        rows, moves = np.nonzero(whole != kept)
        span = len(self.tables.states)
        found, inverse = np.unique(rows * span + whole[rows, moves], return_inverse=True)
        known = self.columns
        columns = [known.setdefault(divmod(key, span), len(known)) for key in found.tolist()]
        noted = np.array(columns, np.int64)[inverse]
        self._moves.append((origins[moves], ends[moves], noted, chances[moves]))
        moves = np.unique(moves)
        asked, some = np.nonzero(self._befallen(whole[:, moves]) > self._befallen(kept[:, moves]))
        moves = moves[some]
        self._befalls.append((origins[moves], ends[moves], asked, chances[moves]))

    def follow(self, moves: "csr_array[np.float64]", fighting: Mask, max_rounds: int) -> None:
        """Work out each column's chance among the battles that end in each state."""
        count, width = len(fighting), len(self.columns)
        noted, self._moves = self._moves, []
        befalls, self._befalls = self._befalls, []
        if not width:
            return
        # One product a round moves every column: those of `columns`, the questions', the weights.
        asked = np.unique(np.concatenate([q for _, _, q, _ in befalls]))
        span = width + len(asked) + 1
        gains = [(end * span + column, origin, p) for origin, end, column, p in noted]
        for origin, end, question, p in befalls:
            place = width + asked.searchsorted(question)
            gains.append((end * span + place, origin + count * (place - width + 1), p))
        gained = matrix(gains, (count * span, count * (len(asked) + 1)))
        origins = np.repeat(np.arange(moves.shape[0]), np.diff(moves.indptr))
        on, over = np.isin(origins, np.flatnonzero(fighting)), np.flatnonzero(~fighting)
        played: Entries = moves.indices[on], origins[on], moves.data[on]
        onward = matrix([played, (over, over, np.ones(len(over)))], (count, count))
        joint = np.zeros((count, span))
        joint[0, -1] = 1
        for _ in range(max_rounds):
            weights, held = joint[:, -1], joint[:, width:-1].T
            if weights[fighting].sum() < NEGLIGIBLE:
                break
            sources = np.vstack([weights, np.maximum(weights - held, 0)]).ravel()
            joint = np.asarray(onward @ joint)
            joint += np.asarray(gained @ sources).reshape(count, span)
        shares = joint / np.where(joint[:, -1:] > 0, joint[:, -1:], 1)
        self._shares, self._befallen_shares = shares[:, :width], np.zeros((self._questions, count))
        self._befallen_shares[asked] = np.minimum(shares[:, width:-1].T, 1)

    def befallen(self, ends: Ids) -> Weights:
        """For each question, the chance that it holds by what these battles have forgotten."""
        return self._befallen_shares[:, ends]

    def of(self, row: int, ends: Ids) -> Iterator[tuple[int, Weights]]:
        """Each whole state of one unit, with its chance in battles that end in these states."""
        for (whose, state), column in self.columns.items():
            if whose == row:
                yield state, self._shares[ends, column]
