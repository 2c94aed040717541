"""Values that the scenario refused. They stay in their fields, and are tried again with others."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from fairfight.engine.base.errors import FairfightError
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.forms.additions import Changes
from fairfight.engine.scenario.forms.fields import FormField
from fairfight.workbench.forms.words import cause_of


class RefusedValue(NamedTuple):
    field: FormField  # as it was then
    typed: Any
    changes: Changes  # none, if what was typed could not be read
    cause: str


class PendingValues:
    """One browser tab's refused values, by their fields' keys."""

    def __init__(self, write: Callable[[Changes], object]) -> None:
        self._write = write
        self.refused: Mapping[Keys, RefusedValue] = {}  # replaced whole: another thread reads it

    def enter(self, field: FormField, typed: Any, read: Callable[[], Changes]) -> None:
        """Write what was typed into a field: alone, or with refused values that it needs."""
        changes: Changes = {}
        try:
            if changes := read():
                self._write_with_others(field.keys, changes)
        except FairfightError as error:
            self.refuse(field, typed, error, changes)
        else:
            self.discard([field.keys])
            self.try_again()

    def _write_with_others(self, keys: Keys, changes: Changes) -> None:
        others = [at for at, each in self.refused.items() if at != keys and each.changes]
        groups = [others, [], *([at] for at in others if others[1:])] if others else [[]]
        refusals = []
        for group in groups:
            theirs = {k: v for at in group for k, v in self.refused[at].changes.items()}
            try:
                self._write(theirs | changes)
            except FairfightError as error:
                refusals += [] if group else [error]
            else:
                return self.discard(group)
        raise refusals[0]

    def try_again(self) -> None:
        """Write each refused value that the scenario now takes, and note why the rest are not."""
        for keys, each in self.refused.items():
            try:
                if each.changes:
                    self._write(each.changes)
                    self.discard([keys])
            except FairfightError as error:
                self.refuse(each.field, each.typed, error, each.changes)

    def refuse(
        self, field: FormField, typed: Any, error: FairfightError, changes: Changes | None = None
    ) -> None:
        value = RefusedValue(field, typed, changes or {}, cause_of(error, field))
        self.refused = {**self.refused, field.keys: value}

    def discard(self, places: Iterable[Keys]) -> None:
        gone = set(places)
        self.refused = {keys: each for keys, each in self.refused.items() if keys not in gone}

    def discard_outdated(self, root: FormField) -> None:
        """Give up each value whose field has since been changed, or is gone."""
        self.discard(
            keys
            for keys, each in self.refused.items()
            if (field := root.find(keys)) is None or field.value != each.field.value
        )
