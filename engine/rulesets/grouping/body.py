"""What a hit does: the charts' effects on a unit's state."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple, TypeVar, cast

from fairfight.engine.rulesets.grouping import charts
from fairfight.engine.rulesets.grouping.charts import ChartRow, DamageTable, Effects, HitEffect
from fairfight.engine.rulesets.grouping.state import (
    CASUALTY,
    REMEMBERED,
    Fate,
    State,
    degraded,
    fallen,
)

T = TypeVar("T")


class Harm(NamedTuple):
    """One way that a row of a chart can leave a unit."""

    chance: float
    state: State
    words: tuple[str, ...] = ()


class Ways(NamedTuple):
    """All the ways that a row can leave a unit, in columns: few objects, since many are kept."""

    chances: tuple[float, ...]
    states: tuple[State, ...]
    notes: tuple[str, ...]


class DamageRules(NamedTuple):
    """The keys that a hit's effects go by."""

    heavy_damage_cripples: bool
    group_stun_rounds: int
    individual_stun_rounds: int
    wound_loses_turn: bool
    wounds_to_fall: int
    shields_blown_dice: int
    ionized_rounds: int
    simultaneous: bool


class Build(NamedTuple):
    """All that a hit's effects go by in a unit, but for its state."""

    is_character: bool
    weapons: tuple[str, ...]
    stuns_to_fall: int
    chart: tuple[ChartRow, ...]
    tables: tuple[DamageTable, ...]  # in the order of `charts.TABLES`


