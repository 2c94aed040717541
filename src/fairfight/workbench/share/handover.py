"""A text to paste and a page to print, as elements of a dialog."""

from nicegui import ui


class Paste(ui.element, component="paste.js"):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.props["text"] = text


class Printout(ui.element, component="printout.js"):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.props["page"] = page
