"""Do my targets still hold? Pass, fail or unsure for each."""

import math
from collections.abc import Sequence
from typing import Any

from fairfight.analysis.answers.answer import Provenance, ScenarioOrFile
from fairfight.analysis.answers.exports import Tables, frame
from fairfight.analysis.document.blocks import Block, Table, Text
from fairfight.analysis.questions import charts
from fairfight.analysis.questions.audit.targets import audit_trials, goals_of
from fairfight.analysis.search import goals
from fairfight.analysis.search.cache import BattleCache, Progress
from fairfight.analysis.search.goals import GoalReading, Status, Targets
from fairfight.analysis.search.study import Row, Study, as_scenarios, distinct_titles
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.play.run import Method
from fairfight.engine.scenario.scenario import Scenario

NO_TARGETS = (
    "There are no targets. Add some to the scenario, as in `targets: [{wins: 60-70%}]`, "
    'or give one with --target "wins=60-70%".'
)


def check(
    scenarios: "ScenarioOrFile | Sequence[ScenarioOrFile]",
    targets: Targets = None,
    *,
    trials: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    method: Method = "auto",
    progress: Progress | None = None,
) -> "Check":
    """Whether each scenario meets its own targets, or else the `targets` given."""
    bases, given = as_scenarios(scenarios), goals.read_targets(targets)
    named = [
        (name, base, goal)
        for name, base in zip(distinct_titles(bases), bases, strict=True)
        for goal in goals_of(base, given)
    ]
    if not named:
        raise InputError(NO_TARGETS)
    audited = audit_trials(bases[0], [goal for _, _, goal in named], trials)
    cache = BattleCache(
        bases[0], trials=audited or trials, seed=seed, jobs=jobs, method=method, progress=progress
    )
    cases = [(goal, goals.battles(base, goal)) for _, base, goal in named]
    readings = goals.assess(cache, cases, len(cases))
    provenance = cache.provenance("check", bases, goals.target_flags(given), most_trials=audited)
    names = [name for name, _, _ in named]
    return Check(bases, list(zip(names, readings, strict=True)), provenance)


class Check(Study):
    """The answer to `check`. Its table is `targets`."""

    title = "Targets"

    def __init__(
        self,
        bases: Sequence[Scenario],
        found: Sequence[tuple[str, GoalReading]],
        provenance: Provenance,
    ) -> None:
        self._bases, self._found, self.provenance = bases, found, provenance
        self._readings = [reading for _, reading in found]
        order = ("fail", "unsure", "pass")
        self._worst_first = sorted(found, key=lambda f: (order.index(f[1].status), -f[1].miss))

    @property
    def status(self) -> Status:
        """The worst result of any target: "fail", "unsure" or "pass"."""
        return goals.worst(self._readings)

    @property
    def passed(self) -> bool:
        """Whether every target surely holds."""
        return self.status == "pass"

    @property
    def verdict(self) -> str:
        total = len(self._readings)
        if self.passed and total > 1:
            return f"Pass: {'both' if total == 2 else f'all {total}'} targets hold."
        count = sum(reading.status == self.status for reading in self._readings)
        name, reading = self._worst_first[0]
        where = f" in {name}" if len(self._bases) > 1 else ""
        found = f'"{reading.goal.label}"{where} comes out at {reading.text}'
        if reading.judged:
            result = {"pass": "holds", "fail": "is missed", "unsure": "is not settled"}[self.status]
            found = f'"{reading.goal.label}"{where} {result}: {reading.where}'
        if total == 1:
            close = ", which is too close to call" * (
                self.status == "unsure" and not reading.judged
            )
            return f"{self.status.capitalize()}: {found}{close}."
        how = "missed" if self.status == "fail" else "too close to call"
        are = "is" if count == 1 else "are"
        return f"{self.status.capitalize()}: {count} of {total} targets {are} {how}; {found}."

    @property
    def tables(self) -> Tables:
        return {"targets": frame(self._rows())}

    def to_dict(self) -> dict[str, Any]:
        summary = {"verdict": self.verdict, "status": self.status, "passed": self.passed}
        return self.provenance.to_dict() | summary | {"targets": self._rows()}

    def body(self) -> list[Block]:
        several = len(self._bases) > 1
        rows = [
            [reading.status, *[name] * several, reading.goal.label, result_cell(reading)]
            for name, reading in self._worst_first
        ]
        blocks: list[Block] = [Table(["", *["scenario"] * several, "target", "result"], rows)]
        blocks += [
            Text(f"{f'{name}: ' * several}{reading.goal.label}: it is {reading.where}.")
            for name, reading in self._worst_first[: charts.MOST_GAUGES]
            if reading.where and reading.goal.along
        ]
        if any(r.status == "unsure" and r.method != "exact" for r in self._readings):
            blocks.append(Text("More trials, or the exact method, may settle what is unsure."))
        checked = {name for name, _ in self._found}
        if idle := [name for name in distinct_titles(self._bases) if name not in checked]:
            blocks.append(Text(f"No targets, so not checked: {wording.listed(idle)}."))
        gauges = [(f"{name}: " * several + r.goal.label, [r]) for name, r in self._worst_first]
        title = "Each figure against its target"
        return [*blocks, charts.gauges(title, self.about(self._bases), gauges)]

    def _rows(self) -> list[Row]:
        return [{"scenario": name} | reading.fields() for name, reading in self._found]


def result_cell(reading: GoalReading) -> str:
    """A reading's figure, with its interval if that leaves the target unsure."""
    if reading.judged:
        return reading.where
    if reading.status != "unsure":
        return reading.text
    if reading.goal.bounds.share:
        return f"{reading.text} (could be {wording.interval(reading.low, min(reading.high, 1))})"
    if math.isinf(reading.high):
        return f"{reading.text} (could be anything)"
    return f"{reading.text} (could be {max(reading.low, 0):.2f} to {reading.high:.2f})"
