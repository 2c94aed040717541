"""The view of a table: its rows, each with a heading and a value."""

from functools import partial
from typing import Any

from nicegui import ui

from fairfight.engine.base.errors import FairfightError, InputError, shown
from fairfight.engine.scenario.forms.fields import FormField
from fairfight.engine.scenario.forms.lines import from_line, to_line
from fairfight.engine.scenario.forms.rows import (
    cell_of,
    changes_for,
    has_headings,
    with_another_row,
)
from fairfight.workbench.forms import appearance
from fairfight.workbench.forms.control import Control
from fairfight.workbench.forms.entering import enter_cell, enter_rows, shown_rows
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.steps import stepped
from fairfight.workbench.forms.views import FieldView, name_for_readers, text_button
from fairfight.workbench.forms.words import full_label
from fairfight.workbench.look import icon_button


class RowsView(FieldView):
    """Its rows are taken or refused together, so that two of them can be changed in turn."""

    def __init__(self, form: Form, field: FormField) -> None:
        super().__init__(field, "form-table")
        self._form = form
        self._lines: list[tuple[ui.element, Control, Control, ui.button]] = []
        with self:
            self._body = ui.element()
            self._cause = ui.label().classes("cause").props("role=alert")
            self._more = text_button("Add a row", "add").on_click(self._add)

    def show(self, field: FormField) -> None:
        super().show(field)
        rows, label, headed = shown_rows(self._form, field), full_label(field), has_headings(field)
        while len(self._lines) > len(rows):
            self._lines.pop()[0].delete()
        while len(self._lines) < len(rows):
            self._lines.append(self._new_line(len(self._lines)))
        for place, (row, line) in enumerate(zip(rows, self._lines, strict=True)):
            _, heading, value, remove = line
            cell, name = cell_of(field, place), f"{label}, row {place + 1}"
            text = row.heading if headed else str(place + 1)
            heading.show(
                place={"keys": field.keys, "cell": [place, "heading"]},
                text=text,
                fixed=not headed,
                label=f"{name}: heading",
            )
            value.show(
                place={"keys": field.keys, "cell": [place, "text"]},
                widget=appearance.widget_for(cell),
                label=name,
                text=row.text,
                options=appearance.options_for(cell, row.text),
                steps=cell.kind in appearance.STEPPED,
            )
            name_for_readers(remove, f"{name}: remove")
        name_for_readers(self._more, f"{label}: add a row")
        self._cause.text = self._form.cause_at(field)

    def _new_line(self, place: int) -> tuple[ui.element, Control, Control, ui.button]:
        with self._body, ui.element().classes("form-line") as line:
            heading = Control("cell", waits=True).on_enter(partial(self._enter, place, "heading"))
            value = Control("cell").on_enter(partial(self._enter, place, "text"))
            remove = icon_button("close", "Remove this row").on_click(lambda: self._remove(place))
        return line, heading, value.on_step(partial(self._step, place)), remove

    async def _enter(self, place: int, part: str, typed: Any) -> None:
        form = self._form
        if typed is not None:
            await form.change(self, lambda table: enter_cell(form, table, place, part, typed))

    async def _step(self, place: int, by: int) -> None:
        def work(table: FormField) -> None:
            cell = cell_of(table, place)
            for row in shown_rows(self._form, table)[place : place + 1]:
                if values := stepped(self._form.scenario, cell, from_line(row.text, cell), by):
                    enter_cell(self._form, table, place, "text", to_line(values[0]))

        await self._form.change(self, work)

    async def _remove(self, place: int) -> None:
        def work(field: FormField) -> None:
            rows = shown_rows(self._form, field)
            gone = rows.pop(place).heading if place < len(rows) else ""
            enter_rows(self._form, field, rows)
            now = self._form.editor.now.scenario
            if (
                gone
                and now
                and field.keys not in self._form.pending.refused
                and gone in (now.get(field.keys) or ())
            ):
                raise InputError(f"The rules always have {shown(gone)}. It can only be changed.")

        await self._form.change(self, work)

    async def _add(self) -> None:
        def work(field: FormField) -> None:
            ways = list(with_another_row(field, shown_rows(self._form, field)))
            try:
                self._form.write_first(changes_for(field, rows) for rows in ways)
            except FairfightError:
                enter_rows(self._form, field, ways[0])

        await self._form.change(self, work)
