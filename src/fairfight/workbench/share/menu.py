"""The top bar's Share menu: the report, the rule card and the scenario, of the draft as it is."""

from collections.abc import Awaitable, Callable
from functools import partial

from nicegui import ui

from fairfight.engine.scenario.scenario import Scenario
from fairfight.engine.scenario.standing_alone import standing_alone
from fairfight.workbench.dialogs import dialog
from fairfight.workbench.editor import Editor, tell
from fairfight.workbench.share import contents
from fairfight.workbench.share.bar import file_stem
from fairfight.workbench.share.handover import Paste, Printout
from fairfight.workbench.work import Work


def share_menu(editor: Editor) -> None:
    items = {
        "Download the full report": _report,
        "Print the rule card": _card,
        "Download the scenario": _download_scenario,
        "Copy the scenario as text": _copy_scenario,
    }
    button = ui.button("Share", icon="ios_share").classes("share-button")
    with button.props("flat dense aria-haspopup=menu aria-label=Share"), ui.menu():
        for words, share in items.items():
            ui.menu_item(words, partial(_share, editor, words, share))


class _Handover(ui.element):
    """What is in one of the menu's dialogs."""

    def __init__(self, editor: Editor, scenario: Scenario) -> None:
        super().__init__()
        self.scenario, self.stem = scenario, file_stem(editor)
        self.text = next(iter(editor.now.texts.values()))
        with self.classes("handover-body"):
            self.work = Work(editor.workers)

    def download(self, content: bytes | str, ending: str, media_type: str) -> None:
        name = f"{self.stem}{ending}"
        ui.download.content(content, name, media_type)
        ui.label(f"Your browser has downloaded {name}.").props("role=status")


async def _share(editor: Editor, title: str, share: Callable[[_Handover], Awaitable[None]]) -> None:
    now = editor.now
    if now.faults or now.scenario is None:
        # The last sound version is not what the user sees, so it must not go out in its place.
        tell(
            "The scenario has a mistake in it. Mend that on the Text tab, or undo, and then share."
        )
        return
    with dialog(title, wide=True, close_button=True) as opened:
        handover = _Handover(editor, now.scenario)
    opened.on_value_change(handover.work.cancel)
    handover.work.cancel_button.on_click(opened.close)
    with handover:
        await share(handover)


async def _report(to: _Handover) -> None:
    words = "Playing every study in the report. This can take a few minutes."
    if page := await to.work.run(words, contents.report, to.scenario, progress=True):
        to.download(page, "-report.html", "text/html")


async def _card(to: _Handover) -> None:
    if page := await to.work.run("Making the card…", contents.card, to.scenario, progress=True):
        with Printout(page):
            save = ui.button("Download", icon="download").props("flat")
            save.on_click(lambda: ui.download.content(page, f"{to.stem}-card.html", "text/html"))


async def _download_scenario(to: _Handover) -> None:
    if text := await _whole_text(to):
        to.download(text, ".yaml", "application/yaml")


async def _copy_scenario(to: _Handover) -> None:
    if text := await _whole_text(to):
        ui.label("Anyone can paste this into their own workbench. It needs no other file.")
        Paste(text)


async def _whole_text(to: _Handover) -> str | None:
    whole = await to.work.run("Gathering it…", standing_alone, to.scenario, to.text)
    for note in whole.notes if whole else ():
        ui.label(note).classes("handover-note")
    return whole and whole.text
