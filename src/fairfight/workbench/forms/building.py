"""Which view each kind of field gets."""

from functools import partial

from fairfight.engine.scenario.forms.fields import FieldKind, FormField
from fairfight.workbench.forms.cards import CardView
from fairfight.workbench.forms.entries import EntriesView
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.sections import BlockView, FoldView
from fairfight.workbench.forms.tables import RowsView
from fairfight.workbench.forms.values import ValueView
from fairfight.workbench.forms.views import NESTED, FieldView


def row_view(form: Form, field: FormField, *, is_open: bool = False) -> FieldView:
    """A field with its label and description, as one of a list."""
    if field.kind not in NESTED:
        return ValueView(form, "row", field)
    return FoldView(
        form, partial(_contents, form), field, is_open=is_open or field.keys == form.just_added
    )


def entry_view(form: Form, field: FormField) -> FieldView:
    """A side, a unit or another named entry."""
    if field.kind is not FieldKind.BLOCK:
        return row_view(form, field)
    return CardView(form, partial(_part_of_card, form), partial(row_view, form), field)


def _part_of_card(form: Form, field: FormField) -> FieldView:
    if field.kind is FieldKind.ENTRIES:
        return _contents(form, field)
    return row_view(form, field, is_open=field.is_required or len(field.keys) == 3)


def _contents(form: Form, field: FormField) -> FieldView:
    if field.kind is FieldKind.TABLE:
        return RowsView(form, field)
    if field.kind is FieldKind.ENTRIES:
        return EntriesView(form, partial(entry_view, form), field)
    return BlockView(partial(row_view, form), field)
