"""New values as a designer would type them, in YAML or in JSON."""

import json
import re
from typing import Any

from fairfight.engine.scenario.reading.text import ODD_SPACE, UNSEEN
from fairfight.engine.scenario.reading.tree import plain_value
from fairfight.engine.scenario.reading.yaml_text import NULLS

SHORT = 72  # the longest block that goes on one line
_SMOOTHED = re.compile(
    f"{ODD_SPACE.pattern}|{UNSEEN.pattern}|[\x7f-\x9f\u2018-\u201f\u2028\u2029\ufffe\uffff]"
)
_NEEDS_QUOTES = re.compile(r"""^(?:[\s!&*|>'"%@`#,\[\]{}:?]|-(?:\s|$|--)|\.\.\.|//)|[\s:]$|: | #""")


def one_line(value: Any, *, as_json: bool = False, bracketed: bool = True) -> str:
    """A value on one line. Inside brackets, commas and the like need quotes too."""
    if isinstance(value, dict):
        pairs = (
            f"{one_line(key, as_json=as_json)}: {one_line(inner, as_json=as_json)}"
            for key, inner in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(one_line(item, as_json=as_json) for item in value) + "]"
    if value is None or isinstance(value, bool | int | float):
        return json.dumps(value)
    text = str(value)
    plain = text.isprintable() and text not in ("", *NULLS) and plain_value(text) is text
    plain = plain and not (_NEEDS_QUOTES.search(text) or _SMOOTHED.search(text))
    if plain and not as_json and not (bracketed and re.search(r"[,\[\]{}:?]", text)):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return _SMOOTHED.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def as_key(name: str, *, as_json: bool = False, bracketed: bool = False) -> str:
    """A key is always read as text, so one that is a number needs no quotes."""
    is_number = re.fullmatch("[0-9]+", name) and not as_json
    return name if is_number else one_line(name, as_json=as_json, bracketed=bracketed)


def entry_lines(key: str | None, value: Any, *, spread: bool = False) -> list[str]:
    """The lines of a key and its value, or of a list's item if there is no key."""
    first, *rest = value_lines(value, spread=spread)
    if key is None and not first:
        first, rest = rest[0].lstrip(), rest[1:]
    return [f"{'-' if key is None else as_key(key) + ':'} {first}".rstrip(), *rest]


def value_lines(value: Any, *, spread: bool = False) -> list[str]:
    """What follows a colon, then the lines under it. Only if `spread` has a short block any."""
    if isinstance(value, str) and _fits_under_a_bar(value):
        lines = value.removesuffix("\n").split("\n")
        return ["|" if value.endswith("\n") else "|-", *_indented(lines)]
    flat = one_line(value, bracketed=False)
    if not (value and isinstance(value, dict | list)):
        return [flat]
    pairs = list(value.items()) if isinstance(value, dict) else [(None, item) for item in value]
    nested = any(isinstance(inner, dict) or "\n" in str(inner) for _, inner in pairs)
    if not (nested or spread) and len(flat) <= SHORT:
        return [flat]
    return ["", *_indented([line for pair in pairs for line in entry_lines(*pair)])]


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]


def _fits_under_a_bar(text: str) -> bool:
    odd = re.search(r"^\s| \n| $|\n\n$", text) or _SMOOTHED.search(text)
    return "\n" in text and not odd and text.replace("\n", "").isprintable()
