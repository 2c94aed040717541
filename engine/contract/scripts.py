"""The step that works on plain whole numbers: a script, which is what a rulebook compiles to.

Hit points and the like have too many combinations to number as states, so they are variables, and
arithmetic on them stays arithmetic. Only dice are looked up in tables. A formula has no dice and
changes nothing. Units are known by their place: the first side's as listed, then the second's.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from numpy.typing import NDArray

from fairfight.engine.contract.declarations import Threshold
from fairfight.engine.contract.pieces import Event, Marker
from fairfight.engine.dice.pools import Distribution

T = TypeVar("T")

LARGEST = 1_000_000_000
"""No stat or name is further from 0 than this."""

NO_DIE = -LARGEST - 1
"""Pads a list of faces, and alone stands for an empty list."""


class Cell(Marker):
    """A piece whose state is one whole number."""


class Variable:
    """A whole number for each unit, for each side, or just one for the battle."""

    def __init__(self, start: Iterable[int]) -> None:
        self.start = [int(value) for value in start]
        self.cells = tuple(map(Cell, self.start))


VERDICT = Variable([0])
"""Setting this to 1 plus a side, or to NOBODY, ends the battle once the round's steps are over."""
NOBODY = 3


@dataclass(frozen=True, eq=False)
class Part:
    """A formula or an instruction. Whoever works a formula out may keep its `routine` on it."""

    __slots__ = ("routine",)


@dataclass(frozen=True, eq=False)
class Local(Part):
    """A number, a switch or a list of numbers that lasts no longer than its script."""

    unordered: bool = False  # it holds a list whose order means nothing
    reach: int = LARGEST  # more where it holds part of a sum or a product that is being worked out


@dataclass(frozen=True, eq=False)
class Read(Part):
    variable: Variable
    index: "Formula"


@dataclass(frozen=True, eq=False)
class Fixed(Part):
    """One of some values that never change."""

    values: NDArray[Any]
    index: "Formula"


@dataclass(frozen=True, eq=False)
class Standing(Part):
    unit: "Formula"


@dataclass(frozen=True, eq=False)
class Look(Part):
    """`rule(unit, state)`: a whole number read from a unit's state."""

    rule: Callable[[int, Any], int]
    unit: "Formula"


@dataclass(frozen=True, eq=False)
class Solving(Part):
    """Whether the script is being followed to find a battle's states."""


@dataclass(frozen=True, eq=False)
class Operation(Part):
    """Arithmetic or logic. Neither the result nor an operand is further from 0 than `reach`."""

    name: str
    operands: tuple["Formula", ...]
    reach: int = LARGEST


@dataclass(frozen=True, eq=False)
class Fault(Part):
    """Words for a mistake that only shows in play: `describe(value, unit, round)`."""

    describe: Callable[[Any, int, int], str]
    unit: "Formula"  # whose turn it is, or -1


@dataclass(frozen=True, eq=False)
class Faults(Part):
    """One of some faults, by its place from 1, where one formula stands for those of some lines."""

    each: tuple["Fault | Faults", ...]
    which: Local


@dataclass(frozen=True, eq=False)
class Within(Part):
    """A value that is at fault outside its range, or at 0 unless `zero` is allowed."""

    value: "Formula"
    low: int
    high: int
    fault: Fault | Faults
    zero: bool = True


Formula = int | Local | Read | Fixed | Standing | Look | Solving | Operation | Within


@dataclass(frozen=True, eq=False)
class Members(Part):
    """The places from `low` up to `high` at which `test` holds when `name` is given the place."""

    name: Local
    low: Formula
    high: Formula
    test: Formula


@dataclass(frozen=True, eq=False)
class Let(Part):
    into: Local
    value: Formula


@dataclass(frozen=True, eq=False)
class Store(Part):
    variable: Variable
    index: Formula
    value: Formula


@dataclass(frozen=True, eq=False)
class Become(Part):
    """Give a unit the state `rule(number)`."""

    unit: Formula
    rule: Callable[[int], Hashable]
    number: Formula


@dataclass(frozen=True, eq=False)
class Change(Part):
    """Give a unit the state `rule(state, number)`."""

    unit: Formula
    rule: Callable[[Any, int], Hashable]
    number: Formula


