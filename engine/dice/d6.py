"""D6 System die codes: reading them, and their exact chances.

The exploding wild die is followed until its chances fall below 1e-300, and no chance is found by
subtracting from 1, so even a remote tail keeps its significant digits.
"""

import math
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial, reduce
from typing import Annotated, Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from fairfight.engine.base.errors import InputError, shown
from fairfight.engine.base.limits import MAX_DICE

WildDie = Literal["explode", "explode_drop", "none"]
Chances = NDArray[np.float64]

MAX_PIPS = 3 * MAX_DICE
SMALLEST_CHANCE = 1e-300

_TERM = re.compile(r"(?P<sign>[+-]) ?(?P<number>[0-9]+) ?(?:(?P<dice>d) ?(?P<faces>[0-9]*) ?)?")
_PIPS = re.compile(r"\+ ?(?P<pips>[0-9]+)")
_new = tuple.__new__  # twice as quick as calling the class, and every attack adds many codes


class DieCode(NamedTuple):
    """Dice and pips, as in 4D+2. Codes add with no carry; compare them by `worth`."""

    dice: int = 0
    pips: int = 0

    def __add__(self, other: tuple[Any, ...]) -> "DieCode":
        return _new(DieCode, (self[0] + other[0], self[1] + other[1]))

    def __sub__(self, other: "DieCode") -> "DieCode":
        return _new(DieCode, (self[0] - other[0], self[1] - other[1]))

    def __str__(self) -> str:
        return f"{self.dice}D{self.pips:+}" if self.pips else f"{self.dice}D"

    def times(self, number: int) -> "DieCode":
        """This code added up `number` times."""
        return _new(DieCode, (self[0] * number, self[1] * number))

    def worth(self, pips_per_die: int = 3) -> int:
        """The code in pips."""
        return self.dice * pips_per_die + self.pips

    def signed(self) -> str:
        """The code written as a modifier: +3D, +2, -1D."""
        if self.pips and not self.dice:
            return f"{self.pips:+}"
        return str(self) if self.dice < 0 else f"+{self}"


def parse_code(value: object, *, bonus: bool = False) -> DieCode:
    """The die code that a designer typed; only a `bonus` may be pips alone, as in +2."""
    if isinstance(value, DieCode):
        value = str(value)
    if not isinstance(value, str | int | float) or (isinstance(value, int) and abs(value) > 1e9):
        raise _not_a_code(value)
    text = " ".join(str(value).lower().split())
    text = text.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if len(text) > 40:
        raise _not_a_code(value)
    if text in ("0", "+0"):
        return DieCode()
    if bonus and (match := _PIPS.fullmatch(text)):
        return _within_limits(DieCode(0, int(match["pips"])))
    signed = text if text.startswith("+") else f"+{text}"
    if "d" in text and not _TERM.sub("", signed):
        return _added_up(list(_TERM.finditer(signed)), value)
    if match := re.fullmatch(r"\+? ?([0-9]+)(?:\.0)?", text):
        n = match[1]
        pips = f"+{n}" if bonus else f"0D+{n}"
        raise InputError(f"{shown(value)} could be dice or pips. Write {n}D, or {pips} for pips.")
    raise _not_a_code(value)


def _not_a_code(value: object) -> InputError:
    return InputError(f"{shown(value)} is not a die code. Write one such as 4D or 4D+2.")


def _added_up(terms: list[re.Match[str]], value: object) -> DieCode:
    """The code that 4D+2, 2+4D, 4D+1D or 5D-1D comes to: dice join the pool or leave it."""
    code = DieCode()
    for term in terms:
        number, faces = int(term["sign"] + term["number"]), term["faces"]
        if faces and faces != "6":
            raise InputError(
                f"{shown(value)} is not six-sided dice. Write {abs(number)}D, or "
                f"{abs(number)}D+{faces} if that is a number of pips."
            )
        if faces and number < 0:
            raise InputError(
                f"{shown(value)} could mean fewer dice, or one roll less another. "
                f"Write {number}D for fewer dice."
            )
        code += DieCode(number) if term["dice"] else DieCode(0, number)
    if code.dice < 0 or code.worth() < 0:
        raise InputError(f"{shown(value)} is below 0D, the lowest die code.")
    return _within_limits(code)


def _within_limits(code: DieCode) -> DieCode:
    if code.dice > MAX_DICE or code.pips > MAX_PIPS:
        raise InputError(f"`{code}` is past the limit of {MAX_DICE} dice and {MAX_PIPS} pips.")
    return code


def _write_bonus(code: DieCode) -> str:
    return str(code) if code.dice or not code.pips else code.signed()


Code = Annotated[
    DieCode,
    PlainValidator(parse_code),
    PlainSerializer(DieCode.__str__),
    WithJsonSchema({"type": "string", "examples": ["4D", "4D+2"]}),
]
"""A scenario key that holds a die code."""

Bonus = Annotated[
    DieCode,
    PlainValidator(partial(parse_code, bonus=True)),
    PlainSerializer(_write_bonus),
    WithJsonSchema({"type": ["string", "integer"], "examples": ["1D", "+2"]}),
]
"""A scenario key that holds a die code or pips alone."""


