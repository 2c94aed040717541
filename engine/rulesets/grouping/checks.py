"""The audit's checks on whether grouping gives the fight that rolling for every member would."""

import math
from collections.abc import Iterator, Sequence

from fairfight.engine.base.estimates import NOTICEABLE, moments
from fairfight.engine.base.wording import does, owned
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.contract.lab import Cell, Edits, Finding, Lab, Played, Shown, share
from fairfight.engine.rulesets import lanchester
from fairfight.engine.rulesets.grouping.forces import Forces
from fairfight.engine.rulesets.grouping.forming import Formation, bonus_of

MOST_ATTACKS = 240  # a round, when every member rolls
SIZES = ((3, 2), (6, 4), (9, 6), (12, 8), (18, 12), (24, 16))  # always three against two
ODDS = ((6, 4), (6, 6), (9, 6), (12, 6))  # for Lanchester's law
WAYS = ("grouped", "one by one")
NO_GROUP = "Neither side has a group."


def in_this_fight(forces: Forces, lab: Lab) -> Iterator[Finding]:
    """This fight as written, against the same with every group's members rolling for themselves."""
    groups = forces.groups()
    members = sum(formation.size for formation in forces.formations)
    attacks = _attacks(forces)
    if not groups or max(members, attacks[1]) > lab.afford(MOST_ATTACKS):
        too_many = (
            f"{members:,} members, making {attacks[1]:,} attacks a round, are too many to roll "
            "for one by one in a quick audit."
        )
        yield Finding("skipped", too_many if groups else NO_GROUP, doubt=float(bool(groups)))
        return
    ungrouped: Edits = {(*group.at, "grouped"): False for group in groups}
    grouped, apart = lab.play([{}, ungrouped], losses=True)
    gaps = [lab.gap(grouped.wins(side), apart.wins(side), 2) for side in (0, 1)]
    side = int(abs(gaps[1].value) > abs(gaps[0].value) + 0.01)
    name, gap = forces.side_names[side], gaps[side]
    rows: list[list[Cell]] = [
        [f"wins for {owner}", grouped.wins(place), apart.wins(place)]
        for place, owner in enumerate(forces.side_names)
    ]
    for place, owner in enumerate(forces.side_names):
        losses = owned(owner, "losses")
        rows.append([losses, *(share(fight.losses(place).value) for fight in (grouped, apart))])
        rows.append([f"spread of {losses}", _spread(grouped, place), _spread(apart, place)])
    rows += [["rounds", grouped.rounds(), apart.rounds()], ["attacks a round, at most", *attacks]]
    verdict = "changes the fight" if gap.matters else "keeps about the same odds"
    modifiers = "; ".join(
        f"one roll at {bonus_of(forces.rules, g.size)} stands for all {g.size:,} of {g.title}"
        for g in groups[:3]
    )
    yield Finding(
        "flaw" if gap.matters else "note",
        f"Grouping {verdict}: {does(name, 'win')} {grouped.wins(side)} with groups, and "
        f"{apart.wins(side)} when every member rolls{_unwon(grouped, apart)}.",
        f"Cause: {modifiers}. "
        * gap.matters
        + f"The losses of {name} spread by {_spread(grouped, side)} of the side with groups "
        f"and {_spread(apart, side)} without. Grouping cuts {attacks[1]:,} attacks a round to "
        f"{attacks[0]:,}."
        + " When every member rolls, house rules take each for a unit of its own."
        * any(clause["enabled"] for clause in (lab.get(("house_rules",)) or {}).values()),
        abs(gap.value) * gap.matters,
        ["this fight", *WAYS],
        rows,
        "Losses are a share of the side; their spread is a standard deviation",
        about={"grouping changes the odds": abs(gap.value)},
    )


