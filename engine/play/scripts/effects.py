"""What an instruction or a formula reads and changes."""

from fairfight.engine.contract.scripts import (
    AllAtOnce,
    Become,
    Branch,
    Change,
    Choose,
    Draw,
    Each,
    Fault,
    Fixed,
    Formula,
    Happen,
    Instruction,
    Instructions,
    Let,
    Local,
    Look,
    Operation,
    Part,
    Read,
    Repeat,
    Standing,
    Store,
    Throw,
    Total,
    Variable,
    Within,
    parts_of,
)


def may_fail(part: object) -> bool:
    return any(isinstance(each, Within) for each in parts_of(part))


def only_locals(formula: object) -> bool:
    """Whether a formula reads nothing of the battle, and cannot be at fault."""
    return all(isinstance(part, Local | Fixed | Operation) for part in parts_of(formula))


def only_rolls(step: Instruction) -> bool:
    """Whether an instruction does no more than roll dice, work out locals and count events."""
    harmless = Let | Draw | Branch | Happen | Local | Fixed | Operation | Within | Fault
    return all(isinstance(part, harmless) for part in parts_of(step))


def cell_of(part: Part) -> tuple[Variable | None, Formula] | None:
    """The variable, or None for the states, that a part reads or writes, and at which index."""
    if isinstance(part, Read | Store):
        return part.variable, part.index
    return (None, part.unit) if isinstance(part, Standing | Look | Become | Change) else None


def locals_changed(body: Instructions) -> set[Local]:
    """The locals that some instructions may give a value."""
    found = set[Local]()
    for step in body:
        match step:
            case Let() | Draw() | Total():
                found.add(step.into)
            case Throw():
                found.add(step.draw.into)
            case Choose():
                found.add(step.members.name)
            case Branch():
                found |= locals_changed(step.then + step.otherwise)
            case Each() | AllAtOnce():
                found |= {step.members.name, *locals_changed(step.body)}
            case Repeat():
                found |= {step.counter, *locals_changed(step.body)}
    return found
