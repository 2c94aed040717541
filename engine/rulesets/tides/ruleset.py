"""Tides of War: two armies roll one pool of narrative dice, after their actors have swayed it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter

from fairfight.engine.base.limits import MAX_DICE, MAX_ROUNDS
from fairfight.engine.contract.declarations import Choice, Keys, Published, Section, Stat, Threshold
from fairfight.engine.contract.lab import Check
from fairfight.engine.contract.pieces import Event, Unit
from fairfight.engine.contract.steps import Step
from fairfight.engine.dice.narrative import Pool
from fairfight.engine.rulesets.auditing import without_house_rules
from fairfight.engine.rulesets.bonuses import changeable
from fairfight.engine.rulesets.declaring import BuiltIn, Ruling
from fairfight.engine.rulesets.tides import card, check_levels, checks, explain, forces, keys
from fairfight.engine.rulesets.tides.actor_turns import events_of
from fairfight.engine.rulesets.tides.forces import ArmyState, StartingForces
from fairfight.engine.rulesets.tides.keys import BEST, NONE
from fairfight.engine.rulesets.tides.turns import PHASE, SETTLED, Phase

EXTRAS = (
    "boosts",
    "setbacks",
    "upgrades",
    "difficulty_upgrades",
    "downgrades",
    "difficulty_downgrades",
    "removed_setbacks",
)
HINDRANCES = ("setbacks", "difficulty_upgrades", "downgrades", "failures", "threats", "despairs")


class Tides(BuiltIn):
    """Tides of War: mass combat for the Star Wars RPG and Genesys dice."""

    name = "tides"
    card_check = check_levels.BY_SKILL_AND_ODDS
    Rules = keys.Rules
    Side = keys.Side
    strength_name = "size"
    round_name = "phase"

    def __init__(self, rules: keys.Rules, sides: Mapping[str, keys.Side]) -> None:
        super().__init__(rules, sides)
        self.lineup = StartingForces(rules, sides)
        self.armies, self.party = self.lineup.armies, self.lineup.party
        self.phases = self.lineup.battle.phases

    def units(self) -> Sequence[Unit]:
        return [Unit(name, side, self.armies[side]) for side, name in enumerate(self.side_names)]

    def round(self, units: Sequence[Unit], first: int) -> Sequence[Step]:
        phase = Phase(self.lineup, units)
        return phase.steps_under_house_rules() if self.has_house_rules else phase.steps()

    def standing(self, state: ArmyState) -> bool:
        return state.size > 0 and 2 * state.lost <= self.phases

    def strength(self, unit: Unit, state: ArmyState) -> int:
        return state.size

    def draw(self, state: ArmyState) -> str:
        split = self.phases and 2 * state.won == 2 * state.lost == self.phases
        return "each side won half of the phases" if split else ""

    def published(self) -> Iterator[Published]:
        boosts = "Boosts for its side in the battle pool; below 0, setbacks."
        upgrades = "Upgrades of its dice in the battle pool; below 0, of the enemy's."
        yield from changeable(
            attack_bonus=boosts,
            dodge_bonus=boosts,
            damage_bonus=upgrades,
            resist_bonus=upgrades,
            cover="Setbacks for the enemy in the battle pool.",
            idle="Its actors make no checks.",
        )
        about = "The phases that it has won."
        yield Published("phases_won", about, attrgetter("won"), high=MAX_ROUNDS)

    def events(self) -> Iterable[Event]:
        of_actors = (event for actor in self.party.actors for event in events_of(actor).values())
        return [PHASE, SETTLED, *of_actors]

    def play_key(self) -> Hashable:
        return self.party, self.lineup.battle, self.armies

    def card(self) -> Iterable[Section]:
        return card.sections(self.lineup)

    def explain(self) -> Iterable[Section]:
        return explain.sections(self.lineup)

    def remarks(self) -> Iterable[str]:
        return explain.remarks(self.lineup, self.has_house_rules)

    def thresholds(self) -> Iterable[Threshold]:
        return explain.thresholds(self.lineup)

    def stats(self) -> Iterator[Stat]:
        """Each side's numbers, its size first."""
        for side, written in enumerate(self.sides):
            at = "sides", self.side_names[side]
            yield self.stat(side, (*at, "size"), self.armies[side].size, bodies=True)
            yield from self._amounts(side, at, written, ["leadership", "boosts", "setbacks"])
            for name, actor in written.actors.items():
                if actor.danger != NONE:
                    yield from self._actor_stats(side, (*at, "actors", name), actor)

    def _actor_stats(self, side: int, at: Keys, actor: keys.ActorKeys) -> Iterator[Stat]:
        skill = actor.skill
        if isinstance(skill, keys.Training):
            yield from self._amounts(side, (*at, "skill"), skill, keys.Training.model_fields)
        else:
            down = skill.downgrade(1) if skill.proficiency else skill + Pool(ability=-1)
            up = skill.upgrade(1)
            steps = (str(p) if p.ability >= 0 and p.size <= MAX_DICE else None for p in (down, up))
            yield Stat((*at, "skill"), side, next(steps), next(steps))
        yield from self._amounts(side, at, actor, [key for key in EXTRAS if getattr(actor, key)])
        symbols = [symbol for symbol, count in actor.automatic if count]
        yield from self._amounts(side, (*at, "automatic"), actor.automatic, symbols)

    def _amounts(self, side: int, at: Keys, block: object, names: Iterable[str]) -> Iterator[Stat]:
        """A stat for each of these keys, or for each named amount under one."""
        for key in names:
            amounts, helps = getattr(block, key) or 0, key not in HINDRANCES
            if isinstance(amounts, int):
                yield self.stat(side, (*at, key), amounts, helps=helps)
            else:
                yield from (
                    self.stat(side, (*at, key, n), amounts[n], helps=helps) for n in amounts
                )

    def choices(self) -> Iterable[Choice]:
        for side, name in enumerate(self.side_names):
            for actor in self.sides[side].actors:
                path = "sides", name, "actors", actor, "danger"
                yield Choice(path, side, [NONE, *self.rules.levels, BEST], best=BEST)

    def all_rulings(self) -> Iterator[Ruling]:
        party = self.party
        checking = [actor for actor in party.actors if any(option.pool for option in actor.options)]
        hands_on = any(sum(actor.side == side for actor in checking) > 1 for side in (0, 1))
        symbols_used = hands_on or (checking and party.leftovers_to_battle)
        conflicts = sum(actor.can_settle for actor in party.actors) > 1
        orders = self._orders(party.chooses or conflicts) if len(checking) > 1 else []
        about = "The house rule's initiative: as listed, as named, or rolled once a battle."
        yield Ruling("order", len(orders) > 1, about, orders)
        about = "; ".join(f"{option}: {meaning}" for option, meaning in explain.CONFLICTS.items())
        yield Ruling("suicidal_conflict", conflicts, f"Suicidal checks, {about}.")
        about = "A check's side symbols are passed to the next actor on its side, or ignored."
        yield Ruling("symbols", symbols_used, about)
        about = "The symbols of a side's last actor are lost, or go on the battle pool."
        yield Ruling("leftovers", checking and party.symbols_passed, about)
        about = "A boost costs 2 advantages in the house rule's example, and 1 in the base game."
        prices = sorted({1, 2, self.rules.advantage_per_boost})
        yield Ruling("advantage_per_boost", symbols_used and party.symbols_passed, about, prices)
        yield Ruling("victory", True)

    def _orders(self, first_side_matters: bool) -> list[object]:
        """The order in use and its rivals: listed, the second side first, and rolled."""
        orders: list[object] = ["listed"]
        actors, order = self.party.actors, self.rules.order
        named = zip(forces.order_names(actors, self.side_names), actors, strict=True)
        if first_side_matters and all(side.actors for side in self.sides):
            orders.append([name for name, _ in sorted(named, key=lambda each: -each[1].side)])
        has_pools = all(actor.initiative for side in self.sides for actor in side.actors.values())
        if has_pools and len(actors) < forces.MAX_ROLLED_WITH_BEST:
            orders.append("rolled")
        current = list(order) if isinstance(order, tuple) else order
        return orders if current in orders else [current, *orders]

    def checks(self) -> list[Check]:
        fights = checks.Variants(self.lineup)
        dangers = [(*hero.at, "danger") for hero in fights.heroes]
        of_the_rule = partial(without_house_rules, self)
        return [
            Check("danger levels", partial(check_levels.in_this_fight, fights), covers=dangers),
            of_the_rule(
                check_levels.BY_SKILL_AND_ODDS, partial(check_levels.by_skill_and_odds, fights)
            ),
            Check("army sizes", partial(checks.sizes, fights)),
            of_the_rule("settling a phase outright", partial(checks.shortcuts, fights)),
            of_the_rule("even battles", partial(checks.even_battles, fights)),
            Check("heroes", partial(checks.heroes, fights)),
        ]
