"""The scenario keys of Grouping: its options, numbers and tables, then the sides' units."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import Field

from fairfight.engine.base.errors import Refusal, did_you_mean, shown
from fairfight.engine.base.limits import MAX_MEMBERS
from fairfight.engine.dice.d6 import Bonus, Code, DieCode, WildDie
from fairfight.engine.rulesets import named_targets
from fairfight.engine.rulesets.declaring import key
from fairfight.engine.rulesets.grouping import charts
from fairfight.engine.rulesets.grouping.charts import chart_for, table_for
from fairfight.engine.schema import fields
from fairfight.engine.schema.fields import Count, Model, Named, Needed, Switch, Text, Whole
from fairfight.engine.schema.names import From, NameAmong
from fairfight.engine.schema.words import bare_key, plain_key

MAX_BANDS = 200
MAX_BONUS_PER_BAND = 10  # dice
MAX_DURATION = 100  # rounds
MAX_WEAPONS = 50
MAX_ATTACKS = 1000
MAX_AMMO = 10**9

RESIST = ("resist", "strength", "body", "hull")
NEEDS_RESIST = "`resist` (or `strength`, `body`, `hull`) is missing. Add one such as `resist: 3D`."

Kind = Literal["character", "vehicle", "starship"]
CombatRoll = Literal["attack", "reaction", "damage", "resistance"]
Targeting = Literal["first", "random", "largest", "weakest"]
Fire = Literal["first", "best", "all"]

SCALES = {
    "character": DieCode(0),
    "speeder": DieCode(2),
    "walker": DieCode(4),
    "starfighter": DieCode(6),
    "capital": DieCode(12),
    "death_star": DieCode(24),
}
SCALE_KINDS: dict[str, Kind] = {"character": "character", "speeder": "vehicle", "walker": "vehicle"}
ONE_DIE = DieCode(1)


def _read_share(written: Any) -> Fraction:
    text = re.sub(r"\s", "", str(written))
    if re.fullmatch(r"[0-9]{1,4}/[1-9][0-9]{0,3}|[0-9]{0,3}\.?[0-9]{1,4}%?", text):
        share = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if share <= 1 and share.denominator <= 10_000:
            return share
    raise ValueError(f"{shown(written)} is not a share from 0 to 1, such as 1/3, 0.25 or 40%.")


Share = Annotated[
    Fraction,
    pydantic.PlainValidator(_read_share),
    pydantic.PlainSerializer(lambda share: str(share), return_type=str),
    pydantic.WithJsonSchema({"type": ["string", "number"], "examples": ["1/3", "40%"]}),
]
Duration = Annotated[Whole, Field(ge=1, le=MAX_DURATION)]
Small = Annotated[Whole, Field(ge=1, le=100)]
Taken = Annotated[Whole, Field(ge=0)]
Total = Annotated[Needed, Field(ge=0, le=charts.MAX_MARGIN)]


class Rules(Model):
    """The Grouping rule's options, numbers and tables."""

    wild_die: WildDie = key(
        "explode",
        "What the wild die in every pool does: a 6 rolls again (`explode`), a first 1 also "
        "removes itself and the highest other die (`explode_drop`), or neither.",
    )
    pips_per_die: Small = key(3, "Pips that equal 1D when codes are compared.")
    smallest_pool: Small = key(1, "The fewest dice that are rolled.")

    bands: tuple[Count, ...] = key(
        (3, 6, 12, 25, 50, 100, 200), "The most members in each size band, from the smallest."
    )
    band_growth: Annotated[Whole, Field(ge=2, le=1000)] = key(
        2, "How many times larger each band after the last listed is."
    )
    bonus_per_band: Bonus = key(ONE_DIE, "What each size band adds to a group's Grouping modifier.")
    bonus_applies_to: tuple[CombatRoll, ...] = key(
        ("attack", "reaction", "damage", "resistance"),
        "The combat rolls that get the Grouping modifier.",
    )
    members_left: Share = key(
        Fraction(1, 2), "The share of members left when a group loses a band."
    )
    last_survivor: Switch = key(False, "One member outlives a wiped-out group.")

    turn_order: Literal["initiative", "listed", "simultaneous"] = key(
        "initiative",
        "Which side acts first each round: the one that wins a Perception roll, the one listed "
        "first, or both at once.",
    )
    targeting: Targeting = key("first", "Which enemy a unit attacks.")
    weakest_by: Literal["codes", "pools"] = key(
        "codes",
        "How the weakest enemy is found: `pools` counts scale and the Grouping modifier, and "
        "`codes` does not.",
    )
    fire: Fire = key("first", "Which weapons a unit fires.")
    best_margin: Total = key(4, "The damage margin that `fire: best` aims for.")
    disarmed: Literal["withdraws", "stays"] = key(
        "withdraws", "What a unit with nothing left to fire does."
    )

    difficulty: Total = key(10, "The total that hits a unit that does not react.")
    attacker_wins_ties: Switch = key(True, "An attack hits on an equal total.")
    scales: Named[Code] = key(SCALES, "Scales to change or add, with their codes.")
    scale_kinds: Named[Kind] = key(
        SCALE_KINDS, "The usual kind of unit at each scale; starship if not listed."
    )
    cross_scale: Literal["shift", "flat", "additive"] = key(
        "shift", "How the Grouping modifier combines with a difference in scale."
    )
    action_penalty: Switch = key(False, "Attacking and dodging in one round costs dice on both.")
    action_cost: Bonus = key(ONE_DIE, "What `action_penalty` takes off both rolls.")
    defence: Literal["rolled", "fixed"] = key(
        "rolled", "Whether a reaction is rolled or is a fixed number."
    )
    defence_multiplier: Annotated[Whole, Field(ge=1, le=6)] = key(
        5, "What each die of the reaction code is worth in a fixed defence."
    )
    defence_per_die: Total = key(
        3, "What each die of bonus or penalty is worth in a fixed defence."
    )

    gate: Bonus = key(DieCode(4), "How far below a defence a group may still attack.")
    fixed_gate: Code = key(
        DieCode(6), "The attack gate under fixed defences, before the multiplier."
    )
    gate_counts: Literal["pools", "skills"] = key(
        "pools",
        "What the gate compares: whole `pools`, or `skills` without fire control, maneuverability"
        " and armour.",
    )
    shields_only_margin: Total = key(
        1, "The margin that blows shields when the hull is out of reach."
    )

    mass_character_chart: charts.Chart = chart_for(
        "a group of characters",
        "1-3: stunned, 4-8: {lose: 1}, 9-12: {lose: 2}, 13-15: casualties, 16+: destroyed",
    )
    mass_craft_chart: charts.Chart = chart_for(
        "a group of vehicles or starships",
        "1-3: shields_blown, 4-8: light_damage, 9-12: [{lose: 1}, light_damage], "
        "13-15: [{lose: 2}, light_damage], 16-18: casualties, 19+: destroyed",
    )
    character_chart: charts.Chart = chart_for(
        "one character",
        "1-3: stunned, 4-8: wounded, 9-12: incapacitated, 13-15: mortally_wounded, 16+: killed",
    )
    craft_chart: charts.Chart = chart_for(
        "one vehicle or starship",
        "0-3: shields_blown, 4-8: light_damage, 9-12: heavy_damage, 13-15: disabled, "
        "16+: destroyed",
    )
    starship_light_damage: charts.DamageTable = table_for(
        "light damage to a starship",
        "{lose_maneuverability: 1D}, gun_lost, gun_lost, nothing, shields_blown, nothing",
    )
    vehicle_light_damage: charts.DamageTable = table_for(
        "light damage to a vehicle",
        "{lose_maneuverability: 1D}, {lose_maneuverability: 1D}, "
        "{lose_maneuverability: 1D}, gun_lost, nothing, nothing",
    )
    starship_heavy_damage: charts.DamageTable = table_for(
        "heavy damage to a starship",
        "{lose_maneuverability: 2D}, weapon_lost, weapon_lost, nothing, "
        "{lose_shields: 2D}, nothing",
    )
    vehicle_heavy_damage: charts.DamageTable = table_for(
        "heavy damage to a vehicle",
        "{lose_maneuverability: 2D}, {lose_maneuverability: 2D}, "
        "{lose_maneuverability: 2D}, nothing, nothing, nothing",
    )
    heavy_damage_cripples: Switch = key(
        True, "After heavy damage, more light or heavy damage disables a craft."
    )

    stun_penalty: Bonus = key(ONE_DIE, "What a stun takes off its rolls.")
    stun_applies_to: tuple[CombatRoll, ...] = key(
        ("attack", "reaction"), "The rolls that a stun weakens."
    )
    group_stun_rounds: Duration = key(1, "Rounds a group is stunned, counting this one.")
    individual_stun_rounds: Duration = key(2, "Rounds an individual is stunned, counting this one.")
    stuns_per_die: Small = key(
        1, "Stuns that put an individual out, for each whole die of `resist`."
    )
    wound_penalty: Bonus = key(ONE_DIE, "What a wound takes off attack and reaction.")
    wound_loses_turn: Switch = key(True, "A wound costs a turn not yet taken.")
    wounds_to_fall: Small = key(3, "How many wounds put a unit out.")
    shields_blown_dice: Small = key(1, "The dice of shields that are blown at once.")
    ionized_dice: Small = key(
        1, "The dice that ionizing takes off maneuverability, fire control and damage."
    )
    ionized_rounds: Duration = key(2, "Rounds a craft is ionized, counting this one.")

    recovery: Share = key(Fraction(1, 3), "The share of casualties who return after a day.")
    recovery_with_care: Share = key(
        Fraction(2, 3), "The casualties who return after a day with medical care or repairs."
    )
    limit: Bonus = key(DieCode(2), "How far a member's code may be from the leader's.")

    @pydantic.field_validator("bands")
    @classmethod
    def _check_bands(cls, bands: tuple[int, ...]) -> tuple[int, ...]:
        if not 1 <= len(bands) <= MAX_BANDS:
            raise ValueError(f"List from 1 to {MAX_BANDS} bands, as in [3, 6, 12, 25].")
        for place, (smaller, larger) in enumerate(pairwise(bands), 1):
            if larger <= smaller:
                raise Refusal(f"Bands must grow, but {larger:,} follows {smaller:,}.", [place])
        return bands

    @pydantic.field_validator("bonus_per_band")
    @classmethod
    def _check_bonus(cls, bonus: DieCode) -> DieCode:
        if bonus.dice > MAX_BONUS_PER_BAND:
            raise ValueError(f"`{bonus}` is past the limit of {MAX_BONUS_PER_BAND}D a band.")
        return bonus

    @pydantic.field_validator("scales")
    @classmethod
    def _add_scales(cls, scales: dict[str, DieCode]) -> dict[str, DieCode]:
        return _with_changes(SCALES, scales)

    @pydantic.field_validator("scale_kinds")
    @classmethod
    def _add_kinds(cls, kinds: dict[str, Kind]) -> dict[str, Kind]:
        return _with_changes(SCALE_KINDS, kinds)

    @pydantic.model_validator(mode="after")
    def _check_kinds(self) -> Self:
        for name in self.scale_kinds:
            self.scale(name, ("scale_kinds", name))
        return self

    def worth(self, code: DieCode) -> int:
        """A code in pips, which is how codes compare."""
        return code.worth(self.pips_per_die)

    def scale(self, typed: str, at: Iterable[str] = ()) -> str:
        """The usual spelling of a scale's name; raises Refusal if there is no such scale."""
        for name in self.scales:
            if bare_key(name) == bare_key(typed):
                return name
        raise Refusal(f"{shown(typed)} is not a scale. {did_you_mean(typed, self.scales)}", at)


