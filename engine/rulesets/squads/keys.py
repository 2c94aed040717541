"""The keys of a Squads scenario."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from fairfight.engine.base.errors import shown
from fairfight.engine.base.wording import counted
from fairfight.engine.rulesets import named_targets
from fairfight.engine.rulesets.declaring import key
from fairfight.engine.rulesets.squads.rolls import Die
from fairfight.engine.rulesets.squads.sacrifice import BonusPrice
from fairfight.engine.schema.fields import Count, Model, Named, Needed, Number, Switch, Text, Whole
from fairfight.engine.schema.names import From, NameAmong
from fairfight.engine.schema.words import plain_key

MOST_CHARACTERISTIC = 1_000
MOST_SHOTS = 1_000
MOST_WOUNDS = 1_000_000
MOST_RATE = 100
MOST_JOIN_AT = 1_000

Characteristic = Annotated[Whole, Field(ge=0, le=MOST_CHARACTERISTIC)]
ToReach = Annotated[Needed, Field(ge=0, le=MOST_CHARACTERISTIC)]
Rate = Annotated[Whole, Field(ge=1, le=MOST_RATE)]
Targeting = Literal["first", "random", "largest", "weakest"]


class Bonuses(Model):
    """The bonuses that a side always buys."""

    hit: Characteristic = key(0, "The bonus to buy on the hit roll.")
    wound: Characteristic = key(0, "The bonus to buy on the wound roll.")


def _means_never(value: object) -> bool:
    return plain_key(str(value)) in ("never", "none", "no", "off", "false")


def _sacrifice(value: object) -> object:
    if isinstance(value, Mapping | Bonuses):
        return Bonuses.model_validate(value)
    if value == "best":
        return value
    if _means_never(value):
        return "never"
    raise ValueError(
        f"{shown(value)} is not a way to sacrifice. Write `best`, `never`, or the bonuses to buy, "
        "such as `{hit: 1, wound: 0}`."
    )


def _never_as_zero(value: object) -> object:
    return 0 if _means_never(value) else value


def _position(value: object) -> object:
    parts = value.strip("[]() ").split(",") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        raise ValueError("A position is two numbers, in inches, such as `[0, 1.5]`.")
    return parts


def _lists_of_names(value: object) -> object:
    """The groups, where a single group may go without its outer brackets."""
    if isinstance(value, list) and value and not any(isinstance(x, list | tuple) for x in value):
        return [value]
    return value


Sacrifice = Annotated[Literal["best", "never"] | Bonuses, BeforeValidator(_sacrifice)]
JoinAt = Annotated[Whole, Field(ge=0, le=MOST_JOIN_AT), BeforeValidator(_never_as_zero)]
Position = Annotated[tuple[Number, Number], BeforeValidator(_position)]
OwnUnit = Annotated[Text, NameAmong(From.OWN_SIDE, ("units",))]


class Rates(Model):
    """The dice given up for each step of bonus."""

    veteran: Rate = key(1, "What a veteran squad pays.")
    squad: Rate = key(2, "What any other squad pays.")
    group: Rate = key(3, "What a group of units pays.")


class Rules(Model):
    """The numbers and rulings of Squads."""

    die_sides: Annotated[Whole, Field(ge=2, le=20)] = key(6, "The sides of every die.")
    natural_one_fails: Switch = key(False, "A rolled 1 always fails.")
    natural_six_succeeds: Switch = key(False, "The die's top face always succeeds.")
    wound_roll: Literal["separate", "carry_over"] = key(
        "separate", "Each hit rolls to wound, or the target rolls against the hit's total."
    )
    wound_base: ToReach = key(4, "What a separate wound roll must reach, on top of toughness.")
    rates: Rates = key(Rates(), "The dice given up for each step of bonus.")
    bonus_step: Rate = key(1, "The bonus that one payment buys.")
    bonus_cap: Characteristic | None = key(None, "The largest bonus on a die, or none.")
    bonus_reach: Literal["one_die", "all_dice"] = key(
        "one_die", "A bonus goes on one die, or is paid for once and goes on all that are rolled."
    )
    sacrifice_against: Literal["any", "lone_model"] = key(
        "any", "Dice may be given up against any unit, or only one with a single model left."
    )
    models_to_sacrifice: Count = key(
        2, "The living models a unit needs to sacrifice outside a group."
    )
    coherency: Annotated[Number, Field(ge=0)] = key(
        2, "The longest link, in inches, in the chain of a group's units."
    )
    turn_order: Literal["initiative", "listed"] = key(
        "initiative", "A coin picks who starts each round, or the first listed side always does."
    )
    initiative_chance: Annotated[Number, Field(ge=0, le=1)] = key(
        0.5, "The chance that the coin picks the first listed side."
    )
    sacrifice: Sacrifice = key(
        "best",
        "When dice are given up for a bonus: whenever that is `best`, `never`, or always for set "
        "bonuses to hit and wound.",
    )
    targeting: Targeting = key("first", "Which enemy unit is attacked.")
    join_at: JoinAt = key(0, "Units of this many models or fewer join when it pays; 0 for never.")

    @property
    def die(self) -> Die:
        """The die that every roll uses."""
        return Die(self.die_sides, self.natural_one_fails, self.natural_six_succeeds)

    def terms(self, rate: int | None) -> BonusPrice:
        """What a bonus costs to those who pay this rate."""
        return BonusPrice(rate, self.bonus_step, self.bonus_cap, self.bonus_reach == "all_dice")


class Squad(Model):
    """A unit: one model, or several of a kind."""

    count: Count = key(1, "How many models it has.")
    veteran: Switch = key(False, "It gives up dice for a bonus at the veteran rate.")
    ranged: Characteristic = key(2, "Added to its hit rolls.", names=["ranged", "martial"])
    strength: Characteristic = key(2, "Added to its wound rolls.")
    toughness: Characteristic = key(2, "How hard it is to wound.")
    defence: ToReach = key(6, "The number an attack on it must reach.")
    wounds: Annotated[Whole, Field(ge=1, le=MOST_WOUNDS)] = key(
        1, "The wounds that remove one model."
    )
    shots: Annotated[Whole, Field(ge=0, le=MOST_SHOTS)] = key(1, "Attack dice for each model.")
    command: Characteristic = key(3, "The most units in a group with it.")
    leads: Characteristic | None = key(
        None, "A group with it may have this many units, whatever their Command."
    )
    at: Position | None = key(
        None, "Where it stands, as two numbers in inches. Units must be close to group."
    )
    target: named_targets.Enemy | None = key(None, named_targets.ABOUT)
    wounds_lost: Annotated[Whole, Field(ge=0)] = key(
        0, "The wounds that the whole unit has lost before the battle."
    )

    @field_validator("wounds_lost")
    @classmethod
    def _check_wounds_lost(cls, lost: int, info: ValidationInfo) -> int:
        if {"count", "wounds"} <= info.data.keys():
            most = info.data["count"] * info.data["wounds"]
            if lost >= most:
                raise ValueError(
                    f"This unit has {counted(most, 'wound')} in all, so it can start with "
                    f"{most - 1:,} lost at most."
                )
        return lost


class Side(Model):
    """A side's units, and how its player uses them."""

    units: Annotated[Named[Squad], Field(min_length=1)] = key(
        ..., "The units by name, in the order they act."
    )
    groups: Annotated[tuple[tuple[OwnUnit, ...], ...], BeforeValidator(_lists_of_names)] = key(
        (), "The units that start as a group: a list of names for each."
    )
    join_at: JoinAt | None = key(
        None,
        "Its units of this many models or fewer join when it pays; left out, as the rules say.",
    )
    sacrifice: Sacrifice | None = key(
        None, "When its units give up dice for a bonus; left out, as the rules say."
    )
    targeting: Targeting | None = key(
        None, "Which enemy its units attack; left out, as the rules say."
    )
