"""Measure many battles at once: exact where that is cheap, like battles once, on all cores."""

import math
import secrets
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from fairfight.analysis.document import rulings
from fairfight.analysis.document.provenance import Provenance
from fairfight.analysis.search import measuring, rulebooks
from fairfight.analysis.search.costs import BattleSize
from fairfight.analysis.search.measuring import Measurement, Task
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.parallel.workers import parallel_map
from fairfight.engine.play.run import Method
from fairfight.engine.scenario.scenario import Scenario

K = TypeVar("K")
Progress = Callable[[int, int], None]

FULL_BATTLES = 2  # a study shares out the trials of this many ordinary runs...
FEWEST_TRIALS = 100_000  # ...but gives no battle fewer than this...
RULEBOOK_COST = 5  # both are divided by this for a rulebook, which is slower and has more stats


class BattleCache:
    """Plays one study's battles, each on its own dice under one seed, and remembers them."""

    def __init__(
        self,
        scenario: Scenario,
        *,
        trials: int | None = None,
        seed: int | None = None,
        jobs: int | None = None,
        method: Method = "auto",
        progress: Progress | None = None,
    ) -> None:
        seed = scenario.seed if seed is None else seed
        self.seed = secrets.randbelow(10**9) if seed is None else seed
        self.method, self.jobs, self.progress = method, jobs, progress
        self.asked_trials = self.fixed_trials = trials  # `keep_trials` may fix them later
        self.usual_trials = scenario.trials
        self._cost = RULEBOOK_COST if rulebooks.battle_of(scenario) else 1
        self.is_costly = False  # whether the battle last given to `start_from` could not be solved
        self._start = BattleSize(scenario)
        self._unsolved: list[BattleSize] = []
        self._battles_played = 0  # also the number of the next battle's stream of dice
        self._rulings_seen: defaultdict[str, dict[Keys, None]] = defaultdict(dict)
        self._measured: dict[Hashable, Measurement] = {}

    def trials_for(self, battles: int) -> int:
        """The trials for each of so many battles: as asked, or else a share of the scenario's."""
        if self.fixed_trials is not None:
            return self.fixed_trials
        share = self.usual_trials * FULL_BATTLES // max(battles, 1) // self._cost
        fewest = FEWEST_TRIALS // self._cost
        return min(self.usual_trials, max(share - share % fewest, fewest))

    def start_from(self, scenario: Scenario, **options: Any) -> Measurement:
        """Measure the battle whose variants come next. If it defies solving, so will its like."""
        self._start, self.is_costly = BattleSize(scenario), False
        (found,) = self.measure([scenario], **options)
        self.is_costly = found.trials is not None and self.method == "auto"
        return found

    def measure(
        self,
        scenarios: Sequence[Scenario],
        *,
        detail: bool = False,
        trials: int | None = None,
        fresh: bool = False,
        keep_trials: bool = False,
        method: Method | None = None,
    ) -> list[Measurement]:
        """A measurement of each scenario, in order.

        Battles that play alike share one, unless `detail` asks for losses too. One that was
        measured before, with enough trials, is reused, unless `fresh` asks for new dice.
        `keep_trials` gives the rest of the study as many trials as these battles get, and `method`
        replaces the study's own.
        """
        keys = [measuring.cache_key(scenario, detail) for scenario in scenarios]
        distinct = dict(zip(keys, scenarios, strict=True))
        if trials is None:
            trials = self.trials_for(len(distinct))
        if keep_trials:
            self.fixed_trials = trials
        wanted = {
            k: s for k, s in distinct.items() if not self._reusable((k, detail), trials, fresh)
        }
        for key, found in self._play(wanted, trials, detail, method or self.method):
            self._measured[key, detail] = found
            alike = measuring.cache_key(wanted[key], detail=False), False
            if detail and not self._reusable(alike, trials, fresh=False):
                self._measured[alike] = found
        return [self._measured[key, detail] for key in keys]

    def screen(self, scenarios: Sequence[Scenario], trials: int) -> list[Measurement]:
        """Measurements that only decide what to play: none is reused, or counts in the footer."""
        found = dict(self._play(dict(enumerate(scenarios)), trials, False, self.method))
        return [found[number] for number in range(len(scenarios))]

    def _play(
        self, battles: Mapping[K, Scenario], trials: int, detail: bool, method: Method
    ) -> Iterator[tuple[K, Measurement]]:
        """Each battle on new dice. Those of many units wait to see if those of few are solved."""
        for scenario in battles.values():
            battle = scenario.battle
            self._rulings_seen[battle.name] |= dict.fromkeys(rulings.bearing(battle))
        streams = {key: stream for stream, key in enumerate(battles, self._battles_played)}
        total = self._battles_played + len(battles)

        def report() -> None:
            if self.progress:
                self.progress(self._battles_played, total)

        options: dict[str, Any] = {"trials": trials, "seed": self.seed, "jobs": self.jobs}
        options |= {"detail": detail, "method": method, "progress": measuring.Midway(report)}
        work = partial(measuring.measure, **options)
        waiting = {key: BattleSize(scenario) for key, scenario in battles.items()}
        while waiting:
            hopeful = {k for k in waiting if method != "auto" or self._may_be_solved(waiting[k])}
            most = (
                min(waiting[k].units for k in hopeful) if hopeful and method == "auto" else math.inf
            )
            now = [key for key in waiting if key not in hopeful or waiting[key].units <= most]
            tasks = [Task(battles[key], streams[key], key in hopeful) for key in now]
            for key, found in zip(now, parallel_map(work, tasks, self.jobs), strict=True):
                size = waiting.pop(key)
                if found.trials and key in hopeful and method == "auto":
                    self._unsolved.append(size)
                self._battles_played += 1
                yield key, found
                report()

    def _may_be_solved(self, size: BattleSize) -> bool:
        if self.is_costly and size.is_near(self._start):
            return False
        return not any(map(size.exceeds, self._unsolved))

    def provenance(
        self,
        subcommand: str,
        scenarios: Sequence[Scenario],
        arguments: Sequence[str] = (),
        varied: Sequence[Keys] = (),
        most_trials: int | None = None,
    ) -> Provenance:
        """How everything so far was measured, and the command that repeats it.

        `most_trials` is the --trials of a study that gives its costly battles only a share of them.
        """
        sampled = self.sampled
        trials = self.fixed_trials or max((found.trials or 0 for found in sampled), default=None)
        flags = self._flags(arguments)
        if most_trials is not None:
            trials = max((found.trials or 0 for found in sampled), default=None)
            if sampled or self.asked_trials is not None:
                flags += ["--trials", str(most_trials)]
        elif not sampled and self.method == "auto" and self.asked_trials is not None:
            flags += ["--trials", str(self.asked_trials)]  # they decide what is cheap to solve
        counted = [found for found in sampled if most_trials is not None or found.trials == trials]
        solved = len(sampled) < len(self._measured)
        # A rule's name means nothing if the battles were under several rulesets.
        rules, *others = self._rulings_seen.values() or [{}]
        return Provenance.of(
            subcommand,
            scenarios,
            flags,
            method="exact" if not sampled else "mixed" if solved else "sample",
            trials=trials,
            seed=self.seed,
            margin=max((m.chance(side).margin for m in counted for side in (0, 1)), default=None),
            varied=varied,
            also=[] if others else [keys for keys in rules if keys[:-1] == ("rules",)],
        )

    def rationed_provenance(
        self, subcommand: str, scenario: Scenario, arguments: Sequence[str]
    ) -> Provenance:
        """The provenance of a study that chose each battle's trials, which --trials would undo."""
        most = max(found.trials or 0 for found in self.sampled)
        made = self.provenance(subcommand, [scenario], arguments, most_trials=most)
        plain = Provenance.of(subcommand, scenario, self._flags(arguments), seed=self.seed)
        return replace(made, command=plain.command)

    def _flags(self, arguments: Sequence[str]) -> list[str]:
        return [*arguments, *(["--method", self.method] if self.method != "auto" else [])]

    @property
    def sampled(self) -> list[Measurement]:
        """The measurements so far that are not exact."""
        return [found for found in self._measured.values() if found.trials is not None]

    def _reusable(self, key: Hashable, trials: int, fresh: bool) -> bool:
        known = self._measured.get(key)
        return known is not None and (
            known.trials is None or (known.trials >= trials and not fresh)
        )
