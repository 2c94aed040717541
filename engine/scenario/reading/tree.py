"""A scenario as it was written: plain dicts and lists that remember their lines."""

import re
from collections.abc import Container, Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from fairfight.engine.base.errors import InputError, shown
from fairfight.engine.base.limits import MAX_VALUES
from fairfight.engine.scenario.reading.scalars import Scalar

MOST_SHOWN = 50  # problems in one error


class Place(NamedTuple):
    """A line of a file, or of text that came from no file.

    That of a key also has the key's column and, if its value is text, how that was typed.
    """

    file: str
    line: int
    column: int = 1
    scalar: Scalar | None = None

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.file else f"line {self.line}"


class Problem(NamedTuple):
    """One thing wrong with the input, with where it is if that is known."""

    place: Place | None
    message: str
    column: int | None = None
    keys: tuple[str, ...] = ()  # of the value at fault
    cause: str = ""  # the message without those keys, if it starts with them

    def __str__(self) -> str:
        column = f", column {self.column}" if self.column else ""
        return f"{self.place}{column}: {self.message}" if self.place else self.message


class InputProblems(InputError):
    """An error that keeps its problems, for a caller that shows each where it lies."""

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = tuple(problems)


class KeyBlock(dict[str, Any]):
    """A mapping with the place of each key."""

    def __init__(self) -> None:
        self.places: dict[str | int, Place | None] = {}
        self.inherited: set[str] = set()  # keys that came through `<<:`
        self.anchored: set[str] = set()  # keys that hold an anchor used elsewhere

    def put(self, key: str, value: Any, place: Place | None) -> None:
        self[key] = value
        self.places[key] = place

    def only(self, keys: Container[object]) -> "KeyBlock":
        """A copy with only some of the keys."""
        block = KeyBlock()
        for key in self:
            if key in keys:
                block.put(key, self[key], self.places[key])
        block.inherited = self.inherited
        return block


class ItemList(list[Any]):
    """A list with the place of each item."""

    def __init__(self) -> None:
        self.places: dict[str | int, Place | None] = {}

    def put(self, value: Any, place: Place | None) -> None:
        self.places[len(self)] = place
        self.append(value)


class SizeLimit:
    """Counts keys and values, to stop a few lines of aliases from growing without end."""

    def __init__(self) -> None:
        self.left = MAX_VALUES

    def spend(self, values: int, place: Place | None) -> None:
        self.left -= values
        if self.left < 0:
            raise refusal(
                place,
                "The scenario is too large: with its aliases and includes written out it has "
                f"over {MAX_VALUES:,} keys and values, the limit.",
            )


def refusal(place: Place | None, message: str) -> InputProblems:
    """The error for a problem that stops the reading."""
    return joint_refusal([Problem(place, message)])


def joint_refusal(
    problems: list[Problem], source: str | None = None, more: int = 0
) -> InputProblems:
    """One error that lists the problems in the order of their lines."""
    unique = list({str(problem): problem for problem in problems}.values())
    unique.sort(key=lambda problem: (problem.place or ("", 0))[:2])
    more += max(0, len(unique) - MOST_SHOWN)
    lines = [
        f"{source}: {problem}" if source and not problem.place else str(problem)
        for problem in unique[:MOST_SHOWN]
    ]
    if len(lines) > 1:
        lines = [f"{len(lines) + more:,} problems:", *(f"  {line}" for line in lines)]
    lines += [f"  ... and {more:,} more."] if more else []
    return InputProblems("\n".join(lines), unique[:MOST_SHOWN])


def place_of(written: object, key: str | int) -> Place | None:
    """Where a key or an item was written, if it came from a file."""
    return written.places.get(key) if isinstance(written, KeyBlock | ItemList) else None


def from_python(value: Any) -> Any:
    """A numpy value, a path or a validated block as the plain value it stands for."""
    if value is None or type(value) in (str, int, KeyBlock, ItemList):
        return value
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True)
    if isinstance(value, Path):
        return str(value)
    return value.tolist() if hasattr(value, "tolist") and not isinstance(value, type) else value


def is_list(value: object) -> bool:
    """Whether a value is a list; a named tuple, such as a die code, is not."""
    return isinstance(value, list | range) or type(value) is tuple


def key_text(key: object) -> str:
    """A key from a file or from Python, as text."""
    key = from_python(key)
    if key is None or not isinstance(key, Hashable) or (isinstance(key, int) and abs(key) > 1e60):
        raise InputError(f"A key cannot be {shown(key)}.")
    return str(key).lower() if isinstance(key, bool) else str(key)


def as_plain(value: Any) -> Any:
    """A tree as ordinary dicts and lists."""
    if isinstance(value, dict):
        return {key: as_plain(inner) for key, inner in value.items()}
    return [as_plain(inner) for inner in value] if isinstance(value, list) else value


def tidied(tree: Any) -> Any:
    """Keys as plain dicts, without spaces at the ends of lines, which a `|` block cannot hold."""
    if isinstance(tree, dict):
        return {key: tidied(value) for key, value in tree.items()}
    if isinstance(tree, str):
        return "\n".join(line.rstrip() for line in tree.split("\n"))
    return as_plain(tree)


def size_of(value: object) -> int:
    """How much a single value counts towards the SizeLimit: long text counts as many."""
    return 1 + len(value) // 100 if isinstance(value, str) else 1


PLAIN_NUMBER = re.compile(r"(?:0|-?[1-9][0-9]{0,39})(\.[0-9]{1,15})?")


def plain_value(text: str) -> str | int | float | bool:
    """Unquoted text as a number or a switch only where that prints back as the same text.

    So `007`, `1.50`, `+2` and `No` reach their key as they were typed, and the key decides.
    """
    if found := PLAIN_NUMBER.fullmatch(text):
        number = float(text) if found[1] else int(text)
        return number if str(number) == text else text
    return {"true": True, "false": False}.get(text, text)
