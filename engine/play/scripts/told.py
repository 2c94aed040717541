"""One battle that follows a script, and tells what happens."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Self

import numpy as np

from fairfight.engine.contract.scripts import Local, Script, Tell, Total, Variable
from fairfight.engine.play.scripts.formulas import Calculator
from fairfight.engine.play.scripts.interpreter import Interpreter
from fairfight.engine.play.scripts.liveness import Liveness, liveness_of
from fairfight.engine.play.scripts.roller import Roller
from fairfight.engine.play.scripts.sampled import SampledBatch
from fairfight.engine.play.tables.arrays import Ids, Value, varies
from fairfight.engine.play.tables.script_tables import ScriptTables
from fairfight.engine.play.tables.states import Space, UnitStates


class LoneBattle(SampledBatch):
    """A matrix of one column, whose numbers are kept as scalars, which is quicker."""

    def __init__(self, tables: ScriptTables, ids: Ids, rng: np.random.Generator) -> None:
        super().__init__(
            tables, ids, np.zeros(1, np.intp), Roller(rng, spare=0), lambda *_: None, slice(0, 1)
        )

    @classmethod
    def alone(
        cls, states: Sequence[Hashable], scripts: Sequence[Script], stands: Callable[[Any], bool]
    ) -> Self:
        """A battle outside the engine's tables, with its units and variables as they start."""
        tables = ScriptTables(UnitStates(stands), Space())
        column = [*map(tables.states.id, states)]
        for variable in dict.fromkeys(each for script in scripts for each in script.variables):
            tables.first_row[variable] = len(column)
            column += variable.start
        return cls(tables, np.array(column)[:, None], np.random.default_rng(0))

    def states(self) -> list[Hashable]:
        """The units' states."""
        units = min([len(self.ids), *filter(None, self.tables.first_row.values())])
        return [self.tables.states.values[number] for number in self.ids[:units, 0]]

    def follow(self, script: Script) -> None:
        Interpreter[LoneBattle](liveness_of(script)).follow(script.body, self)

    def take(self, step: Total) -> None:
        Interpreter[LoneBattle](Liveness((step,), [step.into])).follow((step,), self)

    def let(self, local: Local, value: Value) -> None:
        self.locals[local] = _scalar(value)

    def read(self, variable: Variable | None, index: Value) -> Value:
        return _scalar(super().read(variable, index))


def _scalar(value: Value) -> Value:
    return value.item() if varies(value) and value.ndim == 1 else value


def tell_script(script: Script, battle: LoneBattle, label: Callable[[int], str]) -> list[str]:
    """Follow a script, and give a line for each unit's turn in which something happens."""
    lines: list[tuple[int, str, list[str]]] = []

    def tell(step: Tell, battle: LoneBattle) -> None:
        value = Calculator(battle)
        unit = value(step.unit)
        phrase = step.say(*(_scalar(value(each)) for each in step.values)) if step.say else ""
        if step.say is None or not lines or (phrase and lines[-1][:2] != (unit, step.clause)):
            lines.append((unit, step.clause, []))
        if phrase:
            lines[-1][2].append(phrase)

    Interpreter(liveness_of(script), tell).follow(script.body, battle)
    return [
        f"[{clause}] " * bool(clause) + (f"{label(unit)}: " if unit >= 0 else "") + "; ".join(said)
        for unit, clause, said in lines
        if said
    ]
