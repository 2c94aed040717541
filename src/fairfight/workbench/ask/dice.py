"""The dice calculator, which answers as the user types and needs no scenario."""

from functools import partial

from nicegui import background_tasks, ui

from fairfight.analysis.answers.answer import Answer
from fairfight.workbench import answers
from fairfight.workbench.ask.calls import odds
from fairfight.workbench.ask.inputs import FIELD
from fairfight.workbench.dialogs import dialog
from fairfight.workbench.share.bar import SharingBar
from fairfight.workbench.work import Work
from fairfight.workbench.workers import Workers

_EXAMPLES = ("4D+2 vs 15", "4D vs 3D", "d20+5 vs 15", "2d20kh1", "4d6kh3", "3d6!", "YYGG vs PPPS")


def dice_calculator(workers: Workers) -> None:
    """Build it in the current slot."""
    _Calculator(workers)


def dice_button(workers: Workers) -> None:
    """A button that opens it in a dialog, for a page that has no Ask tab."""

    def enter() -> None:
        with dialog("Dice odds", wide=True, close_button=True) as opened:
            opened.props("position=top")  # the box stays put while the answer changes size
            _Calculator(workers)

    ui.button("Dice odds", icon="casino", on_click=enter).props("outline")


class _Calculator(ui.element):
    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self._answer: Answer | None = None
        with self.classes("dice"):
            self._roll = ui.input("Roll", value=_EXAMPLES[0], on_change=self._work_out)
            self._roll.props(f"{FIELD} debounce=120 autocapitalize=off spellcheck=false")
            with ui.element().classes("dice-examples").props('role=group aria-label="Examples"'):
                for example in _EXAMPLES:
                    ui.button(example, on_click=partial(self._try, example)).props("flat dense")
            self._work = Work(workers)
            with ui.element().classes("ask-answer") as self._shown:
                self._document = answers.show()
                SharingBar(workers, lambda: self._answer, lambda: "odds")
        self._shown.visible = False
        background_tasks.create(self._work_out())

    def _try(self, example: str) -> None:
        self._roll.value = example

    async def _work_out(self) -> None:
        self._shown.classes("older")
        if not (roll := (self._roll.value or "").strip()):
            self._work.refuse("")
        elif answer := await self._work.run("Counting the ways…", odds, roll):
            self._answer = answer
            self._document.show(answer.document())
            self._shown.classes(remove="older").visible = True
