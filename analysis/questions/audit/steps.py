"""Checks on the sides' numbers: cliffs, gates, where more is worse, and what numbers are worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from fairfight.analysis.questions.audit.lab import AuditLab
from fairfight.analysis.search import axes, naming
from fairfight.analysis.search.breakpoints import NO_RULE, Point, SweepLine, cause, find_breakpoints
from fairfight.analysis.search.costs import shut_gates, strength
from fairfight.analysis.search.study import in_turn
from fairfight.analysis.stats import wording
from fairfight.engine.base.estimates import Gap
from fairfight.engine.contract.declarations import Stat
from fairfight.engine.contract.lab import Cell, Finding, share
from fairfight.engine.rulesets import lanchester

MOST_COUNTS = 4  # units whose head count is swept
MOST_STATS = 20
NEAR = 3  # counts either side of a unit's own, where each has to be played
NO_STATS = "The ruleset declares no stats to vary."
FACTORS = (0.5, 0.7, 1, 1.4, 2)  # of a side's numbers, to fit Lanchester's law to


@dataclass(frozen=True)
class Staircase(Finding):
    """A finding that is charted as a side's win chance at each count; `here` is the scenario's."""

    counts: Sequence[tuple[int, float]] = ()
    here: int = 0


class Move(NamedTuple):
    """A change in one stat, and what it does to the win chance of the stat's own side."""

    stat: Stat
    before: Point
    after: Point
    gap: Gap


def cliffs(lab: AuditLab) -> Iterator[Finding]:
    """The largest jump in a win chance near the sides' own head counts."""
    lines = _head_counts(lab)
    if not lines:
        yield Finding("skipped", "There is no head count to vary.")
        return
    moves = _breakpoints(lab, lines, "cliff")
    together = len(lines) * lab.checks
    doubt = max(
        SweepLine(line, [p.value for p in line], tuple(s.path), together).unclear_cliff()
        for s, line in lines
    )
    if not moves:
        spans = (f"{lab.spoken(s)} from {line[0]} to {line[-1]}" for s, line in lines)
        yield Finding("sound", f"No cliff shows with {wording.listed(spans, 'or')}.", doubt=doubt)
        return
    tallest = max(abs(move.gap.value) for move in moves)
    tall = [move for move in moves if abs(move.gap.value) >= tallest / 2]
    tall.sort(key=lambda move: -move.gap.size)
    stat, before, after, gap = nearest = min(tall, key=lambda move: _remoteness(lab, move))
    line = next(line for along, line in lines if along is stat)
    side = lab.names[stat.side]
    yield Staircase(
        "flaw",
        _in_words(lab, nearest),
        _because(before, after) + _plateau(line, after),
        abs(gap.value),
        [naming.label(lab.scenario, stat.path), naming.wins_for(side)],
        list(_rows_by_band(line, stat.side)),
        f"The win chance of {side}, by {lab.spoken(stat)}",
        side=stat.side,
        counts=[(point.value, point.wins(stat.side).value) for point in line],
        here=head_count(lab, stat),
        about=_largest_by_stat(lab, "a cliff in {}", moves),
        doubt=doubt,
    )


def reversals(lab: AuditLab) -> Iterator[Finding]:
    """Where more of something that should help a side hurts it."""
    lines, stats = _head_counts(lab), axes.open_stats(lab.scenario)
    others = [stat for stat in stats if not stat.bodies]
    tried = in_turn(others)[: lab.afford(MOST_STATS)]
    if not lines and not tried:
        yield Finding("skipped", NO_STATS)
        return
    either_way = [(stat, False) for stat in tried if stat.helps is None and stat.up is not None]
    steps = _moves(lab, [*either_way, *((stat, stat.up is not None) for stat in tried)])
    wrong = [m for m in steps if m.gap.real and _is_backwards(m, steps)]
    wrong += _breakpoints(lab, lines, "reversal")
    if not wrong:
        some = f"{len(tried)} of the {len(others)}" if tried != in_turn(others) else len(tried)
        text = f"More is never clearly worse, in head counts or {some} other stats."
        if any(stat.helps is None for stat in tried):
            text = f"Nothing clearly helps and then hurts, in head counts or {some} other stats."
        yield Finding("sound", text)
        return
    worst = max(wrong, key=lambda move: move.gap.size)
    claim = f"More is {'worse' if worst.gap.value < 0 else 'better'}"
    yield _step_finding(lab, claim, "{} works backwards", worst, wrong)


