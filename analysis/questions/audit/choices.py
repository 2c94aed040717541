"""Checks that try every option: of the players' choices, and of how the rule may be read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.questions.audit.lab import AuditLab, EditedFight
from fairfight.analysis.questions.audit.steps import head_count, head_count_stats
from fairfight.analysis.search import axes, naming
from fairfight.analysis.stats import wording
from fairfight.engine.base.estimates import NOTICEABLE, ROUNDING, Estimate, Gap
from fairfight.engine.contract.declarations import Choice, Keys, Reading
from fairfight.engine.contract.lab import Cell, Edits, Finding
from fairfight.engine.play.tally import MUTUAL, UNDECIDED
from fairfight.engine.rulesets.auditing import NEVER_BEST

MOST_CHOICES = 4

Chances = dict[str, Estimate]
"""A side's win chance by the option that it takes."""
UNCLEAR = "too close to call"


def choices(lab: AuditLab, covered: Sequence[Keys]) -> Iterator[Finding]:
    """Each choice's best option, any that is never or always best, and the cost of denial."""
    open_ones = [c for c in axes.open_choices(lab.scenario) if tuple(c.path) not in covered]
    if not open_ones and not covered:
        yield Finding("skipped", "The ruleset declares no choice for the players in this fight.")
    most = lab.afford(MOST_CHOICES)
    for choice in open_ones[:most]:
        yield _judged(lab, choice, min(most, len(open_ones)))
    if left := [lab.spoken(c) for c in open_ones[most:]]:
        names = wording.listed(left) if len(left) < 5 else f"{len(left):,} more choices"
        yield Finding("skipped", f"To keep the audit quick, {names} went untried.", doubt=1)


def _judged(lab: AuditLab, choice: Choice, together: int) -> Finding:
    name, side = lab.spoken(choice), lab.names[choice.side]
    here = _chances(lab, choice, {})
    if len(here) < 2:
        return Finding("skipped", f"There is only one legal option here for {name}.")
    among = 3 * together * len(here) ** 2
    best, second, *_ = ranked = sorted(here, key=lambda option: -here[option].rounded)
    stakes = lab.gap(here[best], here[ranked[-1]], among)
    if not stakes.matters:
        most = f"is worth {stakes} at most" if stakes.real else "makes no clear difference"
        return Finding("sound", f"The choice of {name} {most}.")
    fights = {"this fight": here} | _other_fights(lab, choice, here)
    denial = lab.gap(here[best], here[second], among)
    always = len(fights) > 1 and all(_beats(lab, f, best, among) for f in fights.values())
    never = [o for o in ranked if all(_is_beaten(lab, f, o, among) for f in fights.values())]
    cost = f'Being denied "{best}" costs {denial}.'
    if not denial.real:
        cost = f'"{second}" is not clearly worse than "{best}".'
    tried = f"the {len(fights)} fights tried"
    if always and denial.matters:
        claim, size = f'"{best}" is always best in {tried}', denial.value
    elif never and len(fights) > 1:
        verb = "is" if len(never) == 1 else "are"
        options = wording.listed(f'"{option}"' for option in never)
        claim = f"{options} {verb} never best in {tried}"
        size = here[best].value - here[never[-1]].value
    else:
        claim, size = f'"{best}" does best here', 0.0
    about = {f'for {name}, "{best}" is always best': size} if always and denial.matters else {}
    about |= {f'for {name}, "{o}" {NEVER_BEST}': here[best].value - here[o].value for o in never}
    # An option may be best nowhere if no fight shows that it surely is, or if only one was tried.
    unproven = [
        o
        for o in ranked
        if not (size and o in never)
        and not any(_holds_its_own(lab, fight, o, among) for fight in fights.values())
    ]
    rows: list[list[Cell]] = [[o, *(fight[o] for fight in fights.values())] for o in ranked]
    return Finding(
        "flaw" if size else "note",
        f'For {name}, {claim}: {naming.rate(side)} is {here[best]} with "{best}" and '
        f'{here[ranked[-1]]} with "{ranked[-1]}".',
        f"{cost} As written, {naming.rate(side)} is {lab.fight.wins(choice.side)}.",
        size,
        [naming.label(lab.scenario, choice.path), *fights],
        rows,
        f"The win chance of {side} with each option",
        "bars",
        choice.side,
        about=about,
        doubt=max((lab.gap(here[best], here[o], among).most for o in unproven), default=0.0),
    )


