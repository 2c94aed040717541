"""What the panes of one browser tab share, and what all the tabs on one draft share."""

import asyncio
from collections.abc import Callable

from nicegui import Event, ui

from fairfight.engine.base.errors import FairfightError, InputError
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench.files.draft import Draft, Version
from fairfight.workbench.files.drafts import Drafts
from fairfight.workbench.playing import Played
from fairfight.workbench.workers import Workers


class SharedDraft:
    """A draft that some browser tabs have open."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.changed: Event[[]] = Event()
        self.turn = asyncio.Lock()  # changes are made one at a time, in the order asked
        self.pinned: Played | None = None  # the latest answer to a baseline


class Editor:
    """One browser tab's hold on a draft."""

    def __init__(self, shared: SharedDraft, drafts: Drafts, workers: Workers) -> None:
        self.shared, self.draft, self.drafts, self.workers = shared, shared.draft, drafts, workers
        self.refused: dict[Keys, str] = {}  # values in the forms that the scenario did not take
        self.refusals_changed: Event[[]] = Event()

    @property
    def now(self) -> Version:
        return self.draft.now

    @property
    def baseline(self) -> Scenario | None:
        """The scenario that was pinned, to set later ones against."""
        return self.draft.baseline

    def scenario_as_shown(self) -> Scenario:
        """The scenario to ask about or share. The last sound one must not stand in for it."""
        mistakes = [*(fault.message for fault in self.now.faults), *self.refused.values()]
        if mistakes or self.now.scenario is None:
            raise InputError("\n".join(["Mend the scenario's mistake first.", *mistakes[:1]]))
        return self.now.scenario

    def on_change(self, listener: Callable[[], object]) -> None:
        """Call this, in the current slot, after any tab changes the draft or its baseline."""
        self.shared.changed.subscribe(listener, expect_args=False)

    async def change(self, work: Callable[[], object]) -> FairfightError | None:
        """Do something to the draft, off the event loop. Returns its refusal, if any."""
        return await asyncio.shield(self._in_turn(work))

    async def change_or_tell(self, work: Callable[[], object]) -> bool:
        """Whether a change was made; if not, the user is told why."""
        client = ui.context.client  # the change may remove the button that asked for it
        if refusal := await self.change(work):
            with client:
                tell(str(refusal))
        return refusal is None

    def refuse(self, keys: Keys, message: str | None) -> None:
        """Note that a field holds a value that was refused or, with None, no longer does."""
        if self.refused.get(keys) != message:
            self.refused.pop(keys, None)
            self.refused |= {keys: message} if message else {}
            self.refusals_changed.emit()

    async def _in_turn(self, work: Callable[[], object]) -> FairfightError | None:
        async with self.shared.turn:
            before = await asyncio.to_thread(self._state)  # the first look reads the scenario
            try:
                await asyncio.to_thread(work)
            except FairfightError as refusal:
                return refusal
            finally:
                if self._state() != before:
                    self.shared.changed.emit()
        return None

    def _state(self) -> object:
        return self.now.number, self.draft.file, self.draft.unsaved, id(self.baseline)


def tell(problem: str) -> None:
    """Show a problem until the user has had time to read it."""
    ui.notify(problem, type="negative", multi_line=True, close_button=True, timeout=12_000)
