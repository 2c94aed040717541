"""The rows of the benchmark. Times are CPU seconds on one core, unless a row says otherwise."""

import json
import math
import re
import shutil
from statistics import median
from typing import Any

from contestants import Timing, command, first_files, in_c, in_turn, job
from programs import HERE, OLD_COMMIT, bundled, fresh_copy, new_folder, now, old
from targets import Findings, NotMeasured, Table, Target, agree, figure, four_errors, row

DUEL, EIGHT, TEN, AMBUSH = (HERE / f"{n}.yaml" for n in ("duel", "eight", "ten", "d20_ambush"))
TESTS = HERE.parent / "tests"
MILLION = 1_000_000


def same_battle(what: str, one: Timing, other: Timing, trials: int) -> None:
    """An even battle's win rate proves little, so its length must agree too."""
    agree(f"{what}, wins", one.answer[:1], other.answer[:1], four_errors(trials))
    agree(f"{what}, rounds", one.answer[1:], other.answer[1:], 25 / math.sqrt(trials))


def against_c(what: str, ours: float, theirs: float, at_least: float) -> Target:
    measured = f"{ours:,.0f} battles a second; C {theirs:,.0f}"
    return Target(f"{what}, against C", ours / theirs, "x", at_least, measured=measured)


def against_old(what: str, ours: Timing, theirs: Timing, at_least: float) -> Target:
    measured = f"{figure(ours.cpu)} s; {OLD_COMMIT} {figure(theirs.cpu)} s"
    what += f", against {OLD_COMMIT}"
    return Target(what, theirs.cpu / ours.cpu, "x", at_least, measured=measured)


def cost_ratio(what: str, one: float, other: float, unit: str, at_most: float) -> Target:
    measured = f"{figure(one)} {unit}; {figure(other)} {unit}"
    return Target(what, one / other, "x", at_most=at_most, measured=measured)


def at_worst(what: str, seconds: dict[str, float], at_most: float) -> Target:
    worst = max(seconds, key=seconds.__getitem__)
    measured = f"`{worst}`; the median of {len(seconds)} is {figure(median(seconds.values()))} s"
    return Target(f"{what}, at worst", seconds[worst], " s", at_most=at_most, measured=measured)


def flat_memory(what: str, many: Timing, few: Timing) -> Findings:
    yield Target(f"{what}: peak memory", many.megabytes, " MB", at_most=500)
    yield cost_ratio("... against 10 million", many.megabytes, few.megabytes, "MB", 1.1)


def chances(timing: Timing) -> list[float]:
    return [outcome["p"] for outcome in json.loads(timing.answer)["outcomes"].values()]


def flaws(timing: Timing) -> set[str]:
    return {f["check"] for f in json.loads(timing.answer)["findings"] if f["status"] == "flaw"}


@row()
def eight() -> Findings:
    trials, c_trials = MILLION, MILLION // 4
    played = (job("simulate", tree, file=EIGHT, trials=trials) for tree in (now(), old()))
    ours, before, c = in_turn(*played, in_c("yardstick", 8, c_trials))
    same_battle("C", c, ours, c_trials)
    same_battle(OLD_COMMIT, before, ours, trials)
    what = "`eight.yaml`, a million trials"
    yield against_c(what, trials / ours.cpu, c_trials / c.cpu, 1.5)
    yield against_old("... the same", ours, before, 2)


@row()
def ambush() -> Findings:
    trials = MILLION // 2
    ours, c = in_turn(job("simulate", file=AMBUSH, trials=trials), in_c("ambush", trials))
    same_battle("C", c, ours, trials)
    yield against_c("`d20_ambush.yaml`, 500,000 trials", trials / ours.cpu, trials / c.cpu, 0.3)
    yield Target("... peak memory", ours.megabytes, " MB", at_most=500)


@row()
def runs() -> Findings:
    for name in ("grouping_walkers", "grouping_star_destroyer"):
        commands = (command("run", name, "--json", tree=tree) for tree in (now(), old()))
        ours, before = in_turn(*commands, repeats=3)
        agree(name, chances(ours), chances(before), four_errors(MILLION))
        yield against_old(f"`run {name}`", ours, before, 2)


@row()
def audits() -> Findings:
    for name in ("grouping_ties", "tides_full_table"):
        ours, before = (command("audit", name, "--json", tree=tree)() for tree in (now(), old()))
        agree(name, chances(ours), chances(before), four_errors(10_000))
        if lost := flaws(before) - flaws(ours):
            raise NotMeasured(f"The audit of {name} has lost flaws: {', '.join(sorted(lost))}.")
        yield against_old(f"`audit {name}`", ours, before, 4)


