"""The engine's two sampling paths, each forced, and a check of what they give."""

from math import sqrt

import numpy as np

from fairfight.engine.play.exact.chain import Chain
from fairfight.engine.play.sample.sampler import Sampler
from fairfight.engine.play.scorer import Scorer
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.play.tally import Force

SIGMAS = 4.5


def step_by_step(battle, max_rounds, trials, seed=1):
    return Sampler(Scorer(Tables(battle)), max_rounds).play(trials, np.random.default_rng(seed))


def whole_rounds(battle, max_rounds, trials, seed=1):
    chain = Chain(Scorer(Tables(battle)), max_rounds)
    chain.link()
    return chain.sample(trials, np.random.default_rng(seed))


def assert_shares(found, exact, trials):
    assert sum(found.values()) == trials
    for key in {*found, *exact}:
        chance = min(exact.get(key, 0), 1)
        allowed = SIGMAS * sqrt(chance * (1 - chance) / trials) + 2 / trials * (chance > 0)
        assert abs(found.get(key, 0) / trials - chance) <= allowed + 1e-12, key


def assert_like_exact(sampled, exact, trials, figure):
    """Endings, curves, survivors, and each side's mean of one of the ruleset's figures."""
    assert_shares(sampled.endings, exact.endings, trials)
    for force in exact.strengths:
        for found, expected in zip(sampled.curve(force), exact.curve(force), strict=False):
            assert_shares(found, expected, trials)
        assert_shares(sampled.survivors(force), exact.survivors(force), trials)
    for side in (0, 1):
        mean, square = (exact.figures[Force(side), figure, n] for n in (1, 2))
        found = sampled.figures[Force(side), figure, 1] / trials
        assert abs(found - mean) <= SIGMAS * sqrt((square - mean**2) / trials)