def _is_backwards(move: Move, moves: Sequence[Move]) -> bool:
    """Whether a step goes against what is declared or, failing that, the step beside it."""
    if move.stat.helps is not None:
        return (move.gap.value < 0) == move.stat.helps
    rises = (m for m in moves if m.stat is move.stat and m.gap.real and m.gap.value > 0)
    return move.gap.value < 0 and any(rises)


def gates(lab: AuditLab) -> Iterator[Finding]:
    """Where one step in a stat decides whether an attack can do anything at all."""
    scenario = lab.scenario
    if all(threshold.open is None for threshold in scenario.battle.thresholds()):
        return
    shut = shut_gates(scenario)
    flips = [
        (stat, up)
        for stat in in_turn(axes.open_stats(scenario))[: 4 * lab.afford(MOST_STATS)]
        for up, value in ((False, stat.down), (True, stat.up))
        if value not in (None, 0)  # having none of something is no gate
        if (edited := lab.variant({stat.path: value}))
        if shut_gates(edited) != shut
    ]
    moves = _moves(lab, flips[: lab.afford(MOST_STATS // 2)])
    if not any(move.gap.matters for move in moves):
        yield Finding("sound", "No gate that clearly matters is within one step of any stat tried.")
        return
    worst = max(moves, key=lambda move: move.gap.size)
    yield _step_finding(lab, "One step switches an attack on or off", "a gate in {}", worst, moves)


def numbers(lab: AuditLab) -> Iterator[Finding]:
    """The Lanchester power of this fight, from the larger side at half to twice its numbers."""
    stats = head_count_stats(lab)
    if not stats:
        yield Finding("skipped", "There is no head count to vary.")
        return
    side = max((stat.side for stat in stats), key=lab.fight.start)
    own = {stat.path: head_count(lab, stat) for stat in stats if stat.side == side}
    sizes = dict.fromkeys(tuple(max(1, round(n * by)) for n in own.values()) for by in FACTORS)
    edits = [dict(zip(own, counts, strict=True)) for counts in sizes]
    played = lab.play([each for each in edits if lab.allows(each)], losses=True)
    law = lanchester.fit(played)
    if law is None:
        yield Finding("skipped", "Too few sizes of this fight cost both sides to fit a law to.")
        return
    name, enemy = lab.names[side], lab.names[1 - side]
    rows: list[list[Cell]] = [
        [p.start(side), p.wins(side), *(share(p.losses(s).value) for s in (side, 1 - side))]
        for p in played
    ]
    yield Finding(
        "note",
        f"Numbers count to the power {law.figure} ({law.fit})."
        if law.miss <= lanchester.GOOD_FIT
        else f"Numbers follow no single power here: the nearest is {law.figure} ({law.fit}).",
        "That is Lanchester's exponent: 1 if twice the numbers make a side twice as strong, and 2 "
        f"if they make it four times as strong. It was fitted to {law.battles} fights' losses.",
        header=[
            f"{lab.scenario.battle.strength_name} of {name}",
            naming.wins_for(name),
            f"losses of {name}",
            f"losses of {enemy}",
        ],
        rows=rows,
        caption="Losses are the mean share of a side's strength",
    )


def head_count(lab: AuditLab, stat: Stat) -> int:
    """A stat as a whole number, from its neighbours if it is written as a word; 0 if it is none."""
    for value, offset in (lab.get(stat.path), 0), (stat.down, 1), (stat.up, -1):
        if type(value) is int:
            return value + offset
    return 0


def head_count_stats(lab: AuditLab) -> list[Stat]:
    """The stats that count members, the sides in turn and each side's largest first."""
    stats = axes.open_stats(lab.scenario)
    counts = [stat for stat in stats if stat.bodies and head_count(lab, stat)]
    return in_turn(sorted(counts, key=lambda stat: -head_count(lab, stat)))


def _head_counts(lab: AuditLab) -> list[tuple[Stat, list[Point]]]:
    lines = []
    for stat in head_count_stats(lab)[: max(2, lab.afford(MOST_COUNTS))]:
        counts = _counts_near(lab, stat)
        played = lab.play([{stat.path: count} for count in counts])
        pairs = zip(counts, played, strict=True)
        lines.append((stat, [Point(n, each.scenario, each.measurement) for n, each in pairs]))
    return [(stat, line) for stat, line in lines if len(line) > 1]


def _counts_near(lab: AuditLab, stat: Stat) -> list[int]:
    """From half to twice a unit's count where counts come in bands, and else its neighbours."""
    own = head_count(lab, stat)
    top = max(2 * own + 1, 4)
    scenario = lab.scenario.set({stat.path: own})
    if axes.is_banded(scenario, stat.path, top):
        counts = [n for n in axes.counts_to_try(scenario, stat.path, top) if n >= own // 2]
    else:
        near = max(2, lab.afford(NEAR))
        counts = list(range(max(1, own - near), own + near + 1))
    return [count for count in counts if lab.allows({stat.path: count})]


def _breakpoints(lab: AuditLab, lines: Sequence[tuple[Stat, list[Point]]], kind: str) -> list[Move]:
    moves = []
    for stat, line in lines:
        at = {point.value: point for point in line}
        for found in find_breakpoints(line, tuple(stat.path), len(lines) * lab.checks):
            if found.kind == kind:
                before, after = at[found.before], at[found.after]
                gap = lab.gap(after.wins(stat.side), before.wins(stat.side), len(line))
                moves.append(Move(stat, before, after, gap))
    return [move for move in moves if move.gap.real]


def _moves(lab: AuditLab, steps: Sequence[tuple[Stat, bool]]) -> list[Move]:
    """Each stat's step up or down that the rules allow, told from the lower value to the higher."""
    values = [(stat, up, stat.up if up else stat.down) for stat, up in steps]
    legal = [(s, up, v) for s, up, v in values if v is not None and lab.allows({s.path: v})]
    played = lab.play([{stat.path: value} for stat, _, value in legal])
    moves = []
    for (stat, up, value), variant in zip(legal, played, strict=True):
        here = Point(lab.get(stat.path), lab.scenario, lab.fight.measurement)
        there = Point(value, variant.scenario, variant.measurement)
        before, after = (here, there) if up else (there, here)
        gap = lab.gap(after.wins(stat.side), before.wins(stat.side), len(legal))
        moves.append(Move(stat, before, after, gap))
    return moves


def _step_finding(
    lab: AuditLab, claim: str, name: str, worst: Move, moves: Sequence[Move]
) -> Finding:
    _, before, after, gap = worst
    rows: list[list[Cell]] = [
        [
            f"{naming.label(lab.scenario, m.stat.path)}: {m.before} -> {m.after}",
            *(point.wins(m.stat.side) for point in (m.before, m.after)),
            m.gap,
        ]
        for m in sorted(moves, key=lambda move: -move.gap.size)
    ]
    return Finding(
        "flaw" if gap.matters else "note",
        f"{claim}. {_in_words(lab, worst)}",
        _because(before, after),
        abs(gap.value),
        ["step", "before", "after", "change"],
        rows,
        "The win chance of the side that owns each stat",
        about=_largest_by_stat(lab, name, [move for move in moves if move.gap.matters]),
    )


def _largest_by_stat(lab: AuditLab, name: str, moves: Sequence[Move]) -> dict[str, float]:
    """A flaw for each stat, wherever along it that lies: one that an edit moves is not cured."""
    rising = sorted(moves, key=lambda move: move.gap.size)
    return {name.format(lab.spoken(move.stat)): abs(move.gap.value) for move in rising}


def _in_words(lab: AuditLab, move: Move) -> str:
    """A move in the words that a sweep uses."""
    stat, before, after, gap = move
    effect = f"{'is worth' if gap.value > 0 else 'costs'} {gap}"
    step = naming.step_up(lab.scenario, tuple(stat.path), before.value, after.value, effect)
    rate = naming.rate(lab.names[stat.side])
    return f"{step}: {rate} goes from {before.wins(stat.side)} to {after.wins(stat.side)}."


def _because(before: Point, after: Point) -> str:
    return f"Cause: {cause(before, after) or NO_RULE}."


def _remoteness(lab: AuditLab, move: Move) -> tuple[bool, float]:
    """Whether a step doubles its side, which is no surprise, and how far it is from the count."""
    own = head_count(lab, move.stat)
    points = move.before, move.after
    before, after = (strength(point.scenario, move.stat.side) for point in points)
    return after >= 2 * before, min(abs(point.value - own) for point in points) / own


def _runs(line: Sequence[Point]) -> list[list[Point]]:
    """The stretches of a sweep in which every count plays the same battle."""
    return [list(run) for _, run in groupby(line, key=lambda point: point.measurement)]


def _plateau(line: Sequence[Point], start: Point) -> str:
    run = next(run for run in _runs(line) if start in run)
    return f" From {run[0]} to {run[-1]}, adding more changes nothing." if len(run) > 1 else ""


def _rows_by_band(line: Sequence[Point], side: int) -> Iterator[list[Cell]]:
    for run in _runs(line):
        yield [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]), run[0].wins(side)]