@row(full=True)
def report() -> Findings:
    names, timings, bars = bundled(old()), [], []
    for tree in now(), old():
        timings.append(command("report", *names, "--out", out := new_folder(), tree=tree)())
        widths = re.findall(r'"width: ([\d.]+)%', (out / "index.html").read_text("utf-8"))
        bars.append([float(width) / 100 for width in widths])
    agree("the outcomes on the index", bars[0], bars[1], four_errors(MILLION))
    yield against_old(f"`report` on {len(names)} scenarios", timings[0], timings[1], 3)


@row()
def first_page() -> Findings:
    index, page = first_files()
    what = "a new install's first page of `report`, by the clock"
    yield Target(what, page, " s", at_most=15, measured=f"the index after {figure(index)} s")


@row()
def workbench() -> Findings:
    if not shutil.which("chromium"):
        raise NotMeasured("It needs `chromium`.")
    start, seconds = job("workbench", fresh_copy())().answer
    yield Target("a new install's start page in the workbench, by the clock", start, " s", 0, 15)
    yield at_worst("from an edit in the workbench to an answer, by the clock", seconds, 1)


@row()
def ten() -> Findings:
    for question in ("audit", "sensitivity"):
        yield Target(f"`{question} ten.yaml`", command(question, TEN)().cpu, " s", at_most=20)


@row()
def warm() -> Findings:
    what = "a changed stat answered again to within a point"
    yield at_worst(what, job("changed_stats")().answer, 0.3)


@row()
def duel() -> Findings:
    trials, c_trials = 20 * MILLION, MILLION
    ours, c = in_turn(job("simulate", file=DUEL, trials=trials), in_c("yardstick", 1, c_trials))
    same_battle("C", c, ours, c_trials)
    yield against_c("`duel.yaml`, 20 million trials", trials / ours.cpu, c_trials / c.cpu, 8)
    uneven = job("simulate", file=DUEL, edits={"red.count": 25}, method="exact")
    agree("icepool", job("rival", name="icepool_duel", red=4)().answer, uneven().answer[:1], 1e-8)
    solvers = job("simulate", file=DUEL, method="exact"), job("rival", name="icepool_duel")
    ours, theirs = in_turn(*solvers, repeats=3)
    measured = f"{ours.cpu:.3f} s; icepool {theirs.cpu:.3f} s"
    what = "`duel.yaml` solved, against icepool"
    yield Target(what, theirs.cpu / ours.cpu, "x", 10, measured=measured)


@row()
def solving() -> Findings:
    for folder, names in {
        "reference": ("grouping_fleets", "grouping_destroyer", "grouping_individuals"),
        "rulebooks": ("risk_ten", "fleets_dreadnoughts", "d20_duel"),
    }.items():
        expected = json.loads((TESTS / folder / "expected.json").read_text("utf-8"))
        for name in names:
            solved = job("simulate", file=TESTS / folder / f"{name}.yaml", method="exact")()
            wins = next(iter(expected[name]["outcomes"].values()))
            trials = expected[name].get("trials")  # an exact answer has none
            agree(name, solved.answer[:1], [wins], four_errors(trials) if trials else 1e-6)
            yield Target(f"`{name}` solved", solved.cpu, " s", at_most=10)
    refusal = command("run", EIGHT, "--method", "exact", status=2)()
    yield Target("`eight.yaml` refused as too large to solve", refusal.cpu, " s", at_most=2)


