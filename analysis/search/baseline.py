"""A result beside an earlier one: what was edited, and what that did."""

from collections.abc import Iterator

from fairfight.analysis.answers.run import Result
from fairfight.analysis.document.blocks import Block, Bullets, Table, Text
from fairfight.analysis.search import edit_words, naming
from fairfight.analysis.search.study import change_cell
from fairfight.analysis.stats import wording
from fairfight.analysis.stats.fates import FateChances
from fairfight.analysis.stats.record import REMOTE, Record
from fairfight.engine.base.estimates import Estimate, difference
from fairfight.engine.contract.fates import Severity
from fairfight.engine.play.tally import MUTUAL, UNDECIDED
from fairfight.engine.scenario.scenario import Scenario

_MOST_EDITS = 6
_BEFALLEN = {Severity.DEAD: "dies", Severity.DOWN: "goes down"}


def what_changed(was: Scenario, before: Result, now: Scenario, after: Result) -> list[Block]:
    """The edits in words, and the main figures before and after."""
    if was is now or was == now:
        return [Text("This is the baseline. Change something to see what it is worth.")]
    old, new = dict(_figures(before.record)), dict(_figures(after.record))
    pairs = {name: (old[name], new[name]) for name in new if name in old}
    rows = [
        [name, str(one), str(other), _change(one, other, len(pairs))]
        for name, (one, other) in pairs.items()
        if max(one.value, other.value) >= REMOTE or name.startswith("Wins")
    ]
    edits = edit_words.in_words(was, now)
    if len(edits) > _MOST_EDITS + 1:
        edits[_MOST_EDITS:] = [f"And {len(edits) - _MOST_EDITS:,} more changes."]
    return [Bullets(edits), Table(["", "Baseline", "Now", "Change"], rows)]


def _figures(record: Record) -> Iterator[tuple[str, Estimate]]:
    """By name, so that a side is only ever set against itself."""
    sides, fates = record.setting.sides, FateChances(record)
    for side, name in enumerate(sides):
        yield f"W{naming.wins_for(name)[1:]}", record.outcomes[side]
    yield "Both sides out", record.outcomes[MUTUAL]
    yield "Undecided", record.outcomes[UNDECIDED]
    for side, name in enumerate(sides):
        if fates.has_characters(side) and len(fates.individuals(side)) > 1:
            chances = fates.any_of(side)
            worst = next(severity for severity in _BEFALLEN if severity in chances)
            yield f"Someone {_BEFALLEN[worst]} ({name})", chances[worst]
    yield f"{record.setting.round_name.capitalize()}s, on average", record.rounds.mean


def _change(before: Estimate, after: Estimate, comparisons: int) -> str:
    gap = difference(before, after, comparisons)
    if before.variance is None or not gap.real:
        return change_cell(gap)
    return "+" * (gap.value > 0) + wording.number(gap.value, gap.margin)
