"""The top bar's Share menu: the report, the rule card and the scenario, of the draft as it is."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from nicegui import ui

from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.scenario import Scenario
from fairfight.engine.scenario.standing_alone import standing_alone
from fairfight.workbench.dialogs import Dialog, dialog
from fairfight.workbench.editor import Editor, tell
from fairfight.workbench.share import contents
from fairfight.workbench.share.bar import file_stem, menu_button
from fairfight.workbench.share.handover import Paste, Printout
from fairfight.workbench.work import Work

T = TypeVar("T")


def share_menu(editor: Editor) -> None:
    items = {
        "Download the full report": _report,
        "Print the rule card": _card,
        "Download the scenario": _download_scenario,
        "Copy the scenario as text": _copy_scenario,
    }
    choices = {words: partial(_share, editor, words, share) for words, share in items.items()}
    menu_button("Share", "ios_share", choices).props("aria-label=Share").classes("share-button")


class _Handover(ui.element):
    """What is in one of the menu's dialogs."""

    def __init__(self, editor: Editor, scenario: Scenario, opened: Dialog) -> None:
        super().__init__()
        self.editor, self.scenario, self.dialog = editor, scenario, opened
        self.stem, self.text = file_stem(editor), editor.now.texts[editor.draft.file]
        with self.classes("handover-body"):
            self._work = Work()
        opened.on_value_change(self._work.cancel)
        self._work.cancel_button.on_click(opened.close)

    async def make(self, words: str, function: Callable[..., T]) -> T | None:
        """What a function makes of the scenario, in a worker."""
        making = self.editor.workers.run(function, self.scenario, progress=self._work.progress)
        return await self._work.run(words, making)

    async def whole_text(self) -> str | None:
        gathering = self.editor.workers.run(standing_alone, self.scenario, self.text)
        whole = await self._work.run("Gathering it…", gathering)
        for note in whole.notes if whole else ():
            _note(note)
        return whole.text if whole else None

    def download(self, content: bytes | str, ending: str, media_type: str) -> None:
        name = f"{self.stem}{ending}"
        ui.download.content(content, name, media_type)
        ui.label(f"Your browser has downloaded {name}.").props("role=status")


async def _share(editor: Editor, title: str, share: Callable[[_Handover], Awaitable[None]]) -> None:
    try:
        scenario = editor.scenario_as_shown()
    except InputError as error:
        tell(str(error))
        return
    with dialog(title, wide=share in (_card, _copy_scenario), close_button=True) as opened:
        handover = _Handover(editor, scenario, opened)
    with handover:
        await share(handover)


async def _report(to: _Handover) -> None:
    to.dialog.props("seamless position=bottom").classes("handover-aside")
    words = "Playing every study in it. This can take minutes, and you can go on working."
    if page := await to.make(words, contents.report):
        to.download(page, "-report.html", "text/html")
        if not to.editor.now.is_of(to.scenario):
            _note("It is about the scenario as it was when you asked, without your later edits.")


async def _card(to: _Handover) -> None:
    if page := await to.make("Making the card…", contents.card):
        with Printout(page):
            save = ui.button("Download", icon="download").props("flat")
            save.on_click(lambda: ui.download.content(page, f"{to.stem}-card.html", "text/html"))


async def _download_scenario(to: _Handover) -> None:
    if text := await to.whole_text():
        to.download(text, ".yaml", "application/yaml")


async def _copy_scenario(to: _Handover) -> None:
    if text := await to.whole_text():
        ui.label("Anyone can open this with Paste a scenario, on their own start page.")
        pastes = contents.scenario_pastes(text)
        if "For Discord" not in pastes:
            _note("It will not fit in a Discord message: download the scenario and attach that.")
        Paste(pastes)


def _note(text: str) -> None:
    ui.label(text).classes("dialog-note")
