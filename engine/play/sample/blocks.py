"""Cuts a run into blocks of trials, each with its own dice, that any worker can play."""

import math
import threading
import uuid
from functools import partial
from typing import Any

import cloudpickle
import numpy as np

from fairfight.engine.play.sample.sampler import Sampler
from fairfight.engine.play.scorer import Scorer
from fairfight.engine.play.tables.tables import Tables
from fairfight.engine.play.tally import Tally

_SMALL = 1 << 12


def block_size(pieces: int) -> int:
    """The trials in a block. Seeded results depend on it, so only the battle may decide it."""
    return min(max((1 << 24) // pieces, 1 << 11), 1 << 18)


class Blocks:
    """A run's blocks. With `start_small` they grow to full size, so that it can stop early.

    If a few thousand trials are surely `enough`, they are one block: each has a cost of its own.
    """

    def __init__(
        self,
        trials: int,
        largest: int,
        seed: int,
        stream: tuple[int, ...],
        start_small: bool,
        enough: float = math.inf,
    ) -> None:
        self._seed, self._stream, self._largest = seed, stream, largest
        self._small: list[int] = []
        size = max(_SMALL, math.ceil(enough)) if enough <= 3 * _SMALL else _SMALL
        while start_small and size < min(largest, trials):
            self._small.append(size)
            trials -= size
            size = max(_SMALL, sum(self._small) // 4)
        self._rest = trials

    def __len__(self) -> int:
        return len(self._small) + -(-self._rest // self._largest)

    def size(self, number: int) -> int:
        if number < len(self._small):
            return self._small[number]
        return min(self._largest, self._rest - (number - len(self._small)) * self._largest)

    def dice(self, number: int) -> np.random.Generator:
        seeds = np.random.SeedSequence(self._seed, spawn_key=(*self._stream, number))
        return np.random.Generator(np.random.PCG64DXSM(seeds))


_kept = threading.local()


class BlockPlayer:
    """Plays blocks here or in a worker, which keeps the tables it builds from block to block."""

    def __init__(self, scorer: Scorer, max_rounds: int, blocks: Blocks) -> None:
        self._sampler: Sampler | None = Sampler(scorer, max_rounds)
        self._max_rounds, self._blocks = max_rounds, blocks
        self._name, self._battle = uuid.uuid4(), b""
        self._thread = threading.get_ident()
        self._scorer = partial(
            Scorer,
            detail=scorer.detail,
            individuals=scorer.individuals.wanted,
            priced=scorer.points.priced,
        )

    def _pickled(self) -> bytes:
        if self._sampler and not self._battle:
            self._battle = cloudpickle.dumps(self._sampler.tables.battle)
        return self._battle

    def __getstate__(self) -> dict[str, Any]:
        battle = self._pickled()
        return vars(self) | {"_battle": battle, "_sampler": None}

    def __call__(self, number: int) -> Tally:
        sampler = self._sampler
        if sampler is None or self._thread != threading.get_ident():
            if getattr(_kept, "name", None) != self._name:
                tables = Tables(cloudpickle.loads(self._pickled()))
                _kept.sampler = Sampler(self._scorer(tables), self._max_rounds)
                _kept.name = self._name
            sampler = _kept.sampler
        return sampler.play(self._blocks.size(number), self._blocks.dice(number))
