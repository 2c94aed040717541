"""A phase as the engine's steps: each actor's choice and check, then the battle roll.

Each count of the tide has a marker of its own, so that every step reads only what it needs.
"""

from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from itertools import product
from operator import add, contains, eq, getitem, not_

from fairfight.engine.base.wording import percent
from fairfight.engine.contract.pieces import Event, Marker, Outcome, Unit, View
from fairfight.engine.contract.steps import If, Roll, Step, Update
from fairfight.engine.dice.narrative import Pool
from fairfight.engine.rulesets.bonuses import counting
from fairfight.engine.rulesets.markers import cleared, put, together
from fairfight.engine.rulesets.tides.actor_turns import ActorTurns
from fairfight.engine.rulesets.tides.forces import ArmyState, StartingForces
from fairfight.engine.rulesets.tides.initiative import Initiative
from fairfight.engine.rulesets.tides.odds import BattleOdds, halves
from fairfight.engine.rulesets.tides.state import Hand, Party, Tide, Turn

PHASE = Event(None, "", "phases")
SETTLED = Event(None, "", "phases settled without the armies rolling", per="phases")


class Phase:
    """The steps of one phase between two armies."""

    def __init__(self, lineup: StartingForces, armies: Sequence[Unit]) -> None:
        party, battle = lineup.party, lineup.battle
        self.party, self.battle, self.armies = party, battle, armies
        self.names = [army.name for army in armies]
        self.odds = BattleOdds(party.terms.dice, battle.successes_to_win)
        self.pools = lineup.pools
        self.checks = ActorTurns(party, self.names, self.odds, self.pools)
        self.initiative = Initiative(party)
        self.opening = View(battle.opening_pool, *armies)
        *self.dice, self.lead = (Marker(0) for _ in Tide._fields)
        # Each actor has a table of its own, which stays small because it reads this one marker.
        self.hands = Marker(Hand()), Marker(Hand())

    def steps(self) -> list[Step]:
        """The whole phase, which leaves every marker but the seats as it found them."""
        return [*self._turns(), *self._battle()]

    def steps_under_house_rules(self) -> list[Step]:
        """The phase when either side may be idle. It is not fought while an army is away.

        Each case has turns of its own, so that `best` knows whose checks are still to come.
        """
        cases: dict[Party, list[tuple[bool, ...]]] = {}
        for idle in product((False, True), repeat=2):
            cases.setdefault(self.party.with_idle(idle), []).append(idle)
        who_is_idle = View(_who_is_idle, *self.armies)
        turns = [
            If(View(contains, tuple(idle), who_is_idle), self._played_by(party)._turns())
            for party, idle in cases.items()
        ]
        told = [Update(_unchanged, army, tell=_tell_bonuses) for army in self.armies]
        return [If(who_is_idle, [*told, *turns, *self._battle()])]

    def _played_by(self, party: Party) -> "Phase":
        """This phase, on the same markers, with other actors."""
        phase = copy(self)
        if party != self.party:
            phase.party, phase.checks = party, ActorTurns(party, self.names, self.odds, self.pools)
        return phase

    def _turns(self) -> list[Step]:
        return list(self._rolled_turns() if self.party.rolled else self._listed_turns())

    def _listed_turns(self) -> Iterator[Step]:
        count = len(self.party.actors)
        for number, actor in enumerate(self.party.actors):
            members = self.checks.passing.members[actor.side]
            turn, waiting = Turn(number, members.index(number)), tuple(range(number, count))
            steps = self._turn(actor.side, [number], turn, waiting)
            if number == members[-1]:
                steps += self._leftovers(actor.side)
            yield from self._unless_over(steps)

    def _rolled_turns(self) -> Iterator[Step]:
        initiative = self.initiative
        yield from initiative.steps()
        acted = Marker(0), Marker(0)
        for place, seat in enumerate(initiative.seats):
            waiting = View(together, *initiative.seats[place:]) if self.party.chooses else ()
            for side, members in enumerate(self.checks.passing.members):
                if members:
                    steps = self._turn(side, members, View(Turn, seat, acted[side]), waiting)
                    steps.append(Update(add, acted[side], reads=[1]))
                    is_last = View(eq, acted[side], len(members))
                    steps.append(If(is_last, self._leftovers(side)))
                    yield If(View(contains, tuple(members), seat), self._unless_over(steps))
            if self.battle.phases == 1:
                yield put(None, seat)
        yield from cleared(*acted)

    def _unless_over(self, steps: list[Step]) -> list[Step]:
        return [If(View(not_, self.lead), steps)] if self.party.conflict == "first" else steps

    def _turn(self, side: int, numbers: list[int], turn: Hashable, waiting: Hashable) -> list[Step]:
        """The turn of whichever of a side's actors `turn` names."""
        checks, actors = self.checks, [self.party.actors[number] for number in numbers]
        hand = self.hands[side]
        steps: list[Step] = []
        if any(len(actor.options) > 1 for actor in actors):
            tide = View(Tide, *self.dice, self.lead)
            reads = self.opening, waiting, tide, self.hands[1 - side]
            steps.append(Update(checks.choose, hand, reads=reads))
        steps.append(Roll(checks.shared_check, hand, reads=[turn], tell=checks.tell))
        result = View(_change_in, hand)
        changes = [change for a in actors for option in a.options for change in option.results]
        steps += self._added(result, changes)
        if any(change.lead for change in changes):
            steps.append(Update(self.party.lead_after, self.lead, reads=[result]))
            if self.party.conflict != "cancel":
                steps.append(If(View(bool, self.lead), cleared(*self.dice)))
        # A roll, though its result is certain: the solver merges equal positions after rolls.
        return [*steps, Roll(_done, hand)]

    def _added(self, change: Hashable, possible: Sequence[Tide]) -> list[Step]:
        """The steps that add a change's dice and upgrades to the battle pool."""
        return [
            Update(add, marker, reads=[View(getitem, change, index)])
            for index, marker in enumerate(self.dice)
            if any(each[index] for each in possible)
        ]

    def _leftovers(self, side: int) -> list[Step]:
        if not self.party.leftovers_to_battle:
            return []
        hand = self.hands[side]
        worth = View(self._worth, side, hand)
        return [*self._added(worth, [Tide(1, 1, 1, 1)]), *cleared(hand), Roll(_done, hand)]

    def _worth(self, side: int, hand: Hand) -> Tide:
        return self.party.terms.worth(hand.symbols).seen_by(side)

    def _battle(self) -> list[Step]:
        """The battle roll, unless the phase is settled, and what that does to the armies."""
        boosts, setbacks, upgrades, enemy_upgrades = self.dice
        good = View(_good_half, self.opening, upgrades, boosts)
        bad = View(_bad_half, self.opening, enemy_upgrades, setbacks)
        roll = Roll(self._battle_roll, self.lead, reads=[good, bad], tell=self._tell_pool)
        return [
            *cleared(*self.hands),
            If(View(bool, self.lead), [Roll(self._settled, self.lead)]),
            If(View(not_, self.lead), [roll]),
            *(
                Update(self._after, army, reads=[army.side, self.lead], tell=self._tell_after)
                for army in self.armies
            ),
            *cleared(*self.dice, self.lead),
        ]

    def _settled(self, lead: int) -> list[Outcome]:
        note = f"{self.names[lead < 0]} wins the phase outright, and the armies do not roll"
        return [Outcome(1.0, lead, note, (PHASE, SETTLED))]

    def _battle_roll(self, good: Pool, bad: Pool, _: int) -> list[Outcome]:
        wins, loses = self.odds.chances(good, bad)
        return [
            Outcome(wins, 1, f"{self.names[0]} wins the phase", (PHASE,)),
            Outcome(loses, -1, f"{self.names[1]} wins the phase", (PHASE,)),
        ]

    def _tell_pool(self, good: Pool, bad: Pool, _: int) -> str:
        wins, loses = self.odds.chances(good, bad)
        chance = percent(wins, otherwise=loses)
        return f"battle roll, {good + bad} ({chance} for {self.names[0]})"

    def _after(self, side: int, lead: int, army: ArmyState) -> ArmyState:
        return self.battle.after((lead < 0) == bool(side), army)

    def _tell_after(self, side: int, lead: int, army: ArmyState) -> str:
        after = self._after(side, lead, army)
        if after.size < army.size:
            return f"drops to size {after.size}"
        leads = after.won > army.won and self.battle.phases > 1
        return f"has won {after.won} of the {self.battle.phases} phases" if leads else ""


def _who_is_idle(*armies: ArmyState) -> tuple[bool, ...]:
    return tuple(army.idle for army in armies)


def _unchanged(army: ArmyState) -> ArmyState:
    return army


def _tell_bonuses(army: ArmyState) -> str:
    named = counting(
        attack_bonus=army.attack_bonus,
        dodge_bonus=army.dodge_bonus,
        cover=army.cover,
        damage_bonus=army.damage_bonus,
        resist_bonus=army.resist_bonus,
    )
    return named and army.bonuses.effect("its army", "the enemy") + named


def _change_in(hand: Hand) -> Tide:
    return hand.change


def _done(hand: Hand) -> list[Outcome]:
    return [Outcome(1.0, Hand(hand.symbols))]


def _good_half(opening: Pool, upgrades: int, boosts: int) -> Pool:
    return halves(Tide(boosts=boosts, upgrades=upgrades).added_to(opening))[0]


def _bad_half(opening: Pool, upgrades: int, setbacks: int) -> Pool:
    return halves(Tide(setbacks=setbacks, enemy_upgrades=upgrades).added_to(opening))[1]
