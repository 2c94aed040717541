"""The Grouping ruleset, as the engine sees it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

from fairfight.engine.base.errors import Refusal
from fairfight.engine.base.limits import MAX_MEMBERS, MAX_UNITS
from fairfight.engine.contract.declarations import Choice, Keys, Published, Section, Stat, Threshold
from fairfight.engine.contract.fates import HasIndividuals, Individual
from fairfight.engine.contract.lab import Check
from fairfight.engine.contract.pieces import Unit
from fairfight.engine.contract.ruleset import Endings, Eventless, Figure
from fairfight.engine.contract.sharing import Amendable
from fairfight.engine.contract.steps import Step
from fairfight.engine.rulesets.auditing import without_house_rules
from fairfight.engine.rulesets.bonuses import changeable
from fairfight.engine.rulesets.declaring import BuiltIn, Ruling
from fairfight.engine.rulesets.grouping import (
    card,
    check_splitting,
    checks,
    explain,
    fates,
    injuries,
    keys,
    recovery,
)
from fairfight.engine.rulesets.grouping.damage import Damage
from fairfight.engine.rulesets.grouping.forces import Fielded, Forces
from fairfight.engine.rulesets.grouping.forming import (
    Formation,
    MemberType,
    Profile,
    band_of,
    band_together,
    modifier,
)
from fairfight.engine.rulesets.grouping.state import State, standing
from fairfight.engine.rulesets.grouping.turns import Turns


class Grouping(BuiltIn, HasIndividuals, Eventless, Amendable):
    """Mass combat for the D6 System: a group rolls as its leader, plus dice for its size."""

    name = "grouping"
    Rules = keys.Rules
    Side = keys.Side

    def __init__(self, rules: keys.Rules, sides: Mapping[str, keys.Side]) -> None:
        super().__init__(rules, sides)
        self.forces = Forces(rules, sides)
        self.turns = Turns(self.forces)

    def units(self) -> Sequence[Unit]:
        units = []
        for entry, copy in self.forces.roll_call():
            formation, label = entry.formation, entry.fighter.name
            label += f" {copy}" if entry.copies > 1 else ""
            label = "" if label == formation.name else label
            units.append(Unit(formation.name, formation.side, entry.state, label))
        return units

    def round(self, units: Sequence[Unit], first: int) -> Sequence[Step]:
        return self.turns.round(units, first)

    def standing(self, state: State) -> bool:
        return standing(state)

    def strength(self, unit: Unit, state: State) -> int:
        return self.forces.strength(unit, state)

    def has_left(self, state: State) -> bool:
        return state.status == "withdrawn"

    def initiative(self) -> float:
        return self.forces.initiative()

    def stalemate(self, standing: Mapping[Unit, State]) -> str:
        return explain.stalemate(self.forces, standing)

    def published(self) -> Iterator[Published]:
        yield from changeable(
            attack_bonus="Dice added to its attacks.",
            dodge_bonus="Dice added to its reaction, if it has a `dodge`.",
            damage_bonus="Dice added to its damage.",
            resist_bonus="Dice added to its resistance.",
            cover="Dice added to what an attack on it must reach, whether or not it reacts.",
            idle="It takes no turn.",
        )
        about = "The whole dice of its Grouping modifier."
        yield Published("modifier", about, self._modifier_dice, high=MAX_MEMBERS)
        about = "The wounds that it has taken."
        yield Published("wounds", about, attrgetter("wounds"), high=MAX_MEMBERS)

    def _modifier_dice(self, state: State) -> int:
        return modifier(self.rules, state.band).dice if standing(state) else 0

    def forget(self, state: State) -> State:
        return state._replace(status="casualty", fate=None) if state.fate else state

    def aftermath(self, units: Sequence[Unit], endings: Endings) -> Iterable[Figure]:
        return recovery.figures(self.forces, units, endings)

    def individuals(self, units: Sequence[Unit]) -> Iterable[Individual]:
        return fates.individuals(self.forces, units)

    def play_key(self) -> Hashable:
        forces = self.forces
        sized = {1 - f.side for f in forces.formations if f.targeting == "largest"}
        orders = tuple(forces.size_order(side) for side in sorted(sized))
        fighters = tuple(
            (
                title,
                formation.side,
                formation.targeting,
                forces.targets[formation.at],
                state,
                copies,
            )
            for title, formation, _, copies, state in forces.entries
        )
        rules = forces.rules.model_dump_json()
        return rules, forces.combat.profiles, fighters, orders, forces.initiative()

    def card(self) -> Iterable[Section]:
        return card.sections(self.forces)

    def explain(self) -> Iterable[Section]:
        return explain.sections(self.forces)

    def remarks(self) -> Iterable[str]:
        return explain.remarks(self.forces)

    def withdrawal(self) -> str:
        forces = self.forces
        if not any(forces.combat.may_withdraw(entry.state) for entry in forces.entries):
            return ""
        return "Withdrawn with nothing left to fire"

    def thresholds(self) -> Iterable[Threshold]:
        return explain.thresholds(self.forces)

    def stats(self) -> Iterator[Stat]:
        """Every head count, a member at a time; then the codes that bear on the fight, by 1D."""
        for formation in self.forces.formations:
            side, grouped = formation.side, formation.keys.grouped
            room = (
                MAX_MEMBERS - formation.size if grouped else MAX_UNITS - self.forces.fielded[side]
            )
            for members in sorted(formation.types, key=lambda members: -members.size):
                fits = partial(self._fits, formation, members, room)
                yield self.stat(side, (*members.at, "count"), members.size, fits, bodies=True)
        for formation in self.forces.formations:
            fighting = [formation.leader] if formation.keys.grouped else formation.types
            for members in fighting:
                yield from self._code_stats(formation, members)
            # Member types may share the unit's weapons.
            for at, profile in {members.armed_at: members.profile for members in fighting}.items():
                yield from self._weapon_stats(formation.side, at, profile)

    def _code_stats(self, formation: Formation, members: MemberType) -> Iterator[Stat]:
        profile = members.profile
        craft = profile.kind != "character"
        bears = {
            "resist": True,
            "armour": not craft or any(profile.armour),
            "shields": craft or any(profile.shields),
            "dodge": profile.dodge,
            "maneuverability": profile.dodge and (craft or any(profile.maneuverability)),
            "perception": self.rules.turn_order == "initiative",
        }
        for key in filter(bears.get, bears):
            code = getattr(members if key == "perception" else profile, key)
            legal = partial(self._allows, formation, members, key)
            stat = self.stat(formation.side, (*members.at, key), code, legal)
            if stat.down or stat.up:
                yield stat

    def _fits(self, formation: Formation, members: MemberType, room: int, count: int) -> bool:
        """Whether a unit may have this many of one member type."""
        size = formation.size - members.size + count
        fighter = formation.leader if formation.keys.grouped else members
        return count <= members.size + room and self._bears_harm(formation, fighter.profile, size)

    def _allows(self, formation: Formation, members: MemberType, key: str, code: Any) -> bool:
        """Whether a unit may have one of a fighter's codes set to this."""
        if key not in ("resist", "armour", "shields"):
            return True
        profile = members.profile._replace(**{key: code})
        forms = not formation.keys.grouped or self._forms(formation, members, key, code)
        return forms and self._bears_harm(formation, profile, formation.size)

    def _bears_harm(self, formation: Formation, profile: Profile, size: int) -> bool:
        """Whether a unit could still start as hurt as it does, with these codes and this size."""
        if not injuries.in_words(formation.keys):
            return True
        band = band_of(self.rules, size) if formation.keys.grouped else 0
        try:
            injuries.hurt(Damage(self.rules, [profile]), formation, profile, State(band=band))
        except Refusal:
            return False
        return True

    def _forms(self, formation: Formation, leader: MemberType, key: str, code: Any) -> bool:
        """Whether the group may form under this leader, with one of the leader's codes set."""
        changed = leader._replace(profile=leader.profile._replace(**{key: code}))
        try:
            band_together(self.rules, changed, tuple(m for m in formation.types if m is not leader))
        except Refusal:
            return False
        return True

    def _weapon_stats(self, side: int, armed_at: Keys, profile: Profile) -> Iterator[Stat]:
        for arm in profile.weapons:
            at, craft = (*armed_at, "weapons", arm.name), profile.kind != "character"
            yield self.stat(side, (*at, "skill"), arm.skill)
            yield self.stat(side, (*at, "damage"), arm.damage)
            if craft or any(arm.fire_control):
                yield self.stat(side, (*at, "fire_control"), arm.fire_control)
            if arm.ammo is not None:
                yield self.stat(side, (*at, "ammo"), arm.ammo, lambda ammo: ammo > 0)
            if craft or arm.guns > 1:
                yield self.stat(side, (*at, "attacks"), arm.guns)

    def choices(self) -> Iterator[Choice]:
        """Targeting, the choice of weapon and of leader, wherever there is something to choose."""
        for side in (0, 1):
            entries = self.forces.of(side)
            if self.forces.fielded[1 - side] > 1:
                aiming = [entry for entry in entries if any(entry.state.loaded)]
                yield from (self.choice(side, path) for path in _orders(aiming, "targeting"))
            # Firing everything is a different rule, not an option that a player could pass up.
            choosing = [
                entry
                for entry in entries
                if len(entry.fighter.profile.weapons) > 1 and entry.fighter.profile.fire != "all"
            ]
            yield from (Choice(path, side, ("first", "best")) for path in _orders(choosing, "fire"))
        for group in self.forces.groups():
            able = [
                m.name for m in group.types if self._allows(group, m, "resist", m.profile.resist)
            ]
            if len(able) > 1:
                yield Choice((*group.at, "leader"), group.side, able)

    def all_rulings(self) -> Iterator[Ruling]:
        entries, combat = self.forces.entries, self.forces.combat
        effects = set().union(*(combat.damage.possible(entry.state) for entry in entries))
        groups = [entry for entry in entries if entry.state.band]
        profiles = combat.profiles
        arms = [arm for profile in profiles for arm in profile.weapons]
        scales = {profile.scale for profile in profiles} | {arm.scale for arm in arms}
        reacts = any(profile.dodge for profile in profiles)
        equipment = [code for p in profiles for code in (p.armour, p.maneuverability)]
        gated = groups and any(map(any, [*equipment, *(arm.fire_control for arm in arms)]))
        stunned_groups = any("stunned" in combat.damage.possible(g.state) for g in groups)
        weakest = any(formation.targeting == "weakest" for formation in self.forces.formations)
        disarmed = effects & {"gun_lost", "weapon_lost"} or any(arm.ammo for arm in arms)
        several_weapons = any(len(profile.weapons) > 1 for profile in profiles)
        stuns = [["attack", "reaction"], ["attack", "reaction", "resistance"]]
        in_turn = self.rules.turn_order != "simultaneous"
        yield Ruling("wild_die", True, "what a 6 or a 1 on the wild die does")
        yield Ruling("turn_order", True, "who acts first in a round")
        about = "how the Grouping modifier combines with a difference in scale"
        yield Ruling("cross_scale", len(scales) > 1, about)
        yield Ruling("action_penalty", reacts, "whether attacking and dodging costs a die")
        yield Ruling("defence", reacts, "whether a reaction is rolled or a fixed number")
        about = "whether the gates count fire control, maneuverability and armour"
        yield Ruling("gate_counts", gated, about)
        yield Ruling("group_stun_rounds", stunned_groups, "how long a group stays stunned", (1, 2))
        about = "whether a stun also lowers resistance"
        yield Ruling("stun_applies_to", "stunned" in effects, about, stuns)
        yield Ruling("fire", several_weapons, "how many weapons a unit fires, and which")
        yield Ruling("disarmed", disarmed, "what a unit with nothing to fire does")
        yield Ruling("weakest_by", weakest, "whether `weakest` counts size and scale")
        yield Ruling("last_survivor", groups, "whether one member outlives a wiped-out group")
        yield Ruling("attacker_wins_ties", True)
        yield Ruling("bonus_applies_to", groups)
        yield Ruling("wound_loses_turn", "wounded" in effects and in_turn)
        yield Ruling("heavy_damage_cripples", "heavy_damage" in effects)

    def checks(self) -> list[Check]:
        return [
            Check("splitting", partial(check_splitting.findings, self.forces)),
            Check("rolling for everyone", partial(checks.in_this_fight, self.forces)),
            without_house_rules(
                self, "rolling for everyone, by size", partial(checks.by_size, self.forces)
            ),
        ]


def _orders(entries: Iterable[Fielded], key: str) -> dict[Keys, None]:
    """The PATHs that give these units an order: a unit's own if it sets one, or else the side's."""
    blocks = (f.at if getattr(f.keys, key) else f.at[:2] for _, f, *_ in entries)
    return dict.fromkeys((*block, key) for block in blocks)
