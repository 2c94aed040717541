"""Rebuilds the balance report on each house rule: python reports/build.py

A report audits one fight, asks `tune` for the smallest edit that meets the fight's targets, and
then audits the mended rule and tries it on other fights.
"""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import fairfight
from fairfight.analysis.document.blocks import Block, Bullets, Code, Heading, Table, Text
from fairfight.analysis.document.charts import GREEN, SLATE, WARM, Chart, Curve, Scale
from fairfight.analysis.questions.audit import Audit
from fairfight.analysis.questions.tune import Tuning
from fairfight.analysis.render.markdown import illustrated
from fairfight.analysis.stats import wording
from fairfight.engine.base.files import write_whole
from fairfight.engine.scenario.loading import bundled
from fairfight.engine.scenario.reading.yaml_text import dump_yaml
from fairfight.engine.scenario.scenario import Scenario

HERE = Path(__file__).resolve().parent
SEED, TRIALS = 1, 100_000

Edit = Mapping[str, Any]


class Report(NamedTuple):
    """A house rule, and the charts that its report shows: a name for how each title starts."""

    ruleset: str
    title: str
    charts: Mapping[str, str]

    def name(self, chart: Chart) -> str:
        """A name for the chart's file, which stays the same when its figures change."""
        return next(name for name, start in self.charts.items() if chart.title.startswith(start))


REPORTS = (
    Report(
        "grouping",
        "Grouping (D6 System)",
        {"cliff": "Against", "splits": "Ways to field", "sizes": "The larger side"},
    ),
    Report(
        "tides",
        "Tides of War",
        {"suicidal": "The chance to win a phase", "levels": "The best level"},
    ),
    Report("squads", "Squads and coordinated attacks", {"readings": "The win chance of red under"}),
)


def main() -> None:
    """Write every report and its pictures."""
    os.chdir(HERE.parent)  # so that the commands in the footers run from the checkout
    for report in REPORTS:
        text, pictures = illustrated(document(report), f"pictures/{report.ruleset}-", report.name)
        for stale in (HERE / "pictures").glob(f"{report.ruleset}-*.png"):
            stale.unlink()
        for path, picture in pictures.items():
            write_whole(HERE / path, picture)
        print(write_whole(HERE / f"{report.ruleset}.md", text))


def document(report: Report) -> Iterator[Block]:
    """One rule's report."""
    scenario = fairfight.load(f"reports/scenarios/{report.ruleset}.yaml")
    audit = fairfight.audit(scenario, seed=SEED)
    tuning = fairfight.tune(scenario, trials=TRIALS, seed=SEED)
    if not tuning.edits:
        raise SystemExit(f"{report.title} has no fix to publish. {tuning.verdict}")
    fix = tuning.edits[0]
    yield Heading(f"Balance report: {report.title}", 1)
    yield Text(f"The fight: {scenario.name.lower()}. {scenario.description}")
    yield Heading("In short")
    yield Bullets([flaw["headline"] for flaw in flaws(audit)])
    if report.ruleset == "grouping":
        yield staircase(scenario, fix)
    yield from tested_fix(scenario, tuning)
    yield from after_the_fix(audit, fairfight.audit(scenario.set(fix), seed=SEED))
    yield from other_fights(scenario, fix)
    yield Heading("The audit in full")
    yield from (block for block in audit.body() if is_shown(block, report, audit))
    yield audit.provenance.footer()


def flaws(audit: Audit) -> list[dict[str, Any]]:
    """An audit's flaws, largest first."""
    return [finding for finding in audit.to_dict()["findings"] if finding["status"] == "flaw"]


def is_shown(block: Block, report: Report, audit: Audit) -> bool:
    """Whether a block of the audit is neither a chart left out nor its summary over again."""
    if isinstance(block, Chart):
        return block.title.startswith(tuple(report.charts.values()))
    return block != Bullets([flaw["headline"] for flaw in flaws(audit)[1:]])


def tested_fix(scenario: Scenario, tuning: Tuning) -> Iterator[Block]:
    """The smallest edit that meets the targets, with each target before and after."""
    found = json.loads(tuning.to_json())
    best = found["best"][0]
    rows = [
        [target.name, aim(before), outcome(before), outcome(after)]
        for target, before, after in zip(
            scenario.targets, found["unedited"]["targets"], best["targets"], strict=True
        )
    ]
    yield Heading("A tested fix")
    yield Text(
        f"The targets are our own view of what the rule is for. Of {found['allowed']} edits that "
        "we allowed, this is the smallest with which tune meets them all:"
    )
    yield Code(as_yaml(scenario, best["edit"]))
    yield Table(["target", "wanted", "as written", "with the fix"], rows)
    yield replace(
        tuning.provenance.footer(), rulings="", command=f"fairfight tune {scenario.source}"
    )


