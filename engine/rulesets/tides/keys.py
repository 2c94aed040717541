"""The scenario keys of Tides of War: danger levels, dice, the rules, then the sides."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import pydantic
from pydantic import BeforeValidator, Field, ValidationInfo, WrapValidator

from fairfight.engine.base.errors import Refusal, did_you_mean, shown
from fairfight.engine.dice.adjustments import Adjustments, symbols_from
from fairfight.engine.dice.narrative import STANDARD, SYMBOL_NAMES, Die, Face, Pool
from fairfight.engine.rulesets.declaring import key
from fairfight.engine.rulesets.tides.state import Tide
from fairfight.engine.schema import fields
from fairfight.engine.schema.fields import Model, Named, Number, Switch, Whole
from fairfight.engine.schema.names import From, NameAmong
from fairfight.engine.schema.shapes import spellings
from fairfight.engine.schema.words import bare_key, is_empty, plain_key, to_name, to_whole

MAX_AMOUNT = 100  # of boosts, setbacks, upgrades or ranks under one key
MAX_LEVELS = 20
MAX_FACES = 100
MAX_FACE_SYMBOLS = 5
MAX_PHASES = 1000
MAX_RATE = 10  # dice or upgrades for each size, rank, triumph or despair; automatic symbols

HOUSE_SIZES = {"trivial": 1, "significant": 2, "imposing": 3, "staggering": 4, "vast": 5}

NONE, BEST, OFF = "none", "best", "off"
HOUSE_LEVELS: dict[str, dict[str, Any]] = {
    "determined": {"difficulty": "PP", "pass": {"boosts": 1}, "fail": {"setbacks": 1}},
    "daring": {"difficulty": "PPP", "pass": {"boosts": 2}, "fail": {"setbacks": 2}},
    "heroic": {"difficulty": "PPPP", "pass": {"upgrades": 1}, "fail": {"enemy_upgrades": 1}},
    "suicidal": {"difficulty": "PPPPP", "pass": {"wins": True}, "fail": {"loses": True}},
}

Amount = Annotated[Whole, Field(ge=0, le=MAX_AMOUNT)]


class Effect(Model):
    """What a passed or a failed check does for the actor's own side."""

    boosts: Amount = key(0, "Boosts for its side.", names=["boosts", "boost"])
    setbacks: Amount = key(0, "Setbacks for its side.", names=["setbacks", "setback"])
    upgrades: Amount = key(0, "Upgrades of its side's dice.", names=["upgrades", "upgrade"])
    enemy_boosts: Amount = key(0, "Boosts for the enemy: the same as setbacks.")
    enemy_setbacks: Amount = key(0, "Setbacks for the enemy: the same as boosts.")
    enemy_upgrades: Amount = key(0, "Upgrades of the enemy's dice.")
    wins: Switch = key(
        False, "Its side wins the phase outright.", names=["wins", "win", "wins_phase"]
    )
    loses: Switch = key(
        False,
        "The enemy wins the phase outright.",
        names=["loses", "lose", "loses_phase", "enemy_wins"],
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _from_word(cls, written: Any) -> Any:
        if not isinstance(written, str):
            return written
        if plain_key(written) in (NONE, "nothing"):
            return {}
        if (word := spellings(cls).get(bare_key(written))) in ("wins", "loses"):
            return {word: True}
        raise ValueError(
            f"{shown(written)} is not an effect. Write win, lose, nothing, or a block such as "
            "{boosts: 2}; its keys are boosts, setbacks, upgrades and enemy_upgrades."
        )

    @pydantic.model_validator(mode="after")
    def _one_winner(self) -> "Effect":
        if self.wins and self.loses:
            raise ValueError("One result cannot both win and lose the phase. Keep one.")
        return self

    @property
    def tide(self) -> Tide:
        """The effect as the actor's own side sees it."""
        lead = self.wins - self.loses
        boosts, setbacks = self.boosts + self.enemy_setbacks, self.setbacks + self.enemy_boosts
        return Tide(boosts, setbacks, self.upgrades, self.enemy_upgrades, lead)


def _against(pool: Pool) -> Pool:
    if pool.proficiency or pool.ability:
        raise ValueError(
            f"A difficulty is made of purple (P) and red (R) dice, but this is {pool.in_words()}."
        )
    return pool


class Level(Model):
    """A danger level: how hard its check is, and what is at stake."""

    difficulty: Annotated[Pool, pydantic.AfterValidator(_against)] = key(
        ..., "The dice that the check is rolled against, such as PPP.", examples=["PP"]
    )
    passed: Effect = key(
        Effect(), "What a passed check does.", names=["pass", "success"], serialization_alias="pass"
    )
    failed: Effect = key(
        Effect(), "What a failed check does.", names=["fail", "failure"], serialization_alias="fail"
    )

    @property
    def difficulty_dice(self) -> int:
        """The number of purple and red dice."""
        return self.difficulty.difficulty + self.difficulty.challenge


def level_name(typed: str) -> str:
    """A danger level's name: the house rule's in their usual spelling, any other as typed."""
    return plain_key(typed) if plain_key(typed) in (*HOUSE_LEVELS, NONE, BEST) else typed


def _read_level(name: str, written: Any) -> Any:
    """A level as written, with what it leaves out taken from the house rule's level of its name."""
    if is_empty(written) and name not in HOUSE_LEVELS:
        return {}
    if not isinstance(written, Mapping | Level):
        if plain_key(str(written)) in (OFF, NONE, "no", "false", "null", "remove", "removed", ""):
            return OFF
        raise Refusal(
            f"{shown(written)} is not a danger level. Give it a difficulty, a pass and a fail, "
            "or write off to remove it.",
            at=[name],
        )
    if isinstance(written, Level):
        return written
    given = {key: value for key, value in written.items() if not is_empty(value)}
    keys = {spellings(Level).get(bare_key(str(key))) for key in given}
    usual = HOUSE_LEVELS.get(name, {})
    return {key: value for key, value in usual.items() if key not in keys} | given


def over_house_levels(written: Any) -> Any:
    """The house rule's levels with a scenario's changes to them."""
    entries = fields.to_entries(written)
    if not isinstance(entries, Mapping):
        return entries
    levels: dict[str, Any] = {}
    for typed, entry in entries.items():
        name = level_name(typed)
        if name in (NONE, BEST):
            raise Refusal(f"{shown(typed)} already has a meaning. Use another name.", at=[typed])
        if plain_key(name) in map(plain_key, levels):
            raise Refusal(f"{shown(typed)} is given twice. Keep one.", at=[typed])
        levels[name] = _read_level(name, entry)
        if levels[name] == OFF and name not in HOUSE_LEVELS:
            raise Refusal(
                f"There is no level {shown(typed)} to remove. " + did_you_mean(typed, HOUSE_LEVELS),
                at=[typed],
            )
        if len(HOUSE_LEVELS | levels) > MAX_LEVELS:
            raise ValueError(f"There can be at most {MAX_LEVELS} danger levels.")
    return HOUSE_LEVELS | levels


def _level_or_off(written: Any, _handler: object) -> Any:
    return OFF if written == OFF else Level.model_validate(written)


LevelOrOff = Annotated[Level | Literal["off"], WrapValidator(_level_or_off)]


Positive = Annotated[Whole, Field(ge=1, le=MAX_AMOUNT)]
Rate = Annotated[Whole, Field(ge=0, le=MAX_RATE)]

_AMOUNT: pydantic.TypeAdapter[int] = pydantic.TypeAdapter(Amount)
_NAMED_AMOUNTS: pydantic.TypeAdapter[dict[str, int]] = pydantic.TypeAdapter(Named[Amount])


def _read_amounts(written: Any, _handler: object) -> int | dict[str, int]:
    if isinstance(written, list):
        raise ValueError("Write a number, or named amounts such as {fortifications: 2}.")
    return (_NAMED_AMOUNTS if isinstance(written, Mapping) else _AMOUNT).validate_python(written)


Amounts = Annotated[int | dict[str, int], WrapValidator(_read_amounts)]


def total(amounts: int | Mapping[str, int]) -> int:
    """A number, or the sum of some named amounts."""
    return sum(amounts.values()) if isinstance(amounts, Mapping) else amounts


def _read_die(written: Any) -> Die:
    if isinstance(written, str):
        written = written.split("," if "," in written else None)
    if not isinstance(written, list | tuple) or not 1 <= len(written) <= MAX_FACES:
        raise ValueError(f"A die is a list of 1 to {MAX_FACES} faces, such as [blank, s, sa, aa].")
    faces = tuple(Face.parse("-" if face is None else str(face)) for face in written)
    if max(abs(count) for face in faces for count in face) > MAX_FACE_SYMBOLS:
        raise ValueError(f"A face can show at most {MAX_FACE_SYMBOLS} of one symbol.")
    return faces


def _die_key(name: str, colour: str, *letters: str) -> Any:
    return key(
        [str(face) for face in getattr(STANDARD, name)],
        f"The faces of the {name} ({colour}) die.",
        names=[name, colour, *letters],
        validate_default=True,
    )


Faces = Annotated[
    Die,
    pydantic.PlainValidator(_read_die, json_schema_input_type=list[str] | str),
    pydantic.PlainSerializer(lambda die: [str(face) for face in die], return_type=list[str]),
]


class DiceFaces(Model):
    """Each die's faces: s success, a advantage, f failure, t threat, triumph, despair, - blank."""

    boost: Faces = _die_key("boost", "blue", "B")
    setback: Faces = _die_key("setback", "black", "K", "S")
    ability: Faces = _die_key("ability", "green", "G")
    difficulty: Faces = _die_key("difficulty", "purple", "P")
    proficiency: Faces = _die_key("proficiency", "yellow", "Y")
    challenge: Faces = _die_key("challenge", "red", "R")


def _read_order(written: Any, _handler: object) -> str | tuple[str, ...]:
    if isinstance(written, list | tuple):
        return tuple(map(to_name, written))
    if plain_key(str(written)) in ("listed", "rolled"):
        return plain_key(written)
    if isinstance(written, str) and "," in written:
        return tuple(to_name(name.strip()) for name in written.split(","))
    options = ["listed", "rolled", "a [list, of, names]"]
    raise ValueError(f"{shown(written)} is not an order. {did_you_mean(written, options)}")


def _over_house_sizes(written: Any) -> Any:
    entries = fields.to_entries(written)
    if not isinstance(entries, Mapping):
        return entries
    return HOUSE_SIZES | {plain_key(name): size for name, size in entries.items()}


AnyActor = Annotated[str, NameAmong(From.BOTH_SIDES, ("actors",))]


class Rules(Model):
    """The rulings and numbers of Tides of War."""

    order: Annotated[
        Literal["listed", "rolled"] | tuple[AnyActor, ...], WrapValidator(_read_order)
    ] = key("listed", "The order of the checks: listed, rolled, or a list of names.")
    suicidal_conflict: Literal["first", "last", "cancel"] = key(
        "first", "Which result counts when several would settle the phase."
    )
    symbols: Literal["passed", "ignored"] = key(
        "passed", "Whether a check's side symbols go to the side's next actor."
    )
    leftovers: Literal["lost", "battle"] = key(
        "lost", "Whether the symbols of a side's last actor go on the battle pool."
    )
    advantage_per_boost: Positive = key(2, "Net advantages that buy one boost.")
    threat_per_setback: Positive = key(2, "Net threats that cause one setback.")
    upgrades_per_triumph: Rate = key(1, "Upgrades that a triumph passes on.")
    upgrades_per_despair: Rate = key(1, "Difficulty upgrades that a despair passes on.")
    victory: Literal["phases", "attrition"] = key(
        "phases", "Win most of the phases, or wear the enemy down to size 0."
    )
    phases: Annotated[Whole, Field(ge=1, le=MAX_PHASES)] = key(
        1, "Phases in a battle, when victory is by phases."
    )
    attrition: Positive = key(1, "Sizes that a phase's loser drops, when victory is by attrition.")
    danger_levels: Annotated[dict[str, LevelOrOff], BeforeValidator(over_house_levels)] = key(
        HOUSE_LEVELS,
        "How hard each danger level's check is, and what is at stake. One can be changed, added "
        "or set to off.",
        validate_default=True,
    )
    sizes: Annotated[dict[str, Positive], BeforeValidator(_over_house_sizes)] = key(
        HOUSE_SIZES, "Names for army sizes."
    )
    max_size: Positive = key(6, "The largest army size.")
    dice_per_size: Rate = key(1, "Dice in the battle pool for each size.")
    upgrades_per_leadership: Rate = key(1, "Upgrades for each rank of Leadership.")
    successes_to_pass: Amount = key(1, "Net successes that pass an actor's check.")
    successes_to_win: Annotated[Whole, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)] = key(
        1, "Net successes that win the battle roll for the first side."
    )
    tie_margin: Annotated[Number, Field(ge=0, le=1)] = key(
        1e-12, "Chances this close are a tie, which best gives to the easier level."
    )
    dice: DiceFaces = key(
        DiceFaces(),
        "The faces of the dice: s success, a advantage, f failure, t threat, triumph, despair, - "
        "blank.",
    )

    @property
    def levels(self) -> dict[str, Level]:
        """The danger levels in force."""
        levels = self.danger_levels.items()
        return {name: level for name, level in levels if isinstance(level, Level)}

    def levels_for(self, danger: str) -> list[tuple[str, Level]]:
        """The levels that an actor may take, those with the fewest difficulty dice first."""
        levels = self.levels.items()
        if danger == BEST:
            return sorted(levels, key=lambda entry: entry[1].difficulty_dice)
        named = [(name, level) for name, level in levels if plain_key(name) == plain_key(danger)]
        if named or danger == NONE:
            return named
        fault = "has been removed by rules.danger_levels" * (danger in self.danger_levels)
        fix = did_you_mean(danger, [NONE, *self.levels, BEST])
        raise ValueError(f"{shown(danger)} {fault or 'is not a danger level'}. {fix}")

    def size_of(self, size: int | str) -> int:
        """The number that a size or its name stands for."""
        if isinstance(size, str) and size not in self.sizes:
            fix = did_you_mean(size, [*self.sizes, f"1 to {self.max_size}"])
            raise ValueError(f"{shown(size)} is not a size. {fix}")
        number = self.sizes[size] if isinstance(size, str) else size
        if not 1 <= number <= self.max_size:
            raise ValueError(
                f"A size is from 1 to {self.max_size}, not {shown(number)}. "
                "It is a step on a scale, not a head count; rules.max_size sets the top step."
            )
        return number


