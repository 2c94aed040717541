"""Finds the largest of more changes than can each be played.

Battles with many changes at once, on few trials, give a first guess at each change's effect. The
guess only decides what to play next: every figure comes from a battle with one change, on its own
dice, so a bad guess can miss a change but cannot make a false one.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairfight.analysis.search import axes
from fairfight.analysis.search.cache import BattleCache
from fairfight.analysis.search.measuring import Measurement
from fairfight.engine.contract.declarations import Stat
from fairfight.engine.scenario.scenario import Scenario

MIXED_SHARE = 0.4  # of the battles, which have many changes at once...
MIXINGS = 2  # ...so many that each change is in this number of them
SCREEN_SHARE = 1 / 4  # of the trials, for those battles
AT_ONCE = 3  # changes that are played before guessing again
MISFIT = 0.05  # the share of a battle's variance that comes of effects not adding up
UNIT_KEYS = 4  # sides, the side, units, the unit

Floats = NDArray[np.float64]


class Change(NamedTuple):
    """A stat moved one step, and the scenario that results."""

    stat: Stat
    up: bool
    scenario: Scenario

    @property
    def value(self) -> Any:
        return self.stat.up if self.up else self.stat.down

    @property
    def sign(self) -> int:
        """1 if it is meant to help the first side, else -1."""
        helps_owner = self.up == (self.stat.helps is not False)
        return 1 if helps_owner == (self.stat.side == 0) else -1


def largest_changes(
    cache: BattleCache, base: Scenario, changes: Sequence[Change], battles: int, trials: int
) -> list[Change]:
    """Those changes that seem largest, each measured with `trials`, in so many battles all told."""
    if len(changes) <= battles:
        return list(changes)
    guess = _Guess(changes, cache.measure([base], trials=trials)[0])
    mixtures = _mixtures(len(changes), round(MIXED_SHARE * battles), cache.seed)
    edits = [{changes[n].stat.path: n for n in mixture} for mixture in mixtures]
    mixed = [axes.edited(base, {path: changes[n].value for path, n in e.items()}) for e in edits]
    legal = [(list(e.values()), each) for e, each in zip(edits, mixed, strict=True) if each]
    screened = cache.screen([each for _, each in legal], max(round(SCREEN_SHARE * trials), 1))
    for (numbers, _), found in zip(legal, screened, strict=True):
        guess.learn(numbers, found)
    played: list[int] = []
    while (left := battles - len(legal) - len(played)) > 0:
        numbers = [n for n in guess.ranking() if n not in played][: min(left, AT_ONCE)]
        measured = cache.measure([changes[n].scenario for n in numbers], trials=trials)
        for number, found in zip(numbers, measured, strict=True):
            guess.learn([number], found)
        played += numbers
    return [changes[number] for number in played]


def _mixtures(changes: int, battles: int, seed: int) -> list[list[int]]:
    """The changes, by number, dealt at random among so many battles, MIXINGS times over."""
    rng = np.random.default_rng(seed)
    deals = (np.array_split(rng.permutation(changes), battles // MIXINGS) for _ in range(MIXINGS))
    return [mixture.tolist() for deal in deals for mixture in deal]


class _Guess:
    """A Bayesian linear regression of the first side's lead on the changes made.

    It expects like effects of the stats of one unit, and of the stats that have one name.
    """

    def __init__(self, changes: Sequence[Change], unchanged: Measurement) -> None:
        self._signs, self._lead = np.array([c.sign for c in changes]), _lead(unchanged)
        units = [change.stat.path[:UNIT_KEYS] for change in changes]
        names = [(change.stat.path[-1], change.up) for change in changes]
        self._prior = 2 + _alike(units) + _alike(names) + np.eye(len(changes))
        self._made: list[Floats] = []
        self._shifts: list[float] = []
        self._noise: list[float] = []

    def learn(self, numbers: Sequence[int], found: Measurement) -> None:
        """Take in a battle with these changes."""
        self._made.append(1.0 * self._signs * np.isin(np.arange(len(self._signs)), numbers))
        self._shifts.append(_lead(found) - self._lead)
        self._noise.append(1 / found.trials if found.trials else 0.0)

    def ranking(self) -> list[int]:
        """The changes by how large they may be: the guessed size, plus its standard deviation."""
        if not any(self._shifts):
            return list(range(len(self._signs)))
        made, shifts = np.array(self._made), np.array(self._shifts)
        prior = self._prior * (shifts @ shifts) / np.trace(made @ self._prior @ made.T)
        expected = made @ prior @ made.T
        noise = np.diag(self._noise + MISFIT * np.diag(expected))
        weights = np.linalg.solve(expected + noise, made @ prior)
        variances = np.diag(prior - prior @ made.T @ weights)
        # Rounding errors would order equal ones differently by machine.
        reach = np.round(np.abs(shifts @ weights) + np.sqrt(variances), 7)
        return [int(number) for number in np.argsort(-reach, kind="stable")]


def _lead(found: Measurement) -> float:
    return found.chances[0] - found.chances[1]


def _alike(labels: Sequence[object]) -> Floats:
    return np.array([[one == other for other in labels] for one in labels], float)
