"""Turns the keys that a table lacks into its rule's answers, from the store where it has them."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from fairfight.engine.contract.sharing import PartOf, Shared
from fairfight.engine.play.tables.rows import RollResult, row_of
from fairfight.engine.play.tables.states import Space
from fairfight.engine.play.tables.store import (
    ANSWER_BYTES,
    OUTCOME_BYTES,
    VALUE_BYTES,
    Answers,
    current_store,
)

Rule = Callable[..., Any]
# Given a list of numbers from each space, each answer in turn, worked out only as it is asked for.
Calls = Callable[[Sequence[list[int]]], Iterator[Any]]

_UNKNOWN = object()


class Lazy(dict[Any, Any]):
    """A dict that works out each missing entry."""

    def __init__(self, work_out: Callable[[Any], Any]) -> None:
        self._work_out = work_out

    def __missing__(self, key: Hashable) -> Any:
        found = self[key] = self._work_out(key)
        return found


class ArgumentLayout(NamedTuple):
    """How the values of one or two spaces go in at `places` among a rule's `constants`.

    With more than two places, each value of the first space is all but the last of their arguments,
    as (type, value) pairs.
    """

    spaces: Sequence[Space]
    places: Sequence[int]
    constants: Sequence[Any]

    def asking(self, rule: Rule, pieces: int, results: dict[Hashable, RollResult]) -> Rule:
        """The rule as a function of one value from each space; for a roll, see `row_of`."""
        if pieces:
            rule = partial(row_of, rule, pieces, results)
        _, places, constants = self
        if 0 < len(places) == len(constants) <= 2:
            return rule

        def ask(*values: Any) -> Any:
            if len(places) > 2:
                values = (*[value for _, value in values[0]], values[1])
            arguments = list(constants)
            for place, value in zip(places, values, strict=False):
                arguments[place] = value
            return rule(*arguments)

        return ask

    def values(self, ids: Sequence[list[int]]) -> list[Iterator[Any]]:
        """Each space's values for these numbers."""
        pairs = zip(self.spaces, ids, strict=True)
        return [map(space.values.__getitem__, each) for space, each in pairs]


class Dependence(NamedTuple):
    """What a table's entries went by: what is the same for all, and each key's number in the store.

    A rule that is not `Shared` goes by its arguments alone.
    """

    answers: Answers | None = None
    numbers: Sequence[Lazy] = ()


class Caller:
    """Calls one battle's rules."""

    def __init__(self) -> None:
        self._store = current_store()
        self._numbers = Lazy(self._numbering)
        self._renumbered: dict[tuple[int, int], list[int]] = {}

    def calls(self, rule: Rule, layout: ArgumentLayout, pieces: int) -> tuple[Calls, Dependence]:
        """How to get a rule's answers. Those of a roll that changes some `pieces` are rows."""
        if isinstance(rule, Shared):
            return self._shared_calls(rule, layout, pieces)
        ask = layout.asking(rule, pieces, {})
        return lambda ids: map(ask, *layout.values(ids)), Dependence()

    def outdated(self, before: Dependence, now: Dependence) -> list[list[int]] | None:
        """The keys, by space, whose entries in an earlier table do not hold. None means all."""
        if before.answers is not now.answers:
            return None
        found = []
        for old, new in zip(before.numbers, now.numbers, strict=True):
            if (pair := (id(old), id(new))) not in self._renumbered:
                self._renumbered[pair] = [key for key in old if not _stands_for(new, key, old[key])]
            found.append(self._renumbered[pair])
        return found

    def _shared_calls(
        self, shared: Shared[Any], layout: ArgumentLayout, pieces: int
    ) -> tuple[Calls, Dependence]:
        store, (spaces, places, constants) = self._store, layout
        parts = shared.parts or (None,) * len(constants)
        fixed = [
            None if place in places else store.number(part(each) if part else each)
            for place, (part, each) in enumerate(zip(parts, constants, strict=True))
        ]
        known, results = answers = store.answers(shared, (pieces, *fixed))
        ask = layout.asking(shared.rule, pieces, results)
        varying = tuple(parts[place] for place in places) or (None,)
        by_space = (varying[:-1], varying[-1:])[-len(spaces) :]
        numbers = [self._numbers[each] for each in zip(spaces, by_space, strict=True)]

        def calls(ids: Sequence[list[int]]) -> Iterator[Any]:
            columns = [map(n.__getitem__, each) for n, each in zip(numbers, ids, strict=True)]
            keys = zip(*columns, strict=True)
            for key, values in zip(keys, zip(*layout.values(ids), strict=True), strict=True):
                if (answer := known.get(key, _UNKNOWN)) is _UNKNOWN:
                    before = len(results)
                    answer = ask(*values)
                    if store.room > 0:
                        known[key] = answer
                        store.room -= ANSWER_BYTES + VALUE_BYTES * (len(results) - before)
                        store.room -= OUTCOME_BYTES * len(answer.chances) if pieces else VALUE_BYTES
                yield answer

        return calls, Dependence(answers, numbers)

    def _numbering(self, of: tuple[Space, Sequence[PartOf | None]]) -> Lazy:
        """From a space's number for a value to the store's number for these parts of it."""
        (space, parts), number = of, self._store.number

        def numbered(own: int) -> int:
            value = space.values[own]
            if len(parts) == 1:
                return number(parts[0](value) if parts[0] else value)
            pairs = zip(parts, value, strict=True)
            return number(tuple([part(each[1]) if part else each for part, each in pairs]))

        return Lazy(numbered)


def _stands_for(numbers: Lazy, key: int, number: int) -> bool:
    try:
        return bool(numbers[key] == number)
    except LookupError:  # a state of a unit that this battle does not have
        return False
