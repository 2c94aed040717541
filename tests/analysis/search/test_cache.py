import pytest
from helpers.toss import BAND_EDGE, toss
from joblib import parallel_config

from fairfight import audit, load, sweep
from fairfight.analysis.search import measuring
from fairfight.analysis.search.cache import BattleCache
from fairfight.engine.base.estimates import difference


def test_counts_in_a_band_share_outcomes_but_not_losses():
    few, many = (load(BAND_EDGE).set({"red.count": count}) for count in (13, 25))
    first, second = BattleCache(few).measure([few, many])
    assert first is second
    first, second = BattleCache(few).measure([few, many], detail=True)
    assert (first.start(0), second.start(0)) == (13, 25)
    assert second.losses(0).value > 1.5 * first.losses(0).value


def test_fresh_dice_differ_and_old_ones_are_kept_otherwise():
    scenario = toss(0.5)
    cache = BattleCache(scenario, method="sample", trials=100_000, seed=0)
    (first,) = cache.measure([scenario])
    assert cache.measure([scenario]) == [first]
    assert cache.measure([scenario], fresh=True)[0].chance(0).value != first.chance(0).value


@pytest.mark.slow
def test_intervals_cover_the_truth_about_95_times_in_100():
    before, after, seeds = toss(0.3, 0.3, count=2), toss(0.45), 300
    covered = {"chance": 0, "losses": 0, "difference": 0}
    for seed in range(seeds):
        cache = BattleCache(before, method="sample", trials=2_000, seed=seed, jobs=1)
        one, other = cache.measure([before, after], detail=True)
        gap = difference(one.chance(0), other.chance(0))
        for name, (low, high), truth in [
            ("chance", one.chance(0).interval(), 0.3),
            ("losses", one.losses(0).interval(), 2 * 0.7),
            ("difference", (gap.low, gap.high), 0.15),
        ]:
            covered[name] += low <= truth <= high
    # Three standard errors of a share of 300 are 0.038.
    assert covered == pytest.approx(dict.fromkeys(covered, 0.95 * seeds), abs=0.038 * seeds)


def test_workers_give_the_same_numbers():
    options = {"method": "sample", "trials": 5_000, "seed": 0}
    alone = sweep(BAND_EDGE, {"red.count": "1..13"}, jobs=1, **options)
    with parallel_config(backend="threading"):
        shared = sweep(BAND_EDGE, {"red.count": "1..13"}, jobs=2, **options)
    assert alone.to_dict() == shared.to_dict()


def searches(monkeypatch):
    """A list that gets, for each battle played, whether its states were searched for."""
    searched, play = [], measuring.play

    def noting(battle, **options):
        searched.append(options["few_states"])
        return play(battle, **options)

    monkeypatch.setattr(measuring, "play", noting)
    return searched


def apart(count):
    keys = {"count": count, "grouped": False}
    return load(BAND_EDGE).set({f"{side}.{k}": keys[k] for side in ("red", "blue") for k in keys})


def test_battles_larger_than_one_that_defied_solving_are_not_tried(monkeypatch):
    searched = searches(monkeypatch)
    cache = BattleCache(apart(1), trials=100, seed=0, jobs=1)
    found = cache.measure([apart(14), apart(1), apart(12)])
    assert [each.method for each in found] == ["sample", "exact", "sample"]
    assert searched == [True, True, False]


def test_small_variants_of_a_costly_fight_are_still_solved(monkeypatch):
    searched = searches(monkeypatch)
    cache = BattleCache(apart(12), trials=100, seed=0, jobs=1)
    cache.start_from(apart(12))
    found = cache.measure([apart(12).set({"red.dodge": "5D"}), apart(1)])
    assert [each.method for each in found] == ["sample", "exact"]
    assert searched == [True, False, True]


@pytest.mark.parametrize("study", [audit, sweep])
def test_a_study_can_be_cancelled_at_its_first_battle(study, monkeypatch):
    searched = searches(monkeypatch)

    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study(BAND_EDGE, jobs=1, progress=cancel)
    assert len(searched) == 1
