"""Dialogs that hand something over: a text to paste, a page to print, or files."""

from collections.abc import Iterator
from contextlib import contextmanager

from nicegui import ui

from fairfight.workbench import look


class Paste(ui.element, component="paste.js"):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.props["text"] = text


class Printout(ui.element, component="printout.js"):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.props["page"] = page


@contextmanager
def dialog(title: str) -> Iterator[ui.dialog]:
    """An open dialog to build in, which is gone once it is closed."""
    with ui.context.client.content, ui.dialog(value=True) as opened:
        opened.props["aria-label"] = title
        opened.on("hide", opened.delete)
        with ui.card().classes("handover"):
            with ui.element().classes("handover-title"):
                ui.label(title)
                look.icon_button("close", "Close").on_click(opened.close)
            yield opened
