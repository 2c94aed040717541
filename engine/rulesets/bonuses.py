"""The values that house rules can change, under the same names in every built-in ruleset."""

from collections.abc import Hashable, Iterator
from functools import partial
from operator import attrgetter
from typing import Any

from fairfight.engine.contract.declarations import Published

MAX_BONUS = 20
RANGES = {"cover": (0, MAX_BONUS), "idle": (0, 1)}


def changeable(**about: str) -> Iterator[Published]:
    """Values that are the fields of the same names in a unit's state, a NamedTuple."""
    for name, words in about.items():
        low, high = RANGES.get(name, (-MAX_BONUS, MAX_BONUS))
        yield Published(name, words, attrgetter(name), partial(_with_value, name), low, high)


def _with_value(name: str, state: Any, value: int) -> Hashable:
    changed: Hashable = state._replace(**{name: value})
    return changed


def counting(**values: int) -> str:
    """What a replay adds to a roll that house rules changed: " (counting attack_bonus +2)"."""
    if not any(values.values()):
        return ""
    named = ", ".join(f"{name} {value:+}" for name, value in values.items() if value)
    return f" (counting {named})"
