"""The element in which one file's text is edited."""

from collections.abc import Awaitable, Callable
from itertools import accumulate
from typing import Any

from nicegui import events, ui

from fairfight.engine.language.highlighting import script_words
from fairfight.workbench.files.faults import Fault


class _CodeMirror(ui.codemirror):
    """NiceGUI's, without its own keeping of the text: each update would undo keys on their way."""

    def __init__(self, text: str) -> None:
        super().__init__(text, language="YAML", indent="  ", line_wrapping=True)
        self._update_method = None

    def _event_args_to_value(self, e: events.GenericEventArguments) -> str:
        return str(self.value)


class TextBox(ui.element, component="box.js"):
    """`take` is called after each change that the user makes, and should end in a `show`."""

    def __init__(self, file: str, text: str, take: Callable[["TextBox"], Awaitable[None]]) -> None:
        super().__init__()
        self.file, self.text, self._take = file, text, take
        self._received = 0  # the number of the browser's latest change
        self.classes("text-box").props.update(file=file, text=text, marks=[], taken=0)
        with self.on("typed", self._typed):
            self._code = _CodeMirror(text).props('role=group aria-label="The text of the file"')
        self._code.on("update:value", js_handler=f"() => getElement({self.id}).send()")

    def show(self, text: str, faults: list[Fault]) -> None:
        self.text, marks = text, [*_colours(text), *_marks(text, faults)]
        self.props.update(text=text, marks=marks, taken=self._received)

    def set_dark(self, dark: bool) -> None:
        self._code.set_theme("githubDark" if dark else "githubLight")

    def go_to(self, line: int) -> None:
        self._code.reveal_line(min(line, self.text.count("\n") + 1))

    def _typed(self, event: events.GenericEventArguments) -> Awaitable[None]:
        self._received, self.text = int(event.args[0]), str(event.args[1])
        return self._take(self)


def _colours(text: str) -> list[dict[str, Any]]:
    """To YAML a script is just text, so its words are coloured here."""
    return [
        {"kind": "mark", "from": start, "to": end, "class": f"script-{kind}"}
        for start, end, kind in script_words(text)
    ]


def _marks(text: str, faults: list[Fault]) -> list[dict[str, Any]]:
    ends = [after - 1 for after in accumulate(len(line) + 1 for line in text.split("\n"))]
    marks: list[dict[str, Any]] = []
    for fault in faults:
        if fault.line:
            line = min(fault.line, len(ends))
            note = {"position": ends[line - 1], "text": fault.message, "side": 1}
            marks.append({"kind": "line", "line": line, "class": "faulty-line"})
            marks.append({"kind": "widget", "class": "fault-note"} | note)
    return marks
