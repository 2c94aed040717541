"""Trials that are played as counts, against the exact answer."""

from pathlib import Path

import numpy as np
import pytest

import fairfight
from fairfight.engine.play.points import LOST, Priced
from fairfight.engine.play.run import play
from fairfight.engine.play.sample.crowds import Crowds
from fairfight.engine.play.scorer import Scorer
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.play.tally import Force

REFERENCE = Path(__file__).parents[2] / "reference"
TRIALS = 10**9


def crowds(battle, max_rounds, priced=None):
    return Crowds(Scorer(Tables(battle), individuals=True, priced=priced), max_rounds)


def assert_close(counted, exact):
    """Within five standard errors, and a few trials for what is all but impossible."""
    for key in {*counted, *exact}:
        expected = TRIALS * exact.get(key, 0)
        assert counted.get(key, 0) == pytest.approx(expected, abs=5 * expected**0.5 + 5), key


@pytest.mark.parametrize(
    ("name", "edits", "max_rounds"),
    [
        ("grouping_individuals", {"rules.targeting": "random"}, 4),
        ("grouping_split", {"rules.targeting": "weakest", "rules.turn_order": "simultaneous"}, 3),
        ("grouping_stalemate", {}, 40),
        ("squads_group", {}, 5),
        ("squads_two_units", {"rules.targeting": "random"}, 5),
    ],
)
def test_counts_agree_with_the_exact_chances(name, edits, max_rounds):
    assert_as_solved(fairfight.load(REFERENCE / f"{name}.yaml").set(edits).battle, max_rounds)


def assert_as_solved(battle, max_rounds):
    """Endings, curves, fates, points and every other total of a tally."""
    priced = {Force(u.side, u.name): Priced(3, battle.strength(u, u.state)) for u in battle.units()}
    options = {"max_rounds": max_rounds, "individuals": True, "priced": priced}
    exact = play(battle, method="exact", **options).tally
    tally = crowds(battle, max_rounds, priced).sample(TRIALS, np.random.default_rng(1))
    assert sum(tally.outcomes()) == TRIALS
    for totals in "endings", "ways", "counts", "fates", "standing_in_wins", "befallen":
        assert_close(getattr(tally, totals), getattr(exact, totals))
    for curves in "strengths", "standing":
        assert getattr(tally, curves).keys() == getattr(exact, curves).keys()
        for force, curve in getattr(exact, curves).items():
            assert_close(getattr(tally, curves)[force], curve)
    assert (Force(0), LOST, 1) in exact.figures
    for key, mean in exact.figures.items():
        if key[-1] == 1 or key[1] == LOST:
            assert tally.figures[key] / TRIALS == pytest.approx(mean, rel=1e-3, abs=2e-3), key
    return tally


def test_battles_in_too_many_states_are_played_in_parts_to_the_same_totals(monkeypatch):
    sizes, judge = [], Crowds._fates

    def noted(self, number, ids):
        sizes.append(ids.size)
        return judge(self, number, ids)

    monkeypatch.setattr(Crowds, "_fates", noted)
    monkeypatch.setattr("fairfight.engine.play.sample.crowds._MOST_CELLS", 500)
    scenario = fairfight.load(REFERENCE / "grouping_individuals.yaml")
    tally = assert_as_solved(scenario.set({"rules.targeting": "random"}).battle, 3)
    assert tally.fates
    assert tally.standing
    assert max(sizes) <= 500 < sum(sizes) / 5


def test_the_figures_do_not_depend_on_how_the_states_are_numbered():
    """A search for a chain numbers them too, and goes further under `auto` than under `sample`."""
    battle = fairfight.load(REFERENCE / "grouping_individuals.yaml").battle
    fresh, used = crowds(battle, 5), crowds(battle, 5)
    used.sample(50, np.random.default_rng(2))
    one, other = (each.sample(10_000, np.random.default_rng(1)) for each in (fresh, used))
    assert fresh.tables.states.values != used.tables.states.values
    assert one == other


@pytest.mark.parametrize(
    ("name", "trials", "pays"),
    [
        ("grouping_ties", 1_000_000, True),
        ("grouping_ties", 10_000, False),
        ("grouping_rout", 1_000_000, False),  # it has house rules
        ("tides_long_siege", 1_000_000, False),  # it has events
    ],
)
def test_only_a_long_run_without_events_is_played_as_counts(name, trials, pays):
    assert crowds(fairfight.load(name).battle, 100).pay(trials) is pays


def test_trials_that_scatter_are_played_one_by_one():
    scattered = fairfight.load("grouping_mob").set({"mob.thugs.grouped": False})
    scattered = scattered.set({"rules.targeting": "random", "hero.duellist.dodge": "4D"})
    assert not crowds(scattered.set({"hero.duellist.resist": "9D"}).battle, 100).pay(300_000)


@pytest.mark.slow
def test_a_crowded_run_repeats_and_reports_its_progress(monkeypatch):
    monkeypatch.setattr("fairfight.engine.play.run.CROWD_BLOCK", 600_000)
    battle, seen = fairfight.load("grouping_ties").battle, []
    options = {"max_rounds": 8, "trials": 1_000_000, "seed": 4}
    run = play(battle, **options, jobs=1, progress=lambda done, _: seen.append(done))
    assert run == play(battle, **options, jobs=2)
    assert run.tally.endings == play(battle, **options, detail=False).tally.endings
    assert sum(run.tally.outcomes()) == seen[-1] == 1_000_000
    assert seen == sorted(seen)
    assert 600_000 in seen
