"""The audit's checks on the armies: what size decides, and what a hero is worth beside it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from fairfight.engine.base.estimates import NOTICEABLE, Estimate
from fairfight.engine.base.wording import does, listed, owned
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.contract.lab import Cell, Edits, Finding, Lab, Shown
from fairfight.engine.rulesets.tides.forces import StartingForces
from fairfight.engine.rulesets.tides.keys import BEST, NONE, skill_pool

COSTLY_CHOOSERS = 4  # this many actors on `best` make each variant slow to solve
MOST_HEROES = 8
USUAL_SKILL = "YYGG"
SAME = 1e-9

ONE_PHASE: Edits = {("rules", "victory"): "phases", ("rules", "phases"): 1}


class Hero(NamedTuple):
    """An actor, and where it is in the scenario."""

    name: str  # with its side's, if the other side has an actor of that name
    side: int
    at: Keys
    skill: str
    danger: str


class Variants:
    """A battle's keys, and the edits that make simpler battles of it."""

    def __init__(self, lineup: StartingForces) -> None:
        self.rules, self.names, self.sides = lineup.rules, lineup.names, lineup.sides
        self.sizes = [army.size for army in lineup.armies]
        self.levels = [NONE, *self.rules.levels]
        self.heroes = [
            Hero(title, place, ("sides", name, "actors", actor), str(skill), keys.danger)
            for place, (name, side) in enumerate(zip(self.names, self.sides, strict=True))
            for actor, keys in side.actors.items()
            for skill in [skill_pool(keys.skill)]
            for title in [owned(name, actor) if actor in self.sides[1 - place].actors else actor]
        ]
        self.costly = sum(hero.danger == BEST for hero in self.heroes) >= COSTLY_CHOOSERS

    def some_sizes(self, most: int = 6) -> list[int]:
        """So many sizes at most, evenly spread from the smallest to the largest."""
        top = self.rules.max_size
        return sorted({round(1 + (top - 1) * step / (most - 1)) for step in range(most)})

    def sized(self, side: int, own: int, enemy: int) -> Edits:
        """The edits that give a side and its enemy these sizes."""
        ours, theirs = self.names[side], self.names[1 - side]
        return {("sides", ours, "size"): own, ("sides", theirs, "size"): enemy}

    def by_size(
        self, lab: Lab, side: int, sizes: Sequence[int], enemy: int, edits: Edits
    ) -> list[Estimate]:
        """A side's win chance at each of these sizes, after some edits."""
        played = lab.play([{**edits, **self.sized(side, own, enemy)} for own in sizes])
        return [fight.wins(side) for fight in played]

    def alone(self, side: int = 0, actor: Mapping[str, object] | None = None) -> Edits:
        """The edits that leave one phase, and no actor but this one."""
        edits = {**ONE_PHASE, ("rules", "order"): "listed"}
        for place, name in enumerate(self.names):
            edits["sides", name, "actors"] = {"hero": actor} if actor and place == side else {}
        return edits


def titled(level: str) -> str:
    """A danger level as the rule writes it."""
    return "no check" if level == NONE else level[:1].upper() + level[1:]


def sizes(fights: Variants, lab: Lab) -> Iterator[Finding]:
    """This fight at each size against each, and whether size has any say in it."""
    ladder, (first, second) = fights.some_sizes(3 if fights.costly else 6), fights.names
    if len(ladder) < 2:
        yield Finding("skipped", "There is only one size.")
        return
    played = [lab.play([fights.sized(0, own, enemy) for enemy in ladder]) for own in ladder]
    grid = [[fight.wins(0) for fight in row] for row in played]
    chances = sorted((chance for row in grid for chance in row), key=lambda chance: chance.value)
    reach = lab.gap(chances[-1], chances[0], len(chances) ** 2)
    extremes = fights.sized(0, 1, ladder[-1]), fights.sized(0, ladder[-1], 1)
    low, high = (f.wins(0) for f in lab.play([{**fights.alone(), **each} for each in extremes]))
    due = lab.gap(high, low)
    table = Finding(
        "note",
        f"Size takes the win chance of {first} from {chances[0]} to {chances[-1]}.",
        header=[f"size of {first}", *(f"{second} {size}" for size in ladder)],
        rows=[[own, *row] for own, row in zip(ladder, grid, strict=True)],
        caption=f"The win chance of {first}, size by size",
        chart="grid",
    )
    if reach.matters or not due.matters:
        yield replace(table, doubt=due.most * (due.matters and reach.least < NOTICEABLE))
        return
    depends = "hardly depends" if reach.real else "does not clearly depend"
    if abs(reach.value) < SAME:
        depends = "does not depend"
    yield replace(
        table,
        status="flaw",
        headline=f"The result {depends} on the armies' sizes: {does(first, 'win')} "
        f"{grid[0][-1]} at {ladder[0]} against {ladder[-1]}, and "
        f"{grid[-1][0]} at {ladder[-1]} against {ladder[0]}.",
        cause=_why_sizeless(fights)
        + f"With no actors, those sizes would win a phase {low} and {high} of the time.",
        size=(size := abs(due.value) - reach.value),
        about={"the armies' sizes hardly count": size},
    )