def _chances(lab: AuditLab, choice: Choice, fight: Edits) -> Chances:
    """The win chance with each legal option, other than one that picks among the rest."""
    options = [o for o in choice.options if choice.best is None or o != choice.best]
    edits = {wording.setting(option): {**fight, choice.path: option} for option in options}
    legal = {label: each for label, each in edits.items() if lab.allows(each)}
    played = lab.play(list(legal.values()))
    return {label: variant.wins(choice.side) for label, variant in zip(legal, played, strict=True)}


def _other_fights(lab: AuditLab, choice: Choice, here: Chances) -> dict[str, Chances]:
    """The same choice with the side's largest unit at half and at twice its numbers."""
    stat = next((stat for stat in head_count_stats(lab) if stat.side == choice.side), None)
    if stat is None:
        return {}
    own, name = head_count(lab, stat), naming.label(lab.scenario, stat.path)
    counts = [count for count in (own // 2, 2 * own) if count]
    fights = {f"{name}: {n:,}": _chances(lab, choice, {stat.path: n}) for n in counts}
    return {label: fight for label, fight in fights.items() if fight.keys() == here.keys()}


def _beats(lab: AuditLab, fight: Chances, option: str, among: int) -> bool:
    """Whether an option is surely better than every other."""
    rival = max((fight[o] for o in fight if o != option), key=lambda chance: chance.rounded)
    gap = lab.gap(fight[option], rival, among)
    return gap.real and gap.value > 0


def _holds_its_own(lab: AuditLab, fight: Chances, option: str, among: int) -> bool:
    """Whether surely no other option is better."""
    others = (chance for other, chance in fight.items() if other != option)
    return all(lab.gap(fight[option], chance, among).low >= -ROUNDING for chance in others)


def _is_beaten(lab: AuditLab, fight: Chances, option: str, among: int) -> bool:
    """Whether some other option is surely better."""
    best = max(fight.values(), key=lambda chance: chance.rounded)
    return lab.gap(best, fight[option], among).real


@dataclass(frozen=True)
class ReadingsFlaw(Finding):
    """A finding that offers each of the other readings that matter."""

    offered: Sequence[Suggestion] = ()


class OtherReading(NamedTuple):
    """Another reading. `gap` is the change for `side`, the one that it moves most."""

    reading: Reading
    option: object
    label: str
    variant: EditedFight
    side: int
    gap: Gap
    verdict: str

    def overturns(self, usual: str) -> bool:
        """Whether it gives another verdict, by a change large enough to matter."""
        return self.gap.matters and self.verdict != usual and UNCLEAR not in (self.verdict, usual)


def readings(lab: AuditLab) -> Iterator[Finding]:
    """Every other reading tried, those that change the verdict first."""
    declared = list(lab.scenario.battle.readings())
    others = [(r, o) for r in declared for o in r.options if o != lab.get(r.path)]
    legal = [(r, option) for r, option in others if lab.allows({r.path: option})]
    if refused := [_label(lab, *pair) for pair in others if pair not in legal]:
        yield Finding(
            "skipped", f"This scenario is not legal with {wording.listed(refused, 'or')}."
        )
    if not legal:
        if not others:
            yield Finding("skipped", "The ruleset declares no other reading for this fight.")
        return
    played = lab.play([{reading.path: option} for reading, option in legal])
    among, usual = 2 * len(legal), _favoured(lab, lab.fight, 1)
    tried = []
    for (reading, option), variant in zip(legal, played, strict=True):
        gaps = [lab.gap(variant.wins(side), lab.fight.wins(side), among) for side in (0, 1)]
        side = int(abs(gaps[1].value) > abs(gaps[0].value) + NOTICEABLE)
        verdict = _favoured(lab, variant, among)
        label = _label(lab, reading, option)
        tried.append(OtherReading(reading, option, label, variant, side, gaps[side], verdict))
    tried.sort(key=lambda each: (not each.overturns(usual), not each.gap.matters, -each.gap.size))
    yield _finding(lab, tried, usual, among)


def _finding(lab: AuditLab, tried: list[OtherReading], usual: str, among: int) -> Finding:
    top, here = tried[0], lab.fight.wins(0)
    header = ["reading", naming.wins_for(lab.names[0]), "change", "verdict"]
    rows: list[list[Cell]] = [["as written", here, "", usual]]
    rows += [
        [t.label, t.variant.wins(0), lab.gap(t.variant.wins(0), here, among), t.verdict]
        for t in tried
    ]
    count = wording.counted(len(tried), "other reading")
    if not top.gap.matters:
        headline = (
            f"Of {count}, none clearly moves a win chance by {wording.points(NOTICEABLE, 1)}."
        )
        return Finding("sound", headline, header=header, rows=rows)
    flips = sum(each.overturns(usual) for each in tried)
    effect = "changes the verdict" if flips else "changes the odds"
    verb = "change" if flips > 1 else "changes"
    tally = f"Of {count}, {flips or 'none'} clearly {verb} the verdict."
    largest = max((t for t in tried if t.gap.matters), key=lambda each: each.gap.size)
    headline = f"How the rule is read {effect}: with {_outcome(lab, top)}."
    if largest is not top:
        headline += f" The largest change comes with {_outcome(lab, largest, ':')}."
    return ReadingsFlaw(
        "flaw",
        headline,
        f"{wording.sentence(f'The ruling: {top.reading.about}')} {tally}",
        abs(largest.gap.value),
        header,
        rows,
        f"The win chance of {lab.names[0]} under each reading",
        "bars",
        about={
            f"the reading of {t.label.partition(' = ')[0]} matters": abs(t.gap.value)
            for t in sorted(tried, key=lambda each: each.gap.size)
            if t.gap.matters
        },
        offered=[_suggestion(lab, each) for each in tried if each.gap.matters],
    )


def _suggestion(lab: AuditLab, tried: OtherReading) -> Suggestion:
    changes = {tuple(tried.reading.path): tried.option}
    return naming.suggestion(lab.scenario, changes, tried.side, tried.variant.wins(tried.side))


def _outcome(lab: AuditLab, tried: OtherReading, joint: str = ",") -> str:
    before, after = lab.fight.wins(tried.side), tried.variant.wins(tried.side)
    rate = naming.rate(lab.names[tried.side])
    return f"{tried.label}{joint} {rate} is {after} instead of {before}"


def _favoured(lab: AuditLab, variant: EditedFight, among: int) -> str:
    """Who is favoured, in a word or two."""
    chances = [variant.measurement.chance(outcome) for outcome in range(4)]
    likeliest = max(range(4), key=lambda outcome: chances[outcome].rounded)
    if likeliest in (MUTUAL, UNDECIDED):
        return "both out" if likeliest == MUTUAL else "undecided"
    # The two chances come from one sample, so each is compared with their fixed midpoint.
    middle = Estimate((chances[0].value + chances[1].value) / 2)
    lead = lab.gap(chances[likeliest], middle, among)
    if 2 * lead.value < NOTICEABLE:
        return "about even"
    return f"{lab.names[likeliest]} favoured" if lead.real else UNCLEAR


def _label(lab: AuditLab, reading: Reading, option: object) -> str:
    keys = tuple(reading.path)
    is_rule = keys[:-1] == ("rules",)
    name = keys[-1].replace("_", " ") if is_rule else naming.spoken(lab.scenario, keys)
    return f"{name} = {wording.setting(option)}"
