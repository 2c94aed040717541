"""Which stat matters most? Each a step down and up, in win-rate points and in bodies."""

import functools
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any, Literal, NamedTuple

from fairfight.analysis.answers.answer import Provenance, ScenarioOrFile, as_scenario
from fairfight.analysis.answers.exports import Tables, frame
from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.document import charts
from fairfight.analysis.document.blocks import Block, Text
from fairfight.analysis.document.charts import Bars, Chart, Guide, Mark, Ranges, Scale
from fairfight.analysis.search import axes, naming, rulebooks, study
from fairfight.analysis.search.breakpoints import Point, cause
from fairfight.analysis.search.cache import BattleCache, Progress
from fairfight.analysis.search.measuring import Measurement, cache_key
from fairfight.analysis.search.rationing import Ration, RationedSteps
from fairfight.analysis.search.screening import Change
from fairfight.analysis.search.study import Row, Study
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.base.estimates import ROUNDING, Gap, difference, to_fields
from fairfight.engine.contract.declarations import Keys, Stat
from fairfight.engine.play.run import Method
from fairfight.engine.scenario.scenario import Scenario, holding, side_index

Way = Literal["down", "up"]

MOST_BARS = 14


class Worth(NamedTuple):
    """The bodies, added or (negative) removed, that do as much as a step.

    `bodies` is interpolated between two counts, and None if none up to `furthest` does as much.
    """

    bodies: float | None
    furthest: int


class Step(NamedTuple):
    """One stat moved one step, and the change in its own side's win chance."""

    stat: Stat
    path: str
    way: Way
    point: Point
    change: Gap
    worth: Worth | None = None


def sensitivity(
    scenario: ScenarioOrFile,
    *,
    side: str | None = None,
    hold: str | None = None,
    trials: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    method: Method = "auto",
    progress: Progress | None = None,
) -> "Sensitivity":
    """What a step down and a step up in each stat is worth to its side, or to one `side` only."""
    base = holding(as_scenario(scenario), hold)
    sides = (0, 1) if side is None else (side_index(base, side),)
    moves = [
        Change(stat, up, changed)
        for stat in axes.open_stats(base, None if side is None else sides[0])
        for up, value in ((False, stat.down), (True, stat.up))
        if stat.side in sides and value is not None
        if (changed := axes.edited(base, {stat.path: value}))
    ]
    if not moves:
        raise InputError(
            f"{axes.no_stats(base)}, so there are none to step here. "
            "Use `sweep` with --vary PATH=VALUES."
        )
    cache = BattleCache(base, trials=trials, seed=seed, jobs=jobs, method=method, progress=progress)
    flags = [] if side is None else ["--side", base.side_names[sides[0]]]
    battles = len({cache_key(each, False) for each in (base, *(move.scenario for move in moves))})
    full = cache.trials_for(battles)
    ration = Ration.of(base, battles, full) if trials is None else None
    if ration and (own := cache.start_from(base, trials=ration.own)).trials:
        found = RationedSteps(cache, base, moves, ration).measurements()
        # The largest are played twice, so a step may have two intervals that must hold.
        steps = _steps(base, own, moves, found, 2 * len(moves))
        steps = WorthInBodies(cache, base, ration.each).priced(steps, only=_leaders(steps))
        provenance = cache.rationed_provenance("sensitivity", base, flags)
        return Sensitivity(Point(None, base, own), steps, provenance, ration, len(moves))
    own = cache.start_from(base, trials=full, keep_trials=True)
    steps = _steps(base, own, moves, cache.measure([m.scenario for m in moves]), len(moves))
    steps = WorthInBodies(cache, base, full).priced(steps, only=steps)
    return Sensitivity(
        Point(None, base, own), steps, cache.provenance("sensitivity", [base], flags)
    )


def _steps(
    base: Scenario,
    own: Measurement,
    moves: Sequence[Change],
    measured: Sequence[Measurement | None],
    comparisons: int,
) -> list[Step]:
    """The moves that were measured, largest change first."""
    steps = [
        Step(
            move.stat,
            base.shorten(move.stat.path),
            "up" if move.up else "down",
            Point(move.value, move.scenario, found),
            difference(own.chance(move.stat.side), found.chance(move.stat.side), comparisons),
        )
        for move, found in zip(moves, measured, strict=True)
        if found
    ]
    return sorted(steps, key=lambda step: -step.change.size)


def _leaders(steps: Sequence[Step]) -> list[Step]:
    """The largest real step, and the largest real step up."""
    real = [step for step in steps if step.change.real]
    return real[:1] + [step for step in real if step.way == "up"][:1]


