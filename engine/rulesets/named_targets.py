"""A unit's `target`: the enemy unit that it attacks whenever it can."""

from collections.abc import Collection
from typing import Annotated

from fairfight.engine.base.errors import Refusal, did_you_mean, shown
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.schema.fields import Text
from fairfight.engine.schema.names import From, NameAmong
from fairfight.engine.schema.words import match

ABOUT = "The enemy unit that it attacks whenever it can; otherwise it follows `targeting`."

Enemy = Annotated[Text, NameAmong(From.OTHER_SIDE, ("units",))]


def enemy_named(typed: str | None, enemies: Collection[str], unit_at: Keys) -> str | None:
    """The enemy unit that a `target` names; raises Refusal if there is none."""
    if typed is None:
        return None
    if (name := match(typed, enemies)) is None:
        raise Refusal(
            f"The other side has no unit {shown(typed)}. {did_you_mean(typed, enemies)}",
            (*unit_at, "target"),
        )
    return name