def by_size(forces: Forces, lab: Lab) -> Iterator[Finding]:
    """The largest group's troops against their like, both ways, at one odds and several sizes."""
    groups = forces.groups()
    if not groups:
        yield Finding("skipped", NO_GROUP)
        return
    troops = max(groups, key=lambda group: group.size)
    sizes = SIZES[: max(3, lab.afford(len(SIZES)))]
    grouped, apart = (_mirrors(forces, lab, troops, sizes, way) for way in (True, False))
    if not any(fight.losses(1).value for fight in (*grouped, *apart)):
        yield Finding(
            "skipped", f"{troops.title} cannot harm their like, so no sizes were compared."
        )
        return
    gaps = [lab.gap(g.wins(0), a.wins(0), len(sizes)) for g, a in zip(grouped, apart, strict=True)]
    worst = max(range(len(sizes)), key=lambda place: abs(gaps[place].value))
    labels = [f"{many} v {few}" for many, few in sizes]
    headline = (
        f"With {troops.title} on both sides, grouping is up to {gaps[worst]} from rolling for "
        f"every member: at {labels[worst]} the larger wins {grouped[worst].wins(0)} grouped and "
        f"{apart[worst].wins(0)} one by one."
        if gaps[worst].matters
        else f"With {troops.title} on both sides, grouping is never clearly far from rolling for "
        "every member."
    )
    rows: list[list[Cell]] = [
        [label, g.wins(0), a.wins(0), _losses(g), _losses(a), sum(size) - 2]
        for label, size, g, a in zip(labels, sizes, grouped, apart, strict=True)
    ]
    columns = (f"{what} {way}" for what in ("wins", "loses") for way in WAYS)
    yield Finding(
        "note",
        headline,
        f"{_laws(forces, lab, troops)}In the table, ± is the spread of the losses.",
        header=["sides", *columns, "turns saved a round"],
        rows=rows,
        caption="The larger side at three against two, grouped and one by one",
        chart="lines",
    )


def _unwon(grouped: Played, apart: Played) -> str:
    """A warning if wins that the groups had go to nobody, rather than to the enemy."""
    before, after = (1 - fight.wins(0).value - fight.wins(1).value for fight in (grouped, apart))
    if after - before < 2 * NOTICEABLE:
        return ""
    return f", which leaves {'most' if after > 0.5 else 'more'} fights with no winner"


def _attacks(forces: Forces) -> tuple[int, int]:
    """The most attacks in a round: as written, and with every member firing as its leader does."""
    guns = [(entry, forces.combat.most_attacks(entry.state)) for entry in forces.entries]
    return (
        sum(entry.copies * most for entry, most in guns),
        sum(entry.copies * entry.fighter.size * most for entry, most in guns),
    )


def _spread(fight: Played, side: int) -> Shown:
    """The standard deviation of a side's losses, as a share of its members."""
    _, variance = moments(fight.survivors(side))
    return share(math.sqrt(variance) / fight.start(side))


def _losses(fight: Played) -> Shown:
    mean = share(fight.losses(0).value)
    return Shown(mean.value, f"{mean} ±{_spread(fight, 0)}")


def _mirrors(
    forces: Forces, lab: Lab, troops: Formation, sizes: Sequence[tuple[int, int]], grouped: bool
) -> Sequence[Played]:
    """Fights with nothing but the troops' leader's like on each side."""
    unit = lab.get(troops.at)
    own = unit["members"].get(troops.leader.name, {})
    unit |= {key: value for key, value in own.items() if value is not None}
    unit |= {"members": {}, "leader": None, "target": None, "grouped": grouped}
    orders = lab.get(troops.at[:2])
    places: list[Keys] = [("sides", name) for name in forces.side_names]
    edits: list[Edits] = [
        {
            at: orders | {"units": {troops.name: unit | {"count": members}}}
            for at, members in zip(places, size, strict=True)
        }
        for size in sizes
    ]
    return lab.play(edits, losses=True)


def _laws(forces: Forces, lab: Lab, troops: Formation) -> str:
    """How much numbers count each way, in a sentence."""
    laws = [lanchester.fit(_mirrors(forces, lab, troops, ODDS, way)) for way in (True, False)]
    told = [f"{law.figure} {way} ({law.fit})" for law, way in zip(laws, WAYS, strict=True) if law]
    return f"Numbers count to the power {' and '.join(told)}. " if told else ""
