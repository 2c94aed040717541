"""One play of a scenario, done in a worker and ready to show."""

from dataclasses import dataclass

import fairfight
from fairfight.analysis.answers.run import Result, charts, fates
from fairfight.analysis.document.blocks import Block
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench.workers import Progress

_ROUGH_TRIALS = 2_000, 40_000
_SEED = 1  # unless the scenario has one, so that an edit with no effect changes no figure


@dataclass(frozen=True)
class Telling:
    """A result in words and charts: what is shown at once, and the rest."""

    result: Result
    verdict: str
    main: list[Block]
    more: list[Block]


@dataclass(frozen=True)
class Played:
    """A scenario, and its answer from so many trials, or an exact one."""

    scenario: Scenario
    telling: Telling

    @property
    def result(self) -> Result:
        return self.telling.result

    @property
    def trials(self) -> int | None:
        return self.result.record.trials

    def next_trials(self) -> int | None:
        """The trials that would make the answer sharper; None once it is as sharp as was asked."""
        return self.trials and next((n for n in stages(self.scenario) if n > self.trials), None)


def seed_for(scenario: Scenario) -> int:
    return _SEED if scenario.seed is None else scenario.seed


def stages(scenario: Scenario) -> list[int]:
    """The trials of each play in turn, from rough to the scenario's own."""
    return [*(rough for rough in _ROUGH_TRIALS if 2 * rough <= scenario.trials), scenario.trials]


def play(scenario: Scenario, trials: int, progress: Progress) -> Telling:
    """Only the last play may be exact, since finding out whether it can be takes a moment."""
    result = fairfight.simulate(
        scenario,
        trials=trials,
        seed=seed_for(scenario),
        jobs=1,
        method="auto" if trials == scenario.trials else "sample",
        progress=progress,
    )
    record = result.record
    main = [*fates.blocks(record), *([] if record.bloodless else [charts.casualties(record)])]
    told = [*main, result.main_chart()]
    more = [block for block in result.body() if block not in told]
    return Telling(result, result.verdict, main, [*more, result.provenance.footer()])
