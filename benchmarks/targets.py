"""How a row of the benchmark is declared, and how what it finds is set against a target."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple


class NotMeasured(Exception):
    """Why a row has no figure. It counts as a miss, and the other rows go on."""


class Target(NamedTuple):
    what: str
    found: float
    unit: str
    at_least: float = 0
    at_most: float = math.inf
    measured: str = ""  # the figures that `found` comes from

    @property
    def met(self) -> bool:
        return self.at_least <= self.found <= self.at_most

    def cells(self) -> list[str]:
        wanted = f"at least {self.at_least:g}" if self.at_least else f"at most {self.at_most:g}"
        found, met = figure(self.found) + self.unit, "yes" if self.met else "**no**"
        return [self.what, self.measured, found, wanted + self.unit, met]


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        head, *rows = (f"| {' | '.join(cells)} |" for cells in (self.header, *self.rows))
        return "\n".join([head, "|" + "---|" * len(self.header), *rows])


Findings = Iterator[Target | Table]
Row = Callable[[], Findings]

ROWS: dict[str, Row] = {}
FULL_ONLY: set[str] = set()


def row(*, full: bool = False) -> Callable[[Row], Row]:
    """Declares a row, under its function's name. A `full` one is left out of the short form."""

    def declare(function: Row) -> Row:
        ROWS[function.__name__] = function
        if full:
            FULL_ONLY.add(function.__name__)
        return function

    return declare


def figure(value: float) -> str:
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"


def agree(what: str, found: Sequence[float], expected: Sequence[float], allowed: float) -> None:
    if (
        len(found) != len(expected)
        or not found
        or any(abs(one - other) > allowed for one, other in zip(found, expected, strict=True))
    ):
        raise NotMeasured(f"{what}: {found}, not {expected}, so its speed would mean nothing.")


def four_errors(trials: int) -> float:
    """How far two win rates may differ, if each is sampled with at least so many trials."""
    return 4 * math.sqrt(0.5 / trials)
