"""What each instruction of a script does, written once for sampling, solving and replays."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from fairfight.engine.base.limits import MAX_POOL, MAX_SCRIPT_STEPS, MAX_TURNS
from fairfight.engine.contract.scripts import (
    LARGEST,
    AllAtOnce,
    Become,
    Branch,
    Change,
    Choose,
    Draw,
    Each,
    Happen,
    Instruction,
    Instructions,
    Let,
    Repeat,
    Store,
    Tell,
    Throw,
    Total,
)
from fairfight.engine.dice.pools import ImpossibleRoll
from fairfight.engine.play.scripts import members
from fairfight.engine.play.scripts.batch import Batch
from fairfight.engine.play.scripts.formulas import Calculator
from fairfight.engine.play.scripts.liveness import Liveness
from fairfight.engine.play.scripts.operations import selected, worked_out
from fairfight.engine.play.tables.arrays import Value, varies
from fairfight.engine.play.tables.dice_table import DiceTable
from fairfight.engine.play.tables.widths import extremes

B = TypeVar("B", bound=Batch)

_WORTH_ROWS = 6  # places for each member, below which it is quicker to work on every place
_EXPLODES = f"This explodes into over {MAX_POOL:,} more dice, the limit. Roll fewer, or write `!!`."


class Interpreter(Generic[B]):
    """One run of a script. With `tell`, for a replay, no instruction is skipped as idle."""

    def __init__(self, live: Liveness, tell: Callable[[Tell, B], None] | None = None) -> None:
        self.live, self.tell = live, tell
        self._turns = 1  # how often the loops round the present instruction can repeat it
        self._steps: dict[Instruction, int] = {}  # the most that each one has been due to be taken
        self._loop: Repeat | Each | None = None
        self._all_steps = 0

    def follow(self, body: Instructions, battles: B) -> B:
        """The battles after these instructions."""
        for step in body:
            needed = self.live.before.get(step)
            if needed is None and not self.tell:
                continue
            if not len((battles := battles.keep(needed or frozenset())).columns):
                break
            if needed is not None and self._turns > self._steps.get(step, 0):
                self._count(step, battles)
            battles = _RULES.get(type(step), Interpreter._idle)(self, step, battles)
        return battles

    def _count(self, step: Instruction, battles: B) -> None:
        """Refuse loops that would take too many steps, as soon as they start."""
        if self._loop:
            self._all_steps += self._turns - self._steps.get(step, 0)
            self._steps[step] = self._turns
            if self._all_steps > MAX_SCRIPT_STEPS:
                raise Calculator(battles).mishap(self._loop.fault, 0, True)

    def _idle(self, _: Instruction, battles: B) -> B:
        return battles

    def _let(self, step: Let, battles: B) -> B:
        battles.let(step.into, Calculator(battles)(step.value))
        return battles

    def _store(self, step: Store, battles: B) -> B:
        value = Calculator(battles)
        battles.write(step.variable, value(step.index), value(step.value))
        return battles

    def _become(self, step: Become | Change, battles: B) -> B:
        value = Calculator(battles)
        unit, number = value(step.unit), value(step.number)
        battles.write(
            None, unit, _new_state(step, battles, partial(battles.read, None, unit), number)
        )
        return battles

    def _draw(self, step: Draw, battles: B) -> B:
        if self.tell and step.die_by_die:
            return self.follow(step.die_by_die, battles)
        battles = battles.ready_for_dice()
        return battles.draw(step.into, *_rows(step, battles))

    def _throw(self, step: Throw, battles: B) -> B:
        battles = battles.ready_for_dice()
        count = Calculator(battles)(step.count)
        # A solver follows runs of top faces that are never seen, and has its own budget.
        if not battles.solving and extremes(count)[1] > MAX_POOL:
            raise Calculator(battles).mishap(step.draw.fault, _EXPLODES, count > MAX_POOL)
        return battles.throw(step.draw.into, *_rows(step.draw, battles), count)

    def _choose(self, step: Choose, battles: B) -> B:
        return members.choose(step, battles)

    def _total(self, step: Total, battles: B) -> B:
        battles.let(step.into, members.total(step, battles))
        return battles

    def _happen(self, step: Happen, battles: B) -> B:
        battles.happen(battles.tables.event(step.rule, Calculator(battles)(step.unit)))
        return battles

    def _tell(self, step: Tell, battles: B) -> B:
        if self.tell:
            self.tell(step, battles)
        return battles

    def _branch(self, step: Branch, battles: B) -> B:
        test = Calculator(battles)(step.test)
        return self._either(step, test, step.then, step.otherwise, battles)

    def _either(
        self, step: Instruction, test: Value, then: Instructions, other: Instructions, battles: B
    ) -> B:
        if not varies(test):
            return self.follow(then if test else other, battles)
        if (passing := np.count_nonzero(test)) in (0, len(test)):
            return self.follow(then if passing else other, battles)
        parts = [(test, partial(self.follow, then))] if then else []
        if other:
            parts.append((~test, partial(self.follow, other)))
        needed = self.live.before if type(step) is Repeat else self.live.after
        return battles.divide(parts, needed[step])

    def _turn(self, loop: Repeat | Each, turns: int, test: Value, battles: B) -> B:
        """One of a loop's turns, for the battles in which `test` holds."""
        outer = self._loop, self._turns
        self._loop, self._turns = loop, self._turns * turns
        battles = self._either(loop, test, loop.body, (), battles)
        self._loop, self._turns = outer
        return battles

    def _repeat(self, step: Repeat, battles: B) -> B:
        value = Calculator(battles)
        first, last = value(step.counter), value(step.last)
        fewest, most = extremes(worked_out("-", 2 * LARGEST + 1, last, first))
        turns = most + 1
        if turns > MAX_TURNS or turns * self._turns >= MAX_SCRIPT_STEPS:
            raise value.mishap(step.fault, turns, np.greater(last, first))
        for turn in range(turns):
            value = Calculator(battles)
            test = turn <= fewest or value(step.counter) <= value(step.last)
            if not len(battles := self._turn(step, turns, test, battles)):
                break
            counter = battles.local(step.counter)
            later = np.add(counter, 1, dtype=np.int32) if varies(counter) else counter + 1
            battles.let(step.counter, later)
        return battles

    def _all_at_once(self, step: AllAtOnce, battles: B) -> B:
        value = members.over(step.members, battles)
        allowed = members.allowed_among(step.members, value)
        match step.body:
            case [Become() | Change() as only] if (
                type(value.places) is slice
                and battles.run
                and np.count_nonzero(allowed) * _WORTH_ROWS > allowed.size
            ):
                _become_in_rows(only, allowed, value, battles)
                return battles
        for places, owners in members.listed(allowed, value(step.members.low)):
            turns = battles.copies(owners)
            turns.let(step.members.name, places)
            self.follow(step.body, turns)
        return battles

    def _each(self, step: Each, battles: B) -> B:
        name = step.members.name
        value = members.over(step.members, battles)
        if step.order == "listed" and type(value.places) is slice:
            places = range(value.places.start, value.places.stop)
            for place in places:
                battles.let(name, place)
                battles = self._turn(step, len(places), True, battles)
            return battles
        battles.let(step.waiting, members.in_order(step, value))
        turns = len(battles.local(step.waiting))
        for left in range(turns, 0, -1):
            if not len(battles):
                break
            if step.order == "random" and left > 1:
                battles, _, chosen = battles.ready_for_dice().evenly(left)
                waiting, everyone = battles.local(step.waiting), np.arange(len(battles))
                waiting[0], waiting[chosen, everyone] = waiting[chosen, everyone], waiting[0].copy()
            waiting = battles.local(step.waiting)
            battles.let(name, waiting[0].copy())
            battles.let(step.waiting, waiting[1:])
            battles = self._turn(step, turns, True, battles)
        return battles


