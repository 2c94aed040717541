"""The part of a study that runs in workers: play one battle and keep a few figures."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from fairfight.analysis.stats import record
from fairfight.engine.base import estimates
from fairfight.engine.base.estimates import Estimate, moments
from fairfight.engine.play.run import allow_for_remote, play
from fairfight.engine.play.tally import UNDECIDED, Force, Tally
from fairfight.engine.scenario.scenario import Scenario, battle_text


@dataclass(frozen=True, eq=False)
class Measurement:
    """A battle's figures. Losses and the tally are there only if measured in `detail`."""

    trials: int | None  # None if it was solved
    chances: tuple[float, ...]  # of each outcome
    lengths: tuple[float, float] = 0.0, 0.0  # the mean and variance of the number of rounds
    cause: str = ""  # the commonest reason for an undecided battle
    details: Tally | None = None

    @property
    def method(self) -> Literal["exact", "sample"]:
        """How the figures were found."""
        return "exact" if self.trials is None else "sample"

    @property
    def rounds(self) -> Estimate:
        """The fight's mean length."""
        return self._mean(*self.lengths, "rounds")

    @property
    def tally(self) -> Tally:
        """Everything that was counted; its weights sum to `trials`, or to 1."""
        if self.details is None:
            raise ValueError("measure with detail=True for losses or the tally")
        return self.details

    def chance(self, outcome: int) -> Estimate:
        """The chance that side 0 or 1 wins, or of MUTUAL or UNDECIDED."""
        p = self.chances[outcome]
        if self.trials is None:
            p = estimates.share(p, sum(self.chances[:outcome] + self.chances[outcome + 1 :]))
        return Estimate(p, self.trials, source=(self, outcome))

    def start(self, side: int) -> int:
        """A side's strength before the battle; if it is rolled, the mean to the nearest whole."""
        return round(record.starting_strength(self.tally, Force(side)))

    def losses(self, side: int, *, share: bool = False) -> Estimate:
        """A side's mean loss of strength: a number, or a share of what it started with.

        Those who fled are not lost. It is below 0 for a side that ends stronger than it began.
        """
        mean, variance = record.losses(self.tally, Force(side), share=share)
        scale = max(self.start(side), 1) if share else 1
        return self._mean(mean, variance, ("losses", side, scale))

    def _mean(self, mean: float, variance: float, what: Hashable) -> Estimate:
        # Trials that all agree do not show that every battle would: allow for one that differed.
        variance = max(variance, 1 / (self.trials or 1))
        return Estimate(mean, self.trials, variance, source=(self, what))


class Task(NamedTuple):
    """A battle to play, with its stream of dice and whether it may have few states."""

    scenario: Scenario
    stream: int
    few_states: bool


class Midway:
    """`play`'s progress, which calls back in the middle of a battle, unless that is in a worker."""

    def __init__(self, call: Callable[[], None] | None = None) -> None:
        self._call, self._thread = call, threading.get_ident()

    def __call__(self, done: int, total: int) -> None:
        if self._call and done < total and self._thread == threading.get_ident():
            self._call()

    def __reduce__(self) -> tuple[Any, ...]:
        return Midway, ()


def measure(task: Task, detail: bool, **options: Any) -> Measurement:
    """The figures of a battle, played with `play`'s options."""
    battle, max_rounds = task.scenario.battle, task.scenario.max_rounds
    options |= {"stream": (task.stream,), "few_states": task.few_states}
    run = play(battle, max_rounds=max_rounds, detail=detail, **options)
    allow_for_remote(run, battle)
    lengths: defaultdict[int, float] = defaultdict(float)
    causes: defaultdict[str, float] = defaultdict(float)
    for ending, weight in sorted(run.tally.endings.items()):
        lengths[ending.rounds] += weight
        if ending.outcome == UNDECIDED:
            causes[ending.cause] += weight
    return Measurement(
        trials=run.trials,
        chances=tuple(min(weight / (run.trials or 1), 1.0) for weight in run.tally.outcomes()),
        lengths=moments(lengths),
        cause=max(causes, key=causes.__getitem__, default=""),
        details=run.tally if detail else None,
    )


def cache_key(scenario: Scenario, detail: bool) -> Hashable:
    """A value shared by battles with the same outcomes and lengths; for `detail`, losses too."""
    battle = scenario.battle
    key = None if detail else battle.play_key()
    if key is not None:
        return type(battle), scenario.max_rounds, "plays alike", key
    return type(battle), scenario.max_rounds, battle_text(scenario)
