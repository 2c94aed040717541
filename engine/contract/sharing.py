"""How a built-in ruleset says that one battle may use the answers that a rule gave in another."""

from collections.abc import Callable, Hashable
from functools import update_wrapper
from typing import Any, Generic, TypeVar

T = TypeVar("T")
PartOf = Callable[[Any], Hashable]


class Shared(Generic[T]):
    """A function or method whose answer depends only on `given` and on a part of each argument.

    `parts` has a function for each argument, which gives all that the rule can tell of it, or None
    for the argument as it is. With no `parts`, that goes for every argument. Whatever else the rule
    reads, such as the attributes of its object, must follow from `given`.
    """

    def __init__(
        self, rule: Callable[..., T], *parts: PartOf | None, given: Hashable = None
    ) -> None:
        update_wrapper(self, rule, updated=())
        self.rule, self.parts, self.given = rule, parts, given

    def __call__(self, *arguments: Any) -> T:
        return self.rule(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shared, (self.rule, *self.parts), {"given": self.given}


def function_of(rule: Callable[..., Any]) -> Hashable:
    """What a rule is known by in every battle. A method that is not `Shared` belongs to one."""
    return getattr(rule.rule, "__func__", rule.rule) if isinstance(rule, Shared) else rule


class Amendable:
    """A ruleset whose battles may take over each other's tables.

    Its `standing`, and each rule that is a plain function, go by their arguments alone. The parts
    of a `Shared` rule can be asked of another battle's states, and at worst raise LookupError.
    """
