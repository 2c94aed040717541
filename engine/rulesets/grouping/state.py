"""All that a unit remembers during a battle."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

from fairfight.engine.dice.d6 import DieCode

REMEMBERED = 1 << 13  # answers in each of the ruleset's caches

Status = Literal["fighting", "withdrawn", "casualty", "destroyed"]
Fate = Literal[
    "stunned_out",
    "out_of_wounds",
    "incapacitated",
    "mortally_wounded",
    "disabled",
    "killed",
    "destroyed",
]


class State(NamedTuple):
    """A unit's condition. It holds a band, not members, so counts in one band play alike."""

    status: Status = "fighting"
    band: int = 0
    profile: int = 0  # its place among the battle's different profiles
    shields: DieCode = DieCode()
    maneuverability: DieCode = DieCode()
    guns: tuple[int, ...] = ()
    ammo: tuple[int | None, ...] = ()
    stunned: int = 0  # ends of rounds until it wears off
    ionized: int = 0
    stuns: int = 0  # an individual's, in all
    wounds: int = 0
    crippled: bool = False  # by heavy damage
    turn_lost: bool = False
    busy: bool = False  # it pays the action penalty this round
    before: "State | None" = None  # in a simultaneous round, how it began, once that differs
    fate: Fate | None = None  # what put an individual out; it plays no part in the fight
    # Only house rules change these. All but the last are whole dice.
    attack_bonus: int = 0
    dodge_bonus: int = 0
    damage_bonus: int = 0
    resist_bonus: int = 0
    cover: int = 0
    idle: bool = False

    @property
    def seen(self) -> "State":
        """The state that choices and pools go by."""
        return self.before or self

    @property
    def loaded(self) -> tuple[int, ...]:
        """The guns of each weapon that have ammunition."""
        if 0 not in self.ammo:
            return self.guns
        pairs = zip(self.guns, self.ammo, strict=True)
        return tuple(0 if ammo == 0 else guns for guns, ammo in pairs)


CASUALTY = State("casualty")


def fallen(fate: Fate) -> State:
    """The state of an individual who has met this fate."""
    return State("destroyed" if fate in ("killed", "destroyed") else "casualty", fate=fate)


def standing(state: State) -> bool:
    """Whether a unit is in the fight; in a simultaneous round the fallen fight on to its end."""
    return state.seen.status == "fighting"


def ready(state: State) -> bool:
    """Whether a unit takes its turn."""
    return standing(state) and not state.turn_lost and not state.idle


@lru_cache(maxsize=REMEMBERED)
def as_attacker(state: State) -> State:
    """Only what a unit's own attacks depend on."""
    seen = state.seen
    return _condition(
        seen,
        guns=seen.loaded,
        ammo=(None,) * len(seen.guns),
        attack_bonus=seen.attack_bonus,
        damage_bonus=seen.damage_bonus,
    )


@lru_cache(maxsize=REMEMBERED)
def as_target(state: State) -> State:
    """Only what the pools of attacks on a unit depend on."""
    seen = state.seen
    return _condition(
        seen,
        shields=seen.shields,
        maneuverability=seen.maneuverability,
        dodge_bonus=seen.dodge_bonus,
        resist_bonus=seen.resist_bonus,
        cover=seen.cover,
    )


def _condition(seen: State, **more: Any) -> State:
    """What all of a unit's pools depend on, and some more."""
    return State(
        seen.status,
        seen.band,
        seen.profile,
        stunned=min(seen.stunned, 1),
        ionized=min(seen.ionized, 1),
        wounds=seen.wounds,
        busy=seen.busy and not seen.idle,
        **more,
    )


def degraded(equipment: DieCode, dice: int) -> DieCode:
    """Equipment less some dice; taking a die from pips alone leaves 0D."""
    left = DieCode(equipment.dice - dice, equipment.pips)
    return left if left.dice > 0 or (left.dice == 0 and left.pips > 0) else DieCode()
