"""Calls into a ruleset, checked, so that a faulty rule is an error and never a wrong number."""

import math
import traceback
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fairfight.engine.base.errors import FairfightError, RulesetError
from fairfight.engine.contract.pieces import Outcome, Unit
from fairfight.engine.contract.ruleset import Ruleset

_TOLERANCE = 1e-9


def name_of(rule: Callable[..., Any]) -> str:
    """A rule's name, with its file and line where it has them."""
    name = getattr(rule, "__qualname__", repr(rule))
    code = getattr(rule, "__code__", None)
    return f"{name} ({code.co_filename}, line {code.co_firstlineno})" if code else name


@contextmanager
def blaming(rule: Callable[..., Any]) -> Iterator[None]:
    """Turn a crash inside `rule` into a RulesetError that says where it happened."""
    try:
        yield
    except (FairfightError, MemoryError):
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise RulesetError(
            f"The rule {name_of(rule)} failed: {type(error).__name__}: {error} "
            f"({place.filename}, line {place.lineno})"
        ) from error


def checked_outcomes(
    rule: Callable[..., Any], arguments: Sequence[Hashable], pieces: int
) -> tuple[list[Outcome], float]:
    """A roll's possible outcomes, and the sum of their chances, which is all but 1."""
    found = [each if type(each) is Outcome else Outcome(*each) for each in rule(*arguments)]
    chances = [outcome.chance for outcome in found]
    total = math.fsum(chances)
    if not abs(total - 1) <= _TOLERANCE or (least := min(chances)) < -1e-15:
        raise RulesetError(
            f"The chances from {name_of(rule)} must be 0 or more and sum to 1, "
            f"but for {tuple(arguments)!r} they sum to {total!r}."
        )
    if pieces > 1 and any(len(outcome.after) != pieces for outcome in found):
        raise RulesetError(f"{name_of(rule)} must give {pieces} states in each outcome.")
    return found if least > 0 else [each for each in found if each.chance > 0], total


def outcomes_of(
    rule: Callable[..., Any], arguments: Sequence[Hashable], pieces: int
) -> list[Outcome]:
    """A roll's possible outcomes, each with `after` as a tuple of one state for each piece."""
    found, total = checked_outcomes(rule, arguments, pieces)
    return [
        Outcome(chance / total, (after,) if pieces == 1 else after, note, tuple(events))
        for chance, after, note, events in found
    ]


def units_of(battle: Ruleset) -> list[Unit]:
    """The battle's units, as its ruleset lists them."""
    with blaming(battle.units):
        units = list(battle.units())
        if {unit.side for unit in units} != {0, 1} or not all(unit.name for unit in units):
            raise RulesetError(f"{name_of(battle.units)} must give sides 0 and 1 named units.")
    return units


def openers_of(battle: Ruleset) -> dict[int, float]:
    """The sides that can have the initiative, each with its chance."""
    with blaming(battle.initiative):
        chance = float(battle.initiative())
    if not -_TOLERANCE <= chance <= 1 + _TOLERANCE:
        raise RulesetError(f"{name_of(battle.initiative)} must give a chance, not {chance}.")
    chance = min(max(chance, 0.0), 1.0)
    return {side: share for side, share in enumerate((chance, 1 - chance)) if share > 0}