def shortcuts(fights: Variants, lab: Lab) -> Iterator[Finding]:
    """Whether a level that wins a phase outright lets one actor stand in for an army."""
    settling = _settling(fights)
    if not settling:
        yield Finding("sound", "No danger level wins a phase outright.")
        return
    if fights.rules.max_size < 2:
        return
    side = fights.heroes[0].side if fights.heroes else 0
    skills = [hero.skill for hero in fights.heroes if hero.side == side]
    skill, top, ladder = (skills or [USUAL_SKILL])[0], fights.rules.max_size, fights.some_sizes()
    for level in settling:
        alone, helped = (
            fights.by_size(lab, side, ladder, top, fights.alone(side, actor))
            for actor in (None, {"skill": skill, "danger": level})
        )
        gain = lab.gap(helped[0], alone[0], len(settling))
        reach = lab.gap(helped[-1], helped[0])
        if not gain.matters or gain.value < 0 or reach.matters:
            yield Finding(
                "sound",
                f"{titled(level)} does not let one {skill} actor replace an army.",
                doubt=gain.most * (gain.matters and gain.value > 0 and reach.least < NOTICEABLE),
            )
            continue
        equal = max(n for n, own in zip(ladder, alone, strict=True) if own.value <= helped[0].value)
        claim = f"lets one actor replace an army of size {equal}"
        if equal == top:
            claim = "makes armies irrelevant"
        elif equal == ladder[0]:
            claim = "lets one actor outdo the smallest army"
        yield Finding(
            "flaw",
            f"{titled(level)} {claim}: at size 1 against {top}, one {skill} actor "
            f"takes a phase from {alone[0]} to {helped[0]}.",
            f"Cause: passing against {fights.rules.levels[level].difficulty} wins the phase, "
            "whatever the armies are.",
            gain.value,
            [f"size against {top}", "army alone", titled(level)],
            [list(row) for row in zip(ladder, alone, helped, strict=True)],
            f"The chance to win a phase against size {top}, with and without one {skill} actor",
            "lines",
            side,
            about={f"{titled(level)} lets one actor stand in for an army": gain.value},
        )


def even_battles(fights: Variants, lab: Lab) -> Iterator[Finding]:
    """Whether two like armies, with no actors or circumstances, win equally often."""
    own, ranks = fights.sizes[0], fights.sides[0].leadership
    ladder = sorted({own, *fights.some_sizes()})
    plain = {key: edit for key, edit in fights.alone().items() if key[0] == "rules"}
    played = lab.play(
        [
            {**plain, **{("sides", n): {"size": size, "leadership": ranks} for n in fights.names}}
            for size in ladder
        ]
    )
    # One phase has no draw, so a side's distance from a half is half its lead.
    leads = [lab.gap(fight.wins(0), Estimate(0.5), len(ladder)) for fight in played]
    fight, lead = played[ladder.index(own)], leads[ladder.index(own)]
    gap = lab.gap(fight.wins(1), fight.wins(0), len(ladder))
    armies = f"two armies of size {own} with Leadership {ranks}"
    chances = sorted((each.wins(0) for each in played), key=lambda chance: chance.value)
    uneven = lead.real and gap.matters
    yield Finding(
        "flaw" if uneven else "sound",
        f"An even battle is {'not even' if uneven else 'about even'}: of {armies}, the one that "
        f"rolls wins {fight.wins(0)} of phases and the other {fight.wins(1)}.",
        f"Cause: {_why_uneven(fights, lead.value > 0)}. " * uneven
        + f"Over all sizes the roller wins from {chances[0]} to {chances[-1]}.",
        abs(gap.value) * uneven,
        ["size", "the side that rolls wins", "from even"],
        [[size, f.wins(0), each] for size, f, each in zip(ladder, played, leads, strict=True)],
        f"Like armies with Leadership {ranks}",
        about={"an even battle is not even": abs(gap.value)},
    )