class Training(Model):
    """A skill as it stands on a character sheet."""

    characteristic: Amount = key(..., "The characteristic that the skill uses.", examples=[3])
    ranks: Amount = key(0, "Ranks in the skill.", names=["ranks", "rank"])


Skill = Training | Pool


def skill_pool(skill: Skill) -> Pool:
    """A skill's dice: the higher figure in greens, upgraded as many times as the lower."""
    if isinstance(skill, Pool):
        return skill
    lower, higher = sorted([skill.characteristic, skill.ranks])
    return Pool(ability=higher).upgrade(lower)


def _read_skill(written: Any, _handler: object) -> Skill:
    if isinstance(written, Mapping | Training):
        return Training.model_validate(written)
    pool = Pool.parse(written)
    if pool.difficulty or pool.challenge:
        raise ValueError(
            f"{shown(written)} is {pool.in_words()}, but a skill holds no purple or red dice: "
            "they come from the danger level. P always means purple here; proficiency is Y."
        )
    return pool


def _read_size(written: Any, _handler: object, info: ValidationInfo) -> int | str:
    named = isinstance(written, str) and not re.match(r"\s*[-+.\d]", written)
    size = plain_key(written) if named else to_whole(written)
    if rules := fields.rules_in_force(info):
        rules.size_of(size)
    return size


