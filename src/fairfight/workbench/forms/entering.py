"""What was typed into a field, written to the draft or else kept with the cause of its refusal."""

from collections.abc import Iterable, Sequence
from typing import Any

from fairfight.engine.base.errors import FairfightError, InputError
from fairfight.engine.scenario.forms.additions import Changes
from fairfight.engine.scenario.forms.fields import FormField
from fairfight.engine.scenario.forms.lines import from_line, to_line
from fairfight.engine.scenario.forms.rows import TypedRow, changes_for, rows_of
from fairfight.workbench.forms import appearance
from fairfight.workbench.forms.form import Form


def enter_value(form: Form, field: FormField, typed: Any) -> None:
    form.pending.enter(field, typed, lambda: changes_of(field, typed))


def enter_name(form: Form, field: FormField, typed: Any) -> None:
    """Rename an entry. None gives up a name that was refused."""
    form.pending.discard([field.keys])
    try:
        if typed is not None and (name := str(typed).strip()) != field.key:
            form.editor.draft.rename(field.keys, name)
    except FairfightError as error:
        form.pending.refuse(field, typed, error)


def enter_rows(form: Form, table: FormField, typed: Iterable[Sequence[str]]) -> None:
    rows = [TypedRow(*row) for row in typed]
    form.pending.enter(table, rows, lambda: changes_for(table, rows))


def enter_cell(form: Form, table: FormField, place: int, part: str, typed: Any) -> None:
    """Change a row's `heading` or `text`."""
    if place < len(rows := shown_rows(form, table)):
        rows[place] = rows[place]._replace(**{part: str(typed)})
        enter_rows(form, table, rows)


def shown_rows(form: Form, table: FormField) -> list[TypedRow]:
    return list(form.typed_in(table, rows_of(table)))


def changes_of(field: FormField, typed: Any) -> Changes:
    """What a control sent, as changes: none if the field says that already. Raises InputError."""
    options = {to_line(value): value for value in field.options}
    if isinstance(typed, list):
        value = [options.get(each, each) for each in map(str, typed)]
    else:
        value = options[text] if (text := str(typed)) in options else from_line(text, field)
    if value is None and field.is_required:
        raise InputError("This needs a value.")
    same = not field.is_written if value is None else typed == appearance.shown_text(field)
    return {} if same else {field.keys: value}
