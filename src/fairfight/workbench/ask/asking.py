"""One question on the page: its form, the work of answering it, and its latest answer."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from nicegui import Event, background_tasks, ui

from fairfight.analysis.document.blocks import Block, Heading
from fairfight.analysis.document.charts import Chart
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench import answers
from fairfight.workbench.ask.calls import Other, Reply, reply
from fairfight.workbench.ask.inputs import Hold
from fairfight.workbench.ask.questions import Question
from fairfight.workbench.ask.suggestions import SuggestionList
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
        super().__init__("form")  # so that Enter in any box asks
        self.changed: Event[[]] = Event()
        self._editor, self._question = editor, question
        self._answered: _Answered | None = None
        self._suggestions: SuggestionList | None = None
        self._following: asyncio.Task[Scenario | None] | None = None
        self._followed: object = None  # the state of the draft that the form is for
        self._pressed = False  # whether the user has ever pressed the button
        with self.props("novalidate").on("submit.prevent", self._press, []):
            with ui.element().classes("ask-form"):
                self._inputs = {name: make(editor) for name, make in question.inputs.items()}
            with ui.element().classes("ask-actions") as self._actions:
                ui.button(question.button).props("unelevated type=submit")
                self._work = Work()
                self._outdated = ui.label().classes("ask-outdated").props("role=status")
            with ui.element().classes("ask-answer") as self._shown:
                self._verdict = answers.show().props("role=status")
                self._details = ui.element()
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
        return "Out of date: " * bool(self._outdated.text) + self._answered.reply.answer.verdict

    def enter(self) -> None:
        """Bring the form up to date. A question that needs no decisions is asked at once."""
        self.follow()
        if self._question.at_once and not (self._answered or self._pressed):
            background_tasks.create(self._ask(), context=self.client)

    def leave(self) -> None:
        """Work goes on out of sight only if the user asked for it."""
        if not self._pressed:
            self._work.cancel()

    def follow(self, *, settle: bool = False) -> "asyncio.Task[Scenario | None]":
        """The task that brings the form up to date, and gives the scenario to ask about."""
        editor, now = self._editor, self._editor.now
        held = self._hold and self._hold.chosen and self._hold.select.value
        state = now.number, editor.draft.file, editor.draft.named, id(editor.baseline), held
        if state != self._followed or self._following is None:
            if self._following:
                self._following.cancel()
            self._followed = state
            self._following = background_tasks.create(self._follow(now.scenario, settle))
        return self._following

    async def _follow(self, scenario: Scenario | None, settle: bool) -> Scenario | None:
        await asyncio.sleep(_SECONDS_TO_SETTLE * settle)
        if scenario:
            scenario = await self._hold.held(scenario) if self._hold else scenario
            for each in self._inputs.values():
                await each.follow(scenario)
        return scenario

    async def _press(self) -> None:
        self._pressed = True
        if await self._ask():  # on a phone, the form alone fills the screen
            verdict = f"getHtmlElement({self._verdict.id})"
            ui.run_javascript(f"setTimeout(() => {verdict}?.scrollIntoView({{block: 'nearest'}}))")

    async def _ask(self) -> bool:
        if answered := await self._work.run("Working…", self._answer()):
            self._show(answered)
        return answered is not None

    async def _answer(self) -> _Answered:
        editor = self._editor
        async with editor.shared.turn:  # the click may have left a box, whose edit comes first
            pass
        while not (following := self.follow()).done():
            await asyncio.wait([following])
        if following.exception():
            self._followed = None  # so that the next press tries again
        as_held, scenario = following.result(), editor.scenario_as_shown()
        values = {name: i.read() for name, i in self._inputs.items() if i is not self._hold}
        found = await editor.workers.run(
            reply, self._question.call, as_held, values, progress=self._work.progress
        )
        return _Answered(found, scenario, _baseline_in(values))

    def _show(self, answered: _Answered) -> None:
        self._answered, self._suggestions, question = answered, None, self._question
        answer, suggestions = answered.reply
        verdict, *rest = answer.document()
        self._verdict.show([verdict])
        place = 0 if question.seeks_an_edit else _after_the_findings(rest)
        with self._details.clear():
            if place:
                sharing_bar(self._editor, lambda: answer, question.name)
                answers.show(rest[:place])
            if suggestions:
                self._suggestions = SuggestionList(self._editor, answered.scenario, suggestions)
            if not place:
                sharing_bar(self._editor, lambda: answer, question.name)
            answers.show(rest[place:])
        self._mark()

    def _mark(self) -> None:
        """Say so if the answer is about something that has since changed."""
        if self._suggestions:
            self._suggestions.follow()
        why, running = self._why_outdated(), self._work.running
        self._outdated.text, self._outdated.visible = why, bool(why) and not running
        for element, name in (self._shown, "older"), (self._actions, "in-sight"):
            element.classes(name) if why or running else element.classes(remove=name)
        self.changed.emit()

    def _why_outdated(self) -> str:
        if (answered := self._answered) is None:
            return ""
        if self._suggestions and self._suggestions.applied:
            return "This answer is from before you applied its suggestion."
        if not self._editor.now.is_of(answered.scenario):
            return "This answer is about an older version of the scenario."
        if answered.baseline and answered.baseline != self._editor.baseline:
            return "This answer is about an earlier baseline."
        return ""


def _after_the_findings(blocks: Sequence[Block]) -> int:
    """The place after the first chart or, if that is sooner, before the first heading."""
    marks = (
        place + isinstance(block, Chart)
        for place, block in enumerate(blocks)
        if isinstance(block, Chart | Heading)
    )
    return next(marks, len(blocks) - 1)


def _baseline_in(values: dict[str, Any]) -> Scenario | None:
    others = (value.scenario for value in values.values() if isinstance(value, Other))
    return next((other for other in others if isinstance(other, Scenario)), None)
