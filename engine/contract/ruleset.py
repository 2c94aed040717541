"""The class that a ruleset extends, and what its `aftermath` is given and gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from fairfight.engine.contract.declarations import (
    Choice,
    Published,
    Reading,
    Section,
    Stat,
    Threshold,
)
from fairfight.engine.contract.lab import Check
from fairfight.engine.contract.pieces import Event, Unit
from fairfight.engine.contract.scripts import Opening
from fairfight.engine.contract.steps import Step
from fairfight.engine.schema.fields import Model
from fairfight.engine.schema.shapes import Shape, keys_of


class Endings(Protocol):
    """Many finished battles: every array has one entry for each."""

    @property
    def winner(self) -> NDArray[np.int64]:
        """The winning side, 0 or 1; anything higher where there is none."""

    def count(self, rule: Callable[[Unit, Any], int], unit: Unit) -> NDArray[np.int64]:
        """`rule(unit, state)`, which is never negative, for the unit's last state."""

    def average(self, rule: Callable[[Unit, Any], int], unit: Unit) -> NDArray[np.float64]:
        """As `count`, for a rule that reads what `Ruleset.forget` drops.

        It may be the mean over battles that end alike in all else. So add these up, or multiply
        them by counts, but do not round them or multiply them by each other.
        """


class Figure(NamedTuple):
    """A count to average over the battles; `unit` is "" for the whole side."""

    side: int
    unit: str
    name: str
    values: NDArray[np.int64] | NDArray[np.float64]


class Eventless:
    """Marks a built-in ruleset that has no events, scripts or opening steps."""


def is_word(shape: Shape) -> bool:
    """Whether a key takes a switch, one of some named options, or a list of them."""
    return bool(shape.options or bool in shape.kinds or (shape.items and shape.items.options))


class Ruleset(ABC):
    """A game's rules. An instance is one battle: those rules and two sides.

    The engine plays round after round. After each, a side with no unit standing has lost.
    `__init__` may raise `Refusal` for a scenario that the rules forbid, and should be quick: a
    sweep makes one instance for each point.
    """

    name: ClassVar[str]
    Rules: ClassVar[type[Model]] = Model
    Side: ClassVar[type[Model]]
    strength_name: ClassVar[str] = "members"
    round_name: ClassVar[str] = "round"

    def __init__(self, rules: Any, sides: Mapping[str, Any]) -> None:
        self.rules = rules
        self.side_names = tuple(sides)
        self.sides = tuple(sides.values())

    @abstractmethod
    def units(self) -> Sequence[Unit]:
        """Both sides' units as the battle starts, in listed order. The engine asks once."""

    @abstractmethod
    def round(self, units: Sequence[Unit], first: int) -> Sequence[Step]:
        """The steps of a round in which side `first` has the initiative."""

    @abstractmethod
    def standing(self, state: Any) -> bool:
        """Whether a unit is still in the fight. One that is out stays out."""

    @abstractmethod
    def strength(self, unit: Unit, state: Any) -> int:
        """What a unit counts for in the casualty curves."""

    def has_left(self, state: Any) -> bool:
        """Whether a unit that is out of the fight left it, and so survives with its strength."""
        return False

    def opening_steps(self, units: Sequence[Unit]) -> Opening:
        """What happens once, before the battle is first judged."""
        return Opening()

    def initiative(self) -> float:
        """The chance, each round, that the first listed side has the initiative."""
        return 1.0

    def draw(self, state: Any) -> str:
        """Why a standing unit in this state ends the battle undecided, or "" if it does not."""
        return ""

    def stalemate(self, standing: Mapping[Unit, Any]) -> str:
        """Why nothing can change any more, given the first few standing units of each side."""
        return "neither side can harm the other"

    def published(self) -> Iterable[Published]:
        """What house rules may read and change in each unit, beside its strength."""
        return ()

    def expect_house_rules(self) -> None:  # noqa: B027 (it is optional)
        """Called after `__init__` if house rules or late arrivals may change this battle.

        Drop any shortcut that they could make wrong, or raise `Refusal`.
        """

    def stand_in(self, state: Any, left: bool) -> Any:
        """The fallen state that rules see in place of a unit that has `left` or has yet to arrive.

        With None, a step that reads such a unit does nothing.
        """
        return None

    def forget(self, state: Any) -> Any:
        """A fallen unit's state less what only `aftermath` reads, such as how it fell.

        Solving then needs no state for each mix of those. `Endings.average` still sees them.
        """
        return state

    def aftermath(self, units: Sequence[Unit], endings: Endings) -> Iterable[Figure]:
        """Counts to report for one side, whose units these are, such as casualties who recover."""
        return ()

    def events(self) -> Iterable[Event]:
        """The events to report, in order, even those that never happen."""
        return ()

    def play_key(self) -> Hashable:
        """A value shared only by battles that play alike, strengths aside; None if unknown.

        A study plays such battles once.
        """
        return None

    def explain(self) -> Iterable[Section]:
        """The scenario read back as dice pools and gates."""
        return ()

    def remarks(self) -> Iterable[str]:
        """What every answer should mention: an assumption made, a weapon a group cannot use."""
        return ()

    def stats(self) -> Iterable[Stat]:
        """The sides' numbers that are worth stepping up and down."""
        return ()

    def choices(self) -> Iterable[Choice]:
        """What the players decide."""
        return ()

    def readings(self) -> Iterable[Reading]:
        """The rulings that bear on this battle and could be read another way."""
        return ()

    def rulings(self) -> Iterable[str]:
        """The keys under `rules:` that can matter in this battle; by default, every word or switch.

        Answers name these, and also the readings, the choices and any rule that was changed.
        """
        return [name for name, key in keys_of(self.Rules).items() if is_word(key.shape)]

    def withdrawal(self) -> str:
        """The word for a side that loses by leaving, as "Routed"; "" if no unit can leave."""
        return "" if type(self).has_left is Ruleset.has_left else "Fled"

    def remote_winners(self) -> Sequence[int] | None:
        """If rolls leave out their least likely outcomes, the sides that could win; else None.

        An exact answer then calls nothing certain that those outcomes could change.
        """
        return None

    def thresholds(self) -> Iterable[Threshold]:
        """Where this battle starts on each rule that moves in steps."""
        return ()

    def checks(self) -> Iterable[Check]:
        """The questions of its own that this ruleset adds to `audit`."""
        return ()
