"""The check on house rules: what each clause is worth, and whether it ever does anything."""

from collections.abc import Iterator

from fairfight.analysis.questions.audit.lab import AuditLab, EditedFight
from fairfight.analysis.search import naming
from fairfight.analysis.stats import wording
from fairfight.engine.base.estimates import NOTICEABLE, Estimate
from fairfight.engine.contract.lab import Cell, Edits, Finding, share
from fairfight.engine.scenario.scripted import scripts_of

SELDOM = 10  # battles


def worth(lab: AuditLab) -> Iterator[Finding]:
    """The fight without each clause in turn, and the share of battles in which the clause fires."""
    from fairfight.engine.language.compiler import first_fired

    clauses = lab.get(("house_rules",))
    names = [name for name, clause in clauses.items() if clause["enabled"]]
    for name in (name for name in clauses if name not in names):
        yield Finding("skipped", f"The house rule `{name}` is switched off.")
    if not names or (scripts := scripts_of(lab.scenario)) is None:
        return
    battles, events = scripts.trace(lab.scenario.max_rounds, lab.cache.seed)
    scripted = {each.name for each in scripts.book.in_force if any(each.scripts.values())}
    for name in names:
        if name not in scripted:
            yield Finding("skipped", f"The house rule `{name}` only declares stats.")
            continue
        off: Edits = {("house_rules", name, "enabled"): False}
        if not lab.allows(off):
            yield Finding("skipped", f"This scenario is not legal without the house rule `{name}`.")
            continue
        fires = Estimate(events.get(first_fired(name), 0) / battles, battles)
        yield _finding(lab, name, lab.play([off], losses=True)[0], fires, 2 * len(names))


def _finding(
    lab: AuditLab, name: str, without: EditedFight, fires: Estimate, among: int
) -> Finding:
    rule, fights = f"The house rule `{name}`", (lab.fight, without)
    battles = wording.counted(fires.trials or 0, "battle")
    gaps = [lab.gap(lab.fight.wins(side), without.wins(side), among) for side in (0, 1)]
    if not fires.value and not any(gap.real for gap in gaps):
        return Finding(
            "flaw",
            f"{rule} never fired in {battles}.",
            "Cause: it made no unit leave, ended no battle, made no note and changed no stat but "
            "its own. `fairfight explain` lists the lines that are never reached.",
            about={f"the house rule `{name}` never fires": 0},
        )
    # The side that gains, unless the other loses clearly more, as when fights go undecided.
    side = int(gaps[1].value > gaps[0].value)
    if abs(gaps[1 - side].value) > abs(gaps[side].value) + NOTICEABLE:
        side = 1 - side
    gap, whose = gaps[side], lab.names[side]
    effect = f"is worth {gap} to {whose}" if gap.value > 0 else f"costs {whose} {gap}"
    if not gap.real:
        hidden = f" (it could be up to {wording.points(gap.most)})" * (gap.most >= NOTICEABLE)
        effect = f"makes no clear difference to who wins{hidden}"
    rounds = f"{lab.scenario.battle.round_name}s"
    rows: list[list[Cell]] = [
        [naming.wins_for(lab.names[s]), *(fight.wins(s) for fight in fights)] for s in (0, 1)
    ]
    rows += [
        [f"losses of {lab.names[s]}", *(share(fight.losses(s).value) for fight in fights)]
        for s in (0, 1)
    ]
    return Finding(
        "note",
        f"{rule} {effect}: "
        f"{naming.rate(whose)} is {lab.fight.wins(side)} with it and {without.wins(side)} without.",
        f"It fired in {round(fires.value * (fires.trials or 0)):,} of {battles}."
        if fires.value
        else f"In {battles} it changed no stat but its own.",
        abs(gap.value) * gap.real,
        ["this fight", f"with {name}", "without"],
        [*rows, [rounds, *(fight.rounds() for fight in fights)]],
        "Losses are the mean share of a side's strength; those who left are not lost",
        # A clause that fired so seldom might not have fired at all on other dice.
        doubt=fires.high * (fires.value * (fires.trials or 0) < SELDOM and not gap.real),
    )