_RULES: dict[type, Callable[[Interpreter[Any], Any, Any], Any]] = {
    Let: Interpreter._let,
    Store: Interpreter._store,
    Become: Interpreter._become,
    Change: Interpreter._become,
    Draw: Interpreter._draw,
    Throw: Interpreter._throw,
    Choose: Interpreter._choose,
    Total: Interpreter._total,
    Happen: Interpreter._happen,
    Tell: Interpreter._tell,
    Branch: Interpreter._branch,
    Repeat: Interpreter._repeat,
    AllAtOnce: Interpreter._all_at_once,
    Each: Interpreter._each,
}


def _new_state(
    step: Become | Change, battles: Batch, old: Callable[[], Value], number: Value
) -> Value:
    if isinstance(step, Become):
        return battles.tables.state(step.rule, number)
    return battles.tables.changed(step.rule, old(), number)


def _become_in_rows(
    step: Become | Change, allowed: Value, value: Calculator, battles: Batch
) -> None:
    """Give every member its new state. The rule is asked about members alone."""
    example = allowed.argmax()

    def of_members(values: Value) -> Value:
        return selected(allowed, values, np.broadcast_to(values, allowed.shape).item(example))

    old, number = battles.read(None, value.places), of_members(value.where(allowed, step.number))
    new = _new_state(step, battles, partial(of_members, old), number)
    battles.write(None, value.places, selected(allowed, new, old))


def _rows(draw: Draw, battles: Batch) -> tuple[DiceTable, Value]:
    """A draw's table, and each battle's row in it."""
    value, table = Calculator(battles), battles.tables.dice(draw.rule)
    try:
        return table, table.rows([value(argument) for argument in draw.arguments])
    except ImpossibleRoll as error:
        raise value.mishap(draw.fault, str(error), True) from None