def with_item(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    """The items with one replaced."""
    return (*items[:place], item, *items[place + 1 :])


class Body:
    """What hits do to units of one build. Battles share it, so it is compared by identity."""

    def __init__(self, rules: DamageRules, build: Build) -> None:
        self.rules, self.build = rules, build
        self._tables = dict(zip(charts.TABLES, map(Counter, build.tables), strict=True))

    @lru_cache(maxsize=REMEMBERED)  # noqa: B019 (it is bounded, and a Body is small)
    def hits(self, rows: tuple[ChartRow, ...], state: State) -> list[Ways]:
        """Each way that a hit in each of these rows can leave a unit."""
        return [self.suffer(row.effects, state, _hit(row)) for row in rows]

    def suffer(self, effects: Effects, state: State, told: str = "") -> Ways:
        """Each way that some effects can leave a unit, with `told` at the start of its note."""
        now = state._replace(before=None) if state.before else state
        merged: dict[tuple[State, tuple[str, ...]], float] = {}
        for chance, after, words in self._all_of(effects, now):
            merged[after, words] = merged.get((after, words), 0.0) + chance
        return Ways(
            tuple(merged.values()),
            tuple([self.changed(state, after) for after, _ in merged]),
            tuple([told + ", ".join(words) for _, words in merged]),
        )

    def changed(self, state: State, after: State) -> State:
        """A unit's new state; in a simultaneous round it keeps how the unit began."""
        if not self.rules.simultaneous:
            return after
        after = after._replace(before=None)
        return after if after == state.seen else after._replace(before=state.seen)

    def _all_of(self, effects: Effects, state: State) -> list[Harm]:
        harms = self._one(effects[0], state)
        for effect in effects[1:]:
            harms = [
                Harm(harm.chance * more.chance, more.state, harm.words + more.words)
                for harm in harms
                for more in self._one(effect, harm.state)
            ]
        return harms

    @lru_cache(maxsize=REMEMBERED)  # noqa: B019
    def _one(self, effect: HitEffect, state: State) -> list[Harm]:
        if state.status != "fighting":
            return [Harm(1.0, state)]
        if effect.name in charts.TABLES:
            return self._roll_on_table(effect, state)
        if effect.name in ("gun_lost", "weapon_lost"):
            return self._lose_guns(effect, state)
        after, words = self._certain(effect, state)
        return [Harm(1.0, after, (words,))]

    def _roll_on_table(self, effect: HitEffect, state: State) -> list[Harm]:
        if state.crippled:
            out = self._out("disabled", state)
            return [Harm(1.0, out, (f"{effect} on top of heavy damage, disabled",))]
        if effect.name == "heavy_damage" and self.rules.heavy_damage_cripples:
            state = state._replace(crippled=True)
        table = self._tables[effect.name]
        faces, name = table.total(), _named(effect)
        return [
            Harm(chance * copies / faces, after, (f"{name} ({', '.join(said)})",))
            for entry, copies in table.items()
            for chance, after, said in self._all_of(entry, state)
        ]

    def _lose_guns(self, effect: HitEffect, state: State) -> list[Harm]:
        places = [place for place, guns in enumerate(state.guns) if guns]
        harms = []
        for place in places:
            left = state.guns[place] - 1 if effect.name == "gun_lost" else 0
            ammo = state.ammo if left else with_item(state.ammo, place, None)
            after = state._replace(guns=with_item(state.guns, place, left), ammo=ammo)
            name = self.build.weapons[place]
            words = f"one gun of its {name} lost" if left else f"{name} lost"
            harms.append(Harm(1 / len(places), after, (words,)))
        return harms or [Harm(1.0, state, ("no gun left to lose",))]

    def _certain(self, effect: HitEffect, state: State) -> tuple[State, str]:
        """The state that an effect with no dice leaves, and that in words."""
        match effect.name:
            case "stunned":
                return self._stun(state)
            case "wounded":
                return self._wound(state)
            case "lose" if state.band > effect.amount:
                return state._replace(band=state.band - effect.amount), _named(effect)
            case "lose":
                words = "wiped out" if state.band else "out of the fight"
                return self._out("casualties", state), words
            case "lose_maneuverability":
                left = degraded(state.maneuverability, effect.amount)
                return state._replace(maneuverability=left), _named(effect)
            case "shields_blown" | "lose_shields" if any(state.shields):
                left = degraded(state.shields, effect.amount or self.rules.shields_blown_dice)
                return state._replace(shields=left), f"shields blown to {left}"
            case "shields_blown" | "lose_shields" | "ionized":
                return state._replace(ionized=self._timer(self.rules.ionized_rounds)), "ionized"
            case "nothing":
                return state, "nothing"
        return self._out(effect.name, state), f"all {effect}" if state.band else _named(effect)

    def _out(self, result: str, state: State) -> State:
        """The state of a unit that this result puts out of the fight."""
        if state.band:
            return State("destroyed", state.band) if result in charts.OUTRIGHT else CASUALTY
        if result == "casualties":  # a mass chart's word, which gives an individual no fate
            return fallen("incapacitated" if self.build.is_character else "disabled")
        return fallen(cast(Fate, result))

    def _timer(self, rounds: int) -> int:
        # In a simultaneous round the effect starts with the next, so one more end of round passes.
        return rounds + self.rules.simultaneous

    def _stun(self, state: State) -> tuple[State, str]:
        rules = self.rules
        if state.band:
            return state._replace(stunned=self._timer(rules.group_stun_rounds)), "stunned"
        if state.stuns + 1 >= self.build.stuns_to_fall:
            return fallen("stunned_out"), "stunned unconscious"
        timer = self._timer(rules.individual_stun_rounds)
        return state._replace(stunned=timer, stuns=state.stuns + 1), "stunned"

    def _wound(self, state: State) -> tuple[State, str]:
        if state.wounds + 1 >= self.rules.wounds_to_fall:
            return self._out("out_of_wounds", state), "wounded, and out of the fight"
        turn_lost = self.rules.wound_loses_turn and not self.rules.simultaneous
        words = "wounded again" if state.wounds else "wounded"
        return state._replace(wounds=state.wounds + 1, turn_lost=turn_lost), words


@lru_cache(maxsize=256)
def _hit(row: ChartRow) -> str:
    return f"a hit, margin {row.margins}: "


_named = lru_cache(maxsize=256)(HitEffect.__str__)
body_of = lru_cache(maxsize=256)(Body)
