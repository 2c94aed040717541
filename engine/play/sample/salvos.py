"""The chances of how a run of attacks on one target can end, so that one draw plays them all."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from fairfight.engine.play.sample.attacks import BARRED, FIRST_ROW, IDLE, Attack
from fairfight.engine.play.tables.arrays import Ids, in_order, runs
from fairfight.engine.play.tables.chances import Chances
from fairfight.engine.play.tables.states import Space, UnitStates

Attacker = tuple[Attack, int]  # with the state of the unit that makes it
Salvo = tuple[Attacker, ...]

NO_ATTACKERS = 0  # the number of the empty salvo
NOBODY = -1  # as a target's state; it is odd, as are those that stand, so it never falls


class Unsuited(Exception):
    """A battle cannot be played salvo by salvo, or it would not pay."""


class KnownAttacks:
    """What attackers do to targets, as far as it has been `learned`."""

    def __init__(self) -> None:
        self._outcomes: dict[tuple[Attacker, int], list[tuple[int, float]]] = {}

    def learn(
        self, attackers: Collection[Attacker], targets: Collection[int]
    ) -> dict[int, set[int]]:
        """The states that any one of the attackers can leave each target in."""
        pairs = [(attacker, target) for target in targets for attacker in attackers]
        new = defaultdict(list)
        for (attack, state), target in (pair for pair in pairs if pair not in self._outcomes):
            new[attack].append((state, target))
        for attack, some in new.items():
            leads = attack.leads_to(list(np.array(some).T)).tolist()
            for (state, target), lead in zip(some, leads, strict=True):
                self._outcomes[(attack, state), target] = _outcomes(attack, lead, target)
        after: defaultdict[int, set[int]] = defaultdict(set)
        for pair in pairs:
            after[pair[1]].update(state for state, _ in self._outcomes[pair])
        return after

    def ends(self, salvo: Salvo, target: int) -> Sequence[tuple[tuple[Salvo, int], float]]:
        """The attackers left when the target falls, if it does, and its state; with the chance."""
        ends: dict[tuple[Salvo, int], float] = {}
        standing = {target: 1.0}
        for taken, attacker in enumerate(() if target == NOBODY else salvo, 1):
            after: defaultdict[int, float] = defaultdict(float)
            for state, chance in standing.items():
                for new, share in self._outcomes[attacker, state]:
                    after[new] += chance * share
            ends |= {(salvo[taken:], state): p for state, p in after.items() if not state & 1}
            standing = {state: chance for state, chance in after.items() if state & 1}
        ends |= {((), state): chance for state, chance in standing.items()}
        # With the rare ends together, one random byte settles more draws.
        return sorted(ends.items(), key=lambda end: -end[1])


class SalvoChances:
    """Rows whose outcomes are the attackers left, and the target's state, each by its number."""

    def __init__(self, attacks: KnownAttacks) -> None:
        self.chances, self._attacks = Chances(2), attacks
        self.targets, self._salvos = UnitStates(lambda state: state & 1), Space()
        self._salvos.id(())
        self._rows: dict[tuple[int, int], int] = {}

    def number(self, salvo: Salvo) -> int:
        return self._salvos.id(salvo)

    def rows(self, pairs: Sequence[tuple[int, int]]) -> Ids:
        """A table, by salvo and then target, that has the row of each of these pairs."""
        if new := [pair for pair in pairs if pair not in self._rows]:
            salvos, targets = self._salvos, self.targets
            rows = [self._attacks.ends(salvos.values[s], targets.values[t]) for s, t in new]
            ends = [(0, salvos.id(left), targets.id(s)) for row in rows for (left, s), _ in row]
            numbers = self.chances.add([[p for _, p in row] for row in rows], np.array(ends).T)
            self._rows.update(zip(new, numbers, strict=True))
        table = np.zeros((len(self._salvos), len(self.targets)), np.int32)
        table[tuple(np.array(pairs).T)] = [self._rows[pair] for pair in pairs]
        return table

    def ends(self, rows: Ids) -> list[int]:
        """The states that these rows can leave a target in."""
        outcomes, _ = runs(self.chances.starts.array[rows], self.chances.lengths.array[rows])
        return list(in_order(self.chances.after[1].array[outcomes]))


def _outcomes(attack: Attack, lead: int, target: int) -> list[tuple[int, float]]:
    if lead == IDLE:
        return [(target, 1.0)]
    if lead == BARRED:
        raise Unsuited
    chances = attack.chances
    start = chances.starts.array[lead - FIRST_ROW]
    row = slice(start, start + chances.lengths.array[lead - FIRST_ROW])
    if chances.events.array[row].any():
        raise Unsuited
    states = chances.after[0].array[row].tolist()
    return list(zip(states, chances.chance.array[row].tolist(), strict=True))
