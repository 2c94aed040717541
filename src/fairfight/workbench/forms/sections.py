"""A table, a block or some entries, folded away under its label and built when first opened."""

from nicegui import events, ui

from fairfight.engine.scenario.forms.fields import FieldKind, FormField
from fairfight.engine.scenario.forms.lines import to_line
from fairfight.workbench.forms import appearance
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.values import reshape
from fairfight.workbench.forms.views import (
    NESTED,
    Build,
    FieldView,
    FieldViews,
    name_for_readers,
    text_button,
)
from fairfight.workbench.forms.words import full_label, in_words


class FoldView(FieldView):
    def __init__(self, form: Form, build: Build, field: FormField, *, is_open: bool) -> None:
        super().__init__(field, "form-fold", "details")
        self._form, self._build = form, build
        self._body: FieldView | None = None
        with self:
            with ui.element("summary"):
                self._caption = ui.label().classes("control-caption")
                self._gist = ui.label().classes("form-gist")
                self._about = ui.label().classes("control-about")
            self._holder = ui.element()
            self._reset = text_button("Reset", "undo").on_click(self._to_default)
            self._reshape = text_button("", "tune").on_click(lambda: reshape(form, self))
        if is_open:
            self.props("open")
            self._fill()
        self.on("toggle", self._opened, [])

    def _fill(self) -> None:
        with self._holder:
            self._body = self._body or self._build(self.field)

    def _opened(self, _: events.GenericEventArguments) -> None:
        self._fill()
        self.show(self.field)

    def show(self, field: FormField) -> None:
        super().show(field)
        self._caption.text, self._about.text = field.label, in_words(field.about)
        self._gist.text = _gist(field)
        self._reshape.text = appearance.other_form_words(field)
        self._reshape.visible = bool(self._reshape.text)
        # A unit's weapons differ from the default of none, but are no changed rule.
        changed = self._reset.visible = field.is_changed and field.keys[0] != "sides"
        self.classes(**{"add" if changed else "remove": "is-changed"})
        name_for_readers(self._reset, f"{full_label(field)}: reset")
        if self._body:
            self._body.show(field)

    async def _to_default(self) -> None:
        await self._form.change(self, lambda field: self._form.write_first([{field.keys: None}]))


class BlockView(FieldView):
    """The keys of a block, one below another."""

    def __init__(self, build: Build, field: FormField) -> None:
        super().__init__(field, "form-block")
        with self:
            self._rows = FieldViews(build, "form-rows")

    def show(self, field: FormField) -> None:
        super().show(field)
        self._rows.show(field.children.values())


def _gist(field: FormField) -> str:
    """A few words on what is inside, for when it is folded."""
    inside = list(field.children.values())
    if field.kind is FieldKind.BLOCK:
        plain = (
            each for each in inside if each.value and each.kind not in (*NESTED, FieldKind.LIST)
        )
        return ", ".join(
            f"{each.label.lower()} {to_line(each.value)}".removesuffix(" true") for each in plain
        )
    if field.kind is FieldKind.TABLE and field.keys[0] == "sides":
        return to_line(field.value)
    return ", ".join(each.key for each in inside) if field.kind is FieldKind.ENTRIES else ""
