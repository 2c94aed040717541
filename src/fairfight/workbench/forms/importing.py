"""The dialog that brings units into a side, with a preview of what it will add."""

import asyncio
from collections.abc import Callable
from functools import partial

from nicegui import events, ui

from fairfight.engine.base.errors import FairfightError
from fairfight.engine.base.limits import MAX_FILE_BYTES
from fairfight.engine.base.wording import counted
from fairfight.engine.scenario.forms.additions import entry_noun, taken_by
from fairfight.engine.scenario.forms.fields import FormField
from fairfight.engine.scenario.loading import SPREADSHEETS
from fairfight.engine.scenario.reading.workbooks import WORKBOOK_SUFFIXES
from fairfight.workbench.files.listing import rosters_in
from fairfight.workbench.files.uploads import keep_uploads
from fairfight.workbench.forms import sources
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.sources import OfferedUnits
from fairfight.workbench.forms.views import FieldView, text_button
from fairfight.workbench.forms.words import cause_of, in_words

_PASTE, _ROSTER, _REUSE = "Paste rows", "Roster file", "Other scenarios"
_MOST_TOLD = 8
_COLUMNS = [
    {"name": key, "field": key, "label": key.capitalize(), "align": "left"}
    for key in ("name", "stats")
]
_WRONG_FILE = f"Choose a .csv, .tsv, .xlsx or .ods file of at most {MAX_FILE_BYTES // 10**6} MB."


