"""The pools of one attack: bonuses for group and scale, penalties, and the two gates."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from fairfight.engine.dice.d6 import DieCode, beats, beats_by
from fairfight.engine.rulesets.bonuses import counting
from fairfight.engine.rulesets.grouping.forming import Arm, Profile, modifier
from fairfight.engine.rulesets.grouping.keys import CombatRoll, Rules
from fairfight.engine.rulesets.grouping.state import REMEMBERED, State, degraded

NONE = DieCode()

Reach = Literal["hull", "shields", "nothing"]


class Shot(NamedTuple):
    """One attack's final pools. A reaction with no dice is a number to reach."""

    weapon: str
    attack: DieCode
    reaction: DieCode
    damage: DieCode
    resistance: DieCode
    shields_only: bool
    counting: str = ""  # what house rules put in these pools, for a replay


class Gate(NamedTuple):
    """A gate's comparison: `ours` may be as much as `allowance` below `theirs`."""

    ours: DieCode
    theirs: DieCode
    allowance: DieCode
    open: bool


class Gates(NamedTuple):
    """The gates on one weapon against one target; None where one does not apply."""

    attack: Gate | None = None
    hull: Gate | None = None
    shields: Gate | None = None

    @property
    def attack_passes(self) -> bool:
        """Whether the weapon is accurate enough."""
        return self.attack is None or self.attack.open

    @property
    def damage_reaches(self) -> Reach:
        """What the weapon is strong enough to harm."""
        if self.hull is None or self.hull.open:
            return "hull"
        return "shields" if self.shields and self.shields.open else "nothing"

    @property
    def reach(self) -> Reach:
        """What both gates together let the weapon harm."""
        return self.damage_reaches if self.attack_passes else "nothing"


