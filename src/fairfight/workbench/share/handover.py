"""A text to paste and a page to print, as elements of a dialog."""

from collections.abc import Mapping

from nicegui import ui


class Paste(ui.element, component="paste.js"):
    """A text, or the same one for several places, by name. The first is copied at once."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        super().__init__()
        self.props["texts"] = dict(texts)


class Printout(ui.element, component="printout.js"):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.props["page"] = page
