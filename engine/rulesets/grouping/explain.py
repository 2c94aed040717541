"""A scenario read back as pools, gates and charts, and why one unit cannot harm another."""

from collections.abc import Iterator, Mapping

from fairfight.engine.base.wording import owned, percent
from fairfight.engine.contract.declarations import Section, Threshold
from fairfight.engine.contract.pieces import Unit
from fairfight.engine.dice.d6 import DieCode
from fairfight.engine.rulesets.grouping import charts, injuries
from fairfight.engine.rulesets.grouping.combat import Combat, to_reach
from fairfight.engine.rulesets.grouping.damage import chart_key, stuns_to_fall, table_key
from fairfight.engine.rulesets.grouping.forces import PAIRED, Fielded, Forces
from fairfight.engine.rulesets.grouping.forming import Arm, Formation, modifier
from fairfight.engine.rulesets.grouping.keys import Rules
from fairfight.engine.rulesets.grouping.pools import Gate, Gates, Shot
from fairfight.engine.rulesets.grouping.skills import Helpers, SkillRoll, joined, led_by
from fairfight.engine.rulesets.grouping.state import State
from fairfight.engine.schema.words import bare_key

TARGETS = {
    "first": "the first listed",
    "random": "a random one",
    "largest": "the largest",
    "weakest": "the weakest",
}
DAMAGE_GATE = {"hull": "open", "shields": "shields only", "nothing": "shut"}
MOST_REASONS = 3


def sections(forces: Forces) -> list[Section]:
    """Everything that bears on this battle, leaving out what is empty."""
    every = (_units, _weapons, _attacks, _gates, _round, _casualties, _charts, _skill_rolls)
    return [section for make in every if (section := make(forces)).rows or section.lines]


def _units(forces: Forces) -> Section:
    pools, rows = forces.combat.pools, []
    for title, _, fighter, copies, state in forces.entries:
        reaction = pools.reaction(state, pools.grouping(state.band, "reaction"))
        fixed = forces.rules.defence == "fixed" and fighter.profile.dodge is not None
        rows.append(
            [
                title,
                f"{copies:,}, each alone" if copies > 1 else f"{fighter.size:,}",
                modifier(forces.rules, state.band).signed(),
                fighter.profile.kind,
                str(reaction) if reaction.dice else f"fixed {reaction.pips}" if fixed else "none",
                str(pools.resistance(state, pools.grouping(state.band, "resistance"))),
            ]
        )
    lines = ["Pools at the start, against an enemy of the same scale."]
    lines += [
        f"In {f.title}, everyone uses the codes of the leader: the {f.leader.name}."
        for f in forces.formations
        if f.keys.grouped and len(f.types) > 1
    ]
    lines += [
        f"Already hurt: {f.title}, with {harm}{' each' * (f.size > 1 and not f.keys.grouped)}."
        for f in forces.formations
        if (harm := injuries.in_words(f.keys))
    ]
    header = ("unit", "members", "Grouping", "kind", "reaction", "resistance")
    return Section("Units", lines, header, rows)


def _weapons(forces: Forces) -> Section:
    pools, rows = forces.combat.pools, []
    for entry in forces.entries:
        for arm in entry.fighter.profile.weapons:
            attack = arm.skill + arm.fire_control + pools.grouping(entry.state.band, "attack")
            attack -= pools.penalty(entry.state, "attack")
            damage = arm.damage + pools.grouping(entry.state.band, "damage")
            ammo = "no limit" if arm.ammo is None else f"{arm.ammo:,}"
            rows.append([entry.title, arm.name, str(attack), str(damage), str(arm.guns), ammo])
    return Section("Weapons", (), ("unit", "weapon", "attack", "damage", "guns", "ammo"), rows)


def _attacks(forces: Forces) -> Section:
    rows, barred = [], []
    for attacker, arm, target in forces.matchups():
        shot = planned_shot(forces.combat, arm, attacker.state, target.state)
        if isinstance(shot, str):
            barred.append(f"The {arm.name} of {attacker.title} cannot harm {target.title}: {shot}.")
            cells = ["cannot harm", "", "", ""]
        else:
            cells = _attack_cells(forces, shot, target)
        gap = scale_gap(forces, attacker, arm, target)
        rows.append([f"{attacker.title}: {arm.name}", target.title, gap, *cells])
    lines = ["Each weapon's first attack. `tells` is the chance that it hits and has an effect."]
    if any(len(forces.of(side)) > PAIRED for side in (0, 1)):
        lines.append("Here and under Gates, the first of several like units stands for them all.")
    if forces.unpaired():
        lines.append(f"Only the first {PAIRED} kinds of unit on each side are paired up.")
    header = ("weapon", "target", "scale gap", "attack", "hits", "damage", "tells")
    return Section("Attacks", [*lines, *barred] if rows else (), header, rows)


