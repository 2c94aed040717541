"""The Text tab: the scenario and the files that it uses, with faults beside their lines."""

from collections.abc import Awaitable

from nicegui import ui

from fairfight.workbench import manual
from fairfight.workbench.editor import Editor
from fairfight.workbench.files.faults import Fault
from fairfight.workbench.text.box import TextBox

_WATCH_DARK = (
    "Vue.watch(() => Quasar.Dark.isActive, on => emitEvent('dark', on), {immediate: true})"
)


def text_tab(editor: Editor) -> None:
    """Build the tab in the current slot."""
    TextTab(editor)


class TextTab:
    def __init__(self, editor: Editor) -> None:
        self._editor, file = editor, editor.draft.file
        self._unwritten = 0  # keystrokes that the draft has yet to take
        self._dark = False
        with ui.element("div").classes("text-tab"):
            self._files = ui.toggle([file], value=file, on_change=self._choose)
            self._files.props('dense no-caps unelevated aria-label="File"').classes("text-files")
            self._holder = ui.element("div").classes("text-holder")
            self._faults = ui.element("div").classes("text-faults").props("role=status")
            with ui.element("div").classes("text-hint"):
                ui.label("Tab indents. To leave the text, press Esc and then Tab.")
                manual.link("Scenario keys", "scenarios.md")
                manual.link("The rule language", "language.md")
        self._open(file)
        ui.on("dark", lambda event: self._set_dark(bool(event.args)))
        ui.run_javascript(_WATCH_DARK)
        editor.on_change(self._follow)
        self._follow()

    def _open(self, file: str) -> None:
        """Each file gets a box of its own, or Ctrl+Z would put one file's text in another."""
        with self._holder.clear():
            self._box = TextBox(file, self._editor.now.texts[file], self._typed)
        self._box.set_dark(self._dark)

    def _set_dark(self, dark: bool) -> None:
        self._dark = dark
        self._box.set_dark(dark)

    def _choose(self) -> None:
        if self._files.value not in (None, self._box.file):
            self._open(self._files.value)
            self._follow()

    def _typed(self, box: TextBox) -> Awaitable[None]:
        self._unwritten += 1  # at once, or a change from elsewhere could come in between
        return self._write(box)

    async def _write(self, box: TextBox) -> None:
        def write() -> None:  # the latest text, so that keystrokes that had to wait go as one
            if box.text != self._editor.now.texts.get(box.file):
                self._editor.draft.write(box.file, box.text)

        try:
            await self._editor.change_or_tell(write)
        finally:
            self._unwritten -= 1
        self._follow()

    def _follow(self) -> None:
        """Show the draft as it now stands, unless the user has typed more since."""
        now = self._editor.now
        if self._unwritten or self._holder.is_deleted:
            return
        if self._box.file not in now.texts:
            self._open(self._editor.draft.file)
        file = self._box.file
        self._files.set_options(list(now.texts), value=file)
        self._files.visible = len(now.texts) > 1
        self._box.show(now.texts[file], [fault for fault in now.faults if fault.file == file])
        with self._faults.clear():
            for fault in now.faults:
                self._list(fault)
            for notice in now.notices:
                ui.label(notice).classes("text-notice")

    def _list(self, fault: Fault) -> None:
        def go() -> None:
            if fault.file in self._editor.now.texts:
                self._files.value = fault.file
                self._box.go_to(fault.line or 1)

        elsewhere = fault.file if fault.file != self._box.file else None
        place = elsewhere, f"line {fault.line}" if fault.line else None
        with ui.element("button").classes("text-fault").on("click", go):
            ui.label(", ".join(filter(None, place))).classes("text-place")
            ui.label(fault.message)
