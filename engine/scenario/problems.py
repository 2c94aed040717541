"""Validation errors as a designer needs them: the file, the line, the cause and the likely fix."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from fairfight.engine.base.errors import did_you_mean, nearest, shown
from fairfight.engine.scenario.paths import ONLY_UNITS_ARRIVE, join_path
from fairfight.engine.scenario.reading.tree import Place, Problem, place_of
from fairfight.engine.schema.fields import RefusedKey
from fairfight.engine.schema.shapes import Shape, keys_of
from fairfight.engine.schema.words import bare_key, match

MOST_READ = 100
BOUNDS = {
    "greater_than_equal": ("ge", "is too low: it must be at least"),
    "greater_than": ("gt", "is too low: it must be more than"),
    "less_than_equal": ("le", "is too high: the limit is"),
    "less_than": ("lt", "is too high: it must be less than"),
}
BLOCKS = ("model_type", "dict_type", "model_attributes_type")
LISTS = ("list_type", "tuple_type", "set_type", "frozen_set_type")


def problem_at(tree: Any, shape: Shape, keys: Sequence[str | int], message: str) -> Problem:
    """A problem at the line of the deepest of its keys that was written."""
    place: Place | None = None
    path: list[str | int] = []
    for key in keys:
        if key == "[key]" or (isinstance(key, str) and is_union_branch(key, tree, shape)):
            continue
        if key == 0 and shape.items and isinstance(tree, dict):  # a lone item needs no list
            shape = shape.items
            continue
        step = written_key(tree, shape, key)
        path.append(shape.key(str(key)) or key if step is None else step)
        if step is not None:
            place = place_of(tree, step)
        tree, shape = None if step is None else tree[step], shape.under(key)
    where = "".join(c if c.isprintable() else "?" for c in join_path([str(k)[:80] for k in path]))
    told = f"{where}: {message}" if where else message
    return Problem(place, told, keys=tuple(map(str, path)), cause=message)


def is_union_branch(key: str, tree: Any, shape: Shape) -> bool:
    """Whether pydantic put a word among the keys to say which of several types it tried."""
    if isinstance(tree, dict) and key in tree:
        return False
    types = ("int", "str", "float", "bool", shape.block.__name__ if shape.block else "")
    return key in types or bool(re.match(r"(function-\w+|literal|list|tuple|dict)\[", key))


def written_key(tree: Any, shape: Shape, key: str | int) -> Any:
    """A key as it stands in a written block or list, or None if it is not there."""
    if isinstance(tree, list):
        return int(key) if str(key).isdecimal() and int(key) < len(tree) else None
    if not isinstance(tree, dict):
        return None
    usual = shape.key(str(key))
    return usual if usual in tree else match(str(key), tree)


def validation_problems(error: ValidationError, tree: Any, shape: Shape) -> list[Problem]:
    """The first of the problems that pydantic found, in plain words."""
    details = error.errors(include_url=False)[:MOST_READ]
    # A misspelt key is one problem, and not a second because the right key is missing.
    misspelt = {
        (*detail["loc"][:-1], bare_key(name))
        for detail in details
        if isinstance(refused := detail["input"], RefusedKey)
        if (meant := meant_key(str(detail["loc"][-1]), refused))
        for name in keys_of(refused.block)[meant].names
    }
    problems = []
    for detail in details:
        keys, cause = detail["loc"], detail.get("ctx", {}).get("error")
        absent = detail["type"] == "missing" or detail["input"] is None
        if absent and keys and (*keys[:-1], bare_key(str(keys[-1]))) in misspelt:
            continue
        if detail["type"] == "missing":
            problems.append(missing(tree, shape, keys))
        else:
            keys = (*keys, *getattr(cause, "at", ()))
            problem = problem_at(tree, shape, keys, cause_of(detail))
            problems.append(at_column(problem, getattr(cause, "column", None)))
    return problems


def at_column(problem: Problem, column: int | None) -> Problem:
    """A problem with the column in its file, if it lies at a column of a value on one line."""
    scalar = problem.place and problem.place.scalar
    if not (column and scalar and problem.place) or scalar.line != problem.place.line:
        return problem
    marks = scalar.marks()
    return problem._replace(column=marks[0][1] + column - 1) if marks else problem


def missing(tree: Any, shape: Shape, keys: tuple[str | int, ...]) -> Problem:
    """The problem of a required key that is absent or empty."""
    inner = shape
    for key in keys[:-1]:
        inner = inner.under(key)
    usual = inner.key(str(keys[-1]))
    about = keys_of(inner.block)[usual].field.description if inner.block and usual else None
    message = f"The required key `{usual or keys[-1]}` is missing. {about or ''}".strip()
    return problem_at(tree, shape, keys, message)


def meant_key(typed: str, refused: RefusedKey) -> str | None:
    """The key that an unknown one is most likely a slip for."""
    usual = {name: usual for usual, key in keys_of(refused.block).items() for name in key.names}
    near = nearest(re.split("[:=]", typed)[0], usual)
    return usual[near] if near else None


def unknown_key(typed: str, refused: RefusedKey) -> str:
    """The objection to a key that a block does not take."""
    if refused.repeats:
        return f"{shown(refused.repeats)} and {shown(typed.strip())} are the same key, given twice."
    if found := re.fullmatch(r"([^:=]+?) ?[:=] ?(.+)", typed[:80]):
        return f"A key needs a colon and a space after it: `{found[1]}: {found[2]}`."
    keys, unknown = keys_of(refused.block), f"Unknown key {shown(typed)}."
    for name, key in keys.items():
        inner = key.shape.entries or key.shape
        if inner.key(typed):
            under = f"one of the `{name}`" if key.shape.entries else f"`{name}`"
            return f"{unknown} It belongs under {under}: check the indentation."
    if bare_key(typed) == "arrives":
        return f"{unknown} {ONLY_UNITS_ARRIVE}"
    if meant := meant_key(typed, refused) or nearest(typed, ["include"]):
        return f"{unknown} Did you mean `{meant}`?"
    return f"{unknown} " + (did_you_mean("", keys, listing="The keys here are") or "None go here.")


def cause_of(detail: ErrorDetails) -> str:
    """The cause of one error and its likely fix."""
    kind, value, context = detail["type"], detail["input"], detail.get("ctx", {})
    if isinstance(value, RefusedKey):
        return unknown_key(str(detail["loc"][-1]), value)
    if "error" in context:
        return as_sentence(str(context["error"]))
    if kind in BOUNDS:
        name, words = BOUNDS[kind]
        bound = context[name]
        return f"{shown(value)} {words} {f'{bound:,}' if isinstance(bound, int) else bound}."
    if kind in ("literal_error", "enum"):
        options = [a or b for a, b in re.findall(r"'([^']*)'|(-?\d+)", context["expected"])]
        return f"{shown(value)} is not an option. {did_you_mean(value, options)}"
    if kind in BLOCKS:
        colon = isinstance(value, str) and re.search("[:=]", value)
        fix = "A key needs a colon and a space." if colon else "Is a name, or an indent, missing?"
        return f"Expected a block of keys, not {shown(value)}. {fix}"
    if kind in LISTS:
        return f"Expected a list such as [a, b], not {shown(value)}."
    if kind == "too_short" and not value:
        return "This is empty, and needs at least one entry."
    if kind == "too_short":
        return f"This needs at least {context['min_length']}, and has {context['actual_length']}."
    if kind == "too_long":
        return f"This has too many entries: the limit is {context['max_length']:,}."
    return f"{shown(value)} cannot be used here. {as_sentence(detail['msg'])}"


def as_sentence(message: str) -> str:
    """A ruleset's message with a full stop. Its first word may be a name, so keeps its case."""
    message = re.sub(r"^an? (?=list|block of keys|empty value)", lambda a: a[0].title(), message)
    return message if message.endswith((".", "?", "^")) else f"{message}."
