"""The tables of the last battle sampled, for the next of its ruleset to take over and amend.

Most of a short run goes on filling tables, and a study's variants would fill them much alike.
Trials played one by one come out the same however the states are numbered and whatever is filled
already. The work counted for a chain does not, so a battle that may be solved starts afresh.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple

from fairfight.engine.contract.ruleset import Ruleset
from fairfight.engine.contract.sharing import Amendable
from fairfight.engine.play.tables.chances import Chances
from fairfight.engine.play.tables.store import AnswerStore, current_store
from fairfight.engine.play.tables.tables import Tables

MOST_TRIALS = 50_000  # with more, playing outweighs filling, and small tables play quicker
_MOST_ENTRIES, _MOST_ROWS = 1 << 22, 12_000  # about 40 MB between them
_MOST_GROWTH = 3  # in states, since the tables were new: by then few of them are still met


class _Spare(NamedTuple):
    ruleset: type
    store: AnswerStore
    first_states: int
    parts: dict[Hashable, Any]


_spare: list[_Spare] = []  # one at most; it is taken out for use, so that threads never share it


class SpareTables:
    """One run's `tables`: the spare ones if it will be `sampled` trial by trial, else new ones."""

    def __init__(self, battle: Ruleset, trials: int, sampled: bool) -> None:
        # A subclass, as for house rules, may have changed anything.
        self._suits = Amendable in type(battle).__bases__ and trials <= MOST_TRIALS
        self._store = current_store()
        self._taken = self._take(type(battle)) if self._suits and sampled else None
        self.tables = Tables(battle, self._taken.parts if self._taken else None)

    def _take(self, ruleset: type) -> _Spare | None:
        try:
            spare = _spare.pop()
        except IndexError:
            return None
        return spare if spare.ruleset is ruleset and spare.store is self._store else None

    def leave(self) -> None:
        """Make these the spare tables, now that the run is over, unless they are too large."""
        tables, states = self.tables, len(self.tables.states)
        first_states = self._taken.first_states if self._taken else states
        rolls = (each for each in tables.lasting.values() if isinstance(each, Chances))
        if (
            self._suits
            and states <= _MOST_GROWTH * first_states
            and tables.allowance.taken <= _MOST_ENTRIES
            and sum(len(each.starts.array) for each in rolls) <= _MOST_ROWS
        ):
            _spare[:] = [_Spare(type(tables.battle), self._store, first_states, tables.lasting)]
