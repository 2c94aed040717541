"""Marks a key whose value names something else in the scenario, so that a form can offer those."""

from dataclasses import dataclass
from enum import Enum, auto


class From(Enum):
    """Where the keys to some names start."""

    TOP = auto()
    OWN_BLOCK = auto()
    OWN_SIDE = auto()
    OTHER_SIDE = auto()
    BOTH_SIDES = auto()


@dataclass(frozen=True)
class NameAmong:
    """The key takes the name of an entry under `keys`, or one of the words in `also`."""

    start: From
    keys: tuple[str, ...]
    also: tuple[str, ...] = ()
