"""An answer's suggestions, as buttons that make the edit."""

from collections.abc import Sequence
from functools import partial

from nicegui import ui

from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.stats.wording import visible
from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench.answers import fold
from fairfight.workbench.editor import Editor
from fairfight.workbench.files.draft import Version

_MOST_SHOWN = 3  # more are folded away


def is_current(scenario: Scenario, now: Version) -> bool:
    """Whether a draft is this scenario, and has no mistake that makes it something else."""
    return not now.faults and (now.scenario is scenario or now.scenario == scenario)


class SuggestionList(ui.element):
    """The edits hold only for the scenario that was asked about, so they are made to no other."""

    def __init__(self, editor: Editor, asked: Scenario, suggestions: Sequence[Suggestion]) -> None:
        super().__init__()
        self._editor, self._asked = editor, asked
        self._buttons: list[ui.button] = []
        with self.classes("suggestions").props('role=group aria-label="Suggestions"'):
            ui.label("Try it with").classes("suggestions-title")
            for suggestion in suggestions[:_MOST_SHOWN]:
                self._button(suggestion)
            if rest := suggestions[_MOST_SHOWN:]:
                with fold(f"{len(rest)} more"):
                    for suggestion in rest:
                        self._button(suggestion)

    def enable(self, enabled: bool) -> None:
        for button in self._buttons:
            button.enabled = enabled

    def _button(self, suggestion: Suggestion) -> None:
        button = ui.button(on_click=partial(self._apply, suggestion), color=None)
        with button.props("flat align=left").classes("suggestion"):
            with ui.element().classes("suggestion-words"):
                ui.label(visible(suggestion.words))
                ui.label(visible(suggestion.effect)).classes("suggestion-effect")
            ui.label("Apply").classes("suggestion-apply")
        self._buttons.append(button)

    async def _apply(self, suggestion: Suggestion) -> None:
        draft = self._editor.draft

        def apply() -> None:
            if not is_current(self._asked, draft.now):
                raise InputError("The scenario has changed since this was suggested. Ask again.")
            draft.set(suggestion.changes)

        if await self._editor.change_or_tell(apply):
            ui.notify(f"Applied: {visible(suggestion.words)}. Undo takes it back.", multi_line=True)