def cost_of_attacks(what: str, file: object, *sizes: tuple[dict[str, Any], int]) -> Target:
    """Sets a large battle against a small one, each given by its edits and trials."""
    timings = in_turn(*(job("simulate", file=file, edits=e, trials=trials) for e, trials in sizes))
    many, few = (
        1e9
        * timing.cpu
        / trials
        / job("attacks", file=file, edits=e, battles=trials // 4000)().answer
        for timing, (e, trials) in zip(timings, sizes, strict=True)
    )
    return cost_ratio(what, many, few, "ns", 2)


@row()
def rulebooks() -> Findings:
    def goblins(count: int) -> dict[str, Any]:
        goblin = {"count": count, "hp": 7, "ac": 15, "damage": "d6 + 2", "tactic": "anyone"}
        return {"sides": {side: {"units": {"goblin": goblin}} for side in ("red", "blue")}}

    what = "a rulebook's attack's cost, 50 units a side against 5"
    yield cost_of_attacks(what, AMBUSH, (goblins(50), 20_000), (goblins(5), 200_000))
    # Rounds are counted, since units that run away make a battle shorter.
    trials, morale = MILLION // 5, dict[str, Any](house_rules={"morale": {}})
    timings = in_turn(*(job("simulate", file=EIGHT, edits=e, trials=trials) for e in (morale, {})))
    with_it, without = (trials * timing.answer[1] / timing.cpu for timing in timings)
    what = "`eight.yaml` with the `morale` clause, against without"
    measured = f"{with_it:,.0f} rounds a second; {without:,.0f}"
    yield Target(what, with_it / without, "x", 0.5, measured=measured)


@row()
def memory() -> Findings:
    for what, file, edits, trials in (
        ("`duel.yaml`, 100 million trials", DUEL, {}, 100 * MILLION),
        ("`eight.yaml`'s first round, 30 million trials", EIGHT, {"max_rounds": 1}, 30 * MILLION),
    ):
        sizes = (job("simulate", file=file, edits=edits, trials=n) for n in (trials, 10 * MILLION))
        yield from flat_memory(what, *in_turn(*sizes, repeats=1))


@row(full=True)
def workers() -> Findings:
    one, two, long = (
        command("run", EIGHT, "--json", "--trials", millions * MILLION, jobs=jobs)()
        for millions, jobs in ((10, 1), (10, 2), (100, 2))
    )
    agree("two workers", chances(two), chances(one), 0)
    what = "`eight.yaml`, 10 million trials on two workers, by the clock"
    measured = f"{figure(two.wall)} s; one {figure(one.wall)} s"
    yield Target(what, one.wall / two.wall, "x", 1.7, measured=measured)
    yield from flat_memory("`eight.yaml`, 100 million trials on two workers", long, two)
    one, two = in_turn(*(job("simulate", file="grouping_star_destroyer", jobs=n) for n in (1, 2)))
    what = "a short run with two workers to hand, against one, by the clock"
    yield cost_ratio(what, two.wall, one.wall, "s", 1.1)


@row(full=True)
def scaling() -> Findings:
    def individuals(count: int) -> dict[str, Any]:
        edits: dict[str, Any] = {"rules.targeting": "random"}
        for side in ("red", "blue"):
            edits |= {f"{side}.company.count": count, f"{side}.company.grouped": False}
        return edits

    # Each plays about one full block of trials, so a longer run costs the same for each attack.
    what = "an attack's cost, 100 individuals a side against 10"
    yield cost_of_attacks(what, DUEL, (individuals(100), 80_000), (individuals(10), 250_000))
    counts, bands = list(range(1, 201)), [1, 3, 6, 12, 25, 50, 100, 200]
    swept = in_turn(*(job("sweep", file=DUEL, path="red.count", values=v) for v in (counts, bands)))
    what = "counts 1 to 200 swept, against one a band"
    yield cost_ratio(what, swept[0].cpu, swept[1].cpu, "s", 2)


@row(full=True)
def rivals() -> Findings:
    speeds = {"numpy_dice": ["numpy, every die"], "python_loop": ["Python"]}
    for file, units in ((DUEL, 1), (EIGHT, 8)):
        ours = job("simulate", file=file, trials=200_000)()
        for name, trials in (("numpy_dice", 160_000 // units), ("python_loop", 8000 // units)):
            theirs = job("rival", name=name, units=units, trials=trials)()
            same_battle(name, theirs, ours, trials)
            speeds[name].append(f"{trials / theirs.cpu:,.0f}")
    yield Table(["battles a second", "`duel.yaml`", "`eight.yaml`"], list(speeds.values()))


@row(full=True)
def scenarios() -> Findings:
    names = bundled(now())
    played = {name: command("run", name, "--trials", MILLION)() for name in names}
    audited = {name: command("audit", name)() for name in names}
    for question, timings, most in (("run", played, 3), ("audit", audited, 60)):
        seconds, name = max((timing.cpu, name) for name, timing in timings.items())
        yield Target(f"the slowest bundled `{question}`", seconds, " s", 0, most, f"`{name}`")
    cells = [
        [name, f"{run.cpu:.1f} s", f"{run.megabytes:.0f}", f"{audited[name].cpu:.1f} s"]
        for name, run in played.items()
    ]
    yield Table(["bundled scenario", "`run`, a million trials", "peak MB", "`audit`"], cells)