class Pools:
    """Works out attacks between the units of one battle."""

    def __init__(self, rules: Rules, profiles: Sequence[Profile]) -> None:
        self.rules = rules
        self.profiles = profiles
        # Each pair of attacker and target is made of parts that far fewer things decide.
        remembered = lru_cache(REMEMBERED)
        self._bonuses, self._gates = remembered(self._bonuses_at), remembered(self._group_gates)
        self._offence, self._defence = remembered(self._own_pools), remembered(self._target_pools)

    def grouping(self, band: int, pool: CombatRoll) -> DieCode:
        """What a unit's Grouping modifier adds to one of its rolls."""
        return modifier(self.rules, band) if pool in self.rules.bonus_applies_to else NONE

    def split(self, gap: DieCode) -> tuple[DieCode, DieCode]:
        """A gap as (how far the weapon is above the target, how far below): one of them is 0D."""
        worth = self.rules.worth(gap)
        size = gap if worth > 0 else gap.times(-1)
        if size.dice < 0:  # pips outweigh dice; a bonus must not take dice away
            size = DieCode(0, abs(worth))
        return (size if worth > 0 else NONE), (size if worth < 0 else NONE)

    def bonuses(self, arm: Arm, attacker: State, target: State) -> tuple[DieCode, ...]:
        """What group size and scale add to the attack, reaction, damage and resistance."""
        their_scale = self.profiles[target.profile].scale
        return self._bonuses(arm.scale, attacker.band, their_scale, target.band)

    def _bonuses_at(
        self, scale: DieCode, band: int, their_scale: DieCode, their_band: int
    ) -> tuple[DieCode, ...]:
        attack, damage = self.grouping(band, "attack"), self.grouping(band, "damage")
        reaction = self.grouping(their_band, "reaction")
        resistance = self.grouping(their_band, "resistance")
        difference = scale - their_scale
        above, below = self.split(difference)
        if self.rules.cross_scale == "flat":
            return attack - below, reaction - above, damage - below, resistance - above
        if self.rules.cross_scale == "additive" or above == below:
            return attack + below, reaction + above, damage + above, resistance + below
        easier_to_dodge, easier_to_hit = self.split(difference + attack - reaction)
        harder_hitting, tougher = self.split(difference + damage - resistance)
        return easier_to_hit, easier_to_dodge, harder_hitting, tougher

    def gates(self, arm: Arm, attacker: State, target: State) -> Gates:
        """The gates as they stand; they bind only a group."""
        if not attacker.band:
            return Gates()
        return self._gates(arm, target.profile, target.maneuverability, target.shields)

    def _group_gates(
        self, arm: Arm, profile: int, maneuverability: DieCode, shields: DieCode
    ) -> Gates:
        rules, theirs = self.rules, self.profiles[profile]
        above, below = self.split(arm.scale - theirs.scale)
        equipment = int(rules.gate_counts == "pools")
        attack_gate = shields_gate = None
        if theirs.dodge is not None:
            attack = arm.skill + arm.fire_control.times(equipment) + below
            reaction = theirs.dodge + maneuverability.times(equipment) + above
            attack_gate = self._gate(attack, reaction, self.attack_allowance())
        if shields != NONE:
            shields_gate = self._gate(arm.damage + above, shields + below, rules.gate)
        hull = theirs.resist + theirs.armour.times(equipment) + below
        return Gates(attack_gate, self._gate(arm.damage + above, hull, rules.gate), shields_gate)

    def attack_allowance(self) -> DieCode:
        """How far below a reaction a group's attack may be."""
        rules = self.rules
        fixed = rules.fixed_gate - DieCode(rules.defence_multiplier)
        return fixed if rules.defence == "fixed" else rules.gate

    def _gate(self, ours: DieCode, theirs: DieCode, allowance: DieCode) -> Gate:
        return Gate(ours, theirs, allowance, self.rules.worth(ours + allowance - theirs) >= 0)

    def shot(self, arm: Arm, attacker: State, target: State, shields_only: bool) -> Shot | None:
        """An attack's final pools, or None if the attack or the damage is too small to roll."""
        to_attack, to_react, to_damage, to_resist = self.bonuses(arm, attacker, target)
        attack, damage = self._offence(arm, attacker)
        attack, damage = attack + to_attack, damage + to_damage
        if min(attack.dice, damage.dice) < self.rules.smallest_pool:
            return None
        reaction, resistance = self._defence(target, to_react, to_resist, shields_only)
        counted = counting(
            attack_bonus=attacker.attack_bonus,
            dodge_bonus=target.dodge_bonus * (self.profiles[target.profile].dodge is not None),
            cover=target.cover,
            damage_bonus=attacker.damage_bonus,
            resist_bonus=target.resist_bonus,
        )
        return Shot(arm.name, attack, reaction, damage, resistance, shields_only, counted)

    def _own_pools(self, arm: Arm, attacker: State) -> tuple[DieCode, DieCode]:
        """A weapon's attack and damage before group size and scale."""
        ionized = self._ionized(attacker)
        attack = arm.skill + degraded(arm.fire_control, ionized)
        attack += DieCode(attacker.attack_bonus) - self.penalty(attacker, "attack")
        damage = arm.damage - DieCode(ionized)
        damage += DieCode(attacker.damage_bonus) - self.penalty(attacker, "damage")
        return attack, damage

    def _target_pools(
        self, target: State, to_react: DieCode, to_resist: DieCode, shields_only: bool
    ) -> tuple[DieCode, DieCode]:
        return self.reaction(target, to_react), self.resistance(target, to_resist, shields_only)

    def reaction(self, target: State, bonus: DieCode) -> DieCode:
        """What an attack has to reach, cover included: a pool, or a number as pips alone."""
        cover = DieCode(target.cover)
        if self.rules.defence == "fixed":
            cover = DieCode(0, cover.worth(self.rules.defence_per_die))
        return self._reaction_in_the_open(target, bonus) + cover

    def _reaction_in_the_open(self, target: State, bonus: DieCode) -> DieCode:
        rules, dodge = self.rules, self.profiles[target.profile].dodge
        if dodge is None:
            return DieCode(0, rules.difficulty)
        code = dodge + degraded(target.maneuverability, self._ionized(target))
        change = bonus + DieCode(target.dodge_bonus) - self.penalty(target, "reaction")
        if rules.defence == "fixed":
            number = code.worth(rules.defence_multiplier) + change.worth(rules.defence_per_die)
            return DieCode(0, number)
        pool = code + change
        return pool if pool.dice >= rules.smallest_pool else DieCode(0, rules.difficulty)

    def resistance(self, target: State, bonus: DieCode, shields_only: bool = False) -> DieCode:
        """A target's resistance pool; 0D if it is too small to roll."""
        profile = self.profiles[target.profile]
        hull = NONE if shields_only else profile.resist + profile.armour
        pool = hull + target.shields + bonus
        pool += DieCode(target.resist_bonus) - self.penalty(target, "resistance")
        return pool if pool.dice >= self.rules.smallest_pool else NONE

    def _ionized(self, state: State) -> int:
        return self.rules.ionized_dice if state.ionized else 0

    def penalty(self, state: State, pool: CombatRoll) -> DieCode:
        """What a stun, wounds and the cost of acting take off one of a unit's rolls."""
        rules = self.rules
        penalty = rules.stun_penalty if state.stunned and pool in rules.stun_applies_to else NONE
        if pool in ("attack", "reaction"):
            penalty += rules.wound_penalty.times(state.wounds)
            penalty += rules.action_cost.times(state.busy and not state.idle)
        return penalty

    def hit_chances(self, shot: Shot) -> tuple[float, float]:
        """The chances of a hit and of a miss."""
        by, wild_die = 0 if self.rules.attacker_wins_ties else 1, self.rules.wild_die
        hit = beats(shot.attack, shot.reaction, by, wild_die)
        return hit, beats(shot.reaction, shot.attack, 1 - by, wild_die)

    def margin_chance(self, shot: Shot, low: int | None, high: int | None) -> float:
        """The chance that a hit's margin is from `low` to `high`; None leaves an end open."""
        wild_die = self.rules.wild_die
        if low is None:
            return 1.0 if high is None else beats(shot.resistance, shot.damage, -high, wild_die)
        if high is None:
            return beats(shot.damage, shot.resistance, low, wild_die)
        return beats_by(shot.damage, shot.resistance, low, high, wild_die)

    def initiative(self, first: DieCode, second: DieCode) -> float:
        """The chance that the first of two perceptions wins, with ties rolled again."""
        rules = self.rules
        ours, theirs = (c if c.dice >= rules.smallest_pool else NONE for c in (first, second))
        if ours == theirs:
            return 0.5
        wins = beats(ours, theirs, 1, rules.wild_die)
        return wins / (wins + beats(theirs, ours, 1, rules.wild_die))
