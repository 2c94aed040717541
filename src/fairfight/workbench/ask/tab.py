"""The list of questions, and whichever one is open. Each keeps its answer when it is left."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from fairfight.analysis.stats.wording import visible
from fairfight.workbench.ask.asking import Asking
from fairfight.workbench.ask.dice import dice_calculator
from fairfight.workbench.ask.questions import QUESTIONS, Question
from fairfight.workbench.editor import Editor


def ask_tab(editor: Editor) -> None:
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
                self._card(
                    question.icon, question.title, question.about, partial(self._ask, question)
                )
            about = "Exact chances for any dice, as you type them."
            self._card("casino", "What are the odds of a roll?", about, self._dice)
        editor.on_change(partial(self._follow, settle=True))

    def _card(self, icon: str, title: str, about: str, build: Callable[[ui.label], None]) -> None:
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
            self._switch(title, focus=next(iter(self._pages[title])))

        def leave() -> None:
            self._switch("", focus=card)

        card.on("click", enter, [])

    def _ask(self, question: Question, summary: ui.label) -> None:
        self._askings[question.title] = asking = Asking(self._editor, question)
        asking.changed.subscribe(lambda: summary.set_text(visible(asking.summary)))

    def _dice(self, summary: ui.label) -> None:
        dice_calculator(self._editor.workers)

    def _switch(self, title: str, focus: ui.element) -> None:
        self._open, self._cards.visible = title, not title
        for name, page in self._pages.items():
            page.visible = name == title
        self._follow()
        # The button that was pressed is now hidden, which would lose a keyboard's place.
        ui.run_javascript(f"setTimeout(() => getHtmlElement({focus.id})?.focus(), 50)")

    def _follow(self, *, settle: bool = False) -> None:
        if asking := self._askings.get(self._open):
            asking.follow(settle=settle)
