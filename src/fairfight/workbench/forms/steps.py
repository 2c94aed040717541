"""A number or dice one step up or down, by the same steps as the studies take."""

from typing import Any

from fairfight.analysis.search import axes, rulebooks
from fairfight.engine.dice.amounts import dice_steps
from fairfight.engine.dice.d6 import DieCode
from fairfight.engine.language.amounts import has_dice
from fairfight.engine.scenario.forms.additions import sample_values
from fairfight.engine.scenario.forms.fields import FormField
from fairfight.engine.scenario.scenario import Scenario


def stepped(scenario: Scenario, field: FormField, value: Any, by: int) -> list[Any]:
    """What a field's value may become after a step (`by` is 1 or -1), the best first."""
    if value is None:
        return [v for v in sample_values(field.shape)[:1] if by > 0]
    if DieCode in field.shape.kinds:
        if (code := axes.die_code(str(value))) is None or code.dice + by < 0:
            return ["0D"] if code and code.pips else []
        return [str(code + DieCode(by))]
    if type(value) is int and float not in field.shape.kinds:
        return [value + by]
    if type(value) in (int, float):  # a chance has no room for a whole step
        return [round(value + by * size, 10) for size in (1, 0.1)[0 < value < 1 :]]
    if value == field.value and (stat := axes.stat_at(scenario, field.keys)):
        return [step for step in [stat.up if by > 0 else stat.down] if step is not None]
    if not has_dice(value):
        return []
    if scripts := rulebooks.scripts_at(scenario, field.keys):
        ladder = rulebooks.values_near(scripts, field.keys, value, 1)
        place = ladder.index(value) + by
        return ladder[place : place + 1] if place >= 0 else []
    return [step for step in [dice_steps(value)[by > 0]] if step]
