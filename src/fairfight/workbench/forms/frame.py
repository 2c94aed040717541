"""What stands round each tab's form: the text's faults above it, and refused values below."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from fairfight.engine.scenario.forms.fields import FormField
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.views import name_for_readers, text_button
from fairfight.workbench.forms.words import fault_in_words, full_label, in_words

Show = Callable[[FormField], None]
_MOST_FAULTS = 5


class FormFrame:
    """`build` makes the form, once there is a sound scenario, and returns what updates it."""

    def __init__(self, form: Form, build: Callable[[FormField], Show]) -> None:
        self._form, self._build = form, build
        self._show: Show | None = None
        self._listed: object = None
        self._faults = ui.element().classes("form-faults").props("role=status")
        self._fields = ui.element("fieldset").classes("form")
        self._refused = ui.element().classes("form-refused")
        form.follow(self._update)

    def _update(self) -> None:
        form, faults = self._form, self._form.editor.now.faults
        if form.root:
            with self._fields:
                self._show = self._show or self._build(form.root)
            self._show(form.root)
        if self._listed != (listed := (faults, form.pending.refused)):
            self._listed = listed
            self._fields.props(**{"add" if faults else "remove": "disabled"})
            self._list_faults()
            self._list_refused()

    def _list_faults(self) -> None:
        root, faults = self._form.root, self._form.editor.now.faults
        with self._faults.clear():
            if faults:
                locked = " Until then, this is the last scenario that could be read." * bool(root)
                ui.label(f"Mend the text in the Text tab, or undo.{locked}").classes("form-lead")
            for fault in faults[:_MOST_FAULTS]:
                place = ", ".join(
                    filter(None, [fault.file, f"line {fault.line}" * bool(fault.line)])
                )
                cause = fault_in_words(fault, root) if root else in_words(fault.message)
                ui.label(f"{place}: {cause}" if place else cause)
            if more := faults[_MOST_FAULTS:]:
                ui.label(f"And {len(more)} more.")

    def _list_refused(self) -> None:
        with self._refused.clear():
            for keys, each in self._form.pending.refused.items():
                label = full_label(each.field)
                with ui.element():
                    ui.label(f"Not applied: {label}")
                    button = text_button("Discard").on_click(partial(self._form.discard, keys))
                    name_for_readers(button, f"{label}: discard")
