"""The view of a side, a unit, a weapon or another named entry, as a stat block."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

from nicegui import ui

from fairfight.engine.scenario.forms.additions import (
    free_name,
    ways_to_copy,
)
from fairfight.engine.scenario.forms.fields import FieldKind, FormField
from fairfight.engine.scenario.reading.columns import holders
from fairfight.workbench.forms import appearance
from fairfight.workbench.forms.control import Control
from fairfight.workbench.forms.entering import enter_name
from fairfight.workbench.forms.form import Form
from fairfight.workbench.forms.values import ValueView, reshape
from fairfight.workbench.forms.views import (
    NESTED,
    Build,
    FieldView,
    FieldViews,
    name_for_readers,
)
from fairfight.workbench.forms.words import full_label
from fairfight.workbench.look import icon_button

_COUNT = "count"
_COMPARED = 20  # units of a side, so that a stat of any of them is shown for all


class CardView(FieldView):
    """Its name, the stats that matter and what it holds. The rest is built when asked for."""

    def __init__(self, form: Form, build_part: Build, build_row: Build, field: FormField) -> None:
        super().__init__(field, f"form-card {_style(field)}", "section")
        self._form = form
        self._main = {key for key, each in field.children.items() if self._matters(each)}
        with self:
            with ui.element().classes("form-head"):
                self._name = Control("name", waits=True, focused=field.keys == form.just_added)
                self._name.on_enter(self._rename)
                self._count = FieldViews(partial(ValueView, form, "stat"), "form-count")
            with ui.element().classes("form-tools"):
                self._more = ui.button("More", on_click=self._toggle, color=None)
                self._more.props("flat dense icon-right=expand_more aria-expanded=false")
                with icon_button("more_vert", "Copy, move or remove") as self._actions:
                    self._menu = ui.menu().on("before-show", self._fill_menu, [])
                # Once closed it gives the focus back to its button, which must not undo a copy's.
                self._menu.props("transition-duration=0")
            self._stats = FieldViews(partial(ValueView, form, "stat"), "form-stats")
            self._rest = FieldViews(build_row, "form-rows form-rest")
            self._parts = FieldViews(build_part, "form-parts")
        self._rest.visible = False
        self._actions.visible = len(field.keys) > 2  # there are always two sides

    def _matters(self, stat: FormField) -> bool:
        card = self.field
        if card.default is not None:
            return True
        if len(card.keys) == 2:
            return stat.kind in (FieldKind.ENTRIES, FieldKind.CHOICE) or self._form.is_stat(stat)
        if any(map(_has_the_members, card.children.values())):
            return False
        usual = stat.is_required or stat.key in (_COUNT, *holders(card.shape))
        others = islice(card.parent.children.values(), _COMPARED) if card.parent else ()
        alike = (other.children.get(stat.key, stat) for other in (card, *others))
        return usual or any(map(self._form.is_stat, alike))

    def show(self, field: FormField) -> None:
        super().show(field)
        label, is_open, stats = full_label(field), self._rest.visible, field.children
        # Nothing moves while the rest is open, or it would leave from under the user's hand.
        if not (is_open and self._rest.default_slot.children):
            self._main |= {
                key for key, each in stats.items() if each.is_written or self._form.is_needed(each)
            }
        main = [each for key, each in stats.items() if key in self._main]
        rest = [each for key, each in stats.items() if key not in self._main]
        self._name.show(
            place={"keys": field.keys},
            label=f"{label}: name",
            text=self._form.typed_in(field, field.key),
            cause=self._form.cause_at(field, or_under=False),
            fixed=field.default is not None,
        )
        plain = [each for each in main if each.kind not in NESTED]
        self._count.show(each for each in plain if each.key == _COUNT)
        self._stats.show(each for each in plain if each.key != _COUNT)
        self._parts.show(each for each in main if each.kind in NESTED)
        self._rest.show(rest if is_open else ())
        self._more.visible = bool(rest)
        name_for_readers(self._more, f"{label}: more")
        name_for_readers(self._actions, f"{label}: copy, move or remove")

    def _toggle(self) -> None:
        self._rest.visible = not self._rest.visible
        self._more.props(f"aria-expanded={str(self._rest.visible).lower()}")
        self.show(self.field)

    def _fill_menu(self) -> None:
        field, form = self.field, self._form
        assert field.parent is not None
        names, is_own = list(field.parent.children), field.default is None

        def item(words: str, work: Callable[[FormField], object]) -> None:
            ui.menu_item(words, lambda: form.change(self, work))

        with self._menu.clear():
            item("Copy", self._copy)
            for words, by, end in ("Move up", -1, names[0]), ("Move down", 1, names[-1]):
                if is_own and field.key != end:
                    item(words, partial(self._move, by))
            if words := appearance.other_form_words(field):
                ui.menu_item(words, lambda: reshape(form, self))
            if is_own or field.is_changed:
                item("Remove" if is_own else "Reset", self._remove)

    def _copy(self, field: FormField) -> None:
        assert field.parent is not None
        name = free_name(field.key, field.parent.children)
        self._form.just_added = (*field.parent.keys, name)
        self._form.write_first(ways_to_copy(field, name))

    def _move(self, by: int, field: FormField) -> None:
        self._form.editor.draft.move(field.keys, by)

    def _remove(self, field: FormField) -> None:
        self._form.write_first([{field.keys: None}])

    async def _rename(self, typed: Any) -> None:
        await self._form.change(self, lambda field: enter_name(self._form, field, typed))


def _has_the_members(part: FormField) -> bool:
    """Whether these are the member types of a mixed group, which have the counts and stats."""
    return bool(part.kind is FieldKind.ENTRIES and part.value and part.shape.under("").key(_COUNT))


def _style(field: FormField) -> str:
    """A side is a heading, a weapon is one row, and anything else is a box."""
    assert field.parent and field.parent.parent
    if len(field.keys) == 2:
        return "as-side"
    is_held = len(field.keys) > 4 and field.parent.key in holders(field.parent.parent.shape)
    return "as-row" if is_held else "as-box"
