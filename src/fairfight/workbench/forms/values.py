"""The view of a field that holds one value."""

from typing import Any

from fairfight.engine.scenario.forms.additions import other_forms
from fairfight.engine.scenario.forms.fields import FieldKind, FormField
from fairfight.engine.scenario.forms.lines import to_line
from fairfight.workbench.forms import appearance
from fairfight.workbench.forms.control import Control, Layout
from fairfight.workbench.forms.entering import enter_value
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.steps import stepped
from fairfight.workbench.forms.views import FieldView
from fairfight.workbench.forms.words import full_label, in_words


class ValueView(FieldView):
    def __init__(self, form: Form, layout: Layout, field: FormField) -> None:
        super().__init__(field, "form-value")
        self._form, self._layout = form, layout
        # A pool of narrative dice is text to its schema, but its ruleset can step it.
        self._is_stat = field.kind is FieldKind.TEXT and form.is_stat(field)
        with self:
            self._control = Control(layout).on_enter(self._enter).on_step(self._step)
        self._control.on("reshape", lambda: reshape(form, self))

    def show(self, field: FormField) -> None:
        super().show(field)
        text = self._form.typed_in(field, appearance.shown_text(field))
        widget = appearance.widget_for(field)
        resets = (
            self._layout == "row" and widget not in ("prose", "script") and field.keys != ("name",)
        )
        self._control.show(
            place={"keys": field.keys},
            widget=widget,
            label=full_label(field),
            caption=field.label,
            about=in_words(field.about),
            text=text,
            placeholder=appearance.placeholder_for(field),
            options=appearance.options_for(field, text),
            cause=self._form.cause_at(field),
            steps=self._is_stat or field.kind in appearance.STEPPED,
            is_default=not field.is_written,
            changed=resets and field.is_changed,
            reset=appearance.reset_words(field) if resets else "",
            other_form=appearance.other_form_words(field),
        )

    async def _enter(self, typed: Any) -> None:
        if typed is None:
            self._form.discard(self.field.keys)
        else:
            await self._form.change(self, lambda field: enter_value(self._form, field, typed))

    async def _step(self, by: int) -> None:
        form = self._form

        def step(field: FormField) -> None:
            refused = form.pending.refused.get(field.keys)
            value = refused.changes.get(field.keys) if refused else field.value
            value = appearance.inherited(field) if value is None else value
            values = stepped(form.scenario, field, value, by)
            if not refused:
                form.write_first({field.keys: each} for each in values)
            elif values:
                enter_value(form, field, to_line(values[0]))

        await form.change(self, step)


async def reshape(form: Form, view: FieldView) -> None:
    """Give a field its other form."""

    def work(field: FormField) -> None:
        form.just_added = field.keys
        form.write_first({field.keys: value} for value in other_forms(field))

    await form.change(view, work)