def _with_changes(usual: Mapping[str, Any], written: Mapping[str, Any]) -> dict[str, Any]:
    """A table by scale with the written entries changed or added."""
    spellings = {bare_key(name): name for name in SCALES}
    changes = {}
    for typed, entry in written.items():
        name = spellings.setdefault(bare_key(typed), plain_key(typed))
        if name in changes:
            raise Refusal(f"{shown(typed)} is given twice. Keep one.", [typed])
        changes[name] = entry
    return {**usual, **changes}


def _known_scale(typed: str, info: pydantic.ValidationInfo) -> str:
    rules = fields.rules_in_force(info)
    return rules.scale(typed) if rules else typed


Scale = Annotated[
    Text,
    pydantic.AfterValidator(_known_scale),
    Field(examples=list(SCALES)),
    NameAmong(From.TOP, ("rules", "scales")),
]


class Weapon(Model):
    """A weapon, or a battery of like guns."""

    skill: Code = key(..., "The attack skill.")
    damage: Code = key(..., "The damage code.")
    fire_control: Bonus = key(DieCode(), "Added to the attack.")
    ammo: Annotated[Whole, Field(ge=0, le=MAX_AMMO)] | None = key(
        None, "The turns it can fire; left out, there is no limit."
    )
    attacks: Annotated[Whole, Field(ge=1, le=MAX_ATTACKS)] = key(
        1, "The guns in the battery; each attacks."
    )
    scale: Scale | None = key(None, "Its scale, if not the unit's.")
    skill_name: Text | None = key(
        None, "The skill it uses, in a mixed group; left out, its own name."
    )


