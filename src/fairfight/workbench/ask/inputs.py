"""The plain inputs of a question's form."""

import asyncio
import secrets
from collections.abc import Mapping
from typing import Any

from nicegui import ui

from fairfight.analysis.stats.wording import visible
from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.keys import FairStudy
from fairfight.engine.scenario.scenario import Scenario, held_side, side_index
from fairfight.workbench.ask.calls import QUICK_TRIALS, SLOW_TRIALS, Care, Other
from fairfight.workbench.editor import Editor
from fairfight.workbench.files.listing import rosters_in, scenarios_in

FIELD = "outlined dense stack-label"


class Input(ui.element):
    """Gives one argument of a question."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self.classes("ask-input")

    async def follow(self, scenario: Scenario) -> None:
        """Offer what suits the scenario as it now is, keeping the user's choice if that can be."""

    def read(self) -> Any:
        """The argument. Raises InputError if what is filled in will not do."""
        raise NotImplementedError


class Menu(Input):
    """One of some options. Until the user chooses, it is whichever is usual."""

    def __init__(self, editor: Editor, label: str) -> None:
        super().__init__(editor)
        self.chosen = False
        with self:
            self.select = ui.select({}, label=label).props(FIELD)
        self.select.on("update:model-value", lambda: setattr(self, "chosen", True), [])

    def offer(self, options: Mapping[Any, str], usual: object = None) -> None:
        kept = self.select.value if self.chosen else usual
        value = kept if kept in options else next(iter(options), None)
        self.select.set_options({k: visible(words) for k, words in options.items()}, value=value)

    def read(self) -> Any:
        return self.select.value or None


class Trials(Menu):
    """How much care a study takes. A battle that is cheap to solve is exact whichever it is."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Trials of each battle")
        options: dict[Care, str] = {
            "quick": f"quick: up to {QUICK_TRIALS:,}",
            "usual": "sharp: as in the report",
            "slow": f"slow: {SLOW_TRIALS:,}",
            "exact": "none: solve it exactly",
        }
        self.offer(options)


class Side(Menu):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Side")

    async def follow(self, scenario: Scenario) -> None:
        self.offer({name: name for name in scenario.side_names}, self._usual(scenario))

    def _usual(self, scenario: Scenario) -> str | None:
        return None


class FairSide(Side):
    """Starts as the side that the scenario's own `fair` study is about."""

    def _usual(self, scenario: Scenario) -> str | None:
        return scenario.side_names[side_index(scenario, _fair_study(scenario).side)]


class Hold(Menu):
    """The side to leave as it is. It changes the scenario that the other inputs are given."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Leave unchanged")

    async def held(self, scenario: Scenario) -> Scenario:
        names, side = scenario.side_names, held_side(scenario)
        own = None if side is None else names[side]
        self.offer({"": "neither side"} | {name: name for name in names}, own)
        if self.read() == own:
            return scenario
        return await asyncio.to_thread(scenario.set, {("hold",): self.read()})


class Roster(Menu):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Units to price")

    async def follow(self, scenario: Scenario) -> None:
        files = await asyncio.to_thread(rosters_in, self.editor.draft.folder)
        self.offer({"": "this scenario's units"} | {file: f"the roster {file}" for file in files})


class Against(Menu):
    """An earlier version of the scenario, if there is one, or else another scenario."""

    BASELINE = "/baseline"  # no file's name starts like this

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Compare with")

    async def follow(self, scenario: Scenario) -> None:
        draft = self.editor.draft
        listed, _ = await asyncio.to_thread(scenarios_in, draft.folder)
        others = {s.file: f"{s.name} ({s.file})" for s in listed if s.file != draft.file}
        self.offer(self._earlier() | others or {"": "nothing yet: pin a baseline, or save"})

    def _earlier(self) -> dict[str, str]:
        draft = self.editor.draft
        pinned = {self.BASELINE: "the pinned baseline"} if self.editor.baseline else {}
        return pinned | ({draft.file: "the saved file"} if draft.named else {})

    def read(self) -> Other | None:
        chosen = super().read()
        scenario = self.editor.baseline if chosen == self.BASELINE else chosen
        return Other(scenario, chosen in self._earlier()) if scenario else None


class AuditOf(Against):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.select.label = "Look at"

    async def follow(self, scenario: Scenario) -> None:
        edits = {key: f"my edit, against {words}" for key, words in self._earlier().items()}
        self.offer({"": "the rules as they stand"} | edits)


class WinRate(Input):
    """Starts as the win rate that the scenario's own `fair` study wants."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        with self:
            self._low = ui.number("Should win at least", suffix="%").props(FIELD)
            self._high = ui.number("and at most", suffix="%").props(FIELD)
        self._usual: list[float | None] = [None, None]
        self._fill(editor.now.scenario)

    async def follow(self, scenario: Scenario) -> None:
        self._fill(scenario)

    def read(self) -> str:
        return bounds(self._low.value, self._high.value, "%")

    def _fill(self, scenario: Scenario | None) -> None:
        if [self._low.value, self._high.value] == self._usual:
            wanted = _fair_study(scenario).target
            self._usual = [end and round(100 * end, 8) for end in (wanted.low, wanted.high)]
            self._low.value, self._high.value = self._usual


class Budget(Input):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        with self:
            self._points = ui.number("Points a side", placeholder="automatic").props(FIELD)

    def read(self) -> float | None:
        points: float | None = self._points.value
        return points


class NewSeed(Input):
    """Other dice each time."""

    def read(self) -> int:
        return secrets.randbelow(10**6)


def _fair_study(scenario: Scenario | None) -> FairStudy:
    return next(iter(scenario.studies.fair if scenario else ()), FairStudy())


def bounds(low: float | None, high: float | None, unit: str) -> str:
    """Two boxes, of which one may be empty, as a scenario writes a range."""
    ends = [end for end in (low, high) if end is not None]
    if not ends:
        raise InputError("Fill in the least that will do, or the most, or both.")
    if min(ends) < 0 or (unit == "%" and max(ends) > 100):
        raise InputError("A share runs from 0% to 100%." if unit else "That cannot be under 0.")
    if ends != sorted(ends):
        raise InputError(f"The least, {low:g}, is more than the most, {high:g}.")
    if ends[1:]:
        return f"{low:.10g}-{high:.10g}{unit}"
    return f"at {'least' if high is None else 'most'} {ends[0]:.10g}{unit}"
