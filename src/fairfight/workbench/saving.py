"""The top bar's file name and Save, and what is shown when a file has changed on disk."""

from collections.abc import Sequence
from difflib import unified_diff
from functools import partial
from itertools import islice

from nicegui import ui

from fairfight.workbench import look
from fairfight.workbench.dialogs import dialog
from fairfight.workbench.editor import Editor, tell
from fairfight.workbench.files.conflicts import ChangedOnDisk, Conflict

_LOOK_EVERY = 1.0  # seconds between looks at the disk
_MOST_LINES = 300  # of one file's difference
# Leaving the field for a moment makes it hand over what is being typed in it.
_CTRL_S = """addEventListener('keydown', event => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key?.toLowerCase() !== 's') return;
  event.preventDefault();
  if (event.repeat || document.querySelector('.q-dialog')) return;
  const field = document.activeElement;
  field.blur();
  field.focus();
  setTimeout(() => emitEvent('save'), 50);
}, true)"""


def save_controls(editor: Editor) -> None:
    """Build the controls in the top bar, and a banner under it."""
    SaveControls(editor)


class SaveControls:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._draft = editor, editor.draft
        self._shown = 0  # the number of the version
        self._told: object = None  # what the banner says
        with ui.element("div").classes("saving"):
            with ui.element("div").classes("saving-file"):
                self._name = ui.label().classes("saving-name")
                self._state = ui.label().classes("saving-state").props("role=status")
            self._button = ui.button("Save", on_click=lambda: self._save()).props(
                "unelevated dense"
            )
            self._button.classes("saving-button").tooltip("Ctrl+S")
            with look.icon_button("expand_more", "More ways to save"), ui.menu():
                ui.menu_item("Save as\u2026", self._save_as)
                self._discarding = ui.menu_item("Discard changes", self._discard)
        with ui.context.client.content:
            self._banner = ui.element("div").classes("saving-banner").props("role=alert")
        ui.on("save", lambda: self._save())
        ui.add_head_html(f"<script>{_CTRL_S}</script>")
        ui.timer(_LOOK_EVERY, self._look_at_disk, immediate=False)
        editor.on_change(self._show)
        self._show()

    def _show(self) -> None:
        draft, self._shown = self._draft, self._editor.now.number
        self._name.text = draft.file
        unsaved = "Unsaved changes" if draft.named else "Not saved yet"
        self._state.text = unsaved if draft.unsaved else "Saved"
        self._state.classes(replace="saving-state" + " saving-unsaved" * draft.unsaved)
        self._button.props["flat"] = not draft.unsaved
        self._discarding.enabled = draft.named and draft.unsaved
        told = [str(each) for each in draft.conflicts], draft.trouble
        self._banner.visible = any(told)
        if told != self._told:
            self._told = told
            with self._banner.clear():
                ui.icon("warning_amber")
                ui.label(" ".join([*told[0], draft.trouble or ""]).strip())
                if draft.conflicts:
                    choose = ui.button("Compare and choose", color=None).props("outline dense")
                    choose.on_click(lambda: self._choose(self._draft.conflicts))

    async def _look_at_disk(self) -> None:
        if self._draft.is_behind():
            await self._editor.change(self._draft.refresh)
        elif self._shown != self._editor.now.number and not self._editor.shared.turn.locked():
            self._editor.shared.changed.emit()  # the gallery changed it

    async def _save(self, seen: Sequence[Conflict] = ()) -> None:
        if not self._draft.named:
            return self._save_as()
        with self._banner.client:
            refusal = await self._editor.change(partial(self._draft.save, overwrite=seen))
            if isinstance(refusal, ChangedOnDisk):
                self._choose(refusal.conflicts)
            elif refusal:
                tell(str(refusal))
        return None

    def _save_as(self) -> None:
        async def save(seen: Sequence[Conflict] = ()) -> None:
            refusal = await self._editor.change(
                partial(self._draft.save, name.value, overwrite=seen)
            )
            if refusal is None:
                asking.close()
            elif isinstance(refusal, ChangedOnDisk):
                with dialog("Replace what is on disk?", wide=True) as replacing:
                    ui.label(str(refusal))
                    _differences(refusal.conflicts)
                    replacing.buttons("Replace")
                if await replacing:
                    await save(refusal.conflicts)
            else:
                name.error = str(refusal)

        draft = self._draft
        with dialog("Save as" if draft.named else "Save this scenario") as asking:
            offered = draft.folder.free_name(draft.file)
            name = ui.input("File name", value=offered, validation=lambda _: None)
            name.props("outlined autofocus spellcheck=false").on("keydown.enter", lambda: save())
            name.on("focus", js_handler="e => e.target.select?.()")
            ui.label(f"It goes in {draft.folder.root}").classes("dialog-note")
            asking.buttons("Save", lambda: save())

    async def _discard(self) -> None:
        if await self._editor.change_or_tell(self._draft.discard):
            ui.notify("Back to the saved file. Undo brings your changes back.")

    def _choose(self, conflicts: Sequence[Conflict]) -> None:
        """Ask what to do about files that have changed both here and on disk."""

        async def keep_mine() -> None:
            asking.close()
            await self._save(conflicts)

        async def take_theirs() -> None:
            asking.close()
            files = [each.file for each in conflicts]
            await self._editor.change_or_tell(partial(self._draft.discard, files))

        def save_elsewhere() -> None:
            asking.close()
            self._save_as()

        own = [each for each in conflicts if each.file == self._draft.file]
        with dialog("Which version do you want?", wide=True) as asking:
            ui.label(" ".join(map(str, conflicts)))
            _differences(conflicts)
            with asking.buttons("Keep mine", keep_mine):
                if own:
                    other = ui.button("Save mine under another name", on_click=save_elsewhere)
                    other.props("outline").move(target_index=1)
                if all(each.theirs is not None for each in own):
                    theirs = ui.button("Take the disk's", on_click=take_theirs)
                    theirs.props("outline").move(target_index=1)


def _differences(conflicts: Sequence[Conflict]) -> None:
    """The lines in which each file on disk differs from its text here."""
    kinds = {"-": ("On disk", "theirs"), "+": ("Mine", "mine"), " ": ("", "both")}
    for file, mine, theirs, _ in conflicts:
        if theirs is None:
            continue
        lines = islice(unified_diff(theirs.splitlines(), mine.splitlines(), n=2), 3, None)
        with ui.element("div").classes("difference").props("tabindex=0 role=group") as box:
            box.props["aria-label"] = f"The differences in {file}"
            ui.label(file).classes("difference-file")
            for line in islice(lines, _MOST_LINES):
                whose, kind = kinds.get(line[0], ("", "gap"))
                with ui.element("div").classes(f"difference-{kind}"):
                    ui.label(whose)
                    ui.label("\u22ef" if kind == "gap" else line[1:])
            if more := sum(1 for _ in lines):
                ui.label(f"{more:,} more lines are not shown.").classes("difference-file")