@dataclass(frozen=True, eq=False)
class Draw(Part):
    """Roll a number whose chances are `rule(*arguments)`.

    A replay follows `die_by_die` instead, if there is any, so that it can show the faces.
    """

    into: Local
    rule: Callable[..., Distribution]
    arguments: tuple[Formula, ...]
    fault: Fault
    die_by_die: "Instructions" = ()


@dataclass(frozen=True, eq=False)
class Throw(Part):
    """Make a draw so many times, and add each result to the list that it is drawn into."""

    draw: Draw
    count: Formula


@dataclass(frozen=True, eq=False)
class Branch(Part):
    test: Formula
    then: "Instructions"
    otherwise: "Instructions" = ()


@dataclass(frozen=True, eq=False)
class Repeat(Part):
    """Follow the body, and add 1 to the counter, until the counter is past `last`."""

    counter: Local
    last: int | Local
    body: "Instructions"
    fault: Fault  # for too many turns


@dataclass(frozen=True, eq=False)
class Each(Part):
    """Follow the body for each member: as listed, at random, or from the highest `key` down.

    It may also be followed for places that fail the members' test, or for -1, so it must test them.
    """

    members: Members
    order: Literal["listed", "random", "highest"]
    key: Formula
    waiting: Local  # those whose turn is still to come
    body: "Instructions"
    fault: Fault  # for too many turns


@dataclass(frozen=True, eq=False)
class AllAtOnce(Part):
    """Follow the body for every member, none of whose turns can bear on another's."""

    members: Members
    body: "Instructions"


@dataclass(frozen=True, eq=False)
class Choose(Part):
    """Give the members' name the one whom `Each` would take first, or -1 if there is none."""

    members: Members
    order: Literal["listed", "random", "highest"]
    key: Formula


@dataclass(frozen=True, eq=False)
class Total(Part):
    into: Local
    members: Members
    value: Formula


@dataclass(frozen=True, eq=False)
class Happen(Part):
    """Count the event `rule(unit)`."""

    rule: Callable[[int], Event]
    unit: Formula


@dataclass(frozen=True, eq=False)
class Tell(Part):
    """In a replay, add `say(*values)` to the line about a unit or -1; None starts a new line."""

    unit: Formula
    say: Callable[..., str] | None = None
    values: tuple[Formula, ...] = ()
    clause: str = ""  # the house rule whose doing it is


@dataclass(frozen=True, eq=False)
class Watch(Part):
    """Marks a rule that moves in steps. It does nothing in play."""

    threshold: Callable[..., Threshold]
    values: tuple[Formula, ...]


Instruction = (Let | Store | Become | Change | Draw | Throw | Happen | Tell | Watch) | (
    Branch | Repeat | Each | AllAtOnce | Choose | Total
)
Instructions = tuple[Instruction, ...]


class Script:
    """Follow some instructions. No group or pool in them has more members than `longest`."""

    def __init__(self, body: Instructions, longest: int = 1) -> None:
        self.body, self.longest = body, longest
        stores = (part for part in parts_of(body) if isinstance(part, Read | Store))
        self.variables = tuple(dict.fromkeys(part.variable for part in stores))
        self._derived: dict[object, Any] = {}

    def derived(self, make: Callable[["Script"], T]) -> T:
        """`make(self)`, which is worked out once and lasts as long as the script."""
        if make not in self._derived:
            self._derived[make] = make(self)
        made: T = self._derived[make]
        return made


class Opening(NamedTuple):
    """What comes before the first round. Casualty curves start between the two."""

    starting_rolls: Sequence[Script] = ()
    setup: Sequence[Script] = ()


def inner_parts(part: object) -> list[Part]:
    """The formulas and instructions directly inside one, or inside a tuple of them."""
    found = []
    for field in vars(part).values() if isinstance(part, Part) else [part]:
        if isinstance(field, Part):
            found.append(field)
        elif type(field) is tuple:
            found += [each for each in field if isinstance(each, Part)]
    return found


def parts_of(part: object) -> Iterator[Part]:
    """Every formula and instruction in one, or in a tuple of them, once each."""
    waiting = [part] if isinstance(part, Part) else inner_parts(part)[::-1]
    seen: set[Part] = set()
    while waiting:
        if (found := waiting.pop()) not in seen:
            seen.add(found)
            yield found
            waiting += inner_parts(found)[::-1]