def _attack_cells(forces: Forces, shot: Shot, target: Fielded) -> list[str]:
    pools = forces.combat.pools
    hit, miss = pools.hit_chances(shot)
    rows = forces.combat.rows(shot, target.state)
    telling = [row for row in rows if any(effect.name != "nothing" for effect in row.effects)]
    tells = sum(pools.margin_chance(shot, row.low, row.high) for row in telling)
    least = telling[0].low if telling else None
    too_weak = 0.0 if least is None else pools.margin_chance(shot, None, least - 1)
    harmless = max(too_weak, round(1 - tells, 9))
    damage = f"{shot.damage} vs {shot.resistance}{' (shields only)' * shot.shields_only}"
    return [
        f"{shot.attack} vs {to_reach(shot)}",
        percent(hit, otherwise=miss),
        damage,
        percent(hit * tells, otherwise=miss + hit * harmless),
    ]


def _gates(forces: Forces) -> Section:
    def cell(gate: Gate | None) -> str:
        return f"{gate.ours} vs {gate.theirs}, {'open' if gate.open else 'shut'}" if gate else "-"

    rows = []
    for attacker, arm, target in forces.matchups():
        attack, hull, shields = forces.combat.pools.gates(arm, attacker.state, target.state)
        if hull:
            cells = map(cell, (attack, hull, None if hull.open else shields))
            rows.append([f"{attacker.title}: {arm.name}", target.title, *cells])
    rules = forces.rules
    line = f"A group's codes, with scale but no Grouping, may be up to {rules.gate} too low"
    if rules.defence == "fixed":
        line += f" ({forces.combat.pools.attack_allowance()} for an attack on a fixed defence)"
    header = ("weapon", "target", "attack gate", "damage gate", "shields alone")
    return Section("Gates", [f"{line}."] if rows else (), header, rows)


def scale_gap(forces: Forces, attacker: Fielded, arm: Arm, target: Fielded) -> str:
    """How far above (+) or below (-) its target a weapon counts as, or "none" at one scale."""
    rules, pools = forces.rules, forces.combat.pools
    gap = arm.scale - target.fighter.profile.scale
    if not rules.worth(gap):
        return "none"
    if rules.cross_scale == "shift":
        gap += pools.grouping(attacker.state.band, "damage") - pools.grouping(
            target.state.band, "resistance"
        )
    above, below = pools.split(gap)
    return f"-{below.signed()[1:]}" if below != DieCode() else above.signed()


def _round(forces: Forces) -> Section:
    first, second = forces.side_names
    second_first = forces.combat.pools.initiative(forces.perception(1), forces.perception(0))
    order = {
        "initiative": f"Initiative is {forces.perception(0)} against {forces.perception(1)}, so "
        f"{first} goes first in {percent(forces.initiative(), otherwise=second_first)} of rounds.",
        "listed": f"In every round {first} goes first, then {second}.",
        "simultaneous": "Both sides attack as they stood at the start of the round.",
    }
    lines = [order[forces.rules.turn_order]]
    for side, name in enumerate(forces.side_names):
        orders = {entry.formation.targeting: None for entry in forces.of(side)}
        if forces.fielded[1 - side] > 1:
            picks = " or ".join(TARGETS[targeting] for targeting in orders)
            lines.append(f"Of the enemies they can fire at, the units of {name} pick {picks}.")
    lines += [
        f"Whenever it can, the unit {formation.name} fires at {target}."
        for formation in forces.formations
        if (target := forces.targets[formation.at])
    ]
    fires = {
        "first": "the first listed weapon that can fire",
        "best": f"the weapon likeliest to hit with a margin of {forces.rules.best_margin} or more",
        "all": "every weapon that can fire",
    }
    lines += [
        f"Each turn of {entry.title} uses {fires[entry.fighter.profile.fire]}."
        for entry in forces.entries
        if len(entry.fighter.profile.weapons) > 1
    ]
    return Section("A round", lines)


def _casualties(forces: Forces) -> Section:
    rows = []
    for entry in forces.entries:
        if entry.state.band:
            members = forces.members[entry.formation.side, entry.formation.name]
            steps = [
                f"{members[band]:,} ({modifier(forces.rules, band).signed()})"
                for band in range(entry.state.band, 0, -1)
            ]
            rows.append([entry.title, ", ".join([*steps, str(int(forces.rules.last_survivor))])])
    return Section("Casualties", (), ("group", "members left as it loses each band"), rows)


