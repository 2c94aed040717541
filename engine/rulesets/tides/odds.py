"""Exact odds of the many similar pools that a phase can come to.

A pool is worked out as two halves, its good dice and its bad, because few halves make many pools.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairfight.engine.base.kept import Kept
from fairfight.engine.dice import narrative
from fairfight.engine.dice.narrative import SYMBOLS, DieFaces, Pool, SymbolChances
from fairfight.engine.rulesets.tides.state import CheckTerms

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

# From battle to battle.
_HALVES: Kept[SymbolChances] = Kept(32 << 20)
_RESULTS: Kept["Results"] = Kept(32 << 20)


@lru_cache(maxsize=1 << 13)
def halves(pool: Pool) -> tuple[Pool, Pool]:
    """A pool's good dice, with its automatic symbols, and its bad dice."""
    return Pool(*pool.counts[:3], automatic=pool.automatic), Pool(0, 0, 0, *pool.counts[3:])


class Halves(dict[Pool, SymbolChances]):
    """The distribution of each half pool, built on the one with a boost or a setback fewer."""

    def __init__(self, dice: DieFaces) -> None:
        self.dice = dice

    def __missing__(self, half: Pool) -> SymbolChances:
        kind = "boost" if half.boost else "setback"
        asked, larger = half, []
        while (known := self.get(half) or _HALVES.get((self.dice, half))) is None:
            if not getattr(half, kind):
                known = self._keep(half, narrative.distribution(half, self.dice))
                break
            larger.append(half)
            half = half + (Pool(boost=-1) if kind == "boost" else Pool(setback=-1))
        for pool in reversed(larger):
            known = self._keep(pool, known.plus(getattr(self.dice, kind)))
        self[asked] = known
        return known

    def _keep(self, half: Pool, spread: SymbolChances) -> SymbolChances:
        self[half] = spread
        return _HALVES.keep((self.dice, half), spread, spread.chances.nbytes)


class Results(NamedTuple):
    """Every result of a check: arrays with one entry, or one row of `Symbols`, for each."""

    chance: Floats
    passed: Ints
    symbols: Ints


class CheckOdds:
    """The results of checks. Advantage and threat are left out unless `priced`."""

    def __init__(self, terms: CheckTerms, priced: bool) -> None:
        self.terms, self.priced = terms, priced
        shown = tuple(symbol for symbol in SYMBOLS if priced or symbol != "advantages")
        self.halves = Halves(narrative.showing(terms.dice, shown))
        self.spreads = np.array([np.ptp(die, axis=0) for die in self.halves.dice])
        self.counted: set[Pool] = set()
        self.known: dict[Pool, Results] = {}

    def cells(self, pools: Sequence[Pool]) -> float:
        """About how many numbers must be worked out to give these pools' results.

        A pool counts the first time that it is asked about here, whatever other battles have kept.
        """
        new = [pool.counts for pool in set(pools) - self.counted]
        self.counted.update(pools)
        counts = np.array(new, dtype=np.int64).reshape(-1, 6)
        good, bad = counts * [1, 1, 1, 0, 0, 0], counts * [0, 0, 0, 1, 1, 1]
        pairs = (good @ self.spreads + 1.0)[:, 1:] * (bad @ self.spreads + 1.0)[:, 1:]
        each_half = {tuple(half) for half in [*good.tolist(), *bad.tolist()]}
        distinct = np.array(list(each_half), dtype=np.int64).reshape(-1, 6)
        built = (distinct @ self.spreads + 1.0).prod(axis=1)
        die_by_die = (built * distinct.sum(axis=1)).max(initial=0) / 5
        return float(pairs.prod(axis=1).sum() + 5 * built.sum() + die_by_die + 10_000 * len(new))

    def results(self, pool: Pool) -> Results:
        """Every result of a check with this pool."""
        if (known := self.known.get(pool)) is None:
            key = self.terms, self.priced, pool
            if (known := _RESULTS.get(key)) is None:
                known = self._results(pool)
                _RESULTS.keep(key, known, sum(column.nbytes for column in known))
            self.known[pool] = known
        return known

    def _results(self, pool: Pool) -> Results:
        chances, lowest = self._joint(pool)
        net = np.arange(chances.shape[1]) + lowest[0]
        boosts = np.maximum(net, 0) // self.terms.advantage_per_boost
        setbacks = np.maximum(-net, 0) // self.terms.threat_per_setback
        dice, starts = np.unique(boosts - setbacks, return_index=True)
        chances = np.add.reduceat(chances, starts, axis=1)
        places = np.argwhere(chances)
        symbols = places[:, 1:] + [dice[0], *lowest[1:]]
        return Results(chances[chances != 0], places[:, 0], symbols)

    def _joint(self, pool: Pool) -> tuple[Floats, list[int]]:
        """Chances by pass, advantages, triumphs and despairs, and the last three's lowest."""
        good, bad = (self.halves[half] for half in halves(pool))
        passes = np.add.outer(good.values("successes"), bad.values("successes"))
        passes = passes >= self.terms.successes_to_pass
        shape = np.add(good.chances.shape[1:], bad.chances.shape[1:]) - 1
        cells = np.arange(shape.prod()).reshape(shape)
        corners = (cells[tuple(map(slice, h.chances.shape[1:]))].ravel() for h in (good, bad))
        targets = np.add.outer(*corners).ravel()
        left, right = (h.chances.reshape(len(h.chances), -1) for h in (good, bad))
        chances = [
            np.bincount(targets, (left.T @ (mask @ right)).ravel(), cells.size)
            for mask in (~passes, passes)
        ]
        return np.reshape(chances, (2, *shape)), np.add(good.lowest, bad.lowest)[1:].tolist()


class BattleOdds:
    """The first side's chance to win the battle roll."""

    def __init__(self, dice: DieFaces, successes_to_win: int) -> None:
        self.needed = successes_to_win
        self.halves = Halves(narrative.showing(dice, ("successes",)))

    def chances(self, good: Pool, bad: Pool) -> tuple[float, float]:
        """The chances of a win and of a loss with one pool, given as its halves."""
        ours, theirs = self.halves[good], self.halves[bad]
        net = np.convolve(ours.chances.ravel(), theirs.chances.ravel())
        failing = max(0, self.needed - ours.lowest.successes - theirs.lowest.successes)
        return min(1.0, float(net[failing:].sum())), min(1.0, float(net[:failing].sum()))

    def table(self, goods: Sequence[Pool], bads: Sequence[Pool]) -> Floats:
        """The chance with every pairing: a row for each good half and a column for each bad."""
        (ours, our_counts), (theirs, their_counts) = self._stacked(goods), self._stacked(bads)
        wins = np.add.outer(our_counts, their_counts) >= self.needed
        chances: Floats = ours @ wins @ theirs.T
        return chances

    def _stacked(self, pools: Sequence[Pool]) -> tuple[Floats, Ints]:
        """A row of chances for each half, and the net successes that the columns stand for."""
        spreads = [self.halves[pool] for pool in pools]
        low = min(spread.lowest.successes for spread in spreads)
        high = max(spread.values("successes")[-1] for spread in spreads)
        rows = np.zeros((len(pools), high - low + 1))
        for row, spread in zip(rows, spreads, strict=True):
            row[spread.values("successes") - low] = spread.chances.ravel()
        return rows, np.arange(low, high + 1, dtype=np.int64)
