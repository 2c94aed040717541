"""What a process keeps from battle to battle changes nothing but the time taken."""

from contextlib import suppress

import numpy as np
import pytest

import fairfight
from fairfight.engine.base.errors import TooManyStates
from fairfight.engine.base.kept import Kept
from fairfight.engine.contract.pieces import Marker, Outcome, Unit, View
from fairfight.engine.contract.ruleset import Ruleset
from fairfight.engine.contract.sharing import Shared
from fairfight.engine.contract.steps import Roll, Update
from fairfight.engine.play.exact import prelude
from fairfight.engine.play.exact.chain import Chain
from fairfight.engine.play.run import play
from fairfight.engine.play.scorer import Scorer
from fairfight.engine.play.tables import calls, spare, store
from fairfight.engine.play.tables.arrays import distinct
from fairfight.engine.play.tables.budget import Budget
from fairfight.engine.play.tables.grid import Grid
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.rulesets.grouping import damage
from fairfight.engine.rulesets.grouping.body import Body
from fairfight.engine.rulesets.tides import odds, passing


def share_nothing(patch):
    patch.setattr(calls, "Shared", type("Unused", (), {}))
    patch.setattr(damage, "body_of", Body)
    for module, name in (odds, "_HALVES"), (odds, "_RESULTS"), (passing, "_TABLES"):
        patch.setattr(module, name, Kept(0))
    passing.passing_in.cache_clear()


def first_rounds(scenario):
    """The states of a battle's start as numbered, the work counted, and every table of chances."""
    tables = Tables(scenario.set({}).battle)
    tables.budget = Budget(1e7)
    with suppress(TooManyStates):
        Chain(Scorer(tables), max_rounds=3)
    rolls = [
        [column.array.tolist() for column in (each.chance, each.events, *each.after)]
        for each in dict.fromkeys(tables.chances.values())
    ]
    return [space.values for space in tables.piece_spaces], tables.budget.spent, rolls


def variants(scenario):
    battle = scenario.battle
    edits = [(stat.path, stat.up) for stat in battle.stats() if stat.up is not None]
    for each in (*battle.readings(), *battle.choices()):
        edits += [(each.path, option) for option in each.options]
    return [scenario, *(scenario.set({".".join(path): value}) for path, value in edits)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["grouping_ties", "grouping_mob", "tides_sharpshooter"])
def test_each_variant_fills_its_tables_as_if_it_were_the_first(name, monkeypatch):
    scenarios = variants(fairfight.load(name))
    warm = [first_rounds(each) for each in scenarios]
    share_nothing(monkeypatch)
    assert len({repr(each) for each in warm}) > 5
    for scenario, found in zip(scenarios, warm, strict=True):
        assert first_rounds(scenario) == found


@pytest.mark.slow
@pytest.mark.parametrize("name", ["grouping_ties", "grouping_infantry", "grouping_walkers"])
def test_tables_taken_over_from_another_battle_give_the_same_trials(name, monkeypatch):
    scenarios = [*variants(fairfight.load(name)), fairfight.load("grouping_mob")]
    scenarios += np.random.default_rng(1).permutation(scenarios)[:10].tolist()

    def tallies():
        options = {"max_rounds": 6, "trials": 300, "seed": 1, "few_states": False, "jobs": 1}
        return [play(each.set({}).battle, individuals=True, **options).tally for each in scenarios]

    taken, take_over = [], Grid.take_over
    monkeypatch.setattr(Grid, "take_over", lambda *given: taken.append(take_over(*given)))
    amended = tallies()
    assert len(taken) > len(scenarios)
    monkeypatch.setattr(spare, "MOST_TRIALS", 0)
    share_nothing(monkeypatch)
    assert tallies() == amended


class Duel(Ruleset):
    """Each round a marker is rolled, and the second side falls if it shows a hit."""

    name = "duel"

    def __init__(self, chance, shared):
        self.chance, self.shared, self.asked = chance, shared, 0

    def units(self):
        return [Unit("a", 0, 1), Unit("b", 1, 3)]

    def round(self, units, first):
        rule = Shared(self.hit, None, None, None, given=self.chance) if self.shared else self.hit
        hit, other = Marker(0), Marker(5)
        return [
            Roll(rule, hit, reads=[other, View(abs, other)]),
            Update(lambda hits, life: life - hits, units[1], reads=[hit]),
        ]

    def hit(self, *_):
        self.asked += 1
        return [Outcome(self.chance, 1), Outcome(1 - self.chance, 0)]

    def standing(self, state):
        return state > 0

    def strength(self, unit, state):
        return state


def wins(duel):
    return play(duel, max_rounds=3, method="exact").tally.outcomes()[0]


@pytest.fixture
def empty_store(monkeypatch):
    monkeypatch.setattr(store, "_current", store.AnswerStore())


@pytest.mark.parametrize(("shared", "asked"), [(True, [2, 2, 0]), (False, [2, 2, 2])])
def test_a_rule_is_shared_only_if_it_says_so_and_is_given_the_same(shared, asked, empty_store):
    duels = [Duel(chance, shared) for chance in (0.5, 0.25, 0.5)]
    assert [wins(duel) for duel in duels] == [0.5**3, 0.25**3, 0.5**3]
    assert [duel.asked for duel in duels] == asked


def test_a_full_store_is_replaced(monkeypatch):
    monkeypatch.setattr(store, "MAX_BYTES", 3 * store.RULE_BYTES)
    monkeypatch.setattr(store, "_current", store.AnswerStore())
    for chance in np.linspace(0.1, 0.9, 20).tolist():
        assert wins(Duel(chance, shared=True)) == pytest.approx(chance**3)
        assert len(store.current_store()._answers) < 3


def test_kept_values_stay_within_their_bytes():
    kept = Kept(80_000)
    for number in range(100):
        assert kept.keep(number, -number, 9_000) == -number
        assert kept.get(number) == -number
    assert sum(kept.get(number) is not None for number in range(100)) <= 8
    assert kept.keep("large", 1, 50_000) == 1
    assert kept.get("large") is None


def test_a_prelude_solved_once_gives_what_solving_it_for_each_state_does(monkeypatch):
    battle = fairfight.load("tides_long_siege").battle
    once = play(battle, max_rounds=100, method="exact").tally
    monkeypatch.setattr(prelude, "_only_markers", lambda _: False)
    each = play(battle, max_rounds=100, method="exact").tally
    assert once.endings == pytest.approx(each.endings, abs=1e-12)
    assert once.events == pytest.approx(each.events, abs=1e-12)


@pytest.mark.parametrize("high", [2, 40, 2**20, 2**31 - 1])
@pytest.mark.parametrize("count", [0, 1, 20, 30, 3000])
def test_distinct_columns_are_those_that_numpy_finds(high, count):
    rng = np.random.default_rng(high)
    ids = rng.integers(-high, high, (6, 1000), np.int32)[:, rng.integers(0, 1000, count)]
    examples, inverse = distinct(ids)
    assert ids[:, examples].T.tolist() == np.unique(ids.T, axis=0).tolist()
    assert (ids[:, examples[inverse]] == ids).all()