def _charts(forces: Forces) -> Section:
    rows = [
        (name, "; ".join(": ".join(filter(None, result)) for result in results))
        for name, results in damage_charts(forces).items()
    ]
    return Section("Damage", (), ("chart", "results"), rows)


def damage_charts(forces: Forces) -> dict[str, list[tuple[str, str]]]:
    """Each chart that this battle uses, as its margins and their results; a table has none."""

    def words(effects: charts.Effects) -> str:
        return " and ".join(map(str, effects))

    rows: dict[str, list[tuple[str, str]]] = {}
    for entry in forces.entries:
        profile, chart = entry.fighter.profile, forces.combat.damage.chart(entry.state)
        results = [(str(row.margins), words(row.effects)) for row in chart]
        rows[chart_key(profile, entry.state.band)] = results
        possible = forces.combat.damage.possible(entry.state)
        for key in (table_key(profile, damage) for damage in charts.TABLES if damage in possible):
            rows[key] = [("", f"one of: {'; '.join(map(words, getattr(forces.rules, key)))}")]
    return rows


def _skill_rolls(forces: Forces) -> Section:
    def row(who: str, skill: str, roll: SkillRoll, of: str) -> list[str]:
        counted = f"{roll.counted:,} of {roll.counted + roll.left_out:,} {of}"
        return [who, skill, str(roll.leader), counted, roll.modifier.signed(), str(roll.pool)]

    rows = []
    for side, side_name in enumerate(forces.side_names):
        by_skill: dict[str, list[tuple[str, SkillRoll]]] = {}
        for formation in (f for f in forces.formations if f.side == side):
            for skill, roll in _rolls_of(forces.rules, formation):
                rows.append(row(formation.title, skill, roll, "members"))
                by_skill.setdefault(bare_key(skill), []).append((skill, roll))
        for named in by_skill.values():
            if len(named) > 1:
                joint = joined(forces.rules, [roll for _, roll in named])
                rows.append(row(f"{side_name}, joint-grouped", named[0][0], joint, "groups"))
    header = ("who", "skill", "leader", "within the limit", "Grouping", "rolls")
    return Section("Skill rolls", (), header, rows)


def _rolls_of(rules: Rules, formation: Formation) -> Iterator[tuple[str, SkillRoll]]:
    """A unit's roll in each skill; if its leader lacks one, the first type that has it leads."""
    codes = [{bare_key(name): code for name, code in m.skills.items()} for m in formation.types]
    rolled = set()
    for leader in (formation.leader, *formation.types):
        for skill, code in leader.skills.items():
            if (key := bare_key(skill)) not in rolled:
                rolled.add(key)
                everyone = [
                    Helpers(members.size, own.get(key), members.profile.scale)
                    for members, own in zip(formation.types, codes, strict=True)
                ]
                yield skill, led_by(rules, code, leader.profile.scale, everyone)


def _shortfall(gate: Gate, ours: str, theirs: str) -> str:
    return f"{ours} {gate.ours} is more than {gate.allowance} below {theirs} {gate.theirs}"


def barring(gates: Gates) -> str:
    """The shut gate and its codes, or "" if both are open."""
    if gates.attack and not gates.attack.open:
        return f"{_shortfall(gates.attack, 'attack', 'reaction')}, the attack gate"
    if gates.hull and not gates.hull.open:
        return f"{_shortfall(gates.hull, 'damage', 'resistance')}, the damage gate"
    return ""


def planned_shot(combat: Combat, arm: Arm, attacker: State, target: State) -> Shot | str:
    """A loaded weapon's pools against a target, or why it cannot fire."""
    gates = combat.pools.gates(arm, attacker, target)
    if gates.reach == "nothing":
        return barring(gates)
    shot = combat.pools.shot(arm, attacker, target, gates.reach == "shields")
    return (
        shot or f"its attack or damage is under {combat.rules.smallest_pool}D, too little to roll"
    )


def _obstacles(combat: Combat, attacker: State, target: State) -> Iterator[str]:
    """What stops each weapon, given that none of them changes anything."""
    weapons = combat.profiles[attacker.profile].weapons
    for arm, guns in zip(weapons, attacker.loaded, strict=True):
        if not guns:
            continue
        shot = planned_shot(combat, arm, attacker, target)
        if isinstance(shot, str):
            yield f"{arm.name}: {shot}"
        elif not combat.pools.hit_chances(shot)[0]:
            yield f"{arm.name}: attack {shot.attack} can never reach {to_reach(shot)}"
        else:
            yield f"{arm.name}: damage {shot.damage} does no lasting harm against {shot.resistance}"