@dataclass(frozen=True, eq=False)
class TotalChances:
    """The chance of each total, from `low` upwards."""

    low: int
    chances: Chances

    @property
    def totals(self) -> NDArray[np.int64]:
        """The total that each of `chances` belongs to."""
        return np.arange(self.low, self.low + len(self.chances), dtype=np.int64)

    @property
    def mean(self) -> float:
        return float(self.totals @ self.chances)

    @cached_property
    def tail(self) -> Chances:
        """The chance of each of `totals` or more, then a 0."""
        return np.append(np.cumsum(self.chances[::-1])[::-1], 0.0)

    def between(self, low: float, high: float) -> float:
        """The chance of a total from `low` to `high`, both included; either may be infinite."""
        size = len(self.chances)
        start = math.ceil(min(max(low - self.low, 0), size))
        stop = math.floor(min(max(high - self.low + 1, 0), size))
        return 1.0 if stop - start == size else min(1.0, float(self.chances[start:stop].sum()))

    def at_least(self, total: int) -> float:
        return self.between(total, math.inf)

    def at_most(self, total: int) -> float:
        return self.between(-math.inf, total)


@lru_cache(maxsize=1024)
def distribution(code: DieCode, wild_die: WildDie = "explode") -> TotalChances:
    """The exact distribution of a code's total; with no dice, the total is its pips."""
    if wild_die not in get_args(WildDie):
        raise InputError(f"{shown(wild_die)} is no wild die. Choose explode, explode_drop or none.")
    if code.dice < 0:
        raise InputError(f"`{code}` cannot be rolled: its dice are negative.")
    if code.pips:
        plain = distribution(DieCode(code.dice), wild_die)
        return TotalChances(plain.low + code.pips, plain.chances)
    if wild_die == "none" or not code.dice:
        return _trimmed(0, _sums(code.dice, 6))
    others = _sums(code.dice - 1, 6)
    wild = _exploding_die()
    if wild_die == "explode":
        return _trimmed(0, _add(others, wild))
    wild[1] = 0.0
    return _trimmed(0, _either(_add(others, wild), _without_highest(code.dice - 1) / 6))


def margin(code: DieCode, against: DieCode, wild_die: WildDie = "explode") -> TotalChances:
    """The exact distribution of one code's roll less another's."""
    ours, theirs = distribution(code, wild_die), distribution(against, wild_die)
    return _trimmed(ours.low - int(theirs.totals[-1]), _add(ours.chances, theirs.chances[::-1]))


@lru_cache(maxsize=1 << 16)
def beats(code: DieCode, against: DieCode, by: int = 0, wild_die: WildDie = "explode") -> float:
    """The chance that one code's roll is at least `by` more than another's."""
    ours, theirs = distribution(code, wild_die), distribution(against, wild_die)
    needed = theirs.totals + (by - ours.low)
    if needed[-1] <= 0:
        return 1.0
    return min(1.0, float(theirs.chances @ ours.tail.take(needed, mode="clip")))


def beats_by(code: DieCode, against: DieCode, low: int, high: int, wild_die: WildDie) -> float:
    """The chance that one code's roll less another's is from `low` to `high`."""
    reaches = beats(code, against, low, wild_die)
    stays_within = beats(against, code, -high, wild_die)
    if reaches <= stays_within:  # start from the smaller tail, which keeps more digits
        return max(0.0, reaches - beats(code, against, high + 1, wild_die))
    return max(0.0, stays_within - beats(against, code, 1 - low, wild_die))


def _trimmed(low: int, chances: Chances) -> TotalChances:
    possible = np.flatnonzero(chances >= SMALLEST_CHANCE)
    kept = chances[possible[0] : possible[-1] + 1]
    kept.flags.writeable = False
    return TotalChances(low + int(possible[0]), kept)


# The arrays below are indexed by total, from 0.


def _add(first: Chances, second: Chances) -> Chances:
    """The chances of the sum of two independent totals."""
    chances = np.convolve(first, second)
    return np.where(chances < SMALLEST_CHANCE, 0.0, chances)  # subnormal floats are slow


def _either(first: Chances, second: Chances) -> Chances:
    """The chances of two cases that exclude each other, together."""
    chances = np.zeros(max(len(first), len(second)))
    chances[: len(first)] += first
    chances[: len(second)] += second
    return chances


def _exploding_die() -> Chances:
    sixes = np.arange(math.ceil(-math.log(SMALLEST_CHANCE, 6)))
    return np.outer(6.0 ** -(sixes + 1), [0, 1, 1, 1, 1, 1]).ravel()


@lru_cache(maxsize=1024)
def _sums(dice: int, top: int) -> Chances:
    """The chance of each sum with no die above `top`."""
    if dice <= 1:
        return np.array([0.0] + [1 / 6] * top) if dice else np.ones(1)
    return _add(_sums(dice // 2, top), _sums(dice - dice // 2, top))


@lru_cache(maxsize=1024)
def _sums_topped(dice: int, top: int) -> Chances:
    """The chance of each sum with the highest die exactly `top`."""
    if dice == 1:
        return np.array([0.0] * top + [1 / 6])
    some, rest = dice // 2, dice - dice // 2
    return _either(
        _add(_sums_topped(some, top), _sums(rest, top)),
        _add(_sums(some, top - 1), _sums_topped(rest, top)),
    )


def _without_highest(dice: int) -> Chances:
    """The chance of each sum once the highest die is removed."""
    if not dice:
        return np.ones(1)
    return reduce(_either, (_sums_topped(dice, top)[top:] for top in range(1, 7)))
