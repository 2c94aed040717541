"""The dice calculator, which answers as the user types and needs no scenario."""

from functools import partial

from nicegui import background_tasks, ui

from fairfight.analysis.answers.answer import Answer
from fairfight.analysis.document.blocks import Fold, Table
from fairfight.workbench import answers
from fairfight.workbench.ask.calls import odds
from fairfight.workbench.ask.inputs import FIELD
from fairfight.workbench.dialogs import dialog
from fairfight.workbench.share.bar import SharingBar
from fairfight.workbench.work import Work
from fairfight.workbench.workers import Workers

EXAMPLES = {
    "4D+2 vs 15": "D6 System dice, with a wild die, against a difficulty",
    "4D vs 3D": "One roll against another",
    "d20+5 vs 15": "Plain dice against a number to reach",
    "2d20kh1": "Keep the highest: advantage. kl keeps the lowest; dh and dl drop.",
    "3d6!": "A top face adds another die",
    "count(8d6 >= 5)": "How many of the dice show 5 or more",
    "4dF+2 vs 3": "Fate dice. d% is percentile, and d{0,0,1,2} has the faces that you list.",
    "YYGG vs PPPS": "Narrative dice: Yellow, Green and Blue against Purple, Red and Setback",
}
_WILD_DIE = {"explode": "explodes on 6", "explode_drop": "also drops on 1", "none": "none"}


def dice_button(workers: Workers) -> None:
    """A button that opens the calculator in a dialog, for a page that has no Ask tab."""

    def enter() -> None:
        with dialog("Dice odds", wide=True, close_button=True) as opened:
            opened.classes("dice-dialog")
            DiceCalculator(workers)

    ui.button("Dice odds", icon="casino", on_click=enter).props("outline")


class DiceCalculator(ui.element):
    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self._workers = workers
        self._answer: Answer | None = None
        with self.classes("dice"):
            with ui.element().classes("dice-roll"):
                self._roll = ui.input("Roll", value=next(iter(EXAMPLES)), on_change=self._work_out)
                self._roll.props(f"{FIELD} autofocus debounce=120")
                self._roll.props("autocapitalize=off autocomplete=off spellcheck=false")
                self._wild_die = ui.select(_WILD_DIE, label="Wild die", value="explode")
                self._wild_die.props(FIELD).on_value_change(self._work_out)
            with ui.element().classes("dice-examples").props('role=group aria-label="Examples"'):
                for example in EXAMPLES:
                    ui.button(example, on_click=partial(self._try, example)).props("flat dense")
            meanings = Table(["write", "for"], [*map(list, EXAMPLES.items())])
            answers.show([Fold("How to write a roll", [meanings])]).classes("dice-help")
            self._work = Work()
            with ui.element().classes("ask-answer") as self._shown:
                self._verdict = answers.show().props("role=status")
                SharingBar(workers, lambda: self._answer, lambda: "odds")
                self._details = answers.show()
        self._shown.visible = False
        background_tasks.create(self._work_out())

    def _try(self, example: str) -> None:
        self._roll.value = example

    async def _work_out(self) -> None:
        self._shown.classes("older")
        if not (roll := (self._roll.value or "").strip()):
            self._work.refuse("")
            return
        counting = self._workers.run(odds, roll, self._wild_die.value)
        if found := await self._work.run("Counting the ways…", counting):
            self._answer, self._wild_die.visible = found
            verdict, *rest = found.answer.document()
            self._verdict.show([verdict])
            self._details.show(rest)
            self._shown.classes(remove="older").visible = True
