"""The charts and tables that each unit of a battle takes damage on."""

from collections.abc import Sequence

from fairfight.engine.rulesets.declaring import filled
from fairfight.engine.rulesets.grouping import charts
from fairfight.engine.rulesets.grouping.body import Body, Build, DamageRules, body_of
from fairfight.engine.rulesets.grouping.charts import ChartRow, DamageTable
from fairfight.engine.rulesets.grouping.forming import Profile
from fairfight.engine.rulesets.grouping.keys import Rules
from fairfight.engine.rulesets.grouping.state import State


def chart_key(profile: Profile, band: int) -> str:
    """The rules key of the chart that a unit takes damage on."""
    mass = "mass_" if band else ""
    return f"{mass}character_chart" if profile.kind == "character" else f"{mass}craft_chart"


def table_key(profile: Profile, damage: str) -> str:
    """The rules key of a unit's table for light_damage or heavy_damage."""
    return f"starship_{damage}" if profile.kind == "starship" else f"vehicle_{damage}"


def stuns_to_fall(rules: Rules, profile: Profile) -> int:
    """The stuns that put an individual out."""
    return max(1, profile.resist.dice * rules.stuns_per_die)


class Damage:
    """Applies the damage charts to the units of one battle."""

    def __init__(self, rules: Rules, profiles: Sequence[Profile]) -> None:
        self.rules = rules
        self.profiles = profiles
        self.charts = {key: charts.rows_of(rows) for key, rows in rules if key.endswith("_chart")}
        self._bodies: dict[tuple[int, bool], Body] = {}

    def body(self, state: State) -> Body:
        """What hits do to a unit."""
        key = state.profile, state.band > 0
        if key not in self._bodies:
            rules, profile = self.rules, self.profiles[state.profile]
            build = Build(
                is_character=profile.kind == "character",
                weapons=tuple(arm.name for arm in profile.weapons),
                stuns_to_fall=0 if state.band else stuns_to_fall(rules, profile),
                chart=self.chart(state),
                tables=tuple(self._table(profile, damage) for damage in charts.TABLES),
            )
            terms = filled(DamageRules, rules, simultaneous=rules.turn_order == "simultaneous")
            self._bodies[key] = body_of(terms, build)
        return self._bodies[key]

    def _table(self, profile: Profile, damage: str) -> DamageTable:
        table: DamageTable = getattr(self.rules, table_key(profile, damage))
        return table

    def chart(self, state: State) -> tuple[ChartRow, ...]:
        """The rows of the chart that a unit takes damage on."""
        return self.charts[chart_key(self.profiles[state.profile], state.band)]

    def possible(self, state: State) -> set[str]:
        """The name of every effect that a unit's chart and its tables hold."""
        names = {effect.name for row in self.chart(state) for effect in row.effects}
        for damage in names.intersection(charts.TABLES):
            table = self._table(self.profiles[state.profile], damage)
            names.update(effect.name for entry in table for effect in entry)
        return names
