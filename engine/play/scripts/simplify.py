"""Rewrites a script for sampling, so that it does the same in fewer instructions.

Under `if unit.tactic == anyone` only some units are left, and often all of those have the same
side and the same stats. Solving and replays follow the script as it was written.
"""

from dataclasses import replace

import numpy as np

from fairfight.engine.contract.scripts import (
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
    Local,
    Members,
    Operation,
    Repeat,
    Script,
    Store,
    Throw,
    Total,
    parts_of,
)
from fairfight.engine.play.scripts.effects import cell_of, locals_changed, only_locals
from fairfight.engine.play.scripts.joint_rolls import Places, with_joint_rolls
from fairfight.engine.play.scripts.knowledge import Knowledge
from fairfight.engine.play.scripts.liveness import Liveness, Locals, liveness_of
from fairfight.engine.play.scripts.shared_endings import with_shared_ending


def simplified(script: Script) -> Instructions:
    """Instructions that sample as a script does."""
    simplifier = _Simplifier()
    body, _ = simplifier.block(_busy(script.body, liveness_of(script)), Knowledge())
    return with_joint_rolls(body, simplifier.places_before)


def _busy(body: Instructions, live: Liveness) -> Instructions:
    """The instructions that are not idle."""
    steps = []
    for step in filter(live.before.__contains__, body):
        if isinstance(step, Branch):
            step = Branch(step.test, _busy(step.then, live), _busy(step.otherwise, live))
        elif isinstance(step, Each | Repeat):
            loop = replace(step, body=_busy(step.body, live))
            step = _at_once(loop, live.after[step]) if isinstance(loop, Each) else loop
        steps.append(step)
    return tuple(steps)


def _at_once(step: Each, needed_after: Locals) -> Each | AllAtOnce:
    """A loop as one instruction, if each turn is under one test and keeps to its own member."""
    name, parts = step.members.name, list(parts_of(step.body))
    match step.body:
        case [Branch(otherwise=()) as only] if step.order == "listed" and not any(
            isinstance(part, Members | Repeat | Throw) for part in parts
        ):
            places = [(part, *place) for part in parts if (place := cell_of(part))]
            written = {
                what for part, what, _ in places if isinstance(part, Store | Become | Change)
            }
            carried = needed_after | Liveness(step.body).before.get(only, frozenset())
            own = all(index is name for _, what, index in places if what in written)
            if own and carried.isdisjoint(locals_changed(step.body)):
                return AllAtOnce(replace(step.members, test=only.test), only.then)
    return step


class _Simplifier:
    def __init__(self) -> None:
        self.places_before: dict[Instruction, Places] = {}

    def block(self, body: Instructions, known: Knowledge) -> tuple[Instructions, Knowledge]:
        steps: list[Instruction] = []
        for step in body:
            more, after = self._step(step, known)
            for each in more:
                self.places_before.setdefault(each, known.places)
            known = after
            steps += more
        return tuple(steps), known

    def _step(self, step: Instruction, known: Knowledge) -> tuple[Instructions, Knowledge]:
        """What to follow in an instruction's place, and what is known after it."""
        simple = known.simplified
        match step:
            case Let():
                value = simple(step.value)
                return (Let(step.into, value),), known.after_let(step.into, value)
            case Branch():
                return self._branch(step, known)
            case Store():
                return (Store(step.variable, simple(step.index), simple(step.value)),), known
            case Become() | Change():
                change = replace(step, unit=simple(step.unit), number=simple(step.number))
                return (change,), known.after_states_change()
            case Happen():
                return (Happen(step.rule, simple(step.unit)),), known
            case Draw():
                return (_draw(step, known),), known.without([step.into])
            case Throw():
                throw = Throw(_draw(step.draw, known), simple(step.count))
                return (throw,), known.without([step.draw.into])
            case Total():
                members, inside = _members(step.members, known)
                total = Total(step.into, members, inside.simplified(step.value))
                return (total,), known.without([step.into])
            case Choose():
                members, inside = _members(step.members, known)
                choose = Choose(members, step.order, inside.simplified(step.key))
                known = _or_nobody(members.name, inside)
                found = inside.given(members.test, True).standing & {members.name}
                return (choose,), replace(known, standing=known.standing | found)
            case Each():
                return self._each(step, known)
            case AllAtOnce():
                members, inside = _members(step.members, known)
                body, _ = self.block(step.body, inside.given(members.test, True))
                after = known.without(locals_changed((step,))).after_states_change()
                return (AllAtOnce(members, body),) * (members.test is not False), after
            case Repeat():
                return self._repeat(step, known)
        return (step,), known

    def _branch(self, step: Branch, known: Knowledge) -> tuple[Instructions, Knowledge]:
        test = known.simplified(step.test)
        if isinstance(test, int):
            return self.block(step.then if test else step.otherwise, known)
        then, after_then = self.block(step.then, known.given(test, True))
        otherwise, after_otherwise = self.block(step.otherwise, known.given(test, False))
        after = after_then.shared(after_otherwise)
        if shared := with_shared_ending(Branch(test, then, otherwise)):
            return shared, after
        match then, otherwise:
            case [Let(Local(unordered=False) as into, int() as new)], [] if into in known.equal:
                # Dividing the battles costs more than a formula does.
                return (Let(into, known.simplified(Operation("if", (test, new, into)))),), after
            case _, [Branch(otherwise=()) as inner] if only_locals(inner.test):
                # `else if`: it is quicker to test every battle than to set the rest apart first.
                first, second = Local(), Local()
                later = Operation("and", (Operation("not", (first,)), inner.test))
                tests = Let(first, test), Let(second, later)
                return (*tests, Branch(first, then), Branch(second, inner.then)), after
        return (Branch(test, then, otherwise),), after

    def _each(self, step: Each, known: Knowledge) -> tuple[Instructions, Knowledge]:
        members, inside = _members(step.members, known)
        key, changed = inside.simplified(step.key), locals_changed(step.body)
        same_for_all = isinstance(members.low, int) and isinstance(members.high, int)
        if step.order != "listed" or not same_for_all:
            inside = _or_nobody(members.name, inside)
        body, _ = self.block(step.body, inside.without(changed).after_states_change())
        each = replace(step, members=members, key=key, body=body)
        after = known.without({members.name, *changed}).after_states_change()
        return (each,) if body or step.order != "listed" else (), after

    def _repeat(self, step: Repeat, known: Knowledge) -> tuple[Instructions, Knowledge]:
        first, last = known.simplified(step.counter), known.simplified(step.last)
        if isinstance(first, int) and first == last:
            return self.block(step.body, known)
        known = known.without(locals_changed((step,))).after_states_change()
        return (replace(step, body=self.block(step.body, known)[0]),), known


def _draw(draw: Draw, known: Knowledge) -> Draw:
    return Draw(draw.into, draw.rule, tuple(map(known.simplified, draw.arguments)), draw.fault)


def _members(members: Members, known: Knowledge) -> tuple[Members, Knowledge]:
    """The members, and what is known about each of them."""
    low, high = known.simplified(members.low), known.simplified(members.high)
    lows, highs, name = known.values(low), known.values(high), members.name
    inside = known.without([name])
    if lows is not None and highs is not None and lows.min() < highs.max():
        inside = known.among(name, np.arange(int(lows.min()), int(highs.max())))
    return Members(name, low, high, inside.simplified(members.test)), inside


def _or_nobody(name: Local, known: Knowledge) -> Knowledge:
    places = known.places.get(name)
    return known if places is None else known.among(name, np.append(-1, places))
