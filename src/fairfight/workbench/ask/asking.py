"""One question on the page: its form, the work of answering it, and its latest answer."""

import asyncio
from typing import Any, NamedTuple

from nicegui import Event, background_tasks, ui

from fairfight.engine.base.errors import FairfightError
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench import answers
from fairfight.workbench.ask.calls import Other, Reply, reply
from fairfight.workbench.ask.inputs import Hold
from fairfight.workbench.ask.questions import Question
from fairfight.workbench.ask.suggestions import SuggestionList, is_current
from fairfight.workbench.editor import Editor
from fairfight.workbench.share.bar import sharing_bar
from fairfight.workbench.work import Work

_SECONDS_TO_SETTLE = 0.3  # while the user types, the live answer has the cores to itself


class _Answered(NamedTuple):
    """A reply, the scenario that it is about, and the baseline if it rests on that too."""

    reply: Reply
    scenario: Scenario
    baseline: Scenario | None


class Asking(ui.element):
    def __init__(self, editor: Editor, question: Question) -> None:
        super().__init__()
        self.changed: Event[[]] = Event()
        self._editor, self._question = editor, question
        self._answered: _Answered | None = None
        self._suggestions: SuggestionList | None = None
        self._following: asyncio.Task[Scenario | None] | None = None
        self._followed: object = None  # the state of the draft that the form is for
        self._version = editor.now
        with self:
            with ui.element().classes("ask-form"):
                self._inputs = {name: make(editor) for name, make in question.inputs.items()}
            self._button = ui.button(question.button, on_click=self.ask).props("unelevated")
            self._work = Work(editor.workers)
            with ui.element().classes("ask-stale").props("role=status") as self._stale:
                self._why_stale = ui.label()
                self._again = ui.button("Ask again", icon="refresh", on_click=self.ask)
                self._again.props("flat dense")
            self._shown = ui.element().classes("ask-answer")
        self._hold = next((i for i in self._inputs.values() if isinstance(i, Hold)), None)
        if self._hold:
            self._hold.select.on("update:model-value", lambda: self.follow(), [])
        self._work.changed.subscribe(self._mark)
        editor.on_change(self._mark)
        self._mark()

    @property
    def summary(self) -> str:
        """Where the question stands, for the list of them."""
        if self._work.running:
            return "Working…"
        if self._answered is None:
            return ""
        return "Out of date: " * self._stale.visible + self._answered.reply.answer.verdict

    def follow(self, *, settle: bool = False) -> "asyncio.Task[Scenario | None]":
        """The task that brings the form up to date, and gives the scenario to ask about."""
        editor, now = self._editor, self._editor.now
        held = self._hold and self._hold.chosen and self._hold.select.value
        state = now.number, editor.draft.file, editor.draft.named, id(editor.baseline), held
        if state != self._followed or self._following is None:
            if self._following:
                self._following.cancel()
            self._followed, self._version = state, now
            self._following = background_tasks.create(self._follow(now.scenario, settle))
        return self._following

    async def _follow(self, scenario: Scenario | None, settle: bool) -> Scenario | None:
        await asyncio.sleep(_SECONDS_TO_SETTLE * settle)
        if scenario:
            scenario = await self._hold.held(scenario) if self._hold else scenario
            for each in self._inputs.values():
                await each.follow(scenario)
        return scenario

    async def ask(self) -> None:
        while not (following := self.follow()).done():
            await asyncio.wait([following])
        now = self._version
        try:
            scenario = following.result()
            if scenario is None or now.scenario is None or now.faults:
                raise FairfightError("The scenario has a mistake in it. Mend that, then ask.")
            values = {name: i.read() for name, i in self._inputs.items() if i is not self._hold}
        except FairfightError as error:
            self._followed = None
            self._work.refuse(str(error))
            return
        call = self._question.call
        if found := await self._work.run("Working…", reply, call, scenario, values, progress=True):
            self._show(_Answered(found, now.scenario, _baseline_in(values)))

    def _show(self, answered: _Answered) -> None:
        self._answered, self._suggestions = answered, None
        answer, suggestions = answered.reply
        verdict, *rest = answer.document()
        with self._shown.clear():
            answers.show([verdict])
            if suggestions:
                self._suggestions = SuggestionList(self._editor, answered.scenario, suggestions)
            sharing_bar(self._editor, lambda: answer, self._question.name)
            answers.show(rest)
        self._mark()

    def _mark(self) -> None:
        """Say so if the answer is about something that has since changed."""
        answered, editor, why = self._answered, self._editor, ""
        if answered and not is_current(answered.scenario, editor.now):
            why = "This answer is about an older version of the scenario."
        if self._suggestions:
            self._suggestions.enable(not why)
        if answered and answered.baseline and answered.baseline != editor.baseline:
            why = why or "This answer is about an earlier baseline."
        self._why_stale.text, self._stale.visible = why, bool(why)
        self._again.visible = not self._work.running
        self._shown.classes(**{"add" if why or self._work.running else "remove": "older"})
        self.changed.emit()


def _baseline_in(values: dict[str, Any]) -> Scenario | None:
    others = (value.scenario for value in values.values() if isinstance(value, Other))
    return next((other for other in others if isinstance(other, Scenario)), None)
