"""What the Forces and Rules tabs share: the scenario's fields, and the way to change them."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any

from nicegui import ui

from fairfight.engine.base.errors import FairfightError, InputError
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.forms.additions import Changes
from fairfight.engine.scenario.forms.fields import FormField, describe
from fairfight.engine.scenario.scenario import Scenario, clauses_in_full
from fairfight.workbench.editor import Editor, tell
from fairfight.workbench.forms.pending import PendingValues
from fairfight.workbench.forms.views import FieldView
from fairfight.workbench.forms.words import cause_of, full_label, in_words

_FAULTY = "The text has a mistake. Mend it in the Text tab first."
_OVERTAKEN = "This was just changed somewhere else, so your change was not made."


class Form:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.pending = PendingValues(self.write)
        self.root: FormField | None = None
        self.just_added: Keys = ()
        self._scenario: Scenario | None = None
        self._stats: set[Keys] | None = None
        self._shown: object = None
        self._listeners: list[Callable[[], None]] = []
        self._turn = asyncio.Lock()  # each change starts from the fields that the last one left
        self._client = ui.context.client
        ui.on("retrace", lambda event: self._retrace(forward=bool(event.args)))
        editor.on_change(self.refresh)
        self.refresh()

    @property
    def scenario(self) -> Scenario:
        assert self._scenario is not None
        return self._scenario

    def is_stat(self, field: FormField) -> bool:
        """Whether the ruleset says that this number bears on the battle."""
        if self._stats is None:
            self._stats = {tuple(stat.path) for stat in self.scenario.battle.stats()}
        return field.keys in self._stats

    def is_needed(self, field: FormField) -> bool:
        """Whether a house rule does nothing until some unit or side is given this."""
        clauses = clauses_in_full(self.scenario).values()
        return any(field.key in (clause.get("needs") or ()) for clause in clauses)

    def follow(self, show: Callable[[], None]) -> None:
        """Call this now, and whenever there is something new to show."""
        self._listeners.append(show)
        show()

    def refresh(self) -> None:
        now = self.editor.now
        if now.scenario and now.scenario is not self._scenario:
            self._scenario, self._stats = now.scenario, None
            self.root = describe(now.scenario, now.texts)
            self.pending.discard_outdated(self.root)
        refused = self.pending.refused
        for keys in {*self.editor.refused, *refused}:
            each = refused.get(keys)
            self.editor.refuse(keys, f"{full_label(each.field)}: {each.cause}" if each else None)
        if self._shown != (state := (now.number, refused)):
            self._shown = state
            for show in self._listeners:
                show()

    def typed_in(self, field: FormField, otherwise: Any) -> Any:
        """What a field shows: its refused value, if it has one."""
        refused = self.pending.refused.get(field.keys)
        return refused.typed if refused else otherwise

    def cause_at(self, field: FormField, *, or_under: bool = True) -> str:
        """What is wrong with a field's value, in the form or in the text; "" if nothing is."""
        if refused := self.pending.refused.get(field.keys):
            return refused.cause
        depth = len(field.keys) if or_under else None
        faults = (each for each in self.editor.now.faults if each.keys[:depth] == field.keys)
        return "\n".join(in_words(fault.message) for fault in faults)

    def write(self, changes: Changes) -> None:
        self.editor.draft.set(dict(changes.items()))

    def write_first(self, ways: Iterable[Changes]) -> None:
        """Make the first of some changes that is accepted, or else raise the first refusal."""
        refusals = []
        for changes in ways:
            try:
                self.write(changes)
            except FairfightError as error:
                refusals.append(error)
            else:
                return self.pending.try_again()
        if refusals:
            raise refusals[0]
        return None

    async def change(self, view: FieldView, work: Callable[[FormField], object]) -> bool:
        """Do something to a view's field, off the event loop. If it is refused, say why."""
        async with self._turn:
            # The view may have been folded away while this waited for its turn.
            field = self._find(view.field.keys) if view.is_deleted else view.field
            return field is not None and await self._change(field, work)

    async def change_at(self, keys: Keys, work: Callable[[FormField], object]) -> None:
        """As `change`, for the field at some keys if there is one."""
        async with self._turn:
            if field := self._find(keys):
                await self._change(field, work)

    def _find(self, keys: Keys) -> FormField | None:
        return self.root and self.root.find(keys)

    async def _change(self, field: FormField, work: Callable[[FormField], object]) -> bool:
        known = self.editor.now.notices

        def unless_outdated() -> None:
            self.editor.draft.refresh()
            now = self.editor.now
            if now.faults or now.scenario is None:
                raise InputError(_FAULTY)
            if now.scenario is not self._scenario:
                fresh = describe(now.scenario, now.texts).find(field.keys)
            elif (fresh := self._find(field.keys)) is None and not field.is_written:
                fresh = field  # a ready clause that the scenario lacks
            if fresh is None or fresh.value != field.value:
                raise InputError(_OVERTAKEN)
            work(fresh)

        refusal = await self.editor.change(unless_outdated)
        if not self._client.is_deleted:
            with self._client:
                self.refresh()
                if refusal:
                    tell(cause_of(refusal, field))
                for notice in self.editor.now.notices:
                    if notice not in known:
                        ui.notify(in_words(notice), multi_line=True, timeout=10_000)
        self.just_added = ()
        return refusal is None

    async def _retrace(self, *, forward: bool) -> None:
        async with self._turn:
            draft = self.editor.draft
            await self.editor.change_or_tell(draft.redo if forward else draft.undo)

    def discard(self, keys: Keys) -> None:
        """Give up a refused value."""
        self.pending.discard([keys])
        self.refresh()
