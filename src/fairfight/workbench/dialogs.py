"""A dialog that asks one question, and is gone once it is closed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nicegui import ui


class Asking(ui.dialog):
    """Awaiting it gives what its button submitted, or None if it was closed."""

    def buttons(self, label: str, act: Callable[[], object] | None = None) -> ui.element:
        """A row with Cancel and the main button, which by default submits True."""
        with ui.element("div").classes("dialog-buttons") as row:
            ui.button("Cancel", color=None, on_click=self.close).props("flat")
            ui.button(label, on_click=act or (lambda: self.submit(True))).props("unelevated")
        return row


@contextmanager
def dialog(title: str, *, wide: bool = False) -> Iterator[Asking]:
    """An open dialog to fill."""
    with ui.context.client.content, Asking(value=True) as asking:
        asking.props["aria-label"] = title
        asking.on("hide", asking.delete)
        with ui.card().classes("dialog-card" + " dialog-wide" * wide):
            ui.label(title).classes("dialog-title").props("role=heading aria-level=2")
            yield asking