def _read_danger(written: Any, info: ValidationInfo) -> str:
    danger = NONE if written is False else level_name(to_name(written))
    if rules := fields.rules_in_force(info):
        rules.levels_for(danger)
    return danger


def _symbol_key(plural: str, singular: str, remark: str = "") -> Any:
    return key(0, f"{plural.capitalize()} added to the roll{remark}.", names=[plural, singular])


class AutomaticSymbols(Model):
    """Symbols that are added to every check, as by a talent or a weapon."""

    successes: Rate = _symbol_key("successes", "success")
    failures: Rate = _symbol_key("failures", "failure")
    advantages: Rate = _symbol_key("advantages", "advantage")
    threats: Rate = _symbol_key("threats", "threat")
    triumphs: Rate = _symbol_key("triumphs", "triumph", "; each is a success too")
    despairs: Rate = _symbol_key("despairs", "despair", "; each is a failure too")


class ActorKeys(Model):
    """A player or an enemy character, who makes one check in each phase."""

    skill: Annotated[Skill, WrapValidator(_read_skill)] = key(
        ...,
        "The dice of its check: a pool such as YYGG (yellow and green), or a characteristic and "
        "ranks.",
        examples=["YGG"],
    )
    danger: Annotated[
        str,
        BeforeValidator(_read_danger),
        NameAmong(From.TOP, ("rules", "danger_levels"), (NONE, BEST)),
    ] = key(
        "determined",
        "The danger level of its check: `none` makes no check, and `best` takes whichever helps "
        "most.",
        validate_default=True,
    )
    boosts: Amounts = key(0, "Boost dice on the actor's check.")
    setbacks: Amounts = key(0, "Setback dice on the actor's check.")
    upgrades: Amounts = key(0, "Upgrades of the actor's skill dice.")
    difficulty_upgrades: Amounts = key(0, "Upgrades of the check's difficulty.")
    downgrades: Amounts = key(0, "Downgrades of the actor's skill dice, after all upgrades.")
    difficulty_downgrades: Amounts = key(0, "Downgrades of the difficulty, after all upgrades.")
    removed_setbacks: Amounts = key(
        0,
        "Setback dice taken off the actor's check, those handed on to it included.",
        names=["removed_setbacks", "remove_setbacks"],
    )
    automatic: AutomaticSymbols = key(AutomaticSymbols(), "Symbols added to the actor's check.")
    initiative: Annotated[Skill, WrapValidator(_read_skill)] | None = key(
        None, "The pool that it rolls for its place, if the order of checks is rolled."
    )


def adjustments_of(actor: ActorKeys) -> Adjustments:
    """What is done to an actor's pool last."""
    amounts = actor.downgrades, actor.difficulty_downgrades, actor.removed_setbacks
    downgrades, easier, removed = map(total, amounts)
    counts = dict(zip(SYMBOL_NAMES, actor.automatic.model_dump().values(), strict=True))
    return Adjustments(downgrades, easier, removed, symbols_from(counts))


class Side(Model):
    """An army, its commander and its actors."""

    size: Annotated[
        int | str, WrapValidator(_read_size), NameAmong(From.TOP, ("rules", "sizes"))
    ] = key(..., "The army's size: 1 to 6, or trivial, significant, imposing, staggering or vast.")
    leadership: Amount = key(0, "The commander's ranks in Leadership.")
    boosts: Amounts = key(0, "What helps this side: a number, or named amounts.")
    setbacks: Amounts = key(0, "What hinders this side: a number, or named amounts.")
    actors: Named[ActorKeys] = key({}, "Who makes a check in each phase, by name.")
