"""The Text tab: the scenario and the files that it uses, with faults beside their lines."""

from itertools import accumulate
from typing import Any

from nicegui import ui

from fairfight.engine.language.highlighting import script_words
from fairfight.workbench.editor import Editor
from fairfight.workbench.files.faults import Fault

_WATCH_DARK = (
    "Vue.watch(() => Quasar.Dark.isActive, on => emitEvent('dark', on), {immediate: true})"
)


def text_tab(editor: Editor) -> None:
    """Build the tab in the current slot."""
    TextTab(editor)


class TextTab:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._file = editor.draft.file
        self._unwritten = 0  # keystrokes that the draft has yet to take
        self._showing = False  # whether a change to the box comes from the draft
        with ui.element("div").classes("text-tab"):
            self._files = ui.toggle([self._file], value=self._file, on_change=self._choose)
            self._files.props('dense no-caps unelevated aria-label="File"').classes("text-files")
            self._holder = ui.element("div").classes("text-box")
            self._faults = ui.element("div").classes("text-faults").props("role=status")
            ui.label("Tab indents. To leave the text, press Esc and then Tab.").classes("text-hint")
        self._dark = False
        self._box = self._new_box()
        ui.on("dark", lambda event: self._set_dark(bool(event.args)))
        ui.run_javascript(_WATCH_DARK)
        editor.on_change(self._follow)
        self._follow()

    def _new_box(self) -> ui.codemirror:
        """Each file gets a box of its own, or Ctrl+Z would put one file's text in another."""
        with self._holder.clear():
            text = self._editor.now.texts[self._file]
            box = ui.codemirror(text, language="YAML", indent="  ", line_wrapping=True)
        box.on_value_change(lambda: None if self._showing else self._typed(box, self._file))
        box.props('role=group aria-label="The text of the file"')
        box.theme = "githubDark" if self._dark else "githubLight"
        return box

    def _set_dark(self, dark: bool) -> None:
        self._dark = dark
        self._box.set_theme("githubDark" if dark else "githubLight")

    def _choose(self) -> None:
        if self._files.value not in (None, self._file):
            self._open(self._files.value)
            self._follow()

    def _open(self, file: str) -> None:
        self._file = file
        self._box = self._new_box()

    async def _typed(self, box: ui.codemirror, file: str) -> None:
        def write() -> None:  # the latest text, so that keystrokes that had to wait go as one
            if box.value != self._editor.now.texts.get(file):
                self._editor.draft.write(file, box.value)

        self._unwritten += 1
        try:
            await self._editor.change_or_tell(write)
        finally:
            self._unwritten -= 1
        self._follow()

    def _follow(self) -> None:
        """Show the draft as it now stands, unless the user has typed more since."""
        now = self._editor.now
        if self._unwritten:
            return
        if self._file not in now.texts:
            self._open(self._editor.draft.file)
        self._files.set_options(list(now.texts), value=self._file)
        self._files.visible = len(now.texts) > 1
        text, self._showing = now.texts[self._file], True
        self._box.value = text
        self._showing = False
        here = [fault for fault in now.faults if fault.file == self._file]
        self._box.decorations = [*_colours(text), *_marks(text, here)]
        with self._faults.clear():
            for fault in now.faults:
                self._list(fault)
            for notice in now.notices:
                ui.label(notice).classes("text-notice")

    def _list(self, fault: Fault) -> None:
        def go() -> None:
            if fault.file in self._editor.now.texts:
                self._files.value = fault.file
                self._box.reveal_line(min(fault.line or 1, self._box.value.count("\n") + 1))

        elsewhere = fault.file if fault.file != self._file else None
        place = elsewhere, f"line {fault.line}" if fault.line else None
        with ui.element("button").classes("text-fault").on("click", go):
            ui.label(", ".join(filter(None, place))).classes("text-place")
            ui.label(fault.message)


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
