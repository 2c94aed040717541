"""One actor's turn: its choice of danger level, its check, and what a replay says of them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from fairfight.engine.base.wording import amounts_of, percent
from fairfight.engine.contract.pieces import Event, Outcome
from fairfight.engine.contract.sharing import Shared
from fairfight.engine.dice.adjustments import Adjustments
from fairfight.engine.dice.narrative import Pool
from fairfight.engine.rulesets.tides.best import Strategy, Waiting
from fairfight.engine.rulesets.tides.odds import BattleOdds
from fairfight.engine.rulesets.tides.passing import passing_in
from fairfight.engine.rulesets.tides.state import (
    Actor,
    CheckTerms,
    Hand,
    Party,
    Symbols,
    Tide,
    Turn,
)


def events_of(actor: Actor) -> dict[str, Event]:
    """What is counted of an actor, by name: how its checks go, and which levels it chooses."""
    per: dict[str, str] = {}
    if any(option.pool for option in actor.options):
        per |= {"checks": "", "passes": "checks", "triumphs": "checks", "despairs": "checks"}
    if len(actor.options) > 1:
        per |= {"turns": ""} | {f"chooses {option.name}": "turns" for option in actor.options}
    return {what: Event(actor.side, actor.name, what, occasion) for what, occasion in per.items()}


@dataclass(frozen=True, eq=False)
class ActorCheck:
    """What an option's rolls mean, whatever its pool. `names` has the actor's side first."""

    side: int
    events: tuple[Event, ...]
    name: str
    is_rolled: bool
    changes: tuple[Tide, Tide]  # of a failure and of a pass
    terms: CheckTerms
    names: tuple[str, str]
    hands_on: bool
    is_last: bool
    lead_ends_phase: bool

    @lru_cache(maxsize=1 << 15)  # noqa: B019 (it is bounded, and equal checks are one object)
    def result(self, passed: int, *symbols: int) -> tuple[Hand, str, tuple[Event, ...]]:
        """The hand, note and events that come of a roll."""
        change, rolled = self.changes[passed], Symbols(*symbols)
        counts = {"turns": 1, f"chooses {self.name}": 1}
        ends = change.lead and self.lead_ends_phase
        kept = rolled if self.hands_on and not ends else Symbols()
        note = ""
        if self.is_rolled:
            counts |= {"checks": 1, "passes": passed}
            counts |= {"triumphs": rolled.triumphs, "despairs": rolled.despairs}
            note = self._note(change, passed, rolled, kept)
        events = [event for event in self.events for _ in range(counts.get(event.what, 0))]
        return Hand(kept, change=change), note, tuple(events)

    def _note(self, change: Tide, passed: int, rolled: Symbols, kept: Symbols) -> str:
        marks = amounts_of(triumph=rolled.triumphs, despair=rolled.despairs)
        note = ("passes" if passed else "fails") + (marks and f" with {marks}")
        note += f", so {change.seen_by(self.side).effect(*self.names)}"
        worth = self.terms.worth(kept)
        if not any(worth):
            return note
        if self.is_last:
            return f"{note}; the symbols left over give {worth.effect(*self.names)}"
        return f"{note}; hands on {_handed_on(worth)}"


_check = lru_cache(maxsize=1024)(ActorCheck)


class ActorTurns:
    """The rules for every actor's turn. `pools` is how many opening battle pools there can be."""

    def __init__(
        self, party: Party, side_names: Sequence[str], odds: BattleOdds, pools: int
    ) -> None:
        self.party, self.side_names = party, side_names
        self.passing = passing_in(party)
        self.strategy = Strategy(self.passing, odds, pools) if party.chooses else None
        self.events = [tuple(events_of(actor).values()) for actor in party.actors]
        self.shared_check = Shared(self.check, self._deciding, None)

    def _deciding(self, turn: Turn) -> Hashable:
        """All that a turn's outcomes depend on, but for the hand."""
        return self.passing.deciding(turn), self.party.actors[turn.actor], self.party.conflict

    def choose(self, armies: Pool, waiting: Waiting, tide: Tide, theirs: Hand, ours: Hand) -> Hand:
        """A side's hand with the option that the first of `waiting` takes."""
        actor = self.party.actors[waiting[0]]
        if not self.strategy or len(actor.options) == 1:
            return ours
        held = (theirs.symbols, ours.symbols) if actor.side else (ours.symbols, theirs.symbols)
        return Hand(ours.symbols, self.strategy.choose(armies, waiting, tide, *held))

    def check(self, turn: Turn, hand: Hand) -> list[Outcome]:
        """Every result of a turn: its change to the tide, and the symbols that it passes on."""
        actor, passing = self.party.actors[turn.actor], self.passing
        option = actor.options[hand.option]
        check = _check(
            actor.side,
            self.events[turn.actor],
            option.name,
            option.pool is not None,
            option.results,
            self.party.terms,
            (self.side_names[actor.side], self.side_names[1 - actor.side]),
            hands_on=passing.hands_on(actor.side, turn.place),
            is_last=turn.place + 1 == len(passing.members[actor.side]),
            lead_ends_phase=self.party.conflict == "first",
        )
        chances, passes, symbols = passing.results(turn, hand.option, hand.symbols)
        results = map(check.result, passes.tolist(), *symbols.T.tolist())
        return [Outcome(p, *result) for p, result in zip(chances.tolist(), results, strict=True)]

    def tell(self, turn: Turn, hand: Hand) -> str:
        """Who does what, with which dice."""
        actor, number, received = self.party.actors[turn.actor], hand.option, hand.symbols
        who, option = f"{actor.name} ({self.side_names[actor.side]})", actor.options[number]
        chooses = len(actor.options) > 1
        pool = self.passing.pool(option, received)
        if pool is None:
            wasted = _handed_on(self.party.terms.worth(received))
            verb = "chooses to make" if chooses else "makes"
            return f"{who} {verb} no check" + (wasted and f", losing {wasted}")
        results = self.passing.results(turn, number, received)
        passes, fails = (float(results.chance @ (results.passed == way)) for way in (1, 0))
        chance = percent(passes, otherwise=fails)
        before = self.party.terms.worth(received).added_to(option.pool or Pool())
        changes = Adjustments(
            before.proficiency - pool.proficiency,
            before.challenge - pool.challenge,
            before.setback - pool.setback,
        ).in_words()
        dice = f"{pool}{changes and f' after {changes}'} ({chance} to pass)"
        return f"{who} {'chooses' if chooses else 'tries'} {option.name}, {dice}"


def _handed_on(worth: Tide) -> str:
    """What symbols add to the next check."""
    boosts, setbacks, upgrades, harder, _ = worth
    return amounts_of(boost=boosts, setback=setbacks, upgrade=upgrades, difficulty_upgrade=harder)
