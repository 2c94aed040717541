"""Trials that are played as counts, against the exact answer."""

from pathlib import Path

import numpy as np
import pytest

import fairfight
from fairfight.engine.play.run import play
from fairfight.engine.play.sample.crowds import Crowds
from fairfight.engine.play.scorer import Scorer
from fairfight.engine.play.tables.tables import Tables

REFERENCE = Path(__file__).parents[2] / "reference"
TRIALS = 10**9


def crowds(battle, max_rounds):
    return Crowds(Scorer(Tables(battle), individuals=True), max_rounds)


def assert_close(counted, exact):
    """Within five standard errors, and a few trials for what is all but impossible."""
    assert counted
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
    battle = fairfight.load(REFERENCE / f"{name}.yaml").set(edits).battle
    exact = play(battle, max_rounds=max_rounds, method="exact", individuals=True).tally
    tally = crowds(battle, max_rounds).sample(TRIALS, np.random.default_rng(1))
    assert sum(tally.outcomes()) == TRIALS
    assert_close(tally.endings, exact.endings)
    for force, curve in exact.strengths.items():
        assert_close(tally.strengths[force], curve)
    if exact.fates:
        assert_close(tally.fates, exact.fates)
    for key, mean in exact.figures.items():
        if key[-1] == 1:
            assert tally.figures[key] / TRIALS == pytest.approx(mean, abs=2e-3), key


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
