"""The buttons that take an answer elsewhere: as a picture, tables, a page or a paste."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from nicegui import ui

from fairfight.analysis.answers.answer import Answer, Format
from fairfight.engine.base.files import safe_name
from fairfight.workbench.dialogs import dialog
from fairfight.workbench.editor import Editor
from fairfight.workbench.share import contents
from fairfight.workbench.share.handover import Paste
from fairfight.workbench.work import Work
from fairfight.workbench.workers import Workers

T = TypeVar("T")
Current = Callable[[], Answer | None]

_PASTES: dict[Format, str] = {"discord": "Discord", "bbcode": "a forum", "markdown": "Markdown"}
_READYING = "Getting it ready…"


def file_stem(editor: Editor) -> str:
    """What the names of a draft's downloads start with."""
    return safe_name(editor.draft.file.rpartition("/")[2].partition(".")[0], "scenario")


def sharing_bar(editor: Editor, answer: Current, about: str = "answer") -> "SharingBar":
    """The buttons for whichever answer is current; `about` ends its files' names."""
    return SharingBar(editor.workers, answer, lambda: f"{file_stem(editor)}-{about}")


class SharingBar(ui.element):
    def __init__(self, workers: Workers, answer: Current, stem: Callable[[], str]) -> None:
        super().__init__()
        self._workers, self._answer, self._stem = workers, answer, stem
        with self.classes("sharing"):
            downloads = {
                "The chart, as a picture (PNG)": self._picture,
                "The tables, for a spreadsheet (CSV)": self._tables,
                "This answer, as a web page": self._page,
            }
            menu_button("Download", "download", downloads)
            pastes = {f"For {place}": partial(self._paste, each) for each, place in _PASTES.items()}
            menu_button("Copy", "content_copy", pastes)
            self._work = Work()

    async def _made(self, function: Callable[..., T], *args: Any) -> T | None:
        if (answer := self._answer()) is None:
            self._work.refuse("There is no answer yet.")
            return None
        return await self._work.run(_READYING, self._workers.run(function, answer, *args))

    async def _picture(self) -> None:
        if picture := await self._made(contents.picture):
            ui.download.content(picture, f"{self._stem()}.png", "image/png")

    async def _page(self) -> None:
        if page := await self._made(contents.rendered, "html"):
            ui.download.content(page, f"{self._stem()}.html", "text/html")

    async def _paste(self, format: Format) -> None:
        if text := await self._made(contents.rendered, format):
            with dialog(f"Copy for {_PASTES[format]}", wide=True, close_button=True):
                Paste({format: text})

    async def _tables(self) -> None:
        if files := await self._made(contents.tables):
            with (
                dialog("Download tables", close_button=True),
                ui.element().classes("handover-files"),
            ):
                for name, file in files.items():
                    words = name.removesuffix(".csv").replace("_", " ")
                    ui.button(words, icon="table_chart").props("outline").on_click(
                        partial(self._csv, name, file)
                    )
                if len(files) > 1:
                    every = ui.button("All of them, as a zip", icon="folder_zip")
                    every.props("unelevated").on_click(partial(self._zip, files))

    def _csv(self, name: str, file: bytes) -> None:
        ui.download.content(file, f"{self._stem()}-{name}", "text/csv")

    async def _zip(self, files: Mapping[str, bytes]) -> None:
        if archive := await self._work.run(_READYING, self._workers.run(contents.zipped, files)):
            ui.download.content(archive, f"{self._stem()}.zip", "application/zip")


def menu_button(label: str, icon: str, items: Mapping[str, Callable[[], object]]) -> ui.button:
    button = ui.button(label, icon=icon).props("flat dense aria-haspopup=menu")
    with button, ui.menu().props("role=menu"):
        for words, choose in items.items():
            ui.menu_item(words, choose).props("role=menuitem")
    return button
