"""Which locals a script still needs at each instruction.

Sampling copies only those out of a branch, and solving merges battles that differ in no others.
"""

from collections.abc import Iterable
from functools import cache

from fairfight.engine.contract.scripts import (
    AllAtOnce,
    Branch,
    Choose,
    Draw,
    Each,
    Instruction,
    Instructions,
    Let,
    Local,
    Repeat,
    Script,
    Tell,
    Throw,
    Total,
    Watch,
    parts_of,
)
from fairfight.engine.play.scripts.effects import may_fail

Locals = frozenset[Local]


class Liveness:
    """`before` and `after` hold what is needed round each instruction, unless that is idle.

    An idle one has no effect but on replays, or on a local that is never read.
    """

    def __init__(self, body: Instructions, results: Iterable[Local] = ()) -> None:
        self.before: dict[Instruction, Locals] = {}
        self.after: dict[Instruction, Locals] = {}
        self._reads = cache(_locals_in)
        self._carried: dict[Instruction, Locals] = {}
        self.at_start = self._block(body, frozenset(results))

    def _block(self, body: Instructions, needed: Locals) -> Locals:
        for step in reversed(body):
            if (before := self._needs(step, needed)) is not None:
                self.before[step], self.after[step], needed = before, needed, before
        return needed

    def _needs(self, step: Instruction, after: Locals) -> Locals | None:
        reads = self._reads
        match step:
            case Tell() | Watch():
                return None
            case Let():
                if step.into not in after and not may_fail(step.value):
                    return None
                return after - {step.into} | reads(step.value)
            case Draw():
                return after - {step.into} | reads((*step.arguments, step.fault))
            case Total():
                return after - {step.into} | reads((step.members, step.value)) - {step.members.name}
            case Choose():
                return (after | reads(step)) - {step.members.name}
            case Throw():
                return after | reads(step)
            case Branch():
                inside = self._block(step.then, after) | self._block(step.otherwise, after)
                busy = any(each in self.before for each in (*step.then, *step.otherwise))
                return inside | reads(step.test) if busy or may_fail(step.test) else None
            case AllAtOnce():
                inside = self._block(step.body, frozenset()) | reads(step.members)
                return after | inside - {step.members.name}
            case Repeat():
                own = reads((step.counter, step.last, step.fault))
                return self._loop(step, after | own, frozenset())
            case Each():
                own = frozenset([step.members.name, step.waiting])
                inside = self._loop(step, after | {step.waiting}, frozenset([step.members.name]))
                return (inside | reads((step.members, step.key, step.fault))) - own
        return after | reads(step)

    def _loop(self, step: Repeat | Each, needed: Locals, fresh: Locals) -> Locals:
        """What is needed between turns; each turn starts by setting the `fresh` ones."""
        needed |= self._carried.get(step, frozenset())
        while not (inside := self._block(step.body, needed) - fresh) <= needed:
            needed |= inside
        self._carried[step] = needed  # or nested loops would start again at each outer pass
        return needed


def liveness_of(script: Script) -> Liveness:
    return script.derived(_liveness)


def _liveness(script: Script) -> Liveness:
    return Liveness(script.body)


def _locals_in(part: object) -> Locals:
    return frozenset(each for each in parts_of(part) if isinstance(each, Local))
