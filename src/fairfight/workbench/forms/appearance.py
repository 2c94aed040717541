"""How a field's value is offered: its widget, its options, and what it shows when empty."""

from types import NoneType
from typing import Any

from fairfight.engine.base.wording import listed
from fairfight.engine.scenario.forms.additions import other_forms
from fairfight.engine.scenario.forms.fields import FieldKind, FormField, takes_one_value
from fairfight.engine.scenario.forms.lines import to_line
from fairfight.engine.schema.shapes import keys_of

STEPPED = (FieldKind.NUMBER, FieldKind.DICE)
_WIDGETS = {
    FieldKind.SWITCH: "switch",
    FieldKind.CHOICE: "menu",
    FieldKind.NAME: "menu",
    FieldKind.CHOICES: "ticks",
    FieldKind.SCRIPT: "script",
    FieldKind.LIST: "list",
}


def widget_for(field: FormField) -> str:
    return (
        "prose"
        if field.key == "description" and str in field.shape.kinds
        else _WIDGETS.get(field.kind, "line")
    )


def shown_text(field: FormField) -> str | list[str]:
    if field.kind is FieldKind.CHOICES:
        return [to_line(each) for each in field.value or ()]
    return to_line(field.value)


def options_for(field: FormField, text: Any) -> list[list[str]]:
    """A menu's options, or a box's suggestions, each as its text and its label."""
    options = {to_line(value): label for value, label in field.options.items()}
    if widget_for(field) == "menu":
        unset = (
            {"": placeholder_for(field)} if field.default is None and not field.is_required else {}
        )
        options = unset | options
        options.setdefault(text, text)  # a name may be spelt otherwise than its entry's
    elif field.kind is FieldKind.LIST:
        options = {line: line.replace("_", " ") for line in map(to_line, field.shape.examples)}
    return [[value, label] for value, label in options.items()]


def placeholder_for(field: FormField) -> str:
    """What an empty field shows."""
    value = inherited(field)
    return "not set" if value is None else f"({to_line(value).replace('_', ' ')})"


def inherited(field: FormField) -> Any:
    """The value of the same key further up, as a unit's targeting is its side's; or None."""
    blocks = [*reversed(field.lineage()[1:-2]), field.at(("rules",))]
    for block in blocks if field.keys[0] == "sides" else ():
        above = block.children.get(field.key) if block.kind is FieldKind.BLOCK else None
        if above and above.value is not None and _form(above) == _form(field):
            return above.value
    return None


def _form(field: FormField) -> object:
    return field.shape.options, {*field.shape.kinds, NoneType}


def reset_words(field: FormField) -> str:
    """What the button that resets a changed field says; "" if there is to be none."""
    if not field.is_changed:
        return ""
    default = field.options.get(field.default) if isinstance(field.default, bool | str) else None
    default = default or to_line(field.default)
    return f"Reset to {default}" if 0 < len(default) < 20 else "Reset"


def other_form_words(field: FormField) -> str:
    """What the button that gives a field its other form says; "" if it has none."""
    shape, forms = field.shape, other_forms(field)
    if not forms:
        return ""
    if isinstance(field.value, dict | list):
        if not takes_one_value(shape):
            return "Leave it out"
        only = shape.options[0] if len(shape.options) == 1 else None
        return f"Set to {only}" if only else "Use one value instead"
    if shape.block:
        return f"Give {listed(key.replace('_', ' ') for key in keys_of(shape.block))}"
    return "Name each amount" if shape.entries else "Give a list"
