"""Dialogs, which are gone once they are closed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nicegui import ui

from fairfight.workbench import look


class Dialog(ui.dialog):
    """Awaiting it gives what its button submitted, or None if it was closed."""

    def buttons(self, label: str, act: Callable[[], object] | None = None) -> ui.element:
        """A row with Cancel and the main button, which by default submits True."""
        with ui.element("div").classes("dialog-buttons") as row:
            ui.button("Cancel", color=None, on_click=self.close).props("flat")
            ui.button(label, on_click=act or (lambda: self.submit(True))).props("unelevated")
        return row


@contextmanager
def dialog(title: str, *, wide: bool = False, close_button: bool = False) -> Iterator[Dialog]:
    """An open dialog to fill. One that will have no `buttons` needs a `close_button`."""
    with ui.context.client.content, Dialog(value=True) as opened:
        opened.props["aria-label"] = title
        opened.on("hide", opened.delete)
        with ui.card().classes("dialog-card" + " dialog-wide" * wide):
            with ui.element().classes("dialog-top"):
                ui.label(title).classes("dialog-title").props("role=heading aria-level=2")
                if close_button:
                    look.icon_button("close", "Close").on_click(opened.close)
            yield opened
