"""Seeds, workers, precision, refusals, and rules that break the contract."""

import math
from types import SimpleNamespace

import joblib
import pytest
from helpers.brawl import Brawl, Brawler

from fairfight import InputError, RulesetError, TooManyStates
from fairfight.engine.parallel import workers
from fairfight.engine.play import run
from fairfight.engine.play.points import Priced
from fairfight.engine.play.replay import replay
from fairfight.engine.play.run import play
from fairfight.engine.play.sample import blocks
from fairfight.engine.play.tally import UNDECIDED, Force, Tally
from fairfight.plugin import Outcome, Roll, Update

DUEL = Brawl([Brawler(3)], [Brawler(3)])
MELEE = Brawl([Brawler(3)] * 9, [Brawler(3)] * 9, "random")


@pytest.mark.parametrize("battle", [DUEL, MELEE])
def test_a_seed_fixes_the_dice(battle):
    def tally(**options):
        return play(battle, max_rounds=50, trials=2000, **options).tally

    assert tally(seed=0) == tally(seed=0)
    assert tally(seed=0) != tally(seed=1)
    assert tally(seed=0) != tally(seed=0, stream=(1,))


@pytest.mark.parametrize(
    ("battle", "method"), [(DUEL, "exact"), (DUEL, "sample"), (MELEE, "sample")]
)
def test_without_detail_the_same_endings_are_all_that_is_tallied(battle, method):
    def tally(detail):
        played = play(battle, max_rounds=500, method=method, trials=2000, seed=0, detail=detail)
        run.allow_for_remote(played, battle)
        return played.tally

    whole = tally(True)
    assert tally(False) == Tally(whole.endings, stopped=whole.stopped)


def test_a_drawn_seed_repeats_the_run():
    first = play(DUEL, max_rounds=50, trials=2000)
    assert play(DUEL, max_rounds=50, trials=2000, seed=first.seed) == first


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_give_the_same_tally(monkeypatch, backend):
    monkeypatch.setattr(run, "block_size", lambda pieces: 1000)
    monkeypatch.setattr(workers, "_WORTH_STARTING", -math.inf)
    monkeypatch.setattr(workers, "_WORTH_REUSING", -math.inf)
    options = {
        "max_rounds": 50,
        "trials": 5500,
        "seed": 3,
        "priced": {Force(0, "u0"): Priced(5, 1)},
    }
    alone = play(MELEE, jobs=1, **options)
    with joblib.parallel_config(backend=backend):
        shared = play(MELEE, jobs=2, **options)
    assert shared == alone
    assert list(shared.tally.endings) == list(alone.tally.endings)


@pytest.mark.parametrize(
    ("tasks", "set_up", "done_here"), [(4, 0, 4), (40, 0, 1), (12, 0, 1), (12, 5, 12), (40, 5, 1)]
)
def test_workers_start_only_when_they_save_time(monkeypatch, tasks, set_up, done_here):
    here = []

    def set_up_so_far():
        return set_up if here else 0

    def clock():  # each task takes a second, and the first also sets up
        return len(here) + set_up_so_far()

    monkeypatch.setattr(workers, "time", SimpleNamespace(perf_counter=clock, monotonic=clock))
    monkeypatch.setattr(workers, "_last_used", -math.inf)
    monkeypatch.setattr(workers, "_in_workers", lambda work, rest, jobs: rest)
    monkeypatch.setattr(joblib.parallel, "cpu_count", lambda: 2)
    assert len(list(workers.parallel_map(here.append, range(tasks), 2, 0, set_up_so_far))) == tasks
    assert len(here) == done_here


@pytest.mark.parametrize("start_small", [False, True])
@pytest.mark.parametrize("trials", [1, 4096, 4097, 1_000_003])
def test_blocks_hold_every_trial(trials, start_small):
    cut = blocks.Blocks(trials, 50_000, 0, (), start_small)
    sizes = [cut.size(number) for number in range(len(cut))]
    assert sum(sizes) == trials
    assert min(sizes) > 0


@pytest.mark.parametrize("battle", [DUEL, MELEE])
def test_precision_stops_early(battle):
    seen = []
    stopped = play(
        battle, max_rounds=50, seed=0, precision=0.01, jobs=1, progress=lambda *p: seen.append(p)
    )
    assert 9000 < stopped.trials < 20_000
    assert sum(stopped.tally.outcomes()) == stopped.trials
    assert seen[-1] == (stopped.trials, stopped.trials)


def test_auto_solves_what_is_cheap_and_samples_the_rest():
    assert play(DUEL, max_rounds=50, method="auto").method == "exact"
    sampled = play(MELEE, max_rounds=50, method="auto", trials=1000, seed=0)
    assert sampled == play(MELEE, max_rounds=50, trials=1000, seed=0)


def test_exact_refuses_a_large_battle():
    with pytest.raises(TooManyStates, match="--method sample"):
        play(MELEE, max_rounds=50, method="exact")


@pytest.mark.parametrize("units", [1, 300])
def test_a_stalemate_is_not_played_out(units):
    wall = [Brawler(1, guard=1)] * units
    tally = play(Brawl(wall, wall, "random"), max_rounds=10_000, trials=1000, seed=0).tally
    assert {(end.outcome, end.rounds) for end in tally.endings} == {(UNDECIDED, 10_000)}
    assert list(tally.curve(Force(0))) == [{units: 1000}]


@pytest.mark.parametrize(
    "options",
    [{"trials": 0}, {"trials": 2.5}, {"seed": -1}, {"jobs": 0}, {"precision": 5}, {"method": "x"}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        play(DUEL, max_rounds=5, **options)


def ruleset_with(steps):
    class Faulty(Brawl):
        def round(self, units, first):
            return steps(units[0])

    return Faulty([Brawler(1)], [Brawler(1)])


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (lambda u: [Roll(lambda b: [Outcome(0.5, b)], u)], "sum to 0.5"),
        (lambda u: [Update(lambda b: 1 / 0, u)], r"ZeroDivisionError.*test_run\.py"),
        (lambda u: [Update(lambda b: [b], u)], "unhashable"),
        (lambda u: [Update(lambda b: Brawler(1 - b.health), u)] * 2, "brings back"),
        (lambda u: ["attack"], "list of steps"),
    ],
)
def test_a_faulty_rule_is_named(steps, message):
    with pytest.raises(RulesetError, match=message):
        play(ruleset_with(steps), max_rounds=5, trials=10)


def test_a_replay_names_who_did_what():
    story = replay(Brawl([Brawler(1)], [Brawler(1)], odds=1, opens=1), max_rounds=5, seed=0)
    assert story.rounds == [(0, ["u0 (red) -> u0 (blue): hit"], (1, 0))]


def test_a_rule_may_read_a_great_many_units():
    class Crowd(Brawl):
        def round(self, units, first):
            return [
                Update(lambda *all: Brawler(0 if len(all) == 401 else 1), units[0], reads=units[1:])
            ]

    crowd = Crowd([Brawler(1)] * 400, [Brawler(1)])
    assert play(crowd, max_rounds=1, method="exact").tally.outcomes() == [1, 0, 0, 0]
