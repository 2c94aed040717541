"""Every check that the actors can come to make, as symbols pass along each side.

Passed boosts can earn more boosts, so the symbols have a very long, very thin tail. The rarest are
dropped (the check still passes or fails), up to a chance of CUT a phase however anyone chooses.
"""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fairfight.engine.base.errors import InputError
from fairfight.engine.base.kept import Kept
from fairfight.engine.dice.narrative import Pool
from fairfight.engine.rulesets.tides.odds import CheckOdds, Floats, Ints, Results
from fairfight.engine.rulesets.tides.state import Actor, Option, Party, Symbols, Turn

CUT = 1e-12  # the most chance that may be dropped in a phase
MAX_CELLS = 5e8  # chances worked out for one battle
MAX_CELLS_AHEAD = 2.5e8  # foreseen for the next few turns, so that a refusal comes before the work
TURNS_AHEAD = 4
MAX_KINDS = 3000  # of symbols that one check can pass on

_PACKING = np.array([1 << 40, 1 << 20, 1])  # makes one sortable number of a row of Symbols
_NO_CHECK = Results(np.ones(1), np.zeros(1, dtype=np.int64), np.zeros((1, 3), dtype=np.int64))


class TooMuchWork(InputError):
    """A phase that would take too long to work out, and the actor to point at."""

    def __init__(self, message: str, actor: Actor) -> None:
        super().__init__(message)
        self.actor = actor

    def __reduce__(self) -> tuple[type[InputError], tuple[str]]:
        return InputError, (str(self),)


class OptionResults(NamedTuple):
    """One option's results for every kind of symbols received, in order of `received`."""

    received: Ints
    chance: Floats
    passed: Ints
    symbols: Ints


_TABLES: Kept[OptionResults] = Kept(32 << 20)  # from battle to battle


