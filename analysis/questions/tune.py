"""What is the smallest edit that meets my targets? A search over the values that are allowed."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from fairfight.analysis.answers.answer import Provenance, ScenarioOrFile
from fairfight.analysis.answers.exports import Tables, frame
from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.document.blocks import Block, Code, Table, Text
from fairfight.analysis.questions import charts
from fairfight.analysis.questions.audit.targets import audit_trials, goals_of
from fairfight.analysis.questions.check import NO_TARGETS, result_cell
from fairfight.analysis.search import axes, goals, naming, smallest_edits, study
from fairfight.analysis.search.axes import Vary
from fairfight.analysis.search.cache import BattleCache, Progress
from fairfight.analysis.search.goals import READING_COLUMNS, Targets
from fairfight.analysis.search.smallest_edits import Case, Edit, NewValue, Tried, by_path, size
from fairfight.analysis.search.study import Row, Study
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.base.limits import MAX_SWEEP_POINTS
from fairfight.engine.play.run import Method
from fairfight.engine.scenario.reading.yaml_text import dump_yaml
from fairfight.engine.scenario.scenario import Scenario


def tune(
    scenarios: "ScenarioOrFile | Sequence[ScenarioOrFile]",
    vary: Vary | None = None,
    targets: Targets = None,
    *,
    trials: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    method: Method = "auto",
    progress: Progress | None = None,
) -> "Tuning":
    """The smallest edits, among the values in `vary`, with which every scenario meets its targets.

    An edit is smaller if it changes fewer PATHs, and then if it moves them fewer steps. Without
    `vary`, the first scenario's `studies: tune` says what is allowed.
    """
    bases, given = study.as_scenarios(scenarios), goals.read_targets(targets)
    if not vary and bases[0].studies.tune:
        asked = bases[0].studies.tune[0]
        vary = asked.allow
        if asked.scenarios and len(bases) == 1:
            bases += study.as_scenarios([study.beside(bases[0], name) for name in asked.scenarios])
    if not vary:
        raise InputError(
            "Say what may change, with --vary PATH=VALUES or `studies: {tune: {allow: ...}}`."
        )
    paths = study.resolved(bases, vary)
    cases = [
        Case(base, goals_of(base, given), keys) for base, keys in zip(bases, paths, strict=True)
    ]
    if not any(case.goals for case in cases):
        raise InputError(NO_TARGETS)
    audited = audit_trials(bases[0], [goal for case in cases for goal in case.goals], trials)
    cache = BattleCache(
        bases[0], trials=audited or trials, seed=seed, jobs=jobs, method=method, progress=progress
    )
    search = smallest_edits.Search(cache, cases, _edits(cases, vary))
    now = search.unedited()
    best = [] if now.status == "pass" else search.best()
    flags = [*axes.flags(vary), *goals.target_flags(given)]
    return Tuning(search, now, best, cache.provenance("tune", bases, flags, most_trials=audited))


def _edits(cases: Sequence[Case], vary: Vary) -> list[Edit]:
    """Every way to change some of the PATHs, smallest first."""
    options = [[None, *_changes(cases, path, values)] for path, values in vary.items()]
    if (count := math.prod(map(len, options)) - 1) > MAX_SWEEP_POINTS:
        raise InputError(
            f"These values make {count:,} edits, and the limit is {MAX_SWEEP_POINTS:,}. "
            "Vary fewer things, or allow fewer values."
        )
    edits = (tuple(filter(None, changes)) for changes in product(*options))
    return sorted(filter(None, edits), key=size)


def _changes(cases: Sequence[Case], path: str, values: Any) -> list[NewValue]:
    """The allowed values of a PATH that differ from what some scenario has."""
    having = [(case.scenario, case.keys[path]) for case in cases if path in case.keys]
    base, keys = having[0]
    own = base.get(keys)
    new = [
        value
        for value in axes.axis(base, path, values).values
        if any([s.set({at: value}).get(at) != s.get(at) for s, at in having])  # noqa: C419
    ]
    if (ranks := axes.ranks(base, keys, [own, *new])) is None:
        stored = [base.set({keys: value}).get(keys) for value in new]
        steps = [max(1, _differences(own, value)) for value in stored]
    else:
        in_order = sorted(set(ranks))
        steps = [abs(in_order.index(rank) - in_order.index(ranks[0])) for rank in ranks[1:]]
    name = naming.named(base, path)
    return [NewValue(path, *each, name=name) for each in zip(new, steps, strict=True)]


def _differences(one: object, other: object) -> int:
    """How many entries of two tables differ."""
    if isinstance(one, list) and isinstance(other, list):
        one, other = dict(enumerate(one)), dict(enumerate(other))
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return sum(_differences(one.get(key), other.get(key)) for key in {*one, *other})
    return int(one != other)


class Tuning(Study):
    """The answer to `tune`. Its tables are `best`, by edit and target, and `tried`."""

    title = "The smallest edit that meets the targets"

    def __init__(
        self,
        search: smallest_edits.Search,
        now: Tried,
        best: Sequence[Tried],
        provenance: Provenance,
    ) -> None:
        self._search, self._now, self._best, self.provenance = search, now, best, provenance
        self._bases = [case.scenario for case in search.cases]
        titled = zip(study.distinct_titles(self._bases), search.cases, strict=True)
        self._names = [name for name, case in titled for _ in case.goals]

    @property
    def passed(self) -> bool:
        """Whether the targets are surely met, by the best edit or with none."""
        return any(tried.status == "pass" for tried in (self._now, *self._best))

    @property
    def edits(self) -> list[dict[str, Any]]:
        """The best few edits that meet every target, as values by PATH for `Scenario.set`."""
        return [by_path(tried.edit) for tried in self._best if tried.status == "pass"]

    @property
    def verdict(self) -> str:
        count = len(self._names)
        wanted = "the target" if count == 1 else "both targets" if count == 2 else "every target"
        if self._now.status == "pass":
            return f"No edit is needed: the rules as they stand meet {wanted}."
        if not self._best:
            return "None: the values allowed give no legal edit."
        top = self._best[0]
        if top.status == "pass":
            return f"The smallest edit that meets {wanted}: {self._words(top)}."
        if self._now.status == "unsure" or top.status == "unsure":
            which = self._words(top) if top.status == "unsure" else "the scenario as it stands"
            return f"Too close to call: {which} may or may not meet {wanted}."
        if self._now.miss <= top.miss + 1e-9:
            return f"None: no allowed edit meets {wanted}, or comes closer than no edit does."
        return f"None: no allowed edit meets {wanted}. The closest is {self._words(top)}."

    @property
    def tables(self) -> Tables:
        best = [
            {"edit": str(tried), **row}
            for tried in (self._now, *self._best)
            for row in self._rows(tried)
        ]
        tried = [
            {"edit": str(tried), "paths": len(tried.edit), "steps": size(tried.edit)[1]}
            | {"status": tried.status, "confirmed": tried.confirmed, "miss": tried.miss}
            for tried in self._search.tried.values()
        ]
        return {
            "best": frame(best, ["edit", "scenario", *READING_COLUMNS]),
            "tried": frame(tried, ["edit", "paths", "steps", "status", "confirmed", "miss"]),
        }

    def to_dict(self) -> dict[str, Any]:
        best = [
            {"edit": by_path(tried.edit), "status": tried.status, "yaml": self._yaml(tried.edit)}
            | {"targets": self._rows(tried)}
            for tried in self._best
        ]
        return self.provenance.to_dict() | {
            "verdict": self.verdict,
            "passed": self.passed,
            "allowed": len(self._search.edits),
            "tried": len(self._search.tried),
            "unedited": {"status": self._now.status, "targets": self._rows(self._now)},
            "best": best,
        }

    def body(self) -> list[Block]:
        blocks: list[Block] = []
        if self.edits:
            blocks += [Text("Merge this into the scenario:"), Code(self._yaml(self._best[0].edit))]
        named = zip(self._names, self._now.readings, strict=True)
        labels = [f"{name}: " * (len(self._bases) > 1) + r.goal.label for name, r in named]
        rows = [
            [self._words(tried) * (number == 0), label, result_cell(reading), reading.status]
            for tried in (self._now, *self._best)
            for number, (label, reading) in enumerate(zip(labels, tried.readings, strict=True))
        ]
        blocks.append(Table(["edit", "target", "result", ""], rows, self._effort()))
        readings = zip(*(tried.readings for tried in (self._now, *self._best[:1])), strict=True)
        titles = (f"With {self._words(tried)}" for tried in self._best)
        title = next(titles, "The targets are met as things stand")
        gauges = list(zip(labels, readings, strict=True))
        return [*blocks, charts.gauges(title, self.about(self._bases), gauges)]

    def suggestions(self) -> list[Suggestion]:
        """The edits that pass, if there is just one scenario to make them to."""
        passing = [tried for tried in self._best if tried.status == "pass" and not self._bases[1:]]
        return [tried.suggestion(self._bases[0], "every target is met") for tried in passing]

    def _words(self, tried: Tried) -> str:
        return tried.in_words(self._bases)

    def _effort(self) -> str:
        search = self._search
        if not search.tried:
            return ""
        text = f"Tried {len(search.tried):,} of {len(search.edits):,} allowed edits, smallest first"
        text += f" ({search.forbidden:,} break the rules)" if search.forbidden else ""
        sampled = any(r.method == "sample" for tried in self._best for r in tried.readings)
        text += "; those shown were " + (
            "confirmed on fresh dice." if sampled else "solved exactly."
        )
        if self.edits:
            smaller = [t for t in search.tried.values() if size(t.edit) < size(self._best[0].edit)]
            if unsure := [self._words(tried) for tried in smaller if tried.status == "unsure"]:
                text += f" Smaller, but too close to call: {'; '.join(unsure[:3])}."
        return text

    def _rows(self, tried: Tried) -> list[Row]:
        named = zip(self._names, tried.readings, strict=True)
        return [{"scenario": name} | reading.fields() for name, reading in named]

    def _yaml(self, edit: Edit) -> str:
        """The edit as YAML: one block if it suits every scenario, else one for each."""
        blocks = [_block(case, edit) for case in self._search.cases]
        if len(set(blocks)) == 1:
            return blocks[0]
        named = zip(study.distinct_titles(self._bases), blocks, strict=True)
        return "\n---\n".join(f"# {wording.visible(name)}\n{text}" for name, text in named if text)


def _block(case: Case, edit: Edit) -> str:
    after: Scenario = case.after(edit)
    tree: dict[str, Any] = {}
    for keys in (case.keys[change.path] for change in edit if change.path in case.keys):
        # A rule table is written whole, since one row of it may not stand alone.
        *parents, last = keys = keys[:2] if keys[0] == "rules" else keys
        branch = tree
        for key in parents:
            branch = branch.setdefault(key, {})
        branch[last] = after.get(keys)
    return dump_yaml(tree).rstrip() if tree else ""