class WorthInBodies:
    """Finds the change in a unit's head count that does as much as a step in one of its stats."""

    def __init__(self, cache: BattleCache, base: Scenario, trials: int) -> None:
        self.cache, self.base, self.trials = cache, base, trials
        self.heads = [
            s for s in axes.open_stats(base) if s.bodies and type(base.get(s.path)) is int
        ]
        # Most steps are worth little, so counts are played only as far out as they are needed.
        self._counts = functools.cache(lambda keys: axes.axis(base, keys).values)
        self._wins = functools.cache(self._play)

    def priced(self, steps: Sequence[Step], only: Sequence[Step]) -> list[Step]:
        """The steps, with the worth of `only` some."""
        wanted = set(map(id, only))
        return [s._replace(worth=self.worth(s)) if id(s) in wanted else s for s in steps]

    def worth(self, step: Step) -> Worth | None:
        """The step's worth in bodies; None if it changes nothing for sure, or there are none."""
        side = step.stat.side
        counts = [stat for stat in self.heads if stat.side == side]
        if not counts or not step.change.real or step.stat.bodies:
            return None
        keys = max(counts, key=lambda stat: _shared(stat.path, step.stat.path)).path
        own, sign = self.base.get(keys), 1 if step.change.value > 0 else -1
        away = [count for count in self._counts(keys)[::sign] if sign * (count - own) >= 0]
        aim = step.point.wins(side).value
        for near, far in pairwise(away):
            start, end = (self._wins(keys, count, side) for count in (near, far))
            if sign * (end - aim) >= -ROUNDING:
                share = min(max((aim - start) / (end - start), 0), 1) if end != start else 1
                return Worth(near + share * (far - near) - own, far - own)
        return Worth(None, away[-1] - own)

    def _play(self, keys: Keys, count: int, side: int) -> float:
        (measured,) = self.cache.measure([self.base.set({keys: count})], trials=self.trials)
        return measured.chance(side).value


def _shared(one: Keys, other: Keys) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


