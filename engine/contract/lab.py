"""What a ruleset needs to add checks of its own to `audit`.

A check plays variants of the scenario in a `Lab` and reports `Finding`s. Estimates and gaps
print themselves with the digits they support, so they can go straight into a sentence or a row.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from fairfight.engine.base.estimates import Estimate, Gap
from fairfight.engine.contract.declarations import Keys

Edits = Mapping[Keys, object]
"""New values by PATH. A value may be a whole block; None removes an entry or resets a key."""


class Played(Protocol):
    """How one variant of the scenario comes out."""

    def wins(self, side: int) -> Estimate:
        """The chance that side 0 or 1 wins."""

    def rounds(self) -> Estimate:
        """The mean length of the battle."""

    def losses(self, side: int) -> Estimate:
        """The mean share of its strength that a side loses; below 0 if it ends stronger."""

    def survivors(self, side: int) -> Mapping[int, float]:
        """The chance of each strength that a side may end with."""

    def start(self, side: int) -> int:
        """A side's strength before the battle; if it is rolled, the mean to the nearest whole."""

    def starts(self, side: int) -> Mapping[int, float]:
        """The chance of each strength that a side may start with."""


class Lab(Protocol):
    """The scenario under audit, and the means to play variants of it."""

    def get(self, path: Keys) -> Any:
        """The value or block at a PATH as plain data, defaults included."""

    def allows(self, edits: Edits) -> bool:
        """Whether the scenario is still legal after these edits."""

    def afford(self, wanted: int) -> int:
        """How many of so many variants to play: all of them, unless this battle is costly."""

    def play(self, variants: Sequence[Edits], *, losses: bool = False) -> Sequence[Played]:
        """How each variant comes out; `{}` is the scenario itself. Ask for many at once.

        Without `losses`, a variant is played a second time if its strengths are asked for.
        """

    def gap(self, this: Estimate, other: Estimate, among: int = 1) -> Gap:
        """`this` minus `other`, judged as one of `among` comparisons made together."""


class Shown(NamedTuple):
    """A figure for a row that is exported as `value` and printed as `text`."""

    value: float
    text: str

    def __str__(self) -> str:
        return self.text


def share(value: float) -> Shown:
    """A share of a whole, in whole percentages that never claim none or all: it may be sampled."""
    if value > -0.005 and not 0.005 <= value < 0.995:
        return Shown(value, "under 1%" if value < 0.5 else "over 99%")
    return Shown(value, f"{value:.0%}")


Cell = str | int | float | Estimate | Gap | Shown


@dataclass(frozen=True)
class Finding:
    """What a check found, in the game's words, with the table that shows it.

    A "flaw" is ranked by `size`, the win chance at stake. A "note" is worth knowing but not
    wrong. A chart is drawn from the table: the first column gives the labels, and the columns of
    win chances give the bars, the lines or the grid's cells. `side` is whose chances they are.

    `about` names each thing that a flaw finds wrong, with its size, in words that an edit leaves
    alone: {"Heroic is never best": 0.14}. `doubt` is the size of the largest flaw that the check
    may have missed, beyond what its gaps leave open.
    """

    status: Literal["flaw", "note", "sound", "skipped"]
    headline: str
    cause: str = ""
    size: float = 0.0
    header: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    caption: str = ""
    chart: Literal["bars", "lines", "grid"] | None = None
    side: int = 0
    about: Mapping[str, float] = field(default_factory=dict, kw_only=True, hash=False)
    doubt: float = field(default=0.0, kw_only=True)


class Check(NamedTuple):
    """A question that `audit` puts to the scenario, under a name such as "splitting".

    `covers` holds the PATHs of any choices that it judges, in place of the general check.
    """

    name: str
    run: Callable[[Lab], Iterable[Finding]]
    covers: Sequence[Keys] = ()
