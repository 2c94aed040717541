"""The view of named entries, such as a side's units or a unit's weapons."""

from nicegui import ui

from fairfight.engine.base.wording import counted
from fairfight.engine.scenario.forms.additions import entry_noun, free_name, ways_to_add
from fairfight.engine.scenario.forms.fields import FormField
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.importing import ImportDialog
from fairfight.workbench.forms.views import (
    Build,
    FieldView,
    FieldViews,
    name_for_readers,
    text_button,
)
from fairfight.workbench.forms.words import full_label

PAGE = 10


class EntriesView(FieldView):
    """A page of them at a time, since a roster may have hundreds."""

    def __init__(self, form: Form, build: Build, field: FormField) -> None:
        super().__init__(field, "form-entries")
        self._form, self._noun = form, entry_noun(field)
        with self:
            with ui.element().classes("form-pages") as self._pages:
                self._find = ui.input(f"Find among the {field.label.lower()}")
                self._find.props("dense outlined clearable debounce=200")
                self._page = ui.pagination(1, 1, direction_links=True).props("input")
            self._cards = FieldViews(build, "form-cards")
            self._count = ui.label().classes("form-note")
            with ui.element().classes("form-buttons"):
                self._add = text_button(f"Add {self._noun}", "add").on_click(self._add_one)
                self._import = text_button(f"Paste or import {field.label.lower()}", "table_rows")
        self._import.on_click(lambda: ImportDialog(form, self).open())
        self._import.visible = field.keys[0] == "sides" and len(field.keys) == 3
        self._is_showing = False
        for control in self._find, self._page:
            control.on_value_change(lambda: None if self._is_showing else self.show(self.field))

    def show(self, field: FormField) -> None:
        super().show(field)
        self._is_showing = True
        self._cards.show(field.children[name] for name in self._turn_to_page())
        self._is_showing = False
        owner = full_label(field.parent) if field.parent else ""
        name_for_readers(self._add, f"{owner}: add {self._noun}")
        name_for_readers(self._import, f"{owner}: paste or import {field.label.lower()}")

    def _turn_to_page(self) -> list[str]:
        """The names to show: those of the chosen page, or of the page with a new entry."""
        every, (*where, added) = list(self.field.children), self._form.just_added or ("",)
        has_new = tuple(where) == self.field.keys and added in every
        self._pages.visible = len(every) > PAGE
        if has_new or not self._pages.visible:
            self._find.value = ""
        sought = (self._find.value or "").casefold()
        names = [name for name in every if sought in name.casefold()]
        self._page.max = last = max(1, -(-len(names) // PAGE))
        page = names.index(added) // PAGE + 1 if has_new else self._page.value or 1
        self._page.value = page = max(1, min(page, last))
        shown = names[(page - 1) * PAGE :][:PAGE]
        part = f"Showing {len(shown)} of {counted(len(every), self._noun)}."
        self._count.text = part if len(shown) < len(every) else ""
        return shown

    async def _add_one(self) -> None:
        def work(field: FormField) -> None:
            name = free_name(f"new {self._noun}", field.children)
            self._form.just_added = (*field.keys, name)
            self._form.write_first(ways_to_add(field, name))

        await self._form.change(self, work)
