"""The answers of shared rules, kept from battle to battle within a bound on their memory."""

from collections.abc import Hashable
from itertools import count
from typing import Any, NamedTuple

from fairfight.engine.contract.sharing import Shared, function_of
from fairfight.engine.play.tables.rows import RollResult

# Rough sizes in bytes.
MAX_BYTES = 96 << 20
RULE_BYTES = 8_000
VALUE_BYTES = 500
ANSWER_BYTES = 200
OUTCOME_BYTES = 40


class Answers(NamedTuple):
    """One rule's answers, by the store's numbers for its arguments, and a roll's results."""

    known: dict[tuple[int, ...], Any]
    results: dict[Hashable, RollResult]


class AnswerStore:
    """It holds values alone, never a battle's numbers for them, so it cannot change a figure."""

    def __init__(self) -> None:
        self.room = MAX_BYTES
        self._answers: dict[Hashable, Answers] = {}
        self._numbers: dict[Hashable, int] = {}
        self._unused = count()  # so that two threads cannot give two values one number

    def answers(self, rule: Shared[Any], use: Hashable) -> Answers:
        """What is known of a rule, when it is put to this use."""
        key = function_of(rule), self.number(rule.given), use
        if key not in self._answers:
            self.room -= RULE_BYTES
        return self._answers.setdefault(key, Answers({}, {}))

    def number(self, value: Hashable) -> int:
        """A number that only equal values of one type have."""
        unused = next(self._unused)
        number = self._numbers.setdefault((type(value), value), unused)
        if number == unused:
            self.room -= VALUE_BYTES
        return number


_current = AnswerStore()


def current_store() -> AnswerStore:
    """The process's store. A full one is replaced, and is freed with the last battle to use it."""
    global _current
    if _current.room <= 0:
        _current = AnswerStore()
    return _current
