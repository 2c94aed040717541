"""The list of questions, and whichever one is open. Each keeps its answer when it is left."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from fairfight.analysis.stats.wording import visible
from fairfight.workbench import look
from fairfight.workbench.ask.asking import Asking
from fairfight.workbench.ask.dice import DiceCalculator
from fairfight.workbench.ask.questions import QUESTIONS, Question
from fairfight.workbench.editor import Editor
from fairfight.workbench.live.chances import ChancesBar
from fairfight.workbench.live.following import LiveAnswer


def ask_tab(editor: Editor, live: LiveAnswer) -> None:
    """Build the tab in the current slot, under the chances, which show what a suggestion did."""
    with ui.element().classes("ask-chances"):
        ChancesBar(live)
    _Tab(editor)


class _Tab(ui.element):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._pages: dict[str, ui.element] = {}
        self._askings: dict[str, Asking] = {}
        self._open = ""
        with self.classes("ask"), ui.element().classes("ask-cards") as self._cards:
            for question in QUESTIONS:
                build = partial(self._ask, question)
                self._card(question.icon, question.title, question.about, build, ".ask-back")
            about = "Exact chances for any dice, as you type them."
            self._card("casino", "What are the odds of a roll?", about, self._dice, "input")
        editor.on_change(self._follow)

    def _card(
        self, icon: str, title: str, about: str, build: Callable[[ui.label], None], first: str
    ) -> None:
        """`first` selects what has the keyboard when its page opens."""
        with ui.element("button").classes("ask-card").props("type=button") as card:
            ui.icon(icon)
            ui.label(title).classes("ask-card-title")
            ui.label(about).classes("ask-card-about")
            summary = ui.label().classes("ask-card-summary")

        def enter() -> None:
            if title not in self._pages:
                with self, ui.element().classes("ask-page") as self._pages[title]:
                    back = ui.button("All questions", icon="arrow_back", on_click=leave)
                    back.props("flat dense").classes("ask-back")
                    ui.label(title).classes("ask-title").props("role=heading aria-level=2")
                    ui.label(about).classes("ask-about")
                    build(summary)
            self._switch(title, focus=self._pages[title], inner=first)

        def leave() -> None:
            self._switch("", focus=card)

        card.on("click", enter, [])

    def _ask(self, question: Question, summary: ui.label) -> None:
        self._askings[question.title] = asking = Asking(self._editor, question)
        asking.changed.subscribe(lambda: summary.set_text(visible(asking.summary)))

    def _dice(self, summary: ui.label) -> None:
        DiceCalculator(self._editor.workers)

    def _switch(self, title: str, focus: ui.element, inner: str = "") -> None:
        if left := self._askings.get(self._open):
            left.leave()
        self._open, self._cards.visible = title, not title
        for name, page in self._pages.items():
            page.visible = name == title
        if entered := self._askings.get(title):
            entered.enter()
        look.focus(focus, inner)

    def _follow(self) -> None:
        if asking := self._askings.get(self._open):
            asking.follow(settle=True)