class Sensitivity(Study):
    """The answer to `sensitivity`. Its table is `steps`, largest change first."""

    title = "Which stat matters most?"

    def __init__(
        self,
        own: Point,
        steps: Sequence[Step],
        provenance: Provenance,
        ration: Ration | None = None,
        possible: int = 0,
    ) -> None:
        self._own, self._base, self.provenance = own, own.scenario, provenance
        self._steps, self._ration, self._trials_differ = steps, ration, ration is not None
        self._possible = max(possible, len(steps))  # with those that were not played

    @property
    def verdict(self) -> str:
        played = len(self._steps)
        some = f" Only {played:,} of the {self._possible:,} steps were played."
        return self._largest() + some * (played < self._possible)

    def _largest(self) -> str:
        real = [step for step in self._steps if step.change.real]
        if not real:
            if all(step.change.most <= ROUNDING for step in self._steps):
                return "No stat changes who wins by moving one step."
            return (
                "Too close to call: no one step changes the win rate by more than the dice could."
            )
        top, *rest = [step for step in real if step.way == "up"] or real
        text = f"The step {top.way} that matters most: {self._told(top)}."
        level = [step for step in rest if step.change.most >= top.change.least - ROUNDING]
        if level:
            others = [naming.spoken(self._base, step.stat.path) for step in level[:2]]
            others += [f"{len(level) - 2} more"] if level[2:] else []
            sure = not any(step.change.margin for step in (top, *level))
            how = "Just as large" if sure else "These may matter as much"
            text += f" {how}: {wording.listed(others)}."
        if real[0].change.least > top.change.most + ROUNDING:
            text += f" A step down matters more: {self._told(real[0])}."
        return text

    @property
    def tables(self) -> Tables:
        return {"steps": frame(map(self._row, self._steps))}

    def to_dict(self) -> dict[str, Any]:
        wins = {name: self._own.wins(side).value for side, name in enumerate(self._base.side_names)}
        steps = [self._row(step) for step in self._steps]
        return self.provenance.to_dict() | {"verdict": self.verdict, "wins": wins, "steps": steps}

    def body(self) -> list[Block]:
        rows = [
            [self._move(step), study.change_cell(step.change), _worth_cell(step.worth)]
            for step in self._steps
        ]
        copies = any(s.stat.bodies and s.stat.path[-1] == "count" for s in self._steps)
        bodies = self._base.battle.strength_name
        bodies = "a unit's count" if copies and rulebooks.battle_of(self._base) else bodies
        caption = (
            "Each change is in the win rate of the side that owns the stat. Bodies: the change "
            f"in {bodies} that would do about as much, read between the "
            "nearest counts tried."
        )
        blocks: list[Block] = [self._chart()]
        if all(step.worth is None for step in self._steps):
            rows, caption = [row[:2] for row in rows], caption.partition(" Bodies")[0]
        blocks += study.long_table(["step", "win rate", "bodies"][: len(rows[0])], rows, caption)
        for side, name in enumerate(self._base.side_names):
            if (chance := self._own.wins(side)).value > 0.99:
                blocks.append(
                    Text(f"With {naming.rate(name)} at {chance}, steps have little room.")
                )
        return [*blocks, Text(self._rationing(self._ration))] if self._ration else blocks

    def _rationing(self, ration: Ration) -> str:
        text = (
            f"With so many units, a step got {ration.each:,} trials. The largest got "
            f"{ration.leading:,} on new dice, and no other is priced in bodies."
        )
        if len(self._steps) < self._possible:
            text += (
                " Battles with several steps at once picked out the steps to play, so a large one "
                "may have been missed."
            )
        return f"{text} Ask for a number of trials, and every step gets that many."

    def suggestions(self) -> list[Suggestion]:
        """Each step that surely changes something."""
        return [
            naming.suggestion(
                self._base, {tuple(stat.path): point.value}, stat.side, point.wins(stat.side)
            )
            for stat, _, _, point, change, _ in self._steps
            if change.real
        ]

    def _told(self, step: Step) -> str:
        side, keys = step.stat.side, step.stat.path
        move = f"from {wording.setting(self._base.get(keys))} to {step.point}"
        effect = "gains" if step.change.value > 0 else "costs"
        return (
            f"taking {naming.spoken(self._base, keys)} {move} {effect} {step.change.points()} "
            f"({self._own.wins(side)} to {step.point.wins(side)})"
        )

    def _move(self, step: Step) -> str:
        base, keys = self._base, step.stat.path
        return f"{naming.label(base, keys)}: {wording.setting(base.get(keys))} -> {step.point}"

    def _row(self, step: Step) -> Row:
        side, worth = step.stat.side, step.worth or Worth(None, 0)
        return {
            "path": step.path,
            "side": self._base.side_names[side],
            "step": step.way,
            "from": self._base.get(step.stat.path),
            "to": step.point.value,
            "p": step.point.wins(side).value,
            **to_fields(step.change, "change"),
            "real": step.change.real,
            "bodies": worth.bodies,
            "cause": cause(self._own, step.point),
            "method": study.method_of(self._own.wins(), step.point.wins()),
        }

    def _chart(self) -> Chart:
        """A bar for each stat's step up, and a paler one for its step down."""
        paths = list(dict.fromkeys(step.path for step in self._steps))
        shown, names = paths[:MOST_BARS], self._base.side_names
        bars, intervals = [], []
        for step in sorted(self._steps, key=lambda step: (step.stat.side, step.way == "down")):
            if step.path not in shown:
                continue
            side, change, up = step.stat.side, step.change, step.way == "up"
            both = [other.change.value for other in self._steps if other.path == step.path]
            # Two bars that point the same way share their row, or one would hide the other.
            shared = len(both) == 2 and both[0] * both[1] > 0
            at = [shown.index(step.path) + (-0.18 if up else 0.18) * shared]
            look = (
                charts.outcome_colours(names)[side],
                f"{names[side]} {step.way}",
                1 if up else 0.35,
            )
            bars.append(Bars(at, [100 * change.value], *look, width=0.34 if shared else 0.7))
            intervals.append(Ranges(at, [100 * change.high], starts=[100 * change.low]))
        about = self.about([self._base])
        about += f"; the top {MOST_BARS} of {len(paths)} stats" if shown != paths else ""
        x = Scale("change in its own side's win rate, in points")
        y = Scale(names=[naming.label(self._base, self._base.resolve(path)) for path in shown])
        marks: list[Mark] = [Guide(0), *bars, *intervals]
        height = 2 + 0.3 * len(shown)
        return Chart(self.title, about, marks, x, y, sideways=True, height=height)


def _worth_cell(worth: Worth | None) -> str:
    if worth is None:
        return "-"
    if worth.bodies is None:
        return f"beyond {worth.furthest:+,}" if worth.furthest else "-"
    return wording.small(worth.bodies) if 0 < abs(worth.bodies) < 0.05 else f"{worth.bodies:+,.1f}"