def heroes(fights: Variants, lab: Lab) -> Iterator[Finding]:
    """What each actor adds to its side's win chance, and the sizes that would add as much."""
    acting = [hero for hero in fights.heroes if hero.danger != NONE]
    tried = acting[: 2 if fights.costly else MOST_HEROES]
    if not tried:
        yield Finding("skipped", "No actor makes a check.")
        return
    fight = lab.play([{}])[0]
    rows: list[list[Cell]] = []
    told = []
    for hero in tried:
        idle: Edits = {(*hero.at, "danger"): NONE}
        own, enemy = fights.sizes[hero.side], fights.sizes[1 - hero.side]
        ladder = sorted({own, *fights.some_sizes()})
        without = partial(fights.by_size, lab, hero.side, enemy=enemy, edits=idle)
        (alone,) = without([own])
        gain = lab.gap(fight.wins(hero.side), alone, len(tried))
        worth: Cell = Shown(0, "none")
        if gain.real:
            worth = "size hardly counts here"
            largest, smallest = without([ladder[-1], ladder[0]])
            if lab.gap(largest, smallest).matters:
                worth = _in_sizes(ladder, without(ladder), fight.wins(hero.side), own)
        rows.append([hero.name, titled(hero.danger), alone, gain, worth])
        verb = "adds" if gain.value > 0 else "costs"
        what = f"{verb} {gain} ({'in sizes: ' * isinstance(worth, Shown)}{worth})"
        what = what if gain.real else "makes no clear difference"
        told.append((abs(gain.value), f"For {fights.names[hero.side]}, {hero.at[-1]} {what}."))
    yield Finding(
        "note",
        max(told)[1],
        f"To keep the audit quick, {len(acting) - len(tried)} more went untried."
        * (acting != tried),
        header=["actor", "level", "its side wins without", "it adds", "worth in sizes"],
        rows=rows,
        caption="Each actor against the same fight with it making no check",
    )


def _why_sizeless(fights: Variants) -> str:
    settling = _settling(fights)
    if by := [f"{h.name} ({titled(h.danger)})" for h in fights.heroes if h.danger in settling]:
        return f"Cause: the check of {listed(by)} settles the phase. "
    if settling and any(hero.danger == BEST for hero in fights.heroes):
        levels = listed([titled(level) for level in settling])
        return f"Cause: an actor whose army is losing can turn to {levels}, which ignores size. "
    return ""


def _why_uneven(fights: Variants, roller_leads: bool) -> str:
    needed = fights.rules.successes_to_win
    if roller_leads == (needed <= 0):
        ties = "its way" if roller_leads else "to the enemy"
        return (
            f"the first listed side rolls and needs net successes of {needed}, so a tie goes {ties}"
        )
    ours = "more" if roller_leads else "fewer"
    return f"the roller's dice show {ours} successes than the enemy's show failures"


def _settling(fights: Variants) -> list[str]:
    return [name for name, level in fights.rules.levels.items() if level.passed.wins]


def _in_sizes(ladder: Sequence[int], wins: Sequence[Estimate], goal: Estimate, own: int) -> Cell:
    """The sizes that an army must gain, or lose, to win as often as `goal`."""
    steps = pairwise(zip(ladder, (chance.value for chance in wins), strict=True))
    for (small, low), (large, high) in steps:
        if low <= goal.value <= high and low < high:
            worth = small + (large - small) * (goal.value - low) / (high - low) - own
            return Shown(worth, f"{worth:+.1f}" if abs(worth) >= 0.05 else "under 0.1")
    return "more than any size" if goal.value > wins[-1].value else "worse than any size"
