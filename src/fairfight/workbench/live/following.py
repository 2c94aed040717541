"""Keeps an answer up with the draft: rough at once, then sharper, and never an older one."""

import asyncio
from functools import partial

from nicegui import Event, background_tasks, ui

from fairfight.analysis.document.blocks import Block
from fairfight.analysis.search.baseline import what_changed
from fairfight.engine.base.errors import FairfightError
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench.editor import Editor
from fairfight.workbench.playing import Played, play, stages

_PAUSE = 0.25  # seconds before sharpening, in which the next edit often comes


class LiveAnswer:
    """The latest answer, and how it stands to the draft. `changed` is emitted for either."""

    def __init__(self, editor: Editor) -> None:
        self.played: Played | None = None
        self.against_baseline: list[Block] = []
        self.failure = ""  # why the scenario, though sound, could not be played
        self.progress: float | None = None  # of the play under way, if there is one
        self.changed: Event[[]] = Event()
        self._editor = editor
        self._scenario: Scenario | None = None  # the one being answered
        self._seen: Scenario | None = None  # the draft's, which may be a copy of that
        self._baseline: Scenario | None = None
        self._task: asyncio.Task[None] | None = None
        self._client = ui.context.client
        editor.on_change(self._follow)
        editor.refusals_changed.subscribe(self.changed.emit)
        self._client.on_delete(self._cancel)
        self._follow()

    @property
    def behind(self) -> bool:
        """Whether the answer is for some scenario other than the last sound one."""
        return not self.played or self.played.scenario is not self._scenario

    @property
    def mistake(self) -> str:
        """What the user must mend before the answer is for what they see, if anything."""
        faults = (fault.message for fault in self._editor.now.faults)
        return next(iter([*faults, *self._editor.refused.values(), self.failure]))

    def mark(self, element: ui.element) -> None:
        """Hide an element that shows the answer if there is none, and dim it if that is old."""
        element.visible = self.played is not None
        for name, so in ("out-of-date", self.mistake), ("behind", self.behind):
            element.classes(name) if so else element.classes(remove=name)

    async def pin(self, played: Played | None) -> None:
        """Set later answers, in every tab, against this one; with None, against nothing."""
        self._editor.shared.pinned = played
        scenario = played.scenario if played else None
        await self._editor.change(partial(self._editor.draft.pin, scenario))

    def stop(self) -> None:
        """Leave the answer as it is, until the next edit or `start`."""
        self._cancel()
        self.progress = None
        self.changed.emit()

    def start(self) -> None:
        self._cancel()
        if scenario := self._scenario:
            self.failure, self.progress = "", 0.0
            self._task = background_tasks.create(self._sharpen(scenario), context=self._client)
        self.changed.emit()

    def _follow(self) -> None:
        latest, baseline = self._editor.now.scenario, self._editor.baseline
        edited = latest is not self._seen and latest != self._scenario  # not just its comments
        self._seen = latest
        if edited or baseline is not self._baseline:
            self._scenario, self._baseline = latest if edited else self._scenario, baseline
            self.start()
        else:
            self.changed.emit()

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()

    async def _sharpen(self, scenario: Scenario) -> None:
        shared, played = self._editor.shared, self.played
        try:
            if not played or played.scenario is not scenario:
                played = await self._play(scenario, stages(scenario)[0])
            await self._show(played)
            await asyncio.sleep(_PAUSE)
            while True:
                baseline, trials = self._baseline, played.next_trials()
                older = self._baseline_trials()
                if baseline and older and (not trials or older < trials):  # keep the two in step
                    same = baseline is scenario
                    shared.pinned = played if same else await self._play(baseline, older)
                elif trials:
                    played = await self._play(scenario, trials)
                else:
                    break
                await self._show(played)
        except FairfightError as error:
            self.failure = str(error)
        except Exception:
            self.failure = "fairfight could not play this battle."
            raise
        finally:
            if self._task is asyncio.current_task():
                self.progress = None
                self.changed.emit()

    def _pinned(self) -> Played | None:
        """The answer to the baseline. There is none just after a restart."""
        pinned = self._editor.shared.pinned
        return pinned if pinned and pinned.scenario is self._baseline else None

    def _baseline_trials(self) -> int | None:
        if pinned := self._pinned():
            return pinned.next_trials()
        return stages(self._baseline)[0] if self._baseline else None

    async def _play(self, scenario: Scenario, trials: int) -> Played:
        def advance(done: int, total: int) -> None:
            self.progress = done / total
            self.changed.emit()

        telling = await self._editor.workers.run(play, scenario, trials, progress=advance)
        return Played(scenario, telling)

    async def _show(self, played: Played) -> None:
        blocks: list[Block] = []
        if pinned := self._pinned():
            pair = pinned.scenario, pinned.result, played.scenario, played.result
            blocks = await asyncio.to_thread(what_changed, *pair)
        self.played, self.against_baseline, self.progress = played, blocks, 0.0
        self.changed.emit()