def stalemate(forces: Forces, standing: Mapping[Unit, State]) -> str:
    """Why each side's standing units can do nothing to the other's."""

    def title(unit: Unit) -> str:
        return owned(forces.side_names[unit.side], unit.name)

    reasons: list[dict[str, None]] = [{}, {}]
    for unit, state in standing.items():
        for enemy, target in standing.items():
            if enemy.side == unit.side:
                continue
            obstacles = ["it is idle"] if state.idle else _obstacles(forces.combat, state, target)
            why = "; ".join(obstacles) or "nothing to fire"
            reasons[unit.side][f"{title(unit)} cannot harm {title(enemy)} ({why})"] = None
    return "; ".join(reason for side in reasons for reason in list(side)[:MOST_REASONS])


def remarks(forces: Forces) -> Iterator[str]:
    """What mixed groups gave up, who is unarmed, and which weapons a gate bars at the start."""
    for formation in forces.formations:
        yield from formation.remarks
    unarmed = [entry.title for entry in forces.entries if not any(entry.state.loaded)]
    yield from _first_few([f"There is nothing for {title} to fire." for title in unarmed])
    barred = []
    for attacker, arm, target in forces.matchups():
        gates = forces.combat.pools.gates(arm, attacker.state, target.state)
        if gates.reach != "hull":
            harm = "can harm only the shields of" if gates.reach == "shields" else "cannot harm"
            barred.append(
                f"At the start, the {arm.name} of {attacker.title} {harm} {target.title}: "
                f"{barring(gates)}."
            )
    yield from _first_few(barred)
    if forces.unpaired():
        yield (
            f"Gates and scale gaps are reported, and named as causes, only among the first "
            f"{PAIRED} kinds of unit on each side. The battle itself applies them to every unit."
        )


def _first_few(sentences: list[str]) -> list[str]:
    if len(sentences) <= MOST_REASONS + 1:
        return sentences
    return [*sentences[:MOST_REASONS], "There are more like these: `explain` lists them."]


def thresholds(forces: Forces) -> list[Threshold]:
    """Each unit's band, the gates and gaps between units, and what else turns on a whole die."""
    bonuses = ((e.title, modifier(forces.rules, e.state.band).signed()) for e in forces.entries)
    bands = (Threshold(f"the Grouping modifier of {title}", bonus) for title, bonus in bonuses)
    every = (*bands, *_gates_and_gaps(forces), *_group_limits(forces), *_toughness(forces))
    return list({threshold.name: threshold for threshold in every}.values())


def _gates_and_gaps(forces: Forces) -> Iterator[Threshold]:
    pools = forces.combat.pools
    for attacker, arm, target in forces.matchups():
        pair = f"the {arm.name} of {attacker.title} against {target.title}"
        gates = pools.gates(arm, attacker.state, target.state)
        accurate, reach = gates.attack_passes, gates.damage_reaches
        yield Threshold(f"the attack gate for {pair}", "open" if accurate else "shut", accurate)
        yield Threshold(f"the damage gate for {pair}", DAMAGE_GATE[reach], reach == "hull")
        yield Threshold(f"the scale gap for {pair}", scale_gap(forces, attacker, arm, target))
        rolls = pools.shot(arm, attacker.state, target.state, False) is not None
        value = "large enough to roll" if rolls else "too small to roll"
        yield Threshold(f"the smaller pool of {pair}", value, rolls)


def _group_limits(forces: Forces) -> Iterator[Threshold]:
    for formation in forces.formations:
        if not formation.keys.grouped or len(formation.types) == 1:
            continue
        leader, group = formation.leader.profile, formation.profile
        usable = {arm.name: arm in group.weapons for arm in leader.weapons}
        for what, kept in (("dodge", group.dodge == leader.dodge), *usable.items()):
            value = "usable" if kept else "lost, as a member is too far from the leader"
            yield Threshold(f"the {what} of {formation.title}", value, kept)


def _toughness(forces: Forces) -> Iterator[Threshold]:
    for title, _, fighter, _, state in forces.entries:
        yield Threshold(f"the damage chart of {title}", chart_key(fighter.profile, state.band))
        if not state.band and "stunned" in forces.combat.damage.possible(state):
            stuns = stuns_to_fall(forces.rules, fighter.profile)
            yield Threshold(f"the number of stuns that puts out {title}", str(stuns))
