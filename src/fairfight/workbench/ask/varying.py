"""The input that says what to vary: a menu in words, then a range or some choices."""

from nicegui import ui

from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.scenario import Scenario
from fairfight.engine.scenario.values import parse_value
from fairfight.workbench import look
from fairfight.workbench.ask import menus
from fairfight.workbench.ask.calls import Varied
from fairfight.workbench.ask.inputs import FIELD, Input
from fairfight.workbench.editor import Editor


class Varying(Input):
    """One thing to vary, or up to `most`. It starts as the scenario's own study of that kind."""

    def __init__(self, editor: Editor, study: menus.StudyKind, most: int = 1) -> None:
        super().__init__(editor)
        self._study, self._most = study, most
        self._offered: dict[Keys, str] = {}
        self._scenario: Scenario | None = None
        self._rows: list[_Row] = []
        with self.classes("wide"):
            self._list = ui.element().classes("ask-rows")
            self._add = ui.button("Also vary something else", icon="add", on_click=self._another)
            self._add.props("flat dense")
        self._new_row()

    async def follow(self, scenario: Scenario) -> None:
        offer = await self.editor.workers.run(menus.variables, scenario, self._study)
        if self._scenario is None:
            while len(self._rows) < min(offer.asked, self._most):
                self._new_row()
        self._scenario, self._offered = scenario, offer.words
        for row in [*self._rows]:
            await self._fill(row, list(self._offered))

    def read(self) -> list[Varied]:
        return [row.read() for row in self._rows]

    def _new_row(self) -> "_Row":
        with self._list:
            row = _Row(self.editor, self._study)
            with row.top:
                if self._rows:
                    look.icon_button("close", "Do not vary this").on_click(lambda: self._drop(row))
        self._rows.append(row)
        self._add.visible = len(self._rows) < self._most
        return row

    async def _another(self) -> None:
        """The new row starts as the like of the first, such as the other side's number."""
        stat, row = (self._rows[0].keys or ())[-1:], self._new_row()
        look.focus(row.top, "input")
        await self._fill(row, sorted(self._offered, key=lambda keys: keys[-1:] != stat))

    async def _fill(self, row: "_Row", preferred: list[Keys]) -> None:
        taken = [each.keys for each in self._rows if each is not row]
        if self._scenario:
            usual = next((keys for keys in preferred if keys not in taken), None)
            await row.follow(self._scenario, self._offered, usual)

    def _drop(self, row: "_Row") -> None:
        self._rows.remove(row)
        row.delete()
        self._add.visible = True
        look.focus(self._add)


class _Row(ui.element):
    def __init__(self, editor: Editor, study: menus.StudyKind) -> None:
        super().__init__()
        self._editor, self._study = editor, study
        self._scenario: Scenario | None = None
        self._offered: list[Keys] = []
        self._usual: menus.Variable | None = None  # what the boxes were filled in from
        with self.classes("ask-row"):
            with ui.element().classes("ask-row-top") as self.top:
                self._what = ui.select({}, label="What to vary", with_input=True).props(FIELD)
                self._what.on("update:model-value", self._suit, [])
            with ui.element().classes("ask-row-range") as self._range:
                self._boxes = [ui.input(name).props(FIELD) for name in ("From", "To", "Step")]
                self._boxes[-1].props("placeholder=usual")
            self._choices = ui.select(
                [], label="Values to try", multiple=True, new_value_mode="add-unique"
            )
            self._choices.props(f"{FIELD} use-chips").visible = False
        for box in self._boxes:
            box.disable()  # what was typed before the usual values came would be lost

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
        if not (usual := self._usual) or usual.keys != keys:
            return Varied(keys, None)
        if not self._is_changed(usual):
            return Varied(keys, usual.asked)
        if not usual.range:
            if not (chosen := self._choices.value):
                raise InputError("Choose at least one value to try.")
            known = [value for words, value in usual.values.items() if words in chosen]
            return Varied(keys, known + [parse_value(w) for w in chosen if w not in usual.values])
        first, last, step = self._typed()
        if not (first and last):
            raise InputError("Fill in both From and To.")
        return Varied(keys, f"{first}..{last}" + f" step {step}" * bool(step))

    async def _suit(self) -> None:
        """Fill in the usual values, unless the user has given others for the same thing."""
        scenario, keys = self._scenario, self.keys
        if scenario is None or keys is None:
            return
        usual = await self._editor.workers.run(menus.variable, scenario, keys, self._study)
        if scenario is not self._scenario or keys != self.keys:
            return
        self._what.label = f"What to vary (now {wording.visible(usual.now)})"
        if self._usual and self._usual.keys == keys and self._is_changed(self._usual):
            return
        self._usual = usual
        self._range.visible, self._choices.visible = bool(usual.range), not usual.range
        for box, text in zip(self._boxes, usual.range, strict=False):
            box.value, box.enabled = text, True
        self._choices.set_options(list(usual.values), value=list(usual.values))

    def _typed(self) -> list[str]:
        return [(box.value or "").strip() for box in self._boxes]

    def _is_changed(self, usual: menus.Variable) -> bool:
        if usual.range:
            return self._typed() != usual.range
        return set(self._choices.value) != set(usual.values)
