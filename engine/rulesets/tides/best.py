"""`danger: best`: a phase solved backwards, from the battle roll to the first choice.

A position is who is still to act, the tide, and the symbols that each side holds. Its value is the
first side's chance to win the phase. Values are arrays by (first side's symbols, tide, second
side's symbols), and tides are packed into whole numbers so that arrays of them add quickly.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import factorial

import numpy as np
from numpy.typing import NDArray

from fairfight.engine.dice.narrative import Pool
from fairfight.engine.rulesets.tides.odds import BattleOdds, Floats, Ints, halves
from fairfight.engine.rulesets.tides.passing import SymbolPassing, TooMuchWork
from fairfight.engine.rulesets.tides.state import Symbols, Tide, Turn

MAX_POSITIONS = 60_000_000  # at one turn
MAX_WORK = 6e8  # positions in all, each weighted by the cost of its results
BITS = 13  # for each count in a packed tide
MAX_EXTRA = (1 << BITS) - 1

_LEAD = 4 * BITS
_BLOCK = 500_000  # positions worked on at a time

Waiting = tuple[int, ...]
"""The actors still to act, in order."""
Kinds = dict[Symbols, int]


@lru_cache(maxsize=1024)
def _packed(tide: Tide) -> int:
    return sum(count << BITS * field for field, count in enumerate(tide))


class Strategy:
    """Each actor's best option in every position, for any armies. `copies` is how many will ask."""

    def __init__(self, passing: SymbolPassing, odds: BattleOdds, copies: int) -> None:
        self.passing, self.party, self.odds = passing, passing.party, odds
        self.everyone = frozenset(range(len(self.party.actors)))
        self.tides: dict[frozenset[int], Ints] = {self.everyone: np.zeros(1, dtype=np.int64)}
        self.work = 0.0
        self._find_tides(copies)
        self.copies, self.work_each = copies, self.work / copies
        self.solved: set[Pool] = set()
        self.matrices: dict[Turn, list[Floats]] = {}
        self.numbers: dict[Waiting, tuple[Kinds, dict[int, int], Kinds]] = {}
        self.choices: dict[tuple[Pool, Waiting], NDArray[np.uint8]] = {}
        self.armies: Pool | None = None
        self.values: dict[Waiting, Floats] = {}

    def choose(self, armies: Pool, waiting: Waiting, tide: Tide, *held: Symbols) -> int:
        """The number of the option that the first of `waiting` does best to take."""
        if (choices := self.choices.get((armies, waiting))) is None:
            self.value(armies, waiting)
            choices = self.choices[armies, waiting]
        if waiting not in self.numbers:
            codes = self.tides[frozenset(waiting)].tolist()
            tides = {code: number for number, code in enumerate(codes)}
            self.numbers[waiting] = self._kinds(waiting, 0), tides, self._kinds(waiting, 1)
        if tide.lead and self.party.conflict != "cancel":
            tide = Tide(lead=tide.lead)
        firsts, tides, seconds = self.numbers[waiting]
        return int(choices[firsts[held[0]], tides[_packed(tide)], seconds[held[1]]])

    def value(self, armies: Pool, waiting: Waiting) -> Floats:
        """The value of every position in which these actors are still to act."""
        if armies not in self.solved:
            if (
                len(self.solved) >= self.copies
            ):  # house rules have made pools that were not foreseen
                self._count_work(1, self.work_each)
            self.solved.add(armies)
        if armies != self.armies:
            self.armies, self.values = armies, {(): self._battle_roll(armies)}
        known = next(n for n in range(len(waiting) + 1) if waiting[n:] in self.values)
        values = self.values[waiting[known:]]
        for start in reversed(range(known)):
            values, self.choices[armies, waiting[start:]] = self._turn_before(
                waiting[start:], values
            )
            if self.party.rolled:  # other orders end the same way
                self.values[waiting[start:]] = values
        return values

    def _place(self, waiting: Waiting | frozenset[int], side: int) -> int:
        actors = self.party.actors
        return len(self.passing.members[side]) - sum(actors[n].side == side for n in waiting)

    def _kinds(self, waiting: Waiting | frozenset[int], side: int) -> Kinds:
        """The kinds of symbols that a side can be holding."""
        place = self._place(waiting, side)
        return self.passing.kinds[side, place if place < len(self.passing.members[side]) else 0]

    def _leftovers(self, turn: Turn) -> list[Tide]:
        """What each kind of symbols does to the tide after a side's last turn; else nothing."""
        side = self.party.actors[turn.actor].side
        if turn.place + 1 < len(self.passing.members[side]):
            return []
        kinds = self.passing.kinds[side, turn.place + 1]
        return [self.party.terms.worth(kind).seen_by(side) for kind in kinds]

    def _turned(self, tides: Ints, change: Tide) -> Ints:
        """Packed tides after a change. Once the armies cannot roll, only the lead is kept."""
        lead = self.party.lead_after(change, tides >> _LEAD)
        dice: Ints = (tides & (1 << _LEAD) - 1) + _packed(change._replace(lead=0))
        if self.party.conflict != "cancel":
            dice *= lead == 0
        dice += lead << _LEAD
        return dice

    def _reachable(self, tides: Ints, changes: set[Tide]) -> Ints:
        """Every tide that one of the changes can make of one of the tides, in order."""
        self._count_work(len(tides) * len(changes), 0)
        turned = np.concatenate([self._turned(tides, change) for change in changes])
        turned.sort()
        distinct: Ints = turned[np.append(True, turned[1:] != turned[:-1])]
        return distinct

    def _checked(self, tides: Ints, actor: int) -> Ints:
        """Every tide that an actor's check can leave."""
        options = self.party.actors[actor].options
        return self._reachable(tides, {change for option in options for change in option.results})

    def _turns(self, waiting: frozenset[int]) -> Iterator[Turn]:
        for number in sorted(waiting) if self.party.rolled else [min(waiting)]:
            yield Turn(number, self._place(waiting, self.party.actors[number].side))

    def _find_tides(self, copies: int) -> None:
        """Find every tide that each set of waiting actors can face, or refuse: too many."""
        layer = [self.everyone]
        for _ in self.everyone:
            reached: dict[frozenset[int], list[Ints]] = {}
            for waiting in layer:
                orders = factorial(len(waiting) - 1) if self.party.rolled else 1
                for turn in self._turns(waiting):
                    tides = self._tides_after(waiting, turn, copies * orders)
                    reached.setdefault(waiting - {turn.actor}, []).append(tides)
            for waiting, parts in reached.items():
                self.tides[waiting] = self._reachable(np.concatenate(parts), {Tide()})
            layer = list(reached)

    def _tides_after(self, waiting: frozenset[int], turn: Turn, times: int) -> Ints:
        """The tides after a turn that must be solved so many times."""
        actor, tides = self.party.actors[turn.actor], self.tides[waiting]
        own, other = (len(self._kinds(waiting, side)) for side in (actor.side, 1 - actor.side))
        passed_on = len(self.passing.kinds[actor.side, turn.place + 1])
        effort = len(actor.options) * (1 + passed_on / 200 + passed_on / own / 4)
        self._count_work(len(tides) * own * other, times * effort)
        tides = self._checked(tides, turn.actor)
        self._count_work(len(tides) * passed_on * other, times)
        return self._reachable(tides, set(self._leftovers(turn)) or {Tide()})

    def _count_work(self, positions: int, effort: float) -> None:
        self.work += positions * (effort or 1)
        if positions > MAX_POSITIONS or self.work > MAX_WORK:
            easier = ["use fewer actors"]
            easier += ["set rules.symbols to ignored"] * self.party.symbols_passed
            easier += ["set rules.order to listed"] * self.party.rolled
            easier += ["set rules.leftovers to lost"] * self.party.leftovers_to_battle
            raise TooMuchWork(
                "`danger: best` has too many positions to solve in this battle: "
                f"{', '.join(easier)}, or give every actor a fixed danger level.",
                self.party.first_to_choose,
            )

    def _battle_roll(self, armies: Pool) -> Floats:
        """The values once everyone has acted."""
        tides = self.tides[frozenset()]
        pools, numbers = [], []
        for half, mask in enumerate(
            [Tide(MAX_EXTRA, 0, MAX_EXTRA), Tide(0, MAX_EXTRA, 0, MAX_EXTRA)]
        ):
            codes, inverse = np.unique(tides & _packed(mask), return_inverse=True)
            counts = (codes[:, None] >> BITS * np.arange(4) & MAX_EXTRA).tolist()
            pools.append([halves(Tide(*each).added_to(armies))[half] for each in counts])
            numbers.append(inverse)
        rolled, lead = self.odds.table(*pools)[tuple(numbers)], tides >> _LEAD
        return np.where(lead == 0, rolled, lead > 0)[None, :, None]

    def _turn_before(self, waiting: Waiting, later: Floats) -> tuple[Floats, NDArray[np.uint8]]:
        """The values and best options one turn before the `later` values."""
        actor = self.party.actors[waiting[0]]
        turn = Turn(waiting[0], self._place(waiting, actor.side))
        if turn not in self.matrices:
            self.matrices[turn] = [self.passing.matrix(turn, n) for n in range(len(actor.options))]
        tides = self.tides[frozenset(waiting)]
        checked, later = self._after_check(waiting, turn, later if actor.side else later.T)
        targets = [
            [np.searchsorted(checked, self._turned(tides, change)) for change in option.results]
            for option in actor.options
        ]
        shape = len(later), len(tides), self.matrices[turn][0].shape[1]
        values, choices = np.empty(shape), np.empty(shape, dtype=np.uint8)
        stride = max(1, _BLOCK // (len(tides) * max(shape[2], later.shape[2])))
        for start in range(0, len(later), stride):
            block = slice(start, start + stride)
            worth = _expected(np.ascontiguousarray(later[block]), targets, self.matrices[turn])
            own = -worth if actor.side else worth
            choices[block] = (own >= own.max(axis=0) - self.party.tie_margin).argmax(axis=0)
            values[block] = np.take_along_axis(worth, choices[None, block], axis=0)[0]
        return (values, choices) if actor.side else (values.T, choices.T)

    def _after_check(self, waiting: Waiting, turn: Turn, later: Floats) -> tuple[Ints, Floats]:
        """The tides and values just after a check, before leftovers go on the battle pool.

        Here and in `later`, the acting side's symbols are the last axis.
        """
        following = self.tides[frozenset(waiting[1:])]
        leftovers = self._leftovers(turn)
        if len(leftovers) < 2:
            return following, later
        checked = self._checked(self.tides[frozenset(waiting)], turn.actor)
        targets = [np.searchsorted(following, self._turned(checked, each)) for each in leftovers]
        return checked, later[:, np.transpose(targets), 0]


def _expected(later: Floats, targets: list[list[Ints]], matrices: list[Floats]) -> Floats:
    """Each option's value: the later values, averaged over its failures and passes."""
    worth = np.zeros((len(targets), len(later), len(targets[0][0]), matrices[0].shape[1]))
    for total, results, chances in zip(worth, targets, matrices, strict=True):
        for tides, matrix in zip(results, chances, strict=True):
            if matrix.any():
                total += np.tensordot(later[:, tides], matrix, axes=(2, 1))
    return worth
