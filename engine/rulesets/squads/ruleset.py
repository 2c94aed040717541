"""Squads and coordinated attacks, as the engine sees them."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter

from fairfight.engine.base.limits import MAX_MEMBERS
from fairfight.engine.contract.declarations import Choice, Published, Section, Stat, Threshold
from fairfight.engine.contract.fates import Fate, HasIndividuals, Individual, Severity
from fairfight.engine.contract.lab import Check
from fairfight.engine.contract.pieces import Unit
from fairfight.engine.contract.ruleset import Eventless
from fairfight.engine.contract.steps import Step
from fairfight.engine.rulesets.auditing import without_house_rules
from fairfight.engine.rulesets.bonuses import changeable
from fairfight.engine.rulesets.declaring import BuiltIn, Ruling
from fairfight.engine.rulesets.squads import check_bonuses, checks, explain, keys
from fairfight.engine.rulesets.squads.forces import Army, Matchup, refuse_if_too_large
from fairfight.engine.rulesets.squads.state import SquadState
from fairfight.engine.rulesets.squads.turns import HITS_TOLD, SideTurns
from fairfight.engine.schema.shapes import keys_of

MOST_SHOWN = 8  # attackers, and targets, of a side
FATES = UNHURT, WOUNDED, KILLED = Fate("unhurt"), Fate("wounded"), Fate("killed", Severity.DEAD)


class Squads(BuiltIn, HasIndividuals, Eventless):
    """Units roll a die a shot, give up dice for a bonus, and join into groups."""

    name = "squads"
    card_check = "the card"
    Rules = keys.Rules
    Side = keys.Side
    strength_name = "models"
    rules: keys.Rules

    def __init__(self, rules: keys.Rules, sides: Mapping[str, keys.Side]) -> None:
        super().__init__(rules, sides)
        pairs = zip(sides.items(), self.sides[::-1], strict=True)
        first, second = (Army(name, side, rules, enemy) for (name, side), enemy in pairs)
        self.armies = (first, second)
        refuse_if_too_large(self.armies)

    def units(self) -> list[Unit]:
        return [
            Unit(name, side, state)
            for side, army in enumerate(self.armies)
            for name, state in zip(army.names, army.states, strict=True)
        ]

    def round(self, units: Sequence[Unit], first: int) -> list[Step]:
        by_side = [[unit for unit in units if unit.side == side] for side in (0, 1)]
        sides = [SideTurns(self.armies[s], by_side[s], by_side[1 - s]) for s in (first, 1 - first)]
        activations = [(turns.count, turns.activation()) for turns in sides]
        longest = max(turns.count for turns in sides)
        return [
            *(step for turns in sides for step in turns.start()),
            *(step for turn in range(longest) for count, step in activations if turn < count),
            *(step for turns in sides for step in turns.end()),
        ]

    def standing(self, state: SquadState) -> bool:
        return state.alive()

    def strength(self, unit: Unit, state: SquadState) -> int:
        return state.models

    def initiative(self) -> float:
        return 1.0 if self.rules.turn_order == "listed" else self.rules.initiative_chance

    def stalemate(self, standing: Mapping[Unit, SquadState]) -> str:
        left = [{u.name: state for u, state in standing.items() if u.side == s} for s in (0, 1)]
        return "; ".join(
            explain.deadlock(self.armies[s], left[s], self.side_names[1 - s], left[1 - s])
            for s in (0, 1)
        )

    def published(self) -> Iterator[Published]:
        yield from changeable(
            attack_bonus="Added to its `ranged`.",
            dodge_bonus="Added to its `defence`.",
            damage_bonus="Added to its `strength`.",
            resist_bonus="Added to its `toughness`.",
            cover="Added to its `defence`.",
            idle="It does not activate, add dice to its group, or join one.",
        )
        about, most = "The wounds that all its models have left.", MAX_MEMBERS * keys.MOST_WOUNDS
        yield Published("wounds_left", about, attrgetter("left"), high=most)

    def expect_house_rules(self) -> None:
        super().expect_house_rules()
        refuse_if_too_large(self.armies, house_rules=True)

    def stand_in(self, state: SquadState, left: bool) -> SquadState:
        # One that has yet to arrive keeps its place, so the rest of its group join no other.
        return SquadState(state.profile, 0, None if left else state.group)

    def individuals(self, units: Sequence[Unit]) -> list[Individual]:
        sizes = (state.profile.size for army in self.armies for state in army.states)
        alone = (unit for unit, size in zip(units, sizes, strict=True) if size == 1)
        return [Individual(unit, unit.name, FATES, _fate) for unit in alone]

    def play_key(self) -> Hashable:
        sides = (
            (army.rolls, army.states, army.targeting, army.joining, army.lone_model_only)
            for army in self.armies
        )
        return (self.initiative(), self.rules.rates.group, *sides)

    def matchups(self) -> list[Matchup]:
        """The attacks of each side's first few units and groups on its first few enemies."""
        return [
            Matchup(side, army.label(numbers), name, army.attack(states, target), numbers)
            for side, (army, enemy) in enumerate((self.armies, self.armies[::-1]))
            for numbers in army.opening(enemy)[:MOST_SHOWN]
            for states in [[army.states[number] for number in numbers]]
            for name, target in zip(enemy.names[:MOST_SHOWN], enemy.states, strict=False)
        ]

    def card(self) -> Iterator[Section]:
        yield explain.rules_section(self.rules, self.side_names[0])

    def explain(self) -> Iterator[Section]:
        yield explain.rules_section(self.rules, self.side_names[0])
        matchups = self.matchups()
        hurt = any(squad.wounds_lost for army in self.armies for squad in army.squads.values())
        for side, army in enumerate(self.armies):
            own = [matchup for matchup in matchups if matchup.side == side]
            enemy = self.armies[1 - side]
            complete = max(len(army.opening(enemy)), len(enemy.states)) <= MOST_SHOWN
            yield explain.units_section(army)
            yield explain.attacks_section(army, own, complete, hurt)

    def remarks(self) -> Iterator[str]:
        yield (
            "The house rule gives only the sacrifice rates and who may group. The hit roll and "
            "the carry_over wound roll follow its author's later game; the rest is assumed."
        )
        for army in self.armies:
            yield from explain.army_remarks(army, self.rules)

    def stats(self) -> Iterator[Stat]:
        """Each unit's numbers, its head count first."""
        numbers = [name for name, key in keys_of(keys.Squad).items() if key.shape.kinds == (int,)]
        numbers.remove("wounds_lost")
        for side, army in enumerate(self.armies):
            for (name, squad), state in zip(army.squads.items(), army.states, strict=True):
                at = "sides", army.name, "units", name
                for key in numbers:
                    legal, now = partial(_has_wounds_left, squad, key), getattr(squad, key)
                    stat = self.stat(side, (*at, key), now, legal, bodies=key == "count")
                    if key != "command":
                        yield stat
                    elif army.joining:  # less Command could break the group that it starts in
                        yield stat if state.group is None else stat._replace(down=None)
                if squad.count > 1:
                    steps = (False, None) if squad.veteran else (None, True)
                    yield Stat((*at, "veteran"), side, *steps)

    def choices(self) -> Iterator[Choice]:
        """How to sacrifice, whom to attack and when to join, where a side has a say in them."""
        for side, army in enumerate(self.armies):
            at, largest = ("sides", army.name), max(state.models for state in army.states)
            if largest >= self.rules.models_to_sacrifice or army.groups or army.joining:
                wounds = (0, 1) if self.rules.wound_roll == "separate" else (0,)
                fixed = [{"hit": hit, "wound": wound} for wound in wounds for hit in (0, 1)][1:]
                if isinstance(own := army.sacrifice, keys.Bonuses) and dict(own) not in fixed:
                    fixed.append(dict(own))
                yield Choice((*at, "sacrifice"), side, ["best", "never", *fixed], best="best")
            if len(self.armies[1 - side].states) > 1:
                yield self.choice(side, (*at, "targeting"))
            if len(army.activations()) > 1:
                written = army.joining.join_at if army.joining else 0
                sizes = {0, min(largest, 2), min(largest, 4), written}
                yield Choice((*at, "join_at"), side, sorted(sizes))

    def all_rulings(self) -> Iterator[Ruling]:
        about = "whether each hit rolls to wound, or its total carries over for the target to beat"
        yield Ruling("wound_roll", True, about)
        buys = any(army.sacrifice != "never" for army in self.armies)
        about = "whether a bonus goes on one die, or on every die that is still rolled"
        yield Ruling("bonus_reach", buys, about)
        about = "whether dice may be given up against any one unit, or only against a single model"
        yield Ruling("sacrifice_against", buys, about)
        about = "whether bonuses stack, or a die gets +1 at most"
        yield Ruling("bonus_cap", buys, about, [None, 1])
        yield Ruling("natural_one_fails", True, "whether a 1 always fails")
        yield Ruling("natural_six_succeeds", True, "whether a 6 always succeeds")
        about = "whether a coin picks who starts each round, or the first listed side always does"
        yield Ruling("turn_order", True, about)

    def remote_winners(self) -> list[int] | None:
        if self.has_house_rules:  # they can give any attack a chance, and either side the win
            return [0, 1] if any(army.most_dice() > HITS_TOLD for army in self.armies) else None
        matchups = self.matchups()
        if not any(each.attack.dice > HITS_TOLD and each.attack.in_doubt() for each in matchups):
            return None
        pairs = {(each.side, each.target) for each in matchups}
        harmed = {(each.side, each.target) for each in matchups if each.attack.expected_wounds()}
        return sorted({0, 1} - {side for side, _ in pairs - harmed})

    def thresholds(self) -> Iterator[Threshold]:
        for side, army in enumerate(self.armies):
            if army.joining:
                groups = (each for each in army.opening(self.armies[1 - side]) if len(each) > 1)
                value = ", ".join(map(army.label, groups)) or "none"
                yield Threshold(f"the opening grouping of {army.name}", value)
        for matchup in self.matchups():
            army = self.armies[matchup.side]
            # Who joins whom can differ between two battles, and the names must not.
            for number in matchup.members[: MOST_SHOWN if army.joining else 1]:
                who = f"{army.names[number]} ({army.name}) against {matchup.target}"
                yield from explain.thresholds(who, matchup.attack)

    def checks(self) -> list[Check]:
        rules, armies, matchups = self.rules, self.armies, self.matchups()
        payers = checks.payers_in(armies)
        sacrifice, join_at = (
            [("sides", a.name, k) for a in armies] for k in ("sacrifice", "join_at")
        )
        of_the_rule = partial(without_house_rules, self)
        return [
            of_the_rule("giving up dice", lambda _: check_bonuses.when_it_pays(rules, matchups)),
            of_the_rule(self.card_check, lambda _: check_bonuses.cards(rules, payers, matchups)),
            Check("without the rule", partial(checks.without_the_rule, armies), sacrifice),
            of_the_rule("fair prices", lambda _: [check_bonuses.break_even(rules, matchups)]),
            Check("prices", partial(checks.prices, rules, armies, payers)),
            of_the_rule("remnants", lambda _: [check_bonuses.remnants(rules, matchups)]),
            Check("joining", partial(checks.joining, armies), join_at),
        ]


def _fate(state: SquadState) -> Fate:
    return UNHURT if state.left >= state.profile.wounds else WOUNDED if state.left else KILLED


def _has_wounds_left(squad: keys.Squad, key: str, value: int) -> bool:
    """Whether a unit outlives the wounds that it starts without, with one of its keys changed."""
    changed = squad.model_copy(update={key: value})
    return changed.count * changed.wounds > changed.wounds_lost
