"""The Lab that checks work in. Its budget is counted, never timed, so a seed repeats an audit."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from fairfight.analysis.search import axes, costs, naming
from fairfight.analysis.search.cache import BattleCache
from fairfight.analysis.search.measuring import Measurement, cache_key
from fairfight.engine.base.estimates import NOTICEABLE, Estimate, Gap, difference
from fairfight.engine.contract.declarations import Choice, Keys, Stat
from fairfight.engine.contract.lab import Edits, Lab, Played
from fairfight.engine.play.tally import Force
from fairfight.engine.scenario.scenario import Scenario

USUAL_TRIALS = 40_000  # a margin of half a point
USUAL_ROLLS = 50  # a battle of more rolls than this gets fewer trials, in proportion...
SMALLEST_SHARE = 1 / 40  # ...down to this share of them
COSTLY_SHARE = 1 / 4  # for the variants of a fight that is too costly to solve
LARGE = 40  # units; a battle of more gets a quarter of the variants that a check wants
VARIED = 16  # differently named units; a battle of so many gets that too, and half the trials


@dataclass(frozen=True)
class EditedFight(Played):
    """An edited scenario. It shares `measurement` with battles that play alike, but not losses."""

    scenario: Scenario
    measurement: Measurement
    lab: "AuditLab"

    def wins(self, side: int) -> Estimate:
        return self.measurement.chance(side)

    def rounds(self) -> Estimate:
        return self.measurement.rounds

    def start(self, side: int) -> int:
        return self._own_measurement.start(side)

    def losses(self, side: int) -> Estimate:
        return self._own_measurement.losses(side, share=True)

    def survivors(self, side: int) -> Mapping[int, float]:
        return self._chances(self._own_measurement.tally.survivors(Force(side)))

    def starts(self, side: int) -> Mapping[int, float]:
        return self._chances(self._own_measurement.tally.start(Force(side)))

    def _chances(self, weights: Mapping[int, float]) -> Mapping[int, float]:
        trials = self._own_measurement.trials or 1
        return {strength: weight / trials for strength, weight in weights.items()}

    @cached_property
    def _own_measurement(self) -> Measurement:
        return self.lab.measure([self.scenario], detail=True)[0]


@dataclass(frozen=True)
class SampledGap(Gap):
    """A gap that remembers whether a check asked if it matters."""

    asked: list[bool] = field(default_factory=list, compare=False, repr=False)

    @property
    def matters(self) -> bool:
        self.asked[:] = [True]
        return super().matters

    @property
    def is_open(self) -> bool:
        """Whether it was passed over, though with more trials it might have been a flaw."""
        passed_over = not self.real or (bool(self.asked) and not super().matters)
        return passed_over and self.most >= NOTICEABLE


class AuditLab(Lab):
    """The scenario under audit. `checks` is how many share its 5% chance of a false alarm."""

    def __init__(self, scenario: Scenario, cache: BattleCache, trials: int, checks: int) -> None:
        self.scenario, self.cache, self.trials, self.checks = scenario, cache, trials, checks
        self.names = scenario.side_names
        self.gaps: list[SampledGap] = []  # all that have been judged
        self._variants: dict[str, Scenario | None] = {}  # kept, since each takes a while to make
        self._unit_count = len(scenario.battle.units())
        self._varied = costs.named_units(scenario) >= VARIED
        self._rolls_per_unit = costs.rolls_a_round(scenario) / self._unit_count
        self._costly = False  # whether the fight as written proved too costly to solve
        own = cache.start_from(scenario, detail=True, trials=self._trials_for(scenario))
        self.fight, self._own_key = EditedFight(scenario, own, self), cache_key(scenario, False)
        self.sampled = own.trials is not None  # whether any battle has been
        self._rolls_per_unit *= _rounds_played(own)
        self._costly = cache.is_costly

    def get(self, path: Keys) -> Any:
        return self.scenario.get(path)

    def allows(self, edits: Edits) -> bool:
        return self.variant(edits) is not None

    def variant(self, edits: Edits) -> Scenario | None:
        """The scenario after some edits; None if the rules do not allow them."""
        if (key := repr(edits)) not in self._variants:
            self._variants[key] = axes.edited(self.scenario, edits)
        return self._variants[key]

    def afford(self, wanted: int) -> int:
        share = 4 if self._unit_count > LARGE or self._varied else 2 if self._costly else 1
        return -(-wanted // share)

    def play(self, variants: Sequence[Edits], *, losses: bool = False) -> list[EditedFight]:
        scenarios = [self._edited(edits) if edits else self.scenario for edits in variants]
        if losses:
            self.measure(scenarios, detail=True)
        return self.play_scenarios(scenarios)

    def _edited(self, edits: Edits) -> Scenario:
        return self._variants.get(repr(edits)) or self.scenario.set(edits)

    def gap(self, this: Estimate, other: Estimate, among: int = 1) -> Gap:
        # A ruleset's check may pass any figure that has a `value`, which counts as exact.
        this, other = (e if isinstance(e, Estimate) else Estimate(e.value) for e in (this, other))
        gap = difference(other, this, max(among, 1) * self.checks)
        if not gap.margin:
            return gap
        self.gaps.append(SampledGap(gap.value, gap.low, gap.high))
        return self.gaps[-1]

    def spoken(self, declared: Stat | Choice) -> str:
        """A stat or a choice in the game's words."""
        return naming.spoken(self.scenario, tuple(declared.path))

    def play_scenarios(self, scenarios: Sequence[Scenario]) -> list[EditedFight]:
        """How each scenario comes out, with battles that play alike played once."""
        others = [each for each in scenarios if cache_key(each, detail=False) != self._own_key]
        found = dict(zip(map(id, others), self.measure(others), strict=True))
        return [EditedFight(s, found.get(id(s), self.fight.measurement), self) for s in scenarios]

    def measure(self, scenarios: Sequence[Scenario], detail: bool = False) -> list[Measurement]:
        """A measurement of each scenario, with the trials that its size allows."""
        batches = defaultdict(list)
        for scenario in scenarios:
            batches[self._trials_for(scenario)].append(scenario)
        found: dict[int, Measurement] = {}
        for trials, batch in batches.items():
            measured = self.cache.measure(batch, detail=detail, trials=trials)
            self.sampled |= any(each.trials for each in measured)
            found.update(zip(map(id, batch), measured, strict=True))
        return [found[id(scenario)] for scenario in scenarios]

    def _trials_for(self, scenario: Scenario) -> int:
        rolls = self._rolls_per_unit * len(scenario.battle.units())
        share = COSTLY_SHARE if self._costly else 1.0
        while share * rolls > USUAL_ROLLS:
            share /= 2
        if self._costly and self._varied:
            share /= 2
        return max(round(self.trials * max(share, SMALLEST_SHARE)), min(self.trials, 100))


def usual_trials(scenario: Scenario, asked: int | None) -> int:
    """The trials that an audit gives a variant of ordinary size."""
    return min(scenario.trials, USUAL_TRIALS) if asked is None else asked


def _rounds_played(measurement: Measurement) -> float:
    """The mean rounds that are really played: a stalemate stops as soon as it is stuck."""
    by_round = measurement.tally.strengths[Force(0)]
    played = sum(number * weight for (number, _, stopped), weight in by_round.items() if stopped)
    return max(1.0, played / (measurement.trials or 1))
