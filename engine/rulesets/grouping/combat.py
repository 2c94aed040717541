"""The pure rules of a turn and of a round's end, over the states of one battle's units."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from fairfight.engine.contract.pieces import Outcome
from fairfight.engine.rulesets.grouping.body import with_item
from fairfight.engine.rulesets.grouping.charts import ChartRow, HitEffect
from fairfight.engine.rulesets.grouping.damage import Damage
from fairfight.engine.rulesets.grouping.forming import Profile
from fairfight.engine.rulesets.grouping.keys import Rules
from fairfight.engine.rulesets.grouping.pools import NONE, Pools, Shot
from fairfight.engine.rulesets.grouping.state import REMEMBERED, State, as_target, standing


class Aim(NamedTuple):
    """A weapon picked for a turn, with the gates as they stood then."""

    weapon: int
    shields_only: bool
    guns: int


Volley = tuple[Aim, ...]


class Combat:
    """Turns and ends of rounds. Attackers and targets are states as `State.seen` gives them."""

    def __init__(self, rules: Rules, profiles: Sequence[Profile]) -> None:
        self.rules = rules
        self.profiles = profiles
        self.pools = Pools(rules, profiles)
        self.damage = Damage(rules, profiles)
        self._chances = lru_cache(REMEMBERED)(self._row_chances)
        self._options = lru_cache(REMEMBERED)(self._weapons_that_can_fire)

    def __reduce__(self) -> tuple[Any, ...]:
        return Combat, (self.rules, self.profiles)

    def start(self, profile: int, band: int) -> State:
        """A unit's state as the battle begins."""
        codes = self.profiles[profile]
        maneuverability = NONE if codes.dodge is None else codes.maneuverability
        guns = tuple(arm.guns for arm in codes.weapons)
        ammo = tuple(arm.ammo for arm in codes.weapons)
        state = State("fighting", band, profile, codes.shields, maneuverability, guns, ammo)
        return state._replace(busy=self._busy(state))

    def _weapons_that_can_fire(self, attacker: State, target: State) -> dict[Aim, Shot]:
        options = {}
        for place, guns in enumerate(attacker.loaded):
            arm = self.profiles[attacker.profile].weapons[place]
            reach = self.pools.gates(arm, attacker, target).reach if guns else "nothing"
            if reach == "nothing":
                continue
            if shot := self.pools.shot(arm, attacker, target, reach == "shields"):
                options[Aim(place, shot.shields_only, guns)] = shot
        return options

    def can_fire(self, attacker: State, target: State) -> bool:
        return standing(target) and bool(self._options(attacker, as_target(target)))

    def aim(self, attacker: State, target: State) -> Volley:
        """The weapons that a unit picks against a target."""
        if not standing(target) or not (options := self._options(attacker, target)):
            return ()
        fire = self.profiles[attacker.profile].fire
        if fire == "all":
            return tuple(options)
        if fire == "first":
            return (next(iter(options)),)
        chances = {aim: self.telling_hit(shot) for aim, shot in options.items()}
        best = max(chances.values())
        return (next(a for a in options if math.isclose(chances[a], best, rel_tol=1e-12)),)

    def telling_hit(self, shot: Shot) -> float:
        """The chance of a hit with the margin that `fire: best` aims for."""
        hit, _ = self.pools.hit_chances(shot)
        return hit * self.pools.margin_chance(shot, self.rules.best_margin, None)

    def first_shot(self, attacker: State, target: State) -> Shot | None:
        """The pools of a turn's first attack."""
        volley = self.aim(attacker, target)
        return self._options(attacker, target)[volley[0]] if volley else None

    def gun_shot(self, aim: Aim | None, attacker: State, target: State) -> Shot | None:
        """The pools of one gun in a volley, or None if its attack is lost."""
        if aim is None or not standing(target) or not standing(attacker):
            return None
        if aim.shields_only and target.shields == NONE:
            return None
        arm = self.profiles[attacker.profile].weapons[aim.weapon]
        return self.pools.shot(arm, attacker, target, aim.shields_only)

    def strike(self, shot: Shot | None, target: State) -> Iterator[Outcome]:
        """Each way that an attack can leave its target."""
        if shot is None or target.status != "fighting":
            yield Outcome(1.0, target)
            return
        rows = self.rows(shot, target)
        miss, harmless, chances = self._chances(shot, rows)
        if miss:
            yield Outcome(miss, target, "a miss")
        if harmless:
            yield Outcome(harmless, target, "a hit that does no harm")
        for chance, ways in zip(chances, self.damage.body(target).hits(rows, target), strict=True):
            if chance:
                shares = [chance * share for share in ways.chances]
                yield from map(Outcome, shares, ways.states, ways.notes)

    def rows(self, shot: Shot, target: State) -> tuple[ChartRow, ...]:
        """The chart that an attack's margin is read on."""
        if not shot.shields_only:
            return self.damage.chart(target)
        effect = HitEffect("nothing" if target.shields == NONE else "shields_blown")
        return (ChartRow(self.rules.shields_only_margin, None, (effect,)),)

    def _row_chances(
        self, shot: Shot, rows: tuple[ChartRow, ...]
    ) -> tuple[float, float, list[float]]:
        """The chances of a miss, of a hit below the chart, and of each row."""
        hit, miss = self.pools.hit_chances(shot)
        harmless = hit * self.pools.margin_chance(shot, None, rows[0].low - 1)
        chances = [hit * self.pools.margin_chance(shot, row.low, row.high) for row in rows]
        return miss, harmless, chances

    def spend(self, volley: Volley, state: State) -> State:
        """A unit's state once each weapon of its volley has used one ammunition."""
        if state.status != "fighting":
            return state
        ammo = state.ammo
        for aim in volley:
            if left := ammo[aim.weapon]:
                ammo = with_item(ammo, aim.weapon, left - 1)
        return self.damage.body(state).changed(state, state._replace(ammo=ammo))

    def run_down(self, state: State) -> State:
        """A unit's state once the round has ended."""
        if state.status != "fighting":
            return State(state.status, state.band, fate=state.fate)
        return state._replace(
            stunned=max(0, state.stunned - 1),
            ionized=max(0, state.ionized - 1),
            turn_lost=False,
            busy=self._busy(state),
            before=None,
        )

    def _busy(self, state: State) -> bool:
        reacts = self.profiles[state.profile].dodge is not None
        return self.rules.action_penalty and reacts and any(state.loaded)

    def may_withdraw(self, start: State) -> bool:
        """Whether a unit that begins in this state could ever be disarmed and leave."""
        if self.rules.disarmed == "stays" or not any(start.loaded):
            return False
        loses_guns = self.damage.possible(start) & {"gun_lost", "weapon_lost"}
        return None not in start.ammo or bool(loses_guns)

    def most_attacks(self, start: State) -> int:
        """The most attacks that a unit can make in one turn."""
        every_weapon = self.profiles[start.profile].fire == "all"
        return sum(start.loaded) if every_weapon else max(start.loaded, default=0)


def gun(volley: Volley, number: int) -> Aim | None:
    """The weapon that makes a volley's attack of this number, from 0; None past the last."""
    for aim in volley:
        if number < aim.guns:
            return aim._replace(guns=1)
        number -= aim.guns
    return None


def withdraw(state: State) -> State:
    """The state of a unit that began armed, once it has left if it has nothing to fire."""
    leaves = state.status == "fighting" and not any(state.loaded)
    return State("withdrawn", state.band) if leaves else state


def tell_withdrawal(state: State) -> str:
    """What a replay says of `withdraw`."""
    return "nothing left to fire, so it withdraws" if withdraw(state) != state else ""


def tell_shot(shot: Shot | None, target: State) -> str:
    """What a replay says of an attack's pools."""
    if shot is None or target.status != "fighting":
        return ""
    resisted = f"{shot.resistance} (shields alone)" if shot.shields_only else shot.resistance
    to_hit = f"attack {shot.attack} against {to_reach(shot)}"
    return f"{shot.weapon}, {to_hit}, damage {shot.damage} against {resisted}{shot.counting}"


def to_reach(shot: Shot) -> str:
    """What an attack has to reach: a pool, or a plain number."""
    return str(shot.reaction if shot.reaction.dice else shot.reaction.pips)
