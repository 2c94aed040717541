"""The input that shows a scenario's targets, and adds to them from menus."""

from functools import partial
from typing import Any, NamedTuple

from nicegui import ui

from fairfight.analysis.stats.wording import visible
from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench import look
from fairfight.workbench.ask import menus
from fairfight.workbench.ask.inputs import FIELD, Input, Side, bounds
from fairfight.workbench.editor import Editor, tell


class _Measure(NamedTuple):
    """What a target can be about, with its usual ends. With no `low`, it only has a most."""

    words: str
    key: str
    unit: str
    low: int | None
    high: int
    of_a_side: bool = False


_MEASURES = (
    _Measure("A side's win rate", "wins", "%", 45, 55, of_a_side=True),
    _Measure("Rounds that the fight lasts", "rounds", "", 2, 5),
    _Measure("A side's losses", "losses", "%", 0, 30, of_a_side=True),
    _Measure("Fights left undecided", "undecided", "%", None, 1),
    _Measure("The jump for one more member", "largest_cliff", "%", None, 15, of_a_side=True),
    _Measure("The audit's largest flaw", "flaws", "%", None, 20),
)


class Targets(Input):
    """Gives no targets, which means the scenario's own, or if it has none the one filled in."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._has_some = False
        with self.classes("wide"):
            self._list = ui.element().classes("ask-targets")
            with ui.element().classes("ask-row ask-new-target"):
                words = {place: each.words for place, each in enumerate(_MEASURES)}
                self._what = ui.select(words, label="New target", value=0).props(FIELD)
                self._side = Side(editor)
                self._low = ui.number("At least").props(FIELD)
                self._high = ui.number("At most").props(FIELD)
                ui.button("Keep this target", icon="add", on_click=self._keep).props("flat dense")
        self._what.on_value_change(self._suit)
        self._suit()

    async def follow(self, scenario: Scenario) -> None:
        await self._side.follow(scenario)
        told = await self.editor.workers.run(menus.target_words, scenario)
        self._has_some = bool(told)
        with self._list.clear():
            if not told:
                ui.label("The scenario has no targets yet, so the one below is tried.")
            for place, words in enumerate(told):
                with ui.element().classes("ask-target"):
                    ui.icon("flag")
                    ui.label(visible(words))
                    remove = look.icon_button("close", f"Remove the target {visible(words)}")
                    remove.on_click(partial(self._remove, scenario, place))

    def read(self) -> list[dict[str, Any]]:
        return [] if self._has_some else [self._filled_in()]

    def _suit(self) -> None:
        measure = _MEASURES[self._what.value]
        self._side.visible, self._low.visible = measure.of_a_side, measure.low is not None
        self._low.value, self._high.value = measure.low or None, measure.high
        self._low.suffix = self._high.suffix = measure.unit

    def _filled_in(self) -> dict[str, Any]:
        measure = _MEASURES[self._what.value]
        wanted = bounds(self._low.value, self._high.value, measure.unit)
        if measure.key == "flaws":
            wanted = f"no flaw over {self._high.value:g} points"
        return ({"side": self._side.read()} if measure.of_a_side else {}) | {measure.key: wanted}

    async def _keep(self) -> None:
        try:
            target = self._filled_in()
        except InputError as error:
            tell(str(error))
            return
        draft = self.editor.draft

        def add() -> None:
            kept = draft.now.scenario.to_dict().get("targets", []) if draft.now.scenario else []
            draft.set({("targets",): [*kept, target]})

        await self.editor.change_or_tell(add)

    async def _remove(self, shown: Scenario, place: int) -> None:
        draft = self.editor.draft

        def remove() -> None:
            # After a double click, or an edit in another tab, that place holds another target.
            if draft.now.scenario and draft.now.scenario.targets == shown.targets:
                kept = [t for n, t in enumerate(shown.to_dict()["targets"]) if n != place]
                draft.set({("targets",): kept or None})

        await self.editor.change_or_tell(remove)
