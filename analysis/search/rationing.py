"""Shares a study's battles among the steps of a fight that has too many to play in full."""

from collections.abc import Sequence
from typing import NamedTuple

from fairfight.analysis.search import costs
from fairfight.analysis.search.cache import BattleCache
from fairfight.analysis.search.measuring import Measurement, cache_key
from fairfight.analysis.search.screening import Change, largest_changes
from fairfight.engine.scenario.scenario import Scenario

MANY_UNITS, MANY_BATTLES = 8, 64  # a study of both is rationed
UNIT_BATTLES = 1_000  # its battles times its units
FEWEST_BATTLES, FEWEST_TRIALS = 40, 1_000
MIRRORED = 4  # of its largest steps, which are played the other way too


class Ration(NamedTuple):
    """What a fight of many different units can afford: its battles, and their trials."""

    battles: int
    each: int
    leading: int  # for the largest steps
    own: int  # for the fight as written

    @classmethod
    def of(cls, base: Scenario, battles: int, full: int) -> "Ration | None":
        """The ration in place of so many battles of `full` trials; None if those are affordable."""
        units = costs.named_units(base)
        if units < MANY_UNITS or battles <= MANY_BATTLES:
            return None
        each = max(full // units // FEWEST_TRIALS * FEWEST_TRIALS, min(full, FEWEST_TRIALS))
        afforded = max(UNIT_BATTLES // units, FEWEST_BATTLES)
        return cls(afforded, each, min(4 * each, full), min(8 * each, full))


class RationedSteps:
    """Plays the steps that a ration allows. One that plays like another shares its figures."""

    def __init__(
        self, cache: BattleCache, base: Scenario, steps: Sequence[Change], ration: Ration
    ) -> None:
        self._cache, self._base, self._steps, self._ration = cache, base, steps, ration
        self._keys = [cache_key(step.scenario, detail=False) for step in steps]
        self._own = cache.start_from(base, trials=ration.own)
        self._found = {cache_key(base, detail=False): self._own}

    def measurements(self) -> list[Measurement | None]:
        """A measurement of each step, or None if it was left out."""
        ration = self._ration
        pairs = zip(self._keys, self._steps, strict=True)
        wanted = list({key: step for key, step in pairs if key not in self._found}.values())
        if len(wanted) > ration.battles:
            # A step down mostly mirrors the step up, unless it crosses the edge of a band.
            first = [s for s in wanted if s.up or s.stat.bodies or s.stat.up is None]
            battles = ration.battles - MIRRORED
            self._play(largest_changes(self._cache, self._base, first, battles, ration.each))
            largest = list({found: step.stat for step, found in self._ranked()}.values())
            wanted = [step for step in self._steps if step.stat in largest[:MIRRORED]]
        self._play(wanted)
        # The largest of many may owe its place to luck, so it is played again on new dice.
        while lucky := [s for s, m in self._leaders() if m.trials and m.trials < ration.leading]:
            self._play(lucky, ration.leading)
        return [self._found.get(key) for key in self._keys]

    def _play(self, steps: Sequence[Change], trials: int | None = None) -> None:
        scenarios = [step.scenario for step in steps]
        measured = self._cache.measure(scenarios, trials=trials or self._ration.each)
        keys = (cache_key(scenario, detail=False) for scenario in scenarios)
        self._found.update(zip(keys, measured, strict=True))

    def _ranked(self) -> list[tuple[Change, Measurement]]:
        """The steps that have been played, largest first."""

        def size(played: tuple[Change, Measurement]) -> float:
            step, found = played
            return abs(found.chance(step.stat.side).rounded - self._own.chances[step.stat.side])

        pairs = zip(self._steps, map(self._found.get, self._keys), strict=True)
        return sorted(((step, found) for step, found in pairs if found), key=size, reverse=True)

    def _leaders(self) -> list[tuple[Change, Measurement]]:
        """The largest step, and the largest step up."""
        ranked = self._ranked()
        return ranked[:1] + [pair for pair in ranked if pair[0].up][:1]
