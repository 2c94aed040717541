"""An answer's suggestions, as buttons that make the edit and take it back."""

from collections.abc import Sequence
from functools import partial

from nicegui import ui

from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.stats.wording import visible
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench.answers import fold
from fairfight.workbench.ask.trying import Trying
from fairfight.workbench.editor import Editor

_MOST_SHOWN = 3  # more are folded away
_DOUBLE_CLICK = 0.5  # seconds, in which a second click must not take the first one back


class SuggestionList(ui.element):
    def __init__(self, editor: Editor, asked: Scenario, suggestions: Sequence[Suggestion]) -> None:
        super().__init__()
        self._editor, self._trying = editor, Trying(editor.draft, asked)
        self._rows: list[tuple[Suggestion, ui.button, ui.label]] = []
        with self.classes("suggestions").props('role=group aria-label="Suggestions"'):
            ui.label("Try it with").classes("suggestions-title")
            for suggestion in suggestions[:_MOST_SHOWN]:
                self._row(suggestion)
            if rest := suggestions[_MOST_SHOWN:]:
                with fold(f"{len(rest)} more"):
                    for suggestion in rest:
                        self._row(suggestion)

    @property
    def applied(self) -> Suggestion | None:
        return self._trying.applied

    def follow(self) -> None:
        """Show what a click on each would do to the draft as it now is."""
        applied, possible = self.applied, self._trying.possible
        other = "Apply instead" if applied else "Apply" if possible else "Ask again first"
        for suggestion, button, action in self._rows:
            button.enabled = possible
            action.text = "Applied: take back" if suggestion is applied else other
            button.classes("applied") if suggestion is applied else button.classes(remove="applied")

    def _row(self, suggestion: Suggestion) -> None:
        button = ui.button(color=None).props("flat align=left").classes("suggestion")
        click = partial(self._click, suggestion)
        with button.on("click", click, [], throttle=_DOUBLE_CLICK, trailing_events=False):
            with ui.element().classes("suggestion-words"):
                ui.label(visible(suggestion.words))
                ui.label(visible(suggestion.effect)).classes("suggestion-effect")
            self._rows.append((suggestion, button, ui.label().classes("suggestion-action")))

    async def _click(self, suggestion: Suggestion) -> None:
        wanted = None if suggestion is self.applied else suggestion
        await self._editor.change_or_tell(partial(self._trying.switch_to, wanted))
