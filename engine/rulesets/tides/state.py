"""The plain values that a phase is played with, and what a check does to them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fairfight.engine.base.wording import amounts_of
from fairfight.engine.dice.adjustments import Adjustments
from fairfight.engine.dice.narrative import DieFaces, Pool

Leads = TypeVar("Leads", int, NDArray[np.int64])


class Tide(NamedTuple):
    """What checks have done to the phase, or what one check does, as the first side sees it.

    `lead` counts results that settle the phase outright: above 0 they favour the first side.
    """

    boosts: int = 0
    setbacks: int = 0
    upgrades: int = 0
    enemy_upgrades: int = 0
    lead: int = 0

    def seen_by(self, side: int) -> "Tide":
        """The same tide from a side's point of view: mirrored for the second."""
        if side == 0:
            return self
        return Tide(self.setbacks, self.boosts, self.enemy_upgrades, self.upgrades, -self.lead)

    @lru_cache(maxsize=1 << 14)  # noqa: B019 (a Tide is a small value, shared by equal ones)
    def added_to(self, pool: Pool) -> Pool:
        """A pool with these dice and upgrades."""
        extra = Pool(boost=self.boosts, setback=self.setbacks)
        return pool.upgrade(self.upgrades, self.enemy_upgrades) + extra

    def effect(self, own: str, enemy: str) -> str:
        """What it does to the phase in words, as the side named `own` sees it."""
        ours = amounts_of(boost=self.boosts, setback=self.setbacks, upgrade=self.upgrades)
        theirs = amounts_of(upgrade=self.enemy_upgrades)
        parts = [f"{what} for {whom}" for what, whom in ((ours, own), (theirs, enemy)) if what]
        if self.lead:
            parts.append(f"an outright win for {own if self.lead > 0 else enemy}")
        return ", ".join(parts) or "no effect"


class Symbols(NamedTuple):
    """What a check has to pass on: boost dice (setback dice if negative), triumphs, despairs."""

    boosts: int = 0
    triumphs: int = 0
    despairs: int = 0


class Hand(NamedTuple):
    """The symbols that a side holds; during its turn, also the option taken, then its result."""

    symbols: Symbols = Symbols()
    option: int = 0
    change: Tide = Tide()


class CheckTerms(NamedTuple):
    """The numbers that a check is read by."""

    dice: DieFaces
    successes_to_pass: int
    advantage_per_boost: int
    threat_per_setback: int
    upgrades_per_triumph: int
    upgrades_per_despair: int

    def worth(self, symbols: Symbols) -> Tide:
        """The dice and upgrades that symbols buy, as the side that rolled them sees it."""
        return Tide(
            max(symbols.boosts, 0),
            max(-symbols.boosts, 0),
            symbols.triumphs * self.upgrades_per_triumph,
            symbols.despairs * self.upgrades_per_despair,
        )


class Option(NamedTuple):
    """A danger level as one actor faces it. With no `pool`, there is no check."""

    name: str
    pool: Pool | None = None
    results: tuple[Tide, Tide] = (Tide(), Tide())  # of a failure and of a pass
    adjustments: Adjustments = Adjustments()

    def rolled(self, received: Tide) -> Pool | None:
        """The pool as it is rolled: what was handed on can be downgraded or removed too."""
        return self.pool and self.adjustments.applied_to(received.added_to(self.pool))


class Actor(NamedTuple):
    """Someone who acts in every phase. Among several options, the least difficult is first."""

    name: str
    side: int
    options: tuple[Option, ...]
    initiative: Pool | None

    @property
    def can_settle(self) -> bool:
        """Whether a check of its can win or lose the phase outright."""
        return any(result.lead for option in self.options for result in option.results)


class Turn(NamedTuple):
    """An actor, by number, and how many of its own side have acted before it."""

    actor: int
    place: int


class Party(NamedTuple):
    """Both sides' actors and the rules that they act under. Unless `rolled`, they are in order."""

    actors: tuple[Actor, ...]
    terms: CheckTerms
    rolled: bool
    symbols_passed: bool
    leftovers_to_battle: bool
    conflict: str
    tie_margin: float

    def members(self, side: int) -> list[int]:
        """The numbers of a side's actors."""
        return [number for number, actor in enumerate(self.actors) if actor.side == side]

    def with_idle(self, idle: Sequence[bool]) -> "Party":
        """The party when each side that is idle makes no checks."""
        no_check = (Option("none"),)
        actors = (a._replace(options=no_check) if idle[a.side] else a for a in self.actors)
        return self._replace(actors=tuple(actors))

    @property
    def chooses(self) -> bool:
        """Whether any actor picks its danger level during play."""
        return any(len(actor.options) > 1 for actor in self.actors)

    @property
    def first_to_choose(self) -> Actor:
        """The first listed actor that picks its danger level."""
        return next(actor for actor in self.actors if len(actor.options) > 1)

    @property
    def always_settles(self) -> bool:
        """Whether some actor's check settles every phase, so that the armies never roll."""
        leads = ([r.lead for each in actor.options for r in each.results] for actor in self.actors)
        return self.conflict != "cancel" and any(map(all, leads))

    def lead_after(self, change: Tide, lead: Leads) -> Leads:
        """The lead once a check has made this change."""
        if self.conflict == "first":
            unsettled: Leads = (lead == 0) * 1
            return lead + unsettled * change.lead
        if self.conflict == "last" and change.lead:
            return lead * 0 + change.lead
        return lead + change.lead
