"""Elements that follow a field as it changes, so that focus and open sections are kept."""

from collections.abc import Callable, Iterable

from nicegui import ui

from fairfight.engine.scenario.forms.fields import FieldKind, FormField

NESTED = (FieldKind.BLOCK, FieldKind.ENTRIES, FieldKind.TABLE)


class FieldView(ui.element):
    """What shows one field."""

    def __init__(self, field: FormField, classes: str, tag: str = "div") -> None:
        super().__init__(tag)
        self.classes(classes)
        self.field = field

    def show(self, field: FormField) -> None:
        """Bring it up to date."""
        self.field = field


Build = Callable[[FormField], FieldView]


class FieldViews(ui.element):
    """The views of some fields, in order. Only those that are new or changed shape are built."""

    def __init__(self, build: Build, classes: str) -> None:
        super().__init__()
        self.classes(classes)
        self._build = build
        self._views: dict[tuple[str, object], FieldView] = {}

    def show(self, fields: Iterable[FormField]) -> None:
        wanted = {(each.key, each.kind in NESTED and each.kind): each for each in fields}
        old, self._views = self._views, {}
        for before, now in zip(list(old), wanted, strict=False):
            if (
                now not in old
                and before[1] == now[1]
                and _is_renamed(old[before].field, wanted[now])
            ):
                old[now] = old.pop(before)
        for gone in old.keys() - wanted.keys():
            old[gone].delete()
        for place, (identity, field) in enumerate(wanted.items()):
            with self:
                view = self._views[identity] = old.get(identity) or self._build(field)
            if self.default_slot.children[place] is not view:
                view.move(self, place)
            view.show(field)


def _is_renamed(before: FormField, now: FormField) -> bool:
    if not (now.is_entry and before.parent and now.parent):
        return False
    return before.key not in now.parent.children and now.key not in before.parent.children


def text_button(words: str, icon: str | None = None) -> ui.button:
    """A quiet button, as a form has many of."""
    return ui.button(words, icon=icon).props("flat dense").classes("form-button")


def name_for_readers(element: ui.element, label: str) -> None:
    """Say to a screen reader what an element is."""
    if element.props.get("aria-label") != label:
        element.props["aria-label"] = label
        element.update()
