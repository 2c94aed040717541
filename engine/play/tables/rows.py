"""A roll's outcomes for one set of arguments, in a form that any battle's table can take."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fairfight.engine.contract.pieces import Event
from fairfight.engine.play.tables.calling import checked_outcomes


@dataclass(eq=False, slots=True)
class RollResult:
    """A new state for each piece, and the events. Equal ones are one object, quick to look up."""

    after: Sequence[Hashable]
    events: tuple[Event, ...]


class RollRow(NamedTuple):
    """Each different result with its chance, and how many outcomes the rule listed for them."""

    results: tuple[RollResult, ...]
    chances: tuple[float, ...]
    listed: int


def row_of(
    rule: Callable[..., Any], pieces: int, results: dict[Hashable, RollResult], *arguments: Any
) -> RollRow:
    """Call a roll's rule. `results` has those that it has given so far, and gains the new."""
    outcomes, total = checked_outcomes(rule, arguments, pieces)
    merged: dict[RollResult, float] = {}
    for chance, after, _, events in outcomes:
        events = tuple(events)
        key = (after, events, type(after)) if pieces == 1 else (*after, events, *map(type, after))
        if (result := results.get(key)) is None:
            result = results.setdefault(key, RollResult(key[:pieces], events))
        merged[result] = merged.get(result, 0.0) + chance / total
    return RollRow(tuple(merged), tuple(merged.values()), len(outcomes))