def as_yaml(scenario: Scenario, fix: Edit) -> str:
    """An edit as the lines to merge into a scenario."""
    tree: dict[str, Any] = {}
    for path, value in fix.items():
        *parents, key = scenario.resolve(path)
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[key] = value
    return dump_yaml(tree)


def figure(row: Mapping[str, Any], value: float) -> str:
    """A value in the unit of a target's measure."""
    if row["measure"] == "rounds":
        return wording.counted(value, "round")
    return wording.points(value) if "cliff" in row["measure"] else wording.percent(value)


def aim(row: Mapping[str, Any]) -> str:
    """A target's bounds in words."""
    low, high = row["min"], row["max"]
    if not low or low < 0:
        return f"at most {figure(row, high)}"
    if high is None or (high >= 1 and row["measure"] != "rounds"):
        return f"at least {figure(row, low)}"
    return f"{figure(row, low)} to {figure(row, high)}"


def outcome(row: Mapping[str, Any]) -> str:
    """How a target came out."""
    return f"{figure(row, row['value'])} ({row['status']})"


def after_the_fix(before: Audit, after: Audit) -> Iterator[Block]:
    """Each flaw's size under the rule as written and as mended, and those that are left."""

    def size(audit: Audit, check: str) -> str:
        found = next((flaw for flaw in flaws(audit) if flaw["check"] == check), None)
        if found is None:
            return "no flaw"
        return wording.points(found["size"]) if found["size"] else "a flaw"

    checks = dict.fromkeys(flaw["check"] for flaw in (*flaws(before), *flaws(after)))
    rows = [[check, size(before, check), size(after, check)] for check in checks]
    yield Heading("The same audit, with the fix", 3)
    yield Table(["check", "as written", "with the fix"], rows)
    if left := flaws(after):
        yield Text("What it still finds:")
        yield Bullets([flaw["headline"] for flaw in left])


def other_fights(scenario: Scenario, fix: Edit) -> Iterator[Block]:
    """What the fix does to each bundled scenario of the same rule."""
    fights = {name: fairfight.load(name) for name in bundled()}
    rows = [
        [name, fight.side_names[0], first_side_wins(fight), first_side_wins(fight.set(fix))]
        for name, fight in fights.items()
        if fight.ruleset == scenario.ruleset
    ]
    yield Heading("What else the fix changes", 3)
    caption = f"The bundled scenarios (exact, or {TRIALS:,} trials with seed {SEED})"
    yield Table(["scenario", "side", "wins as written", "with the fix"], rows, caption)


def first_side_wins(scenario: Scenario) -> str:
    """The first side's win chance."""
    found = fairfight.simulate(scenario, method="auto", trials=TRIALS, seed=SEED).to_dict()
    return wording.percent(found["outcomes"][scenario.side_names[0]]["p"], found["trials"])


def staircase(scenario: Scenario, fix: Edit) -> Chart:
    """Red's win chance by its numbers: grouped, grouped with the fix, and rolling one by one."""
    counts = range(5, 28)
    apart = {f"{side}.troopers.grouped": False for side in scenario.side_names}
    lines = {}
    for name, edit in (
        ("grouped, as written", {}),
        ("every trooper rolls", apart),
        ("with the fix", fix),
    ):
        swept = fairfight.sweep(
            scenario.set(edit), {"red.troopers.count": counts}, trials=TRIALS // 10, seed=SEED
        )
        lines[name] = [point["outcomes"]["red"]["p"] for point in swept.to_dict()["points"]]
    enemy, grouped = scenario.get("blue.troopers.count"), lines["grouped, as written"]
    jump = grouped[counts.index(enemy + 1)] - grouped[counts.index(enemy)]
    title = f"Against {enemy} troopers, number {enemy + 1} is worth {wording.points(jump)}"
    about = f"D6 Grouping, like troopers (exact, or {TRIALS // 10:,} trials a point)"
    curves = [  # the rule as written is drawn last, on top
        Curve(counts, lines["every trooper rolls"], SLATE, "every trooper rolls", dash="dotted"),
        Curve(counts, lines["with the fix"], GREEN, "with the fix", width=1.8, dash="dashed"),
        Curve(counts, grouped, WARM, "grouped, as written", width=2.6),
    ]
    x, y = Scale("red's troopers", "whole"), Scale("wins for red", "share", -0.03, 1.03)
    return Chart(title, about, curves, x, y, height=4.6)


if __name__ == "__main__":
    main()
