"""Descriptions and refusals as a form words them, with labels in the place of keys."""

import re

from fairfight.engine.base.errors import FairfightError
from fairfight.engine.scenario.forms.fields import FieldKind, FormField
from fairfight.workbench.files.faults import Fault, faults_of

_RULE = re.compile(r"`?\brules\.(\w+)`?")


def in_words(text: str) -> str:
    """Text written for a file or a terminal, as it reads on a page."""
    text = _RULE.sub(lambda found: f"the rule `{found[1]}`", text)
    return re.sub("`([^`\n]*)`", lambda found: f"\u201c{_spaced(found[1])}\u201d", text)


def _spaced(quoted: str) -> str:
    return quoted.replace("_", " ") if re.fullmatch("[a-z]+(_[a-z]+)+", quoted) else quoted


def full_label(field: FormField) -> str:
    """Which field this is among all of a scenario's: "red, troopers, rifle, Damage"."""
    *above, _ = field.lineage()[1:] or [field]
    named = [
        each
        for each in above
        if len(each.keys) > 1
        and each.kind is not FieldKind.ENTRIES
        and (each.is_entry or each.key != "options")
    ]
    return ", ".join(each.label for each in [*named, field])


def fault_in_words(fault: Fault, near: FormField) -> str:
    """A fault's cause, after the label of its field if that is not the one that it is shown by."""
    found = (near.find(fault.keys[:depth]) for depth in range(len(fault.keys), 0, -1))
    field = next(filter(None, found), None)
    if field is None or (near.keys and _overlap(field, near)):
        return in_words(fault.message)
    return f"{full_label(field)}: {in_words(fault.message)}"


def _overlap(one: FormField, other: FormField) -> bool:
    return all(mine == theirs for mine, theirs in zip(one.keys, other.keys, strict=False))


def cause_of(error: FairfightError, field: FormField) -> str:
    """Why a change to a field was refused."""
    causes = dict.fromkeys(fault_in_words(fault, field) for fault in faults_of(error))
    return "\n".join(list(causes)[:5])
