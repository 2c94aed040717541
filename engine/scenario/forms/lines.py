"""A field's value as a line of text, and back. A list goes without its outer brackets."""

import re
import sys
from contextlib import suppress
from typing import Any

import yaml

from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.forms.fields import FieldKind, FormField
from fairfight.engine.scenario.reading.tree import key_text
from fairfight.engine.scenario.reading.yaml_text import YamlWriter
from fairfight.engine.scenario.values import parse_value
from fairfight.engine.schema.shapes import Shape


def to_line(value: Any) -> str:
    """A value as it is typed into a field."""
    value = _without_needless_decimals(value)
    if not isinstance(value, dict | list):
        return "" if value is None else key_text(value)
    flow = yaml.dump(
        value,
        Dumper=YamlWriter,
        default_flow_style=True,
        sort_keys=False,
        allow_unicode=True,
        width=sys.maxsize,
    )
    flow = flow.strip()
    for needless in '"', "[{}]":  # as they mostly are
        bare = flow[0] + re.sub(needless, "", flow[1:-1]) + flow[-1]
        with suppress(InputError):
            flow = bare if bare != flow and parse_value(bare) == value else flow
    return flow[1:-1]


def _without_needless_decimals(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_needless_decimals(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_needless_decimals(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def from_line(text: str, field: FormField) -> Any:
    """The value of what was typed into a field; None if nothing was. Raises InputError."""
    if not text.strip():
        return None
    if field.kind is FieldKind.SCRIPT or _is_text(field.shape):
        return text
    line = text.strip()
    if field.kind is FieldKind.LIST:
        items = parse_value(f"[{line.removesuffix(',')}]")
        if line.startswith("[") and len(items) == 1:
            return items[0]
        # A key with a reader of its own may take one item bare, and then gives it back so.
        is_bare = field.value is not None and not isinstance(field.value, list)
        return items[0] if is_bare and len(items) == 1 else items
    if isinstance(field.value, dict) or (field.shape.block and ":" in line):
        return parse_value(line if line.startswith("{") else f"{{{line}}}")
    return parse_value(f"[{line}]" if isinstance(field.value, list) else line)


def _is_text(shape: Shape) -> bool:
    return str in shape.kinds and int not in shape.kinds