class SymbolPassing:
    """The results of each turn's options, and the symbols that each place on a side can receive.

    A place is a position in a side's order. Place n, after its n actors, receives what is left
    over for the battle pool. `kinds` numbers the different Symbols that can reach (side, place).
    """

    def __init__(self, party: Party) -> None:
        self.party = party
        self.members = party.members(0), party.members(1)
        self.kinds: dict[tuple[int, int], dict[Symbols, int]] = {}
        self.tables: dict[Turn, list[OptionResults]] = {}
        self.cells = 0.0
        self._allowance = CUT / max(sum(len(each.options) for each in party.actors), 1)
        self._hands_on = [
            [self._has_use(side, place) for place in range(len(members))]
            for side, members in enumerate(self.members)
        ]
        self._codes: dict[tuple[int, int], Ints] = {}  # the kinds, packed
        self._deciding: dict[Turn, Hashable] = {}
        odds = {priced: CheckOdds(party.terms, priced) for priced in (False, True)}
        for side, members in enumerate(self.members):
            self.kinds[side, 0] = {Symbols(): 0}
            bounds = np.ones(1)
            for place in range(len(members)):
                bounds = self._tabulate_place(side, place, bounds, odds[self.hands_on(side, place)])

    def candidates(self, side: int, place: int) -> list[int]:
        """The actors who may come in this place on their side."""
        return self.members[side] if self.party.rolled else [self.members[side][place]]

    def hands_on(self, side: int, place: int) -> bool:
        """Whether anyone can use the symbols rolled in this place."""
        return self._hands_on[side][place]

    def _has_use(self, side: int, place: int) -> bool:
        if not self.party.symbols_passed:
            return False
        if place + 1 == len(self.members[side]):
            return self.party.leftovers_to_battle
        following = (self.party.actors[number] for number in self.candidates(side, place + 1))
        return any(option.pool for actor in following for option in actor.options)

    def deciding(self, turn: Turn) -> Hashable:
        """All that a turn's results depend on, but for its options."""
        return self._deciding[turn]

    def pool(self, option: Option, received: Symbols) -> Pool | None:
        """The dice rolled for an option after receiving some symbols."""
        return option.rolled(self.party.terms.worth(received))

    def results(self, turn: Turn, option: int, received: Symbols) -> Results:
        """Every result of one check."""
        table = self.tables[turn][option]
        kind = self.kinds[self.party.actors[turn.actor].side, turn.place][received]
        rows = slice(*table.received.searchsorted((kind, kind + 1)).tolist())
        return Results(table.chance[rows], table.passed[rows], table.symbols[rows])

    def matrix(self, turn: Turn, option: int) -> Floats:
        """An option's chances by fail or pass, kind of symbols received, and kind passed on."""
        side, table = self.party.actors[turn.actor].side, self.tables[turn][option]
        before, after = self.kinds[side, turn.place], self.kinds[side, turn.place + 1]
        codes = table.symbols @ _PACKING * self.hands_on(side, turn.place)
        passed_on = self._codes[side, turn.place + 1].searchsorted(codes)
        cells = (table.passed * len(before) + table.received) * len(after) + passed_on
        chances = np.bincount(cells, table.chance, 2 * len(before) * len(after))
        return chances.astype(float, copy=False).reshape(2, len(before), len(after))

    def _tabulate_place(self, side: int, place: int, bounds: Floats, odds: CheckOdds) -> Floats:
        """Work out one place, given the most that each kind of symbols' chance can be there.

        Returns the same for the next place.
        """
        turns = [Turn(number, place) for number in self.candidates(side, place)]
        for turn in turns:
            self.tables[turn] = self._tabulate_turn(turn, bounds, odds)
        rolled = [table.symbols for turn in turns for table in self.tables[turn]]
        kept = np.vstack([_NO_CHECK.symbols, *(rolled if self.hands_on(side, place) else [])])
        self._codes[side, place + 1], firsts = np.unique(kept @ _PACKING, return_index=True)
        if len(firsts) > MAX_KINDS:
            raise self._too_large(turns[0])
        kinds = map(Symbols._make, kept[firsts].tolist())
        self.kinds[side, place + 1] = {kind: index for index, kind in enumerate(kinds)}
        most = np.zeros((len(bounds), len(firsts)))
        for turn in turns:
            for option in range(len(self.tables[turn])):
                np.maximum(most, self.matrix(turn, option).sum(axis=0), out=most)
        return np.minimum(bounds @ most, 1.0)

    def _tabulate_turn(self, turn: Turn, bounds: Floats, odds: CheckOdds) -> list[OptionResults]:
        actor = self.party.actors[turn.actor]
        kinds = self.kinds[actor.side, turn.place]
        received = [self.party.terms.worth(kind) for kind in kinds]
        pools = [list(map(option.rolled, received)) for option in actor.options]
        cells = odds.cells([pool for row in pools for pool in row if pool])
        self.cells += cells
        turns_left = len(self.members[actor.side]) - turn.place
        ahead = min(turns_left, TURNS_AHEAD) if self.hands_on(actor.side, turn.place) else 1
        if self.cells > MAX_CELLS or cells * ahead > MAX_CELLS_AHEAD:
            raise self._too_large(turn)
        deciding = self.party.terms, odds.priced, self._allowance, tuple(kinds), bounds.tobytes()
        self._deciding[turn] = deciding
        tables = []
        for option, row in zip(actor.options, pools, strict=True):
            key = deciding, option.pool, option.adjustments
            if (table := _TABLES.get(key)) is None:
                results = [odds.results(pool) if pool else _NO_CHECK for pool in row]
                table = _without_rarest(results, bounds, self._allowance)
                _TABLES.keep(key, table, sum(column.nbytes for column in table) + 100 * len(kinds))
            tables.append(table)
        return tables

    def _too_large(self, turn: Turn) -> TooMuchWork:
        actor = self.party.actors[turn.actor]
        easier = ", or set rules.symbols to ignored" * self.party.symbols_passed
        message = f"The checks of {actor.name} can go too many ways to work out"
        return TooMuchWork(f"{message}: use smaller pools{easier}.", actor)


def _without_rarest(results: list[Results], bounds: Floats, allowance: float) -> OptionResults:
    """The results as one table, with the rarest symbols dropped up to a chance of `allowance`."""
    received = np.repeat(np.arange(len(results)), [len(each.chance) for each in results])
    chance, passed, symbols = (np.concatenate(column) for column in zip(*results, strict=True))
    weights = bounds[received] * chance
    ranked = np.sort(weights[weights < allowance])
    limit = np.append(ranked, allowance)[np.searchsorted(np.cumsum(ranked), allowance)]
    bare = (weights < limit) | ~symbols.any(axis=1)
    merged = np.bincount((2 * received + passed)[bare], chance[bare])
    slots = np.flatnonzero(merged)
    columns = [
        np.concatenate([slots // 2, received[~bare]]),
        np.concatenate([merged[slots], chance[~bare]]),
        np.concatenate([slots % 2, passed[~bare]]),
        np.vstack([np.zeros((len(slots), 3), dtype=np.int64), symbols[~bare]]),
    ]
    order = np.argsort(columns[0], kind="stable")
    return OptionResults(*(column[order] for column in columns))


@lru_cache(maxsize=4)
def passing_in(party: Party) -> SymbolPassing:
    """How symbols pass in a party, shared by battles that differ only in their armies."""
    return SymbolPassing(party)
