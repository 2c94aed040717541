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
    _Measure("The average number of rounds", "rounds", "", 2, 5),
    _Measure("A side's average losses", "losses", "%", 0, 30, of_a_side=True),
    _Measure("Fights left undecided", "undecided", "%", None, 1),
    _Measure("The jump for one more member", "largest_cliff", "%", None, 15, of_a_side=True),
    _Measure("The audit's largest flaw", "flaws", "%", None, 20),
)


class Targets(Input):
    """Gives the scenario's targets, and the new one if its boxes are showing."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._kept: list[Any] = []
        with self.classes("wide"):
            self._list = ui.element().classes("ask-targets")
            self._add = ui.button("Add a target", icon="add", on_click=partial(self._open, True))
            self._add.props("flat dense")
            with ui.element().classes("ask-row ask-new-target") as self._new:
                words = {place: each.words for place, each in enumerate(_MEASURES)}
                self._what = ui.select(words, label="New target", value=0).props(FIELD)
                self._side = Side(editor)
                self._low = ui.number("At least").props(FIELD)
                self._high = ui.number("At most").props(FIELD)
                with ui.element().classes("ask-row"):
                    keep = ui.button("Keep this target", icon="flag", on_click=self._keep)
                    self._drop = ui.button("Leave it out", on_click=partial(self._open, False))
                    keep.props("flat dense")
                    self._drop.props("flat dense")
        self._adding = False
        self._what.on_value_change(self._suit)
        self._suit()
        self._show_new()

    async def follow(self, scenario: Scenario) -> None:
        await self._side.follow(scenario)
        told = await self.editor.workers.run(menus.target_words, scenario)
        self._kept = scenario.to_dict().get("targets") or []
        with self._list.clear():
            if not told:
                ui.label("The scenario has no targets yet, so the one below is tried.")
            for place, words in enumerate(told):
                with ui.element().classes("ask-target"):
                    ui.icon("flag")
                    ui.label(visible(words))
                    remove = look.icon_button("close", f"Remove the target {visible(words)}")
                    remove.on_click(partial(self._remove, scenario, place))
        self._show_new()

    def read(self) -> list[Any]:
        return [*self._kept, self._filled_in()] if self._new.visible else self._kept

    def _open(self, adding: bool) -> None:
        self._adding = adding
        self._show_new()
        look.focus(self._new, "[role=combobox]") if adding else look.focus(self._add)

    def _show_new(self) -> None:
        self._new.visible = self._adding or not self._kept
        self._add.visible, self._drop.visible = not self._new.visible, bool(self._kept)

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
            if target not in kept:
                draft.set({("targets",): [*kept, target]})

        if await self.editor.change_or_tell(add):
            self._kept = [*self._kept, target] if target not in self._kept else self._kept
            self._open(False)

    async def _remove(self, shown: Scenario, place: int) -> None:
        draft = self.editor.draft

        def remove() -> None:
            # After a double click, or an edit in another tab, that place holds another target.
            if draft.now.scenario and draft.now.scenario.targets == shown.targets:
                kept = [t for n, t in enumerate(shown.to_dict()["targets"]) if n != place]
                draft.set({("targets",): kept or None})

        look.focus(self, "button:not(.ask-target *, .hidden, .hidden *)")
        await self.editor.change_or_tell(remove)
