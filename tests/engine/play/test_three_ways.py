"""Solving, both sampling paths and replay agree with brute force and with each other."""

from collections import Counter
from itertools import islice

import pytest
from helpers.brawl import HIT, Brawl, Brawler, ScarredBrawl, brute_force, weakest
from helpers.sampling_paths import (
    assert_like_exact,
    assert_shares,
    step_by_step,
    whole_rounds,
)

from fairfight.engine.play.replay import stories
from fairfight.engine.play.run import play
from fairfight.engine.play.tally import OUT_OF_ROUNDS, UNDECIDED, Force

ROUNDS = 9
TRIALS = 60_000
# Only the second brawler of each side can hurt the other side's guarded one.
RED = [Brawler(1), Brawler(2, punch=2), Brawler(1, guard=1), Brawler(1)]
BLUE = [Brawler(2, guard=1), Brawler(1, punch=2), Brawler(2)]


@pytest.fixture(
    scope="module",
    params=[
        *((how, alternate) for how in ("first", "random", weakest) for alternate in (False, True)),
        ("first", False, False),  # with no marker
    ],
    ids=lambda param: "-".join(getattr(each, "__name__", str(each)) for each in param),
)
def solved(request):
    brawl = Brawl(RED, BLUE, *request.param)
    return brawl, play(brawl, max_rounds=ROUNDS, method="exact").tally


@pytest.mark.slow
def test_solving_matches_brute_force(solved):
    brawl, exact = solved
    assert exact.outcomes() == pytest.approx(brute_force(brawl, ROUNDS), abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("path", [step_by_step, whole_rounds])
def test_sampling_matches_solving(solved, path):
    brawl, exact = solved
    sampled = path(brawl, ROUNDS, TRIALS)
    assert_like_exact(sampled, exact, TRIALS, "left if winning")
    assert sampled.events[HIT[0]] / TRIALS == pytest.approx(exact.events[HIT[0]], rel=0.01)


@pytest.mark.slow
def test_replays_match_solving(solved):
    brawl, exact = solved
    told = list(islice(stories(brawl, max_rounds=ROUNDS, seed=0), 600))
    assert_shares(Counter(story.ending for story in told), exact.endings, len(told))
    left = Counter(story.rounds[-1].strengths[0] for story in told)
    assert_shares(left, exact.survivors(Force(0)), len(told))


@pytest.mark.slow
def test_stalemates_are_told_from_running_out_of_rounds(solved):
    causes = {end.cause for end in solved[1].endings if end.outcome == UNDECIDED}
    assert causes == {OUT_OF_ROUNDS, "neither side can harm the other"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "scars", "trials"),
    [
        ({"how": "random"}, 10**9, 5000),
        *(({"counted": False}, scars, 10_000) for scars in (30, 300, 10**9)),
    ],
    ids=str,
)
def test_large_tables_give_the_same_trials(options, scars, trials):
    # Tables change form as they grow: these reach some 400, 4,000 and over 40,000 states.
    usual = step_by_step(Brawl(RED, BLUE, **options), ROUNDS, trials)
    assert step_by_step(ScarredBrawl(scars, RED, BLUE, **options), ROUNDS, trials) == usual


@pytest.mark.parametrize("path", [step_by_step, whole_rounds])
def test_a_chance_finer_than_the_guide_is_kept(path):
    odds = 1 / 3000
    tally = path(Brawl([Brawler(1)], [Brawler(1, punch=0)], odds=odds), 1, 1_000_000)
    assert_shares(dict(enumerate(tally.outcomes())), {0: odds, UNDECIDED: 1 - odds}, 1_000_000)