class ImportDialog(ui.dialog):
    def __init__(self, form: Form, entries: FieldView) -> None:
        super().__init__()
        self._form, self._entries, self._draft = form, entries, form.editor.draft
        self._offered = OfferedUnits()
        self._readings = 0
        field = entries.field
        with self, ui.card().classes("form-import"):
            ui.label(f"Add {field.label.lower()} to {field.keys[1]}").classes("form-heading")
            with ui.tabs().props("dense no-caps align=left") as self._tabs:
                for name in _PASTE, _ROSTER, _REUSE:
                    ui.tab(name)
            with ui.tab_panels(self._tabs, value=_PASTE, animated=False):
                self._build_sources(field)
            self._told = ui.element().props("role=status")
            self._table = ui.table(columns=_COLUMNS, rows=[], selection="multiple", pagination=8)
            self._table.props(
                "flat dense wrap-cells hide-selected-banner :rows-per-page-options=[8]"
            ).on_select(self._count)
            self._replace = ui.checkbox("Replace those whose names are taken", on_change=self._list)
            with ui.element().classes("form-buttons"):
                text_button("Cancel").on_click(self.close)
                self._add = ui.button(on_click=self._add_chosen).props("unelevated")
        for source in self._tabs, self._rows, self._roster, self._sheet, self._scenario:
            source.on_value_change(self._read)
        self.on("hide", self.delete, [])
        self._offer(OfferedUnits())

    def _build_sources(self, field: FormField) -> None:
        example = sources.example_rows(field)
        with ui.tab_panel(_PASTE):
            self._rows = ui.textarea("Rows copied from a spreadsheet", placeholder=example)
            self._rows.props("outlined stack-label autofocus debounce=300 rows=5 wrap=off")
            text_button("Start from an example").on_click(lambda: self._rows.set_value(example))
            ui.label(sources.columns_in_words(field)).classes("form-note")
        with ui.tab_panel(_ROSTER):
            upload = ui.upload(
                on_upload=self._uploaded,
                on_rejected=lambda: self._offer(OfferedUnits(faults=[_WRONG_FILE])),
                max_file_size=MAX_FILE_BYTES,
                auto_upload=True,
            )
            self._upload = upload.props(f"accept={','.join(SPREADSHEETS)}").classes("hidden")
            pick = ui.button("Upload a roster", icon="upload").props("outline")
            pick.on("click", js_handler=f"e => getElement({upload.id}).$refs.qRef.pickFiles(e)")
            self._roster = ui.select([], label="Or one in the folder").props("outlined dense")
            self._sheet = ui.input("Sheet, if several have a roster")
            self._sheet.props("outlined dense debounce=500").visible = False
            ui.label(sources.columns_in_words(field)).classes("form-note")
        with ui.tab_panel(_REUSE):
            self._scenario = ui.select({}, label="Scenario").props("outlined dense")

    async def _uploaded(self, event: events.UploadEventArguments) -> None:
        content, folder = await event.file.read(), self._draft.folder
        self._upload.reset()
        try:
            (name,) = await asyncio.to_thread(keep_uploads, folder, {event.file.name: content})
        except FairfightError as error:
            return self._offer(OfferedUnits(faults=[in_words(str(error))]))
        self._roster.set_options(sorted({*self._roster.options, name}), value=name)
        return await self._read()

    async def _read(self) -> None:
        """Preview the source that is chosen. A slow reading never replaces a later one."""
        self._readings = reading = self._readings + 1
        self._add.disable()
        offered = await asyncio.to_thread(await self._reader())
        if reading == self._readings and not self.is_deleted:
            self._offer(offered)

    async def _reader(self) -> Callable[[], OfferedUnits]:
        draft, scenario = self._draft, self._form.scenario
        if self._tabs.value == _PASTE:
            return partial(sources.from_rows, draft.folder, scenario, self._rows.value or "")
        if self._tabs.value == _ROSTER:
            if not self._roster.options:
                self._roster.set_options(await asyncio.to_thread(rosters_in, draft.folder))
            file, sheet = self._roster.value or "", (self._sheet.value or "").strip()
            self._sheet.visible = is_workbook = file.lower().endswith(WORKBOOK_SUFFIXES)
            file += f"#{sheet}" if is_workbook and sheet else ""
            return (
                partial(sources.from_roster, draft.folder, scenario, file) if file else OfferedUnits
            )
        if not self._scenario.options:
            self._scenario.set_options(
                await asyncio.to_thread(sources.scenarios_like, draft, scenario)
            )
        file = self._scenario.value
        return (
            partial(sources.from_scenario, draft, file, self._entries.field)
            if file
            else OfferedUnits
        )

    def _offer(self, offered: OfferedUnits) -> None:
        self._offered = offered
        self._tell(offered)
        self._list()
        self._table.selected = [] if self._tabs.value == _REUSE else list(self._table.rows)
        self._count()

    def _tell(self, offered: OfferedUnits) -> None:
        with self._told.clear():
            for style, messages in ("cause", offered.faults), ("form-notice", offered.notices):
                for message in messages[:_MOST_TOLD]:
                    ui.label(message).classes(style)
                if more := messages[_MOST_TOLD:]:
                    ui.label(f"And {len(more)} more.").classes(style)

    def _list(self) -> None:
        present, rows = self._entries.field.children, []
        for number, (name, unit) in enumerate(self._offered.units):
            if taken_by(name, present):
                name += (
                    " (replaces the one here)"
                    if self._replace.value
                    else " (taken, so it gets a number)"
                )
            rows.append({"id": number, "name": name, "stats": sources.gist_of(unit)})
        self._table.rows, self._table.visible = rows, bool(rows)
        self._replace.visible = any(taken_by(name, present) for name, _ in self._offered.units)

    def _count(self) -> None:
        chosen = len(self._table.selected)
        self._add.text = (
            f"Add {counted(chosen, entry_noun(self._entries.field))}" if chosen else "Add"
        )
        self._add.enabled = bool(chosen)

    async def _add_chosen(self) -> None:
        units = [self._offered.units[n] for n in sorted(row["id"] for row in self._table.selected)]
        causes: list[str] = []

        def work(field: FormField) -> None:
            changes = sources.changes_to_add(field, units, replace=bool(self._replace.value))
            try:
                self._form.just_added = next(iter(changes))
                self._form.write_first([changes])
            except FairfightError as error:
                causes.extend(cause_of(error, field.at(())).split("\n"))

        self._add.disable()
        if await self._form.change(self._entries, work) and not causes:
            self.close()
        elif not self.is_deleted:
            self._tell(OfferedUnits(faults=causes))
            self._count()
