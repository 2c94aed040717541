"""Brings back typing that a draft lacks: values that it refused, and keys that never reached it."""

from functools import partial
from typing import Any, Literal

from nicegui import events, ui
from pydantic import BaseModel, TypeAdapter

from fairfight.engine.scenario.forms.fields import FieldKind, FormField
from fairfight.workbench.forms import entering
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.views import NESTED


class Typing(BaseModel):
    """What was typed, and where: in a file's text, a field, or a cell of a table."""

    typed: Any
    file: str = ""
    keys: tuple[str, ...] = ()
    cell: tuple[int, Literal["heading", "text"]] | None = None


class Recovery(ui.element, component="recovery.js"):
    """A page needs one, which shows nothing."""

    def __init__(self, form: Form) -> None:
        super().__init__()
        self._form = form
        self.props["draft"] = form.editor.draft.id
        self.on("recover", self._recover, [None])
        form.follow(self._note_refused)

    def _note_refused(self) -> None:
        refused = self._form.pending.refused.items()
        self.props["refused"] = [{"keys": keys, "typed": _plain(r.typed)} for keys, r in refused]

    async def _recover(self, event: events.GenericEventArguments) -> None:
        form, editor = self._form, self._form.editor
        before = editor.now.texts
        for each in TypeAdapter(list[Typing]).validate_python(event.args):
            if each.file:
                await editor.change_or_tell(partial(editor.draft.write, each.file, str(each.typed)))
            else:
                await form.change_at(each.keys, partial(self._enter, each))
        self.run_method("recovered")
        if editor.now.texts != before:
            ui.notify("What you were last typing has been put back. Undo takes it out.")

    def _enter(self, typing: Typing, field: FormField) -> None:
        if typing.cell:
            entering.enter_cell(self._form, field, *typing.cell, typing.typed)
        elif field.kind is FieldKind.TABLE and isinstance(typing.typed, list):
            entering.enter_rows(self._form, field, typing.typed)
        elif field.kind not in NESTED:
            entering.enter_value(self._form, field, typing.typed)
        elif field.is_entry:
            entering.enter_name(self._form, field, typing.typed)


def _plain(typed: Any) -> Any:
    return [_plain(each) for each in typed] if isinstance(typed, list | tuple) else typed
