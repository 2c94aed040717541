"""Focus fire, turn by turn and by lineups, against solving the same battles."""

import numpy as np
import pytest
from helpers.brawl import Brawl, Brawler
from helpers.sampling_paths import assert_like_exact

from fairfight.engine.play.run import play
from fairfight.engine.play.sample import sampler
from fairfight.engine.play.sample.focus_fire import FocusFire
from fairfight.engine.play.scorer import Scorer
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.play.tally import UNDECIDED, Force
from fairfight.plugin import Figure, If, Marker, Outcome, Pick, Roll, Update, View

TRIALS = 40_000
RED = [Brawler(2), Brawler(1, punch=2), Brawler(2)]
BLUE = [Brawler(1), Brawler(3), Brawler(1, punch=2)]


def blow(punch, target):
    """A miss, a daze that lasts the round, or a hit. The fallen keep the punch that felled them."""
    health = target.health - punch
    yield Outcome(0.5, target)
    yield Outcome(0.199, target._replace(guard=1))
    yield Outcome(0.3, target._replace(health=health) if health > 0 else Brawler(0, scar=punch))
    yield Outcome(0.001, Brawler(0, scar=9))


def punch_of(brawler):
    return brawler.punch


def is_ready(brawler):
    return brawler.health > 0 and not brawler.guard


def recover(brawler):
    return brawler._replace(guard=0)


def scar_of(unit, brawler):
    return brawler.scar


class Line(Brawl):
    blow = staticmethod(blow)

    def turn(self, unit, enemies):
        def strike(target):
            return [Roll(self.blow, target, reads=[View(punch_of, unit)])]

        return If(View(self.acts, unit), [Pick(enemies, strike)])

    def acts(self, brawler):
        return is_ready(brawler)

    def round(self, units, first):
        sides = [[unit for unit in units if unit.side == side] for side in (0, 1)]
        turns = [self.turn(unit, sides[1 - s]) for s in (first, 1 - first) for unit in sides[s]]
        return [*turns, *(Update(self.end_round, unit) for unit in units)]

    def end_round(self, brawler):
        return recover(brawler)

    def aftermath(self, units, endings):
        first, *_, last = (endings.count(scar_of, unit) for unit in units * 2)
        yield Figure(units[0].side, "", "scars", first * (last + endings.winner))


class LastBlows(Line):
    """One who has been felled by a light punch fights on, until the round's end clears its scar."""

    def acts(self, brawler):
        return is_ready(brawler) or brawler.scar == 1

    def end_round(self, brawler):
        return recover(brawler)._replace(scar=5 if brawler.scar == 1 else brawler.scar)


class Remains(Line):
    def strength(self, unit, state):
        return state.health or state.scar == 2


class Bleeding(Line):
    """The dazed lose health as the round ends, which can fell them."""

    def end_round(self, brawler):
        return recover(brawler)._replace(health=max(brawler.health - brawler.guard, 0))


class Stoned(Line):
    """The dazed never recover and cannot be hurt, so many battles end in a stalemate."""

    def blow(self, punch, target):
        return [Outcome(1, target)] if target.guard else blow(punch, target)

    def end_round(self, brawler):
        return brawler


def rallying_blow(punch, rage, target):
    for each in blow(punch + (rage > 1), target):
        yield each._replace(after=(min(rage + (not each.after.health), 2), each.after))


class Raging(Line):
    """Each turn reads and changes a marker."""

    rage = Marker(0)

    def turn(self, unit, enemies):
        def strike(target):
            roll = Roll(rallying_blow, self.rage, target, reads=[View(punch_of, unit)])
            return [If(View(is_ready, unit), [roll])]

        return Pick(enemies[::-1], strike)


def sampler_of(battle, max_rounds, **options):
    return sampler.Sampler(Scorer(Tables(battle), **options), max_rounds)


@pytest.fixture
def by_lineups(monkeypatch):
    monkeypatch.setattr(sampler, "_WORTH_LINEUPS", 1)


def assert_like_solving(battle, played):
    exact = play(battle, max_rounds=played.max_rounds, method="exact").tally
    sampled = played.play(TRIALS, np.random.default_rng(1))
    assert_like_exact(sampled, exact, TRIALS, "scars")
    return sampled


@pytest.mark.parametrize(
    ("rules", "max_rounds"), [(Line, 4), (Line, 60), (LastBlows, 9), (Remains, 9), (Bleeding, 9)]
)
def test_lineups_match_solving(by_lineups, rules, max_rounds):
    played = sampler_of(battle := rules(RED, BLUE), max_rounds)
    assert_like_solving(battle, played)
    assert played.lineup_rounds


def test_lineups_do_not_play_out_a_stalemate(by_lineups):
    played = sampler_of(battle := Stoned(RED, BLUE), 5000)
    tally = assert_like_solving(battle, played)
    assert played.lineup_rounds and tally.outcomes()[UNDECIDED]
    assert len(list(tally.curve(Force(0)))) < 200


@pytest.mark.parametrize("rules", [Line, LastBlows, Raging])
def test_turns_match_solving(rules):
    played = sampler_of(battle := rules(RED, BLUE), 9)
    assert_like_solving(battle, played)
    assert [type(step) for step in played.plans[0][:2]] == [FocusFire] * 2


@pytest.mark.parametrize(
    "battle",
    [
        Raging(RED, BLUE),
        Brawl(RED, BLUE, "random", counted=False),
        Line([Brawler(200)] * 3, [Brawler(200)] * 3),
    ],
    ids=["marker", "random targets", "many states"],
)
def test_other_battles_have_no_lineups(battle):
    assert sampler_of(battle, 9).lineup_rounds is None


def test_a_block_does_not_depend_on_those_before_it_or_on_detail(by_lineups):
    def block(played):
        return played.play(3000, np.random.default_rng(1))

    battle = Line(RED, BLUE)
    used = sampler_of(battle, 9)
    for state in Brawler(0, scar=9), Brawler(1, guard=1), *map(Brawler, range(200, 0, -1)):
        used.tables.states.id(state)
    used.play(500, np.random.default_rng(2))
    assert block(used) == block(sampler_of(battle, 9))
    assert block(used).endings == block(sampler_of(battle, 9, detail=False)).endings
