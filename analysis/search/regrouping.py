"""Other ways to field a group, for a game master who finds that no head count will do."""

from collections.abc import Iterator, Sequence

from fairfight.analysis.search.cache import BattleCache
from fairfight.analysis.search.goals import Goal
from fairfight.analysis.search.smallest_edits import Case, Edit, NewValue, Search, Tried
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.rulesets.grouping.check_splitting import fielded, splits
from fairfight.engine.rulesets.grouping.forming import Formation
from fairfight.engine.rulesets.grouping.ruleset import Grouping
from fairfight.engine.scenario.scenario import Scenario, held_side

MOST_UNGROUPED = 16  # more are too many to roll for at the table
MOST_SPLITS = 16
MOST_PARTS = 3


def regroupings(
    cache: BattleCache, base: Scenario, goal: Goal, counted: Keys, near: Sequence[object]
) -> list[Tried]:
    """The ungroupings and splits that meet a goal, of the group whose count is at `counted`.

    It is split as it is, and then at the counts that came `near` the goal.
    """
    if not isinstance(battle := base.battle, Grouping):
        return []
    group = next((g for g in battle.forces.groups() if g.at == counted[: len(g.at)]), None)
    if group is None or group.side == held_side(base):
        return []
    plain = counted == (*group.at, "count")
    sizes = [group.size, *(count for count in near if plain and type(count) is int)]
    parts = [
        split
        for size in dict.fromkeys(sizes)
        for split in splits(battle.rules, size)
        if len(split) <= MOST_PARTS
    ]
    found = []
    for edits in (
        list(_ungrouped(base, group)),
        [_split(base, group, split) for split in parts[:MOST_SPLITS]],
    ):
        keys = {change.path: base.resolve(change.path) for edit in edits for change in edit}
        found += Search(cache, [Case(base, [goal], keys)], edits).passing(enough=1)[:1]
    return found


def _ungrouped(base: Scenario, group: Formation) -> Iterator[Edit]:
    """The group with every member rolling: at its own count, and then at ever further ones."""
    ungroup = NewValue(base.shorten((*group.at, "grouped")), False, 1)
    if group.size <= MOST_UNGROUPED:
        yield (ungroup,)
    counts = () if group.keys.members else range(2, min(2 * group.size, MOST_UNGROUPED) + 1)
    for count in sorted(set(counts) - {group.size}, key=lambda n: (abs(n - group.size), n)):
        yield ungroup, NewValue(base.shorten((*group.at, "count")), count, abs(count - group.size))


def _split(base: Scenario, group: Formation, split: tuple[int, ...]) -> Edit:
    (keys, units), *others = fielded(base.get, group, split).items()
    resized = f"made {sum(split):,} strong and " * (sum(split) != group.size)
    words = f"{group.title} {resized}split into units of {' + '.join(map(str, split))}"
    retargeted = (NewValue(base.shorten(path), value, 0) for path, value in others)
    return NewValue(base.shorten(keys), units, len(split) - 1, words), *retargeted
