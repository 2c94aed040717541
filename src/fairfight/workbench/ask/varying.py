"""The input that says what to vary: a menu in words, then a range or some choices."""

from nicegui import ui

from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench import look
from fairfight.workbench.ask import menus
from fairfight.workbench.ask.calls import Varied
from fairfight.workbench.ask.inputs import FIELD, Input
from fairfight.workbench.editor import Editor


class Varying(Input):
    """One thing to vary, or up to `most`."""

    def __init__(self, editor: Editor, most: int = 1) -> None:
        super().__init__(editor)
        self._most = most
        self._offered: dict[Keys, str] = {}
        self._scenario: Scenario | None = None
        self._rows: list[_Row] = []
        with self.classes("wide"):
            self._list = ui.element().classes("ask-rows")
            self._add = ui.button("Also vary something else", icon="add", on_click=self._another)
            self._add.props("flat dense")
        self._new_row()

    async def follow(self, scenario: Scenario) -> None:
        self._offered = await self.editor.workers.run(menus.variables, scenario)
        self._scenario = scenario
        for row in [*self._rows]:
            await self._fill(row)

    def read(self) -> list[Varied]:
        return [row.read() for row in self._rows]

    def _new_row(self) -> "_Row":
        with self._list:
            row = _Row(self.editor)
            with row.top:
                if self._rows:
                    look.icon_button("close", "Do not vary this").on_click(lambda: self._drop(row))
        self._rows.append(row)
        self._add.visible = len(self._rows) < self._most
        return row

    async def _another(self) -> None:
        await self._fill(self._new_row())

    async def _fill(self, row: "_Row") -> None:
        """A row that has nothing yet gets the like of the first row's choice, or else anything."""
        taken = [each.keys for each in self._rows if each is not row and each.keys]
        free = [keys for keys in self._offered if keys not in taken]
        free.sort(key=lambda keys: bool(taken) and keys[-1] != taken[0][-1])
        if self._scenario:
            await row.follow(self._scenario, self._offered, next(iter(free), None))

    def _drop(self, row: "_Row") -> None:
        self._rows.remove(row)
        row.delete()
        self._add.visible = True


class _Row(ui.element):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._scenario: Scenario | None = None
        self._offered: list[Keys] = []
        self._usual: menus.Variable | None = None  # what the boxes were filled in from
        with self.classes("ask-row"):
            with ui.element().classes("ask-row-top") as self.top:
                self._what = ui.select({}, label="What to vary", with_input=True).props(FIELD)
                self._what.on("update:model-value", self._suit, [])
            with ui.element().classes("ask-row-range") as self._range:
                self._from, self._to = ui.input("From").props(FIELD), ui.input("To").props(FIELD)
                self._step = ui.input("Step", placeholder="usual").props(FIELD)
            self._choices = ui.select({}, label="Values to try", multiple=True)
            self._choices.props(f"{FIELD} use-chips").visible = False

    @property
    def keys(self) -> Keys | None:
        return None if self._what.value is None else self._offered[self._what.value]

    async def follow(
        self, scenario: Scenario, offered: dict[Keys, str], usual: Keys | None
    ) -> None:
        keys = self.keys if self.keys in offered else usual
        self._scenario, self._offered = scenario, list(offered)
        place = None if keys is None else self._offered.index(keys)
        self._what.set_options(dict(enumerate(offered.values())), value=place)
        await self._suit()

    def read(self) -> Varied:
        if (keys := self.keys) is None:
            raise InputError("Choose something to vary.")
        if not self._usual or self._usual.keys != keys or not self._is_changed():
            return Varied(keys, None)
        if not self._usual.ranged:
            if not self._choices.value:
                raise InputError("Choose at least one value to try.")
            return Varied(
                keys, [self._usual.values[place] for place in sorted(self._choices.value)]
            )
        first, last, step = self._boxes()
        if not (first and last):
            raise InputError("Fill in both From and To.")
        return Varied(keys, f"{first}..{last}" + f" step {step}" * bool(step))

    async def _suit(self) -> None:
        """Fill in the usual values, unless the user has given others for the same thing."""
        scenario, keys = self._scenario, self.keys
        if scenario is None or keys is None:
            return
        usual = await self._editor.workers.run(menus.variable, scenario, keys)
        if scenario is not self._scenario or keys != self.keys:
            return
        self._what.label = f"What to vary (now {wording.visible(usual.now)})"
        if self._usual and self._usual.keys == keys and self._is_changed():
            return
        self._usual = usual
        self._range.visible, self._choices.visible = usual.ranged, not usual.ranged
        self._from.value, self._to.value, self._step.value = _ends(usual)
        words = dict(enumerate(wording.visible(wording.setting(v)) for v in usual.values))
        self._choices.set_options(words, value=list(words))

    def _boxes(self) -> list[str]:
        return [(box.value or "").strip() for box in (self._from, self._to, self._step)]

    def _is_changed(self) -> bool:
        assert self._usual
        if self._usual.ranged:
            return self._boxes() != _ends(self._usual)
        return len(self._choices.value) != len(self._usual.values)


def _ends(usual: menus.Variable) -> list[str]:
    return [str(usual.values[0]), str(usual.values[-1]), ""]