Weapons = Annotated[Named[Weapon], Field(max_length=MAX_WEAPONS)]


class Member(Model):
    """One type of member in a mixed group. What it leaves out, it takes from the unit."""

    count: Count = key(1, "Members of this type.")
    scale: Scale | None = key(None, "Their scale.")
    kind: Kind | None = key(None, "Which damage charts apply.")
    resist: Code | None = key(
        None, "Strength, Body or Hull: the roll against damage.", names=RESIST
    )
    armour: Bonus | None = key(None, "Added to resistance.")
    shields: Bonus | None = key(None, "Added to resistance until blown.")
    maneuverability: Bonus | None = key(None, "Added to the dodge.")
    dodge: Code | None = key(None, "The reaction skill.")
    perception: Code | None = key(None, "Rolled to see which side acts first.")
    weapons: Weapons | None = key(None, "Their weapons, by name.")
    skills: Named[Code] | None = key(None, "Skills for rolls out of combat.")

    @pydantic.model_validator(mode="before")
    @classmethod
    def _no_joint_groups(cls, block: Any) -> Any:
        for typed in block if isinstance(block, Mapping) else ():
            if plain_key(str(typed)) == "members":
                fix = "List all the member types together, or field separate units."
                raise Refusal(f"Combat units cannot be joint-grouped. {fix}", [typed])
        return block


class UnitKeys(Model):
    """An individual, a group, or several individuals alike."""

    count: Count = key(1, "Members: 1 is an individual, more is a group.")
    members: Named[Member] = key(
        {}, "The types of member in a mixed group, each with its own count."
    )
    leader: Annotated[Text, NameAmong(From.OWN_BLOCK, ("members",))] | None = key(
        None, "The member type whose codes the group uses; left out, the first."
    )
    grouped: Switch = key(True, "Its members fight as one group. Off, each rolls for itself.")
    scale: Scale = key(
        "character", "Its scale, which shifts rolls against larger and smaller foes."
    )
    kind: Kind | None = key(None, "Which damage charts apply; left out, by scale.")
    resist: Code | None = key(
        None,
        "Strength, Body or Hull: the roll against damage.",
        names=RESIST,
        validate_default=True,
    )
    armour: Bonus = key(DieCode(), "Added to resistance.")
    shields: Bonus = key(DieCode(), "Added to resistance until blown.")
    maneuverability: Bonus = key(DieCode(), "Added to the dodge.")
    dodge: Code | None = key(None, "The reaction skill; left out, it does not react.")
    perception: Code = key(DieCode(2), "Rolled to see which side acts first.")
    weapons: Weapons = key({}, "Its weapons by name, in the order it prefers them.")
    skills: Named[Code] = key({}, "Skills for rolls out of combat, by name.")
    target: named_targets.Enemy | None = key(None, named_targets.ABOUT)
    targeting: Targeting | None = key(None, "Which enemy it attacks; left out, as its side does.")
    fire: Fire | None = key(None, "Which weapons it fires; left out, as its side does.")
    wounds_taken: Taken = key(0, "The wounds that an individual starts with.")
    stuns_taken: Taken = key(0, "Earlier stuns, worn off, that count towards an individual's fall.")
    shields_lost: Bonus = key(DieCode(), "The shields that are already blown.")
    heavy_damage: Switch = key(False, "One craft starts heavily damaged: more damage disables it.")

    @pydantic.field_validator("members")
    @classmethod
    def _check_members(cls, members: dict[str, Member], info: pydantic.ValidationInfo) -> Any:
        if members and info.data.get("count", 1) != 1:
            raise ValueError("Give `count` or `members`, not both: each member type has a count.")
        if sum(member.count for member in members.values()) > MAX_MEMBERS:
            raise ValueError(f"These add up to more than {MAX_MEMBERS:,} members, the limit.")
        return members

    @pydantic.field_validator("resist")
    @classmethod
    def _need_resist(cls, resist: DieCode | None, info: pydantic.ValidationInfo) -> DieCode | None:
        if resist is None and info.data.get("members") == {}:
            raise ValueError(NEEDS_RESIST)
        return resist


class Side(Model):
    """One side's units and standing orders."""

    units: Named[UnitKeys] = key(..., "Its units by name, in the order they act.")
    targeting: Targeting | None = key(
        None, "Which enemy its units attack; left out, as the rules say."
    )
    fire: Fire | None = key(None, "Which weapons its units fire; left out, as the rules say.")

    @pydantic.field_validator("units")
    @classmethod
    def _need_units(cls, units: dict[str, UnitKeys]) -> dict[str, UnitKeys]:
        if not units:
            raise Refusal("A side needs at least one unit.")
        return units
